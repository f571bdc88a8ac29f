//! Drawing a table: a scatter if one name varies, and a map if two do.

#![allow(clippy::cast_precision_loss, reason = "numbers become pixels and colours")]

use std::collections::BTreeMap;

use super::Figure;
use super::axes::{Axis, TOP, label, legend};
use super::bins::Bins;
use super::canvas::{Anchor, BLUE, Canvas, FONT_SIZE, INK, MARGIN, PALE, RED, YELLOW, width};
use crate::base::{Error, Result, count};
use crate::study::table::Sort;
use crate::study::{Cell, Rows, Table, Totals};

/// Stops of viridis (van der Walt and Smith), which keeps its order for colour-blind readers.
const VIRIDIS: [[f64; 3]; 5] =
    [[68., 1., 84.], [59., 82., 139.], [33., 145., 140.], [94., 201., 98.], [253., 231., 37.]];
const SHADES: u8 = 48;

/// In pixels.
const SIDE: f64 = 512.0;

/// Gathers the rows of a [`Table`] for a [`Figure`]. However many there are, it holds only what can be seen.
pub struct Chart<'a> {
    table: &'a Table,
    is_map: bool,
    /// The column that is drawn, and its words unless it is of integers.
    column: usize,
    words: Option<&'static [&'static str]>,
    bins: Bins,
}

impl<'a> Chart<'a> {
    /// It draws the first column that is not of text, and fails if there is none.
    pub fn new(table: &'a Table) -> Result<Self> {
        let (varied, others) = table.columns().split_at(table.experiment.vary.len());
        if varied.len() > 2 || varied.iter().any(|it| it.sort != Sort::Integer) {
            return Err(Error::input("a plot needs one or two ranges of integers")
                .help("fix the others with --set"));
        }
        let Some(column) = others.iter().position(|it| it.sort != Sort::Text) else {
            return Err(Error::input("the table has no column to plot").help(
                "leave out --count and --sum, and show one such as `can_win`, `class` or `grundy`",
            ));
        };
        let words = match others[column].sort {
            Sort::Truth => Some(&["true", "false"][..]),
            Sort::Choice(words) => Some(words),
            _ => None,
        };
        let is_map = varied.len() == 2;
        let bins = Bins::new(if is_map && words.is_none() { 256 } else { 512 });
        Ok(Self { table, is_map, column: varied.len() + column, words, bins })
    }

    /// Adds some rows. Those without a value are left blank.
    pub fn add(&mut self, rows: &Rows) {
        let number = |cell| match cell {
            Cell::Integer(integer) => Some(integer),
            Cell::Truth(truth) => Some(i64::from(!truth)),
            Cell::Word(word) => (0..).zip(self.words?).find(|it| *it.1 == word).map(|it| it.0),
            _ => None,
        };
        for cells in rows.iter() {
            let mut point = [None; 3];
            for (at, cell) in cells.enumerate().take(self.column + 1) {
                point[if at == self.column { 2 } else { at.min(2) }] = number(cell);
            }
            if let [Some(x), y, Some(value)] = point {
                self.bins.add([x, y.filter(|_| self.is_map).unwrap_or(value)], value);
            }
        }
    }

    /// The drawing of the rows that have been added.
    pub fn figure(&self, totals: &Totals) -> Figure {
        let ([[left, right], [low, high]], names) = (self.bins.extent(), self.table.columns());
        let words = self.words.filter(|_| !self.is_map);
        let (low, high) = words.map_or((low, high), |it| (0, it.len().cast_signed() as i64 - 1));
        let text = |value: i64| {
            words.map_or(label(value), |it| it[usize::try_from(value).unwrap_or(0)].to_owned())
        };
        let edge = MARGIN
            + 10.0
            + words.map_or(Axis::label_width(low, high), |_| width("unknown", FONT_SIZE));
        let [breadth, height] = if self.is_map {
            [SIDE; 2]
        } else {
            [1.5 * SIDE, if words.is_some() { 160.0 } else { 384.0 }]
        };
        let across = Axis { low: left, high: right, pixels: edge..edge + breadth };
        let up = Axis { low, high, pixels: TOP + height..TOP };

        let (mut canvas, mut end) =
            (Canvas::default(), edge + breadth + Axis::label_width(left, right) / 2.0);
        let (name, mut about) = (&names[self.column].name, String::new());
        match (self.is_map, self.words) {
            (false, _) => self.scatter(&mut canvas, [&across, &up]),
            (true, Some(words)) => self.map(&mut canvas, [&across, &up], words),
            (true, None) => end = self.heat_map(&mut canvas, [&across, &up], name),
        }
        if self.is_map && self.bins.are_shared() {
            about = format!(
                "; each spot is {} of several",
                if self.words.is_some() { "the rarest" } else { "the mean" }
            );
        }
        up.draw_up(&mut canvas, if self.is_map { &names[1].name } else { name }, edge, text);
        let bottom = across.draw_across(&mut canvas, &names[0].name, TOP + height);
        let filter = self
            .table
            .experiment
            .filter
            .as_ref()
            .map_or(String::new(), |it| format!(" where {it}"));
        let state = if totals.unfinished > 0 { "; not finished" } else { "" };
        let about = format!("{name} in {}{filter}{about}{state}", count(totals.listed, "row"));
        canvas.titled("Table", [self.table.title(), &about], [end, bottom])
    }

