//! The misère quotient of a code, as far as it has been needed.

use super::code::Code;
use crate::base::{Budget, Result};
use crate::theory::{Element, Partial, Prover, Quotient};

/// The steps that a quotient is given when no bound is set, a few seconds' worth.
pub(super) const MOST_STEPS: u64 = 1 << 22;

/// Its first heaps, after the empty one, may be Nim heaps. The code's then follow.
pub(super) struct Misere {
    quotient: Quotient,
    nim_heaps: usize,
    /// Of the code's heaps. With a period the quotient is complete (Plambeck, 2005).
    pub(super) prover: Prover,
}

#[allow(clippy::cast_possible_truncation, reason = "a heap that is covered is an index")]
impl Misere {
    pub(super) fn new(prover: Prover, nim_heaps: usize, budget: &Budget) -> Self {
        Self { quotient: Quotient::new(budget), nim_heaps, prover }
    }

    pub(super) fn partial(&self) -> &Partial {
        &self.quotient.partial
    }

    /// The element of a heap of the code, if it is covered.
    #[inline]
    pub(super) fn element(&self, heap: u64) -> Option<Element> {
        self.prover.get(self.heaps(), heap).map(|&it| if heap == 0 { 0 } else { it })
    }

    /// The element of a Nim heap, if it is among the first.
    pub(super) fn nim_element(&self, heap: usize) -> Option<Element> {
        self.partial().elements.get(heap).copied().filter(|_| heap <= self.nim_heaps)
    }

    /// The element of a sum of heaps that are covered.
    #[inline]
    pub(super) fn product(&self, start: Element, heaps: &[u64]) -> Element {
        let elements = heaps.iter().filter_map(|&heap| self.element(heap));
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
        let nim_heaps = self.nim_heaps as u64;
        let options = |heap: usize, visit: &mut dyn FnMut(&[u64]) -> Result<()>| {
            let heap = heap as u64;
            if heap <= nim_heaps {
                return (0..heap).try_for_each(|less| visit(&[less]));
            }
            code.leftovers(heap - nim_heaps, |left| {
                let mut shifted = [0; 3];
                shifted.iter_mut().zip(left).for_each(|(to, heap)| *to = heap + nim_heaps);
                visit(&shifted[..left.len()])
            })
        };
        while self.element(heap).is_none() {
            if !self.quotient.advance(&options, allowance, budget)? {
                return Ok(false);
            }
            let heaps = self.quotient.partial.elements.get(self.nim_heaps..).unwrap_or_default();
            self.prover.consider(heaps, budget)?;
        }
        Ok(true)
    }

    /// The elements of the code's heaps. No proof or lookup uses the first.
    fn heaps(&self) -> &[Element] {
        self.partial().elements.get(self.nim_heaps..).unwrap_or_default()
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
