//! A prompt with history. Each answer has the limits to itself, and Ctrl-C ends only the one at hand.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use bouton::{Budget, Error, Result};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::{INTERRUPTED, Spinner, limits};

const LINES_KEPT: usize = 1000;

pub(super) struct Prompt {
    editor: DefaultEditor,
    history: Option<PathBuf>,
    limits: limits::Arguments,
    /// The budget of the answer at hand, until Ctrl-C takes it.
    current: Arc<Mutex<Option<Budget>>>,
}

impl Prompt {
    /// Each command has a history of its own, in the user's home.
    pub(super) fn new(limits: limits::Arguments, command: &str) -> Result<Self> {
        let config = Config::builder().auto_add_history(true).max_history_size(LINES_KEPT);
        let editor = config.and_then(|it| DefaultEditor::with_config(it.build()));
        let mut editor = editor.map_err(|error| unreadable(&error))?;
        let history =
            std::env::home_dir().map(|home| home.join(format!(".bouton_{command}_history")));
        // The prompt works as well where there is no history, or none can be kept.
        history.iter().for_each(|file| _ = editor.load_history(file));
        let current = Arc::<Mutex<Option<Budget>>>::default();
        let at_hand = current.clone();
        let _ = ctrlc::set_handler(move || {
            match at_hand.lock().unwrap_or_else(PoisonError::into_inner).take() {
                Some(budget) => budget.interrupt(),
                None => std::process::exit(INTERRUPTED.into()),
            }
        });
        Ok(Self { editor, history, limits, current })
    }

    /// The next line, unless the input has ended.
    pub(super) fn read(&mut self) -> Result<Option<String>> {
        let line = match self.editor.readline("> ") {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => String::new(),
            Err(ReadlineError::Eof) => return Ok(None),
            Err(error) => return Err(unreadable(&error)),
        };
        self.history.iter().for_each(|file| _ = self.editor.append_history(file));
        Ok(Some(line))
    }

    pub(super) fn within_limits<T>(&self, work: impl FnOnce(&Budget, &Spinner) -> T) -> T {
        let spinner = Spinner::default();
        let budget = self.limits.budget(&spinner);
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = Some(budget.clone());
        let answer = work(&budget, &spinner);
        spinner.clear();
        answer
    }
}

fn unreadable(error: &ReadlineError) -> Error {
    Error::input(format!("cannot read from the terminal: {error}"))
}
