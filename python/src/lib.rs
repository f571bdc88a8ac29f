//! `bouton._native`: the library, as the Python package calls it. Users see only that package.

#![allow(clippy::needless_pass_by_value, reason = "arguments come from Python by value")]

mod errors;
mod form;
mod game;
mod report;
mod runner;
mod table;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{form::Form, game::Game, game::note_fork, report::Text};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn bundled() -> Vec<&'static str> {
        bouton::Definition::bundled().collect()
    }

    #[pyfunction]
    fn size(text: &str) -> PyResult<u64> {
        bouton::cli::bytes(text).map_err(crate::errors::InputError::new_err)
    }

    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bouton::cli::run(arguments))
    }
}
