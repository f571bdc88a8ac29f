//! Positions and moves as text.

use super::{Game, Move, Player};
use crate::base::Result;

/// How people write a game's positions and moves. Solving does not need it; reports do.
pub trait Notation: Game {
    /// Writes a position on one line.
    fn show(&self, position: &Self::Position) -> String;

    /// Reads what [`show`](Self::show) writes, and refuses a position that cannot be.
    fn parse(&self, text: &str) -> Result<Self::Position>;

    /// Names one of the moves of `mover`, in the imperative: "take 2 from 3".
    #[allow(unused_variables, reason = "the names document the parameters")]
    fn name(&self, from: &Self::Position, mover: Player, made: &Move<Self::Position>) -> String {
        format!("move to {}", self.show(&made.to))
    }

    /// Draws a position on several lines, if that shows it better than one line does.
    #[allow(unused_variables, reason = "the name documents the parameter")]
    fn draw(&self, position: &Self::Position) -> Option<String> {
        None
    }
}
