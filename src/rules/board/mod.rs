//! The kind `Board`: moves drawn as pictures.
//!
//! A `picture` is read into a `pattern`, which is laid out as `stencil`s for the boards of a run. The
//! `theory` of that `ruleset` is its `symmetry`, `locality` and `termination`. An `engine` compiles
//! them all to operations on `bits`.

#![allow(clippy::inline_always, reason = "a call costs as much as the few operations on bits do")]
#![allow(clippy::trivially_copy_pass_by_ref, reason = "cells come from iterators over slices")]

mod bits;
mod engine;
mod frame;
mod future;
mod game;
mod grid;
mod images;
mod lanes;
mod locality;
mod matcher;
mod packing;
mod pattern;
mod picture;
mod prospects;
mod regions;
mod rewriter;
mod ruleset;
mod stencil;
mod symmetry;
mod termination;
mod theory;
mod tiling;
mod turn;

use std::sync::Arc;

use game::BoardGame;
use grid::{Grid, MOST_CELLS};
use indexmap::IndexSet;
use pattern::Pattern;
use picture::Picture;
pub use theory::Derived;
use theory::Theory;

use super::loaded::{self, AnyGame, Job, Loaded};
use super::loader::Loader;
use super::schema;
use crate::base::{Budget, Error, Result, Source};
use crate::expr::Scope;
use crate::game::{Ending, Player, terms};

/// With the three other symbols, a code has at most seven bits.
const MOST_PIECES: usize = 125;

/// Who may make it, if not both players, and its steps.
type Move = (Option<Player>, Vec<Pattern>);

/// Its pattern, whether it holds where that is absent, and its result.
type End = (Pattern, bool, Ending);

/// Board rules that have been checked, and are compiled for the boards of each run.
pub(super) struct Rules {
    start: Grid,
    pieces: IndexSet<char>,
    moves: Vec<Move>,
    ends: Vec<End>,
    stuck: Ending,
    scope: Scope,
    budget: Budget,
}

pub(super) fn load(rules: &schema::Board, loader: &Loader<'_>) -> Result<Loaded> {
    let moves = rules.moves.iter().map(|it| Ok((it.by.only(), steps(it, loader)?)));
    let moves = moves.collect::<Result<Vec<_>>>()?;
    let ends = rules.ends.iter().map(|end| {
        let pattern =
            Pattern::new((&end.pattern, None), end.along.as_ref(), end.mirror.as_ref(), loader)?;
        Ok((pattern, loader.flag(end.absent.as_ref())?, end.result))
    });
    let ends = ends.collect::<Result<Vec<_>>>()?;

    let given = loader.definition.written(&rules.start);
    let picture = pattern::read(given, loader)?;
    let symbols = picture
        .atoms()
        .flat_map(|it| it.symbols.chars())
        .chain(patterns(&moves, &ends).flat_map(Pattern::symbols));
    let pieces: IndexSet<char> = symbols.filter(|it| it.is_alphanumeric()).collect();
    if pieces.len() > MOST_PIECES {
        let message = format!("the game has more kinds of piece than the limit of {MOST_PIECES}");
        return Err(given.blame(Error::input(message).help("use fewer letters and digits")));
    }
    let mut start = Grid::new(&picture, &pieces).map_err(|error| given.blame(error))?;
    if let Some(size) = rules.size.as_ref().map(|size| loader.definition.written(size)) {
        start =
            size.value_as(&loader.scope, |size| start.tiled(rows_and_cols(&size.integers()?)?))?;
    }
    let (scope, budget) = (loader.scope.clone(), loader.budget.clone());
    let rules = Rules { start, pieces, moves, ends, stuck: rules.stuck, scope, budget };
    let game = AnyGame::Board(rules.into());
    Ok(loader.finish(game, None))
}

fn patterns<'a>(moves: &'a [Move], ends: &'a [End]) -> impl Iterator<Item = &'a Pattern> {
    moves.iter().flat_map(|(_, steps)| steps).chain(ends.iter().map(|(pattern, ..)| pattern))
}

