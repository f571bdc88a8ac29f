//! The text of `match`.

use std::fmt::{self, Display, Formatter};

use super::layout::{case, drawing};
use crate::base::{count, grouped, list};
use crate::game::Play;
use crate::solve::matches::{Decide, Match, Next, Winner};
use crate::study::{MatchReport, RoundReport, Starter};
use crate::theory::Goal;

impl Display for MatchReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.describe_rules(f)?;
        let mut drawings: Vec<String> =
            self.schedule.iter().filter_map(|it| drawing(&it.subject)).collect();
        drawings.dedup();
        drawings.iter().try_for_each(|drawing| writeln!(f, "\n{drawing}"))?;
        let by = self.margin.map(|it| format!(" by {}", count(it.unsigned_abs(), "round")));
        let planner = match self.winner {
            Winner::Draw => writeln!(f, "\nThe match is a draw.\n").map(|()| Winner::First)?,
            winner => writeln!(f, "\n{winner} wins the match{}.\n", by.unwrap_or_default())
                .map(|()| winner)?,
        };
        if let [round] = &self.schedule[..] {
            describe_starters(f, round, "")?;
        } else {
            for (number, round) in (1..).zip(&self.schedule) {
                writeln!(f, "Round {}: {}", grouped(number), title(round))?;
                describe_starters(f, round, "  ")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "{planner}'s plan: {}.", self.plan)?;
        match (&self.first_move, &self.reply) {
            (Some(opening), Some(reply)) => {
                writeln!(f, "If First opens with \"{opening}\", the answer is \"{reply}\".")
            }
            (Some(opening), None) if planner == Winner::First => {
                writeln!(f, "First move: {opening}.")
            }
            _ => Ok(()),
        }
    }
}

impl MatchReport {
    fn describe_rules(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rules = self.rules;
        let rounds = count(rules.rounds, "round");
        match self.schedule.len() as u64 {
            1 => writeln!(f, "{}, {rounds}", title(&self.schedule[0]))?,
            period if period == rules.rounds => writeln!(f, "A match of {rounds}")?,
            period => writeln!(f, "A match of {rounds}, which repeat after {period}")?,
        }
        if rules.rounds > 1 {
            writeln!(f, "{}", terms_of(rules))?;
        }
        if self.schedule.iter().any(|round| !round.subject.impartial) {
            writeln!(f, "First plays {}.", rules.first)?;
        }
        Ok(())
    }
}

/// Who starts each round, and who takes the match.
pub(super) fn terms_of(rules: Match) -> String {
    let next = match rules.next {
        Next::Loser => "The loser of a round starts the next",
        Next::Winner => "The winner of a round starts the next",
        Next::Alternate => "The players start rounds in turn",
        Next::Same => "First starts every round",
    };
    let decide = match rules.decide {
        Decide::Last => "the last round decides",
        Decide::Most => "most rounds take the match",
    };
    format!("{next}, and {decide}.")
}

fn title(round: &RoundReport) -> String {
    match round.play {
        Play::Normal => round.subject.to_string(),
        Play::Misere => format!("{}, misère", round.subject),
    }
}

fn describe_starters(f: &mut Formatter<'_>, round: &RoundReport, indent: &str) -> fmt::Result {
    if round.left == round.right {
        return writeln!(f, "{indent}The starter {}.", abilities(round.left));
    }
    writeln!(f, "{indent}Left, as the starter, {}.", abilities(round.left))?;
    writeln!(f, "{indent}Right, as the starter, {}.", abilities(round.right))
}

/// The smallest sets of results that the starter can force.
fn abilities(starter: Starter) -> String {
    if let Some(control) = starter.case {
        return case(control);
    }
    let singles = [(Goal::WIN, "win"), (Goal::DRAW, "draw"), (Goal::LOSE, "loss")];
    let can_force = |goal| starter.powers.can_force(goal);
    let forced = singles.iter().filter(|it| can_force(it.0)).map(|it| format!("force a {}", it.1));
    let avoided = singles.iter().filter(|&&(avoided, _)| {
        can_force(!avoided) && !singles.iter().any(|it| it.0 != avoided && can_force(it.0))
    });
    format!("can {}", list(forced.chain(avoided.map(|it| format!("avoid a {}", it.1)))))
}
