//! Helper threads beside a leader.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::{Error, ErrorKind, Result};

type Help<'a> = dyn Fn(usize) -> Result<()> + Sync + 'a;

/// What the threads on one question tell each other.
#[derive(Default)]
pub(super) struct Team {
    over: AtomicBool,
    failure: OnceLock<Error>,
}

impl Team {
    /// Runs `lead` on this thread, and meanwhile `help` on each of the others, counted from 1.
    pub(super) fn run<T>(&self, threads: usize, help: &Help<'_>, mut lead: impl FnMut() -> T) -> T {
        let mut outcome = None;
        self.scope(threads, help, &mut || outcome = Some(lead()));
        outcome.expect("the leader has run")
    }

    /// Not generic, so that starting threads is compiled once.
    fn scope(&self, threads: usize, help: &Help<'_>, lead: &mut dyn FnMut()) {
        std::thread::scope(|scope| {
            let _end = Dismissal(self);
            for thread in 1..threads {
                // With fewer helpers the answer only comes later.
                let _ =
                    std::thread::Builder::new().spawn_scoped(scope, move || match help(thread) {
                        // A fault counts only if the answer needs that position.
                        Err(error) if error.kind() != ErrorKind::Rules => {
                            drop(self.failure.set(error));
                        }
                        _ => {}
                    });
            }
            lead();
        });
    }

    /// Whether the leader is still at work. It fails if a helper has.
    pub(super) fn goes_on(&self) -> Result<bool> {
        self.failure.get().map_or(Ok(!self.over.load(Relaxed)), |error| Err(error.clone()))
    }
}

/// Sends the helpers home, even if the game's own code panics.
struct Dismissal<'a>(&'a Team);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.over.store(true, Relaxed);
    }
}
