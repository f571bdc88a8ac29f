//! The constants and functions that code can name, and the evaluation of code that needs no more.

use std::sync::Arc;

use indexmap::IndexMap;

use super::compile::{self, BUILTINS, Compiler, Flow, Garbage, Options, Val, WITH_A_GRAPH};
use super::native::{Input, Pool, Port, Routine};
use super::syntax::{Expr, Function, Name, Names, Stmt, StmtKind};
use super::{Graph, Value};
use crate::base::{Budget, Error, ErrorKind, Result};

/// Constants are worked out once, so they get more fuel than a move, and little unrolling.
const OPTIONS: Options = Options { unroll: 64, fuel: 1 << 30, strict: false };

#[derive(Clone, Default)]
pub(crate) struct Scope {
    constants: IndexMap<Name, Val>,
    functions: IndexMap<Name, Arc<Function>>,
    /// The graph, and its edges under a name that no definition can hide.
    graph: Option<(Arc<Graph>, Val)>,
    pool: Pool,
}

impl Scope {
    pub(crate) fn insert(&mut self, name: &str, value: &Value) {
        self.constants.insert(name.into(), compile::import(value, &mut self.pool));
    }

    /// Brings in `vertices`, `edges` and the functions of a graph.
    pub(crate) fn set_graph(&mut self, graph: Graph) {
        let pair = |&(from, to): &(u8, u8)| {
            Value::Tuple(vec![Value::Integer(from.into()), Value::Integer(to.into())])
        };
        self.insert("vertices", &Value::Set(graph.vertices));
        self.insert("edges", &Value::List(graph.edges.iter().map(pair).collect()));
        self.graph = Some((Arc::new(graph), self.constants["edges"].clone()));
    }

    /// Whether a constant or function of the user's has this name.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.constants.contains_key(name) || self.functions.contains_key(name)
    }

    pub(crate) fn evaluate(&self, expr: &Expr) -> Result<Value> {
        self.check_names(&Names::of_expr(expr), &[])?;
        self.compute(|compiler| compiler.value(expr))
    }

    /// Runs statements, and gives the final values of the names that they write. One that is set on
    /// only some paths is left out unless it is `needed`.
    pub(crate) fn execute(
        &self,
        block: &[Stmt],
        needed: impl Fn(&str) -> bool,
    ) -> Result<IndexMap<Name, Value>> {
        let names = Names::of_block(block);
        self.check_names(&names, &[])?;
        let written = names.written();
        let values = self.compute(|compiler| {
            compiler.on_copies("module", &written, |compiler| {
                compiler.make_module();
                compiler.block(block)?;
                Ok(Val::Tuple(
                    written.iter().map(|name| compiler.optional(name, needed(name))).collect(),
                ))
            })
        })?;
        let set = |(name, value): (Name, Value)| Some((name, value.items().ok()?.pop()?));
        Ok(written.into_iter().zip(values.items()?).filter_map(set).collect())
    }

    /// Runs `define`, and keeps its functions and constants. `used` are the names that other code reads.
    pub(crate) fn define(&mut self, block: &[Stmt], used: &Names<'_>) -> Result<()> {
        let functions = block
            .iter()
            .filter_map(|Stmt(it)| if let StmtKind::Define(it) = it { Some(it) } else { None });
        self.functions.extend(functions.clone().map(|it| (it.name.clone(), it.clone())));
        let (constants, mut in_functions) = (Names::of_block(block).written(), Names::default());
        for function in functions {
            let mut names = Names::of_block(&function.body);
            names.exprs(function.parameters.iter().filter_map(|(_, default)| default.as_ref()));
            self.check_names(&names, &[&function.locals[..], &constants].concat())?;
            in_functions.read.extend(
                names
                    .read
                    .into_iter()
                    .filter(|(name, _)| !function.locals.iter().any(|it| it == name)),
            );
        }
        let needed =
            |name: &str| used.read.contains_key(name) || in_functions.read.contains_key(name);
        for (name, value) in self.execute(block, needed)? {
            self.insert(&name, &value);
        }
        Ok(())
    }

    /// Refuses a name that means nothing, even in code that never runs.
    pub(crate) fn check_names(&self, names: &Names<'_>, outer: &[Name]) -> Result<()> {
        let locals = names.assigned.iter().chain(&names.bound).chain(outer).map(Name::as_str);
        let known: Vec<&str> = locals.chain(self.names()).collect();
        let with_a_graph = WITH_A_GRAPH.into_iter().filter(|_| self.graph.is_some());
        let functions: Vec<&str> =
            self.functions.keys().map(Name::as_str).chain(BUILTINS).chain(with_a_graph).collect();
        let unknown = |what, name: &str, valid: &[&str]| {
            let error = Error::unknown(what, name, valid);
            advice(name, functions.contains(&name))
                .map_or(error.clone(), |advice| error.help(advice))
        };
        for (what, used, valid) in
            [("name", &names.read, &known), ("function", &names.called, &functions)]
        {
            if let Some((name, expr)) = used.iter().find(|(name, _)| !valid.contains(name)) {
                return Err(expr.blame(unknown(what, name, valid)));
            }
        }
        Ok(())
    }

    /// The value that `body` describes. If the compiler can work it out, no code is made.
    fn compute(&self, body: impl Fn(&mut Compiler<'_>) -> Flow<Val>) -> Result<Value> {
        let (draft, known) = compile::compile(self, OPTIONS, |compiler| {
            let value = body(compiler)?;
            let known = value.constant().filter(|_| compiler.is_static());
            if known.is_none() {
                compiler.export(&value)?;
            }
            Ok(known)
        })?;
        if let Some(Some(value)) = known {
            return Ok(value);
        }
        draft.finish([0, 0])?.run(Input::default(), |mut output| match output.failure {
            Some(failure) => Err(failure.error(ErrorKind::Input, "")),
            None => Ok(compile::decode(&mut output.words).expect("one value was put out")),
        })
    }

    pub(super) fn constant(&self, name: &str) -> Option<&Val> {
        self.constants.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.constants.keys().map(Name::as_str)
    }

    pub(super) fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(name).map(|function| &**function)
    }

    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref().map(|(graph, _)| &**graph)
    }

    pub(super) fn edges(&self) -> Val {
        self.graph.as_ref().map_or(Val::Unset, |(_, edges)| edges.clone())
    }

    pub(super) fn pool(&self) -> &Pool {
        &self.pool
    }
}

