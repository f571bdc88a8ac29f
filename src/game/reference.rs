//! A pointer to a game is that game, so solvers and wrappers can own, share or borrow their rules.

use std::sync::Arc;

use super::{
    Ending, Game, Genus, Move, Moves, Notation, Packable, Packing, Play, Player, Scan, Traits,
    Verdict,
};
use crate::base::{Budget, Result};

macro_rules! forward {
    ($pointer:ty $(, $bound:ident)?) => {
        impl<G: Game $(+ $bound)?> Game for $pointer {
            type Position = G::Position;

            const MAY_SCORE: bool = G::MAY_SCORE;

            #[inline]
            fn moves(&self, from: &G::Position, mover: Player, to: &mut Moves<G::Position>) -> Result<()> {
                G::moves(self, from, mover, to)
            }

            #[inline]
            fn ending(&self, position: &G::Position, mover: Player) -> Result<Option<Ending>> {
                G::ending(self, position, mover)
            }

            fn stuck(&self, position: &G::Position) -> Ending {
                G::stuck(self, position)
            }

            fn traits(&self) -> Traits {
                G::traits(self)
            }

            fn canonicalize(&self, position: &mut G::Position) {
                G::canonicalize(self, position);
            }

            fn negative(&self, position: &G::Position) -> Option<G::Position> {
                G::negative(self, position)
            }

            fn parts(&self, position: &G::Position, parts: &mut Vec<G::Position>) -> Result<()> {
                G::parts(self, position, parts)
            }

            fn join(&self, one: &G::Position, other: &G::Position) -> Option<G::Position> {
                G::join(self, one, other)
            }

            fn transfer(&self, made: [&G::Position; 2], term: &G::Position) -> Option<G::Position> {
                G::transfer(self, made, term)
            }

            #[inline]
            fn index(&self, position: &G::Position) -> Option<u32> {
                G::index(self, position)
            }

            fn index_count(&self) -> Option<u32> {
                G::index_count(self)
            }

            #[inline]
            fn scan(
                &self,
                from: &G::Position,
                mover: Player,
                scan: Scan<'_>,
                to: &mut Moves<G::Position>,
            ) -> Result<bool> {
                G::scan(self, from, mover, scan, to)
            }

            #[inline]
            fn order(&self, position: &G::Position, options: &mut [Move<G::Position>], thread: usize) {
                G::order(self, position, options, thread);
            }

            #[inline]
            fn prospects(&self, position: &G::Position, play: Play) -> Option<[u32; 2]> {
                G::prospects(self, position, play)
            }

            #[inline]
            fn surplus(&self, part: &G::Position, player: Player) -> Option<[i32; 2]> {
                G::surplus(self, part, player)
            }

            #[inline]
            fn size(&self, part: &G::Position) -> Option<u32> {
                G::size(self, part)
            }

            fn grundy(&self, position: &G::Position, budget: &Budget) -> Result<Option<u64>> {
                G::grundy(self, position, budget)
            }

            fn genus(&self, position: &G::Position, budget: &Budget) -> Result<Option<Genus>> {
                G::genus(self, position, budget)
            }

            #[inline]
            fn shortcut(
                &self,
                position: &G::Position,
                mover: Player,
                play: Play,
                budget: &Budget,
            ) -> Result<Option<Verdict<G::Position>>> {
                G::shortcut(self, position, mover, play, budget)
            }
        }

        impl<G: Notation $(+ $bound)?> Notation for $pointer {
            fn show(&self, position: &G::Position) -> String {
                G::show(self, position)
            }

            fn parse(&self, text: &str) -> Result<G::Position> {
                G::parse(self, text)
            }

            fn name(&self, from: &G::Position, mover: Player, made: &Move<G::Position>) -> String {
                G::name(self, from, mover, made)
            }

            fn draw(&self, position: &G::Position) -> Option<String> {
                G::draw(self, position)
            }
        }

        impl<G: Packable $(+ $bound)?> Packable for $pointer {
            fn packing(&self, start: &G::Position) -> Result<impl Packing<Position = G::Position>> {
                G::packing(self, start)
            }

            fn learned(&self) -> Vec<u8> {
                G::learned(self)
            }
        }
    };
}

forward!(&G);
forward!(Arc<G>, Send);
