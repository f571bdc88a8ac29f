//! `bouton table`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::game::{Setup, number};
use super::logbook::Logbook;
use super::picture::Picture;
use super::{EXCEPTION_FOUND, Output, Spinner, say};
use crate::study::{Column, Experiment, Range, Table, Totals};
use crate::{
    Budget, Chart, Cluster, Decide, Error, ErrorKind, Format, Match, Next, Play, Result, Sheet,
};

#[derive(clap::Args)]
#[allow(clippy::struct_excessive_bools, reason = "they are the command's switches")]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    /// Runs a setting or `rounds` from A to B, which may use earlier names; or graph=FILE.g6; repeatable
    #[arg(long, required = true, value_name = "NAME=A..B", value_parser = range)]
    vary: Vec<Range>,
    #[command(flatten)]
    setup: Setup,
    /// Any of normal, misere, can_win, can_lose, best, remoteness, margin, grundy, genus, value, class, temperature
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    #[allow(clippy::doc_markdown, reason = "it is help for a terminal")]
    show: Vec<String>,
    /// Keeps the rows for which this is true
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Lists the rows for which this is false, and exits 1 if there is one
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    check: Option<String>,
    /// Lists the rows in which a second game differs, and exits 1 if there is one
    #[arg(long, value_name = "GAME")]
    against: Option<PathBuf>,
    /// Counts the rows in place of listing them
    #[arg(long)]
    count: bool,
    /// Adds this up in place of listing the rows
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    sum: Option<String>,
    /// Adds the column `winner`, for a match of so many rounds
    #[arg(long, value_name = "K", value_parser = number)]
    rounds: Option<u64>,
    /// The conventions of a match; the first is that of best, remoteness and margin
    #[arg(long, value_delimiter = ',', default_value = "normal", ignore_case = true)]
    play: Vec<Play>,
    /// Who starts the next round of a match
    #[arg(long, ignore_case = true)]
    next: Option<Next>,
    /// Who takes a match
    #[arg(long, ignore_case = true)]
    decide: Option<Decide>,
    /// Writes CSV
    #[arg(long, group = "format", conflicts_with = "json")]
    csv: bool,
    /// Writes a LaTeX tabular
    #[arg(long, group = "format", conflicts_with = "json")]
    latex: bool,
    /// Writes an OEIS b-file
    #[arg(long, group = "format", conflicts_with = "json")]
    bfile: bool,
    /// Draws the table in a .svg or .png file, in place of listing it
    #[arg(long, value_name = "FILE", value_parser = Picture::new, conflicts_with = "out")]
    plot: Option<Picture>,
    /// Writes rows to a file as they finish; run again, it goes on where it stopped
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(
        self,
        json: bool,
        cluster: &Cluster,
        budget: &Budget,
        spinner: &Spinner,
    ) -> Result<Output> {
        let games: Vec<PathBuf> =
            [self.game.clone()].into_iter().chain(self.against.clone()).collect();
        let games = self.setup.settings.open(&games, budget)?;
        let table = Table::new(&games[0], games.get(1), &self.experiment()?, budget)?;
        let format = self.format(json);
        let mut sheet = Sheet::new(&table, format)?;
        // Held to the end, so that a limit does not end the process before its rows are marked.
        std::mem::forget(io::stdout().lock());
        if !cluster.is_leader() {
            return table
                .run_among(cluster, Totals::default(), &mut |_, _| Ok(()))
                .map(|_| Output::text(|_| Ok(())));
        }

        let (mut plotted, mut summary) = (Ok(()), None);
        let totals = if let Some(path) = &self.out {
            *summary.insert(
                Logbook::open(path, (table.digest()?, format), budget)?
                    .fill((&table, cluster), &mut sheet)?,
            )
        } else {
            let mut chart = self.plot.as_ref().map(|_| Chart::new(&table)).transpose()?;
            let is_listed = chart.is_none() || format != Format::Text;
            let (totals, is_closed) =
                print((&table, cluster), is_listed.then_some(&mut sheet), chart.as_mut(), spinner)?;
            // The reader has all that it wants, but a conjecture is not true for that.
            if is_closed && self.check.is_none() && self.against.is_none() {
                return Ok(Output::text(|_| Ok(())));
            }
            chart.take_if(|_| is_closed);
            plotted = self
                .plot
                .iter()
                .zip(chart)
                .try_for_each(|(picture, it)| picture.write(&it.figure(&totals), budget));
            summary = (!is_listed).then_some(totals);
            // The other formats have no place for these.
            if ![Format::Text, Format::Json].contains(&format)
                && (totals.undefined > 0 || self.sum.is_some() && self.check.is_some())
            {
                say(&sheet.summary(&totals).to_string().trim_end());
            }
            totals
        };
        let summary = summary.map(|totals| (totals, sheet.summary(&totals).to_string()));
        let output = match summary {
            Some((totals, text)) => {
                Output::either(totals, move |_, out| write!(out, "{text}"), json)
            }
            None => Output::text(|_| Ok(())),
        };
        let status = if totals.exceptions > 0 { EXCEPTION_FOUND } else { 0 };
        Ok(output.with_status(status).along_with(plotted.and(totals.require_finished(budget))))
    }

    fn experiment(&self) -> Result<Experiment> {
        let has_rounds = self
            .vary
            .iter()
            .any(|it| matches!(it, Range::Integers { name, .. } if name == "rounds"));
        let (next, decide) = (self.next.unwrap_or_default(), self.decide.unwrap_or_default());
        let has_rules = self.next.is_some() || self.decide.is_some() || self.play.len() > 1;
        if has_rules && self.rounds.is_none() && !has_rounds {
            return Err(Error::input(
                "--next, --decide and several conventions are the rules of a match",
            )
            .help(
                "give --rounds, or vary `rounds`; the columns `normal` and `misere` need no --play",
            ));
        }
        let show = self.show.iter().map(|it| it.parse()).collect::<Result<Vec<Column>>>()?;
        Ok(Experiment {
            vary: self.vary.clone(),
            show,
            filter: self.filter.clone(),
            check: self.check.clone(),
            count: self.count,
            sum: self.sum.clone(),
            at: self.setup.at.clone(),
            first: self.setup.first,
            plays: self.play.clone(),
            contest: self.rounds.or(has_rules.then_some(1)).map(|it| Match {
                next,
                decide,
                ..Match::of(it)
            }),
        })
    }

    /// Without a switch, that of a file goes by its name.
    fn format(&self, json: bool) -> Format {
        let switches = [
            (json, Format::Json),
            (self.csv, Format::Csv),
            (self.latex, Format::Latex),
            (self.bfile, Format::Bfile),
        ];
        let ends = |with| {
            self.out
                .as_ref()
                .and_then(|it| it.extension())
                .is_some_and(|it| it.eq_ignore_ascii_case(with))
        };
        let names = [
            (ends("json"), Format::Json),
            (ends("tex"), Format::Latex),
            (self.out.is_some(), Format::Csv),
        ];
        switches.into_iter().chain(names).find(|it| it.0).map_or(Format::Text, |it| it.1)
    }
}

