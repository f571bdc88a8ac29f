//! Short games as values.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::Calculator;
use crate::base::{Budget, Result};
use crate::game::Player;
use crate::theory::short::{Forms, Short, UpStar};
use crate::theory::{Dyadic, Nimber};

/// The forms of all [`ShortGame`]s. A solver works with its own, and copies only its answers here.
pub(super) static FORMS: LazyLock<Arc<Forms>> = LazyLock::new(|| Forms::new().into());

/// The one behind the operators.
pub(super) static CALCULATOR: LazyLock<Calculator> =
    LazyLock::new(|| Calculator::new(&Budget::default()));

/// A short game in canonical form: the value of a plain game without cycles.
///
/// It is two machine words, which name a form that all threads share and that lasts as long as the
/// process. Equal games are equal values, and games that are confused have no order.
///
/// ```
/// use bouton::ShortGame;
///
/// let [up, star, switch] = ["^", "*", "{3|1}"].map(|text| text.parse::<ShortGame>().unwrap());
/// assert!(up * 2 > star && up.partial_cmp(&star).is_none());
/// assert_eq!((switch + switch - up + star).to_string(), "4v*");
/// ```
///
/// # Panics
/// The operators panic at a limit, as those of integers do. A [`Calculator`] has the same and more,
/// within a [`Budget`], and returns errors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ShortGame(pub(super) Short);

/// Who wins in normal play: the outcome class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Class {
    /// Left, whoever starts.
    L,
    /// Right, whoever starts.
    R,
    /// The next player: the one who starts.
    N,
    /// The previous player: the one who does not.
    P,
}

impl ShortGame {
    /// The game in which nobody can move.
    pub const ZERO: Self = Self(Short::ZERO);

    /// The options of `player` in the canonical form, in no fixed order. It fails for a nimber past 2^20.
    pub fn options(self, player: Player) -> Result<Vec<Self>> {
        Ok(FORMS.options(self.0, player)?.map(Self).collect())
    }

    /// The left and the right stop.
    pub fn stops(self) -> [Dyadic; 2] {
        FORMS.stops(self.0)
    }

    /// The number that it equals, if any.
    pub fn number(self) -> Option<Dyadic> {
        self.0.is_number().then_some(self.0.number)
    }

    pub(super) fn integer(self) -> Option<Dyadic> {
        self.number().filter(|number| number.is_integer())
    }

    /// The number from which it differs by an infinitesimal or nothing, if any.
    pub(super) fn nearest_number(self) -> Option<Dyadic> {
        let [left, right] = self.stops();
        (left == right).then_some(left)
    }

    /// What it has besides its number, if that is only ups and a star.
    pub(super) fn atom(self) -> Option<UpStar> {
        FORMS.atom(self.0)
    }

    pub(super) fn of_atom(atom: UpStar) -> Result<Self> {
        FORMS.of_atom(atom).map(Self)
    }

    /// The translate whose left stop is 0.
    pub(super) fn stem(self) -> Self {
        Self(Short { number: Dyadic::ZERO, ..self.0 })
    }

    pub(super) fn translated(self, by: Dyadic) -> Self {
        Self(self.0 + by)
    }
}

impl From<Dyadic> for ShortGame {
    fn from(number: Dyadic) -> Self {
        Self(Short::of(number))
    }
}

impl From<i64> for ShortGame {
    fn from(integer: i64) -> Self {
        Dyadic::from(integer).into()
    }
}

impl From<Nimber> for ShortGame {
    fn from(Nimber(star): Nimber) -> Self {
        within_limits(Self::of_atom(UpStar::nimber(star)))
    }
}

fn within_limits<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}

impl Add for ShortGame {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        within_limits(CALCULATOR.sum(self, other))
    }
}

impl Neg for ShortGame {
    type Output = Self;

    fn neg(self) -> Self {
        within_limits(CALCULATOR.negative(self))
    }
}

impl Sub for ShortGame {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        within_limits(CALCULATOR.difference(self, other))
    }
}

impl Mul<i64> for ShortGame {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        within_limits(CALCULATOR.multiple(times.into(), self))
    }
}

impl Sum for ShortGame {
    fn sum<I: Iterator<Item = Self>>(games: I) -> Self {
        games.fold(Self::ZERO, Add::add)
    }
}

impl PartialOrd for ShortGame {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        within_limits(CALCULATOR.compare(*self, *other))
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
