//! One thread's search: fail-soft alpha-beta with a null window.

use std::cmp::Reverse;
use std::sync::RwLockReadGuard;

use super::claims::Claims;
use super::experience::Experience;
use super::problem::{Choice, Node, Problem, Reached};
use super::{Memory, Shared};
use crate::base::{Error, Result, hash};
use crate::game::Effect;
use crate::solve::folds::{margin_overflow, margin_through};

/// A game that is deeper, or has more moves waiting, has a cycle or is better added in from below.
pub(super) const DEEPEST: usize = 1000;
const MOST_WAITING: usize = 1 << 18;

/// The steps that a thread takes before it looks up from its work.
const SLICE: usize = 2048;

/// Nodes that are expected to take this many steps are claimed.
const WORTH_CLAIMING: usize = 100;

/// What a thread keeps from one question to the next. It shares no cache line with another's.
#[repr(align(128))]
pub(super) struct Kit<P: Problem> {
    pub(super) scratch: P::Scratch,
    experience: Experience,
    /// Emptied buffers.
    spare: Vec<Frame<P>>,
}

impl<P: Problem> Kit<P> {
    pub(super) fn new(problem: &P) -> Self {
        Self { scratch: problem.scratch(), experience: Experience::default(), spare: Vec::new() }
    }
}

/// A node's moves.
struct Frame<P: Problem> {
    choices: Vec<Choice<P::Step>>,
    /// Where each leads, and the hash of that, if they have been followed.
    reached: Vec<(Reached<P>, u64)>,
    /// The priority and number of each that is yet to be searched.
    queue: Vec<(Reverse<i32>, usize)>,
}

/// Why a search has no value.
pub(super) enum Stop {
    Failed(Error),
    /// Its steps are used up, or it is no longer needed.
    Halted,
    TooDeep,
    /// Another thread has solved the claimed node with this hash.
    Overtaken(u64),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Worker<'a, P: Problem> {
    shared: &'a Shared<P>,
    kit: &'a mut Kit<P>,
    /// Let go only in a pause, so that it can grow.
    memory: Option<RwLockReadGuard<'a, Memory<P>>>,
    claims: Option<&'a Claims>,
    /// Hears of the steps taken since the last pause, and says whether to go on.
    goes_on: &'a (dyn Fn(usize) -> Result<bool> + Sync),
    claimed: Vec<u64>,
    waiting: usize,
    /// The options that the memo has judged since a node was last finished.
    hits: usize,
    steps: usize,
    /// The steps at the last pause, and the nodes visited and keys added since.
    paused: usize,
    nodes: u64,
    added: usize,
    is_tight: bool,
}

impl<'a, P: Problem> Worker<'a, P> {
    /// Whether the value of `root` is at least `beta`: a bound on it that is on the same side.
    pub(super) fn run(
        (shared, kit): (&'a Shared<P>, &'a mut Kit<P>),
        claims: Option<&'a Claims>,
        goes_on: &'a (dyn Fn(usize) -> Result<bool> + Sync),
        (root, beta): (&Node<P>, i64),
    ) -> Result<i64, Stop> {
        let (claimed, waiting, hits, steps, paused, nodes, added, is_tight) = Default::default();
        let mut worker = Self {
            shared,
            kit,
            memory: None,
            claims,
            goes_on,
            claimed,
            waiting,
            hits,
            steps,
            paused,
            nodes,
            added,
            is_tight,
        };
        worker.pause()?;
        let hash = hash(&root.key);
        let bound =
            worker.recall(root, hash, beta).map_or_else(|| worker.search(root, hash, beta, 0), Ok);
        worker.report();
        bound
    }

    fn search(&mut self, node: &Node<P>, hash: u64, beta: i64, depth: usize) -> Result<i64, Stop> {
        if self.steps >= self.paused + SLICE {
            self.pause()?;
        }
        if depth >= DEEPEST || self.waiting > MOST_WAITING {
            return Err(Stop::TooDeep);
        }
        let began = self.steps;
        let bound = match self.claims_at(depth) {
            None => self.solve(node, hash, beta, depth)?,
            Some(claims) => loop {
                claims.claim(hash);
                self.claimed.push(hash);
                let bound = self.solve(node, hash, beta, depth);
                self.claimed.pop();
                claims.release(hash, bound.is_ok());
                if !matches!(bound, Err(Stop::Overtaken(it)) if it == hash) {
                    break bound?;
                }
                if let Some(bound) = self.recall(node, hash, beta) {
                    break bound;
                }
            },
        };
        self.kit.experience.spend(depth, self.steps - began);
        Ok(bound)
    }

    /// Searches a node, and remembers the result.
    #[inline]
    fn solve(&mut self, node: &Node<P>, hash: u64, beta: i64, depth: usize) -> Result<i64, Stop> {
        let (began, waiting) = (self.steps, self.waiting);
        let empty = || Frame { choices: Vec::new(), reached: Vec::new(), queue: Vec::new() };
        let mut frame = self.kit.spare.pop().unwrap_or_else(empty);
        let bound = self.choose(node, &mut frame, beta, depth);
        frame.choices.clear();
        frame.reached.clear();
        frame.queue.clear();
        self.kit.spare.push(frame);
        self.kit.experience.hit(std::mem::take(&mut self.hits));
        self.waiting = waiting;
        let (bound, work) = (bound?, (self.steps - began, self.is_tight));
        let record = |entry: &mut P::Entry| P::record(node, entry, bound, bound >= beta);
        self.added += usize::from(self.memory().update((&node.key, hash), work, record));
        Ok(bound)
    }

