//! A line of progress on a terminal.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount, ProgressBar};

use crate::Progress;

/// A run that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub(super) struct Spinner(Arc<Mutex<State>>);

#[derive(Default)]
enum State {
    #[default]
    Waiting,
    Shown(ProgressBar),
    Over,
}

impl Spinner {
    pub(super) fn show(&self, progress: Progress) {
        if progress.elapsed < PATIENCE {
            return;
        }
        let mut state = self.state();
        if matches!(*state, State::Waiting) {
            let is_seen = std::io::stderr().is_terminal();
            *state = if is_seen { State::Shown(ProgressBar::new_spinner()) } else { State::Over };
        }
        if let State::Shown(bar) = &*state {
            bar.set_message(in_words(progress));
            bar.tick();
        }
    }

    /// Takes the line away while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let bar = if let State::Shown(bar) = &*self.state() { Some(bar.clone()) } else { None };
        match bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Takes the line away until it is renewed.
    pub(super) fn clear(&self) {
        let state = std::mem::replace(&mut *self.state(), State::Over);
        if let State::Shown(bar) = state {
            bar.finish_and_clear();
        }
    }

    pub(super) fn renew(&self) {
        *self.state() = State::Waiting;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn in_words(Progress { positions, memory, elapsed }: Progress) -> String {
    let rate =
        u64::try_from(u128::from(positions) * 1000 / elapsed.as_millis().max(1)).unwrap_or(0);
    let (positions, rate, memory) = (HumanCount(positions), HumanCount(rate), HumanBytes(memory));
    format!("{positions} positions, {rate} a second, {memory}, {} s", elapsed.as_secs())
}
