//! The rectangle in which boards are packed.
//!
//! A position has one plane of bits for each bit of a cell's code, end to end in `N` words, and one
//! plane fits `M` words. A cell of the frame that is not on the board has the code 0, as do all
//! beyond the frame, so a board plays the same wherever in the frame it lies.

use smallvec::SmallVec;

use super::bits::Bits;
use super::grid::Grid;
use super::stencil::{Alphabet, Code, Offset};

/// For each class of the alphabet, the cells that hold one of its symbols.
pub(super) type Masks<const M: usize> = SmallVec<[Bits<M>; INLINE_MASKS]>;

const INLINE_MASKS: usize = 12;

/// Moving by an offset, as bits do it.
#[derive(Clone, Copy)]
pub(super) struct Shift<const M: usize> {
    /// The cells from which it stays within the frame.
    pub(super) from: Bits<M>,
    pub(super) places: usize,
}

impl<const M: usize> Shift<M> {
    /// The cells to which it leads from `cells`.
    #[inline]
    pub(super) fn of(&self, cells: Bits<M>) -> Bits<M> {
        (cells & self.from).up(self.places)
    }

    /// The cells from which it leads to `cells`.
    #[inline]
    pub(super) fn to(&self, cells: Bits<M>) -> Bits<M> {
        cells.down(self.places) & self.from
    }
}

pub(super) struct Frame<const N: usize, const M: usize> {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) all: Bits<M>,
    pub(super) planes: usize,
    /// The codes of each class that is not a single code's.
    unions: Vec<Vec<Code>>,
    /// The cells in the first so many rows, and in the first so many columns.
    leading: [Vec<Bits<M>>; 2],
}

impl<const N: usize, const M: usize> Frame<N, M> {
    pub(super) fn new([rows, cols]: [usize; 2], alphabet: &Alphabet) -> Self {
        let planes = alphabet.planes();
        let unions = alphabet.classes.iter().skip(1 << planes);
        let first_cols = |most| (0..rows * cols).filter(|cell| cell % cols < most).collect();
        Self {
            rows,
            cols,
            all: (0..rows * cols).collect(),
            planes,
            unions: unions.map(|&class| alphabet.codes(class).collect()).collect(),
            leading: [
                (0..=rows).map(|most| (0..most * cols).collect()).collect(),
                (0..=cols).map(first_cols).collect(),
            ],
        }
    }

    pub(super) fn shift(&self, offset: Offset) -> Shift<M> {
        let [down, right] = [0, 1].map(|axis| {
            let (leading, by) = (&self.leading[axis], usize::from(offset[axis].unsigned_abs()));
            let length = leading.len() - 1;
            if offset[axis] < 0 {
                !leading[by.min(length)]
            } else {
                leading[length.saturating_sub(by)]
            }
        });
        let places = isize::from(offset[0]) * self.cols.cast_signed() + isize::from(offset[1]);
        Shift { from: down & right & self.all, places: places.cast_unsigned() }
    }

    #[inline]
    pub(super) fn plane(&self, position: Bits<N>, plane: usize) -> Bits<M> {
        position.window(plane * self.rows * self.cols) & self.all
    }

    /// The cells that are on the board.
    #[inline]
    pub(super) fn board(&self, position: Bits<N>) -> Bits<M> {
        (0..self.planes).fold(Bits::NONE, |board, plane| board | self.plane(position, plane))
    }

    #[inline(always)]
    pub(super) fn masks(&self, position: Bits<N>) -> Masks<M> {
        let count = (1 << self.planes) + self.unions.len();
        let mut masks = if count <= INLINE_MASKS {
            Masks::from_buf_and_len([self.all; INLINE_MASKS], count)
        } else {
            Masks::from_elem(self.all, count)
        };
        self.fill(&mut masks, position);
        masks
    }

    /// Lends the masks where they are made. Moving them would wait for every one to be written.
    #[inline(always)]
    pub(super) fn with_masks<T>(&self, position: Bits<N>, read: impl FnOnce(&[Bits<M>]) -> T) -> T {
        let (count, mut few, mut many) =
            ((1 << self.planes) + self.unions.len(), [self.all; INLINE_MASKS], Vec::new());
        let masks = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, self.all);
            &mut many
        });
        self.fill(masks, position);
        read(masks)
    }

    #[inline(always)]
    fn fill(&self, masks: &mut [Bits<M>], position: Bits<N>) {
        let mut split = |plane: usize| {
            let bits = self.plane(position, plane);
            for code in 0..1 << plane {
                (masks[code], masks[code + (1 << plane)]) =
                    (masks[code] & !bits, masks[code] & bits);
            }
        };
        // Spelled out, so that the usual cases have no loop.
        match self.planes {
            1 => split(0),
            2 => [0, 1].into_iter().for_each(split),
            3 => [0, 1, 2].into_iter().for_each(split),
            planes => (0..planes).for_each(&mut split),
        }
        self.unite(masks);
    }

    /// Sets the masks of the larger classes from those of the codes.
    #[inline]
    pub(super) fn unite(&self, masks: &mut [Bits<M>]) {
        for (class, codes) in (1 << self.planes..).zip(&self.unions) {
            masks[class] = union(masks, codes);
        }
    }

    /// The position in which `cells` have `code`, and all others 0.
    #[inline]
    pub(super) fn filled(&self, cells: Bits<N>, code: Code) -> Bits<N> {
        (0..self.planes).fold(Bits::NONE, |all, plane| match code >> plane & 1 {
            0 => all,
            _ => all | cells.up(plane * self.rows * self.cols),
        })
    }

    /// `cells` in every plane.
    #[inline]
    pub(super) fn through(&self, cells: Bits<M>) -> Bits<N> {
        self.filled(cells.widened(), Code::MAX)
    }

    /// The board in the top left corner, if it fits and has only symbols of the alphabet.
    pub(super) fn pack(&self, grid: &Grid, alphabet: &Alphabet) -> Option<Bits<N>> {
        let mut cells = grid.cells.iter().enumerate();
        let is_whole = [grid.rows, grid.cols] == [self.rows, self.cols];
        (is_whole || !alphabet.is_walled() && grid.rows <= self.rows && grid.cols <= self.cols)
            .then_some(())?;
        cells.try_fold(Bits::NONE, |position, (at, &symbol)| {
            let cell = Bits::only(at / grid.cols * self.cols + at % grid.cols);
            Some(position | self.filled(cell, alphabet.code(symbol)?))
        })
    }

    /// The board, which lies in the corner.
    pub(super) fn unpack(&self, position: Bits<N>, alphabet: &Alphabet) -> Grid {
        let board = if alphabet.is_walled() { self.all } else { self.board(position) };
        let masks = self.masks(position);
        let rows = board.last().map_or(0, |cell| cell / self.cols + 1);
        let cols = board.ones().map(|cell| cell % self.cols + 1).max().unwrap_or(0);
        let cells = (0..rows * cols).filter_map(|at| {
            let code = masks.iter().position(|mask| mask.has(at / cols * self.cols + at % cols));
            alphabet.symbols.get_index(code?).copied()
        });
        Grid { rows, cols, cells: cells.collect() }
    }
}

/// The cells that hold any of `codes`.
#[inline]
pub(super) fn union<const M: usize>(masks: &[Bits<M>], codes: &[Code]) -> Bits<M> {
    codes.iter().fold(Bits::NONE, |cells, &code| cells | masks[usize::from(code)])
}
