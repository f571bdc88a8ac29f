//! A plan as a few stages, and in words.

use std::fmt;

use serde::Serialize;

use super::plan::{Aim, Step, Steps};
use crate::base::{grouped, list};

/// What to force in every round of a match. It displays as "throw rounds 1-2, win round 3".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Plan {
    /// The stages, which cover the rounds in order.
    pub stages: Vec<Stage>,
}

/// A run of rounds with a repeating pattern.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Stage {
    /// The first round, counted from 1.
    pub from: u64,
    /// The last round.
    pub to: u64,
    /// The steps, taken in turn and over again.
    pub steps: Vec<Step>,
}

impl Plan {
    /// Cuts the rounds into stages, each as long as a repeating pattern can make it.
    pub(super) fn of(steps: &Steps) -> Self {
        let cycle = steps.cycle as u64;
        let periods: Vec<u64> =
            (2..=cycle).filter(|&period| cycle.is_multiple_of(period)).collect();
        let (mut stages, mut start) = (Vec::new(), 0);
        while start < steps.rounds {
            let mut best = (1, end_of_pattern(steps, start, 1));
            for &period in &periods {
                let end = end_of_pattern(steps, start, period);
                if end > best.1 && end - start >= 2 * period {
                    best = (period, end);
                }
            }
            let pattern = (start..start + best.0).map(|round| steps.at(round)).collect();
            stages.push(Stage { from: start + 1, to: best.1, steps: pattern });
            start = best.1;
        }
        Self { stages }
    }
}

/// The first round after `start` that differs from the one `period` earlier.
fn end_of_pattern(steps: &Steps, start: u64, period: u64) -> u64 {
    // A pattern that lasts for one whole cycle lasts for all of them.
    let proved = start.max(steps.cyclic.start) + period + steps.cycle as u64;
    let mut round = (start + period).min(steps.rounds);
    while round < steps.rounds && steps.at(round) == steps.at(round - period) {
        round += 1;
        if round == proved {
            round = round.max(steps.cyclic.end);
        }
    }
    round
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let simple = self.stages.iter().all(|stage| stage.single_aim().is_some());
        let stages: Vec<String> = self.stages.iter().map(Stage::to_string).collect();
        f.write_str(&stages.join(if simple { ", " } else { "; " }))
    }
}

impl Stage {
    fn single_aim(&self) -> Option<Aim> {
        match self.steps[..] {
            [Step { starting, replying }] if starting == replying => Some(starting),
            _ => None,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounds = if self.from == self.to {
            format!("round {}", grouped(self.from))
        } else {
            format!("rounds {}-{}", grouped(self.from), grouped(self.to))
        };
        match (self.single_aim(), &self.steps[..]) {
            (Some(Aim::Anything), _) => write!(f, "play {rounds} any way"),
            (Some(aim), _) => write!(f, "{aim} {rounds}"),
            (None, [step]) => write!(f, "in {rounds}, {step}"),
            (None, steps) => write!(f, "in {rounds}, by turns {}", list(steps)),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.starting == self.replying {
            return self.starting.fmt(f);
        }
        write!(f, "{} when starting (else {})", self.starting, self.replying)
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win => "win",
            Self::Draw => "draw",
            Self::Throw => "throw",
            Self::Lose => "lose",
            Self::AvoidLosing => "win or draw",
            Self::AvoidWinning => "draw or lose",
            Self::AvoidDrawing => "win or lose",
            Self::Anything => "play any way",
        })
    }
}
