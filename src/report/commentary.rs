//! The text of `play`.

use std::fmt::{self, Formatter};

use unicode_width::UnicodeWidthStr;

use super::layout::{inert, table};
use super::matches::terms_of;
use super::scene::picture;
use crate::base::{count, grouped};
use crate::game::{Outcome, Play, Player, Scene};
use crate::solve::census::Standing;
use crate::solve::matches::{Decide, Winner};
use crate::study::{Bout, Hints, Turn};

const WIDTH: usize = 80;

/// The most moves that are listed unasked.
const MOST_LISTED: usize = 60;

/// The most that have hints, besides the best.
const MOST_HINTED: usize = 500;

/// Tells the course of a [`Bout`] to those who play it. Each text is whole lines.
#[derive(Clone, Debug, Default)]
pub struct Commentary {
    /// The sides that the computer plays.
    pub computer: Vec<Player>,
}

impl Commentary {
    /// The game of a round that has just begun; for the first, the terms of the match too.
    pub fn opening(&self, bout: &Bout) -> String {
        let (record, round, view) = (bout.record(), bout.round(), bout.view());
        let misere = if round.play == Play::Misere { ", misère" } else { "" };
        let (title, number) =
            (format!("{}{misere}", inert(&round.game)), record.played.len() as u64);
        let mut text = match (record.rules.rounds, number) {
            (1, _) => format!("{title}\n"),
            (rounds, 1) => {
                format!("{}\n\nRound 1 of {}: {title}\n", terms_of(record.rules), grouped(rounds))
            }
            (rounds, _) => format!("\nRound {} of {}: {title}\n", grouped(number), grouped(rounds)),
        };
        if let (&[computer], false) = (&self.computer[..], view.subject.impartial) {
            let side = computer.opponent();
            let piece = match view.scene.terms().first() {
                Some(Scene::Board { sides, .. }) => {
                    sides[side as usize].map(|it| format!(", with {it}"))
                }
                _ => None,
            };
            text = format!("{text}You are {side}{}.\n", piece.unwrap_or_default());
        }
        text
    }

    /// The position, drawn, with the points if the game has them.
    pub fn position(&self, bout: &Bout) -> String {
        let points = in_order(bout).map(|it| {
            format!("{} {}", self.name(bout, it).to_lowercase(), bout.round().points[it as usize])
        });
        let points = bout.view().scoring.then(|| format!("  Points: {}.\n\n", points.join(", ")));
        format!("\n{}\n\n{}", picture(bout.view()), points.unwrap_or_default())
    }

    /// The moves with their numbers. Unless `all` are wanted, a long list is cut short.
    pub fn moves(&self, bout: &Bout, all: bool) -> String {
        let moves = &bout.view().moves;
        let shown = if all { moves.len() } else { moves.len().min(MOST_LISTED) };
        let digits = shown.to_string().len();
        let items = (1..=shown)
            .zip(moves)
            .map(|(number, it)| format!("{number:>digits$}. {}", inert(&it.made.name)));
        let items: Vec<String> = items.collect();
        let columns = (WIDTH / (3 + items.iter().map(|it| it.width()).max().unwrap_or(0))).max(1);
        let text =
            fmt::from_fn(|f| table(f, items.chunks(columns).map(<[String]>::to_vec))).to_string();
        if shown == moves.len() {
            return text;
        }
        format!("{text}  and {} more, which `moves` lists\n", grouped((moves.len() - shown) as u64))
    }

