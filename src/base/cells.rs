//! What every writer of CSV needs.

use std::borrow::Cow;
use std::io;

/// An apostrophe keeps a spreadsheet from running a user's text as a formula.
pub(crate) fn as_text(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// Keeps the kind of the error, which tells a full disk from a closed pipe.
pub(crate) fn from_csv(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::ErrorKind::InvalidData.into(),
    }
}
