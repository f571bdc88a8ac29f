//! Threads that share out pieces of work.

use std::sync::OnceLock;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::{Budget, Cluster, Result};

/// Its threads start when there is first work for two, so a small job never waits for them.
pub(crate) struct Crew {
    pub(crate) budget: Budget,
    pub(crate) threads: usize,
    /// The processes among which its job is shared.
    pub(crate) cluster: Cluster,
    pool: OnceLock<Result<ThreadPool>>,
}

impl Crew {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self::among(&Cluster::default(), budget)
    }

    pub(crate) fn among(cluster: &Cluster, budget: &Budget) -> Self {
        let (threads, cluster) = (budget.threads(), cluster.clone());
        Self { budget: budget.clone(), threads, cluster, pool: OnceLock::new() }
    }

    /// Does `work` on each piece, and gives the results in order.
    pub(crate) fn map<P: Send, T: Send>(
        &self,
        pieces: impl IntoIterator<Item = P>,
        work: impl Fn(P) -> Result<T> + Sync + Send,
    ) -> Result<Vec<T>> {
        let pieces: Vec<P> = pieces.into_iter().collect();
        if pieces.len() < 2 || self.threads == 1 {
            return pieces.into_iter().map(work).collect();
        }
        let pool = self.pool.get_or_init(|| self.budget.pool()).as_ref().map_err(Clone::clone)?;
        pool.install(|| pieces.into_par_iter().with_max_len(1).map(work).collect())
    }
}
