//! Positions as bits, for a census.

use super::{Game, Outcome, Player};
use crate::base::Result;

/// How a [`Census`](crate::Census) writes the positions that play can reach from one start.
///
/// Only the first three methods are required. The others take many positions at once, so that their
/// loops can use vector instructions.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Packing: Sync {
    /// The game's [position](Game::Position).
    type Position;

    /// How many bits hold any of the positions. Under 64 is fastest.
    fn bits(&self) -> usize;

    /// Sets a position's bits in `key`, which comes as zeros, with the lowest word first.
    fn pack(&self, position: &Self::Position, key: &mut [u64]);

    /// The position that was packed.
    fn unpack(&self, key: &[u64]) -> Self::Position;

    /// Does for several positions what the game does for each, if there is a faster way, and says whether
    /// it did. It always does or never does. Every move must be an ordinary one.
    fn expand(&self, batch: &mut Expansion<'_, Self::Position>) -> bool {
        false
    }

    /// How many [measures](Self::measure) there are.
    fn measures(&self) -> usize {
        0
    }

    /// Appends a number for each position, such as its count of stones.
    ///
    /// The measures that moves only raise, or only lower, add up to a *rank*, and the census then holds
    /// only a few ranks at a time. It finds out which they are, so any numbers are correct.
    fn measure(&self, which: usize, positions: &[Self::Position], measured: &mut Vec<i64>) {}

    /// How many [symmetries](Self::reflect) there are, besides the identity.
    fn symmetries(&self) -> usize {
        0
    }

    /// Replaces each position by its image under a symmetry.
    ///
    /// With the identity, the symmetries must form a group. Each must keep the start as it is, and each
    /// player's moves and results.
    fn reflect(&self, which: usize, positions: &mut [Self::Position]) {}
}

/// Some positions whose moves are wanted, and the lists to which those are added.
#[derive(Debug)]
#[non_exhaustive]
pub struct Expansion<'a, P> {
    /// No more than [`MOST`](Self::MOST) positions.
    pub positions: &'a [P],
    /// The mover of each.
    pub movers: &'a [Player],
    /// Whether it is known that none has an [ending](Game::ending).
    pub are_open: bool,
    /// The options of one position after another.
    pub options: &'a mut Vec<P>,
    /// For each position, the length of `options` after its own; and if play is over there, the mover's
    /// result in normal play.
    pub ends: &'a mut Vec<(u32, Option<Outcome>)>,
}

impl<P> Expansion<'_, P> {
    /// The most positions at a time.
    pub const MOST: usize = 64;
}

/// A game that has a [`Packing`] for any start, as every loaded game does.
pub trait Packable: Game {
    /// The packing of all that play can reach from `start`.
    fn packing(&self, start: &Self::Position) -> Result<impl Packing<Position = Self::Position>>;

    /// What the packing depends on that the run has learned, and which a database must therefore keep.
    fn learned(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// The words of a key of so many bits.
pub(crate) fn words_for(bits: usize) -> usize {
    bits.div_ceil(64).max(1)
}

/// Sets the bits of `value` in `key`, from bit `at` on.
#[inline]
pub(crate) fn put_bits(key: &mut [u64], at: usize, value: u64) {
    let (word, shift) = (at / 64, at % 64);
    for (word, part) in key.iter_mut().skip(word).zip([value << shift, value >> 1 >> (63 - shift)])
    {
        *word |= part;
    }
}

/// Up to 64 bits of `key`, from bit `at` on.
#[inline]
pub(crate) fn get_bits(key: &[u64], at: usize, bits: usize) -> u64 {
    let (word, shift) = (|ahead| key.get(at / 64 + ahead).copied().unwrap_or(0), at % 64);
    let mask = if bits < 64 { (1 << bits) - 1 } else { u64::MAX };
    (word(0) >> shift | word(1) << 1 << (63 - shift)) & mask
}
