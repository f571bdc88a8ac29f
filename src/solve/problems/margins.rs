//! By how much does the mover win a scoring game?

use super::whole::{Question, Whole};
use crate::base::Result;
use crate::game::{Effect, Outcome, Play, Traits};
use crate::solve::folds::Margin;

pub(in crate::solve) type Margins<G> = Whole<G, Margin>;

/// The least and the most that a margin can be.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Window([i64; 2]);

impl Default for Window {
    fn default() -> Self {
        Self([i64::MIN, i64::MAX])
    }
}

impl Question for Margin {
    type Known = Window;

    fn play(self) -> Play {
        self.0
    }

    #[inline]
    fn effect(self, effect: Effect) -> Result<Effect> {
        self.signed(effect)
    }

    fn opposed(self, _: Traits) -> Self {
        self
    }

    fn ended(self, _: Outcome) -> i64 {
        0
    }

    #[inline]
    fn recall(self, known: &Window) -> [i64; 2] {
        known.0
    }

    #[inline]
    fn record(self, Window([least, most]): &mut Window, bound: i64, is_least: bool) {
        if is_least { *least = bound.max(*least) } else { *most = bound.min(*most) }
    }
}
