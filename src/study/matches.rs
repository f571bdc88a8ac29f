//! Who takes a match.

use serde::Serialize;

use super::{NamedMove, Subject};
use crate::base::{Budget, Error, Result, Source};
use crate::game::{Effect, Notation, Play, Player};
use crate::rules::{Loaded, Task, contest};
use crate::solve::Solver;
use crate::solve::matches::{Match, Plan, Round, Winner};
use crate::theory::{Control, Goal, Powers};

/// The answer of [`play_match`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// Who takes the match.
    pub winner: Winner,
    /// Where most rounds decide, First's wins minus Second's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i64>,
    /// The rules of the match.
    #[serde(flatten)]
    pub rules: Match,
    /// The rounds, up to where they repeat.
    pub schedule: Vec<RoundReport>,
    /// The plan of the winner, or of First in a drawn match, in words.
    pub plan: String,
    /// The same plan as data.
    pub stages: Plan,
    /// First's first move: the plan's, or if Second wins, one that First might try.
    pub first_move: Option<NamedMove>,
    /// If Second wins, the plan's answer to that move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<NamedMove>,
}

/// One round of a match's schedule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RoundReport {
    /// The game and its start.
    #[serde(flatten)]
    pub subject: Subject,
    /// The convention.
    pub play: Play,
    /// What Left can force as the starter.
    pub left: Starter,
    /// What Right can force as the starter.
    pub right: Starter,
}

/// What the starter of a round can force. To win a misère round is to win under misère play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Starter {
    /// A win.
    pub can_win: bool,
    /// A loss.
    pub can_lose: bool,
    /// Which of the four cases holds, unless a player can escape into a draw.
    pub case: Option<Control>,
    /// Everything.
    #[serde(skip)]
    pub powers: Powers,
}

impl From<Powers> for Starter {
    fn from(powers: Powers) -> Self {
        Self {
            can_win: powers.can_win(),
            can_lose: powers.can_lose(),
            case: powers.control(),
            powers,
        }
    }
}

/// Solves a match. `games` and `plays` each repeat round by round, and every round begins at the
/// game's start, or at the sum of `at`.
pub fn play_match(
    games: &[Loaded],
    at: &[String],
    plays: &[Play],
    rules: Match,
    budget: &Budget,
) -> Result<MatchReport> {
    let (Some((opener, others)), false) = (games.split_first(), plays.is_empty()) else {
        return Err(Error::input("a match needs a game and a convention"));
    };
    let laps = (1..plays.len()).find(|laps| (laps * games.len()).is_multiple_of(plays.len()));
    let period = laps.unwrap_or(plays.len()) * games.len();
    let period = period.min(usize::try_from(rules.rounds).unwrap_or(usize::MAX));
    rules.validate(period)?;
    let others = others.iter().take(period - 1).map(|game| game.run(at, Survey { game, budget }));
    let others = others.collect::<Result<_>>()?;
    opener.run(at, Open { game: opener, others, plays, period, rules, budget })
}

/// Codeforces 455B: reads `n k` and then n words, and says who takes the match.
pub fn judge(input: Source, budget: &Budget) -> Result<MatchReport> {
    let (game, rules) = contest::read(&input, budget)?;
    drop(input);
    play_match(&[game], &[], &[Play::Normal], rules, budget)
}

/// Finds what a game's starter can force.
#[derive(Clone)]
struct Survey<'a> {
    game: &'a Loaded,
    budget: &'a Budget,
}

impl Task for Survey<'_> {
    type Output = (Subject, Round);

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<Self::Output> {
        Ok((Subject::new(self.game, game, start), Solver::within(game, self.budget).round(start)?))
    }
}

/// Solves the first game last, so that its memo is still there when the first move is wanted.
#[derive(Clone)]
struct Open<'a> {
    game: &'a Loaded,
    others: Vec<(Subject, Round)>,
    plays: &'a [Play],
    period: usize,
    rules: Match,
    budget: &'a Budget,
}

impl Task for Open<'_> {
    type Output = MatchReport;

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<MatchReport> {
        let Self { others: mut games, plays, rules, .. } = self;
        let mut solver = Solver::within(game, self.budget);
        games.insert(0, (Subject::new(self.game, game, start), solver.round(start)?));
        let turns = games.iter().cycle().zip(plays.iter().cycle()).take(self.period);
        let (rounds, schedule): (Vec<Round>, Vec<RoundReport>) = turns
            .map(|((subject, round), &play)| {
                let round = round.under(play);
                let [left, right] = Player::BOTH.map(|starter| round.powers(starter).into());
                (round, RoundReport { subject: subject.clone(), play, left, right })
            })
            .unzip();
        let result = rules.solve(&rounds)?;

        let (first, aim) = (rules.first, result.opening.under(plays[0]));
        let planned = result.winner != Winner::Second;
        let opening =
            solver.forcing_move(start, first, if planned { aim } else { Goal::ANYTHING })?;
        let mut reply = None;
        // After an extra turn or a score, Second's answer depends on more than the position.
        if let Some(made) = opening.as_ref().filter(|it| !planned && it.effect == Effect::default())
        {
            let answer = solver.forcing_move(&made.to, first.opponent(), aim)?;
            reply = answer.map(|it| NamedMove::new(game, (&made.to, first.opponent()), &it));
        }
        Ok(MatchReport {
            winner: result.winner,
            margin: result.margin,
            rules,
            schedule,
            plan: result.plan.to_string(),
            stages: result.plan,
            first_move: opening.map(|made| NamedMove::new(game, (start, first), &made)),
            reply,
        })
    }
}
