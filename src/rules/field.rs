//! One value that a user gave, in a definition or with `--set`, and where they gave it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::Deserializer;

use super::schema::Entries;
use super::syntax;
use crate::base::{Error, Result, Source, quoted};
use crate::expr::{Code, Expr, Scope, Value};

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
    source: &'a Arc<Source>,
    pub(super) text: &'a str,
    /// Where a definition's files are looked for, or `None` for plain text from `--set`.
    folder: Option<&'a Path>,
    may_name_file: bool,
}

impl<'a> Given<'a> {
    /// A field of the definition that was parsed from `source`.
    pub(super) fn written(source: &'a Arc<Source>, folder: &'a Path, field: &Field) -> Self {
        let base = source.text().as_ptr().addr();
        let text = &source.text()[field.0.start - base..field.0.end - base];
        Self { source, text, folder: Some(folder), may_name_file: true }
    }

    /// The value of a setting `NAME=VALUE`.
    pub(super) fn set(source: &'a Arc<Source>, may_name_file: bool) -> Self {
        let text = source.text().split_once('=').map_or("", |(_, value)| value);
        Self { source, text, folder: None, may_name_file }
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
        if !self.may_name_file {
            let error = Error::input("a file cannot be named here");
            return Err(self.blame(error.help("name it in the definition, or with --set")));
        }
        Ok(self.folder.unwrap_or(Path::new("")).join(self.string()?))
    }

    /// Whether it ends in a bracket, as an expression for a graph does and a file's name does not.
    pub(super) fn is_bracketed(self) -> bool {
        self.text
            .trim_end_matches(|it: char| it.is_whitespace() || "\"#".contains(it))
            .ends_with([')', ']'])
    }

    /// The Python in a string.
    pub(super) fn code(self) -> Result<Code> {
        if self.folder.is_none() {
            return Ok(self.as_written());
        }
        let end = self.source.span_of(self.text).start + self.text.rfind('"').unwrap_or(0);
        Ok(Code::new(self.source, self.traced()?.into_iter(), end))
    }

    /// Each character of a written string, with the offset of its spelling, which may be an escape.
    pub(super) fn traced(self) -> Result<Vec<(usize, char)>> {
        let (text, span) = (self.string()?, self.source.span_of(self.text));
        let (is_raw, opening) = (self.text.starts_with('r'), self.text.find('"').unwrap_or(0));
        let mut rest = &self.text[opening + 1..];
        let traced = text.chars().map(|character| {
            let offset = span.end - rest.len();
            let length = match rest.as_bytes() {
                [b'\\', b'u', ..] if !is_raw => rest.find('}').map_or(2, |end| end + 1),
                [b'\\', b'x', ..] if !is_raw => 4,
                [b'\\', ..] if !is_raw => 2,
                _ => character.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or_default();
            (offset, character)
        });
        Ok(traced.collect())
    }

    /// An expression in a string, or a literal that RON and Python spell alike.
    pub(super) fn expression(self) -> Result<Expr> {
        let span = self.source.span_of(self.text);
        match self.text.trim() {
            truth @ ("true" | "false") => {
                let spelled = if truth == "true" { "True" } else { "False" };
                Code::new(self.source, span.clone().zip(spelled.chars()), span.end).expression()
            }
            text if self.folder.is_some() && !text.starts_with(['"', 'r']) => {
                self.as_written().expression()
            }
            _ => self.code()?.expression(),
        }
    }

    fn as_written(self) -> Code {
        let span = self.source.span_of(self.text);
        Code::new(
            self.source,
            self.text.char_indices().map(|(at, it)| (span.start + at, it)),
            span.end,
        )
    }

    /// An integer, a boolean, an expression, or a list or pair of those.
    pub(super) fn value(self, scope: &Scope) -> Result<Value> {
        if let Some(integers) = self.plain_integers() {
            return integers;
        }
        if self.folder.is_some() && self.text.starts_with(['[', '(']) {
            let items = self.items()?.into_iter().map(|item| item.value_as(scope, Value::integer));
            return items.collect::<Result<Vec<_>>>().map(Value::list_of);
        }
        scope.evaluate(&self.expression()?)
    }

    /// The expression of a written field, or of each of its items.
    pub(super) fn expressions(self) -> Result<Vec<Expr>> {
        let items = if self.text.starts_with(['[', '(']) { self.items()? } else { vec![self] };
        items.into_iter().map(Self::expression).collect()
    }

    /// Of a written list or pair.
    fn items(self) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> =
            if self.text.starts_with('[') { self.parse()? } else { self.parse::<[_; 2]>()?.into() };
        Ok(items.into_iter().map(|item| Self { text: item.trim().get_ron(), ..self }).collect())
    }

    /// Digits, or several numbers as a report shows heaps: `3 4 5`.
    fn plain_integers(self) -> Option<Result<Value>> {
        let numbers = || self.text.split([' ', ',']).filter(|number| !number.is_empty());
        let integers: Vec<i64> = numbers()
            .map(|it| it.parse().ok().filter(|_| it.starts_with(|it: char| it.is_ascii_digit())))
            .collect::<Option<_>>()?;
        if numbers().skip(1).any(|number| number.len() == 3 && number.starts_with('0')) {
            let error = Error::input("this could be one number or several")
                .help("write a thousand as `1000` or `1_000`");
            return Some(Err(self.blame(error)));
        }
        match integers[..] {
            [] => None,
            [integer] if !self.text.contains(',') => Some(Ok(Value::Integer(integer))),
            _ => Some(Ok(Value::list_of(integers))),
        }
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
