//! The calculator of short games.

use std::path::Path;

use serde::Serialize;

use super::PartizanValue;
use super::shelf::Shelf;
use crate::base::{Budget, Error, Result, Source};
use crate::rules::Definition;
use crate::theory::{Calculator, Class, ShortGame, Term, Variables, evaluate, usages};

/// Works out expressions, and keeps their variables from one to the next.
///
/// ```
/// use bouton::study::Session;
/// use bouton::{Budget, Source, Term};
///
/// let (mut session, budget) = (Session::default(), Budget::default());
/// let mut evaluate = |text| session.evaluate(&Source::new("example", text), &budget);
/// assert_eq!(evaluate(r#"g = domineering("..|..") + 3"#)?.to_string(), "{4|2}");
/// assert_eq!(evaluate("g + g == 6")?, Term::Truth(true));
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Session {
    variables: Variables,
    loaded: Vec<(String, Definition)>,
}

/// A [`Term`] as `bouton calc` reports it. Its text reads back as the term.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields only name their keys in JSON")]
pub enum CalcReport {
    /// A game, with its measures.
    Game(PartizanValue),
    /// The same, where the text is to list the corners of the thermograph.
    Thermograph(PartizanValue),
    /// Several games.
    List { values: Vec<ShortGame> },
    /// The result of a comparison.
    Truth { holds: bool },
    /// An outcome class.
    Class { class: Class },
}

impl Session {
    /// How each function is called, such as `cool(G, t)`. An argument in lower case is a number.
    pub fn functions() -> impl Iterator<Item = &'static str> {
        usages()
    }

    /// Lets expressions call the game in a file by the file's name, without its extension.
    pub fn load(&mut self, file: &Path, budget: &Budget) -> Result<()> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if self.loaded.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name)) {
            let help = format!("write `game(\"{}\")` for one of them", file.display());
            return Err(Error::input(format!("two games are called `{name}`")).help(help));
        }
        self.loaded.push((name, Definition::open(file, budget)?));
        Ok(())
    }

    /// What the last of some statements stands for. They are parted by `;`, and may span lines.
    pub fn evaluate(&mut self, source: &Source, budget: &Budget) -> Result<Term> {
        self.statements(source, source.text(), budget)?.ok_or_else(Term::missing)
    }

    /// What each line stands for, but for those that are blank or only a comment.
    pub fn lines(
        &mut self,
        source: &Source,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Term>> {
        source.lines().filter_map(|line| self.statements(source, line, budget).transpose())
    }

    fn statements(&mut self, source: &Source, text: &str, budget: &Budget) -> Result<Option<Term>> {
        let shelf = Shelf { loaded: &self.loaded, budget };
        evaluate((source, text), &Calculator::new(budget), &mut self.variables, &shelf)
    }
}

impl CalcReport {
    /// Takes a game's measures.
    pub fn new(term: Term, budget: &Budget) -> Result<Self> {
        let measured = |game| PartizanValue::new(game, &Calculator::new(budget));
        Ok(match term {
            Term::Game(game) => Self::Game(measured(game)?),
            Term::Thermograph(game) => Self::Thermograph(measured(game)?),
            Term::List(values) => Self::List { values },
            Term::Truth(holds) => Self::Truth { holds },
            Term::Class(class) => Self::Class { class },
        })
    }
}
