//! A take-and-break game on any number of heaps.

use super::code::Code;
use super::position::{Heaps, Sizes};
use super::theory::HeapTheory;
use crate::base::{Budget, Error, Result, list};
use crate::game::{
    Game, Genus, Move, Moves, Notation, Outcome, Play, Player, Scene, Scenic, Traits, Verdict,
};

pub(crate) struct HeapGame {
    pub(crate) theory: HeapTheory,
    is_acyclic: bool,
}

impl HeapGame {
    /// `code` is the rule for heaps up to `largest`.
    pub(super) fn new(code: Code, largest: u64) -> Self {
        Self { is_acyclic: !code.allows_passing(), theory: HeapTheory::new(code, largest) }
    }
}

impl Game for HeapGame {
    type Position = Heaps;

    const MAY_SCORE: bool = false;

    fn moves(&self, heaps: &Heaps, _: Player, moves: &mut Moves<Heaps>) -> Result<()> {
        let sizes = heaps.sizes();
        for at in (0..sizes.len()).filter(|&at| at == 0 || sizes[at - 1] != sizes[at]) {
            let others = without(&sizes, at);
            self.theory.code.leftovers(sizes[at], |left| {
                moves.claim(size_of_val(&*others))?;
                moves.push(Heaps::merged(&others, left))
            })?;
        }
        Ok(())
    }

    fn traits(&self) -> Traits {
        Traits { acyclic: self.is_acyclic, ..Traits::NIM_LIKE }
    }

    fn parts(&self, heaps: &Heaps, parts: &mut Vec<Heaps>) -> Result<()> {
        parts.extend(heaps.sizes().iter().map(|&heap| Heaps::merged(&[heap], &[])));
        Ok(())
    }

    fn join(&self, one: &Heaps, other: &Heaps) -> Option<Heaps> {
        Some(Heaps::merged(&one.sizes(), &other.sizes()))
    }

    fn transfer(&self, made: [&Heaps; 2], term: &Heaps) -> Option<Heaps> {
        let ([before, after], sizes) = (made.map(Heaps::sizes), term.sizes());
        let at = sizes.binary_search(difference(&before, &after).first()?).ok()?;
        Some(Heaps::merged(&without(&sizes, at), &difference(&after, &before)))
    }

    fn grundy(&self, heaps: &Heaps, budget: &Budget) -> Result<Option<u64>> {
        self.is_acyclic.then(|| self.theory.grundy(&heaps.sizes(), budget)).transpose()
    }

    fn genus(&self, heaps: &Heaps, budget: &Budget) -> Result<Option<Genus>> {
        if self.is_acyclic { self.theory.genus(&heaps.sizes(), budget) } else { Ok(None) }
    }

    fn shortcut(
        &self,
        heaps: &Heaps,
        _: Player,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Verdict<Heaps>>> {
        if !self.is_acyclic {
            return Ok(None);
        }
        let sizes = heaps.sizes();
        Ok(self.theory.solve(&sizes, play, budget)?.map(|(wins, best)| Verdict {
            outcome: if wins { Outcome::Win } else { Outcome::Lose },
            margin: None,
            best: best.map(|(at, left)| Move::to(Heaps::merged(&without(&sizes, at), &left))),
        }))
    }
}

impl Notation for HeapGame {
    fn show(&self, heaps: &Heaps) -> String {
        heaps.to_string()
    }

    fn parse(&self, text: &str) -> Result<Heaps> {
        let heaps: Heaps = text.parse()?;
        if heaps.sizes().iter().any(|&heap| heap > self.theory.largest) {
            let message =
                format!("the amounts are listed only for heaps up to {}", self.theory.largest);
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

impl Scenic for HeapGame {
    fn scene(&self, heaps: &Heaps) -> Scene {
        Scene::Heaps { heaps: heaps.sizes().into_vec() }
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
