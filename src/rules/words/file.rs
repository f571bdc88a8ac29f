//! A word list as people and spreadsheets save it.

use super::filter::Filter;
use super::list::{Collector, WordList};
use crate::base::{Budget, Error, Result, Source, quoted};

const SEPARATORS: [char; 3] = ['\t', ',', ';'];

/// Reads one word a line. A table is refused, since its other columns would pass for letters.
pub(super) fn read(source: &Source, filter: Filter, budget: &Budget) -> Result<WordList> {
    // Excel and PowerShell may begin a file with a line for themselves.
    let preamble = usize::from(["sep=", "#TYPE "].iter().any(|it| source.text().starts_with(it)));
    let cells = || source.lines().skip(preamble).map(cell).filter(|word| !word.is_empty());
    // An apostrophe is a letter, unless every word is between two.
    let is_quoted = cells().all(|it| within_apostrophes(it).is_some());
    let words =
        || cells().map(|it| if is_quoted { within_apostrophes(it).unwrap_or(it) } else { it });
    let Some(first) = words().next() else {
        return Err(Error::input(format!("`{}` holds no words", source.name()))
            .help("put one word on each line"));
    };
    let several = |line: &str| {
        let error = Error::input(format!("{} looks like more than one word", quoted(line)));
        let help = "put one word on each line, or say with `only` which characters words may hold";
        source.blame(line, error.help(help))
    };
    let has_pattern = filter.has_pattern();
    if first.starts_with("# ") && !has_pattern {
        let error = Error::input(format!("{} looks like a comment", quoted(first)));
        return Err(source.blame(
            first,
            error.help("remove it, or say with `only` which characters words may hold"),
        ));
    }
    let stray = memchr::memchr3(b'\t', b',', b';', source.text().as_bytes()).is_some();
    // A pattern may drop the odd line with a separator, but not a table's worth.
    let mostly = || 2 * words().filter(|word| word.contains(SEPARATORS)).count() > words().count();
    if stray
        && (!has_pattern || mostly())
        && let Some(line) = words().find(|word| word.contains(SEPARATORS))
    {
        return Err(several(line));
    }
    let mut collector = Collector::new(filter, budget);
    for word in words() {
        collector.add(word).map_err(|error| source.blame(word, error))?;
    }
    let list = collector.finish()?;
    // A pattern that keeps some of the lines has settled what a word is.
    let unsettled = !has_pattern || list.words.is_empty();
    if unsettled && words().all(|word| word.contains(SEPARATORS) || word.contains(' ')) {
        return Err(several(first));
    }
    if list.words.is_empty() {
        let error = Error::input(format!("no word of `{}` is kept", source.name()));
        return Err(source.blame(first, error.help("`only` and `min_length` see words as written: `--set 'only=[A-Za-z]+'` admits capitals")));
    }
    Ok(list)
}

/// A line without its padding, and without the quotes and empty columns of a spreadsheet.
#[inline]
pub(super) fn cell(line: &str) -> &str {
    if let [first, .., last] = line.as_bytes()
        && first.is_ascii_alphabetic()
        && last.is_ascii_alphabetic()
    {
        return line;
    }
    let invisible = |it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}');
    let line = line.trim_matches(|it| invisible(it) || SEPARATORS.contains(&it));
    let unquoted =
        line.strip_prefix(['"', '“', '„']).and_then(|rest| rest.strip_suffix(['"', '”', '“']));
    unquoted.map_or(line, |word| word.trim_matches(invisible))
}

#[inline]
pub(super) fn within_apostrophes(word: &str) -> Option<&str> {
    word.strip_prefix(['\'', '‘'])?.strip_suffix(['\'', '’']).filter(|it| !it.is_empty())
}
