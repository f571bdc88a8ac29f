//! The shape of a definition file.
//!
//! A [`Field`] is read only when it is used, so that an error in its meaning can point at it.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use super::field::Field;
use super::words::Completing;
use crate::game::{Ending, Outcome, Player};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Game {
    pub(super) name: String,
    pub(super) about: Option<String>,
    #[serde(default)]
    pub(super) params: Entries<Field>,
    pub(super) rules: Rules,
    #[serde(default)]
    pub(super) known: Vec<Known>,
}

#[derive(Debug, Deserialize)]
pub(super) enum Rules {
    Words(Words),
    Graph(Graph),
    Heaps(Heaps),
    Board(Board),
    Custom(Custom),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(clippy::struct_field_names, reason = "the format names the fields")]
pub(super) struct Words {
    pub(super) words: Option<Field>,
    pub(super) file: Option<Field>,
    pub(super) only: Option<Field>,
    pub(super) min_length: Option<Field>,
    pub(super) keep_case: Option<Field>,
    #[serde(default)]
    pub(super) completing: Completing,
    pub(super) either_end: Option<Field>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Graph {
    pub(super) start: Field,
    #[serde(default)]
    pub(super) edges: Vec<(String, String)>,
    #[serde(default)]
    pub(super) left: Vec<(String, String)>,
    #[serde(default)]
    pub(super) right: Vec<(String, String)>,
    pub(super) file: Option<Field>,
    #[serde(default)]
    pub(super) ends: Entries<Ending>,
    #[serde(default)]
    pub(super) stuck: Ending,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Heaps {
    pub(super) start: Field,
    pub(super) code: Option<Field>,
    pub(super) subtract: Option<Field>,
    pub(super) subtract_if: Option<Field>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Board {
    pub(super) start: Field,
    pub(super) size: Option<Field>,
    pub(super) moves: Vec<BoardMove>,
    #[serde(default)]
    pub(super) ends: Vec<BoardEnd>,
    #[serde(default)]
    pub(super) stuck: Ending,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename = "Move")]
pub(super) struct BoardMove {
    #[serde(default)]
    pub(super) by: By,
    pub(super) from: Field,
    pub(super) to: Field,
    pub(super) along: Option<Field>,
    pub(super) mirror: Option<Field>,
    pub(super) then: Option<Box<Then>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(clippy::struct_field_names, reason = "the format names the fields")]
pub(super) struct Then {
    pub(super) from: Field,
    pub(super) to: Field,
    pub(super) along: Option<Field>,
    pub(super) mirror: Option<Field>,
    pub(super) then: Option<Box<Then>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename = "End")]
pub(super) struct BoardEnd {
    pub(super) pattern: Field,
    pub(super) along: Option<Field>,
    pub(super) mirror: Option<Field>,
    pub(super) absent: Option<Field>,
    pub(super) result: Ending,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) enum Along {
    East,
    West,
    South,
    North,
    NorthEast,
    NorthWest,
    SouthEast,
    SouthWest,
    Horizontal,
    Vertical,
    Orthogonal,
    Diagonal,
    All,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Custom {
    pub(super) define: Option<Field>,
    pub(super) graph: Option<Field>,
    pub(super) directed: Option<Field>,
    pub(super) start: Field,
    pub(super) moves: Vec<Move>,
    #[serde(default)]
    pub(super) ends: Vec<End>,
    pub(super) stuck: Option<Ending>,
    pub(super) normalize: Option<Field>,
    pub(super) parts: Option<Part>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    pub(super) name: Option<Field>,
    #[serde(default)]
    pub(super) by: By,
    #[serde(rename = "for")]
    pub(super) clauses: Option<Field>,
    #[serde(rename = "if")]
    pub(super) condition: Option<Field>,
    #[serde(rename = "do")]
    pub(super) body: Option<Field>,
    pub(super) score: Option<Field>,
    pub(super) again: Option<Field>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum By {
    Left,
    Right,
    #[default]
    Both,
}

impl By {
    /// The player, unless it is both.
    pub(super) fn only(self) -> Option<Player> {
        match self {
            Self::Left => Some(Player::Left),
            Self::Right => Some(Player::Right),
            Self::Both => None,
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct End {
    #[serde(rename = "if")]
    pub(super) condition: Field,
    pub(super) result: Ending,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    #[serde(rename = "for")]
    pub(super) clauses: Option<Field>,
    #[serde(rename = "if")]
    pub(super) condition: Option<Field>,
    #[serde(rename = "do")]
    pub(super) body: Option<Field>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Known {
    #[serde(default)]
    pub(super) set: Entries<Field>,
    pub(super) at: Option<Field>,
    #[serde(default)]
    pub(super) first: Player,
    pub(super) normal: Option<Outcome>,
    pub(super) misere: Option<Outcome>,
    pub(super) margin: Option<Field>,
    pub(super) value: Option<Field>,
}

/// A map as it was written. A serde map would let a repeated key win in silence.
#[derive(Debug)]
pub(super) struct Entries<V>(pub(super) Vec<(Field, V)>);

impl<V> Default for Entries<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder<V>(PhantomData<V>);

        impl<'de, V: Deserialize<'de>> Visitor<'de> for InOrder<V> {
            type Value = Entries<V>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries<V>, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(Entries)
            }
        }

        deserializer.deserialize_map(InOrder(PhantomData))
    }
}
