//! The text of `check`.

use std::fmt::{self, Display, Formatter};

use super::layout::{inert, position};
use crate::base::{count, list, quoted};
use crate::rules::Derived;
use crate::study::{CheckReport, Claim};

impl Display for CheckReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let words = self.words.map_or(String::new(), |words| format!(", {words}"));
        let verdict = if self.ok { "ok" } else { "FAILED" };
        writeln!(f, "{} ({}{words}): {verdict}", inert(&self.game), self.kind)?;
        self.derived.iter().try_for_each(|derived| write!(f, "{derived}"))?;
        if self.coverage.is_some_and(|coverage| coverage.positions == 0) {
            writeln!(f, "  the rules were not tested: the start has too many moves")?;
        } else if let Some(coverage) = self.coverage {
            let positions = count(coverage.positions, "position");
            let extent = if coverage.complete { "the whole game" } else { "a sample" };
            writeln!(f, "  the rules are consistent on {positions} with a mover, {extent}")?;
        }
        if let Some(breach) = &self.breach {
            writeln!(f, "  {}", inert(breach))?;
        }
        let holding = self.claims.iter().filter(|claim| claim.holds).count();
        if !self.claims.is_empty() {
            writeln!(
                f,
                "  true: {holding} of {} in `known`",
                count(self.claims.len() as u64, "claim")
            )?;
        }
        self.claims.iter().filter(|claim| !claim.holds).try_for_each(|it| writeln!(f, "  {it}"))
    }
}

impl Display for Derived {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all =
            |names: &[String]| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        writeln!(f, "  symmetries: {}", all(&self.symmetries))?;
        if !self.negations.is_empty() {
            writeln!(f, "  with the players exchanged: {}", all(&self.negations))?;
        }
        let separators = self.separators.iter().map(|symbol| quoted(&symbol.to_string()));
        match &self.unsplit {
            Some(obstacle) => writeln!(f, "  regions: none, since {obstacle}")?,
            None if self.separators.is_empty() => writeln!(f, "  regions: play as a sum")?,
            None => {
                writeln!(f, "  regions: play as a sum, and are separated by {}", list(separators))?;
            }
        }
        writeln!(f, "  cycles: {}", if self.acyclic { "none" } else { "not ruled out" })
    }
}

impl Display for Claim {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "entry {}, at {}", self.entry, position(&self.position))?;
        if !self.set.is_empty() {
            write!(f, " with {}", inert(&self.set.join(", ")))?;
        }
        write!(f, ": `{}` says {}, but it is {}", self.about, self.expected, self.found)
    }
}
