//! The disjunctive sum of positions.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{
    Diagram, Game, Genus, Move, Moves, Notation, Play, Player, Scene, Scenic, Traits, Verdict,
};
use crate::base::{Budget, Error, Result, hash};

/// Positions of one plain game side by side. A move is made in exactly one of them.
///
/// A position is a short vector of the game's positions, made with `into` or `collect`.
///
/// ```
/// use bouton::petgraph::graph::DiGraph;
/// use bouton::{Solver, Sum};
///
/// let nim = DiGraph::<(), ()>::from_edges([(1, 0), (2, 0), (2, 1)]);
/// let tokens = vec![1.into(), 2.into()].into();
/// assert_eq!(Solver::new(&Sum::new(nim)?).grundy(&tokens)?, 1 ^ 2);
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sum<G>(pub(super) G);

const PLUS: &str = " + ";

type Terms<G> = SmallVec<[<G as Game>::Position; 1]>;

impl<G: Game> Sum<G> {
    /// Fails unless the game promises to be [plain](Traits::plain).
    pub fn new(game: G) -> Result<Self> {
        if game.traits().plain {
            return Ok(Self(game));
        }
        Err(Error::input("a sum needs a plain game, whose only result is that the mover loses")
            .help("give a single position"))
    }
}

impl<G: Game> Game for Sum<G> {
    type Position = Terms<G>;

    const MAY_SCORE: bool = false;

    fn moves(&self, terms: &Terms<G>, mover: Player, moves: &mut Moves<Terms<G>>) -> Result<()> {
        let mut options = moves.scratch();
        for (at, term) in terms.iter().enumerate() {
            options.fill(&self.0, term, mover)?;
            for option in options.drain() {
                let mut after = terms.clone();
                after[at] = option.to;
                moves.push(after)?;
            }
        }
        Ok(())
    }

    fn traits(&self) -> Traits {
        self.0.traits()
    }

    fn canonicalize(&self, terms: &mut Terms<G>) {
        while let [.., one, other] = terms.as_slice()
            && let Some(joined) = self.0.join(one, other)
        {
            terms.truncate(terms.len() - 2);
            terms.push(joined);
        }
        terms.iter_mut().for_each(|term| self.0.canonicalize(term));
        // Positions have no order of their own. Any fixed one will do, and a tie only loses sharing.
        terms.sort_by_key(|term| match self.0.index(term) {
            Some(index) => u64::from(index),
            None => hash(term),
        });
    }

    fn negative(&self, terms: &Terms<G>) -> Option<Terms<G>> {
        terms.iter().map(|term| self.0.negative(term)).collect()
    }

    fn parts(&self, terms: &Terms<G>, parts: &mut Vec<Terms<G>>) -> Result<()> {
        let mut buffer = Vec::new();
        for term in terms {
            parts.extend(pieces(&self.0, term, &mut buffer)?.map(|piece| smallvec![piece]));
        }
        Ok(())
    }

    fn index(&self, terms: &Terms<G>) -> Option<u32> {
        match terms.as_slice() {
            [term] => self.0.index(term),
            _ => None,
        }
    }

    fn prospects(&self, terms: &Terms<G>, play: Play) -> Option<[u32; 2]> {
        terms.iter().try_fold([0_u32; 2], |[left, right], term| {
            self.0
                .prospects(term, play)
                .map(|it| [left.saturating_add(it[0]), right.saturating_add(it[1])])
        })
    }

    fn surplus(&self, terms: &Terms<G>, player: Player) -> Option<[i32; 2]> {
        let [term] = terms.as_slice() else { return None };
        self.0.surplus(term, player)
    }

    fn size(&self, terms: &Terms<G>) -> Option<u32> {
        terms.iter().try_fold(0_u32, |size, term| Some(size.saturating_add(self.0.size(term)?)))
    }

    fn grundy(&self, terms: &Terms<G>, budget: &Budget) -> Result<Option<u64>> {
        match terms.as_slice() {
            [term] => self.0.grundy(term, budget),
            _ => Ok(None),
        }
    }

    fn genus(&self, terms: &Terms<G>, budget: &Budget) -> Result<Option<Genus>> {
        let [term] = terms.as_slice() else { return Ok(None) };
        self.0.genus(term, budget)
    }

