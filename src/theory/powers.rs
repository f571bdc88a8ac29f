//! What a player can force.
//!
//! Win, lose and draw are not enough for a match, where a player may need to lose a round, or to do
//! anything but draw it. The full answer is the player's *powers*: every set of results within
//! which they can keep the game.

use std::fmt;
use std::ops::{BitOr, Not};

use serde::Serialize;

use crate::game::{Outcome, Play, Traits};

/// A set of results within which a player wants the game to end. Endless play counts as a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Goal(u8);

impl Goal {
    /// The empty set, which no one can force.
    pub const NOTHING: Self = Self(0);
    /// To win.
    pub const WIN: Self = Self::only(Outcome::Win);
    /// To lose.
    pub const LOSE: Self = Self::only(Outcome::Lose);
    /// To draw.
    pub const DRAW: Self = Self::only(Outcome::Draw);
    /// To reach a position that was cut off.
    pub const UNKNOWN: Self = Self::only(Outcome::Unknown);
    /// Every result, which anyone can force.
    pub const ANYTHING: Self = Self(0b1111);

    /// A player's goals from best to worst, each with the result that it gives when it is the first
    /// that can be forced. A draw stands only if no cut-off position could turn it into a win.
    pub(crate) const LADDER: [(Self, Outcome); 5] = [
        (Self::WIN, Outcome::Win),
        (Self(Self::WIN.0 | Self::UNKNOWN.0), Outcome::Unknown),
        (Self(Self::WIN.0 | Self::DRAW.0), Outcome::Draw),
        (Self(Self::ANYTHING.0 ^ Self::LOSE.0), Outcome::Unknown),
        (Self::ANYTHING, Outcome::Lose),
    ];

    /// The set of one result.
    pub const fn only(outcome: Outcome) -> Self {
        Self(1 << outcome as u8)
    }

    /// Whether `outcome` meets the goal.
    pub fn allows(self, outcome: Outcome) -> bool {
        self.0 & Self::only(outcome).0 != 0
    }

    /// The same results as the opponent sees them.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self(self.0 & 0b1100 | self.0 >> 1 & 1 | (self.0 & 1) << 1)
    }

    /// The goal in terms of normal play, if it was stated under `play`; and the other way round.
    #[must_use]
    pub fn under(self, play: Play) -> Self {
        match play {
            Play::Normal => self,
            Play::Misere => self.reversed(),
        }
    }

    /// The opponent's goal of stopping this one. Exactly one of the two can be forced.
    #[must_use]
    pub fn opposed(self) -> Self {
        !self.reversed()
    }

    /// The convention under which this goal is to win, if play ends and has a winner.
    pub(crate) fn as_win(self) -> Option<Play> {
        match (self.allows(Outcome::Win), self.allows(Outcome::Lose)) {
            (true, false) => Some(Play::Normal),
            (false, true) => Some(Play::Misere),
            _ => None,
        }
    }

    /// The goal without the results in which no finite play of a game ends.
    #[inline]
    pub(crate) fn within(self, traits: Traits) -> Self {
        let draw = if traits.decisive || traits.plain { 0 } else { Self::DRAW.0 };
        let unknown = if traits.always_known() { 0 } else { Self::UNKNOWN.0 };
        Self(self.0 & (Self::WIN.0 | Self::LOSE.0 | draw | unknown))
    }

    /// All sixteen goals.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=Self::ANYTHING.0).map(Self)
    }
}

impl BitOr for Goal {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Goal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ Self::ANYTHING.0)
    }
}

/// The goals that a player can force, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Powers(u16);

impl Powers {
    /// Those of a player for whom the game has ended in `outcome`.
    #[inline]
    pub fn ended(outcome: Outcome) -> Self {
        // Bit g is set where goal g holds the outcome's own bit.
        Self([0xAAAA, 0xCCCC, 0xF0F0, 0xFF00][outcome as usize])
    }

    /// Those of a player who can win and can lose as given, in a game that someone always wins.
    #[inline]
    pub(crate) fn without_draws([can_win, can_lose]: [bool; 2]) -> Self {
        let (win, lose) = (Self::ended(Outcome::Win).0, Self::ended(Outcome::Lose).0);
        Self(win & lose | if can_win { win } else { 0 } | if can_lose { lose } else { 0 })
    }

