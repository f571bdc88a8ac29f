//! A census from beginning to end: guess a ranking, go forwards, go backwards, and save.

use super::forward::Forward;
use super::layer::Layer;
use super::plan::Plan;
use super::ranking::Evidence;
use super::tally::Tally;
use super::vault::{Record, Vault};
use super::{Works, backward, database};
use crate::base::{ErrorKind, Result, size};
use crate::store::encode;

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
                if let Some(unsolved) = self.layers.iter_mut().nth_back(self.solved) {
                    *unsolved = layer;
                }
                self.solved += 1;
                self.tally = std::mem::take(&mut self.tally).plus(tally);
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
        let stray = forward.stray.get().map(encode).transpose()?;
        let needs =
            |wanted| needs(works, &progress.layers, wanted) + " so far, and more if layers grow";
        let learned = works.crew.cluster.agree_or_learn(found, (ErrorKind::Breach, stray));
        let Err(stray) = learned.map_err(|error| error.for_want_of(needs))? else { break };
        let stray: Vec<u64> = postcard::from_bytes(&stray).unwrap_or_default();
        works.with_scout(|scout| evidence.refute(scout, &stray));
        progress = Progress::default();
    }

    let Progress { layers, solved, tally } = &mut progress;
    let unsolved = layers.len().saturating_sub(*solved);
    let outcome = backward::solve(works, layers, unsolved, &mut |layer, own| {
        note(&|| Record::Solved(layer.clone(), own.clone()))?;
        *tally = std::mem::take(tally).plus(own);
        Ok(())
    });
    outcome.map_err(|error| error.for_want_of(|wanted| needs(works, layers, wanted)))?;
    let cluster = &works.crew.cluster;
    cluster.note_held(layers.iter().map(Layer::count).sum());
    *tally = cluster.gather(tally)?.into_iter().reduce(Tally::plus).unwrap_or_default();
    if let Some(vault) = vault {
        vault.commit(|archive| database::write(archive, works, (plan, tally, layers)))?;
    }
    Ok(progress)
}

/// What a run that `wanted` more bytes than it had would need for the layers that it has found.
fn needs(works: &Works<'_>, layers: &[Layer], wanted: u64) -> String {
    let needed = wanted.max(works.baseline + backward::cost(layers, works.width));
    // The shelf takes an eighth, and the allocator keeps some.
    let each = if works.crew.cluster.is_alone() { "" } else { " in each process" };
    format!("the census needs about {}{each}", size(needed + needed / 3))
}
