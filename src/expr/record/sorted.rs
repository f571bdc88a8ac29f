//! Sorted lists, numbered by the combinatorial number system.
//!
//! Heaps kept in order and staircase shapes are a tiny share of all lists. Numbering only them turns
//! a hash table into a small array.

use std::sync::Arc;

use super::bounds::Range;
use super::layout::Lane;
use crate::expr::compile::{Compiler, Flow, Int};
use crate::expr::native::Fault;
use crate::expr::syntax::CmpOp;

/// A list of fixed length, whose number is the sum of one weight for each item.
#[derive(Debug)]
pub(super) struct Sorted {
    pub(super) lane: Lane,
    pub(super) items: Range,
    descending: bool,
    /// For each item, largest first, the weight of each value, padded to a power of two.
    weights: Vec<Arc<[i64]>>,
}

/// How many sorted lists of `length` there are over so many `values`, if that is below 2^32.
pub(super) fn count(length: usize, values: u128) -> Option<u32> {
    let step =
        |count: u32, at: u128| (u128::from(count) * (values + at) / (at + 1)).try_into().ok();
    (0..length as u128).try_fold(1, step)
}

impl Sorted {
    pub(super) fn new(lane: Lane, length: usize, items: Range, descending: bool) -> Self {
        let values = u128::from(items.1.abs_diff(items.0)) + 1;
        // A value's weight counts the lists that go on from here with a smaller one.
        let weights = |rest: usize| {
            let weight =
                |value| count(rest, value).filter(|_| value < values).map_or(i64::MAX, i64::from);
            (0..values.next_power_of_two()).map(weight).collect()
        };
        Self { lane, items, descending, weights: (1..=length).rev().map(weights).collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    /// The items from the largest to the smallest, or back again.
    fn largest_first<T>(&self, mut items: Vec<T>) -> Vec<T> {
        if !self.descending {
            items.reverse();
        }
        items
    }

    pub(super) fn rank(&self, items: Vec<i64>) -> Option<i64> {
        let items = self.largest_first(items);
        let fits = items.len() == self.len() && items.is_sorted_by(|a, b| a >= b);
        let weight = |(&item, weights): (&i64, &Arc<[i64]>)| {
            let value = usize::try_from(item.checked_sub(self.items.0)?).ok();
            weights.get(value.filter(|_| fits && item <= self.items.1)?).copied()
        };
        items.iter().zip(&self.weights).map(weight).sum::<Option<i64>>().filter(|_| fits)
    }

    pub(super) fn unrank(&self, rank: u64) -> Vec<i64> {
        self.largest_first(
            self.values(rank).map(|value| self.items.0.wrapping_add_unsigned(value)).collect(),
        )
    }

    /// The items of the list with this number, largest first, counted from the low end.
    pub(super) fn values(&self, rank: u64) -> impl Iterator<Item = u64> {
        self.weights.iter().scan(rank.cast_signed(), |rank, weights| {
            let value = weights.partition_point(|weight| weight <= rank) - 1;
            *rank -= weights[value];
            Some(value as u64)
        })
    }
}

impl Compiler<'_> {
    /// The items of the list with this number, each with its weight.
    pub(super) fn unrank(&mut self, sorted: &Sorted, mut rank: Int) -> Vec<(Int, Int)> {
        let mut items = Vec::new();
        for weights in &sorted.weights {
            // A binary search without branches.
            let (table, mut value, mut weight) = (self.table(weights), Int::ZERO, Int::ZERO);
            for bit in (0..weights.len().ilog2()).rev() {
                let (higher, address) =
                    (self.or(value, Int::known(1 << bit)), self.address(table, value, 8));
                let heavier = self.load(address, 1 << bit);
                let fits = self.compare(CmpOp::LtE, heavier, rank);
                (value, weight) =
                    (self.select(fits, higher, value), self.select(fits, heavier, weight));
            }
            rank = self.wrapping_sub(rank, weight);
            let (low, high) = sorted.items;
            items.push((self.wrapping_add(value, Int::known(low)).within(low, high), weight));
        }
        sorted.largest_first(items)
    }

    /// The weights of items that lie in range, if they are in order. `old` are those of the old list.
    pub(super) fn weigh(
        &mut self,
        sorted: &Sorted,
        items: Vec<Int>,
        old: &[(Int, Int)],
        fault: &Fault,
    ) -> Flow<Vec<Int>> {
        let items = sorted.largest_first(items.into_iter().zip(old.iter().copied()).collect());
        for pair in items.windows(2).filter(|pair| pair.iter().any(|(new, (old, _))| new != old)) {
            let in_order = self.compare(CmpOp::GtE, pair[0].0, pair[1].0);
            self.check(in_order, fault.clone(), Int::ZERO)?;
        }
        let weigh = |(&(item, (old, weight)), weights): (&(Int, (Int, Int)), _)| {
            if item == old {
                return weight;
            }
            let (table, value) =
                (self.table(weights), self.wrapping_sub(item, Int::known(sorted.items.0)));
            let address = self.address(table, value, 8);
            self.load(address, 0)
        };
        Ok(sorted.largest_first(items.iter().zip(&sorted.weights).map(weigh).collect()))
    }
}
