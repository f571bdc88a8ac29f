//! The text of `quotient`.

use std::fmt::{self, Display, Formatter};

use super::layout::{inert, table, wrapped};
use crate::base::{count, grouped};
use crate::study::QuotientReport;

const HEAPS_IN_ROW: usize = 12;

impl Display for QuotientReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (order, lost) =
            (grouped(self.order as u64), count(self.p_positions as u64, "P-position"));
        let last = grouped(self.up_to as u64);
        writeln!(f, "{}\n", inert(&self.game))?;
        if self.complete {
            writeln!(
                f,
                "The misère quotient has order {order}, with {lost}. It is proved for all heaps."
            )?;
        } else {
            writeln!(
                f,
                "The partial misère quotient for heaps up to {last} has order {order}, with {lost}."
            )?;
        }
        if let Some(limit) = &self.limit {
            writeln!(f, "It stops at the next heap, where {limit}. The whole may be infinite.")?;
        }
        if !self.generators.is_empty() {
            writeln!(f, "\nGenerators:")?;
            wrapped(
                f,
                self.generators.iter().map(|it| format!("{} (heap {})", it.name, it.heap)),
                ",",
            )?;
            writeln!(f, "\nRelations:")?;
            wrapped(
                f,
                self.relations.iter().map(|[word, least]| format!("{word} = {least}")),
                ",",
            )?;
            writeln!(f, "\nThe player to move loses where the product of the heaps is one of:")?;
            wrapped(f, self.p_portion.iter(), ",")?;
        }
        let shown =
            self.period.map_or(self.up_to as u64, |it| (it.preperiod + it.period - 1).max(1));
        let heaps: Vec<&String> = (1..=shown).zip(&self.heaps[1..]).map(|it| it.1).collect();
        let row = |(at, words): (usize, &[&String])| {
            let first = format!("{}:", at * HEAPS_IN_ROW + 1);
            [first].into_iter().chain(words.iter().map(ToString::to_string)).collect()
        };
        if !heaps.is_empty() {
            writeln!(f, "\nHeaps:")?;
            table(f, heaps.chunks(HEAPS_IN_ROW).enumerate().map(row))?;
        }
        self.period.map_or(Ok(()), |it| {
            writeln!(
                f,
                "\nThey repeat with period {}, from heap {} on.",
                grouped(it.period),
                grouped(it.preperiod)
            )
        })
    }
}
