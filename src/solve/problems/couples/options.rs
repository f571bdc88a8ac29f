//! The options of a couple, as far as the cache can judge them.

use std::ops::Range;

use super::Couples;
use super::excluded::Excluded;
use crate::base::{Budget, Result, hash};
use crate::game::{Game, Moves, Player, pieces};
use crate::solve::problems::rating::Rater;
use crate::solve::problems::recent::Recent;
use crate::solve::search::{Stop, Worker};

/// The options that are split while the entries of an earlier one are fetched. Most nodes are won by an
/// option that is in the cache, and those are then wasted.
const AHEAD: usize = 2;

/// A canonical part of an option.
pub(super) struct Part<P> {
    pub(super) position: P,
    pub(super) hash: u64,
    pub(super) size: u32,
}

/// An option whose result is not known.
#[derive(Clone, Default)]
pub(super) struct Open {
    /// Its parts of unknown value, the largest last.
    pub(super) parts: Range<usize>,
    /// The sum of the others, and of the couple's heap.
    pub(super) heap: u64,
    /// The entry of the largest.
    pub(super) known: Excluded,
    /// The lowest is tried first.
    pub(super) cost: u64,
}

pub(in crate::solve) struct Options<P> {
    pub(super) parts: Vec<Part<P>>,
    pub(super) open: Vec<Open>,
    /// What the options have shown of the value of the couple's part.
    pub(super) excluded: Excluded,
}

impl<P> Default for Options<P> {
    fn default() -> Self {
        Self { parts: Vec::new(), open: Vec::new(), excluded: Excluded::default() }
    }
}

pub(in crate::solve) struct Scratch<P> {
    moves: Moves<P>,
    buffer: Vec<P>,
    pub(super) rater: Rater<P>,
    recent: Recent<P, u64>,
    /// A moving mean of the couples' heaps, times 2^14.
    heaps: u64,
}

impl<P: Clone + Eq + std::hash::Hash> Scratch<P> {
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            moves: Moves::new(budget),
            buffer: Vec::new(),
            rater: Rater::new(budget),
            recent: Recent::new(),
            heaps: 0,
        }
    }
}

impl<G: Game + Send> Couples<G> {
    /// Appends the parts of `position` that need a search, the largest last, and gives the sum of the others.
    #[inline]
    pub(super) fn split(
        &self,
        Scratch { buffer, rater, recent, .. }: &mut Scratch<G::Position>,
        position: &G::Position,
        parts: &mut Vec<Part<G::Position>>,
    ) -> Result<u64> {
        let (first, mut sum) = (parts.len(), 0);
        for mut position in pieces(&self.game, position, buffer)? {
            let size = rater.size(&self.game, &position)?;
            let evaluate =
                || self.values.attempt((&position, Player::Left), self.threads, |_| true);
            let value = if size <= self.small {
                recent.get_or(&position, evaluate)?
            } else {
                self.game.grundy(&position, &self.budget)?
            };
            if let Some(value) = value {
                sum ^= value;
                continue;
            }
            self.game.canonicalize(&mut position);
            // With a cycle, a part beside its like can be a draw.
            match parts[first..]
                .iter()
                .position(|it| it.position == position && self.game.traits().acyclic)
            {
                Some(at) => drop(parts.remove(first + at)),
                None => parts.push(Part { hash: hash(&position), position, size }),
            }
        }
        if parts.len() > first + 1 {
            parts[first..].sort_unstable_by_key(|it| it.size);
        }
        Ok(sum)
    }
}

impl<G: Game + Send> Worker<'_, Couples<G>> {
    /// Lists the open options of `part` beside `heap`, unless the cache shows who wins.
    #[inline]
    pub(super) fn sift_options(
        &mut self,
        part: &G::Position,
        heap: u64,
        options: &mut Options<G::Position>,
    ) -> Result<Option<bool>, Stop> {
        let Options { parts, open, excluded } = options;
        parts.clear();
        open.clear();
        *excluded = Excluded::default();
        let (problem, Scratch { moves, heaps, .. }) = self.problem();
        *heaps = *heaps - (*heaps >> 14) + heap.min(Excluded::VALUES);
        let mean = *heaps >> 14;
        moves.fill(&problem.game, part, Player::Left)?;
        let count = moves.len();
        self.count(count);
        // A value is at most the number of options, but a part with a cycle may have none.
        if heap > count as u64 && problem.game.traits().acyclic {
            return Ok(Some(true));
        }
        if heap >= Excluded::VALUES || mean >= problem.most_heap {
            return Err(Stop::Unsuited);
        }
        problem.budget.reserve(open, count)?;
        let (mut are_all_known, mut kept) = (true, 0);
        for at in 0..count + AHEAD {
            let (scratch, from) = (self.problem().1, parts.len());
            if let Some(option) = scratch.moves.options().get(at).cloned() {
                let heap = problem.split(scratch, &option, parts)?;
                parts[from..].iter().for_each(|part| self.prefetch(part.hash));
                open.push(Open { parts: from..parts.len(), heap, ..Open::default() });
            }
            let Some(option) = open.get(at.wrapping_sub(AHEAD)) else { continue };
            let mut option = self.recall_parts(option, parts);
            if option.parts.is_empty() {
                *excluded |= Excluded::only(option.heap);
                if option.heap == heap {
                    return Ok(Some(true));
                }
                continue;
            }
            (option.heap, are_all_known) = (option.heap ^ heap, false);
            if option.parts.len() > 1 || option.known.wins(option.heap).is_none() {
                (open[kept], kept) = (option, kept + 1);
            }
        }
        open.truncate(kept);
        if are_all_known && excluded.least() < Excluded::VALUES {
            *excluded = Excluded::all_but(excluded.least());
        }
        Ok(excluded.wins(heap))
    }

    /// The option with the values of those parts that the cache has.
    #[inline]
    fn recall_parts(&self, option: &Open, parts: &mut [Part<G::Position>]) -> Open {
        let (mut heap, mut end, mut known) = (option.heap, option.parts.start, Excluded::default());
        for at in option.parts.clone() {
            let entry = self.entry(&parts[at].position, parts[at].hash).unwrap_or_default();
            if let Some(value) = entry.value() {
                heap ^= value;
            } else {
                parts.swap(end, at);
                (end, known) = (end + 1, entry);
            }
        }
        Open { parts: option.parts.start..end, heap, known, cost: 0 }
    }
}
