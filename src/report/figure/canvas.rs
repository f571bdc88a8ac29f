//! Writing SVG.

use unicode_width::UnicodeWidthStr;

use super::Figure;
use crate::report::layout::{inert, shortened};
use crate::report::partizan::LONGEST_CELL;

/// From the top left corner, in pixels.
pub(super) type Point = [f64; 2];

/// Okabe and Ito's blue, vermilion and yellow, which colour-blind readers tell apart.
pub(super) const BLUE: &str = "#0072b2";
pub(super) const RED: &str = "#d55e00";
pub(super) const YELLOW: &str = "#f0e442";
pub(super) const PALE: &str = "#ececec";
pub(super) const INK: &str = "#222";
pub(super) const GREY: &str = "#999";

pub(super) const FONT_SIZE: f64 = 13.0;
pub(super) const MARGIN: f64 = 24.0;

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub(super) struct Canvas {
    elements: Vec<String>,
}

impl Canvas {
    pub(super) fn line(&mut self, points: &[Point], colour: &str, width: f64) {
        self.shape(
            "polyline",
            points,
            &format!(r#"fill="none" stroke="{colour}" stroke-width="{width}""#),
        );
    }

    pub(super) fn dotted(&mut self, points: &[Point]) {
        self.shape(
            "polyline",
            points,
            &format!(r#"fill="none" stroke="{GREY}" stroke-dasharray="1 4""#),
        );
    }

    pub(super) fn area(&mut self, points: &[Point], colour: &str) {
        self.shape("polygon", points, &format!(r#"fill="{colour}""#));
    }

    /// Boxes by their corners and sizes. Those that follow each other along a row are drawn as one.
    pub(super) fn boxes(&mut self, boxes: impl IntoIterator<Item = [f64; 4]>, colour: &str) {
        let mut joined: Vec<[f64; 4]> = Vec::new();
        for next @ [x, y, width, _] in boxes {
            match joined.last_mut() {
                Some(last)
                    if (last[1] - y).abs() < 0.01
                        && (last[0]..last[0] + last[2] + 0.01).contains(&x) =>
                {
                    last[2] = x + width - last[0];
                }
                _ => joined.push(next),
            }
        }
        let path = joined.iter().map(|[x, y, width, height]| {
            // Rounded by their edges, so that neighbours meet.
            format!("M{x:.1} {y:.1}H{:.1}V{:.1}H{x:.1}z", x + width, y + height)
        });
        let path: String = path.collect();
        self.elements
            .push(format!(r#"<path d="{path}" fill="{colour}" shape-rendering="crispEdges"/>"#));
    }

    pub(super) fn dots(&mut self, dots: impl Iterator<Item = Point>, colour: &str, size: f64) {
        let path: Vec<String> = dots.map(|[x, y]| format!("M{x:.1} {y:.1}h0")).collect();
        self.elements.push(format!(
            r#"<path d="{}" stroke="{colour}" stroke-width="{size}"/>"#,
            path.concat()
        ));
    }

    /// A rounded box. Its border is heavy, dashed or neither.
    pub(super) fn card(
        &mut self,
        [x, y, width, height]: [f64; 4],
        colour: &str,
        border: (bool, bool),
    ) {
        let border = match border {
            (true, _) => r#" stroke-width="2.2""#,
            (_, true) => r#" stroke-dasharray="4 3""#,
            _ => r#" stroke-width="0.7""#,
        };
        self.elements.push(format!(
            r##"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="5" fill="{colour}" stroke="#555"{border}/>"##
        ));
    }

    /// A Bézier curve, a line on from it, and a head. A pointer that rests on it shows its `name`.
    pub(super) fn arrow(&mut self, points: [Point; 5], (colour, width): (&str, f64), name: &str) {
        let [.., guide, before, tip] = points;
        let from = if (before[0] - tip[0]).abs() > 1.0 { before } else { guide };
        let angle = (tip[1] - from[1]).atan2(tip[0] - from[0]);
        let barb =
            |turn: f64| [tip[0] - 7.0 * (angle + turn).cos(), tip[1] - 7.0 * (angle + turn).sin()];
        let spelled = |[x, y]: Point| format!("{x:.1} {y:.1}");
        let ([start, out, into, near, end], [one, other]) =
            (points.map(spelled), [-0.4, 0.4].map(barb).map(spelled));
        self.elements.push(format!(
            r#"<path d="M{start}C{out} {into} {near}L{end}M{one}L{end}L{other}" fill="none" stroke="{colour}" stroke-width="{width}"><title>{}</title></path>"#,
            escaped(name)
        ));
    }

    /// Text whose middle is at the height of `at`.
    pub(super) fn text(
        &mut self,
        text: &str,
        ([x, y], anchor): (Point, Anchor),
        colour: &str,
        size: f64,
    ) {
        let (y, anchor) = (y + 0.35 * size, ["start", "middle", "end"][anchor as usize]);
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">{}</text>"#,
            escaped(text)
        ));
    }

    /// A line of text that keeps its columns.
    pub(super) fn code(&mut self, text: &str, [x, y]: Point, size: f64) {
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{:.1}" fill="{INK}" font-size="{size}" font-family="DejaVu Sans Mono, monospace" xml:space="preserve">{}</text>"#,
            y + 0.35 * size,
            escaped(text)
        ));
    }

    /// Adds a title and a line under it to a `kind` of figure, which reaches as far as a corner.
    pub(super) fn titled(
        mut self,
        kind: &str,
        [title, about]: [&str; 2],
        [mut right, bottom]: Point,
    ) -> Figure {
        let title = shortened(title, LONGEST_CELL + 1);
        for (text, y, size) in [(&*title, MARGIN + 6.0, 16.0), (about, MARGIN + 30.0, FONT_SIZE)] {
            self.text(text, ([MARGIN, y], Anchor::Start), INK, size);
            right = right.max(MARGIN + width(text, size));
        }
        self.finish([right + MARGIN, bottom + MARGIN], &format!("{kind} of {title}; {about}"))
    }

    /// `title` is what a screen reader says.
    fn finish(self, [width, height]: Point, title: &str) -> Figure {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" role="img" font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round" stroke-linecap="round">
<title>{}</title>
<rect width="100%" height="100%" fill="white"/>
{}
</svg>
"#,
            escaped(title),
            self.elements.join("\n")
        );
        Figure { svg, size: [width, height].map(whole) }
    }

    fn shape(&mut self, element: &str, points: &[Point], style: &str) {
        let points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        self.elements.push(format!(r#"<{element} points="{}" {style}/>"#, points.join(" ")));
    }
}

/// About how wide text is, and no less if it is a number.
pub(super) fn width(text: &str, size: f64) -> f64 {
    0.64 * size * f64::from(u32::try_from(text.width()).unwrap_or(u32::MAX))
}

/// XML has no way to write a control character, U+FFFE or U+FFFF.
fn escaped(text: &str) -> String {
    let text = inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[allow(clippy::cast_precision_loss, reason = "nothing that is drawn is counted in quadrillions")]
pub(super) fn real(count: usize) -> f64 {
    count as f64
}

#[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub(super) fn whole(length: f64) -> u32 {
    length.round() as u32
}
