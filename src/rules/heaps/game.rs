//! A take-and-break game on any number of heaps.

use std::sync::{Mutex, PoisonError};

use super::code::Code;
use super::position::{Heaps, Sizes};
use super::sequence::Sequence;
use super::subtraction::Tally;
use crate::base::{Budget, Error, Result, list};
use crate::game::{Game, Move, Moves, Notation, Outcome, Play, Player, Traits, Verdict};

pub(in crate::rules) struct HeapGame {
    code: Code,
    /// The largest heap for which `code` is the rule.
    largest: u64,
    is_nim: bool,
    is_subtraction: bool,
    sequence: Mutex<Sequence>,
}

impl HeapGame {
    pub(super) fn new(code: Code, largest: u64) -> Self {
        let (is_nim, is_subtraction) = (code.is_nim(), code.is_subtraction());
        Self { code, largest, is_nim, is_subtraction, sequence: Mutex::default() }
    }

    fn value(&self, heap: u64, budget: &Budget) -> Result<u64> {
        if self.is_nim {
            return Ok(heap);
        }
        let mut sequence = self.sequence.lock().unwrap_or_else(PoisonError::into_inner);
        sequence.value(&self.code, heap, budget)
    }

    /// What some move leaves of `heap`: with the value `wanted`, if one is given.
    fn reduced(&self, heap: u64, wanted: Option<u64>, budget: &Budget) -> Result<Option<Vec<u64>>> {
        if self.is_nim {
            let left = Some(wanted.unwrap_or(heap - 1)).filter(|&left| left < heap);
            return Ok(left.map(|left| (left > 0).then_some(left).into_iter().collect()));
        }
        let search = self.code.leftovers(heap, |left| match self.nim_sum(left, budget) {
            Ok(value) if wanted.is_some_and(|wanted| wanted != value) => Ok(()),
            found => Err(found.map(|_| left.to_vec())),
        });
        search.err().transpose()
    }

    fn nim_sum(&self, sizes: &[u64], budget: &Budget) -> Result<u64> {
        // The largest first, so that the sequence is extended once.
        sizes.iter().try_rfold(0, |sum, &heap| Ok(sum ^ self.value(heap, budget)?))
    }
}

impl Game for HeapGame {
    type Position = Heaps;

    const MAY_SCORE: bool = false;

    fn moves(&self, heaps: &Heaps, _: Player, moves: &mut Moves<Heaps>) -> Result<()> {
        let sizes = heaps.sizes();
        for at in (0..sizes.len()).filter(|&at| at == 0 || sizes[at - 1] != sizes[at]) {
            let others = without(&sizes, at);
            self.code.leftovers(sizes[at], |left| {
                moves.claim(size_of_val(&*others))?;
                moves.push(Heaps::merged(&others, left))
            })?;
        }
        Ok(())
    }

    fn traits(&self) -> Traits {
        Traits { acyclic: !self.code.allows_passing(), ..Traits::NIM_LIKE }
    }

    fn parts(&self, heaps: &Heaps, parts: &mut Vec<Heaps>) -> Result<()> {
        parts.extend(heaps.sizes().iter().map(|&heap| Heaps::merged(&[heap], &[])));
        Ok(())
    }

    fn join(&self, one: &Heaps, other: &Heaps) -> Option<Heaps> {
        Some(Heaps::merged(&one.sizes(), &other.sizes()))
    }

    fn grundy(&self, heaps: &Heaps, budget: &Budget) -> Result<Option<u64>> {
        if self.code.allows_passing() {
            return Ok(None);
        }
        self.nim_sum(&heaps.sizes(), budget).map(Some)
    }

    fn shortcut(
        &self,
        heaps: &Heaps,
        _: Player,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Verdict<Heaps>>> {
        if !self.is_subtraction && (play == Play::Misere || self.code.allows_passing()) {
            return Ok(None);
        }
        let sizes = heaps.sizes();
        let values: Sizes =
            sizes.iter().map(|&it| self.value(it, budget)).collect::<Result<_>>()?;
        let tally = Tally::of(&values);
        let wins = tally.mover_wins(play);
        let mut best = None;
        // A heap that must fall in value is sure to have the move, so those are tried first.
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        order.sort_by_key(|&at| wins && tally.losing_value(values[at], play) > values[at]);
        for at in order {
            let wanted = wins.then(|| tally.losing_value(values[at], play));
            if let Some(left) = self.reduced(sizes[at], wanted, budget)? {
                best = Some(Move::to(Heaps::merged(&without(&sizes, at), &left)));
                break;
            }
        }
        let outcome = if wins { Outcome::Win } else { Outcome::Lose };
        Ok(Some(Verdict { outcome, margin: None, best }))
    }
}

impl Notation for HeapGame {
    fn show(&self, heaps: &Heaps) -> String {
        heaps.to_string()
    }

    fn parse(&self, text: &str) -> Result<Heaps> {
        let heaps: Heaps = text.parse()?;
        if heaps.sizes().iter().any(|&heap| heap > self.largest) {
            let message = format!("the amounts are listed only for heaps up to {}", self.largest);
            return Err(Error::input(message).help("start the run from the largest position"));
        }
        Ok(heaps)
    }

    fn name(&self, from: &Heaps, _: Player, made: &Move<Heaps>) -> String {
        let (before, after) = (from.sizes(), made.to.sizes());
        let [heap] = difference(&before, &after)[..] else { return "pass".to_owned() };
        let left = difference(&after, &before);
        match (heap - left.iter().sum::<u64>(), left.len()) {
            (0, _) => format!("split {heap} into {}", list(left)),
            (taken, 0 | 1) => format!("take {taken} from {heap}"),
            (taken, _) => format!("take {taken} from {heap}, leaving {}", list(left)),
        }
    }
}

fn without(sizes: &[u64], at: usize) -> Sizes {
    let mut others = Sizes::from_slice(sizes);
    others.remove(at);
    others
}

/// The heaps of `these` that are left when each of `those` cancels one. Both ascend.
fn difference(these: &[u64], those: &[u64]) -> Sizes {
    let mut those = those.iter().peekable();
    let uncancelled = |heap: &u64| {
        while those.next_if(|&other| other < heap).is_some() {}
        those.next_if_eq(&heap).is_none()
    };
    these.iter().copied().filter(uncancelled).collect()
}
