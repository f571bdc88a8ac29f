//! Who takes a match.

use serde::Serialize;

use super::{Analyst, NamedMove, Subject};
use crate::base::{Budget, Error, Result, Source};
use crate::game::{Effect, Play, Player};
use crate::rules::{Loaded, contest};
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
    period(games.len(), plays.len(), rules)?;
    Analyst::new(&games[0], budget).play_match(&games[1..], at, plays, rules)
}

/// After how many rounds so many games and conventions repeat, if the match is within the limits.
pub(super) fn period(games: usize, plays: usize, rules: Match) -> Result<usize> {
    if games == 0 || plays == 0 {
        return Err(Error::input("a match needs a game and a convention"));
    }
    let period =
        (1..plays).find(|laps| (laps * games).is_multiple_of(plays)).unwrap_or(plays) * games;
    let period = period.min(usize::try_from(rules.rounds).unwrap_or(usize::MAX));
    rules.validate(period).map(|()| period)
}

/// Codeforces 455B: reads `n k` and then n words, and says who takes the match.
pub fn judge(input: Source, budget: &Budget) -> Result<MatchReport> {
    let (game, rules) = contest::read(&input, budget)?;
    drop(input);
    play_match(&[game], &[], &[Play::Normal], rules, budget)
}

impl Analyst {
    /// Does what [`play_match`] does, with this game first and then the `others`.
    pub fn play_match(
        &mut self,
        others: &[Loaded],
        at: &[String],
        plays: &[Play],
        rules: Match,
    ) -> Result<MatchReport> {
        let period = period(1 + others.len(), plays.len(), rules)?;
        // One at a time, and this game last, so that only its memo need be held.
        let others =
            others.iter().take(period - 1).map(|it| Self::new(it, self.budget()).round(at));
        let mut games = others.collect::<Result<Vec<_>>>()?;
        games.insert(0, self.round(at)?);
        let turns = games.iter().cycle().zip(plays.iter().cycle()).take(period);
        let (rounds, schedule): (Vec<Round>, Vec<RoundReport>) = turns
            .map(|((subject, round), &play)| {
                let round = round.under(play);
                let [left, right] = Player::BOTH.map(|starter| round.powers(starter).into());
                (round, RoundReport { subject: subject.clone(), play, left, right })
            })
            .unzip();
        let result = rules.solve(&rounds)?;

        let (aim, planned) = (result.opening.under(plays[0]), result.winner != Winner::Second);
        let (first_move, reply) = self.with(at, |sitting, start| {
            let (desk, start) = (&mut sitting.desk, (start, rules.first));
            let opening =
                desk.forcing_move(start, 0, if planned { aim } else { Goal::ANYTHING })?;
            let mut reply = None;
            // After an extra turn or a score, Second's answer depends on more than the position.
            if let Some(made) =
                opening.as_ref().filter(|it| !planned && it.effect == Effect::default())
            {
                let node = (made.to, rules.first.opponent());
                reply = desk.forcing_move(node, 0, aim)?.map(|it| desk.named(node, &it));
            }
            Ok((opening.map(|made| desk.named(start, &made)), reply))
        })?;
        let (winner, margin, plan) = (result.winner, result.margin, result.plan.to_string());
        Ok(MatchReport {
            winner,
            margin,
            rules,
            schedule,
            plan,
            stages: result.plan,
            first_move,
            reply,
        })
    }

    /// What the starter can force.
    pub(super) fn round(&mut self, at: &[String]) -> Result<(Subject, Round)> {
        self.with(at, |sitting, start| {
            sitting.desk.expect(&Play::BOTH);
            Ok((sitting.subject(start), sitting.desk.round(start)?))
        })
    }
}
