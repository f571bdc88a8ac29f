//! What a variable has been seen to hold. The user declares no bounds, so they are learned.

use serde::{Deserialize, Serialize};

use super::unary::Tally;
use crate::base::{Error, ErrorKind, Result, grouped};
use crate::expr::Value;
use crate::expr::native::Misfit;

/// The longest list in a record.
const LONGEST: usize = 1 << 16;

/// The least and the greatest.
pub(super) type Range = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Bounds {
    Integer(Range),
    /// Its members are below this.
    Set(u32),
    List {
        shortest: usize,
        longest: usize,
        items: Range,
        order: Order,
        tally: Tally,
    },
}

/// The orders in which a list has always been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Order {
    pub(super) descending: bool,
    pub(super) ascending: bool,
}

/// A bound past `magnitude` by a third of its bits, so that 64 bits are reached in a few steps.
fn beyond(magnitude: i64) -> i64 {
    let bits = 64 - magnitude.leading_zeros();
    i64::MAX >> 63_u32.saturating_sub((bits + bits / 3).max(3))
}

fn including((low, high): Range, value: i64) -> Range {
    (low.min(value), high.max(value))
}

impl Bounds {
    /// The tightest for `value`, if a record can hold its type. A set has room for `members`.
    pub(crate) fn of(value: &Value, members: u32) -> Option<Self> {
        let empty = match value {
            Value::Integer(_) => Self::Integer((0, 1)),
            Value::Set(_) => Self::Set(members.max(1)),
            Value::List(items) if items.iter().all(|item| matches!(item, Value::Integer(_))) => {
                Self::List {
                    shortest: items.len(),
                    longest: items.len(),
                    items: (0, 1),
                    order: Order { descending: true, ascending: true },
                    tally: Tally::EMPTY,
                }
            }
            _ => return None,
        };
        Some(empty.including(value))
    }

    /// The tightest that hold these and `value`, which has their type.
    pub(crate) fn including(self, value: &Value) -> Self {
        match (self, value) {
            (Self::Integer(range), &Value::Integer(value)) => {
                Self::Integer(including(range, value))
            }
            (Self::Set(below), Value::Set(members)) => Self::Set(
                members.iter().next_back().map_or(below, |last| below.max(u32::from(last) + 1)),
            ),
            (Self::List { shortest, longest, items, order, tally }, Value::List(_)) => {
                let values = value.clone().integers().unwrap_or_default();
                Self::List {
                    shortest: shortest.min(values.len()),
                    longest: longest.max(values.len()),
                    items: values.iter().copied().fold(items, including),
                    tally: tally.including(&values),
                    order: Order {
                        descending: order.descending && values.is_sorted_by(|a, b| a >= b),
                        ascending: order.ascending && values.is_sorted(),
                    },
                }
            }
            _ => self,
        }
    }

    /// As [`including`](Self::including), but a range that grows is at least doubled, so that ever larger
    /// values seldom outgrow it.
    pub(crate) fn with_room_for(self, value: &Value) -> Self {
        let doubled = |old: Range, new: Range| {
            let low = if new.0 < old.0 { new.0.min(old.0.saturating_mul(2)) } else { new.0 };
            (low, if new.1 > old.1 { new.1.max(old.1.saturating_mul(2)) } else { new.1 })
        };
        let mut wider = self.including(value);
        if let (
            Self::Integer(old) | Self::List { items: old, .. },
            Self::Integer(new) | Self::List { items: new, .. },
        ) = (self, &mut wider)
        {
            *new = doubled(old, *new);
        }
        wider
    }

    /// Generous bounds that hold these and what did not fit them.
    pub(crate) fn widened(self, operand: i64, misfit: Misfit) -> Self {
        let far = if operand < 0 { !beyond(!operand) } else { beyond(operand) };
        let size = usize::try_from(operand).unwrap_or(0);
        match self {
            Self::Integer(range) => Self::Integer(including(range, far)),
            Self::Set(below) => Self::Set(
                u32::try_from(operand + 1).unwrap_or(0).max(2 * below).next_multiple_of(8).min(256),
            ),
            Self::List { mut shortest, mut longest, mut items, mut order, mut tally } => {
                match misfit {
                    Misfit::Value => items = including(items, far),
                    Misfit::Length if size > longest => {
                        (shortest, longest) = (0, (2 * longest).clamp(4, LONGEST).max(size));
                    }
                    Misfit::Length => shortest = 0,
                    Misfit::Sum => tally = tally.widened(operand),
                    // A layout relies on descending order if it can.
                    Misfit::Order => {
                        order = Order {
                            descending: false,
                            ascending: order.ascending && order.descending,
                        }
                    }
                }
                Self::List { shortest, longest, items, order, tally }
            }
        }
    }

    /// Whether these, which come from a file, are bounds at all, and of the type of `other`.
    pub(crate) fn may_replace(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer((low, high)), Self::Integer(_)) => low < high,
            (Self::Set(below), Self::Set(_)) => (1..=256).contains(&below),
            (
                Self::List { shortest, longest, items: (low, high), tally, .. },
                Self::List { .. },
            ) => shortest <= longest && low < high && tally.least <= 1 && tally.bits > 0,
            _ => false,
        }
    }

    /// The loosest bounds of this type, under which no code is known to be dead.
    pub(crate) fn loosest(self) -> Self {
        match self {
            Self::Integer(_) => Self::Integer((i64::MIN, i64::MAX)),
            Self::Set(_) => Self::Set(256),
            Self::List { .. } => Self::List {
                shortest: 0,
                longest: LONGEST,
                items: (i64::MIN, i64::MAX),
                order: Order::default(),
                tally: Tally::NEVER,
            },
        }
    }

    pub(super) fn check_size(self) -> Result<()> {
        match self {
            Self::List { longest, .. } if longest > LONGEST => {
                let message = format!(
                    "a list in the position is longer than the limit of {}",
                    grouped(LONGEST as u64)
                );
                Err(Error::new(ErrorKind::Limit, message)
                    .help("keep what never changes in `define`"))
            }
            _ => Ok(()),
        }
    }
}
