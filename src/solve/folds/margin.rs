//! The margin of a scoring game, by negamax.

use crate::base::{Error, ErrorKind, Result};
use crate::game::{Effect, Game, Outcome, Play};
use crate::solve::{Codec, Fold};

/// The mover's points from here on minus the opponent's, under best play.
#[derive(Clone, Copy, Debug)]
pub struct Margin(pub Play);

impl Margin {
    /// A move's effect with its score as this convention counts it.
    #[inline]
    pub(crate) fn signed(self, effect: Effect) -> Result<Effect> {
        let score =
            if self.0 == Play::Normal { Some(effect.score) } else { effect.score.checked_neg() };
        Ok(Effect { score: score.ok_or_else(margin_overflow)?, ..effect })
    }
}

/// The margin of a move, given the margin of the position that it leads to.
#[inline]
pub(crate) fn margin_through(Effect { score, again }: Effect, after: i64) -> Result<i64> {
    (if again { score.checked_add(after) } else { score.checked_sub(after) })
        .ok_or_else(margin_overflow)
}

#[cold]
pub(crate) fn margin_overflow() -> Error {
    Error::new(ErrorKind::Rules, "the margin overflows 64 bits")
}

impl<G: Game> Fold<G> for Margin {
    type Value = i64;
    type Partial = i64;

    // Zigzag: 0, -1, 1, -2, ….
    const CODEC: Option<Codec<i64>> = Some(Codec {
        encode: |&margin| i32::try_from(margin).ok().map(|it| (it << 1 ^ it >> 31).cast_unsigned()),
        decode: |code| i64::from(code >> 1) ^ -i64::from(code & 1),
    });

    fn ended(&self, _: &G::Position, _: Outcome) -> Result<i64> {
        Ok(0)
    }

    fn begin(&self, _: &G::Position) -> i64 {
        i64::MIN
    }

    #[inline]
    fn add(&self, best: &mut i64, option: &i64, effect: Effect) -> Result<()> {
        *best = margin_through(self.signed(effect)?, *option)?.max(*best);
        Ok(())
    }

    fn finish(&self, best: i64) -> Result<i64> {
        Ok(best)
    }
}
