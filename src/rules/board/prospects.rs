//! A guess at how a board stands, by which the search orders its moves.

use super::bits::Bits;
use super::frame::{Frame, Shift, union};
use super::matcher::{Test, anchored};
use super::rewriter::Rewriter;
use super::ruleset::Ruleset;
use super::stencil::Code;
use crate::game::{Ending, Player};

/// More stencils than this would take longer to weigh than to search.
const MOST_WEIGHED: usize = 32;

/// What a pattern that lacks at most one, two and three cells adds, where a move adds 1.
const WEIGHTS: [u32; 3] = [8, 2, 1];

/// Each player's moves, and the winning patterns that they may yet complete. As in the potential of
/// Erdős and Selfridge, each cell that a pattern lacks divides its weight.
pub(super) struct Prospects<const M: usize> {
    /// For each player, the cells of each stencil that wins.
    wins: [Vec<Vec<(Test<M>, Shift<M>)>>; 2],
    live: Vec<Code>,
}

impl<const M: usize> Prospects<M> {
    pub(super) fn new<const N: usize>(rules: &Ruleset, frame: &Frame<N, M>) -> Self {
        let alphabet = &rules.alphabet;
        let wins = [Ending::LeftWins, Ending::RightWins].map(|result| {
            let ends = rules.ends.iter().filter(|end| end.result == result && !end.absent);
            let stencils = ends.flat_map(|end| &end.stencils).take(MOST_WEIGHED);
            let cell = |cell| (Test::new(&cell, frame, alphabet), frame.shift(cell.at));
            stencils.map(|it| anchored(it, alphabet, 0).into_iter().map(cell).collect()).collect()
        });
        Self { wins, live: alphabet.codes(!rules.fixed()).collect() }
    }

    #[inline]
    pub(super) fn of<const N: usize>(
        &self,
        rewriter: &Rewriter<N, M>,
        masks: &[Bits<M>],
        player: Player,
    ) -> u32 {
        let mut total = 0;
        rewriter.steps[player as usize]
            .matcher
            .for_each(masks, |_, anchors| total += anchors.count());
        for cells in &self.wins[player as usize] {
            // The places that are still open, and those of them that lack at most 1, 2 and 3 cells.
            let (live, mut open, mut lacking) =
                (union(masks, &self.live), !Bits::NONE, [!Bits::NONE; 4]);
            for (test, shift) in cells {
                let held = test.passed(masks);
                open &= held | shift.to(live);
                let [none, one, two, three] = lacking;
                lacking = [none & held, one & held | none, two & held | one, three & held | two];
            }
            total += lacking[1..]
                .iter()
                .zip(WEIGHTS)
                .map(|(&it, weight)| weight * (it & open).count())
                .sum::<u32>();
        }
        total
    }
}
