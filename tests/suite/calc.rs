//! Expressions, what is printed of them, and thermographs as figures.

use bouton::study::{CalcReport, Session};
use bouton::{Budget, Calculator, ErrorKind, Figure, Play, Result, Source, Term};
use proptest::prelude::*;

use crate::support::{assert_says, define, game, seeded, value};

fn calc(text: &str) -> Result<Term> {
    Session::default().evaluate(&Source::new("EXPR", text), &Budget::default())
}

#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(calc(text).unwrap().to_string(), *expected, "{text}");
    }
}

/// The values are those that CGSuite's own tests expect.
#[test]
fn the_operators_agree_with_cgsuite() {
    for equation in [
        "{3||2*|1*}.Cool(1/4) == {11/4||2|3/2}",
        "{3||2*|1*}.Cool(3/4) == 9/4*",
        "{3||2*|1*}.Cool(70) == 9/4",
        "{3||2*|1*}.Cool(-1/2) == {7/2|||5/2|3/2||+-1/2}",
        "(1/4).Cool(-1/4) == 1/4*",
        "{3||2*|1*}.Heat(1) == {4|||3|1||0|-2}",
        "{3||2*|1*}.Heat(*) == {3*||2|1}",
        "{3||2*|1*}.Heat(-2) == 3/2",
        "(1/2).NortonProduct(^) == {^^*|v*}",
        "norton(^, ^) == {^^*||0|v4}",
        "norton(Tiny(2), ^) == {^^*||0|v6}",
        "{3||2*|1*}.Overheat(*, 1*) == {1||+-(1*)|-1,{-1|-3}}",
        "overheat(7/16, 0, 0) == ^[3]",
        "birthday(25/16) == 6",
        "birthday(^*6) == 8",
        "birthday(73/16v9*8) == 27",
        "incentives(^) == {^*}",
        "incentives(*4) == {*4,*5,*6,*7}",
    ] {
        assert_eq!(calc(equation).unwrap(), Term::Truth(true), "{equation}");
    }
}

#[test]
fn values_have_their_customary_spelling() {
    assert_prints(&[
        ("{1|-1}", "±1"),
        ("{{2|1}|0}", "{2|1||0}"),
        ("{0|{0|-2}}", "Tiny(2)"),
        ("1 + {2|0||0}", "1+Miny(2)"),
        ("{0|*||*|||*||||*}", "^[4]"),
        ("{0||0|v*}", "{0|^<2>}"),
        ("{0|^} + 0.5", "1/2^^*"),
        ("3 * ^ + *2", "^3*2"),
        ("{1,1*|-1,-1*}", "±(1,1*)"),
        ("{|}", "0"),
    ]);
}

#[test]
fn a_sign_or_a_star_means_what_its_neighbours_say() {
    assert_prints(&[
        ("3+-1", "{4|2}"),
        ("3 + -1", "2"),
        ("-1^", "-1^"),
        ("-(1^)", "-1v"),
        ("2*3", "2*3"),
        ("2 * 3", "6"),
        ("2*{2|1}", "3"),
        ("1* - *", "1"),
        ("−1 + ⇑∗ ± 1", "{^^*|-2^^*}"),
        ("{+1|-1} + 2* - 3", "{*|-2*}"),
        ("1; it + it", "2"),
        ("left_options(*2) == {*,0}", "true"),
        ("thermograph(^) == thermograph(^^)", "true"),
        ("^ <> *", "true"),
        ("^<2> < ^", "true"),
        ("g := +-1; vg = g; vg - g + v", "v"),
        ("\u{feff}LeftStop({2|1}) # a comment\r\n + 1", "3"),
        ("class(1 - 2)", "R"),
        ("1000000000000000000000 * (1^ - ^)", "1000000000000000000000"),
    ]);
}

