//! The pictures of a move or an end, read and checked.

use super::grid::BEYOND;
use super::picture::Picture;
use crate::base::{Error, Result, count, list};
use crate::rules::field::{Field, Given};
use crate::rules::loader::Loader;
use crate::rules::schema::Along;

/// A picture to look for and perhaps replace, with the ways in which it may lie.
pub(super) struct Pattern {
    pub(super) from: Picture,
    pub(super) to: Option<Picture>,
    /// Where one step along a row of the picture leads on the board, and one step down.
    pub(super) axes: Vec<[[isize; 2]; 2]>,
}

impl Pattern {
    pub(super) fn new(
        (from, to): (&Field, Option<&Field>),
        along: Option<&Field>,
        mirror: Option<&Field>,
        loader: &Loader<'_>,
    ) -> Result<Self> {
        let written = |field| loader.definition.written(field);
        let picture = read(written(from), loader)?;
        if picture.rows.is_empty() {
            let error = Error::input("the picture is empty").help("draw at least one cell");
            return Err(written(from).blame(error));
        }
        let to = to.map(|to| replacement(&picture, written(to), loader)).transpose()?;
        let steps = along.map_or(Ok(vec![[0, 1]]), |it| directions(written(it), &picture))?;
        let flips = if loader.flag(mirror)? { &[1, -1][..] } else { &[1] };
        let axes = steps.into_iter().flat_map(|[row, col]| {
            flips.iter().map(move |flip| [[row, col], [flip * col, -flip * row]])
        });
        Ok(Self { from: picture, to, axes: axes.collect() })
    }

    /// Every symbol that it names.
    pub(super) fn symbols(&self) -> impl Iterator<Item = char> {
        self.from.atoms().flat_map(|atom| atom.symbols.chars()).chain(self.written())
    }

    pub(super) fn written(&self) -> impl Iterator<Item = char> {
        self.to.iter().flat_map(Picture::atoms).flat_map(|atom| atom.symbols.chars())
    }
}

pub(super) fn read(given: Given<'_>, loader: &Loader<'_>) -> Result<Picture> {
    Picture::parse(&loader.definition.source, &given.traced()?, &loader.scope)
}

fn replacement(from: &Picture, given: Given<'_>, loader: &Loader<'_>) -> Result<Picture> {
    let to = read(given, loader)?;
    if from.shape() != to.shape() {
        let help = format!("`from` has {}, and `to` has {}", measure(from), measure(&to));
        let error = Error::input("`from` and `to` differ in shape");
        return Err(given.blame(error.help(help + "\nin `to`, `?` leaves a cell alone")));
    }
    let once = vec![1; to.stars().count()];
    for ((_, read, _), (_, write, _)) in from.cells(&once).into_iter().zip(to.cells(&once)) {
        let error = match write.symbol() {
            None if !write.is_wild() => Error::input("`to` says exactly what is put in a cell")
                .help("write one symbol, or `?` to leave the cell alone"),
            Some(BEYOND) if !read.allows(BEYOND) => Error::input("a move cannot remove a cell")
                .help("`$` lies beyond the edge; write `#` for a wall"),
            _ => continue,
        };
        return Err(to.blame(write, error));
    }
    Ok(to)
}

/// "2 rows, of 3 and 3 cells".
fn measure(picture: &Picture) -> String {
    let [rows, stars] = picture.shape();
    let cells = match rows[..] {
        [] => count(0, "cell"),
        [cells] => count(cells as u64, "cell"),
        _ => format!("rows of {} cells", list(rows)),
    };
    if stars.is_empty() { cells } else { format!("{cells} besides stars over {}", list(stars)) }
}

fn directions(given: Given<'_>, picture: &Picture) -> Result<Vec<[isize; 2]>> {
    const COMPASS: [[isize; 2]; 8] =
        [[0, 1], [0, -1], [1, 0], [-1, 0], [-1, 1], [-1, -1], [1, 1], [1, -1]];
    let names: Vec<Along> =
        if given.text.starts_with('[') { given.parse()? } else { vec![given.parse()?] };
    let named = |step: &usize| {
        names.iter().any(|&name| match name {
            Along::Horizontal => *step < 2,
            Along::Vertical => (2..4).contains(step),
            Along::Orthogonal => *step < 4,
            Along::Diagonal => *step >= 4,
            Along::All => true,
            single => *step == single as usize,
        })
    };
    let steps: Vec<[isize; 2]> = (0..8).filter(named).map(|step| COMPASS[step]).collect();
    let error = if steps.is_empty() {
        Error::input("`along` lists no direction").help("leave it out to use the picture as drawn")
    } else if picture.rows.len() > 1 && steps.iter().any(|step| !step.contains(&0)) {
        Error::input("only a picture of one row can run diagonally")
            .help("use `Orthogonal`, or draw the diagonal with `?`")
    } else {
        return Ok(steps);
    };
    Err(given.blame(error))
}
