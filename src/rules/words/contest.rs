//! The input of Codeforces 455B: `n k`, then n words.

use super::file::{cell, within_apostrophes};
use super::filter::Filter;
use super::list::Collector;
use super::{Completing, Prefixes};
use crate::base::{Budget, Error, Result, Source, count, quoted};
use crate::rules::identity::Identity;
use crate::rules::loaded::{AnyGame, Loaded};
use crate::solve::matches::Match;

const FORMAT: &str = "the input is `n k`, the numbers of words and of rounds, and then the n words";

/// The trie game and the match that the input describes.
pub(crate) fn read(source: &Source, budget: &Budget) -> Result<(Loaded, Match)> {
    let mut tokens = source.lines().flat_map(tokens);
    let mut number = |what: &str| {
        let missing = || Error::input(format!("the number of {what} is missing")).help(FORMAT);
        let token = tokens.next().ok_or_else(missing)?;
        let invalid = |_| Error::input(format!("{} is not a number of {what}", quoted(token)));
        let number = token.parse::<u64>().map_err(invalid);
        number.map(|number| (number, token)).map_err(|it| source.blame(token, it.help(FORMAT)))
    };
    let ((announced, n), (rounds, k)) = (number("words")?, number("rounds")?);
    let rules = Match::of(rounds);
    rules.validate(1).map_err(|error| source.blame(k, error))?;

    let mut collector = Collector::new(Filter::default(), budget);
    for word in tokens {
        collector.add(word).map_err(|error| source.blame(word, error))?;
    }
    let list = collector.finish()?;
    let words = list.count();
    if words.read != announced {
        let message = format!("expected {}, found {}", count(announced, "word"), words.read);
        return Err(source.blame(n, Error::input(message).help(FORMAT)));
    }
    let game = AnyGame::Prefixes(Prefixes::new(list, Completing::Continues).into());
    let (name, identity) = ("Trie prefix game".to_owned(), Identity::default().into());
    Ok((Loaded { name, game, words: Some(words), identity }, rules))
}

/// The words of a line. Nearly every line is one word of letters, and is not searched for gaps.
#[inline]
fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let one_word = line.bytes().fold(true, |letters, byte| letters & byte.is_ascii_alphabetic());
    let (whole, to_split) = if one_word { (line, "") } else { ("", line) };
    let pieces = to_split.split_terminator(|it: char| it.is_whitespace() || it == ',' || it == ';');
    std::iter::once(whole)
        .chain(pieces.map(cell).map(|it| within_apostrophes(it).unwrap_or(it)))
        .filter(|token| !token.is_empty())
}
