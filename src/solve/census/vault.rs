//! Where a census is saved: a journal while it runs, and a database at the end.
//!
//! The journal takes every block, and after the blocks of each layer a record. A run that finds one
//! goes on from its last sound record. On a cluster each process has a journal, and all go on from the last
//! record that all have.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::database::{self, Database};
use super::layer::Layer;
use super::plan::Plan;
use super::tally::Tally;
use crate::base::{Budget, Cluster, Error, ErrorKind, Result};
use crate::store::{Archive, Frame, Kind, QUICKLY, encode, unwritable};

const MAGIC: &[u8; 12] = b"BOUTONJL\x01\0\0\0";

const FORCE: &str = "save under another name, or replace it with --force";

#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    Begun(Plan),
    Found(Layer),
    /// With the layer's own tally.
    Solved(Layer, Tally),
}

/// The right to write one database. It is held against other runs until it is dropped.
pub(crate) struct Vault {
    path: PathBuf,
    force: bool,
    pub(super) journal: Arc<Archive>,
    /// Whether the journal is that of this census.
    owns_journal: Cell<bool>,
    cluster: Cluster,
    budget: Budget,
}

impl Vault {
    /// Unless it may use `force`, it replaces no file but an empty one.
    pub(crate) fn open(
        path: &Path,
        force: bool,
        cluster: &Cluster,
        budget: &Budget,
    ) -> Result<Self> {
        if path.metadata().is_ok_and(|it| !it.is_file()) || path.file_name().is_none() {
            let message = format!("`{}` is not a file", path.display());
            return Err(Error::input(message).help("give the name of a file to save in"));
        }
        // The file that a link leads to is replaced, and not the link.
        let path = if path.is_symlink() { fs::canonicalize(path).ok() } else { None }
            .unwrap_or(path.into());
        let draft = path.with_added_extension("draft");
        if draft.exists() && cluster.is_leader() {
            own(&draft, database::MAGIC, force)?;
        }
        let journal = own(&journal(&path, cluster), MAGIC, force)?.into();
        Ok(Self {
            path,
            force,
            journal,
            owns_journal: false.into(),
            cluster: cluster.clone(),
            budget: budget.clone(),
        })
    }

    /// The database that is there already, unless it is to be replaced.
    pub(super) fn finished_for_all(&self) -> Result<Option<Database>> {
        let database = self.finished()?;
        if self.cluster.gather(&database.is_some())?.contains(&database.is_none()) {
            let message = format!("only some of the processes see `{}`", self.path.display());
            return Err(Error::input(message).help("save in a folder that they all share"));
        }
        Ok(database)
    }

    fn finished(&self) -> Result<Option<Database>> {
        if self.force || self.path.metadata().map_or(true, |it| it.len() == 0) {
            return Ok(None);
        }
        let database = Database::open(&self.path, true, &self.budget).map_err(with_way_out)?;
        // A run may have been killed just before it removed its journal.
        if matches!(self.record(MAGIC.len() as u64), Ok(Record::Begun(plan)) if plan == *database.plan())
        {
            self.owns_journal.set(true);
        }
        Ok(Some(database))
    }

    /// The plan of the work that is there, finished or not.
    pub(crate) fn plan(&self) -> Result<Option<Plan>> {
        if !self.force
            && let Ok(database) = Database::open(&self.path, false, &self.budget)
        {
            return Ok(Some(database.plan().clone()));
        }
        match self.record(MAGIC.len() as u64) {
            Ok(Record::Begun(plan)) => Ok(Some(plan)),
            _ => self.budget.check().map(|()| None),
        }
    }

    /// The records of an earlier run of the same census, if it finished a layer.
    pub(super) fn resume(&self, wanted: &Plan) -> Result<Vec<Record>> {
        let mut records = self.own_records(wanted)?;
        let begun = if let Some((Record::Begun(plan), _)) = records.first() {
            Some(plan.clone())
        } else {
            None
        };
        let all = self.cluster.gather(&(begun.clone(), records.len()))?;
        records
            .truncate(all.iter().map(|it| if it.0 == begun { it.1 } else { 0 }).min().unwrap_or(0));
        if let Some(&(_, end)) = records.last() {
            self.owns_journal.set(true);
            self.journal.truncate(end)?;
        }
        Ok(records.into_iter().map(|it| it.0).collect())
    }

