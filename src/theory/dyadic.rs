//! Dyadic rationals: the numbers among short games.

use std::ops::{Bound, Neg};

use crate::base::{Error, ErrorKind, Result};

/// A multiple of 2^-32 that is below 2^29 in size. Whatever would leave that range fails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Dyadic(i64);

const ONE: i64 = 1 << 32;

impl Dyadic {
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(crate) fn integer(integer: i64) -> Result<Self> {
        Self::checked(integer.saturating_mul(ONE))
    }

    /// The number in units of 2^-32. Sums and differences of four of these do not overflow.
    #[inline]
    pub(crate) fn units(self) -> i64 {
        self.0
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Result<Self> {
        Self::checked(self.0 + other.0)
    }

    /// Left's option in the canonical form, if she has one.
    #[inline]
    pub(crate) fn left_option(self) -> Option<Self> {
        let step = (self.0 & -self.0).min(ONE);
        (step < ONE && step > 0 || self.0 > 0).then_some(Self(self.0 - step))
    }

    /// The simplest number in an interval, unless that is empty.
    pub(crate) fn simplest(low: Bound<Self>, high: Bound<Self>) -> Result<Option<Self>> {
        let units = |bound: Bound<Self>, inwards: i64| match bound {
            Bound::Included(number) => number.0,
            Bound::Excluded(number) => number.0 + inwards,
            Bound::Unbounded => -inwards * (i64::MAX / 2),
        };
        let (least, most) = (units(low, 1), units(high, -1));
        if least > most {
            let is_finer = matches!((low, high), (Bound::Excluded(a), Bound::Excluded(b)) if a < b);
            return if is_finer { Err(out_of_range()) } else { Ok(None) };
        }
        let (sign, least, most) =
            if most < 0 { (-1, -most, -least) } else { (1, least.max(0), most) };
        let mut multiples = (0..=32).rev().map(|bits| (least + (1 << bits) - 1) >> bits << bits);
        multiples.find(|&it| it <= most).map(|it| Self::checked(sign * it)).transpose()
    }

    #[inline]
    fn checked(units: i64) -> Result<Self> {
        if units.unsigned_abs() < 1 << 61 { Ok(Self(units)) } else { Err(out_of_range()) }
    }
}

impl Neg for Dyadic {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

fn out_of_range() -> Error {
    Error::new(ErrorKind::Limit, "a number is past the limit of 2^29, or finer than 2^-32")
}
