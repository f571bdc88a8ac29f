//! Dyadic rationals of any length, and the table that gives each a machine word.

use std::sync::{LazyLock, Mutex, PoisonError};

use indexmap::IndexSet;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Dyadic, POINT};
use crate::base::{Error, Result};

/// The sizes of the numbers that are not narrow.
static TABLE: LazyLock<Mutex<IndexSet<Wide>>> = LazyLock::new(Mutex::default);

/// `numerator / 2^exponent`, in lowest terms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Wide {
    pub(super) numerator: BigInt,
    pub(super) exponent: usize,
}

impl Wide {
    pub(super) fn new(numerator: BigInt, exponent: usize) -> Self {
        let common = twos(&numerator).map_or(exponent, |twos| twos.min(exponent));
        Self { numerator: numerator >> common, exponent: exponent - common }
    }

    pub(super) fn halved(self, times: usize) -> Self {
        Self::new(self.numerator, self.exponent + times)
    }

    /// The numerators over one denominator, which is `finer` bits more than they need, and its exponent.
    pub(super) fn aligned(numbers: [Self; 2], finer: usize) -> ([BigInt; 2], usize) {
        let exponent = numbers[0].exponent.max(numbers[1].exponent) + finer;
        (numbers.map(|it| it.numerator << (exponent - it.exponent)), exponent)
    }

    pub(super) fn over(self, divisor: &Self) -> Result<Self> {
        let twos = twos(&divisor.numerator).ok_or_else(|| Error::input("this divides by zero"))?;
        let odd = &divisor.numerator >> twos;
        if !(&self.numerator % &odd).is_zero() {
            return Err(Error::input("this fraction is not the value of a short game")
                .help("the denominator must be a power of two, as in `3/8`"));
        }
        Ok(Self::new((self.numerator / odd) << divisor.exponent, self.exponent + twos))
    }
}

/// How many times 2 divides an integer that is not 0.
fn twos(integer: &BigInt) -> Option<usize> {
    integer.trailing_zeros()?.to_usize()
}

impl From<Dyadic> for Wide {
    fn from(number: Dyadic) -> Self {
        if let Some(units) = number.units() {
            return Self::new(units.into(), POINT);
        }
        let place = usize::try_from(number.0.abs() / 2).expect("the table has the place");
        let size = TABLE.lock().unwrap_or_else(PoisonError::into_inner)[place].clone();
        Self { numerator: size.numerator * number.0.signum(), ..size }
    }
}

impl From<Wide> for Dyadic {
    fn from(Wide { numerator, exponent }: Wide) -> Self {
        let units = POINT.checked_sub(exponent).and_then(|shift| (&numerator << shift).to_i64());
        units.and_then(Self::narrow).unwrap_or_else(|| {
            let size = Wide { numerator: numerator.abs(), exponent };
            let place = TABLE.lock().unwrap_or_else(PoisonError::into_inner).insert_full(size).0;
            let word = i64::try_from(2 * place + 1).expect("memory holds fewer");
            Self(if numerator.is_negative() { -word } else { word })
        })
    }
}