    /// The moves with their results.
    pub fn hints(&self, bout: &Bout, hints: &Hints) -> String {
        let all = hints.winning.moves.len();
        let row = |place: usize| {
            let results = [&hints.winning].into_iter().chain(&hints.throwing).enumerate();
            let results = results.map(|(throws, it)| standing(it.moves[place], throws == 1));
            let head = [format!("{}.", place + 1), inert(&bout.view().moves[place].made.name)];
            let best = (hints.best == Some(place)).then(|| "best".to_owned());
            head.into_iter().chain(results).chain(best).collect()
        };
        let head = hints.throwing.as_ref().map(|_| ["", "", "playing to win", "playing to lose"]);
        let rows = head.map(|it| it.map(String::from).to_vec()).into_iter();
        let rows =
            rows.chain((0..all).filter(|&it| it < MOST_HINTED || hints.best == Some(it)).map(row));
        let stakes = |f: &mut Formatter<'_>| {
            if all > MOST_HINTED {
                writeln!(
                    f,
                    "  These are the first {MOST_HINTED} of {} moves, and the best.",
                    grouped(all as u64)
                )?;
            }
            let Some(stakes) = hints.stakes else { return Ok(()) };
            let has_margin = bout.record().rules.decide == Decide::Most;
            let parts = stakes.map(|(result, margin)| {
                let margin = Standing {
                    result: Outcome::of_margin(margin),
                    remoteness: None,
                    margin: has_margin.then_some(margin),
                };
                format!("{result} this round and {}", standing(margin, false))
            });
            writeln!(f, "  The match: {}.", parts.join("; "))
        };
        fmt::from_fn(|f| table(f, rows.clone()).and_then(|()| stakes(f))).to_string()
    }

    /// What comes before the mover's answer, on the same line.
    pub fn prompt(&self, bout: &Bout) -> String {
        format!("{}> ", self.name(bout, bout.view().mover))
    }

    /// The last move.
    pub fn turn(&self, bout: &Bout) -> String {
        let told = |it: &Turn| format!("{}: {}\n", self.name(bout, it.by), inert(&it.made.name));
        bout.round().moves.last().map(told).unwrap_or_default()
    }

    /// A move that has been taken back.
    pub fn undone(&self, bout: &Bout, turn: &Turn) -> String {
        let round = (bout.record().rules.rounds > 1)
            .then(|| format!(", in round {}", bout.record().played.len()));
        format!("Taken back{}: {}\n", round.unwrap_or_default(), inert(&turn.made.name))
    }

    /// How the round has ended, and the match if it has.
    pub fn ending(&self, bout: &Bout) -> String {
        let (record, round) = (bout.record(), bout.round());
        let what = if record.rules.rounds == 1 {
            "the game".to_owned()
        } else {
            format!("round {}", record.played.len())
        };
        let mut text = match (round.winner(), round.result) {
            (Some(winner), _) => format!("{} {what}.\n", self.wins(bout, winner)),
            (_, Some(Outcome::Unknown)) => {
                format!("The rules cut {what} off here, with no result.\n")
            }
            (_, None) => return "The game was left unfinished.\n".to_owned(),
            _ if bout.view().ended.is_none() => {
                format!("A position has come three times, so {what} is drawn.\n")
            }
            _ => format!("Neither wins: {what} is drawn.\n"),
        };
        if let Some(winner) = record.winner.filter(|_| record.rules.rounds > 1) {
            let [first, second] = in_order(bout);
            let mut wins = [first, second].map(|it| record.wins(it));
            wins.sort_unstable();
            let by = (record.rules.decide == Decide::Most)
                .then(|| format!(", {} to {}", wins[1], wins[0]));
            let verdict = match winner {
                Winner::First => format!("{} the match", self.wins(bout, first)),
                Winner::Second => format!("{} the match", self.wins(bout, second)),
                Winner::Draw => "The match is drawn".to_owned(),
            };
            text = format!("{text}{verdict}{}.\n", by.unwrap_or_default());
        }
        text
    }

    fn name(&self, bout: &Bout, player: Player) -> String {
        match self.computer[..] {
            [computer] => if player == computer { "Computer" } else { "You" }.to_owned(),
            _ if !bout.view().subject.impartial => player.to_string(),
            _ => if player == bout.record().rules.first { "First" } else { "Second" }.to_owned(),
        }
    }

    fn wins(&self, bout: &Bout, player: Player) -> String {
        match self.computer[..] {
            [computer] => {
                if player == computer { "The computer wins" } else { "You win" }.to_owned()
            }
            _ => format!("{} wins", self.name(bout, player)),
        }
    }
}

/// "win in 3", "lose by 2". For one who `throws`, a win is the loss that they want.
fn standing(Standing { result, remoteness, margin }: Standing, throws: bool) -> String {
    let by = margin.filter(|&it| it != 0).map(|it| format!(" by {}", it.unsigned_abs()));
    let length = remoteness.map(|it| format!(" in {}", count(it, "move")));
    format!(
        "{}{}",
        if throws { result.reversed() } else { result },
        by.or(length).unwrap_or_default()
    )
}

fn in_order(bout: &Bout) -> [Player; 2] {
    [bout.record().rules.first, bout.record().rules.first.opponent()]
}
