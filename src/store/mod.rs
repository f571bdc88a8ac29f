//! Tables that hold a value for each position. They know no game.

mod hashed;
mod paged;

use std::hash::Hash;

use hashed::Hashed;
use paged::Paged;

use crate::base::{Budget, Result};

/// A map from keys to values: an array for the keys that have an index, and a hash table for the
/// rest. Neither can take one key for another.
pub(crate) struct Memo<K, V> {
    paged: Paged<V>,
    hashed: Hashed<K, V>,
}

impl<K: Clone + Eq + Hash, V> Memo<K, V> {
    pub(crate) fn new() -> Self {
        Self { paged: Paged::new(), hashed: Hashed::new() }
    }

    #[inline]
    pub(crate) fn get(&self, key: &K, index: Option<u32>) -> Option<&V> {
        match index {
            Some(index) => self.paged.get(index),
            None => self.hashed.get(key),
        }
    }

    /// Adds or replaces the value of `key`.
    #[inline]
    pub(crate) fn insert(
        &mut self,
        key: &K,
        index: Option<u32>,
        value: V,
        budget: &Budget,
    ) -> Result<()> {
        match index {
            Some(index) => self.paged.insert(index, value, budget),
            None => self.hashed.insert(key, value, budget),
        }
    }
}
