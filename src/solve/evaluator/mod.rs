//! The memoized DAG evaluator.

mod expand;
mod memory;
mod stack;
mod walk;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use memory::Values;
use walk::Walk;

use super::Fold;
use super::table::Table;
use super::team::Team;
use crate::base::{Budget, Result};
use crate::game::{Game, Player, Traits};
use crate::store::Turnstile;

/// An evaluator's first steps are taken by one thread, which skips no option unless the game is
/// acyclic. So a small game starts no thread, and its cycles and faults are found on every run.
const PROBE: usize = 1 << 17;

/// A helper whose stack grows this deep is following the others down a chain, and leaves.
const DEEPEST_HELP: usize = 1 << 16;

/// Folds a game from its ends back to a position, on all cores if the game is large.
///
/// It keeps its own stack, so depth is no limit, and keeps its memo from one call to the next.
///
/// ```
/// use bouton::folds::Grundy;
/// use bouton::petgraph::graph::DiGraph;
/// use bouton::{Budget, Evaluator, Player};
///
/// let game = DiGraph::<(), ()>::from_edges([(0, 1), (0, 2), (1, 2)]);
/// let mut evaluator = Evaluator::new(&game, Grundy, &Budget::default());
/// assert_eq!(evaluator.value(&0.into(), Player::Left)?, 2);
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Evaluator<G: Game, F: Fold<G>> {
    game: G,
    fold: F,
    traits: Traits,
    budget: Budget,
    table: Turnstile<Table<G>>,
    values: Values<F::Value>,
    /// Positions and options visited, up to [`PROBE`].
    probed: AtomicUsize,
}

impl<G: Game, F: Fold<G>> Evaluator<G, F> {
    /// An evaluator with an empty memo. `game` may be a reference.
    pub fn new(game: G, fold: F, budget: &Budget) -> Self {
        Self {
            traits: game.traits(),
            budget: budget.clone(),
            table: Turnstile::new(Table::new(&game)),
            values: Values::new(),
            probed: AtomicUsize::new(0),
            game,
            fold,
        }
    }

    /// The fold that it computes.
    pub fn fold(&self) -> &F {
        &self.fold
    }

    pub(super) fn fold_mut(&mut self) -> &mut F {
        &mut self.fold
    }

    /// The value of `position` with `mover` to move.
    ///
    /// Fails with [`ErrorKind::Cycle`](crate::ErrorKind::Cycle) if the search returns to a position.
    pub fn value(&mut self, position: &G::Position, mover: Player) -> Result<F::Value> {
        self.share_value(position, mover)
    }

    /// [`value`](Self::value), for an owner that lends the memo to pruned search between calls.
    pub(super) fn share_value(&self, position: &G::Position, mover: Player) -> Result<F::Value> {
        Ok(self.share_until((position, mover), None)?.expect("only an end stops it"))
    }

    /// The value, unless the time is past `end` before it is found.
    pub(super) fn share_until(
        &self,
        (position, mover): (&G::Position, Player),
        end: Option<Instant>,
    ) -> Result<Option<F::Value>> {
        let mut position = position.clone();
        self.game.canonicalize(&mut position);
        let mut walk = Walk::new(self, &position, mover);
        let (mut threads, is_late) = (None, || end.is_some_and(|end| Instant::now() > end));
        loop {
            let value = walk.slice()?;
            if value.is_some() || is_late() {
                return Ok(value);
            }
            if walk.steps >= PROBE || end.is_some() && self.is_past_probe() {
                let threads = *threads.get_or_insert_with(|| self.budget.threads());
                if threads > 1 {
                    return self.share(walk, (&position, mover), threads, is_late);
                }
            }
        }
    }

    /// The value, unless `only_probe` and what is left of the probe does not find it.
    pub(super) fn within(
        &self,
        position: &G::Position,
        mover: Player,
        only_probe: bool,
    ) -> Result<Option<F::Value>> {
        if !only_probe {
            return self.share_value(position, mover).map(Some);
        }
        self.attempt((position, mover), 1, |_| !self.is_past_probe())
    }

    /// The value, if the memo has it or this thread finds it. Up to `threads` may try at once.
    /// `goes_on` hears of the steps as they are taken, and says whether to take more.
    pub(super) fn attempt(
        &self,
        (position, mover): (&G::Position, Player),
        threads: usize,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> Result<Option<F::Value>> {
        let mut position = position.clone();
        self.game.canonicalize(&mut position);
        let entry = self.table.read().get(&self.game, &position, mover);
        let mut value = self.values.read(entry, F::CODEC);
        if value.is_none() && goes_on(0) {
            let mut walk = Walk::new(self, &position, mover);
            walk.threads = threads;
            loop {
                let began = walk.steps;
                value = walk.slice()?;
                if !goes_on(walk.steps - began) || value.is_some() {
                    break;
                }
            }
        }
        Ok(value)
    }

    /// Whether options may have been skipped, so that meeting a cycle is a matter of chance.
    pub(super) fn is_past_probe(&self) -> bool {
        self.probed.load(Relaxed) >= PROBE
    }

    /// Finishes `walk` while helpers fill the memo. Each walks from the same root, and puts off the
    /// options that another has in hand (Weill's ABDADA).
    fn share(
        &self,
        mut walk: Walk<'_, G, F>,
        (position, mover): (&G::Position, Player),
        threads: usize,
        is_late: impl Fn() -> bool,
    ) -> Result<Option<F::Value>> {
        let team = &Team::default();
        let help = |thread| {
            let mut walk = Walk::new(self, position, mover);
            (walk.thread, walk.threads) = (thread, threads);
            while team.goes_on()? && walk.depth() < DEEPEST_HELP && walk.slice()?.is_none() {}
            Ok(())
        };
        walk.threads = threads;
        walk.claim_stack()?;
        team.run(threads, &help, || {
            loop {
                let value = walk.slice()?;
                if value.is_some() || is_late() {
                    return Ok(value);
                }
                team.goes_on()?;
            }
        })
    }
}