fn steps(written: &schema::BoardMove, loader: &Loader<'_>) -> Result<Vec<Pattern>> {
    let later = std::iter::successors(written.then.as_deref(), |step| step.then.as_deref());
    let first = (&written.from, &written.to, &written.along, &written.mirror);
    let steps =
        [first].into_iter().chain(later.map(|it| (&it.from, &it.to, &it.along, &it.mirror)));
    steps
        .map(|(from, to, along, mirror)| {
            Pattern::new((from, Some(to)), along.as_ref(), mirror.as_ref(), loader)
        })
        .collect()
}

fn rows_and_cols(size: &[i64]) -> Result<[usize; 2]> {
    let sides = size.iter().map(|&side| usize::try_from(side).ok()).collect::<Option<Vec<_>>>();
    sides.and_then(|sides| sides.try_into().ok()).ok_or_else(|| {
        Error::input(format!("a board cannot have the size {size:?}"))
            .help("give `(rows, cols)`, neither of them negative")
    })
}

impl Rules {
    /// Picks the narrowest position that holds every board of the run, and dispatches on it once.
    pub(super) fn run<T: Job>(self: &Arc<Self>, at: &[String], task: T) -> Result<T::Output> {
        let terms = at.iter().flat_map(|text| terms(text));
        let mut boards = terms.map(|text| self.typed(text)).collect::<Result<Vec<_>>>()?;
        if boards.is_empty() {
            boards.push(self.start.clone());
        }
        let theory = Arc::new(Theory::new(self, boards)?);
        let size = theory.rules.size;
        let cells = size[0] * size[1];
        match (cells * theory.rules.alphabet.planes(), cells) {
            (..=64, _) => self.play::<1, 1, 0, T>(&theory, &[size], at, task),
            (..=128, ..=64) => self.play::<2, 1, 0, T>(&theory, &[size], at, task),
            (..=256, ..=128) => self.play::<4, 2, 0, T>(&theory, &[size], at, task),
            (..=512, ..=MOST_CELLS) => self.play::<8, 4, 0, T>(&theory, &[size], at, task),
            _ => {
                // A tall board and a wide one may have no frame in common.
                let sizes: IndexSet<_> =
                    theory.boards.iter().map(|it| [it.rows, it.cols]).collect();
                self.play::<32, 4, 1, T>(&theory, &Vec::from_iter(sizes), at, task)
            }
        }
    }

    pub(super) fn derived(&self) -> Result<Derived> {
        Ok(Theory::new(self, vec![self.start.clone()])?.derived())
    }

    fn play<const N: usize, const M: usize, const F: usize, T: Job>(
        self: &Arc<Self>,
        theory: &Arc<Theory>,
        frames: &[[usize; 2]],
        at: &[String],
        task: T,
    ) -> Result<T::Output> {
        let game = Arc::new(BoardGame::<N, M, F>::new(self.clone(), theory.clone(), frames));
        loaded::run(&game, || game.pack(&self.start), at, task)
    }

    /// The piece that each player's own moves name first, if the two differ.
    fn sides(&self) -> [Option<char>; 2] {
        let [left, right] = Player::BOTH.map(|player| {
            let own = self.moves.iter().filter(|(by, _)| *by == Some(player));
            own.flat_map(|(_, steps)| steps)
                .flat_map(Pattern::symbols)
                .find(|it| it.is_alphanumeric())
        });
        if left == right { [None; 2] } else { [left, right] }
    }

    fn typed(&self, text: &str) -> Result<Grid> {
        if let Some(grid) = Grid::plain(text, &self.pieces) {
            return Ok(grid);
        }
        let source = Arc::new(Source::new("--at", text));
        let picture =
            Picture::parse(&source, &text.char_indices().collect::<Vec<_>>(), &self.scope)?;
        Grid::new(&picture, &self.pieces)
    }
}
