//! Values as the compiler knows them.

use std::sync::Arc;

use cranelift_codegen::ir;

use super::Shape;
use super::iterate::Source;
use crate::expr::native::ARENA_WORDS;
use crate::expr::{Members, Value};

/// A list of more items than this is kept in memory.
pub(crate) const LONGEST_FIXED: usize = 32;

/// No list in memory is longer.
#[allow(clippy::cast_possible_wrap, reason = "the arena is small")]
pub(super) const LONGEST: i64 = ARENA_WORDS as i64;

/// An integer from `low` to `high`. If those are equal it is a constant, and has no register.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::expr) struct Int {
    pub(super) low: i64,
    pub(super) high: i64,
    pub(super) register: Option<ir::Value>,
}

impl Int {
    pub(in crate::expr) const ZERO: Self = Self::known(0);
    pub(in crate::expr) const ONE: Self = Self::known(1);

    pub(in crate::expr) const fn known(value: i64) -> Self {
        Self { low: value, high: value, register: None }
    }

    /// A size or an address, as a constant.
    pub(in crate::expr) fn of(number: usize) -> Self {
        Self::known((number as u64).cast_signed())
    }

    /// Any 64 bits.
    pub(super) fn any(register: ir::Value) -> Self {
        Self { low: i64::MIN, high: i64::MAX, register: Some(register) }
    }

    pub(in crate::expr) fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// The same integer, which is also known to lie from `low` to `high`.
    pub(in crate::expr) fn within(self, low: i64, high: i64) -> Self {
        let (low, high) = (self.low.max(low), self.high.min(high));
        // Ranges that do not meet arise only in code that never runs.
        if low >= high { Self::known(low) } else { Self { low, high, ..self } }
    }
}

/// Sixty-four members of a set, of which only those in `may` can be present.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::expr) struct Word {
    pub(in crate::expr) bits: Int,
    pub(in crate::expr) may: u64,
}

impl Word {
    pub(in crate::expr) fn known(bits: u64) -> Self {
        Self { bits: Int::known(bits.cast_signed()), may: bits }
    }

    pub(in crate::expr) fn new(bits: Int, may: u64) -> Self {
        match bits.constant() {
            Some(bits) => Self::known(bits.cast_unsigned() & may),
            None if may == 0 => Self::known(0),
            None => Self { bits: Int { low: i64::MIN, high: i64::MAX, ..bits }, may },
        }
    }
}

/// A set. A word that can hold no member is a constant, and costs nothing.
pub(in crate::expr) type Set = [Word; 4];

/// Who may change a list in memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::expr) enum Tenure {
    /// No one, ever, so it is passed round freely.
    Frozen,
    /// Its variable, later. It is copied before it is kept.
    Borrowed,
    /// Whoever holds this value, with all the lists inside it.
    Owned,
}

/// A list in memory.
#[derive(Clone, PartialEq)]
pub(in crate::expr) struct List {
    pub(super) start: Int,
    pub(super) length: Int,
    pub(super) capacity: Int,
    pub(super) item: Arc<Shape>,
    pub(super) tenure: Tenure,
    pub(super) stamp: u32,
}

impl List {
    /// A new list that no one is going to change.
    pub(in crate::expr) fn frozen(self) -> Val {
        Val::List(Self { tenure: Tenure::Frozen, ..self })
    }
}

#[derive(Clone, PartialEq)]
pub(in crate::expr) enum Val {
    Int(Int),
    Set(Arc<Set>),
    Tuple(Arc<[Val]>),
    /// A list of known length, held item by item.
    Fixed(Arc<[Val]>),
    List(List),
    /// A range or generator on its way to a loop.
    Lazy(Lazy),
    /// What a variable holds before it is assigned, and what a method without a result gives.
    Unset,
    /// A variable that has a value only if the flag is 1.
    Maybe(Int, Arc<Val>),
}

#[derive(Clone)]
pub(in crate::expr) struct Lazy(pub(super) Arc<Source>);

impl PartialEq for Lazy {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<Int> for Val {
    fn from(int: Int) -> Self {
        Self::Int(int)
    }
}

impl From<Set> for Val {
    fn from(set: Set) -> Self {
        Self::Set(Arc::new(set))
    }
}

impl Val {
    /// The value, if it is known in full.
    pub(in crate::expr) fn constant(&self) -> Option<Value> {
        let all = |items: &[Self]| items.iter().map(Self::constant).collect::<Option<_>>();
        match self {
            Self::Int(int) => int.constant().map(Value::Integer),
            Self::Set(set) => {
                let known = set.iter().all(|word| word.bits.constant().is_some());
                known.then(|| Value::Set(Members(set.map(|word| word.may))))
            }
            Self::Tuple(items) => all(items).map(Value::Tuple),
            Self::Fixed(items) => all(items).map(Value::List),
            _ => None,
        }
    }

    /// Whether it is held in more than `most` parts. A tuple of tuples can double with each line.
    pub(super) fn is_larger_than(&self, most: &mut usize) -> bool {
        match self {
            _ if *most == 0 => true,
            Self::Tuple(items) | Self::Fixed(items) => {
                *most -= 1;
                items.iter().any(|item| item.is_larger_than(most))
            }
            Self::List(list) => list.item.is_larger_than(most),
            _ => {
                *most -= 1;
                false
            }
        }
    }

    pub(super) fn uses_memory(&self) -> bool {
        match self {
            Self::Tuple(items) | Self::Fixed(items) => items.iter().any(Self::uses_memory),
            Self::Maybe(_, value) => value.uses_memory(),
            Self::List(_) | Self::Lazy(_) => true,
            Self::Int(_) | Self::Set(_) | Self::Unset => false,
        }
    }

    /// The same value for someone else to read.
    pub(in crate::expr) fn lent(&self) -> Self {
        match self {
            Self::List(list) => {
                Self::List(List { tenure: list.tenure.min(Tenure::Borrowed), ..list.clone() })
            }
            Self::Tuple(items) if self.uses_memory() => {
                Self::Tuple(items.iter().map(Self::lent).collect())
            }
            Self::Fixed(items) if self.uses_memory() => {
                Self::Fixed(items.iter().map(Self::lent).collect())
            }
            Self::Maybe(flag, value) => Self::Maybe(*flag, value.lent().into()),
            other => other.clone(),
        }
    }

    /// Its type, for a message.
    pub(in crate::expr) fn kind(&self) -> String {
        match self {
            Self::Lazy(_) => "a range or generator".to_owned(),
            other => other.shape().kind(),
        }
    }
}
