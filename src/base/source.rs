//! A user's file as text, and places in it.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Budget, Error, Pace, Place, Result, quoted, size};

/// The largest file, in bytes. Offsets into its text fit 32 bits, however it is normalized.
const LARGEST_FILE: usize = 1 << 30;

/// Text with a name, so that errors can point into it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file of UTF-8 or, with a byte-order mark, UTF-16.
    pub fn open(path: &Path, budget: &Budget) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        if file.metadata().is_ok_and(|about| about.len() > LARGEST_FILE as u64) {
            return Err(too_large(&name));
        }
        Self::read(name, file, budget)
    }

    /// Reads UTF-8 or, with a byte-order mark, UTF-16 to its end.
    pub fn read(name: impl Into<String>, mut reader: impl Read, budget: &Budget) -> Result<Self> {
        const CHUNK: usize = 1 << 18;
        let (name, mut bytes, mut pace) = (name.into(), Vec::new(), Pace::new(budget));
        loop {
            budget.reserve(&mut bytes, CHUNK)?;
            match reader.by_ref().take(CHUNK as u64).read_to_end(&mut bytes) {
                Err(error) => return Err(unreadable(&name, &error)),
                Ok(_) if bytes.len() > LARGEST_FILE => return Err(too_large(&name)),
                Ok(CHUNK) => pace.work(CHUNK)?,
                Ok(_) => break,
            }
        }
        budget.claim(bytes.len())?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(name, text);
        // UTF-16 without its mark is valid UTF-8, but for the zero bytes.
        let fault = if malformed { source.text.find('\u{fffd}') } else { source.text.find('\0') };
        match fault {
            None => Ok(source),
            Some(at) => Err(Error::input(format!("{} is not UTF-8 text", quoted(&source.name)))
                .help("save it as UTF-8")
                .at(|| source.place(at..at))),
        }
    }

    /// The name that errors give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same text with every line ended by `\n`, for a parser that knows no other.
    pub(crate) fn with_plain_line_ends(mut self) -> Self {
        if self.text.contains('\r') {
            self.text = self.text.replace("\r\n", "\n").replace('\r', "\n");
        }
        self
    }

    /// The lines, whichever way they end. A CRLF also yields an empty one.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        let ends = memchr::memchr2_iter(b'\n', b'\r', self.text.as_bytes());
        let mut start = 0;
        ends.chain([self.text.len()])
            .map(move |end| &self.text[std::mem::replace(&mut start, end + 1)..end])
    }

    /// Where `part`, a slice of [`Self::text`], lies in it.
    pub(crate) fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// Gives `error` the place of `part`, a slice of [`Self::text`].
    pub(crate) fn blame(&self, part: &str, error: Error) -> Error {
        error.at(|| self.place(self.span_of(part)))
    }

    /// The place of a span of bytes, cut to the line on which it begins.
    pub(crate) fn place(&self, span: Range<usize>) -> Place {
        const MOST_SHOWN_AFTER: usize = 200;
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(span.start));
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let after = after.split(['\n', '\r']).next().unwrap_or_default();
        let after = &after[..after.floor_char_boundary(MOST_SHOWN_AFTER)];
        Place {
            file: self.name.clone(),
            line: breaks + 1,
            text: [before, after].concat(),
            span: before.len()..before.len() + after.floor_char_boundary(span.len()),
        }
    }
}

/// `text` in Unicode's normal form C, in which an accented letter is one character.
#[inline]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

fn unreadable(name: &str, error: &std::io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {error}"))
        .help("a path in a definition starts at its folder, and any other at the working directory")
}

fn too_large(name: &str) -> Error {
    Error::input(format!("`{name}` is larger than the limit of {}", size(LARGEST_FILE as u64)))
        .help("check that it is the file you meant")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let source = Source::new("list", "a\r\nb\rc\ndéf\r\n");
        let part = source.lines().find(|line| line.starts_with('d')).unwrap();
        let place = source.place(source.span_of(&part[1..]));
        assert_eq!((place.line, &place.text[place.span]), (4, "éf"));
    }
}
