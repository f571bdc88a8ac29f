//! Taking text from the front of an expression. What a symbol means depends on its neighbours, so there
//! is no separate list of tokens.

use crate::base::{Error, Result, Source, quoted};

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    pub(super) source: &'a Source,
    /// A slice of the source's text.
    pub(super) rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Passes over spaces and comments.
    pub(super) fn skip(&mut self) -> &mut Self {
        loop {
            self.take_while(|it| it.is_whitespace() || it == '\u{feff}');
            if !self.sees(&["#", "//"]) {
                return self;
            }
            self.take_while(|it| !matches!(it, '\n' | '\r'));
        }
    }

    pub(super) fn sees(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|it| self.rest.starts_with(it))
    }

    /// Takes the first of these that comes next, with no space before it.
    pub(super) fn take(&mut self, spellings: &[&str]) -> bool {
        let rest = spellings.iter().find_map(|it| self.rest.strip_prefix(it));
        rest.map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn take_while(&mut self, mut is_wanted: impl FnMut(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|it| !is_wanted(it)).unwrap_or(self.rest.len()));
        taken
    }

    pub(super) fn digits(&mut self) -> &'a str {
        self.take_while(|it| it.is_ascii_digit())
    }

    pub(super) fn name(&mut self) -> Option<&'a str> {
        let begins = self.rest.starts_with(|it: char| it.is_alphabetic() || it == '_');
        begins.then(|| self.take_while(|it| it.is_alphanumeric() || it == '_'))
    }

    /// What stands between quotation marks of any kind. There are no escapes.
    pub(super) fn string(&mut self) -> Result<Option<&'a str>> {
        let start = *self;
        let mut marks = [("\"", '"'), ("'", '\''), ("“", '”'), ("‘", '’')].into_iter();
        let Some((_, closing)) = marks.find(|&(opening, _)| self.take(&[opening])) else {
            return Ok(None);
        };
        let unclosed =
            || Error::input("this quotation is never closed").help(format!("add {closing}"));
        let (within, rest) =
            self.rest.split_once(closing).ok_or_else(|| start.blame(unclosed()))?;
        self.rest = rest;
        Ok(Some(within))
    }

    /// Takes the bracket that closes the one at `opening`.
    pub(super) fn close(&mut self, opening: Self, closing: &str) -> Result<()> {
        if self.skip().rest.is_empty() {
            let error =
                Error::input("this bracket is never closed").help(format!("add `{closing}`"));
            return Err(opening.blame(error));
        }
        if self.take(&[closing]) { Ok(()) } else { Err(self.unexpected(&quoted(closing))) }
    }

    /// Does what `read` does, unless that finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// The text since `start`.
    pub(super) fn since(&self, start: Self) -> &'a str {
        start.rest[..start.rest.len() - self.rest.len()].trim_end()
    }

    /// Points an error at the text since `start`.
    pub(super) fn within<T>(&self, start: Self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.source.blame(self.since(start), error))
    }

    /// Points an error at the next character.
    pub(super) fn blame(&self, error: Error) -> Error {
        self.source.blame(self.next(), error)
    }

    pub(super) fn unexpected(&self, wanted: &str) -> Error {
        let found = if self.rest.is_empty() { "the end".to_owned() } else { quoted(self.next()) };
        self.blame(Error::input(format!("expected {wanted}, but found {found}")))
    }

    fn next(&self) -> &'a str {
        &self.rest[..self.rest.ceil_char_boundary(1)]
    }
}
