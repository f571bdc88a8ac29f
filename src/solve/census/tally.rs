//! Counting results.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::worth::{Judge, Standing, Worth};
use crate::game::Outcome;

/// A histogram that would have more bars has wider ones.
const MOST_BARS: i128 = 1 << 12;

/// How many positions of a game have each result, as if no symmetry were used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// All positions. In a partizan game, one that either player may face counts twice.
    pub positions: u64,
    /// Those that the mover wins.
    pub wins: u64,
    /// Those that the mover loses.
    pub losses: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Those whose result depends on positions that were cut off.
    pub unknown: u64,
    /// The won and lost positions by remoteness or, in a scoring game, all by margin. No bar is empty.
    pub histogram: Vec<Bar>,
}

/// The positions whose remoteness or margin is in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bar {
    /// The least of the range.
    pub from: i64,
    /// The greatest, which is the same unless there would be over 4,096 bars.
    pub to: i64,
    /// The positions that the mover wins.
    pub wins: u64,
    /// Those that the mover loses.
    pub losses: u64,
    /// Those that are drawn, in a scoring game.
    pub draws: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// Wins, losses, draws and unknown results.
    results: [u64; 4],
    /// The first three by remoteness or margin, shifted right.
    bars: BTreeMap<i64, [u64; 3]>,
    shift: u32,
    /// The greatest worth, and the least key that has it.
    pub(super) greatest: Worth,
    pub(super) farthest: Vec<u64>,
}

impl Tally {
    /// Of some sorted keys, each of which stands for as many positions as its orbit has.
    pub(super) fn of(keys: &[u64], worths: &[Worth], orbits: &[u32], judge: Judge) -> Self {
        let (mut tally, mut small) = (Self::default(), [0_u64; 256]);
        for (&worth, &orbit) in worths.iter().zip(orbits) {
            match usize::try_from(worth).ok().and_then(|it| small.get_mut(it)) {
                Some(count) => *count += u64::from(orbit),
                None => tally.count(judge.standing(worth), orbit.into()),
            }
        }
        (0..)
            .zip(small)
            .filter(|it| it.1 > 0)
            .for_each(|it| tally.count(judge.standing(it.0), it.1));
        tally.greatest = worths.iter().copied().max().unwrap_or(0);
        let (at, width) =
            (worths.iter().position(|&it| it == tally.greatest), keys.len() / worths.len());
        tally.farthest = keys[at.unwrap_or(0) * width..][..width].to_vec();
        tally
    }

    pub(super) fn plus(mut self, other: Self) -> Self {
        self.results = std::array::from_fn(|at| self.results[at] + other.results[at]);
        self.widen(other.shift);
        other.bars.into_iter().for_each(|(at, counts)| self.add(at << other.shift, counts));
        if self.farthest.is_empty()
            || !other.farthest.is_empty()
                && (self.greatest, &other.farthest) < (other.greatest, &self.farthest)
        {
            (self.greatest, self.farthest) = (other.greatest, other.farthest);
        }
        self
    }

    pub(super) fn is_sound(&self, width: usize) -> bool {
        self.shift < 63 && self.farthest.len() == width
    }

    pub(super) fn counts(&self) -> Counts {
        let [wins, losses, draws, unknown] = self.results;
        let bar = |(&at, &[wins, losses, draws]): (&i64, &[u64; 3])| {
            let from = at << self.shift;
            Bar { from, to: from | ((1 << self.shift) - 1), wins, losses, draws }
        };
        let histogram = self.bars.iter().map(bar).collect();
        Counts { positions: self.results.iter().sum(), wins, losses, draws, unknown, histogram }
    }

    fn count(&mut self, Standing { result, remoteness, margin }: Standing, positions: u64) {
        self.results[result as usize] += positions;
        if let Some(at) = remoteness.map(u64::cast_signed).or(margin) {
            let results = [Outcome::Win, Outcome::Lose, Outcome::Draw];
            self.add(at, results.map(|it| if it == result { positions } else { 0 }));
        }
    }

    fn add(&mut self, at: i64, counts: [u64; 3]) {
        let bar = self.bars.entry(at >> self.shift).or_default();
        *bar = std::array::from_fn(|result| bar[result] + counts[result]);
        let ends = self.bars.keys().next().zip(self.bars.keys().next_back());
        if ends.is_some_and(|(&low, &high)| i128::from(high) - i128::from(low) >= MOST_BARS) {
            self.widen(self.shift + 1);
        }
    }

    fn widen(&mut self, shift: u32) {
        if shift > self.shift {
            let (bars, old) =
                (std::mem::take(&mut self.bars), std::mem::replace(&mut self.shift, shift));
            bars.into_iter().for_each(|(at, counts)| self.add(at << old, counts));
        }
    }
}
