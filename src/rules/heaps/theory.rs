//! What theory says of sums of heaps, with no search. Each table grows as it is needed.

use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::code::Code;
use super::misere::{self, Misere};
use super::position::LARGEST_HEAP;
use super::sequence::Sequence;
use super::subtraction::Tally;
use crate::base::{Budget, Pace, Result};
use crate::game::{Genus, Play};
use crate::theory::{Period, Prover};

/// The heaps that a move leaves of one.
type Left = smallvec::SmallVec<[u64; 3]>;

/// Whether the mover wins, and a best move: which heap, and what it leaves of that.
pub(super) type Answer = (bool, Option<(usize, Left)>);

/// For a code that allows no passing. Heaps are given in ascending order.
pub(crate) struct HeapTheory {
    pub(super) code: Code,
    /// The largest heap for which `code` is the rule.
    pub(super) largest: u64,
    pub(super) is_nim: bool,
    is_subtraction: bool,
    sequence: RwLock<Sequence>,
    misere: OnceLock<RwLock<Misere>>,
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// No theorem applies to amounts that are listed only so far.
fn prover(code: &Code, largest: u64) -> Prover {
    Prover::new(code.reach().filter(|_| largest == LARGEST_HEAP))
}

impl HeapTheory {
    pub(super) fn new(code: Code, largest: u64) -> Self {
        Self {
            is_nim: code.is_nim(),
            is_subtraction: code.is_subtraction(),
            sequence: Sequence::new(&code, prover(&code, largest)).into(),
            misere: OnceLock::new(),
            code,
            largest,
        }
    }

    pub(super) fn grundy(&self, heaps: &[u64], budget: &Budget) -> Result<u64> {
        Ok(self.tally(heaps, budget)?.nim_sum)
    }

    pub(super) fn genus(&self, heaps: &[u64], budget: &Budget) -> Result<Option<Genus>> {
        self.is_subtraction.then(|| Ok(self.tally(heaps, budget)?.genus())).transpose()
    }

    #[inline]
    pub(super) fn solve(
        &self,
        heaps: &[u64],
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        if play == Play::Misere && !self.is_subtraction {
            return self.solve_by_quotient(heaps, budget);
        }
        let (tally, sequence) = (self.tally(heaps, budget)?, self.sequence(last(heaps), budget)?);
        let value = |heap| self.value(&sequence, heap);
        let (wins, wanted) =
            (tally.mover_wins(play), |at: usize| tally.losing_value(value(heaps[at]), play));
        // A heap that must fall in value is sure to have the move, so those are tried first.
        let mut order: Vec<usize> = (0..heaps.len()).collect();
        order.sort_by_key(|&at| wins && wanted(at) > value(heaps[at]));
        if self.is_nim {
            let left = |at: usize| if wins { wanted(at) } else { heaps[at] - 1 };
            let at = order.into_iter().find(|&at| left(at) < heaps[at]);
            return Ok(Some((
                wins,
                at.map(|at| (at, [left(at)].into_iter().filter(|&it| it > 0).collect())),
            )));
        }
        let is_best = |at, left: &[u64]| {
            !wins || left.iter().fold(0, |sum, &it| sum ^ value(it)) == wanted(at)
        };
        Ok(Some((wins, self.first_move(heaps, order, sequence.prover.period, is_best, budget)?)))
    }

    fn solve_by_quotient(&self, heaps: &[u64], budget: &Budget) -> Result<Option<Answer>> {
        let lock = self.misere.get_or_init(|| Misere::new(self.prover(), budget).into());
        let mut misere = read(lock);
        if misere.element(last(heaps)).is_none() {
            let allowance = misere::worth(&self.code, heaps);
            let may_grow = misere.may_grow(allowance);
            drop(misere);
            if !may_grow || !write(lock).cover(&self.code, last(heaps), allowance, budget)? {
                return Ok(None);
            }
            misere = read(lock);
        }
        // The product of all the other heaps, from those before each and those after it.
        let monoid = &misere.partial().monoid;
        let (mut others, mut all, mut later) = (Vec::with_capacity(heaps.len()), 0, 0);
        for &heap in heaps {
            others.push(all);
            all = misere.product(all, &[heap]);
        }
        for (other, &heap) in others.iter_mut().zip(heaps).rev() {
            (*other, later) = (monoid.product(*other, later), misere.product(later, &[heap]));
        }
        let wins = !monoid.is_p(all);
        let is_best =
            |at: usize, left: &[u64]| !wins || monoid.is_p(misere.product(others[at], left));
        Ok(Some((
            wins,
            self.first_move(heaps, 0..heaps.len(), misere.prover.period, is_best, budget)?,
        )))
    }

    /// The first move that passes `is_best`, which cannot tell apart heaps at one place in `period`.
    fn first_move(
        &self,
        heaps: &[u64],
        order: impl IntoIterator<Item = usize>,
        period: Option<Period>,
        is_best: impl Fn(usize, &[u64]) -> bool,
        budget: &Budget,
    ) -> Result<Option<(usize, Left)>> {
        // Whole periods can move from a smaller part to the largest. Two are left, to keep parts unequal.
        let cap = period.map_or(u64::MAX, |it| it.preperiod + 2 * it.period);
        let mut pace = Pace::new(budget);
        for at in order.into_iter().filter(|&at| at == 0 || heaps[at - 1] != heaps[at]) {
            let search = self.code.leftovers_within(heaps[at], cap, |left| {
                if is_best(at, left) {
                    Err(Ok(Left::from_slice(left)))
                } else {
                    pace.work(1).map_err(Err)
                }
            });
            if let Err(found) = search {
                return Ok(Some((at, found?)));
            }
        }
        Ok(None)
    }

    fn tally(&self, heaps: &[u64], budget: &Budget) -> Result<Tally> {
        let sequence = self.sequence(last(heaps), budget)?;
        Ok(Tally::of(heaps.iter().map(|&heap| self.value(&sequence, heap))))
    }

    #[inline]
    fn value(&self, sequence: &Sequence, heap: u64) -> u64 {
        if self.is_nim { heap } else { sequence.get(heap).expect("the largest heap is covered") }
    }

    /// The nim-sequence, as far as `heap` unless the game is Nim.
    fn sequence(&self, heap: u64, budget: &Budget) -> Result<RwLockReadGuard<'_, Sequence>> {
        if !self.is_nim && read(&self.sequence).get(heap).is_none() {
            write(&self.sequence).cover(&self.code, heap, budget)?;
        }
        Ok(read(&self.sequence))
    }

    pub(super) fn prover(&self) -> Prover {
        prover(&self.code, self.largest)
    }
}

fn last(heaps: &[u64]) -> u64 {
    heaps.last().copied().unwrap_or(0)
}
