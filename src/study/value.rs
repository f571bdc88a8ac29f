//! The value of a position.

use serde::Serialize;

use super::{ImpartialValue, NamedMove, PartizanValue, Question, Subject, Worth};
use crate::base::{Budget, Result};
use crate::game::{Notation, Play, Player};
use crate::rules::{Loaded, Task};
use crate::solve::Solver;
use crate::theory::Calculator;

/// The answer of [`value`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValueReport {
    /// The game and position.
    #[serde(flatten)]
    pub subject: Subject,
    /// Its value.
    #[serde(flatten)]
    pub value: Worth,
    /// Each distinct move, if they were asked for. In a partizan game, Left's and then Right's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<OptionReport>>,
}

/// A move, with the value of the position after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OptionReport {
    /// Whose move it is, in a partizan game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Player>,
    /// The move.
    #[serde(flatten)]
    pub made: NamedMove,
    /// The value of its option.
    #[serde(flatten)]
    pub value: Worth,
}

/// The value of a position in a plain game without cycles. Misère play needs an impartial one.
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
        let (mut solver, calculator) =
            (Solver::within(game, self.budget), Calculator::new(self.budget));
        let is_impartial = game.traits().impartial;
        let worth = |solver: &mut Solver<'_, G>, position: &G::Position| {
            Result::Ok(if play == Some(Play::Misere) {
                let genus = solver.genus(position)?;
                Worth::Impartial(ImpartialValue::new(genus.grundy(), Some(&genus)))
            } else if is_impartial {
                Worth::Impartial(ImpartialValue::new(solver.grundy(position)?, None))
            } else {
                Worth::Partizan(PartizanValue::new(solver.value(position)?, &calculator)?)
            })
        };
        let (value, mut rows) = (worth(&mut solver, position)?, Vec::new());
        for mover in Player::BOTH.into_iter().filter(|&it| moves && (it == first || !is_impartial))
        {
            for made in solver.moves(position, mover)? {
                let (value, by) = (worth(&mut solver, &made.to)?, (!is_impartial).then_some(mover));
                let made = NamedMove::new(game, (position, mover), &made);
                self.budget.claim(made.name.len() + made.to.len())?;
                self.budget.push(&mut rows, OptionReport { by, made, value })?;
            }
        }
        let subject = Subject::new(self.loaded, game, position);
        Ok(ValueReport { subject, value, moves: moves.then_some(rows) })
    }
}
