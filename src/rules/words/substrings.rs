//! The game in which letters go at either end, on the words' suffix automaton.
//!
//! A letter at the back is a transition. A letter at the front gives a longer substring of the same
//! state or, from the longest, the shortest of a state that links to it.

use super::automaton::{Automaton, ROOT};
use super::list::WordList;
use super::{Completing, not_in_list, spelled};
use crate::base::{Budget, Result};
use crate::game::{
    Ending, Game, Move, Moves, Notation, Packable, Packing, Player, Scene, Scenic, Traits,
};

pub(in crate::rules) struct Substrings {
    list: WordList,
    automaton: Automaton,
    /// For each state, one that links to it and the next with the same link; or else `ROOT`.
    linked: Vec<[u32; 2]>,
    completing: Completing,
}

/// The substring of a state that has `length` bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::rules) struct Substring {
    state: u32,
    length: u32,
}

#[allow(clippy::cast_possible_truncation, reason = "a letter has at most four bytes")]
impl Substring {
    fn plus(self, letter: char, state: u32) -> Self {
        Self { state, length: self.length + letter.len_utf8() as u32 }
    }
}

impl Substrings {
    pub(in crate::rules) const START: Substring = Substring { state: ROOT, length: 0 };

    pub(super) fn new(list: WordList, completing: Completing, budget: &Budget) -> Result<Self> {
        let automaton = Automaton::new(&list, budget)?;
        let mut linked = budget.filled(automaton.states.len(), [ROOT; 2])?;
        for (number, state) in (0..).zip(&automaton.states).skip(1) {
            let sibling = std::mem::replace(&mut linked[state.link as usize][0], number);
            linked[number as usize][1] = sibling;
        }
        Ok(Self { list, automaton, linked, completing })
    }

    /// `substring` with one more letter at the front, as a substring of `state`.
    fn with_front(&self, substring: Substring, state: u32) -> Substring {
        let start = self.automaton.states[state as usize].end - substring.length;
        let letter = self.list.text[..start as usize].chars().next_back();
        substring.plus(letter.expect("the state has a longer substring"), state)
    }

    fn is_longest(&self, substring: Substring) -> bool {
        self.automaton.states[substring.state as usize].length == substring.length
    }
}

impl Game for Substrings {
    type Position = Substring;

    const MAY_SCORE: bool = false;

    fn moves(&self, &from: &Substring, _: Player, moves: &mut Moves<Substring>) -> Result<()> {
        let at_back = self.automaton.transitions(from.state);
        moves.extend(at_back.iter().map(|&(letter, state)| from.plus(letter, state)))?;
        if !self.is_longest(from) {
            return moves.push(self.with_front(from, from.state));
        }
        // The empty string has only one end.
        let mut state = if from.state == ROOT { ROOT } else { self.linked[from.state as usize][0] };
        while state != ROOT {
            moves.push(self.with_front(from, state))?;
            state = self.linked[state as usize][1];
        }
        Ok(())
    }

    fn ending(&self, &at: &Substring, _: Player) -> Result<Option<Ending>> {
        let is_word = self.automaton.states[at.state as usize].is_word && self.is_longest(at);
        Ok(self.completing.ending().filter(|_| is_word))
    }

    fn traits(&self) -> Traits {
        self.completing.traits()
    }

    fn index_count(&self) -> Option<u32> {
        u32::try_from(self.linked.len()).ok()
    }

    fn index(&self, &at: &Substring) -> Option<u32> {
        self.is_longest(at).then_some(at.state)
    }
}

impl Packable for Substrings {
    fn packing(&self, _: &Substring) -> Result<impl Packing<Position = Substring>> {
        Ok(self)
    }
}

#[allow(clippy::cast_possible_truncation, reason = "the casts pick halves")]
impl Packing for &Substrings {
    type Position = Substring;

    fn bits(&self) -> usize {
        64
    }

    fn pack(&self, substring: &Substring, key: &mut [u64]) {
        key[0] = u64::from(substring.length) << 32 | u64::from(substring.state);
    }

    fn unpack(&self, key: &[u64]) -> Substring {
        Substring { state: key[0] as u32, length: (key[0] >> 32) as u32 }
    }

    fn measures(&self) -> usize {
        1
    }

    fn measure(&self, _: usize, substrings: &[Substring], measured: &mut Vec<i64>) {
        measured.extend(substrings.iter().map(|it| i64::from(it.length)));
    }
}

impl Notation for Substrings {
    fn show(&self, at: &Substring) -> String {
        let end = self.automaton.states[at.state as usize].end;
        self.list.text[(end - at.length) as usize..end as usize].to_owned()
    }

    fn parse(&self, text: &str) -> Result<Substring> {
        let follow =
            |at: Substring, letter| Some(at.plus(letter, self.automaton.follow(at.state, letter)?));
        let substring = self.list.spelling(text).chars().try_fold(Self::START, follow);
        substring.ok_or_else(|| not_in_list(text, "substring", &self.list))
    }

    fn name(&self, from: &Substring, _: Player, made: &Move<Substring>) -> String {
        let (before, after) = (self.show(from), self.show(&made.to));
        match after.strip_prefix(&before) {
            Some(letter) if before.is_empty() => format!("add {}", spelled(letter)),
            Some(letter) => format!("add {} at the back", spelled(letter)),
            None => format!("add {} at the front", spelled(&after[..after.len() - before.len()])),
        }
    }
}

impl Scenic for Substrings {
    fn scene(&self, at: &Substring) -> Scene {
        Scene::Word { word: self.show(at) }
    }
}
