//! A census from beginning to end: guess a ranking, go forwards, go backwards, and save.

use super::forward::Forward;
use super::layer::Layer;
use super::plan::Plan;
use super::ranking::Evidence;
use super::tally::Tally;
use super::vault::{Record, Vault};
use super::{Works, backward, database};
use crate::base::{Result, count, grouped, size};

/// How far a census has come.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) layers: Vec<Layer>,
    /// How many of the last layers are solved, and their tally.
    solved: usize,
    pub(super) tally: Tally,
}

impl Progress {
    fn replay(&mut self, record: Record, plan: &mut Plan) {
        match record {
            Record::Begun(begun) => plan.ranking = begun.ranking,
            Record::Found(layer) => self.layers.push(layer),
            Record::Solved(layer, tally) => {
                self.solved += 1;
                self.tally = std::mem::take(&mut self.tally).plus(tally);
                self.layers
                    .iter_mut()
                    .rev()
                    .nth(self.solved - 1)
                    .into_iter()
                    .for_each(|it| it.clone_from(&layer));
            }
        }
    }
}

pub(super) fn run(
    works: &mut Works<'_>,
    plan: &mut Plan,
    vault: Option<&Vault>,
) -> Result<Progress> {
    let note = |record: &dyn Fn() -> Record| vault.map_or(Ok(()), |vault| vault.note(&record()));
    let mut evidence = works.with_scout(|scout| Evidence::gather(scout, &plan.start))?;
    let mut progress = Progress::default();
    let records = vault.map(|vault| vault.resume(plan)).transpose()?;
    records.into_iter().flatten().for_each(|record| progress.replay(record, plan));
    loop {
        if progress.layers.is_empty() {
            plan.ranking = evidence.guess();
            vault.map(|vault| vault.begin(plan)).transpose()?;
        }
        works.ranking = plan.ranking.clone();
        let forward = Forward::new(works);
        let found = forward
            .run(&plan.start, &mut progress.layers, &|it| note(&|| Record::Found(it.clone())));
        let Some(stray) = forward.stray.get() else {
            break found.map_err(|error| error.for_want_of(|wanted| {
                let (done, needed) = (count(progress.layers.len() as u64, "layer"), size(wanted));
                format!("after {done}, the census needs over {needed}; more if later layers are larger")
            }))?;
        };
        works.with_scout(|scout| evidence.refute(scout, stray));
        progress = Progress::default();
    }

    let (Progress { layers, solved, tally }, held) = (&mut progress, works.crew.budget.resident());
    let unsolved = layers.len().saturating_sub(*solved);
    let outcome = backward::solve(works, layers, unsolved, &mut |layer, own| {
        note(&|| Record::Solved(layer.clone(), own.clone()))?;
        *tally = std::mem::take(tally).plus(own);
        Ok(())
    });
    outcome.map_err(|error| {
        error.for_want_of(|wanted| {
            let largest = grouped(layers.iter().map(Layer::count).max().unwrap_or(0) as u64);
            let needed =
                size(wanted.max(held + backward::cost(layers, works.width) as u64) / 4 * 5);
            format!(
                "the largest layer holds {largest} positions, and the census needs about {needed}"
            )
        })
    })?;
    if let Some(vault) = vault {
        vault.commit(|archive| database::write(archive, works, (plan, tally, layers)))?;
    }
    Ok(progress)
}
