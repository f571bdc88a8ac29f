//! The kind `Heaps`: take-and-break games.

mod code;
mod family;
mod game;
mod misere;
mod packing;
mod position;
mod sequence;
mod sieve;
mod sparse;
mod subtraction;
mod survey;
mod theory;
mod triples;

use std::sync::Arc;

use code::Code;
pub(super) use game::HeapGame;
pub(super) use position::Heaps;
use position::LARGEST_HEAP;
pub(crate) use sequence::LARGEST_SIEVED;

use super::Definition;
use super::field::Given;
use super::loaded::{AnyGame, Loaded};
use super::loader::Loader;
use super::schema;
use crate::base::{Budget, Error, Result};
use crate::expr::{Predicate, Value};
use crate::game::terms;

pub(super) const SETTABLE: &[&str] = &["code", "subtract", "subtract_if"];

pub(super) fn load(rules: &schema::Heaps, loader: &Loader<'_>) -> Result<Loaded> {
    let (field, given) = rule(rules, loader)?;
    let rule = match field {
        "code" => Rule::Fixed(
            HeapGame::new(given.string()?.parse().map_err(|it| given.blame(it))?, LARGEST_HEAP)
                .into(),
        ),
        "subtract" => {
            let code =
                given.value_as(&loader.scope, |amounts| Code::subtracting(&amounts.integers()?))?;
            Rule::Fixed(HeapGame::new(code, LARGEST_HEAP).into())
        }
        _ => Rule::Tested(
            Predicate::new(&given.expression()?, "k", &loader.scope)?.into(),
            loader.budget.clone(),
        ),
    };
    let start =
        loader.definition.written(&rules.start).value_as(&loader.scope, |heaps| match heaps {
            Value::Integer(heap) => Heaps::checked([heap]),
            heaps => Heaps::checked(heaps.integers()?),
        })?;
    Ok(loader.finish(AnyGame::Heaps(rule, start), None))
}

#[derive(Clone)]
pub(super) enum Rule {
    Fixed(Arc<HeapGame>),
    /// The amounts are those that pass a test, and are listed up to the largest heap in play.
    Tested(Arc<Predicate>, Budget),
}

impl Rule {
    /// The game for play from `start` or, if there are any, from the positions `at`.
    pub(super) fn game(&self, start: &Heaps, at: &[String]) -> Result<Arc<HeapGame>> {
        let typed = at.iter().flat_map(|text| terms(text)).flat_map(str::parse::<Heaps>);
        let heaps =
            typed.chain(at.is_empty().then(|| start.clone())).flat_map(|heaps| heaps.sizes());
        self.up_to(heaps.max().unwrap_or(0))
    }

    /// The game for heaps up to `largest`, at least.
    pub(super) fn up_to(&self, largest: u64) -> Result<Arc<HeapGame>> {
        match self {
            Self::Fixed(game) => Ok(game.clone()),
            Self::Tested(test, budget) => {
                let amounts = test.holders(sequence::sievable(largest)?, budget)?;
                Ok(HeapGame::new(Code::subtracting(&amounts)?, largest).into())
            }
        }
    }
}

/// Whether the parameter `name` is the one heap of the start, and nothing else can depend on it.
pub(super) fn is_the_heap(rules: &schema::Heaps, definition: &Definition, name: &str) -> bool {
    let start = definition.written(&rules.start).text;
    start.trim_matches(|it: char| it.is_whitespace() || "[]\",".contains(it)) == name
        && definition.changes_only_the_start(name).unwrap_or(false)
}

/// Which of the rival fields gives the rule: the last to be set, or else the one that is written.
fn rule<'a>(rules: &schema::Heaps, loader: &Loader<'a>) -> Result<(&'static str, Given<'a>)> {
    let fields = [&rules.code, &rules.subtract, &rules.subtract_if];
    let written = SETTABLE.iter().zip(fields);
    let mut written =
        written.filter_map(|(&name, it)| Some((name, loader.definition.written(it.as_ref()?))));
    let first = written.next();
    if let (Some((one, _)), Some((other, given))) = (first, written.next()) {
        let error = Error::input(format!("`{one}` and `{other}` both give the rule"));
        return Err(given.blame(error.help("keep one of them")));
    }
    let set = SETTABLE.iter().filter_map(|&name| Some((name, loader.setting(name)?)));
    let last_set = set.max_by_key(|&(name, _)| loader.definition.settings.get_index_of(name));
    last_set.or(first).ok_or_else(|| loader.missing("`code`, `subtract` and `subtract_if`"))
}
