//! Every reader, given mangled input. An error is fine, and a panic is not.
//!
//! `FUZZ_SECONDS=600 cargo test --test suite fuzz::` goes on for that long with each reader, from a new seed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use bouton::study::{self, Analyst, CalcReport, Files, Question, Session};
use bouton::{Budget, Definition, Limits, Result, Source};
use fastrand::Rng;
use twox_hash::XxHash3_64;

use crate::support::{bundled, define};

const TOKENS: &str = "0 1 -1 2 7 64 255 256 257 65536 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551616 10**18 1e9 1/2 0.5 ( ) [ ] { } [] () {} \" ' \\ , ; : | || . .. # $ ? * ** // % << >> + - ^ v \
    = == < -> -- é ß 😀 \u{feff} \u{a0} \u{301} \r \n \t not and or if else for in while def return break set() len( \
    range( sorted( sum( min( [:] [::-1] [-1] X O Left Right Draw Unknown true None subgraph digraph /* +- Tiny( ^[ ^<";

/// A few edits, each of which keeps most of the text sound.
fn mangled(dice: &mut Rng, seeds: &[String]) -> String {
    let words = |text: &str| -> Vec<String> {
        let letters: Vec<char> = text.chars().collect();
        letters
            .chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric())
            .map(String::from_iter)
            .collect()
    };
    let (mut text, tokens) =
        (words(&seeds[dice.usize(..seeds.len())]), TOKENS.split(' ').collect::<Vec<_>>());
    for _ in 0..dice.usize(1..4) {
        let numbers: Vec<usize> =
            (0..text.len()).filter(|&at| text[at].parse::<u64>().is_ok()).collect();
        let at = dice.usize(..=text.len());
        let span = at..text.len().min(at + dice.usize(..4));
        let (span, new) = match (dice.u8(..7), dice.choice(numbers)) {
            (0 | 1, Some(at)) => (at..at + 1, tokens[dice.usize(..16)].to_owned()),
            (2, _) => (span, String::new()),
            (3, _) => (at..at, text[span].concat().repeat([1, 2, 50, 3000][dice.usize(..4)])),
            (4, _) => {
                let other = words(&seeds[dice.usize(..seeds.len())]);
                let from = dice.usize(..=other.len());
                (span, other[from..other.len().min(from + dice.usize(1..12))].concat())
            }
            _ => (at..span.end.min(at + 1), tokens[dice.usize(..tokens.len())].to_owned()),
        };
        text.splice(span, [new]);
    }
    text.concat()
}

/// Reads so many inputs, of which some must be accepted and some refused.
fn fuzz<T: std::fmt::Debug>(
    cases: usize,
    make: impl Fn(&mut Rng) -> T,
    read: impl Fn(&T, &Budget) -> Result<()>,
) {
    let time =
        std::env::var("FUZZ_SECONDS").ok().map(|it| Duration::from_secs(it.parse().unwrap()));
    let (mut dice, began) =
        (if time.is_some() { Rng::new() } else { Rng::with_seed(455) }, Instant::now());
    let (mut counts, mut panics) = ([0, 0], Vec::new());
    while time.map_or(counts[0] + counts[1] < cases, |it| began.elapsed() < it) && panics.len() < 8
    {
        let limits = Limits {
            threads: 1.try_into().ok(),
            memory: Some(4 << 30),
            timeout: Some(Duration::from_millis(50)),
        };
        let (input, now) = (make(&mut dice), Instant::now());
        match catch_unwind(AssertUnwindSafe(|| {
            read(&input, &Budget::new(limits)).map_err(|it| it.to_string())
        })) {
            Ok(result) => counts[usize::from(result.is_ok())] += 1,
            Err(_) => panics.push(format!("{:.2000}", format!("{input:?}"))),
        }
        if now.elapsed().as_secs() >= 3 {
            println!("{:?} for {:.2000}", now.elapsed(), format!("{input:?}"));
        }
    }
    println!("{counts:?} refused and accepted");
    assert!(panics.is_empty(), "{}", panics.join("\n\n"));
    assert!(!counts.contains(&0));
}

fn play(definition: &Definition, at: Vec<String>, budget: &Budget) -> Result<()> {
    let (mut analyst, question) =
        (Analyst::new(&definition.load(budget)?, budget), Question { at, ..Question::default() });
    analyst.view(&question)?.to_string();
    analyst.solve(&question)?.to_string();
    study::census(analyst.game(), &question, &Files::default(), budget)
        .map(|it| drop(it.to_string()))
}

fn open(name: &str) -> Definition {
    Definition::open(name, &Budget::default()).unwrap()
}

#[test]
fn definitions_with_their_pictures_and_code() {
    // Without what is only said about them, so that most edits fall in the rules.
    let rules = |name| {
        let text = open(name).source().text().to_owned();
        let mut text: String =
            text.split_inclusive('\n').filter(|it| !it.contains("about:")).collect();
        text.replace_range(text.find("known:").unwrap().., ")");
        text
    };
    let seeds: Vec<String> = Definition::bundled().map(rules).collect();
    fuzz(
        600,
        |dice| mangled(dice, &seeds),
        |text, budget| play(&define(text)?, Vec::new(), budget),
    );
}

