//! The exact values of small parts, for as long as they are worth their cost.
//!
//! What is small depends on the game: a Domineering region of twelve cells has a value that is cheap,
//! and a Clobber region of eight may not. So the largest size rises while values take well under
//! their share of the work, and falls when they take more.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::recent::Recent;
use crate::base::{Budget, ErrorKind, Result};
use crate::game::{Game, Player};
use crate::solve::Evaluator;
use crate::solve::folds::{BothSides, Canonical};
use crate::theory::{Short, ShortGames};

/// The size with which a search begins, and the work that values may take before it has done any.
const FIRST_SIZE: u32 = 4;
const ADVANCE: usize = 1 << 11;

pub(in crate::solve) struct Values<G: Game> {
    pub(in crate::solve) evaluator: Evaluator<BothSides<G>, Canonical>,
    /// The largest size of a part that is given a value.
    largest: AtomicU32,
    ledger: Mutex<Ledger>,
    threads: usize,
    budget: Budget,
}

#[derive(Default)]
struct Ledger {
    /// The steps of the search in all.
    steps: usize,
    /// Those since the size last changed, and the work on values meanwhile.
    period: usize,
    work: usize,
}

impl Ledger {
    /// The work on values that a period may have. A period is a quarter of the search so far.
    fn allowance(&self) -> usize {
        self.steps / 8 + ADVANCE
    }
}

/// One thread's dealings with [`Values`].
pub(super) struct Account<P> {
    recent: Recent<P, Short>,
    /// The evaluator's steps that the ledger does not have yet.
    steps: usize,
}

impl<P: Clone + Eq + std::hash::Hash> Account<P> {
    pub(super) fn new() -> Self {
        Self { recent: Recent::new(), steps: 0 }
    }
}

impl<G: Game> Values<G> {
    /// With `has_twins`, each value is noted for the part's negative too.
    pub(in crate::solve) fn new(game: G, has_twins: bool, budget: &Budget) -> Self {
        Self {
            evaluator: Evaluator::new(BothSides(game), Canonical::new(has_twins, budget), budget),
            largest: FIRST_SIZE.into(),
            ledger: Mutex::default(),
            threads: budget.threads(),
            budget: budget.clone(),
        }
    }

    #[inline]
    pub(in crate::solve) fn games(&self) -> &ShortGames {
        &self.evaluator.fold().games
    }

    /// The value of a part, if it is small.
    #[inline]
    pub(super) fn of(
        &self,
        account: &mut Account<G::Position>,
        part: &G::Position,
        size: u32,
    ) -> Result<Option<Short>> {
        if size > self.largest.load(Relaxed) {
            return Ok(None);
        }
        account.recent.get_or(part, || self.evaluate(part, size, &mut account.steps))
    }

    fn evaluate(&self, part: &G::Position, size: u32, steps: &mut usize) -> Result<Option<Short>> {
        let goes_on = |more| {
            *steps += more;
            more == 0 || self.enter(std::mem::take(steps), 0)
        };
        let value = match self.evaluator.attempt((part, Player::Left), self.threads, goes_on) {
            // The search may do without what went wrong, unless the run itself must stop.
            Err(error) if error.kind() != ErrorKind::Outgrown => {
                self.budget.check().map(|()| None)?
            }
            value => value?,
        };
        if value.is_none() {
            self.largest.fetch_min(size.saturating_sub(1), Relaxed);
        }
        Ok(value)
    }

    /// Hears of a thread's steps of search.
    pub(super) fn pause(&self, account: &mut Account<G::Position>, steps: usize) {
        self.enter(std::mem::take(&mut account.steps), steps);
    }

    /// Enters this thread's work and steps, and changes the size if it is time to. Says whether
    /// values are within their allowance.
    fn enter(&self, work: usize, steps: usize) -> bool {
        let mut ledger = self.ledger();
        ledger.work += work + self.games().arithmetic().take_work();
        ledger.steps += steps;
        ledger.period += steps;
        let is_over = ledger.work > ledger.allowance() || self.budget.is_tight();
        if is_over || ledger.period > ledger.steps / 4 {
            let largest = self.largest.load(Relaxed);
            let change = 1 + largest / 16;
            if is_over {
                self.largest.store(largest.saturating_sub(change), Relaxed);
            } else if ledger.work < ledger.period / 16 + ADVANCE / 4 {
                self.largest.store(largest.saturating_add(change), Relaxed);
            }
            (ledger.period, ledger.work) = (0, 0);
        }
        !is_over
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
