//! Expressions, from ruff's tree.

use std::sync::Arc;

use ruff_python_ast as py;
use ruff_text_size::Ranged;

use super::code::Converter;
use super::{
    Arguments, Clause, CmpOp, Collects, Comprehension, Expr, ExprKind, MUTATORS, Operator, UnaryOp,
};
use crate::base::{Error, Result};

/// The methods that change nothing.
const METHODS: [&str; 4] = ["bit_count", "bit_length", "count", "index"];

impl Converter<'_> {
    pub(super) fn expr(&self, node: &py::Expr) -> Result<Expr> {
        let kind = self.nested(node, || self.kind(node))?;
        Ok(Expr { kind, span: self.span(node.range()) })
    }

    /// What may stand before `=`, or after `for`.
    pub(super) fn target(&self, node: &py::Expr) -> Result<Expr> {
        match node {
            py::Expr::Subscript(it) if it.slice.is_slice_expr() => {
                Err(self.refuse(node, "assigning to a slice", "write `xs = xs[:i] + ys + xs[j:]`"))
            }
            py::Expr::Tuple(py::ExprTuple { elts, .. })
            | py::Expr::List(py::ExprList { elts, .. }) => {
                let targets = elts.iter().map(|it| self.nested(it, || self.target(it)));
                let kind = ExprKind::Tuple(targets.collect::<Result<_>>()?);
                Ok(Expr { kind, span: self.span(node.range()) })
            }
            _ => self.expr(node),
        }
    }

    pub(super) fn clauses(&self, clauses: &[py::Comprehension]) -> Result<Vec<Clause>> {
        let convert = |it: &py::Comprehension| {
            if it.is_async {
                return Err(self.refuse(it, "`async`", "leave it out"));
            }
            let (target, source) = (self.target(&it.target)?, self.expr(&it.iter)?);
            Ok(Clause { target, source, filters: self.exprs(&it.ifs)? })
        };
        clauses.iter().map(convert).collect()
    }

    pub(super) fn operator(&self, node: &impl Ranged, operator: Operator) -> Result<Operator> {
        match operator {
            Operator::Div => Err(self.refuse(node, "`/`", "write `//`, which divides integers")),
            Operator::MatMult => {
                Err(self.refuse(node, "`@`", "write the product with `sum` and `zip`"))
            }
            other => Ok(other),
        }
    }

    fn exprs(&self, nodes: &[py::Expr]) -> Result<Vec<Expr>> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    fn kind(&self, node: &py::Expr) -> Result<ExprKind> {
        let boxed = |node| self.expr(node).map(Box::new);
        let comprehension = |collects, element, clauses| {
            let (element, clauses) = (self.expr(element)?, self.clauses(clauses)?);
            Ok(ExprKind::Comprehension(collects, Arc::new(Comprehension { element, clauses })))
        };
        Ok(match node {
            py::Expr::NumberLiteral(it) => self.number(it, 1)?,
            py::Expr::BooleanLiteral(it) => ExprKind::Integer(it.value.into()),
            py::Expr::Name(it) => ExprKind::Name(it.id.as_str().into()),
            py::Expr::UnaryOp(it) => match (it.op, &*it.operand) {
                // The least integer has no positive twin.
                (UnaryOp::USub, py::Expr::NumberLiteral(number)) => self.number(number, -1)?,
                (operator, operand) => ExprKind::Unary(operator, boxed(operand)?),
            },
            py::Expr::BinOp(it) => {
                let operands = [self.expr(&it.left)?, self.expr(&it.right)?];
                ExprKind::Binary(self.operator(it, it.op)?, operands.into())
            }
            py::Expr::BoolOp(it) if it.op.is_and() => ExprKind::And(self.exprs(&it.values)?),
            py::Expr::BoolOp(it) => ExprKind::Or(self.exprs(&it.values)?),
            py::Expr::Compare(it)
                if it.ops.iter().any(|it| matches!(it, CmpOp::Is | CmpOp::IsNot)) =>
            {
                return Err(self.refuse(node, "`is`", "compare with `==` or `!=`"));
            }
            py::Expr::Compare(it) => {
                let rest = it.ops.iter().copied().zip(self.exprs(&it.comparators)?);
                ExprKind::Compare(boxed(&it.left)?, rest.collect())
            }
            py::Expr::If(it) => ExprKind::If(
                [self.expr(&it.test)?, self.expr(&it.body)?, self.expr(&it.orelse)?].into(),
            ),
            py::Expr::List(it) => ExprKind::List(self.exprs(&it.elts)?),
            py::Expr::Tuple(it) => ExprKind::Tuple(self.exprs(&it.elts)?),
            py::Expr::Set(it) => ExprKind::Set(self.exprs(&it.elts)?),
            py::Expr::ListComp(it) => {
                return comprehension(Collects::List, &it.elt, &it.generators);
            }
            py::Expr::SetComp(it) => return comprehension(Collects::Set, &it.elt, &it.generators),
            py::Expr::Generator(it) => {
                return comprehension(Collects::Nothing, &it.elt, &it.generators);
            }
            py::Expr::Subscript(it) => match &*it.slice {
                py::Expr::Slice(py::ExprSlice { lower, upper, step, .. }) => {
                    let [lower, upper, step] = [lower, upper, step]
                        .map(|it| it.as_deref().map(|it| self.expr(it)).transpose());
                    ExprKind::Slice(boxed(&it.value)?, [lower?, upper?, step?].into())
                }
                index => ExprKind::Index([self.expr(&it.value)?, self.expr(index)?].into()),
            },
            py::Expr::Call(it) => self.call(it)?,
            other => {
                let (what, instead) = outside(other);
                return Err(self.refuse(node, what, instead));
            }
        })
    }

    fn number(&self, node: &py::ExprNumberLiteral, sign: i128) -> Result<ExprKind> {
        let py::Number::Int(digits) = &node.value else {
            return Err(self.refuse(
                node,
                "a fraction",
                "use integers: `10**6`, `n // 2`, `isqrt(n)`",
            ));
        };
        let integer = digits.as_u64().and_then(|it| i64::try_from(sign * i128::from(it)).ok());
        integer.map(ExprKind::Integer).ok_or_else(|| {
            let error = Error::input("this integer does not fit in 64 bits");
            self.blame(node, error.help("integers run from -2**63 to 2**63 - 1"))
        })
    }

    fn call(&self, call: &py::ExprCall) -> Result<ExprKind> {
        let named = call.arguments.keywords.iter().map(|it| match &it.arg {
            Some(name) if name.as_str() == "key" => {
                Err(self.refuse(it, "`key=`", "compare tuples: `min((f(x), x) for x in xs)[1]`"))
            }
            Some(name) => Ok((name.as_str().into(), self.expr(&it.value)?)),
            None => Err(self.refuse(it, "`**`", "pass each argument by itself")),
        });
        let named = named.collect::<Result<_>>()?;
        let arguments = Arguments { positional: self.exprs(&call.arguments.args)?, named };
        match &*call.func {
            py::Expr::Name(it) => Ok(ExprKind::Call(it.id.as_str().into(), arguments)),
            py::Expr::Attribute(it) => match it.value.as_name_expr().map(|it| it.id.as_str()) {
                Some("math" | "itertools") => Err(self.refuse(
                    it,
                    "a module",
                    "call `gcd`, `isqrt` and the like by their bare names",
                )),
                _ if !METHODS.contains(&it.attr.as_str())
                    && !MUTATORS.contains(&it.attr.as_str()) =>
                {
                    let error =
                        Error::unknown("method", &it.attr, &[&METHODS[..], &MUTATORS].concat());
                    Err(self.blame(
                        &it.attr,
                        instead_of_method(&it.attr).map_or(error.clone(), |it| error.help(it)),
                    ))
                }
                _ => Ok(ExprKind::Method(
                    self.expr(&it.value)?.into(),
                    it.attr.as_str().into(),
                    arguments,
                )),
            },
            other => {
                self.expr(other)?;
                Err(self.refuse(other, "calling a value", "call a function by its name"))
            }
        }
    }
}

