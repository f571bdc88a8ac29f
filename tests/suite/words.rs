//! The kind `Words` against play on plain strings.

use std::collections::{BTreeSet, HashMap};

use bouton::{Budget, WordCount, study};
use proptest::prelude::*;

use crate::naive::Recursion;
use crate::support::{assert_says, bundled, load, seeded, solve};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn games_match_play_on_strings(
        words in prop_oneof![
            prop::collection::vec("[abé中]{1,5}", 0..12),
            prop::collection::vec("(aaaaaaa|aaaaaaaa){0,2}[ab]{1,4}", 1..8),
        ],
        completing in prop::sample::select(vec!["Continues", "Loses", "Wins"]),
        either_end: bool,
    ) {
        let game = load(&format!("Words(words: {words:?}, completing: {completing}, either_end: {either_end})"))?;
        let legal = |text: &String| words.iter().any(|it| if either_end { it.contains(text) } else { it.starts_with(text) });
        let longer = |text: &String| -> Vec<String> {
            let both = "abé中".chars().flat_map(|it| [format!("{text}{it}"), format!("{it}{text}")]);
            both.step_by(if either_end { 1 } else { 2 }).filter(legal).collect()
        };
        let ended = |text: &String| completing != "Continues" && words.contains(text);
        let options = |text: &String| if ended(text) { vec![] } else { longer(text) };
        let stuck_wins = |text: &String| completing == "Loses" && ended(text);
        let mut naive = Recursion { options: &options, stuck_wins: &stuck_wins, memo: HashMap::new() };

        let (mut seen, mut unseen) = (BTreeSet::new(), vec![String::new()]);
        while let Some(text) = unseen.pop() {
            if seen.insert(text.clone()) {
                naive.confirm(&text, &solve(&game, &[&text])?, Clone::clone);
                unseen.extend(longer(&text));
            }
        }
        let value = study::value(&game, &study::Question::default(), &Budget::default()).ok().map(|it| it.value.grundy().unwrap());
        prop_assert_eq!(value, (completing != "Loses").then(|| naive.solve(&String::new()).1));
        prop_assert_eq!(game.words().unwrap().kept, words.iter().collect::<BTreeSet<_>>().len() as u64);
    }
}

#[test]
fn a_list_large_enough_for_threads_is_sorted_too() {
    let words: Vec<String> =
        (0..60_000_u64).map(|n| format!("sameprefix{}", n * 7919 % 50_000)).collect();
    let game = load(&format!("Words(words: {words:?})")).unwrap();
    assert_eq!(game.words(), Some(WordCount { read: 60_000, kept: 50_000 }));
    assert_eq!(solve(&game, &["sameprefix4999"]).unwrap().moves.unwrap().len(), 10);
}

#[test]
fn the_filter_sees_words_as_written() {
    let first_letters = |fields: &str| {
        let game = load(&format!(
            "Words(words: [\"Ab\", \"ab\", \"cat's\", \"e\u{301}\", \"Zed\"], {fields})"
        ));
        let moves = solve(&game.unwrap(), &[]).unwrap().moves.unwrap();
        moves.into_iter().map(|it| it.made.to).collect::<String>()
    };
    assert_eq!(first_letters(""), "aczé");
    assert_eq!(first_letters("keep_case: true"), "AZacé");
    assert_eq!(first_letters("only: \"[a-z]+\""), "a");
    assert_eq!(first_letters("only: \"a|é\""), "é");
    assert_eq!(first_letters("min_length: 2"), "acz");
}

#[test]
fn positions_are_spelled_as_the_words_are_or_refused() {
    let trie = bundled("trie", &[]).unwrap();
    assert_eq!(solve(&trie, &["TE"]).unwrap().subject.position, "te");
    assert!(solve(&load("Words(words: [\"ΟΔΟΣΤΡΩΜΑ\"])").unwrap(), &["ΟΔΟΣ"]).is_ok());
    assert_says(solve(&trie, &["tex"]), &["`tex` is not a prefix"]);
    assert_says(solve(&bundled("superghost", &[]).unwrap(), &["sh"]), &["`sh` is not a substring"]);
    assert_says(solve(&bundled("ghost", &[]).unwrap(), &["g", "h"]), &["plain"]);
    assert_says(bundled("trie", &[("only", "a)(b")]), &["regular expression"]);
}
