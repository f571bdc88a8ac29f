//! Finding a rank that no move lowers, as a sum of a packing's measures.
//!
//! It is guessed from a few random games, and checked on every move. A move that breaks it joins the
//! evidence, and the census starts again.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::scout::Scout;
use crate::base::Result;

/// A game with more ranks has several in a layer.
pub(super) const MOST_LAYERS: u32 = 1 << 12;

/// The random games end after so many positions, or so many moves listed.
const SAMPLED: [usize; 2] = [1 << 10, 1 << 16];
const LONGEST_GAME: usize = 1 << 8;
const KEPT_PER_POSITION: usize = 8;

/// After so many guesses the game is taken as one layer.
const MOST_GUESSES: usize = 32;

/// A position's layer is the weighted sum of its measures, less `origin`, shifted right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ranking {
    /// Each measure that counts, and its weight.
    pub(super) measures: Vec<(usize, i64)>,
    pub(super) origin: i64,
    pub(super) shift: u32,
    /// Whether every move leaves its layer.
    pub(super) strict: bool,
}

/// What moves have been seen to do to the measures.
pub(super) struct Evidence {
    start: Vec<i64>,
    changes: BTreeSet<Vec<i128>>,
    /// Moves that went beyond the last layer, as changes from the start.
    far: Vec<Vec<i128>>,
    guesses: usize,
}

fn measures(scout: &mut Scout<'_>, keys: &[u64]) -> Vec<Vec<i64>> {
    (0..scout.shape.measures).map(|which| scout.measure(which, keys).to_vec()).collect()
}

fn change(from: i64, to: i64) -> i128 {
    i128::from(to) - i128::from(from)
}

fn rise(measures: &[(usize, i64)], changes: &[i128]) -> i128 {
    measures.iter().map(|&(which, weight)| i128::from(weight) * changes[which]).sum()
}

impl Evidence {
    pub(super) fn gather(scout: &mut Scout<'_>, start: &[u64]) -> Result<Self> {
        let measured = measures(scout, start).concat();
        let mut evidence =
            Self { start: measured, changes: BTreeSet::new(), far: Vec::new(), guesses: 0 };
        let (mut dice, mut moves) = (fastrand::Rng::with_seed(0), Vec::new());
        let (mut at, mut length, mut listed) = (start.to_vec(), 0, 0);
        for _ in 0..if evidence.start.is_empty() { 0 } else { SAMPLED[0] } {
            scout.expand(&mut &at[..], false)?;
            let options = scout.options.keys.chunks_exact(start.len());
            let mut kept = dice.choose_multiple(options, KEPT_PER_POSITION);
            dice.shuffle(&mut kept);
            kept.iter().for_each(|option| moves.extend(at.iter().chain(*option)));
            let next = kept.first().filter(|_| length < LONGEST_GAME);
            (at, length) = next.map_or((start.to_vec(), 0), |next| (next.to_vec(), length + 1));
            listed += scout.options.keys.len();
            if listed > SAMPLED[1] {
                break;
            }
        }
        evidence.add(scout, &moves);
        Ok(evidence)
    }

    /// Learns from a move that broke a guess, given as two keys.
    pub(super) fn refute(&mut self, scout: &mut Scout<'_>, stray: &[u64]) {
        self.add(scout, stray);
        let reached = measures(scout, stray).into_iter().zip(&self.start);
        self.far.push(reached.map(|(pair, &start)| change(start, pair[1])).collect());
        self.guesses += 1;
    }

    pub(super) fn guess(&self) -> Ranking {
        let signed = (0..self.start.len()).flat_map(|which| [(which, 1), (which, -1)]);
        let is_monotone = |it: &(usize, i64)| self.changes.iter().all(|by| rise(&[*it], by) >= 0);
        let monotone: Vec<_> =
            signed.filter(|_| self.guesses < MOST_GUESSES).filter(is_monotone).collect();

        let (mut measures, mut level) = (Vec::new(), Vec::from_iter(&self.changes));
        // The one that most moves change, by the smallest steps: few layers are then in reach at once.
        let merit = |it: &(usize, i64), level: &[&Vec<i128>]| {
            let step = self.changes.iter().map(|by| rise(&[*it], by)).max().unwrap_or(0);
            (level.iter().filter(|by| by[it.0] != 0).count(), -step, -it.1)
        };
        while let Some(&best) = monotone.iter().rev().max_by_key(|it| merit(it, &level))
            && merit(&best, &level).0 > 0
        {
            measures.push(best);
            level.retain(|by| by[best.0] == 0);
        }

        // What falls is expected to stop at 0.
        let span = |measures: &[(usize, i64)]| -> i128 {
            let falling = measures.iter().filter(|it| it.1 < 0);
            falling.map(|it| -i128::from(it.1) * i128::from(self.start[it.0].max(0))).sum()
        };
        // A layer with moves of its own is costly, so each combination of measures had better have its own.
        for at in (1..measures.len()).filter(|_| !level.is_empty()) {
            let mut finer = measures.clone();
            finer[at].1 *= i64::from(u32::try_from(span(&finer[..at]) + 1).unwrap_or(1));
            if span(&finer) < MOST_LAYERS.into() {
                measures = finer;
            }
        }

        // What went too far once is given ample room.
        let seen = self.far.iter().chain(&self.changes).map(|by| rise(&measures, by)).max();
        let span = span(&measures);
        let span =
            seen.filter(|&it| it > span && it >= MOST_LAYERS.into()).map_or(span, |it| 16 * it);
        let shift = (0..63).find(|shift| span >> shift < MOST_LAYERS.into()).unwrap_or(63);
        let start: Vec<i128> = self.start.iter().map(|&it| it.into()).collect();
        #[allow(clippy::cast_possible_truncation, reason = "ranks are reckoned modulo 2^64")]
        let origin = rise(&measures, &start) as i64;
        let strict = !measures.is_empty() && level.is_empty() && shift == 0;
        Ranking { measures, origin, shift, strict }
    }

    /// `moves` holds two keys for each.
    fn add(&mut self, scout: &mut Scout<'_>, moves: &[u64]) {
        let (measured, mut changes) = (measures(scout, moves), Vec::new());
        for at in (0..moves.len() / scout.shape.width).step_by(2) {
            changes.clear();
            changes.extend(measured.iter().map(|it| change(it[at], it[at + 1])));
            if !self.changes.contains(&changes) {
                self.changes.insert(changes.clone());
            }
        }
    }
}
