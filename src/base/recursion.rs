//! Recursion that is limited by memory alone.

use std::hash::Hash;

use hashbrown::HashMap;

use super::{Budget, Pace, Result};

/// Takes a step of a recursion, on a new stack if this one is nearly full.
#[inline]
pub(crate) fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 16, 1 << 20, step)
}

/// A function's way to call itself.
pub(crate) type Again<'a, K, T> = &'a mut dyn FnMut(K) -> Result<T>;

/// The value at `start` of a recursive function, which is worked out once for each argument.
pub(crate) fn memoized<K: Copy + Eq + Hash, T: Clone>(
    start: K,
    budget: &Budget,
    function: impl Fn(K, Again<'_, K, T>) -> Result<T>,
) -> Result<T> {
    fn call<K: Copy + Eq + Hash, T: Clone>(
        key: K,
        state: &mut (HashMap<K, T>, Pace),
        function: &impl Fn(K, Again<'_, K, T>) -> Result<T>,
    ) -> Result<T> {
        state.1.work(1)?;
        if let Some(value) = state.0.get(&key) {
            return Ok(value.clone());
        }
        let value = deeper(|| function(key, &mut |key| call(key, state, function)))?;
        state.1.budget.insert(&mut state.0, key, value.clone())?;
        Ok(value)
    }
    call(start, &mut (HashMap::new(), Pace::new(budget)), &function)
}
