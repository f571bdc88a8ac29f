//! A file of compressed frames, each with a checksum. It only grows at its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use twox_hash::XxHash3_64;

use crate::base::{Budget, Error, ErrorKind, Result};

/// A frame's length in four bytes, its kind in one, and its checksum in eight.
const HEAD: usize = 13;

/// A block is found through a record that gives its offset, and records by reading the file through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Block,
    Record,
}

/// The compressed contents of a frame.
pub(crate) struct Frame(Kind, Vec<u8>);

impl Frame {
    pub(crate) fn new(kind: Kind, bytes: &[u8], level: i32) -> Result<Self> {
        Ok(Self(kind, zstd::bulk::compress(bytes, level).map_err(|_| Error::out_of_memory())?))
    }

    /// A frame that has been moved, or has changed its kind, fails it too.
    fn checksum(&self, offset: u64) -> [u8; 8] {
        XxHash3_64::oneshot_with_seed(2 * offset + self.0 as u64, &self.1).to_le_bytes()
    }
}

pub(crate) struct Archive {
    /// For messages.
    name: String,
    /// The file, and its length.
    file: Mutex<(File, u64)>,
}

impl Archive {
    pub(crate) fn new(name: String, file: File) -> Result<Self> {
        let length = file.metadata().map_err(|error| unreadable(&name, &error))?.len();
        Ok(Self { name, file: Mutex::new((file, length)) })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn len(&self) -> u64 {
        self.lock().1
    }

    /// Adds bytes that are no frame.
    pub(crate) fn append_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.write(|_| bytes.to_vec()).map(drop)
    }

    /// Adds a frame, and gives its offset.
    pub(crate) fn append(&self, frame: &Frame) -> Result<u64> {
        let length = u32::try_from(frame.1.len()).map_err(|_| Error::out_of_memory())?;
        self.write(|offset| {
            [&length.to_le_bytes()[..], &[frame.0 as u8], &frame.checksum(offset), &frame.1]
                .concat()
        })
    }

    /// Up to `length` bytes; fewer where the file ends.
    pub(crate) fn bytes(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let (file, end) = &mut *self.lock();
        let length = usize::try_from(end.saturating_sub(offset).min(length));
        let mut bytes = vec![0; length.map_err(|_| Error::out_of_memory())?];
        let read =
            file.seek(SeekFrom::Start(offset.min(*end))).and_then(|_| file.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(|error| unreadable(&self.name, &error))
    }

    /// What the frame at `offset` holds.
    pub(crate) fn read(&self, offset: u64, budget: &Budget) -> Result<Vec<u8>> {
        let Frame(_, bytes) = self.frame(offset, budget)?.ok_or_else(|| self.damaged())?;
        let length = zstd::zstd_safe::get_frame_content_size(&bytes).ok().flatten();
        let length =
            length.and_then(|it| usize::try_from(it).ok()).ok_or_else(|| self.damaged())?;
        budget.claim(length)?;
        zstd::bulk::decompress(&bytes, length).map_err(|_| self.damaged())
    }

    /// Reads on from `offset` while the frames are sound, and gives where each record begins and ends.
    pub(crate) fn records(&self, mut offset: u64, budget: &Budget) -> Result<Vec<[u64; 2]>> {
        let mut records = Vec::new();
        while let Some(Frame(kind, bytes)) = self.frame(offset, budget)? {
            budget.check()?;
            let end = offset + (HEAD + bytes.len()) as u64;
            records.extend((kind == Kind::Record).then_some([offset, end]));
            offset = end;
        }
        Ok(records)
    }

    pub(crate) fn truncate(&self, length: u64) -> Result<()> {
        let (file, end) = &mut *self.lock();
        *end = length;
        file.set_len(length).map_err(|error| unwritable(&self.name, &error))
    }

    /// Waits until the disk has it all.
    pub(crate) fn sync(&self) -> Result<()> {
        self.lock().0.sync_all().map_err(|error| unwritable(&self.name, &error))
    }

    pub(crate) fn damaged(&self) -> Error {
        Error::input(format!("`{}` is damaged: it has been cut short or altered", self.name))
            .help("copy it again, or make it anew with `bouton census --save FILE --force`")
    }

    fn frame(&self, offset: u64, budget: &Budget) -> Result<Option<Frame>> {
        let Ok([a, b, c, d, kind, checksum @ ..]) =
            <[u8; HEAD]>::try_from(self.bytes(offset, HEAD as u64)?)
        else {
            return Ok(None);
        };
        let (start, length) = (offset + HEAD as u64, u32::from_le_bytes([a, b, c, d]));
        let kind = [Kind::Block, Kind::Record].get(usize::from(kind)).copied();
        let Some(kind) = kind.filter(|_| start + u64::from(length) <= self.len()) else {
            return Ok(None);
        };
        budget.claim(length as usize)?;
        let frame = Frame(kind, self.bytes(start, length.into())?);
        Ok((frame.checksum(offset) == checksum).then_some(frame))
    }

    fn write(&self, bytes_at: impl FnOnce(u64) -> Vec<u8>) -> Result<u64> {
        let (file, end) = &mut *self.lock();
        let bytes = bytes_at(*end);
        let written = file.seek(SeekFrom::Start(*end)).and_then(|_| file.write_all(&bytes));
        written.map_err(|error| unwritable(&self.name, &error))?;
        Ok(std::mem::replace(end, *end + bytes.len() as u64))
    }

    fn lock(&self) -> MutexGuard<'_, (File, u64)> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::input(format!("cannot read `{name}`: {error}"))
        .help("check the name and the permissions")
}

pub(crate) fn unwritable(name: &str, error: &io::Error) -> Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let message = format!("cannot write `{name}`: {error}");
    if matches!(error.kind(), FileTooLarge | QuotaExceeded | StorageFull) {
        return Error::new(ErrorKind::Limit, message)
            .help("make room on the disk, and run the same command again");
    }
    Error::input(message).help("check the folder and the permissions")
}
