//! A game seen through its keys. This is all of the census that is compiled for each game.
//!
//! A key is a packed position. In a partizan game it has one more bit, which is set if Right moves.

use crate::base::{Budget, Error, ErrorKind, Result};
use crate::game::{Effect, Expansion, Game, Moves, Outcome, Packing, Player, words_for};
use crate::solve::folds::refuse_score;

/// About how many words of options are listed at a time. They then stay in the nearest caches.
const BATCH: usize = 1 << 11;

/// How many positions each thread packs and unpacks again, to test the packing.
const AUDITED: usize = 1 << 10;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The bits in a key, and its words.
    pub(super) bits: usize,
    pub(super) width: usize,
    pub(super) measures: usize,
    pub(super) symmetries: usize,
}

/// The moves from some positions.
#[derive(Default)]
pub(super) struct Options {
    /// For each position, where its moves end; and if it has none, its result in normal play.
    pub(super) positions: Vec<(u32, Option<Outcome>)>,
    pub(super) keys: Vec<u64>,
    /// The effects of all the moves, or none if all are ordinary.
    pub(super) effects: Vec<Effect>,
}

pub(super) trait Space<'a>: Sync {
    fn shape(&self) -> Shape;

    /// The means for one thread to play.
    fn hand(&self, budget: &Budget) -> Box<dyn Hand + Send + 'a>;
}

pub(super) trait Hand {
    /// Lists the moves from one of `keys` or more. If they are `open`, none has an ending.
    fn expand(&mut self, keys: &[u64], open: bool, options: &mut Options) -> Result<()>;

    fn measure(&mut self, which: usize, keys: &[u64], measured: &mut Vec<i64>);

    fn reflect(&mut self, which: usize, keys: &[u64], images: &mut Vec<u64>);
}

pub(super) struct Packed<'a, G, P> {
    pub(super) game: &'a G,
    packing: &'a P,
    /// The words of a position, and of a key.
    words: usize,
    width: usize,
    /// The mover's bit in the last word, or 0.
    right: u64,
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
    fn mover(&self, key: &[u64]) -> Player {
        if key[key.len() - 1] & self.right == 0 { Player::Left } else { Player::Right }
    }

    #[inline]
    fn bit_of(&self, mover: Player) -> u64 {
        if mover == Player::Right { self.right } else { 0 }
    }

    fn unpack_all(&self, keys: &[u64], positions: &mut Vec<G::Position>) {
        positions.clear();
        if self.width == 1 {
            positions.extend(keys.iter().map(|&key| self.packing.unpack(&[key & !self.right])));
        } else {
            positions.extend(keys.chunks_exact(self.width).map(|key| self.node(key).0));
        }
    }

    /// Packs positions into keys that hold only their movers, and gives any bits that overflowed.
    fn pack_all(&self, positions: &[G::Position], keys: &mut [u64]) -> u64 {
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

impl<'a, G: Game, P: Packing<Position = G::Position>> Space<'a> for Packed<'a, G, P> {
    fn shape(&self) -> Shape {
        let (measures, symmetries) = (self.packing.measures(), self.packing.symmetries());
        let bits = self.packing.bits() + usize::from(self.right != 0);
        Shape { bits, width: self.width, measures, symmetries }
    }

    fn hand(&self, budget: &Budget) -> Box<dyn Hand + Send + 'a> {
        let (moves, positions) = (Moves::new(budget), Vec::new());
        Box::new(Buffers {
            space: self.clone(),
            moves,
            positions,
            listed: Vec::new(),
            is_bulk: true,
            audited: 0,
            budget: budget.clone(),
        })
    }
}

struct Buffers<'a, G: Game, P> {
    space: Packed<'a, G, P>,
    moves: Moves<G::Position>,
    positions: Vec<G::Position>,
    /// The options, while the packing lists them in bulk.
    listed: Vec<G::Position>,
    is_bulk: bool,
    audited: usize,
    budget: Budget,
}

