//! Custom rules that have been checked, and are compiled for each run.
//!
//! A run packs positions as tightly as its start allows. When a move outgrows that packing, the
//! bounds are widened and the run starts again; they grow fast enough for that to be rare.

use std::sync::Arc;

use super::game::CustomGame;
use super::key::{Key, Narrow, Wide};
use super::{Label, Start};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::conformance;
use crate::expr::{Bounds, Expr, Layout, Machine, Rewrite, Rule, Tests, Value, Variables};
use crate::game::{Ending, Traits, terms};
use crate::rules::loaded::{self, Job};

pub(in crate::rules) struct Program {
    pub(super) start: Start,
    pub(super) moves: Arc<Rewrite>,
    pub(super) labels: Vec<Label>,
    pub(super) parts: Option<Arc<Rewrite>>,
    pub(super) ends: Vec<Expr>,
    pub(super) results: Vec<Ending>,
    pub(super) stuck: Ending,
    pub(super) traits: Traits,
    pub(super) budget: Budget,
    /// See [`Diagram`](crate::Diagram).
    pub(super) numbers_edges: bool,
}

/// The result of one try, unless it needs these wider bounds.
pub(super) type Attempt<T> = Result<Result<T, Vec<Bounds>>>;

impl Program {
    pub(super) fn check_types(&self) -> Result<()> {
        let variables =
            self.variables(self.bounds(std::slice::from_ref(&self.start.unnormalized)))?;
        [&self.moves]
            .into_iter()
            .chain(&self.parts)
            .try_for_each(|it| Machine::check(&variables, it))?;
        Machine::check(&variables, &self.only_normalize())?;
        Tests::check(&variables, &self.ends)
    }

    pub(in crate::rules) fn run<T: Job>(
        self: &Arc<Self>,
        at: &[String],
        learned: &[u8],
        task: &T,
    ) -> Result<T::Output> {
        let start = self.start.normalized(self.start.unnormalized.clone());
        // Only for the bounds. Whatever is wrong with a position is said when it is parsed.
        let typed =
            |text: &str| self.start.typed(text).and_then(|it| self.start.normalized(it)).ok();
        let summands = |text: &String| {
            typed(text).map_or_else(|| terms(text).filter_map(typed).collect(), |it| vec![it])
        };
        let mut positions: Vec<Vec<Value>> = at.iter().flat_map(summands).collect();
        if positions.is_empty() {
            positions.push(start.clone().unwrap_or_else(|_| self.start.unnormalized.clone()));
        }
        let tightest = self.bounds(&positions);
        let suits = |it: &Vec<Bounds>| {
            it.len() == tightest.len()
                && it.iter().zip(&tightest).all(|(one, other)| one.may_replace(*other))
        };
        let bounds = postcard::from_bytes(learned).ok().filter(suits).unwrap_or(tightest);
        self.widening(bounds, |variables| match variables.layout.words {
            1 => self.attempt::<Narrow<1>, T>(variables, &start, at, task),
            2 => self.attempt::<Narrow<2>, T>(variables, &start, at, task),
            4 => self.attempt::<Narrow<4>, T>(variables, &start, at, task),
            _ => self.attempt::<Wide, T>(variables, &start, at, task),
        })
    }

    /// Tests `normalize` against play without it.
    pub(in crate::rules) fn check_normalize(self: &Arc<Self>, budget: &Budget) -> Result<()> {
        if self.moves.finally.is_empty() {
            return Ok(());
        }
        let raw = Arc::new(Rewrite { rules: self.moves.rules.clone(), finally: Arc::default() });
        let checked = self.widening(
            self.bounds(std::slice::from_ref(&self.start.unnormalized)),
            |variables| {
                let normalize = Machine::new(variables.clone(), Arc::new(self.only_normalize()));
                let game = CustomGame::<Wide>::new(self, variables, raw.clone(), None)?;
                let checked = game.pack(&self.start.unnormalized).and_then(|start| {
                    let normal = |position: &Wide| game.rewritten(&normalize, position);
                    conformance::check_normal_form(&game, &start, ("`normalize`", &normal), budget)
                });
                game.conclude(checked)
            },
        );
        checked.map_err(|error| match error.kind() {
            ErrorKind::Rules => {
                Error::new(ErrorKind::Breach, format!("without `normalize`, {}", error.message()))
            }
            _ => error,
        })
    }

    fn attempt<K: Key, T: Job>(
        self: &Arc<Self>,
        variables: Variables,
        start: &Result<Vec<Value>>,
        at: &[String],
        task: &T,
    ) -> Attempt<T::Output> {
        let game = CustomGame::<K>::new(self, variables, self.moves.clone(), self.parts.clone())?;
        let game = Arc::new(game);
        let start = || game.pack(start.as_ref().map_err(Error::clone)?);
        game.conclude(loaded::run(&game, start, at, task.clone()))
    }

    pub(super) fn widening<T>(
        &self,
        mut bounds: Vec<Bounds>,
        attempt: impl Fn(Variables) -> Attempt<T>,
    ) -> Result<T> {
        loop {
            match attempt(self.variables(bounds.clone())?)? {
                Ok(output) => return Ok(output),
                Err(wider) if wider == bounds => {
                    return Err(Error::input("no packing holds the position")
                        .help("if a database gave the packing, make that anew"));
                }
                Err(wider) => bounds = wider,
            }
        }
    }

    pub(super) fn only_normalize(&self) -> Rewrite {
        Rewrite { rules: [Rule::default()].into(), finally: self.moves.finally.clone() }
    }

    /// The tightest bounds for some positions. Sets have room for the graph's vertices.
    pub(super) fn bounds(&self, positions: &[Vec<Value>]) -> Vec<Bounds> {
        let last_vertex =
            self.start.scope.graph().and_then(|graph| graph.vertices.iter().next_back());
        let members = last_vertex.map_or(0, |last| u32::from(last) + 1);
        let of = |(at, first)| {
            Some(
                positions
                    .iter()
                    .fold(Bounds::of(first, members)?, |bounds, it| bounds.including(&it[at])),
            )
        };
        positions[0].iter().enumerate().filter_map(of).collect()
    }

    fn variables(&self, bounds: Vec<Bounds>) -> Result<Variables> {
        let (scope, names) = (self.start.scope.clone(), self.start.names.clone());
        Ok(Variables {
            scope,
            names,
            budget: self.budget.clone(),
            layout: Arc::new(Layout::new(bounds)?),
        })
    }
}
