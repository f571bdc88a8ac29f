//! One thread's note of what it has found about parts, as it met them. That saves a symmetry and a lock.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::base::Result;

/// A note of this size starts again, so that it stays in the processor's cache.
const MOST_BYTES: usize = 1 << 19;

pub(super) struct Recent<P, V>(HashMap<P, V>);

impl<P: Clone + Eq + Hash, V: Copy> Recent<P, V> {
    pub(super) fn new() -> Self {
        Self(HashMap::new())
    }

    /// What is noted for `part`, or else whatever `find` gives.
    #[inline]
    pub(super) fn get_or(
        &mut self,
        part: &P,
        find: impl FnOnce() -> Result<Option<V>>,
    ) -> Result<Option<V>> {
        if let Some(&noted) = self.0.get(part) {
            return Ok(Some(noted));
        }
        if self.0.len() == self.0.capacity() && self.0.allocation_size() > MOST_BYTES / 2 {
            self.0.clear();
        }
        Ok(find()?.inspect(|&found| _ = self.0.insert(part.clone(), found)))
    }
}
