//! The prefix game, on a trie that is never built.
//!
//! In a sorted list the words with one prefix form a range, and its options split that range by the
//! next letter. The list itself is the trie, at eight bytes a word.

use super::list::{Word, WordList};
use super::{Completing, not_in_list, spelled};
use crate::base::{Budget, Result};
use crate::game::{
    Ending, Game, Move, Moves, Notation, Outcome, Packable, Packing, Play, Player, Scene, Scenic,
    Traits, Verdict,
};

pub(in crate::rules) struct Prefixes {
    list: WordList,
    completing: Completing,
}

/// The first `length` bytes of the words `first..end`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::rules) struct Prefix {
    first: u32,
    end: u32,
    length: u32,
}

#[allow(clippy::cast_possible_truncation, reason = "the list's text has fewer than 2^32 bytes")]
impl Prefixes {
    pub(super) fn new(list: WordList, completing: Completing) -> Self {
        Self { list, completing }
    }

    pub(in crate::rules) fn start(&self) -> Prefix {
        Prefix { first: 0, end: self.list.words.len() as u32, length: 0 }
    }

    #[inline]
    fn words(&self, prefix: Prefix) -> &[Word] {
        &self.list.words[prefix.first as usize..prefix.end as usize]
    }

    /// A word sorts before every longer one that begins with it.
    #[inline]
    fn is_word(&self, prefix: Prefix) -> bool {
        self.words(prefix).first().is_some_and(|word| word.length == prefix.length)
    }

    /// The letter of `word` that follows `length` bytes.
    #[inline]
    fn letter(&self, word: Word, length: u32) -> char {
        let rest = &self.list.text[(word.start + length) as usize..];
        rest.chars().next().expect("the word is longer than the prefix")
    }

    #[inline]
    fn options(&self, prefix: Prefix) -> impl Iterator<Item = (char, Prefix)> {
        let mut rest = Prefix { first: prefix.first + u32::from(self.is_word(prefix)), ..prefix };
        std::iter::from_fn(move || {
            let (&word, others) = self.words(rest).split_first()?;
            let letter = self.letter(word, prefix.length);
            let alike = gallop(others, |&other| self.letter(other, prefix.length) == letter);
            let (first, length) = (rest.first, prefix.length + letter.len_utf8() as u32);
            rest.first += 1 + alike as u32;
            Some((letter, Prefix { first, end: rest.first, length }))
        })
    }
}

/// The length of the run at the front of `items`, at a cost that depends on the run alone.
#[inline]
fn gallop<T>(items: &[T], in_run: impl Fn(&T) -> bool) -> usize {
    let (mut known, mut probe) = (0, 0);
    while probe < items.len() && in_run(&items[probe]) {
        (known, probe) = (probe + 1, 2 * probe + 1);
    }
    known + items[known..probe.min(items.len())].partition_point(in_run)
}

impl Game for Prefixes {
    type Position = Prefix;

    const MAY_SCORE: bool = false;

    #[inline]
    fn moves(&self, &prefix: &Prefix, _: Player, moves: &mut Moves<Prefix>) -> Result<()> {
        moves.extend(self.options(prefix).map(|(_, option)| option))
    }

    #[inline]
    fn ending(&self, &prefix: &Prefix, _: Player) -> Result<Option<Ending>> {
        Ok(self.completing.ending().filter(|_| self.is_word(prefix)))
    }

    fn traits(&self) -> Traits {
        self.completing.traits()
    }

    /// Once a single word is left every move is forced, and parity decides.
    #[inline]
    fn shortcut(
        &self,
        &prefix: &Prefix,
        _: Player,
        play: Play,
        _: &Budget,
    ) -> Result<Option<Verdict<Prefix>>> {
        let [word] = self.words(prefix) else { return Ok(None) };
        let letters = self.list.text[word.range()][prefix.length as usize..].chars().count();
        let completing_wins = (self.completing != Completing::Loses) == (play == Play::Normal);
        let outcome =
            if (letters % 2 == 1) == completing_wins { Outcome::Win } else { Outcome::Lose };
        let best = self.options(prefix).next().map(|(_, option)| Move::to(option));
        Ok(Some(Verdict { outcome, margin: None, best }))
    }

    fn index_count(&self) -> Option<u32> {
        u32::try_from(self.list.text.len() + 1).ok()
    }

    /// Where the prefix ends in the text of its first word.
    #[inline]
    fn index(&self, prefix: &Prefix) -> Option<u32> {
        Some(match prefix.length {
            0 => 0,
            length => self.list.words[prefix.first as usize].start + length,
        })
    }
}

impl Packable for Prefixes {
    fn packing(&self, _: &Prefix) -> Result<impl Packing<Position = Prefix>> {
        Ok(self)
    }
}

/// The first word and the length. The other words are found again.
#[allow(clippy::cast_possible_truncation, reason = "the casts pick halves")]
impl Packing for &Prefixes {
    type Position = Prefix;

    fn bits(&self) -> usize {
        64
    }

    fn pack(&self, prefix: &Prefix, key: &mut [u64]) {
        key[0] = u64::from(prefix.length) << 32 | u64::from(prefix.first);
    }

    fn unpack(&self, key: &[u64]) -> Prefix {
        let (length, first) = ((key[0] >> 32) as u32, key[0] as u32);
        let words = self.words(Prefix { first, ..self.start() });
        let prefix = |word: &Word| self.list.text.as_bytes()[word.range()].get(..length as usize);
        let alike = gallop(words, |word| prefix(word) == prefix(&words[0]));
        Prefix { first, end: first + alike as u32, length }
    }

    fn measures(&self) -> usize {
        1
    }

    fn measure(&self, _: usize, prefixes: &[Prefix], measured: &mut Vec<i64>) {
        measured.extend(prefixes.iter().map(|it| i64::from(it.length)));
    }
}

impl Notation for Prefixes {
    fn show(&self, &prefix: &Prefix) -> String {
        let word = self.words(prefix).first().map_or("", |word| &self.list.text[word.range()]);
        word[..prefix.length as usize].to_owned()
    }

    fn parse(&self, text: &str) -> Result<Prefix> {
        let follow = |prefix, letter| Some(self.options(prefix).find(|it| it.0 == letter)?.1);
        let prefix = self.list.spelling(text).chars().try_fold(self.start(), follow);
        prefix.ok_or_else(|| not_in_list(text, "prefix", &self.list))
    }

    fn name(&self, from: &Prefix, _: Player, made: &Move<Prefix>) -> String {
        format!("add {}", spelled(&self.show(&made.to)[from.length as usize..]))
    }
}

impl Scenic for Prefixes {
    fn scene(&self, at: &Prefix) -> Scene {
        Scene::Word { word: self.show(at) }
    }
}