impl<G: Game, P: Packing<Position = G::Position>> Buffers<'_, G, P> {
    #[allow(clippy::cast_possible_truncation, reason = "a position has at most 2^25 moves")]
    fn list(&mut self, keys: &[u64], open: bool, options: &mut Options) -> Result<()> {
        let Self { space, moves, .. } = self;
        let (game, most) = (space.game, BATCH.div_ceil(space.width));
        moves.clear();
        for key in keys.chunks_exact(space.width).take(most) {
            let (position, mover) = space.node(key);
            let ending = if open { None } else { game.ending(&position, mover)? };
            if ending.is_none() {
                game.moves(&position, mover, moves)?;
            }
            let ending = ending.or_else(|| moves.is_empty().then(|| game.stuck(&position)));
            let end = moves.set_aside();
            options.positions.push((end as u32, ending.map(|it| it.outcome(mover))));
            if end >= most {
                break;
            }
        }
        Ok(())
    }

    fn list_in_bulk(&mut self, keys: &[u64], are_open: bool, options: &mut Options) -> bool {
        const MOST: usize = Expansion::<()>::MOST;
        let Self { space, positions, listed, .. } = self;
        let (width, most, mut movers) =
            (space.width, BATCH.div_ceil(space.width), [Player::Left; MOST]);
        listed.clear();
        for keys in keys.chunks(MOST * width).take(most.div_ceil(MOST)) {
            space.unpack_all(keys, positions);
            movers
                .iter_mut()
                .zip(keys.chunks_exact(width))
                .for_each(|(it, key)| *it = space.mover(key));
            let (movers, ends) = (&movers[..positions.len()], &mut options.positions);
            if !space.packing.expand(&mut Expansion {
                positions,
                movers,
                are_open,
                options: listed,
                ends,
            }) {
                return false;
            }
            if listed.len() >= most {
                break;
            }
        }
        true
    }
}

impl<G: Game, P: Packing<Position = G::Position>> Hand for Buffers<'_, G, P> {
    fn expand(&mut self, keys: &[u64], open: bool, options: &mut Options) -> Result<()> {
        options.positions.clear();
        options.effects.clear();
        self.is_bulk = self.is_bulk && self.list_in_bulk(keys, open, options);
        if !self.is_bulk {
            self.list(keys, open, options)?;
        }
        let Self { space, moves, listed, budget, .. } = self;
        let (game, width) = (space.game, space.width);
        let (positions, effects) =
            if self.is_bulk { (&mut **listed, &[][..]) } else { moves.options_and_effects() };
        options.keys.clear();
        budget.reserve(&mut options.keys, positions.len() * width)?;
        options.keys.resize(positions.len() * width, 0);
        if !effects.is_empty() {
            if !game.traits().scoring {
                effects.iter().copied().try_for_each(refuse_score)?;
            }
            budget.reserve(&mut options.effects, positions.len())?;
            options.effects.extend(effects);
            options.effects.resize(positions.len(), Effect::default());
        }
        options.pass_turns(keys, width, space.right);
        let mut audit = positions.iter().take(AUDITED.saturating_sub(self.audited));
        self.audited += audit.len();
        let is_sound = audit.all(|position| space.key(position, Player::Left).is_some());
        if space.pack_all(positions, &mut options.keys) != 0 || !is_sound {
            return Err(unpacked());
        }
        Ok(())
    }

    fn measure(&mut self, which: usize, keys: &[u64], measured: &mut Vec<i64>) {
        self.space.unpack_all(keys, &mut self.positions);
        measured.clear();
        self.space.packing.measure(which, &self.positions, measured);
        measured.resize(self.positions.len(), 0);
    }

    fn reflect(&mut self, which: usize, keys: &[u64], images: &mut Vec<u64>) {
        let Packed { packing, width, right, .. } = self.space;
        self.space.unpack_all(keys, &mut self.positions);
        packing.reflect(which, &mut self.positions);
        images.clear();
        images.extend(keys.iter().map(|word| word & right));
        if width > 1 {
            images.chunks_exact_mut(width).for_each(|key| key[..width - 1].fill(0));
        }
        self.space.pack_all(&self.positions, images);
    }
}

impl Options {
    /// Each position's moves by their numbers, and its result if it has none.
    #[inline]
    pub(super) fn each(&self) -> impl Iterator<Item = (std::ops::Range<usize>, Option<Outcome>)> {
        self.positions.iter().scan(0, |start, &(end, ended)| {
            Some((std::mem::replace(start, end as usize)..end as usize, ended))
        })
    }

    #[inline]
    pub(super) fn effect(&self, at: usize) -> Effect {
        self.effects.get(at).copied().unwrap_or_default()
    }

    /// Sets the bit `right` in the keys of those options where Right is to move.
    fn pass_turns(&mut self, parents: &[u64], width: usize, right: u64) {
        let next = |parent: &[u64]| !parent[width - 1] & right;
        let mut parents = parents.chunks_exact(width).take(self.positions.len()).map(next);
        let Some(first) = parents.clone().next().filter(|_| right != 0) else { return };
        let mut keys = std::mem::take(&mut self.keys);
        // Keys are sorted, so most often one player moves in all.
        if width == 1 && self.effects.is_empty() && parents.clone().all(|it| it == first) {
            keys.fill(first);
        } else {
            for ((moves, _), next) in self.each().zip(&mut parents) {
                for at in moves {
                    keys[at * width + width - 1] =
                        next ^ if self.effect(at).again { right } else { 0 };
                }
            }
        }
        self.keys = keys;
    }
}

pub(super) fn unpacked() -> Error {
    Error::new(ErrorKind::Breach, "a position does not come back as it was packed")
        .help("`bits` must be enough for every position, and `unpack` must undo `pack`")
}
