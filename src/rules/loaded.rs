//! A loaded game of any kind.

use std::path::Path;
use std::sync::Arc;

use super::board::{self, Derived};
use super::custom::Program;
use super::family::{Alike, Family, FamilyTask};
use super::graph::TokenGame;
use super::heaps::{self, HeapGame, Heaps};
use super::identity::Identity;
use super::schema;
use super::words::{Prefixes, Substrings, WordCount};
use crate::base::{Budget, Result};
use crate::game::{Notation, Packable, Scenic, Sum, terms};

/// A game built from a [`Definition`](crate::Definition).
///
/// The functions of [`study`](crate::study) answer the usual questions about it, and
/// [`run`](Self::run) gives any other code the [`Game`](crate::Game) itself. Clones share their rules.
#[derive(Clone)]
pub struct Loaded {
    pub(super) name: String,
    pub(super) game: AnyGame,
    pub(super) words: Option<WordCount>,
    pub(super) identity: Arc<Identity>,
}

#[derive(Clone)]
pub(super) enum AnyGame {
    Prefixes(Arc<Prefixes>),
    Substrings(Arc<Substrings>),
    /// A graph from a file may lack the start, which matters only if play begins there.
    Graph(Arc<TokenGame>, Result<u32>),
    Heaps(heaps::Rule, Heaps),
    Board(Arc<board::Rules>),
    Custom(Arc<Program>),
}

/// Work to do on a game whose type is known only once it is loaded.
///
/// The work is compiled for each kind, so nothing is dispatched per move.
/// It is run again if it fails with [`ErrorKind::Outgrown`](crate::ErrorKind::Outgrown).
pub trait Task: Clone {
    /// What the work gives.
    type Output;

    /// Does the work from `position`.
    fn run<G: Notation + Packable>(self, game: &G, position: &G::Position) -> Result<Self::Output>;
}

/// A [`Task`] that may keep the game.
pub(crate) trait Job: Clone {
    type Output;

    fn begin<G: Scenic>(self, game: &Arc<G>, position: &G::Position) -> Result<Self::Output>;
}

impl<T: Task> Job for T {
    type Output = T::Output;

    fn begin<G: Scenic>(self, game: &Arc<G>, position: &G::Position) -> Result<T::Output> {
        self.run(&**game, position)
    }
}

impl Loaded {
    /// The game's title.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// For a word game, how many words were read and kept.
    pub fn words(&self) -> Option<WordCount> {
        self.words
    }

    /// Runs `task` from the start if `at` is empty, and otherwise from the sum of those positions.
    pub fn run<T: Task>(&self, at: &[String], task: T) -> Result<T::Output> {
        self.run_with(at, &[], task)
    }

    /// The same, beginning with what an earlier run has [learned](Packable::learned).
    pub(crate) fn run_with<T: Job>(
        &self,
        at: &[String],
        learned: &[u8],
        task: T,
    ) -> Result<T::Output> {
        match &self.game {
            AnyGame::Prefixes(game) => run(game, || Ok(game.start()), at, task),
            AnyGame::Substrings(game) => run(game, || Ok(Substrings::START), at, task),
            AnyGame::Graph(game, start) => run(game, || start.clone(), at, task),
            AnyGame::Heaps(rule, start) => {
                run(&rule.game(start, at)?, || Ok(start.clone()), at, task)
            }
            AnyGame::Board(rules) => rules.run(at, task),
            AnyGame::Custom(program) => program.run(at, learned, &task),
        }
    }

    /// Runs `task` on the starts that some rows give or, if they vary nothing, as [`run`](Self::run) does.
    pub(crate) fn run_family(
        &self,
        at: &[String],
        family: Family<'_>,
        task: impl FamilyTask,
    ) -> Result<()> {
        let definition =
            self.identity.definition.as_ref().filter(|_| !family.slots.names.is_empty());
        match (&self.game, definition.map(|it| (it, &it.game.rules))) {
            (AnyGame::Heaps(rule, _), Some((definition, schema::Rules::Heaps(rules)))) => {
                rule.run_family((definition, rules), family, &task)
            }
            (AnyGame::Custom(program), Some(_)) => program.run_family(family, &task),
            _ => self.run(at, Alike(task, family.slots.stride)),
        }
    }

    /// The word lists and graphs that it has read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.identity.files.iter().map(|(path, _)| path.as_path())
    }

    /// Its title with its settings, and a hash of all that makes its rules.
    pub(crate) fn identity(&self) -> Result<(String, [u8; 16])> {
        self.identity.describe()
    }

    /// For a board game, what follows from its pictures.
    pub fn derived(&self) -> Result<Option<Derived>> {
        match &self.game {
            AnyGame::Board(rules) => rules.derived().map(Some),
            _ => Ok(None),
        }
    }

    /// For a game of heaps, its rule for heaps up to `largest` at least.
    pub(crate) fn heaps(&self, largest: u64) -> Result<Option<Arc<HeapGame>>> {
        match &self.game {
            AnyGame::Heaps(rule, _) => rule.up_to(largest).map(Some),
            _ => Ok(None),
        }
    }

    /// Tests what the rules claim beyond the contracts of a game.
    pub(crate) fn check_rules(&self, budget: &Budget) -> Result<()> {
        match &self.game {
            AnyGame::Custom(program) => program.check_normalize(budget),
            _ => Ok(()),
        }
    }
}

pub(super) fn run<G: Scenic, T: Job>(
    game: &Arc<G>,
    start: impl FnOnce() -> Result<G::Position>,
    at: &[String],
    task: T,
) -> Result<T::Output> {
    let sum = || Sum::new(game.clone()).map(Arc::new);
    match at {
        [] => task.begin(game, &start()?),
        [text] => match game.parse(text) {
            // A sum as reports show it.
            Err(_) if terms(text).count() > 1 => {
                let sum = sum()?;
                task.begin(&sum, &sum.parse(text)?)
            }
            position => task.begin(game, &position?),
        },
        terms => {
            let terms = terms.iter().map(|text| game.parse(text)).collect::<Result<_>>()?;
            task.begin(&sum()?, &terms)
        }
    }
}
