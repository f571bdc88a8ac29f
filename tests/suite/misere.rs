//! Genera and quotients against play on plain lists.

use std::collections::HashMap;

use bouton::study::{self, Question, QuotientReport};
use bouton::{Budget, Match, Mex, Notation, Outcome, Play, Player, Result, Task, Winner};
use fastrand::Rng;

use crate::heaps::show;
use crate::naive::{Code, Recursion};
use crate::support::{assert_says, bundled, solve, value};

fn quotient(code: &str, up_to: Option<u64>) -> QuotientReport {
    study::quotient(&bundled("octal", &[("code", code)]).unwrap(), up_to, &Budget::default())
        .unwrap()
}

/// Heaps of up to `largest`, with up to `total` counters.
fn position(dice: &mut Rng, largest: usize, mut total: usize) -> Vec<usize> {
    let mut heaps = Vec::new();
    while total > 0 && dice.u8(..8) > 0 {
        heaps.push(dice.usize(1..=largest.min(total)));
        total -= heaps[heaps.len() - 1];
    }
    heaps.sort_unstable();
    heaps
}

/// The letters of a word, in order.
fn letters(word: &str) -> Vec<char> {
    let powers = word.match_indices(char::is_alphabetic).map(|(at, letter)| {
        let power = word[at + 1..].split(char::is_alphabetic).next().unwrap();
        letter.repeat(power.trim_start_matches('^').parse().unwrap_or(1))
    });
    powers.collect::<String>().chars().collect()
}

/// Whether the presentation makes these heaps a P-position.
fn is_lost(quotient: &QuotientReport, heaps: &[usize]) -> bool {
    let mut word: Vec<char> =
        heaps.iter().flat_map(|&heap| letters(&quotient.heaps[heap])).collect();
    let rewritten = |word: &[char], [from, to]: &[String; 2]| {
        let mut word = word.to_vec();
        for letter in letters(from) {
            word.remove(word.iter().position(|&it| it == letter)?);
        }
        Some([word, letters(to)].concat())
    };
    while let Some(shorter) = quotient.relations.iter().find_map(|it| rewritten(&word, it)) {
        word = shorter;
    }
    word.sort_unstable();
    quotient.p_portion.iter().any(|it| letters(it) == word)
}

/// Makes a game of heaps work out its quotient, which it would not for small positions.
#[derive(Clone)]
struct Prepare;

impl Task for Prepare {
    type Output = bool;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<bool> {
        Ok(game.shortcut(position, Player::Left, Play::Misere, &Budget::default())?.is_some())
    }
}

/// Misère Grundy values of heaps beside Nim heaps of 2 and of 1, by the definition.
struct Exponents<'a>(&'a Code, HashMap<(Vec<usize>, usize, usize), u64>);

impl Exponents<'_> {
    fn of(&mut self, heaps: &[usize], twos: usize, ones: usize) -> u64 {
        if let Some(&known) = self.1.get(&(heaps.to_vec(), twos, ones)) {
            return known;
        }
        let mut options: Vec<u64> =
            self.0.options(heaps).iter().map(|it| self.of(it, twos, ones)).collect();
        if twos > 0 {
            options.extend([0, 1].map(|more| self.of(heaps, twos - 1, ones + more)));
        }
        options.extend((ones > 0).then(|| self.of(heaps, twos, ones - 1)));
        let value = if options.is_empty() { 1 } else { Mex::of(options) };
        *self.1.entry((heaps.to_vec(), twos, ones)).or_insert(value)
    }
}

