//! Short games as text, in the notation of CGSuite.

mod calls;
mod expression;
mod functions;
mod literals;
mod names;
mod outline;
mod scanner;
mod spelling;
mod term;

use std::fmt;
use std::str::FromStr;

pub(crate) use calls::{Arguments, Library, Variables};
pub(crate) use expression::evaluate;
pub(crate) use functions::usages;
use serde::{Serialize, Serializer, ser};
pub use spelling::Spelling;
pub use term::Term;

use super::ShortGame;
use super::game::CALCULATOR;
use crate::base::{Error, Result, Source, grouped};

/// The customary spelling, or with `{:#}` the plain one. See [`Spelling`].
impl fmt::Display for ShortGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Spelling::new(*self, &CALCULATOR).map_err(|_| fmt::Error)?.fmt(f)
    }
}

impl fmt::Debug for ShortGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

/// The plain spelling.
impl Serialize for ShortGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spelling =
            Spelling::new(*self, &CALCULATOR).map_err(|it| ser::Error::custom(it.message()))?;
        if spelling.size() > Spelling::LARGEST {
            let most = grouped(Spelling::LARGEST);
            return Err(ser::Error::custom(format!("the value is made of over {most} games")));
        }
        serializer.collect_str(&format_args!("{spelling:#}"))
    }
}

/// Reads any expression of `bouton calc` that names no game's rules.
impl FromStr for ShortGame {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        CALCULATOR.read(text)
    }
}

impl super::Calculator {
    /// The value of any expression of `bouton calc` that names no game's rules.
    pub fn read(&self, text: &str) -> Result<ShortGame> {
        let source = Source::new("value", text);
        let term = evaluate((&source, source.text()), self, &mut Variables::new(), &())?;
        term.ok_or_else(Term::missing)?.game()
    }
}
