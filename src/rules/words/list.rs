//! A sorted list of distinct words, in one string.

use std::ops::Range;

use rayon::slice::ParallelSliceMut;

use super::WordCount;
use super::filter::{Filter, spelling};
use crate::base::{Budget, Error, Pace, Result, composed, quoted};

/// Below this many words, starting threads costs more than they save.
const WORTH_THREADS: usize = 50_000;

/// Where a word lies in the text.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) start: u32,
    pub(super) length: u32,
}

impl Word {
    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

pub(super) struct WordList {
    pub(super) text: String,
    /// In order of their bytes, so the words with any one prefix stand together.
    pub(super) words: Vec<Word>,
    keep_case: bool,
    read: u64,
}

impl WordList {
    pub(super) fn count(&self) -> WordCount {
        WordCount { read: self.read, kept: self.words.len() as u64 }
    }

    /// A position that a user typed, spelled as the words are.
    pub(super) fn spelling(&self, text: &str) -> String {
        spelling(text, self.keep_case)
    }
}

/// Gathers the words that pass a filter.
pub(super) struct Collector {
    filter: Filter,
    text: Vec<u8>,
    /// Each word behind its sort key.
    words: Vec<(u64, Word)>,
    read: u64,
    pace: Pace,
}

impl Collector {
    pub(super) fn new(filter: Filter, budget: &Budget) -> Self {
        Self { filter, text: Vec::new(), words: Vec::new(), read: 0, pace: Pace::new(budget) }
    }

    /// Offers a word, and says whether it was kept.
    #[inline]
    pub(super) fn add(&mut self, word: &str) -> Result<bool> {
        self.read += 1;
        self.pace.work(1)?;
        // No early exit, so that the test is vectorized.
        if word.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~')) {
            return Ok(self.filter.keeps(word) && self.keep(word)?);
        }
        if !self.filter.keeps(&composed(word)) {
            return Ok(false);
        }
        if let Some(control) = word.chars().find(|letter| letter.is_control()) {
            let (word, control) = (quoted(word), control.escape_debug());
            return Err(Error::input(format!("{word} holds the control character `{control}`"))
                .help("put one word on each line, with no other columns"));
        }
        self.keep(&spelling(word, self.filter.keep_case))
    }

    #[inline]
    fn keep(&mut self, word: &str) -> Result<bool> {
        if word.is_empty() {
            return Ok(false);
        }
        self.pace.budget.reserve(&mut self.text, word.len())?;
        self.text.extend_from_slice(word.as_bytes());
        let end = u32::try_from(self.text.len()).map_err(|_| Error::out_of_memory())?;
        let length = u32::try_from(word.len()).map_err(|_| Error::out_of_memory())?;
        self.pace.budget.push(&mut self.words, (0, Word { start: end - length, length }))?;
        Ok(true)
    }

    pub(super) fn finish(self) -> Result<WordList> {
        let Self { filter, mut text, mut words, read, mut pace } = self;
        if !filter.keep_case {
            text.make_ascii_lowercase();
        }
        sort(&text, &mut words, &mut pace)?;
        // Laid out again in order, so that a search reads the text, and its memo, front to back.
        let (mut sorted, mut end) = (Vec::new(), 0);
        pace.budget.reserve(&mut sorted, text.len())?;
        let distinct = words.into_iter().map(|(_, word)| word).filter(|word| word.length > 0);
        let move_word = |word: Word| {
            sorted.extend_from_slice(&text[word.range()]);
            end += word.length;
            Word { start: end - word.length, ..word }
        };
        let words = distinct.map(move_word).collect();
        let text = String::from_utf8(sorted).expect("it was joined from strings");
        Ok(WordList { text, words, keep_case: filter.keep_case, read })
    }
}

/// Sorts by eight bytes at a time, so that nearly every comparison is one of integers in cache.
/// Repeats of a word are left empty.
fn sort(text: &[u8], words: &mut [(u64, Word)], pace: &mut Pace) -> Result<()> {
    let mut unsorted = vec![(words, 0)];
    while let Some((words, depth)) = unsorted.pop() {
        pace.work(words.len())?;
        for (key, word) in words.iter_mut() {
            *key = sort_key(text, *word, depth);
        }
        if words.len() < WORTH_THREADS {
            words.sort_unstable_by_key(|&(key, _)| key);
        } else {
            pace.budget.in_parallel(|| words.par_sort_unstable_by_key(|&(key, _)| key))?;
        }
        for tied in words.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
            if tied[0].0.to_be_bytes()[7] == 0 {
                tied[1..].iter_mut().for_each(|(_, word)| word.length = 0);
            } else {
                unsorted.push((tied, depth + 8));
            }
        }
    }
    Ok(())
}

/// Eight bytes of a word, padded with zeros, which no word holds.
#[inline]
fn sort_key(text: &[u8], word: Word, depth: usize) -> u64 {
    let rest = &text[word.range()][depth..];
    if let Some(bytes) = rest.first_chunk() {
        return u64::from_be_bytes(*bytes);
    }
    rest.iter().zip((0..8).rev()).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum()
}