    /// Each with where it ends.
    fn own_records(&self, wanted: &Plan) -> Result<Vec<(Record, u64)>> {
        let has_magic = self.journal.bytes(0, MAGIC.len() as u64)? == MAGIC;
        let places = self.journal.records(MAGIC.len() as u64, &self.budget)?;
        let (true, [_, _, ..]) = (has_magic, &places[..]) else { return Ok(Vec::new()) };
        let records =
            places.iter().map(|it| Ok((self.record(it[0])?, it[1]))).collect::<Result<Vec<_>>>()?;
        let Record::Begun(plan) = &records[0].0 else { return Ok(Vec::new()) };
        match plan.check(self.journal.name(), wanted) {
            Err(error) if !self.force => Err(with_way_out(error)),
            Ok(())
                if (&plan.origin.learned, &plan.start)
                    == (&wanted.origin.learned, &wanted.start) =>
            {
                Ok(records)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Empties the journal for a new start.
    pub(super) fn begin(&self, plan: &Plan) -> Result<()> {
        self.owns_journal.set(true);
        self.journal.truncate(0)?;
        self.journal.append_bytes(MAGIC)?;
        self.note(&Record::Begun(plan.clone()))
    }

    pub(super) fn note(&self, record: &Record) -> Result<()> {
        self.journal.append(&Frame::new(Kind::Record, &encode(record)?, QUICKLY)?).map(drop)
    }

    /// Has `write` make the database under another name, and then puts it in place. Only the leader has a file.
    pub(super) fn commit(&self, write: impl FnOnce(Option<&Archive>) -> Result<()>) -> Result<()> {
        if !self.cluster.is_leader() {
            return write(None);
        }
        let draft = self.path.with_added_extension("draft");
        let archive = own(&draft, database::MAGIC, self.force)?;
        let written = archive.truncate(0).and_then(|()| write(Some(&archive))).and_then(|()| {
            // Hours may have passed.
            self.finished()?.map_or(Ok(()), |it| {
                Err(Error::input(format!("`{}` has been made meanwhile", it.name())).help(FORCE))
            })?;
            fs::rename(&draft, &self.path)
                .map_err(|it| unwritable(&self.path.display().to_string(), &it))
        });
        written.inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// Removes the journal, unless it is another's or holds work that this outcome has left to do.
    pub(crate) fn close<T>(self, outcome: Result<T>) -> Result<T> {
        let is_futile = |error: &Error| matches!(error.kind(), ErrorKind::Rules | ErrorKind::Cycle);
        let is_spent = self.owns_journal.get() && outcome.as_ref().err().is_none_or(is_futile);
        if is_spent || self.journal.len() == 0 {
            // If it stays, it only takes room.
            let _ = fs::remove_file(journal(&self.path, &self.cluster));
        }
        outcome
    }

    fn record(&self, offset: u64) -> Result<Record> {
        postcard::from_bytes(&self.journal.read(offset, &self.budget)?)
            .map_err(|_| self.journal.damaged())
    }
}

fn journal(database: &Path, cluster: &Cluster) -> PathBuf {
    let journal = database.with_added_extension("journal");
    if cluster.is_alone() {
        journal
    } else {
        journal.with_added_extension(format!("{}-of-{}", cluster.own() + 1, cluster.size()))
    }
}

pub(super) fn with_way_out(error: Error) -> Error {
    if error.kind() == ErrorKind::Input { error.help(FORCE) } else { error }
}

/// Opens and locks a working file. One that is there must begin as Bouton begins it.
fn own(path: &Path, magic: &[u8], force: bool) -> Result<Archive> {
    let name = path.display().to_string();
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|error| unwritable(&name, &error))?;
    // Some file systems have no locks.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Error::input(format!("another run is writing `{name}`"))
            .help("wait for it, or save under another name"));
    }
    let archive = Archive::new(name, file)?;
    if !force && !magic.starts_with(&archive.bytes(0, 8)?) {
        let message = format!("`{}` is in the way, and is not Bouton's", archive.name());
        return Err(Error::input(message).help(FORCE));
    }
    Ok(archive)
}
