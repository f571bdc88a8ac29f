//! The kind `Heaps`: take-and-break games.

mod code;
mod game;
mod position;
mod sequence;
mod subtraction;

use code::Code;
pub(super) use game::HeapGame;
pub(super) use position::Heaps;

use super::field::Given;
use super::loaded::{AnyGame, Loaded};
use super::loader::Loader;
use super::schema;
use crate::base::{Error, Result};
use crate::expr::Value;

pub(super) const SETTABLE: &[&str] = &["code", "subtract", "subtract_if"];

pub(super) fn load(rules: &schema::Heaps, loader: &Loader<'_>) -> Result<Loaded> {
    let (field, given) = rule(rules, loader)?;
    let code = match field {
        "code" => given.string()?.parse().map_err(|error| given.blame(error))?,
        "subtract" => {
            given.value_as(&loader.scope, |amounts| Code::subtracting(&amounts.list()?))?
        }
        _ => match given.value_as(&loader.scope, Value::integer)? {
            0 => Code::subtracting(&[])?,
            _ => "0.[3]".parse()?,
        },
    };
    let start =
        loader.definition.written(&rules.start).value_as(&loader.scope, |heaps| match heaps {
            Value::Integer(heap) => Heaps::checked([heap]),
            Value::List(heaps) => Heaps::checked(heaps),
        })?;
    let game = AnyGame::Heaps(HeapGame::new(code), start);
    Ok(Loaded { name: loader.definition.name().to_owned(), game, words: None })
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
