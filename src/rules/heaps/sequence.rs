//! The nim-sequence of a code: the Grundy value of each single heap.

use std::convert::Infallible;

use super::code::Code;
use crate::base::{Budget, Error, ErrorKind, Pace, Result, grouped};

/// The largest heap whose value is worked out from all smaller ones.
const LARGEST_SIEVED: u64 = 1_000_000_000;

/// The heap, unless it is too large for that.
pub(super) fn sievable(heap: u64) -> Result<u32> {
    u32::try_from(heap).ok().filter(|_| heap <= LARGEST_SIEVED).ok_or_else(|| {
        let (heap, most) = (grouped(heap), grouped(LARGEST_SIEVED));
        let message = format!("a heap of {heap} is past the limit of {most} for this rule");
        Error::new(ErrorKind::Limit, message).help("start from a smaller heap")
    })
}

/// The values found so far, from the empty heap up.
#[derive(Default)]
pub(super) struct Sequence {
    values: Vec<u32>,
    /// For each value, the last heap with an option of that value. Its length is a power of two
    /// above every value, so every nim-sum falls inside.
    seen: Vec<u32>,
}

#[allow(clippy::cast_possible_truncation, reason = "heaps are checked against `LARGEST_SIEVED`")]
impl Sequence {
    /// The Grundy value of `heap`, for a code that allows no passing.
    pub(super) fn value(&mut self, code: &Code, heap: u64, budget: &Budget) -> Result<u64> {
        let last = sievable(heap)?;
        if heap as usize >= self.values.len() {
            self.extend(code, last, budget)?;
        }
        Ok(self.values[heap as usize].into())
    }

    fn extend(&mut self, code: &Code, last: u32, budget: &Budget) -> Result<()> {
        let Self { values, seen } = self;
        let mut pace = Pace::new(budget);
        budget.reserve(values, last as usize + 1 - values.len())?;
        if values.is_empty() {
            values.push(0);
            seen.push(0);
        }
        for heap in values.len() as u32..=last {
            let (known, marks, mut options) = (values.as_slice(), seen.as_mut_slice(), 0);
            let Ok(()) = code.leftovers(heap.into(), |left| {
                let sum = left.iter().fold(0, |sum, &heap| sum ^ known[heap as usize]);
                marks[sum as usize] = heap;
                options += 1;
                Ok::<_, Infallible>(())
            });
            let mex = seen.iter().take_while(|&&mark| mark == heap).count();
            if mex == seen.len() {
                budget.reserve(seen, mex)?;
                seen.resize(2 * mex, 0);
            }
            values.push(u32::try_from(mex).map_err(|_| Error::out_of_memory())?);
            pace.visit(options)?;
        }
        Ok(())
    }
}
