//! Board rules as a game, for one width of position.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Rules;
use super::bits::Bits;
use super::engine::Engine;
use super::grid::Grid;
use super::packing::BoardPacking;
use super::theory::Theory;
use crate::base::{Budget, Error, Result};
use crate::game::{
    Ending, Game, Move, Moves, Notation, Packable, Packing, Play, Player, Scene, Scenic, Traits,
};

/// A position takes `N` words, and one of its planes `M`. `F` is 1 if there can be several frames,
/// and otherwise 0.
pub(super) struct BoardGame<const N: usize, const M: usize, const F: usize> {
    rules: Arc<Rules>,
    theory: Arc<Theory>,
    engines: Vec<Engine<N, M>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Board<const N: usize, const F: usize> {
    pub(super) bits: Bits<N>,
    pub(super) frame: [usize; F],
}

impl<const N: usize, const F: usize> Hash for Board<N, F> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}

impl<const N: usize, const M: usize, const F: usize> BoardGame<N, M, F> {
    pub(super) fn new(rules: Arc<Rules>, theory: Arc<Theory>, frames: &[[usize; 2]]) -> Self {
        Self { engines: frames.iter().map(|&it| Engine::new(it, &theory)).collect(), rules, theory }
    }

    pub(super) fn pack(&self, grid: &Grid) -> Result<Board<N, F>> {
        let alphabet = &self.theory.rules.alphabet;
        let markers = self.theory.locality.as_ref().map_or(0, |it| it.markers);
        let is_unmarked = alphabet.class_of(|symbol| grid.cells.contains(&symbol)) & markers == 0;
        let packed = self.engines.iter().enumerate().find_map(|(frame, engine)| {
            Some(Board { bits: engine.frame.pack(grid, alphabet)?, frame: [frame; F] })
        });
        packed.filter(|_| is_unmarked).ok_or_else(|| {
            Error::input(
                "the board is larger than those that the run began with, or has other symbols",
            )
            .help("begin a run from it")
        })
    }

    #[inline]
    fn engine(&self, board: &Board<N, F>) -> &Engine<N, M> {
        &self.engines[board.frame.first().map_or(0, |&frame| frame)]
    }

    fn grid(&self, board: &Board<N, F>) -> Grid {
        self.engine(board).frame.unpack(board.bits, &self.theory.rules.alphabet)
    }
}

impl<const N: usize, const M: usize, const F: usize> Game for BoardGame<N, M, F> {
    type Position = Board<N, F>;

    const MAY_SCORE: bool = false;

    fn moves(
        &self,
        board: &Board<N, F>,
        mover: Player,
        moves: &mut Moves<Board<N, F>>,
    ) -> Result<()> {
        let (Engine { frame, rewriter, .. }, mut unfinished) = (self.engine(board), 0_u32);
        rewriter.play(frame, (board.bits, mover as usize), &mut |reached| {
            if let Some(bits) = reached {
                return moves.push(Board { bits, ..*board });
            }
            // A turn of many steps may try very many ways, and finish none.
            unfinished = unfinished.wrapping_add(1);
            if unfinished.is_multiple_of(1 << 12) { moves.check() } else { Ok(()) }
        })
    }

    #[inline]
    fn ending(&self, board: &Board<N, F>, _: Player) -> Result<Option<Ending>> {
        Ok(self.engine(board).ending(board.bits))
    }

    fn stuck(&self, _: &Board<N, F>) -> Ending {
        self.rules.stuck
    }

    fn traits(&self) -> Traits {
        self.theory.traits
    }

    fn canonicalize(&self, board: &mut Board<N, F>) {
        let Engine { frame, images, .. } = self.engine(board);
        board.bits = images.least(frame, board.bits);
    }

    fn negative(&self, board: &Board<N, F>) -> Option<Board<N, F>> {
        let Engine { frame, images, .. } = self.engine(board);
        Some(Board { bits: images.negative(frame, board.bits)?, ..*board })
    }

    fn parts(&self, board: &Board<N, F>, parts: &mut Vec<Board<N, F>>) -> Result<()> {
        let alphabet = &self.theory.rules.alphabet;
        self.engine(board).parts(board.bits, alphabet, |bits| parts.push(Board { bits, ..*board }));
        Ok(())
    }

    #[inline]
    fn size(&self, board: &Board<N, F>) -> Option<u32> {
        Some(self.engine(board).frame.board(board.bits).count())
    }

    fn surplus(&self, board: &Board<N, F>, player: Player) -> Option<[i32; 2]> {
        let Engine { frame, tiling, .. } = self.engine(board);
        let tiling = tiling.as_ref().filter(|_| !self.theory.traits.impartial)?;
        Some(tiling.surplus(&frame.masks(board.bits), player))
    }

    #[inline]
    fn grundy(&self, board: &Board<N, F>, _: &Budget) -> Result<Option<u64>> {
        Ok((self.theory.traits.impartial && self.engine(board).is_paired(board.bits)).then_some(0))
    }

    fn prospects(&self, board: &Board<N, F>, play: Play) -> Option<[u32; 2]> {
        let Engine { frame, rewriter, prospects, tiling, .. } = self.engine(board);
        let masks = frame.masks(board.bits);
        let tiling = tiling.as_ref().filter(|_| play == Play::Normal);
        if let Some(tiling) = tiling.filter(|_| self.theory.traits.impartial) {
            return Some([tiling.breadth(&masks); 2]);
        }
        let of = |player| {
            let tiles = tiling.map_or(0, |tiling| tiling.reserve(&masks, player));
            prospects.of(rewriter, &masks, player) + 2 * tiles
        };
        let left = of(Player::Left);
        Some([left, if self.theory.traits.impartial { left } else { of(Player::Right) }])
    }
}

impl<const N: usize, const M: usize, const F: usize> Packable for BoardGame<N, M, F> {
    fn packing(&self, start: &Board<N, F>) -> Result<impl Packing<Position = Board<N, F>>> {
        Ok(BoardPacking::new(self.engine(start), &self.theory, start, self.rules.stuck))
    }
}

impl<const N: usize, const M: usize, const F: usize> Notation for BoardGame<N, M, F> {
    fn show(&self, board: &Board<N, F>) -> String {
        self.grid(board).to_string()
    }

    fn parse(&self, text: &str) -> Result<Board<N, F>> {
        self.pack(&self.rules.typed(text)?)
    }

    fn name(&self, from: &Board<N, F>, _: Player, made: &Move<Board<N, F>>) -> String {
        self.grid(from).change_to(&self.grid(&made.to))
    }

    fn draw(&self, board: &Board<N, F>) -> Option<String> {
        Some(self.grid(board)).filter(|grid| !grid.cells.is_empty()).map(|grid| grid.drawn())
    }
}

impl<const N: usize, const M: usize, const F: usize> Scenic for BoardGame<N, M, F> {
    fn scene(&self, board: &Board<N, F>) -> Scene {
        let Grid { cols, cells, .. } = self.grid(board);
        Scene::Board { cols, cells, sides: self.rules.sides() }
    }
}
