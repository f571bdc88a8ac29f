//! The misère quotient of a code, as far as it has been needed.

use super::code::Code;
use crate::base::{Budget, Result};
use crate::theory::{Element, Partial, Prover, Quotient};

/// The steps that a quotient is given when no bound is set, a few seconds' worth.
pub(super) const MOST_STEPS: u64 = 1 << 22;

pub(super) struct Misere {
    quotient: Quotient,
    /// With a period of the heaps' elements, the quotient is complete (Plambeck, 2005).
    pub(super) prover: Prover,
}

impl Misere {
    pub(super) fn new(prover: Prover, budget: &Budget) -> Self {
        Self { quotient: Quotient::new(budget), prover }
    }

    pub(super) fn partial(&self) -> &Partial {
        &self.quotient.partial
    }

    /// The element of a heap, if it is covered.
    #[inline]
    pub(super) fn element(&self, heap: u64) -> Option<Element> {
        self.prover.get(&self.partial().elements, heap).copied()
    }

    /// `start` times the elements of heaps that are covered.
    #[inline]
    pub(super) fn product(&self, start: Element, heaps: &[u64]) -> Element {
        let elements =
            heaps.iter().map(|&heap| self.element(heap).expect("the largest heap is covered"));
        elements.fold(start, |product, it| self.partial().monoid.product(product, it))
    }

    /// Whether [`cover`](Self::cover) might get further.
    pub(super) fn may_grow(&self, allowance: u64) -> bool {
        self.quotient.may_advance(allowance)
    }

    /// Extends the quotient to `heap` if `allowance` steps in all suffice, and says whether they did.
    pub(super) fn cover(
        &mut self,
        code: &Code,
        heap: u64,
        allowance: u64,
        budget: &Budget,
    ) -> Result<bool> {
        let options = |heap: usize, visit: &mut dyn FnMut(&[u64]) -> Result<()>| {
            code.leftovers(heap as u64, visit)
        };
        while self.element(heap).is_none() {
            if !self.quotient.advance(&options, allowance, budget)? {
                return Ok(false);
            }
            self.prover.consider(&self.quotient.partial.elements, budget)?;
        }
        Ok(true)
    }
}

/// The steps that a quotient is worth for the sum of `heaps`: about a search's.
#[allow(
    clippy::cast_precision_loss,
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "an estimate"
)]
pub(super) fn worth(code: &Code, heaps: &[u64]) -> u64 {
    let sizes = heaps.iter().map(|&heap| heap as f64);
    let positions = if code.splits() {
        // Hardy and Ramanujan's count of partitions.
        let counters = sizes.sum::<f64>().max(1.0);
        (2.565 * counters.sqrt()).exp() / (7.0 * counters)
    } else {
        sizes.map(|heap| heap + 1.0).product()
    };
    ((positions / 8.0) as u64).min(MOST_STEPS)
}