    /// Each bin's box, which is no less than `least` pixels each way, and its values.
    fn spots(&self, axes: [&Axis; 2], least: f64) -> impl Iterator<Item = ([f64; 4], i64, f64)> {
        self.bins.iter().map(move |(spans, greatest, mean)| {
            let [[x, breadth], [y, height]] = [0, 1].map(|it| {
                let [one, other] = spans[it].map(|end| axes[it].at(end));
                let size = (one - other).abs().max(least);
                [one.midpoint(other) - size / 2.0, size]
            });
            ([x, y, breadth, height], greatest, mean)
        })
    }

    fn scatter(&self, canvas: &mut Canvas, axes: [&Axis; 2]) {
        let size = if self.bins.len() < 400 {
            7.0
        } else if self.bins.len() < 20_000 {
            3.0
        } else {
            2.0
        };
        canvas.dots(
            self.spots(axes, 0.0)
                .map(|([x, y, breadth, height], ..)| [x + breadth / 2.0, y + height / 2.0]),
            BLUE,
            size,
        );
    }

    /// The usual result is pale, and the rarer ones are drawn over it.
    fn map(&self, canvas: &mut Canvas, axes: [&Axis; 2], words: &[&str]) {
        let mut used = Vec::new();
        for (code, (word, colour)) in (0..).zip(words.iter().zip([PALE, BLUE, RED, YELLOW])) {
            let spots =
                self.spots(axes, if code == 0 { 0.0 } else { 1.5 }).filter(|it| it.1 == code);
            let mut spots = spots.map(|it| it.0).peekable();
            used.extend(spots.peek().map(|_| (*word, colour)));
            canvas.boxes(spots, colour);
        }
        legend(canvas, used.into_iter(), axes[0].pixels.end);
    }

    /// Gives where its scale ends.
    #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "shades are few")]
    fn heat_map(&self, canvas: &mut Canvas, axes: [&Axis; 2], name: &str) -> f64 {
        let ([low, high], mut shades) = (self.bins.values(), BTreeMap::<u8, Vec<[f64; 4]>>::new());
        let shade = |value: f64| {
            (f64::from(SHADES) * (value - low as f64) / (high.abs_diff(low).max(1) as f64)).round()
                as u8
        };
        self.spots(axes, 0.0)
            .for_each(|(spot, _, mean)| shades.entry(shade(mean)).or_default().push(spot));

        let x = axes[0].pixels.end + 44.0 + Axis::label_width(low, high);
        let (scale, steps) = (
            Axis { low, high, pixels: axes[1].pixels.clone() },
            high.abs_diff(low).min(SHADES.into()),
        );
        for step in 0..=steps {
            let (height, value) = (
                SIDE / (steps + 1) as f64,
                low as f64 + high.abs_diff(low) as f64 * step as f64 / steps.max(1) as f64,
            );
            shades.entry(shade(value)).or_default().push([
                x,
                TOP + SIDE - height * (step + 1) as f64,
                16.0,
                height,
            ]);
        }
        for (shade, spots) in shades {
            let place = 4.0 * f64::from(shade) / f64::from(SHADES);
            let (stop, part) = ((place as usize).min(3), place - place.floor().min(3.0));
            let [red, green, blue] = [0, 1, 2]
                .map(|it| (VIRIDIS[stop][it] * (1.0 - part) + VIRIDIS[stop + 1][it] * part) as u8);
            canvas.boxes(spots, &format!("#{red:02x}{green:02x}{blue:02x}"));
        }
        scale.draw_up(canvas, "", x, label);
        canvas.text(name, ([x + 16.0, TOP - 24.0], Anchor::End), INK, FONT_SIZE);
        x + 16.0
    }
}
