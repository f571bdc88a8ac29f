//! Comparing values of any type, and `in`.

use super::iterate::Source;
use super::val::{LONGEST_FIXED, Lazy};
use super::{Compiler, Flow, Int, Stop, Val};
use crate::expr::syntax::{CmpOp, Operator};

impl Compiler<'_> {
    pub(super) fn compare_values(&mut self, operator: CmpOp, a: &Val, b: &Val) -> Flow<Int> {
        match (operator, a, b) {
            (CmpOp::In, ..) => self.contains(b, a),
            (CmpOp::NotIn, ..) => self.contains(b, a).map(|it| self.not(it)),
            (_, Val::Int(a), Val::Int(b)) => Ok(self.compare(operator, *a, *b)),
            (CmpOp::Eq | CmpOp::Is, ..) => self.equal(a, b),
            (CmpOp::NotEq | CmpOp::IsNot, ..) => self.equal(a, b).map(|it| self.not(it)),
            (CmpOp::Lt | CmpOp::LtE, ..) => self.less(a, b, operator == CmpOp::LtE),
            (CmpOp::Gt | CmpOp::GtE, ..) => self.less(b, a, operator == CmpOp::GtE),
        }
    }

    fn equal(&mut self, a: &Val, b: &Val) -> Flow<Int> {
        match (a, b) {
            (Val::Int(a), Val::Int(b)) => Ok(self.compare(CmpOp::Eq, *a, *b)),
            (Val::Set(a), Val::Set(b)) => {
                let difference = self.combine(Operator::BitXor, a, b);
                let differ = self.any_member(&difference);
                Ok(self.not(differ))
            }
            (Val::Tuple(a), Val::Tuple(b)) | (Val::Fixed(a), Val::Fixed(b)) => {
                let same_length = Int::known((a.len() == b.len()).into());
                a.iter().zip(&**b).try_fold(same_length, |all, (a, b)| {
                    self.equal(a, b).map(|it| self.and(all, it))
                })
            }
            (Val::Fixed(_) | Val::List(_), Val::Fixed(_) | Val::List(_)) => {
                self.ask("_equal", vec![a.lent(), b.lent()])
            }
            _ => Err(self.incomparable(a, b)),
        }
    }

    fn less(&mut self, a: &Val, b: &Val, or_equal: bool) -> Flow<Int> {
        match (a, b) {
            (Val::Int(a), Val::Int(b)) => {
                Ok(self.compare(if or_equal { CmpOp::LtE } else { CmpOp::Lt }, *a, *b))
            }
            (Val::Set(small), Val::Set(large)) => {
                let extra = self.combine(Operator::Sub, small, large);
                let extra = self.any_member(&extra);
                let ruled_out = if or_equal {
                    extra
                } else {
                    self.equal(a, b).map(|same| self.or(extra, same))?
                };
                Ok(self.not(ruled_out))
            }
            (Val::Tuple(a), Val::Tuple(b)) | (Val::Fixed(a), Val::Fixed(b)) => {
                let by_length = Int::known((a.len() < b.len() + usize::from(or_equal)).into());
                a.iter().zip(&**b).rev().try_fold(by_length, |later, (a, b)| {
                    let (same, less) = (self.equal(a, b)?, self.less(a, b, or_equal)?);
                    Ok(self.select(same, later, less))
                })
            }
            (Val::Fixed(_) | Val::List(_), Val::Fixed(_) | Val::List(_)) => {
                self.ask("_less", vec![a.lent(), b.lent(), Int::known(or_equal.into()).into()])
            }
            _ => Err(self.incomparable(a, b)),
        }
    }

    fn contains(&mut self, items: &Val, wanted: &Val) -> Flow<Int> {
        match (items, wanted) {
            (Val::Set(set), _) => self.int(wanted).map(|member| self.is_member(member, set)),
            (Val::Lazy(Lazy(source)), _) if let Source::Range { start, stop, step } = **source => {
                let wanted = self.int(wanted)?;
                self.ask("_in_range", [wanted, start, stop, step].map(Val::Int).to_vec())
            }
            (Val::Tuple(items) | Val::Fixed(items), _) if items.len() <= LONGEST_FIXED => {
                items.iter().try_fold(Int::ZERO, |any, item| {
                    self.equal(wanted, item).map(|it| self.or(any, it))
                })
            }
            _ => self.ask("_contains", vec![items.lent(), wanted.lent()]),
        }
    }

    /// The lesser or the greater of two values, and the first if neither is.
    pub(super) fn extreme(&mut self, greatest: bool, a: &Val, b: &Val) -> Flow<Val> {
        if let (Val::Int(a), Val::Int(b)) = (a, b) {
            return Ok(if greatest { self.max(*a, *b) } else { self.min(*a, *b) }.into());
        }
        let better = if greatest { self.less(a, b, false)? } else { self.less(b, a, false)? };
        self.choose(
            |this, no| this.jump_if((better, false), no, Val::Unset),
            |_| Ok(b.clone()),
            |_| Ok(a.clone()),
        )
    }

    /// Calls a function of the prelude that gives an integer.
    fn ask(&mut self, function: &str, arguments: Vec<Val>) -> Flow<Int> {
        self.prelude(function, arguments).and_then(|answer| self.int(&answer))
    }

    fn incomparable(&self, a: &Val, b: &Val) -> Stop {
        let message = format!("{} cannot be compared with {}", a.kind(), b.kind());
        self.refuse(message, "give both one type; `list(…)` and `set(…)` convert")
    }
}
