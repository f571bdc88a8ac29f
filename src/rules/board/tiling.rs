//! Counting moves in a game of tiles, where each move uses up every cell that it reads.
//!
//! Moves then only vanish. A player sets aside tiles that do not overlap. Those that no tile of the
//! opponent's meets are *safe*; of the *vulnerable* rest, a fixed share can be played before the
//! opponent spoils them. The opponent's moves are bounded by the cells that this leaves.

use super::bits::Bits;
use super::frame::{Frame, Shift};
use super::ruleset::Ruleset;
use super::stencil::{Stencil, between};
use crate::game::Player;

/// More shapes or cells than this would take longer to count than to search.
const MOST_CELLS: usize = 32;

struct Tile<const M: usize> {
    /// The class of each cell and the way to it from the first, in reading order.
    cells: Vec<(usize, Shift<M>)>,
    /// The ways from a tile to each later one that overlaps it.
    overlaps: Vec<Shift<M>>,
}

impl<const M: usize> Tile<M> {
    fn new<const N: usize>(stencil: &Stencil, frame: &Frame<N, M>) -> Self {
        let cells = stencil.cells();
        let pairs =
            cells.iter().flat_map(|one| cells.iter().map(|other| between(one.at, other.at)));
        let mut overlaps: Vec<_> = pairs.filter(|&offset| offset > [0, 0]).collect();
        overlaps.sort_unstable();
        overlaps.dedup();
        Self {
            cells: cells.iter().map(|cell| (cell.reads.into(), frame.shift(cell.at))).collect(),
            overlaps: overlaps.into_iter().map(|offset| frame.shift(offset)).collect(),
        }
    }

    /// The places where it can be played on cells of `within`.
    #[inline]
    fn places(&self, masks: &[Bits<M>], within: Bits<M>) -> Bits<M> {
        self.cells.iter().fold(within, |places, (class, to)| places & to.to(masks[*class] & within))
    }

    #[inline]
    fn cover(&self, places: Bits<M>) -> Bits<M> {
        self.cells.iter().fold(Bits::NONE, |cover, (_, to)| cover | places.up(to.places))
    }

    /// Those of `places` at which it has a cell in `cells`.
    #[inline]
    fn meeting(&self, places: Bits<M>, cells: Bits<M>) -> Bits<M> {
        places & self.cells.iter().fold(Bits::NONE, |met, (_, to)| met | cells.down(to.places))
    }

    /// Takes places in reading order, and drops those that meet the cells that `spent` gives for them.
    #[inline]
    fn greedily(&self, mut places: Bits<M>, spent: impl Fn(Bits<M>) -> Bits<M>) -> Bits<M> {
        let mut taken = Bits::NONE;
        while !places.is_empty() {
            let firsts = self.overlaps.iter().fold(places, |firsts, to| firsts & !to.of(places));
            taken |= firsts;
            places ^= self.meeting(places, spent(firsts));
        }
        taken
    }

    /// Places on cells of `within` that do not overlap.
    #[inline]
    fn pack(&self, masks: &[Bits<M>], within: Bits<M>) -> Bits<M> {
        self.greedily(self.places(masks, within), |places| self.cover(places))
    }

    /// A bound on how many of `places` can be played: a number of cells that meet them all.
    #[inline]
    fn most(&self, places: Bits<M>) -> u32 {
        let last = self.cells.last().map_or(0, |(_, to)| to.places);
        self.greedily(places, |places| places.up(last)).count()
    }
}

/// Each player's tiles.
pub(super) struct Tiling<const M: usize>([Vec<Tile<M>>; 2]);

impl<const M: usize> Tiling<M> {
    /// Unless the rules are not those of a game of tiles. They must be plain, with no `ends`.
    pub(super) fn new<const N: usize>(rules: &Ruleset, frame: &Frame<N, M>) -> Option<Self> {
        let (fixed, cells) = (rules.fixed(), || rules.stencils().flat_map(Stencil::cells));
        let is_tiling = rules.steps.len() == 2
            && cells().count() <= MOST_CELLS
            && cells().all(|cell| {
                rules.alphabet.class(cell) & fixed == 0
                    && cell.writes.is_some_and(|code| fixed >> code & 1 == 1)
            });
        let tiles =
            |step: usize| rules.steps[step].iter().map(|(it, _)| Tile::new(it, frame)).collect();
        is_tiling.then(|| Self([0, 1].map(tiles)))
    }

