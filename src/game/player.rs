//! The two players.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One side of a game. In an impartial game the two have the same moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all(serialize = "lowercase"))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Player {
    /// Moves first unless told otherwise.
    #[default]
    #[serde(alias = "left")]
    Left,
    /// Left's opponent.
    #[serde(alias = "right")]
    Right,
}

impl Player {
    /// Left, then Right: the order of arrays indexed by `player as usize`.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The other player.
    #[must_use]
    #[inline]
    pub fn opponent(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
