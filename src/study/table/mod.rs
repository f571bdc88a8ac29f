//! Tables: a game solved over ranges of its settings.
//!
//! The `ranges` give rows of integers, in `group`s that have the same rules. A `query` has an `oracle` fill in
//! only the columns that each row needs.

mod experiment;
mod group;
mod oracle;
mod query;
mod ranges;
mod rows;
mod schedule;

use std::ops::Range as Span;

pub(crate) use experiment::Sort;
pub use experiment::{Column, Experiment, Range};
use query::{Query, parse};
use ranges::{End, Ranges};
pub(crate) use rows::Heading;
use rows::Text;
pub use rows::{Cell, Rows, Totals};

use crate::base::{Budget, Error, Result, Source, quoted};
use crate::expr::{Formula, Names, Scope, Slots};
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
    /// The file of graphs, and where each is in it.
    graphs: Option<(Source, Vec<Span<usize>>)>,
    /// The slot of a number of rounds that varies.
    rounds: Option<usize>,
    plays: Vec<Play>,
}

/// A definition, and what each varied name is to it.
struct Entrant {
    definition: Definition,
    roles: Vec<Role>,
    /// The names that differ within a group.
    shared: Slots,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Start,
    Rules,
    /// It is no setting, but one uses it.
    Bound,
    Graph,
    Rounds,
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

        let (mut graphs, mut ends) = (None, Vec::new());
        let mut earlier = Slots { stride: query.stride, names: Vec::new() };
        for range in &experiment.vary {
            ends.push(match range {
                Range::Integers { ends: [first, last], .. } => {
                    match [end(first, &earlier, &scope)?, end(last, &earlier, &scope)?] {
                        [End::Fixed(first), End::Fixed(last)] if first > last => {
                            let message = format!("the range of {} is empty", quoted(range.name()));
                            return Err(Error::input(message).help("write the lower end first"));
                        }
                        ends => ends,
                    }
                }
                Range::Graphs(path) => {
                    let count =
                        graphs.insert(read_graphs(Source::open(path, budget)?, budget)?).1.len();
                    [1, i64::try_from(count).unwrap_or(i64::MAX)].map(End::Fixed)
                }
            });
            earlier.names.push((range.name().into(), earlier.names.len()));
        }
        let ranges = Ranges { ends, fixed, stride: query.stride, budget: budget.clone() };
        let columns = || query.stages.iter().flatten().map(|it| it.0);
        let play_of = |column| {
            oracle::convention(column).unwrap_or(if column == Column::Best {
                experiment.plays[0]
            } else {
                Play::Normal
            })
        };
        let is_asked =
            |&play: &Play| columns().any(|it| it == Column::Winner || play_of(it) == play);
        let plays = Play::BOTH.into_iter().filter(is_asked).collect();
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
        text.extend(self.graphs.iter().flat_map(|it| graph6::lines(&it.0)).map(str::to_owned));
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
        let (at, graphs) = (usize::try_from(number - 1).unwrap_or(0), self.graphs.as_ref());
        graphs.map_or("", |(file, lines)| &file.text()[lines[at].clone()])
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

impl Entrant {
    fn new(definition: &Definition, experiment: &Experiment) -> Result<Self> {
        let (settable, vary) = (definition.settable()?, &experiment.vary);
        if vary.is_empty() {
            return Err(
                Error::input("a table needs a range").help("give one, as in --vary n=0..20")
            );
        }
        let role = |(at, range): (usize, &Range)| {
            let name = range.name();
            let is_settable = settable.iter().any(|it| it == name);
            Ok(match range {
                _ if vary[..at].iter().any(|it| it.name() == name) => {
                    return Err(Error::input(format!("{} is varied twice", quoted(name)))
                        .help("keep one of them"));
                }
                Range::Graphs(_) if is_settable => Role::Graph,
                Range::Integers { .. } if is_settable => {
                    let bound = Self::bound(definition, experiment, &settable);
                    if experiment.at.is_empty() && bound.changes_only_the_start(name)? {
                        Role::Start
                    } else {
                        Role::Rules
                    }
                }
                Range::Integers { .. } if definition.has_setting_with(name) => Role::Bound,
                _ if name == "rounds" => Role::Rounds,
                _ => {
                    let game = format!("in the game {}", quoted(definition.name()));
                    return Err(Error::unknown("setting", name, &settable).noting(&game));
                }
            })
        };
        let roles = vary.iter().enumerate().map(role).collect::<Result<_>>()?;
        Ok(Self { definition: definition.clone(), roles, shared: Slots::default() })
    }

    /// The definition with some value for each name that only its settings know.
    fn bound(definition: &Definition, experiment: &Experiment, settable: &[String]) -> Definition {
        let mut definition = definition.clone();
        let unknown = experiment
            .vary
            .iter()
            .map(Range::name)
            .filter(|name| settable.iter().all(|it| it != name));
        unknown.for_each(|name| definition.bind(name, 1));
        definition
    }

    /// The parameters that are the same in every row.
    fn scope(&self, experiment: &Experiment) -> Result<Scope> {
        let definition = Self::bound(&self.definition, experiment, &self.definition.settable()?);
        definition.steady_scope(&experiment.vary.iter().map(Range::name).collect::<Vec<_>>())
    }
}

fn end(text: &str, earlier: &Slots, scope: &Scope) -> Result<End> {
    let expr = parse("--vary", text)?;
    scope.check_names(
        &Names::of_expr(&expr),
        &earlier.names.iter().map(|it| it.0.clone()).collect::<Vec<_>>(),
    )?;
    if earlier.names.iter().any(|it| Names::of_expr(&expr).read.contains_key(&*it.0)) {
        return Formula::integer(&expr, earlier, scope).map(|it| End::Varying(it.into()));
    }
    scope.evaluate(&expr)?.integer().map(End::Fixed).map_err(|error| expr.blame(error))
}

/// Reads every graph now, so that a slip in the last is not found after hours.
fn read_graphs(file: Source, budget: &Budget) -> Result<(Source, Vec<Span<usize>>)> {
    let mut lines = Vec::new();
    for line in graph6::lines(&file) {
        budget.check()?;
        graph6::read(line).map_err(|error| file.blame(line, error))?;
        budget.push(&mut lines, file.span_of(line))?;
    }
    if lines.is_empty() {
        return Err(Error::input(format!("`{}` holds no graph", file.name()))
            .help("put one on each line, in graph6"));
    }
    Ok((file, lines))
}
