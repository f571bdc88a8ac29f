//! Checking a budget from an inner loop.

use super::{Budget, Result};

/// About ten microseconds of work on a fast game, and still prompt on a slow one.
const STEPS_PER_CHECK: usize = 2048;

/// Counts work, and checks the [`Budget`] only when enough has been done to hide the cost.
#[derive(Debug)]
pub(crate) struct Pace {
    pub(crate) budget: Budget,
    steps: usize,
    positions: u64,
}

impl Pace {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), steps: 0, positions: 0 }
    }

    /// Counts work that visits no position.
    #[inline]
    pub(crate) fn work(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < STEPS_PER_CHECK {
            return Ok(());
        }
        self.steps = 0;
        self.budget.visited(std::mem::take(&mut self.positions))
    }

    /// Counts a position and its options.
    #[inline]
    pub(crate) fn visit(&mut self, options: usize) -> Result<()> {
        self.positions += 1;
        self.work(options + 1)
    }
}
