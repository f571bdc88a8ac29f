//! Can the mover force a goal?

use super::whole::{Question, Whole};
use crate::base::Result;
use crate::game::{Effect, Outcome, Play, Traits};
use crate::solve::folds::refuse_score;
use crate::solve::search::value_of;
use crate::theory::{Goal, Powers};

pub(in crate::solve) type Goals<G> = Whole<G, Goal>;

impl Question for Goal {
    /// Some powers of the mover, and some of the opponent.
    type Known = [Powers; 2];

    #[inline]
    fn play(self) -> Play {
        if self.allows(Outcome::Win) { Play::Normal } else { Play::Misere }
    }

    #[inline]
    fn effect(self, effect: Effect) -> Result<Effect> {
        refuse_score(effect).map(|()| effect)
    }

    #[inline]
    fn opposed(self, traits: Traits) -> Self {
        self.opposed().within(traits)
    }

    #[inline]
    fn ended(self, outcome: Outcome) -> i64 {
        value_of(self.allows(outcome))
    }

    #[inline]
    fn recall(self, [own, other]: &[Powers; 2]) -> [i64; 2] {
        [value_of(own.can_force(self)), value_of(!other.can_force(self.opposed()))]
    }

    #[inline]
    fn record(self, known: &mut [Powers; 2], _: i64, is_forced: bool) {
        let (powers, goal) =
            if is_forced { (&mut known[0], self) } else { (&mut known[1], self.opposed()) };
        *powers = *powers | Powers::implied_by(goal);
    }
}
