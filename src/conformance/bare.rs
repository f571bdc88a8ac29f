//! A game with every aid to the solver switched off.
//!
//! Its positions are numbered as they appear, so the solvers for it are compiled once for all games.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;

use crate::base::Result;
use crate::game::{Ending, Game, Moves, Player, Traits};

pub(super) type Bare<'a> = &'a (dyn Game<Position = usize> + 'a);

pub(super) struct Numbered<'a, G: Game> {
    game: &'a G,
    positions: Mutex<IndexSet<G::Position>>,
}

impl<'a, G: Game> Numbered<'a, G> {
    pub(super) fn new(game: &'a G) -> Self {
        Self { game, positions: Mutex::default() }
    }

    pub(super) fn number(&self, position: &G::Position) -> usize {
        self.positions().insert_full(position.clone()).0
    }

    fn position(&self, number: usize) -> G::Position {
        self.positions()[number].clone()
    }

    fn positions(&self) -> MutexGuard<'_, IndexSet<G::Position>> {
        self.positions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Game> Game for Numbered<'_, G> {
    type Position = usize;

    fn moves(&self, &from: &usize, mover: Player, moves: &mut Moves<usize>) -> Result<()> {
        let mut options = moves.scratch();
        self.game.moves(&self.position(from), mover, &mut options)?;
        options.drain().try_for_each(|made| moves.push_with(self.number(&made.to), made.effect))
    }

    fn ending(&self, &at: &usize, mover: Player) -> Result<Option<Ending>> {
        self.game.ending(&self.position(at), mover)
    }

    fn stuck(&self, &at: &usize) -> Ending {
        self.game.stuck(&self.position(at))
    }

    /// Only what says which questions may be asked.
    fn traits(&self) -> Traits {
        let Traits { plain, scoring, .. } = self.game.traits();
        Traits { plain, scoring, ..Traits::default() }
    }

    fn index(&self, &at: &usize) -> Option<u32> {
        at.try_into().ok()
    }
}
