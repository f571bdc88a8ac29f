//! What a command prints. Nothing is printed of an answer until all of it is known.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind::BrokenPipe, Write};

use serde::Serialize;

use crate::{Budget, Error, ErrorKind, Result};

type Writer = dyn FnOnce(&mut dyn Write) -> io::Result<()>;

pub(super) struct Output {
    write: Box<Writer>,
    /// How the run ends, once this is printed.
    status: Result<u8>,
}

impl Output {
    /// A report as JSON or as its own text.
    pub(super) fn of(report: impl Serialize + Display + 'static, json: bool) -> Self {
        Self::either(report, |report, out| write!(out, "{report}"), json)
    }

    /// `data` as JSON, or as `text` writes it.
    pub(super) fn either<T: Serialize + 'static>(
        data: T,
        text: impl FnOnce(&T, &mut dyn Write) -> io::Result<()> + 'static,
        json: bool,
    ) -> Self {
        let write = move |out: &mut dyn Write| {
            if !json {
                return text(&data, out);
            }
            serde_json::to_writer(&mut *out, &data)?;
            writeln!(out)
        };
        Self::text(write)
    }

    pub(super) fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'static) -> Self {
        Self { write: Box::new(write), status: Ok(0) }
    }

    pub(super) fn with_status(self, status: u8) -> Self {
        Self { status: Ok(status), ..self }
    }

    /// An answer is worth having even if what was to go with it failed.
    pub(super) fn along_with(self, other: Result<()>) -> Self {
        Self { status: other.and(self.status), ..self }
    }

    /// Prints it as the last thing that the run does, and gives the exit status.
    pub(super) fn print_last(self, budget: &Budget) -> Result<u8> {
        // Never unlocked, so that a limit which falls after the answer cannot change the status.
        std::mem::forget(io::stdout().lock());
        self.print(budget)
    }

    /// Prints it, and gives the exit status.
    pub(super) fn print(self, budget: &Budget) -> Result<u8> {
        let mut stdout = BufWriter::new(Interruptible(io::stdout().lock(), budget));
        let written = (self.write)(&mut stdout).and_then(|()| stdout.flush());
        // Otherwise it would print the beginning of an answer that failed.
        drop(stdout.into_parts());
        match written {
            Err(_) if budget.is_interrupted() => budget.check().and(self.status),
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() != BrokenPipe => {
                Err(Error::new(ErrorKind::Limit, format!("cannot write the answer: {error}")))
            }
            _ => self.status,
        }
    }
}

/// An answer may be a gigabyte long, so Ctrl-C ends it. No other limit does.
struct Interruptible<'a>(io::StdoutLock<'a>, &'a Budget);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_interrupted() {
            Err(io::Error::other("interrupted"))
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Text that grows at its end, and is printed as it does.
#[derive(Default)]
pub(super) struct Instalments {
    lines: Cell<usize>,
}

impl Instalments {
    /// Prints the lines of `text` that are new.
    pub(super) fn print(&self, text: &str) {
        let mut stdout = std::io::stdout().lock();
        // What cannot be written now is tried again with the rest, and its failure told then.
        if stdout.write_all(self.rest(text).as_bytes()).and_then(|()| stdout.flush()).is_ok() {
            self.lines.set(self.lines.get().max(text.lines().count()));
        }
    }

    /// The lines of `text` after those that have been printed.
    pub(super) fn rest<'a>(&self, text: &'a str) -> &'a str {
        text.splitn(self.lines.get() + 1, '\n').last().unwrap_or_default()
    }
}
