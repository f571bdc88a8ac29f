//! Dyadic rationals: the numbers among short games.

mod simplest;
mod wide;

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use wide::Wide;

use crate::base::{Error, Result, grouped, quoted};

/// The bits of a narrow number that lie after the point. The last of them is always 0.
const POINT: usize = 32;

/// The most bits that a typed number or a product may have, before and after the point together.
const MOST_BITS: u64 = 1 << 16;

/// An exact fraction whose denominator is a power of two.
///
/// One below 2^31 in size and no finer than 2^-31 is a machine word. Any other is a place in a table
/// that lasts as long as the process.
///
/// ```
/// use bouton::Dyadic;
///
/// let tiny: Dyadic = "1/1267650600228229401496703205376".parse()?;
/// assert!(Dyadic::ZERO < tiny && tiny.half() + tiny.half() == tiny);
/// assert_eq!((Dyadic::from(3).half() - Dyadic::from(2)).to_string(), "-1/2");
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Dyadic(i64);

impl Dyadic {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(1 << POINT);

    /// `count` times 2^-`exponent`, where the exponent is below 32.
    #[inline]
    pub(crate) const fn of_steps(count: i16, exponent: usize) -> Self {
        Self((count as i64) << (POINT - exponent))
    }

    pub(crate) fn of_count(count: u64) -> Self {
        Wide::new(count.into(), 0).into()
    }

    /// How many times 2^-`exponent` it is, if that is a small whole number.
    #[inline]
    pub(crate) fn steps(self, exponent: usize) -> Option<i16> {
        let count = i16::try_from(self.0 >> (POINT - exponent)).ok()?;
        (Self::of_steps(count, exponent) == self).then_some(count)
    }

    /// The number in units of 2^-32, if it is narrow.
    #[inline]
    pub(crate) fn units(self) -> Option<i64> {
        (self.0 & 1 == 0).then_some(self.0)
    }

    #[inline]
    fn narrow(units: i64) -> Option<Self> {
        (units & 1 == 0 && units != i64::MIN).then_some(Self(units))
    }

    /// The denominator is 2 to this power.
    #[inline]
    pub fn exponent(self) -> usize {
        match self.units() {
            Some(units) => POINT.saturating_sub(units.trailing_zeros() as usize),
            None => Wide::from(self).exponent,
        }
    }

    /// Whether the denominator is 1.
    pub fn is_integer(self) -> bool {
        self.exponent() == 0
    }

    /// The integer, if it is one that fits.
    pub fn to_i64(self) -> Option<i64> {
        Wide::from(self).numerator.to_i64().filter(|_| self.is_integer())
    }

    /// Half of it.
    #[must_use]
    pub fn half(self) -> Self {
        let narrow = self.units().and_then(|units| Self::narrow(units / 2));
        narrow.unwrap_or_else(|| Wide::from(self).halved(1).into())
    }

    /// The greatest integer that is no larger.
    #[must_use]
    pub fn floor(self) -> Self {
        let narrow = self.units().and_then(|units| Self::narrow(units >> POINT << POINT));
        narrow.unwrap_or_else(|| {
            let Wide { numerator, exponent } = self.into();
            Wide::new(numerator >> exponent, 0).into()
        })
    }

    /// Its distance from 0.
    #[must_use]
    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// The product. It fails past 65,536 bits.
    pub fn times(self, other: Self) -> Result<Self> {
        let [one, other] = [self, other].map(Wide::from);
        Self::checked(Wide::new(one.numerator * other.numerator, one.exponent + other.exponent))
    }

    /// The quotient. It fails unless that is dyadic.
    pub fn over(self, other: Self) -> Result<Self> {
        Self::checked(Wide::from(self).over(&other.into())?)
    }

    /// The quotient, roughly, whatever the sizes of the two.
    pub(crate) fn ratio(self, other: Self) -> f64 {
        let [one, other] = Wide::aligned([self, other].map(Wide::from), 0).0;
        let excess = other.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
        let [one, other] = [one, other].map(|it| (it >> excess).to_f64().unwrap_or(f64::NAN));
        one / other
    }

