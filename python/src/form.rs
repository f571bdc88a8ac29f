//! The canonical form inside a `bouton.Value`.

use bouton::study::{PartizanValue, Session};
use bouton::{
    Budget, Calculator, Dyadic, Error, Figure, Player, Result, ShortGame, Source, Spelling, Term,
};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::report::json;
use crate::runner::eagerly;

#[pyclass(frozen, eq, hash, module = "bouton._native")]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Form(pub(crate) ShortGame);

fn calculate<T: Send>(
    py: Python<'_>,
    work: impl Fn(&Calculator, &Budget) -> Result<T> + Sync,
) -> PyResult<T> {
    thread_local! {
        static TOOLS: (Calculator, Budget) = {
            let budget = Budget::default();
            (Calculator::new(&budget), budget)
        };
    }
    TOOLS.with(|(calculator, budget)| eagerly(py, budget, || work(calculator, budget)))
}

#[pymethods]
impl Form {
    #[new]
    fn new(py: Python<'_>, text: &str) -> PyResult<Self> {
        calculate(py, |_, budget| {
            match Session::default().evaluate(&Source::new("EXPR", text), budget)? {
                Term::Game(game) | Term::Thermograph(game) => Ok(Self(game)),
                other => Err(Error::input(format!("`{other}` is not a game"))
                    .help("give an expression for one game")),
            }
        })
    }

    fn plus(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        calculate(py, |it, _| it.sum(self.0, other.0).map(Self))
    }

    fn negative(&self, py: Python<'_>) -> PyResult<Self> {
        calculate(py, |it, _| it.negative(self.0).map(Self))
    }

    fn times(&self, py: Python<'_>, count: &str) -> PyResult<Self> {
        calculate(py, |it, _| it.multiple(count.parse::<Dyadic>()?, self.0).map(Self))
    }

    fn compare(&self, py: Python<'_>, other: &Self) -> PyResult<Option<i8>> {
        calculate(py, |it, _| Ok(it.compare(self.0, other.0)?.map(|it| it as i8)))
    }

    fn number(&self) -> Option<String> {
        self.0.number().map(|it| it.to_string())
    }

    fn options(&self, is_left: bool) -> PyResult<Vec<Self>> {
        let options =
            self.0.options(if is_left { Player::Left } else { Player::Right }).map_err(raised)?;
        Ok(options.into_iter().map(Self).collect())
    }

    /// The customary spelling, cut to so many characters if a number is given.
    fn spelled(&self, py: Python<'_>, most: Option<usize>) -> PyResult<String> {
        calculate(py, |calculator, budget| {
            let spelling = Spelling::new(self.0, calculator)?;
            let Some(most) = most else {
                budget.claim(
                    usize::try_from(spelling.size().saturating_mul(16)).unwrap_or(usize::MAX),
                )?;
                return Ok(format!("{spelling}"));
            };
            Ok(format!("{spelling:.most$}"))
        })
    }

    fn measures(&self, py: Python<'_>) -> PyResult<String> {
        json(&calculate(py, |it, _| PartizanValue::new(self.0, it))?)
    }

    fn thermograph(&self, py: Python<'_>) -> PyResult<String> {
        calculate(py, |it, _| Ok(Figure::thermograph(self.0, None, it)?.svg().to_owned()))
    }
}
