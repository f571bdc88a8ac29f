//! A field's text on its way to the parser, with the way back to the user's file.

use std::cell::Cell;
use std::sync::Arc;

use ruff_python_ast as py;
use ruff_python_parser::ParseError;
use ruff_text_size::{Ranged, TextRange};

use super::statements::Within;
use super::{Block, Clause, Expr, Span};
use crate::base::{Error, Result, Source, deeper, size};

/// The longest field, in bytes.
const LONGEST: usize = 1 << 20;

/// How deep expressions and statements may nest. A chain of additions nests too.
const DEEPEST: usize = 500;

/// Dedented Python from one field.
pub(crate) struct Code {
    text: String,
    /// The file, and the offset in it of each byte of `text` and of its end.
    origin: Option<(Arc<Source>, Vec<usize>)>,
}

/// Turns ruff's tree into ours.
pub(super) struct Converter<'a> {
    code: &'a Code,
    /// How many bytes were put before the code to make it parse.
    prefix: usize,
    depth: Cell<usize>,
}

impl Code {
    /// The code made of `characters`, each with its offset in `source`; it stops at `end`.
    pub(crate) fn new(
        source: &Arc<Source>,
        characters: impl Iterator<Item = (usize, char)>,
        end: usize,
    ) -> Self {
        let characters: Vec<(usize, char)> = characters.take(LONGEST + 1).collect();
        let is_margin = |&&(_, it): &&(usize, char)| it == ' ' || it == '\t' || it == '\u{a0}';
        let lines = || characters.split_inclusive(|&(_, it)| it == '\n');
        let written = |line: &&[(usize, char)]| line.iter().any(|(_, it)| !it.is_whitespace());
        let margin =
            lines().filter(written).map(|it| it.iter().take_while(is_margin).count()).min();
        let (mut text, mut offsets) = (String::new(), Vec::new());
        for line in lines() {
            let indent = line.iter().take_while(is_margin).count();
            for &(offset, character) in &line[margin.unwrap_or(0).min(indent)..] {
                // Pasted from a web page, a space may not be one.
                text.push(if character == '\u{a0}' { ' ' } else { character });
                offsets.resize(text.len(), offset);
            }
        }
        let kept = text.trim_end().len();
        offsets.push(end);
        offsets.truncate(kept + 1);
        text.truncate(kept);
        Self { text, origin: Some((source.clone(), offsets)) }
    }

    /// Code of the program's own. Its errors are blamed on whoever calls it.
    pub(in crate::expr) fn internal(text: &str) -> Self {
        Self { text: text.to_owned(), origin: None }
    }

    pub(crate) fn expression(&self) -> Result<Expr> {
        if self.text.is_empty() {
            let error =
                Error::input("the expression is empty").help("write one, or leave the field out");
            return Err(self.blame(0, 0, error));
        }
        self.parse("(", "\n)", ruff_python_parser::parse_expression, |it, tree| {
            it.expr(tree.expr())
        })
    }

    /// The tail of a comprehension, after its first `for`.
    pub(crate) fn clauses(&self) -> Result<Vec<Clause>> {
        let prefix = if self.text.trim_start().starts_with("for ") { "[0 " } else { "[0 for " };
        self.parse(prefix, "\n]", ruff_python_parser::parse_expression, |it, tree| {
            match tree.expr() {
                py::Expr::ListComp(list) => it.clauses(&list.generators),
                other => Err(it.refuse(other, "this", "write `i in range(n) for j in …`")),
            }
        })
    }

    /// Statements, among them `def` if `may_define`.
    pub(crate) fn statements(&self, may_define: bool) -> Result<Block> {
        let within = Within { may_define, function: false, a_loop: false };
        self.parse("", "\n", ruff_python_parser::parse_module, |it, tree| {
            it.block(tree.suite(), within)
        })
    }

    fn parse<Tree, T>(
        &self,
        prefix: &str,
        suffix: &str,
        parse: fn(&str) -> Result<Tree, ParseError>,
        convert: impl FnOnce(&Converter<'_>, &Tree) -> Result<T>,
    ) -> Result<T> {
        if self.text.len() >= LONGEST {
            let message = format!("the code is longer than the limit of {}", size(LONGEST as u64));
            return Err(self.blame(0, 1, Error::input(message).help("put long lists in `params`")));
        }
        let converter = Converter { code: self, prefix: prefix.len(), depth: Cell::new(0) };
        // Dropping the parser's tree recurses, as deep as the text is long.
        let stack = (1 << 16) + 512 * self.text.len();
        stacker::maybe_grow(stack, 2 * stack, || {
            match parse(&[prefix, &self.text, suffix].concat()) {
                Ok(tree) => convert(&converter, &tree),
                Err(error) => {
                    let help =
                        "rules are written in Python: `and`, `or`, `not`, `==`, and `:` after `if`";
                    let message = format!("this is not Python: {}", error.error);
                    Err(converter.blame(&error.location, Error::input(message).help(help)))
                }
            }
        })
    }

    fn span(&self, start: usize, end: usize) -> Option<Span> {
        let (source, offsets) = self.origin.as_ref()?;
        let offset = |at: usize| offsets[at.min(offsets.len() - 1)];
        Some(Span { source: source.clone(), range: offset(start)..offset(end) })
    }

    fn blame(&self, start: usize, end: usize, error: Error) -> Error {
        Span::blame(self.span(start, end).as_ref(), error)
    }
}

impl Converter<'_> {
    pub(super) fn is_internal(&self) -> bool {
        self.code.origin.is_none()
    }

    pub(super) fn span(&self, range: TextRange) -> Option<Span> {
        let offset = |at: usize| at.saturating_sub(self.prefix);
        self.code.span(offset(range.start().into()), offset(range.end().into()))
    }

    pub(super) fn blame(&self, node: &impl Ranged, error: Error) -> Error {
        Span::blame(self.span(node.range()).as_ref(), error)
    }

    /// The error for Python outside the subset.
    pub(super) fn refuse(&self, node: &impl Ranged, what: &str, instead: &str) -> Error {
        self.blame(
            node,
            Error::input(format!("{what} is not part of the rule language")).help(instead),
        )
    }

    pub(super) fn nested<T>(
        &self,
        node: &impl Ranged,
        convert: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if self.depth.get() >= DEEPEST {
            let error = Error::input(format!("the code nests deeper than the limit of {DEEPEST}"));
            return Err(self.blame(node, error.help("break it up, or use `sum` on a list")));
        }
        self.depth.set(self.depth.get() + 1);
        let converted = deeper(convert);
        self.depth.set(self.depth.get() - 1);
        converted
    }
}
