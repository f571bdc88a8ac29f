//! The stops of a game beside a few others. They settle most comparisons.
//!
//! If G ≤ H, then for any X the stops of G + X are at most those of H + X. And if a number lies between
//! the two sums, then G ≤ H. Here X is each sum of some [`SWITCHES`].

#![allow(clippy::inline_always, reason = "profiles must stay in vector registers")]

use crate::theory::Dyadic;

/// Stops are counted in steps of 2^-`FINENESS`.
const FINENESS: usize = 7;

/// The switches ±t, in steps. That of 0 is star.
const SWITCHES: [i16; 3] = [0, 1 << (FINENESS - 1), 3 << (FINENESS - 1)];
const SUMS: usize = 1 << SWITCHES.len();

/// No stop or translation is larger, so none overflows.
const LARGEST: i16 = i16::MAX / 2;

/// Twice the steps of each stop, plus 1 if Left wins when that number is taken away, or else minus 1.
type Stops = [i16; SUMS];

/// The left and right stops.
#[derive(Clone, Copy)]
pub(super) struct Profile([Stops; 2]);

impl Profile {
    pub(super) fn zero() -> Self {
        Self([[-LARGEST; SUMS], [LARGEST; SUMS]]).with_switches_played(Some([-1, 1]))
    }

    /// That of a game that is no number, from Left's and Right's options as profiles and numbers.
    /// There is none if a stop is too large or too fine.
    pub(super) fn of<'a>(
        options: [impl Iterator<Item = (Option<&'a Self>, Dyadic)>; 2],
    ) -> Option<Self> {
        let mut best = [[i16::MIN; SUMS], [i16::MAX; SUMS]];
        for (side, options) in options.into_iter().enumerate() {
            for (profile, number) in options {
                let replies = profile?.translated(number)?.0[1 - side];
                for (best, reply) in best[side].iter_mut().zip(replies) {
                    *best = if side == 0 { reply.max(*best) } else { reply.min(*best) };
                }
            }
        }
        let profile = Self(best).with_switches_played(None);
        profile
            .0
            .as_flattened()
            .iter()
            .all(|stop| (-LARGEST..=LARGEST).contains(stop))
            .then_some(profile)
    }

    /// Takes in the moves that are made in a switch instead of the game.
    fn with_switches_played(self, alone: Option<[i16; 2]>) -> Self {
        let Self([mut left, mut right]) = self;
        [left[0], right[0]] = alone.unwrap_or([left[0], right[0]]);
        for sum in 1..SUMS {
            for (bit, switch) in SWITCHES.into_iter().enumerate().filter(|it| sum >> it.0 & 1 == 1)
            {
                left[sum] = left[sum].max(right[sum ^ 1 << bit].saturating_add(2 * switch));
                right[sum] = right[sum].min(left[sum ^ 1 << bit].saturating_sub(2 * switch));
            }
        }
        Self([left, right])
    }

    #[inline(always)]
    fn translated(&self, number: Dyadic) -> Option<Self> {
        let by =
            2 * number.steps(FINENESS).filter(|it| (-LARGEST / 2..LARGEST / 2).contains(it))?;
        Some(Self(self.0.map(|stops| stops.map(|stop| stop + by))))
    }

    /// Whether its game is at most the other's plus `lead`, if they tell.
    #[inline(always)]
    #[allow(
        clippy::needless_bitwise_bool,
        reason = "with no early exit, each test is a few vector instructions"
    )]
    pub(super) fn is_at_most(&self, other: &Self, lead: Dyadic) -> Option<bool> {
        let (Self([left, right]), Self([other_left, other_right])) =
            (self, other.translated(lead)?);
        let exceeds = |one: &Stops, other: &Stops| {
            one.iter().zip(other).fold(false, |any, (one, other)| any | (one > other))
        };
        if exceeds(left, &other_left) | exceeds(right, &other_right) {
            Some(false)
        } else {
            exceeds(&other_right, left).then_some(true)
        }
    }
}
