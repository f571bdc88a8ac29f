//! Who wins a position.

use serde::Serialize;

use super::{Analyst, NamedMove, Subject};
use crate::base::{Budget, Result};
use crate::game::{MOST_MOVES, Outcome, Play, Player};
use crate::rules::Loaded;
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
    Analyst::new(game, budget).solve_in_stages(question, so_far)
}

impl Analyst {
    /// Does what [`solve`] does.
    pub fn solve(&mut self, question: &Question) -> Result<SolveReport> {
        self.solve_in_stages(question, &|_| ())
    }

    /// The mover's result alone, in normal play unless the question says otherwise.
    pub fn outcome(&mut self, question: &Question) -> Result<Outcome> {
        let play = question.play.unwrap_or_default();
        self.with(&question.at, |sitting, spot| {
            sitting.desk.expect(&[play]);
            sitting.outcome((spot, question.first), play)
        })
    }

    fn solve_in_stages(
        &mut self,
        question: &Question,
        so_far: &dyn Fn(&SolveReport),
    ) -> Result<SolveReport> {
        let Question { first, play, .. } = *question;
        let plays = play.as_ref().map_or(&Play::BOTH[..], std::slice::from_ref);
        self.with(&question.at, |sitting, spot| {
            let (mut report, node) =
                (SolveReport::new(sitting.subject(spot), first), (spot, first));
            let (desk, budget) = (&mut sitting.desk, &sitting.budget);
            desk.expect(plays);
            for &play in plays {
                let verdict = desk.solve(node, play)?;
                let best = verdict.best.map(|best| desk.named(node, &best));
                let (result, margin) = (verdict.outcome, verdict.margin);
                report.add(play, Answer { result, margin, remoteness: None, best });
                so_far(&report);
            }
            if question.moves {
                let (options, moves) =
                    (desk.options(node, MOST_MOVES)?.1, report.moves.insert(Vec::new()));
                for made in &options {
                    let made = desk.named(node, made);
                    budget.claim(made.name.len() + made.to.len())?;
                    budget.push(moves, MoveReport { made, normal: None, misere: None })?;
                }
                // One convention at a time, since memory may hold only one search.
                for &play in plays {
                    for (made, row) in options.iter().zip(&mut *moves) {
                        let result =
                            if play == Play::Normal { &mut row.normal } else { &mut row.misere };
                        *result = Some(desk.outcome_of(made, first, play)?);
                    }
                }
            }
            Ok(report)
        })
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
