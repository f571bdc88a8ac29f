//! Drawing a position.

use super::Figure;
use super::board::Boards;
use super::canvas::{Canvas, FONT_SIZE, MARGIN, real, width};
use crate::base::count;
use crate::report::layout::shortened;
use crate::report::scene::picture;
use crate::study::View;

const CELL: f64 = 34.0;
const LINE: f64 = 22.0;
const TOP: f64 = 76.0;
const LONGEST_LINE: usize = 120;

impl Figure {
    /// A board as its cells, and any other position as the terminal draws it.
    pub fn position(view: &View) -> Self {
        let mut canvas = Canvas::default();
        let [breadth, height] = if let Some(boards) = Boards::new(&view.scene, CELL) {
            boards.draw(&mut canvas, [MARGIN, TOP]);
            boards.size()
        } else {
            let lines: Vec<String> = picture(view)
                .lines()
                .map(|it| shortened(it.get(2..).unwrap_or(""), LONGEST_LINE))
                .collect();
            for (row, line) in lines.iter().enumerate() {
                let at = [MARGIN, TOP + (real(row) + 0.5) * LINE];
                canvas.code(line, at, FONT_SIZE + 2.0);
            }
            [
                lines.iter().map(|it| width(it, FONT_SIZE + 2.0)).fold(0.0, f64::max),
                real(lines.len()) * LINE,
            ]
        };
        let about = match (view.ended, view.subject.impartial) {
            (Some(_), _) => "The game is over".to_owned(),
            (None, true) => count(view.moves.len() as u64, "move"),
            (None, false) => format!("{} to move", view.mover),
        };
        canvas.titled("Position", [&view.subject.game, &about], [MARGIN + breadth, TOP + height])
    }
}
