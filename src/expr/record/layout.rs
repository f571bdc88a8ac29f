//! Where each variable lies in a record's words.
//!
//! A small record is one number in mixed radix, which serves as an index. Any other is bit fields.

use super::bounds::{Bounds, Range};
use super::sorted::{self, Sorted};
use super::unary::Tally;
use crate::base::Result;
use crate::expr::compile::LONGEST_FIXED;
use crate::expr::{Members, Value};

/// Records are numbered if there are at most so many. Play on sorted lists or on a few integers
/// tends to reach most of the records that it could, so for those the array may be much larger.
const MOST_NUMBERED: u128 = 1 << 25;
const MOST_NUMBERED_SORTED: u128 = 1 << 28;
const MOST_NUMBERED_INTEGERS: u128 = 1 << 30;

/// One digit of a word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) word: usize,
    pub(super) stride: u64,
    /// The digit's radix, or 0 for a whole word.
    pub(super) radix: u64,
    /// The digit counts from the low end.
    pub(super) range: Range,
}

#[derive(Debug)]
pub(super) enum Field {
    Integer(Lane),
    /// Each word that can have members, with those members.
    Set(Vec<(Lane, u64)>),
    Fixed(Vec<Lane>),
    Sorted(Sorted),
    Unary(Lane, Tally),
    Counted(Counted),
}

/// A list with its length. Item `i` is in slot `skipped + i`, counted from the start of `word`.
#[derive(Debug)]
pub(super) struct Counted {
    pub(super) length: Lane,
    pub(super) word: usize,
    pub(super) skipped: u32,
    pub(super) bits: u32,
    pub(super) range: Range,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) bounds: Vec<Bounds>,
    pub(crate) words: usize,
    /// How many of their bits are used.
    pub(crate) bits: usize,
    /// If each record is a small number, a bound above them all.
    pub(crate) count: Option<u32>,
    pub(super) fields: Vec<Field>,
}

fn size((low, high): Range) -> u128 {
    u128::from(high.abs_diff(low)) + 1
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scheme {
    Numbered,
    /// Numbered, with sorted lists counted as such.
    Ranked,
    BitFields,
}

/// Deals out lanes in order.
struct Dealer {
    scheme: Scheme,
    word: usize,
    stride: u128,
}

#[allow(
    clippy::cast_possible_truncation,
    reason = "a stride is below 2^64, and a radix of 2^64 is 0"
)]
impl Dealer {
    fn bits(&self) -> usize {
        64 * self.word + self.stride.next_power_of_two().ilog2().max(1) as usize
    }

    fn lane(&mut self, range: Range) -> Lane {
        let (size, numbered) = (size(range), self.scheme != Scheme::BitFields);
        // A large stride that is a power of two would send a whole column to one set of the cache.
        let radix = if numbered { size | u128::from(size >= 64) } else { size.next_power_of_two() };
        if self.stride.saturating_mul(radix) > 1 << 64 {
            (self.word, self.stride) = (self.word + 1, 1);
        }
        let high =
            if numbered { range.1 } else { range.0.saturating_add_unsigned((radix - 1) as u64) };
        let lane = Lane {
            word: self.word,
            stride: self.stride as u64,
            radix: radix as u64,
            range: (range.0, high),
        };
        self.stride = self.stride.saturating_mul(radix);
        lane
    }

