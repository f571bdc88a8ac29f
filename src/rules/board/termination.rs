//! A proof from the pictures that play ends: a ranking function, found one measure at a time.

use super::ruleset::Ruleset;
use super::stencil::{Cell, Class, OUTSIDE, Stencil};
use super::turn::Turn;

/// A number that depends on which cells hold a symbol of some class.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// How many do.
    Count(Class),
    /// Those cells as a binary numeral, read row by row once the board is turned.
    Numeral(Class, Turn),
}

impl Ruleset {
    /// Whether every run of moves is sure to end. If no move raises a measure, those that lower it
    /// can be made only so often, and the argument goes on with the rest.
    pub(super) fn terminates(&self) -> bool {
        let everything = self.alphabet.everything();
        let classes =
            || self.alphabet.codes(!OUTSIDE).flat_map(|it| [1 << it, everything ^ 1 << it]);
        let numerals =
            classes().flat_map(|it| Turn::all().map(move |turn| Measure::Numeral(it, turn)));
        let measures: Vec<Measure> = classes().map(Measure::Count).chain(numerals).collect();
        let mut moves: Vec<_> = self.steps[..2].iter().flatten().collect();
        while !moves.is_empty() {
            let rest = measures.iter().find_map(|&measure| {
                let later = self.rises(measure);
                let mut rest = Vec::new();
                for &made in &moves {
                    match self.rise(made, measure, &later) {
                        1.. => return None,
                        0 => rest.push(made),
                        _ => {}
                    }
                }
                (rest.len() < moves.len()).then_some(rest)
            });
            let Some(rest) = rest else { return false };
            moves = rest;
        }
        true
    }

    /// Whether some move may raise `measure`.
    pub(super) fn may_raise(&self, measure: Measure) -> bool {
        let later = self.rises(measure);
        self.steps[..2].iter().flatten().any(|made| self.rise(made, measure, &later) > 0)
    }

    /// The most that the rest of a turn adds to `measure`, from each step that follows another.
    fn rises(&self, measure: Measure) -> Vec<i32> {
        let mut rises = vec![0; 2];
        for step in &self.steps[2..] {
            let most = step.iter().map(|made| self.rise(made, measure, &rises)).max();
            // A step that cannot be made ends no turn.
            rises.push(most.unwrap_or(i16::MIN.into()));
        }
        rises
    }

    /// The most that a step and those after it add to `measure`; of a numeral, the sign.
    fn rise(&self, made: &(Stencil, Option<usize>), measure: Measure, later: &[i32]) -> i32 {
        let (cells, later) = (made.0.cells().iter(), made.1.map_or(0, |next| later[next]));
        match measure {
            Measure::Count(class) => later + cells.map(|it| self.gain(it, class)).sum::<i32>(),
            Measure::Numeral(class, turn) => {
                let gains = cells.map(|cell| (turn.of(cell.at), self.gain(cell, class)));
                let leading = gains.filter(|it| it.1 != 0).min().map_or(0, |it| it.1);
                if leading.max(later) > 0 { 1 } else { leading.min(later) }
            }
        }
    }

    /// The most that writing a cell adds to the cells of `class`.
    fn gain(&self, cell: &Cell, class: Class) -> i32 {
        let (Some(code), reads) = (cell.writes, self.alphabet.class(cell)) else { return 0 };
        let gain = i32::from(class >> code & 1 == 1) - i32::from(reads & !OUTSIDE & !class == 0);
        if reads & OUTSIDE == 0 { gain } else { gain.max(0) }
    }
}
