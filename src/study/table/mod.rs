//! Tables: a game solved over ranges of its settings.
//!
//! The `ranges` give rows of integers, in `group`s that have the same rules. A `query` has an `oracle` fill in
//! only the columns that each row needs.

mod dealer;
mod entrant;
mod experiment;
mod graphs;
mod group;
mod oracle;
mod query;
mod ranges;
mod rows;
mod schedule;

use entrant::{Entrant, Role};
pub(crate) use experiment::Sort;
pub use experiment::{Column, Experiment, Range};
use graphs::Graphs;
use query::Query;
use ranges::Ranges;
pub(crate) use rows::Heading;
use rows::Text;
pub use rows::{Cell, Rows, Totals};

use crate::base::{Budget, Error, Result};
use crate::expr::Slots;
use crate::game::Play;
use crate::rules::{Definition, graph6};
use crate::solve::matches::Match;

/// A game solved over ranges of its settings, ready to [run](Self::run).
///
/// ```
/// use bouton::study::{Experiment, Range, Table, Totals};
/// use bouton::{Budget, Definition};
///
/// let budget = Budget::default();
/// let experiment = Experiment {
///     vary: vec![Range::new("a", 0, 100), Range::new("b", "a", 100)],
///     filter: Some("not can_win".into()),
///     ..Experiment::default()
/// };
/// let table = Table::new(&Definition::open("wythoff", &budget)?, None, &experiment, &budget)?;
/// let totals = table.run(Totals::default(), &mut |rows, _| {
///     rows.iter().for_each(|cells| println!("{:?}", cells.collect::<Vec<_>>()));
///     Ok(())
/// })?;
/// assert_eq!(totals.count, 39);
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Table {
    pub(crate) experiment: Experiment,
    game: Entrant,
    rival: Option<Entrant>,
    ranges: Ranges,
    query: Query,
    graphs: Option<Graphs>,
    /// The slot of a number of rounds that varies.
    rounds: Option<usize>,
    plays: Vec<Play>,
}

impl Table {
    /// With a `rival`, it lists the rows in which the two games differ.
    pub fn new(
        game: &Definition,
        rival: Option<&Definition>,
        experiment: &Experiment,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut experiment, mut game) = (experiment.clone(), Entrant::new(game, experiment)?);
        let mut rival = rival.map(|it| Entrant::new(it, &experiment)).transpose()?;
        let rounds = game.roles.iter().position(|&it| it == Role::Rounds);
        experiment.plays.extend(experiment.plays.is_empty().then_some(Play::Normal));
        experiment.contest = experiment.contest.or(rounds.map(|_| Match::of(1)));
        if experiment.contest.is_none() && experiment.show.contains(&Column::Winner) {
            return Err(
                Error::input("a `winner` needs a match").help("give --rounds, or vary `rounds`")
            );
        }

        let last_of_rules = |it: &Entrant| {
            it.roles.iter().rposition(|it| ![Role::Start, Role::Rounds].contains(it))
        };
        let fixed = [&game]
            .into_iter()
            .chain(&rival)
            .filter_map(last_of_rules)
            .max()
            .map_or(0, |it| it + 1);
        let scope = game.scope(&experiment)?;
        let query = Query::new(&experiment, rival.is_some(), &scope)?;
        for Entrant { roles, shared, .. } in [&mut game].into_iter().chain(&mut rival) {
            let slots = (fixed..roles.len()).filter(|&it| roles[it] == Role::Start);
            *shared = Slots {
                stride: query.stride,
                names: slots.map(|it| (experiment.vary[it].name().into(), it)).collect(),
            };
        }

        let file = experiment
            .vary
            .iter()
            .find_map(|it| if let Range::Graphs(path) = it { Some(path) } else { None });
        let graphs = file.map(|path| Graphs::open(path, budget)).transpose()?;
        let count = graphs.as_ref().map_or(0, Graphs::count);
        let ranges = Ranges::new((&experiment.vary, count), [fixed, query.stride], &scope, budget)?;
        let plays = query.plays(experiment.plays[0]);
        Ok(Self { experiment, game, rival, ranges, query, graphs, rounds, plays })
    }

    /// The names of the cells of a row: those that vary, and then the columns. With a rival, each column is
    /// followed by the rival's, whose name begins `against_`.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.query.headings.iter().map(|it| &*it.name)
    }

    /// The game's title.
    pub fn title(&self) -> &str {
        self.game.definition.name()
    }

    /// A hash of all that the rows depend on.
    pub fn digest(&self) -> Result<u128> {
        let (cursor, mut text) = (self.ranges.first()?, self.experiment.spelled());
        for entrant in [&self.game].into_iter().chain(&self.rival).filter(|_| !cursor.is_over) {
            let digest =
                self.definition(entrant, &cursor.row)?.load(&self.ranges.budget)?.identity()?.1;
            text.push(u128::from_le_bytes(digest).to_string());
            text.extend(entrant.definition.formulas());
        }
        text.extend(self.graphs.iter().flat_map(Graphs::lines).map(str::to_owned));
        Ok(twox_hash::XxHash3_128::oneshot(text.join("\0").as_bytes()))
    }

    pub(crate) fn columns(&self) -> &[Heading] {
        &self.query.headings
    }

    /// Whether it lists rows, and whether those are only the exceptions.
    pub(crate) fn lists(&self) -> (bool, bool) {
        (self.query.lists, self.experiment.check.is_some() || self.rival.is_some())
    }

    fn definition(&self, entrant: &Entrant, row: &[u64]) -> Result<Definition> {
        let mut definition = entrant.definition.clone();
        for ((range, role), &word) in self.experiment.vary.iter().zip(&entrant.roles).zip(row) {
            match role {
                Role::Start | Role::Rules => {
                    definition.set(range.name(), &word.cast_signed().to_string())?;
                }
                Role::Bound => definition.bind(range.name(), word.cast_signed()),
                Role::Graph => definition.set_graph(graph6::read(self.graph(word))?),
                Role::Rounds => {}
            }
        }
        Ok(definition)
    }

    fn graph(&self, number: u64) -> &str {
        self.graphs.as_ref().map_or("", |graphs| graphs.line(number))
    }

    /// "a = 3, b = 5".
    fn describe(&self, row: &[u64]) -> String {
        let each = self
            .experiment
            .vary
            .iter()
            .zip(row)
            .map(|(it, word)| format!("{} = {}", it.name(), word.cast_signed()));
        each.collect::<Vec<_>>().join(", ")
    }

    fn no_rows(&self) -> Rows {
        Rows {
            headings: self.query.headings.clone(),
            varied: self.experiment.vary.len(),
            stride: self.query.stride,
            words: Vec::new(),
            texts: Vec::new(),
            has_missing: false,
            totals: Totals::default(),
        }
    }

    /// Makes rows ready to be shown.
    fn finish(&self, rows: &mut Rows) {
        rows.totals.listed = rows.len() as u64;
        if let Some(slot) = self.game.roles.iter().position(|&it| it == Role::Graph) {
            for at in (slot..rows.words.len()).step_by(rows.stride) {
                rows.words[at] = rows.intern(Text::Words(self.graph(rows.words[at]).to_owned()));
            }
        }
    }
}
