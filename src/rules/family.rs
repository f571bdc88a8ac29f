//! One set of rules with many starts, which are worked out from rows of integers.

use super::{Definition, Task, schema};
use crate::base::Result;
use crate::expr::{Scope, Slots};
use crate::game::{Notation, Packable, Play};

/// The settings that differ from row to row.
#[derive(Clone, Copy)]
pub(crate) struct Family<'a> {
    /// Each [changes only the start](Definition::changes_only_the_start).
    pub(crate) slots: &'a Slots,
    /// Some rows whose starts are likely to be the largest.
    pub(crate) extremes: &'a [u64],
}

pub(crate) trait Starts<P> {
    fn positions(&self, rows: &[u64]) -> Result<Vec<P>>;

    /// Gives 1 for each row whose mover wins and 0 for a loss, if there is a way to do that in bulk.
    fn wins(&self, _rows: &[u64], _play: Play, _wins: &mut Vec<u64>) -> Result<bool> {
        Ok(false)
    }
}

/// As a [`Task`], it is run again when a position outgrows its packing.
pub(crate) trait FamilyTask: Clone {
    fn run<G: Notation + Packable>(self, game: &G, starts: &dyn Starts<G::Position>) -> Result<()>;
}

/// A family whose rows, of so many words, all have one start.
#[derive(Clone)]
pub(super) struct Alike<T>(pub(super) T, pub(super) usize);

impl<T: FamilyTask> Task for Alike<T> {
    type Output = ();

    fn run<G: Notation + Packable>(self, game: &G, position: &G::Position) -> Result<()> {
        self.0.run(game, &Alike(position, self.1))
    }
}

impl<P: Clone> Starts<P> for Alike<&P> {
    fn positions(&self, rows: &[u64]) -> Result<Vec<P>> {
        Ok(vec![self.0.clone(); rows.len() / self.1])
    }
}

/// Whether some text may name `name`. An escape could spell it too.
fn may_name(text: &str, name: &str) -> bool {
    text.contains('\\')
        || text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
}

impl Definition {
    /// Whether a setting leaves the rules as they are, in a kind that can share its work between starts.
    pub(crate) fn changes_only_the_start(&self, name: &str) -> Result<bool> {
        let mut texts: Vec<&str> = match &self.game.rules {
            schema::Rules::Heaps(it) => [&it.code, &it.subtract, &it.subtract_if]
                .into_iter()
                .flatten()
                .map(|it| self.written(it).text)
                .collect(),
            schema::Rules::Custom(_) if !self.params()?.contains_key(name) => {
                return Ok(name != "graph" && self.settable()?.iter().any(|it| it == name));
            }
            schema::Rules::Custom(it) => {
                let (rules, start) = (self.rules_text()?, self.written(&it.start).text);
                let before = start.as_ptr().addr() - rules.as_ptr().addr();
                vec![&rules[..before], &rules[before + start.len()..]]
            }
            _ => return Ok(false),
        };
        texts.extend(self.game.params.0.iter().map(|it| self.written(&it.1).text));
        texts.extend(
            self.settings
                .keys()
                .filter(|&it| it != name)
                .filter_map(|it| Some(self.setting(it)?.text)),
        );
        Ok(self.params()?.contains_key(name) && !texts.iter().any(|it| may_name(it, name)))
    }

    /// The parameters that depend on none of the names that vary.
    pub(crate) fn steady_scope(&self, varied: &[&str]) -> Result<Scope> {
        let (mut scope, mut unsteady) =
            (Scope::default(), varied.iter().map(ToString::to_string).collect::<Vec<_>>());
        for ((name, value), (_, field)) in self.params()?.into_iter().zip(&self.game.params.0) {
            let text = self.setting(&name).unwrap_or(self.written(field)).text;
            if unsteady.iter().any(|it| *it == name || may_name(text, it)) {
                unsteady.push(name);
            } else {
                scope.insert(&name, &value);
            }
        }
        Ok(scope)
    }

    /// The parameters and settings as they are written. Different ones may agree in some rows.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = String> {
        let params = self.game.params.0.iter().map(|it| self.written(&it.1).text.to_owned());
        params.chain(
            self.settings.keys().filter_map(|it| Some(format!("{it}={}", self.setting(it)?.text))),
        )
    }

    /// Whether the value of a setting names `name`.
    pub(crate) fn has_setting_with(&self, name: &str) -> bool {
        self.settings.keys().filter_map(|it| self.setting(it)).any(|it| may_name(it.text, name))
    }
}
