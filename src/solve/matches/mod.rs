//! Matches: many rounds in a row, where the result of one decides who starts the next.

mod plan;
mod stages;
mod worth;

use std::cmp::Ordering;
use std::fmt;

pub use plan::{Aim, Step};
use serde::Serialize;
pub use stages::{Plan, Stage};
pub(crate) use worth::RESULTS;
use worth::Worths;

use crate::base::{Error, Result, grouped};
use crate::game::{Outcome, Play, Player};
use crate::theory::{Goal, Powers};

/// All that a match needs to know about a game: what its starter can force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round([Powers; 2]);

impl Round {
    /// A round with these powers when Left starts, and when Right does.
    pub fn new(left: Powers, right: Powers) -> Self {
        Self([left, right])
    }

    /// The same game played under `play`.
    #[must_use]
    pub fn under(self, play: Play) -> Self {
        Self(self.0.map(|powers| powers.under(play)))
    }

    /// What `starter` can force when they start.
    pub fn powers(self, starter: Player) -> Powers {
        self.0[starter as usize]
    }
}

/// Who starts the next round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Next {
    /// The loser; after a draw, the player who did not start.
    #[default]
    Loser,
    /// The winner; after a draw, the player who did not start.
    Winner,
    /// The player who did not start.
    Alternate,
    /// The player who started.
    Same,
}

impl Next {
    /// Who starts after a round that ended in `outcome` for its `starter`.
    pub fn starter(self, starter: Player, outcome: Outcome) -> Player {
        match (self, outcome) {
            (Self::Same, _) | (Self::Loser, Outcome::Lose) | (Self::Winner, Outcome::Win) => {
                starter
            }
            _ => starter.opponent(),
        }
    }
}

/// Who takes the match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Decide {
    /// The winner of the last round.
    #[default]
    Last,
    /// The winner of more rounds.
    Most,
}

/// The rules of a match.
///
/// ```
/// use bouton::petgraph::graph::DiGraph;
/// use bouton::{Match, Solver, Winner};
///
/// // The starter chooses between winning at once and losing a move later.
/// let game = DiGraph::<(), ()>::from_edges([(0, 2), (0, 1), (1, 2)]);
/// let round = Solver::new(&game).round(&0.into())?;
/// let result = Match::of(3).solve(&[round])?;
/// assert_eq!(result.winner, Winner::First);
/// assert_eq!(result.plan.to_string(), "throw rounds 1-2, win round 3");
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Match {
    /// How many rounds are played, from 1 to [`Match::MOST_ROUNDS`].
    pub rounds: u64,
    /// The side of the player called First, who starts round one. Players keep their sides.
    pub first: Player,
    /// Who starts each later round.
    pub next: Next,
    /// Who takes the match.
    pub decide: Decide,
}

/// Who takes a match under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    /// The player who starts round one.
    First,
    /// Their opponent.
    Second,
    /// Neither.
    Draw,
}

impl Winner {
    /// Who takes a match that is worth so much to First.
    pub(crate) fn of_margin(margin: i64) -> Self {
        match margin.cmp(&0) {
            Ordering::Greater => Self::First,
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Second,
        }
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Who takes a match, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchResult {
    /// Who takes it.
    pub winner: Winner,
    /// Under [`Decide::Most`], First's wins minus Second's.
    pub margin: Option<i64>,
    /// What the winner does, or First in a drawn match. It holds against any defence.
    pub plan: Plan,
    /// The goal that the plan sets for round one.
    pub opening: Goal,
}

impl Match {
    /// The longest match.
    pub const MOST_ROUNDS: u64 = 1_000_000_000_000_000_000;

    /// The longest list of different rounds.
    pub const LONGEST_SCHEDULE: usize = 1000;

    /// A match as in Codeforces 455B: the loser starts the next round, and the last decides.
    pub fn of(rounds: u64) -> Self {
        Self { rounds, first: Player::Left, next: Next::Loser, decide: Decide::Last }
    }

    /// Solves the match whose rounds are those of `schedule`, over and over. The cost does not grow
    /// with the number of rounds.
    pub fn solve(self, schedule: &[Round]) -> Result<MatchResult> {
        self.validate(schedule.len())?;
        let worths = Worths::new(self, schedule);
        let worth = worths.before(0)[self.first as usize];
        let winner = Winner::of_margin(worth);
        let planner = if winner == Winner::Second { self.first.opponent() } else { self.first };
        Ok(MatchResult {
            winner,
            margin: (self.decide == Decide::Most).then_some(worth),
            plan: Plan::of(&plan::steps(&worths, planner)),
            opening: plan::aim(&worths, planner, 0, self.first).goal(),
        })
    }

    /// What each result of a round, counted from 0, makes the match worth to `player`.
    pub(crate) fn stakes(
        self,
        schedule: &[Round],
        (round, starter): (u64, Player),
        player: Player,
    ) -> [(Outcome, i64); 3] {
        let pays = Worths::new(self, schedule).pays(round, starter);
        if player == starter { pays } else { pays.map(|(outcome, pay)| (outcome.reversed(), -pay)) }
    }

    /// Fails unless the match, with a schedule of this length, is within the limits.
    pub(crate) fn validate(self, schedule: usize) -> Result<()> {
        if !(1..=Self::MOST_ROUNDS).contains(&self.rounds) {
            let message = format!("a match cannot have {} rounds", grouped(self.rounds));
            return Err(Error::input(message).help("the number of rounds is from 1 to 10^18"));
        }
        if !(1..=Self::LONGEST_SCHEDULE).contains(&schedule) {
            let (schedule, longest) = (schedule, Self::LONGEST_SCHEDULE);
            return Err(Error::input(format!("the rounds repeat after {schedule}")).help(format!(
                "the games and conventions must repeat within 1 to {longest} rounds"
            )));
        }
        Ok(())
    }
}
