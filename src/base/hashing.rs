//! A fast hash that is the same on every run.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

/// It orders and places positions, and never stands for one.
#[inline]
pub(crate) fn hash(item: &impl Hash) -> u64 {
    FixedState::default().hash_one(item)
}
