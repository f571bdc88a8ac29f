//! Drawing a thermograph. As is customary, values grow to the left and both axes have one scale.

use indexmap::IndexSet;

use super::Figure;
use super::canvas::{Anchor, BLUE, Canvas, FONT_SIZE, GREY, INK, MARGIN, Point, RED, width};
use crate::base::Result;
use crate::report::layout::shortened;
use crate::report::partizan::LONGEST_CELL;
use crate::study::Subject;
use crate::theory::{Calculator, Corner, Dyadic, ShortGame, Thermograph};

/// In pixels: from the temperature −1 to the foot of the mast or to 0, and the mast above that.
const RISE: f64 = 280.0;
const MAST: f64 = 60.0;

/// No wall leans further than it rises.
const BREADTH: f64 = 2.0 * RISE + 80.0;
const TOP: f64 = 104.0;
const BOTTOM: f64 = TOP + MAST + RISE;
const LINE: f64 = 18.0;

/// How many rows the labels of values may take, so that they do not touch.
const ROWS: u8 = 3;

/// An integer with more characters is shown by its ends.
const LONGEST_LABEL: usize = 30;

struct Drawing<'a> {
    thermograph: &'a Thermograph,
    canvas: Canvas,
    /// Where the axis of temperatures stands.
    left: f64,
    /// The value in the middle, and the temperatures that [`RISE`] spans.
    centre: Dyadic,
    span: Dyadic,
}

impl Figure {
    /// The thermograph of a game, which may be the value of a position.
    pub fn thermograph(
        game: ShortGame,
        of: Option<&Subject>,
        calculator: &Calculator,
    ) -> Result<Self> {
        let thermograph = &calculator.thermograph(game)?;
        let Thermograph { temperature, mean, left_wall, right_wall } = thermograph;
        let corners = || left_wall.iter().rev().chain(right_wall.iter().rev());
        // The most telling come first, and keep their labels.
        let temperatures: IndexSet<Dyadic> = [*temperature, Dyadic::ZERO]
            .into_iter()
            .chain(corners().map(|it| it.temperature))
            .collect();
        let values: IndexSet<Dyadic> =
            [*mean].into_iter().chain(game.stops()).chain(corners().map(|it| it.value)).collect();
        let widest = temperatures
            .iter()
            .chain(&values)
            .map(|&it| width(&label(it), FONT_SIZE))
            .fold(0.0, f64::max);
        let mut drawing = Drawing {
            thermograph,
            canvas: Canvas::default(),
            left: MARGIN + widest + 10.0,
            centre: (left_wall[0].value + right_wall[0].value).half(),
            span: Dyadic::ONE + Dyadic::ZERO.max(*temperature),
        };
        let stops = game.stops().map(|value| Corner { temperature: Dyadic::ZERO, value });
        drawing.frame(corners().chain(&stops));
        drawing.label_temperatures(temperatures);
        let bottom = drawing.label_values(values);
        drawing.walls();

        let measures = format!("temperature {}, mean {}", label(*temperature), label(*mean));
        let (title, measures) = match of {
            Some(subject) => {
                (subject.to_string(), format!("value {game:.LONGEST_LABEL$}, {measures}"))
            }
            None => (format!("{game:.LONGEST_CELL$}"), measures),
        };
        let corner = [drawing.left + BREADTH + widest / 2.0, bottom];
        Ok(drawing.canvas.titled("Thermograph", [&title, &measures], corner))
    }
}

