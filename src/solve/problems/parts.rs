//! Sums of canonical parts, in which opposite ones cancel.

use smallvec::SmallVec;

use crate::base::{Result, hash};
use crate::game::{Game, Play, pieces};

/// Canonical parts, in a fixed order. There is mostly one.
pub(super) type Parts<P> = SmallVec<[P; 1]>;

/// Adds a part to a sum, unless it cancels one that is there. Then it gives both.
#[inline]
pub(super) fn include<G: Game>(
    game: &G,
    play: Play,
    parts: &mut Parts<G::Position>,
    mut part: G::Position,
) -> Option<[G::Position; 2]> {
    game.canonicalize(&mut part);
    // With a cycle, a part beside its negative can be a draw.
    if !parts.is_empty() && play == Play::Normal && game.traits().acyclic {
        let negative =
            if game.traits().impartial { Some(part.clone()) } else { game.negative(&part) };
        if let Some(mut negative) = negative {
            game.canonicalize(&mut negative);
            if let Some(at) = parts.iter().position(|other| *other == negative) {
                return Some([parts.remove(at), part]);
            }
        }
    }
    // Positions have no order of their own. Any fixed one will do, and a tie only loses sharing.
    parts.insert(parts.partition_point(|other| hash(other) < hash(&part)), part);
    None
}

/// The parts of a position that cancel in normal play. A player who can win has no need to move in them.
pub(in crate::solve) struct Mirrored<P>(Vec<P>);

impl<P: Clone + Eq> Mirrored<P> {
    pub(in crate::solve) fn new<G: Game<Position = P>>(game: &G, position: &P) -> Result<Self> {
        let (mut buffer, mut parts) = (Vec::new(), Parts::new());
        let pairs = pieces(game, position, &mut buffer)?
            .filter_map(|it| include(game, Play::Normal, &mut parts, it));
        Ok(Self(pairs.flatten().collect()))
    }

    /// Whether an option lacks one of them. It is only a hint, since a game may list an untouched part
    /// in another form.
    pub(in crate::solve) fn is_broken_by<G: Game<Position = P>>(
        &self,
        game: &G,
        option: &P,
    ) -> Result<bool> {
        let mut missing = self.0.clone();
        if !missing.is_empty() {
            for mut piece in pieces(game, option, &mut Vec::new())? {
                game.canonicalize(&mut piece);
                missing.iter().position(|it| *it == piece).map(|at| missing.swap_remove(at));
            }
        }
        Ok(!missing.is_empty())
    }
}
