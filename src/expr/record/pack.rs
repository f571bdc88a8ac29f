//! Code that unpacks a record and packs one, checking each value against its bounds.

use super::layout::{Counted, Field, Lane, Layout};
use crate::expr::compile::{Compiler, Flow, Garbage, Int, Shape, Val, Word};
use crate::expr::native::{Fault, Misfit, Port};

/// How many words of the old record are kept at hand.
const MOST_HELD: usize = 4;

/// The record that a routine is run on.
#[derive(Default)]
pub(super) struct Record {
    words: Vec<Int>,
    pub(super) values: Vec<Val>,
    /// For each variable that is a sorted list, its items with their weights.
    weighed: Vec<Vec<(Int, Int)>>,
}

fn known(bits: u64) -> Int {
    Int::known(bits.cast_signed())
}

impl Compiler<'_> {
    /// The record that the routine is run on.
    pub(super) fn unpack_record(&mut self, layout: &Layout) -> Flow<Record> {
        let (input, mut record) = (self.port(Port::Input), Record::default());
        for field in &layout.fields {
            let mut weighed = Vec::new();
            let value = match field {
                Field::Integer(lane) => self.unpack_lane(input, *lane).into(),
                Field::Set(lanes) => {
                    let mut set = [Word::known(0); 4];
                    for (word, &(lane, may)) in set.iter_mut().zip(lanes) {
                        *word = Word::new(self.digit(input, lane), may);
                    }
                    set.into()
                }
                Field::Fixed(lanes) => Val::Fixed(
                    lanes.iter().map(|&lane| self.unpack_lane(input, lane).into()).collect(),
                ),
                Field::Sorted(sorted) => {
                    let rank = self.digit(input, sorted.lane);
                    weighed = self.unrank(sorted, rank);
                    Val::Fixed(weighed.iter().map(|&(item, _)| item.into()).collect())
                }
                Field::Unary(lane, tally) => {
                    let bits = self.digit(input, *lane);
                    self.read_unary(bits, *tally)?
                }
                Field::Counted(counted) => self.unpack_list(input, counted)?,
            };
            // Cranelift would otherwise put off unpacking until the loops that use the value.
            self.pin(&value);
            record.values.push(value);
            record.weighed.push(weighed);
        }
        record.words =
            (0..layout.words.min(MOST_HELD)).map(|word| self.load(input, word)).collect();
        Ok(record)
    }

    fn digit(&mut self, record: Int, lane: Lane) -> Int {
        let word = self.load(record, lane.word);
        let (shifted, _) = self.divide_bits(word, known(lane.stride));
        if lane.radix == 0 { shifted } else { self.divide_bits(shifted, known(lane.radix)).1 }
    }

    fn unpack_lane(&mut self, record: Int, lane: Lane) -> Int {
        let digit = self.digit(record, lane);
        self.wrapping_add(digit, Int::known(lane.range.0)).within(lane.range.0, lane.range.1)
    }

    fn unpack_list(&mut self, record: Int, counted: &Counted) -> Flow<Val> {
        let ((low, high), length) = (counted.range, self.unpack_lane(record, counted.length));
        let mut list = self.blank(Shape::Int(low, high).into(), length, length)?;
        self.count_up(Garbage::Kept, (Int::ZERO, length), &mut |this, at| {
            let (address, shift) = this.slot_of(record, counted, at)?;
            let word = this.load(address, counted.word);
            let shifted = this.bits_right(word, shift);
            let digit = this.and(shifted, known(u64::MAX >> (64 - counted.bits)));
            let item = this.wrapping_add(digit, Int::known(low)).within(low, high);
            this.store_item(&mut list, at, &item.into())
        })?;
        Ok(list.frozen())
    }

    /// The address of an item's word, but for the list's first word, and its shift.
    fn slot_of(&mut self, record: Int, counted: &Counted, at: Int) -> Flow<(Int, Int)> {
        let slot = self.add(at, Int::known(counted.skipped.into()))?;
        let (word, slot) = self.divide(slot, Int::known(counted.per_word().into()), true)?;
        Ok((
            self.address(record, word, 8),
            self.wrapping_mul(slot, Int::known(counted.bits.into())),
        ))
    }

    /// The terms of the record of `values`, each with its lane. Counted lists give only their lengths.
    fn digits(&mut self, layout: &Layout, old: &Record, values: &[Val]) -> Flow<Vec<(Lane, Int)>> {
        let mut digits = Vec::new();
        for (variable, (field, value)) in layout.fields.iter().zip(values).enumerate() {
            let outgrown = |misfit| Fault::Outgrown { variable, misfit };
            match field {
                Field::Integer(lane) => {
                    let int = self.int(value)?;
                    digits.push((*lane, self.above(int, lane.range, outgrown(Misfit::Value))?));
                }
                Field::Set(lanes) => {
                    for (at, word) in self.as_set(value)?.into_iter().enumerate() {
                        let may = lanes.get(at).map_or(0, |&(_, may)| may);
                        let strays = Word::new(self.and(word.bits, known(!may)), word.may & !may);
                        let (none, stray) =
                            (self.not(strays.bits), self.greatest_in(strays, 64 * at));
                        self.check(none, outgrown(Misfit::Value), stray)?;
                        digits.extend(lanes.get(at).map(|&(lane, _)| (lane, word.bits)));
                    }
                }
                Field::Fixed(lanes) => {
                    for (lane, item) in lanes.iter().zip(self.exactly(
                        value,
                        lanes.len(),
                        outgrown(Misfit::Length),
                    )?) {
                        digits
                            .push((*lane, self.above(item, lane.range, outgrown(Misfit::Value))?));
                    }
                }
                Field::Sorted(sorted) => {
                    let items =
                        self.exactly(value, sorted.len(), outgrown(Misfit::Length))?.into_iter();
                    let items = items
                        .map(|it| self.narrow(it, sorted.items, outgrown(Misfit::Value)))
                        .collect::<Flow<_>>()?;
                    let weights = self.weigh(
                        sorted,
                        items,
                        &old.weighed[variable],
                        &outgrown(Misfit::Order),
                    )?;
                    digits.extend(weights.into_iter().map(|weight| (sorted.lane, weight)));
                }
                &Field::Unary(lane, tally) => digits
                    .push((lane, self.write_unary(value, (lane, tally), &outgrown(Misfit::Sum))?)),
                Field::Counted(Counted { length: lane, .. }) => {
                    let length = self.list_length(value)?;
                    digits.push((*lane, self.above(length, lane.range, outgrown(Misfit::Length))?));
                }
            }
        }
        Ok(digits)
    }

    /// The items of a list that must have `count` of them.
    fn exactly(&mut self, list: &Val, count: usize, fault: Fault) -> Flow<Vec<Int>> {
        let (length, wanted) = (self.list_length(list)?, Int::of(count).constant().unwrap_or(0));
        self.narrow(length, (wanted, wanted), fault)?;
        (0..count)
            .map(|at| self.element(list, Int::of(at)).and_then(|item| self.int(&item)))
            .collect()
    }

    /// The words of the record of `values`, without the items of counted lists. Where that is less
    /// work, a word is the old one, changed in the lanes that differ.
    pub(super) fn pack_words(
        &mut self,
        layout: &Layout,
        old: &Record,
        values: &[Val],
    ) -> Flow<Vec<(usize, Int)>> {
        let has_lists =
            layout.fields.iter().any(|it| matches!(it, Field::Counted(_) | Field::Unary(..)));
        let new = self.digits(layout, old, values)?;
        let before = if has_lists { new.clone() } else { self.digits(layout, old, &old.values)? };
        let lanes: Vec<(Lane, Int, Int)> =
            new.into_iter().zip(before).map(|((lane, new), (_, old))| (lane, new, old)).collect();
        let mut words = Vec::new();
        for lanes in lanes.chunk_by(|a, b| a.0.word == b.0.word) {
            let (word, changed) =
                (lanes[0].0.word, || lanes.iter().filter(|(_, new, old)| new != old));
            let (mut bits, mut terms) =
                (Int::ZERO, lanes.iter().map(|&(lane, new, _)| (lane, new)).collect::<Vec<_>>());
            if !has_lists && word < old.words.len() && changed().count() < lanes.len() {
                bits = old.words[word];
                terms = changed().map(|&(lane, new, _)| (lane, new)).collect();
                if layout.count.is_some() {
                    terms = changed()
                        .map(|&(lane, new, old)| (lane, self.wrapping_sub(new, old)))
                        .collect();
                } else {
                    let mask: u64 =
                        changed().map(|(lane, ..)| lane.radix.wrapping_sub(1) * lane.stride).sum();
                    bits = self.and(bits, known(!mask));
                }
            }
            for (lane, digit) in terms {
                let placed = self.wrapping_mul(digit, known(lane.stride));
                bits = self.wrapping_add(bits, placed);
            }
            words.push((word, bits));
        }
        Ok(words)
    }

    /// Writes the record of `values` at `record`.
    pub(super) fn pack_record(
        &mut self,
        layout: &Layout,
        (old, values): (&Record, &[Val]),
        record: Int,
    ) -> Flow<()> {
        let words = self.pack_words(layout, old, values)?;
        if layout.words <= MOST_HELD {
            (0..layout.words)
                .filter(|&at| words.iter().all(|it| it.0 != at))
                .for_each(|at| self.store(record, at, Int::ZERO));
        } else if words.len() < layout.words {
            self.count_up(Garbage::Kept, (Int::ZERO, Int::of(layout.words)), &mut |this, at| {
                let address = this.address(record, at, 8);
                this.store(address, 0, Int::ZERO);
                Ok(())
            })?;
        }
        words.into_iter().for_each(|(word, bits)| self.store(record, word, bits));
        for (variable, (field, value)) in layout.fields.iter().zip(values).enumerate() {
            let Field::Counted(counted) = field else { continue };
            let (length, list) = (self.list_length(value)?, self.in_memory(&value.lent())?);
            let length = length.within(0, counted.length.range.1);
            self.pack_items(counted, (variable, length), record, &mut |this, at| {
                this.item(&list, at)
            })?;
        }
        Ok(())
    }

    /// Each word is gathered in a register, and then written once.
    fn pack_items(
        &mut self,
        counted: &Counted,
        (variable, length): (usize, Int),
        record: Int,
        item: &mut dyn FnMut(&mut Self, Int) -> Flow<Val>,
    ) -> Flow<()> {
        let [per_word, skipped, bits] =
            [counted.per_word(), counted.skipped, counted.bits].map(|it| Int::known(it.into()));
        let slots =
            self.add(length, Int::known(i64::from(counted.skipped + counted.per_word() - 1)))?;
        let words = self.divide(slots, per_word, true)?.0;
        self.count_up(Garbage::Kept, (Int::ZERO, words), &mut |this, word| {
            let first = this.mul(word, per_word).and_then(|slot| this.sub(slot, skipped))?;
            let end = this.add(first, per_word)?;
            let (address, items) = (
                this.address(record, word, 8),
                (this.max(first, Int::ZERO), this.min(end, length)),
            );
            let old = this.load(address, counted.word);
            let new = this.fold_up(items, old, &mut |this, word, at| {
                let item = item(this, at).and_then(|it| this.int(&it))?;
                let digit = this.above(
                    item,
                    counted.range,
                    Fault::Outgrown { variable, misfit: Misfit::Value },
                )?;
                let slot = this.wrapping_sub(at, first);
                let shift = this.wrapping_mul(slot, bits);
                let placed = this.bits_left(digit, shift);
                Ok(this.or(word, placed))
            })?;
            this.store(address, counted.word, new);
            Ok(())
        })
    }

    /// How far `int` is above the low end of `range`, in which it must lie.
    fn above(&mut self, int: Int, range: (i64, i64), fault: Fault) -> Flow<Int> {
        let int = self.narrow(int, range, fault)?;
        Ok(self.wrapping_sub(int, Int::known(range.0)))
    }
}
