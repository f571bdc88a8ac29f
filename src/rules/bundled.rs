//! The definitions that are built into the program.

macro_rules! bundle {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../games/", $name, ".ron")))),*]
    };
}

/// Each game's name and text. A test holds this list to the files in `games/`.
pub(super) const GAMES: &[(&str, &str)] = bundle![
    "chomp",
    "coins-in-a-row",
    "dawson",
    "dots-and-boxes",
    "euclid",
    "fibonacci-nim",
    "fusion",
    "ghost",
    "greedy-piles",
    "grundy",
    "hackenbush",
    "hex",
    "juniper-green",
    "kalah",
    "kayles",
    "lasker",
    "maze",
    "moore-nim",
    "mu-torere",
    "nim",
    "node-kayles",
    "nogo",
    "octal",
    "prime-split",
    "put-or-take",
    "sim",
    "snort",
    "subtract-a-square",
    "subtraction",
    "superghost",
    "trie",
    "welter",
    "wythoff",
];
