//! An experiment's columns and expressions, compiled, and what they make of some rows.

use std::sync::Arc;

use super::experiment::{Column, Experiment, Range, Sort};
use super::oracle::{Oracle, convention};
use super::rows::{Heading, MISSING, Rows};
use crate::base::{Error, Result, Source, quoted};
use crate::expr::{Code, Expr, Formula, Names, Scope, Slots};
use crate::game::Play;

type Columns = Vec<(Column, usize)>;

/// An expression, and the slots of the columns that it names.
struct Clause(Formula, Vec<usize>);

pub(super) struct Query {
    pub(super) headings: Arc<[Heading]>,
    pub(super) stride: usize,
    /// What the filter needs; what the kept rows need besides; and what only those that are listed do.
    pub(super) stages: [Columns; 3],
    /// The columns of a second game.
    against: Columns,
    filter: Option<Clause>,
    check: Option<Clause>,
    sum: Option<Clause>,
    pub(super) lists: bool,
}

/// The Python of an option.
pub(super) fn parse(option: &str, text: &str) -> Result<Expr> {
    Code::new(&Arc::new(Source::new(option, text)), text.char_indices(), text.len()).expression()
}

impl Query {
    pub(super) fn new(experiment: &Experiment, has_rival: bool, scope: &Scope) -> Result<Self> {
        let Experiment { vary, filter, check, sum, .. } = experiment;
        let [filter, check, sum] = [("--where", filter), ("--check", check), ("--sum", sum)]
            .map(|(option, text)| text.as_deref().map(|text| parse(option, text)).transpose());
        let (filter, check, sum) = (filter?, check?, sum?);
        let [filtered, checked, summed] =
            [&filter, &check, &sum].map(|it| named(it.as_ref(), experiment));
        let (filtered, checked) = (filtered?, [checked?, summed?].concat());

        let lists = check.is_some() || has_rival || !experiment.count && sum.is_none();
        let mut shown = experiment.show.clone();
        if shown.is_empty() {
            shown = [&filtered[..], &checked].concat();
        }
        shown.extend(experiment.contest.map(|_| Column::Winner));
        let result =
            if experiment.plays[0] == Play::Normal { Column::Normal } else { Column::Misere };
        shown.extend(shown.is_empty().then_some(result));
        let shown = distinct(if lists { shown } else { Vec::new() }, &[]);
        let first = distinct(filtered, &[]);
        let second =
            distinct([&checked[..], if has_rival { &shown[..] } else { &[] }].concat(), &first);
        let third = distinct(shown.clone(), &[&first[..], &second].concat());

        let mut slots = vary.len()..;
        let stages = [first, second, third]
            .map(|stage| stage.into_iter().zip(&mut slots).collect::<Columns>());
        let against: Columns =
            shown.iter().copied().filter(|_| has_rival).zip(&mut slots).collect();
        let (stride, all) = (slots.start, stages.concat());
        let varied = vary.iter().zip(0..).map(|(range, slot)| {
            let sort = if matches!(range, Range::Graphs(_)) { Sort::Text } else { Sort::Integer };
            Heading { name: range.name().to_owned(), sort, slot }
        });
        let mut headings: Vec<Heading> = varied.collect();
        let mut names: Vec<_> =
            headings.iter().map(|it| (it.name.as_str().into(), it.slot)).collect();
        for column in shown {
            for (prefix, columns) in [("", &all), ("against_", &against)] {
                let heading = |&(_, slot): &_| Heading {
                    name: format!("{prefix}{}", column.name()),
                    sort: column.sort(),
                    slot,
                };
                headings.extend(columns.iter().find(|it| it.0 == column).map(heading));
            }
        }
        if let Some(clash) =
            headings[vary.len()..].iter().find(|it| names.iter().any(|name| name.0 == it.name))
        {
            let message = format!("{} is both varied and a column", quoted(&clash.name));
            return Err(Error::input(message).help("rename it in the definition"));
        }

        // All are named, so that a slip is offered the nearest. Those that are read have slots of their own.
        let usable =
            Column::ALL.into_iter().filter(|it| matches!(it.sort(), Sort::Integer | Sort::Truth));
        let usable = usable.filter(|column| vary.iter().all(|it| it.name() != column.name()));
        names.extend(usable.map(|it| (it.name().into(), slot_of(it, &all).unwrap_or(0))));
        let slots = Slots { stride, names };
        let clause = |expr: Option<Expr>, compile: fn(&Expr, &Slots, &Scope) -> Result<Formula>| {
            let columns =
                named(expr.as_ref(), experiment)?.into_iter().filter_map(|it| slot_of(it, &all));
            expr.map(|expr| Ok(Clause(compile(&expr, &slots, scope)?, columns.collect())))
                .transpose()
        };
        let (filter, check) = (clause(filter, Formula::truth)?, clause(check, Formula::truth)?);
        let sum = clause(sum, Formula::integer)?;
        Ok(Self { headings: headings.into(), stride, stages, against, filter, check, sum, lists })
    }

