//! The text of `period`.

use std::fmt::{self, Display, Formatter};

use super::layout::{inert, wrapped};
use crate::base::grouped;
use crate::study::PeriodReport;
use crate::theory::Theorem;

const MOST_SHOWN: usize = 120;

impl Display for PeriodReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let at = |n: i64| match &self.vary {
            Some(name) => format!("{} = {n}", inert(name)),
            None => format!("heap {}", grouped(n.unsigned_abs())),
        };
        writeln!(f, "{}\n", inert(&self.game))?;
        let Some((period, preperiod)) = self.period.zip(self.preperiod) else {
            return writeln!(f, "No period is seen up to {}.", at(self.up_to));
        };
        let saltus = self
            .saltus
            .filter(|&it| it != 0)
            .map_or(String::new(), |it| format!(" with saltus {it}"));
        writeln!(f, "Period {}{saltus}, from {} on:\n", grouped(period), at(preperiod))?;
        let more = (self.values.len() > MOST_SHOWN).then(|| "…".to_owned());
        wrapped(f, self.values.iter().take(MOST_SHOWN).map(u64::to_string).chain(more), "")?;
        match self.theorem {
            Some(theorem @ Theorem::Bouton) => writeln!(f, "\nProved by {theorem}."),
            Some(theorem) => {
                writeln!(f, "\nProved by {theorem}, from the values up to {}.", at(self.up_to))
            }
            None => writeln!(f, "\nNot proved: observed up to {}.", at(self.up_to)),
        }
    }
}

impl Display for Theorem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bouton => "Bouton's theorem",
            Self::Window => "the window argument",
            Self::GuySmith => "Guy and Smith's theorem",
            Self::GuySmithExtended => "Guy and Smith's theorem, extended to three or unequal heaps",
        })
    }
}
