//! What a thread learns as it searches: which moves cut off, and what each depth costs.

use crate::game::Player;

/// The moves that are told apart, for each player.
const CHANGES: usize = 1 << 13;

/// The greatest merit, and what one point of a rating is worth beside it.
const MOST_MERIT: i32 = 1 << 12;
const POINT: i32 = MOST_MERIT / 4;

/// What a depth is thought to cost before any search has returned from it.
const UNTRIED: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Experience {
    merits: Vec<i32>,
    /// A moving mean of the steps that a node takes, times 16.
    efforts: Vec<usize>,
}

impl Experience {
    /// A move's rating, moved by how well it has done: Schaeffer's history heuristic.
    #[inline]
    pub(super) fn priority(&self, mover: Player, change: u32, rating: i32) -> i32 {
        let merit = self.merits.get(slot(mover, change)).copied().unwrap_or(0);
        rating.saturating_mul(POINT).saturating_add(merit)
    }

    /// Notes whether a move cut off a search that took `steps`. Older results fade.
    #[inline]
    pub(super) fn learn(&mut self, mover: Player, change: u32, cut_off: bool, steps: usize) {
        self.merits.resize(2 * CHANGES, 0);
        let weight = steps.max(2).ilog2().cast_signed().pow(2);
        let merit = &mut self.merits[slot(mover, change)];
        *merit += ((if cut_off { MOST_MERIT } else { -MOST_MERIT }) - *merit) * weight / MOST_MERIT;
    }

    #[inline]
    pub(super) fn effort(&self, depth: usize) -> usize {
        self.efforts.get(depth).map_or(UNTRIED, |effort| effort / 16)
    }

    #[inline]
    pub(super) fn spend(&mut self, depth: usize, steps: usize) {
        if self.efforts.len() <= depth {
            self.efforts.resize(depth + 1, 0);
        }
        let effort = &mut self.efforts[depth];
        *effort = if *effort == 0 { 16 * steps } else { *effort - *effort / 16 + steps };
    }
}

#[inline]
fn slot(mover: Player, change: u32) -> usize {
    mover as usize * CHANGES + change as usize % CHANGES
}
