//! `bouton list`.

use bouton::{Result, study};

use super::Output;

pub(super) fn run(json: bool) -> Result<Output> {
    Ok(Output::of(study::list()?, json))
}
