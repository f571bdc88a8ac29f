//! The reduced bipartite monoid of a set of P-positions.
//!
//! Two positions are indistinguishable when the same positions make P-positions beside them. So the
//! elements are the distinct shifts of the set.

use indexmap::IndexSet;

use super::diagram::{Diagram, Halt, Level, Set};

/// Numbered from the identity, 0.
pub(crate) type Element = usize;

pub(crate) struct Monoid {
    /// Each element times each generator, beginning with level 0, the identity.
    products: Vec<Element>,
    levels: usize,
    /// Each element but the identity, as an earlier one times a generator.
    factors: Vec<(Element, Level)>,
    is_p: Vec<bool>,
}

impl Monoid {
    /// That of the empty position alone.
    pub(super) fn trivial() -> Self {
        Self { products: vec![0], levels: 1, factors: Vec::new(), is_p: vec![false] }
    }

    pub(super) fn of(p_positions: Set, top: Level, diagram: &mut Diagram) -> Result<Self, Halt> {
        let (mut sets, mut products, mut factors) =
            (IndexSet::from([p_positions]), Vec::new(), Vec::new());
        let mut is_p = Vec::new();
        while let Some(&set) = sets.get_index(is_p.len()) {
            diagram.spend(top as usize / 8)?;
            for generator in 0..=top {
                let (product, is_new) = sets.insert_full(diagram.shift(set, generator)?);
                factors.extend(is_new.then_some((is_p.len(), generator)));
                products.push(product);
            }
            is_p.push(diagram.has_empty_position(set));
        }
        Ok(Self { products, levels: top as usize + 1, factors, is_p })
    }

    pub(crate) fn order(&self) -> usize {
        self.is_p.len()
    }

    /// Whether the player to move loses the positions of this element.
    pub(crate) fn is_p(&self, element: Element) -> bool {
        self.is_p[element]
    }

    pub(crate) fn product(&self, mut one: Element, mut other: Element) -> Element {
        while other != 0 {
            let (rest, generator) = self.factors[other - 1];
            (one, other) = (self.times(one, generator), rest);
        }
        one
    }

    pub(super) fn times(&self, element: Element, generator: Level) -> Element {
        self.products[element * self.levels + generator as usize]
    }

    /// The element of a sum of generators.
    pub(super) fn image(&self, sum: impl IntoIterator<Item = Level>) -> Element {
        sum.into_iter().fold(0, |element, generator| self.times(element, generator))
    }

    /// For each element, whether a move from `generator` to it never joins two P-positions. Those
    /// are the generator's *meximal set*.
    pub(super) fn meximal(
        &self,
        generator: Level,
        diagram: &mut Diagram,
    ) -> Result<Vec<bool>, Halt> {
        let (mut meximal, mut multiples) = (vec![true; self.order()], Vec::new());
        for beside in (0..self.order()).filter(|&it| self.is_p(self.times(it, generator))) {
            diagram.spend(self.order() / 64)?;
            multiples.clear();
            multiples.push(beside);
            self.factors
                .iter()
                .for_each(|&(rest, it)| multiples.push(self.times(multiples[rest], it)));
            meximal.iter_mut().zip(&multiples).for_each(|(is, &it)| *is &= !self.is_p(it));
        }
        Ok(meximal)
    }
}
