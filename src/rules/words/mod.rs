//! The kind `Words`: players add letters towards a word.

mod automaton;
pub(crate) mod contest;
mod file;
mod filter;
mod list;
mod prefixes;
mod substrings;

use filter::Filter;
use list::{Collector, WordList};
pub(super) use prefixes::Prefixes;
use serde::{Deserialize, Serialize};
pub(super) use substrings::Substrings;

use super::loaded::{AnyGame, Loaded};
use super::loader::Loader;
use super::schema;
use crate::base::{Error, Result, quoted};
use crate::expr::Value;
use crate::game::{Ending, Traits};

pub(super) const SETTABLE: &[&str] = &["file", "only", "min_length"];

/// How a word list came through its filter, which often decides the winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct WordCount {
    /// The words in the list.
    pub read: u64,
    /// The distinct words in the game.
    pub kept: u64,
}

/// What happens to the player who completes a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum Completing {
    #[default]
    Continues,
    Loses,
    Wins,
}

impl Completing {
    /// The result at a whole word, where the other player is to move.
    fn ending(self) -> Option<Ending> {
        match self {
            Self::Continues => None,
            Self::Loses => Some(Ending::MoverWins),
            Self::Wins => Some(Ending::MoverLoses),
        }
    }

    fn traits(self) -> Traits {
        Traits { plain: self != Self::Loses, ..Traits::NIM_LIKE }
    }
}

pub(super) fn load(rules: &schema::Words, loader: &Loader<'_>) -> Result<Loaded> {
    let mut filter = Filter::default();
    filter.keep_case = loader.flag(rules.keep_case.as_ref())?;
    if let Some(only) = loader.settable("only", rules.only.as_ref()) {
        filter.only(&only.string()?).map_err(|error| only.blame(error))?;
    }
    if let Some(length) = loader.settable("min_length", rules.min_length.as_ref()) {
        filter.min_length = length.value_as(&loader.scope, min_length)?;
    }
    let list = match (loader.settable("file", rules.file.as_ref()), &rules.words) {
        (Some(path), _) => file::read(&loader.file(path)?, filter, loader.budget)?,
        (None, Some(words)) => {
            let (words, mut collector) =
                (loader.definition.written(words), Collector::new(filter, loader.budget));
            for word in words.parse::<Vec<String>>()? {
                collector.add(&word).map_err(|error| words.blame(error))?;
            }
            collector.finish()?
        }
        (None, None) => return Err(loader.missing("`words` and `file`")),
    };
    let words = Some(list.count());
    let game = if loader.flag(rules.either_end.as_ref())? {
        AnyGame::Substrings(Substrings::new(list, rules.completing, loader.budget)?.into())
    } else {
        AnyGame::Prefixes(Prefixes::new(list, rules.completing).into())
    };
    Ok(loader.finish(game, words))
}

fn min_length(value: Value) -> Result<usize> {
    let length = value.integer()?;
    usize::try_from(length).map_err(|_| {
        Error::input(format!("a length cannot be {length}")).help("1 keeps every word")
    })
}

/// The error for a string that is no `piece` of any word.
fn not_in_list(text: &str, piece: &str, list: &WordList) -> Error {
    let WordCount { read, kept } = list.count();
    Error::input(format!("{} is not a {piece} of any word", quoted(text)))
        .help(format!("{kept} distinct words of {read} were kept; check `only` and `min_length`"))
}

/// A letter as a move's name gives it.
fn spelled(letter: &str) -> &str {
    if letter == " " { "a space" } else { letter }
}
