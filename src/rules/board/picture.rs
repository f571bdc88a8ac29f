//! The text of a picture, with its repeats spelled out.

use std::sync::Arc;

use compact_str::CompactString;

use super::grid::{BEYOND, EMPTY, MOST_CELLS, WALL};
use crate::base::{Error, Result, Source, grouped, quoted};
use crate::expr::{Code, Scope};

/// The most cells in a picture. It may be larger than any board, and then never matches.
const LARGEST_PICTURE: usize = 16 * MOST_CELLS;

/// What a picture says of one cell: one of `symbols`, or with `negated` any other.
#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub(super) symbols: CompactString,
    pub(super) negated: bool,
    /// Where it is in the source.
    at: usize,
}

impl Atom {
    pub(super) fn is_wild(&self) -> bool {
        self.negated && self.symbols.is_empty()
    }

    pub(super) fn symbol(&self) -> Option<char> {
        let mut symbols = self.symbols.chars();
        symbols.next().filter(|_| !self.negated && symbols.next().is_none())
    }

    pub(super) fn allows(&self, symbol: char) -> bool {
        let listed = |symbol| self.symbols.contains(symbol);
        (listed(symbol) || symbol == BEYOND && listed(WALL)) != self.negated
    }
}

/// An atom, or a starred group of them.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub(super) atoms: Vec<Atom>,
    pub(super) starred: bool,
}

/// Rows of runs. None is empty.
#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub(super) rows: Vec<Vec<Run>>,
    source: Arc<Source>,
}

impl Picture {
    /// Reads `text`, each character of which has its offset in `source`.
    pub(super) fn parse(
        source: &Arc<Source>,
        text: &[(usize, char)],
        scope: &Scope,
    ) -> Result<Self> {
        let mut reader =
            Reader { source, rest: text, scope, items: Vec::new(), groups: Vec::new(), unit: None };
        while let Some((&(at, character), rest)) = reader.rest.split_first() {
            reader.rest = rest;
            reader.read(at, character).map_err(|error| blame(source, at, error))?;
        }
        if let Some(&(at, _)) = reader.groups.last() {
            return Err(blame(source, at, unclosed('(', ')')));
        }
        let rows = reader.items.split(Option::is_none).filter(|row| !row.is_empty());
        let rows: Vec<Vec<Run>> = rows.map(|row| row.iter().flatten().cloned().collect()).collect();
        let picture = Self { rows, source: source.clone() };
        if let Some(star) = picture.stars().next().filter(|_| picture.rows.len() > 1) {
            return Err(picture.blame(&star.atoms[0], misplaced_star()));
        }
        Ok(picture)
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.rows.iter().flatten().flat_map(|run| &run.atoms)
    }

    pub(super) fn stars(&self) -> impl Iterator<Item = &Run> {
        self.rows.iter().flatten().filter(|run| run.starred)
    }

