//! The suffix automaton of a list of words (Blumer et al., 1985).
//!
//! A state stands for the substrings that end at the same places: its longest, and the suffixes of
//! that down to one letter more than its link's longest. So every distinct substring has a name,
//! in space that grows only with the list.

use super::list::WordList;
use crate::base::{Budget, Pace, Result};

/// The state of the empty string. It is no state's successor, and its link is never followed.
pub(super) const ROOT: u32 = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    /// The bytes in the longest substring.
    pub(super) length: u32,
    /// Where in the list's text the substrings end, at one of their places.
    pub(super) end: u32,
    /// The state of the longest suffix that also ends somewhere else.
    pub(super) link: u32,
    /// Whether the longest substring is a whole word.
    pub(super) is_word: bool,
    /// Its transitions, in order of letter, in a block whose size is a power of two.
    block: u32,
    degree: u32,
}

pub(super) struct Automaton {
    pub(super) states: Vec<State>,
    transitions: Vec<(char, u32)>,
}

#[allow(clippy::cast_possible_truncation, reason = "`allocate` keeps every count within 32 bits")]
impl Automaton {
    pub(super) fn new(list: &WordList, budget: &Budget) -> Result<Self> {
        let mut automaton = Self { states: vec![State::default()], transitions: Vec::new() };
        let mut pace = Pace::new(budget);
        // The letters of the last word, each with the state of the prefix that it ends.
        let mut path: Vec<(char, u32)> = Vec::new();
        for word in &list.words {
            let letters = list.text[word.range()].char_indices();
            let shared = letters.clone().zip(&path).take_while(|(new, old)| new.1 == old.0).count();
            path.truncate(shared);
            let mut state = path.last().map_or(ROOT, |&(_, state)| state);
            for (offset, letter) in letters.skip(shared) {
                let end = word.start + (offset + letter.len_utf8()) as u32;
                state = automaton.extend(state, letter, end, budget)?;
                budget.push(&mut path, (letter, state))?;
                pace.work(1)?;
            }
            automaton.states[state as usize].is_word = true;
        }
        Ok(automaton)
    }

    /// The letters that can follow a state's substrings, each with the state that it leads to.
    #[inline]
    pub(super) fn transitions(&self, state: u32) -> &[(char, u32)] {
        let State { block, degree, .. } = self.states[state as usize];
        &self.transitions[block as usize..][..degree as usize]
    }

    #[inline]
    pub(super) fn follow(&self, state: u32, letter: char) -> Option<u32> {
        self.find(state, letter).ok().map(|at| self.transitions[at].1)
    }

    /// Where a transition is, or where it would go.
    #[inline]
    fn find(&self, state: u32, letter: char) -> Result<usize, usize> {
        let block = self.states[state as usize].block as usize;
        let found = self.transitions(state).binary_search_by_key(&letter, |&(letter, _)| letter);
        found.map(|at| block + at).map_err(|at| block + at)
    }

    /// The state whose longest substring is that of `last` and then `letter`.
    fn extend(&mut self, last: u32, letter: char, end: u32, budget: &Budget) -> Result<u32> {
        if let Some(next) = self.follow(last, letter) {
            return self.split(last, letter, next, budget);
        }
        let length = self.states[last as usize].length + letter.len_utf8() as u32;
        let new = self.add(State { length, end, ..State::default() }, budget)?;
        let mut suffix = last;
        loop {
            match self.find(suffix, letter) {
                Ok(at) => {
                    let link = self.split(suffix, letter, self.transitions[at].1, budget)?;
                    self.states[new as usize].link = link;
                    return Ok(new);
                }
                Err(at) => self.insert(suffix, at, (letter, new), budget)?,
            }
            if suffix == ROOT {
                return Ok(new);
            }
            suffix = self.states[suffix as usize].link;
        }
    }

    /// Makes the longest substring of `from`, and then `letter`, the longest of a state. It is now
    /// among those of `next`.
    fn split(&mut self, mut from: u32, letter: char, next: u32, budget: &Budget) -> Result<u32> {
        let length = self.states[from as usize].length + letter.len_utf8() as u32;
        let original = self.states[next as usize];
        if original.length == length {
            return Ok(next);
        }
        let block = self.allocate(original, original.degree, budget)?;
        let clone = self.add(State { length, is_word: false, block, ..original }, budget)?;
        self.states[next as usize].link = clone;
        while let Ok(at) = self.find(from, letter)
            && self.transitions[at].1 == next
        {
            self.transitions[at].1 = clone;
            from = self.states[from as usize].link;
        }
        Ok(clone)
    }

    fn insert(&mut self, state: u32, at: usize, new: (char, u32), budget: &Budget) -> Result<()> {
        let old = self.states[state as usize];
        let full = old.degree == 0 || old.degree.is_power_of_two();
        let block = if full { self.allocate(old, old.degree + 1, budget)? } else { old.block };
        let row = &mut self.transitions[block as usize..][..=old.degree as usize];
        let at = at - old.block as usize;
        row.copy_within(at..old.degree as usize, at + 1);
        row[at] = new;
        self.states[state as usize] = State { block, degree: old.degree + 1, ..old };
        Ok(())
    }

    /// A new block with room for `degree` transitions, which begins with those of `state`.
    fn allocate(&mut self, state: State, degree: u32, budget: &Budget) -> Result<u32> {
        let (block, from) = (self.transitions.len(), state.block as usize);
        let size = if degree == 0 { 0 } else { degree.next_power_of_two() as usize };
        // There are fewer states than twice the transitions, so this bounds them too.
        i32::try_from(block + size).map_err(|_| crate::base::Error::out_of_memory())?;
        budget.reserve(&mut self.transitions, size)?;
        self.transitions.extend_from_within(from..from + state.degree as usize);
        self.transitions.resize(block + size, ('\0', ROOT));
        Ok(block as u32)
    }

    fn add(&mut self, state: State, budget: &Budget) -> Result<u32> {
        budget.push(&mut self.states, state)?;
        Ok(self.states.len() as u32 - 1)
    }
}
