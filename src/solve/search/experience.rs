//! What a thread learns as it searches: which moves cut off, and what each tier of nodes costs.

use crate::game::Player;

/// The moves that are told apart, for each player.
const CHANGES: usize = 1 << 13;

/// The greatest merit, and what one point of a rating is worth beside it.
const MOST_MERIT: i32 = 1 << 12;
const POINT: i32 = MOST_MERIT / 4;

/// The options of a node that the cache judges in a dense game.
const DENSE: usize = 4;

/// What a tier is thought to cost before any search has returned from it.
const UNTRIED: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Experience {
    /// The last move to use each slot, and its merit.
    merits: Vec<(u32, i32)>,
    /// A moving mean of the steps that a node takes, times 16.
    efforts: Vec<usize>,
    /// A moving mean of the options of a node that the cache judges, times 2^12.
    hits: usize,
}

impl Experience {
    /// Notes a node, and how many of its options the cache has judged.
    #[inline]
    pub(super) fn hit(&mut self, hits: usize) {
        self.hits = self.hits - (self.hits >> 12) + hits;
    }

    /// Whether most lines of play meet. An order that never changes then does best, since it leads
    /// to the same positions again.
    #[inline]
    pub(super) fn is_dense(&self) -> bool {
        self.hits >> 12 >= DENSE
    }

    /// A move's rating, moved by how well it has done: Schaeffer's history heuristic.
    #[inline]
    pub(super) fn priority(&self, mover: Player, change: u32, rating: i32) -> i32 {
        let merit =
            self.merits.get(slot(mover, change)).filter(|it| it.0 == change && !self.is_dense());
        rating.saturating_mul(POINT).saturating_add(merit.map_or(0, |it| it.1))
    }

    /// Notes whether a move cut off a search that took `steps`. Older results fade.
    #[inline]
    pub(super) fn learn(&mut self, mover: Player, change: u32, cut_off: bool, steps: usize) {
        self.merits.resize(2 * CHANGES, (0, 0));
        let weight = steps.max(2).ilog2().cast_signed().pow(2);
        let (owner, merit) = &mut self.merits[slot(mover, change)];
        if std::mem::replace(owner, change) != change {
            *merit = 0;
        }
        *merit += ((if cut_off { MOST_MERIT } else { -MOST_MERIT }) - *merit) * weight / MOST_MERIT;
    }

    #[inline]
    pub(super) fn effort(&self, tier: usize) -> usize {
        self.measured(tier).unwrap_or(UNTRIED)
    }

    #[inline]
    pub(super) fn measured(&self, tier: usize) -> Option<usize> {
        self.efforts.get(tier).filter(|&&effort| effort > 0).map(|effort| effort / 16)
    }

    #[inline]
    pub(super) fn spend(&mut self, tier: usize, steps: usize) {
        if self.efforts.len() <= tier {
            self.efforts.resize(tier + 1, 0);
        }
        let effort = &mut self.efforts[tier];
        *effort = if *effort == 0 { 16 * steps } else { *effort - *effort / 16 + steps };
    }
}

#[inline]
fn slot(mover: Player, change: u32) -> usize {
    mover as usize * CHANGES + change as usize % CHANGES
}
