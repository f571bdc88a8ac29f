//! What an expression may stand for.

use crate::base::{Error, Result};
use crate::theory::{Class, Dyadic, ShortGame};

/// What an expression of the [calculator](crate::study::Session) stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// A game.
    Game(ShortGame),
    /// Such as `{0,*}`. Among a game's options it stands for its members.
    List(Vec<ShortGame>),
    /// The result of a comparison.
    Truth(bool),
    /// An outcome class.
    Class(Class),
    /// A game whose thermograph is asked for.
    Thermograph(ShortGame),
}

impl Term {
    /// What is printed for a truth or a class.
    pub(super) fn constant(name: &str) -> Option<Self> {
        let class =
            [Class::L, Class::R, Class::N, Class::P].into_iter().find(|it| it.to_string() == name);
        class.map(Self::Class).or(name.to_lowercase().parse().ok().map(Self::Truth))
    }

    /// The error for a text that has none.
    pub(crate) fn missing() -> Error {
        Error::input("the expression is empty").help("write one such as `{2|1} + *`")
    }

    pub(super) fn game(&self) -> Result<ShortGame> {
        let (kind, help) = match self {
            Self::Game(game) => return Ok(*game),
            Self::List(_) => {
                ("a list", "a game has a bar between Left's options and Right's: `{1,2|}`")
            }
            Self::Truth(_) => ("a comparison", "compare two games at a time"),
            Self::Class(_) => ("an outcome class", "leave out `class`"),
            Self::Thermograph(_) => ("a thermograph", "use `mean` or `temperature`"),
        };
        Err(Error::input(format!("this is {kind}, where a game is needed")).help(help))
    }

    pub(super) fn games(&self) -> Result<Vec<ShortGame>> {
        match self {
            Self::List(games) => Ok(games.clone()),
            _ => self.game().map(|game| vec![game]),
        }
    }

    pub(super) fn number(&self) -> Result<Dyadic> {
        let refusal =
            || Error::input("this is not a number").help("write one such as `3` or `1/2`");
        self.game()?.number().ok_or_else(refusal)
    }
}

impl<T: Into<ShortGame>> From<T> for Term {
    fn from(game: T) -> Self {
        Self::Game(game.into())
    }
}
