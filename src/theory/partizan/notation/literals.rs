//! Reading a number with its ups and star: `-3/2^2*5`.

use std::str::FromStr;

use super::names::Power;
use super::scanner::Scanner;
use crate::base::{Error, Result, quoted};
use crate::game::Player::{self, Left, Right};
use crate::theory::short::UpStar;
use crate::theory::{Calculator, Dyadic, ShortGame};

pub(super) const MINUS: &[&str] = &["-", "−"];
pub(super) const STAR: &[&str] = &["*", "∗"];

/// Each arrow, whom it favours, and for how many it stands.
const ARROWS: [(&str, Player, i64); 6] = [
    ("^", Left, 1),
    ("v", Right, 1),
    ("↑", Left, 1),
    ("↓", Right, 1),
    ("⇑", Left, 2),
    ("⇓", Right, 2),
];

/// Whether a name would be read as downs.
pub(super) fn is_downs(name: &str) -> bool {
    name.starts_with('v') && name.trim_start_matches('v').bytes().all(|it| it.is_ascii_digit())
}

impl Scanner<'_> {
    /// The literal that comes next, if one does. A minus before a number belongs to the number alone.
    pub(super) fn literal(&mut self, calculator: &Calculator) -> Result<Option<ShortGame>> {
        let start = *self;
        let read = self.number().and_then(|number| {
            let mut ahead = *self;
            if number.is_some() && ahead.take(STAR) && ahead.take(MINUS) {
                *self = ahead;
                return Err(Error::input("this may be a star or a product")
                    .help("add spaces: `2* - 3` is a difference, and `2 * -3` a product"));
            }
            Ok((number, self.infinitesimal(calculator)?))
        });
        Ok(match self.within(start, read)? {
            (None, None) => None,
            (number, rest) => Some(rest.unwrap_or_default().translated(number.unwrap_or_default())),
        })
    }

    /// Whether an operand begins here. One that begins with a sign or a star does not count.
    pub(super) fn sees_operand(&self) -> bool {
        self.rest.starts_with(|it: char| it.is_alphanumeric() || "_({".contains(it))
            || ARROWS.iter().any(|arrow| self.sees(&[arrow.0]))
    }

    fn number(&mut self) -> Result<Option<Dyadic>> {
        let digits = |it: &mut Self| (!it.digits().is_empty()).then_some(());
        let number = self.attempt(|it| {
            let is_negative = it.take(MINUS);
            let start = *it.skip();
            digits(it)?;
            it.attempt(|it| it.take(&["/", "."]).then(|| digits(it))?);
            Some((is_negative, it.since(start)))
        });
        let Some((is_negative, text)) = number else { return Ok(None) };
        text.parse().map(|size: Dyadic| Some(if is_negative { -size } else { size }))
    }

    fn infinitesimal(&mut self, calculator: &Calculator) -> Result<Option<ShortGame>> {
        let is_name = { *self }.name().is_some_and(|name| !is_downs(name));
        let arrow = ARROWS.into_iter().find(|arrow| !is_name && self.take(&[arrow.0]));
        let mut arrows = ShortGame::ZERO;
        if let Some((arrow, favours, mut ups)) = arrow {
            let step = ups;
            while self.take(&[arrow]) {
                ups += step;
            }
            if ups == 1
                && let Some((is_sum, exponent)) = self.exponent()?
            {
                arrows = Power { favours, is_sum, exponent, has_star: false }.game(calculator)?;
            } else {
                let ups = if ups == 1 { self.count()?.unwrap_or(1) } else { ups };
                let ups = if favours == Left { ups } else { -ups };
                arrows = ShortGame::of_atom(UpStar { ups, star: 0 })?;
            }
        }
        // Before any operand but a whole number, a star multiplies.
        let star = self.attempt(|it| {
            let is_star = it.take(STAR);
            (is_star && (!{ *it }.digits().is_empty() || !{ *it }.skip().sees_operand()))
                .then_some(())
        });
        let star = star.map(|()| self.count()).transpose()?.map(|size| size.unwrap_or(1));
        if arrow.is_none() && star.is_none() {
            return Ok(None);
        }
        calculator.sum(arrows, ShortGame::of_atom(UpStar::nimber(star.unwrap_or(0)))?).map(Some)
    }

    /// Whether `[n]` or else `<n>` comes next, and n.
    fn exponent(&mut self) -> Result<Option<(bool, u64)>> {
        for (is_sum, opening, closing) in [(true, "[", "]"), (false, "<", ">")] {
            let within = self.attempt(|it| {
                let digits = it.take(&[opening]).then(|| it.digits())?;
                (!digits.is_empty() && it.take(&[closing])).then_some(digits)
            });
            match within.map(whole).transpose()? {
                Some(0) => return Err(Error::input("the powers of up are counted from 1")),
                Some(exponent) => return Ok(Some((is_sum, exponent))),
                None => {}
            }
        }
        Ok(None)
    }

    fn count<T: FromStr>(&mut self) -> Result<Option<T>> {
        Some(self.digits()).filter(|digits| !digits.is_empty()).map(whole).transpose()
    }
}

fn whole<T: FromStr>(digits: &str) -> Result<T> {
    digits.parse().map_err(|_| {
        Error::input(format!("{} is past the limit of 64 bits for ups and stars", quoted(digits)))
    })
}