#[test]
fn presentations_and_solve_agree_with_play() {
    let mut by_quotient = 0;
    for seed in 0..60 {
        let dice = &mut Rng::with_seed(seed);
        let code = Code::random(dice);
        let options = |heaps: &Vec<usize>| code.options(heaps);
        let mut naive =
            Recursion { options: &options, stuck_wins: &|_| false, memo: HashMap::new() };
        let (report, game) = (
            quotient(&code.to_string(), Some(9)),
            bundled("octal", &[("code", &code.to_string())]).unwrap(),
        );
        by_quotient += usize::from(game.run(&["9 9 9 9 9 9".to_owned()], Prepare).unwrap());
        for _ in 0..12 {
            let heaps = position(dice, report.up_to, 21);
            assert_eq!(is_lost(&report, &heaps), !naive.solve(&heaps).0[1], "{code} at {heaps:?}");
            let heaps = position(dice, 13, 21);
            naive.confirm(&heaps, &solve(&game, &[&show(&heaps)]).unwrap(), |it| show(it));
        }
    }
    assert!(by_quotient > 40);
}

#[test]
fn genera_follow_the_definition() {
    let mut tempers = [0; 2];
    for seed in 0..40 {
        let dice = &mut Rng::with_seed(seed);
        // Subtraction games have theirs by a theorem.
        let subtraction =
            Code((0..5).map(|amount| (3 * u32::from(amount > 0 && dice.bool()), false)).collect());
        let code = if seed % 4 == 0 { subtraction } else { Code::random(dice) };
        let game = bundled("octal", &[("code", &code.to_string())]).unwrap();
        let mut exponents = Exponents(&code, HashMap::new());
        for _ in 0..6 {
            let heaps = position(dice, 11, 13);
            let mut expected: Vec<u64> = (0..8).map(|twos| exponents.of(&heaps, twos, 0)).collect();
            while matches!(expected[..], [.., a, b, c] if a == c && a == b ^ 2) {
                expected.pop();
            }
            let found = value(&game, &[&show(&heaps)], Play::Misere)
                .unwrap()
                .value
                .impartial()
                .cloned()
                .unwrap();
            let expected = format!(
                "{}^{}",
                found.grundy,
                expected.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
            );
            assert_eq!(found.genus, Some(expected), "{code} at {heaps:?}");
            tempers[usize::from(found.tame == Some(true))] += 1;
        }
    }
    assert!(tempers.iter().all(|&count| count > 10));
}

#[test]
fn quotients_have_their_published_orders() {
    // From Plambeck and Siegel's MisereSolver.
    for (code, up_to, expected) in [
        ("0.123", None, (20, 5, true)),
        ("0.77", None, (40, 9, true)),
        ("0.152", None, (34, 6, true)),
        ("0.77", Some(25), (32, 9, false)),
        ("0.07", Some(33), (638, 109, false)),
        ("4!.0", Some(20), (48, 7, false)),
    ] {
        let report = quotient(code, up_to);
        assert_eq!((report.order, report.p_positions, report.complete), expected, "{code}");
        assert_eq!(report.limit, None);
    }
}

#[test]
fn a_quotient_that_is_cut_short_gives_the_last_partial_one() {
    let report = quotient("4!.0", Some(1000));
    assert!(report.limit.is_some() && !report.complete);
    let mut partial = quotient("4!.0", Some(report.up_to as u64));
    partial.limit.clone_from(&report.limit);
    assert_eq!(report, partial);
    assert_says(
        study::quotient(&bundled("cram", &[]).unwrap(), None, &Budget::default()),
        &["Heaps"],
    );
}

#[test]
fn misere_kayles_takes_the_largest_heaps() {
    let (kayles, budget) = (bundled("kayles", &[]).unwrap(), Budget::default());
    let misere = |at: Vec<String>| {
        let question = Question { at, play: Some(Play::Misere), ..Question::default() };
        study::solve(&kayles, &question, &budget).unwrap().misere.unwrap()
    };
    let at = vec!["1000000000000000000 25".to_owned(), "9 12 999999999999".to_owned()];
    let answer = misere(at.clone());
    assert_eq!(
        [answer.result, misere(vec![answer.best.unwrap().to]).result],
        [Outcome::Win, Outcome::Lose]
    );
    let played = study::play_match(&[kayles], &at, &[Play::Misere], Match::of(1), &budget).unwrap();
    assert_eq!(played.winner, Winner::First);
}
