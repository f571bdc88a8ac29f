//! An edge list: one `from to` pair a line, as people and spreadsheets save it.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::arrows::Arrows;
use super::lookalikes::{self, is_number};
use crate::base::{Error, Result, Source};

/// In order of preference. A file uses one of them throughout, and otherwise white space.
const SEPARATORS: [&str; 6] = ["->", "→", "\t", ",", ";", "|"];

/// What a header may call the two columns.
const HEADERS: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["tail", "head"],
    ["from node", "to node"],
    ["column1", "column2"],
];

type Cells<'a> = SmallVec<[Cow<'a, str>; 2]>;

pub(super) fn read(source: &Source, arrows: &mut Arrows) -> Result<()> {
    let rows = || {
        source.lines().map(without_comment).filter(|row| !row.trim_matches(is_filler).is_empty())
    };
    // Names may hold spaces only if every row has the same other separator.
    let separator = SEPARATORS
        .into_iter()
        .find(|it| rows().all(|row| unquoted_find(row.trim_end_matches(is_filler), it).is_some()));
    let mut named = None;
    for (number, row) in rows().enumerate() {
        let mut names = cells(row, separator).map_err(|error| source.blame(row, error))?;
        if number == 0
            && let Some(columns) = header(&names)
        {
            named = Some((columns, names.len()));
            continue;
        }
        if named.is_none() {
            names.retain(|name| !name.is_empty());
        }
        // Words above nothing but numbers are a heading, whatever they say.
        let is_numeric = |row| {
            cells(row, separator).is_ok_and(|it| it.iter().all(|it| it.is_empty() || is_number(it)))
        };
        if number == 0
            && names.len() == 2
            && !names.iter().any(|it| is_number(it))
            && rows().nth(1).is_some()
            && rows().skip(1).all(is_numeric)
        {
            continue;
        }
        let (columns, width) = named.unwrap_or(([0, 1], 2));
        match columns.map(|column| names.get(column).filter(|name| !name.is_empty())) {
            // Only a separator can leave a cell empty.
            [Some(from), Some(to)]
                if names.len() == width || named.is_some() && separator.is_some() =>
            {
                let (from, to) = (arrows.vertex(from)?, arrows.vertex(to)?);
                arrows.add(from, to, None)?;
            }
            _ => {
                let found = names.iter().filter(|name| !name.is_empty()).count();
                let help = "give every row the same separator, or put quotes round a name that has spaces\n\
                    other columns need a header that names `from` and `to`\n\
                    a Graphviz file must be named `.dot` or `.gv`";
                let error =
                    Error::input(format!("expected the two ends of an arrow, found {found}"));
                return Err(source.blame(row, error.help(help)));
            }
        }
    }
    if arrows.list.is_empty() {
        return Err(Error::input(format!("`{}` holds no arrows", source.name()))
            .help("put one `from to` pair on each line"));
    }
    lookalikes::refuse(source, arrows)
}

/// What an empty cell or row is made of.
fn is_filler(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|')
}

/// A line without a comment, which begins it or follows white space.
fn without_comment(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}');
    if ["#", "%", "//", "sep="].iter().any(|mark| line.trim_start().starts_with(mark)) {
        return "";
    }
    let comment = line
        .contains('#')
        .then(|| [" #", "\t#"].into_iter().filter_map(|it| unquoted_find(line, it)).min());
    let line = &line[..comment.flatten().unwrap_or(line.len())];
    // NetworkX writes an edge's attributes even when it has none.
    line.strip_suffix(" {}").unwrap_or(line)
}

fn unquoted_find(row: &str, mark: &str) -> Option<usize> {
    let mut quoted = false;
    (0..row.len()).find(|&at| {
        let rest = &row.as_bytes()[at..];
        quoted ^= rest[0] == b'"';
        !quoted && rest[0] == mark.as_bytes()[0] && rest.starts_with(mark.as_bytes())
    })
}

/// The columns of the two ends, if this row names them.
fn header(row: &Cells<'_>) -> Option<[usize; 2]> {
    let column = |title: &str| row.iter().position(|cell| cell.eq_ignore_ascii_case(title));
    HEADERS.into_iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

/// A row's cells, empty ones included. Quotes work as in CSV. With no `separator`, any will do.
fn cells<'a>(row: &'a str, separator: Option<&str>) -> Result<Cells<'a>> {
    let gap = |text: &str| match separator {
        Some(separator) => unquoted_find(text, separator).map(|at| (at, separator.len())),
        None => text.char_indices().find_map(|(at, it)| match it {
            '-' if text[at..].starts_with("->") => Some((at, 2)),
            _ => (is_filler(it) || it == '→').then_some((at, it.len_utf8())),
        }),
    };
    let (mut cells, mut rest) = (Cells::new(), Some(row));
    while let Some(text) = rest {
        let (quoted, tail) = match text.trim_start_matches(' ').strip_prefix('"') {
            Some(inside) => {
                let unclosed =
                    || Error::input("this quote is not closed").help("end the name with `\"`");
                let end = closing_quote(inside).ok_or_else(unclosed)?;
                (Some(inside[..end].trim().replace("\"\"", "\"")), &inside[end + 1..])
            }
            None => (None, text),
        };
        let (end, width) = gap(tail).unwrap_or((tail.len(), 0));
        rest = (width > 0).then(|| &tail[end + width..]);
        let bare = Some(tail[..end].trim_matches(is_filler))
            .filter(|it| quoted.is_none() || !it.is_empty());
        cells.extend(quoted.map(Cow::from));
        // After an arrow, a comma or tab begins a third cell, not more of the name.
        let is_arrow = separator.is_some_and(|it| it.len() > 1);
        cells.extend(
            bare.into_iter()
                .flat_map(|it| it.split(|it| is_arrow && matches!(it, ',' | '\t')))
                .map(Cow::from),
        );
    }
    if separator.is_none() {
        cells.retain(|cell| !cell.is_empty());
    }
    Ok(cells)
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut at = text.find('"')?;
    while text[at + 1..].starts_with('"') {
        at += 2 + text[at + 2..].find('"')?;
    }
    Some(at)
}
