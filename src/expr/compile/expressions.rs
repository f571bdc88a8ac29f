//! Expressions, for their value or for their truth.

use super::iterate::Source;
use super::val::LONGEST_FIXED;
use super::{Compiler, Flow, Int, Label, Set, Val, sets};
use crate::expr::syntax::{CmpOp, Collects, Expr, ExprKind, Names, Operator, UnaryOp};

/// The most parts in a value outside memory.
const LARGEST_VALUE: usize = 1 << 14;

impl Expr {
    /// What identifies it to [`Compiler::at`].
    pub(super) fn place(&self) -> (usize, Option<&crate::expr::syntax::Span>) {
        (std::ptr::from_ref(self).addr(), self.span.as_ref())
    }
}

impl Compiler<'_> {
    /// The value of an expression. A range or generator becomes a list.
    pub(in crate::expr) fn value(&mut self, expr: &Expr) -> Flow<Val> {
        match self.expr(expr)? {
            lazy @ Val::Lazy(_) => self.at(expr.place(), |this| this.collect(&lazy)),
            value => Ok(value),
        }
    }

    pub(in crate::expr) fn integer(&mut self, expr: &Expr) -> Flow<Int> {
        let value = self.expr(expr)?;
        self.at(expr.place(), |this| this.int(&value))
    }

    pub(in crate::expr) fn int(&self, value: &Val) -> Flow<Int> {
        match value {
            Val::Int(int) => Ok(*int),
            other => Err(self.refuse(
                format!("expected an integer, found {}", other.kind()),
                "index it, or take its `len` or `sum`",
            )),
        }
    }

    pub(in crate::expr) fn as_set(&self, value: &Val) -> Flow<Set> {
        match value {
            Val::Set(set) => Ok(**set),
            other => Err(self.refuse(
                format!("expected a set, found {}", other.kind()),
                "`{x}` and `set(xs)` make one",
            )),
        }
    }

    /// The value of an expression, which may be lazy.
    pub(super) fn expr(&mut self, expr: &Expr) -> Flow<Val> {
        self.at(expr.place(), |this| match this.evaluate(expr)? {
            Val::Unset => Err(this.refuse(
                "this changes its list or set in place, and has no value",
                "put it on a line of its own; `sorted` and `+` make new lists",
            )),
            value if value.is_larger_than(&mut { LARGEST_VALUE }) => {
                Err(this
                    .refuse("this value's type is too large", "nest tuples and lists less deeply"))
            }
            value => Ok(value),
        })
    }

    /// The value of an expression, which may be none.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Flow<Val> {
        Ok(match &expr.kind {
            ExprKind::Integer(integer) => Int::known(*integer).into(),
            ExprKind::Name(name) => self.read(name)?,
            ExprKind::Unary(UnaryOp::Not, operand) => {
                self.truth(operand).map(|it| self.not(it))?.into()
            }
            ExprKind::Unary(UnaryOp::Invert, operand) => {
                self.integer(operand).map(|it| self.invert(it))?.into()
            }
            ExprKind::Unary(UnaryOp::UAdd, operand) => self.integer(operand)?.into(),
            ExprKind::Unary(UnaryOp::USub, operand) => {
                self.integer(operand).and_then(|it| self.sub(Int::ZERO, it))?.into()
            }
            ExprKind::Binary(operator, pair) => {
                let (a, b) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.binary(*operator, &a, &b)?
            }
            ExprKind::And(operands) => self.first_that_is(false, operands)?,
            ExprKind::Or(operands) => self.first_that_is(true, operands)?,
            ExprKind::Compare(first, rest) if rest.len() == 1 => {
                let first = self.value(first)?;
                self.comparison(&first, &rest[0])?.0.into()
            }
            ExprKind::Compare(..) => self.truth_by_branching(expr)?.into(),
            ExprKind::If(parts) => self.choose(
                |this, otherwise| this.branch(&parts[0], false, otherwise),
                |this| this.value(&parts[1]),
                |this| this.value(&parts[2]),
            )?,
            ExprKind::List(items) => {
                match self.values(items).and_then(|items| self.fixed(items))? {
                    list if items.len() > LONGEST_FIXED => Val::List(self.in_memory(&list)?),
                    list => list,
                }
            }
            ExprKind::Tuple(items) => Val::Tuple(self.values(items)?.into()),
            ExprKind::Set(members) => {
                let add = |set: Set, member: &Expr| {
                    let member = self.integer(member).and_then(|it| self.singleton(it))?;
                    Flow::Ok(self.combine(Operator::BitOr, &set, &member))
                };
                members.iter().try_fold(sets::empty(), add)?.into()
            }
            ExprKind::Comprehension(collects, comprehension) => {
                let comprehension = comprehension.clone();
                let items =
                    Source::Generator { comprehension, frame: self.frame, as_truth: false }.into();
                match collects {
                    Collects::List => self.collect(&items)?,
                    Collects::Set => self.prelude("_set", vec![items])?,
                    Collects::Nothing => items,
                }
            }
            ExprKind::Index(pair) => {
                let (list, index) = (self.value(&pair[0])?, self.integer(&pair[1])?);
                let at = self.checked_index(&list, index)?;
                self.element(&list, at)?
            }
            ExprKind::Slice(list, bounds) => self.slice(list, bounds)?,
            ExprKind::Call(name, arguments) => {
                let (top, value) = (self.top(), self.call(name, arguments, expr.span.is_some())?);
                // The lists that went into a number are of no more use.
                if expr.span.is_some()
                    && !value.uses_memory()
                    && Names::of_expr(expr).mutated.is_empty()
                {
                    self.set_top(top);
                }
                value
            }
            ExprKind::Method(object, name, arguments) => self.method(object, name, arguments)?,
        })
    }

    fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Val>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// The first operand whose truth is `sense`, or else the last.
    fn first_that_is(&mut self, sense: bool, operands: &[Expr]) -> Flow<Val> {
        self.labelled(|this, found| {
            for operand in &operands[..operands.len() - 1] {
                let value = this.value(operand)?;
                let truth = this.truth_of_value(&value)?;
                this.jump_if((truth, sense), found, value)?;
            }
            this.value(&operands[operands.len() - 1])
        })
    }

    /// The truth of a condition, as 0 or 1.
    pub(in crate::expr) fn truth(&mut self, condition: &Expr) -> Flow<Int> {
        if let ExprKind::And(_) | ExprKind::Or(_) | ExprKind::If(_) = condition.kind {
            return self.truth_by_branching(condition);
        }
        let value = self.value(condition)?;
        self.truth_of_value(&value)
    }

    fn truth_by_branching(&mut self, condition: &Expr) -> Flow<Int> {
        let test = |this: &mut Self, no| this.branch(condition, false, no);
        let truth = self.choose(test, |_| Ok(Int::ONE.into()), |_| Ok(Int::ZERO.into()))?;
        self.int(&truth)
    }

    fn truth_of_value(&mut self, value: &Val) -> Flow<Int> {
        let amount = match value {
            Val::Int(int) => *int,
            Val::Set(set) => self.any_member(set),
            other => self.list_length(other)?,
        };
        Ok(self.truth_of(amount))
    }

    /// Jumps to `label` if the truth of `condition` is `sense`. Its operands may have any types.
    pub(in crate::expr) fn branch(
        &mut self,
        condition: &Expr,
        sense: bool,
        label: Label,
    ) -> Flow<()> {
        self.at(condition.place(), |this| match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => this.branch(operand, !sense, label),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let decisive = matches!(condition.kind, ExprKind::Or(_));
                this.skippable(|this, past| {
                    let early = if decisive == sense { label } else { past };
                    operands[..operands.len() - 1]
                        .iter()
                        .try_for_each(|it| this.branch(it, decisive, early))?;
                    this.branch(&operands[operands.len() - 1], sense, label)
                })
            }
            ExprKind::If(parts) => {
                let arm = |this: &mut Self, at: usize| {
                    this.branch(&parts[at], sense, label).map(|()| Val::Unset)
                };
                this.choose(
                    |this, no| this.branch(&parts[0], false, no),
                    |it| arm(it, 1),
                    |it| arm(it, 2),
                )
                .map(drop)
            }
            ExprKind::Compare(first, rest) => this.skippable(|this, past| {
                let mut left = this.value(first)?;
                for (number, link) in (1..).zip(rest) {
                    let holds;
                    (holds, left) = this.comparison(&left, link)?;
                    let last = number == rest.len();
                    this.jump_if(
                        (holds, last && sense),
                        if last || !sense { label } else { past },
                        Val::Unset,
                    )?;
                }
                Ok(())
            }),
            _ => this
                .truth(condition)
                .and_then(|truth| this.jump_if((truth, sense), label, Val::Unset)),
        })
    }

    /// One link of a chain of comparisons: whether it holds, and its right operand.
    fn comparison(&mut self, left: &Val, (operator, right): &(CmpOp, Expr)) -> Flow<(Int, Val)> {
        let right = if matches!(operator, CmpOp::In | CmpOp::NotIn) {
            self.expr(right)?
        } else {
            self.value(right)?
        };
        Ok((self.compare_values(*operator, left, &right)?, right))
    }
}
