//! A game in a table.

use super::experiment::{Experiment, Range};
use crate::base::{Error, Result, quoted};
use crate::expr::{Scope, Slots};
use crate::rules::Definition;

/// A definition, and what each varied name is to it.
pub(super) struct Entrant {
    pub(super) definition: Definition,
    pub(super) roles: Vec<Role>,
    /// The names that differ within a group.
    pub(super) shared: Slots,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Start,
    Rules,
    /// It is no setting, but one uses it.
    Bound,
    Graph,
    Rounds,
}

impl Entrant {
    pub(super) fn new(definition: &Definition, experiment: &Experiment) -> Result<Self> {
        let (settable, vary) = (definition.settable()?, &experiment.vary);
        if vary.is_empty() {
            return Err(
                Error::input("a table needs a range").help("give one, as in --vary n=0..20")
            );
        }
        let bound = Self::bound(definition, experiment, &settable);
        let role = |(at, range): (usize, &Range)| {
            let name = range.name();
            let is_settable = settable.iter().any(|it| it == name);
            Ok(match range {
                _ if vary[..at].iter().any(|it| it.name() == name) => {
                    return Err(Error::input(format!("{} is varied twice", quoted(name)))
                        .help("keep one of them"));
                }
                Range::Graphs(_) if is_settable => Role::Graph,
                Range::Integers { .. } if is_settable => {
                    if experiment.at.is_empty() && bound.changes_only_the_start(name)? {
                        Role::Start
                    } else {
                        Role::Rules
                    }
                }
                Range::Integers { .. } if definition.has_setting_with(name) => Role::Bound,
                _ if name == "rounds" => Role::Rounds,
                _ => {
                    let game = format!("in the game {}", quoted(definition.name()));
                    return Err(Error::unknown("setting", name, &settable).noting(&game));
                }
            })
        };
        let roles = vary.iter().enumerate().map(role).collect::<Result<_>>()?;
        Ok(Self { definition: definition.clone(), roles, shared: Slots::default() })
    }

    /// The definition with some value for each name that only its settings know.
    fn bound(definition: &Definition, experiment: &Experiment, settable: &[String]) -> Definition {
        let mut definition = definition.clone();
        let unknown = experiment
            .vary
            .iter()
            .map(Range::name)
            .filter(|name| settable.iter().all(|it| it != name));
        unknown.for_each(|name| definition.bind(name, 1));
        definition
    }

    /// The parameters that are the same in every row.
    pub(super) fn scope(&self, experiment: &Experiment) -> Result<Scope> {
        let definition = Self::bound(&self.definition, experiment, &self.definition.settable()?);
        definition.steady_scope(&experiment.vary.iter().map(Range::name).collect::<Vec<_>>())
    }
}
