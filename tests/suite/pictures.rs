//! Random Board rules, and their moves found cell by cell.

use std::collections::BTreeSet;

use bouton::{Ending, Player};
use fastrand::Rng;

pub(crate) type Grid = Vec<Vec<char>>;

const STEPS: [(&str, [i32; 2]); 8] = [
    ("East", [0, 1]),
    ("West", [0, -1]),
    ("South", [1, 0]),
    ("North", [-1, 0]),
    ("NorthEast", [-1, 1]),
    ("SouthWest", [1, -1]),
    ("SouthEast", [1, 1]),
    ("NorthWest", [-1, -1]),
];

pub(crate) fn show(grid: &Grid) -> String {
    grid.iter().map(String::from_iter).collect::<Vec<_>>().join("|")
}

pub(crate) fn grid(dice: &mut Rng, [rows, cols]: [usize; 2], symbols: &str) -> Grid {
    let symbols: Vec<char> = symbols.chars().collect();
    (0..rows).map(|_| (0..cols).map(|_| symbols[dice.usize(..symbols.len())]).collect()).collect()
}

#[derive(Clone)]
pub(crate) struct Picture {
    /// What each cell reads and writes.
    rows: Vec<Vec<(&'static str, char)>>,
    /// The column that is starred.
    star: Option<usize>,
    along: Vec<usize>,
    mirror: bool,
}

impl Picture {
    fn random(dice: &mut Rng, mut cell: impl FnMut(&mut Rng) -> (&'static str, char)) -> Self {
        let (rows, cols) = (1 + dice.usize(..4) / 3, dice.usize(1..=3));
        let ways = if rows == 1 { 8 } else { 4 };
        let along = match dice.usize(..5) {
            0 => vec![dice.usize(..ways)],
            1 => vec![dice.usize(..ways), dice.usize(..ways)],
            _ => (0..[2, 4, ways][dice.usize(..3)]).collect(),
        };
        Self {
            rows: (0..rows).map(|_| (0..cols).map(|_| cell(dice)).collect()).collect(),
            star: (rows == 1 && dice.usize(..5) == 0).then(|| dice.usize(..cols)),
            along,
            mirror: dice.bool(),
        }
    }

    /// The same with X and O exchanged.
    fn exchanged(mut self) -> Self {
        for (read, write) in self.rows.iter_mut().flatten() {
            let pairs = [("X", "O"), ("[^X]", "[^O]"), ("[X.]", "[O.]")];
            let other = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|it| it.0 == *read);
            *read = other.map_or(*read, |it| it.1);
            *write =
                [('X', 'O'), ('O', 'X')].iter().find(|it| it.0 == *write).map_or(*write, |it| it.1);
        }
        self
    }

    fn text(&self, side: impl Fn(&(&str, char)) -> String) -> String {
        let cell = |(at, cell)| side(cell) + if self.star == Some(at) { "*" } else { "" };
        let rows = self.rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>());
        rows.collect::<Vec<_>>().join("|")
    }

    fn fields(&self, from: &str) -> String {
        let along = self.along.iter().map(|&it| STEPS[it].0).collect::<Vec<_>>().join(", ");
        format!(
            "{from}: {:?}, along: [{along}], mirror: {}",
            self.text(|it| it.0.into()),
            self.mirror
        )
    }

    /// The board after each match.
    fn rewrites(&self, grid: &Grid) -> Vec<Grid> {
        let [rows, cols] = [grid.len(), grid[0].len()].map(|it| i32::try_from(it).unwrap());
        let mut found = Vec::new();
        for times in 0..=if self.star.is_some() { grid.len().max(grid[0].len()) } else { 0 } {
            let mut cells = Vec::new();
            for (r, row) in (0..).zip(&self.rows) {
                let repeats =
                    |at| if self.star == Some(at) { vec![true; times] } else { vec![false] };
                let row = row
                    .iter()
                    .enumerate()
                    .flat_map(|(at, &it)| repeats(at).into_iter().map(move |star| (it, star)));
                cells.extend((0..).zip(row).map(|(c, (cell, star))| (r, c, cell, star)));
            }
            let flips =
                self.along.iter().flat_map(|&it| [(it, 1), (it, if self.mirror { -1 } else { 1 })]);
            for ([dr, dc], flip) in
                flips.map(|(it, flip)| (STEPS[it].1, flip)).collect::<BTreeSet<_>>()
            {
                for (r0, c0) in (-3..rows + 3).flat_map(|r| (-3..cols + 3).map(move |c| (r, c))) {
                    let mut writes = Vec::new();
                    let matches = cells.iter().all(|&(r, c, (read, write), star)| {
                        let at = [r0 + c * dr + flip * r * dc, c0 + c * dc - flip * r * dr];
                        let [row, col] = at.map(|it| usize::try_from(it).unwrap_or(usize::MAX));
                        let Some(&symbol) = grid.get(row).and_then(|it| it.get(col)) else {
                            return !star && allows(read, '$') && "?#".contains(write);
                        };
                        writes.push((row, col, if write == '?' { symbol } else { write }));
                        allows(read, symbol)
                    });
                    if matches && !writes.is_empty() {
                        let mut after = grid.clone();
                        writes.into_iter().for_each(|(row, col, it)| after[row][col] = it);
                        found.push(after);
                    }
                }
            }
        }
        found
    }
}

