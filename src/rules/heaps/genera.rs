//! The genus of a sum of heaps, from the quotient of the code's heaps together with Nim heaps.

use super::code::Code;
use super::misere::Misere;
use super::sequence::Sequence;
use crate::base::{Budget, Pace, Result};
use crate::game::Genus;
use crate::theory::{Element, Prover};

pub(super) struct Genera {
    misere: Misere,
    /// Whether the next heap has an exponent beyond the Nim heaps.
    is_outgrown: bool,
    /// Each heap's element and Grundy value, and whether it is tame. They repeat by the same theorem
    /// as the first two do.
    heaps: Vec<(Element, u64, bool)>,
    prover: Prover,
}

impl Genera {
    /// For a code whose Grundy values go up to `largest`.
    pub(super) fn new(prover: Prover, largest: u32, budget: &Budget) -> Self {
        let nim_heaps = (largest as usize + 1).next_power_of_two().max(8) - 1;
        Self {
            misere: Misere::new(prover.clone(), nim_heaps, budget),
            is_outgrown: false,
            heaps: Vec::new(),
            prover,
        }
    }

    pub(super) fn covers(&self, heap: u64) -> bool {
        self.prover.get(&self.heaps, heap).is_some()
    }

    /// Whether [`cover`](Self::cover) might get nearer to `heap`.
    pub(super) fn may_grow(&self, heap: u64, allowance: u64) -> bool {
        !self.covers(heap) && !self.is_outgrown && self.misere.may_grow(allowance)
    }

    /// Goes as far towards `heap` as `allowance` steps do. `sequence` must cover it.
    pub(super) fn cover(
        &mut self,
        (code, sequence): (&Code, &Sequence),
        heap: u64,
        allowance: u64,
        budget: &Budget,
    ) -> Result<()> {
        // The elements are numbered anew as the quotient grows.
        self.heaps.clear();
        self.misere.cover(code, heap, allowance, budget)?;
        let (mut pace, mut next) = (Pace::new(budget), 0);
        while !self.covers(heap)
            && let Some((element, grundy)) = self.misere.element(next).zip(sequence.get(next))
        {
            let mut has_tame_options = true;
            code.leftovers(next, |left| {
                has_tame_options &= self.are_tame(left);
                pace.work(1)
            })?;
            let Some(genus) = self.genus(element, grundy, has_tame_options) else {
                self.is_outgrown = true;
                break;
            };
            self.heaps.push((element, grundy, genus.is_tame()));
            self.prover.consider(&self.heaps, budget)?;
            next += 1;
        }
        Ok(())
    }

    /// The genus of a sum of heaps that are covered, unless it has an exponent beyond the Nim heaps.
    pub(super) fn of(&self, heaps: &[u64]) -> Option<Genus> {
        let grundy = self.known(heaps).fold(0, |sum, it| sum ^ it.1);
        self.genus(self.misere.product(0, heaps), grundy, self.are_tame(heaps))
    }

    fn are_tame(&self, heaps: &[u64]) -> bool {
        self.known(heaps).all(|it| it.2)
    }

    fn known(&self, heaps: &[u64]) -> impl Iterator<Item = &(Element, u64, bool)> {
        heaps.iter().filter_map(|&heap| self.prover.get(&self.heaps, heap))
    }

    /// An exponent is the one Nim heap that makes a P-position.
    fn genus(&self, mut element: Element, grundy: u64, has_tame_options: bool) -> Option<Genus> {
        let (monoid, two) = (&self.misere.partial().monoid, self.misere.nim_element(2)?);
        let (mut elements, mut exponents) = (Vec::new(), Vec::new());
        while !elements.contains(&element) {
            let mut nim_heaps = (0..).map_while(|heap| self.misere.nim_element(heap));
            exponents.push(nim_heaps.position(|heap| monoid.is_p(monoid.product(element, heap)))? as u64);
            elements.push(element);
            element = monoid.product(element, two);
        }
        let (&last, earlier) = exponents.split_last()?;
        Some(Genus::new(grundy, earlier, last, has_tame_options))
    }
}
