//! Indexing and changing lists, whether they are held item by item or in memory.

use super::val::{LONGEST, LONGEST_FIXED, List};
use super::{Compiler, Flow, Garbage, Int, Shape, Val};
use crate::expr::native::{self, Fault};
use crate::expr::syntax::CmpOp;

/// Up to this length, a list of integers is indexed and sorted without leaving the registers.
const IN_REGISTERS: usize = 12;

fn integers(items: &[Val]) -> Option<Vec<Int>> {
    let integer = |item: &Val| if let Val::Int(int) = item { Some(*int) } else { None };
    (items.len() <= IN_REGISTERS).then(|| items.iter().map(integer).collect())?
}

fn offset(index: Int) -> Option<usize> {
    index.constant()?.try_into().ok()
}

impl Compiler<'_> {
    /// The length of a list or tuple.
    pub(in crate::expr) fn list_length(&mut self, list: &Val) -> Flow<Int> {
        match list {
            Val::Fixed(items) | Val::Tuple(items) => Ok(Int::of(items.len())),
            other => Ok(self.in_memory(other)?.length),
        }
    }

    /// Python's index as an offset.
    pub(super) fn checked_index(&mut self, list: &Val, index: Int) -> Flow<Int> {
        let length = self.list_length(list)?;
        let (negative, from_end) =
            (self.compare(CmpOp::Lt, index, Int::ZERO), self.wrapping_add(index, length));
        let at = self.select(negative, from_end, index);
        let inside = self.is_index(at, length);
        self.check(inside, Fault::Index, index)?;
        Ok(at.within(0, length.high - 1))
    }

    /// The item at a checked offset.
    pub(in crate::expr) fn element(&mut self, list: &Val, at: Int) -> Flow<Val> {
        if let Val::Fixed(items) | Val::Tuple(items) = list {
            if let Some(item) = offset(at).and_then(|at| items.get(at)) {
                return Ok(item.lent());
            }
            if let Some([first, rest @ ..]) =
                integers(items).filter(|_| list.constant().is_none()).as_deref()
            {
                let pick = |picked, (number, &item)| {
                    let here = self.compare(CmpOp::Eq, at, Int::known(number));
                    self.select(here, item, picked)
                };
                return Ok((1..).zip(rest).fold(*first, pick).into());
            }
        }
        let list = self.in_memory(list)?;
        self.item(&list, at)
    }

    /// The list with the item at `index` replaced by what `change` makes of it.
    pub(super) fn change_element(
        &mut self,
        list: &Val,
        index: Int,
        change: &mut dyn FnMut(&mut Self, Val) -> Flow<Val>,
    ) -> Flow<Val> {
        self.require_list(list)?;
        let at = self.checked_index(list, index)?;
        if let Val::Fixed(items) = list {
            let mut items = items.to_vec();
            if let Some(at) = offset(at).filter(|&at| at < items.len()) {
                items[at] = change(self, items[at].clone())?;
                return self.fixed(items);
            }
            if let Some(ints) = integers(&items) {
                let old = self.element(list, at)?;
                let Val::Int(new) = change(self, old)? else { return Err(self.mixed()) };
                let replace = |(number, int)| {
                    let here = self.compare(CmpOp::Eq, at, Int::known(number));
                    self.select(here, new, int).into()
                };
                return Ok(Val::Fixed((0..).zip(ints).map(replace).collect()));
            }
        }
        let mut list = self.owned(list)?;
        let old = self.take_item(&list, at)?;
        let new = change(self, old)?;
        self.store_item(&mut list, at, &new)?;
        Ok(Val::List(list))
    }

    /// The list of these items, which must have one type. Tuples of different lengths become lists.
    pub(super) fn fixed(&self, mut items: Vec<Val>) -> Flow<Val> {
        let is_uniform = |items: &[Val]| Shape::common(items.iter().map(Val::shape)).is_some();
        if !is_uniform(&items) {
            for item in &mut items {
                if let Val::Tuple(members) = item {
                    *item = self.fixed(members.to_vec())?;
                }
            }
            is_uniform(&items).then_some(()).ok_or_else(|| self.mixed())?;
        }
        Ok(Val::Fixed(items.into()))
    }

    pub(super) fn append(&mut self, list: &Val, item: &Val) -> Flow<Val> {
        self.require_list(list)?;
        let item = self.keep(item)?;
        if let Val::Fixed(items) = list
            && items.len() < LONGEST_FIXED
        {
            return self.fixed([&items[..], &[item]].concat());
        }
        self.concatenate(list, &Val::Fixed([item].into()))
    }

    /// The items of both. If the first is owned and has room, it is extended in place.
    pub(super) fn concatenate(&mut self, list: &Val, more: &Val) -> Flow<Val> {
        let (mut list, added) = (self.in_memory(list)?, self.list_length(more)?);
        let few = if let Val::Fixed(items) = more {
            Some(items).filter(|it| it.len() <= IN_REGISTERS)
        } else {
            None
        };
        let rest = few.is_none().then(|| self.in_memory(more)).transpose()?;
        for shape in few
            .into_iter()
            .flat_map(|items| items.iter().map(Val::shape))
            .chain(rest.iter().map(|it| (*it.item).clone()))
        {
            self.admit(&mut list, &shape)?;
        }
        let mut list = self.with_room(&list, added)?;
        let end = list.length;
        for (at, item) in (0..).zip(few.into_iter().flat_map(|items| items.iter())) {
            let at = self.wrapping_add(end, Int::known(at));
            self.store_item(&mut list, at, item)?;
        }
        if let Some(rest) = rest {
            self.count_up(Garbage::Kept, (Int::ZERO, added), &mut |this, at| {
                let (item, at) = (this.take_item(&rest, at)?, this.wrapping_add(end, at));
                this.store_item(&mut list, at, &item)
            })?;
        }
        list.length = self.add(end, added)?.within(0, LONGEST);
        Ok(Val::List(list))
    }

    /// A list that is not empty, without its last item.
    pub(super) fn shorten(&mut self, list: &Val) -> Flow<Val> {
        if let Val::Fixed(items) = list {
            return Ok(Val::Fixed(items[..items.len().saturating_sub(1)].into()));
        }
        let list = self.in_memory(list)?;
        let length = self.wrapping_sub(list.length, Int::ONE);
        let length = length.within((list.length.low - 1).max(0), list.length.high - 1);
        Ok(Val::List(List { length, ..list }))
    }

    /// The list in ascending order. One that is owned is sorted in place.
    pub(super) fn sort(&mut self, list: &Val) -> Flow<Val> {
        self.require_list(list)?;
        if let Val::Fixed(items) = list
            && let Some(mut ints) = integers(items)
        {
            // Insertion sort as a network, which needs no branch.
            for at in (1..ints.len()).flat_map(|end| (0..end).rev()) {
                (ints[at], ints[at + 1]) =
                    (self.min(ints[at], ints[at + 1]), self.max(ints[at], ints[at + 1]));
            }
            return Ok(Val::Fixed(ints.into_iter().map(Val::Int).collect()));
        }
        let mut list = self.owned(list)?;
        if list.item.signature().contains('s') {
            return Err(
                self.refuse("sets have no order to be sorted in", "sort lists of their members")
            );
        }
        if !matches!(*list.item, Shape::Int(..) | Shape::Never) {
            return self.prelude("_merge_sort", vec![Val::List(list)]);
        }
        self.spend(list.length)?;
        self.call_native(native::sort as *const () as usize, [list.start, list.length]);
        self.stamp += 1;
        list.stamp = self.stamp;
        Ok(Val::List(list))
    }

    pub(super) fn require_list(&self, value: &Val) -> Flow<()> {
        if matches!(value, Val::Fixed(_) | Val::List(_)) {
            return Ok(());
        }
        Err(self.refuse(
            format!("expected a list, found {}", value.kind()),
            "only a list is changed this way; `list(…)` makes one",
        ))
    }
}