    /// Each cell's row, column and atom, and whether it is starred, when the stars repeat so often.
    pub(super) fn cells<'a>(&'a self, repeats: &[usize]) -> Vec<([usize; 2], &'a Atom, bool)> {
        let (mut repeats, mut cells) = (repeats.iter(), Vec::new());
        for (row, runs) in self.rows.iter().enumerate() {
            let atoms = runs.iter().flat_map(|run| {
                let times = if run.starred { repeats.next().map_or(0, |&it| it) } else { 1 };
                run.atoms.iter().cycle().take(times * run.atoms.len()).map(|it| (it, run.starred))
            });
            cells.extend(atoms.enumerate().map(|(col, (atom, star))| ([row, col], atom, star)));
        }
        cells
    }

    /// The fixed cells in each row, and the cells in each starred group.
    pub(super) fn shape(&self) -> [Vec<usize>; 2] {
        let fixed = self.rows.iter().map(|row| row.iter().filter(|run| !run.starred).count());
        [fixed.collect(), self.stars().map(|run| run.atoms.len()).collect()]
    }

    pub(super) fn blame(&self, atom: &Atom, error: Error) -> Error {
        blame(&self.source, atom.at, error)
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    rest: &'a [(usize, char)],
    scope: &'a Scope,
    /// `None` ends a row.
    items: Vec<Option<Run>>,
    /// Where each open group is in the source, and where its items begin.
    groups: Vec<(usize, usize)>,
    /// Where the items begin that a count or a star would repeat.
    unit: Option<usize>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, at: usize, character: char) -> Result<()> {
        match character {
            '|' | '\n' | '\r' => {
                self.items.push(None);
                self.unit = None;
            }
            '(' => {
                self.groups.push((at, self.items.len()));
                self.unit = None;
            }
            ')' => self.unit = Some(self.groups.pop().ok_or_else(|| stray(character))?.1),
            '{' => self.repeat()?,
            '*' => self.star()?,
            '?' => self.add(Atom { symbols: "".into(), negated: true, at }),
            '[' => self.class(at)?,
            _ if is_blank(character) => {}
            _ => self.add(Atom { symbols: symbols([character])?, negated: false, at }),
        }
        self.allow(0)
    }

    fn add(&mut self, atom: Atom) {
        self.unit = Some(self.items.len());
        self.items.push(Some(Run { atoms: vec![atom], starred: false }));
    }

    fn class(&mut self, at: usize) -> Result<()> {
        let listed = self.until('[', ']')?.0.iter().map(|it| it.1).filter(|&it| !is_blank(it));
        let mut listed = listed.peekable();
        let negated = listed.next_if_eq(&'^').is_some();
        let symbols = symbols(listed)?;
        if symbols.is_empty() {
            return Err(Error::input("the brackets list no symbol").help("`?` matches anything"));
        }
        self.add(Atom { symbols, negated, at });
        Ok(())
    }

    fn repeat(&mut self) -> Result<()> {
        let start = self.unit.ok_or_else(|| nothing_before('{'))?;
        let (count, end) = self.until('{', '}')?;
        let count = Code::new(self.source, count.iter().copied(), end).expression()?;
        let count = self.scope.evaluate(&count)?.integer()?;
        let times = usize::try_from(count).map_err(|_| {
            Error::input(format!("a symbol or group cannot be repeated {count} times"))
                .help("check the parameters")
        })?;
        let unit = self.items.split_off(start);
        self.allow(times.saturating_mul(unit.len()))?;
        self.items.extend(unit.iter().cycle().take(times * unit.len()).cloned());
        Ok(())
    }

    fn star(&mut self) -> Result<()> {
        let start = self.unit.take().filter(|&start| start < self.items.len());
        let runs = self.items.drain(start.ok_or_else(|| nothing_before('*'))?..);
        let atoms = runs.map(|run| run.filter(|run| !run.starred)?.atoms.pop());
        let atoms = atoms.collect::<Option<_>>().ok_or_else(misplaced_star)?;
        self.items.push(Some(Run { atoms, starred: true }));
        Ok(())
    }

    /// The text up to `close`, and the offset of that.
    fn until(&mut self, open: char, close: char) -> Result<(&'a [(usize, char)], usize)> {
        let end = self.rest.iter().position(|it| it.1 == close);
        let (inside, rest) = self.rest.split_at(end.ok_or_else(|| unclosed(open, close))?);
        self.rest = &rest[1..];
        Ok((inside, rest[0].0))
    }

    fn allow(&self, more: usize) -> Result<()> {
        if self.items.len().saturating_add(more) <= LARGEST_PICTURE {
            return Ok(());
        }
        let most = grouped(LARGEST_PICTURE as u64);
        Err(Error::input(format!("the picture is larger than the limit of {most} cells"))
            .help(format!("a board has at most {MOST_CELLS} cells")))
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn symbols(characters: impl IntoIterator<Item = char>) -> Result<CompactString> {
    let is_symbol = |it: char| it.is_alphanumeric() || [EMPTY, WALL, BEYOND].contains(&it);
    characters.into_iter().map(|it| if is_symbol(it) { Ok(it) } else { Err(stray(it)) }).collect()
}

fn blame(source: &Source, at: usize, error: Error) -> Error {
    error.at(|| source.place(at..source.text().ceil_char_boundary(at + 1)))
}

fn stray(character: char) -> Error {
    Error::input(format!("{} has no meaning here", quoted(&character.escape_debug().to_string())))
        .help("`.` is an empty cell, `#` a wall, letters and digits are pieces, and `|` ends a row")
}

fn unclosed(open: char, close: char) -> Error {
    Error::input(format!("this `{open}` is never closed")).help(format!("add `{close}`"))
}

fn nothing_before(repeat: char) -> Error {
    Error::input(format!("this `{repeat}` has nothing to repeat"))
        .help("put it after a symbol, `[…]` or `(…)`")
}

fn misplaced_star() -> Error {
    Error::input("a star repeats plain cells, in a picture of one row")
        .help("draw one row, and turn it with `along`")
}
