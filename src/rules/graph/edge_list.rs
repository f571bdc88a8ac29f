//! An edge list: one `from to` pair a line, as people and spreadsheets save it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::arrows::Arrows;
use crate::base::{Error, Result, Source, quoted};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];

/// What a header may call the two columns.
const HEADERS: [[&str; 2]; 4] =
    [["from", "to"], ["source", "target"], ["src", "dst"], ["tail", "head"]];

type Cells<'a> = SmallVec<[Cow<'a, str>; 2]>;

pub(super) fn read(source: &Source, arrows: &mut Arrows) -> Result<()> {
    let (mut width, mut columns, mut first) = (2, [0, 1], true);
    for line in source.lines().map(|line| line.trim_start_matches('\u{feff}').trim()) {
        if line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("sep=") {
            continue;
        }
        let names = names(line).map_err(|error| source.blame(line, error))?;
        if names.is_empty() {
            continue;
        }
        if std::mem::take(&mut first)
            && let Some(named) = header(&names)
        {
            (width, columns) = (names.len(), named);
        } else if names.len() == width {
            let (from, to) =
                (arrows.vertex(&names[columns[0]])?, arrows.vertex(&names[columns[1]])?);
            arrows.add(from, to, None)?;
        } else {
            let message = format!("expected {width} columns, found {}", names.len());
            let help = "write `from to`, with quotes round a name that has spaces\n\
                other columns need a header that names `from` and `to`\n\
                a Graphviz file must be named `.dot` or `.gv`";
            return Err(source.blame(line, Error::input(message).help(help)));
        }
    }
    if arrows.list.is_empty() {
        return Err(Error::input(format!("`{}` holds no arrows", source.name()))
            .help("put one `from to` pair on each line"));
    }
    refuse_recapitalized(source, arrows)
}

/// The columns of the two ends, if this row names them.
fn header(row: &Cells<'_>) -> Option<[usize; 2]> {
    let column = |title: &str| row.iter().position(|cell| cell.eq_ignore_ascii_case(title));
    HEADERS.into_iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// Spreadsheets capitalize words as they are typed, so `Hall` beside `hall` may be one vertex or two.
fn refuse_recapitalized(source: &Source, arrows: &Arrows) -> Result<()> {
    let is_word = |name: &str| name.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
    for name in arrows.names.iter().filter(|name| name.starts_with(char::is_uppercase)) {
        let small = name.to_lowercase();
        if is_word(name) && small != *name && arrows.find(&small).is_some() {
            let message =
                format!("{} and {} differ only in capitals", quoted(name), quoted(&small));
            let error = Error::input(message)
                .help("spell them alike or, if they are two vertices, use DOT");
            let at = source.text().find(name.as_str()).unwrap_or(0);
            return Err(error.at(|| source.place(at..at + name.len())));
        }
    }
    Ok(())
}

/// The names on a line. Where it has another separator, spaces belong to the names.
fn names(line: &str) -> Result<Cells<'_>> {
    let by_spaces = || -> Result<Cells<'_>> {
        let mut names = cells(line, |it| it.is_whitespace() || SEPARATORS.contains(&it))?;
        if names.len() == 3 && ["->", "→"].contains(&&*names[1]) {
            names.remove(1);
        }
        Ok(names)
    };
    let Some(separator) = SEPARATORS.into_iter().find(|&it| line.contains(it)) else {
        return by_spaces();
    };
    match cells(line, |it| it == separator)? {
        // The separator only made an empty column, or stood within quotes.
        names if names.len() == 1 || names.iter().any(|name| name.contains('"')) => {
            let spaced = by_spaces()?;
            Ok(if spaced.len() == 2 { spaced } else { names })
        }
        names => Ok(names),
    }
}

/// Splits a line, up to any comment, into its non-empty cells. Quotes work as in CSV.
fn cells(line: &str, separates: impl Fn(char) -> bool + Copy) -> Result<Cells<'_>> {
    let (mut cells, mut rest) = (Cells::new(), line);
    loop {
        rest = rest.trim_start_matches(|it: char| separates(it) || it.is_whitespace());
        if rest.is_empty() || cells.len() >= 2 && rest.starts_with('#') {
            return Ok(cells);
        }
        let cell: Cow<'_, str>;
        (cell, rest) = if let Some(inside) = rest.strip_prefix('"') {
            let end = closing_quote(inside).ok_or_else(|| {
                Error::input("this quote is not closed").help("end the name with `\"`")
            })?;
            (inside[..end].trim().replace("\"\"", "\"").into(), &inside[end + 1..])
        } else {
            let (cell, rest) = rest.split_at(rest.find(separates).unwrap_or(rest.len()));
            match cell.split_once(" # ") {
                Some((cell, _)) => (cell.trim_end().into(), ""),
                None => (cell.trim_end().into(), rest),
            }
        };
        cells.extend((!cell.is_empty()).then_some(cell));
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut at = text.find('"')?;
    while text[at + 1..].starts_with('"') {
        at += 2 + text[at + 2..].find('"')?;
    }
    Some(at)
}
