//! A position as what it is, for those who draw it.

use serde::Serialize;

use super::{Move, Notation, Packable, Player};

/// A position, laid open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scene {
    /// A rectangle of cells.
    Board {
        /// How many cells make a row.
        cols: usize,
        /// The symbols, row by row.
        cells: Vec<char>,
        /// The pieces that Left and Right seem to own.
        sides: [Option<char>; 2],
    },
    /// Heaps of counters.
    Heaps {
        /// Their sizes, ascending.
        heaps: Vec<u64>,
    },
    /// The letters so far.
    Word {
        /// All of them.
        word: String,
    },
    /// A token on the game's [`Diagram`].
    Token {
        /// The name of its vertex.
        vertex: String,
    },
    /// Named values.
    Variables {
        /// Each with its name.
        variables: Vec<(String, Held)>,
    },
    /// Positions side by side.
    Sum {
        /// In order.
        parts: Vec<Scene>,
    },
}

impl Scene {
    /// The parts of a sum, or else itself.
    pub fn terms(&self) -> &[Self] {
        if let Self::Sum { parts } = self { parts } else { std::slice::from_ref(self) }
    }
}

/// What a variable holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Held {
    /// An integer.
    Integer(i64),
    /// A list.
    List(Vec<i64>),
    /// A set, ascending.
    Set(Vec<u8>),
}

/// The graph on which a game is played, or the part of it that is near.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The names of the vertices.
    pub vertices: Vec<String>,
    /// The ends of each edge, by their places in `vertices`, and its owner if it has one.
    pub edges: Vec<(usize, usize, Option<Player>)>,
    /// Whether the edges are arrows.
    pub directed: bool,
    /// Whether no vertex is left out.
    pub whole: bool,
    /// How it is usually drawn.
    pub shape: Shape,
    /// Whether the rules number the edges, so that their sets are more likely of those than of vertices.
    pub numbers_edges: bool,
}

/// Where a graph's vertices go, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// Anywhere.
    Free,
    /// In rows.
    Lattice {
        /// How many make a row.
        cols: usize,
        /// Whether each row begins half a step further along, as in Hex.
        slanted: bool,
    },
    /// On circles, from the outermost.
    Rings {
        /// How many circles.
        rings: usize,
    },
    /// In two rows.
    Sides {
        /// How many make the first.
        first: usize,
    },
}

/// What every loaded game is besides a game. It owns its rules, so it can be kept open.
pub(crate) trait Scenic: Notation + Packable + Send + 'static {
    fn scene(&self, position: &Self::Position) -> Scene;

    fn diagram(&self, _around: &[&Self::Position]) -> Option<Diagram> {
        None
    }

    /// The integers with which the rules made a move, such as the vertex that it takes.
    fn bindings(&self, _from: (&Self::Position, Player), _made: &Move<Self::Position>) -> Vec<i64> {
        Vec::new()
    }

    /// After [`Outgrown`](crate::ErrorKind::Outgrown), what the next run should have
    /// [learned](Packable::learned).
    fn lesson(&self) -> Option<Vec<u8>> {
        None
    }
}
