//! Short games in canonical form, and their arithmetic. Threads share them.
//!
//! A game is held as a number plus a *stem*: a form whose left stop is 0. By the number translation
//! theorem the options of the sum are the stem's plus the number, so all translates of a game share
//! one form and one set of cached results.

mod arithmetic;
mod canonical;
mod forms;
mod order;
mod profile;
mod sum;
mod up_star;
mod verdicts;

use std::ops::{Add, Sub};

pub(crate) use arithmetic::{Arithmetic, ShortGames};
pub(crate) use canonical::Options;
pub(crate) use forms::Forms;
pub(crate) use up_star::UpStar;

use super::Dyadic;

/// A short game. Within one set of [`Forms`], equal games are equal values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Short {
    /// The left stop.
    pub(crate) number: Dyadic,
    /// The number of a form. That of 0 is the game zero.
    pub(crate) stem: u32,
}

impl Short {
    pub(crate) const ZERO: Self = Self::of(Dyadic::ZERO);

    #[inline]
    pub(crate) const fn of(number: Dyadic) -> Self {
        Self { number, stem: 0 }
    }

    #[inline]
    const fn of_stem(stem: u32) -> Self {
        Self { number: Dyadic::ZERO, stem }
    }

    #[inline]
    pub(crate) fn is_number(self) -> bool {
        self.stem == 0
    }
}

impl Add<Dyadic> for Short {
    type Output = Self;

    #[inline]
    fn add(self, number: Dyadic) -> Self {
        Self { number: self.number + number, ..self }
    }
}

impl Sub<Dyadic> for Short {
    type Output = Self;

    #[inline]
    fn sub(self, number: Dyadic) -> Self {
        self + -number
    }
}
