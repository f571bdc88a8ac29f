//! Lists in memory: in the arena, or in the pool if they are constant.
//!
//! Assigning a list copies it, in meaning. In fact a list is copied only when its [`Tenure`] does
//! not allow what is about to be done with it.

use std::sync::Arc;

use super::val::{LONGEST, LONGEST_FIXED, List, Tenure};
use super::{Compiler, Flow, Garbage, Int, Shape, Stop, Val, Word};
use crate::expr::Value;
use crate::expr::native::{Fault, Pool};
use crate::expr::syntax::CmpOp;

/// Room for appending that a new list gets.
const SPARE: i64 = 8;

/// A constant as the compiler knows it. Its long lists go into `pool`.
pub(in crate::expr) fn import(value: &Value, pool: &mut Pool) -> Val {
    let mut all =
        |items: &[Value]| items.iter().map(|item| import(item, pool)).collect::<Arc<[Val]>>();
    match value {
        Value::Integer(integer) => Int::known(*integer).into(),
        Value::Set(members) => members.0.map(Word::known).into(),
        Value::Tuple(items) => Val::Tuple(all(items)),
        Value::List(items) => {
            let items = all(items);
            let fixed = Val::Fixed(items.clone());
            let small =
                items.len() <= LONGEST_FIXED && !fixed.is_larger_than(&mut (8 * LONGEST_FIXED));
            if small { fixed } else { pooled(&items, pool).map_or(fixed, Val::List) }
        }
    }
}

/// The list of these items in `pool`, if they are constants of one type.
pub(super) fn pooled(items: &[Val], pool: &mut Pool) -> Option<List> {
    fn write(value: &Val, words: &mut Vec<i64>, pool: &mut Pool) -> Option<()> {
        let list = match value {
            Val::Int(int) => return int.constant().map(|int| words.push(int)),
            Val::Set(set) => {
                return set
                    .iter()
                    .try_for_each(|word| word.bits.constant().map(|it| words.push(it)));
            }
            Val::Tuple(items) => return items.iter().try_for_each(|item| write(item, words, pool)),
            Val::Fixed(items) => pooled(items, pool)?,
            Val::List(list) if list.tenure == Tenure::Frozen => list.clone(),
            _ => return None,
        };
        [list.start, list.length, Int::ZERO]
            .into_iter()
            .try_for_each(|it| write(&it.into(), words, pool))
    }
    let mut words = Vec::new();
    items.iter().try_for_each(|item| write(item, &mut words, pool))?;
    let item = Shape::common(items.iter().map(Val::shape))?.into();
    let words: Arc<[i64]> = words.into();
    let start = Int::of(words.as_ptr().expose_provenance());
    pool.push(words);
    Some(List {
        start,
        length: Int::of(items.len()),
        capacity: Int::ZERO,
        item,
        tenure: Tenure::Frozen,
        stamp: 0,
    })
}

/// `value`, with every list that it holds directly given `tenure`.
fn with_tenure(value: Val, tenure: Tenure) -> Val {
    match value {
        Val::List(list) => Val::List(List { tenure, ..list }),
        Val::Tuple(items) => {
            Val::Tuple(items.iter().map(|item| with_tenure(item.clone(), tenure)).collect())
        }
        other => other,
    }
}

/// The words from one item to the next. Even an empty tuple takes one, so the arena bounds lengths.
fn stride(item: &Shape) -> usize {
    item.words().max(1)
}