#[test]
fn positions_are_terms() {
    assert_prints(&[
        (r#"domineering("..|..") + nim("1 2") + {1|-1}"#, "*3"),
        (r#"Domineering(rows=2, cols=5) - domineering('.|.', ".|.")"#, "-3/2"),
        (r#"toads-and-frogs(".TTF.F") - toads_and_frogs(".TTF.F")"#, "0"),
        ("n = 2; domineering(rows=n, cols=2 * n + 1)", "1/2"),
        ("node_kayles(graph=grid(1, 3))", "*2"),
        (r#"game("nim", heaps=[4, 1])"#, "*5"),
    ]);
}

#[test]
fn a_session_keeps_its_variables_and_games() {
    let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::default());
    let file = folder.path().join("My game.ron");
    std::fs::write(&file, r#"Game(name: "Pairs", rules: Heaps(subtract: [1, 2], start: [5]))"#)
        .unwrap();
    let mut session = Session::default();
    session.load(&file, &budget).unwrap();
    let script =
        Source::new("script", "g = my_game()\r\n\r\n# nothing\r\nit + my_game('4') + ^\r\nh\r\ng");
    let mut terms = session.lines(&script, &budget);
    let mut next = || terms.next().unwrap();
    assert_eq!([next().unwrap(), next().unwrap()], [game("*2").into(), game("^*3").into()]);
    assert_eq!(next().unwrap_err().place().unwrap().line, 5);
    assert_eq!(next().unwrap(), game("*2").into());
}

#[test]
fn every_report_reads_back_whole() {
    for text in [
        "{3||2*|1*}",
        "^[2] + *2",
        "1 < 2",
        "class(*)",
        "stops(+-1)",
        "left_options(0)",
        "left_options(1)",
        "thermograph(+-1)",
        "domineering(rows=3, cols=9)",
    ] {
        let term = calc(text).unwrap();
        let report = CalcReport::new(term.clone(), &Budget::default()).unwrap();
        assert_eq!(calc(&format!("{report:#}")).unwrap(), term);
    }
}

#[test]
fn a_long_value_is_summarised() {
    let sum = (1..=12).map(|it| format!("+-{}", it * it)).collect::<Vec<_>>().concat();
    let term = calc(&sum).unwrap();
    let (summary, whole) = (term.to_string(), format!("{term:#}"));
    assert!(summary.len() < 150 && summary.contains("--whole") && whole.len() > 5000, "{summary}");
    assert!(calc(&summary).is_err() && calc(&whole).unwrap() == term);
    // Each statement adds a form or two, and doubles the text.
    let doubling =
        (0..40).map(|it| format!("g = {{g + {0}|g - {0}}};", 1_u64 << it)).collect::<Vec<_>>();
    let endless = calc(&format!("g = 0; {}", doubling.concat())).unwrap();
    assert!(format!("{endless:#}").contains("too many to write"));
    assert_eq!(
        calc(&format!("g = 0; {} birthday(g)", doubling.concat())).unwrap(),
        game("1099511627815").into()
    );
    assert!(serde_json::to_string(&CalcReport::new(endless, &Budget::default()).unwrap()).is_err());
}

#[test]
fn errors_point_at_the_column() {
    for (before, fault, after, says) in [
        ("1 + ", "{", "2|1", "never closed"),
        ("{1|2", "|", "3}", "both divide"),
        ("1 + ", "1/3", "", "power of two"),
        ("", "1/0", "", "zero"),
        ("2 ", "3", "", "an operator"),
        ("1 + ", "$", "", "expected a game"),
        ("^ + ", "tempreature", "(1)", "`temperature(…)`"),
        ("cool(1, ", "^", ")", "not a number"),
        ("* + ", "mean(1, 2)", "", "1 argument"),
        ("", "atomic_weight(1)", "", "not all small"),
        ("1 + ", "2*-", "3", "star or a product"),
        ("{1|0}", "*", "", "`G + *`"),
        ("", "norton(1/2, *)", "", "positive"),
        ("1 + ", "{1,2}", "", "a list"),
        ("nim(", "size", "=3)", "no setting"),
        ("1 + ", "nim(\"x\")", "", "a heap"),
        ("domineering('..', '..|.", "q", "')", "no piece"),
        ("1 + domineering(rows = 2 + ", "x", ")", "no name"),
        ("1 + ", "maze()", "", "plain"),
        ("1 + ", "*99999999999999999999", "", "64 bits"),
    ] {
        let error = calc(&[before, fault, after].concat()).unwrap_err();
        let span = error.place().map(|it| it.span.clone());
        assert_eq!(span, Some(before.len()..before.len() + fault.len()), "{error}");
        assert_says::<()>(Err(error), &[says]);
    }
}

#[test]
fn what_would_wrap_is_refused() {
    for text in ["^9223372036854775807 + ^", "*99999999 + {1|0}"] {
        assert_eq!(calc(text).unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_says(calc(&"9".repeat(30_000)), &["65,536 bits"]);
    let nested = ["(".repeat(100_000), "-".repeat(100_000), "1".to_owned(), ")".repeat(100_000)];
    assert_eq!(calc(&nested.concat()).unwrap(), game("1").into());
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in r#"([-+*^v|{}(),;=<>/. 0-3\[\]"é±]|\+-|Tiny|cool|it|g|\{1\|0\}){1,12}"#) {
        match calc(&text) {
            Ok(term) => prop_assert_eq!(calc(&format!("{term:#}")).unwrap(), term),
            Err(error) => prop_assert!(error.place().is_some() || error.message().contains("empty"), "{}", error),
        }
    }
}

#[test]
fn a_figure_has_exact_labels_and_keeps_a_name_as_text() {
    let budget = Budget::default();
    let rules = r#"Game(name: "<script>&\u{1}\u{ffff}", rules: Heaps(subtract: [1], start: [1]))"#;
    let subject =
        value(&define(rules).unwrap().load(&budget).unwrap(), &[], Play::Normal).unwrap().subject;
    let figure =
        |text| Figure::thermograph(game(text), Some(&subject), &Calculator::new(&budget)).unwrap();
    let drawn = figure("{3||2|1}");
    assert!(
        [">9/4<", ">3/4<", ">1/2<", ">−1<", "&lt;script&gt;&amp;"]
            .iter()
            .all(|it| drawn.svg().contains(it))
    );
    for text in [
        "0",
        "1/1024",
        "*",
        "+-1000000000000000000000000000000",
        &format!("{{{}|0}}", "9".repeat(900)),
    ] {
        let drawn = figure(text);
        assert!(!drawn.svg().contains("NaN") && !drawn.svg().contains("inf"));
        #[cfg(feature = "png")]
        assert!(drawn.png().starts_with(b"\x89PNG"));
    }
}
