//! Positions of games as terms of the calculator.

use std::borrow::Cow;

use crate::base::{Budget, Error, Place, Result};
use crate::game::Notation;
use crate::rules::{Definition, Task};
use crate::solve::Solver;
use crate::theory::{Arguments, Library, ShortGame};

/// The name that takes any game first, as in `game("my.ron", "1 2")`.
const ANY: &str = "game";

/// The loaded games, and after them the bundled ones.
pub(super) struct Shelf<'a> {
    pub(super) loaded: &'a [(String, Definition)],
    pub(super) budget: &'a Budget,
}

impl Library for Shelf<'_> {
    fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Definition::bundled().chain([ANY]).collect();
        names.splice(..0, self.loaded.iter().map(|(name, _)| name.as_str()));
        names
    }

    fn value(&self, name: &str, arguments: &Arguments<'_>) -> Result<ShortGame> {
        let Arguments { source, quoted, settings } = arguments;
        let (mut definition, at) = match (self.loaded.iter().find(|it| it.0 == name), &quoted[..]) {
            (Some((_, definition)), at) => (definition.clone(), at),
            (None, at) if name != ANY => (Definition::open(name, self.budget)?, at),
            (None, [file, at @ ..]) => {
                (Definition::open(file, self.budget).map_err(|it| source.blame(file, it))?, at)
            }
            (None, []) => {
                return Err(Error::input("`game` needs a file").help("write `game(\"my.ron\")`"));
            }
        };
        for (name, value) in settings {
            definition.set(name, value).map_err(|error| source.blame(name, error))?;
        }
        let at: Vec<String> = at.iter().map(ToString::to_string).collect();
        let value = definition.load(self.budget).and_then(|it| it.run(&at, Value(self.budget)));
        value.map_err(|error| relocated(error, arguments))
    }
}

/// Moves an error in a position or a setting to where that stands in the expression.
fn relocated(error: Error, Arguments { source, quoted, settings }: &Arguments<'_>) -> Error {
    let Some(Place { text, span, .. }) = error.place().filter(|it| it.file.starts_with("--"))
    else {
        return error;
    };
    let values = settings.iter().filter_map(|(name, value)| match *value {
        Cow::Borrowed(typed) => Some((typed, name.len() + "=".len())),
        Cow::Owned(_) => None,
    });
    let mut typed = quoted.iter().map(|&position| (position, 0)).chain(values);
    let fault = typed.find_map(|(typed, before)| {
        let span = span.start.checked_sub(before)?..span.end - before;
        typed.get(span).filter(|_| text.get(before..) == Some(typed))
    });
    fault.into_iter().fold(error.unplaced(), |error, fault| source.blame(fault, error))
}

#[derive(Clone)]
struct Value<'a>(&'a Budget);

impl Task for Value<'_> {
    type Output = ShortGame;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<ShortGame> {
        Solver::within(game, self.0).value(position)
    }
}
