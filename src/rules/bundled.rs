//! The definitions that are built into the program.

macro_rules! bundle {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../games/", $name, ".ron")))),*]
    };
}

/// Each game's name and text. A test holds this list to the files in `games/`.
pub(super) const GAMES: &[(&str, &str)] = bundle![
    "dawson",
    "ghost",
    "grundy",
    "kayles",
    "lasker",
    "maze",
    "nim",
    "octal",
    "subtraction",
    "superghost",
    "trie",
];
