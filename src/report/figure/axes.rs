//! The frame of a chart: two axes of integers, and a legend.

#![allow(clippy::cast_precision_loss, reason = "numbers become pixels")]

use std::ops::Range;

use super::canvas::{Anchor, Canvas, FONT_SIZE, INK, MARGIN, width};
use crate::base::grouped;

pub(super) const TOP: f64 = 112.0;

/// Each integer from `low` to `high` has an equal share of some pixels, which may run backwards.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) low: i64,
    pub(super) high: i64,
    pub(super) pixels: Range<f64>,
}

impl Axis {
    /// Where the share of an integer begins.
    pub(super) fn at(&self, value: i128) -> f64 {
        let share =
            (value - i128::from(self.low)) as f64 / (self.high.abs_diff(self.low) as f64 + 1.0);
        self.pixels.start + (self.pixels.end - self.pixels.start) * share.clamp(0.0, 1.0)
    }

    /// The widest of its labels.
    pub(super) fn label_width(low: i64, high: i64) -> f64 {
        width(&label(low), FONT_SIZE).max(width(&label(high), FONT_SIZE))
    }

    /// Round numbers that are at least `gap` pixels apart, each with its middle.
    pub(super) fn ticks(&self, gap: f64) -> impl Iterator<Item = (i64, f64)> {
        let unit = (self.pixels.end - self.pixels.start).abs()
            / (self.high.abs_diff(self.low) as f64 + 1.0);
        let step = i128::from(round(|step| step as f64 * unit >= gap));
        let all = (i128::from(self.low).div_euclid(step)..).map(move |it| it * step);
        let within =
            all.skip_while(|&it| it < self.low.into()).take_while(|&it| it <= self.high.into());
        within
            .filter_map(|it| Some((i64::try_from(it).ok()?, self.at(it).midpoint(self.at(it + 1)))))
    }

    /// Draws it across, at a height, and gives the height at which its text ends.
    pub(super) fn draw_across(&self, canvas: &mut Canvas, name: &str, y: f64) -> f64 {
        let Range { start, end } = self.pixels;
        canvas.line(&[[start, y], [end, y]], INK, 1.0);
        for (value, x) in self.ticks(Self::label_width(self.low, self.high) + 24.0) {
            canvas.line(&[[x, y], [x, y + 5.0]], INK, 1.0);
            canvas.text(&label(value), ([x, y + 18.0], Anchor::Middle), INK, FONT_SIZE);
        }
        canvas.text(name, ([start.midpoint(end), y + 42.0], Anchor::Middle), INK, FONT_SIZE);
        y + 42.0
    }

    /// Draws it upwards, with its name above it.
    pub(super) fn draw_up(
        &self,
        canvas: &mut Canvas,
        name: &str,
        x: f64,
        label: impl Fn(i64) -> String,
    ) {
        canvas.line(&[[x, self.pixels.start], [x, self.pixels.end]], INK, 1.0);
        for (value, y) in self.ticks(36.0) {
            canvas.line(&[[x - 5.0, y], [x, y]], INK, 1.0);
            canvas.text(&label(value), ([x - 10.0, y], Anchor::End), INK, FONT_SIZE);
        }
        canvas.text(name, ([MARGIN, TOP - 24.0], Anchor::Start), INK, FONT_SIZE);
    }
}

pub(super) fn label(value: i64) -> String {
    format!("{}{}", if value < 0 { "−" } else { "" }, grouped(value.unsigned_abs()))
}

/// The least of 1, 2, 5, 10, 20, … that is large enough.
pub(super) fn round(is_enough: impl Fn(u64) -> bool) -> u64 {
    let mut round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    round.find(|&step| is_enough(step)).unwrap_or(10_u64.pow(19))
}

/// Names with their colours, in a row above the chart that ends at `right`.
pub(super) fn legend<'a>(
    canvas: &mut Canvas,
    entries: impl DoubleEndedIterator<Item = (&'a str, &'a str)>,
    mut right: f64,
) {
    let y = TOP - 24.0;
    for (name, colour) in entries.rev() {
        right -= width(name, FONT_SIZE);
        canvas.text(name, ([right, y], Anchor::Start), INK, FONT_SIZE);
        canvas.boxes([[right - 18.0, y - 6.0, 12.0, 12.0]], colour);
        right -= 36.0;
    }
}
