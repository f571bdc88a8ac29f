//! Who wins a position.

use serde::Serialize;

use super::{NamedMove, Subject};
use crate::base::{Budget, Result};
use crate::game::{Notation, Outcome, Play, Player};
use crate::rules::{Loaded, Task};
use crate::solve::Solver;
use crate::theory::Control;

/// What to ask of [`solve`], [`value`](super::value) or [`census`](super::census). The default is from the start, with Left to move.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The position, or the terms of a sum; none for the start.
    pub at: Vec<String>,
    /// Who moves first.
    pub first: Player,
    /// The one convention to answer for. Without one, `solve` takes both and the others normal play.
    pub play: Option<Play>,
    /// Whether to give the result or value of every move.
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
    /// From a database, the moves to the end if the winner hurries and the loser stalls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remoteness: Option<u64>,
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
    solve_in_stages(game, question, budget, &|_| ())
}

/// Does what [`solve`] does, and shows `so_far` the report each time that it gains a convention.
///
/// Normal play comes first, and is often far faster. A run that starts again shows a stage again.
pub fn solve_in_stages(
    game: &Loaded,
    question: &Question,
    budget: &Budget,
    so_far: &dyn Fn(&SolveReport),
) -> Result<SolveReport> {
    game.run(&question.at, Solve { loaded: game, question, budget, so_far })
}

#[derive(Clone)]
struct Solve<'a> {
    loaded: &'a Loaded,
    question: &'a Question,
    budget: &'a Budget,
    so_far: &'a dyn Fn(&SolveReport),
}

impl Task for Solve<'_> {
    type Output = SolveReport;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<SolveReport> {
        let Question { first, play, .. } = *self.question;
        let plays = play.as_ref().map_or(&Play::BOTH[..], std::slice::from_ref);
        let mut solver = Solver::within(game, self.budget).expecting(plays);
        let mut report = SolveReport::new(Subject::new(self.loaded, game, position), first);
        for &play in plays {
            let verdict = solver.solve(position, first, play)?;
            let best = verdict.best.map(|best| NamedMove::new(game, (position, first), &best));
            let (result, margin) = (verdict.outcome, verdict.margin);
            report.add(play, Answer { result, margin, remoteness: None, best });
            (self.so_far)(&report);
        }
        if self.question.moves {
            let (options, moves) =
                (solver.moves(position, first)?, report.moves.insert(Vec::new()));
            for made in &options {
                let made = NamedMove::new(game, (position, first), made);
                self.budget.claim(made.name.len() + made.to.len())?;
                self.budget.push(moves, MoveReport { made, normal: None, misere: None })?;
            }
            // One convention at a time, since memory may hold only one search.
            for &play in plays {
                for (made, row) in options.iter().zip(&mut *moves) {
                    let result =
                        if play == Play::Normal { &mut row.normal } else { &mut row.misere };
                    *result = Some(solver.outcome_of(made, first, play)?);
                }
            }
        }
        Ok(report)
    }
}

impl SolveReport {
    pub(super) fn new(subject: Subject, first: Player) -> Self {
        let (can_win, can_lose, normal, misere) = (None, None, None, None);
        Self { subject, first, can_win, can_lose, case: None, normal, misere, moves: None }
    }

    pub(super) fn add(&mut self, play: Play, answer: Answer) {
        let wins =
            Some((answer.result != Outcome::Unknown).then_some(answer.result == Outcome::Win));
        match play {
            Play::Normal => (self.can_win, self.normal) = (wins, Some(answer)),
            Play::Misere => (self.can_lose, self.misere) = (wins, Some(answer)),
        }
        let both = self.normal.as_ref().zip(self.misere.as_ref());
        self.case = both.and_then(|(normal, misere)| Control::of(normal.result, misere.result));
    }
}
