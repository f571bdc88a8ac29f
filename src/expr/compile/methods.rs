//! The methods of integers, lists and sets.

use super::calls::Named;
use super::{Compiler, Flow, Int, Val};
use crate::expr::native::Fault;
use crate::expr::syntax::{Arguments, Expr, MUTATORS, Operator};

impl Compiler<'_> {
    pub(super) fn method(&mut self, object: &Expr, name: &str, arguments: &Arguments) -> Flow<Val> {
        let (positional, named) = self.arguments(arguments, Self::value)?;
        if !named.is_empty() && name != "sort" {
            return Err(self.misused(name));
        }
        if !MUTATORS.contains(&name) {
            let object = self.value(object)?;
            return self.inspect(&object, name, &positional);
        }
        let positional = positional.iter().map(|it| self.keep(it)).collect::<Flow<Vec<_>>>()?;
        let mut result = Val::Unset;
        self.update(object, &mut |this, old| {
            let new = match old {
                Val::Set(_) => this.change_set(&old, name, &positional, &mut result)?,
                _ => this.change_list(old, name, (&positional, &named), &mut result)?,
            };
            this.keep(&new)
        })?;
        Ok(result)
    }

    fn inspect(&mut self, object: &Val, name: &str, arguments: &[Val]) -> Flow<Val> {
        match (name, arguments) {
            ("bit_count" | "bit_length", []) => {
                let magnitude = self.int(object).map(|it| self.magnitude(it))?;
                if name == "bit_count" {
                    return Ok(self.count_ones(magnitude).into());
                }
                let zeros = self.leading_zeros(magnitude);
                self.sub(Int::known(64), zeros).map(Val::Int)
            }
            ("count" | "index", [item]) => {
                self.list_length(object)?;
                self.prelude(&format!("_{name}"), vec![object.lent(), item.lent()])
            }
            _ => Err(self.misused(name)),
        }
    }

    fn change_list(
        &mut self,
        list: Val,
        name: &str,
        arguments: (&[Val], &Named<'_>),
        result: &mut Val,
    ) -> Flow<Val> {
        if matches!(name, "add" | "discard") {
            self.as_set(&list)?;
        }
        self.require_list(&list)?;
        match (name, arguments) {
            ("append", ([item], _)) => self.append(&list, item),
            ("insert", ([index, item], _)) => {
                self.prelude("_insert", vec![list, index.clone(), item.clone()])
            }
            ("pop", (index @ ([] | [_]), _)) => {
                let index = index.first().map_or(Ok(Int::known(-1)), |it| self.int(it))?;
                let at = self.checked_index(&list, index)?;
                *result = self.element(&list, at).and_then(|it| self.keep(&it))?;
                if index == Int::known(-1) {
                    self.shorten(&list)
                } else {
                    // On a copy, since the rest of the expression may hold a slice of it.
                    self.prelude("_delete", vec![list.lent(), at.into()])
                }
            }
            ("remove", ([item], _)) => {
                let at = self.prelude("_index", vec![list.lent(), item.clone()])?;
                self.prelude("_delete", vec![list, at])
            }
            ("reverse", ([], _)) => self.prelude("_reverse", vec![list, Int::ONE.into()]),
            ("sort", ([], [])) => self.sorted(&list, None),
            ("sort", ([], [(key, reverse)])) if *key == "reverse" => {
                self.sorted(&list, Some(reverse))
            }
            _ => Err(self.misused(name)),
        }
    }

    fn change_set(
        &mut self,
        set: &Val,
        name: &str,
        arguments: &[Val],
        result: &mut Val,
    ) -> Flow<Val> {
        let old = self.as_set(set)?;
        let (operator, members) = match (name, arguments) {
            ("add", [member]) => {
                (Operator::BitOr, self.int(member).and_then(|it| self.singleton(it))?)
            }
            ("discard" | "remove", [member]) => {
                let member = self.int(member)?;
                if name == "remove" {
                    let present = self.is_member(member, &old);
                    self.check(
                        present,
                        Fault::Said("`remove` of something that is not there".to_owned()),
                        member,
                    )?;
                }
                (Operator::Sub, self.singleton_or_empty(member))
            }
            ("pop", []) => {
                *result = self.builtin("min", std::slice::from_ref(set), &[])?;
                return Ok(self.split_least(&old).1.into());
            }
            ("add" | "discard" | "remove" | "pop", _) => return Err(self.misused(name)),
            _ => return self.require_list(set).map(|()| Val::Unset),
        };
        Ok(self.combine(operator, &old, &members).into())
    }
}
