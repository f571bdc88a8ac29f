//! One thread's note of the values of parts as it met them, which saves a symmetry and a lock.

use std::hash::Hash;

use crate::base::{Result, hash};

const SLOTS: usize = 1 << 13;

pub(super) struct Recent<P, V>(Vec<Option<(P, V)>>);

impl<P: Clone + Eq + Hash, V: Copy> Recent<P, V> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// The value of `part`: the one noted, or else any that `evaluate` finds.
    #[inline]
    pub(super) fn get_or(
        &mut self,
        part: &P,
        evaluate: impl FnOnce() -> Result<Option<V>>,
    ) -> Result<Option<V>> {
        let slot = (hash(part) >> 48) as usize % SLOTS;
        if let Some(Some((noted, value))) = self.0.get(slot)
            && noted == part
        {
            return Ok(Some(*value));
        }
        let value = evaluate()?;
        self.0.resize(SLOTS, None);
        self.0[slot] = value.map(|value| (part.clone(), value));
        Ok(value)
    }
}
