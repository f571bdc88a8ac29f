//! Calls. A function of the user's or of the prelude is inlined, with the types that it is given.

use super::iterate::Source;
use super::{Compiler, Flow, Int, Stop, Val, prelude};
use crate::base::{Error, count, quoted};
use crate::expr::native::Fault;
use crate::expr::syntax::{Arguments, Expr, ExprKind, Function, Name};

pub(in crate::expr) const BUILTINS: [&str; 23] = [
    "abs",
    "all",
    "any",
    "bool",
    "combinations",
    "divisors",
    "divmod",
    "enumerate",
    "gcd",
    "int",
    "is_prime",
    "isqrt",
    "lcm",
    "len",
    "list",
    "max",
    "min",
    "range",
    "reversed",
    "set",
    "sorted",
    "sum",
    "zip",
];

pub(in crate::expr) const WITH_A_GRAPH: [&str; 3] = ["components", "near", "reach"];

pub(super) type Named<'a> = [(&'a Name, Val)];

/// Positional arguments, and named ones.
type Evaluated<'a> = (Vec<Val>, Vec<(&'a Name, Val)>);

impl Compiler<'_> {
    /// A call from the user's code, or else from the prelude, which no function of theirs can hide.
    pub(super) fn call(&mut self, name: &Name, arguments: &Arguments, by_user: bool) -> Flow<Val> {
        if let Some(function) = self.globals.function(name).filter(|_| by_user) {
            if self.calls.contains(name) {
                return Err(self.refuse(
                    format!("{} calls itself", quoted(name)),
                    "functions do not recurse; use a loop",
                ));
            }
            let (positional, named) = self.arguments(arguments, Self::value)?;
            self.calls.push(name.clone());
            let result = self.inline(function, positional, &named);
            self.calls.pop();
            return result;
        }
        let (positional, named) = match (name.as_str(), &arguments.positional[..]) {
            // Conditions, in which `and` and `or` may mix types.
            ("bool", [condition]) => return self.truth(condition).map(Val::Int),
            ("any" | "all", [Expr { kind: ExprKind::Comprehension(_, comprehension), .. }])
                if arguments.named.is_empty() =>
            {
                let comprehension = comprehension.clone();
                (
                    vec![
                        Source::Generator { comprehension, frame: self.frame, as_truth: true }
                            .into(),
                    ],
                    Vec::new(),
                )
            }
            _ => self.arguments(arguments, Self::expr)?,
        };
        match prelude::function(name) {
            Some(function) => self.inline(function, positional, &named),
            None => self.builtin(name, &positional, &named),
        }
    }

    pub(super) fn arguments<'a>(
        &mut self,
        arguments: &'a Arguments,
        evaluate: fn(&mut Self, &Expr) -> Flow<Val>,
    ) -> Flow<Evaluated<'a>> {
        let positional =
            arguments.positional.iter().map(|it| evaluate(self, it)).collect::<Flow<_>>()?;
        let named = arguments.named.iter().map(|(name, value)| Ok((name, self.value(value)?)));
        Ok((positional, named.collect::<Flow<_>>()?))
    }

    pub(super) fn prelude(&mut self, name: &str, arguments: Vec<Val>) -> Flow<Val> {
        self.inline(prelude::function(name).expect("the prelude has it"), arguments, &[])
    }

    fn inline(
        &mut self,
        function: &Function,
        mut arguments: Vec<Val>,
        named: &Named<'_>,
    ) -> Flow<Val> {
        let (name, parameters) = (&function.name, &function.parameters);
        let rest =
            parameters.get(arguments.len()..).ok_or_else(|| self.wrong_arguments(function))?;
        if let Some((stray, _)) =
            named.iter().find(|(name, _)| rest.iter().all(|it| it.0 != **name))
        {
            let names: Vec<&Name> = rest.iter().map(|(name, _)| name).collect();
            return Err(self.blame(Error::unknown("further parameter", stray, &names)));
        }
        let outer = self.module.filter(|_| function.span.is_some());
        for (parameter, default) in rest {
            arguments.push(match (named.iter().find(|(name, _)| *name == parameter), default) {
                (Some((_, value)), _) => value.clone(),
                (None, Some(default)) => {
                    self.in_frame((outer, parameter.to_string()), &[], |it| it.value(default))?
                }
                (None, None) => return Err(self.wrong_arguments(function)),
            });
        }
        // One expression may call a function for several types, as in comparing nested lists.
        let variant =
            arguments.iter().fold(name.to_string(), |variant, it| variant + &it.signature());
        self.labelled(|this, exit| {
            this.in_frame((outer, variant), &function.locals, |this| {
                let first = this.slots.len() - function.locals.len();
                this.slots[first..][..arguments.len()].clone_from_slice(&arguments);
                this.frames.last_mut().expect("one was just opened").exit = Some(exit);
                this.block(&function.body)?;
                Err(this.fail(
                    Fault::Said(format!("{} ends without `return`", quoted(name))),
                    Int::ZERO,
                ))
            })
        })
    }

    fn wrong_arguments(&self, function: &Function) -> Stop {
        let names: Vec<&str> = function.parameters.iter().map(|(name, _)| name.as_str()).collect();
        let message =
            format!("{} takes {}", quoted(&function.name), count(names.len() as u64, "argument"));
        self.refuse(message, format!("call it as `{}({})`", function.name, names.join(", ")))
    }
}

impl Val {
    /// Its whole type, spelled out.
    fn signature(&self) -> String {
        self.shape().stored().map_or_else(String::new, |shape| shape.signature())
    }
}