impl Compiler<'_> {
    /// The address of a table, which lives as long as the code does.
    pub(in crate::expr) fn table(&mut self, words: &Arc<[i64]>) -> Int {
        self.pool.push(words.clone());
        Int::of(words.as_ptr().expose_provenance())
    }

    /// `value` in a form that a variable can keep.
    pub(in crate::expr) fn keep(&mut self, value: &Val) -> Flow<Val> {
        let mut all = |items: &[Val]| items.iter().map(|item| self.keep(item)).collect::<Flow<_>>();
        Ok(match value {
            Val::Tuple(items) if value.uses_memory() => Val::Tuple(all(items)?),
            Val::Fixed(items) if value.uses_memory() => Val::Fixed(all(items)?),
            Val::List(list) if list.tenure == Tenure::Borrowed => Val::List(self.owned(value)?),
            other => other.clone(),
        })
    }

    /// A list or tuple in memory, for reading.
    pub(in crate::expr) fn in_memory(&mut self, value: &Val) -> Flow<List> {
        match value {
            Val::List(list) => Ok(list.clone()),
            Val::Fixed(items) | Val::Tuple(items) => match pooled(items, &mut self.pool) {
                Some(list) => Ok(list),
                None => self.owned(value),
            },
            other => Err(self.refuse(
                format!("expected a list, found {}", other.kind()),
                "only lists and tuples have items by index",
            )),
        }
    }

    /// A list in memory that may be changed.
    pub(super) fn owned(&mut self, value: &Val) -> Flow<List> {
        match value {
            Val::List(list) if list.tenure == Tenure::Owned => Ok(list.clone()),
            Val::Fixed(items) | Val::Tuple(items) => {
                let item =
                    Shape::common(items.iter().map(Val::shape)).ok_or_else(|| self.mixed())?;
                let length = Int::of(items.len());
                let mut list = self.blank(item.into(), length, Int::known(length.low + SPARE))?;
                for (at, item) in items.iter().enumerate() {
                    self.store_item(&mut list, Int::of(at), item)?;
                }
                Ok(list)
            }
            _ => {
                let list = self.in_memory(value)?;
                let capacity = self.wrapping_add(list.length, Int::known(SPARE));
                self.transfer(&list, capacity)
            }
        }
    }

    /// The items of `list` in a new one of `capacity`. They are moved if it is owned, and otherwise
    /// copied.
    pub(super) fn transfer(&mut self, list: &List, capacity: Int) -> Flow<List> {
        let mut new = self.blank(list.item.clone(), list.length, capacity)?;
        self.count_up(Garbage::Kept, (Int::ZERO, list.length), &mut |this, at| {
            let item = this.take_item(list, at)?;
            this.store_item(&mut new, at, &item)
        })?;
        Ok(new)
    }

    /// The items from `start` up to `stop`, which lie within the list, without a copy.
    pub(super) fn view(&mut self, list: &Val, start: Int, stop: Int) -> Flow<Val> {
        let list = self.in_memory(list)?;
        let (stop, first) =
            (self.max(stop, start), self.address(list.start, start, 8 * stride(&list.item)));
        let length = self.sub(stop, start)?.within(0, list.length.high);
        Ok(Val::List(List { start: first, length, capacity: Int::ZERO, ..list }).lent())
    }

    /// The list with room for `more` items, which have been [admitted](Self::admit).
    pub(super) fn with_room(&mut self, list: &List, more: Int) -> Flow<List> {
        let needed = self.wrapping_add(list.length, more);
        let grown = |this: &mut Self| {
            let doubled = this.wrapping_add(needed, needed);
            let capacity = this.wrapping_add(doubled, Int::known(2 * SPARE));
            this.transfer(list, capacity).map(Val::List)
        };
        let roomy = if list.tenure == Tenure::Owned {
            let fits = self.compare(CmpOp::LtE, needed, list.capacity);
            self.choose(
                |this, full| this.jump_if((fits, false), full, Val::Unset),
                |_| Ok(Val::List(list.clone())),
                grown,
            )?
        } else {
            grown(self)?
        };
        self.in_memory(&roomy)
    }

    /// A list whose items have yet to be stored.
    pub(in crate::expr) fn blank(
        &mut self,
        item: Arc<Shape>,
        length: Int,
        capacity: Int,
    ) -> Flow<List> {
        // Room is counted in items, so there is none until their size is known.
        let capacity = if *item == Shape::Never { Int::ZERO } else { capacity };
        let words = self.wrapping_mul(capacity, Int::of(stride(&item)));
        let start = if capacity == Int::ZERO { Int::ZERO } else { self.allocate(words)? };
        let capacity = capacity.within(0, LONGEST);
        Ok(List { start, length, capacity, item, tenure: Tenure::Owned, stamp: 0 })
    }

    /// The item at a checked index, for reading.
    pub(in crate::expr) fn item(&mut self, list: &List, at: Int) -> Flow<Val> {
        Ok(self.take_item(list, at)?.lent())
    }

    /// The item at a checked index, held as the list is.
    pub(super) fn take_item(&mut self, list: &List, at: Int) -> Flow<Val> {
        if *list.item == Shape::Never {
            return Err(self.fail(Fault::Index, at));
        }
        let (address, mut words) = (self.address(list.start, at, 8 * stride(&list.item)), 0..);
        let item = list.item.build(&mut |low, high| {
            let word = words.next().unwrap_or(0);
            if low == high { Int::known(low) } else { self.load(address, word) }
        });
        Ok(with_tenure(item, list.tenure))
    }

    /// Stores at an index within the capacity of an owned list, whose type must be known.
    pub(in crate::expr) fn store_item(&mut self, list: &mut List, at: Int, item: &Val) -> Flow<()> {
        let shape = self.admit(list, &item.shape())?;
        let mut words = Vec::new();
        self.flatten(item, &shape, &mut words)?;
        let address = self.address(list.start, at, 8 * stride(&list.item));
        words.into_iter().enumerate().for_each(|(word, value)| self.store(address, word, value));
        Ok(())
    }

    /// Widens a list's items to hold `item` too, and gives that item's shape in memory.
    pub(super) fn admit(&mut self, list: &mut List, item: &Shape) -> Flow<Shape> {
        let shape = item.stored().ok_or_else(|| self.mixed())?;
        list.item = list.item.join(&shape).ok_or_else(|| self.mixed())?.into();
        self.stamp += 1;
        list.stamp = self.stamp;
        Ok(shape)
    }

    pub(super) fn mixed(&self) -> Stop {
        self.refuse(
            "these items are not all of one type",
            "only a tuple can mix types, and it is unpacked or indexed by a number",
        )
    }
}
