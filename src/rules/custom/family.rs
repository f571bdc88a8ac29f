//! Custom games that differ only in their start.

use std::sync::Arc;

use super::Program;
use super::game::CustomGame;
use super::key::{Key, Narrow, Wide};
use super::program::Attempt;
use crate::base::Result;
use crate::expr::{Formula, Value, Variables};
use crate::game::Play;
use crate::rules::family::{Family, FamilyTask, Starts};

struct CustomStarts<'a, K> {
    game: &'a CustomGame<K>,
    formulas: &'a Formulas,
    program: &'a Program,
}

/// The start as values, and as words if it has only integers.
type Formulas = (Formula, Option<Formula>);

impl Program {
    pub(in crate::rules) fn run_family(
        self: &Arc<Self>,
        family: Family<'_>,
        task: &impl FamilyTask,
    ) -> Result<()> {
        let is_flat = self.start.unnormalized.iter().all(|it| matches!(it, Value::Integer(_)));
        let flat = is_flat.then(|| self.start.formula(family.slots, true)).transpose()?;
        let formulas = &(self.start.formula(family.slots, false)?, flat);
        let mut positions = vec![self.start.normalized(self.start.unnormalized.clone())?];
        for row in family.extremes.chunks(family.slots.stride) {
            // What is wrong with a row is said when its turn comes.
            let _ = formulas.0.values(row, self.start.names.len(), |values| {
                positions.push(values.clone());
                Ok(())
            });
        }
        self.widening(self.bounds(&positions), |variables| match variables.layout.words {
            1 => self.attempt_family::<Narrow<1>>(variables, formulas, task),
            2 => self.attempt_family::<Narrow<2>>(variables, formulas, task),
            4 => self.attempt_family::<Narrow<4>>(variables, formulas, task),
            _ => self.attempt_family::<Wide>(variables, formulas, task),
        })
    }

    fn attempt_family<K: Key>(
        self: &Arc<Self>,
        variables: Variables,
        formulas: &Formulas,
        task: &impl FamilyTask,
    ) -> Attempt<()> {
        let game = &CustomGame::<K>::new(self, variables, self.moves.clone(), self.parts.clone())?;
        game.conclude(task.clone().run(game, &CustomStarts { game, formulas, program: self }))
    }
}

impl<K: Key> Starts<K> for CustomStarts<'_, K> {
    fn positions(&self, rows: &[u64]) -> Result<Vec<K>> {
        let (mut positions, mut misfit) = (Vec::new(), None);
        // Every start is tried, so that the wider packing holds them all.
        self.formulas.0.values(rows, self.program.start.names.len(), |values| {
            match self.game.pack(values) {
                Ok(position) => positions.push(position),
                Err(error) => misfit = Some(error),
            }
            Ok(())
        })?;
        misfit.map_or(Ok(positions), Err)
    }

    fn wins(&self, rows: &[u64], play: Play, wins: &mut Vec<u64>) -> Result<bool> {
        let (Some(flat), Some(sieves)) = (&self.formulas.1, self.game.sieves()) else {
            return Ok(false);
        };
        flat.words(rows, wins)?;
        sieves.wins(wins, play, &self.program.budget)
    }
}
