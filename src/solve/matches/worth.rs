//! What the rest of a match is worth, by backward induction over its rounds.
//!
//! The state between rounds is who starts, so the worth is a pair. A choice within a round depends
//! only on the pair's sum, the *initiative*: how much better it is to start the next round than not
//! to. Going backwards, the initiative soon repeats, or grows so large that no single result
//! outweighs it. From then on every block of rounds adds the same to the worth.

use super::{Decide, Match, Round};
use crate::game::{Outcome, Player};
use crate::theory::Goal;

/// The results of a round, best first, with the points that each gives.
pub(crate) const RESULTS: [(Outcome, i64); 3] =
    [(Outcome::Win, 1), (Outcome::Draw, 0), (Outcome::Lose, -1)];

/// An initiative that outweighs the difference between a win and a loss.
const DECISIVE: i64 = 3;

/// The worth to Left if Left starts, and to Right if Right starts.
type Worth = [i64; 2];

pub(super) struct Worths<'a> {
    pub(super) rules: Match,
    schedule: &'a [Round],
    /// Twice the schedule, since the initiative may alternate between two values.
    pub(super) block: usize,
    /// By the number of rounds to go, until the match starts or two whole blocks are steady.
    table: Vec<Worth>,
    /// The number of rounds to go from which on all blocks are alike.
    steady: Option<usize>,
}

impl<'a> Worths<'a> {
    pub(super) fn new(rules: Match, schedule: &'a [Round]) -> Self {
        let block = 2 * schedule.len();
        let mut worths = Self { rules, schedule, block, table: vec![[0, 0]], steady: None };
        while let Some(round) = rules.rounds.checked_sub(worths.table.len() as u64) {
            let to_go = worths.table.len();
            let worth = Player::BOTH.map(|starter| worths.best(round, starter));
            worths.table.push(worth);
            match worths.steady {
                Some(from) if to_go == from + 2 * block => break,
                // The last round may count differently, so blocks begin before it.
                None if to_go > block && (to_go - 1).is_multiple_of(block) => {
                    let from = to_go - block;
                    worths.steady = is_steady(&worths.table[from..]).then_some(from);
                }
                _ => {}
            }
        }
        worths
    }

    /// The round with this number, counted from 0.
    pub(super) fn round(&self, round: u64) -> Round {
        self.schedule[remainder(round, self.schedule.len())]
    }

    /// How many rounds, from the first, lie in blocks that are alike.
    pub(super) fn steady_rounds(&self) -> u64 {
        self.steady.map_or(0, |from| self.rules.rounds - from as u64)
    }

    /// The worth of the match to the player who starts `round`.
    pub(super) fn before(&self, round: u64) -> Worth {
        let to_go = self.rules.rounds - round;
        if let Some(&worth) = usize::try_from(to_go).ok().and_then(|to_go| self.table.get(to_go)) {
            return worth;
        }
        let from = self.steady.expect("the table is whole unless it became steady");
        let blocks = ((to_go - from as u64) / self.block as u64).cast_signed();
        let at = from + remainder(to_go - from as u64, self.block);
        let (base, next) = (self.table[at], self.table[at + self.block]);
        [0, 1].map(|side| base[side] + blocks * (next[side] - base[side]))
    }

    /// The worth to `starter` of each of [`RESULTS`] in `round`.
    pub(super) fn pays(&self, round: u64, starter: Player) -> [(Outcome, i64); 3] {
        let counts = self.rules.decide == Decide::Most || round + 1 == self.rules.rounds;
        let later = self.before(round + 1);
        RESULTS.map(|(outcome, points)| {
            let next = self.rules.next.starter(starter, outcome);
            let later = if next == starter { later[next as usize] } else { -later[next as usize] };
            (outcome, later + if counts { points } else { 0 })
        })
    }

    /// The most that `starter` can be sure of.
    fn best(&self, round: u64, starter: Player) -> i64 {
        let (pays, powers) = (self.pays(round, starter), self.round(round).powers(starter));
        let assured = pays.iter().filter(|&&(_, least)| powers.can_force(at_least(pays, least)));
        let worst = pays.iter().map(|&(_, pay)| pay).fold(i64::MAX, i64::min);
        assured.map(|&(_, pay)| pay).fold(worst, i64::max)
    }
}

/// The results that pay `least` or more.
pub(super) fn at_least(pays: [(Outcome, i64); 3], least: i64) -> Goal {
    let enough = pays.into_iter().filter(|&(_, pay)| pay >= least);
    enough.fold(Goal::NOTHING, |goal, (outcome, _)| goal | Goal::only(outcome))
}

pub(super) fn remainder(number: u64, divisor: usize) -> usize {
    usize::try_from(number % divisor as u64).expect("it is less than the divisor")
}

/// Whether every block before this one, given with both its ends, will see the same choices.
fn is_steady(block: &[Worth]) -> bool {
    let initiative = |worth: &Worth| worth[0] + worth[1];
    let (from, to) = (initiative(&block[0]), initiative(&block[block.len() - 1]));
    let growing = from.signum() == to.signum() && to.abs() > from.abs();
    from == to || growing && block.iter().all(|worth| initiative(worth).abs() >= DECISIVE)
}
