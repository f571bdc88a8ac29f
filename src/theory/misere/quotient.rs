//! The partial quotients of a heap game, one heap after another.
//!
//! Most heaps need no generator of their own. By the mex interpolation principle (Plambeck and
//! Siegel, 2008), an earlier heap can stand in for one that has options in all the same elements,
//! and others only in its meximal set. That is checked again whenever the quotient grows.

use std::sync::Arc;

use hashbrown::HashSet;

use super::diagram::{Diagram, Halt, Level};
use super::monoid::{Element, Monoid};
use super::outcomes::{Outcomes, Sum};
use crate::base::{Budget, Pace, Result};

/// Gives a visitor the smaller heaps that each move leaves of a heap.
type Options<'a> = dyn Fn(usize, &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> + 'a;

/// The quotient of all sums of the heaps up to some size.
#[derive(Clone)]
pub(crate) struct Partial {
    pub(crate) monoid: Arc<Monoid>,
    /// The pretending function Φ: the element of each heap, from the empty one.
    pub(crate) elements: Vec<Element>,
}

/// What is known of a generator in the present monoid.
#[derive(Default)]
struct Transition {
    options: Option<Vec<Element>>,
    meximal: Option<Vec<bool>>,
}

pub(crate) struct Quotient {
    /// The last that was finished.
    pub(crate) partial: Partial,
    outcomes: Outcomes,
    /// The monoid of the generators up to each level.
    monoids: Vec<Arc<Monoid>>,
    /// The generator that stands for each heap so far.
    levels: Vec<Level>,
    transitions: Vec<Transition>,
    /// The heaps whose stand-ins have failed.
    distinct: HashSet<usize>,
    is_irregular: bool,
}

impl Quotient {
    pub(crate) fn new(budget: &Budget) -> Self {
        let monoid = Arc::new(Monoid::trivial());
        Self {
            partial: Partial { monoid: monoid.clone(), elements: vec![0] },
            outcomes: Outcomes::new(Diagram::new(budget)),
            monoids: vec![monoid],
            levels: vec![0],
            transitions: Vec::new(),
            distinct: HashSet::new(),
            is_irregular: false,
        }
    }

    /// Takes in the next heap, unless it proves too irregular, or the steps of all calls together would
    /// pass `allowance`. Says whether it did.
    pub(crate) fn advance(
        &mut self,
        options: &Options<'_>,
        allowance: u64,
        budget: &Budget,
    ) -> Result<bool> {
        if !self.may_advance(allowance) {
            return Ok(false);
        }
        let diagram = &mut self.outcomes.diagram;
        (diagram.allowance, diagram.pace) = (allowance, Pace::new(budget));
        while self.levels.len() <= self.partial.elements.len() {
            if let Err(halt) = self.adjoin(options) {
                self.go_back(self.levels.len());
                self.is_irregular = matches!(halt, Halt::Irregular);
                return if let Halt::Failed(error) = halt { Err(error) } else { Ok(false) };
            }
        }
        let (latest, Partial { monoid, elements }) = (self.monoid(), &mut self.partial);
        if !Arc::ptr_eq(monoid, &latest) {
            *monoid = latest;
            elements.clear();
        }
        elements.extend(self.levels[elements.len()..].iter().map(|&it| monoid.image([it])));
        Ok(true)
    }

    /// Whether steps are left. It stops for good where the quotient seems to become infinite.
    pub(crate) fn may_advance(&self, allowance: u64) -> bool {
        !self.is_irregular && self.outcomes.diagram.steps < allowance
    }

