//! Which names a piece of code assigns, changes and reads.

use indexmap::{IndexMap, IndexSet};

use super::{Arguments, Clause, Expr, ExprKind, Name, Operator, Stmt, StmtKind};

/// The methods that change their list or set.
pub(in crate::expr) const MUTATORS: [&str; 8] =
    ["append", "insert", "pop", "remove", "sort", "reverse", "add", "discard"];

/// The names in some code, in order of appearance. It does not look inside a `def`.
#[derive(Default)]
pub(crate) struct Names<'a> {
    /// Given a new value.
    pub(crate) assigned: IndexSet<Name>,
    /// Given one by `=` or `for`, which leaves the old value as it was.
    pub(crate) rebound: IndexSet<Name>,
    /// Changed in place.
    pub(crate) mutated: IndexSet<Name>,
    /// Bound by a comprehension.
    pub(crate) bound: IndexSet<Name>,
    /// Each with its first use.
    pub(crate) read: IndexMap<&'a str, &'a Expr>,
    /// Whether there is a `return`.
    pub(crate) returns: bool,
    pub(crate) called: IndexMap<&'a str, &'a Expr>,
}

impl<'a> Names<'a> {
    pub(crate) fn of_block(block: &'a [Stmt]) -> Self {
        let mut names = Self::default();
        names.block(block);
        names
    }

    pub(crate) fn of_expr(expr: &'a Expr) -> Self {
        let mut names = Self::default();
        names.expr(expr);
        names
    }

    /// The names that the clauses bind, without those of comprehensions inside them.
    pub(crate) fn bound_by(clauses: &[Clause]) -> Vec<Name> {
        let mut names = Names::default();
        clauses.iter().for_each(|clause| names.target(&clause.target));
        names.assigned.into_iter().collect()
    }

    /// The names that are assigned or changed in place.
    pub(crate) fn written(&self) -> Vec<Name> {
        self.assigned.union(&self.mutated).cloned().collect()
    }

    pub(crate) fn block(&mut self, block: &'a [Stmt]) {
        for Stmt(statement) in block {
            match statement {
                StmtKind::Assign(targets, value) => {
                    self.expr(value);
                    targets.iter().for_each(|target| self.target(target));
                }
                StmtKind::Augment(target, operator, value) => {
                    self.exprs([target, value]);
                    if let ExprKind::Name(name) = &target.kind {
                        self.assigned.insert(name.clone());
                    }
                    if *operator == Operator::Add || matches!(target.kind, ExprKind::Index(_)) {
                        self.mutate(target);
                    }
                }
                StmtKind::If(arms, otherwise) => {
                    for (test, body) in arms {
                        self.expr(test);
                        self.block(body);
                    }
                    self.block(otherwise);
                }
                StmtKind::For(target, source, body) => {
                    self.expr(source);
                    self.target(target);
                    self.block(body);
                }
                StmtKind::While(test, body) => {
                    self.expr(test);
                    self.block(body);
                }
                StmtKind::Return(value) | StmtKind::Evaluate(value) => {
                    self.returns |= matches!(statement, StmtKind::Return(_));
                    self.expr(value);
                }
                StmtKind::Break | StmtKind::Continue | StmtKind::Define(_) | StmtKind::Raise(_) => {
                }
            }
        }
    }

    pub(crate) fn clauses(&mut self, clauses: &'a [Clause]) {
        self.bound.extend(Self::bound_by(clauses));
        for clause in clauses {
            self.exprs([&clause.source].into_iter().chain(&clause.filters));
        }
    }

    pub(crate) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Integer(_) => {}
            ExprKind::Name(name) => _ = self.read.entry(name).or_insert(expr),
            ExprKind::Unary(_, operand) => self.expr(operand),
            ExprKind::Binary(_, pair) | ExprKind::Index(pair) => self.exprs(&**pair),
            ExprKind::If(parts) => self.exprs(&**parts),
            ExprKind::And(items)
            | ExprKind::Or(items)
            | ExprKind::List(items)
            | ExprKind::Tuple(items)
            | ExprKind::Set(items) => self.exprs(items),
            ExprKind::Compare(first, rest) => {
                self.exprs([&**first].into_iter().chain(rest.iter().map(|it| &it.1)));
            }
            ExprKind::Comprehension(_, comprehension) => {
                self.clauses(&comprehension.clauses);
                self.expr(&comprehension.element);
            }
            ExprKind::Slice(list, bounds) => {
                self.exprs([&**list].into_iter().chain(bounds.iter().flatten()));
            }
            ExprKind::Call(name, arguments) => {
                self.called.entry(name).or_insert(expr);
                self.arguments(arguments);
            }
            ExprKind::Method(object, method, arguments) => {
                self.expr(object);
                self.arguments(arguments);
                if MUTATORS.contains(&method.as_str()) {
                    self.mutate(object);
                }
            }
        }
    }

    fn arguments(&mut self, arguments: &'a Arguments) {
        self.exprs(arguments.positional.iter().chain(arguments.named.iter().map(|it| &it.1)));
    }

    fn target(&mut self, target: &'a Expr) {
        match &target.kind {
            ExprKind::Name(name) => {
                self.assigned.insert(name.clone());
                self.rebound.insert(name.clone());
            }
            ExprKind::Tuple(targets) => targets.iter().for_each(|target| self.target(target)),
            _ => {
                self.expr(target);
                self.mutate(target);
            }
        }
    }

    fn mutate(&mut self, place: &Expr) {
        match &place.kind {
            ExprKind::Name(name) => _ = self.mutated.insert(name.clone()),
            ExprKind::Index(pair) => self.mutate(&pair[0]),
            _ => {}
        }
    }
}