/// Runs the table onto standard output. It stops, and says so, if a reader such as `head` closes that.
fn print(
    (table, cluster): (&Table, &Cluster),
    mut sheet: Option<&mut Sheet<'_>>,
    mut chart: Option<&mut Chart<'_>>,
    spinner: &Spinner,
) -> Result<(Totals, bool)> {
    let (mut out, mut is_closed, mut has_begun) =
        (BufWriter::new(io::stdout().lock()), false, false);
    let mut write = |write: &dyn Fn(&mut Sheet<'_>, &mut dyn Write) -> io::Result<()>| {
        let Some(sheet) = &mut sheet else { return Ok(()) };
        // Nothing is printed of a table whose first row is refused.
        let begun =
            if std::mem::replace(&mut has_begun, true) { Ok(()) } else { sheet.begin(&mut out) };
        let written = spinner
            .suspend(|| begun.and_then(|()| write(sheet, &mut out)).and_then(|()| out.flush()));
        written.map_err(|error| {
            is_closed = error.kind() == io::ErrorKind::BrokenPipe;
            Error::new(ErrorKind::Limit, format!("cannot write the answer: {error}"))
        })
    };
    let mut so_far = Totals::default();
    let outcome = table.run_among(cluster, so_far, &mut |rows, totals| {
        so_far = *totals;
        chart.iter_mut().for_each(|chart| chart.add(rows));
        if rows.is_empty() { Ok(()) } else { write(&|sheet, out| sheet.rows(out, rows, totals)) }
    });
    so_far = *outcome.as_ref().unwrap_or(&so_far);
    let outcome =
        outcome.and_then(|totals| write(&|sheet, out| sheet.end(out, &totals)).map(|()| totals));
    if is_closed { Ok((so_far, true)) } else { outcome.map(|it| (it, false)) }
}

fn range(text: &str) -> Result<Range, &'static str> {
    let (name, over) = text.split_once('=').ok_or("write NAME=A..B, as in n=0..100")?;
    if name.trim() == "graph" {
        return Ok(Range::Graphs(over.trim().into()));
    }
    let (first, last) = over.split_once("..").ok_or("write NAME=A..B, as in n=0..100")?;
    let [first, last] = [first, last.trim_start_matches('=')]
        .map(|it| number(it).map_or(it.trim().to_owned(), |it| it.to_string()));
    if first.contains('^') || last.contains('^') {
        return Err("within an expression a power is written `10**6`; to Python, `10^6` is 12");
    }
    Ok(Range::new(name.trim(), first, last))
}