    fn field(&mut self, bounds: Bounds) -> Field {
        match bounds {
            Bounds::Integer(range) => Field::Integer(self.lane(range)),
            Bounds::Set(below) => {
                let word = |first: u32| {
                    let may = u64::MAX >> (64 - (below - first).min(64));
                    // The range only sizes the lane, whose digit is the word itself.
                    let range = (i64::MIN, i64::MIN.saturating_add_unsigned(may));
                    (Lane { range: (0, 0), ..self.lane(range) }, may)
                };
                Field::Set((0..below).step_by(64).map(word).collect())
            }
            Bounds::List { shortest, longest, items, order, .. }
                if shortest == longest && longest <= LONGEST_FIXED =>
            {
                let is_ranked = self.scheme == Scheme::Ranked
                    && longest > 1
                    && (order.descending || order.ascending);
                match sorted::count(longest, size(items)).filter(|_| is_ranked) {
                    Some(count) => {
                        let lane = self.lane((0, i64::from(count) - 1));
                        Field::Sorted(Sorted::new(lane, longest, items, order.descending))
                    }
                    None => Field::Fixed((0..longest).map(|_| self.lane(items)).collect()),
                }
            }
            Bounds::List { tally, .. } if tally.is_usable() => {
                Field::Unary(self.lane((0, (1 << tally.bits) - 1)), tally)
            }
            Bounds::List { longest, items, .. } => {
                let range = (0, (longest as u64).cast_signed());
                let length = Lane { range, ..self.lane(range) };
                let bits = size(items).next_power_of_two().ilog2();
                let (word, skipped, per_word) =
                    (self.word, self.stride.ilog2().div_ceil(bits), 64 / bits);
                let skipped = skipped.min(per_word);
                let last = (skipped as usize + longest).saturating_sub(1);
                self.word += last / per_word as usize;
                self.stride = 1 << ((last as u32 % per_word + 1) * bits);
                let range = (items.0, items.0.saturating_add_unsigned(u64::MAX >> (64 - bits)));
                Field::Counted(Counted { length, word, skipped, bits, range })
            }
        }
    }
}

impl Layout {
    pub(crate) fn new(bounds: Vec<Bounds>) -> Result<Self> {
        bounds.iter().try_for_each(|it| it.check_size())?;
        let deal = |scheme| {
            let mut dealer = Dealer { scheme, word: 0, stride: 1 };
            let fields: Vec<Field> = bounds.iter().map(|&it| dealer.field(it)).collect();
            (fields, dealer)
        };
        let few_integers =
            bounds.len() <= 3 && bounds.iter().all(|it| matches!(it, Bounds::Integer(_)));
        for scheme in [Scheme::Numbered, Scheme::Ranked] {
            let (fields, dealer) = deal(scheme);
            let most = match &fields[..] {
                [Field::Sorted(_)] => MOST_NUMBERED_SORTED,
                _ if few_integers => MOST_NUMBERED_INTEGERS,
                _ => MOST_NUMBERED,
            };
            let counted = fields.iter().any(|field| matches!(field, Field::Counted(_)));
            if dealer.word == 0 && dealer.stride <= most && !counted {
                let (bits, count) = (dealer.bits(), dealer.stride.try_into().ok());
                return Ok(Self { words: 1, bits, count, fields, bounds });
            }
        }
        let (fields, dealer) = deal(Scheme::BitFields);
        // Short records come in few sizes, since the solver is compiled for each.
        Ok(Self {
            words: if dealer.word == 2 { 4 } else { dealer.word + 1 },
            bits: dealer.bits(),
            count: None,
            fields,
            bounds,
        })
    }

    /// One of the integers in a numbered record. The 0th weighs most in the number and the 1st
    /// least; the others lie between, and then come round again.
    pub(crate) fn coordinate(&self, nth: usize, word: u64) -> u64 {
        let count: usize = self.fields.iter().map(Field::coordinates).sum();
        let Some(mut at) = (nth + count).checked_sub(1).and_then(|it| it.checked_rem(count)) else {
            return 0;
        };
        for field in &self.fields {
            match field {
                _ if at >= field.coordinates() => at -= field.coordinates(),
                Field::Integer(lane) | Field::Unary(lane, _) => return lane.read(word),
                Field::Set(lanes) => return lanes[at].0.read(word),
                Field::Fixed(lanes) => return lanes[at].read(word),
                Field::Sorted(sorted) => {
                    return sorted
                        .values(sorted.lane.read(word))
                        .nth(sorted.len() - 1 - at)
                        .unwrap_or(0);
                }
                Field::Counted(_) => {}
            }
        }
        0
    }

