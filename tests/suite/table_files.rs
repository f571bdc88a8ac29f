//! `bouton table`: its formats, its files and how it stops.

use std::fs;
use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::cli::{assert_fails, command};

fn run(folder: &Path, line: &str) -> Output {
    command(folder, &format!("table {line}")).output().unwrap()
}

#[track_caller]
fn printed(folder: &Path, line: &str, status: i32) -> String {
    let output = run(folder, line);
    assert_eq!(
        output.status.code(),
        Some(status),
        "{line}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_format_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let rules = r#"Game(name: "<b>", rules: Custom(start: "n = 0", moves: [(name: "=a_,\"%", if: "n", do: "n -= 1")]))"#;
    fs::write(folder.join("g.ron"), rules).unwrap();
    let of =
        |format| printed(folder, &format!("g.ron --vary n=0..1 --show best,can_win {format}"), 0);
    assert_eq!(of("--csv"), "n,best,can_win\n0,,false\n1,\"'=a_,\"\"%\",true\n");
    assert!(of("--latex").contains(
        "can\\_win \\\\\n\\hline\n$0$ &  & false \\\\\n$1$ & \\texttt{=a\\_,\"\\%} & true"
    ));
    let rows = json!([{"n": 0, "best": null, "can_win": false}, {"n": 1, "best": "=a_,\"%", "can_win": true}]);
    assert_eq!(serde_json::from_str::<Value>(&of("--json")).unwrap()["rows"], rows);
    assert_eq!(of("--plot g.svg"), "2 rows.\n");
    assert!(fs::read_to_string(folder.join("g.svg")).unwrap().contains("&lt;b&gt;"));

    assert_eq!(printed(folder, "kayles --vary n=2..4 --show grundy --bfile", 0), "2 2\n3 3\n4 1\n");
    assert_eq!(
        printed(folder, "subtract-a-square --vary n=0..1e1 --where 'not can_win' --bfile", 0),
        "1 0\n2 2\n3 5\n4 7\n5 10\n"
    );
    assert_fails(
        &run(folder, "wythoff --vary a=0..1 --vary b=0..1 --show grundy --bfile"),
        2,
        "one sequence",
    );
    assert_fails(&run(folder, "kayles --vary n=0..3 --show margin --json"), 2, "`score`");
}

#[test]
fn graphs_come_from_a_file_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let line = "node-kayles --vary graph=all.g6 --show grundy --csv";
    for text in ["@\nA?\nA_\nBg\n", "\u{feff}>>graph6<<@\r\nA?\r\n\r\n A_ \r\nBg"] {
        fs::write(folder.path().join("all.g6"), text).unwrap();
        assert_eq!(printed(folder.path(), line, 0), "graph,grundy\n'@,1\nA?,0\nA_,1\nBg,2\n");
    }
    fs::write(folder.path().join("all.g6"), "A_\nB\n").unwrap();
    assert_fails(&run(folder.path(), line), 2, "all.g6:2");
}

#[test]
fn a_million_points_make_a_small_file() {
    let folder = tempfile::tempdir().unwrap();
    for line in ["wythoff --vary a=0..999 --vary b=0..999", "kayles --vary n=1..1e6 --show grundy"]
    {
        assert_eq!(printed(folder.path(), &format!("{line} --plot p.svg"), 0), "1,000,000 rows.\n");
        assert!(fs::metadata(folder.path().join("p.svg")).unwrap().len() < 300_000);
    }
}

#[test]
fn a_row_that_meets_a_limit_has_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        "tic-tac-toe --set cols=9 --set k=5 --vary rows=1..9 --show remoteness --timeout 2 --json";
    let found: Value = serde_json::from_str(&printed(folder.path(), line, 3)).unwrap();
    assert_eq!(found["rows"][0], json!({"rows": 1, "remoteness": null}));
    assert_eq!(found["rows"][8], json!({"rows": 9, "remoteness": null, "unfinished": true}));
    assert_eq!(found["count"], Value::Null);

    let line = "wythoff --vary a=0..1e18 --vary b=a..0 --count --timeout 0.3 --json";
    assert!(printed(folder.path(), line, 3).contains(r#""count":null"#));

    // Later rows are still tried.
    let rules = r#"Game(name: "", params: {"n": 0}, rules: Heaps(code: "0.77", start: ["100000 if n == 1 else 1"]))"#;
    fs::write(folder.path().join("g.ron"), rules).unwrap();
    let csv = printed(folder.path(), "g.ron --vary n=0..2 --show remoteness --csv", 3);
    assert_eq!(csv, "n,remoteness\n0,1\n1,unfinished\n2,1\n");
}

#[test]
fn a_file_survives_kills_and_belongs_to_one_command() {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(455));
    let (folder, began) = (folder.path(), Instant::now());
    let line = "wythoff --vary a=0..300 --vary b=a..300 --show grundy --where 'grundy % 3'";
    let expected = printed(folder, &format!("{line} --json"), 0);
    let (line, longest) = (format!("{line} --out t.json"), began.elapsed());
    for _ in 0..6 {
        let mut child =
            command(folder, &format!("table {line}")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(longest.mul_f64(dice.f64() * 0.7));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    for _ in 0..2 {
        assert!(printed(folder, &line, 0).ends_with("of 45,451 rows.\n"));
        assert!(fs::read_to_string(folder.join("t.json")).unwrap() == expected);
    }
    assert_fails(&run(folder, &line.replace("% 3", "% 4")), 2, "not made by this command");
    fs::write(folder.join("t.json"), expected + "my notes").unwrap();
    assert_fails(&run(folder, &line), 2, "has been changed");
    let nim = "nim --vary a=0..2 --vary b=0..1 --out nim.csv --set";
    printed(folder, &format!("{nim} 'heaps=[a, b]'"), 0);
    assert_fails(&run(folder, &format!("{nim} 'heaps=[a, 2 * b]'")), 2, "not made by this command");
    assert_fails(&run(folder, "kayles --vary n=0..10^6-1"), 2, "10**6");
    fs::write(folder.join("thesis"), "precious").unwrap();
    assert_fails(&run(folder, "kayles --vary n=0..3 --out thesis"), 2, "not made by this command");
    assert_eq!(fs::read_to_string(folder.join("thesis")).unwrap(), "precious");
}
