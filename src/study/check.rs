//! Testing a definition.

use serde::Serialize;

use super::{Question, solve, value};
use crate::base::{Budget, ErrorKind, Result};
use crate::conformance::{self, Coverage};
use crate::game::{Notation, Play};
use crate::rules::{Definition, Derived, Fact, Kind, Loaded, Task, WordCount};

/// The most characters of a value that a claim repeats.
const LONGEST_SHOWN: usize = 200;

/// The answer of [`check`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// The game's title.
    pub game: String,
    /// The kind of its rules.
    pub kind: Kind,
    /// For a word game, how many words were read and kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<WordCount>,
    /// For a board game, what follows from its pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived: Option<Derived>,
    /// Whether every claim holds and no contract is broken.
    pub ok: bool,
    /// The claims of `known`.
    pub claims: Vec<Claim>,
    /// How much of the game the [`conformance`] test saw, if it passed.
    pub coverage: Option<Coverage>,
    /// What that test found, if it failed.
    pub breach: Option<String>,
}

/// One thing that an entry of `known` says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The entry, counted from 1.
    pub entry: usize,
    /// Its settings, as `NAME=VALUE`.
    pub set: Vec<String>,
    /// The position.
    pub position: String,
    /// `normal`, `misere`, `margin` or `value`.
    pub about: &'static str,
    /// What the entry says.
    pub expected: String,
    /// What the solver finds.
    pub found: String,
    /// Whether the two agree.
    pub holds: bool,
}

/// Loads a definition, tests its `known` facts, and runs the [`conformance`] test on it.
pub fn check(definition: &Definition, budget: &Budget) -> Result<CheckReport> {
    let loaded = definition.load(budget)?;
    let (coverage, breach) = match loaded
        .check_rules(budget)
        .and_then(|()| loaded.run(&[], Conform(budget)))
    {
        Err(error) if error.kind() == ErrorKind::Breach => (None, Some(error.message().to_owned())),
        coverage => (Some(coverage?), None),
    };
    let mut claims = Vec::new();
    for (entry, fact) in (1..).zip(definition.facts(budget)?) {
        let variant = fact.variant.as_ref().map(|variant| variant.load(budget)).transpose()?;
        let tested = test(entry, &fact, variant.as_ref().unwrap_or(&loaded), budget);
        claims.extend(tested.map_err(|error| definition.blame_position(&fact, error))?);
    }
    Ok(CheckReport {
        game: definition.name().to_owned(),
        kind: definition.kind(),
        words: loaded.words(),
        derived: loaded.derived()?,
        ok: breach.is_none() && claims.iter().all(|claim| claim.holds),
        claims,
        coverage,
        breach,
    })
}

fn test(entry: usize, fact: &Fact, game: &Loaded, budget: &Budget) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    let mut claim = |position: &str, about, [expected, found]: [String; 2], holds| {
        let (set, position) = (fact.set.clone(), position.to_owned());
        claims.push(Claim { entry, set, position, about, expected, found, holds });
    };
    for (play, about) in Play::BOTH.into_iter().zip(["normal", "misere"]) {
        let margin = fact.margin.filter(|_| play == Play::Normal);
        let outcome = fact.outcomes[play as usize];
        if outcome.is_none() && margin.is_none() {
            continue;
        }
        let question =
            Question { at: fact.at.clone(), first: fact.first, play: Some(play), moves: false };
        let report = solve(game, &question, budget)?;
        let position = &report.subject.position;
        for answer in [&report.normal, &report.misere].into_iter().flatten() {
            if let Some(outcome) = outcome {
                claim(
                    position,
                    about,
                    [outcome, answer.result].map(|it| it.to_string()),
                    outcome == answer.result,
                );
            }
            if let Some(margin) = margin {
                let found = answer.margin.map_or("no score".to_owned(), |it| it.to_string());
                claim(
                    position,
                    "margin",
                    [margin.to_string(), found],
                    answer.margin == Some(margin),
                );
            }
        }
    }
    if let Some(expected) = fact.value {
        let report = value(game, &Question { at: fact.at.clone(), ..Question::default() }, budget)?;
        let found = report.value.game();
        let [one, other] = [expected, found].map(|it| format!("{it:.LONGEST_SHOWN$}"));
        claim(&report.subject.position, "value", [one, other], expected == found);
    }
    Ok(claims)
}

#[derive(Clone)]
struct Conform<'a>(&'a Budget);

impl Task for Conform<'_> {
    type Output = Coverage;

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<Coverage> {
        conformance::check_with_notation(game, start, self.0)
    }
}
