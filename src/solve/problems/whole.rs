//! Searching positions as they are, with no splitting.

use super::rating::{Digest, Rater, affords_mobility};
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Moves, Outcome, Play, Player, Traits};
use crate::solve::folds::margin_through;
use crate::solve::search::{
    Choice, Frame, Minimax, Node, Problem, Reached, Stop, Worker, value_of,
};

/// What is asked about a position.
pub(in crate::solve) trait Question: Copy + Send + Sync {
    /// What is known of a position, with one player to move.
    type Known: Copy + Default + Send;

    /// The convention under which the mover is trying to win.
    fn play(self) -> Play;

    /// What a move does, for the purposes of the question.
    fn effect(self, effect: Effect) -> Result<Effect>;

    /// The question for the opponent.
    fn opposed(self, traits: Traits) -> Self;

    /// The value where play is over, with `outcome` for the mover.
    fn ended(self, outcome: Outcome) -> i64;

    fn recall(self, known: &Self::Known) -> [i64; 2];

    fn record(self, known: &mut Self::Known, bound: i64, is_least: bool);
}

pub(in crate::solve) struct Whole<G, Q> {
    game: G,
    traits: Traits,
    budget: Budget,
    question: std::marker::PhantomData<Q>,
}

impl<G: Game, Q: Question> Whole<G, Q> {
    pub(in crate::solve) fn new(game: G, budget: &Budget) -> Self {
        Self {
            traits: game.traits(),
            game,
            budget: budget.clone(),
            question: std::marker::PhantomData,
        }
    }

    pub(in crate::solve) fn root(
        &self,
        position: &G::Position,
        mover: Player,
        claim: Q,
    ) -> Result<Reached<Self>> {
        Ok(match self.game.ending(position, mover)? {
            Some(ending) => Reached::Value(claim.ended(ending.outcome(mover))),
            None => self.node(position, mover, claim)?,
        })
    }

    #[inline]
    fn node(&self, position: &G::Position, mover: Player, claim: Q) -> Result<Reached<Self>> {
        let mut key = position.clone();
        self.game.canonicalize(&mut key);
        // Elsewhere a result under one convention does not answer every question.
        if (self.traits.always_won() || self.traits.scoring)
            && let Some(verdict) = self.game.shortcut(&key, mover, claim.play(), &self.budget)?
        {
            return Ok(Reached::Value(
                verdict.margin.unwrap_or(value_of(verdict.outcome == Outcome::Win)),
            ));
        }
        let mover = if self.traits.impartial { Player::Left } else { mover };
        Ok(Reached::Node(Node { key, claim, mover }))
    }

    #[inline]
    fn claim_after(&self, claim: Q, effect: Effect) -> Q {
        if effect.again { claim } else { claim.opposed(self.traits) }
    }
}

impl<G: Game, Q: Question> Problem for Whole<G, Q> {
    type Key = G::Position;
    type Claim = Q;
    type Entry = [Q::Known; 2];
    type Frame = Frame<Self>;
    type Scratch = (Moves<G::Position>, Rater<G::Position>);

    fn scratch(&self) -> Self::Scratch {
        (Moves::new(&self.budget), Rater::new(&self.budget))
    }

    #[inline]
    fn choose(
        worker: &mut Worker<'_, Self>,
        node: &Node<Self>,
        frame: &mut Frame<Self>,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        worker.alpha_beta(node, frame, beta, depth)
    }

    #[inline]
    fn recall(node: &Node<Self>, entry: &Self::Entry) -> [i64; 2] {
        node.claim.recall(&entry[node.mover as usize])
    }

    #[inline]
    fn record(node: &Node<Self>, entry: &mut Self::Entry, bound: i64, is_least: bool) {
        node.claim.record(&mut entry[node.mover as usize], bound, is_least);
    }
}

impl<G: Game, Q: Question> Minimax for Whole<G, Q> {
    type Step = G::Position;

    /// No node has an ending, since options that do are never listed.
    #[inline]
    fn expand(
        &self,
        (moves, _): &mut Self::Scratch,
        node: &Node<Self>,
        choices: &mut Vec<Choice<G::Position>>,
    ) -> Result<Option<i64>> {
        moves.clear();
        self.game.moves(&node.key, node.mover, moves)?;
        if moves.is_empty() {
            return Ok(Some(node.claim.ended(self.game.stuck(&node.key).outcome(node.mover))));
        }
        self.budget.reserve(choices, moves.len())?;
        let (digest, mut best) = (Digest::of(&node.key), None);
        for made in moves.drain() {
            let (effect, next) = (node.claim.effect(made.effect)?, made.effect.next(node.mover));
            if let Some(ending) = self.game.ending(&made.to, next)? {
                let after = self.claim_after(node.claim, effect).ended(ending.outcome(next));
                best = best.max(Some(margin_through(effect, after)?));
            } else {
                let change = digest.change_to(&made.to);
                choices.push(Choice::new(made.to, effect, change));
            }
        }
        Ok(best)
    }

    #[inline]
    fn rate(
        &self,
        (_, rater): &mut Self::Scratch,
        node: &Node<Self>,
        choices: &mut [Choice<G::Position>],
        effort: usize,
    ) -> Result<()> {
        let how = (node.claim.play(), affords_mobility(choices.len(), effort));
        for choice in choices {
            choice.rating = match choice.effect {
                Effect { score, again } if self.traits.scoring => {
                    // A kept turn is a guess at two more points.
                    8 * i32::from(again)
                        + 4 * i32::try_from(score.clamp(-1 << 16, 1 << 16)).unwrap_or(0)
                }
                _ => rater.rate(&self.game, (&choice.step, node.mover), how)?,
            };
        }
        Ok(())
    }

    #[inline]
    fn follow(
        &self,
        _: &mut Self::Scratch,
        node: &Node<Self>,
        choice: &Choice<G::Position>,
    ) -> Result<Reached<Self>> {
        let Choice { ref step, effect, .. } = *choice;
        self.node(step, effect.next(node.mover), self.claim_after(node.claim, effect))
    }
}
