//! Does the mover win one part of an impartial game beside a Nim heap? (Lemoine and Viennot.)
//!
//! The couple is lost exactly when the heap is the part's value, so a value is found by trying heaps
//! from 0 up. In an option, every part but the largest is replaced by its value.

mod excluded;
mod options;
mod tree;

use std::sync::Arc;

use excluded::Excluded;
use options::{Options, Part, Scratch};

use crate::base::{Budget, Result};
use crate::game::{Game, Player};
use crate::solve::Evaluator;
use crate::solve::folds::Grundy;
use crate::solve::search::{Node, Problem, Reached, Search, Stop, WON, Worker, value_of};

pub(in crate::solve) struct Couples<G: Game> {
    game: G,
    /// Parts up to the size `small` are evaluated in full, and noted as they lie.
    values: Arc<Evaluator<G, Grundy>>,
    small: u32,
    /// A part is searched again for each heap, so it gives up where they are this large on average.
    most_heap: u64,
    threads: usize,
    budget: Budget,
}

impl<G: Game + Send> Couples<G> {
    pub(in crate::solve) fn new(
        game: G,
        values: Arc<Evaluator<G, Grundy>>,
        splits: bool,
        budget: &Budget,
    ) -> Self {
        // Without parts little is gained, and a position with few moves may be most of the game.
        let (small, most_heap) = if splits { (6, 16) } else { (0, 2) };
        Self { game, values, small, most_heap, threads: budget.threads(), budget: budget.clone() }
    }
}

/// The heap of a couple, and the size of its part.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Beside {
    heap: u64,
    size: u32,
}

#[inline]
fn couple<G: Game + Send>(part: &Part<G::Position>, heap: u64) -> Node<Couples<G>> {
    Node {
        key: part.position.clone(),
        claim: Beside { heap, size: part.size },
        mover: Player::Left,
    }
}

#[inline]
fn tier(size: u32) -> usize {
    size.min(1 << 10) as usize
}

impl<G: Game + Send> Problem for Couples<G> {
    type Key = G::Position;
    type Claim = Beside;
    type Entry = Excluded;
    type Frame = Options<G::Position>;
    type Scratch = Scratch<G::Position>;

    fn scratch(&self) -> Self::Scratch {
        Scratch::new(&self.budget)
    }

    #[inline]
    fn choose(
        worker: &mut Worker<'_, Self>,
        node: &Node<Self>,
        options: &mut Self::Frame,
        _: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        worker.try_options(node, options, depth).map(value_of)
    }

    #[inline]
    fn recall(node: &Node<Self>, excluded: &Excluded) -> [i64; 2] {
        excluded.wins(node.claim.heap).map_or([false, true], |wins| [wins; 2]).map(value_of)
    }

    #[inline]
    fn record(node: &Node<Self>, excluded: &mut Excluded, _: i64, is_won: bool) {
        *excluded |= if is_won {
            Excluded::only(node.claim.heap)
        } else {
            Excluded::all_but(node.claim.heap)
        };
    }

    #[inline]
    fn tier(node: &Node<Self>, _: usize) -> usize {
        tier(node.claim.size)
    }

    #[inline]
    fn annotate(options: &Self::Frame, excluded: &mut Excluded) {
        *excluded |= options.excluded;
    }
}

/// Each gives nothing if the search gives up.
impl<G: Game + Send> Search<Couples<G>> {
    pub(in crate::solve) fn grundy(&mut self, position: &G::Position) -> Result<Option<u64>> {
        let (parts, heap) = self.split(position)?;
        self.nim_sum(&parts, heap)
    }

    pub(in crate::solve) fn mover_wins(&mut self, position: &G::Position) -> Result<Option<bool>> {
        let (parts, heap) = self.split(position)?;
        let Some((largest, others)) = parts.split_last() else { return Ok(Some(heap != 0)) };
        self.nim_sum(others, heap)?.map_or(Ok(None), |heap| self.wins_beside(largest, heap))
    }

    fn split(&mut self, position: &G::Position) -> Result<(Vec<Part<G::Position>>, u64)> {
        let (mut parts, (problem, scratch)) = (Vec::new(), self.problem());
        let heap = problem.split(scratch, position, &mut parts)?;
        Ok((parts, heap))
    }

    fn nim_sum(&mut self, parts: &[Part<G::Position>], mut sum: u64) -> Result<Option<u64>> {
        for part in parts {
            let mut heap = 0;
            loop {
                match self.wins_beside(part, heap)? {
                    Some(true) => heap += 1,
                    Some(false) => break sum ^= heap,
                    None => return Ok(None),
                }
            }
        }
        Ok(Some(sum))
    }

    fn wins_beside(&mut self, part: &Part<G::Position>, heap: u64) -> Result<Option<bool>> {
        Ok(self.test(|_, _| Ok(Reached::Node(couple(part, heap))), WON)?.map(|bound| bound >= WON))
    }
}
