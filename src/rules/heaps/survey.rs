//! Questions about all the heaps of a rule at once.

use super::misere::{MOST_STEPS, Misere};
use super::sequence::{LARGEST_SIEVED, Sequence};
use super::theory::HeapTheory;
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::theory::{Partial, Period, Theorem};

/// The values of the heaps from 0, as far as they were needed.
pub(crate) struct NimSequence {
    pub(crate) values: Vec<u32>,
    pub(crate) proof: Option<(Period, Theorem)>,
}

/// The last quotient that was found.
pub(crate) struct Reached {
    pub(crate) partial: Partial,
    /// The period of the heaps' elements, which proves it complete.
    pub(crate) period: Option<Period>,
    /// What kept it from going as far as was asked.
    pub(crate) limit: Option<String>,
}

impl HeapTheory {
    /// The values until a period is proved, up to `up_to` or else for a fixed amount of work.
    pub(crate) fn nim_sequence(&self, up_to: Option<u64>, budget: &Budget) -> Result<NimSequence> {
        self.refuse_passing()?;
        if self.is_nim {
            let period = Period { period: 1, preperiod: 0, saltus: 1 };
            return Ok(NimSequence { values: vec![0, 1], proof: Some((period, Theorem::Bouton)) });
        }
        let mut sequence = Sequence::new(&self.code, self.prover());
        match up_to {
            // A proof may come before the limit does.
            Some(last) if sequence.prover.theorem().is_some() => {
                sequence.cover(&self.code, last.min(LARGEST_SIEVED), budget)?;
            }
            Some(last) => sequence.cover(&self.code, last, budget)?,
            None => sequence.search(&self.code, self.largest, budget)?,
        }
        let Sequence { values, mut prover, .. } = sequence;
        prover.attempt(&values, budget)?;
        Ok(NimSequence { values, proof: prover.period.zip(prover.theorem()) })
    }

    /// The quotient until it is complete, up to `up_to` or else for a fixed amount of work.
    pub(crate) fn quotient(&self, up_to: Option<u64>, budget: &Budget) -> Result<Reached> {
        self.refuse_passing()?;
        let mut misere = Misere::new(self.prover(), budget);
        let allowance = if up_to.is_some() { u64::MAX } else { MOST_STEPS };
        let limit = match misere.cover(&self.code, up_to.unwrap_or(self.largest), allowance, budget)
        {
            Ok(true) => None,
            Ok(false) if misere.may_grow(u64::MAX) => {
                Some("the work that is done without --up-to ran out".to_owned())
            }
            Ok(false) => Some("its P-positions have no pattern within the limits".to_owned()),
            Err(error) if error.kind() == ErrorKind::Limit => Some(error.message().to_owned()),
            Err(error) => return Err(error),
        };
        let (partial, mut prover) = (misere.partial().clone(), misere.prover);
        if limit.is_none() {
            prover.attempt(&partial.elements, budget)?;
        }
        Ok(Reached { partial, period: prover.period, limit })
    }

    fn refuse_passing(&self) -> Result<()> {
        if self.code.allows_passing() {
            return Err(Error::input(
                "this code lets a player pass, so play need not end and heaps have no values",
            )
            .help("`solve` takes any game"));
        }
        Ok(())
    }
}
