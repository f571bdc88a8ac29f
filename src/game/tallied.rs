//! A scoring game as one that is simply won, lost or drawn.

use std::cmp::Ordering;

use super::{Effect, Ending, Game, Move, Moves, Player, Traits};
use crate::base::Result;

/// Carries Left's lead in the position. A margin cannot tell whether a player can force a tie
/// exactly, or anything but a tie, which a match may need.
#[derive(Clone, Copy)]
pub(crate) struct Tallied<G>(pub(crate) G);

impl<G: Game> Tallied<G> {
    /// A move of the scoring game, made when Left leads by `lead`.
    pub(crate) fn after(
        made: Move<G::Position>,
        mover: Player,
        lead: i128,
    ) -> Move<(G::Position, i128)> {
        let score = i128::from(made.effect.score);
        let lead = if mover == Player::Left { lead + score } else { lead - score };
        Move { to: (made.to, lead), effect: Effect { score: 0, ..made.effect } }
    }
}

impl<G: Game> Game for Tallied<G> {
    // No run of 64-bit scores that fits in memory overflows the lead.
    type Position = (G::Position, i128);

    fn moves(
        &self,
        (position, lead): &Self::Position,
        mover: Player,
        moves: &mut Moves<Self::Position>,
    ) -> Result<()> {
        let mut options = moves.scratch();
        self.0.moves(position, mover, &mut options)?;
        let mut tallied = options.drain().map(|option| Self::after(option, mover, *lead));
        tallied.try_for_each(|option| moves.push_with(option.to, option.effect))
    }

    fn stuck(&self, (_, lead): &Self::Position) -> Ending {
        match lead.cmp(&0) {
            Ordering::Greater => Ending::LeftWins,
            Ordering::Equal => Ending::Draw,
            Ordering::Less => Ending::RightWins,
        }
    }

    fn traits(&self) -> Traits {
        Traits { acyclic: self.0.traits().acyclic, complete: true, ..Traits::default() }
    }

    fn canonicalize(&self, (position, _): &mut Self::Position) {
        self.0.canonicalize(position);
    }
}
