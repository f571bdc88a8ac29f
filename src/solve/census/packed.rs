//! A game's positions and movers as keys.
//!
//! A key is a packed position. In a partizan game it has one more bit, which is set if Right moves.

use crate::base::{Error, ErrorKind};
use crate::game::{Game, Packing, Player, words_for};

pub(super) struct Packed<'a, G, P> {
    pub(super) game: &'a G,
    pub(super) packing: &'a P,
    /// The words of a position, and of a key.
    words: usize,
    pub(super) width: usize,
    /// The mover's bit in the last word, or 0.
    pub(super) right: u64,
    /// The bits of a position's last word that it may not use.
    spare: u64,
}

impl<'a, G: Game, P: Packing<Position = G::Position>> Packed<'a, G, P> {
    pub(super) fn new(game: &'a G, packing: &'a P) -> Self {
        let (bits, partizan) = (packing.bits(), !game.traits().impartial);
        let words = words_for(bits);
        Self {
            game,
            packing,
            words,
            width: words_for(bits + usize::from(partizan)),
            right: u64::from(partizan) << (bits % 64),
            spare: if bits == 64 * words { 0 } else { u64::MAX << (bits % 64) },
        }
    }

    /// The key of a position, if the packing holds it.
    pub(super) fn key(&self, position: &G::Position, mover: Player) -> Option<Vec<u64>> {
        let mut key = vec![0; self.width];
        self.packing.pack(position, &mut key[..self.words]);
        let is_held = key[self.words - 1] & self.spare == 0 && self.node(&key).0 == *position;
        key[self.width - 1] |= self.bit_of(mover);
        is_held.then_some(key)
    }

    #[inline]
    pub(super) fn node(&self, key: &[u64]) -> (G::Position, Player) {
        let position = match *key {
            [word] => self.packing.unpack(&[word & !self.right]),
            [low, high] => self.packing.unpack(&[low, high & !self.right][..self.words]),
            _ => {
                let mut key = smallvec::SmallVec::<[u64; 8]>::from_slice(key);
                key[self.width - 1] &= !self.right;
                self.packing.unpack(&key[..self.words])
            }
        };
        (position, self.mover(key))
    }

    #[inline]
    pub(super) fn mover(&self, key: &[u64]) -> Player {
        if key[key.len() - 1] & self.right == 0 { Player::Left } else { Player::Right }
    }

    #[inline]
    fn bit_of(&self, mover: Player) -> u64 {
        if mover == Player::Right { self.right } else { 0 }
    }

    pub(super) fn unpack_all(&self, keys: &[u64], positions: &mut Vec<G::Position>) {
        positions.clear();
        if self.width == 1 {
            positions.extend(keys.iter().map(|&key| self.packing.unpack(&[key & !self.right])));
        } else {
            positions.extend(keys.chunks_exact(self.width).map(|key| self.node(key).0));
        }
    }

    /// Packs positions into keys that hold only their movers, and gives any bits that overflowed.
    pub(super) fn pack_all(&self, positions: &[G::Position], keys: &mut [u64]) -> u64 {
        let mut used = 0;
        if self.width == 1 {
            for (position, key) in positions.iter().zip(keys) {
                let mut word = [0];
                self.packing.pack(position, &mut word);
                (used, *key) = (used | word[0], *key | word[0]);
            }
        } else {
            for (position, key) in positions.iter().zip(keys.chunks_exact_mut(self.width)) {
                let mover = std::mem::take(&mut key[self.width - 1]);
                self.packing.pack(position, &mut key[..self.words]);
                used |= key[self.words - 1];
                key[self.width - 1] |= mover;
            }
        }
        used & self.spare
    }
}

impl<G, P> Clone for Packed<'_, G, P> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

pub(super) fn unpacked() -> Error {
    Error::new(ErrorKind::Breach, "a position does not come back as it was packed")
        .help("`bits` must be enough for every position, and `unpack` must undo `pack`")
}
