//! The library's errors as the package's exceptions.

use bouton::{Error, ErrorKind};
use clap::ValueEnum;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(bouton.errors, InputError);
import_exception!(bouton.errors, RulesError);
import_exception!(bouton.errors, LimitError);

pub(crate) fn raised(error: Error) -> PyErr {
    // A traceback has the exception's name in its place.
    let message = error.to_string().replacen("error: ", "", 1);
    match error.kind() {
        ErrorKind::Rules | ErrorKind::Breach => RulesError::new_err(message),
        ErrorKind::Limit => LimitError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => InputError::new_err(message),
    }
}

/// One of the words that the command line takes for an option.
pub(crate) fn choice<T: ValueEnum>(option: &str, word: &str) -> PyResult<T> {
    T::from_str(word, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let words: Vec<String> = values.map(|it| format!("`{}`", it.get_name())).collect();
        raised(
            Error::input(format!("`{option}` cannot be `{word}`"))
                .help(format!("give one of {}", words.join(", "))),
        )
    })
}
