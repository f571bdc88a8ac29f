//! Python's arithmetic in 64 bits. An operation is checked only where its operands' ranges need it.

use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::FunctionBuilder;

use super::integers::span;
use super::{Compiler, Flow, Int};
use crate::expr::native::Fault;
use crate::expr::syntax::CmpOp;

type EmitChecked = fn(&mut FunctionBuilder<'_>, ir::Value, ir::Value) -> (ir::Value, ir::Value);

/// The least and greatest of `operation` at the corners of the operands' ranges.
fn corners(a: Int, b: Int, operation: impl Fn(i128, i128) -> i128) -> (i128, i128) {
    let all = [a.low, a.high].map(|a| [b.low, b.high].map(|b| operation(a.into(), b.into())));
    all.as_flattened()
        .iter()
        .fold((i128::MAX, i128::MIN), |(low, high), &it| (low.min(it), high.max(it)))
}

fn fitting((low, high): (i128, i128)) -> Option<(i64, i64)> {
    low.try_into().ok().zip(high.try_into().ok())
}

fn clamped(number: i128) -> i64 {
    number.try_into().unwrap_or(if number < 0 { i64::MIN } else { i64::MAX })
}

impl Compiler<'_> {
    pub(in crate::expr) fn add(&mut self, a: Int, b: Int) -> Flow<Int> {
        self.checked(
            (a, b),
            |a, b| a + b,
            Self::wrapping_add,
            |it, a, b| it.ins().sadd_overflow(a, b),
        )
    }

    pub(in crate::expr) fn sub(&mut self, a: Int, b: Int) -> Flow<Int> {
        self.checked(
            (a, b),
            |a, b| a - b,
            Self::wrapping_sub,
            |it, a, b| it.ins().ssub_overflow(a, b),
        )
    }

    pub(in crate::expr) fn mul(&mut self, a: Int, b: Int) -> Flow<Int> {
        self.checked(
            (a, b),
            |a, b| a * b,
            Self::wrapping_mul,
            |it, a, b| it.ins().smul_overflow(a, b),
        )
    }

    fn checked(
        &mut self,
        (a, b): (Int, Int),
        exact: fn(i128, i128) -> i128,
        wrapping: fn(&mut Self, Int, Int) -> Int,
        emit: EmitChecked,
    ) -> Flow<Int> {
        let range = corners(a, b, exact);
        if let Some((low, high)) = fitting(range) {
            return Ok(wrapping(self, a, b).within(low, high));
        }
        if range.0 == range.1 {
            return Err(self.fail(Fault::Overflow, Int::ZERO));
        }
        let (a, b) = (self.register(a), self.register(b));
        let (result, overflowed) = emit(&mut self.builder, a, b);
        self.fail_if(overflowed, Fault::Overflow);
        Ok(Int::any(result).within(clamped(range.0), clamped(range.1)))
    }

    /// The quotient rounded down, and the remainder with the divisor's sign. The quotient is checked
    /// for overflow only if it is `needed`.
    pub(in crate::expr) fn divide(&mut self, a: Int, b: Int, needed: bool) -> Flow<(Int, Int)> {
        let nonzero = self.compare(CmpOp::NotEq, b, Int::ZERO);
        self.check(nonzero, Fault::ZeroDivisor, b)?;
        let b = if b.low == 0 { b.within(1, i64::MAX) } else { b };
        if b.low > 0 && a.low >= 0 {
            let (quotient, remainder) =
                if a.high < b.low { (Int::ZERO, a) } else { self.divide_bits(a, b) };
            return Ok((
                quotient.within(a.low / b.high, a.high / b.low),
                remainder.within(0, a.high.min(b.high - 1)),
            ));
        }
        // The machine traps on the least integer over -1, so that divisor is done by hand.
        let negates = self.compare(CmpOp::Eq, b, Int::known(-1));
        if needed {
            let least = self.compare(CmpOp::Eq, a, Int::known(i64::MIN));
            let overflows = self.and(least, negates);
            let fits = self.not(overflows);
            self.check(fits, Fault::Overflow, a)?;
        }
        let negative = self.wrapping_sub(Int::ZERO, a);
        let (a, safe) = (self.select(negates, negative, a), self.select(negates, Int::ONE, b));
        let quotient = self.bitwise(a, safe, i64::wrapping_div, |it, a, b| it.ins().sdiv(a, b));
        let product = self.wrapping_mul(quotient, safe);
        let remainder = self.wrapping_sub(a, product);
        let signs = self.xor(remainder, safe);
        let (inexact, differ) =
            (self.truth_of(remainder), self.compare(CmpOp::Lt, signs, Int::ZERO));
        let rounds = self.and(inexact, differ);
        let correction = self.select(rounds, safe, Int::ZERO);
        let (quotient, remainder) =
            (self.wrapping_sub(quotient, rounds), self.wrapping_add(remainder, correction));
        Ok((
            quotient.within(!span(a), span(a).saturating_add(1)),
            remainder.within(b.low.min(-1) + 1, b.high.max(1) - 1),
        ))
    }

    /// Divides as unsigned numbers, by one that is not zero.
    pub(in crate::expr) fn divide_bits(&mut self, a: Int, b: Int) -> (Int, Int) {
        let fold = |a: i64, b: i64| (a.cast_unsigned() / b.cast_unsigned()).cast_signed();
        let quotient = match b.constant() {
            Some(b) if b.count_ones() == 1 => {
                self.bits_right(a, Int::known(b.trailing_zeros().into()))
            }
            _ => self.bitwise(a, b, fold, |it, a, b| it.ins().udiv(a, b)),
        };
        if let Some(b) = b.constant().filter(|b| b.count_ones() == 1) {
            return (quotient, self.and(a, Int::known(b.wrapping_sub(1))));
        }
        let product = self.wrapping_mul(quotient, b);
        (quotient, self.wrapping_sub(a, product))
    }

    pub(super) fn shift_left(&mut self, a: Int, b: Int) -> Flow<Int> {
        let b = self.shift_count(b)?;
        let short = self.min(b, Int::known(63));
        let (shifted, range) = (self.bits_left(a, short), corners(a, short, |a, b| a << b));
        if b.high > 63 || fitting(range).is_none() {
            let back = self.shift_right(shifted, short)?;
            let (whole, zero) = (self.compare(CmpOp::Eq, back, a), self.not(a));
            let near = self.compare(CmpOp::Lt, b, Int::known(64));
            let possible = self.or(near, zero);
            let fits = self.and(whole, possible);
            self.check(fits, Fault::Overflow, a)?;
        }
        Ok(shifted.within(clamped(range.0), clamped(range.1)))
    }

    pub(super) fn shift_right(&mut self, a: Int, b: Int) -> Flow<Int> {
        let b = self.shift_count(b)?;
        let short = self.min(b, Int::known(63));
        let (low, high) = corners(a, short, |a, b| a >> b);
        Ok(self
            .bitwise(a, short, |a, b| a >> b, |it, a, b| it.ins().sshr(a, b))
            .within(clamped(low), clamped(high)))
    }

    fn shift_count(&mut self, count: Int) -> Flow<Int> {
        self.narrow(count, (0, i64::MAX), Fault::Said("a shift by a negative count".to_owned()))
    }
}
