//! Values outside the compiled code.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::base::{Error, Result};

/// What a parameter, a constant or a variable of a position holds. It displays as in Python.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// An integer. A boolean is 0 or 1.
    Integer(i64),
    /// A list.
    List(Vec<Value>),
    /// A tuple.
    Tuple(Vec<Value>),
    /// A set.
    Set(Members),
}

/// A set of integers from 0 to 255, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Members(pub(super) [u64; 4]);

impl Members {
    /// The members, in ascending order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u8> {
        (0..=u8::MAX)
            .filter(move |&member| self.0[usize::from(member / 64)] >> (member % 64) & 1 == 1)
    }
}

impl FromIterator<u8> for Members {
    fn from_iter<I: IntoIterator<Item = u8>>(members: I) -> Self {
        let mut words = [0; 4];
        for member in members {
            words[usize::from(member / 64)] |= 1 << (member % 64);
        }
        Self(words)
    }
}

impl Serialize for Members {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Value {
    pub(crate) fn integer(self) -> Result<i64> {
        match self {
            Self::Integer(integer) => Ok(integer),
            other => Err(other
                .expected("an integer")
                .help("give one integer, without brackets or commas")),
        }
    }

    /// The members of a list, tuple or set.
    pub(crate) fn items(self) -> Result<Vec<Self>> {
        match self {
            Self::List(items) | Self::Tuple(items) => Ok(items),
            Self::Set(members) => Ok(members.iter().map(|it| Self::Integer(it.into())).collect()),
            Self::Integer(integer) => {
                Err(self.expected("a list").help(format!("a list of one is written `[{integer}]`")))
            }
        }
    }

    pub(crate) fn integers(self) -> Result<Vec<i64>> {
        self.items()?.into_iter().map(Self::integer).collect()
    }

    pub(crate) fn list_of(integers: impl IntoIterator<Item = i64>) -> Self {
        Self::List(integers.into_iter().map(Self::Integer).collect())
    }

    /// This value as a replacement for `original`, which is an integer, a set or a flat list.
    pub(crate) fn in_place_of(self, original: &Self) -> Result<Self> {
        match (original, self) {
            (Self::Integer(_), value) => value.integer().map(Self::Integer),
            (Self::Set(_), value @ Self::Set(_)) => Ok(value),
            (Self::Set(_), other) => Err(other
                .expected("a set")
                .help("a set is written `{0, 4}`, and the empty one `set()`")),
            (_, value) => value.integers().map(Self::list_of),
        }
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Integer(_) => "an integer",
            Self::List(_) => "a list",
            Self::Tuple(_) => "a tuple",
            Self::Set(_) => "a set",
        };
        Error::input(format!("expected {wanted}, found {found}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined(items: impl Iterator<Item = impl ToString>) -> String {
            items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
        }
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::List(items) => write!(f, "[{}]", joined(items.iter())),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", items[0]),
            Self::Tuple(items) => write!(f, "({})", joined(items.iter())),
            Self::Set(members) if *members == Members::default() => f.write_str("set()"),
            Self::Set(members) => write!(f, "{{{}}}", joined(members.iter())),
        }
    }
}
