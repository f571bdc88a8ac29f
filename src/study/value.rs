//! The value of a position.

use serde::Serialize;

use super::analyst::{Analyst, Desk};
use super::{ImpartialValue, NamedMove, PartizanValue, Question, Subject, Worth};
use crate::base::{Budget, Result};
use crate::game::{MOST_MOVES, Play, Player};
use crate::rules::Loaded;
use crate::theory::{Calculator, ShortGame};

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
    Analyst::new(game, budget).value(question)
}

impl Analyst {
    /// The canonical form alone, of a position or of the terms of a sum; with none, of the start.
    pub fn short_game(&mut self, at: &[String]) -> Result<ShortGame> {
        self.with(at, |sitting, spot| sitting.desk.value(spot))
    }

    /// The same for the Grundy value.
    pub fn grundy(&mut self, at: &[String]) -> Result<u64> {
        self.with(at, |sitting, spot| sitting.desk.grundy(spot))
    }

    /// Does what [`value`] does.
    pub fn value(&mut self, question: &Question) -> Result<ValueReport> {
        let Question { first, play, moves, .. } = *question;
        self.with(&question.at, |sitting, spot| {
            let (subject, budget) = (sitting.subject(spot), &sitting.budget);
            let (desk, calculator, is_impartial) =
                (&mut *sitting.desk, Calculator::new(budget), subject.impartial);
            let worth = |desk: &mut dyn Desk, spot| {
                Result::Ok(if play == Some(Play::Misere) {
                    let genus = desk.genus(spot)?;
                    Worth::Impartial(ImpartialValue::new(genus.grundy(), Some(&genus)))
                } else if is_impartial {
                    Worth::Impartial(ImpartialValue::new(desk.grundy(spot)?, None))
                } else {
                    Worth::Partizan(PartizanValue::new(desk.value(spot)?, &calculator)?)
                })
            };
            let (value, mut rows) = (worth(desk, spot)?, Vec::new());
            for mover in
                Player::BOTH.into_iter().filter(|&it| moves && (it == first || !is_impartial))
            {
                for made in desk.options((spot, mover), MOST_MOVES)?.1 {
                    let (value, by) = (worth(desk, made.to)?, (!is_impartial).then_some(mover));
                    let made = desk.named((spot, mover), &made);
                    budget.claim(made.name.len() + made.to.len())?;
                    budget.push(&mut rows, OptionReport { by, made, value })?;
                }
            }
            Ok(ValueReport { subject, value, moves: moves.then_some(rows) })
        })
    }
}
