//! The file in which a finished census is kept. docs/census.md gives its format.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Works;
use super::layer::{Block, Layer, Omitted, Reach, among};
use super::plan::Plan;
use super::ranking::MOST_LAYERS;
use super::sharing::Stretch;
use super::tally::Tally;
use super::worth::{self, WIN_IN_ONE, Worth};
use crate::base::{Budget, Error, Result};
use crate::store::{Archive, Frame, Kind, QUICKLY, Spot, encode, to_differences, unreadable};

pub(super) const MAGIC: &[u8; 8] = b"BOUTONDB";
const VERSION: u32 = 1;
const HEAD: u64 = 12;

/// A file up to this size is checked whole whenever it is opened. In a larger one, what is read is.
const CHECKED_WHOLE: u64 = 64 << 20;

/// The words of keys in a block. A query unpacks a few dozen blocks.
const BLOCK: usize = 1 << 13;

/// zstd's level.
const TIGHTLY: i32 = 9;

/// A layer omits what is evident, or everything, only if its positions have so few moves on average.
const FEW_MOVES: [u64; 2] = [24, 8];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Directory {
    pub(super) plan: Plan,
    pub(super) tally: Tally,
    pub(super) layers: Vec<Layer>,
}

/// A saved census, of which only the directory has been read.
#[derive(Clone)]
pub(crate) struct Database {
    pub(super) archive: Arc<Archive>,
    pub(super) directory: Arc<Directory>,
}

impl Database {
    /// It is checked `wholly` if that is asked for, or is quick.
    pub(crate) fn open(path: &Path, wholly: bool, budget: &Budget) -> Result<Self> {
        let name = path.display().to_string();
        let is_file = path.metadata().map_err(|error| unreadable(&name, &error))?.is_file();
        if !is_file {
            return Err(foreign(&name));
        }
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let archive = Archive::new(name, file)?;
        let head = archive.bytes(0, HEAD)?;
        let version = head.strip_prefix(MAGIC).ok_or_else(|| foreign(archive.name()))?;
        let version = u32::from_le_bytes(version.try_into().map_err(|_| archive.damaged())?);
        if version == 0 {
            return Err(archive.damaged());
        }
        if version > VERSION {
            let message = format!("`{}` is a database of version {version}", archive.name());
            return Err(Error::input(message)
                .help(format!("this Bouton reads version {VERSION}; install a later one")));
        }

        let end = archive.len() - 8;
        let offset =
            u64::from_le_bytes(archive.bytes(end, 8)?.try_into().map_err(|_| archive.damaged())?);
        let from = if wholly || end <= CHECKED_WHOLE { HEAD } else { offset };
        if archive.records(from, budget)? != [[offset, end]] {
            return Err(archive.damaged());
        }
        let directory = postcard::from_bytes(&archive.read(offset, budget)?).ok();
        let directory = directory.filter(Directory::is_sound).ok_or_else(|| archive.damaged())?;
        Ok(Self { archive: archive.into(), directory: directory.into() })
    }

    pub(crate) fn name(&self) -> &str {
        self.archive.name()
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.directory.plan
    }
}

impl Directory {
    fn is_sound(&self) -> bool {
        let width = self.plan.start.len();
        self.plan.ranking.shift < 64
            && self.tally.is_sound(width)
            && self.layers.is_sorted_by(|one, other| one.rank < other.rank)
            && self.layers.iter().all(|it| it.rank < MOST_LAYERS)
            && self.layers.iter().flat_map(|it| &it.blocks).all(|it| it.first.len() == width)
    }
}

fn foreign(name: &str) -> Error {
    Error::input(format!("`{name}` is not a Bouton database"))
        .help("`bouton census GAME --save FILE` makes one")
}

