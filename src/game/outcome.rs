//! How play ends, and what that means to a player.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Move, Player};

/// How a game ends, as its rules put it. The mover is the player whose turn it would be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Ending {
    /// The player to move has won.
    MoverWins,
    /// The player to move has lost.
    #[default]
    MoverLoses,
    /// Left has won.
    LeftWins,
    /// Right has won.
    RightWins,
    /// Neither has won.
    Draw,
    /// A game with no bound is cut off here.
    Unknown,
}

impl Ending {
    /// What it means to `mover`, in normal play.
    #[inline]
    pub fn outcome(self, mover: Player) -> Outcome {
        match (self, mover) {
            (Self::MoverWins, _)
            | (Self::LeftWins, Player::Left)
            | (Self::RightWins, Player::Right) => Outcome::Win,
            (Self::MoverLoses | Self::LeftWins | Self::RightWins, _) => Outcome::Lose,
            (Self::Draw, _) => Outcome::Draw,
            (Self::Unknown, _) => Outcome::Unknown,
        }
    }
}

/// A result as one player sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all(serialize = "lowercase"))]
pub enum Outcome {
    /// The player wins.
    Win,
    /// The opponent wins.
    Lose,
    /// Neither wins, or play goes on for ever.
    Draw,
    /// It depends on positions that were cut off.
    Unknown,
}

impl Outcome {
    /// The same result as the opponent sees it.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Win => Self::Lose,
            Self::Lose => Self::Win,
            other => other,
        }
    }

    /// The result under `play`, if this is the result in normal play; and the other way round.
    #[must_use]
    pub fn under(self, play: Play) -> Self {
        if play == Play::Misere { self.reversed() } else { self }
    }

    /// The result for a player who ends `margin` points ahead.
    pub fn of_margin(margin: i64) -> Self {
        match margin.cmp(&0) {
            Ordering::Greater => Self::Win,
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Lose,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Draw => "draw",
            Self::Unknown => "unknown",
        })
    }
}

/// The convention under which a game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Play {
    /// Results are as the rules say.
    #[default]
    Normal,
    /// Winning and losing are exchanged, and scores are negated.
    #[cfg_attr(feature = "cli", value(alias = "misère"))]
    Misere,
}

impl Play {
    /// Normal, then misère: the order of arrays indexed by `play as usize`.
    pub const BOTH: [Self; 2] = [Self::Normal, Self::Misere];

    /// The other convention.
    #[must_use]
    pub fn opposite(self) -> Self {
        if self == Self::Normal { Self::Misere } else { Self::Normal }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Normal => "normal",
            Self::Misere => "misère",
        })
    }
}

/// The answer for one position under one convention.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict<P> {
    /// The result for the mover under best play.
    pub outcome: Outcome,
    /// In a scoring game, the mover's points from here on minus the opponent's.
    pub margin: Option<i64>,
    /// A move that keeps the result and the margin, or `None` when the game is over.
    pub best: Option<Move<P>>,
}
