//! The text of `value`.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::layout::{heading, inert, table};
use super::partizan::{LONGEST_CELL, measures, spelled};
use crate::study::{ImpartialValue, OptionReport, PartizanValue, ValueReport, Worth};

/// A long value is summarised, unless the format is `{:#}`.
impl Display for ValueReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", heading(&self.subject))?;
        match &self.value {
            Worth::Impartial(value) => self.impartial(f, value),
            Worth::Partizan(value) => self.partizan(f, value),
        }
    }
}

impl Worth {
    /// Its measures, each a name and a text, from the value itself on.
    pub fn measures(&self) -> Vec<Vec<String>> {
        let row = |name: &str, text: String| vec![name.to_owned(), text];
        match self {
            Self::Impartial(it) => {
                let genus =
                    it.genus.as_ref().map(|genus| row("genus", format!("{genus}, {}", temper(it))));
                let own =
                    [row("value", it.value.clone()), row("Grundy value", it.grundy.to_string())];
                genus.into_iter().chain(own).collect()
            }
            Self::Partizan(it) => {
                let value = row("value", format!("{:.LONGEST_CELL$}", it.value));
                [value].into_iter().chain(measures(it, false)).collect()
            }
        }
    }
}

impl ValueReport {
    fn partizan(&self, f: &mut Formatter<'_>, value: &PartizanValue) -> fmt::Result {
        let is_whole = f.alternate();
        writeln!(f, "Value {}\n", spelled(value.value, is_whole))?;
        table(f, measures(value, is_whole).into_iter())?;
        let Some(moves) = &self.moves else { return Ok(()) };
        if moves.is_empty() {
            return writeln!(f, "\nNeither player has a move.");
        }
        let rows = moves.iter().filter_map(|OptionReport { by, made, value }| {
            let PartizanValue { value, class, thermograph, .. } = value.partizan()?;
            Some(vec![
                by.as_ref()?.to_string(),
                inert(&made.name),
                inert(&made.to),
                class.to_string(),
                thermograph.temperature.to_string(),
                thermograph.mean.to_string(),
                if is_whole {
                    spelled(*value, true).to_string()
                } else {
                    format!("{value:.LONGEST_CELL$}")
                },
            ])
        });
        let header = ["by", "move", "to", "class", "temperature", "mean", "value"];
        writeln!(f)?;
        table(f, [header.map(String::from).to_vec()].into_iter().chain(rows))
    }

    fn impartial(&self, f: &mut Formatter<'_>, own: &ImpartialValue) -> fmt::Result {
        let ImpartialValue { grundy, value, genus, misere_grundy, .. } = own;
        if let Some(genus) = genus {
            let verb = if *misere_grundy == Some(0) { "loses" } else { "wins" };
            writeln!(
                f,
                "Genus {genus}, {}: in misère play the player to move {verb}.",
                temper(own)
            )?;
        } else if *grundy == 0 {
            writeln!(f, "Grundy value 0: the player to move loses.")?;
        } else {
            writeln!(
                f,
                "Grundy value {grundy} ({value}): the player to move wins, as at a Nim heap of {grundy}."
            )?;
        }
        let Some(moves) = &self.moves else { return Ok(()) };
        if moves.is_empty() {
            return writeln!(f, "\nThere is no move, and the mex of nothing is 0.");
        }
        let header = ["move", "to", if genus.is_some() { "genus" } else { "Grundy value" }];
        writeln!(f)?;
        table(
            f,
            [header.map(String::from).to_vec()].into_iter().chain(moves.iter().filter_map(row)),
        )?;
        let options = |entry: fn(&ImpartialValue) -> Option<u64>| {
            set(moves.iter().filter_map(|it| entry(it.value.impartial()?)))
        };
        writeln!(
            f,
            "\nThe Grundy value is the least that no option has: mex {} = {grundy}.",
            options(|it| Some(it.grundy))
        )?;
        misere_grundy.map_or(Ok(()), |it| {
            writeln!(f, "So is the first exponent: mex {} = {it}.", options(|it| it.misere_grundy))
        })
    }
}

fn temper(value: &ImpartialValue) -> &'static str {
    if value.tame == Some(true) { "tame" } else { "wild" }
}

fn row(OptionReport { made, value, .. }: &OptionReport) -> Option<Vec<String>> {
    let value = value.impartial()?;
    let worth = value.genus.as_ref().map_or_else(
        || vec![value.grundy.to_string()],
        |it| vec![it.clone(), temper(value).to_owned()],
    );
    Some([inert(&made.name), inert(&made.to)].into_iter().chain(worth).collect())
}

/// `{0, …, 9, 12}`.
fn set(numbers: impl Iterator<Item = u64>) -> String {
    let numbers: Vec<u64> = numbers.collect::<BTreeSet<_>>().into_iter().collect();
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, _, _, _, .., last] => vec![format!("{first}, …, {last}")],
        run => run.iter().map(u64::to_string).collect(),
    });
    format!("{{{}}}", runs.collect::<Vec<_>>().join(", "))
}
