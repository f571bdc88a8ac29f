//! The margins of a scoring game under one convention, by the cheapest engine for them.

use super::Evaluator;
use super::folds::Margin;
use super::problems::Margins;
use super::pruning::allowance;
use super::search::{Search, needed};
use crate::base::{Budget, Result};
use crate::game::{Game, Move, Play, Player};

pub(super) struct Negamax<G: Game> {
    game: G,
    budget: Budget,
    evaluator: Evaluator<G, Margin>,
    search: Option<Search<Margins<G>>>,
    has_given_up: bool,
}

impl<G: Game + Copy> Negamax<G> {
    pub(super) fn new(game: G, play: Play, budget: &Budget) -> Self {
        let evaluator = Evaluator::new(game, Margin(play), budget);
        Self { game, budget: budget.clone(), evaluator, search: None, has_given_up: false }
    }

    /// The margin for `mover`. Each test moves a bound to it (Plaat's MTD(f)), at least twice as far
    /// as the last one on that side, or by half of what is left.
    pub(super) fn margin(&mut self, position: &G::Position, mover: Player) -> Result<i64> {
        let ([mut least, mut most], mut beta, mut stride) = ([i64::MIN, i64::MAX], 0, 1_i64);
        loop {
            let [low, high] = self.bounds(position, mover, beta)?;
            (least, most) = (least.max(low), most.min(high));
            if least >= most {
                return Ok(least);
            }
            let step = stride.min(most.saturating_sub(least) / 2).max(1);
            beta = if low >= beta { least + step } else { most - (step - 1) };
            stride = stride.saturating_mul(2);
        }
    }

    /// Whether a move gives `mover` a margin of at least `margin`.
    pub(super) fn reaches(
        &mut self,
        made: &Move<G::Position>,
        mover: Player,
        margin: i64,
    ) -> Result<bool> {
        let effect = self.evaluator.fold().signed(made.effect)?;
        let beta = needed(effect, margin)?;
        Ok((self.bounds(&made.to, effect.next(mover), beta)?[0] >= beta) == effect.again)
    }

    /// Bounds on the margin that tell whether it is at least `beta`.
    fn bounds(&mut self, position: &G::Position, mover: Player, beta: i64) -> Result<[i64; 2]> {
        if !self.has_given_up {
            if let Some(margin) = self.evaluator.within(position, mover, true)? {
                return Ok([margin; 2]);
            }
            let Self { game, budget, .. } = self;
            let new = || {
                Search::new(Margins::new(*game, budget), allowance(game, position, budget), budget)
            };
            let fold = *self.evaluator.fold();
            match self
                .search
                .get_or_insert_with(new)
                .test(|it, _| it.root(position, mover, fold), beta)?
            {
                Some(least) if least >= beta => return Ok([least, i64::MAX]),
                Some(most) => return Ok([i64::MIN, most]),
                None => (self.search, self.has_given_up) = (None, true),
            }
        }
        Ok([self.evaluator.value(position, mover)?; 2])
    }
}
