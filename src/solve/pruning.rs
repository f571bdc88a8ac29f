//! Which problem pruned search is given for a question about goals, and for how long.

use std::sync::Arc;

use super::Evaluator;
use super::folds::Grundy;
use super::problems::{Couples, Goals, Sums};
use super::search::{Search, WON};
use crate::base::{Budget, Result};
use crate::game::{Game, Moves, Play, Player};
use crate::theory::Goal;

const SAMPLED_MOVES: usize = 16;

/// The steps for which pruned search is tried, before the evaluator takes over.
///
/// Where positions are numbered densely, a pass over them all has a known and modest cost, and often
/// nothing can be pruned.
pub(super) fn allowance<G: Game>(game: &G, position: &G::Position, budget: &Budget) -> usize {
    match (game.index(position), game.index_count().map(|count| count as usize)) {
        (Some(_), None) => 0,
        (Some(_), Some(count)) if budget.spare(8 * count) == 8 * count => count / 16,
        _ => usize::MAX,
    }
}

/// Whether a short line of play has a part that is not canonical. Misère play has no values, and
/// gains from splitting only through those.
fn parts_have_images<G: Game>(game: &G, position: &G::Position, budget: &Budget) -> Result<bool> {
    let (mut position, mut moves, mut parts) = (position.clone(), Moves::new(budget), Vec::new());
    for mover in Player::BOTH.into_iter().cycle().take(SAMPLED_MOVES) {
        game.parts(&position, &mut parts)?;
        for mut part in parts.drain(..) {
            let before = part.clone();
            game.canonicalize(&mut part);
            if part != before {
                return Ok(true);
            }
        }
        moves.fill(game, &position, mover)?;
        let Some(made) = moves.drain().next() else { break };
        position = made.to;
    }
    Ok(false)
}

/// The searches so far. Each is made when it is first needed.
struct Searches<G: Game + Copy + Send> {
    whole: Option<Search<Goals<G>>>,
    couples: Option<Search<Couples<G>>>,
    sums: [Option<Search<Sums<G>>>; 2],
}

impl<G: Game + Copy + Send> Searches<G> {
    const NONE: Self = Self { whole: None, couples: None, sums: [None, None] };
}

pub(super) struct Pruning<G: Game + Copy + Send> {
    game: G,
    budget: Budget,
    /// The allowance of each search.
    pub(super) steps: usize,
    /// Whether positions are searched as sums of their parts, in normal and in misère play.
    splits: [bool; 2],
    searches: Searches<G>,
    /// Which was used last.
    last: Option<Play>,
}

impl<G: Game + Copy + Send> Pruning<G> {
    /// For a game of which `position` is typical.
    pub(super) fn new(game: G, position: &G::Position, budget: &Budget) -> Result<Self> {
        let mut parts = Vec::new();
        if game.traits().plain {
            game.parts(position, &mut parts)?;
        }
        let splits =
            [!parts.is_empty(), !parts.is_empty() && parts_have_images(&game, position, budget)?];
        let steps = allowance(&game, position, budget);
        Ok(Self {
            game,
            budget: budget.clone(),
            steps,
            splits,
            searches: Searches::NONE,
            last: None,
        })
    }

    pub(super) fn splits(&self) -> bool {
        self.splits[Play::Normal as usize]
    }

    /// Whether to search for Grundy values. Few options can be skipped where there are no parts, and
    /// that is too little to beat a pass over a dense table.
    pub(super) fn suits_values(&self) -> bool {
        self.steps == usize::MAX || self.steps > 0 && self.splits()
    }

    /// Whether `mover` can force `goal`, unless the search gives up. A proof that it finishes has no
    /// endless line, so it holds whatever cycles the game has.
    pub(super) fn can_force<const MAY_SPLIT: bool>(
        &mut self,
        (position, mover): (&G::Position, Player),
        goal: Goal,
        grundy: &Arc<Evaluator<G, Grundy>>,
    ) -> Result<Option<bool>> {
        let split = goal.as_win().filter(|&play| self.splits[play as usize]);
        self.turn_to(split);
        let (game, steps, budget) = (self.game, self.steps, &self.budget);
        let Searches { whole, sums, .. } = &mut self.searches;
        let is_won = |bound: Option<i64>| bound.map(|bound| bound >= WON);
        let wins = if MAY_SPLIT && let Some(play) = split {
            if play == Play::Normal && game.traits().impartial {
                self.couples(grundy).mover_wins(position)?
            } else {
                let new = || Search::new(Sums::new(game, play, budget), steps, budget);
                let search = sums[play as usize].get_or_insert_with(new);
                is_won(search.test(|it, scratch| it.root(scratch, position, mover), WON)?)
            }
        } else {
            let search =
                whole.get_or_insert_with(|| Search::new(Goals::new(game, budget), steps, budget));
            is_won(search.test(|it, _| it.root(position, mover, goal.within(game.traits())), WON)?)
        };
        Ok(self.unless_given_up(wins))
    }

    /// The Grundy value, unless the search gives up.
    pub(super) fn grundy(
        &mut self,
        position: &G::Position,
        small: &Arc<Evaluator<G, Grundy>>,
    ) -> Result<Option<u64>> {
        self.turn_to(Some(Play::Normal));
        let value = self.couples(small).grundy(position)?;
        Ok(self.unless_given_up(value))
    }

    fn couples(&mut self, small: &Arc<Evaluator<G, Grundy>>) -> &mut Search<Couples<G>> {
        let splits = self.splits();
        let new = || {
            Search::new(
                Couples::new(self.game, small.clone(), splits, &self.budget),
                self.steps,
                &self.budget,
            )
        };
        self.searches.couples.get_or_insert_with(new)
    }

    /// Drops the other searches if memory is short.
    fn turn_to(&mut self, split: Option<Play>) {
        if std::mem::replace(&mut self.last, split) != split && self.budget.is_crowded() {
            self.searches = Searches::NONE;
        }
    }

    fn unless_given_up<T>(&mut self, answer: Option<T>) -> Option<T> {
        if answer.is_none() {
            (self.steps, self.searches) = (0, Searches::NONE);
        }
        answer
    }
}