    /// The conventions that the columns need, if that of a best move is `play`.
    pub(super) fn plays(&self, play: Play) -> Vec<Play> {
        let needs = |column, wanted| match column {
            Column::Winner => true,
            Column::Best => wanted == play,
            _ => wanted == convention(column).unwrap_or_default(),
        };
        Play::BOTH
            .into_iter()
            .filter(|&play| self.stages.iter().flatten().any(|it| needs(it.0, play)))
            .collect()
    }

    /// Solves some rows, totals them, and keeps those that are to be listed.
    pub(super) fn answer(
        &self,
        rows: &mut Rows,
        oracle: &mut dyn Oracle,
        rival: Option<&mut dyn Oracle>,
    ) -> Result<()> {
        let mut marks = Vec::new();
        oracle.fill(rows, &self.stages[0])?;
        if let Some(filter) = &self.filter {
            filter.drop_undefined(rows);
            filter.0.words(&rows.words, &mut marks)?;
            rows.keep(&marks);
        }
        oracle.fill(rows, &self.stages[1])?;
        self.check.iter().chain(&self.sum).for_each(|clause| clause.drop_undefined(rows));
        rows.totals.count = rows.len() as u64;
        if let Some(sum) = &self.sum {
            sum.0.words(&rows.words, &mut marks)?;
            rows.totals.sum = marks.iter().map(|it| i128::from(it.cast_signed())).sum();
        }
        if self.check.is_some() || rival.is_some() {
            marks = vec![1; rows.len()];
            self.check.iter().try_for_each(|check| check.0.words(&rows.words, &mut marks))?;
            rival.into_iter().try_for_each(|rival| rival.fill(rows, &self.against))?;
            let pairs = self.headings[self.headings.len() - 2 * self.against.len()..].as_chunks().0;
            for (mark, row) in marks.iter_mut().zip(rows.words.chunks_exact(self.stride)) {
                let differs =
                    pairs.iter().any(|[own, other]| rows.cell(row, own) != rows.cell(row, other));
                *mark = u64::from(*mark == 0 || differs);
            }
            rows.keep(&marks);
            rows.totals.exceptions = rows.len() as u64;
        }
        if !self.lists {
            rows.words.clear();
        }
        oracle.fill(rows, &self.stages[2])
    }
}

impl Clause {
    fn drop_undefined(&self, rows: &mut Rows) {
        if rows.has_missing {
            let is_defined =
                |row: &[u64]| u64::from(self.1.iter().all(|&slot| row[slot] != MISSING));
            let marks: Vec<u64> = rows.words.chunks_exact(rows.stride).map(is_defined).collect();
            rows.totals.undefined += rows.keep(&marks);
        }
    }
}

fn slot_of(column: Column, columns: &Columns) -> Option<usize> {
    columns.iter().find(|it| it.0 == column).map(|it| it.1)
}

/// Each column once, unless it is `known`.
fn distinct(mut columns: Vec<Column>, known: &[Column]) -> Vec<Column> {
    let mut seen = known.to_vec();
    columns.retain(|column| {
        seen.push(*column);
        !seen[..seen.len() - 1].contains(column)
    });
    columns
}

/// The columns that an expression names.
fn named(expr: Option<&Expr>, experiment: &Experiment) -> Result<Vec<Column>> {
    let Some(Names { read, bound, .. }) = expr.map(Names::of_expr) else { return Ok(Vec::new()) };
    let is_free =
        |name: &str| !bound.contains(name) && experiment.vary.iter().all(|it| it.name() != name);
    let column = |(&name, at): (&&str, &&Expr)| {
        let column = Column::ALL.into_iter().find(|it| it.name() == name && is_free(name))?;
        let error = Error::input(format!("the column `{name}` is not an integer or a truth")).help(
            "an expression can use `can_win`, `can_lose`, `grundy`, `remoteness` and `margin`",
        );
        Some(if matches!(column.sort(), Sort::Integer | Sort::Truth) {
            Ok(column)
        } else {
            Err(at.blame(error))
        })
    };
    read.iter().filter_map(column).collect()
}
