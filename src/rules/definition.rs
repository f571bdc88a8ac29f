//! A definition file, and the settings that change it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::field::{Field, Given};
use super::loader::Loader;
use super::{Loaded, board, bundled, custom, graph, heaps, schema, syntax, words};
use crate::base::{Budget, Error, Result, Source, size};
use crate::expr::{Graph, Scope, Value};

/// The longest definition, in bytes. Larger lists and graphs go in files of their own.
const LARGEST_DEFINITION: usize = 64 << 20;

/// A game as a user wrote it, with any settings, ready to be [loaded](Self::load).
///
/// ```
/// use bouton::{Budget, Definition, study};
///
/// let budget = Budget::default();
/// let mut nim = Definition::open("nim", &budget)?;
/// nim.set("heaps", "[1, 2, 4]")?;
/// let report = study::value(&nim.load(&budget)?, &study::Question::default(), &budget)?;
/// assert_eq!(report.value.grundy(), Some(7));
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    // Shared, not copied: the fields of `game` hold addresses in this text.
    pub(super) source: Arc<Source>,
    pub(super) game: Arc<schema::Game>,
    folder: PathBuf,
    pub(super) settings: IndexMap<String, Setting>,
    /// What a table gives it besides: names for its settings to use, and a graph.
    pub(super) bindings: IndexMap<String, i64>,
    pub(super) graph: Option<Graph>,
}

/// The kinds of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Kind {
    /// Letters are added towards a word.
    Words,
    /// A token is pushed along arrows.
    Graph,
    /// Counters are taken from heaps.
    Heaps,
    /// Moves are pictures of cells on a board.
    Board,
    /// The rules are written in a subset of Python.
    Custom,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Setting {
    /// `NAME=VALUE`, from the user.
    Typed(Arc<Source>),
    /// The same, from one who may not have a file read.
    Confined(Arc<Source>),
    /// From an entry of `known`.
    Written(Field),
}

impl Definition {
    /// The bundled game of this name, or else the file at this path.
    pub fn open(game: impl AsRef<Path>, budget: &Budget) -> Result<Self> {
        let path = game.as_ref();
        let name = path.to_string_lossy();
        if let Some((name, text)) = bundled::GAMES.iter().find(|it| name.eq_ignore_ascii_case(it.0))
        {
            return Self::parse(Source::new(format!("{name}.ron"), *text), "");
        }
        if path.components().count() <= 1 && path.extension().is_none() && !path.is_file() {
            let names: Vec<&str> = Self::bundled().collect();
            return Err(Error::unknown("file or bundled game", &name, &names));
        }
        Self::parse(Source::open(path, budget)?, path.parent().unwrap_or(path))
    }

    /// Reads RON text. The files that it names are looked for in `folder`.
    pub fn parse(source: Source, folder: impl Into<PathBuf>) -> Result<Self> {
        let name = source.name();
        if source.text().trim().is_empty() {
            return Err(Error::input(format!("`{name}` is empty"))
                .help("`bouton new` writes a definition to start from"));
        }
        if source.text().len() > LARGEST_DEFINITION {
            let most = size(LARGEST_DEFINITION as u64);
            return Err(Error::input(format!("`{name}` is larger than the limit of {most}"))
                .help("move its words or arrows to a file, and name that in `file`"));
        }
        let source = Arc::new(source.with_plain_line_ends());
        let game = Arc::new(syntax::parse(&source, source.text())?);
        let definition = Self {
            source,
            game,
            folder: folder.into(),
            settings: IndexMap::new(),
            bindings: IndexMap::new(),
            graph: None,
        };
        definition.params()?;
        Ok(definition)
    }

