//! Drawing the positions of a census by their remoteness or margin.

#![allow(clippy::cast_precision_loss, reason = "numbers become pixels")]

use super::Figure;
use super::axes::{Axis, TOP, legend, round};
use super::canvas::{Anchor, BLUE, Canvas, FONT_SIZE, GREY, INK, MARGIN, RED, width};
use crate::base::{count, grouped};
use crate::report::census::{height, merged};
use crate::solve::census::Bar;
use crate::study::CensusReport;

/// A result's name, its colour, and its share of a bar.
type Kind = (&'static str, &'static str, fn(&Bar) -> u64);

const MOST_BARS: usize = 128;

/// The area of the bars, in pixels.
const BREADTH: f64 = 640.0;
const BOTTOM: f64 = TOP + 300.0;

impl Figure {
    /// The histogram of a census.
    pub fn histogram(report: &CensusReport) -> Self {
        let (bars, mut canvas) = (merged(&report.counts.histogram, MOST_BARS), Canvas::default());
        let tallest = bars.iter().map(height).max().unwrap_or(1);
        let step = round(|step| tallest.div_ceil(step) <= 6);
        let ceiling = tallest.next_multiple_of(step);
        let left = MARGIN + width(&grouped(ceiling), FONT_SIZE) + 10.0;
        let y = |positions: u64| BOTTOM - (BOTTOM - TOP) * positions as f64 / ceiling as f64;
        for positions in (0..=ceiling / step).map(|it| it * step) {
            canvas.line(&[[left, y(positions)], [left + BREADTH, y(positions)]], "#e4e4e4", 1.0);
            canvas.text(
                &grouped(positions),
                ([left - 10.0, y(positions)], Anchor::End),
                INK,
                FONT_SIZE,
            );
        }

        let (low, high) = (bars.first().map_or(0, |it| it.from), bars.last().map_or(0, |it| it.to));
        let across = Axis { low, high, pixels: left..left + BREADTH };
        let kinds: [Kind; 3] = [
            ("won", BLUE, |it| it.wins),
            ("lost", RED, |it| it.losses),
            ("drawn", GREY, |it| it.draws),
        ];
        for bar in &bars {
            let (from, to) = (across.at(bar.from.into()), across.at(i128::from(bar.to) + 1));
            let (from, to, mut below) = (from + (to - from) / 10.0, to - (to - from) / 10.0, 0);
            for (_, colour, of) in kinds.iter().filter(|it| it.2(bar) > 0) {
                // A single position still shows.
                let (foot, top) = (y(below), y(below + of(bar)).min(y(below) - 1.0));
                canvas.area(&[[from, foot], [from, top], [to, top], [to, foot]], colour);
                below += of(bar);
            }
        }
        let bottom = across.draw_across(&mut canvas, report.measure(), BOTTOM);
        canvas.text("positions", ([MARGIN, TOP - 24.0], Anchor::Start), INK, FONT_SIZE);
        let used = kinds.iter().filter(|it| bars.iter().any(|bar| it.2(bar) > 0));
        legend(&mut canvas, used.map(|it| (it.0, it.1)), left + BREADTH);
        let positions = count(report.counts.positions, "position");
        let about = match report.counts.positions - bars.iter().map(height).sum::<u64>() {
            0 => format!("{positions} in {} play, for the player to move", report.play),
            rest => format!(
                "{positions} in {} play, for the player to move; {} have no winner",
                report.play,
                grouped(rest)
            ),
        };
        canvas.titled("Census", [&report.subject.to_string(), &about], [left + BREADTH, bottom])
    }
}
