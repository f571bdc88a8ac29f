//! The text of `value`.

use std::fmt::{self, Display, Formatter};

use super::layout::heading;
use crate::study::ValueReport;

impl Display for ValueReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", heading(&self.subject))?;
        match self.grundy {
            0 => writeln!(f, "Grundy value 0: the player to move loses."),
            size => writeln!(
                f,
                "Grundy value {size} ({}): the player to move wins, as at a Nim heap of {size}.",
                self.value
            ),
        }
    }
}
