//! Figures, as SVG and PNG.

mod canvas;
mod histogram;
#[cfg(feature = "png")]
mod png;
mod thermograph;

/// A drawing.
///
/// ```
/// use bouton::{Budget, Calculator, Figure};
///
/// let figure = Figure::thermograph("{3||2|1}".parse()?, None, &Calculator::new(&Budget::default()))?;
/// assert!(figure.svg().contains(">9/4<"));
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure(String);

impl Figure {
    /// An SVG document, which loads nothing from elsewhere.
    pub fn svg(&self) -> &str {
        &self.0
    }
}
