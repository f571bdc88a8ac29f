//! One question at a time, and the newest first: whoever has moved on no longer wants the last answer.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::cli::limits;
use crate::{Budget, Error, ErrorKind, Progress, Result};

pub(super) struct Turns {
    budget: Budget,
    /// The number of the newest question.
    newest: Mutex<u64>,
    floor: Mutex<()>,
    progress: Arc<Mutex<Option<Progress>>>,
}

impl Turns {
    pub(super) fn new(limits: limits::Arguments) -> Self {
        let progress = Arc::<Mutex<Option<Progress>>>::default();
        let latest = progress.clone();
        let budget = limits.watched(move |it| *locked(&latest) = Some(it));
        Self { budget, newest: Mutex::new(0), floor: Mutex::new(()), progress }
    }

    /// Stops the work at hand and all that waits, and gives the number of the next.
    pub(super) fn cancel(&self) -> u64 {
        let mut newest = locked(&self.newest);
        *newest += 1;
        self.budget.interrupt();
        *newest
    }

    pub(super) fn take<T>(&self, work: impl FnOnce(&Budget) -> Result<T>) -> Result<T> {
        let own = self.cancel();
        let _floor = locked(&self.floor);
        {
            let newest = locked(&self.newest);
            if *newest != own {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            self.budget.renew();
        }
        let answer = work(&self.budget);
        *locked(&self.progress) = None;
        answer
    }

    pub(super) fn progress(&self) -> Option<Progress> {
        *locked(&self.progress)
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
