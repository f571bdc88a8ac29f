//! Playing a game on keys. This is all of the census's work that is compiled for each game.

use super::packed::{Packed, unpacked};
use super::space::{Hand, Options, Shape, Space};
use crate::base::{Budget, Result};
use crate::game::{Effect, Expansion, Game, Moves, Packing, Player};
use crate::solve::folds::refuse_score;

/// About how many words of options are listed at a time. They then stay in the nearest caches.
const BATCH: usize = 1 << 11;

/// How many positions each thread packs and unpacks again, to test the packing.
const AUDITED: usize = 1 << 10;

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
