//! What a position is worth, in the terms of its kind of game.

use serde::Serialize;

use crate::base::Result;
use crate::game::Genus;
use crate::theory::{Calculator, Class, Dyadic, Nimber, ShortGame, Thermograph};

/// What a position is worth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Worth {
    /// In a game whose players have the same moves.
    Impartial(ImpartialValue),
    /// In any other.
    Partizan(PartizanValue),
}

/// What a position of an impartial game is worth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImpartialValue {
    /// The Grundy value.
    pub grundy: u64,
    /// The same as a game value: `0`, `*`, `*2`, ….
    pub value: String,
    /// For misère play, the [genus](crate::Genus).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub genus: Option<String>,
    /// For misère play, the misère Grundy value: the first exponent of the genus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub misere_grundy: Option<u64>,
    /// For misère play, whether the position is [tame](crate::Genus::is_tame).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tame: Option<bool>,
}

/// A short game, with its measures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PartizanValue {
    /// The canonical form.
    pub value: ShortGame,
    /// Who wins.
    pub class: Class,
    /// The temperature, the mean and the walls.
    #[serde(flatten)]
    pub thermograph: Thermograph,
    /// The atomic weight, if the game is all small.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub atomic_weight: Option<ShortGame>,
    /// The left and the right stop.
    pub stops: [Dyadic; 2],
    /// The height of the canonical form.
    pub birthday: Dyadic,
}

impl Worth {
    /// The value in normal play.
    pub fn game(&self) -> ShortGame {
        match self {
            Self::Impartial(value) => Nimber(value.grundy).into(),
            Self::Partizan(value) => value.value,
        }
    }

    /// The Grundy value, in an impartial game.
    pub fn grundy(&self) -> Option<u64> {
        self.impartial().map(|it| it.grundy)
    }

    /// All that is known, in an impartial game.
    pub fn impartial(&self) -> Option<&ImpartialValue> {
        if let Self::Impartial(value) = self { Some(value) } else { None }
    }

    /// All that is known, in any other.
    pub fn partizan(&self) -> Option<&PartizanValue> {
        if let Self::Partizan(value) = self { Some(value) } else { None }
    }
}

impl ImpartialValue {
    pub(super) fn new(grundy: u64, genus: Option<&Genus>) -> Self {
        Self {
            grundy,
            value: Nimber(grundy).to_string(),
            genus: genus.map(ToString::to_string),
            misere_grundy: genus.map(|it| it.exponent(0)),
            tame: genus.map(Genus::is_tame),
        }
    }
}

impl PartizanValue {
    /// Measures a game.
    pub fn new(value: ShortGame, calculator: &Calculator) -> Result<Self> {
        Ok(Self {
            value,
            class: calculator.class(value)?,
            thermograph: calculator.thermograph(value)?,
            atomic_weight: calculator.atomic_weight(value)?,
            stops: value.stops(),
            birthday: calculator.birthday(value)?,
        })
    }
}
