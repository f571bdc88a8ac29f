//! Grundy values of single heaps for any code, by marking the value of each option.

use std::convert::Infallible;

use super::code::{Code, Digit};
use super::triples::Triples;
use crate::base::{Error, Pace, Result};

#[derive(Default)]
pub(super) struct Sieve {
    /// Whether each value is an option's. Its length is a power of two above every value, so every
    /// nim-sum falls inside.
    seen: Vec<u8>,
    /// The same for the moves of the tail alone, for each heap modulo its length. A heap has all those
    /// of the heap that is one such length smaller.
    standing: Vec<Vec<u8>>,
    triples: Triples,
    /// The largest of the first `length` values.
    largest: usize,
    length: usize,
    /// The options that have been looked at.
    pub(super) work: u64,
}

#[allow(clippy::cast_possible_truncation, reason = "every heap is an index of `values`")]
impl Sieve {
    /// Appends values until there are `length`. A code with a tail needs the same sieve throughout.
    pub(super) fn extend(
        &mut self,
        code: &Code,
        values: &mut Vec<u32>,
        length: usize,
        pace: &mut Pace,
    ) -> Result<()> {
        let is_triple = |digit: Digit| digit.allows(3) && !digit.unequal;
        let amounts: Vec<u64> =
            code.head(u64::MAX).iter().filter(|it| is_triple(it.1)).map(|it| it.0).collect();
        let splits = code.splits();
        let unseen = values[self.length..].iter().copied().max().unwrap_or(0);
        self.largest = self.largest.max(unseen as usize);
        self.standing.resize(code.tail().len(), Vec::new());
        for heap in values.len() as u64..length as u64 {
            let width = (self.largest + 1).next_power_of_two();
            if self.seen.len() < width {
                pace.budget.claim(width * (1 + self.standing.len()))?;
                self.standing.iter_mut().chain([&mut self.seen]).for_each(|it| it.resize(width, 0));
            }
            let mut work = width / 32;
            let triples = &mut self.triples;
            if !amounts.is_empty() {
                triples.list(values, &mut self.seen, &pace.budget)?;
            }
            if let Some(phase) = (heap as usize).checked_rem(self.standing.len()) {
                for (amount, digit) in code.tail().take_while(|it| it.0 <= heap) {
                    work += mark(&mut self.standing[phase], values, heap - amount, digit);
                }
                self.seen.copy_from_slice(&self.standing[phase]);
            } else {
                self.seen.fill(0);
            }
            let (seen, head) = (self.seen.as_mut_slice(), code.head(heap));
            for &(amount, digit) in head {
                let rest = heap - amount;
                if splits || rest == 0 {
                    work += mark(
                        seen,
                        values,
                        rest,
                        if is_triple(digit) { digit.without(3) } else { digit },
                    );
                } else if digit.allows(1) {
                    seen[values[rest as usize] as usize] = 1;
                }
            }
            let rests = || amounts.iter().filter_map(|&amount| heap.checked_sub(amount));
            let mut is_option =
                |value| rests().any(|rest| triples.has(values, rest as usize, value));
            let mex =
                memchr::memchr_iter(0, seen).find(|&value| !is_option(value)).unwrap_or(width);
            work += std::mem::take(&mut triples.work);
            (self.largest, self.length) = (self.largest.max(mex), values.len());
            values.push(u32::try_from(mex).map_err(|_| Error::out_of_memory())?);
            self.work += (work + head.len()) as u64;
            pace.visit(work + head.len())?;
        }
        Ok(())
    }
}

/// Marks the value of each way to leave `rest` counters, and counts them.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "every heap is an index of `values`")]
fn mark(seen: &mut [u8], values: &[u32], rest: u64, digit: Digit) -> usize {
    let mut options = 0;
    let Ok(()) = digit.partitions(rest, u64::MAX, &mut |left| {
        seen[left.iter().fold(0, |sum, &heap| sum ^ values[heap as usize]) as usize] = 1;
        options += 1;
        Ok::<_, Infallible>(())
    });
    options
}
