//! The tokens of Graphviz's DOT language.

use std::borrow::Cow;

use crate::base::{Error, Result, Source};

/// What a word processor makes of quotes and arrows, and a space that cannot be seen. Graphviz would take them for letters.
const TYPESET: &str = "“”„‘→–—\u{200b}\u{feff}";

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name or number without quotes, which may be a keyword.
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    /// `->`, `--`, or one other character.
    Mark(&'a str),
    End,
}

/// Reads one token ahead.
pub(super) struct Tokens<'a> {
    source: &'a Source,
    pub(super) next: Token<'a>,
    /// The text of `next`, and all that follows it.
    spelling: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source) -> Result<Self> {
        let text = source.text();
        let mut tokens = Self { source, next: Token::End, spelling: &text[..0], rest: text };
        tokens.advance()?;
        Ok(tokens)
    }

    /// An error at the next token.
    pub(super) fn error(&self, message: &str, help: &str) -> Error {
        self.source.blame(self.spelling, Error::input(message).help(help))
    }

    /// Takes the next token.
    pub(super) fn advance(&mut self) -> Result<Token<'a>> {
        self.skip_comments()?;
        let text = self.rest;
        self.spelling = &text[..text.ceil_char_boundary(1)];
        let in_name = |it: char| {
            it.is_ascii_alphanumeric()
                || "_.".contains(it)
                || !it.is_ascii() && !TYPESET.contains(it)
        };
        let name_end = |from: usize| {
            let end = text[from..].find(|it: char| !in_name(it) || it.is_whitespace());
            end.map_or(text.len(), |end| from + end)
        };
        let (token, length) = match text.as_bytes() {
            [] => (Token::End, 0),
            [b'-', b'>' | b'-', ..] => (Token::Mark(&text[..2]), 2),
            [b'-', b'0'..=b'9' | b'.', ..] => (Token::Bare(&text[..name_end(1)]), name_end(1)),
            [b'"', ..] => self.string()?,
            [b'<', ..] => self.html()?,
            _ => match name_end(0) {
                0 => (Token::Mark(self.spelling), self.spelling.len()),
                end => (Token::Bare(&text[..end]), end),
            },
        };
        (self.spelling, self.rest) = text.split_at(length);
        Ok(std::mem::replace(&mut self.next, token))
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|it| it != '\n' && it != '\r');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.spelling = &self.rest[..2];
                let unclosed = || self.error("this comment is not closed", "end it with `*/`");
                self.rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(());
            }
        }
    }

    fn string(&self) -> Result<(Token<'a>, usize)> {
        let mut escaped = false;
        let closes = |byte: u8| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        };
        let length = self.rest.bytes().skip(1).position(closes);
        let length =
            length.ok_or_else(|| self.error("this quote is not closed", "end it with `\"`"))?;
        let inside = &self.rest[1..=length];
        let name = if inside.contains('\\') {
            inside.replace("\\\r\n", "").replace("\\\n", "").replace("\\\"", "\"").into()
        } else {
            inside.into()
        };
        Ok((Token::Quoted(name), length + 2))
    }

    fn html(&self) -> Result<(Token<'a>, usize)> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = end.ok_or_else(|| self.error("this `<` is not closed", "end it with `>`"))?;
        Ok((Token::Quoted(self.rest[1..end].into()), end + 1))
    }
}
