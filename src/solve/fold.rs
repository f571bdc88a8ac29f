//! What the evaluator computes.

use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Outcome, Player};

/// A way to compute a position's value from the values of its options.
///
/// Values are as the mover sees them. Options arrive in no fixed order, and perhaps twice if the
/// game lists them twice. `examples/own_fold.rs` is a complete one.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Fold<G: Game>: Sync {
    /// What is remembered for each position.
    type Value: Clone + Send + Sync;

    /// What is known part of the way through a position's options.
    type Partial;

    /// Small codes for values, which the memo holds in place of the values themselves.
    ///
    /// A fold that has them must not mind how often an option's value is added, since a
    /// [scan](Game::scan) gives each once.
    const CODEC: Option<Codec<Self::Value>> = None;

    /// The value where play is over, with `outcome` for the mover in normal play.
    fn ended(&self, position: &G::Position, outcome: Outcome) -> Result<Self::Value>;

    /// What is known before any option.
    fn begin(&self, position: &G::Position) -> Self::Partial;

    /// Takes in the value of an option. That value is the opponent's, unless `effect.again`.
    fn add(&self, partial: &mut Self::Partial, option: &Self::Value, effect: Effect) -> Result<()>;

    /// The value, once the options are in.
    fn finish(&self, partial: Self::Partial) -> Result<Self::Value>;

    /// The value of a position whose options have exactly the codes `c` with `marks[c] == 1`, if
    /// there is a faster way to it than adding each.
    fn of_codes(&self, marks: &[u8]) -> Option<Self::Value> {
        None
    }

    /// Whether no further option can change the value, so that the rest may be skipped.
    fn settled(&self, partial: &Self::Partial) -> bool {
        false
    }

    /// The value of a position that needs no look at its options.
    fn known(
        &self,
        game: &G,
        (position, mover): (&G::Position, Player),
        budget: &Budget,
    ) -> Result<Option<Self::Value>> {
        Ok(None)
    }

    /// Another position whose value follows from this one's, with the same player to move. The memo
    /// takes both.
    fn twin(
        &self,
        game: &G,
        position: &G::Position,
        value: &Self::Value,
    ) -> Result<Option<(G::Position, Self::Value)>> {
        Ok(None)
    }

    /// The value of an empty sum, if the value of a sum follows from those of its
    /// [parts](Game::parts). A fold that gives one also defines [`plus`](Self::plus).
    fn zero(&self) -> Option<Self::Value> {
        None
    }

    /// Adds the value of a part to that of a sum.
    fn plus(&self, sum: &mut Self::Value, part: &Self::Value) -> Result<()> {
        Ok(())
    }
}

/// A fold's way between values and small codes.
pub struct Codec<V> {
    /// The code of a value, if it has one. The smaller the common codes, the better.
    pub encode: fn(&V) -> Option<u32>,
    /// The value of a code that `encode` gave.
    pub decode: fn(u32) -> V,
}

impl<V> Clone for Codec<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Codec<V> {}
