//! The variables of a position, and their values at the start or as a user types them.

use std::mem::discriminant;
use std::sync::Arc;

use indexmap::IndexMap;

use super::literal;
use crate::base::{Error, Result, Source, quoted};
use crate::expr::{
    Block, Bounds, Code, Expr, Formula, LEFT, Name, Names, Scope, Slots, Stmt, Value,
};
use crate::rules::field::Given;
use crate::rules::loader::Loader;

pub(super) struct Start {
    pub(super) scope: Arc<Scope>,
    pub(super) names: Arc<[Name]>,
    assignments: Block,
    normalize: Arc<Block>,
    /// What `--set` gives variables.
    settings: IndexMap<Name, Value>,
    /// The position as `start` leaves it.
    pub(super) unnormalized: Vec<Value>,
}

impl Start {
    pub(super) fn new(
        (given, assignments): (Given<'_>, Block),
        normalize: Arc<Block>,
        scope: Arc<Scope>,
        loader: &Loader<'_>,
    ) -> Result<Self> {
        let names: Arc<[Name]> = Names::of_block(&assignments).assigned.into_iter().collect();
        if names.is_empty() || !assignments.iter().all(Stmt::is_assignment) {
            let error = Error::input("`start` holds assignments, and nothing else");
            return Err(given.blame(
                error.help("write `a = 3; b = 5`, and work out anything harder in `define`"),
            ));
        }
        if let Some(name) = names.iter().find(|&name| scope.has(name) || name == LEFT) {
            let error = Error::input(format!(
                "the variable {} hides a parameter or a defined name",
                quoted(name)
            ));
            return Err(given.blame(error.help("rename one of them")));
        }
        let mut start = Self {
            scope,
            names,
            assignments,
            normalize,
            settings: IndexMap::new(),
            unnormalized: Vec::new(),
        };
        for name in &*start.names {
            if let Some(setting) = loader.setting(name) {
                start.settings.insert(name.clone(), setting.value(&start.scope)?);
            }
        }
        let blame = |name: &str, error| loader.setting(name).unwrap_or(given).blame(error);
        start.unnormalized = start.assign(&start.settings, &blame)?;
        Ok(start)
    }

    /// The start with the variables that `text` assigns, not yet normalized.
    pub(super) fn typed(&self, text: &str) -> Result<Vec<Value>> {
        if let Some(values) = self.literal(text) {
            return Ok(values);
        }
        let source = Arc::new(Source::new("--at", text));
        let blame = |_: &str, error| source.blame(source.text(), error);
        let example = || {
            let assignments = self
                .names
                .iter()
                .zip(&self.unnormalized)
                .map(|(name, value)| format!("{name} = {value}"));
            format!(
                "a position is written as {}",
                quoted(&assignments.collect::<Vec<_>>().join("; "))
            )
        };
        let block = Code::new(&source, text.char_indices(), text.len())
            .statements(false)
            .map_err(|it| it.help(example()))?;
        if let Some(name) =
            Names::of_block(&block).written().iter().find(|name| !self.names.contains(name))
        {
            return Err(blame(name, Error::unknown("variable", name, &self.names)));
        }
        let mut settings = self.settings.clone();
        settings.extend(self.scope.execute(&block, |_| true)?);
        self.assign(&settings, &blame)
    }

    fn literal(&self, text: &str) -> Option<Vec<Value>> {
        let values = literal::values(text, &self.names)?;
        values
            .iter()
            .map(discriminant)
            .eq(self.unnormalized.iter().map(discriminant))
            .then_some(values)
    }

    pub(super) fn normalized(&self, mut values: Vec<Value>) -> Result<Vec<Value>> {
        if self.normalize.is_empty() {
            return Ok(values);
        }
        let mut scope = Scope::clone(&self.scope);
        self.names.iter().zip(&values).for_each(|(name, value)| scope.insert(name, value));
        let mut changed =
            scope.execute(&self.normalize, |name| self.names.iter().any(|it| it == name))?;
        for (name, value) in self.names.iter().zip(&mut values) {
            if let Some(new) = changed.swap_remove(name) {
                *value = new;
            }
        }
        Ok(values)
    }

    /// The same as [`assign`](Self::assign) and then `normalize`, for rows that give some of the settings.
    pub(super) fn formula(&self, slots: &Slots, flat: bool) -> Result<Formula> {
        // No code can spell such a name.
        let set = |name: &Name| Name::from(format!("{name} as set"));
        let (mut scope, mut slots) = (Scope::clone(&self.scope), slots.clone());
        self.settings.iter().for_each(|(name, value)| scope.insert(&set(name), value));
        slots
            .names
            .iter_mut()
            .filter(|it| self.names.contains(&it.0))
            .for_each(|it| it.0 = set(&it.0));
        let overriding = |assignment| {
            let names = Names::of_block(assignment)
                .written()
                .into_iter()
                .filter(|it| self.settings.contains_key(it));
            names.map(|name| Stmt::copy(name.clone(), set(&name))).collect()
        };
        let overrides: Vec<Block> = self.assignments.chunks(1).map(overriding).collect();
        let blocks =
            self.assignments.chunks(1).zip(&overrides).flat_map(|(one, other)| [one, other]);
        let blocks: Vec<&[Stmt]> = blocks.chain([&self.normalize[..]]).collect();
        let results: Vec<Expr> = self.names.iter().cloned().map(Expr::name).collect();
        Formula::record((&blocks, &results), flat, &slots, &scope)
    }

    /// Runs the assignments one by one, so that the later ones see the settings.
    fn assign(
        &self,
        settings: &IndexMap<Name, Value>,
        blame: &dyn Fn(&str, Error) -> Error,
    ) -> Result<Vec<Value>> {
        let (mut scope, mut values) = (Scope::clone(&self.scope), IndexMap::new());
        for assignment in self.assignments.chunks(1) {
            for (name, value) in scope.execute(assignment, |_| true)? {
                if Bounds::of(&value, 0).is_none() {
                    let error = Error::input(format!(
                        "{} cannot be part of a position",
                        quoted(&format!("{name} = {value}"))
                    ));
                    return Err(blame(
                        "",
                        error.help("a position holds integers, sets and flat lists of integers"),
                    ));
                }
                let value = match settings.get(&name) {
                    Some(setting) => {
                        setting.clone().in_place_of(&value).map_err(|error| blame(&name, error))?
                    }
                    None => value,
                };
                scope.insert(&name, &value);
                values.insert(name, value);
            }
        }
        Ok(self.names.iter().filter_map(|name| values.swap_remove(name)).collect())
    }
}
