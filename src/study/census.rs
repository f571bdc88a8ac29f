//! Every position, solved.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::roll::{Roll, Row};
use super::{NamedMove, Question, Subject};
use crate::base::{Budget, Cluster, Crew, Error, ErrorKind, Result};
use crate::game::{Game, Notation, Packable, Packing, Play, Player, Scenic};
use crate::rules::{Job, Loaded};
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
    census_among(&Cluster::default(), game, question, files, budget)
}

/// Does what [`census`] does, with each process holding its share of the positions. All must call it, and all get
/// the report. The leader writes the files.
pub fn census_among(
    cluster: &Cluster,
    game: &Loaded,
    question: &Question,
    files: &Files,
    budget: &Budget,
) -> Result<CensusReport> {
    let list = files.list.as_deref().filter(|_| cluster.is_leader());
    let roll = cluster
        .agree(list.map(|it| Roll::new(it, files.save.as_deref(), files.force)).transpose())?;
    let vault =
        files.save.as_ref().map(|it| Vault::open(it, files.force, cluster, budget)).transpose();
    let vault = vault.or_else(|error| cluster.agree(Err(error)))?;
    let (is_listed, roll) = (files.list.is_some(), roll.as_ref());
    let count =
        Count { loaded: game, question, vault: vault.as_ref(), is_listed, roll, cluster, budget };
    let report = cluster.agree(count.until_it_fits());
    match vault {
        Some(vault) => vault.close(report),
        None => report,
    }
}

#[derive(Clone)]
struct Count<'a> {
    loaded: &'a Loaded,
    question: &'a Question,
    vault: Option<&'a Vault>,
    is_listed: bool,
    roll: Option<&'a Roll<'a>>,
    cluster: &'a Cluster,
    budget: &'a Budget,
}

impl Job for Count<'_> {
    /// Or what every process must learn before it begins again.
    type Output = Result<CensusReport, Vec<u8>>;

    fn begin<G: Scenic>(self, game: &Arc<G>, position: &G::Position) -> Result<Self::Output> {
        let report = self.run(&**game, position);
        let is_outgrown = report.as_ref().is_err_and(|it| it.kind() == ErrorKind::Outgrown);
        let lesson = is_outgrown.then(|| game.lesson()).flatten();
        self.cluster.agree_or_learn(report, (ErrorKind::Outgrown, lesson))
    }
}

impl Count<'_> {
    fn until_it_fits(&self) -> Result<CensusReport> {
        let earlier = self.vault.map(Vault::plan).transpose()?.flatten().map(|it| it.origin);
        let digest = earlier.is_some().then(|| self.loaded.identity()).transpose()?.map(|it| it.1);
        let learned = earlier.filter(|it| Some(it.digest) == digest).map(|it| it.learned);
        let mut learned = self.cluster.gather(&learned.unwrap_or_default())?.swap_remove(0);
        loop {
            match self.loaded.run_with(&self.question.at, &learned, self.clone())? {
                Ok(report) => return Ok(report),
                Err(lesson) => learned = lesson,
            }
        }
    }

    fn run<G: Notation + Packable>(
        &self,
        game: &G,
        position: &G::Position,
    ) -> Result<CensusReport> {
        let Self { loaded, question, vault, is_listed, roll, cluster, budget } = *self;
        let (first, play) = (question.first, question.play.unwrap_or_default());
        let (subject, packing) = (Subject::new(loaded, game, position), game.packing(position)?);
        let (title, digest) = if vault.is_some() { loaded.identity()? } else { Default::default() };
        let (at, learned) = (question.at.clone(), game.learned());
        let origin = Origin { title, digest, at, position: subject.position.clone(), learned };
        let take = |saving| {
            Census::take_into(
                (game, &packing),
                (position, first),
                play,
                saving,
                Crew::among(cluster, budget),
            )
        };

        let mut census = take((origin, vault))?;
        if is_listed {
            if !census.is_whole() {
                census = take((Origin::default(), None))?;
            }
            let rows = |row: &mut Row<'_>| {
                census.for_each(|position, mover, standing| {
                    row(&game.show(position), mover, standing)
                })
            };
            roll.map_or_else(|| rows(&mut |_, _, _| Ok(())), |it| it.write(game.traits(), &rows))?;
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