    /// The names of the bundled games.
    pub fn bundled() -> impl Iterator<Item = &'static str> {
        bundled::GAMES.iter().map(|&(name, _)| name)
    }

    /// Its text, under the name that errors give it.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Where the files that it names are looked for.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The game's title.
    pub fn name(&self) -> &str {
        &self.game.name
    }

    /// The game's description.
    pub fn about(&self) -> Option<&str> {
        self.game.about.as_deref()
    }

    /// The kind of its rules.
    pub fn kind(&self) -> Kind {
        match self.game.rules {
            schema::Rules::Words(_) => Kind::Words,
            schema::Rules::Graph(_) => Kind::Graph,
            schema::Rules::Heaps(_) => Kind::Heaps,
            schema::Rules::Board(_) => Kind::Board,
            schema::Rules::Custom(_) => Kind::Custom,
        }
    }

    /// The parameters in order, with their settings applied.
    pub fn params(&self) -> Result<IndexMap<String, Value>> {
        Ok(self.evaluate_params()?.0)
    }

    /// The names that [`set`](Self::set) takes.
    pub fn settable(&self) -> Result<Vec<String>> {
        let fixed = |fields: &[&str]| fields.iter().map(ToString::to_string).collect();
        let fields: Vec<String> = match &self.game.rules {
            schema::Rules::Words(_) => fixed(words::SETTABLE),
            schema::Rules::Graph(_) => fixed(graph::SETTABLE),
            schema::Rules::Heaps(_) => fixed(heaps::SETTABLE),
            schema::Rules::Board(_) => Vec::new(),
            schema::Rules::Custom(rules) => custom::settable(rules, self)?,
        };
        let params = self.game.params.0.iter().flat_map(|(key, _)| self.written(key).string());
        Ok(params.filter(|name| !fields.contains(name)).chain(fields.clone()).collect())
    }

    /// Replaces a parameter or a field of the rules, as `--set NAME=VALUE` does.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.apply(name, Setting::Typed(Source::new("--set", format!("{name}={value}")).into()))
    }

    /// The same for a value from a stranger. If it names a file, the game does not load.
    pub fn set_confined(&mut self, name: &str, value: &str) -> Result<()> {
        self.apply(
            name,
            Setting::Confined(Source::new("setting", format!("{name}={value}")).into()),
        )
    }

    /// Builds the game, reading any files that it names.
    pub fn load(&self, budget: &Budget) -> Result<Loaded> {
        let scope = self.evaluate_params()?.1;
        let loader = Loader { definition: self, scope, budget, files: Vec::new().into() };
        match &self.game.rules {
            schema::Rules::Words(rules) => words::load(rules, &loader),
            schema::Rules::Graph(rules) => graph::load(rules, &loader),
            schema::Rules::Heaps(rules) => heaps::load(rules, &loader),
            schema::Rules::Board(rules) => board::load(rules, &loader),
            schema::Rules::Custom(rules) => custom::load(rules, &loader),
        }
    }

    /// Whether this is a game of one heap, whose size is all that the parameter `name` changes.
    pub(crate) fn is_the_heap(&self, name: &str) -> bool {
        matches!(&self.game.rules, schema::Rules::Heaps(rules) if heaps::is_the_heap(rules, self, name))
    }

    /// Gives a name a value in the settings.
    pub(crate) fn bind(&mut self, name: &str, value: i64) {
        self.bindings.insert(name.to_owned(), value);
    }

    /// Replaces the field `graph` by one that is undirected.
    pub(crate) fn set_graph(&mut self, graph: Graph) {
        self.graph = Some(graph);
    }

    /// The text of the field `rules`.
    pub(super) fn rules_text(&self) -> Result<&str> {
        #[derive(serde::Deserialize)]
        struct Game {
            rules: Field,
        }
        let Game { rules } = syntax::parse(&self.source, self.source.text())?;
        Ok(self.written(&rules).text)
    }

    pub(super) fn apply(&mut self, name: &str, setting: Setting) -> Result<()> {
        let settable = self.settable()?;
        if !settable.iter().any(|valid| valid == name) {
            return Err(Error::unknown("setting", name, &settable));
        }
        // Kept in order of arrival: of rival settings, the last one holds.
        self.settings.shift_remove(name);
        self.settings.insert(name.to_owned(), setting);
        Ok(())
    }

    pub(super) fn written(&self, field: &Field) -> Given<'_> {
        Given::written(&self.source, &self.folder, field)
    }

    pub(super) fn setting(&self, name: &str) -> Option<Given<'_>> {
        self.settings.get(name).map(|setting| match setting {
            Setting::Typed(source) => Given::set(source, true),
            Setting::Confined(source) => Given::set(source, false),
            Setting::Written(field) => self.written(field),
        })
    }

    /// The parameters, and the scope in which they have names. Each can name those before it.
    pub(super) fn evaluate_params(&self) -> Result<(IndexMap<String, Value>, Scope)> {
        let (mut params, mut scope) = (IndexMap::new(), Scope::default());
        self.bindings.iter().for_each(|(name, &it)| scope.insert(name, &Value::Integer(it)));
        for (name, (_, field)) in self.game.params.by_name(|key| self.written(key))? {
            let default = self.written(field).value_as(&scope, |value| match value {
                Value::Integer(_) => Ok(value),
                other => other.integers().map(Value::list_of),
            })?;
            let value = match self.setting(&name) {
                Some(setting) => setting.value_as(&scope, |value| value.in_place_of(&default))?,
                None => default,
            };
            scope.insert(&name, &value);
            params.insert(name, value);
        }
        Ok((params, scope))
    }
}
