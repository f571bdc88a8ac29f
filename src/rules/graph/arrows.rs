//! Named vertices and the arrows between them, from a definition or a file.

use std::path::Path;

use compact_str::CompactString;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

use super::{dot, edge_list};
use crate::base::{Budget, Error, Pace, Result, Source, composed};
use crate::game::Player;

/// The vertices' names, in order of appearance. Short ones lie in place, which saves a cache miss.
pub(super) type Names = IndexSet<CompactString, DefaultHashBuilder>;

pub(in crate::rules) struct Arrows {
    pub(in crate::rules) names: Names,
    /// From, to, and the player who alone may use it.
    pub(in crate::rules) list: Vec<(u32, u32, Option<Player>)>,
    /// Whether the file that was read means each of its edges to go both ways.
    pub(in crate::rules) undirected: bool,
    pub(super) pace: Pace,
}

impl Arrows {
    pub(in crate::rules) fn new(budget: &Budget) -> Self {
        Self {
            names: Names::default(),
            list: Vec::new(),
            undirected: false,
            pace: Pace::new(budget),
        }
    }

    /// Adds the graph in a DOT file or an edge list.
    pub(in crate::rules) fn read(&mut self, source: &Source) -> Result<()> {
        let extension = Path::new(source.name()).extension().unwrap_or_default();
        if ["dot", "gv"].iter().any(|dot| extension.eq_ignore_ascii_case(dot)) {
            dot::read(source, self)
        } else {
            edge_list::read(source, self)
        }
    }

    /// The number of a vertex, which is added if it is new.
    pub(super) fn vertex(&mut self, name: &str) -> Result<u32> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        self.pace.work(1)?;
        let (vertex, _) = self.names.insert_full(composed(name).into());
        u32::try_from(vertex).map_err(|_| Error::out_of_memory())
    }

    pub(super) fn add(&mut self, from: u32, to: u32, only: Option<Player>) -> Result<()> {
        self.pace.work(1)?;
        self.pace.budget.push(&mut self.list, (from, to, only))
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        find(&self.names, name)
    }

    pub(super) fn unknown(&self, name: &str) -> Error {
        unknown(&self.names, name)
    }
}

pub(super) fn find(names: &Names, name: &str) -> Option<u32> {
    u32::try_from(names.get_index_of(&*composed(name))?).ok()
}

pub(super) fn unknown(names: &Names, name: &str) -> Error {
    Error::unknown("vertex", name, &names.iter().collect::<Vec<_>>())
}
