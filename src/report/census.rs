//! The text of `census`.

use std::fmt::{self, Display, Formatter};

use super::layout::{heading, inert, position, table, verb, wrapped};
use crate::base::{count, grouped};
use crate::game::Player;
use crate::solve::census::{Bar, Counts, Standing};
use crate::study::{CensusReport, PerfectGame};

/// The most rows of the histogram, and the most characters of a bar.
const ROWS: usize = 40;
const LONGEST_BAR: u128 = 40;

/// The most moves of a game that the text gives.
const SHOWN_MOVES: usize = 100;

impl Display for CensusReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Counts { positions, wins, losses, draws, unknown, .. } = self.counts;
        writeln!(f, "{}\n", heading(&self.subject))?;
        writeln!(f, "{} {} in {} play.\n", self.mover(self.first), self.start, self.play)?;
        writeln!(f, "Play reaches {}. For the player to move:\n", count(positions, "position"))?;
        let rows = [("won", wins), ("lost", losses), ("drawn", draws), ("unknown", unknown)];
        let width = grouped(positions).len();
        let row = |(name, number): (&str, u64)| {
            vec![name.to_owned(), format!("{:>width$}", grouped(number))]
        };
        table(f, rows.into_iter().filter(|it| it.1 > 0).map(row))?;
        self.histogram(f)?;
        self.longest.iter().try_for_each(|game| self.game(f, game))
    }
}

impl CensusReport {
    /// What the histogram counts by.
    pub(super) fn measure(&self) -> &'static str {
        if self.start.margin.is_some() { "margin" } else { "remoteness" }
    }

    fn mover(&self, player: Player) -> String {
        if self.subject.impartial { "The player to move".to_owned() } else { player.to_string() }
    }

    fn histogram(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bars = merged(&self.counts.histogram, ROWS);
        let Some(tallest) = bars.iter().map(height).max() else { return Ok(()) };
        let number = |it: u64| if it == 0 { String::new() } else { grouped(it) };
        let cells = |bar: &Bar| match self.start.margin {
            Some(_) => vec![range(bar), number(height(bar))],
            None => vec![range(bar), number(bar.wins), number(bar.losses)],
        };
        let header =
            if self.start.margin.is_some() { &["positions"][..] } else { &["won", "lost"] };
        let header: Vec<String> =
            [self.measure()].iter().chain(header).map(ToString::to_string).collect();
        let widest = |at: usize| {
            bars.iter().map(|it| cells(it)[at].chars().count()).fold(header[at].len(), usize::max)
        };
        let widths: Vec<usize> = (0..header.len()).map(widest).collect();
        let aligned = |cells: Vec<String>, drawn: String| {
            cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell:>width$}"))
                .chain([drawn])
                .collect()
        };
        let drawn = |bar| {
            let length = (u128::from(height(bar)) * LONGEST_BAR).div_ceil(tallest.into());
            "▇".repeat(usize::try_from(length).unwrap_or(0))
        };
        writeln!(f)?;
        let rows = bars.iter().map(|bar| aligned(cells(bar), drawn(bar)));
        table(f, [aligned(header.clone(), String::new())].into_iter().chain(rows))
    }

    fn game(&self, f: &mut Formatter<'_>, game: &PerfectGame) -> fmt::Result {
        if game.moves.is_empty() {
            return Ok(());
        }
        let is_start = (&game.from, game.first) == (&self.subject.position, self.first);
        let kind = if game.standing.margin.is_some() { "perfect" } else { "longest perfect" };
        if is_start {
            writeln!(f, "\nA {kind} game:\n")?;
        } else {
            writeln!(f, "\nA {kind} game begins at {}.", position(&game.from))?;
            writeln!(f, "{} {}:\n", self.mover(game.first), game.standing)?;
        }
        let moves = game.moves.iter().enumerate().take(SHOWN_MOVES).map(|(at, turn)| {
            let again = at > 0 && game.moves[at - 1].by == turn.by;
            format!("{}. {}{}", at + 1, if again { "(again) " } else { "" }, inert(&turn.made.name))
        });
        wrapped(f, moves.chain((game.moves.len() > SHOWN_MOVES).then(|| "…".to_owned())), ",")
    }
}

impl Display for Standing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(verb(self.result))?;
        match (self.remoteness, self.margin) {
            (Some(0), _) => write!(f, " at once"),
            (Some(moves), _) => write!(f, " after {}", count(moves, "move")),
            (_, Some(margin)) if margin != 0 => write!(f, " by {}", grouped(margin.unsigned_abs())),
            _ => Ok(()),
        }
    }
}

pub(super) fn height(bar: &Bar) -> u64 {
    bar.wins + bar.losses + bar.draws
}

fn range(bar: &Bar) -> String {
    if bar.from == bar.to { bar.from.to_string() } else { format!("{} to {}", bar.from, bar.to) }
}

/// The same histogram in bars of one width, which with the empty ones are no more than `most`.
pub(super) fn merged(bars: &[Bar], most: usize) -> Vec<Bar> {
    let (Some(first), Some(last)) = (bars.first(), bars.last()) else { return Vec::new() };
    let fits = |&shift: &u32| (last.to >> shift).abs_diff(first.from >> shift) < most as u64;
    let shift = ((first.to - first.from + 1).ilog2()..62).find(fits).unwrap_or(62);
    let merge = |alike: &[Bar]| {
        let (from, sum) =
            (alike[0].from >> shift << shift, |of: fn(&Bar) -> u64| alike.iter().map(of).sum());
        let to = from | ((1 << shift) - 1);
        Bar {
            from,
            to,
            wins: sum(|it| it.wins),
            losses: sum(|it| it.losses),
            draws: sum(|it| it.draws),
        }
    };
    bars.chunk_by(|one, other| one.from >> shift == other.from >> shift).map(merge).collect()
}
