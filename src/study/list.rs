//! The bundled games.

use indexmap::IndexMap;
use serde::Serialize;

use crate::base::{Budget, Result};
use crate::expr::Value;
use crate::rules::{Definition, Kind};

/// The answer of [`list`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GameList {
    /// The games, in order of name.
    pub games: Vec<Listing>,
}

/// One bundled game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The name that opens it.
    pub name: &'static str,
    /// Its title.
    pub title: String,
    /// The kind of its rules.
    pub kind: Kind,
    /// Its description.
    pub about: Option<String>,
    /// Its parameters, with their defaults.
    pub params: IndexMap<String, Value>,
    /// All that can be set.
    pub settable: Vec<String>,
}

/// The bundled games, with their parameters.
pub fn list() -> Result<GameList> {
    let listing = |name| {
        let definition = Definition::open(name, &Budget::default())?;
        Ok(Listing {
            name,
            title: definition.name().to_owned(),
            kind: definition.kind(),
            about: definition.about().map(str::to_owned),
            params: definition.params()?,
            settable: definition.settable()?,
        })
    };
    Ok(GameList { games: Definition::bundled().map(listing).collect::<Result<_>>()? })
}
