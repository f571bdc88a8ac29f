//! Headings, tables and phrases that the reports share.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use crate::base::{count, grouped};
use crate::game::Outcome;
use crate::rules::WordCount;
use crate::study::{NamedMove, Subject};
use crate::theory::Control;

/// A user's text, with its control characters escaped so that it cannot steer a terminal.
pub(super) fn inert(text: &str) -> String {
    let escape =
        |it: char| if it.is_control() { it.escape_debug().collect() } else { it.to_string() };
    if text.contains(char::is_control) {
        text.chars().map(escape).collect()
    } else {
        text.to_owned()
    }
}

/// A position, which in a word game may be the empty string.
pub(super) fn position(text: &str) -> String {
    if text.is_empty() { "the empty string".to_owned() } else { inert(text) }
}

/// The game and position, drawn if the game draws it.
pub(super) fn heading(subject: &Subject) -> String {
    drawing(subject)
        .map_or_else(|| subject.to_string(), |it| format!("{}\n\n{it}", inert(&subject.game)))
}

/// The drawn position, indented by two.
pub(super) fn drawing(subject: &Subject) -> Option<String> {
    let indented = |line: &str| format!("  {}", inert(line)).trim_end().to_owned();
    Some(subject.drawing.as_ref()?.lines().map(indented).collect::<Vec<_>>().join("\n"))
}

/// Rows in aligned columns, indented by two. They are made twice, so that none need be held.
pub(super) fn table(
    f: &mut Formatter<'_>,
    rows: impl Iterator<Item = Vec<String>> + Clone,
) -> fmt::Result {
    let mut widths = Vec::new();
    for row in rows.clone() {
        widths.resize(widths.len().max(row.len()), 0);
        widths.iter_mut().zip(&row).for_each(|(width, cell)| *width = cell.width().max(*width));
    }
    for row in rows {
        let mut line = String::from("  ");
        for (cell, width) in row.iter().zip(&widths) {
            line.push_str(cell);
            line.extend(std::iter::repeat_n(' ', width - cell.width() + 3));
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Items with `separator` after all but the last, in lines that are indented by two.
pub(super) fn wrapped(
    f: &mut Formatter<'_>,
    items: impl Iterator<Item = impl Display>,
    separator: &str,
) -> fmt::Result {
    const WIDTH: usize = 100;
    let (mut line, mut items) = (String::from(" "), items.peekable());
    while let Some(item) = items.next() {
        let item = format!(" {item}{}", if items.peek().is_some() { separator } else { "" });
        if line.len() > 1 && line.width() + item.width() > WIDTH {
            writeln!(f, "{}", std::mem::replace(&mut line, String::from(" ")))?;
        }
        line.push_str(&item);
    }
    writeln!(f, "{}", line.trim_end())
}

pub(super) fn verb(result: Outcome) -> &'static str {
    match result {
        Outcome::Win => "wins",
        Outcome::Lose => "loses",
        Outcome::Draw => "draws",
        Outcome::Unknown => "has no known result",
    }
}

/// What one of the four cases means, to follow "The starter" or "Left".
pub(super) fn case(control: Control) -> String {
    let meaning = match control {
        Control::Controls => "they can force a win, and can force a loss",
        Control::MustWin => "they can force a win, but cannot force a loss",
        Control::MustLose => "they cannot force a win, but can force a loss",
        Control::IsControlled => "the opponent decides who wins",
    };
    format!("{control}: {meaning}")
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&inert(&self.game))?;
        if !self.position.is_empty() {
            write!(f, " at {}", inert(&self.position))?;
        }
        self.words.map_or(Ok(()), |words| write!(f, " ({words})"))
    }
}

impl Display for WordCount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} read, {} kept", count(self.read, "word"), grouped(self.kept))
    }
}

impl Display for NamedMove {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // "move to hall" and a first "add a" already say where they lead.
        let evident =
            [format!("move to {}", self.to), format!("add {}", self.to)].contains(&self.name);
        f.write_str(&inert(&self.name))?;
        if evident { Ok(()) } else { write!(f, " → {}", inert(&self.to)) }
    }
}

/// At most `most` characters, with any others left out of the middle.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= most {
        return text.to_owned();
    }
    let (start, end) = (&characters[..most / 2], &characters[characters.len() - (most - 1) / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}
