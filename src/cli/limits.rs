//! `--threads`, `--memory`, `--timeout` and Ctrl-C.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::Spinner;
use crate::{Budget, Limits, Progress};

/// How long a run may take to notice that it must stop. One that waits for input never would.
const GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Limits")]
#[group(skip)]
pub(super) struct Arguments {
    /// The most threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The most memory, such as 512M or 4G [default: most of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
    /// The most time
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl Arguments {
    /// A budget that begins now, and tells `spinner` of its progress.
    pub(super) fn budget(self, spinner: &Spinner) -> Budget {
        let spinner = spinner.clone();
        self.watched(move |it| spinner.show(it))
    }

    pub(super) fn watched(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Budget {
        let Self { threads, memory, timeout } = self;
        Budget::watched(Limits { threads, memory, timeout }, watcher)
    }

    /// Those of one of so many processes on this machine.
    pub(super) fn shared_by(self, processes: usize) -> Self {
        let Self { threads, memory, timeout } = self;
        let Limits { threads, memory, timeout } =
            Limits { threads, memory, timeout }.shared_by(processes);
        Self { threads, memory, timeout }
    }

    /// The budget of a whole run, which Ctrl-C ends.
    pub(super) fn start(self, spinner: &Spinner) -> Budget {
        let budget = self.budget(spinner);
        let stop = {
            let (budget, spinner) = (budget.clone(), spinner.clone());
            move || {
                std::thread::sleep(GRACE);
                // Holding standard output, so that an answer is printed whole or not at all.
                let _stdout = std::io::stdout().lock();
                spinner.clear();
                if let Err(error) = budget.check() {
                    std::process::exit(super::fail(&error).into());
                }
            }
        };
        if let Some(timeout) = self.timeout {
            let stop = stop.clone();
            std::thread::spawn(move || {
                std::thread::sleep(timeout);
                stop();
            });
        }
        let interrupted = budget.clone();
        // Without a handler, Ctrl-C still ends the process.
        let _ = ctrlc::set_handler(move || {
            interrupted.interrupt();
            stop();
        });
        budget
    }
}

/// Reads a size as `--memory` does.
#[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let power = (0..).zip(["", "K", "M", "G", "T"]).find(|&(_, name)| name == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some((power, _))) if number > 0.0 => {
            Ok((number * 1024_f64.powi(power)) as u64)
        }
        _ => Err("write a size such as 512M or 1.5G"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("write a positive number of seconds, such as 30 or 0.5")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_in_any_spelling() {
        for text in ["1536M", "1.5G", "1.5gb", "1.5 GiB", "1610612736"] {
            assert_eq!(bytes(text), Ok(3 << 29), "{text}");
        }
        assert!(["", "G", "0", "-1G", "4Q", "inf"].iter().all(|text| bytes(text).is_err()));
    }
}
