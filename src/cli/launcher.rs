//! Running `census` and `table` on the processes that `mpirun` or `srun` has started.

use indicatif::{HumanBytes, HumanCount};

use super::{Output, Spinner, limits, once, say};
use crate::{Budget, Cluster, Result};

/// What launchers set. Beginning MPI without one would cost every run a third of a second.
const SIGNS: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_SIZE"];

/// Runs a command on every process. The leader has the answer, the message and the status.
pub(super) fn together(
    limits: limits::Arguments,
    run: impl FnOnce(&Cluster, &Budget, &Spinner) -> Result<Output>,
) -> Result<u8> {
    let is_launched = SIGNS.iter().any(|it| std::env::var_os(it).is_some());
    let Some((cluster, here)) = is_launched.then(join).flatten() else {
        return once(limits, |budget, spinner| run(&Cluster::default(), budget, spinner));
    };
    let status = once(limits.shared_by(here), |budget, spinner| {
        let output = cluster.agree(run(&cluster, budget, spinner))?;
        let shares = cluster.shares()?;
        if !cluster.is_leader() {
            return Ok(Output::text(|_| Ok(())));
        }
        let (held, sent) =
            (shares.iter().map(|it| it.positions), shares.iter().map(|it| it.sent).sum());
        if let (Some(least), Some(most @ 1..), 2..) = (held.clone().min(), held.max(), shares.len())
        {
            let (count, [least, most]) = (shares.len(), [least, most].map(HumanCount));
            say(&format!(
                "{count} processes held {least} to {most} positions each, and sent {} in all.",
                HumanBytes(sent)
            ));
        }
        Ok(output)
    });
    if cluster.is_leader() { status } else { Ok(0) }
}

#[cfg(feature = "mpi")]
fn join() -> Option<(Cluster, usize)> {
    Cluster::over_mpi()
}

#[cfg(not(feature = "mpi"))]
fn join() -> Option<(Cluster, usize)> {
    say(
        &"This build has no MPI, so each process does all the work. Build it with `--features mpi`.",
    );
    None
}
