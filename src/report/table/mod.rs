//! Writing a table as its rows come.

mod terminal;

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use terminal::Terminal;

use crate::base::{Error, Result, as_text, count, from_csv, grouped};
use crate::study::table::Sort;
use crate::study::{Cell, Rows, Table, Totals};

/// The ways to write a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns, or a grid if two names vary.
    Text,
    /// CSV, with a row of headings.
    Csv,
    /// One JSON object.
    Json,
    /// A LaTeX `tabular`.
    Latex,
    /// An OEIS b-file of one column or, with a filter and no column, of the values that it keeps.
    Bfile,
}

/// Writes a [`Table`] in a [`Format`].
pub struct Sheet<'a> {
    table: &'a Table,
    format: Format,
    terminal: Terminal,
    /// Whether a row has been unfinished, so that the later ones cannot be numbered.
    has_gap: bool,
}

impl<'a> Sheet<'a> {
    /// Fails if the table does not suit the format.
    pub fn new(table: &'a Table, format: Format) -> Result<Self> {
        let sheet = Self { table, format, terminal: Terminal::new(table), has_gap: false };
        let is_number = |sort| matches!(sort, Sort::Integer | Sort::Truth);
        let is_sequence = table.experiment.vary.len() == 1
            && match table.columns() {
                [name, ..] if sheet.numbers_rows() => is_number(name.sort),
                [name, column] => is_number(name.sort) && is_number(column.sort),
                _ => false,
            };
        if format == Format::Bfile && table.lists().0 && !is_sequence {
            return Err(Error::input("a b-file holds one sequence of integers")
                .help("vary one name, and give --show one column such as `grundy`, or --where and no --show"));
        }
        Ok(sheet)
    }

    /// What comes before the rows.
    pub fn begin(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (table, (lists, exceptions)) = (self.table, self.table.lists());
        match self.format {
            Format::Json => {
                write!(out, "{{\"game\":")?;
                serde_json::to_writer(&mut *out, table.title())?;
                if lists {
                    write!(out, ",\"{}\":[", if exceptions { "exceptions" } else { "rows" })
                } else {
                    Ok(())
                }
            }
            Format::Csv if lists => {
                let mut csv = csv::Writer::from_writer(out);
                csv.write_record(table.headings().map(|it| as_text(it).into_owned()))
                    .map_err(from_csv)?;
                csv.flush()
            }
            Format::Latex if lists => {
                let align: String = table
                    .columns()
                    .iter()
                    .map(|it| if it.sort == Sort::Integer { 'r' } else { 'l' })
                    .collect();
                let headings: Vec<String> = table.headings().map(latex).collect();
                writeln!(
                    out,
                    "\\begin{{tabular}}{{{align}}}\n{} \\\\\n\\hline",
                    headings.join(" & ")
                )
            }
            _ => Ok(()),
        }
    }

    /// Some rows, after which the table has come to `totals`.
    pub fn rows(&mut self, out: &mut dyn Write, rows: &Rows, totals: &Totals) -> io::Result<()> {
        let before = totals.listed - rows.len() as u64;
        self.has_gap |= rows.are_unfinished();
        match self.format {
            Format::Text => self.terminal.rows(out, rows),
            Format::Csv => csv(out, rows),
            Format::Json => self.json(out, rows, before),
            Format::Latex => rows.iter().try_for_each(|cells| {
                let cell = |cell| match cell {
                    Cell::Integer(integer) => format!("${integer}$"),
                    Cell::Text(_) | Cell::Game(_) => {
                        format!("\\texttt{{{}}}", latex(&format!("{cell:#}")))
                    }
                    _ => cell.to_string(),
                };
                writeln!(out, "{} \\\\", cells.map(cell).collect::<Vec<_>>().join(" & "))
            }),
            Format::Bfile => {
                (before + 1..).zip(rows.iter()).try_for_each(|(nth, mut cells)| {
                    match (
                        cells.next().unwrap_or(Cell::Missing),
                        cells.next().unwrap_or(Cell::Missing),
                    ) {
                        (at, Cell::Unfinished) => writeln!(out, "# {at} unfinished"),
                        (at, _) if self.numbers_rows() && self.has_gap => writeln!(out, "# {at}"),
                        (at, _) if self.numbers_rows() => writeln!(out, "{nth} {at}"),
                        (at, Cell::Missing) => writeln!(out, "# {at} has no value"),
                        (at, Cell::Truth(truth)) => writeln!(out, "{at} {}", u8::from(truth)),
                        (at, value) => writeln!(out, "{at} {value}"),
                    }
                })
            }
        }
    }

