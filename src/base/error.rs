//! The one error type.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use super::wording::{list, nearest, quoted, size};

const MORE_MEMORY: &str = "raise --memory, or start from a smaller position";

/// A result whose error is Bouton's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A definition, file, position or option is wrong, or the question does not apply to the game.
    Input,
    /// The rules failed while they were played.
    Rules,
    /// [`conformance`](crate::conformance) found that the game breaks a contract.
    Breach,
    /// Play can return to a position, and the question needs a game that ends.
    Cycle,
    /// A position does not fit the packing that a run began with. A [`Task`](crate::Task) passes it
    /// on, and is run again with a wider one.
    Outgrown,
    /// The run reached its limit on time, memory or size.
    Limit,
    /// [`Budget::interrupt`](crate::Budget::interrupt) was called.
    Interrupted,
}

/// A spot in a user's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The file's name, as the user gave it.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The text of that line.
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
}

/// What went wrong, where, and what to do next. It displays as rustc's errors do.
// Behind one pointer, so that a `Result` costs nothing on the paths that never fail.
#[derive(Clone, Serialize, Deserialize)]
pub struct Error(Arc<Details>);

#[derive(Clone, Serialize, Deserialize)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Option<Place>,
    /// If the limit on memory was reached, the bytes that were wanted in all.
    wanted: Option<u64>,
}

impl Error {
    /// An error of any kind. A game's own rules use [`ErrorKind::Rules`].
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new(Details {
            kind,
            message: message.into(),
            help: None,
            place: None,
            wanted: None,
        }))
    }

    /// An error of kind [`ErrorKind::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// The error for an allocation that the system refused.
    pub(crate) fn out_of_memory() -> Self {
        Self::new(ErrorKind::Limit, "the system has no more memory to give")
            .help("start from a smaller position")
    }

    /// The error for a cycle, where the question needs a game that ends.
    pub(crate) fn cycle() -> Self {
        Self::new(ErrorKind::Cycle, "the game has a cycle")
            .help("values and scores need a game that ends; `solve` and `match` take cycles")
    }

    /// The error for a run that wanted more bytes than its limit.
    pub(super) fn memory_limit(limit: u64, wanted: u64) -> Self {
        let message = format!("the memory limit of {} was reached", size(limit));
        let mut error = Self::new(ErrorKind::Limit, message);
        Arc::make_mut(&mut error.0).wanted = Some(wanted);
        error.help(MORE_MEMORY)
    }

    pub(crate) fn is_for_memory(&self) -> bool {
        self.0.wanted.is_some()
    }

    /// If the limit on memory was reached, adds what the run `needs`, given the bytes that it wanted then.
    pub(crate) fn for_want_of(self, needs: impl FnOnce(u64) -> String) -> Self {
        match self.0.wanted {
            Some(wanted) => self.help(format!("{}\n{MORE_MEMORY}", needs(wanted))),
            None => self,
        }
    }

    /// The error for a name that is not one of `valid`, which suggests the nearest.
    pub(crate) fn unknown(what: &str, name: &str, valid: &[impl AsRef<str>]) -> Self {
        const MOST_LISTED: usize = 60;
        let names = || valid.iter().map(AsRef::as_ref);
        let guess = nearest(name, names()).map(|near| format!("did you mean {}?", quoted(near)));
        let choices = match valid.len() {
            0 => Some("there are none to choose from".to_owned()),
            1 => Some(format!("the only choice is {}", quoted(valid[0].as_ref()))),
            2..=MOST_LISTED => Some(format!("the choices are {}", list(names().map(quoted)))),
            _ => None,
        };
        let help: Vec<String> = guess.into_iter().chain(choices).collect();
        let error = Self::input(format!("there is no {what} {}", quoted(name)));
        if help.is_empty() { error } else { error.help(help.join("\n")) }
    }

    /// Adds the next step for the user.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.0).help = Some(help.into());
        self
    }

    /// Adds a line before the next step.
    pub(crate) fn noting(self, note: &str) -> Self {
        let help = format!("{note}\n{}", self.0.help.as_deref().unwrap_or_default());
        self.help(help)
    }

    /// Says where the fault is, unless the error already has a place or is no fault of the input.
    pub(crate) fn at(mut self, place: impl FnOnce() -> Place) -> Self {
        if self.0.place.is_none()
            && matches!(self.kind(), ErrorKind::Input | ErrorKind::Rules | ErrorKind::Cycle)
        {
            Arc::make_mut(&mut self.0).place = Some(place());
        }
        self
    }

    /// Drops the place, for text that was cut out of a larger one.
    pub(crate) fn unplaced(mut self) -> Self {
        Arc::make_mut(&mut self.0).place = None;
        self
    }

    /// Why there is no answer.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The message alone, without place or help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The spot at fault, if it lies in a file.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message()));
        if let Some(place) = self.place() {
            let line = Snippet::source(&place.text).line_start(place.line).path(&place.file);
            group =
                group.element(line.annotation(AnnotationKind::Primary.span(place.span.clone())));
        }
        let help = self.0.help.iter().flat_map(|help| help.lines());
        group = group.elements(help.map(|line| Level::HELP.message(line)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

// `fn main() -> Result<()>` and `unwrap` print this form, so it is the readable one too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
