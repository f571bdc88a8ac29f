//! Working without the GIL, until a signal's handler raises.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use bouton::{Budget, ErrorKind, Result};
use pyo3::prelude::*;

use crate::errors::raised;

/// How long work may keep the caller's thread, where no signal is seen.
const BRIEFLY: Duration = Duration::from_millis(2);

/// How often signals are looked for.
const POLL: Duration = Duration::from_millis(20);

/// As large as that of the command's main thread.
const STACK: usize = 8 << 20;

/// Does `work` on a thread of its own, since only the caller's can run Python's handlers.
pub(crate) fn patiently<T: Send>(
    py: Python<'_>,
    budget: &Budget,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    budget.renew();
    std::thread::scope(|scope| {
        let (alive, mut ended) = mpsc::channel::<()>();
        let worker =
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                let _alive = alive;
                work()
            })?;
        let mut signal = Ok(());
        loop {
            let ended = &mut ended;
            if py.detach(move || ended.recv_timeout(POLL)) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            signal = signal.and_then(|()| py.check_signals().inspect_err(|_| budget.interrupt()));
        }
        let answer = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        signal.and(answer.map_err(raised))
    })
}

/// The same for work that is often done sooner than a thread starts. If it is not, it is begun again.
pub(crate) fn eagerly<T: Send>(
    py: Python<'_>,
    budget: &Budget,
    mut work: impl FnMut() -> Result<T> + Send,
) -> PyResult<T> {
    budget.renew_for(BRIEFLY);
    match py.detach(&mut work) {
        Err(error) if error.kind() == ErrorKind::Interrupted => patiently(py, budget, work),
        answer => answer.map_err(raised),
    }
}

/// Waits for another thread's call to end.
pub(crate) fn lock<'a, T>(py: Python<'_>, mutex: &'a Mutex<T>) -> PyResult<MutexGuard<'a, T>> {
    let mut pause = Duration::from_micros(20);
    loop {
        match mutex.try_lock() {
            Ok(guard) => return Ok(guard),
            Err(TryLockError::Poisoned(error)) => return Ok(error.into_inner()),
            Err(TryLockError::WouldBlock) => py.detach(|| std::thread::sleep(pause)),
        }
        pause = POLL.min(2 * pause);
        py.check_signals()?;
    }
}
