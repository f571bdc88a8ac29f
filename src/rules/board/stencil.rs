//! A pattern laid one way, with its stars repeated some number of times.

use indexmap::IndexSet;

use super::grid::{BEYOND, WALL};
use super::pattern::Pattern;
use super::picture::Atom;
use crate::base::{Error, ErrorKind, Pace, Result, grouped};

/// The most cells in all of a game's stencils.
const MOST_LAID: usize = 1 << 24;

/// The number of a symbol. What lies beyond the edge is 0.
pub(super) type Code = u8;

/// A set of codes, one bit each.
pub(super) type Class = u128;

/// The class of what lies beyond the edge.
pub(super) const OUTSIDE: Class = 1;

/// Rows down and columns to the right.
pub(super) type Offset = [i16; 2];

pub(super) fn between(from: Offset, to: Offset) -> Offset {
    [to[0] - from[0], to[1] - from[1]]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub(super) at: Offset,
    /// The number of its class in the [`Alphabet`].
    pub(super) reads: u16,
    pub(super) writes: Option<Code>,
}

/// Cells in reading order from (0, 0), so that equal stencils are equal. Each reads or writes
/// something, and at least one must be on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stencil(Vec<Cell>);

impl Stencil {
    pub(super) fn new(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable();
        let origin = cells[0].at;
        cells.iter_mut().for_each(|cell| cell.at = between(origin, cell.at));
        Self(cells)
    }

    pub(super) fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// Whether a board of this size can hold the cells that must be on it.
    pub(super) fn fits(&self, size: [usize; 2], alphabet: &Alphabet) -> bool {
        let inside = || self.0.iter().filter(|&cell| alphabet.class(cell) & OUTSIDE == 0);
        [0, 1].into_iter().all(|axis| {
            let along = || inside().map(|cell| cell.at[axis]);
            let extent = along().max().zip(along().min()).map(|(most, least)| most.abs_diff(least));
            extent.is_some_and(|extent| usize::from(extent) < size[axis])
        })
    }
}

/// The symbols of a run, and the classes of them that its stencils read.
pub(super) struct Alphabet {
    /// By code.
    pub(super) symbols: IndexSet<char>,
    /// Each code's own class has that code as its number, for every code that the planes can hold.
    pub(super) classes: IndexSet<Class>,
}

impl Alphabet {
    /// The first symbol is what lies beyond the edge.
    pub(super) fn new(symbols: IndexSet<char>) -> Self {
        let classes = (0..symbols.len().next_power_of_two()).map(|code| 1 << code).collect();
        Self { symbols, classes }
    }

    /// Whether walls have the code of what lies beyond the edge. Every board then fills its frame.
    pub(super) fn is_walled(&self) -> bool {
        self.symbols[0] == WALL
    }

    /// The bits in a code.
    pub(super) fn planes(&self) -> usize {
        self.symbols.len().next_power_of_two().ilog2() as usize
    }

    pub(super) fn code(&self, symbol: char) -> Option<Code> {
        self.symbols.get_index_of(&symbol)?.try_into().ok()
    }

    pub(super) fn class(&self, cell: &Cell) -> Class {
        self.classes[usize::from(cell.reads)]
    }

    pub(super) fn codes(&self, class: Class) -> impl Iterator<Item = Code> + use<> {
        (0..).take(self.symbols.len()).filter(move |code| class >> code & 1 == 1)
    }

    pub(super) fn everything(&self) -> Class {
        Class::MAX >> (Class::BITS as usize - self.symbols.len())
    }

    pub(super) fn class_of(&self, allows: impl Fn(char) -> bool) -> Class {
        self.symbols.iter().rev().fold(0, |class, &it| class << 1 | Class::from(allows(it)))
    }
}

/// Lays patterns out for boards up to a size.
pub(super) struct Cutter<'a> {
    pub(super) alphabet: &'a mut Alphabet,
    pub(super) size: [usize; 2],
    pub(super) pace: Pace,
    pub(super) laid: usize,
}

