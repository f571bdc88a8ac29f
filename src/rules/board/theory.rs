//! All that is derived from the pictures, for the boards of one run.

use serde::Serialize;

use super::Rules;
use super::grid::{BEYOND, Grid};
use super::locality::{Locality, Obstacle};
use super::ruleset::Ruleset;
use super::symmetry::Symmetry;
use super::turn::Turn;
use crate::base::Result;
use crate::game::{Ending, Traits};

pub(super) struct Theory {
    pub(super) boards: Vec<Grid>,
    pub(super) rules: Ruleset,
    pub(super) traits: Traits,
    pub(super) symmetries: Vec<Symmetry>,
    pub(super) locality: Result<Locality, Obstacle>,
}

/// What the solver has derived from the pictures of a `Board`, at the size of its start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Derived {
    /// The turns and renamings under which a board plays the same.
    pub symmetries: Vec<String>,
    /// Those that exchange the players, and so negate a value.
    pub negations: Vec<String>,
    /// Why boards do not split into regions, if they do not.
    pub unsplit: Option<String>,
    /// The symbols that no move reads or changes, which separate regions.
    pub separators: Vec<char>,
    /// Whether play is proved to end.
    pub acyclic: bool,
}

impl Theory {
    pub(super) fn new(definition: &Rules, boards: Vec<Grid>) -> Result<Self> {
        let rules = Ruleset::new(definition, &boards)?;
        let results: Vec<Ending> = definition.ends.iter().map(|end| end.2).collect();
        let allowed = Traits::of_endings(results.into_iter().chain([definition.stuck]));
        let traits = Traits {
            impartial: allowed.impartial && definition.moves.iter().all(|(by, _)| by.is_none()),
            acyclic: rules.terminates(),
            ..allowed
        };
        let present =
            rules.alphabet.class_of(|it| boards.iter().any(|board| board.cells.contains(&it)));
        let locality = match (rules.ends.is_empty(), traits.plain) {
            (true, true) => rules.locality(present),
            (true, false) => Err(Obstacle::NotPlain),
            (false, _) => Err(Obstacle::Ends),
        };
        let symmetries = rules.symmetries(traits.plain && !traits.impartial);
        Ok(Self { boards, rules, traits, symmetries, locality })
    }

    pub(super) fn derived(&self) -> Derived {
        let described = |negates| {
            // The others hold only because the pictures that break them are too long to fit.
            let general = |it: &&Symmetry| !it.needs_square || it.turn.has(Turn::TRANSPOSE);
            let symmetries =
                self.symmetries.iter().filter(general).filter(|it| it.negates == negates);
            symmetries.map(|it| self.rules.describe(it)).collect()
        };
        let alphabet = &self.rules.alphabet;
        let inert = self.locality.as_ref().map_or(0, |it| it.inert);
        let inert = alphabet.codes(inert).map(|it| alphabet.symbols[usize::from(it)]);
        Derived {
            symmetries: described(false),
            negations: described(true),
            unsplit: self.locality.as_ref().err().map(ToString::to_string),
            separators: inert.filter(|&symbol| symbol != BEYOND).collect(),
            acyclic: self.traits.acyclic,
        }
    }
}
