//! Boards as keys for a census, with the symmetries of their start.

use fearless_simd::{Level, dispatch};

use super::bits::Bits;
use super::engine::Engine;
use super::game::Board;
use super::lanes::{LANES, Lanes, holding};
use super::stencil::Code;
use super::symmetry::Symmetry;
use super::theory::Theory;
use crate::game::{Ending, Expansion, Packing};

pub(super) struct BoardPacking<'a, const N: usize, const M: usize, const F: usize> {
    engine: &'a Engine<N, M>,
    frame: [usize; F],
    theory: &'a Theory,
    symmetries: Vec<&'a Symmetry>,
    lanes: Option<Lanes<'a, N, M>>,
    /// Ways to weigh the cells: all alike, and by the distance beyond each edge. Each is given as the cells
    /// that have each bit of the weight. Every symbol is measured in every way.
    weighings: [Vec<Bits<M>>; 5],
}

impl<'a, const N: usize, const M: usize, const F: usize> BoardPacking<'a, N, M, F> {
    pub(super) fn new(
        engine: &'a Engine<N, M>,
        theory: &'a Theory,
        start: &Board<N, F>,
        stuck: Ending,
    ) -> Self {
        let Engine { frame, images, .. } = engine;
        let (rows, cols) = (frame.rows, frame.cols);
        let keeps_start = |symmetry: &&Symmetry| {
            let mut image = [*start];
            images.reflect(frame, symmetry, &mut image);
            image == [*start]
        };
        let holds = |it: &&Symmetry| !it.negates && (!it.needs_square || rows == cols);
        let weighings = std::array::from_fn(|way| {
            let weight = |cell: usize| {
                let (row, col) = (cell / cols, cell % cols);
                [1, row + 1, rows - row, col + 1, cols - col][way]
            };
            let bits =
                usize::BITS - (0..rows * cols).map(weight).max().unwrap_or(0).leading_zeros();
            (0..bits)
                .map(|bit| (0..rows * cols).filter(|&it| weight(it) >> bit & 1 == 1).collect())
                .collect()
        });
        let symmetries = theory.symmetries.iter().filter(holds).filter(keeps_start).collect();
        let lanes = Lanes::new(engine, &theory.rules.alphabet, stuck);
        Self { engine, frame: start.frame, theory, symmetries, lanes, weighings }
    }
}

impl<const N: usize, const M: usize, const F: usize> Packing for BoardPacking<'_, N, M, F> {
    type Position = Board<N, F>;

    fn bits(&self) -> usize {
        self.engine.frame.rows * self.engine.frame.cols * self.theory.rules.alphabet.planes()
    }

    #[inline]
    fn pack(&self, board: &Board<N, F>, key: &mut [u64]) {
        key.iter_mut().zip(board.bits.words()).for_each(|(word, bits)| *word = bits);
    }

    #[inline]
    fn unpack(&self, key: &[u64]) -> Board<N, F> {
        Board { bits: Bits::of_words(key), frame: self.frame }
    }

    fn expand(&self, batch: &mut Expansion<'_, Board<N, F>>) -> bool {
        const { assert!(Expansion::<()>::MOST <= LANES) };
        N <= 2 && self.lanes.as_ref().map(|lanes| lanes.expand(batch)).is_some()
    }

    fn measures(&self) -> usize {
        self.weighings.len() * self.theory.rules.alphabet.symbols.len()
    }

    #[allow(clippy::cast_possible_truncation, reason = "a code has seven bits")]
    fn measure(&self, which: usize, boards: &[Board<N, F>], measured: &mut Vec<i64>) {
        let (frame, symbols) = (&self.engine.frame, self.theory.rules.alphabet.symbols.len());
        let (weighing, code) = (&self.weighings[which / symbols], (which % symbols) as Code);
        let first = measured.len();
        measured.resize(first + boards.len(), 0);
        dispatch!(Level::new(), _simd => {
            for (boards, measured) in boards.chunks(LANES).zip(measured[first..].chunks_mut(LANES)) {
                let holding = holding(frame, boards, code);
                for (bit, &heavy) in weighing.iter().enumerate() {
                    for (measure, &cells) in measured.iter_mut().zip(&holding) {
                        *measure += i64::from((cells & heavy).count()) << bit;
                    }
                }
            }
        });
    }

    fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    fn reflect(&self, which: usize, boards: &mut [Board<N, F>]) {
        self.engine.images.reflect(&self.engine.frame, self.symmetries[which], boards);
    }
}