    /// The player's moves that are sure, less the most that the opponent can make: if the player
    /// moves first, not counting that move, and if second.
    #[inline]
    pub(super) fn surplus(&self, masks: &[Bits<M>], player: Player) -> [i32; 2] {
        let (own, other) = (&self.0[player as usize], &self.0[player.opponent() as usize]);
        let exposed = reach(other, masks);
        let most: u32 = other.iter().map(|tile| tile.most(tile.places(masks, !Bits::NONE))).sum();
        let (mut free, mut safe) = (!Bits::NONE, 0);
        for tile in own {
            let places = tile.pack(masks, free & !exposed);
            (free, safe) = (free & !tile.cover(places), safe + places.count());
        }
        let (mut vulnerable, mut reserved) = ([Bits::NONE; MOST_CELLS / 4], Bits::NONE);
        for (tile, places) in own.iter().zip(&mut vulnerable) {
            *places = tile.pack(masks, free & !reserved);
            reserved |= tile.cover(*places);
        }
        // The reserved cells of the opponent's tiles that have two or more.
        let crowded = other.iter().fold(Bits::NONE, |crowded, tile| {
            let (mut once, mut twice) = (Bits::NONE, Bits::NONE);
            for met in tile.cells.iter().map(|(_, to)| to.to(reserved)) {
                (once, twice) = (once | met, twice | once & met);
            }
            crowded | tile.cover(twice & tile.places(masks, !Bits::NONE))
        });
        let (mut all, mut huddled, mut sheltered) = (0, 0, 0);
        for (tile, &places) in own.iter().zip(&vulnerable) {
            all += places.count();
            huddled += tile.meeting(places, crowded).count();
            sheltered += tile.meeting(places, !exposed).count();
        }
        let ([least_own, _], [least, greatest], exposed) =
            (sizes(own), sizes(other), exposed.count());
        let lead = |played: u32| {
            // A vulnerable tile has an exposed cell, and unless it is sheltered has no other kind.
            let left = exposed - (least_own * played - (least_own - 1) * sheltered.min(played));
            (safe + played).cast_signed() - most.min(left / least).cast_signed()
        };
        // One move spoils a lone tile, or as many huddled ones as it has cells. Those are played first.
        let played = |lone: u32, huddled: u32| {
            huddled / (greatest + 1)
                + u32::midpoint(lone, u32::from(!huddled.is_multiple_of(greatest + 1)))
        };
        let first = match (all - huddled, huddled) {
            (0, 0) => 0,
            (lone, 0) => 1 + played(lone - 1, 0),
            (lone, huddled) => 1 + played(lone, huddled - 1),
        };
        let second = lead(played(all - huddled, huddled));
        [lead(first) - 1, second]
    }

    /// How hard a board of an impartial game looks. One with many dead ends soon falls apart.
    #[inline]
    pub(super) fn breadth(&self, masks: &[Bits<M>]) -> u32 {
        let (mut moves, [mut once, mut twice, mut thrice]) = (0, [Bits::NONE; 3]);
        for tile in &self.0[0] {
            let places = tile.places(masks, !Bits::NONE);
            moves += places.count();
            for cells in tile.cells.iter().map(|(_, to)| places.up(to.places)) {
                (once, twice, thrice) =
                    (once | cells, twice | once & cells, thrice | twice & cells);
            }
        }
        4 * moves + once.count() + 3 * twice.count() - thrice.count()
    }

    /// Whether any tile of an impartial game meets its own `image`.
    pub(super) fn any_meets(&self, masks: &[Bits<M>], image: impl Fn(Bits<M>) -> Bits<M>) -> bool {
        self.0[0].iter().any(|tile| {
            let mut covers =
                tile.places(masks, !Bits::NONE).ones().map(|it| tile.cover(Bits::only(it)));
            covers.any(|cover| !(cover & image(cover)).is_empty())
        })
    }

    /// The player's moves that can all be made, and again those of them that are safe.
    #[inline]
    pub(super) fn reserve(&self, masks: &[Bits<M>], player: Player) -> u32 {
        let (own, other) = (&self.0[player as usize], &self.0[player.opponent() as usize]);
        let exposed = reach(other, masks);
        let count = |tile: &Tile<M>| {
            tile.pack(masks, !Bits::NONE).count() + tile.pack(masks, !exposed).count()
        };
        own.iter().map(count).sum()
    }
}

/// The cells on which any of `tiles` can be played.
#[inline]
fn reach<const M: usize>(tiles: &[Tile<M>], masks: &[Bits<M>]) -> Bits<M> {
    tiles.iter().fold(Bits::NONE, |cells, tile| cells | tile.cover(tile.places(masks, !Bits::NONE)))
}

/// The fewest and the most cells in any of `tiles`.
#[inline]
fn sizes<const M: usize>(tiles: &[Tile<M>]) -> [u32; 2] {
    let sizes = || tiles.iter().flat_map(|tile| u32::try_from(tile.cells.len()));
    [sizes().min().unwrap_or(1), sizes().max().unwrap_or(1)]
}
