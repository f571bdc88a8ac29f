//! Small pieces of English for messages and reports.

use std::fmt::Display;

/// The most characters of a user's text that a message repeats.
const LONGEST_QUOTE: usize = 80;

/// `text` between backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// "a, b and c".
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "1,234,567".
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 word", "2,000 words".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number of bytes in the largest unit that leaves two digits.
pub(crate) fn size(bytes: u64) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    let fits = |&(shift, _): &(u32, &str)| {
        bytes >> shift >= 10 || bytes >> shift > 0 && bytes.trailing_zeros() >= shift
    };
    let (shift, unit) = units.into_iter().find(fits).unwrap_or((0, "bytes"));
    format!("{} {unit}", bytes >> shift)
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if name.len() > 4 * LONGEST_QUOTE {
        return None;
    }
    let name = name.trim().to_lowercase();
    let slips_allowed = name.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * slips_allowed + 4)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.trim().to_lowercase()), candidate))
        .filter(|&(slips, _)| slips <= slips_allowed)
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(count(1, "word"), "1 word");
        assert_eq!(count(1_002_003, "word"), "1,002,003 words");
        assert_eq!(
            [size(900), size(1 << 30), size(1536 << 20)],
            ["900 bytes", "1 GiB", "1536 MiB"]
        );
    }

    #[test]
    fn only_close_names_are_suggested() {
        let names = ["nim", "ghost", "min_length"];
        assert_eq!(nearest("nimm", names), Some("nim"));
        assert_eq!(nearest("GHSOT", names), Some("ghost"));
        assert_eq!(nearest("chess", names), None);
    }
}
