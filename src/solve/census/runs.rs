//! Merging the sorted runs of a layer that was too large to be gathered in memory at once.

use super::Works;
use super::layer::Block;
use crate::base::Result;
use crate::store::{Disorder, by_width, count_below, same, sort_keys};

/// A block of each run is unpacked at a time, so no more runs than this are left to wait.
pub(super) const MOST_RUNS: usize = 16;

/// The keys of all the runs, each once.
pub(super) fn merge(runs: Vec<Vec<Block>>, works: &Works<'_>) -> Result<Vec<Block>> {
    let Works { width, shelf, crew, .. } = works;
    let mut runs: Vec<_> =
        runs.into_iter().map(|run| (run.into_iter().peekable(), Vec::new())).collect();
    let (size, mut merged, mut blocks) = (width * works.piece(usize::MAX), Vec::new(), Vec::new());
    loop {
        crew.budget.check()?;
        // The run whose next block comes first has no keys left from the last.
        let waiting =
            runs.iter_mut().filter_map(|(run, keys)| Some((run.peek()?.first.clone(), run, keys)));
        let next = waiting.min_by(|one, other| one.0.cmp(&other.0));
        let bound = next.map(|it| it.0);
        let start = merged.len();
        for (run, keys) in &mut runs {
            let below = bound.as_ref().map_or(keys.len(), |bound| width * count_below(keys, bound));
            merged.extend(keys.drain(..below));
            if let Some(block) = run.next_if(|block| Some(&block.first) == bound.as_ref()) {
                *keys = block.keys(shelf)?;
            }
        }
        sort_keys(&mut merged[start..], *width, Disorder::Runs);
        let kept = start + dedup(&mut merged[start..], *width);
        merged.truncate(kept);
        while merged.len() >= size || bound.is_none() && !merged.is_empty() {
            blocks.push(Block::new(
                merged.drain(..size.min(merged.len())).collect(),
                *width,
                shelf,
            )?);
        }
        if bound.is_none() {
            return Ok(blocks);
        }
    }
}

/// Moves the distinct keys to the front, and gives their words.
fn dedup(keys: &mut [u64], width: usize) -> usize {
    let mut kept = width.min(keys.len());
    by_width!(width, |width| {
        for at in (width..keys.len()).step_by(width) {
            let is_new = !same(&keys[at..at + width], &keys[kept - width..kept]);
            (0..width).for_each(|word| keys[kept + word] = keys[at + word]);
            kept += width * usize::from(is_new);
        }
    });
    kept
}