/// What to write instead of a name that Python or RON has.
fn advice(name: &str, is_function: bool) -> Option<&'static str> {
    Some(match name {
        _ if is_function => "it is a function, and can only be called",
        "true" | "false" => "Python spells them `True` and `False`",
        "left" => "`left` is known in `moves` and `ends` only",
        "vertices" | "edges" | "near" | "reach" | "components" => "it needs the field `graph`",
        "tuple" | "frozenset" => "use `list` or `set`; the solver can remember either",
        "map" | "filter" | "product" | "permutations" | "next" | "iter" => "write a comprehension",
        "pow" => "write `a ** b`",
        "sqrt" => "`isqrt` gives the integer square root",
        "float" | "round" | "str" | "dict" => "rules use integers, lists, tuples and sets",
        "print" | "input" | "open" | "exec" | "eval" => "rules touch nothing but their own values",
        _ => return None,
    })
}

/// A condition on one integer, compiled once.
pub(crate) struct Predicate(Routine);

impl Predicate {
    pub(crate) fn new(condition: &Expr, name: &str, scope: &Scope) -> Result<Self> {
        let names = [Name::from(name)];
        scope.check_names(&Names::of_expr(condition), &names)?;
        let (draft, _) =
            compile::compile(scope, Options { strict: true, ..OPTIONS }, |compiler| {
                let input = compiler.port(Port::Input);
                let [first, end] = [0, 1].map(|at| compiler.load(input, at).within(1, 1 << 40));
                compiler.count_up(Garbage::Freed, (first, end), &mut |compiler, number| {
                    compiler.set_port(Port::Rule, number);
                    compiler.on_copies("predicate", &names, |compiler| {
                        compiler.set(name, number.into())?;
                        compiler.skippable(|compiler, skip| {
                            compiler
                                .branch(condition, false, skip)
                                .and_then(|()| compiler.put(&[number]))
                        })
                    })
                })
            })?;
        draft.finish([2, 0]).map(Self)
    }

    /// The integers from 1 to `last` for which it holds.
    pub(crate) fn holders(&self, last: u32, budget: &Budget) -> Result<Vec<i64>> {
        const BATCH: u64 = 1 << 10;
        let (mut holders, end) = (Vec::new(), u64::from(last) + 1);
        for first in (0..end.div_ceil(BATCH)).map(|batch| (batch * BATCH).max(1)) {
            budget.check()?;
            let words = &[first, end.min((first / BATCH + 1) * BATCH)];
            self.0.run(Input { words, ..Input::default() }, |output| match output.failure {
                Some(failure) => {
                    Err(failure
                        .error(ErrorKind::Rules, &format!(" for the amount {}", output.rule)))
                }
                None => output
                    .words
                    .iter()
                    .try_for_each(|word| budget.push(&mut holders, word.cast_signed())),
            })?;
        }
        Ok(holders)
    }
}
