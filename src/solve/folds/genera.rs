//! The genus of each position. Unlike a Grundy value, it does not follow from those of the parts.

use std::sync::{PoisonError, RwLock};

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::Grundy;
use crate::base::{Budget, Error, Result};
use crate::game::{Effect, Game, Genus, Outcome, Player};
use crate::solve::{Codec, Fold};

/// Few genera occur, so a value is the number of one.
#[derive(Default)]
pub(crate) struct Genera(RwLock<IndexSet<Genus, hashbrown::DefaultHashBuilder>>);

impl Genera {
    pub(crate) fn get(&self, number: u32) -> Genus {
        self.0.read().unwrap_or_else(PoisonError::into_inner)[number as usize].clone()
    }

    fn of_options(&self, mut options: Options) -> Result<u32> {
        options.sort_unstable();
        options.dedup();
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let options: SmallVec<[_; 32]> = options.iter().map(|&it| &known[it as usize]).collect();
        let genus = Genus::of_options(&options);
        drop(options);
        drop(known);
        self.number(genus)
    }

    fn number(&self, genus: Genus) -> Result<u32> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get_index_of(&genus);
        let add = || self.0.write().unwrap_or_else(PoisonError::into_inner).insert_full(genus).0;
        known.unwrap_or_else(add).try_into().map_err(|_| Error::out_of_memory())
    }
}

type Options = SmallVec<[u32; 16]>;

impl<G: Game> Fold<G> for Genera {
    type Value = u32;
    type Partial = Options;

    const CODEC: Option<Codec<u32>> = Some(Codec { encode: |&it| Some(it), decode: |it| it });

    fn ended(&self, _: &G::Position, outcome: Outcome) -> Result<u32> {
        if outcome == Outcome::Lose {
            self.of_options(Options::new())
        } else {
            Err(Grundy::not_plain())
        }
    }

    fn begin(&self, _: &G::Position) -> Options {
        Options::new()
    }

    #[inline]
    fn add(&self, options: &mut Options, option: &u32, effect: Effect) -> Result<()> {
        if !options.iter().take(16).any(|it| it == option) {
            options.push(*option);
        }
        if effect == Effect::default() { Ok(()) } else { Err(Grundy::not_plain()) }
    }

    fn finish(&self, options: Options) -> Result<u32> {
        self.of_options(options)
    }

    #[inline]
    fn known(
        &self,
        game: &G,
        (position, _): (&G::Position, Player),
        budget: &Budget,
    ) -> Result<Option<u32>> {
        game.genus(position, budget)?.map(|genus| self.number(genus)).transpose()
    }
}
