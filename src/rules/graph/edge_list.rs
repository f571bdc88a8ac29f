//! An edge list: one `from to` pair a line, as people and spreadsheets save it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::arrows::Arrows;
use crate::base::{Error, Result, Source, count};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];

/// First rows that name the columns, not two vertices.
const HEADERS: [[&str; 2]; 4] =
    [["from", "to"], ["source", "target"], ["src", "dst"], ["tail", "head"]];

type Cells<'a> = SmallVec<[Cow<'a, str>; 2]>;

pub(super) fn read(source: &Source, arrows: &mut Arrows) -> Result<()> {
    let mut first = true;
    for line in source.lines().map(|line| line.trim_start_matches('\u{feff}').trim()) {
        if line.starts_with(['#', '%']) || line.starts_with("//") || line.starts_with("sep=") {
            continue;
        }
        let names = names(line).map_err(|error| source.blame(line, error))?;
        let is_header =
            |header: &[&str; 2]| header.iter().zip(&names).all(|(a, b)| a.eq_ignore_ascii_case(b));
        match &names[..] {
            [] => continue,
            [_, _] if first && HEADERS.iter().any(is_header) => {}
            [from, to] => {
                let (from, to) = (arrows.vertex(from)?, arrows.vertex(to)?);
                arrows.add(from, to, None)?;
            }
            _ => {
                let found = count(names.len() as u64, "name");
                let error = Error::input(format!("expected `from to`, found {found}")).help(
                    "give each arrow a line with no other columns, and quote a name that has spaces\n\
                     a Graphviz file must be named `.dot` or `.gv`",
                );
                return Err(source.blame(line, error));
            }
        }
        first = false;
    }
    if first {
        return Err(Error::input(format!("`{}` holds no arrows", source.name()))
            .help("put one `from to` pair on each line"));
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