    /// What comes after the rows.
    pub fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        let (lists, has_sum) = (self.table.lists().0, self.table.experiment.sum.is_some());
        let whole = |total: i128| (totals.unfinished == 0).then_some(total);
        let results = [("count", whole(totals.count.into())), ("sum", whole(totals.sum))];
        let results = &results[..=usize::from(has_sum)];
        match self.format {
            Format::Text => {
                let gap = if self.terminal.end(out)? { "\n" } else { "" };
                write!(out, "{gap}{}", self.summary(totals))
            }
            Format::Json => {
                write!(out, "{}", if lists { "]" } else { "" })?;
                for (name, total) in results {
                    write!(
                        out,
                        ",\"{name}\":{}",
                        total.map_or("null".to_owned(), |it| it.to_string())
                    )?;
                }
                writeln!(
                    out,
                    ",\"undefined\":{},\"unfinished\":{}}}",
                    totals.undefined, totals.unfinished
                )
            }
            Format::Latex if lists => writeln!(out, "\\end{{tabular}}"),
            _ if lists => Ok(()),
            format => {
                let names: Vec<&str> = results.iter().map(|it| it.0).collect();
                let totals: Vec<String> = results
                    .iter()
                    .map(|it| it.1.map_or("unfinished".to_owned(), |it| it.to_string()))
                    .collect();
                if format == Format::Csv {
                    writeln!(out, "{}", names.join(","))?;
                }
                writeln!(out, "{}", totals.join(if format == Format::Csv { "," } else { " " }))
            }
        }
    }

    /// The totals in words.
    pub fn summary(&self, totals: &Totals) -> impl fmt::Display {
        let (experiment, Totals { rows, count: kept, sum, exceptions, undefined, unfinished, .. }) =
            (&self.table.experiment, *totals);
        fmt::from_fn(move |f| {
            let among = if unfinished > 0 { " among those that finished" } else { "" };
            match exceptions {
                0 if self.table.lists().1 => {
                    writeln!(f, "No exception in {}{among}.", count(kept, "row"))
                }
                1.. => writeln!(
                    f,
                    "{} in {}{among}.",
                    count(exceptions, "exception"),
                    count(kept, "row")
                ),
                _ if unfinished > 0 => Ok(()),
                _ if kept < rows => writeln!(f, "{} of {}.", grouped(kept), count(rows, "row")),
                _ => writeln!(f, "{}.", count(kept, "row")),
            }?;
            if experiment.sum.is_some() && unfinished == 0 {
                writeln!(f, "The sum is {sum}.")?;
            }
            if undefined > 0 {
                writeln!(
                    f,
                    "Left out: {} where an expression names a cell that has no value.",
                    count(undefined, "row")
                )?;
            }
            if unfinished > 0 { writeln!(f, "The table is not finished.") } else { Ok(()) }
        })
    }

    fn numbers_rows(&self) -> bool {
        let experiment = &self.table.experiment;
        experiment.show.is_empty() && (experiment.filter.is_some() || self.table.lists().1)
    }

    fn json(&self, out: &mut dyn Write, rows: &Rows, before: u64) -> io::Result<()> {
        let keys = self.table.headings().map(|name| Ok(serde_json::to_string(name)? + ":"));
        let (keys, mut text) = (keys.collect::<io::Result<Vec<_>>>()?, Vec::new());
        for (nth, cells) in (before..).zip(rows.iter()) {
            text.extend(&b",{"[usize::from(nth == 0)..]);
            for (key, cell) in keys.iter().zip(cells) {
                text.extend(key.as_bytes());
                match cell {
                    Cell::Integer(it) => serde_json::to_writer(&mut text, &it),
                    Cell::Truth(it) => serde_json::to_writer(&mut text, &it),
                    Cell::Word(it) | Cell::Text(it) => serde_json::to_writer(&mut text, it),
                    Cell::Game(it) => {
                        // It may be too long to hold.
                        out.write_all(&std::mem::take(&mut text))?;
                        serde_json::to_writer(&mut *out, &it)
                    }
                    Cell::Missing | Cell::Unfinished => serde_json::to_writer(&mut text, &()),
                }?;
                text.push(b',');
            }
            text.pop();
            text.extend(if rows.are_unfinished() { &b",\"unfinished\":true}"[..] } else { b"}" });
        }
        out.write_all(&text)
    }
}

/// A game is in its customary spelling or, with `{:#}`, its plain one. A cell without a value is empty.
impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Word(word) => f.write_str(word),
            Self::Text(text) => f.write_str(text),
            Self::Game(game) => game.fmt(f),
            Self::Missing => Ok(()),
            Self::Unfinished => f.write_str("unfinished"),
        }
    }
}

fn csv(out: &mut dyn Write, rows: &Rows) -> io::Result<()> {
    let (mut csv, mut text) = (csv::Writer::from_writer(out), String::new());
    for cells in rows.iter() {
        for cell in cells {
            text.clear();
            match cell {
                Cell::Text(words) => text.write_str(&as_text(words)),
                _ => write!(text, "{cell:#}"),
            }
            .map_err(io::Error::other)?;
            csv.write_field(&text).map_err(from_csv)?;
        }
        csv.write_record(None::<&[u8]>).map_err(from_csv)?;
    }
    csv.flush()
}

fn latex(text: &str) -> String {
    let escape = |it: char| match it {
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{it}"),
        _ if it.is_control() => " ".to_owned(),
        _ => it.to_string(),
    };
    text.chars().map(escape).collect()
}
