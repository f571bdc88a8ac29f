//! Some rows of a table, and the totals of all.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::experiment::Sort;
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::theory::ShortGame;

/// The word of a cell that has no value.
pub(super) const MISSING: u64 = 1 << 63;

/// A column as it is shown.
#[derive(Clone, Debug)]
pub(crate) struct Heading {
    pub(crate) name: String,
    pub(crate) sort: Sort,
    pub(super) slot: usize,
}

/// One cell of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// An integer.
    Integer(i64),
    /// A truth.
    Truth(bool),
    /// One of a few words, such as `win`.
    Word(&'static str),
    /// A move, a genus or a graph.
    Text(&'a str),
    /// A value or a temperature.
    Game(ShortGame),
    /// There is no such thing, as a draw has no remoteness.
    Missing,
    /// A limit was reached first.
    Unfinished,
}

/// What does not fit a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Text {
    Words(String),
    Game(ShortGame),
}

/// Consecutive rows of a table.
#[derive(Clone, Debug)]
pub struct Rows {
    pub(super) headings: Arc<[Heading]>,
    /// A row has the varied names and then the columns, a word each.
    pub(super) varied: usize,
    pub(super) stride: usize,
    pub(super) words: Vec<u64>,
    pub(super) texts: Vec<Text>,
    pub(super) has_missing: bool,
    /// What they add to the totals. They are all unfinished, or none is.
    pub(super) totals: Totals,
}

/// What a table has come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The rows of the ranges that have been dealt with.
    pub rows: u64,
    /// Those that the filter has kept.
    pub count: u64,
    /// The sum over those.
    pub sum: i128,
    /// Those that fail the check, or on which the two games differ.
    pub exceptions: u64,
    /// The rows that are left out because an expression names a cell that has no value.
    pub undefined: u64,
    /// The rows that a limit cut off, or as many as could be counted. If there are any, the other totals are not the whole table's.
    pub unfinished: u64,
    /// The rows that have been listed.
    pub listed: u64,
}

impl Totals {
    /// Fails, with the limit that did it, if any row is unfinished.
    pub fn require_finished(&self, budget: &Budget) -> Result<()> {
        if self.unfinished == 0 {
            return Ok(());
        }
        budget.check()?;
        Err(Error::new(
            ErrorKind::Limit,
            format!("the limit on memory or size left {} of the rows unfinished", self.unfinished),
        )
        .help("raise --memory, or solve one of them alone to see which limit it meets"))
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.rows = self.rows.saturating_add(other.rows);
        self.count += other.count;
        self.sum += other.sum;
        self.exceptions += other.exceptions;
        self.undefined += other.undefined;
        self.unfinished = self.unfinished.saturating_add(other.unfinished);
        self.listed += other.listed;
    }
}

impl Rows {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Each row's cells, in the order of the table's [headings](super::Table::headings).
    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = Cell<'_>>> {
        self.words
            .chunks_exact(self.stride)
            .map(|row| self.headings.iter().map(|it| self.cell(row, it)))
    }

    /// Whether a limit cut them off.
    pub fn are_unfinished(&self) -> bool {
        self.totals.unfinished > 0
    }

    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "the word is a place in a list")]
    pub(super) fn cell(&self, row: &[u64], heading: &Heading) -> Cell<'_> {
        match (heading.sort, row[heading.slot]) {
            _ if heading.slot >= self.varied && self.are_unfinished() => Cell::Unfinished,
            (_, MISSING) if heading.slot >= self.varied => Cell::Missing,
            (Sort::Integer, word) => Cell::Integer(word.cast_signed()),
            (Sort::Truth, word) => Cell::Truth(word == 1),
            (Sort::Choice(words), word) => Cell::Word(words[word as usize]),
            (Sort::Text, word) => match &self.texts[word as usize] {
                Text::Words(text) => Cell::Text(text),
                &Text::Game(game) => Cell::Game(game),
            },
        }
    }

    /// The word that stands for a text.
    pub(super) fn intern(&mut self, text: Text) -> u64 {
        self.texts.push(text);
        self.texts.len() as u64 - 1
    }

    /// Keeps the rows whose marks are not 0, and gives how many it drops.
    pub(super) fn keep(&mut self, marks: &[u64]) -> u64 {
        let mut kept = 0;
        for at in (0..marks.len()).filter(|&at| marks[at] != 0) {
            if kept < at {
                self.words
                    .copy_within(at * self.stride..(at + 1) * self.stride, kept * self.stride);
            }
            kept += 1;
        }
        self.words.truncate(kept * self.stride);
        (marks.len() - kept) as u64
    }
}
