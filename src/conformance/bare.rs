//! A game with every aid to the solver switched off.
//!
//! Its positions are numbered as they appear, so the solvers for it are compiled once for all games.

use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;

use crate::base::Result;
use crate::game::{Ending, Game, Moves, Player, Traits};

#[derive(Clone, Copy)]
pub(super) struct Bare<'a>(pub(super) &'a dyn Rules);

/// The methods of [`Game`] that say how it is played.
pub(super) trait Rules: Sync {
    fn moves(&self, from: usize, mover: Player, moves: &mut Moves<usize>) -> Result<()>;
    fn ending(&self, at: usize, mover: Player) -> Result<Option<Ending>>;
    fn stuck(&self, at: usize) -> Ending;
    fn traits(&self) -> Traits;
}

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

impl<G: Game> Rules for Numbered<'_, G> {
    fn moves(&self, from: usize, mover: Player, moves: &mut Moves<usize>) -> Result<()> {
        let mut options = moves.scratch();
        self.game.moves(&self.position(from), mover, &mut options)?;
        options.drain().try_for_each(|made| moves.push_with(self.number(&made.to), made.effect))
    }

    fn ending(&self, at: usize, mover: Player) -> Result<Option<Ending>> {
        self.game.ending(&self.position(at), mover)
    }

    fn stuck(&self, at: usize) -> Ending {
        self.game.stuck(&self.position(at))
    }

    fn traits(&self) -> Traits {
        self.game.traits()
    }
}

impl Game for Bare<'_> {
    type Position = usize;

    fn moves(&self, &from: &usize, mover: Player, moves: &mut Moves<usize>) -> Result<()> {
        self.0.moves(from, mover, moves)
    }

    fn ending(&self, &at: &usize, mover: Player) -> Result<Option<Ending>> {
        self.0.ending(at, mover)
    }

    fn stuck(&self, &at: &usize) -> Ending {
        self.0.stuck(at)
    }

    /// Only what says which questions may be asked.
    fn traits(&self) -> Traits {
        let Traits { plain, scoring, .. } = self.0.traits();
        Traits { plain, scoring, ..Traits::default() }
    }

    fn index(&self, &at: &usize) -> Option<u32> {
        at.try_into().ok()
    }
}

/// A plain game beside spare moves: so many for Left or, if the number is negative, for Right.
pub(super) struct Spared<'a>(pub(super) Bare<'a>);

impl Game for Spared<'_> {
    type Position = (usize, i64);

    const MAY_SCORE: bool = false;

    fn moves(
        &self,
        &(at, spare): &(usize, i64),
        mover: Player,
        moves: &mut Moves<(usize, i64)>,
    ) -> Result<()> {
        let (mut options, own) = (moves.scratch(), if mover == Player::Left { 1 } else { -1 });
        options.fill(&self.0, &at, mover)?;
        moves.extend((spare.signum() == own).then_some((at, spare - own)))?;
        moves.extend(options.drain().map(|made| (made.to, spare)))
    }
}
