//! The pieces that reports share.

use serde::Serialize;

use crate::game::{Move, Notation, Player};
use crate::rules::{Loaded, WordCount};

/// What a report is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// The game's title.
    pub game: String,
    /// The position.
    pub position: String,
    /// The position on several lines, if the game draws it.
    #[serde(skip)]
    pub drawing: Option<String>,
    /// Whether the two players have the same moves and results.
    pub impartial: bool,
    /// For a word game, how many words were read and kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<WordCount>,
}

impl Subject {
    pub(super) fn new<G: Notation>(loaded: &Loaded, game: &G, position: &G::Position) -> Self {
        Self {
            game: loaded.name().to_owned(),
            position: game.show(position),
            drawing: game.draw(position),
            impartial: game.traits().impartial,
            words: loaded.words(),
        }
    }
}

/// A move in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NamedMove {
    /// What the player does.
    #[serde(rename = "move")]
    pub name: String,
    /// The position after it.
    pub to: String,
}

impl NamedMove {
    pub(super) fn new<G: Notation>(
        game: &G,
        (from, mover): (&G::Position, Player),
        made: &Move<G::Position>,
    ) -> Self {
        Self { name: game.name(from, mover, made), to: game.show(&made.to) }
    }
}
