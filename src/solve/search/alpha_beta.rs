//! Trying the moves of one node: fail-soft alpha-beta with a null window.

use std::cmp::Reverse;

use super::problem::{Choice, Minimax, Node, Reached};
use super::worker::{Stop, Worker};
use crate::base::{Result, hash};
use crate::game::Effect;
use crate::solve::folds::{margin_overflow, margin_through};

/// A node's moves.
pub(in crate::solve) struct Frame<P: Minimax> {
    choices: Vec<Choice<P::Step>>,
    /// Where each leads, and the hash of that, if they have been followed.
    reached: Vec<(Reached<P>, u64)>,
    /// The priority and number of each that is yet to be searched.
    queue: Vec<(Reverse<i32>, usize)>,
}

impl<P: Minimax> Default for Frame<P> {
    fn default() -> Self {
        Self { choices: Vec::new(), reached: Vec::new(), queue: Vec::new() }
    }
}

impl<P: Minimax> Worker<'_, P> {
    /// Tries a node's moves until one is worth `beta`, and gives the best.
    #[inline]
    pub(in crate::solve) fn alpha_beta(
        &mut self,
        node: &Node<P>,
        frame: &mut Frame<P>,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        frame.choices.clear();
        frame.reached.clear();
        frame.queue.clear();
        let (problem, choices) = (&self.shared.problem, &mut frame.choices);
        let mut best = problem.expand(&mut self.kit.scratch, node, choices)?.unwrap_or(i64::MIN);
        self.count(choices.len());
        if best >= beta || choices.is_empty() {
            return Ok(best);
        }
        // Reading every option in the cache first pays where most are there, or a search costs more.
        let (effort, is_dense) =
            (self.kit.experience.effort(depth + 1), self.kit.experience.is_dense());
        if is_dense || effort >= 2 * choices.len() {
            best = best.max(self.sift(node, frame, beta)?);
        } else {
            frame.queue.extend((0..choices.len()).map(|at| (Reverse(0), at)));
        }
        if best >= beta {
            return Ok(best);
        }
        let Frame { choices, queue, .. } = frame;
        if queue.len() > 1 {
            problem.rate(
                &mut self.kit.scratch,
                node,
                choices,
                if is_dense { 0 } else { effort },
            )?;
            for (priority, at) in &mut *queue {
                let Choice { change, rating, .. } = choices[*at];
                priority.0 = self.kit.experience.priority(node.mover, change, rating);
            }
            queue.sort_unstable();
        }
        Ok(best.max(self.try_each(node, frame, beta, depth + 1)?))
    }

    /// Follows every move, queues those that the cache cannot judge, and gives the best of the others.
    #[inline]
    fn sift(&mut self, node: &Node<P>, frame: &mut Frame<P>, beta: i64) -> Result<i64> {
        for choice in &frame.choices {
            frame.reached.push(self.follow(node, choice)?);
        }
        let mut best = i64::MIN;
        for (at, (choice, reached)) in frame.choices.iter().zip(&frame.reached).enumerate() {
            match self.known(choice.effect, reached, beta)? {
                Some(bound) if bound >= beta => return Ok(bound),
                Some(bound) => best = best.max(bound),
                None => frame.queue.push((Reverse(0), at)),
            }
        }
        Ok(best)
    }

    /// Searches the queued moves, whose options are at `depth`, until one is worth `beta`.
    #[inline]
    fn try_each(
        &mut self,
        node: &Node<P>,
        frame: &mut Frame<P>,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        let Frame { choices, reached, queue } = frame;
        // The first is never put off: it often cuts off, and its siblings would be wasted work.
        let may_defer = 2..=queue.len();
        let (mut best, mut tried, began) = (i64::MIN, 0, self.counts.steps);
        while best < beta
            && let Some(&(_, at)) = queue.get(tried)
        {
            tried += 1;
            let (choice, effect) = (&choices[at], choices[at].effect);
            let followed = reached.is_empty().then(|| self.follow(node, choice)).transpose()?;
            let option = followed.as_ref().unwrap_or_else(|| &reached[at]);
            match (self.known(effect, option, beta)?, option) {
                (None, &(_, hash))
                    if may_defer.contains(&tried) && self.is_claimed(hash, depth) =>
                {
                    queue.push((Reverse(0), at));
                }
                (None, (Reached::Node(option), hash)) => {
                    let after = self.search(option, *hash, needed(effect, beta)?, depth)?;
                    best = best.max(margin_through(effect, after)?);
                }
                (bound, _) => best = best.max(bound.unwrap_or(best)),
            }
        }
        if best >= beta {
            let steps = self.counts.steps - began;
            for (rank, &(_, at)) in (1..).zip(&queue[..tried]) {
                self.kit.experience.learn(node.mover, choices[at].change, rank == tried, steps);
            }
        }
        Ok(best)
    }

    #[inline]
    fn follow(&mut self, node: &Node<P>, choice: &Choice<P::Step>) -> Result<(Reached<P>, u64)> {
        let reached = self.shared.problem.follow(&mut self.kit.scratch, node, choice)?;
        let Reached::Node(option) = &reached else { return Ok((reached, 0)) };
        let hash = hash(&option.key);
        self.prefetch(hash);
        Ok((reached, hash))
    }

    /// A bound on what a move is worth, if one is at hand that tells whether it is worth `beta`.
    #[inline]
    fn known(
        &mut self,
        effect: Effect,
        (reached, hash): &(Reached<P>, u64),
        beta: i64,
    ) -> Result<Option<i64>> {
        let after = match reached {
            Reached::Value(value) => Some(*value),
            Reached::Node(option) => {
                self.recall(option, *hash, needed(effect, beta)?).inspect(|_| self.counts.hits += 1)
            }
        };
        after.map(|after| margin_through(effect, after)).transpose()
    }
}

/// The threshold for the node after a move, which tells whether the move is worth `beta`.
#[inline]
pub(in crate::solve) fn needed(effect: Effect, beta: i64) -> Result<i64> {
    let rest = beta.checked_sub(effect.score);
    (if effect.again { rest } else { rest.and_then(|it| 1_i64.checked_sub(it)) })
        .ok_or_else(margin_overflow)
}
