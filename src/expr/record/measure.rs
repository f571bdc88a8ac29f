//! The sums and sizes of a record's variables, read from its words.

use super::layout::{Field, Lane, Layout};

/// Measures are numbered: the totals of all the variables, their sizes, and then those two for each. A
/// total is an integer's value or a list's sum, and a size is the length of a set or a list.
impl Layout {
    pub(crate) fn measures(&self) -> usize {
        2 * (self.fields.len() + 1)
    }

    /// Adds one measure of each record to its place in `measured`.
    pub(crate) fn measure<'a>(
        &self,
        which: usize,
        records: &(impl Iterator<Item = &'a [u64]> + Clone),
        measured: &mut [i64],
    ) {
        let fields =
            (which / 2).checked_sub(1).map_or(&self.fields[..], |at| &self.fields[at..=at]);
        // A loop for each field, in which nothing is left to choose.
        macro_rules! add {
            (|$words:ident| $measure:expr) => {
                for (sum, $words) in measured.iter_mut().zip(records.clone()) {
                    *sum = sum.wrapping_add_unsigned($measure);
                }
            };
        }
        let value = |lane: Lane, words: &[u64]| {
            lane.read(words[lane.word]).wrapping_add_signed(lane.range.0)
        };
        for field in fields {
            match (field, which.is_multiple_of(2)) {
                (Field::Integer(lane), true) => add!(|words| value(*lane, words)),
                (Field::Fixed(lanes), true) => {
                    for &lane in lanes {
                        add!(|words| value(lane, words));
                    }
                }
                (Field::Set(lanes), false) => {
                    for (lane, _) in lanes {
                        add!(|words| lane.read(words[lane.word]).count_ones().into());
                    }
                }
                (Field::Sorted(list), true) => add!(|words| {
                    let items = list.values(list.lane.read(words[list.lane.word]));
                    items.fold(0, |sum: u64, it| {
                        sum.wrapping_add(it).wrapping_add_signed(list.items.0)
                    })
                }),
                (Field::Unary(lane, tally), true) => {
                    add!(|words| tally
                        .decode(lane.read(words[lane.word]))
                        .sum::<i64>()
                        .cast_unsigned());
                }
                (Field::Unary(lane, _), false) => {
                    add!(|words| lane.read(words[lane.word]).count_ones().into())
                }
                (Field::Counted(list), true) => add!(|words| {
                    let places = (0..).take_while(|&at| u64::from(at) < value(list.length, words));
                    places.fold(0, |sum: u64, at| sum.wrapping_add(value(list.lane(at), words)))
                }),
                (Field::Counted(list), false) => add!(|words| value(list.length, words)),
                _ => {}
            }
        }
    }
}
