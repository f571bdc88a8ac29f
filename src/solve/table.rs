//! A memo of positions with a player to move.

use crate::game::{Game, Player};
use crate::store::Memo;

pub(super) struct Table<G: Game> {
    /// One for each mover, which keeps the player out of the keys. An impartial game uses the first.
    pub(super) memos: [Memo<G::Position>; 2],
    impartial: bool,
}

impl<G: Game> Table<G> {
    pub(super) fn new(game: &G) -> Self {
        Self { memos: [Memo::new(), Memo::new()], impartial: game.traits().impartial }
    }

    /// The player who stands for `mover` in this table.
    #[inline]
    pub(super) fn side(&self, mover: Player) -> Player {
        if self.impartial { Player::Left } else { mover }
    }

    #[inline]
    pub(super) fn of(&self, mover: Player) -> &Memo<G::Position> {
        &self.memos[self.side(mover) as usize]
    }

    pub(super) fn of_mut(&mut self, mover: Player) -> &mut Memo<G::Position> {
        &mut self.memos[self.side(mover) as usize]
    }

    #[inline]
    pub(super) fn get(&self, game: &G, position: &G::Position, mover: Player) -> u32 {
        let memo = self.of(mover);
        memo.get(position, memo.address(position, game.index(position)))
    }
}
