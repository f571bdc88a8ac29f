//! Pruned search: it proves a bound on one position's value, and visits no more than that needs.

mod alpha_beta;
mod claims;
mod experience;
mod problem;
mod worker;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

pub(super) use alpha_beta::{Frame, needed};
use claims::Claims;
pub(super) use problem::{Choice, Minimax, Node, Problem, Reached, WON, value_of};
use worker::{Kit, stack};
pub(super) use worker::{Stop, Worker};

use super::team::Team;
use crate::base::{Budget, Result};
use crate::store::{Cache, Turnstile};

/// A question gets helpers once it has taken this many steps, about a millisecond.
const ALONE: usize = 1 << 14;

type Memory<P> = Cache<<P as Problem>::Key, <P as Problem>::Entry>;

struct Shared<P: Problem> {
    problem: P,
    budget: Budget,
    memory: Turnstile<Memory<P>>,
}

/// Keeps its memo and what its threads have learned from one question to the next.
pub(super) struct Search<P: Problem> {
    shared: Shared<P>,
    /// One for each thread so far. The first is the caller's.
    kits: Vec<Mutex<Kit<P>>>,
    /// The steps that it has taken, and after which it gives up.
    steps: AtomicUsize,
    most_steps: usize,
}

impl<P: Problem> Search<P> {
    pub(super) fn new(problem: P, most_steps: usize, budget: &Budget) -> Self {
        let kits = vec![Kit::new(&problem).into()];
        let shared =
            Shared { problem, budget: budget.clone(), memory: Turnstile::new(Cache::new()) };
        Self { shared, kits, steps: AtomicUsize::new(0), most_steps }
    }

    /// The problem, with the caller's buffers.
    pub(super) fn problem(&mut self) -> (&mut P, &mut P::Scratch) {
        let kit = self.kits[0].get_mut().unwrap_or_else(PoisonError::into_inner);
        (&mut self.shared.problem, &mut kit.scratch)
    }

    /// A bound on the value of the `root` that tells whether it is at least `beta`: a lower bound if so,
    /// and otherwise an upper one. There is none if the game proves too deep or takes too many steps.
    pub(super) fn test(
        &mut self,
        root: impl FnOnce(&P, &mut P::Scratch) -> Result<Reached<P>>,
        beta: i64,
    ) -> Result<Option<i64>> {
        match self.bound(root, beta) {
            Err(Stop::Failed(error)) => Err(error),
            outcome => Ok(outcome.ok()),
        }
    }

    /// The same, or why there is none.
    pub(super) fn bound(
        &mut self,
        root: impl FnOnce(&P, &mut P::Scratch) -> Result<Reached<P>>,
        beta: i64,
    ) -> Result<i64, Stop> {
        let (problem, scratch) = self.problem();
        let root = root(problem, scratch)?;
        let root = match &root {
            Reached::Value(value) => return Ok(*value),
            Reached::Node(root) => (root, beta),
        };
        match self.attempt(root, 1, self.steps.load(Relaxed).saturating_add(ALONE)) {
            Err(Stop::Halted) if *self.steps.get_mut() < self.most_steps => {
                self.attempt(root, self.shared.budget.threads(), usize::MAX)
            }
            outcome => outcome,
        }
    }

    /// Lets it take so many steps from now on.
    pub(super) fn allow(&mut self, steps: usize) {
        self.most_steps = self.steps.get_mut().saturating_add(steps);
    }

    /// Every thread searches from the root, and puts off the options that another has in hand
    /// (Weill's ABDADA).
    fn attempt(
        &mut self,
        root: (&Node<P>, i64),
        threads: usize,
        until: usize,
    ) -> Result<i64, Stop> {
        let Self { shared, kits, steps, most_steps } = self;
        let (shared, until) = (&*shared, until.min(*most_steps));
        kits.resize_with(kits.len().max(threads), || Kit::new(&shared.problem).into());
        let (team, claims, answer) =
            (Team::default(), (threads > 1).then(Claims::new), OnceLock::new());
        let goes_on = |more| {
            Ok(team.goes_on()?
                && answer.get().is_none()
                && steps.fetch_add(more, Relaxed) + more < until)
        };
        let work = |thread: usize| {
            let mut kit = kits[thread].lock().unwrap_or_else(PoisonError::into_inner);
            let run = || Worker::run((shared, &mut kit), claims.as_ref(), &goes_on, root);
            stacker::maybe_grow(stack::<P>(), 2 * stack::<P>(), run)
                .map(|bound| *answer.get_or_init(|| bound))
        };
        let help = |thread| match work(thread) {
            Err(Stop::Failed(error)) => Err(error),
            _ => Ok(()),
        };
        let outcome = team.run(threads, &help, || work(0));
        answer.get().copied().map_or(outcome, Ok)
    }
}
