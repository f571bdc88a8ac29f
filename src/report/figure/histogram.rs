//! Drawing the positions of a census by their remoteness or margin.

#![allow(clippy::cast_precision_loss, reason = "numbers become pixels")]

use super::Figure;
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
const TOP: f64 = 112.0;
const BOTTOM: f64 = TOP + 300.0;

impl Figure {
    /// The histogram of a census.
    pub fn histogram(report: &CensusReport) -> Self {
        let (bars, mut canvas) = (merged(&report.counts.histogram, MOST_BARS), Canvas::default());
        let tallest = bars.iter().map(height).max().unwrap_or(1);
        let step = round_step(tallest, 6);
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
        let unit = BREADTH / (high.abs_diff(low) as f64 + 1.0);
        let x = |at: i64| left + unit * at.abs_diff(low) as f64;
        let kinds: [Kind; 3] = [
            ("won", BLUE, |it| it.wins),
            ("lost", RED, |it| it.losses),
            ("drawn", GREY, |it| it.draws),
        ];
        for bar in &bars {
            let gap = (x(bar.to) + unit - x(bar.from)) / 10.0;
            let (from, to, mut below) = (x(bar.from) + gap, x(bar.to) + unit - gap, 0);
            for (_, colour, of) in kinds.iter().filter(|it| it.2(bar) > 0) {
                // A single position still shows.
                let (foot, top) = (y(below), y(below + of(bar)).min(y(below) - 1.0));
                canvas.area(&[[from, foot], [from, top], [to, top], [to, foot]], colour);
                below += of(bar);
            }
        }
        canvas.line(&[[left, BOTTOM], [left + BREADTH, BOTTOM]], INK, 1.0);
        let digits = low.to_string().len().max(high.to_string().len()) as u64;
        let step = i128::from(round_step(high.abs_diff(low), 48 / (digits + 2)));
        let ticks =
            (i128::from(low).div_euclid(step)..).map_while(|it| i64::try_from(it * step).ok());
        for at in ticks.skip_while(|&it| it < low).take_while(|&it| it <= high) {
            let (x, label) = (x(at) + unit / 2.0, at.to_string().replace('-', "−"));
            canvas.line(&[[x, BOTTOM], [x, BOTTOM + 5.0]], INK, 1.0);
            canvas.text(&label, ([x, BOTTOM + 18.0], Anchor::Middle), INK, FONT_SIZE);
        }
        canvas.text(
            report.measure(),
            ([left + BREADTH / 2.0, BOTTOM + 42.0], Anchor::Middle),
            INK,
            FONT_SIZE,
        );
        canvas.text("positions", ([MARGIN, TOP - 24.0], Anchor::Start), INK, FONT_SIZE);

        let (mut right, y) = (left + BREADTH, TOP - 24.0);
        for (name, colour, _) in
            kinds.iter().rev().filter(|it| bars.iter().any(|bar| it.2(bar) > 0))
        {
            right -= width(name, FONT_SIZE);
            canvas.text(name, ([right, y], Anchor::Start), INK, FONT_SIZE);
            canvas.area(
                &[[-18.0, -6.0], [-6.0, -6.0], [-6.0, 6.0], [-18.0, 6.0]]
                    .map(|it| [right + it[0], y + it[1]]),
                colour,
            );
            right -= 36.0;
        }
        let positions = count(report.counts.positions, "position");
        let about = match report.counts.positions - bars.iter().map(height).sum::<u64>() {
            0 => format!("{positions} in {} play, for the player to move", report.play),
            rest => format!(
                "{positions} in {} play, for the player to move; {} have no winner",
                report.play,
                grouped(rest)
            ),
        };
        canvas.titled(
            "Census",
            [&report.subject.to_string(), &about],
            [left + BREADTH, BOTTOM + 42.0],
        )
    }
}

/// The least of 1, 2, 5, 10, 20, … that covers `span` in so many steps.
fn round_step(span: u64, steps: u64) -> u64 {
    let mut round = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    round.find(|&step| span.div_ceil(step) <= steps).unwrap_or(10_u64.pow(19))
}
