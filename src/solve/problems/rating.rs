//! Guessing which moves are good, with no knowledge of the game.

use std::hash::{Hash, Hasher};

use super::recent::Recent;
use crate::base::{Budget, ErrorKind, Result};
use crate::game::{Game, Moves, Play, Player};

/// The rating of a move that is tried only when all others have failed.
pub(in crate::solve) const LAST: i32 = i32::MIN;

/// Rates positions by the game's prospects, or else by mobility.
pub(in crate::solve) struct Rater<P> {
    moves: Moves<P>,
    sizes: Recent<P, u32>,
}

impl<P: Clone + Eq + Hash> Rater<P> {
    pub(in crate::solve) fn new(budget: &Budget) -> Self {
        Self { moves: Moves::new(budget), sizes: Recent::new() }
    }

    /// How good a position looks to `player`, who has just moved. Moves are counted only if
    /// `is_thorough`.
    #[inline]
    pub(in crate::solve) fn rate<G: Game<Position = P>>(
        &mut self,
        game: &G,
        (position, player): (&P, Player),
        (play, is_thorough): (Play, bool),
    ) -> Result<i32> {
        let prospects = match game.prospects(position, play) {
            Some(prospects) => prospects,
            None if is_thorough => mobility(game, position, &mut self.moves)?,
            None => return Ok(0),
        };
        let [own, other] =
            [player, player.opponent()].map(|it| prospects[it as usize].min(1 << 16).cast_signed());
        // Where the stuck player loses, a short proof matters more than a good position.
        Ok(match (play, game.traits().plain) {
            (Play::Normal, true) => own - 4 * other,
            (Play::Normal, false) => 4 * (own - other),
            (Play::Misere, _) => -2 * own - 3 * other,
        })
    }

    /// How wide a search of a part of an impartial game looks to be.
    #[inline]
    pub(super) fn breadth<G: Game<Position = P>>(&mut self, game: &G, part: &P) -> Result<u32> {
        game.prospects(part, Play::Normal).map_or_else(|| self.size(game, part), |it| Ok(it[0]))
    }

    /// The game's size for a part, or else how many moves it has.
    #[inline]
    pub(super) fn size<G: Game<Position = P>>(&mut self, game: &G, part: &P) -> Result<u32> {
        if let Some(size) = game.size(part) {
            return Ok(size);
        }
        let count = || mobility(game, part, &mut self.moves).map(|it| it.into_iter().max());
        Ok(self.sizes.get_or(part, count)?.unwrap_or(0))
    }
}

/// How many moves Left and Right have.
fn mobility<G: Game>(
    game: &G,
    position: &G::Position,
    moves: &mut Moves<G::Position>,
) -> Result<[u32; 2]> {
    let mut count = |player| match moves.fill(game, position, player) {
        // Play may never give this player the move here.
        Err(error) if error.kind() == ErrorKind::Rules => Ok(u32::MAX),
        listed => listed.map(|_| moves.len().try_into().unwrap_or(u32::MAX)),
    };
    let left = count(Player::Left)?;
    Ok([left, if game.traits().impartial { left } else { count(Player::Right)? }])
}

/// Whether listing the moves of each of `options` options costs little beside `effort` steps for each.
#[inline]
pub(super) fn affords_mobility(options: usize, effort: usize) -> bool {
    effort >= 16 * options
}

/// A linear digest of a position. A move that changes the same bits or digits in two positions
/// changes their digests alike, so moves can be told apart with no help from the game.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest(u64);

const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

impl Digest {
    #[inline]
    pub(super) fn of(position: &impl Hash) -> Self {
        let mut digest = Self::default();
        position.hash(&mut digest);
        digest
    }

    #[inline]
    pub(super) fn change_to(self, position: &impl Hash) -> u32 {
        let difference = Self::of(position).0.wrapping_sub(self.0);
        ((difference ^ difference >> 32).wrapping_mul(MIXER) >> 32) as u32
    }
}

impl Hasher for Digest {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.wrapping_mul(MIXER).wrapping_add(word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
