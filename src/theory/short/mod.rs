//! Short games in canonical form, which threads share.
//!
//! A game is held as a number plus a *stem*: a form whose left stop is 0. By the number translation
//! theorem the options of the sum are the stem's plus the number, so all translates of a game share
//! one form and one set of cached results.

mod calculator;
mod canonical;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

pub(crate) use calculator::Calculator;
use calculator::Recollection;
use hashbrown::HashTable;
use thread_local::ThreadLocal;

use super::Dyadic;
use crate::base::{Budget, Error, Result, hash};
use crate::game::Player;

/// A short game. Within one [`ShortGames`], equal games are equal values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Short {
    /// The number of a form. That of 0 is the game zero.
    pub(crate) stem: u32,
    /// The left stop.
    pub(crate) number: Dyadic,
}

impl Short {
    #[inline]
    pub(crate) fn of(number: Dyadic) -> Self {
        Self { stem: 0, number }
    }

    #[inline]
    pub(crate) fn plus(self, number: Dyadic) -> Result<Self> {
        Ok(Self { number: self.number.plus(number)?, ..self })
    }
}

#[derive(Default, PartialEq, Eq, Hash)]
struct Form {
    /// Left's and Right's, sorted.
    options: [Box<[Short]>; 2],
    right_stop: Dyadic,
}

/// The forms made so far.
pub(crate) struct ShortGames {
    forms: boxcar::Vec<Form>,
    numbers: Mutex<HashTable<u32>>,
    recollections: ThreadLocal<RefCell<Recollection>>,
    budget: Budget,
}

impl ShortGames {
    pub(crate) fn new(budget: &Budget) -> Self {
        let (numbers, recollections) = Default::default();
        Self {
            forms: boxcar::vec![Form::default()],
            numbers,
            recollections,
            budget: budget.clone(),
        }
    }

    /// This thread's calculator. It may have only one at a time.
    #[inline]
    pub(crate) fn calculator(&self) -> Calculator<'_> {
        let known = self.recollections.get_or(|| Recollection::new(&self.budget).into());
        Calculator { games: self, known: known.borrow_mut() }
    }

    /// The options of `player` in the canonical form.
    #[inline]
    pub(crate) fn options(
        &self,
        game: Short,
        player: Player,
    ) -> impl Iterator<Item = Result<Short>> {
        let of_number = match player {
            _ if game.stem != 0 => None,
            Player::Left => game.number.left_option(),
            Player::Right => (-game.number).left_option().map(|option| -option),
        };
        self.stem_options(game, player).chain(of_number.map(|option| Ok(Short::of(option))))
    }

    /// The options, but none for a number. By the number avoidance theorem those never matter
    /// beside a game that is no number.
    #[inline]
    fn stem_options(&self, game: Short, player: Player) -> impl Iterator<Item = Result<Short>> {
        self.form(game).options[player as usize].iter().map(move |it| it.plus(game.number))
    }

    /// The left and right stops, in units.
    #[inline]
    pub(crate) fn stops(&self, game: Short) -> [i64; 2] {
        [game.number.units(), game.number.units() + self.form(game).right_stop.units()]
    }

    #[inline]
    fn form(&self, game: Short) -> &Form {
        &self.forms[game.stem as usize]
    }

    fn intern(&self, form: Form) -> Result<u32> {
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let (of, sought) = (|&stem: &u32| &self.forms[stem as usize], hash(&form));
        if let Some(&stem) = numbers.find(sought, |stem| *of(stem) == form) {
            return Ok(stem);
        }
        let stem = self.forms.push(form).try_into().map_err(|_| Error::out_of_memory())?;
        numbers.insert_unique(sought, stem, |stem| hash(of(stem)));
        Ok(stem)
    }
}
