//! What a player should aim for in each round.

use serde::Serialize;

use super::worth::{RESULTS, Worths, at_least, remainder};
use crate::game::{Outcome, Player};
use crate::theory::Goal;

/// What to force in one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// A win.
    Win,
    /// A draw, and no more.
    Draw,
    /// A loss, though the player could avoid it.
    Throw,
    /// A loss, which the player could not avoid anyway.
    Lose,
    /// A win or a draw.
    AvoidLosing,
    /// A draw or a loss.
    AvoidWinning,
    /// A win or a loss.
    AvoidDrawing,
    /// Any result will do.
    Anything,
}

impl Aim {
    /// The results that it allows.
    pub fn goal(self) -> Goal {
        match self {
            Self::Win => Goal::WIN,
            Self::Draw => Goal::DRAW,
            Self::Throw | Self::Lose => Goal::LOSE,
            Self::AvoidLosing => Goal::WIN | Goal::DRAW,
            Self::AvoidWinning => Goal::DRAW | Goal::LOSE,
            Self::AvoidDrawing => Goal::WIN | Goal::LOSE,
            Self::Anything => Goal::ANYTHING,
        }
    }
}

/// The aims for one round. They differ only where the plan leaves open who starts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// If the player starts the round.
    pub starting: Aim,
    /// If the opponent does.
    pub replying: Aim,
}

/// A step for every round, with the long repeating middle of the match held once.
pub(super) struct Steps {
    pub(super) rounds: u64,
    /// The steps up to the end of the first cycle, and then those after the last.
    held: Vec<Step>,
    /// The rounds that repeat.
    pub(super) cyclic: std::ops::Range<u64>,
    pub(super) cycle: usize,
}

impl Steps {
    pub(super) fn at(&self, round: u64) -> Step {
        let (start, end) = (self.cyclic.start, self.cyclic.end);
        let index = if self.cyclic.contains(&round) {
            start + remainder(round - start, self.cycle) as u64
        } else if round >= end && end > start {
            round - (end - start) + self.cycle as u64
        } else {
            round
        };
        self.held[usize::try_from(index).expect("it indexes a vector")]
    }
}

/// The aim that keeps the match's worth for `planner`, as definite as their powers allow.
pub(super) fn aim(worths: &Worths<'_>, planner: Player, round: u64, starter: Player) -> Aim {
    let mut powers = worths.round(round).powers(starter);
    let mut pays = worths.pays(round, starter);
    let mut worth = worths.before(round)[starter as usize];
    if starter != planner {
        (powers, worth) = (powers.opponent(), -worth);
        pays = pays.map(|(outcome, pay)| (outcome.reversed(), -pay));
    }
    if pays.iter().all(|&(_, pay)| pay == worth) {
        return Aim::Anything;
    }
    let enough = at_least(pays, worth);
    let loss = if powers.can_force(Aim::AvoidLosing.goal()) { Aim::Throw } else { Aim::Lose };
    let mut aims = vec![Aim::Win, Aim::Draw, loss];
    if enough != !Goal::UNKNOWN {
        aims.extend([Aim::AvoidLosing, Aim::AvoidWinning, Aim::AvoidDrawing]);
    }
    let serves = |aim: &Aim| aim.goal() | enough == enough && powers.can_force(aim.goal());
    aims.into_iter().find(serves).unwrap_or(Aim::Anything)
}

/// Follows the plan from round one, against every defence.
pub(super) fn steps(worths: &Worths<'_>, planner: Player) -> Steps {
    let (rounds, block) = (worths.rules.rounds, worths.block);
    let mut steps = Steps { rounds, held: Vec::new(), cyclic: 0..0, cycle: block };
    let mut may_start = Player::BOTH.map(|side| side == worths.rules.first);
    let mut at_blocks = Vec::new();
    let mut round = 0;
    while round < rounds {
        if steps.cyclic.is_empty()
            && round <= worths.steady_rounds()
            && remainder(round, block) == 0
        {
            if let Some(earlier) = at_blocks.iter().position(|&state| state == may_start) {
                let start = (earlier * block) as u64;
                steps.cycle = (at_blocks.len() - earlier) * block;
                let spare = remainder(worths.steady_rounds() - start, steps.cycle) as u64;
                round = worths.steady_rounds() - spare;
                steps.cyclic = start..round;
                continue;
            }
            at_blocks.push(may_start);
        }
        steps.held.push(step(worths, planner, round, &mut may_start));
        round += 1;
    }
    steps
}

/// The step for `round`. It updates which players may start, from this round to the next.
fn step(worths: &Worths<'_>, planner: Player, round: u64, may_start: &mut [bool; 2]) -> Step {
    let starters = std::mem::take(may_start);
    let mut aims = Vec::new();
    for starter in [planner, planner.opponent()].into_iter().filter(|&it| starters[it as usize]) {
        let aim = aim(worths, planner, round, starter);
        let for_starter = |it: Outcome| if starter == planner { it } else { it.reversed() };
        for (outcome, _) in RESULTS.into_iter().filter(|&(it, _)| aim.goal().allows(it)) {
            may_start[worths.rules.next.starter(starter, for_starter(outcome)) as usize] = true;
        }
        aims.push(aim);
    }
    Step { starting: aims[0], replying: aims[aims.len() - 1] }
}
