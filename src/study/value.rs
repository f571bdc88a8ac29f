//! The value of a position.

use serde::Serialize;

use super::{NamedMove, Question, Subject};
use crate::base::{Budget, Result};
use crate::game::{Notation, Play};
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
    /// Its value.
    #[serde(flatten)]
    pub value: ImpartialValue,
    /// Each distinct move, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<OptionReport>>,
}

/// What a position of an impartial game is worth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImpartialValue {
    /// The Grundy value.
    pub grundy: u64,
    /// The same as a game value: `0`, `*`, `*2`, ….
    pub value: String,
    /// For misère play, the [genus](crate::Genus).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub genus: Option<String>,
    /// For misère play, the misère Grundy value: the first exponent of the genus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misere_grundy: Option<u64>,
    /// For misère play, whether the position is [tame](crate::Genus::is_tame).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tame: Option<bool>,
}

/// A move, with the value of the position after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OptionReport {
    /// The move.
    #[serde(flatten)]
    pub made: NamedMove,
    /// The value of its option.
    #[serde(flatten)]
    pub value: ImpartialValue,
}

/// The value of a position in an impartial plain game without cycles.
pub fn value(game: &Loaded, question: &Question, budget: &Budget) -> Result<ValueReport> {
    game.run(&question.at, Evaluate { loaded: game, question, budget })
}

#[derive(Clone)]
struct Evaluate<'a> {
    loaded: &'a Loaded,
    question: &'a Question,
    budget: &'a Budget,
}

impl Task for Evaluate<'_> {
    type Output = ValueReport;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<ValueReport> {
        let Question { first, play, moves, .. } = *self.question;
        let mut solver = Solver::within(game, self.budget);
        let value_of = |solver: &mut Solver<'_, G>, position: &G::Position| {
            let genus = (play == Some(Play::Misere)).then(|| solver.genus(position)).transpose()?;
            let grundy =
                genus.as_ref().map_or_else(|| solver.grundy(position), |it| Ok(it.grundy()))?;
            Result::Ok(ImpartialValue {
                grundy,
                value: Nimber(grundy).to_string(),
                genus: genus.as_ref().map(ToString::to_string),
                misere_grundy: genus.as_ref().map(|it| it.exponent(0)),
                tame: genus.map(|it| it.is_tame()),
            })
        };
        let (value, mut rows) = (value_of(&mut solver, position)?, Vec::new());
        for made in if moves { solver.moves(position, first)? } else { Vec::new() } {
            let value = value_of(&mut solver, &made.to)?;
            let made = NamedMove::new(game, (position, first), &made);
            self.budget.claim(made.name.len() + made.to.len())?;
            self.budget.push(&mut rows, OptionReport { made, value })?;
        }
        let subject = Subject::new(self.loaded, game, position);
        Ok(ValueReport { subject, value, moves: moves.then_some(rows) })
    }
}
