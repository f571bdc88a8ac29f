//! Canonical forms, from the options of both players.

use super::Grundy;
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Move, Moves, Outcome, Player, Traits};
use crate::solve::{Codec, Fold};
use crate::theory::{Dyadic, Forms, Options, Short, ShortGames};

/// A value has a code if its number is in sixteenths, of which this many bits tell.
const NUMBER_BITS: u32 = 10;
const SIXTEENTHS: usize = 4;
const BIAS: i16 = 1 << (NUMBER_BITS - 1);

/// A plain game in which anyone has the moves of both players. Right's are those that keep the turn.
pub(in crate::solve) struct BothSides<G>(pub(in crate::solve) G);

impl<G: Game> Game for BothSides<G> {
    type Position = G::Position;

    fn moves(&self, from: &G::Position, _: Player, moves: &mut Moves<G::Position>) -> Result<()> {
        for player in Player::BOTH {
            let listed = moves.len();
            if self.0.ending(from, player)?.is_none() {
                self.0.moves(from, player, moves)?;
            }
            moves.mark(listed, Effect { score: 0, again: player == Player::Right });
        }
        Ok(())
    }

    fn traits(&self) -> Traits {
        Traits { impartial: true, ..self.0.traits() }
    }

    #[inline]
    fn canonicalize(&self, position: &mut G::Position) {
        self.0.canonicalize(position);
    }

    #[inline]
    fn parts(&self, position: &G::Position, parts: &mut Vec<G::Position>) -> Result<()> {
        self.0.parts(position, parts)
    }

    #[inline]
    fn index(&self, position: &G::Position) -> Option<u32> {
        self.0.index(position)
    }

    fn index_count(&self) -> Option<u32> {
        self.0.index_count()
    }

    #[inline]
    fn order(&self, position: &G::Position, options: &mut [Move<G::Position>], thread: usize) {
        self.0.order(position, options, thread);
    }
}

/// The value of a position as a short game.
pub(in crate::solve) struct Canonical {
    pub(in crate::solve) games: ShortGames,
    /// Whether a position's negative is likely to be wanted too.
    has_twins: bool,
}

impl Canonical {
    pub(in crate::solve) fn new(has_twins: bool, budget: &Budget) -> Self {
        Self { games: ShortGames::new(Forms::new().into(), budget), has_twins }
    }
}

impl<G: Game> Fold<BothSides<G>> for Canonical {
    type Value = Short;
    type Partial = Options;

    const CODEC: Option<Codec<Short>> = Some(Codec { encode, decode });

    fn ended(&self, _: &G::Position, outcome: Outcome) -> Result<Short> {
        if outcome == Outcome::Lose { Ok(Short::ZERO) } else { Err(Grundy::not_plain()) }
    }

    #[inline]
    fn begin(&self, _: &G::Position) -> Options {
        self.games.arithmetic().options()
    }

    #[inline]
    fn add(&self, options: &mut Options, option: &Short, effect: Effect) -> Result<()> {
        options.push(Player::BOTH[usize::from(effect.again)], *option);
        Ok(())
    }

    fn finish(&self, options: Options) -> Result<Short> {
        self.games.arithmetic().canonical(options)
    }

    #[inline]
    fn twin(
        &self,
        BothSides(game): &BothSides<G>,
        position: &G::Position,
        value: &Short,
    ) -> Result<Option<(G::Position, Short)>> {
        let Some(twin) = self.has_twins.then(|| game.negative(position)).flatten() else {
            return Ok(None);
        };
        Ok(Some((twin, self.games.arithmetic().negative(*value)?)))
    }

    fn zero(&self) -> Option<Short> {
        Some(Short::ZERO)
    }

    #[inline]
    fn plus(&self, sum: &mut Short, part: &Short) -> Result<()> {
        *sum = self.games.add(*sum, *part)?;
        Ok(())
    }
}

#[inline]
fn encode(value: &Short) -> Option<u32> {
    let number = u32::try_from(value.number.steps(SIXTEENTHS)?.checked_add(BIAS)?).ok()?;
    value
        .stem
        .checked_mul(1 << NUMBER_BITS)
        .filter(|_| number >> NUMBER_BITS == 0)
        .map(|it| it | number)
}

#[inline]
fn decode(code: u32) -> Short {
    let steps = ((code % (1 << NUMBER_BITS)) as u16).cast_signed() - BIAS;
    Short { number: Dyadic::of_steps(steps, SIXTEENTHS), stem: code >> NUMBER_BITS }
}
