//! Shapes: a value's type and bounds, without its registers. They form a lattice.

use std::sync::Arc;

use super::val::{LONGEST, List, Tenure};
use super::{Compiler, Flow, Int, Val, Word};

#[derive(Clone, PartialEq)]
pub(in crate::expr) enum Shape {
    /// The item of a list that is always empty.
    Never,
    Int(i64, i64),
    /// The possible members.
    Set([u64; 4]),
    Tuple(Vec<Shape>),
    Fixed(Vec<Shape>),
    List {
        item: Arc<Shape>,
        length: (i64, i64),
        tenure: Tenure,
    },
    Unset,
    Maybe(Box<Shape>),
}

impl Val {
    pub(super) fn shape(&self) -> Shape {
        match self {
            Self::Int(int) => Shape::Int(int.low, int.high),
            Self::Set(set) => Shape::Set(set.map(|word| word.may)),
            Self::Tuple(items) => Shape::Tuple(items.iter().map(Self::shape).collect()),
            Self::Fixed(items) => Shape::Fixed(items.iter().map(Self::shape).collect()),
            Self::List(List { item, length, tenure, .. }) => Shape::List {
                item: item.clone(),
                length: (length.low, length.high),
                tenure: *tenure,
            },
            Self::Maybe(_, value) => Shape::Maybe(value.shape().into()),
            Self::Lazy(_) | Self::Unset => Shape::Unset,
        }
    }
}

impl Shape {
    /// The least shape that holds both, if they have one type.
    pub(super) fn join(&self, other: &Self) -> Option<Self> {
        let pairwise =
            |a: &[Self], b: &[Self]| a.iter().zip(b).map(|(a, b)| a.join(b)).collect::<Option<_>>();
        Some(match (self, other) {
            (Self::Never, shape) | (shape, Self::Never) => shape.clone(),
            (Self::Unset, Self::Unset) => Self::Unset,
            (Self::Unset, Self::Maybe(shape)) | (Self::Maybe(shape), Self::Unset) => {
                Self::Maybe(shape.clone())
            }
            (Self::Unset, shape) | (shape, Self::Unset) => {
                Self::Maybe(shape.join(&shape.filler().shape())?.into())
            }
            (Self::Maybe(a), Self::Maybe(b)) => Self::Maybe(a.join(b)?.into()),
            (Self::Maybe(a), b) | (b, Self::Maybe(a)) => {
                let joined = a.join(b)?;
                Self::Maybe(joined.join(&joined.filler().shape())?.into())
            }
            (Self::Int(a, b), Self::Int(c, d)) => Self::Int(*a.min(c), *b.max(d)),
            (Self::Set(a), Self::Set(b)) => Self::Set(std::array::from_fn(|at| a[at] | b[at])),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => Self::Tuple(pairwise(a, b)?),
            (Self::Fixed(a), Self::Fixed(b)) if a.len() == b.len() => Self::Fixed(pairwise(a, b)?),
            (Self::Fixed(_) | Self::List { .. }, Self::Fixed(_) | Self::List { .. }) => {
                let ((a, short, held), (b, long, kept)) = (self.as_list()?, other.as_list()?);
                let length = (short.0.min(long.0), short.1.max(long.1));
                Self::List {
                    item: a.join(&b)?.into(),
                    length,
                    tenure: held.max(kept).unwrap_or(Tenure::Owned),
                }
            }
            _ => return None,
        })
    }

    /// The shape of any of `items` in memory, if they have one type.
    pub(super) fn common(items: impl IntoIterator<Item = Self>) -> Option<Self> {
        items.into_iter().try_fold(Self::Never, |common, item| common.join(&item.stored()?))
    }

    /// The shape in memory, where a list's length is never fixed.
    pub(super) fn stored(&self) -> Option<Self> {
        Some(match self {
            Self::Tuple(items) => {
                Self::Tuple(items.iter().map(Self::stored).collect::<Option<_>>()?)
            }
            Self::Fixed(_) | Self::List { .. } => {
                let (item, length, _) = self.as_list()?;
                Self::List { item: item.into(), length, tenure: Tenure::Owned }
            }
            Self::Unset | Self::Maybe(_) => return None,
            other => other.clone(),
        })
    }

