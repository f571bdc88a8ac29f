//! Drawing a board.

use super::canvas::{Anchor, BLUE, Canvas, GREY, INK, Point, RED, real};
use crate::game::Scene;

/// Its columns, its cells, and the pieces of Left and Right.
type Board<'a> = (usize, &'a [char], [Option<char>; 2]);

/// The boards of a position side by side, with cells of one size.
pub(super) struct Boards<'a> {
    boards: Vec<Board<'a>>,
    cell: f64,
}

impl<'a> Boards<'a> {
    /// There are none unless it is a board, or a sum of boards.
    pub(super) fn new(scene: &'a Scene, cell: f64) -> Option<Self> {
        let boards = scene.terms().iter().map(|it| match it {
            Scene::Board { cols, cells, sides } if *cols > 0 => Some((*cols, &cells[..], *sides)),
            _ => None,
        });
        Some(Self { boards: boards.collect::<Option<_>>()?, cell })
    }

    pub(super) fn size(&self) -> Point {
        let cols: usize = self.boards.iter().map(|it| it.0 + 1).sum();
        let rows = self.boards.iter().map(|it| it.1.len() / it.0).max().unwrap_or(0);
        [cols.saturating_sub(1), rows].map(|it| real(it) * self.cell)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, [mut left, top]: Point) {
        let cell = self.cell;
        for &(cols, cells, sides) in &self.boards {
            let corner = |at: usize| [left + real(at % cols) * cell, top + real(at / cols) * cell];
            let squares = |is_wall: bool| {
                let corners = (0..cells.len()).filter(move |&at| (cells[at] == '#') == is_wall);
                corners.map(corner).map(|[x, y]| [x + 1.0, y + 1.0, cell - 1.0, cell - 1.0])
            };
            canvas.boxes(
                [[left, top, real(cols) * cell + 1.0, real(cells.len() / cols) * cell + 1.0]],
                GREY,
            );
            canvas.boxes(squares(false), "white");
            canvas.boxes(squares(true), "#555");
            for (at, &piece) in cells.iter().enumerate().filter(|it| !['.', '#'].contains(it.1)) {
                let side = sides.iter().position(|&it| it == Some(piece));
                let middle = corner(at).map(|it| it + cell / 2.0 + 0.5);
                canvas.dots(
                    [middle].into_iter(),
                    side.map_or(INK, |it| [BLUE, RED][it]),
                    0.8 * cell,
                );
                canvas.text(
                    &piece.to_string(),
                    (middle, Anchor::Middle),
                    "white",
                    (0.55 * cell).round(),
                );
            }
            left += real(cols + 1) * cell;
        }
    }
}
