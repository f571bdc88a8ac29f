//! A cache of comparisons.
//!
//! Few are asked again once their job is done, and a large cache is slower than working those out
//! afresh. So it outgrows the processor's own only when a single job needs that.

use crate::base::{Budget, hash};
use crate::theory::Dyadic;

/// Two stems, and by how much the second's number is greater.
type Question = (u32, u32, Dyadic);

const FIRST_LENGTH: usize = 1 << 6;
const USUAL_LENGTH: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Verdicts {
    /// Each question has one place. The verdict is a bit below its first stem.
    slots: Vec<Question>,
    added: usize,
}

impl Verdicts {
    #[inline]
    pub(super) fn begin_job(&mut self) {
        if self.slots.len() >= USUAL_LENGTH {
            self.added = 0;
        }
    }

    #[inline]
    pub(super) fn get(&self, question: Question) -> Option<bool> {
        let (low, high, lead) = *self.slots.get(self.home(question))?;
        ((low >> 1, high, lead) == question).then_some(low & 1 == 1)
    }

    #[inline]
    pub(super) fn insert(&mut self, question: Question, verdict: bool, budget: &Budget) {
        self.added += 1;
        if self.added > self.slots.len() {
            self.grow(budget);
        }
        let home = self.home(question);
        self.slots[home] = (question.0 << 1 | u32::from(verdict), question.1, question.2);
    }

    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "the low bits are wanted")]
    fn home(&self, question: Question) -> usize {
        hash(&question) as usize & self.slots.len().wrapping_sub(1)
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) {
        let length = FIRST_LENGTH.max(4 * self.slots.len());
        let bytes = length * size_of::<Question>();
        self.added = 0;
        if length <= USUAL_LENGTH || budget.spare(2 * bytes) == 2 * bytes {
            for slot in std::mem::replace(&mut self.slots, vec![Question::default(); length]) {
                let home = self.home((slot.0 >> 1, slot.1, slot.2));
                self.slots[home] = slot;
            }
        }
    }
}