    /// The record of these values, unless one is out of bounds.
    pub(crate) fn pack(&self, values: &[Value]) -> Option<Vec<u64>> {
        let mut words = vec![0; self.words];
        let mut put = |lane: Lane, value: &Value| {
            let value = value
                .clone()
                .integer()
                .ok()
                .filter(|it| (lane.range.0..=lane.range.1).contains(it))?;
            words[lane.word] += value.abs_diff(lane.range.0) * lane.stride;
            Some(())
        };
        let mut sets = Vec::new();
        for (field, value) in self.fields.iter().zip(values) {
            match (field, value) {
                (Field::Integer(lane), _) => put(*lane, value)?,
                (Field::Set(lanes), Value::Set(members)) => {
                    let may = |at: usize| lanes.get(at).map_or(0, |&(_, may)| may);
                    (0..4).all(|at| members.0[at] & !may(at) == 0).then_some(())?;
                    sets.extend(lanes.iter().zip(members.0));
                }
                (Field::Fixed(lanes), Value::List(items)) if lanes.len() == items.len() => {
                    lanes.iter().zip(items).try_for_each(|(&lane, item)| put(lane, item))?;
                }
                (Field::Sorted(sorted), _) => {
                    put(
                        sorted.lane,
                        &Value::Integer(sorted.rank(value.clone().integers().ok()?)?),
                    )?;
                }
                (Field::Unary(lane, tally), _) => {
                    put(*lane, &Value::Integer(tally.encode(&value.clone().integers().ok()?)?))?;
                }
                (Field::Counted(list), Value::List(items)) => {
                    put(list.length, &Value::Integer(items.len().try_into().ok()?))?;
                    (0..).zip(items).try_for_each(|(at, item)| put(list.lane(at), item))?;
                }
                _ => return None,
            }
        }
        sets.into_iter().for_each(|((lane, _), bits)| words[lane.word] += bits * lane.stride);
        Some(words)
    }

    pub(crate) fn unpack(&self, words: &[u64]) -> Vec<Value> {
        let digit = |lane: Lane| lane.read(words[lane.word]);
        let get = |lane: Lane| lane.range.0.wrapping_add_unsigned(digit(lane));
        let value = |field: &Field| match field {
            Field::Integer(lane) => Value::Integer(get(*lane)),
            Field::Set(lanes) => Value::Set(Members(std::array::from_fn(|at| {
                lanes.get(at).map_or(0, |it| digit(it.0))
            }))),
            Field::Fixed(lanes) => Value::list_of(lanes.iter().copied().map(get)),
            Field::Sorted(sorted) => Value::list_of(sorted.unrank(digit(sorted.lane))),
            Field::Unary(lane, tally) => Value::list_of(tally.decode(digit(*lane))),
            Field::Counted(list) => Value::list_of(
                (0..)
                    .take_while(|&at| u64::from(at) < digit(list.length))
                    .map(|at| get(list.lane(at))),
            ),
        };
        self.fields.iter().map(value).collect()
    }
}

impl Field {
    fn coordinates(&self) -> usize {
        match self {
            Self::Integer(_) | Self::Unary(..) => 1,
            Self::Set(lanes) => lanes.len(),
            Self::Fixed(lanes) => lanes.len(),
            Self::Sorted(sorted) => sorted.len(),
            Self::Counted(_) => 0,
        }
    }
}

impl Lane {
    #[inline]
    pub(super) fn read(self, word: u64) -> u64 {
        let mask = self.radix.wrapping_sub(1);
        if self.stride.is_power_of_two() && self.radix & mask == 0 {
            return word >> self.stride.trailing_zeros() & mask;
        }
        let shifted = word / self.stride;
        shifted.checked_rem(self.radix).unwrap_or(shifted)
    }
}

impl Counted {
    pub(super) fn per_word(&self) -> u32 {
        64 / self.bits
    }

    pub(super) fn lane(&self, at: u32) -> Lane {
        let (word, slot) =
            ((self.skipped + at) / self.per_word(), (self.skipped + at) % self.per_word());
        let radix = 1_u64.checked_shl(self.bits).unwrap_or(0);
        Lane {
            word: self.word + word as usize,
            stride: 1 << (slot * self.bits),
            radix,
            range: self.range,
        }
    }
}
