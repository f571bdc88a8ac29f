//! What the pictures say about which cells can affect each other.
//!
//! A symbol is *fixed* if no move changes it, and a cell that holds any other is *live*. A stencil's
//! *core* is the cells that match only live ones. If *links* connect each core, and reach every other
//! cell of the stencil from it, then each move lies within one linked set of live cells and the fixed
//! cells next to it. Fixed cells never come alive, so those sets play as a sum.

use std::fmt::{self, Display, Formatter};

use indexmap::IndexSet;

use super::ruleset::Ruleset;
use super::stencil::{Cell, Class, OUTSIDE, Offset, Stencil, between};
use super::termination::Measure;

pub(super) struct Locality {
    pub(super) fixed: Class,
    /// The fixed symbols that no move tells from what lies beyond the edge.
    pub(super) inert: Class,
    /// Symbols that are on the board only within a turn.
    pub(super) markers: Class,
    /// Whether any move writes a fixed symbol, and so may cut a region in two.
    pub(super) can_separate: bool,
    /// Whether any picture can match beyond the edge.
    pub(super) reads_edge: bool,
    pub(super) links: IndexSet<Offset>,
}

/// Why a board does not split.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    Ends,
    NotPlain,
    Unmarked,
    NoCore,
}

impl Display for Obstacle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ends => "an entry of `ends` stops play on the whole board",
            Self::NotPlain => "the game is not plain",
            Self::Unmarked => "a `then` step may be made far from the step before it",
            Self::NoCore => "a move may leave the board as it is",
        })
    }
}

impl Ruleset {
    /// The symbols that no move changes.
    pub(super) fn fixed(&self) -> Class {
        let cells = self.stencils().flat_map(Stencil::cells);
        let changed = cells.filter_map(|it| Some(self.alphabet.class(it) & !(1 << it.writes?)));
        changed.fold(self.alphabet.everything(), |fixed, changed| fixed & !changed) | OUTSIDE
    }

    /// How the boards of a plain game split, if they start with symbols of `present`.
    pub(super) fn locality(&self, present: Class) -> Result<Locality, Obstacle> {
        let (alphabet, fixed) = (&self.alphabet, self.fixed());
        let absent = alphabet.codes(!present & !OUTSIDE).map(|code| 1 << code);
        let markers: Class = absent.filter(|&it| !self.may_raise(Measure::Count(it))).sum();
        let is_marked =
            |it: &Stencil| it.cells().iter().any(|it| alphabet.class(it) & !markers == 0);
        if !self.steps[2..].iter().flatten().all(|(stencil, _)| is_marked(stencil)) {
            return Err(Obstacle::Unmarked);
        }
        let mut stencils: Vec<&Stencil> = self.stencils().collect();
        // The links of short stencils often serve the long ones.
        stencils.sort_by_key(|stencil| stencil.cells().len());
        let (mut links, mut inert) = (IndexSet::new(), fixed);
        for stencil in stencils {
            let (core, rest): (Vec<&Cell>, _) =
                stencil.cells().iter().partition(|cell| alphabet.class(cell) & fixed == 0);
            let core: Vec<Offset> = core.iter().map(|cell| cell.at).collect();
            connect(&core, &mut links)?;
            for cell in rest {
                if !links.iter().any(|&link| core.binary_search(&between(link, cell.at)).is_ok()) {
                    add_shortest(core.iter().map(|&at| between(at, cell.at)), &mut links);
                }
                let class = alphabet.class(cell);
                inert &= if class & OUTSIDE == 0 { !class } else { class };
            }
        }
        let markers = if self.steps.len() > 2 { markers } else { 0 };
        let mut written = self.stencils().flat_map(Stencil::cells).filter_map(|cell| cell.writes);
        let can_separate = written.any(|code| fixed >> code & 1 == 1);
        let reads_edge =
            self.stencils().flat_map(Stencil::cells).any(|it| alphabet.class(it) & OUTSIDE != 0);
        Ok(Locality { fixed, inert, markers, can_separate, reads_edge, links })
    }
}

/// Adds links until they connect `core`, which is sorted.
fn connect(core: &[Offset], links: &mut IndexSet<Offset>) -> Result<(), Obstacle> {
    let mut reached = IndexSet::from([*core.first().ok_or(Obstacle::NoCore)?]);
    while reached.len() < core.len() {
        let mut next = 0;
        while let Some(&from) = reached.get_index(next) {
            let near = links.iter().map(|&link| between(link, from));
            reached.extend(near.filter(|at| core.binary_search(at).is_ok()));
            next += 1;
        }
        let unreached = core.iter().filter(|&at| !reached.contains(at));
        add_shortest(
            unreached.flat_map(|&to| reached.iter().map(move |&at| between(at, to))),
            links,
        );
    }
    Ok(())
}

/// Adds the shortest of `offsets`, both ways.
fn add_shortest(offsets: impl Iterator<Item = Offset>, links: &mut IndexSet<Offset>) {
    let shortest = offsets.min_by_key(|[rows, cols]| rows.unsigned_abs() + cols.unsigned_abs());
    links.extend(shortest.into_iter().flat_map(|link| [link, between(link, [0, 0])]));
}
