//! What a table asks.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::base::{Error, Result};
use crate::game::{Play, Player};
use crate::solve::matches::Match;

/// The rows and columns of a [`Table`](super::Table). Expressions are in the Python of Custom rules, over
/// the parameters, the varied names, and the columns that are integers or truths.
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    /// The ranges, of which the last varies fastest.
    pub vary: Vec<Range>,
    /// The columns. With none, those that the expressions name, or else the mover's result.
    pub show: Vec<Column>,
    /// Only the rows for which this is true are kept.
    pub filter: Option<String>,
    /// A conjecture. Only the rows for which it is false are listed.
    pub check: Option<String>,
    /// Whether the rows are only counted.
    pub count: bool,
    /// What is added up in place of listing the rows.
    pub sum: Option<String>,
    /// The position, or the terms of a sum; none for the start.
    pub at: Vec<String>,
    /// Who moves first.
    pub first: Player,
    /// The conventions of a match, round by round. The first is that of `best`, `remoteness` and `margin`.
    /// With none, play is normal.
    pub plays: Vec<Play>,
    /// The match whose `winner` is a column. A range named `rounds` replaces its number of rounds.
    pub contest: Option<Match>,
}

impl Experiment {
    /// Its parts as text, but for the name of a file of graphs.
    pub(super) fn spelled(&self) -> Vec<String> {
        let Self { vary, show, filter, check, count, sum, at, first, plays, contest } = self;
        let ranges = vary.iter().map(|range| match range {
            Range::Integers { name, ends: [first, last] } => format!("{name}={first}..{last}"),
            Range::Graphs(_) => range.name().to_owned(),
        });
        let show = show.iter().map(|it| it.name().to_owned());
        let contest = contest.map(|it| (it.rounds, it.next as u8, it.decide as u8));
        let plays: Vec<u8> = plays.iter().map(|&it| it as u8).collect();
        let rest =
            format!("{filter:?} {check:?} {count} {sum:?} {at:?} {first} {plays:?} {contest:?}");
        ranges.chain(show).chain([rest]).collect()
    }
}

/// A name, and what it runs over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Range {
    /// Integers, with both ends included.
    Integers {
        /// Anything that [`Definition::set`](crate::Definition::set) takes, `rounds`, or a name that a setting uses.
        name: String,
        /// The first and the last, as expressions that may use the names of earlier ranges.
        ends: [String; 2],
    },
    /// The field `graph`, over the graphs of a graph6 file. In an expression it is their number, from 1.
    Graphs(PathBuf),
}

impl Range {
    /// The integers from `first` to `last`.
    pub fn new(name: &str, first: impl fmt::Display, last: impl fmt::Display) -> Self {
        Self::Integers { name: name.to_owned(), ends: [first.to_string(), last.to_string()] }
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Integers { name, .. } => name,
            Self::Graphs(_) => "graph",
        }
    }
}

/// What a table can say of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The mover's result in normal play.
    Normal,
    /// The same in misère play.
    Misere,
    /// Whether the mover can force a win.
    CanWin,
    /// Whether the mover can force a loss.
    CanLose,
    /// A best move.
    Best,
    /// The moves to the end, if the winner hurries and the loser stalls.
    Remoteness,
    /// The mover's points minus the opponent's.
    Margin,
    /// The Grundy value.
    Grundy,
    /// The genus.
    Genus,
    /// The canonical form.
    Value,
    /// Who wins normal play: `L`, `R`, `N` or `P`.
    Class,
    /// The temperature.
    Temperature,
    /// Who takes the match.
    Winner,
}

/// How a column's cells are held, and what they are good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Integer,
    Truth,
    /// One of a few words, the most usual first.
    Choice(&'static [&'static str]),
    Text,
}

impl Column {
    pub(super) const ALL: [Self; 13] = [
        Self::Normal,
        Self::Misere,
        Self::CanWin,
        Self::CanLose,
        Self::Best,
        Self::Remoteness,
        Self::Margin,
        Self::Grundy,
        Self::Genus,
        Self::Value,
        Self::Class,
        Self::Temperature,
        Self::Winner,
    ];

    /// Its name in a heading or an expression.
    pub fn name(self) -> &'static str {
        self.describe().0
    }

    pub(super) fn sort(self) -> Sort {
        self.describe().1
    }

    fn describe(self) -> (&'static str, Sort) {
        let result = Sort::Choice(&["win", "lose", "draw", "unknown"]);
        match self {
            Self::Normal => ("normal", result),
            Self::Misere => ("misere", result),
            Self::CanWin => ("can_win", Sort::Truth),
            Self::CanLose => ("can_lose", Sort::Truth),
            Self::Best => ("best", Sort::Text),
            Self::Remoteness => ("remoteness", Sort::Integer),
            Self::Margin => ("margin", Sort::Integer),
            Self::Grundy => ("grundy", Sort::Integer),
            Self::Genus => ("genus", Sort::Text),
            Self::Value => ("value", Sort::Text),
            Self::Class => ("class", Sort::Choice(&["N", "L", "R", "P"])),
            Self::Temperature => ("temperature", Sort::Text),
            Self::Winner => ("winner", Sort::Choice(&["first", "second", "draw"])),
        }
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase().replace('è', "e").replace('-', "_");
        let column = Self::ALL.into_iter().find(|it| it.name() == name);
        column.ok_or_else(|| Error::unknown("column", text, &Self::ALL.map(Self::name)))
    }
}
