//! `--out`: a table's file, and beside it a note of how far that has come.

use std::fs::{self, File, TryLockError};
use std::hash::Hasher;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use crate::study::{Table, Totals};
use crate::{Budget, Cluster, Error, ErrorKind, Format, Result, Sheet};

/// A kill loses about this much work.
const INTERVAL: Duration = Duration::from_millis(100);

/// What the file held after some rows, of which none was unfinished.
#[derive(Clone, Serialize, Deserialize)]
struct Note {
    version: u32,
    command: String,
    totals: Totals,
    length: u64,
    checksum: u64,
    /// The length of the whole file, unless a run is under way or has been killed.
    left: Option<u64>,
}

pub(super) struct Logbook {
    path: PathBuf,
    note: Note,
    file: BufWriter<Summed<File>>,
}

/// Counts and hashes what it writes.
struct Summed<W>(W, u64, XxHash3_64);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1 += written as u64;
        self.2.write(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Logbook {
    /// Takes up a file that this command has begun, or an empty one.
    pub(super) fn open(
        path: &Path,
        (digest, format): (u128, Format),
        budget: &Budget,
    ) -> Result<Self> {
        let refusal = |path: &Path, why: &str| {
            Error::input(format!("`{}` {why}", path.display()))
                .help("give another name, or remove the file")
        };
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(Error::input(format!("`{}` is not a file", path.display()))
                .help("give the name of one"));
        }
        let (command, beside) =
            (format!("{digest:032x} {format:?}"), path.with_added_extension("progress"));
        let earlier = fs::read(&beside)
            .ok()
            .map(|it| serde_json::from_slice::<Note>(&it).ok().filter(|it| it.version == 1));
        let earlier =
            earlier.map(|it| it.ok_or_else(|| refusal(&beside, "is in the way"))).transpose()?;
        let failure = |error: io::Error| {
            Error::input(format!("cannot write `{}`: {error}", path.display()))
                .help("check the folder and the permissions")
        };
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(failure)?;
        // Some file systems have no locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refusal(path, "is being written by another run"));
        }

        let (length, mut kept) =
            (file.metadata().map_err(failure)?.len(), Summed(io::sink(), 0, XxHash3_64::new()));
        let note = match earlier {
            _ if length == 0 => Note {
                version: 1,
                command,
                totals: Totals::default(),
                length,
                checksum: kept.2.finish(),
                left: None,
            },
            Some(note) if note.command == command => note,
            _ => return Err(refusal(path, "was not made by this command")),
        };
        io::copy(&mut (&file).take(note.length), &mut kept).map_err(failure)?;
        if (kept.1, kept.2.finish()) != (note.length, note.checksum)
            || note.left.is_some_and(|it| it != length)
        {
            return Err(refusal(path, "has been changed since this command wrote it"));
        }
        budget.check()?;
        let logbook = Self {
            path: path.into(),
            note: Note { left: None, ..note },
            file: BufWriter::new(Summed(file, kept.1, kept.2)),
        };
        logbook.save().and_then(|()| logbook.file.get_ref().0.set_len(kept.1)).map_err(failure)?;
        Ok(logbook)
    }

    /// Writes the rest of the table.
    pub(super) fn fill(
        mut self,
        (table, cluster): (&Table, &Cluster),
        sheet: &mut Sheet<'_>,
    ) -> Result<Totals> {
        let (name, mut saved) = (self.path.display().to_string(), Instant::now());
        let failure = |error: io::Error| {
            Error::new(ErrorKind::Limit, format!("cannot write `{name}`: {error}"))
                .help("make room on the disk, and run the same command again")
        };
        if self.note.length == 0 {
            sheet.begin(&mut self.file).map_err(failure)?;
        }
        let outcome = table.run_among(cluster, self.note.totals, &mut |rows, totals| {
            sheet
                .rows(&mut self.file, rows, totals)
                .and_then(|()| self.file.flush())
                .map_err(failure)?;
            // Unfinished rows stay beyond the note, so that the next run tries them again.
            if totals.unfinished == 0 {
                let Summed(_, length, checksum) = self.file.get_ref();
                (self.note.totals, self.note.length, self.note.checksum) =
                    (*totals, *length, checksum.finish());
            }
            if saved.elapsed() > INTERVAL {
                saved = Instant::now();
                self.save().map_err(failure)?;
            }
            Ok(())
        });
        let outcome = outcome.and_then(|totals| {
            sheet.end(&mut self.file, &totals).and_then(|()| self.file.flush()).map_err(failure)?;
            Ok(totals)
        });
        let length = self.file.flush().and_then(|()| self.file.get_ref().0.metadata());
        self.note.left = length.ok().map(|it| it.len());
        let saved = self.save().map_err(failure);
        outcome.and_then(|totals| saved.map(|()| totals))
    }

    /// Replaces the note at a stroke.
    fn save(&self) -> io::Result<()> {
        let beside = self.path.with_added_extension("progress");
        let draft = beside.with_added_extension("new");
        fs::write(&draft, serde_json::to_vec(&self.note)?)?;
        fs::rename(draft, beside)
    }
}
