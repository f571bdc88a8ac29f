//! Blocks of numbers, in memory while they take little of it and otherwise on disk.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::archive::{Archive, Frame, Kind, unwritable};
use super::keys::by_width;
use crate::base::{Budget, Error, Result};

/// zstd's level for what is read once or twice.
pub(crate) const QUICKLY: i32 = 1;

/// Where a block is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Spot {
    /// The offset of its frame.
    Filed(u64),
    #[serde(skip)]
    Held(Box<[u8]>),
}

pub(crate) struct Shelf {
    /// A temporary one is made when it is first needed.
    archive: OnceLock<Result<Arc<Archive>>>,
    /// The bytes that have been put in memory.
    held: AtomicUsize,
    budget: Budget,
}

impl Shelf {
    /// With an archive, every block goes there.
    pub(crate) fn new(archive: Option<Arc<Archive>>, budget: &Budget) -> Self {
        let archive = archive.map_or_else(OnceLock::new, |it| Ok(it).into());
        Self { archive, held: AtomicUsize::new(0), budget: budget.clone() }
    }

    pub(crate) fn within(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    pub(crate) fn put(&self, numbers: &[u64]) -> Result<Spot> {
        let bytes = encode_numbers(numbers)?;
        if self.archive.get().is_none()
            && self.budget.is_slight(self.held.fetch_add(bytes.len(), Relaxed) + bytes.len())
            && self.budget.spare(bytes.len()) == bytes.len()
            && self.budget.claim(bytes.len()).is_ok()
        {
            return Ok(Spot::Held(bytes.as_slice().into()));
        }
        self.archive()?.append(&Frame::new(Kind::Block, &bytes, QUICKLY)?).map(Spot::Filed)
    }

    /// The `count` numbers that were put.
    pub(crate) fn get(&self, spot: &Spot, count: usize) -> Result<Vec<u64>> {
        let numbers = match spot {
            Spot::Held(bytes) => decode_numbers(bytes),
            &Spot::Filed(at) => decode_numbers(&self.archive()?.read(at, &self.budget)?),
        };
        match numbers {
            Ok(numbers) if numbers.len() == count => Ok(numbers),
            _ => Err(self.archive()?.damaged()),
        }
    }

    fn archive(&self) -> Result<&Arc<Archive>> {
        // The system removes it however the run ends.
        let temporary = || {
            let name = std::env::temp_dir().display().to_string();
            let file = tempfile::tempfile().map_err(|error| unwritable(&name, &error))?;
            Archive::new(name, file).map(Arc::new)
        };
        self.archive.get_or_init(temporary).as_ref().map_err(Error::clone)
    }
}

pub(crate) fn encode(data: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(data).map_err(|_| Error::out_of_memory())
}

/// As [`encode`]. Most worths are under 128, and postcard writes such a number as that byte.
#[allow(clippy::cast_possible_truncation, reason = "the numbers are small")]
fn encode_numbers(numbers: &[u64]) -> Result<Vec<u8>> {
    if numbers.iter().fold(0, |any, it| any | it) >= 128 {
        return postcard::to_extend(numbers, Vec::with_capacity(2 * numbers.len()))
            .map_err(|_| Error::out_of_memory());
    }
    let mut bytes = encode(&numbers.len())?;
    bytes.extend(numbers.iter().map(|&it| it as u8));
    Ok(bytes)
}

fn decode_numbers(bytes: &[u8]) -> postcard::Result<Vec<u64>> {
    match postcard::take_from_bytes::<usize>(bytes)? {
        (count, rest) if count == rest.len() => Ok(rest.iter().map(|&it| it.into()).collect()),
        _ => postcard::from_bytes(bytes),
    }
}

/// Makes sorted keys small. In each, the first word that differs from the key before becomes its rise,
/// and the words after that the bits that differ.
pub(crate) fn to_differences(keys: &mut [u64], width: usize) {
    by_width!(width, |width| {
        for at in (1..keys.len() / width).rev() {
            let (before, key) = keys[(at - 1) * width..][..2 * width].split_at_mut(width);
            let mut has_risen = false;
            for (word, before) in key.iter_mut().zip(before) {
                *word = if has_risen { *word ^ *before } else { word.wrapping_sub(*before) };
                has_risen |= *word != 0;
            }
        }
    });
}

pub(crate) fn from_differences(keys: &mut [u64], width: usize) {
    by_width!(width, |width| {
        for at in 1..keys.len() / width {
            let (before, key) = keys[(at - 1) * width..][..2 * width].split_at_mut(width);
            let mut has_risen = false;
            for (word, before) in key.iter_mut().zip(before) {
                let difference = *word;
                *word =
                    if has_risen { difference ^ *before } else { before.wrapping_add(difference) };
                has_risen |= difference != 0;
            }
        }
    });
}