    fn shortcut(
        &self,
        terms: &Terms<G>,
        mover: Player,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Verdict<Terms<G>>>> {
        let Some((first, others)) = terms.split_first() else { return Ok(None) };
        let Some(joined) = others.iter().try_fold(first.clone(), |all, it| self.0.join(&all, it))
        else {
            return Ok(None);
        };
        let Some(Verdict { outcome, margin, best }) =
            self.0.shortcut(&joined, mover, play, budget)?
        else {
            return Ok(None);
        };
        let Some(Move { to, .. }) = best else {
            return Ok(Some(Verdict { outcome, margin, best: None }));
        };
        let made = terms.iter().enumerate().find_map(|(at, term)| {
            let option = if others.is_empty() {
                to.clone()
            } else {
                self.0.transfer([&joined, &to], term)?
            };
            let mut after = terms.clone();
            after[at] = option;
            Some(Move::to(after))
        });
        Ok(made.map(|made| Verdict { outcome, margin, best: Some(made) }))
    }
}

impl<G: Notation> Notation for Sum<G> {
    fn show(&self, terms: &Terms<G>) -> String {
        terms.iter().map(|term| self.0.show(term)).collect::<Vec<_>>().join(PLUS)
    }

    fn parse(&self, text: &str) -> Result<Terms<G>> {
        terms(text).map(|term| self.0.parse(term)).collect()
    }

    fn name(&self, from: &Terms<G>, mover: Player, made: &Move<Terms<G>>) -> String {
        match changed(from, &made.to) {
            Some(at) => {
                let name = self.0.name(&from[at], mover, &Move::to(made.to[at].clone()));
                format!("{name} in part {}", at + 1)
            }
            None => "pass".to_owned(),
        }
    }

    fn draw(&self, terms: &Terms<G>) -> Option<String> {
        let drawn =
            (1..).zip(terms).map(|(at, it)| Some(format!("part {at}\n{}", self.0.draw(it)?)));
        Some(drawn.collect::<Option<Vec<_>>>()?.join("\n\n"))
    }
}

impl<G: Scenic> Scenic for Sum<Arc<G>> {
    fn scene(&self, terms: &Terms<G>) -> Scene {
        Scene::Sum { parts: terms.iter().map(|term| self.0.scene(term)).collect() }
    }

    fn diagram(&self, around: &[&Terms<G>]) -> Option<Diagram> {
        self.0.diagram(&around.iter().copied().flatten().collect::<Vec<_>>())
    }

    fn bindings(&self, (from, mover): (&Terms<G>, Player), made: &Move<Terms<G>>) -> Vec<i64> {
        let of = |at: usize| self.0.bindings((&from[at], mover), &Move::to(made.to[at].clone()));
        changed(from, &made.to).map(of).unwrap_or_default()
    }

    fn lesson(&self) -> Option<Vec<u8>> {
        self.0.lesson()
    }
}

/// The term in which a move was made, unless it was a pass.
fn changed<P: Eq>(before: &[P], after: &[P]) -> Option<usize> {
    before.iter().zip(after).position(|(before, after)| before != after)
}

/// The terms of a sum as it is shown. A plus within braces belongs to its term.
pub(crate) fn terms(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (text, mut depth) = (rest?, 0_usize);
        let end = text.char_indices().find(|&(at, character)| {
            depth = (depth + usize::from(character == '{'))
                .saturating_sub(usize::from(character == '}'));
            depth == 0 && text[at..].starts_with(PLUS)
        });
        rest = end.map(|(at, _)| &text[at + PLUS.len()..]);
        Some(end.map_or(text, |(at, _)| &text[..at]))
    })
}

/// The parts of a position, or the position itself if the game lists none.
#[inline]
pub(crate) fn pieces<'a, G: Game>(
    game: &G,
    position: &G::Position,
    buffer: &'a mut Vec<G::Position>,
) -> Result<std::vec::Drain<'a, G::Position>> {
    buffer.clear();
    game.parts(position, buffer)?;
    if buffer.is_empty() {
        buffer.push(position.clone());
    }
    Ok(buffer.drain(..))
}
