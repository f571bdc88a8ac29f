//! Games of heaps that differ only in their start.

use std::cell::Cell;

use super::{Heaps, Rule};
use crate::base::{Error, ErrorKind, Result};
use crate::expr::{Formula, Value};
use crate::rules::family::{Family, FamilyTask, Starts};
use crate::rules::{Definition, schema};

struct HeapStarts {
    formula: Formula,
    /// How many values it gives.
    count: usize,
    /// The largest heap that has been met, and the largest for which the rule is known.
    largest: Cell<u64>,
    known: Cell<u64>,
}

impl Rule {
    pub(in crate::rules) fn run_family(
        &self,
        (definition, rules): (&Definition, &schema::Heaps),
        family: Family<'_>,
        task: &impl FamilyTask,
    ) -> Result<()> {
        let (heaps, scope) =
            (definition.written(&rules.start).expressions()?, definition.evaluate_params()?.1);
        let formula = Formula::record((&[], &heaps), false, family.slots, &scope)?;
        let starts =
            HeapStarts { formula, count: heaps.len(), largest: 0.into(), known: u64::MAX.into() };
        // What is wrong with a row is said when its turn comes.
        let _ = starts.positions(family.extremes);
        loop {
            let game = self.up_to(starts.largest.get())?;
            starts.known.set(game.theory.largest);
            match task.clone().run(&*game, &starts) {
                Err(error)
                    if error.kind() == ErrorKind::Outgrown && starts.largest > starts.known => {}
                outcome => return outcome,
            }
        }
    }
}

impl Starts<Heaps> for HeapStarts {
    fn positions(&self, rows: &[u64]) -> Result<Vec<Heaps>> {
        let (mut positions, mut heaps) = (Vec::new(), Vec::new());
        self.formula.values(rows, self.count, |values| {
            for value in values.drain(..) {
                match value {
                    Value::Integer(heap) => heaps.push(heap),
                    list => heaps.extend(list.integers()?),
                }
            }
            let largest = heaps.iter().max().map_or(0, |it| it.unsigned_abs());
            positions.push(Heaps::checked(heaps.drain(..))?);
            self.largest.set(self.largest.get().max(largest));
            Ok(())
        })?;
        if self.largest > self.known {
            return Err(Error::new(ErrorKind::Outgrown, "a heap has outgrown the listed amounts"));
        }
        Ok(positions)
    }
}
