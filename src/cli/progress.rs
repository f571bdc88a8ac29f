//! A line of progress on a terminal.

use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bouton::Progress;
use indicatif::{HumanBytes, HumanCount, ProgressBar};

/// A run that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub(super) struct Spinner(Arc<OnceLock<Option<ProgressBar>>>);

impl Spinner {
    pub(super) fn show(&self, Progress { positions, memory, elapsed }: Progress) {
        if elapsed < PATIENCE {
            return;
        }
        let on_terminal = || std::io::stderr().is_terminal().then(ProgressBar::new_spinner);
        if let Some(bar) = self.0.get_or_init(on_terminal).as_ref().filter(|bar| !bar.is_finished())
        {
            let rate =
                u64::try_from(u128::from(positions) * 1000 / elapsed.as_millis()).unwrap_or(0);
            let (positions, rate, memory) =
                (HumanCount(positions), HumanCount(rate), HumanBytes(memory));
            let seconds = elapsed.as_secs();
            bar.set_message(format!(
                "{positions} positions, {rate} a second, {memory}, {seconds} s"
            ));
            bar.tick();
        }
    }

    /// Takes the line away while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.0.get() {
            Some(Some(bar)) => bar.suspend(print),
            _ => print(),
        }
    }

    pub(super) fn clear(&self) {
        if let Some(bar) = self.0.get_or_init(|| None) {
            bar.finish_and_clear();
        }
    }
}
