//! A memo of positions with a player to move.

use crate::base::{Budget, Result};
use crate::game::{Game, Player};
use crate::store::Memo;

pub(super) struct Table<G: Game, V> {
    /// One for each mover, which keeps the player out of the keys. An impartial game uses the first.
    memos: [Memo<G::Position, V>; 2],
    impartial: bool,
}

impl<G: Game, V> Table<G, V> {
    pub(super) fn new(game: &G) -> Self {
        Self { memos: [Memo::new(), Memo::new()], impartial: game.traits().impartial }
    }

    /// The player who stands for `mover` in this table.
    #[inline]
    pub(super) fn side(&self, mover: Player) -> Player {
        if self.impartial { Player::Left } else { mover }
    }

    #[inline]
    pub(super) fn get(&self, game: &G, position: &G::Position, mover: Player) -> Option<&V> {
        self.memos[self.side(mover) as usize].get(position, game.index(position))
    }

    #[inline]
    pub(super) fn insert(
        &mut self,
        game: &G,
        (position, mover): (&G::Position, Player),
        value: V,
        budget: &Budget,
    ) -> Result<()> {
        self.memos[self.side(mover) as usize].insert(position, game.index(position), value, budget)
    }
}
