//! Reports as the package's results.

use std::fmt::Display;

use bouton::study::{Answer, NamedMove, SolveReport};
use bouton::{Control, Error, Outcome, Player};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use serde::Serialize;

use crate::errors::raised;

/// The command's text of a report, which is written only if it is wanted.
#[pyclass(frozen, module = "bouton._native")]
pub(crate) struct Text(Box<dyn Display + Send + Sync>);

#[pymethods]
impl Text {
    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<PyString>(), (self.__str__(),))
    }
}

pub(crate) fn json(data: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(data).map_err(|it| raised(Error::input(it.to_string())))
}

/// A report as JSON and as text.
pub(crate) fn described(
    report: impl Serialize + Display + Send + Sync + 'static,
) -> PyResult<(String, Text)> {
    Ok((json(&report)?, Text(Box::new(report))))
}

pub(crate) fn word(py: Python<'_>, outcome: Outcome) -> &Bound<'_, PyString> {
    match outcome {
        Outcome::Win => pyo3::intern!(py, "win"),
        Outcome::Lose => pyo3::intern!(py, "lose"),
        Outcome::Draw => pyo3::intern!(py, "draw"),
        Outcome::Unknown => pyo3::intern!(py, "unknown"),
    }
}

/// A `bouton.Solution`. It is asked for in loops, so it does not go through JSON.
pub(crate) fn solution(py: Python<'_>, report: SolveReport) -> PyResult<Bound<'_, PyAny>> {
    static CLASSES: [PyOnceLock<Py<PyType>>; 4] = [const { PyOnceLock::new() }; 4];
    let class = |at: usize| {
        CLASSES[at].import(py, "bouton.results", ["Move", "Answer", "RatedMove", "Solution"][at])
    };
    let named = |made: &NamedMove| class(0)?.call1((&made.name, &made.to));
    let answer = |it: &Answer| {
        class(1)?.call1((
            word(py, it.result),
            it.best.as_ref().map(named).transpose()?,
            it.margin,
            it.remoteness,
        ))
    };
    let [normal, misere] =
        [&report.normal, &report.misere].map(|it| it.as_ref().map(answer).transpose());
    let moves = report.moves.iter().flatten().map(|it| {
        let [normal, misere] = [it.normal, it.misere].map(|it| it.map(|it| word(py, it)));
        class(2)?.call1((&it.made.name, &it.made.to, normal, misere))
    });
    let moves = report.moves.is_some().then(|| moves.collect::<PyResult<Vec<_>>>()).transpose()?;
    let case = report.case.map(|it| match it {
        Control::Controls => "controls",
        Control::MustWin => "must_win",
        Control::MustLose => "must_lose",
        Control::IsControlled => "is_controlled",
    });
    let first = if report.first == Player::Left { "left" } else { "right" };
    let (position, can_win, can_lose) = (
        PyString::new(py, &report.subject.position),
        report.can_win.flatten(),
        report.can_lose.flatten(),
    );
    class(3)?.call1((
        Text(Box::new(report)),
        position,
        first,
        can_win,
        can_lose,
        case,
        normal?,
        misere?,
        moves,
    ))
}
