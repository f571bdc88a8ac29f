//! The syntax of the subset. Whatever this tree can hold is in the language.

mod code;
mod expressions;
mod names;
mod statements;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use code::Code;
pub(super) use names::MUTATORS;
pub(crate) use names::Names;
pub(super) use ruff_python_ast::{CmpOp, Operator, UnaryOp};

use crate::base::{Error, Source};

pub(crate) type Name = compact_str::CompactString;
pub(crate) type Block = Vec<Stmt>;

/// Where something stands in a user's file. The prelude has none.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    pub(crate) fn blame(span: Option<&Self>, error: Error) -> Error {
        match span {
            Some(span) => error.at(|| span.source.place(span.range.clone())),
            None => error,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(super) kind: ExprKind,
    pub(super) span: Option<Span>,
}

impl Expr {
    pub(crate) fn name(name: Name) -> Self {
        Self { kind: ExprKind::Name(name), span: None }
    }

    /// Points `error` at this expression.
    pub(crate) fn blame(&self, error: Error) -> Error {
        Span::blame(self.span.as_ref(), error)
    }
}

#[derive(Debug)]
pub(super) enum ExprKind {
    Integer(i64),
    Name(Name),
    Unary(UnaryOp, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Compare(Box<Expr>, Vec<(CmpOp, Expr)>),
    /// The test, then the two arms.
    If(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    Comprehension(Collects, Arc<Comprehension>),
    Index(Box<[Expr; 2]>),
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
    Call(Name, Arguments),
    Method(Box<Expr>, Name, Arguments),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Collects {
    List,
    Set,
    Nothing,
}

#[derive(Debug)]
pub(super) struct Comprehension {
    pub(super) element: Expr,
    pub(super) clauses: Vec<Clause>,
}

/// `for target in source if filter …`
#[derive(Debug)]
pub(crate) struct Clause {
    pub(super) target: Expr,
    pub(super) source: Expr,
    pub(super) filters: Vec<Expr>,
}

#[derive(Debug)]
pub(super) struct Arguments {
    pub(super) positional: Vec<Expr>,
    pub(super) named: Vec<(Name, Expr)>,
}

#[derive(Debug)]
pub(crate) struct Stmt(pub(super) StmtKind);

impl Stmt {
    /// `target = source`
    pub(crate) fn copy(target: Name, source: Name) -> Self {
        Self(StmtKind::Assign(vec![Expr::name(target)], Expr::name(source)))
    }

    pub(crate) fn is_assignment(&self) -> bool {
        matches!(self.0, StmtKind::Assign(..) | StmtKind::Augment(..))
    }
}

#[derive(Debug)]
pub(super) enum StmtKind {
    Assign(Vec<Expr>, Expr),
    Augment(Expr, Operator, Expr),
    If(Vec<(Expr, Block)>, Block),
    For(Expr, Expr, Block),
    While(Expr, Block),
    Break,
    Continue,
    Return(Expr),
    Evaluate(Expr),
    Define(Arc<Function>),
    /// A fault, in the prelude alone.
    Raise(String),
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) name: Name,
    /// Each with its default.
    pub(super) parameters: Vec<(Name, Option<Expr>)>,
    pub(super) body: Block,
    /// The parameters, and then the other names that the body assigns.
    pub(super) locals: Vec<Name>,
    pub(super) span: Option<Span>,
}
