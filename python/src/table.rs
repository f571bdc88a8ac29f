//! A table as lists of cells.

use std::path::PathBuf;

use bouton::study::{Cell, Experiment, Range, Rows, Table, Totals};
use bouton::{Budget, Chart, Definition, Result};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::errors::raised;
use crate::form::Form;
use crate::game::{Terms, plays};
use crate::report::json;

#[derive(FromPyObject)]
enum Span {
    Integers(String, String, String),
    Graphs(PathBuf),
}

/// The fields of an experiment. There is a match if it has `rounds`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Plan {
    vary: Vec<Span>,
    show: Vec<String>,
    filter: Option<String>,
    check: Option<String>,
    count: bool,
    sum: Option<String>,
    at: Vec<String>,
    play: Vec<String>,
    terms: Terms,
    is_match: bool,
}

pub(crate) struct Solved {
    headings: Vec<String>,
    rows: Vec<Rows>,
    totals: Totals,
    svg: Option<String>,
}

/// Each heading with its cells, the totals as JSON, and the plot.
pub(crate) type Columns<'py> = (Vec<(String, Bound<'py, PyList>)>, String, Option<String>);

impl Plan {
    pub(crate) fn experiment(self) -> PyResult<Experiment> {
        let Self { vary, show, filter, check, count, sum, at, play, terms, is_match } = self;
        let range = |span| match span {
            Span::Integers(name, first, last) => Range::new(&name, first, last),
            Span::Graphs(path) => Range::Graphs(path),
        };
        let (vary, rules) = (vary.into_iter().map(range).collect(), terms.rules()?);
        let show = show.iter().map(|it| it.parse()).collect::<Result<_>>().map_err(raised)?;
        let (first, plays, contest) = (rules.first, plays(&play)?, is_match.then_some(rules));
        Ok(Experiment { vary, show, filter, check, count, sum, at, first, plays, contest })
    }
}

/// With a plot, no rows are kept. A table that a limit has cut short is an error.
pub(crate) fn run(
    (game, rival): (&Definition, Option<&Definition>),
    experiment: &Experiment,
    is_drawn: bool,
    budget: &Budget,
) -> Result<Solved> {
    /// A cell's word here, and its place in a list and its object there.
    const CELL: usize = 48;
    let table = Table::new(game, rival, experiment, budget)?;
    let headings: Vec<String> = table.headings().map(str::to_owned).collect();
    let (mut chart, mut kept) = (is_drawn.then(|| Chart::new(&table)).transpose()?, Vec::new());
    let totals = table.run(Totals::default(), &mut |rows, _| {
        match &mut chart {
            Some(chart) => chart.add(rows),
            None if rows.is_empty() => {}
            None => budget
                .claim(CELL * rows.len() * headings.len())
                .map(|()| kept.push(rows.clone()))?,
        }
        Ok(())
    })?;
    totals.require_finished(budget)?;
    Ok(Solved {
        headings,
        rows: kept,
        totals,
        svg: chart.map(|it| it.figure(&totals).svg().to_owned()),
    })
}

impl Solved {
    pub(crate) fn columns(self, py: Python<'_>) -> PyResult<Columns<'_>> {
        let lists: Vec<_> = self.headings.iter().map(|_| PyList::empty(py)).collect();
        let mut words: Vec<(&str, Bound<'_, PyString>)> = Vec::new();
        for rows in self.rows {
            py.check_signals()?;
            for (list, cell) in rows.iter().flat_map(|cells| lists.iter().zip(cells)) {
                match cell {
                    Cell::Integer(integer) => list.append(integer),
                    Cell::Truth(truth) => list.append(truth),
                    Cell::Text(text) => list.append(text),
                    Cell::Game(game) => list.append(Form(game)),
                    Cell::Word(word) if let Some(known) = words.iter().find(|it| it.0 == word) => {
                        list.append(&known.1)
                    }
                    Cell::Word(word) => {
                        list.append(&words.push_mut((word, PyString::intern(py, word))).1)
                    }
                    _ => list.append(py.None()),
                }?;
            }
        }
        Ok((self.headings.into_iter().zip(lists).collect(), json(&self.totals)?, self.svg))
    }
}
