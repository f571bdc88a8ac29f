//! Figures, as SVG and PNG.

mod axes;
mod bins;
mod board;
mod canvas;
mod chart;
mod histogram;
mod layers;
mod network;
#[cfg(feature = "png")]
mod png;
mod position;
mod thermograph;

pub use chart::Chart;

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
pub struct Figure {
    svg: String,
    /// Its width and height.
    #[cfg_attr(not(feature = "png"), allow(dead_code))]
    size: [u32; 2],
}

impl Figure {
    /// An SVG document, which loads nothing from elsewhere.
    pub fn svg(&self) -> &str {
        &self.svg
    }
}
