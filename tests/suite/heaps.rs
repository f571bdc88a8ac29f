//! The kind `Heaps` against play on plain lists.

use std::collections::HashMap;

use bouton::{Budget, Outcome, Play, study};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::naive::{Code, Recursion};
use crate::support::{assert_says, bundled, load, seeded, solve, value};

/// A digit's bits, and whether it demands unequal heaps.
type Digit = (u32, bool);

fn spell(digits: &[Digit]) -> String {
    let spell = |&(bits, unequal): &Digit| format!("{bits:x}{}", if unequal { "!" } else { "" });
    digits.iter().map(spell).collect::<Vec<_>>().concat()
}

pub(crate) fn show(heaps: &[usize]) -> String {
    let sizes: Vec<String> = heaps.iter().map(ToString::to_string).collect();
    if sizes.is_empty() { "0".to_owned() } else { sizes.join(" ") }
}

fn confirm(rule: &str, mut heaps: Vec<usize>, digit: impl Fn(usize) -> Digit) {
    heaps.sort_unstable();
    let game = load(&format!("Heaps({rule}, start: {heaps:?})")).unwrap();
    let code = Code((0..=heaps.last().copied().unwrap_or(0)).map(digit).collect());
    let options = |heaps: &Vec<usize>| code.options(heaps);
    let mut naive = Recursion { options: &options, stuck_wins: &|_| false, memo: HashMap::new() };
    naive.confirm(&heaps, &solve(&game, &[]).unwrap(), |it| show(it));
    let (wins, grundy) = naive.solve(&heaps);
    assert_eq!(
        study::value(&game, &study::Question::default(), &Budget::default())
            .unwrap()
            .value
            .grundy()
            .unwrap(),
        grundy
    );

    let (one, other) = heaps.split_at(heaps.len() / 2);
    let sum = solve(&game, &[&show(one), &show(other)]).unwrap();
    assert_eq!([sum.can_win, sum.can_lose], wins.map(|it| Some(Some(it))));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn codes_match_play_on_lists(
        whole in (prop::sample::select(vec![0_u32, 0, 1, 4, 8, 12]), any::<bool>()),
        once in vec((0..16_u32, any::<bool>()), 0..4),
        tail in vec((prop_oneof![0..2_u32, 0..16_u32], any::<bool>()), 0..3),
        heaps in vec(1..8_usize, 0..3),
    ) {
        let repeating = if tail.is_empty() { String::new() } else { format!("[{}]", spell(&tail)) };
        let rule = format!("code: \"{}.{}{repeating}\"", spell(&[whole]), spell(&once));
        let digit = |k| [whole].iter().chain(&once).chain(tail.iter().cycle()).nth(k).copied();
        confirm(&rule, heaps, |k| digit(k).unwrap_or((0, false)));
    }

    #[test]
    fn subtraction_games_follow_boutons_rule(amounts in vec(1..9_usize, 0..4), heaps in vec(1..14_usize, 0..4)) {
        confirm(&format!("subtract: {amounts:?}"), heaps, |k| (3 * u32::from(amounts.contains(&k)), false));
    }

    #[test]
    fn endless_subtraction_sets_do_too(tail in vec(prop::bool::weighted(0.7), 1..3), heaps in vec(1..8_usize, 0..4)) {
        let tail: Vec<Digit> = tail.into_iter().map(|it| (3 * u32::from(it), false)).collect();
        let digit = |k: usize| k.checked_sub(1).map_or((0, false), |k| tail[k % tail.len()]);
        confirm(&format!("code: \".[{}]\"", spell(&tail)), heaps, digit);
    }

    #[test]
    fn positions_of_any_width_read_back(mut heaps in vec(prop_oneof![1..9_usize, 1..1_usize << 30], 0..45)) {
        let (nim, typed) = (bundled("nim", &[])?, format!("{heaps:?}"));
        heaps.sort_unstable();
        let report = value(&nim, &[&typed], Play::Normal)?;
        prop_assert_eq!(report.subject.position, show(&heaps));
        prop_assert_eq!(report.value.grundy().unwrap(), heaps.iter().fold(0, |sum, &heap| sum ^ heap as u64));
    }
}

#[test]
fn nim_takes_the_largest_heaps() {
    let nim = bundled("nim", &[("heaps", "[1000000000000000000, 1]")]).unwrap();
    let report = study::solve(&nim, &study::Question::default(), &Budget::default()).unwrap();
    assert_eq!(report.normal.unwrap().best.unwrap().to, "1 1");
    assert_eq!(report.misere.unwrap().best.unwrap().to, "1");
}

#[test]
fn a_code_that_allows_passing_has_draws() {
    let game = load("Heaps(code: \"2.3\", start: [2])").unwrap();
    assert_eq!(solve(&game, &[]).unwrap().normal.unwrap().result, Outcome::Draw);
    assert_says(study::value(&game, &study::Question::default(), &Budget::default()), &["cycle"]);
}

#[test]
fn moves_are_named_by_what_they_do() {
    let moves = solve(&load("Heaps(code: \"4.7\", start: [3, 1])").unwrap(), &[]).unwrap().moves;
    let names: Vec<String> = moves.unwrap().into_iter().map(|it| it.made.name).collect();
    assert_eq!(
        names,
        [
            "take 1 from 1",
            "split 3 into 1 and 2",
            "take 1 from 3",
            "take 1 from 3, leaving 1 and 1"
        ]
    );
}

#[test]
fn impossible_heaps_and_codes_are_refused() {
    let nim = bundled("nim", &[]).unwrap();
    for (position, culprit) in
        [("3 -4", "-4"), ("1,000", "000"), ("2.5", "2.5"), ("1000000000000000001", "01`")]
    {
        assert_says(solve(&nim, &[position]), &[culprit, "not the size of a heap"]);
    }
    for code in ["77", "0,77", "0.7z", "00.7", "0.[3", "0.[]", "0.[3]7", "0.!", "."] {
        assert_says(bundled("octal", &[("code", code)]), &[code, "is not a code"]);
    }
    assert_says(bundled("octal", &[("subtract", "[2, 0]")]), &["cannot take 0"]);
}
