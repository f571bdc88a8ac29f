//! Statements, from ruff's tree.

use std::sync::Arc;

use ruff_python_ast as py;
use ruff_text_size::Ranged;

use super::code::Converter;
use super::{Block, Function, Name, Names, Stmt, StmtKind};
use crate::base::{Error, Result};

/// What surrounds a statement.
#[derive(Clone, Copy)]
pub(super) struct Within {
    pub(super) may_define: bool,
    pub(super) function: bool,
    pub(super) a_loop: bool,
}

impl Converter<'_> {
    pub(super) fn block(&self, nodes: &[py::Stmt], within: Within) -> Result<Block> {
        let does_nothing = |node: &&py::Stmt| match node {
            py::Stmt::Expr(it) => it.value.is_string_literal_expr(),
            other => other.is_pass_stmt(),
        };
        let convert = |node| self.nested(node, || self.statement(node, within).map(Stmt));
        nodes.iter().filter(|node| !does_nothing(node)).map(convert).collect()
    }

    fn statement(&self, node: &py::Stmt, within: Within) -> Result<StmtKind> {
        let inner = Within { may_define: false, ..within };
        let in_loop = |body: &[py::Stmt], otherwise: &[py::Stmt]| match otherwise.first() {
            Some(it) => Err(self.refuse(it, "`else` after a loop", "set a flag before `break`")),
            None => self.block(body, Within { a_loop: true, ..inner }),
        };
        let misplaced =
            |message: &str, help| Err(self.blame(node, Error::input(message).help(help)));
        Ok(match node {
            py::Stmt::Assign(it) => {
                let targets = it.targets.iter().map(|it| self.target(it)).collect::<Result<_>>()?;
                StmtKind::Assign(targets, self.expr(&it.value)?)
            }
            py::Stmt::AnnAssign(py::StmtAnnAssign { target, value: Some(value), .. }) => {
                StmtKind::Assign(vec![self.target(target)?], self.expr(value)?)
            }
            py::Stmt::AugAssign(it) => {
                let operator = self.operator(it, it.op)?;
                StmtKind::Augment(self.target(&it.target)?, operator, self.expr(&it.value)?)
            }
            py::Stmt::If(it) => {
                let mut arms = vec![(self.expr(&it.test)?, self.block(&it.body, inner)?)];
                let mut otherwise = Block::new();
                for clause in &it.elif_else_clauses {
                    match &clause.test {
                        Some(test) => {
                            arms.push((self.expr(test)?, self.block(&clause.body, inner)?));
                        }
                        None => otherwise = self.block(&clause.body, inner)?,
                    }
                }
                StmtKind::If(arms, otherwise)
            }
            py::Stmt::For(it) if !it.is_async => {
                let (target, source) = (self.target(&it.target)?, self.expr(&it.iter)?);
                StmtKind::For(target, source, in_loop(&it.body, &it.orelse)?)
            }
            py::Stmt::While(it) => {
                StmtKind::While(self.expr(&it.test)?, in_loop(&it.body, &it.orelse)?)
            }
            py::Stmt::Break(_) if within.a_loop => StmtKind::Break,
            py::Stmt::Continue(_) if within.a_loop => StmtKind::Continue,
            py::Stmt::Break(_) | py::Stmt::Continue(_) => {
                return misplaced("this is outside any loop", "to rule a move out, use its `if`");
            }
            py::Stmt::Return(_) if !within.function => {
                return misplaced(
                    "`return` is outside any function",
                    "assign to the position's variables",
                );
            }
            py::Stmt::Return(py::StmtReturn { value: Some(value), .. }) => {
                StmtKind::Return(self.expr(value)?)
            }
            py::Stmt::Expr(it) if it.value.is_call_expr() => {
                StmtKind::Evaluate(self.expr(&it.value)?)
            }
            py::Stmt::Expr(it) => {
                self.expr(&it.value)?;
                return misplaced(
                    "this value is not used",
                    "assign it, as in `n = n - 1` or `n -= 1`",
                );
            }
            py::Stmt::FunctionDef(it) if within.may_define => StmtKind::Define(self.function(it)?),
            py::Stmt::Raise(py::StmtRaise { exc: Some(fault), .. }) if self.is_internal() => {
                let text = fault.as_string_literal_expr().map(|it| it.value.to_string());
                StmtKind::Raise(text.unwrap_or_default())
            }
            other => {
                let (what, instead) = outside(other);
                return Err(self.refuse(node, what, instead));
            }
        })
    }

    fn function(&self, node: &py::StmtFunctionDef) -> Result<Arc<Function>> {
        let given = &node.parameters;
        if let Some(decorator) = node.decorator_list.first() {
            return Err(self.refuse(
                decorator,
                "a decorator",
                "leave it out; the solver keeps the memo",
            ));
        }
        if node.is_async
            || given.vararg.is_some()
            || given.kwarg.is_some()
            || !given.kwonlyargs.is_empty()
        {
            return Err(self.refuse(
                &**given,
                "this kind of function",
                "name each parameter, or pass a list",
            ));
        }
        let parameters = given.posonlyargs.iter().chain(&given.args).map(|it| {
            let default = it.default.as_deref().map(|it| self.expr(it)).transpose()?;
            Ok((Name::from(it.parameter.name.as_str()), default))
        });
        let parameters: Vec<_> = parameters.collect::<Result<_>>()?;
        let body =
            self.block(&node.body, Within { may_define: false, function: true, a_loop: false })?;
        let mut locals: Vec<Name> = parameters.iter().map(|(name, _)| name.clone()).collect();
        let Names { assigned, returns, .. } = Names::of_block(&body);
        if !returns {
            let help = "a function works on copies of its arguments: return the result, and write `xs = f(xs)`";
            return Err(
                self.blame(&node.name, Error::input("this function returns nothing").help(help))
            );
        }
        locals.extend(assigned.into_iter().filter(|name| parameters.iter().all(|it| it.0 != name)));
        let (name, span) = (node.name.as_str().into(), self.span(node.name.range()));
        Ok(Arc::new(Function { name, parameters, body, locals, span }))
    }
}

/// What a statement outside the subset is called, and what to write instead.
fn outside(node: &py::Stmt) -> (&'static str, &'static str) {
    match node {
        py::Stmt::Import(_) | py::Stmt::ImportFrom(_) => (
            "`import`",
            "`gcd`, `lcm`, `isqrt`, `combinations`, `is_prime` and `divisors` need none",
        ),
        py::Stmt::FunctionDef(_) => {
            ("a `def` in this place", "define functions at the top of `define`")
        }
        py::Stmt::ClassDef(_) => ("`class`", "use tuples and lists"),
        py::Stmt::Delete(_) => ("`del`", "write `xs.pop(i)`"),
        py::Stmt::Return(_) => {
            ("`return` without a value", "a function works on copies, so return its result")
        }
        py::Stmt::Global(_) | py::Stmt::Nonlocal(_) => {
            ("`global`", "pass the value in, and return the new one")
        }
        py::Stmt::Match(_) => ("`match`", "use `if` and `elif`"),
        py::Stmt::Try(_) => ("`try`", "test with `if` first"),
        py::Stmt::Raise(_) => ("`raise`", "to rule a move out, use its `if`"),
        py::Stmt::Assert(_) => ("`assert`", "to rule a move out, use its `if`"),
        py::Stmt::With(_) => ("`with`", "rules touch nothing but their own values"),
        _ => ("this statement", "rules use assignment, `if`, `for` and `while`"),
    }
}
