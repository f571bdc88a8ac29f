//! Which nodes the threads have in hand.
//!
//! Nodes are known here by their hashes. A mistake changes only the order of the work.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1 << 12;

pub(super) struct Claims(Vec<AtomicU64>);

impl Claims {
    pub(super) fn new() -> Self {
        Self(std::iter::repeat_with(AtomicU64::default).take(SLOTS).collect())
    }

    pub(super) fn claim(&self, hash: u64) {
        self.slot(hash).store(hash, Relaxed);
    }

    pub(super) fn is_claimed(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    /// Gives a node up. If it is `solved`, other threads that have it in hand can stop.
    pub(super) fn release(&self, hash: u64, solved: bool) {
        self.slot(hash).store(if solved { !hash } else { 0 }, Relaxed);
    }

    pub(super) fn is_solved(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == !hash
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[(hash >> 32) as usize % SLOTS]
    }
}
