//! One value that a user gave, in a definition or with `--set`, and where they gave it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::schema::Entries;
use super::syntax;
use crate::base::{Error, Result, Source, quoted};
use crate::expr::{self, Scope, Value};

/// The addresses of a value's text. They become offsets against the [`Source`] that was parsed.
#[derive(Clone, Debug)]
pub(super) struct Field(Range<usize>);

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.trim().get_ron();
        Ok(Self(text.as_ptr().addr()..text.as_ptr().addr() + text.len()))
    }
}

/// A value's text, with what is needed to read it and to blame it.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    source: &'a Source,
    pub(super) text: &'a str,
    /// Where a definition's files are looked for, or `None` for plain text from `--set`.
    folder: Option<&'a Path>,
}

impl<'a> Given<'a> {
    /// A field of the definition that was parsed from `source`.
    pub(super) fn written(source: &'a Source, folder: &'a Path, field: &Field) -> Self {
        let base = source.text().as_ptr().addr();
        let text = &source.text()[field.0.start - base..field.0.end - base];
        Self { source, text, folder: Some(folder) }
    }

    /// The value of a setting `NAME=VALUE`.
    pub(super) fn set(source: &'a Source) -> Self {
        let text = source.text().split_once('=').map_or("", |(_, value)| value);
        Self { source, text, folder: None }
    }

    /// Points `error` at this value.
    pub(super) fn blame(self, error: Error) -> Error {
        self.source.blame(self.text, error)
    }

    /// Reads a field as RON.
    pub(super) fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        syntax::parse(self.source, self.text)
    }

    pub(super) fn string(self) -> Result<String> {
        if self.folder.is_some() { self.parse() } else { Ok(self.text.to_owned()) }
    }

    pub(super) fn path(self) -> Result<PathBuf> {
        Ok(self.folder.unwrap_or(Path::new("")).join(self.string()?))
    }

    /// An integer, a boolean, a list of integers, or an expression for any of those.
    pub(super) fn value(self, scope: &Scope) -> Result<Value> {
        let written = match self.folder {
            Some(_)
                if self.text.starts_with(char::is_alphabetic) && scope.contains_key(self.text) =>
            {
                let error = Error::input("a parameter's name goes in quotes");
                return Err(self.blame(error.help(format!("write \"{}\"", self.text))));
            }
            Some(_) => self.parse()?,
            None => Written::Expression(self.text.to_owned()),
        };
        written.evaluate(scope).map_err(|error| self.blame(error))
    }

    /// [`Self::value`], passed through `convert`, whose errors point at it too.
    pub(super) fn value_as<T>(
        self,
        scope: &Scope,
        convert: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T> {
        convert(self.value(scope)?).map_err(|error| self.blame(error))
    }
}

impl<V> Entries<V> {
    /// The entries by name, each with its key. A repeated name is an error.
    pub(super) fn by_name<'a>(
        &self,
        given: impl Fn(&Field) -> Given<'a>,
    ) -> Result<IndexMap<String, (Given<'a>, &V)>> {
        let mut entries = IndexMap::with_capacity(self.0.len());
        for (key, value) in &self.0 {
            let key = given(key);
            if entries.insert(key.string()?, (key, value)).is_some() {
                let error = Error::input(format!("{} is given twice", quoted(&key.string()?)));
                return Err(key.blame(error.help("keep one of them")));
            }
        }
        Ok(entries)
    }
}

/// A numeric field as it stands in the file.
enum Written {
    Integer(i64),
    Expression(String),
    List(Vec<Written>),
}

impl Written {
    fn evaluate(self, scope: &Scope) -> Result<Value> {
        match self {
            Self::Integer(integer) => Ok(Value::Integer(integer)),
            Self::Expression(text) => expr::evaluate(&text, scope),
            Self::List(items) => {
                let integers = items.into_iter().map(|item| item.evaluate(scope)?.integer());
                integers.collect::<Result<_>>().map(Value::List)
            }
        }
    }
}

// By hand, because an untagged enum would not say what it expected.
impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenVisitor)
    }
}

struct WrittenVisitor;

impl<'de> Visitor<'de> for WrittenVisitor {
    type Value = Written;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a 64-bit integer, a boolean, a list of integers, or an expression in quotes")
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Written, E> {
        Ok(Written::Integer(truth.into()))
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Written, E> {
        Ok(Written::Integer(integer))
    }

    fn visit_u64<E: serde::de::Error>(self, integer: u64) -> Result<Written, E> {
        let unexpected = |_| E::invalid_value(serde::de::Unexpected::Unsigned(integer), &self);
        i64::try_from(integer).map(Written::Integer).map_err(unexpected)
    }

    fn visit_str<E>(self, text: &str) -> Result<Written, E> {
        Ok(Written::Expression(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Written, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Written::List)
    }
}
