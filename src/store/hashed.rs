//! A hash table that grows in small steps.

use std::hash::{BuildHasher, Hash};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::{Budget, Error, Result};

/// One table would need half as much memory again to double, and stall for seconds while it did.
const SHARDS: usize = 64;

pub(super) struct Hashed<K, V> {
    shards: Box<[HashTable<(K, V)>; SHARDS]>,
    hasher: DefaultHashBuilder,
}

/// Takes bits that hashbrown does not: it finds a bucket by the lowest, and tags it by the top 7.
#[inline]
fn shard(hash: u64) -> usize {
    (hash >> 48) as usize % SHARDS
}

impl<K: Clone + Eq + Hash, V> Hashed<K, V> {
    pub(super) fn new() -> Self {
        let shards = Box::new([const { HashTable::new() }; SHARDS]);
        Self { shards, hasher: DefaultHashBuilder::default() }
    }

    #[inline]
    pub(super) fn get(&self, key: &K) -> Option<&V> {
        let hash = self.hasher.hash_one(key);
        self.shards[shard(hash)].find(hash, |(held, _)| held == key).map(|(_, value)| value)
    }

    pub(super) fn insert(&mut self, key: &K, value: V, budget: &Budget) -> Result<()> {
        let hash = self.hasher.hash_one(key);
        let rehash = |(held, _): &(K, V)| self.hasher.hash_one(held);
        let table = &mut self.shards[shard(hash)];
        if table.len() == table.capacity() {
            budget.claim(2 * table.allocation_size())?;
            table.try_reserve(1, rehash).map_err(|_| Error::out_of_memory())?;
        }
        match table.entry(hash, |(held, _)| held == key, rehash) {
            Entry::Occupied(mut entry) => entry.get_mut().1 = value,
            Entry::Vacant(entry) => drop(entry.insert((key.clone(), value))),
        }
        Ok(())
    }
}
