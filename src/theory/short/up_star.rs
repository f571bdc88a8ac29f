//! Multiples of up plus a nimber. Their arithmetic needs no options, so they may be of any size.

use std::fmt;
use std::ops::Neg;

use crate::base::{Error, ErrorKind, Result};
use crate::game::Player;
use crate::theory::{Dyadic, Nimber};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct UpStar {
    /// Never the least integer, which has no negative.
    pub(crate) ups: i64,
    pub(crate) star: u64,
}

impl UpStar {
    pub(crate) const fn nimber(star: u64) -> Self {
        Self { ups: 0, star }
    }

    pub(crate) fn plus(self, other: Self) -> Result<Self> {
        let ups = self.ups.checked_add(other.ups).filter(|&ups| ups != i64::MIN);
        let too_many =
            || Error::new(ErrorKind::Limit, "a game has more ups than the limit of 2^63");
        Ok(Self { ups: ups.ok_or_else(too_many)?, star: self.star ^ other.star })
    }

    #[inline]
    pub(super) fn is_at_most(self, other: Self) -> bool {
        match (other.ups.saturating_sub(self.ups), self.star ^ other.star) {
            (0, star) => star == 0,
            (1, star) => star != 1,
            (ups, _) => ups > 0,
        }
    }

    /// How many options Left and Right have.
    pub(super) fn counts(self) -> [u64; 2] {
        match (self.ups, self.star) {
            (0, star) => [star; 2],
            (1, 1) => [2, 1],
            (-1, 1) => [1, 2],
            _ => [1, 1],
        }
    }

    /// The options of `player` in the canonical form.
    pub(super) fn options(self, player: Player) -> impl Iterator<Item = Self> {
        let is_behind = self.ups.signum() == if player == Player::Left { -1 } else { 1 };
        let nearer = Self { ups: self.ups - self.ups.signum(), star: self.star ^ 1 };
        (0..self.counts()[player as usize])
            .map(move |at| if is_behind { nearer } else { Self::nimber(at) })
    }

    /// The game whose canonical options these are, in any order, if it is one of this kind.
    pub(super) fn with_options(options: [&[Self]; 2]) -> Option<Self> {
        let step = |option: &Self, ups| option.plus(Self { ups, star: 1 }).ok();
        let nimber = Some(Self::nimber(options[0].len() as u64));
        let guesses = [nimber, step(options[1].first()?, 1), step(options[0].first()?, -1)];
        guesses.into_iter().flatten().find(|guess| {
            Player::BOTH.into_iter().zip(options).all(|(player, options)| {
                let mut sorted = options.to_vec();
                sorted.sort_unstable();
                guess.options(player).eq(sorted)
            })
        })
    }

    pub(crate) fn birthday(self) -> Dyadic {
        match self.ups.unsigned_abs() {
            0 => Dyadic::of_count(self.star),
            ups => Dyadic::of_count(ups) + Dyadic::of_count((self.star ^ ups & 1).max(1)),
        }
    }

    /// A small one that is ordered alike against numbers, switches and their sums with a star.
    pub(crate) fn likeness(self) -> Self {
        Self { ups: self.ups.clamp(-3, 3), star: self.star.min(2) }
    }
}

impl Neg for UpStar {
    type Output = Self;

    fn neg(self) -> Self {
        Self { ups: -self.ups, ..self }
    }
}

/// `^`, `vv*`, `^3*2`, and nothing for 0.
impl fmt::Display for UpStar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = if self.ups > 0 { '^' } else { 'v' };
        match self.ups.unsigned_abs() {
            0 => {}
            1 => write!(f, "{arrow}")?,
            2 if f.alternate() => write!(f, "{arrow}{arrow}")?,
            ups => write!(f, "{arrow}{ups}")?,
        }
        if self.star == 0 { Ok(()) } else { Nimber(self.star).fmt(f) }
    }
}
