//! Which problem pruned search is given for a question about goals, and for how long.

use std::sync::Arc;

use super::Evaluator;
use super::folds::Grundy;
use super::problems::{Couples, Goals, Sums, Values};
use super::search::{Search, WON};
use crate::base::{Budget, Result};
use crate::game::{Game, Moves, Play, Player};
use crate::theory::{Goal, Short};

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

pub(super) fn has_parts<G: Game>(game: &G, position: &G::Position) -> Result<bool> {
    let mut parts = Vec::new();
    if game.traits().plain {
        game.parts(position, &mut parts)?;
    }
    Ok(!parts.is_empty())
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
    pub(super) suits_couples: bool,
    searches: Searches<G>,
    /// Which was used last.
    last: Option<Play>,
}

impl<G: Game + Copy + Send> Pruning<G> {
    /// For a game of which `position` is typical.
    pub(super) fn new(game: G, position: &G::Position, budget: &Budget) -> Result<Self> {
        let has_parts = has_parts(&game, position)?;
        let splits = [has_parts, has_parts && parts_have_images(&game, position, budget)?];
        let steps = allowance(&game, position, budget);
        Ok(Self {
            game,
            budget: budget.clone(),
            steps,
            splits,
            // Without parts, too few options are skipped to beat a pass over a dense table.
            suits_couples: steps == usize::MAX || steps > 0 && has_parts,
            searches: Searches::NONE,
            last: None,
        })
    }

    pub(super) fn splits(&self) -> bool {
        self.splits[Play::Normal as usize]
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
        let bound = if MAY_SPLIT && let Some(play) = split {
            if play == Play::Normal && game.traits().impartial {
                return self.by_couples(grundy, |search| search.mover_wins(position));
            }
            let problem = || Sums::new(game, play, Values::new(game, false, budget), budget);
            let new = || Search::new(problem(), steps, budget);
            let search = sums[play as usize].get_or_insert_with(new);
            search.test(|it, scratch| it.root(scratch, (position, Short::ZERO), mover), WON)?
        } else {
            let search =
                whole.get_or_insert_with(|| Search::new(Goals::new(game, budget), steps, budget));
            search.test(|it, _| it.root(position, mover, goal.within(game.traits())), WON)?
        };
        if bound.is_none() {
            (self.steps, self.searches) = (0, Searches::NONE);
        }
        Ok(bound.map(|bound| bound >= WON))
    }

    /// The Grundy value, unless the search gives up.
    pub(super) fn grundy(
        &mut self,
        position: &G::Position,
        small: &Arc<Evaluator<G, Grundy>>,
    ) -> Result<Option<u64>> {
        self.turn_to(Some(Play::Normal));
        self.by_couples(small, |search| search.grundy(position))
    }

    /// This search also gives up where values are large, which is no reason for the others to.
    fn by_couples<T>(
        &mut self,
        small: &Arc<Evaluator<G, Grundy>>,
        ask: impl FnOnce(&mut Search<Couples<G>>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if !self.suits_couples {
            return Ok(None);
        }
        let (game, splits, budget) = (self.game, self.splits(), &self.budget);
        let new =
            || Search::new(Couples::new(game, small.clone(), splits, budget), self.steps, budget);
        let answer = ask(self.searches.couples.get_or_insert_with(new))?;
        if answer.is_none() {
            (self.suits_couples, self.searches.couples) = (false, None);
        }
        Ok(answer)
    }

    /// Drops the other searches if memory is short.
    fn turn_to(&mut self, split: Option<Play>) {
        if std::mem::replace(&mut self.last, split) != split && self.budget.is_crowded() {
            self.searches = Searches::NONE;
        }
    }
}
