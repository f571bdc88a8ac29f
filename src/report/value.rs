//! The text of `value`.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::layout::{heading, inert, table};
use crate::study::{ImpartialValue, OptionReport, ValueReport};

impl Display for ValueReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", heading(&self.subject))?;
        let ImpartialValue { grundy, value, genus, misere_grundy, .. } = &self.value;
        if let Some(genus) = genus {
            let verb = if *misere_grundy == Some(0) { "loses" } else { "wins" };
            writeln!(
                f,
                "Genus {genus}, {}: in misère play the player to move {verb}.",
                temper(&self.value)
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
        table(f, [header.map(String::from).to_vec()].into_iter().chain(moves.iter().map(row)))?;
        let options = |entry: fn(&ImpartialValue) -> Option<u64>| {
            set(moves.iter().filter_map(|it| entry(&it.value)))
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

fn row(OptionReport { made, value }: &OptionReport) -> Vec<String> {
    let worth = value.genus.as_ref().map_or_else(
        || vec![value.grundy.to_string()],
        |it| vec![it.clone(), temper(value).to_owned()],
    );
    [inert(&made.name), inert(&made.to)].into_iter().chain(worth).collect()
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
