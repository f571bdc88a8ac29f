//! A board as people write and see it.

use std::fmt::{self, Display, Formatter};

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
        let column = 1 + widest.max(letters(self.cols.saturating_sub(1)).len());
        let margin = self.rows.to_string().len();
        let heads = (0..self.cols).map(|col| format!("{:>column$}", letters(col)));
        let mut lines = vec![" ".repeat(margin) + &heads.collect::<Vec<_>>().concat()];
        for (number, row) in (1..).zip(self.lines()) {
            let cells = row.iter().map(|&it| format!("{}{it}", " ".repeat(column - width(it))));
            lines.push(format!("{number:>margin$}{}", cells.collect::<Vec<_>>().concat()));
        }
        lines.join("\n")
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
        format!("{}{}", letters(cell % self.cols), cell / self.cols + 1)
    }

    fn lines(&self) -> impl Iterator<Item = &[char]> {
        self.cells.chunks(self.cols.max(1))
    }
}

impl Display for Grid {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().map(String::from_iter).collect::<Vec<_>>().join("|"))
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
fn letters(col: usize) -> String {
    let first = col.checked_sub(26).map(|later| later / 26);
    first.into_iter().chain([col % 26]).filter_map(|at| ('a'..='z').nth(at)).collect()
}
