//! One thread's search: its use of the cache, and its dealings with the other threads.

use std::sync::RwLockReadGuard;

use super::claims::Claims;
use super::experience::Experience;
use super::problem::{Node, Problem};
use super::{Memory, Shared};
use crate::base::{Error, Result, hash};

/// A game that is deeper, or has more moves waiting, has a cycle or suits the evaluator.
const DEEPEST: usize = 1000;
const MOST_WAITING: usize = 1 << 18;

/// The steps that a thread takes before it looks up from its work.
const SLICE: usize = 2048;

/// Nodes that are expected to take this many steps are claimed.
const WORTH_CLAIMING: usize = 100;

/// The bytes of stack that a search should begin with.
pub(super) const fn stack<P: Problem>() -> usize {
    DEEPEST * (2048 + 16 * size_of::<Node<P>>()) + (1 << 20)
}

/// What a thread keeps from one question to the next. It shares no cache line with another's.
#[repr(align(128))]
pub(super) struct Kit<P: Problem> {
    pub(super) scratch: P::Scratch,
    pub(super) experience: Experience,
    spare: Vec<P::Frame>,
}

impl<P: Problem> Kit<P> {
    pub(super) fn new(problem: &P) -> Self {
        Self { scratch: problem.scratch(), experience: Experience::default(), spare: Vec::new() }
    }
}

/// Why a search has no value.
pub(in crate::solve) enum Stop {
    Failed(Error),
    /// Its steps are used up, or it is no longer needed.
    Halted,
    /// The game has a cycle, or suits the evaluator.
    Unsuited,
    /// Another thread has solved the claimed node with this hash.
    Overtaken(u64),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(in crate::solve) struct Worker<'a, P: Problem> {
    pub(super) shared: &'a Shared<P>,
    pub(super) kit: &'a mut Kit<P>,
    /// Let go only in a pause, so that it can grow.
    memory: Option<RwLockReadGuard<'a, Memory<P>>>,
    claims: Option<&'a Claims>,
    /// Hears of the steps taken since the last pause, and says whether to go on.
    goes_on: &'a (dyn Fn(usize) -> Result<bool> + Sync),
    claimed: Vec<u64>,
    pub(super) counts: Counts,
    is_tight: bool,
}

#[derive(Default)]
pub(super) struct Counts {
    /// Nodes and moves in all.
    pub(super) steps: usize,
    /// The moves of the open nodes.
    waiting: usize,
    /// The options that the cache has judged since a node was last finished.
    pub(super) hits: usize,
    /// The steps at the last pause, and the nodes visited and keys added since.
    paused: usize,
    nodes: u64,
    added: usize,
}

impl<'a, P: Problem> Worker<'a, P> {
    /// Whether the value of `root` is at least `beta`: a bound on it that is on the same side.
    pub(super) fn run(
        (shared, kit): (&'a Shared<P>, &'a mut Kit<P>),
        claims: Option<&'a Claims>,
        goes_on: &'a (dyn Fn(usize) -> Result<bool> + Sync),
        (root, beta): (&Node<P>, i64),
    ) -> Result<i64, Stop> {
        let (memory, claimed, counts, is_tight) = Default::default();
        let mut worker = Self { shared, kit, memory, claims, goes_on, claimed, counts, is_tight };
        worker.pause()?;
        let bound = worker.bound(root, hash(&root.key), beta, 0);
        // The last steps count too, or many short questions would never use up their allowance.
        goes_on(worker.report())?;
        bound
    }

    /// The same for a node at `depth`.
    #[inline]
    pub(in crate::solve) fn bound(
        &mut self,
        node: &Node<P>,
        hash: u64,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        self.recall(node, hash, beta).map_or_else(|| self.search(node, hash, beta, depth), Ok)
    }

