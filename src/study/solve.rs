//! Who wins a position.

use serde::Serialize;

use super::{NamedMove, Subject};
use crate::base::{Budget, Result};
use crate::game::{Notation, Outcome, Play, Player};
use crate::rules::{Loaded, Task};
use crate::solve::Solver;
use crate::theory::Control;

/// What to ask of [`solve`]. The default is both conventions, from the start, with Left to move.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The position, or the terms of a sum; none for the start.
    pub at: Vec<String>,
    /// Who moves first.
    pub first: Player,
    /// The one convention to solve, if not both.
    pub play: Option<Play>,
    /// Whether to give the result of every move.
    pub moves: bool,
}

/// The answer of [`solve`]. What was not asked is left out of the JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(clippy::option_option, reason = "the JSON tells a key left out from one that is null")]
pub struct SolveReport {
    /// The game and position.
    #[serde(flatten)]
    pub subject: Subject,
    /// Who moves.
    pub first: Player,
    /// Whether the mover can force a win; the inner `None` if that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub can_win: Option<Option<bool>>,
    /// Whether the mover can force a loss; the inner `None` if that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub can_lose: Option<Option<bool>>,
    /// Which of the four cases holds, if both results are a win or a loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<Control>,
    /// The answer for normal play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<Answer>,
    /// The answer for misère play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misere: Option<Answer>,
    /// Each distinct move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveReport>>,
}

/// The answer under one convention.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The result for the mover.
    pub result: Outcome,
    /// In a scoring game, the mover's points minus the opponent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i64>,
    /// A move that keeps the result, unless the game is over.
    pub best: Option<NamedMove>,
}

/// A move, with its results for the player who makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveReport {
    /// The move.
    #[serde(flatten)]
    pub made: NamedMove,
    /// Its result in normal play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<Outcome>,
    /// Its result in misère play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misere: Option<Outcome>,
}

/// Who wins, under normal and misère play.
pub fn solve(game: &Loaded, question: &Question, budget: &Budget) -> Result<SolveReport> {
    game.run(&question.at, Solve { loaded: game, question, budget })
}

#[derive(Clone)]
struct Solve<'a> {
    loaded: &'a Loaded,
    question: &'a Question,
    budget: &'a Budget,
}

impl Task for Solve<'_> {
    type Output = SolveReport;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<SolveReport> {
        let Question { first, play, .. } = *self.question;
        let plays = play.as_ref().map_or(&Play::BOTH[..], std::slice::from_ref);
        let mut solver = Solver::within(game, self.budget).expecting(plays);
        let [normal, misere] = under_each(plays, |play| {
            let verdict = solver.solve(position, first, play)?;
            let best = verdict.best.map(|best| NamedMove::new(game, (position, first), &best));
            Ok(Answer { result: verdict.outcome, margin: verdict.margin, best })
        })?;
        let mut moves = self.question.moves.then(Vec::new);
        if let Some(moves) = &mut moves {
            for made in solver.moves(position, first)? {
                let [normal, misere] = under_each(plays, |it| solver.outcome_of(&made, first, it))?;
                let made = NamedMove::new(game, (position, first), &made);
                self.budget.claim(made.name.len() + made.to.len())?;
                self.budget.push(moves, MoveReport { made, normal, misere })?;
            }
        }
        let wins =
            |it: &Answer| (it.result != Outcome::Unknown).then_some(it.result == Outcome::Win);
        Ok(SolveReport {
            subject: Subject::new(self.loaded, game, position),
            first,
            can_win: normal.as_ref().map(wins),
            can_lose: misere.as_ref().map(wins),
            case: normal
                .as_ref()
                .zip(misere.as_ref())
                .and_then(|(a, b)| Control::of(a.result, b.result)),
            normal,
            misere,
            moves,
        })
    }
}

/// The answers for normal and for misère play, where `plays` asks for them.
fn under_each<T>(
    plays: &[Play],
    mut answer: impl FnMut(Play) -> Result<T>,
) -> Result<[Option<T>; 2]> {
    let mut answers = [None, None];
    for &play in plays {
        answers[play as usize] = Some(answer(play)?);
    }
    Ok(answers)
}
