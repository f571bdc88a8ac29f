//! The value of a position.

use serde::Serialize;

use super::Subject;
use crate::base::{Budget, Result};
use crate::game::Notation;
use crate::rules::{Loaded, Task};
use crate::solve::Solver;
use crate::theory::Nimber;

/// The answer of [`value`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValueReport {
    /// The game and position.
    #[serde(flatten)]
    pub subject: Subject,
    /// The Grundy value.
    pub grundy: u64,
    /// The same as a game value: `0`, `*`, `*2`, ….
    pub value: String,
}

/// The Grundy value of the start, or of the sum of `at`, in an impartial plain game without cycles.
pub fn value(game: &Loaded, at: &[String], budget: &Budget) -> Result<ValueReport> {
    game.run(at, Evaluate { loaded: game, budget })
}

#[derive(Clone)]
struct Evaluate<'a> {
    loaded: &'a Loaded,
    budget: &'a Budget,
}

impl Task for Evaluate<'_> {
    type Output = ValueReport;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<ValueReport> {
        let grundy = Solver::within(game, self.budget).grundy(position)?;
        let subject = Subject::new(self.loaded, game, position);
        Ok(ValueReport { subject, grundy, value: Nimber(grundy).to_string() })
    }
}
