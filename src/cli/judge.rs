//! `bouton judge`.

use super::Output;
use crate::{Budget, Result, Source, study};

pub(super) fn run(json: bool, budget: &Budget) -> Result<Output> {
    let report = study::judge(Source::read("<stdin>", std::io::stdin().lock(), budget)?, budget)?;
    Ok(Output::either(report, |report, out| writeln!(out, "{}", report.winner), json))
}
