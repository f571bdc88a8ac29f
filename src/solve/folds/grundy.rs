//! Grundy values, by the mex rule and the Sprague–Grundy theorem.

use crate::base::{Budget, Error, Result};
use crate::game::{Effect, Game, Outcome, Player};
use crate::solve::{Codec, Fold};
use crate::theory::Mex;

/// The Grundy value of a position of an impartial plain game.
#[derive(Clone, Copy, Debug)]
pub struct Grundy;

impl Grundy {
    pub(crate) fn not_plain() -> Error {
        Error::input("values need a plain game, whose only result is that the mover loses")
            .help("`solve` takes any game")
    }
}

impl<G: Game> Fold<G> for Grundy {
    type Value = u64;
    type Partial = Mex;

    const CODEC: Option<Codec<u64>> =
        Some(Codec { encode: |&value| value.try_into().ok(), decode: u64::from });

    fn ended(&self, _: &G::Position, outcome: Outcome) -> Result<u64> {
        if outcome == Outcome::Lose { Ok(0) } else { Err(Self::not_plain()) }
    }

    fn begin(&self, _: &G::Position) -> Mex {
        Mex::default()
    }

    #[inline]
    fn add(&self, options: &mut Mex, option: &u64, effect: Effect) -> Result<()> {
        options.insert(*option);
        if effect == Effect::default() { Ok(()) } else { Err(Self::not_plain()) }
    }

    #[inline]
    fn finish(&self, options: Mex) -> Result<u64> {
        Ok(options.least_missing())
    }

    #[inline]
    fn known(
        &self,
        game: &G,
        (position, _): (&G::Position, Player),
        budget: &Budget,
    ) -> Result<Option<u64>> {
        game.grundy(position, budget)
    }

    fn of_codes(&self, marks: &[u8]) -> Option<u64> {
        Some(memchr::memchr(0, marks).unwrap_or(marks.len()) as u64)
    }

    fn zero(&self) -> Option<u64> {
        Some(0)
    }

    fn plus(&self, sum: &mut u64, part: &u64) -> Result<()> {
        *sum ^= part;
        Ok(())
    }
}