    /// Those that follow from being able to force `goal`: all the goals that contain it.
    #[inline]
    pub(crate) fn implied_by(goal: Goal) -> Self {
        let outcomes = [Outcome::Win, Outcome::Lose, Outcome::Draw, Outcome::Unknown].into_iter();
        Self(
            outcomes
                .filter(|&it| goal.allows(it))
                .fold(u16::MAX, |all, it| all & Self::ended(it).0),
        )
    }

    /// Whether the player can force `goal`.
    #[inline]
    pub fn can_force(self, goal: Goal) -> bool {
        self.0 >> goal.0 & 1 == 1
    }

    /// Whether the player can force a win.
    pub fn can_win(self) -> bool {
        self.can_force(Goal::WIN)
    }

    /// Whether the player can force their own defeat: a win in misère play.
    pub fn can_lose(self) -> bool {
        self.can_force(Goal::LOSE)
    }

    /// Which of the four cases this is, or `None` if a draw is within either player's power.
    pub fn control(self) -> Option<Control> {
        Control::of(self.outcome(Play::Normal), self.outcome(Play::Misere))
    }

    /// The player's result under best play.
    pub fn outcome(self, play: Play) -> Outcome {
        let rung = Goal::LADDER.into_iter().find(|(goal, _)| self.can_force(goal.under(play)));
        rung.map_or(Outcome::Lose, |(_, outcome)| outcome)
    }

    /// The opponent's powers in the same position: every goal that this player cannot stop.
    #[must_use]
    #[inline]
    pub fn opponent(self) -> Self {
        // Reversing the bits takes each goal to its complement.
        Self(!self.0.reverse_bits()).under(Play::Misere)
    }

    /// The same powers with the results named as under `play`.
    #[must_use]
    #[inline]
    pub fn under(self, play: Play) -> Self {
        match play {
            Play::Normal => self,
            Play::Misere => Self(self.0 & 0x9999 | self.0 >> 1 & 0x2222 | (self.0 & 0x2222) << 1),
        }
    }

    /// A number for these powers, below 256 unless they involve an unknown result.
    #[inline]
    pub(crate) fn code(self) -> u32 {
        let [known, with_unknown] = self.0.to_le_bytes();
        u16::from_le_bytes([known, known ^ with_unknown]).into()
    }

    #[inline]
    pub(crate) fn from_code(code: u32) -> Self {
        let [known, difference, ..] = code.to_le_bytes();
        Self(u16::from_le_bytes([known, known ^ difference]))
    }

    /// Whether these include all of `other`.
    #[inline]
    pub(crate) fn include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Powers {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Goal> for Powers {
    fn from_iter<I: IntoIterator<Item = Goal>>(goals: I) -> Self {
        Self(goals.into_iter().fold(0, |bits, goal| bits | 1 << goal.0))
    }
}

/// The four cases of a game without draws, by whether the mover can win and can lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// The mover can force a win, and can force a loss.
    Controls,
    /// The mover can force a win, and the opponent can force it on them.
    MustWin,
    /// The mover can force a loss, and the opponent can force it on them.
    MustLose,
    /// The opponent chooses the result.
    IsControlled,
}

impl Control {
    /// The case for these results in normal and misère play, unless one is a draw or unknown.
    pub fn of(normal: Outcome, misere: Outcome) -> Option<Self> {
        match (normal, misere) {
            (Outcome::Win, Outcome::Win) => Some(Self::Controls),
            (Outcome::Win, Outcome::Lose) => Some(Self::MustWin),
            (Outcome::Lose, Outcome::Win) => Some(Self::MustLose),
            (Outcome::Lose, Outcome::Lose) => Some(Self::IsControlled),
            _ => None,
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Controls => "controls the result",
            Self::MustWin => "must win",
            Self::MustLose => "must lose",
            Self::IsControlled => "is controlled",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bit_tricks_match_their_definitions() {
        for outcome in [Outcome::Win, Outcome::Lose, Outcome::Draw, Outcome::Unknown] {
            assert_eq!(Powers::ended(outcome), Goal::all().filter(|g| g.allows(outcome)).collect());
            assert_eq!(Goal::only(outcome).reversed(), Goal::only(outcome.reversed()));
        }
        for powers in (0..=u16::MAX).map(Powers) {
            let unstoppable = Goal::all().filter(|goal| !powers.can_force(goal.opposed()));
            assert_eq!(powers.opponent(), unstoppable.collect());
        }
    }
}
