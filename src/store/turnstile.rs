//! A table that threads hold for reading while they work, and for writing only to make it grow.

use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// A reader lets go only for an instant, and with a plain lock would be back before a waiting writer
/// woke. So all pass a gate, which a writer keeps shut while it waits.
pub(crate) struct Turnstile<T> {
    gate: Mutex<()>,
    table: RwLock<T>,
}

impl<T> Turnstile<T> {
    pub(crate) fn new(table: T) -> Self {
        Self { gate: Mutex::new(()), table: RwLock::new(table) }
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, T> {
        drop(self.gate.lock());
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, T> {
        let _gate = self.gate.lock();
        self.table.write().unwrap_or_else(PoisonError::into_inner)
    }
}
