//! Reading RON, with errors that point into the file.

use ron::error::{Error as RonError, Position, SpannedError};
use ron::extensions::Extensions;
use serde::Deserialize;

use crate::base::{Error, Result, Source};

/// Reads `part`, a slice of the source's text.
pub(super) fn parse<'a, T: Deserialize<'a>>(source: &Source, part: &'a str) -> Result<T> {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    let options = ron::Options::default().with_default_extension(extensions);
    options.from_str(part).map_err(|SpannedError { code, span }| {
        let (start, end) = (offset(part, span.start), offset(part, span.end));
        let rest = &part[end..];
        let marked = match part[start.min(end)..end].trim_start() {
            "" => &rest[..rest.ceil_char_boundary(1)],
            marked => marked,
        };
        source.blame(marked, explain(&code, rest))
    })
}

fn offset(text: &str, position: Position) -> usize {
    let lines = text.split_inclusive('\n').take(position.line.saturating_sub(1));
    let line: usize = lines.map(str::len).sum();
    let column = text[line..].char_indices().nth(position.col.saturating_sub(1));
    column.map_or(text.len(), |(column, _)| line + column)
}

/// ron's error in this program's words, with a next step. `rest` is the text from the fault on.
fn explain(code: &RonError, rest: &str) -> Error {
    let (message, help) = match code {
        RonError::NoSuchStructField { expected, found, .. } => {
            return Error::unknown("field", found, expected);
        }
        RonError::NoSuchEnumVariant { expected, found, outer } => {
            let what = match outer.as_deref() {
                Some("Rules") => "kind of rules",
                Some("Ending" | "Outcome") => "result",
                _ => "choice",
            };
            return Error::unknown(what, found, expected);
        }
        RonError::MissingStructField { field, .. } => {
            (format!("the field `{field}` is missing"), "add it before this bracket")
        }
        RonError::DuplicateStructField { field, .. } => {
            (format!("the field `{field}` is given twice"), "keep one of them")
        }
        _ => (lower_first(&code.to_string()), next_step(code, rest)),
    };
    Error::input(message).help(help)
}

fn next_step(code: &RonError, rest: &str) -> &'static str {
    match code {
        _ if rest.starts_with(['“', '”', '‘', '’', '\'']) => {
            "text goes between straight double quotes"
        }
        _ if rest.starts_with('\u{a0}') => "this is a no-break space; type an ordinary one",
        _ if rest.starts_with('#') => "a comment begins with `//`",
        RonError::Eof => "the file ends too soon; look for a bracket or quote that is not closed",
        RonError::ExpectedString => "put the text between double quotes",
        RonError::ExpectedIdentifier => "names of fields and results are written without quotes",
        RonError::InvalidEscape(_) => r#"double each backslash, or write a raw string: r"\w+""#,
        RonError::ExpectedDifferentStructName { .. } | RonError::ExpectedNamedStructLike(_) => {
            r#"a definition is `Game(name: "…", rules: …)`; `bouton new` writes one to start from"#
        }
        _ => "look for a missing comma, colon, quote or bracket here or just before",
    }
}

fn lower_first(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.ceil_char_boundary(1));
    first.to_lowercase() + rest
}
