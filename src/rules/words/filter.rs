//! Which words are kept, and how they are spelled in the game.

use regex::Regex;

use crate::base::{Error, Result, composed};

#[derive(Clone, Default)]
pub(super) struct Filter {
    only: Option<Regex>,
    pub(super) min_length: usize,
    pub(super) keep_case: bool,
}

impl Filter {
    /// Keeps only the words that match `pattern` whole.
    pub(super) fn only(&mut self, pattern: &str) -> Result<()> {
        let invalid = |error: regex::Error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::input(format!("`only` is not a regular expression: {cause}"))
                .help("`[a-z]+` keeps the words of small letters alone")
        };
        let pattern = composed(pattern);
        // On its own first, or `a)(b` would pass once it is wrapped.
        Regex::new(&pattern).map_err(invalid)?;
        self.only = Some(Regex::new(&format!("^(?:{pattern})$")).map_err(invalid)?);
        Ok(())
    }

    pub(super) fn has_pattern(&self) -> bool {
        self.only.is_some()
    }

    /// Whether a word, [`composed`] but otherwise as written, is kept.
    #[inline]
    pub(super) fn keeps(&self, word: &str) -> bool {
        // A letter takes one to four bytes, which often settles the length without counting.
        let long_enough = word.len() / 4 >= self.min_length
            || word.len() >= self.min_length && word.chars().count() >= self.min_length;
        long_enough && self.only.as_ref().is_none_or(|only| only.is_match(word))
    }
}

/// `text` as the game spells it.
pub(super) fn spelling(text: &str, keep_case: bool) -> String {
    // Some letters compose only once they are small. Sigma has one capital, so its forms are one letter.
    composed(&if keep_case { text.to_owned() } else { text.to_lowercase().replace('ς', "σ") })
        .into_owned()
}
