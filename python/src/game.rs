//! The game inside a `bouton.Game`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use bouton::study::{self, Analyst, Extent, Files, Question, Vary};
use bouton::{Budget, Definition, Error, Figure, Limits, Match, Play, Result, Source};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{choice, raised};
use crate::form::Form;
use crate::report::{Text, described, json, solution, word};
use crate::runner::{eagerly, lock, patiently};
use crate::table::{self, Columns, Plan};

/// How many forks have led to this process.
static FORKS: AtomicU32 = AtomicU32::new(0);

#[pyfunction]
pub(crate) fn note_fork() {
    FORKS.fetch_add(1, Relaxed);
}

#[pyclass(frozen, module = "bouton._native")]
pub(crate) struct Game {
    definition: Definition,
    budget: Budget,
    /// With the number of forks when it was made.
    analyst: Mutex<(Analyst, u32)>,
}

/// A position or the terms of a sum, its mover, and a convention.
#[derive(FromPyObject)]
struct Asked<'py>(Vec<String>, Bound<'py, PyString>, Option<Bound<'py, PyString>>);

impl Asked<'_> {
    fn question(self) -> PyResult<Question> {
        let play = self.2.map(|it| choice("play", it.to_str()?)).transpose()?;
        Ok(Question { at: self.0, first: choice("first", self.1.to_str()?)?, play, moves: false })
    }
}

/// The number of rounds, who is First, who starts the next, and what decides.
#[derive(FromPyObject)]
pub(crate) struct Terms(u64, String, String, String);

impl Terms {
    pub(crate) fn rules(&self) -> PyResult<Match> {
        let Self(rounds, first, next, decide) = self;
        Ok(Match {
            rounds: *rounds,
            first: choice("first", first)?,
            next: choice("next", next)?,
            decide: choice("decide", decide)?,
        })
    }
}

pub(crate) fn plays(words: &[String]) -> PyResult<Vec<Play>> {
    words.iter().map(|it| choice("play", it)).collect()
}

impl Game {
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, (Analyst, u32)>> {
        let (mut guard, forks) = (lock(py, &self.analyst)?, FORKS.load(Relaxed));
        if guard.1 != forks {
            // Its threads stayed in the parent, so it can neither work nor be dropped.
            let fresh = (Analyst::new(guard.0.game(), &self.budget), forks);
            std::mem::forget(std::mem::replace(&mut *guard, fresh));
        }
        Ok(guard)
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        work: impl Fn(&mut Analyst) -> Result<T> + Sync,
    ) -> PyResult<T> {
        let analyst = &mut self.lock(py)?.0;
        eagerly(py, &self.budget, || work(analyst))
    }

    fn labour<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Analyst, &Budget) -> Result<T> + Send,
    ) -> PyResult<T> {
        let analyst = &mut self.lock(py)?.0;
        patiently(py, &self.budget, || work(analyst, &self.budget))
    }
}

