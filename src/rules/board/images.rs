//! The images of a packed board under the symmetries of its rules.

use fearless_simd::{Level, dispatch};

use super::bits::Bits;
use super::frame::{Frame, Shift};
use super::game::Board;
use super::stencil::Code;
use super::symmetry::Symmetry;
use super::turn::Turn;

type Swaps<const N: usize> = Vec<(Bits<N>, usize)>;

struct Group {
    symmetries: Vec<Symmetry>,
    /// Every step of a turn that any of them takes.
    steps: Turn,
    /// Whether they are all the turns made of those steps, and rename nothing.
    is_plain: bool,
}

impl Group {
    fn new(symmetries: Vec<Symmetry>) -> Self {
        let steps = Turn(symmetries.iter().fold(0, |steps, it| steps | it.turn.0));
        let is_plain = symmetries.len() + 1 == 1 << steps.0.count_ones()
            && symmetries.iter().all(|it| it.renaming.is_none());
        Self { symmetries, steps, is_plain }
    }
}

pub(super) struct Images<const N: usize, const M: usize> {
    /// The symmetries that keep the players, on any board and on one within the frame's square.
    keeping: [Group; 2],
    negating: [Option<Symmetry>; 2],
    /// The delta swaps that reverse the frame's rows and its columns.
    reversals: [Swaps<N>; 2],
    /// Those that transpose the frame's square, by distance from the diagonal.
    transposition: Swaps<N>,
    /// The shifts that fold all rows onto the first, and the cells of that.
    folds: Vec<Shift<M>>,
    first_row: Bits<M>,
    /// Each cell's row.
    rows: Vec<usize>,
}

impl<const N: usize, const M: usize> Images<N, M> {
    pub(super) fn new(symmetries: &[Symmetry], frame: &Frame<N, M>) -> Self {
        let (rows, cols) = (frame.rows, frame.cols);
        let cells = |wanted: &dyn Fn([usize; 2]) -> bool| {
            frame.through((0..rows * cols).filter(|at| wanted([at / cols, at % cols])).collect())
        };
        // Exchange the halves, and then reverse each in the same way.
        let reversal = |axis: usize, mut length: usize, stride: usize| {
            let (mut starts, mut swaps) = (vec![0], Vec::new());
            while length > 1 {
                let (half, distance) = (length / 2, length.div_ceil(2));
                let lower =
                    cells(&|at| starts.iter().any(|&it| (it..it + half).contains(&at[axis])));
                swaps.push((lower, distance * stride));
                starts = starts.iter().flat_map(|&start| [start, start + distance]).collect();
                length = half;
            }
            swaps
        };
        let side = rows.min(cols);
        let diagonal = |by| (cells(&|[row, col]| col == row + by && col < side), by * (cols - 1));
        let usable = |negates, in_square| {
            symmetries
                .iter()
                .filter(move |it| it.negates == negates && (in_square || !it.needs_square))
        };
        Self {
            keeping: [false, true]
                .map(|in_square| Group::new(usable(false, in_square).cloned().collect())),
            negating: [false, true].map(|in_square| usable(true, in_square).next().cloned()),
            reversals: [reversal(0, rows, cols), reversal(1, cols, 1)],
            transposition: (1..side).map(diagonal).collect(),
            folds: (0..rows.next_power_of_two().ilog2())
                .map(|it| frame.shift([-1 << it, 0]))
                .collect(),
            first_row: (0..cols).collect(),
            rows: (0..rows * cols).map(|cell| cell / cols).collect(),
        }
    }

    /// The least of the board's images, in the corner.
    #[inline]
    pub(super) fn least(&self, frame: &Frame<N, M>, position: Bits<N>) -> Bits<N> {
        let Some((position, size)) = self.cornered(frame, position) else { return position };
        let Group { symmetries, steps, is_plain } = &self.keeping[in_square(frame, size)];
        let turned = self.turned(frame, (position, size), *steps);
        if *is_plain {
            return turned.into_iter().fold(position, Bits::min);
        }
        symmetries.iter().fold(position, |least, it| least.min(image(frame, it, &turned)))
    }

    /// The board with the players' roles exchanged, if a symmetry gives that within the frame.
    #[inline]
    pub(super) fn negative(&self, frame: &Frame<N, M>, position: Bits<N>) -> Option<Bits<N>> {
        let (position, size) = self.cornered(frame, position)?;
        let symmetry = self.negating[in_square(frame, size)].as_ref()?;
        let turned = self.turned(frame, (position, size), symmetry.turn);
        Some(image(frame, symmetry, &turned))
    }