/// What an expression outside the subset is called, and what to write instead.
fn outside(node: &py::Expr) -> (&'static str, &'static str) {
    match node {
        py::Expr::Dict(it) if it.items.is_empty() => ("`{}`, a dict,", "the empty set is `set()`"),
        py::Expr::Dict(_) | py::Expr::DictComp(_) => ("a dict", "use a list, indexed by the key"),
        py::Expr::Lambda(_) => ("`lambda`", "write a `def` in `define`"),
        py::Expr::Named(_) => ("`:=`", "assign in a statement, or bind with `for x in [value]`"),
        py::Expr::Starred(_) => {
            ("`*` unpacking", "join lists with `+`, and take the rest with a slice")
        }
        py::Expr::NoneLiteral(_) => ("`None`", "use an integer that cannot occur, such as -1"),
        py::Expr::Attribute(_) => {
            ("an attribute", "only methods are called with a dot, as in `xs.sort()`")
        }
        py::Expr::Yield(_) | py::Expr::YieldFrom(_) => {
            ("`yield`", "append to a list, and return that")
        }
        py::Expr::StringLiteral(_) | py::Expr::FString(_) | py::Expr::BytesLiteral(_) => {
            ("a string", "number the choices, and use integers")
        }
        _ => ("this expression", "rules use integers, lists, tuples and sets"),
    }
}

fn instead_of_method(name: &str) -> Option<&'static str> {
    Some(match name {
        "copy" => "leave it out: assigning a list or set copies it",
        "extend" => "write `xs += ys`",
        "clear" => "assign `[]` or `set()`",
        "union" | "update" => "write `a | b` or `a |= b`",
        "intersection" | "isdisjoint" => "write `a & b`",
        "difference" | "symmetric_difference" => "write `a - b` or `a ^ b`",
        "issubset" | "issuperset" => "write `a <= b` or `a >= b`",
        _ => return None,
    })
}