    /// Tries a node's moves until one is worth `beta`, and gives the best.
    #[inline]
    fn choose(
        &mut self,
        node: &Node<P>,
        frame: &mut Frame<P>,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        let (problem, choices) = (&self.shared.problem, &mut frame.choices);
        let mut best = problem.expand(&mut self.kit.scratch, node, choices)?.unwrap_or(i64::MIN);
        self.nodes += 1;
        self.steps += 1 + choices.len();
        self.waiting += choices.len();
        if best >= beta || choices.is_empty() {
            return Ok(best);
        }
        // Reading every option in the memo first pays where a search costs more than that.
        let effort = self.kit.experience.effort(depth + 1);
        if effort >= 2 * choices.len() {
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
                if self.kit.experience.is_dense() { 0 } else { effort },
            )?;
            for (priority, at) in &mut *queue {
                let Choice { change, rating, .. } = choices[*at];
                priority.0 = self.kit.experience.priority(node.mover, change, rating);
            }
            queue.sort_unstable();
        }
        Ok(best.max(self.try_each(node, frame, beta, depth + 1)?))
    }

    /// Follows every move, queues those that the memo cannot judge, and gives the best of the others.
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
        let (may_defer, claims) = (2..=queue.len(), self.claims_at(depth));
        let (mut best, mut tried, began) = (i64::MIN, 0, self.steps);
        while best < beta
            && let Some(&(_, at)) = queue.get(tried)
        {
            tried += 1;
            let (effect, followed) = (
                choices[at].effect,
                reached.is_empty().then(|| self.follow(node, &choices[at])).transpose()?,
            );
            let option = followed.as_ref().unwrap_or_else(|| &reached[at]);
            match (self.known(effect, option, beta)?, option) {
                (None, &(_, hash))
                    if may_defer.contains(&tried)
                        && claims.is_some_and(|it| it.is_claimed(hash)) =>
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
        for (rank, &(_, at)) in (1..).zip(&queue[..if best >= beta { tried } else { 0 }]) {
            self.kit.experience.learn(
                node.mover,
                choices[at].change,
                rank == tried,
                self.steps - began,
            );
        }
        Ok(best)
    }

    /// The threads' claims, if nodes at this depth are worth them.
    #[inline]
    fn claims_at(&self, depth: usize) -> Option<&'a Claims> {
        self.claims.filter(|_| self.kit.experience.effort(depth) >= WORTH_CLAIMING)
    }

    #[inline]
    fn follow(&mut self, node: &Node<P>, choice: &Choice<P::Step>) -> Result<(Reached<P>, u64)> {
        let reached = self.shared.problem.follow(&mut self.kit.scratch, node, choice)?;
        let Reached::Node(option) = &reached else { return Ok((reached, 0)) };
        let hash = hash(&option.key);
        self.memory().prefetch(hash);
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
                self.recall(option, *hash, needed(effect, beta)?).inspect(|_| self.hits += 1)
            }
        };
        after.map(|after| margin_through(effect, after)).transpose()
    }

    #[inline]
    fn recall(&self, node: &Node<P>, hash: u64, beta: i64) -> Option<i64> {
        let [least, most] = P::recall(node, &self.memory().get(&node.key, hash)?);
        if least >= beta { Some(least) } else { (most < beta).then_some(most) }
    }

    #[inline]
    fn memory(&self) -> &Memory<P> {
        self.memory.as_ref().expect("it is held between pauses")
    }

    #[cold]
    fn pause(&mut self) -> Result<(), Stop> {
        let (Shared { budget, memory, .. }, steps) = (self.shared, self.report());
        let read = || memory.read();
        if self.memory.take().unwrap_or_else(read).is_crowded() {
            let mut memory = memory.write();
            if memory.is_crowded() {
                memory.grow(budget)?;
            }
        }
        self.memory = Some(read());
        budget.visited(std::mem::take(&mut self.nodes))?;
        self.is_tight = budget.is_tight();
        if !(self.goes_on)(steps)? {
            return Err(Stop::Halted);
        }
        let solved =
            self.claimed.iter().find(|&&it| self.claims.is_some_and(|claims| claims.is_solved(it)));
        solved.map_or(Ok(()), |&hash| Err(Stop::Overtaken(hash)))
    }

    /// Passes on the counts since the last pause, and gives the steps.
    fn report(&mut self) -> usize {
        let steps = self.steps - std::mem::replace(&mut self.paused, self.steps);
        self.memory.iter().for_each(|memory| memory.count(std::mem::take(&mut self.added)));
        self.shared.problem.pause(&mut self.kit.scratch, steps);
        steps
    }
}

/// The threshold for the node after a move, which tells whether the move is worth `beta`.
#[inline]
pub(in crate::solve) fn needed(effect: Effect, beta: i64) -> Result<i64> {
    let rest = beta.checked_sub(effect.score);
    (if effect.again { rest } else { rest.and_then(|it| 1_i64.checked_sub(it)) })
        .ok_or_else(margin_overflow)
}
