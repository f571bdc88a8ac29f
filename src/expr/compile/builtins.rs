//! The built-in functions that the prelude cannot express.

use super::calls::Named;
use super::iterate::Source;
use super::{Compiler, Flow, Int, Stop, Val, sets};
use crate::base::quoted;
use crate::expr::native::Fault;
use crate::expr::native::helpers::{self, Helper};
use crate::expr::syntax::CmpOp;

/// What a call of a helper is reckoned to cost, in steps.
const HELPER_STEPS: Int = Int::known(4);

impl Compiler<'_> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        arguments: &[Val],
        named: &Named<'_>,
    ) -> Flow<Val> {
        let option = match (name, named) {
            (_, []) => None,
            ("min" | "max", [(key, value)]) if *key == "default" => Some(value),
            ("sorted", [(key, value)]) if *key == "reverse" => Some(value),
            ("enumerate", [(key, value)]) if *key == "start" => Some(value),
            _ => return Err(self.misused(name)),
        };
        Ok(match (name, arguments, option) {
            ("bool" | "int", [], _) => Int::ZERO.into(),
            ("int", [number], _) => self.int(number)?.into(),
            ("abs", [number], _) => self.int(number).and_then(|it| self.abs(it))?.into(),
            ("len", [Val::Tuple(items)], _) => Int::of(items.len()).into(),
            ("len", [items], _) => self.source(items).and_then(|it| self.length(&it))?.into(),
            ("list", [], _) => Val::Fixed([].into()),
            ("list", [items], _) => self.collect(items)?,
            ("set", [], _) => sets::empty().into(),
            ("set", [set @ Val::Set(_)], _) => set.clone(),
            ("set", [items], _) => self.prelude("_set", vec![items.clone()])?,
            ("sorted", [items], reverse) => {
                self.collect(items).and_then(|it| self.sorted(&it, reverse))?
            }
            ("min", [Val::Set(set)], None) => {
                let any = self.any_member(set);
                self.check(any, Fault::Said("`min` or `max` of nothing".to_owned()), Int::ZERO)?;
                self.split_least(set).0.into()
            }
            ("min" | "max", [items], default) => {
                let [greatest, has_default] =
                    [name == "max", default.is_some()].map(|it| Int::known(it.into()).into());
                let default = default.cloned().unwrap_or(Int::ZERO.into());
                self.prelude("_extreme", vec![items.clone(), greatest, has_default, default])?
            }
            ("min" | "max", [first, rest @ ..], None) => rest
                .iter()
                .try_fold(first.clone(), |best, it| self.extreme(name == "max", &best, it))?,
            ("range", [stop], _) => {
                self.int(stop).and_then(|stop| self.range([Int::ZERO, stop, Int::ONE]))?
            }
            ("range", [start, stop, step @ ..], _) if step.len() < 2 => {
                let step = step.first().map_or(Ok(Int::ONE), |it| self.int(it))?;
                let bounds = [self.int(start)?, self.int(stop)?, step];
                self.range(bounds)?
            }
            ("enumerate", [items], first) | ("enumerate", [items, _], first @ None) => {
                let first = first.or(arguments.get(1)).map_or(Ok(Int::ZERO), |it| self.int(it))?;
                Source::Enumerate(self.indexed(items)?, first).into()
            }
            ("zip", [_, ..], _) => {
                Source::Zip(arguments.iter().map(|it| self.indexed(it)).collect::<Flow<_>>()?)
                    .into()
            }
            ("reversed", [items], _) => {
                let source = self.indexed(items)?;
                let length = self.length(&source)?;
                Source::Reversed(source, length).into()
            }
            ("gcd", _, _) => arguments
                .iter()
                .try_fold(Int::ZERO, |a, b| self.int(b).and_then(|b| self.gcd(a, b)))?
                .into(),
            ("lcm", _, _) => arguments
                .iter()
                .try_fold(Int::ONE.into(), |a, b| self.prelude("_lcm", vec![a, b.clone()]))?,
            ("isqrt", [number], _) => {
                let fault = Fault::Said("`isqrt` of a negative number".to_owned());
                let number =
                    self.int(number).and_then(|it| self.narrow(it, (0, i64::MAX), fault))?;
                self.help(helpers::isqrt, [number, Int::ZERO])?
                    .within(number.low.isqrt(), number.high.isqrt())
                    .into()
            }
            ("is_prime", [number], _) => self
                .int(number)
                .and_then(|it| self.help(helpers::is_prime, [it, Int::ZERO]))?
                .within(0, 1)
                .into(),
            _ => return self.graph_function(name, arguments),
        })
    }

    pub(super) fn sorted(&mut self, list: &Val, reverse: Option<&Val>) -> Flow<Val> {
        let sorted = self.sort(list)?;
        match reverse {
            Some(reverse) => self.prelude("_reverse", vec![sorted, reverse.clone()]),
            None => Ok(sorted),
        }
    }

    fn abs(&mut self, number: Int) -> Flow<Int> {
        let negative = self.sub(Int::ZERO, number)?;
        Ok(self.max(number, negative).within(0, i64::MAX))
    }

    /// The bits of an integer's magnitude, which may be 2^63.
    pub(super) fn magnitude(&mut self, number: Int) -> Int {
        let (below, negative) =
            (self.compare(CmpOp::Lt, number, Int::ZERO), self.wrapping_sub(Int::ZERO, number));
        self.select(below, negative, number)
    }

    fn gcd(&mut self, a: Int, b: Int) -> Flow<Int> {
        let divisor =
            if a == Int::ZERO { self.magnitude(b) } else { self.help(helpers::gcd, [a, b])? };
        self.narrow(divisor, (0, i64::MAX), Fault::Overflow)
    }

    fn help(&mut self, helper: Helper, [a, b]: [Int; 2]) -> Flow<Int> {
        if let Some((a, b)) = a.constant().zip(b.constant()) {
            return Ok(Int::known(helper(a, b)));
        }
        self.spend(HELPER_STEPS)?;
        Ok(self.call_native(helper as usize, [a, b]))
    }

    pub(super) fn misused(&self, name: &str) -> Stop {
        let usage = match name {
            "min" | "max" => "(a, b, …)` or with `(items, default=…)",
            "range" => "(stop)` or with `(start, stop, step)",
            "sorted" => "(items, reverse=…)",
            "sort" => "(reverse=…)",
            "enumerate" => "(items, start=…)",
            "zip" => "(items, …)",
            "near" => "(vertex or set, edges)`, where the edges are optional, or `(set)",
            "reach" => "(seeds, within)` or with `(seeds, within, edges)",
            "insert" => "(index, item)",
            "reverse" | "bit_count" | "bit_length" => "()",
            _ => "(one argument)",
        };
        self.refuse(
            format!("{} does not take these arguments", quoted(name)),
            format!("call it with `{usage}`"),
        )
    }
}