impl Cutter<'_> {
    pub(super) fn stencils(&mut self, pattern: &Pattern) -> Result<IndexSet<Stencil>> {
        let lengths: Vec<usize> = pattern.from.stars().map(|run| run.atoms.len()).collect();
        let mut stencils = IndexSet::new();
        for &axes in &pattern.axes {
            let sides = self.size.into_iter().zip(axes[0]).filter(|&(_, step)| step != 0);
            let room = sides.map(|(side, _)| side).min().unwrap_or(0);
            let mut repeats = vec![0; lengths.len()];
            loop {
                self.lay(pattern, axes, &repeats, &mut stencils)?;
                if !next_repeats(&mut repeats, &lengths, room) {
                    break;
                }
            }
        }
        Ok(stencils)
    }

    #[allow(
        clippy::cast_possible_truncation,
        reason = "a picture has a few thousand cells at most"
    )]
    fn lay(
        &mut self,
        pattern: &Pattern,
        [along, down]: [[isize; 2]; 2],
        repeats: &[usize],
        stencils: &mut IndexSet<Stencil>,
    ) -> Result<()> {
        let written = pattern.to.iter().flat_map(|to| to.cells(repeats)).map(|it| it.1.symbol());
        let read = pattern.from.cells(repeats).into_iter();
        let place = |at: [usize; 2]| {
            let [row, col] = at.map(usize::cast_signed);
            [0, 1].map(|axis| (row * down[axis] + col * along[axis]) as i16)
        };
        let cells: Vec<(Offset, Class, Option<Code>)> = read
            .zip(written.chain(std::iter::repeat(None)))
            .map(|((at, atom, starred), write)| {
                let code = write.and_then(|it| self.alphabet.code(it));
                (place(at), self.class(atom, starred, write), code)
            })
            .collect();
        // Some cell must be on the board. If the picture does not say which, each has its turn.
        let is_anchored = cells.iter().any(|it| it.1 & OUTSIDE == 0);
        for anchor in 0..if is_anchored { 1 } else { cells.len() } {
            let mut cells = cells.clone();
            if !is_anchored {
                cells[anchor].1 &= !OUTSIDE;
            }
            self.count(cells.len())?;
            if cells.iter().all(|it| it.1 != 0) {
                let stencil = self.stencil(cells)?;
                if stencil.fits(self.size, self.alphabet) {
                    stencils.insert(stencil);
                }
            }
        }
        Ok(())
    }

    fn class(&self, atom: &Atom, starred: bool, write: Option<char>) -> Class {
        self.alphabet.class_of(|symbol| {
            let placeable = match symbol {
                BEYOND => !starred && write.is_none_or(|it| [WALL, BEYOND].contains(&it)),
                _ => write != Some(BEYOND),
            };
            placeable && atom.allows(symbol)
        })
    }

    fn stencil(&mut self, cells: Vec<(Offset, Class, Option<Code>)>) -> Result<Stencil> {
        let mut kept = Vec::new();
        for (at, class, code) in cells {
            let writes = code.filter(|code| class & !OUTSIDE & !(1 << code) != 0);
            if writes.is_some() || class != self.alphabet.everything() {
                let reads = self.alphabet.classes.insert_full(class).0;
                kept.push(Cell { at, reads: reads.try_into().map_err(|_| too_many())?, writes });
            }
        }
        Ok(Stencil::new(kept))
    }

    fn count(&mut self, cells: usize) -> Result<()> {
        self.laid += cells + 1;
        self.pace.budget.claim(cells * size_of::<Cell>())?;
        if self.laid > MOST_LAID { Err(too_many()) } else { self.pace.work(cells) }
    }
}

/// Steps to the next way to repeat groups of these lengths within `room` cells, if there is one.
fn next_repeats(repeats: &mut [usize], lengths: &[usize], room: usize) -> bool {
    (0..repeats.len()).any(|at| {
        repeats[at] += 1;
        let fits = repeats.iter().zip(lengths).map(|(it, each)| it * each).sum::<usize>() <= room;
        repeats[at] *= usize::from(fits);
        fits
    })
}

fn too_many() -> Error {
    let most = grouped(MOST_LAID as u64);
    Error::new(
        ErrorKind::Limit,
        format!("the pictures spell out to over the limit of {most} cells"),
    )
    .help("use fewer stars in one picture, or a shorter board")
}