    fn as_list(&self) -> Option<(Self, (i64, i64), Option<Tenure>)> {
        match self {
            Self::Fixed(items) => {
                let length = Int::of(items.len()).low;
                Some((Self::common(items.iter().cloned())?, (length, length), None))
            }
            Self::List { item, length, tenure } => Some(((**item).clone(), *length, Some(*tenure))),
            _ => None,
        }
    }

    /// This shape, which has grown from `old`, grown so far that a loop soon stops widening it.
    pub(super) fn widened(self, old: &Self) -> Self {
        let each = |new: Vec<Self>, old: &[Self]| {
            new.into_iter().zip(old).map(|(new, old)| new.widened(old)).collect()
        };
        match (self, old) {
            (same, old) if same == *old => same,
            (Self::Int(low, high), &Self::Int(old_low, old_high)) => Self::Int(
                if low == old_low {
                    low
                } else if low >= 0 {
                    0
                } else {
                    i64::MIN
                },
                if high == old_high {
                    high
                } else if high <= 1 {
                    1
                } else {
                    i64::MAX
                },
            ),
            (Self::Set(may), Self::Set(old)) => {
                // The first members to arrive are usually all that can.
                Self::Set(std::array::from_fn(|at| {
                    if old[at] == 0 || may[at] == old[at] { may[at] } else { !0 }
                }))
            }
            (Self::Tuple(new), Self::Tuple(old)) => Self::Tuple(each(new, old)),
            (Self::Fixed(new), Self::Fixed(old)) => Self::Fixed(each(new, old)),
            (
                Self::List { item, length, tenure },
                Self::List { item: old_item, length: old_length, .. },
            ) => {
                let length = if length == *old_length { length } else { (0, LONGEST) };
                Self::List { item: (*item).clone().widened(old_item).into(), length, tenure }
            }
            (Self::List { item, tenure, .. }, _) => {
                Self::List { item, length: (0, LONGEST), tenure }
            }
            (Self::Maybe(new), Self::Maybe(old)) => Self::Maybe(new.widened(old).into()),
            (other, _) => other,
        }
    }

    /// As [`Val::is_larger_than`].
    pub(super) fn is_larger_than(&self, most: &mut usize) -> bool {
        let Some(left) = most.checked_sub(1) else { return true };
        *most = left;
        match self {
            Self::Tuple(items) | Self::Fixed(items) => {
                items.iter().any(|item| item.is_larger_than(most))
            }
            Self::List { item, .. } => item.is_larger_than(most),
            _ => false,
        }
    }

    /// How many words it takes in memory. That depends on its type alone.
    pub(super) fn words(&self) -> usize {
        match self {
            Self::Set(_) => 4,
            Self::List { .. } => 3,
            Self::Tuple(items) | Self::Fixed(items) => items.iter().map(Self::words).sum(),
            Self::Maybe(shape) => 1 + shape.words(),
            Self::Int(..) => 1,
            Self::Never | Self::Unset => 0,
        }
    }

    /// The value of this shape whose words are, in order, those that `word` makes from their ranges.
    pub(super) fn build(&self, word: &mut impl FnMut(i64, i64) -> Int) -> Val {
        match self {
            &Self::Int(low, high) => word(low, high).within(low, high).into(),
            Self::Set(may) => may
                .map(|may| {
                    Word::new(if may == 0 { word(0, 0) } else { word(i64::MIN, i64::MAX) }, may)
                })
                .into(),
            Self::Tuple(items) => Val::Tuple(items.iter().map(|item| item.build(word)).collect()),
            Self::Fixed(items) => Val::Fixed(items.iter().map(|item| item.build(word)).collect()),
            &Self::List { ref item, length: (low, high), tenure } => Val::List(List {
                start: word(i64::MIN, i64::MAX),
                length: word(low, high).within(low, high),
                capacity: word(0, LONGEST).within(0, LONGEST),
                item: item.clone(),
                tenure,
                stamp: 0,
            }),
            Self::Maybe(shape) => Val::Maybe(word(0, 1).within(0, 1), shape.build(word).into()),
            Self::Never | Self::Unset => Val::Unset,
        }
    }

