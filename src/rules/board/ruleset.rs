//! A definition's rules as stencils, for the boards of one run.

use indexmap::IndexSet;

use super::grid::{BEYOND, EMPTY, Grid, WALL};
use super::pattern::Pattern;
use super::stencil::{Alphabet, Cutter, Stencil};
use super::{Rules, patterns};
use crate::base::{Pace, Result};
use crate::game::{Ending, Player};

/// The ways to make one step of a turn, each with the number of the step that must follow.
pub(super) type Step = IndexSet<(Stencil, Option<usize>)>;

pub(super) struct End {
    pub(super) stencils: IndexSet<Stencil>,
    pub(super) absent: bool,
    pub(super) result: Ending,
}

pub(super) struct Ruleset {
    pub(super) alphabet: Alphabet,
    /// The most rows and the most columns of any board.
    pub(super) size: [usize; 2],
    /// Left's first step, Right's, and then those that follow others.
    pub(super) steps: Vec<Step>,
    pub(super) ends: Vec<End>,
}

impl Ruleset {
    pub(super) fn new(rules: &Rules, boards: &[Grid]) -> Result<Self> {
        let size =
            boards.iter().fold([0, 0], |[rows, cols], it| [it.rows.max(rows), it.cols.max(cols)]);
        let mut alphabet = alphabet(rules, boards, size);
        let pace = Pace::new(&rules.budget);
        let mut cutter = Cutter { alphabet: &mut alphabet, size, pace, laid: 0 };

        let mut steps = vec![Step::new(); 2];
        for (by, turn) in &rules.moves {
            let mut next = None;
            for pattern in turn[1..].iter().rev() {
                steps.push(cutter.stencils(pattern)?.into_iter().map(|it| (it, next)).collect());
                next = Some(steps.len() - 1);
            }
            let first = cutter.stencils(&turn[0])?;
            for player in Player::BOTH.into_iter().filter(|&it| by.is_none_or(|by| by == it)) {
                steps[player as usize].extend(first.iter().map(|it| (it.clone(), next)));
            }
        }
        let mut ends: Vec<End> = Vec::new();
        for &(ref pattern, absent, result) in &rules.ends {
            let stencils = cutter.stencils(pattern)?;
            match ends.last_mut() {
                // Together they may have a symmetry that each lacks.
                Some(last) if !last.absent && !absent && last.result == result => {
                    last.stencils.extend(stencils);
                }
                _ => ends.push(End { stencils, absent, result }),
            }
        }
        Ok(Self { alphabet, size, steps, ends })
    }

    /// The stencils of every step.
    pub(super) fn stencils(&self) -> impl Iterator<Item = &Stencil> {
        self.steps.iter().flatten().map(|(stencil, _)| stencil)
    }
}

/// The fewer the symbols, the fewer the planes. So walls get a code only if there can be any, and
/// share that of the edge if nothing reads either and the frame alone gives a board's size.
fn alphabet(rules: &Rules, boards: &[Grid], size: [usize; 2]) -> Alphabet {
    let patterns = || patterns(&rules.moves, &rules.ends);
    let has_walls = boards.iter().any(|board| board.cells.contains(&WALL))
        || patterns().flat_map(Pattern::written).any(|symbol| symbol == WALL);
    let is_walled = boards.iter().all(|board| [board.rows, board.cols] == size)
        && patterns()
            .flat_map(|it| it.from.atoms())
            .all(|it| !it.allows(WALL) && !it.allows(BEYOND));
    let symbols =
        [if is_walled { WALL } else { BEYOND }, EMPTY].into_iter().chain(has_walls.then_some(WALL));
    Alphabet::new(symbols.chain(rules.pieces.iter().copied()).collect())
}