/// Writes solved layers to an empty archive. The bytes depend on nothing but the plan. On a cluster the others
/// have no archive, and send their parts to the leader.
pub(super) fn write(
    archive: Option<&Archive>,
    works: &Works<'_>,
    (plan, tally, solved): (&Plan, &Tally, &[Layer]),
) -> Result<()> {
    let (mut layers, mut counts) = (Vec::new(), Vec::new());
    for layer in solved {
        let parts = works.crew.cluster.gather(&[
            layer.count() as u64,
            layer.moves.count,
            layer.greatest,
        ])?;
        let [count, moves, greatest] = [0, 1, 2].map(|at| parts.iter().map(move |it| it[at]));
        let moves = Reach { count: moves.sum(), ..layer.moves.clone() };
        layers.push(Layer {
            blocks: Vec::new(),
            moves,
            greatest: greatest.max().unwrap_or(0),
            ..*layer
        });
        counts.push(count.sum::<u64>());
    }
    for (at, count) in counts.into_iter().enumerate().rev() {
        let layer = &layers[at];
        let [evident, everything] = FEW_MOVES.map(|few| layer.moves.count <= few * count);
        let mut reached = layer.moves.leaves.iter().flat_map(|ranks| among(&layers, ranks));
        layers[at].omits = if everything
            && !layer.moves.stays
            && reached.all(|it| it.omits != Omitted::Everything)
        {
            Omitted::Everything
        } else if evident && !plan.judge.scoring {
            Omitted::Evident
        } else {
            Omitted::Nothing
        };
    }
    let mut kept = layers.iter_mut().zip(solved).filter(|it| it.0.omits != Omitted::Everything);
    let Some(archive) = archive else {
        return kept.try_for_each(|it| works.in_order(&it.1.blocks, &mut |_| Ok(())));
    };
    archive.append_bytes(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
    for (layer, solved) in kept {
        layer.blocks = copy(archive, works, &solved.blocks, layer.omits)?;
    }
    let directory = Directory { plan: plan.clone(), tally: tally.clone(), layers };
    let offset = archive.append(&Frame::new(Kind::Record, &encode(&directory)?, QUICKLY)?)?;
    archive.append_bytes(&offset.to_le_bytes())?;
    archive.sync()
}

/// Copies what is not omitted of one layer, in blocks of one size.
fn copy(
    archive: &Archive,
    works: &Works<'_>,
    blocks: &[Block],
    omits: Omitted,
) -> Result<Vec<Block>> {
    let Works { width, crew, .. } = works;
    let evident = [worth::decided(false, 0), worth::decided(true, 0), WIN_IN_ONE];
    let is_kept = |worth: &Worth| omits == Omitted::Nothing || !evident.contains(worth);
    let (size, mut copied) = (BLOCK.div_ceil(*width), Vec::new());
    let (mut keys, mut worths) = (Vec::new(), Vec::new());
    let mut append = |stretches: Vec<Stretch>, is_last: bool| {
        for (all, all_worths) in stretches {
            for (key, worth) in all.chunks_exact(*width).zip(all_worths).filter(|it| is_kept(&it.1))
            {
                keys.extend(key.iter().copied());
                worths.push(worth);
            }
        }
        let ready = worths.len() - if is_last { 0 } else { worths.len() % size };
        let pieces =
            keys[..ready * width].chunks_mut(size * width).zip(worths[..ready].chunks(size));
        let packed = crew.map(pieces, |(keys, worths): (&mut [u64], &[Worth])| {
            crew.budget.check()?;
            let first = keys[..*width].to_vec();
            to_differences(keys, *width);
            let frame = |numbers: &[u64]| Frame::new(Kind::Block, &encode(&numbers)?, TIGHTLY);
            Ok((first, worths.len(), frame(keys)?, frame(worths)?))
        })?;
        for (first, count, keys, worths) in packed {
            let [keys, worths] =
                [archive.append(&keys)?, archive.append(&worths)?].map(Spot::Filed);
            copied.push(Block { first, count, keys, worths: Some(worths) });
        }
        keys.drain(..ready * width);
        worths.drain(..ready);
        Ok(())
    };
    works.in_order(blocks, &mut |stretches| append(stretches, false))?;
    append(Vec::new(), true)?;
    Ok(copied)
}