impl Drawing<'_> {
    fn x(&self, value: Dyadic) -> f64 {
        self.left + BREADTH / 2.0 + RISE * (self.centre - value).ratio(self.span)
    }

    fn y(&self, temperature: Dyadic) -> f64 {
        BOTTOM - RISE * (temperature + Dyadic::ONE).ratio(self.span)
    }

    fn point(&self, corner: &Corner) -> Point {
        [self.x(corner.value), self.y(corner.temperature)]
    }

    /// The axes, the band below 0, and a guide from each corner to both axes.
    fn frame<'a>(&mut self, corners: impl Iterator<Item = &'a Corner>) {
        let (left, right, zero) = (self.left, self.left + BREADTH, self.y(Dyadic::ZERO));
        self.canvas
            .area(&[[left, zero], [right, zero], [right, BOTTOM], [left, BOTTOM]], "#f2f2f2");
        self.canvas.line(&[[left, zero], [right, zero]], GREY, 1.0);
        for corner in corners {
            // Both begin at their axis, so that the dots of guides which overlap do too.
            let [x, y] = self.point(corner);
            self.canvas.dotted(&[[left, y], [x, y]]);
            self.canvas.dotted(&[[x, BOTTOM], [x, y]]);
        }
        self.canvas.line(&[[left, TOP], [left, BOTTOM], [right, BOTTOM]], INK, 1.0);
        self.canvas.text("temperature", ([MARGIN, TOP - LINE], Anchor::Start), INK, FONT_SIZE);
    }

    fn label_temperatures(&mut self, temperatures: IndexSet<Dyadic>) {
        let mut taken: Vec<f64> = Vec::new();
        for temperature in temperatures {
            let y = self.y(temperature);
            if taken.iter().all(|other| (y - other).abs() > FONT_SIZE) {
                taken.push(y);
                self.canvas.line(&[[self.left - 5.0, y], [self.left, y]], INK, 1.0);
                self.canvas.text(
                    &label(temperature),
                    ([self.left - 10.0, y], Anchor::End),
                    INK,
                    FONT_SIZE,
                );
            }
        }
    }

    /// Gives the height at which the text ends.
    fn label_values(&mut self, values: IndexSet<Dyadic>) -> f64 {
        let (mut taken, mut lowest) = (Vec::<(u8, f64, f64)>::new(), BOTTOM);
        for value in values {
            let (text, x) = (label(value), self.x(value));
            let reach = width(&text, FONT_SIZE) / 2.0 + 3.0;
            let is_free =
                |&row: &u8| taken.iter().all(|it| it.0 != row || (x - it.1).abs() > reach + it.2);
            let Some(row) = (1..=ROWS).find(is_free) else { continue };
            let y = BOTTOM + LINE * f64::from(row);
            taken.push((row, x, reach));
            self.canvas.line(&[[x, BOTTOM], [x, BOTTOM + 5.0]], INK, 1.0);
            self.canvas.text(&text, ([x, y], Anchor::Middle), INK, FONT_SIZE);
            lowest = lowest.max(y);
        }
        let at = [self.left + BREADTH / 2.0, lowest + 1.4 * LINE];
        self.canvas.text(
            "← better for Left · value · better for Right →",
            (at, Anchor::Middle),
            INK,
            FONT_SIZE,
        );
        at[1]
    }

    fn walls(&mut self) {
        let Thermograph { temperature, mean, left_wall, right_wall } = self.thermograph;
        for (row, name, wall, colour) in
            [(0.0, "left wall", left_wall, BLUE), (1.0, "right wall", right_wall, RED)]
        {
            let points: Vec<Point> = wall.iter().map(|it| self.point(it)).collect();
            self.canvas.line(&points, colour, 2.5);
            let [x, y] = [self.left + BREADTH, TOP - LINE + LINE * row];
            self.canvas.line(&[[x - 20.0, y], [x, y]], colour, 2.5);
            self.canvas.text(name, ([x - 28.0, y], Anchor::End), INK, FONT_SIZE);
        }
        let (x, tip) = (self.x(*mean), TOP + 12.0);
        self.canvas.line(&[[x, self.y(*temperature)], [x, tip]], INK, 2.5);
        self.canvas.area(&[[x - 5.0, tip], [x, TOP], [x + 5.0, tip]], INK);
    }
}

fn label(number: Dyadic) -> String {
    let parts: Vec<String> =
        number.to_string().split('/').map(|it| shortened(it, LONGEST_LABEL)).collect();
    parts.join("/").replace('-', "−")
}
