//! Reading definitions, and what is said about bad ones.

use bouton::{Budget, Definition, Outcome, study};
use proptest::prelude::*;

use crate::support::{assert_says, bundled, define, load, seeded, solve};

#[test]
fn an_error_shows_its_place_and_the_nearest_name() {
    let text = "Game(\n    name: \"é\",\n    rules: Words(words: [\"é\"], min_lenght: 2),\n)";
    assert_says(
        define(text),
        &["test.ron:3:32", "min_lenght: 2),", "^^^^^^^^^^", "did you mean `min_length`?"],
    );
}

#[test]
fn each_kind_of_slip_is_named_and_placed() {
    for (rules, place, says) in [
        ("Heap(start: [1])", ":1:27", "did you mean `Heaps`?"),
        ("Heaps(code: \"0.7\")", ":1:", "`start` is missing"),
        ("Heaps(start: [1])", ":1:27", "one of `code`"),
        ("Heaps(start: [1], start: [2])", ":1:45", "given twice"),
        ("Heaps(start: [1], code: 0.77)", ":1:51", "double quotes"),
        ("Heaps(start: [1], code: \"0.7\", subtract: [1])", ":1:68", "both give the rule"),
        ("Heaps(start: [\"n\"], code: \"0.7\")", ":1:42", "no name `n`"),
        ("Heaps(start: [1.5], code: \"0.7\")", ":1:41", "integer"),
        ("Heaps(start: [-1], code: \"0.7\")", ":1:40", "`-1`"),
        ("Words(words: [\"a\" \"b\"])", ":1:", "comma"),
        ("Words(words:\u{a0}[])", ":1:39", "no-break space"),
        (
            "Graph(start: \"room\", edges: [(\"room1\", \"room2\")])",
            ":1:40",
            "did you mean `room1`?",
        ),
        ("Words(words: [“a”])", ":1:41", "straight double quotes"),
        ("Words(words: [], only: \"\\w\")", ":1:", "raw string"),
        ("Words(words: [], completing: loses)", ":1:56", "did you mean `Loses`?"),
        ("Words(file: \"no-such-list\")", ":1:39", "cannot read `no-such-list`"),
        ("Graph(start: \"a\", ends: {\"a\": Draw, \"a\": Draw})", ":1:63", "given twice"),
        (
            "Graph(start: \"gate\", edges: [(\"gate\", \"hall\")], ends: {\"halll\": Draw})",
            ":1:82",
            "did you mean `hall`?",
        ),
        ("Graph(start: \"Gate\", edges: [(\"gate\", \"hall\")])", ":1:40", "did you mean `gate`?"),
    ] {
        assert_says(load(rules).and_then(|game| solve(&game, &[])), &[place, says]);
    }
    assert_says(define(" \n"), &["`test.ron` is empty"]);
    assert_says(define(&"[".repeat(100_000)), &["test.ron:1:"]);
    assert_says(
        load(&format!("Heaps(code: \"0.7\", start: {})", "[".repeat(100_000))),
        &["test.ron:1:"],
    );
}

#[test]
fn a_vertex_need_not_lie_on_an_arrow() {
    let game =
        load("Graph(start: \"v10\", edges: [(\"v11\", \"v12\")], ends: {\"far\": Draw})").unwrap();
    assert_eq!(solve(&game, &[]).unwrap().normal.unwrap().result, Outcome::Lose);
    assert_eq!(solve(&game, &["far"]).unwrap().normal.unwrap().result, Outcome::Draw);
}

#[test]
fn settings_replace_parameters_and_fields() {
    let grundy = |settings| {
        study::value(
            &bundled("subtraction", settings)?,
            &study::Question::default(),
            &Budget::default(),
        )
    };
    assert_eq!(grundy(&[("n", "5")]).unwrap().value.grundy().unwrap(), 3);
    assert_eq!(
        grundy(&[("subtract", "[1]"), ("code", "0.[3]")]).unwrap().value.grundy().unwrap(),
        21
    );
    assert_eq!(
        grundy(&[("code", "0.[3]"), ("subtract", "1, n")]).unwrap().value.grundy().unwrap(),
        1
    );
    assert_says(grundy(&[("m", "5")]), &["no setting `m`", "`n`, `code`"]);
    assert_says(grundy(&[("n", "[5]")]), &["--set:1:3", "expected an integer"]);
    assert_says(bundled("nim", &[("heaps", "5")]), &["expected a list"]);
    assert_says(bundled("nim", &[("heaps", "1,000")]), &["one number or several"]);
    assert_eq!(
        solve(&bundled("nim", &[("heaps", "3 1 2")]).unwrap(), &[]).unwrap().subject.position,
        "1 2 3"
    );
    assert_says(bundled("nimm", &[]), &["did you mean `nim`?"]);
}

#[test]
fn a_sum_reads_back_as_it_is_shown() {
    let nim = bundled("nim", &[]).unwrap();
    let report = solve(&nim, &["2, 1", "3"]).unwrap();
    assert_eq!(report.subject.position, "1 2 + 3");
    assert_eq!(solve(&nim, &["1 2 + 3"]).unwrap(), report);
}

#[test]
fn check_reports_false_claims_and_places_bad_ones() {
    let check = |known: &str| {
        let rules = "params: {\"n\": 2}, rules: Heaps(code: \"0.[3]\", start: [\"n\"])";
        study::check(
            &define(&format!("Game(name: \"Nim\", {rules},\nknown: [{known}])"))?,
            &Budget::default(),
        )
    };
    let report =
        check("(set: {\"n\": 0}, normal: Win, misere: Win), (at: [\"1\", \"2\"], value: \"*3\")")
            .unwrap();
    assert_eq!(report.claims.iter().map(|it| it.holds).collect::<Vec<_>>(), [false, true, true]);
    assert!(!report.ok);
    assert_says(check("(at: \"x\", normal: Win)"), &[":2:14", "`x`"]);
    assert_says(check("(set: {\"m\": 1})"), &[":2:16", "no setting `m`"]);
    assert_says(check("(at: \"1\")"), &[":2:14", "claims nothing"]);
    assert_says(check("(value: \"{3|\")"), &[":2:17", "never closed"]);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_definition_never_panics(
        name in prop::sample::select(Definition::bundled().collect::<Vec<_>>()),
        at: prop::sample::Index,
        removed in 0..4_usize,
        inserted in "[\\[\\](){}\",:#/*\\\\\r\n\té中!.a1-]{0,2}",
    ) {
        let path = format!("{}/games/{name}.ron", env!("CARGO_MANIFEST_DIR"));
        let mut text = std::fs::read_to_string(path)?;
        let at = at.index(text.len() - removed);
        text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + removed), &inserted);
        if let Err(error) = define(&text).and_then(|it| it.load(&Budget::default())) {
            prop_assert!(error.to_string().contains("test.ron:"), "{}", error);
        }
    }
}
