//! What a thread needs in order to calculate with forms.

use std::cell::{RefCell, RefMut};
use std::sync::Arc;

use hashbrown::HashMap;
use thread_local::ThreadLocal;

use super::verdicts::Verdicts;
use super::{Forms, Options, Short};
use crate::base::{Budget, Pace, Result, deeper};

/// Forms, with each thread's cached results.
pub(crate) struct ShortGames {
    pub(crate) forms: Arc<Forms>,
    recollections: ThreadLocal<RefCell<Recollection>>,
    budget: Budget,
}

/// One thread's. It shares no cache line with another's.
#[repr(align(128))]
pub(super) struct Recollection {
    pub(super) verdicts: Verdicts,
    /// By two stems, the lesser first.
    pub(super) sums: HashMap<(u32, u32), Short>,
    /// Empty buffers.
    pub(super) spare: Vec<Options>,
    pub(super) pace: Pace,
    work: usize,
}

/// Order, sum and canonical form, on one thread.
pub(crate) struct Arithmetic<'a> {
    pub(super) forms: &'a Forms,
    pub(super) known: RefMut<'a, Recollection>,
}

impl ShortGames {
    pub(crate) fn new(forms: Arc<Forms>, budget: &Budget) -> Self {
        Self { forms, recollections: ThreadLocal::new(), budget: budget.clone() }
    }

    /// This thread's. It may have only one at a time.
    #[inline]
    pub(crate) fn arithmetic(&self) -> Arithmetic<'_> {
        let new = || {
            let (verdicts, sums, spare, work) = Default::default();
            Recollection { verdicts, sums, spare, pace: Pace::new(&self.budget), work }.into()
        };
        let mut known = self.recollections.get_or(new).borrow_mut();
        known.verdicts.begin_job();
        Arithmetic { forms: &self.forms, known }
    }

    /// Drops every thread's count of [work](Arithmetic::take_work).
    pub(crate) fn forget_work(&mut self) {
        self.recollections.iter_mut().for_each(|it| it.get_mut().work = 0);
    }

    #[inline]
    pub(crate) fn add(&self, one: Short, other: Short) -> Result<Short> {
        match (one.stem, other.stem) {
            (0, stem) | (stem, 0) => Ok(Short { number: one.number + other.number, stem }),
            _ => self.arithmetic().add(one, other),
        }
    }
}

impl Arithmetic<'_> {
    /// How many results this thread has had to work out since it was last asked.
    pub(crate) fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.known.work)
    }

    /// An empty buffer, which has room if an earlier one had.
    #[inline]
    pub(crate) fn options(&mut self) -> Options {
        self.known.spare.pop().unwrap_or_default()
    }

    /// Takes a step of a recursion, however deep.
    #[inline]
    pub(super) fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.known.work += 1;
        self.known.pace.work(1)?;
        deeper(|| step(self))
    }
}
