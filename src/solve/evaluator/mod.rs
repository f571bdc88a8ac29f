//! The memoized DAG evaluator.

mod expand;
mod memory;
mod stack;
mod walk;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{OnceLock, RwLock};

use memory::Values;
use walk::Walk;

use super::Fold;
use super::table::Table;
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::game::{Game, Player, Traits};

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
    /// Threads hold it for reading while they work, and for writing only to make it grow.
    table: RwLock<Table<G>>,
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
            table: RwLock::new(Table::new(&game)),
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

    /// The value of `position` with `mover` to move.
    ///
    /// Fails with [`ErrorKind::Cycle`] if the search returns to a position.
    pub fn value(&mut self, position: &G::Position, mover: Player) -> Result<F::Value> {
        let mut position = position.clone();
        self.game.canonicalize(&mut position);
        let mut walk = Walk::new(self, &position, mover);
        let mut threads = None;
        loop {
            if let Some(value) = walk.slice()? {
                return Ok(value);
            }
            if walk.steps >= PROBE {
                let threads = *threads.get_or_insert_with(|| self.budget.threads());
                if threads > 1 {
                    return self.share(walk, (&position, mover), threads);
                }
            }
        }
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
    ) -> Result<F::Value> {
        let (over, failure) = (AtomicBool::new(false), OnceLock::<Error>::new());
        let help = |thread| {
            let mut walk = Walk::new(self, position, mover);
            (walk.thread, walk.threads) = (thread, threads);
            while !over.load(Relaxed) && walk.depth() < DEEPEST_HELP {
                match walk.slice() {
                    Ok(None) => {}
                    // A fault counts only if the answer needs that position.
                    Err(error) if error.kind() != ErrorKind::Rules => {
                        return drop(failure.set(error));
                    }
                    _ => return,
                }
            }
        };
        walk.threads = threads;
        walk.claim_stack()?;
        std::thread::scope(|scope| {
            let _end = SetOnDrop(&over);
            for thread in 1..threads {
                // With fewer helpers the answer only comes later.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || help(thread));
            }
            loop {
                if let Some(value) = walk.slice()? {
                    return Ok(value);
                }
                if let Some(error) = failure.get() {
                    return Err(error.clone());
                }
            }
        })
    }
}

/// Sends the helpers home, even if the game's own code panics.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
