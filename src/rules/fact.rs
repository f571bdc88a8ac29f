//! The entries of `known`.

use super::Definition;
use super::definition::Setting;
use super::schema::Known;
use crate::base::{Budget, Error, Result};
use crate::expr::Value;
use crate::game::{Outcome, Player};
use crate::theory::{Calculator, ShortGame};

/// Something that a definition claims about its game.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    /// The settings under which it holds, as `NAME=VALUE`.
    pub(crate) set: Vec<String>,
    /// The definition with those settings, if there are any.
    pub(crate) variant: Option<Definition>,
    /// The position, or the terms of a sum; none for the start.
    pub(crate) at: Vec<String>,
    /// Who moves.
    pub(crate) first: Player,
    /// The results claimed for normal and for misère play.
    pub(crate) outcomes: [Option<Outcome>; 2],
    /// The margin claimed for normal play.
    pub(crate) margin: Option<i64>,
    /// The value claimed.
    pub(crate) value: Option<ShortGame>,
    number: usize,
}

impl Definition {
    /// The entries of `known`.
    pub(crate) fn facts(&self, budget: &Budget) -> Result<Vec<Fact>> {
        self.game
            .known
            .iter()
            .enumerate()
            .map(|(number, known)| self.fact(number, known, budget))
            .collect()
    }

    /// Points an error at the position of `fact`.
    pub(crate) fn blame_position(&self, fact: &Fact, error: Error) -> Error {
        let known = &self.game.known[fact.number];
        match &known.at {
            Some(at) => self.written(at).blame(error),
            None => [&known.value, &known.margin]
                .into_iter()
                .flatten()
                .fold(error, |error, it| self.written(it).blame(error)),
        }
    }

    fn fact(&self, number: usize, known: &Known, budget: &Budget) -> Result<Fact> {
        let (mut variant, mut set) = (self.clone(), Vec::new());
        for (name, (key, field)) in known.set.by_name(|key| self.written(key))? {
            variant.apply(&name, Setting::Written(field.clone())).map_err(|it| key.blame(it))?;
            let value = self.written(field);
            set.push(format!("{name}={}", value.string().unwrap_or_else(|_| value.text.into())));
        }
        let at = match known.at.as_ref().map(|at| self.written(at)) {
            Some(terms) if terms.text.starts_with('[') => terms.parse()?,
            Some(position) => vec![position.string()?],
            None => Vec::new(),
        };
        if known.normal.or(known.misere).is_none()
            && known.margin.is_none()
            && known.value.is_none()
        {
            let error = Error::input(format!("entry {} of `known` claims nothing", number + 1));
            let error = error.help("add `normal`, `misere`, `margin` or `value`");
            return Err(known.at.iter().fold(error, |error, at| self.written(at).blame(error)));
        }
        let scope = variant.evaluate_params()?.1;
        let margin =
            known.margin.as_ref().map(|it| self.written(it).value_as(&scope, Value::integer));
        let value = known.value.as_ref().map(|value| {
            let value = self.written(value);
            Calculator::new(budget)
                .read(&value.string()?)
                .map_err(|error| value.blame(error.unplaced()))
        });
        Ok(Fact {
            variant: (!set.is_empty()).then_some(variant),
            set,
            at,
            first: known.first,
            outcomes: [known.normal, known.misere],
            margin: margin.transpose()?,
            value: value.transpose()?,
            number,
        })
    }
}