    /// One over the denominator.
    pub(crate) fn fineness(self) -> Self {
        match self.units() {
            Some(_) => Self(1 << (POINT - self.exponent())),
            None => Wide::from(Self::ONE).halved(self.exponent()).into(),
        }
    }

    pub(crate) fn birthday(self) -> Self {
        let days_of_fraction = self.exponent() + usize::from(!self.is_integer());
        self.abs().floor() + Self::of_count(days_of_fraction as u64)
    }

    /// Left's option in the canonical form, if she has one.
    #[inline]
    pub(crate) fn left_option(self) -> Option<Self> {
        (!self.is_integer() || self > Self::ZERO).then(|| self - self.fineness())
    }

    fn checked(number: Wide) -> Result<Self> {
        let bits = number.numerator.bits().max(number.exponent as u64);
        if bits <= MOST_BITS { Ok(number.into()) } else { Err(too_long()) }
    }

    #[cold]
    fn add_wide(self, other: Self) -> Self {
        let ([one, other], exponent) = Wide::aligned([self, other].map(Wide::from), 0);
        Wide::new(one + other, exponent).into()
    }

    #[cold]
    fn cmp_wide(self, other: Self) -> Ordering {
        let [one, other] = Wide::aligned([self, other].map(Wide::from), 0).0;
        one.cmp(&other)
    }
}

fn too_long() -> Error {
    Error::input(format!("a number is longer than the limit of {} bits", grouped(MOST_BITS)))
}

impl From<i64> for Dyadic {
    #[inline]
    fn from(integer: i64) -> Self {
        let narrow = integer.checked_mul(Self::ONE.0).and_then(Self::narrow);
        narrow.unwrap_or_else(|| Wide::new(integer.into(), 0).into())
    }
}

impl Add for Dyadic {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        match self.0.checked_add(other.0) {
            Some(sum) if (self.0 | other.0) & 1 == 0 && sum != i64::MIN => Self(sum),
            _ => self.add_wide(other),
        }
    }
}

impl Neg for Dyadic {
    type Output = Self;

    /// A wide number's place in the table has its sign too.
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Dyadic {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if (self.0 | other.0) & 1 == 0 { self.0.cmp(&other.0) } else { self.cmp_wide(*other) }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exponent = self.exponent();
        let (numerator, denominator): (&dyn fmt::Display, &dyn fmt::Display) = match self.units() {
            Some(units) => (&(units >> (POINT - exponent)), &(1_u64 << exponent)),
            None => (&Wide::from(*self).numerator, &(BigInt::ONE << exponent)),
        };
        if exponent == 0 {
            write!(f, "{numerator}")
        } else {
            write!(f, "{numerator}/{denominator}")
        }
    }
}

impl fmt::Debug for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads `-3`, `5/8` or `0.75`.
impl FromStr for Dyadic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Each digit is more than three bits.
        if text.len() as u64 > 2 * MOST_BITS / 3 {
            return Err(too_long());
        }
        let integer = |digits: &str| match digits.trim().parse() {
            Ok(integer) => Ok(Wide::new(integer, 0)),
            Err(_) => Err(Error::input(format!("{} is not a number", quoted(text)))
                .help("write it as `-3` or `5/8`")),
        };
        let (numerator, denominator) = match (text.split_once('/'), text.split_once('.')) {
            (Some((above, below)), _) => (above.to_owned(), below.to_owned()),
            (_, Some((whole, rest))) => {
                ([whole, rest].concat(), format!("1{}", "0".repeat(rest.trim_end().len())))
            }
            _ => (text.to_owned(), "1".to_owned()),
        };
        Self::checked(integer(&numerator)?.over(&integer(&denominator)?)?)
    }
}

impl Serialize for Dyadic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
