//! A table for a person: aligned columns, or a grid if two names vary.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use crate::report::layout::inert;
use crate::report::partizan::LONGEST_CELL;
use crate::study::table::Sort;
use crate::study::{Cell, Rows, Table};

/// Rows are held, so that their columns can be aligned, until there are so many or this much time has gone.
const MOST_HELD: usize = 1 << 12;
const PATIENCE: Duration = Duration::from_secs(1);

/// In characters.
const WIDEST_GRID: usize = 200;

pub(super) struct Terminal {
    /// Not yet written. The first row is that of the headings.
    held: Vec<Vec<String>>,
    /// Each column's width, and whether it is of numbers.
    columns: Vec<(usize, bool)>,
    may_be_grid: bool,
    has_begun: bool,
    began: Instant,
}

impl Terminal {
    pub(super) fn new(table: &Table) -> Self {
        let (columns, experiment) = (table.columns(), &table.experiment);
        Self {
            held: vec![table.headings().map(inert).collect()],
            columns: columns.iter().map(|it| (0, it.sort == Sort::Integer)).collect(),
            may_be_grid: matches!(columns, [one, other, _] if [one.sort, other.sort] == [Sort::Integer; 2])
                && experiment.vary.len() == 2
                && experiment.filter.is_none()
                && !table.lists().1,
            has_begun: false,
            began: Instant::now(),
        }
    }

    pub(super) fn rows(&mut self, out: &mut dyn Write, rows: &Rows) -> io::Result<()> {
        let text = |cell| match cell {
            Cell::Game(game) => format!("{game:.LONGEST_CELL$}"),
            Cell::Text(text) => inert(text),
            Cell::Missing => "-".to_owned(),
            _ => cell.to_string(),
        };
        self.held.extend(rows.iter().map(|cells| cells.map(text).collect()));
        let is_due =
            self.held.len() > MOST_HELD || !self.may_be_grid && self.began.elapsed() > PATIENCE;
        if !rows.is_empty() && (self.has_begun || is_due) { self.flush(out) } else { Ok(()) }
    }

    /// Says whether anything has been written.
    pub(super) fn end(&mut self, out: &mut dyn Write) -> io::Result<bool> {
        if !self.has_begun && self.held.len() > 1 {
            if let Some(grid) = self.grid() {
                writeln!(out, "{}\n", self.held[0][2])?;
                (self.columns, self.held) = (vec![(0, true); grid[0].len()], grid);
            }
            self.flush(out)?;
        }
        Ok(self.has_begun)
    }

    fn grid(&self) -> Option<Vec<Vec<String>>> {
        let (headings, rows) = self.held.split_first().filter(|_| self.may_be_grid)?;
        let across: BTreeSet<i64> = rows.iter().filter_map(|row| row[1].parse().ok()).collect();
        let across: Vec<String> = across.iter().map(i64::to_string).collect();
        let widest = |at: &String| {
            rows.iter().filter(|it| it[1] == *at).map(|it| it[2].width()).fold(at.len(), usize::max)
        };
        (across.len() < WIDEST_GRID
            && across.iter().map(|it| widest(it) + 2).sum::<usize>() < WIDEST_GRID)
            .then_some(())?;
        let line = |rows: &[Vec<String>]| {
            let cell = |at: &String| {
                rows.iter().find(|it| it[1] == *at).map_or(String::new(), |it| it[2].clone())
            };
            [rows[0][0].clone()].into_iter().chain(across.iter().map(cell)).collect()
        };
        let top = [format!("{} \\ {}", headings[0], headings[1])]
            .into_iter()
            .chain(across.clone())
            .collect();
        Some(
            [top]
                .into_iter()
                .chain(rows.chunk_by(|one, other| one[0] == other[0]).map(line))
                .collect(),
        )
    }

    fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        for row in &self.held {
            self.columns.iter_mut().zip(row).for_each(|(it, cell)| it.0 = cell.width().max(it.0));
        }
        let mut line = String::new();
        for row in self.held.drain(..) {
            line.clear();
            for (cell, &(width, is_number)) in row.iter().zip(&self.columns) {
                let padding = width - cell.width();
                let before = if is_number { padding } else { 0 };
                line.extend(std::iter::repeat_n(' ', 2 + before));
                line.push_str(cell);
                line.extend(std::iter::repeat_n(' ', padding - before));
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        self.has_begun = true;
        Ok(())
    }
}