    /// A harmless value of this type, to stand in for a variable that has none.
    fn filler(&self) -> Val {
        match self {
            Self::Tuple(items) => Val::Tuple(items.iter().map(Self::filler).collect()),
            Self::Fixed(items) => Val::Fixed(items.iter().map(Self::filler).collect()),
            Self::List { item, tenure, .. } => {
                Self::List { item: item.clone(), length: (0, 0), tenure: *tenure }
                    .build(&mut |_, _| Int::ZERO)
            }
            other => other.build(&mut |low, high| Int::known(0.clamp(low, high))),
        }
    }

    /// The whole type of a shape in memory, in a few characters.
    pub(super) fn signature(&self) -> String {
        match self {
            Self::Int(..) => "i".to_owned(),
            Self::Set(_) => "s".to_owned(),
            Self::Tuple(items) => {
                format!("({})", items.iter().map(Self::signature).collect::<String>())
            }
            Self::List { item, .. } => format!("[{}]", item.signature()),
            _ => String::new(),
        }
    }

    fn of_what(&self) -> String {
        match self.as_list().map(|(item, ..)| item) {
            Some(Self::Int(..)) => " of integers".to_owned(),
            Some(Self::Set(_)) => " of sets".to_owned(),
            Some(Self::Tuple(items)) => format!(" of tuples of {}", items.len()),
            Some(list @ Self::List { .. }) => format!(" of lists{}", list.of_what()),
            _ => String::new(),
        }
    }

    /// Its type, for a message.
    pub(super) fn kind(&self) -> String {
        match self {
            Self::Int(..) => "an integer".to_owned(),
            Self::Set(_) => "a set".to_owned(),
            Self::Tuple(items) => format!("a tuple of {}", items.len()),
            Self::Fixed(_) | Self::List { .. } => format!("a list{}", self.of_what()),
            Self::Maybe(shape) => shape.kind(),
            Self::Never | Self::Unset => "no value".to_owned(),
        }
    }
}

impl Compiler<'_> {
    /// Appends the words of `value` as one of `shape`, which holds it. A list is moved to memory or
    /// copied if the shape calls for that.
    pub(super) fn flatten(&mut self, value: &Val, shape: &Shape, words: &mut Vec<Int>) -> Flow<()> {
        match (value, shape) {
            (Val::Maybe(flag, value), Shape::Maybe(shape)) => {
                words.push(*flag);
                self.flatten(value, shape, words)?;
            }
            (Val::Unset | Val::Lazy(_), Shape::Maybe(shape)) => {
                words.push(Int::ZERO);
                self.flatten(&shape.filler(), shape, words)?;
            }
            (_, Shape::Maybe(shape)) => {
                words.push(Int::ONE);
                self.flatten(value, shape, words)?;
            }
            (Val::Int(int), _) => words.push(*int),
            (Val::Set(set), _) => words.extend(set.map(|word| word.bits)),
            (
                Val::Tuple(items) | Val::Fixed(items),
                Shape::Tuple(shapes) | Shape::Fixed(shapes),
            ) => {
                items
                    .iter()
                    .zip(shapes)
                    .try_for_each(|(item, shape)| self.flatten(item, shape, words))?;
            }
            (_, Shape::List { tenure, .. }) => {
                let list = if *tenure == Tenure::Owned {
                    self.owned(value)?
                } else {
                    self.in_memory(value)?
                };
                words.extend([list.start, list.length, list.capacity]);
            }
            _ => {}
        }
        Ok(())
    }
}
