//! Operations on integers that cannot fail. Each folds constants, and works out its result's range.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::FunctionBuilder;

use super::{Compiler, Flow, Int};
use crate::expr::native::Fault;
use crate::expr::syntax::CmpOp;

type Emit = fn(&mut FunctionBuilder<'_>, ir::Value, ir::Value) -> ir::Value;

/// The least `2^n - 1` such that the integer lies from its complement to it.
pub(super) fn span(int: Int) -> i64 {
    let magnitude = int.high.max(0) | !int.low.min(-1);
    i64::MAX >> (magnitude.leading_zeros() - 1)
}

impl Compiler<'_> {
    /// An operation on bits, with no range.
    pub(super) fn bitwise(&mut self, a: Int, b: Int, fold: fn(i64, i64) -> i64, emit: Emit) -> Int {
        if let Some((a, b)) = a.constant().zip(b.constant()) {
            return Int::known(fold(a, b));
        }
        let (a, b) = (self.register(a), self.register(b));
        Int::any(emit(&mut self.builder, a, b))
    }

    pub(in crate::expr) fn wrapping_add(&mut self, a: Int, b: Int) -> Int {
        match (a.constant(), b.constant()) {
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => self.bitwise(a, b, i64::wrapping_add, |it, a, b| it.ins().iadd(a, b)),
        }
    }

    pub(in crate::expr) fn wrapping_sub(&mut self, a: Int, b: Int) -> Int {
        if b == Int::ZERO {
            a
        } else {
            self.bitwise(a, b, i64::wrapping_sub, |it, a, b| it.ins().isub(a, b))
        }
    }

    pub(in crate::expr) fn wrapping_mul(&mut self, a: Int, b: Int) -> Int {
        match (a.constant(), b.constant()) {
            (Some(0), _) | (_, Some(1)) => a,
            (Some(1), _) | (_, Some(0)) => b,
            _ => self.bitwise(a, b, i64::wrapping_mul, |it, a, b| it.ins().imul(a, b)),
        }
    }

    /// Shifts by the low six bits of `b`.
    pub(in crate::expr) fn bits_left(&mut self, a: Int, b: Int) -> Int {
        self.bitwise(a, b, |a, b| a << (b & 63), |it, a, b| it.ins().ishl(a, b))
    }

    /// Shifts by the low six bits of `b`, bringing in zeros.
    pub(in crate::expr) fn bits_right(&mut self, a: Int, b: Int) -> Int {
        let fold = |a: i64, b: i64| (a.cast_unsigned() >> (b & 63)).cast_signed();
        self.bitwise(a, b, fold, |it, a, b| it.ins().ushr(a, b))
    }

    pub(in crate::expr) fn and(&mut self, a: Int, b: Int) -> Int {
        let ceiling = [a, b].into_iter().filter(|it| it.low >= 0).map(|it| it.high).min();
        let bound = span(a).max(span(b));
        let (low, high) = ceiling.map_or((!bound, bound), |high| (0, high));
        self.bitwise(a, b, |a, b| a & b, |it, a, b| it.ins().band(a, b)).within(low, high)
    }

    pub(in crate::expr) fn or(&mut self, a: Int, b: Int) -> Int {
        self.mixing(a, b, |a, b| a | b, |it, a, b| it.ins().bor(a, b))
    }

    pub(super) fn xor(&mut self, a: Int, b: Int) -> Int {
        self.mixing(a, b, |a, b| a ^ b, |it, a, b| it.ins().bxor(a, b))
    }

    fn mixing(&mut self, a: Int, b: Int, fold: fn(i64, i64) -> i64, emit: Emit) -> Int {
        if a == Int::ZERO || b == Int::ZERO {
            return if a == Int::ZERO { b } else { a };
        }
        let bound = span(a).max(span(b));
        self.bitwise(a, b, fold, emit).within(if a.low.min(b.low) >= 0 { 0 } else { !bound }, bound)
    }

    pub(super) fn invert(&mut self, a: Int) -> Int {
        self.bitwise(a, a, |a, _| !a, |it, a, _| it.ins().bnot(a)).within(!a.high, !a.low)
    }

    pub(in crate::expr) fn count_ones(&mut self, a: Int) -> Int {
        self.bitwise(a, a, |a, _| a.count_ones().into(), |it, a, _| it.ins().popcnt(a))
            .within(0, 64)
    }

    pub(super) fn leading_zeros(&mut self, a: Int) -> Int {
        self.bitwise(a, a, |a, _| a.leading_zeros().into(), |it, a, _| it.ins().clz(a))
            .within(0, 64)
    }

    pub(in crate::expr) fn trailing_zeros(&mut self, a: Int) -> Int {
        self.bitwise(a, a, |a, _| a.trailing_zeros().into(), |it, a, _| it.ins().ctz(a))
            .within(0, 64)
    }

    /// Goes on only if the integer lies in `range`.
    pub(in crate::expr) fn narrow(
        &mut self,
        int: Int,
        (low, high): (i64, i64),
        fault: Fault,
    ) -> Flow<Int> {
        let inside = self.is_within(int, (low, high));
        self.check(inside, fault, int)?;
        Ok(int.within(low, high))
    }

    pub(super) fn is_within(&mut self, int: Int, (low, high): (i64, i64)) -> Int {
        if int.low >= low {
            self.compare(CmpOp::LtE, int, Int::known(high))
        } else if int.high <= high || int.high < low {
            self.compare(CmpOp::GtE, int, Int::known(low))
        } else {
            let above = self.wrapping_sub(int, Int::known(low));
            self.test(IntCC::UnsignedLessThanOrEqual, above, Int::known(high.wrapping_sub(low)))
        }
    }

    /// Whether `0 <= index < length`, where the length is not negative.
    pub(in crate::expr) fn is_index(&mut self, index: Int, length: Int) -> Int {
        if index.high < 0 || length.high <= 0 {
            return Int::ZERO;
        }
        if index.low >= 0 {
            return self.compare(CmpOp::Lt, index, length);
        }
        self.test(IntCC::UnsignedLessThan, index, length)
    }

    /// One of the six orderings, as 0 or 1.
    pub(in crate::expr) fn compare(&mut self, operator: CmpOp, a: Int, b: Int) -> Int {
        let apart = a.high < b.low || b.high < a.low;
        let same = a.constant().is_some() && a.constant() == b.constant();
        let (condition, always, never) = match operator {
            CmpOp::Lt => (IntCC::SignedLessThan, a.high < b.low, a.low >= b.high),
            CmpOp::LtE => (IntCC::SignedLessThanOrEqual, a.high <= b.low, a.low > b.high),
            CmpOp::Gt => (IntCC::SignedGreaterThan, a.low > b.high, a.high <= b.low),
            CmpOp::GtE => (IntCC::SignedGreaterThanOrEqual, a.low >= b.high, a.high < b.low),
            CmpOp::NotEq => (IntCC::NotEqual, apart, same),
            _ => (IntCC::Equal, same, apart),
        };
        if always || never { Int::known(always.into()) } else { self.test(condition, a, b) }
    }

    fn test(&mut self, condition: IntCC, a: Int, b: Int) -> Int {
        let (a, b) = (self.register(a), self.register(b));
        let holds = self.builder.ins().icmp(condition, a, b);
        Int::any(self.builder.ins().uextend(I64, holds)).within(0, 1)
    }

    pub(super) fn truth_of(&mut self, int: Int) -> Int {
        if int.low >= 0 && int.high <= 1 { int } else { self.compare(CmpOp::NotEq, int, Int::ZERO) }
    }

    pub(in crate::expr) fn not(&mut self, int: Int) -> Int {
        self.compare(CmpOp::Eq, int, Int::ZERO)
    }

    /// `yes` if the truth `condition` is 1, and otherwise `no`, with no branch.
    pub(in crate::expr) fn select(&mut self, condition: Int, yes: Int, no: Int) -> Int {
        if let Some(truth) = condition.constant().or((yes == no).then_some(1)) {
            return if truth == 0 { no } else { yes };
        }
        let [condition, a, b] = [condition, yes, no].map(|it| self.register(it));
        Int::any(self.builder.ins().select(condition, a, b))
            .within(yes.low.min(no.low), yes.high.max(no.high))
    }

    pub(in crate::expr) fn min(&mut self, a: Int, b: Int) -> Int {
        if a.high <= b.low || b.high <= a.low {
            return if a.high <= b.low { a } else { b };
        }
        self.bitwise(a, b, i64::min, |it, a, b| it.ins().smin(a, b))
            .within(a.low.min(b.low), a.high.min(b.high))
    }

    pub(in crate::expr) fn max(&mut self, a: Int, b: Int) -> Int {
        if a.high <= b.low || b.high <= a.low {
            return if a.high <= b.low { b } else { a };
        }
        self.bitwise(a, b, i64::max, |it, a, b| it.ins().smax(a, b))
            .within(a.low.max(b.low), a.high.max(b.high))
    }
}
