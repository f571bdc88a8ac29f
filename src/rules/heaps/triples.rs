//! The values of splits in three, each as one heap beside a split in two.

use crate::base::{Budget, Result};

#[derive(Default)]
pub(super) struct Triples {
    /// For each number of counters, the values of its splits in two, as bits.
    pairs: Vec<Box<[u64]>>,
    /// For each value, the heap beside which it was last found. The next is mostly near.
    witnesses: Vec<usize>,
    /// The splits that have been looked at.
    pub(super) work: usize,
}

impl Triples {
    /// Lists the splits of as many counters as the next heap has. `marks` has room for every value.
    pub(super) fn list(&mut self, values: &[u32], marks: &mut [u8], budget: &Budget) -> Result<()> {
        let rest = values.len();
        marks.fill(0);
        (1..=rest / 2).for_each(|a| marks[(values[a] ^ values[rest - a]) as usize] = 1);
        let word = |marks: &[u8]| marks.iter().rfold(0, |word, &it| word << 1 | u64::from(it));
        self.witnesses.resize(marks.len(), 1);
        self.work += rest / 2 + marks.len() / 4;
        budget.claim(marks.len() / 8)?;
        budget.push(&mut self.pairs, marks.chunks(64).map(word).collect())
    }

    /// Whether some split of `rest` counters in three has `value`.
    pub(super) fn has(&mut self, values: &[u32], rest: usize, value: usize) -> bool {
        let (last, from) = (rest / 3, self.witnesses[value]);
        let found = (from..=last).chain(1..from.min(last + 1)).find(|&a| {
            let pair = value ^ values[a] as usize;
            self.work += 2;
            self.pairs[rest - a].get(pair / 64).is_some_and(|word| word >> (pair % 64) & 1 == 1)
        });
        found.inspect(|&a| self.witnesses[value] = a).is_some()
    }
}
