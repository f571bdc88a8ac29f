//! A game with every aid to the solver switched off.

use crate::base::Result;
use crate::game::{Ending, Game, Moves, Player, Traits};

pub(super) struct Bare<'a, G>(pub(super) &'a G);

impl<G: Game> Game for Bare<'_, G> {
    type Position = G::Position;

    fn moves(&self, from: &G::Position, mover: Player, to: &mut Moves<G::Position>) -> Result<()> {
        self.0.moves(from, mover, to)
    }

    fn ending(&self, position: &G::Position, mover: Player) -> Result<Option<Ending>> {
        self.0.ending(position, mover)
    }

    fn stuck(&self, position: &G::Position) -> Ending {
        self.0.stuck(position)
    }

    /// Only what says which questions may be asked.
    fn traits(&self) -> Traits {
        let Traits { plain, scoring, .. } = self.0.traits();
        Traits { plain, scoring, ..Traits::default() }
    }
}