    /// Turns whole frames by a symmetry, one swap at a time for all of them.
    pub(super) fn reflect<const F: usize>(
        &self,
        frame: &Frame<N, M>,
        symmetry: &Symmetry,
        boards: &mut [Board<N, F>],
    ) {
        let [rows, columns] = &self.reversals;
        let steps =
            [(Turn::TRANSPOSE, &self.transposition), (Turn::COLUMNS, columns), (Turn::ROWS, rows)];
        for &swap in steps.iter().filter(|it| symmetry.turn.has(it.0)).flat_map(|it| it.1) {
            dispatch!(Level::new(), _simd => {
                for board in &mut *boards {
                    board.bits = board.bits.delta_swap(swap);
                }
            });
        }
        if let Some(renaming) = &symmetry.renaming {
            boards.iter_mut().for_each(|it| it.bits = renamed(frame, it.bits, renaming));
        }
    }

    /// Whether a half turn is a symmetry of the rules that leaves the board as it is.
    pub(super) fn has_centre(&self, frame: &Frame<N, M>, position: Bits<N>) -> bool {
        let is_half_turn = |it: &&Symmetry| it.turn == Turn(Turn::ROWS | Turn::COLUMNS);
        self.cornered(frame, position).is_some_and(|(position, size)| {
            let Group { symmetries, steps, .. } = &self.keeping[in_square(frame, size)];
            let turned = self.turned(frame, (position, size), *steps);
            symmetries.iter().filter(is_half_turn).any(|it| image(frame, it, &turned) == position)
        })
    }

    /// The board moved to the top left corner, and its rows and columns, unless it is empty.
    #[inline(always)]
    fn cornered(&self, frame: &Frame<N, M>, position: Bits<N>) -> Option<(Bits<N>, [usize; 2])> {
        let mut board = frame.board(position);
        if board == frame.all {
            return Some((position, [frame.rows, frame.cols]));
        }
        let (top, bottom) = (self.rows[board.first()?], self.rows[board.last()?]);
        self.folds.iter().for_each(|fold| board |= fold.of(board));
        let used = board & self.first_row;
        let (left, right) = (used.first()?, used.last()?);
        Some((position.down(top * frame.cols + left), [bottom + 1 - top, right + 1 - left]))
    }

    /// Each turn of a board in the corner that is made of the steps `used`. The other places hold
    /// copies of those.
    #[inline(always)]
    fn turned(
        &self,
        frame: &Frame<N, M>,
        (position, [rows, cols]): (Bits<N>, [usize; 2]),
        used: Turn,
    ) -> [Bits<N>; 8] {
        let swapped =
            |board: Bits<N>, swaps: &[_]| swaps.iter().fold(board, |it, &swap| it.delta_swap(swap));
        let mirror = |turned: &mut [Bits<N>], [rows, cols]: [usize; 2]| {
            if used.has(Turn::COLUMNS) {
                turned[1] = swapped(turned[0], &self.reversals[1]).down(frame.cols - cols);
            }
            if used.has(Turn::ROWS) {
                let gap = (frame.rows - rows) * frame.cols;
                let mut both = [turned[0], turned[1]];
                self.reversals[0]
                    .iter()
                    .for_each(|&swap| both = [both[0].delta_swap(swap), both[1].delta_swap(swap)]);
                (turned[2], turned[3]) = (both[0].down(gap), both[1].down(gap));
            }
        };
        let mut turned = [position; 8];
        mirror(&mut turned, [rows, cols]);
        if used.has(Turn::TRANSPOSE) {
            turned[4] = swapped(position, &self.transposition[..rows.max(cols) - 1]);
            mirror(&mut turned[4..], [cols, rows]);
        }
        turned
    }
}

#[inline]
fn image<const N: usize, const M: usize>(
    frame: &Frame<N, M>,
    symmetry: &Symmetry,
    turned: &[Bits<N>; 8],
) -> Bits<N> {
    let image = turned[symmetry.turn.0 % 8];
    symmetry.renaming.as_ref().map_or(image, |renaming| renamed(frame, image, renaming))
}

#[inline]
fn in_square<const N: usize, const M: usize>(frame: &Frame<N, M>, size: [usize; 2]) -> usize {
    usize::from(size[0].max(size[1]) <= frame.rows.min(frame.cols))
}

fn renamed<const N: usize, const M: usize>(
    frame: &Frame<N, M>,
    position: Bits<N>,
    renaming: &[Code],
) -> Bits<N> {
    let codes = frame.masks(position).into_iter().zip(renaming);
    codes.fold(Bits::NONE, |all, (cells, &code)| all | frame.filled(cells.widened(), code))
}
