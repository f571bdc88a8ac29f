//! What a command prints. Nothing is printed until it has all of its answer.

use std::fmt::Display;
use std::io::{ErrorKind::BrokenPipe, Write};
use std::mem::ManuallyDrop;

use bouton::{Error, ErrorKind, Result};
use serde::Serialize;

pub(super) struct Output {
    text: String,
    status: u8,
}

impl Output {
    /// A report as JSON or as its own text.
    pub(super) fn of(report: &(impl Serialize + Display), json: bool) -> Self {
        Self::either(report, report, json)
    }

    pub(super) fn either(data: &impl Serialize, text: impl Display, json: bool) -> Self {
        let text = if json {
            serde_json::to_string(data).expect("reports have no map with other keys than text")
                + "\n"
        } else {
            text.to_string()
        };
        Self { text, status: 0 }
    }

    pub(super) fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }

    /// Prints it, and gives the exit status.
    pub(super) fn print(self) -> Result<u8> {
        // Never unlocked, so that a limit which falls after the answer cannot change the status.
        let mut stdout = ManuallyDrop::new(std::io::stdout().lock());
        match stdout.write_all(self.text.as_bytes()).and_then(|()| stdout.flush()) {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() != BrokenPipe => {
                Err(Error::new(ErrorKind::Limit, format!("cannot write the answer: {error}")))
            }
            _ => Ok(self.status),
        }
    }
}
