//! The list of every position and its result, as CSV.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::base::{Error, Result};
use crate::game::{Player, Traits};
use crate::solve::census::{Database, Standing};
use crate::store::unwritable;

pub(super) type Row<'a> = dyn FnMut(&str, Player, Standing) -> Result<()> + 'a;

pub(super) struct Roll<'a>(&'a Path);

impl<'a> Roll<'a> {
    /// Refuses a slip before the work is done, not after.
    pub(super) fn new(path: &'a Path, database: Option<&Path>) -> Result<Self> {
        let (roll, whole) = (Self(path), |path| std::path::absolute(path).ok());
        if database.is_some_and(|it| whole(it) == whole(path)) {
            let message = format!("`{}` cannot be both the list and the database", path.display());
            return Err(Error::input(message).help("give two names"));
        }
        if Database::is_at(path) {
            let message = format!("`{}` is a database, which a list would destroy", path.display());
            return Err(Error::input(message).help("give the list another name"));
        }
        if path.is_dir() {
            return Err(roll.failure(&io::ErrorKind::IsADirectory.into()));
        }
        if !roll.is_stream() {
            tempfile::tempfile_in(roll.folder()).map_err(|error| roll.failure(&error))?;
        }
        Ok(roll)
    }

    /// The file appears only once it is whole.
    pub(super) fn write(
        &self,
        traits: Traits,
        rows: &dyn Fn(&mut Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let failure = |error: io::Error| self.failure(&error);
        if self.is_stream() {
            return self.fill(&File::create(self.0).map_err(failure)?, traits, rows);
        }
        // Made as any file is, since a temporary one could be read only by its owner.
        let draft = tempfile::Builder::new().make_in(self.folder(), |path| File::create_new(path));
        let draft = draft.map_err(failure)?;
        self.fill(draft.as_file(), traits, rows)?;
        draft.persist(self.0).map(drop).map_err(|it| failure(it.error))
    }

    fn fill(
        &self,
        file: &File,
        traits: Traits,
        rows: &dyn Fn(&mut Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let failure = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => self.failure(&error),
            _ => self.failure(&io::ErrorKind::InvalidData.into()),
        };
        let mut csv = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file);
        let mover = (!traits.impartial).then_some("mover");
        let header = [
            Some("position"),
            mover,
            Some("result"),
            Some(if traits.scoring { "margin" } else { "remoteness" }),
        ];
        csv.write_record(header.into_iter().flatten()).map_err(failure)?;
        rows(&mut |position, mover, Standing { result, remoteness, margin }| {
            let (position, number) =
                (as_text(position), remoteness.map(u64::cast_signed).or(margin));
            let written = if traits.impartial {
                csv.serialize((position, result, number))
            } else {
                csv.serialize((position, mover, result, number))
            };
            written.map_err(failure)
        })?;
        csv.flush().map_err(|error| self.failure(&error))
    }

    /// A pipe or a device is written to, and so is what a link leads to. None may be replaced.
    fn is_stream(&self) -> bool {
        self.0.symlink_metadata().is_ok_and(|it| !it.is_file())
    }

    fn folder(&self) -> &Path {
        self.0.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn failure(&self, error: &io::Error) -> Error {
        unwritable(&self.0.display().to_string(), error)
    }
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula.
fn as_text(cell: &str) -> std::borrow::Cow<'_, str> {
    if cell.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
