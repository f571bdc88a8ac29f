//! Names in an edge list that may be one vertex or two. Either guess could change the winner, so they are refused.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::arrows::Arrows;
use crate::base::{Error, Result, Source, quoted};

pub(super) fn refuse(source: &Source, arrows: &Arrows) -> Result<()> {
    let refusal = |name: &str, message: String, help: &str| {
        let at = source.text().find(name).unwrap_or(0);
        Err(Error::input(message).help(help).at(|| source.place(at..at + name.len())))
    };
    let alike = "spell them alike or, if they are two vertices, use DOT";
    let mut dressed = HashMap::new();
    for name in &arrows.names {
        // Spreadsheets capitalize words as they are typed.
        if name.starts_with(char::is_uppercase)
            && name.chars().filter(|it| it.is_alphabetic()).count() > 2
        {
            let small = name.to_lowercase();
            if small != *name && arrows.find(&small).is_some() {
                return refusal(
                    name,
                    format!("{} and {} differ only in capitals", quoted(name), quoted(&small)),
                    alike,
                );
            }
        }
        let Cow::Owned(bare) = undressed(name) else { continue };
        let twin = arrows.find(&bare).map(|it| &arrows.names[it as usize]);
        if let Some(twin) = twin.or_else(|| dressed.insert(bare, name)) {
            return refusal(
                name,
                format!("{} and {} differ only in marks or spaces", quoted(name), quoted(twin)),
                alike,
            );
        }
    }
    match dressed.values().min() {
        Some(name) if arrows.names.iter().all(|it| is_number(&undressed(it))) => {
            let help = "write bare numbers, one `from to` pair on each line";
            refusal(
                name,
                format!("{} looks like a number with something around it", quoted(name)),
                help,
            )
        }
        _ => Ok(()),
    }
}

pub(super) fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|it| it.is_ascii_digit())
}

/// A name without what programs and other notations put in it. It is borrowed if there is nothing of the kind.
fn undressed(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
        return name.into();
    }
    let plain = |it: char| match it {
        '\u{200b}'..='\u{200d}' | '\u{feff}' => None,
        '‘' | '’' => Some('\''),
        '“' | '”' | '„' => Some('"'),
        _ => Some(if it.is_whitespace() { ' ' } else { it }),
    };
    let text: String = name.chars().filter_map(plain).collect();
    let mut bare = text.trim();
    for [before, after] in [["'", "'"], ["\"", "\""], ["", ":"], ["", " -"], ["", " <"]] {
        bare = bare.strip_prefix(before).and_then(|it| it.strip_suffix(after)).unwrap_or(bare);
    }
    let number = bare.trim_matches(['(', ')', '[', ']', '{', '}']);
    let number = number.strip_suffix(".0").unwrap_or(number);
    let bare = if is_number(number) { number } else { bare };
    if bare == name { name.into() } else { bare.to_owned().into() }
}
