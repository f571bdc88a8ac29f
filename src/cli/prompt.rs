//! A prompt with history. Each answer has the limits to itself, and Ctrl-C ends only the one at hand.

use std::io::{BufRead, IsTerminal, stdin};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::{INTERRUPTED, Spinner, limits};
use crate::{Budget, Error, Result};

const LINES_KEPT: usize = 1000;

/// In bytes, from a pipe.
const LONGEST_LINE: usize = 1 << 20;

pub(super) struct Prompt {
    input: Input,
    budget: Budget,
    spinner: Spinner,
    /// Whether there is an answer at hand, which Ctrl-C has not yet ended.
    is_working: Arc<AtomicBool>,
}

enum Input {
    /// With the file of its history.
    Terminal(Box<DefaultEditor>, Option<PathBuf>),
    /// With the text that has come and not been read. A program may wait for each answer before it writes more.
    Pipe(Option<encoding_rs::Decoder>, String),
}

impl Prompt {
    /// Each command has a history of its own, in the user's home.
    pub(super) fn new(limits: limits::Arguments, command: &str) -> Result<Self> {
        let input = if stdin().is_terminal() {
            let config = Config::builder().auto_add_history(true).max_history_size(LINES_KEPT);
            let editor = config.and_then(|it| DefaultEditor::with_config(it.build()));
            let mut editor = editor.map_err(|error| unreadable(&error))?;
            let history =
                std::env::home_dir().map(|home| home.join(format!(".bouton_{command}_history")));
            // The prompt works as well where there is no history, or none can be kept.
            history.iter().for_each(|file| _ = editor.load_history(file));
            Input::Terminal(editor.into(), history)
        } else {
            Input::Pipe(Some(encoding_rs::UTF_8.new_decoder()), String::new())
        };
        let (spinner, is_working) = (Spinner::default(), Arc::<AtomicBool>::default());
        let budget = limits.budget(&spinner);
        // Where no one is at a terminal, Ctrl-C ends the process as it does by default.
        let (at_hand, working, stays) = (budget.clone(), is_working.clone(), stdin().is_terminal());
        let _ = ctrlc::set_handler(move || {
            if stays && working.swap(false, SeqCst) {
                at_hand.interrupt();
            } else {
                std::process::exit(INTERRUPTED.into());
            }
        });
        Ok(Self { input, budget, spinner, is_working })
    }

    pub(super) fn is_interactive(&self) -> bool {
        matches!(self.input, Input::Terminal(..))
    }

    /// The next line, unless the input has ended. From a pipe, the next that is not blank.
    pub(super) fn read(&mut self, prompt: &str) -> Result<Option<String>> {
        match &mut self.input {
            Input::Terminal(editor, history) => {
                let line = match editor.readline(prompt) {
                    Ok(line) => line,
                    Err(ReadlineError::Interrupted) => String::new(),
                    Err(ReadlineError::Eof) => return Ok(None),
                    Err(error) => return Err(unreadable(&error)),
                };
                history.iter().for_each(|file| _ = editor.append_history(file));
                Ok(Some(line))
            }
            Input::Pipe(decoder, text) => next_line(decoder, text),
        }
    }

    pub(super) fn within_limits<T>(&self, work: impl FnOnce(&Budget, &Spinner) -> T) -> T {
        self.budget.renew();
        self.spinner.renew();
        self.is_working.store(true, SeqCst);
        let answer = work(&self.budget, &self.spinner);
        self.is_working.store(false, SeqCst);
        self.spinner.clear();
        answer
    }
}

fn next_line(
    decoder: &mut Option<encoding_rs::Decoder>,
    text: &mut String,
) -> Result<Option<String>> {
    loop {
        text.drain(..text.len() - text.trim_start().len());
        if let Some(end) = text.find(['\n', '\r']) {
            return Ok(Some(text.drain(..end).collect()));
        }
        let Some(open) = decoder else {
            return Ok(Some(std::mem::take(text)).filter(|it| !it.is_empty()));
        };
        if text.len() > LONGEST_LINE || text.contains('\0') {
            return Err(Error::input("standard input is not lines of UTF-8 text")
                .help("give one move on each line"));
        }
        let mut stdin = stdin().lock();
        let bytes = stdin.fill_buf().map_err(|error| unreadable(&error))?;
        let length = bytes.len();
        text.reserve(open.max_utf8_buffer_length(length).unwrap_or(0));
        let _ = open.decode_to_string(bytes, text, length == 0);
        stdin.consume(length);
        decoder.take_if(|_| length == 0);
    }
}

fn unreadable(error: &dyn std::error::Error) -> Error {
    Error::input(format!("cannot read standard input: {error}"))
}