fn allows(atom: &str, symbol: char) -> bool {
    atom == "?"
        || (atom.contains(symbol) || symbol == '$' && atom.contains('#')) != atom.contains('^')
}

pub(crate) struct Rules {
    moves: Vec<(Option<Player>, Vec<Picture>)>,
    ends: Vec<(Picture, bool, Ending)>,
    pub(crate) stuck: Ending,
}

impl Rules {
    /// Of one of several styles, so that each thing that the solver derives is often there to find.
    pub(crate) fn random(dice: &mut Rng) -> Self {
        let looks =
            ["?", "[^X]", "[^O]", "#", "$", "[^#]", "[^.]", "[X.]", "[XO]"].map(|it| (it, '?'));
        let style = dice.usize(..6);
        let changes: &[(&str, char)] = match style {
            0 => &[(".", '#')],
            1 => &[(".", 'X'), (".", 'X'), (".", '#'), (".", '?')],
            2 => &[("X", '.'), ("O", 'X'), ("O", '.'), ("X", '?')],
            3 => &[("X", '.'), (".", 'X'), ("O", '#'), (".", '#'), (".", '?')],
            _ => &[
                ("X", '.'),
                (".", 'X'),
                ("#", '.'),
                ("?", '#'),
                ("O", '.'),
                ("[XO]", '#'),
                (".", 'O'),
            ],
        };
        let mut cell = |dice: &mut Rng| {
            *dice
                .choice(if style > 0 && dice.clone().usize(..3) == 0 {
                    &looks[..]
                } else {
                    changes
                })
                .unwrap()
        };
        let mut moves = Vec::new();
        for _ in 0..dice.usize(1..=2) {
            let mut steps = vec![Picture::random(dice, &mut cell)];
            if dice.usize(..5) == 0 {
                steps.push(Picture::random(dice, &mut cell));
                if dice.usize(..4) > 0 {
                    (steps[0].rows[0][0], steps[1].rows[0][0]) = ((".", 'A'), ("A", '#'));
                }
            }
            match dice.usize(..4) {
                0 => moves.push((None, steps)),
                1 => moves.extend([
                    (Some(Player::Left), steps),
                    (Some(Player::Right), vec![Picture::random(dice, &mut cell)]),
                ]),
                _ => {
                    let mut other: Vec<Picture> =
                        steps.iter().cloned().map(Picture::exchanged).collect();
                    let turn = dice.usize(..4);
                    other.iter_mut().flat_map(|it| &mut it.along).for_each(|it| *it ^= turn);
                    moves.extend([(Some(Player::Left), steps), (Some(Player::Right), other)]);
                }
            }
        }
        let result = |dice: &mut Rng| *dice.choice(&crate::naive::DECIDED).unwrap();
        let end = |dice: &mut Rng| {
            let picture = Picture::random(dice, |dice| {
                (*dice.choice(&["X", "O", "X", "#", "$", "[^.]"]).unwrap(), '?')
            });
            (picture, dice.usize(..5) == 0, result(dice))
        };
        let ends = (0..dice.usize(..9).saturating_sub(6)).map(|_| end(dice)).collect();
        Self {
            moves,
            ends,
            stuck: if dice.usize(..8) == 0 { result(dice) } else { Ending::MoverLoses },
        }
    }

    /// The definition. A move that never matches mentions `pieces`.
    pub(crate) fn text(&self, start: &Grid, pieces: &str) -> String {
        let step = |then: String, it: &Picture| {
            let then = if then.is_empty() { then } else { format!(", then: ({then})") };
            format!("{}, to: {:?}{then}", it.fields("from"), it.text(|it| it.1.into()))
        };
        let moves = self.moves.iter().map(|(by, steps)| {
            let by = by.map_or("Both".to_owned(), |it| it.to_string());
            format!("(by: {by}, {})", steps.iter().rev().fold(String::new(), step))
        });
        let unused = format!("(from: \"[{pieces}]{{300}}\", to: \"?{{300}}\")");
        let ends = self.ends.iter().map(|(picture, absent, result)| {
            format!("({}, absent: {absent}, result: {result:?})", picture.fields("pattern"))
        });
        format!(
            "Board(start: {:?}, moves: [{}], ends: [{}], stuck: {:?})",
            show(start),
            moves.chain([unused]).collect::<Vec<_>>().join(", "),
            ends.collect::<Vec<_>>().join(", "),
            self.stuck
        )
    }

    pub(crate) fn ending(&self, grid: &Grid) -> Option<Ending> {
        self.ends
            .iter()
            .find(|(picture, absent, _)| picture.rewrites(grid).is_empty() == *absent)
            .map(|it| it.2)
    }

    pub(crate) fn options(&self, grid: &Grid, mover: Player) -> BTreeSet<Grid> {
        let own = self.moves.iter().filter(|(by, _)| by.is_none_or(|by| by == mover));
        let step = |grids: BTreeSet<Grid>, it: &Picture| {
            grids.iter().flat_map(|grid| it.rewrites(grid)).collect()
        };
        own.flat_map(|(_, steps)| steps.iter().fold([grid.clone()].into(), step)).collect()
    }

    pub(crate) fn has_second_steps(&self) -> bool {
        self.moves.iter().any(|(_, steps)| steps.len() > 1)
    }
}
