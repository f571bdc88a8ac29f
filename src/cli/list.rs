//! `bouton list`.

use super::Output;
use crate::{Result, study};

pub(super) fn run(json: bool) -> Result<Output> {
    Ok(Output::of(study::list()?, json))
}