#[test]
fn positions() {
    let seeds = |name| {
        let view = Analyst::new(&bundled(name, &[]).unwrap(), &Budget::default())
            .view(&Question::default())
            .unwrap();
        let sum = format!("{} + {}", view.subject.position, view.moves[0].made.to);
        (name, view.moves.into_iter().map(|it| it.made.to).chain([sum]).collect::<Vec<_>>())
    };
    let games: Vec<_> = Definition::bundled().map(seeds).collect();
    let make = |dice: &mut Rng| dice.choice(&games).map(|it| (it.0, mangled(dice, &it.1))).unwrap();
    fuzz(600, make, |(name, at), budget| play(&open(name), vec![at.clone()], budget));
}

#[test]
fn expressions() {
    let seeds = [
        "{2|1} + ^* - 1/2",
        "{3||2|1} <> +-1",
        "g = {0,*|^^*3}; 3 * g >= Tiny(1)",
        "^[2] + ^<2> - v3*2",
        "cool({4|1||0}, 1/2)",
        "domineering(\"..|..\") + nim(heaps=[1, 2])",
        "{{2|1},^*|-1/2v2*3}",
        "+-(1, *2)",
    ];
    let mut seeds = seeds.map(String::from).to_vec();
    seeds.extend(
        Session::functions().map(|it| {
            it.replace(['G', 'H'], "{2|^||-1}").replace(", t", ", 1").replace(", n", ", 2")
        }),
    );
    fuzz(
        3000,
        |dice| mangled(dice, &seeds),
        |text, budget| {
            let term = Session::default().evaluate(&Source::new("EXPR", text), budget)?;
            CalcReport::new(term, budget).map(|it| drop(it.to_string()))
        },
    );
}

#[test]
fn word_lists_and_graph_files() {
    let seeds = [
        "digraph \"g\" { node [shape=box]; gate -> { a b } -> truce [label=<<b>x</b>>]; subgraph s { a:p -> \"b\" + \"c\" } /* . */ }",
        "from,to\n\"gate\",\"1\"\n1,truce\n# note\n",
        "gate 0\n0 1\n1 truce\n",
        "0 1\n1 2\n2 0\n",
        "graph { 0 -- 1 -- 2 }",
        ">>graph6<<DQc\n",
    ];
    let (seeds, folder) = (seeds.map(String::from), tempfile::tempdir().unwrap());
    let readers = [
        ("maze", "file"),
        ("maze", "file"),
        ("node-kayles", "graph"),
        ("superghost", "file"),
        ("trie", "file"),
    ];
    let make = |dice: &mut Rng| {
        (
            dice.choice(readers).unwrap(),
            dice.choice(["g.txt", "g.dot", "g.g6"]).unwrap(),
            mangled(dice, &seeds),
        )
    };
    fuzz(1500, make, |((game, field), name, text), budget| {
        let (mut definition, path) = (open(game), folder.path().join(name));
        std::fs::write(&path, text).unwrap();
        definition.set(field, path.to_str().unwrap())?;
        play(&definition, Vec::new(), budget)
    });
}

/// A database whose directory has other bytes, under a checksum that holds.
fn forged(database: &[u8], edits: &[(usize, u8)]) -> Vec<u8> {
    let (body, offset) = database.split_last_chunk::<8>().unwrap();
    let at = usize::try_from(u64::from_le_bytes(*offset)).unwrap();
    let mut directory = zstd::decode_all(&body[at + 13..]).unwrap();
    let length = directory.len();
    edits.iter().for_each(|&(place, byte)| directory[place % length] = byte);
    let payload = zstd::bulk::compress(&directory, 1).unwrap();
    let checksum = XxHash3_64::oneshot_with_seed(2 * at as u64 + 1, &payload).to_le_bytes();
    [
        &body[..at],
        &u32::try_from(payload.len()).unwrap().to_le_bytes(),
        &[1],
        &checksum,
        &payload,
        offset,
    ]
    .concat()
}

#[test]
fn databases() {
    let (stored, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/version-1"),
        tempfile::tempdir().unwrap(),
    );
    let names = [
        "cyclic",
        "graph",
        "lanes",
        "outgrown",
        "prefixes",
        "scoring",
        "substrings",
        "sum",
        "symmetric",
        "wide",
    ];
    let make = |dice: &mut Rng| {
        let edit = |dice: &mut Rng| {
            (dice.usize(..1 << 16), [0, 1, 2, 127, 255, dice.u8(..)][dice.usize(..6)])
        };
        (dice.choice(names).unwrap(), (0..dice.usize(1..3)).map(|_| edit(dice)).collect::<Vec<_>>())
    };
    fuzz(1500, make, |(name, edits), budget| {
        let (original, path) = (stored.join(name), folder.path().join("forged.db"));
        std::fs::write(
            &path,
            forged(&std::fs::read(original.with_extension("db")).unwrap(), edits),
        )
        .unwrap();
        let game = Definition::open(original.with_extension("ron"), budget)?.load(budget)?;
        let (question, save) =
            (Question { moves: true, ..Question::default() }, Some(path.clone()));
        let counted = study::census(&game, &question, &Files { save, ..Files::default() }, budget);
        study::look_up(&game, &question, &path, budget)?.to_string();
        counted.map(|it| drop(it.to_string()))
    });
}
