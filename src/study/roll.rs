//! The list of every position and its result, as CSV.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::base::{Error, Result, as_text, from_csv};
use crate::game::{Player, Traits};
use crate::solve::census::Standing;
use crate::store::unwritable;

pub(super) type Row<'a> = dyn FnMut(&str, Player, Standing) -> Result<()> + 'a;

/// A path, and whether it may replace a file that is no list.
pub(super) struct Roll<'a>(&'a Path, bool);

impl<'a> Roll<'a> {
    /// Refuses a slip before the work is done, not after.
    pub(super) fn new(path: &'a Path, database: Option<&Path>, force: bool) -> Result<Self> {
        let (roll, whole) = (Self(path, force), |path| std::path::absolute(path).ok());
        if database.is_some_and(|it| whole(it) == whole(path)) {
            let message = format!("`{}` cannot be both the list and the database", path.display());
            return Err(Error::input(message).help("give two names"));
        }
        roll.check_vacant()?;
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
        self.check_vacant()?;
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
        let failure = |error| self.failure(&from_csv(error));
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

    fn check_vacant(&self) -> Result<()> {
        let mut head = Vec::new();
        if self.0.is_file() && !self.is_stream() {
            File::open(self.0)
                .and_then(|it| it.take(9).read_to_end(&mut head))
                .map_err(|it| self.failure(&it))?;
        }
        let (what, help) = match &head[..] {
            [] | b"position," => return Ok(()),
            _ if head.starts_with(b"BOUTON") => {
                ("belongs to a database", "give the list another name")
            }
            _ if self.1 => return Ok(()),
            _ => ("is not a list", "give the list another name, or replace the file with --force"),
        };
        Err(Error::input(format!("`{}` {what}", self.0.display())).help(help))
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