#[pymethods]
impl Game {
    /// `path` is a bundled game or a file; with a `text` and its folder, it is only the name of that.
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        text: Option<(String, PathBuf)>,
        settings: Vec<(String, String)>,
        limits: (Option<NonZeroUsize>, Option<u64>, Option<f64>),
    ) -> PyResult<Self> {
        let timeout = limits.2.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout
            .map_err(|_| raised(Error::input("`timeout` is a positive number of seconds")))?;
        let budget = Budget::new(Limits { threads: limits.0, memory: limits.1, timeout });
        let (definition, loaded) = patiently(py, &budget, || {
            let mut definition = match text {
                Some((text, folder)) => Definition::parse(
                    Source::read(path.display().to_string(), text.as_bytes(), &budget)?,
                    folder,
                ),
                // Tables and pickles load it again, perhaps from another working directory.
                None => Definition::open(path, &budget).and_then(|it| {
                    let folder = std::env::current_dir().unwrap_or_default().join(it.folder());
                    Definition::parse(it.source().clone(), folder)
                }),
            }?;
            settings.iter().try_for_each(|(name, value)| definition.set(name, value))?;
            definition.load(&budget).map(|loaded| (definition, loaded))
        })?;
        Ok(Self {
            definition,
            analyst: Mutex::new((Analyst::new(&loaded, &budget), FORKS.load(Relaxed))),
            budget,
        })
    }

    /// The name of its source, the text and the folder; and whether it has read other files.
    fn source(&self, py: Python<'_>) -> PyResult<(&str, &str, &std::path::Path, bool)> {
        let (source, has_files) =
            (self.definition.source(), self.lock(py)?.0.game().files().next().is_some());
        Ok((source.name(), source.text(), self.definition.folder(), has_files))
    }

    /// Its title, its description, its kind, and its parameters as JSON.
    fn about(&self) -> PyResult<(&str, Option<&str>, String, String)> {
        let (it, params) = (&self.definition, self.definition.params().map_err(raised)?);
        Ok((it.name(), it.about(), it.kind().to_string(), json(&params)?))
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        asked: Asked<'_>,
        moves: bool,
        db: Option<PathBuf>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let question = Question { moves, ..asked.question()? };
        let report = match db {
            Some(db) => {
                self.labour(py, |it, budget| study::look_up(it.game(), &question, &db, budget))
            }
            None => self.ask(py, |it| it.solve(&question)),
        };
        solution(py, report?)
    }

    fn outcome<'py>(&self, py: Python<'py>, asked: Asked<'_>) -> PyResult<Bound<'py, PyString>> {
        let question = asked.question()?;
        Ok(word(py, self.ask(py, |it| it.outcome(&question))?).clone())
    }

    fn value(&self, py: Python<'_>, at: Vec<String>) -> PyResult<Form> {
        self.ask(py, |it| it.short_game(&at).map(Form))
    }

    fn grundy(&self, py: Python<'_>, at: Vec<String>) -> PyResult<u64> {
        self.ask(py, |it| it.grundy(&at))
    }

    fn genus(&self, py: Python<'_>, at: Vec<String>) -> PyResult<Option<String>> {
        let question = Question { at, play: Some(Play::Misere), ..Question::default() };
        self.ask(py, |it| {
            Ok(it.value(&question)?.value.impartial().and_then(|it| it.genus.clone()))
        })
    }

    fn view(&self, py: Python<'_>, asked: Asked<'_>) -> PyResult<((String, Text), String)> {
        let question = asked.question()?;
        let view = self.ask(py, |it| it.view(&question))?;
        let svg = Figure::position(&view).svg().to_owned();
        Ok((described(view)?, svg))
    }

    fn graph(
        &self,
        py: Python<'_>,
        asked: Asked<'_>,
        depth: Option<usize>,
        strategy: bool,
    ) -> PyResult<String> {
        let (question, extent) =
            (asked.question()?, Extent { depth, strategy, symmetry: true, most: Extent::DRAWN });
        self.labour(py, |it, _| Ok(Figure::graph(&it.graph(&question, extent)?).svg().to_owned()))
    }

    fn play_match(
        &self,
        py: Python<'_>,
        others: Vec<Py<Self>>,
        at: Vec<String>,
        play: Vec<String>,
        terms: Terms,
    ) -> PyResult<(String, Text)> {
        let (plays, rules) = (plays(&play)?, terms.rules()?);
        described(self.labour(py, |it, budget| {
            // Loaded again, so that they stop with this game.
            let others = others.iter().map(|other| other.get().definition.load(budget));
            it.play_match(&others.collect::<Result<Vec<_>>>()?, &at, &plays, rules)
        })?)
    }

    fn census(
        &self,
        py: Python<'_>,
        asked: Asked<'_>,
        files: (Option<PathBuf>, Option<PathBuf>, bool),
    ) -> PyResult<((String, Text), String)> {
        let (question, (save, list, force)) = (asked.question()?, files);
        let report = self.labour(py, |it, budget| {
            study::census(it.game(), &question, &Files { save, force, list }, budget)
        })?;
        let svg = Figure::histogram(&report).svg().to_owned();
        Ok((described(report)?, svg))
    }

    fn period(
        &self,
        py: Python<'_>,
        vary: Option<(String, i64, i64)>,
        up_to: Option<u64>,
    ) -> PyResult<(String, Text)> {
        let vary = vary.map(|(name, first, last)| Vary { name, range: first..=last });
        described(self.labour(py, |_, budget| {
            study::period(&self.definition, vary.as_ref(), up_to, budget)
        })?)
    }

    fn quotient(&self, py: Python<'_>, up_to: Option<u64>) -> PyResult<(String, Text)> {
        described(self.labour(py, |it, budget| study::quotient(it.game(), up_to, budget))?)
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        plan: Plan,
        rival: Option<Py<Self>>,
        is_drawn: bool,
    ) -> PyResult<Columns<'py>> {
        let (experiment, rival) =
            (plan.experiment()?, rival.as_ref().map(|it| &it.get().definition));
        self.labour(py, |_, budget| {
            table::run((&self.definition, rival), &experiment, is_drawn, budget)
        })?
        .columns(py)
    }
}
