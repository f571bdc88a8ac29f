//! Every position, solved.

use std::path::PathBuf;

use serde::Serialize;

use super::roll::Roll;
use super::{NamedMove, Question, Subject};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::game::{Game, Notation, Packable, Packing, Play, Player};
use crate::rules::{Loaded, Task};
use crate::solve::census::{Census, Counts, Origin, Standing, Vault};

/// A perfect game is reported up to so many moves.
const LONGEST_REPORTED: usize = 1000;

/// The files that a [`census`] writes. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// A database for [`look_up`](super::look_up). A run that was stopped goes on where it was.
    pub save: Option<PathBuf>,
    /// Whether the database and the list may replace another file.
    pub force: bool,
    /// A table of every position and its result, as CSV.
    pub list: Option<PathBuf>,
}

/// The answer of [`census`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CensusReport {
    /// The game and its start.
    #[serde(flatten)]
    pub subject: Subject,
    /// Who moves first.
    pub first: Player,
    /// The convention.
    pub play: Play,
    /// The result of the start, for its mover.
    #[serde(flatten)]
    pub start: Standing,
    /// How many positions have each result.
    #[serde(flatten)]
    pub counts: Counts,
    /// A longest perfect game, unless no position is won or lost. With scores, one from the start.
    pub longest: Option<PerfectGame>,
}

/// A game in which the winner hurries and the loser stalls, or both play for the best margin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PerfectGame {
    /// The position at which it begins.
    pub from: String,
    /// Who moves there.
    pub first: Player,
    /// Its result for that player.
    #[serde(flatten)]
    pub standing: Standing,
    /// Its moves, up to 1,000.
    pub moves: Vec<Turn>,
    /// Whether those are all.
    pub complete: bool,
}

/// A move and its maker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Turn {
    /// Who makes it. In an impartial game this only tells the two players apart.
    pub by: Player,
    /// The move.
    #[serde(flatten)]
    pub made: NamedMove,
}

/// Solves every position that play reaches, in normal play unless the question says otherwise.
pub fn census(
    game: &Loaded,
    question: &Question,
    files: &Files,
    budget: &Budget,
) -> Result<CensusReport> {
    let roll = files
        .list
        .as_deref()
        .map(|it| Roll::new(it, files.save.as_deref(), files.force))
        .transpose()?;
    let count = Count { loaded: game, question, vault: None, roll: roll.as_ref(), budget };
    let Some(path) = &files.save else { return game.run(&question.at, count) };
    let vault = Vault::open(path, files.force, budget)?;
    let report = vault.plan().and_then(|plan| {
        let digest = game.identity()?.1;
        let earlier = plan.map(|it| it.origin).filter(|it| it.digest == digest);
        let learned = earlier.map(|it| it.learned).unwrap_or_default();
        game.run_with(&question.at, &learned, Count { vault: Some(&vault), ..count })
    });
    vault.close(report)
}

#[derive(Clone)]
struct Count<'a> {
    loaded: &'a Loaded,
    question: &'a Question,
    vault: Option<&'a Vault>,
    roll: Option<&'a Roll<'a>>,
    budget: &'a Budget,
}

impl Task for Count<'_> {
    type Output = CensusReport;

    fn run<G: Notation + Packable>(self, game: &G, position: &G::Position) -> Result<CensusReport> {
        let Self { loaded, question, vault, roll, budget } = self;
        let (first, play) = (question.first, question.play.unwrap_or_default());
        let (subject, packing) = (Subject::new(loaded, game, position), game.packing(position)?);
        let (title, digest) = if vault.is_some() { loaded.identity()? } else { Default::default() };
        let (at, learned) = (question.at.clone(), game.learned());
        let origin = Origin { title, digest, at, position: subject.position.clone(), learned };
        let take =
            |saving| Census::take_into((game, &packing), (position, first), play, saving, budget);

        let mut census = take((origin, vault))?;
        if let Some(roll) = roll {
            if !census.is_whole() {
                census = take((Origin::default(), None))?;
            }
            roll.write(game.traits(), &|row| {
                census.for_each(|position, mover, standing| {
                    row(&game.show(position), mover, standing)
                })
            })?;
        }
        let start = census.standing(position, first)?.ok_or_else(incomplete)?;
        let longest = census.farthest()?.map(|(from, mover)| {
            perfect_game(game, &mut census, from, if subject.impartial { first } else { mover })
        });
        let longest = longest.transpose()?;
        Ok(CensusReport { subject, first, play, start, counts: census.counts(), longest })
    }
}

fn perfect_game<G: Notation, P: Packing<Position = <G as Game>::Position>>(
    game: &G,
    census: &mut Census<'_, G, P>,
    mut at: G::Position,
    first: Player,
) -> Result<PerfectGame> {
    let standing = census.standing(&at, first)?.ok_or_else(incomplete)?;
    let mut perfect =
        PerfectGame { from: game.show(&at), first, standing, moves: Vec::new(), complete: true };
    let mut by = first;
    while let Some(best) = census.best(&at, by)? {
        if perfect.moves.len() == LONGEST_REPORTED {
            perfect.complete = false;
            break;
        }
        perfect.moves.push(Turn { by, made: NamedMove::new(game, (&at, by), &best) });
        (at, by) = (best.to, best.effect.next(by));
    }
    Ok(perfect)
}

fn incomplete() -> Error {
    Error::new(ErrorKind::Breach, "the census lacks a position that play reaches")
}
