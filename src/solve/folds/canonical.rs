//! Canonical forms, from the options of both players.

use super::Grundy;
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Moves, Outcome, Player, Traits};
use crate::solve::Fold;
use crate::theory::{Short, ShortGames};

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
}

/// The value of a position as a short game.
pub(in crate::solve) struct Canonical(pub(in crate::solve) ShortGames);

impl Canonical {
    pub(in crate::solve) fn new(budget: &Budget) -> Self {
        Self(ShortGames::new(budget))
    }
}

impl<G: Game> Fold<BothSides<G>> for Canonical {
    type Value = Short;
    type Partial = [Vec<Short>; 2];

    fn ended(&self, _: &G::Position, outcome: Outcome) -> Result<Short> {
        if outcome == Outcome::Lose { Ok(Short::default()) } else { Err(Grundy::not_plain()) }
    }

    fn begin(&self, _: &G::Position) -> Self::Partial {
        Default::default()
    }

    #[inline]
    fn add(&self, options: &mut Self::Partial, option: &Short, effect: Effect) -> Result<()> {
        options[usize::from(effect.again)].push(*option);
        Ok(())
    }

    fn finish(&self, options: Self::Partial) -> Result<Short> {
        self.0.calculator().canonical(options)
    }

    fn zero(&self) -> Option<Short> {
        Some(Short::default())
    }

    #[inline]
    fn plus(&self, sum: &mut Short, part: &Short) -> Result<()> {
        *sum = self.0.calculator().add(*sum, *part)?;
        Ok(())
    }
}
