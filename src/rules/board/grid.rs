//! A board as people write and see it.

use std::fmt::{self, Display, Formatter, Write};
use std::iter::repeat_n;

use indexmap::{IndexMap, IndexSet};
use unicode_width::UnicodeWidthChar;

use super::picture::Picture;
use crate::base::{Error, Result, count, list, quoted};

pub(super) const MOST_CELLS: usize = 256;

pub(super) const EMPTY: char = '.';
pub(super) const WALL: char = '#';
/// What lies beyond the edge.
pub(super) const BEYOND: char = '$';

/// A rectangle of symbols, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) cells: Vec<char>,
}

impl Grid {
    /// The board that a picture shows, if its pieces are among `pieces`.
    pub(super) fn new(picture: &Picture, pieces: &IndexSet<char>) -> Result<Self> {
        let (rows, cols) = (picture.rows.len(), picture.rows.first().map_or(0, Vec::len));
        let mut cells = Vec::new();
        for (number, row) in (1..).zip(&picture.rows) {
            for run in row {
                let blame = |error| picture.blame(&run.atoms[0], error);
                let symbol = run.atoms[0].symbol().filter(|&it| it != BEYOND && !run.starred);
                let symbol = symbol.ok_or_else(|| {
                    blame(Error::input("a position says exactly what is in each cell"))
                        .help("`?`, `$`, `[…]` and `*` belong in moves and ends")
                })?;
                if symbol.is_alphanumeric() && !pieces.contains(&symbol) {
                    let names: Vec<String> =
                        pieces.iter().chain(&['.', '#']).map(ToString::to_string).collect();
                    return Err(blame(Error::unknown("piece", &symbol.to_string(), &names)));
                }
                cells.push(symbol);
            }
            if row.len() != cols {
                let length = count(row.len() as u64, "cell");
                let error =
                    Error::input(format!("row {number} has {length}, but row 1 has {cols}"))
                        .help("make the rows equally long; `#` fills a gap");
                return Err(picture.blame(&row[0].atoms[0], error));
            }
        }
        allow(rows, cols)?;
        Ok(Self { rows, cols, cells })
    }

    /// A board that is written as it is shown, which is read without a picture.
    pub(super) fn plain(text: &str, pieces: &IndexSet<char>) -> Option<Self> {
        let (cols, mut cells) =
            (text.find('|').unwrap_or(text.len()), Vec::with_capacity(text.len()));
        for row in text.split('|') {
            (row.len() == cols && cols > 0).then_some(())?;
            cells.extend(row.chars());
        }
        let is_symbol = |it: &char| {
            [EMPTY, WALL].contains(it)
                || it.is_ascii_alphabetic() && pieces.iter().any(|piece| piece == it)
        };
        (cells.len() <= MOST_CELLS && cells.iter().all(is_symbol)).then(|| Self {
            rows: cells.len() / cols,
            cols,
            cells,
        })
    }

    /// This one, repeated from the top left to a size.
    pub(super) fn tiled(&self, [rows, cols]: [usize; 2]) -> Result<Self> {
        allow(rows, cols)?;
        if self.cells.is_empty() {
            return Err(Error::input("`start` is empty, so it cannot fill a size")
                .help(format!("{} gives an empty board", quoted("start: \".\""))));
        }
        let [rows, cols] = if rows * cols == 0 { [0, 0] } else { [rows, cols] };
        let cell =
            |at: usize| self.cells[at / cols % self.rows * self.cols + at % cols % self.cols];
        Ok(Self { rows, cols, cells: (0..rows * cols).map(cell).collect() })
    }

    /// The board on several lines, with the letters of its columns and the numbers of its rows.
    pub(super) fn drawn(&self) -> String {
        let width = |symbol: char| symbol.width().unwrap_or(1);
        let widest = self.cells.iter().map(|&it| width(it)).max().unwrap_or(0);
        let column = 1 + widest.max(letters(self.cols.saturating_sub(1)).count());
        let margin = self.rows.max(1).ilog10() as usize + 1;
        let mut text = String::with_capacity((self.rows + 1) * (margin + 1 + self.cols * column));
        let pad = |text: &mut String, spaces| text.extend(repeat_n(' ', spaces));
        pad(&mut text, margin);
        for head in (0..self.cols).map(letters) {
            pad(&mut text, column - head.clone().count());
            text.extend(head);
        }
        for (number, row) in (1..).zip(self.lines()) {
            let _ = write!(text, "\n{number:>margin$}");
            for &symbol in row {
                pad(&mut text, column - width(symbol));
                text.push(symbol);
            }
        }
        text
    }

    /// What a move to `after` does: "move a1 to c1, clear b1".
    pub(super) fn change_to(&self, after: &Self) -> String {
        let (old, new) = (&self.cells, &after.cells);
        let changed: Vec<usize> = (0..old.len()).filter(|&at| old[at] != new[at]).collect();
        let holding = |cells: &[char], symbol| -> Vec<usize> {
            changed.iter().copied().filter(|&at| cells[at] == symbol).collect()
        };
        let (mut phrases, mut told) = (Vec::new(), Vec::new());
        for piece in changed.iter().map(|&at| old[at]).filter(|it| it.is_alphanumeric()) {
            if let (&[from], &[to]) = (&holding(old, piece)[..], &holding(new, piece)[..]) {
                phrases.push(format!("move {} to {}", self.name(from), self.name(to)));
                told.extend([to].into_iter().chain((new[from] == EMPTY).then_some(from)));
            }
        }
        let mut written = IndexMap::<char, Vec<String>>::new();
        for &at in changed.iter().filter(|at| !told.contains(at)) {
            written.entry(new[at]).or_default().push(self.name(at));
        }
        phrases.extend(written.into_iter().map(|(symbol, cells)| match symbol {
            EMPTY => format!("clear {}", list(cells)),
            WALL => format!("fill {}", list(cells)),
            piece => format!("put {piece} on {}", list(cells)),
        }));
        if phrases.is_empty() { "pass".to_owned() } else { phrases.join(", ") }
    }

    fn name(&self, cell: usize) -> String {
        letters(cell % self.cols).chain((cell / self.cols + 1).to_string().chars()).collect()
    }

    fn lines(&self) -> impl Iterator<Item = &[char]> {
        self.cells.chunks(self.cols.max(1))
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(self.cells.len() + self.rows);
        self.lines().for_each(|row| text.extend(row.iter().chain(&['|'])));
        text.pop();
        f.write_str(&text)
    }
}

fn allow(rows: usize, cols: usize) -> Result<()> {
    if rows.saturating_mul(cols) <= MOST_CELLS {
        return Ok(());
    }
    let message = format!("a board of {rows} by {cols} is over the limit of {MOST_CELLS} cells");
    Err(Error::input(message).help("use a smaller board"))
}

/// A column's name, as in a spreadsheet: a to z, then aa.
fn letters(col: usize) -> impl Iterator<Item = char> + Clone {
    let first = col.checked_sub(26).map(|later| later / 26);
    first.into_iter().chain([col % 26]).filter_map(|at| ('a'..='z').nth(at))
}
