//! A file of graphs to run over.

use std::ops::Range;
use std::path::Path;

use crate::base::{Budget, Error, Result, Source};
use crate::rules::graph6;

pub(super) struct Graphs {
    file: Source,
    spans: Vec<Range<usize>>,
}

impl Graphs {
    /// Reads every graph now, so that a slip in the last is not found after hours.
    pub(super) fn open(path: &Path, budget: &Budget) -> Result<Self> {
        let (file, mut spans) = (Source::open(path, budget)?, Vec::new());
        for line in graph6::lines(&file) {
            budget.check()?;
            graph6::read(line).map_err(|error| file.blame(line, error))?;
            budget.push(&mut spans, file.span_of(line))?;
        }
        if spans.is_empty() {
            return Err(Error::input(format!("`{}` holds no graph", file.name()))
                .help("put one on each line, in graph6"));
        }
        Ok(Self { file, spans })
    }

    pub(super) fn count(&self) -> i64 {
        i64::try_from(self.spans.len()).unwrap_or(i64::MAX)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        graph6::lines(&self.file)
    }

    /// They are numbered from 1.
    pub(super) fn line(&self, number: u64) -> &str {
        &self.file.text()[self.spans[usize::try_from(number - 1).unwrap_or(0)].clone()]
    }
}
