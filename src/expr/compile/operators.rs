//! The binary operators, and slices.

use super::val::LONGEST_FIXED;
use super::{Compiler, Flow, Int, Val};
use crate::expr::native::Fault;
use crate::expr::syntax::{Expr, Operator};

impl Compiler<'_> {
    pub(super) fn binary(&mut self, operator: Operator, a: &Val, b: &Val) -> Flow<Val> {
        use Operator::{Add, BitAnd, BitOr, BitXor, Mult, Sub};
        use Val::{Fixed, List, Tuple};
        match (operator, a, b) {
            (_, Val::Int(a), Val::Int(b)) => self.arithmetic(operator, *a, *b).map(Val::Int),
            (BitAnd | BitOr | BitXor | Sub, Val::Set(a), Val::Set(b)) => {
                Ok(self.combine(operator, a, b).into())
            }
            (Add, Tuple(a), Tuple(b)) => Ok(Tuple([&a[..], b].concat().into())),
            (Add, Fixed(a), Fixed(b)) if a.len() + b.len() <= LONGEST_FIXED => {
                self.fixed([&a[..], b].concat())
            }
            (Add, Fixed(_) | List(_), Fixed(_) | List(_)) => self.concatenate(a, b),
            (Mult, Val::Int(_), Fixed(_) | List(_) | Tuple(_)) => self.binary(Mult, b, a),
            (Mult, Fixed(items) | Tuple(items), Val::Int(times))
                if let Some(times) =
                    times.constant().map(|it| usize::try_from(it).unwrap_or(0))
                    && items.len().saturating_mul(times) <= LONGEST_FIXED =>
            {
                let copies =
                    items.iter().cycle().take(items.len() * times).map(Val::lent).collect();
                Ok(if let Tuple(_) = a { Tuple(copies) } else { Fixed(copies) })
            }
            (Mult, Fixed(_) | List(_) | Tuple(_), Val::Int(_)) => {
                self.prelude("_repeat", vec![a.lent(), b.clone()])
            }
            _ => {
                let message = format!("`{operator}` does not take {} and {}", a.kind(), b.kind());
                Err(self.refuse(
                    message,
                    "lists have `+` and `*`, and sets have `|`, `&`, `-` and `^` with other sets",
                ))
            }
        }
    }

    fn arithmetic(&mut self, operator: Operator, a: Int, b: Int) -> Flow<Int> {
        match operator {
            Operator::Add => self.add(a, b),
            Operator::Sub => self.sub(a, b),
            Operator::Mult | Operator::MatMult => self.mul(a, b),
            Operator::FloorDiv | Operator::Div => Ok(self.divide(a, b, true)?.0),
            Operator::Mod => Ok(self.divide(a, b, false)?.1),
            Operator::Pow => self.power(a, b),
            Operator::LShift => self.shift_left(a, b),
            Operator::RShift => self.shift_right(a, b),
            Operator::BitAnd => Ok(self.and(a, b)),
            Operator::BitOr => Ok(self.or(a, b)),
            Operator::BitXor => Ok(self.xor(a, b)),
        }
    }

    fn power(&mut self, base: Int, exponent: Int) -> Flow<Int> {
        let fault = Fault::Said("a negative power is not an integer".to_owned());
        let exponent = self.narrow(exponent, (0, i64::MAX), fault)?;
        let most = if base.constant().is_some() { 64 } else { 4 };
        match (base.constant(), exponent.constant()) {
            (_, Some(times)) if times <= most => {
                (0..times).try_fold(Int::ONE, |power, _| self.mul(power, base))
            }
            (Some(2), _) => self.shift_left(Int::ONE, exponent),
            _ => self
                .prelude("_power", vec![base.into(), exponent.into()])
                .and_then(|it| self.int(&it)),
        }
    }

    pub(super) fn slice(&mut self, list: &Expr, bounds: &[Option<Expr>; 3]) -> Flow<Val> {
        let list = self.value(list)?;
        let mut arguments = vec![self.list_length(&list)?.into()];
        for bound in bounds {
            let value = bound.as_ref().map(|it| self.integer(it)).transpose()?;
            arguments.extend(
                [Int::known(value.is_some().into()), value.unwrap_or(Int::ONE)].map(Val::Int),
            );
        }
        let bounds = self.prelude("_slice_bounds", arguments)?;
        if let (Val::Tuple(items), Some(bounds)) =
            (&list, bounds.constant().and_then(|it| it.integers().ok()))
        {
            let offsets = std::iter::successors(Some(bounds[0]), |at| at.checked_add(bounds[2]));
            let offsets = offsets
                .take_while(|&at| if bounds[2] > 0 { at < bounds[1] } else { at > bounds[1] });
            return Ok(Val::Tuple(
                offsets.flat_map(usize::try_from).map(|at| items[at].lent()).collect(),
            ));
        }
        let [start, stop, step] =
            [0, 1, 2].map(|at| self.element(&bounds, Int::known(at)).and_then(|it| self.int(&it)));
        if step? == Int::ONE && (matches!(list, Val::List(_)) || bounds.constant().is_none()) {
            return self.view(&list, start?, stop?);
        }
        self.prelude("_slice", vec![list.lent(), bounds])
    }
}
