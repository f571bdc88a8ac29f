//! Does the mover win one part of an impartial game beside a Nim heap? (Lemoine and Viennot.)
//!
//! Every part of a position but the largest is replaced by its Grundy value. The couple is lost
//! exactly when the heap is the value of the part that is left.

use std::sync::Arc;

use super::parts::{Parts, include};
use super::rating::{Digest, LAST, Rater, affords_mobility};
use super::recent::Recent;
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Moves, Play, Player, pieces};
use crate::solve::Evaluator;
use crate::solve::folds::Grundy;
use crate::solve::search::{Choice, Node, Problem, Reached, value_of};

/// Parts up to this size are given their values even if they are the largest.
const SMALL: u32 = 10;

/// The heaps that an entry tells apart.
const HEAPS: u64 = u64::BITS as u64 - 1;

/// A part, and which run of [`HEAPS`] heaps the entry is for.
type Key<P> = (P, u64);

/// The heaps of a run that are known not to be a part's value, one bit each. The last bit is set if
/// the one that is left is its value.
#[derive(Clone, Copy, Default)]
pub(in crate::solve) struct Excluded(u64);

pub(in crate::solve) enum Step<P> {
    Part(P),
    Heap(u64),
}

pub(in crate::solve) struct Scratch<P> {
    moves: Moves<P>,
    buffer: Vec<P>,
    rater: Rater<P>,
    recent: Recent<P, u64>,
}

pub(in crate::solve) struct Couples<G: Game> {
    game: G,
    values: Arc<Evaluator<G, Grundy>>,
    threads: usize,
    budget: Budget,
}

impl<G: Game + Send> Couples<G> {
    pub(in crate::solve) fn new(
        game: G,
        values: Arc<Evaluator<G, Grundy>>,
        budget: &Budget,
    ) -> Self {
        Self { game, values, threads: budget.threads(), budget: budget.clone() }
    }

    /// The couple that plays as `position` does beside `heap`.
    #[inline]
    pub(in crate::solve) fn couple(
        &self,
        Scratch { buffer, rater, recent, .. }: &mut Scratch<G::Position>,
        position: &G::Position,
        mut heap: u64,
    ) -> Result<Reached<Self>> {
        let mut value = |part: &G::Position| {
            let evaluate = || self.values.attempt((part, Player::Left), self.threads, |_| true);
            recent.get_or(part, evaluate).map(|value| value.expect("the attempt has no limit"))
        };
        let mut large = Parts::new();
        for piece in pieces(&self.game, position, buffer)? {
            if rater.size(&self.game, &piece)? <= SMALL {
                heap ^= value(&piece)?;
            } else {
                include(&self.game, Play::Normal, &mut large, piece);
            }
        }
        let Some(mut largest) = large.pop() else { return Ok(Reached::Value(value_of(heap != 0))) };
        for mut part in large {
            if rater.size(&self.game, &part)? > rater.size(&self.game, &largest)? {
                std::mem::swap(&mut part, &mut largest);
            }
            heap ^= value(&part)?;
        }
        Ok(node(largest, heap))
    }
}

#[inline]
fn node<G: Game + Send>(part: G::Position, heap: u64) -> Reached<Couples<G>> {
    Reached::Node(Node { key: (part, heap / HEAPS), claim: heap, mover: Player::Left })
}

impl<G: Game + Send> Problem for Couples<G> {
    type Key = Key<G::Position>;
    type Claim = u64;
    type Entry = Excluded;
    type Step = Step<G::Position>;
    type Scratch = Scratch<G::Position>;

    fn scratch(&self) -> Self::Scratch {
        let budget = &self.budget;
        Scratch {
            moves: Moves::new(budget),
            buffer: Vec::new(),
            rater: Rater::new(budget),
            recent: Recent::new(),
        }
    }

    #[inline]
    fn expand(
        &self,
        Scratch { moves, .. }: &mut Self::Scratch,
        &Node { key: (ref part, _), claim: heap, .. }: &Node<Self>,
        choices: &mut Vec<Choice<Self::Step>>,
    ) -> Result<Option<i64>> {
        moves.fill(&self.game, part, Player::Left)?;
        // A value is at most the number of options, but a part with a cycle may have none.
        if moves.is_empty() || heap > moves.len() as u64 && self.game.traits().acyclic {
            return Ok(Some(value_of(heap != 0)));
        }
        self.budget
            .reserve(choices, moves.len().saturating_add(heap.try_into().unwrap_or(usize::MAX)))?;
        let (digest, effect) = (Digest::of(part), Effect::default());
        choices.extend((0..heap).map(|less| Choice::new(Step::Heap(less), effect, 0)));
        choices.extend(moves.drain().map(|made| {
            let change = digest.change_to(&made.to);
            Choice::new(Step::Part(made.to), effect, change)
        }));
        Ok(None)
    }

    #[inline]
    fn rate(
        &self,
        Scratch { rater, .. }: &mut Self::Scratch,
        _: &Node<Self>,
        choices: &mut [Choice<Self::Step>],
        effort: usize,
    ) -> Result<()> {
        let how = (Play::Normal, affords_mobility(choices.len(), effort));
        for choice in choices {
            choice.rating = match &choice.step {
                Step::Part(option) => rater.rate(&self.game, (option, Player::Left), how)?,
                Step::Heap(_) => LAST,
            };
        }
        Ok(())
    }

    #[inline]
    fn follow(
        &self,
        scratch: &mut Self::Scratch,
        from: &Node<Self>,
        choice: &Choice<Self::Step>,
    ) -> Result<Reached<Self>> {
        match choice.step {
            Step::Part(ref option) => self.couple(scratch, option, from.claim),
            Step::Heap(heap) => Ok(node(from.key.0.clone(), heap)),
        }
    }

    #[inline]
    fn recall(node: &Node<Self>, &Excluded(heaps): &Excluded) -> [i64; 2] {
        let is_excluded = heaps >> (node.claim % HEAPS) & 1 == 1;
        [is_excluded, is_excluded || heaps >> HEAPS == 0].map(value_of)
    }

    #[inline]
    fn record(node: &Node<Self>, Excluded(heaps): &mut Excluded, _: i64, is_won: bool) {
        let heap = 1 << (node.claim % HEAPS);
        *heaps = if is_won { *heaps | heap } else { !heap };
    }
}
