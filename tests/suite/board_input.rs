//! Pictures as people write them, rightly and wrongly.

use crate::support::{assert_says, bundled, load, solve};

#[test]
fn a_position_reads_the_same_however_it_is_laid_out() {
    let game = bundled("clobber", &[]).unwrap();
    for text in [
        "XOX|OXO|",
        "|X O X | O X O|",
        "\r\n  XOX\r\n\r\n\tOXO\r\n",
        "\u{feff}XOX\rOXO",
        "(XO){0 + 1}X|\n(O(X){1}){rows - 2}O#{0}",
    ] {
        assert_eq!(solve(&game, &[text]).unwrap().subject.position, "XOX|OXO", "{text:?}");
    }
    let empty = solve(&bundled("cram", &[("rows", "0")]).unwrap(), &[]).unwrap();
    assert_eq!((empty.can_win, empty.can_lose), (Some(Some(false)), Some(Some(true))));
}

#[test]
fn a_wrong_position_is_refused_with_its_cause() {
    let game = bundled("clobber", &[]).unwrap();
    for (text, says) in [
        ("XOX|OX", "row 2 has 2 cells"),
        ("xoxo", "did you mean `X`"),
        ("XO/OX", "`|` ends a row"),
        ("X?", "exactly"),
        ("XO*", "exactly"),
        ("(XO", "never closed"),
        ("X{2", "never closed"),
        ("{2}", "nothing to repeat"),
        ("X{-1}", "-1 times"),
        ("X{n}", "`n`"),
        ("X{257}", "256 cells"),
        ("((X{99}){99}){10**17}", "256 cells"),
    ] {
        assert_says(solve(&game, &[text]), &[says]);
    }
    assert_says(bundled("cram", &[("rows", "-1")]), &["negative", "size: ("]);
    assert_says(bundled("cram", &[("rows", "2**62"), ("cols", "4")]), &["256 cells"]);
}

#[test]
fn a_wrong_move_is_refused_at_its_place() {
    for (fields, says) in [
        (r#"from: "..", to: "X""#, "differ in shape"),
        (r#"from: "..|..", to: "XXXX""#, "rows of 2 and 2 cells"),
        (r#"from: ".*X", to: "XX""#, "besides stars"),
        (r#"from: "", to: """#, "empty"),
        (r#"from: ".", to: "[XO]""#, "exactly"),
        (r#"from: ".", to: "$""#, "cannot remove"),
        (r#"from: "[]", to: "X""#, "no symbol"),
        (r#"from: ".*|.", to: "X*|X""#, "one row"),
        (r#"from: "(.*)*", to: "X""#, "plain cells"),
        (r#"from: ".|.", to: "X|X", along: [All]"#, "diagonally"),
        (r#"from: ".", to: "X", along: []"#, "no direction"),
        (r#"from: ".", to: "X", along: [Up]"#, "Orthogonal"),
        (r#"from: ".", to: "X", then: (by: Left, from: "X", to: ".")"#, "by"),
    ] {
        assert_says(
            load(&format!(r#"Board(start: "...", moves: [({fields})])"#)),
            &[says, "test.ron:1:"],
        );
    }
    let stars = load(r#"Board(start: ".{256}", moves: [(from: ".*X*.*X*.", to: ".*X*.*X*X")])"#);
    assert_says(solve(&stars.unwrap(), &[]), &["fewer stars"]);
}
