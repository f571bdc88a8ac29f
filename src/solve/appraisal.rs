//! The value of a partizan position, by the evaluator and by search in turns.
//!
//! Search is faster by any factor where the value is simple for the size of the game, and several times
//! slower where it is not. Nothing tells which beforehand. Both keep their work from turn to turn.

use std::time::{Duration, Instant};

use super::gift_horses::GiftHorses;
use super::problems::{Sums, Values};
use super::search::Stop;
use crate::base::{Budget, ErrorKind, Result};
use crate::game::{Game, Play, Player};
use crate::theory::{Calculator, Short, ShortGame};

/// The steps of the first search. Each has half as many again as the one before.
const FIRST_STEPS: usize = 1 << 12;

/// Until it has had this much more time in all, the evaluator's turn is [`LONGER`] times as long as the
/// search's. It is most often the faster on small games.
const FAVOUR: Duration = Duration::from_millis(300);
const LONGER: u32 = 4;

pub(super) struct Appraisal<G: Game + Copy> {
    game: G,
    horses: GiftHorses<G>,
    suits_search: bool,
    budget: Budget,
}

impl<G: Game + Copy> Appraisal<G> {
    /// For a game of which `position` is typical.
    pub(super) fn new(game: G, position: &G::Position, budget: &Budget) -> Self {
        let [position, negative] =
            [Some(position.clone()), game.negative(position)].map(|mut it| {
                it.iter_mut().for_each(|it| game.canonicalize(it));
                it
            });
        let values = Values::new(game, position == negative, budget);
        let horses = GiftHorses::new(game, Sums::new(game, Play::Normal, values, budget), budget);
        Self { game, horses, suits_search: true, budget: budget.clone() }
    }

    pub(super) fn value(&mut self, position: &G::Position) -> Result<ShortGame> {
        let value = self.take_turns(position)?;
        Calculator::new(&self.budget).adopt(&self.values().games().forms, value)
    }

    fn take_turns(&mut self, position: &G::Position) -> Result<Short> {
        // The probe finds a small game's cycles and faults on every run.
        let (root, probes) = ((position, Player::Left), !self.game.traits().acyclic);
        let evaluator = &self.values().evaluator;
        if let Some(value) = evaluator.attempt(root, 1, |_| probes && !evaluator.is_past_probe())? {
            return Ok(value);
        }
        let (mut steps, mut favour) = (FIRST_STEPS, FAVOUR);
        while self.suits_search {
            let began = Instant::now();
            if let Some(value) = self.search(position, steps)? {
                return Ok(value);
            }
            let turn = began.elapsed();
            let extra = favour.min(turn * (LONGER - 1));
            match self.values().evaluator.share_until(root, Some(Instant::now() + turn + extra)) {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => (steps, favour) = (steps + steps / 2, favour.saturating_sub(extra)),
                // The memo has no room to grow, but search can go on in what there is.
                Err(error) if error.kind() == ErrorKind::Limit && self.budget.check().is_ok() => {
                    return self.search(position, usize::MAX)?.ok_or(error);
                }
                Err(error) => return Err(error),
            }
        }
        self.values().evaluator.share_value(position, Player::Left)
    }

    /// The value, if search finds it in so many steps.
    fn search(&mut self, position: &G::Position, steps: usize) -> Result<Option<Short>> {
        // The evaluator's turn is not to count against the values that search uses.
        self.values().evaluator.fold_mut().games.forget_work();
        self.horses.search.allow(steps);
        match self.horses.value(position, 0) {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Failed(error)) => Err(error),
            Err(stop) => {
                self.suits_search = matches!(stop, Stop::Halted);
                Ok(None)
            }
        }
    }

    fn values(&mut self) -> &mut Values<G> {
        &mut self.horses.search.problem().0.values
    }
}