    /// The same for a node that the cache cannot judge.
    pub(super) fn search(
        &mut self,
        node: &Node<P>,
        hash: u64,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        if self.counts.steps >= self.counts.paused + SLICE {
            self.pause()?;
        }
        // Frames are far larger in a build that is not optimized.
        let is_low = || stacker::remaining_stack().is_some_and(|left| left < stack::<P>() / 8);
        if depth >= DEEPEST || self.counts.waiting > MOST_WAITING || depth % 16 == 15 && is_low() {
            return Err(Stop::Unsuited);
        }
        let (began, tier) = (self.counts.steps, P::tier(node, depth));
        let bound = match self.claims_at(tier) {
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
        self.kit.experience.spend(tier, self.counts.steps - began);
        Ok(bound)
    }

    /// Searches a node, and remembers the result.
    #[inline]
    fn solve(&mut self, node: &Node<P>, hash: u64, beta: i64, depth: usize) -> Result<i64, Stop> {
        let began = self.counts.steps;
        let bound = self.with_frame(|worker, frame| {
            let bound = P::choose(worker, node, frame, beta, depth)?;
            worker.remember((node, hash), frame, (bound, beta), worker.counts.steps - began);
            Ok(bound)
        });
        self.kit.experience.hit(std::mem::take(&mut self.counts.hits));
        bound
    }

    /// Notes a bound that tells whether a node is worth `beta`, and took `steps` to find.
    #[inline]
    pub(in crate::solve) fn remember(
        &mut self,
        (node, hash): (&Node<P>, u64),
        frame: &P::Frame,
        (bound, beta): (i64, i64),
        steps: usize,
    ) {
        let record = |entry: &mut P::Entry| {
            P::record(node, entry, bound, bound >= beta);
            P::annotate(frame, entry);
        };
        self.counts.added +=
            usize::from(self.memory().update((&node.key, hash), (steps, self.is_tight), record));
    }

    /// Lends `work` buffers for one node.
    #[inline]
    pub(in crate::solve) fn with_frame<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut P::Frame) -> T,
    ) -> T {
        let (mut frame, waiting) = (self.kit.spare.pop().unwrap_or_default(), self.counts.waiting);
        let result = work(self, &mut frame);
        self.kit.spare.push(frame);
        self.counts.waiting = waiting;
        result
    }

    /// Counts a node whose moves have been listed.
    #[inline]
    pub(in crate::solve) fn count(&mut self, moves: usize) {
        self.counts.nodes += 1;
        self.counts.steps += 1 + moves;
        self.counts.waiting += moves;
    }

    #[inline]
    pub(in crate::solve) fn problem(&mut self) -> (&'a P, &mut P::Scratch) {
        (&self.shared.problem, &mut self.kit.scratch)
    }

    /// The steps that nodes of this tier have lately taken, if any has been finished.
    #[inline]
    pub(in crate::solve) fn effort(&self, tier: usize) -> Option<usize> {
        self.kit.experience.measured(tier)
    }

    /// Whether another thread has a node in hand.
    #[inline]
    pub(in crate::solve) fn is_claimed(&self, hash: u64, tier: usize) -> bool {
        self.claims_at(tier).is_some_and(|claims| claims.is_claimed(hash))
    }

    /// The threads' claims, if nodes of this tier are worth them.
    #[inline]
    fn claims_at(&self, tier: usize) -> Option<&'a Claims> {
        self.claims.filter(|_| self.kit.experience.effort(tier) >= WORTH_CLAIMING)
    }

    #[inline]
    pub(in crate::solve) fn prefetch(&self, hash: u64) {
        self.memory().prefetch(hash);
    }

    #[inline]
    pub(in crate::solve) fn entry(&self, key: &P::Key, hash: u64) -> Option<P::Entry> {
        self.memory().get(key, hash)
    }

    #[inline]
    pub(super) fn recall(&self, node: &Node<P>, hash: u64, beta: i64) -> Option<i64> {
        let [least, most] = P::recall(node, &self.entry(&node.key, hash)?);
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
        budget.visited(std::mem::take(&mut self.counts.nodes))?;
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
        let steps =
            self.counts.steps - std::mem::replace(&mut self.counts.paused, self.counts.steps);
        self.memory.iter().for_each(|memory| memory.count(std::mem::take(&mut self.counts.added)));
        self.shared.problem.pause(&mut self.kit.scratch, steps);
        steps
    }
}
