//! Reading the fields of a definition's rules, with its settings applied.

use std::cell::RefCell;
use std::path::PathBuf;

use super::field::{Field, Given};
use super::identity::{Identity, hash_file};
use super::loaded::AnyGame;
use super::{Definition, Loaded, WordCount};
use crate::base::{Budget, Error, Result, Source, quoted};
use crate::expr::{Scope, Value};

/// What each kind needs to turn its fields into a game.
pub(super) struct Loader<'a> {
    pub(super) definition: &'a Definition,
    pub(super) scope: Scope,
    pub(super) budget: &'a Budget,
    /// The files that have been read, with their hashes.
    pub(super) files: RefCell<Vec<(PathBuf, u128)>>,
}

impl<'a> Loader<'a> {
    /// The setting for a field. A parameter of the same name takes the setting instead.
    pub(super) fn setting(&self, name: &str) -> Option<Given<'a>> {
        self.definition.setting(name).filter(|_| !self.scope.has(name))
    }

    /// A field that can be set: its setting if it has one, or else what was written.
    pub(super) fn settable(&self, name: &str, field: Option<&Field>) -> Option<Given<'a>> {
        self.setting(name).or(field.map(|field| self.definition.written(field)))
    }

    /// A boolean field that is false by default.
    pub(super) fn flag(&self, field: Option<&Field>) -> Result<bool> {
        let Some(field) = field else { return Ok(false) };
        Ok(self.definition.written(field).value_as(&self.scope, Value::integer)? != 0)
    }

    /// The file that a field names.
    pub(super) fn file(&self, given: Given<'_>) -> Result<Source> {
        let path = given.path()?;
        let file = Source::open(&path, self.budget).map_err(|error| given.blame(error))?;
        self.files.borrow_mut().push((path, hash_file(&file)));
        Ok(file)
    }

    pub(super) fn finish(&self, game: AnyGame, words: Option<WordCount>) -> Loaded {
        let identity =
            Identity { definition: Some(self.definition.clone()), files: self.files.take() };
        Loaded { name: self.definition.name().to_owned(), game, words, identity: identity.into() }
    }

    /// The error for rules that lack every one of `fields`.
    pub(super) fn missing(&self, fields: &str) -> Error {
        let (source, kind) = (&self.definition.source, self.definition.kind().to_string());
        let error =
            Error::input(format!("the rules of {} are incomplete", quoted(self.definition.name())))
                .help(format!("give `{kind}` one of {fields}"));
        let at = source.text().rfind(&format!("{kind}(")).unwrap_or(0);
        error.at(|| source.place(at..at + kind.len()))
    }
}