    /// Covers one more heap, or else goes back to the first whose stand-in fails.
    fn adjoin(&mut self, options: &Options<'_>) -> Result<(), Halt> {
        let heap = self.levels.len();
        let sums = self.sums(heap, options)?;
        let (monoid, mut transitions) = (self.monoid(), std::mem::take(&mut self.transitions));
        let images = images(&monoid, &sums);
        let mut stand_in = sums.is_empty().then_some(0);
        for level in 1..=self.outcomes.top() {
            if stand_in.is_none()
                && !self.distinct.contains(&heap)
                && self.stands_for(level, &images, (&monoid, &mut transitions))?
            {
                stand_in = Some(level);
            }
        }
        if let Some(level) = stand_in {
            self.levels.push(level);
            self.transitions = transitions;
            return Ok(());
        }
        self.outcomes.push(sums)?;
        let (lost, top) = (self.outcomes.p_positions()?, self.outcomes.top());
        let larger = Monoid::of(lost, top, &mut self.outcomes.diagram)?;
        let failed = if larger.order() == monoid.order() {
            Vec::new()
        } else {
            self.failures(&larger, options)?
        };
        if let Some(&first) = failed.first() {
            self.go_back(first);
            self.distinct.extend(failed);
        } else {
            self.levels.push(top);
            self.monoids.push(larger.into());
        }
        Ok(())
    }

    fn monoid(&self) -> Arc<Monoid> {
        self.monoids[self.monoids.len() - 1].clone()
    }

    /// Forgets `heap` and all after it.
    fn go_back(&mut self, heap: usize) {
        self.levels.truncate(heap);
        let top = self.levels.iter().copied().max().unwrap_or(0);
        self.outcomes.truncate(top);
        self.monoids.truncate(top as usize + 1);
    }

    /// The heaps whose stand-ins do not serve in `monoid`.
    fn failures(&mut self, monoid: &Monoid, options: &Options<'_>) -> Result<Vec<usize>, Halt> {
        let (mut failed, mut transitions) = (Vec::new(), Vec::new());
        for heap in 1..self.levels.len() {
            let (images, level) = (images(monoid, &self.sums(heap, options)?), self.levels[heap]);
            if level != 0 && !self.stands_for(level, &images, (monoid, &mut transitions))? {
                failed.push(heap);
            }
        }
        Ok(failed)
    }

    /// Whether a generator can stand for a heap whose options have these elements.
    fn stands_for(
        &mut self,
        level: Level,
        elements: &[Element],
        (monoid, transitions): (&Monoid, &mut Vec<Transition>),
    ) -> Result<bool, Halt> {
        transitions.resize_with(self.outcomes.top() as usize + 1, Transition::default);
        let Transition { options, meximal } = &mut transitions[level as usize];
        let own = options.get_or_insert_with(|| images(monoid, self.outcomes.options(level)));
        if own == elements || !own.iter().all(|it| elements.binary_search(it).is_ok()) {
            return Ok(own == elements);
        }
        let meximal = match meximal {
            Some(meximal) => meximal,
            none => none.insert(monoid.meximal(level, &mut self.outcomes.diagram)?),
        };
        Ok(elements.iter().all(|&it| meximal[it]))
    }

    /// The distinct options of a heap, as sums of generators.
    fn sums(&mut self, heap: usize, options: &Options<'_>) -> Result<Vec<Sum>, Halt> {
        let (mut sums, mut listed, pace) = (HashSet::new(), 0, &mut self.outcomes.diagram.pace);
        options(heap, &mut |left| {
            let level = |&heap| self.levels[usize::try_from(heap).unwrap_or(usize::MAX)];
            let mut sum: Sum = left.iter().map(level).collect();
            sum.sort_unstable_by(|a, b| b.cmp(a));
            sums.insert(sum);
            listed += 1;
            pace.work(1)
        })?;
        self.outcomes.diagram.spend(1 + listed / 16)?;
        Ok(sums.into_iter().collect())
    }
}

/// The distinct elements of some sums, in order.
fn images(monoid: &Monoid, sums: &[Sum]) -> Vec<Element> {
    let mut images: Vec<Element> =
        sums.iter().map(|sum| monoid.image(sum.iter().copied())).collect();
    images.sort_unstable();
    images.dedup();
    images
}
