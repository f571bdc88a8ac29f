//! Saved censuses: what is refused, what is resumed, and what earlier releases wrote.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use bouton::study::{self, Files, Question};
use bouton::{Budget, Definition, Play};
use serde_json::{Value, json};

use crate::cli::{assert_fails, command};
use crate::plain_census::Plainly;
use crate::support::{assert_says, bundled};

const FOUR: &str = "census connect-four --set cols=5";

fn run(folder: &Path, line: &str) -> Output {
    command(folder, line).output().unwrap()
}

#[track_caller]
fn answer(folder: &Path, line: &str) -> Value {
    let output = run(folder, &format!("{line} --json"));
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Each was saved from the definition beside it. Neither may ever change.
#[test]
fn databases_of_version_1_open_whole() {
    let (folder, budget) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/version-1"), Budget::default());
    let databases = names(&folder).into_iter().map(|it| folder.join(it));
    let databases: Vec<_> = databases.filter(|it| it.extension().unwrap() == "db").collect();
    assert_eq!(databases.len(), 10);
    for database in databases {
        let game = Definition::open(database.with_extension("ron"), &budget)
            .unwrap()
            .load(&budget)
            .unwrap();
        let at = if database.ends_with("sum.db") {
            vec!["4".to_owned(), "2 3".to_owned()]
        } else {
            Vec::new()
        };
        let all = game.run(&at, Plainly(bouton::Player::Left, Play::Normal)).unwrap().unwrap();
        for (position, first, solved) in all.iter().step_by(all.len() / 60 + 1) {
            let question =
                Question { at: vec![position.clone()], first: *first, ..Question::default() };
            let answer =
                study::look_up(&game, &question, &database, &budget).unwrap().normal.unwrap();
            let number = answer.remoteness.map(u64::cast_signed).or(answer.margin);
            assert_eq!((answer.result, number), *solved, "{position} in {}", database.display());
        }
    }
}

#[test]
fn every_cut_and_every_altered_byte_is_refused_by_name() {
    let (folder, budget, game) =
        (tempfile::tempdir().unwrap(), Budget::default(), bundled("nim", &[]).unwrap());
    let (path, question) = (folder.path().join("nim.db"), Question::default());
    study::census(
        &game,
        &question,
        &Files { save: Some(path.clone()), ..Files::default() },
        &budget,
    )
    .unwrap();
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut altered = whole.clone();
        altered[at] ^= 1 << (at % 8);
        for bytes in [&whole[..at], &altered, &[&whole, &whole[at..]].concat()] {
            fs::write(&path, bytes).unwrap();
            assert_says(study::look_up(&game, &question, &path, &budget), &["nim.db"]);
        }
    }
}

#[test]
fn a_database_answers_only_for_what_made_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    answer(folder, "census tic-tac-toe --save t.db");
    let found = answer(folder, "solve tic-tac-toe --set k=3 --db t.db --at 'XO.|...|...'");
    assert_eq!((&found["normal"]["remoteness"], found.get("misere")), (&json!(5), None));
    for (line, says) in [
        ("solve tic-tac-toe --set k=2", "with rows=3, cols=3, k=3"),
        ("solve notakto", "not `Notakto"),
        ("solve tic-tac-toe --play misere", "is of normal play"),
        ("solve tic-tac-toe --at 'X..|...|...'", "--first right"),
        ("solve tic-tac-toe --at 'O..|..O|...'", "does not have"),
        ("solve tic-tac-toe --at '..|..'", "does not have"),
        ("solve tic-tac-toe --at '...|...|..Q'", "`Q`"),
    ] {
        assert_fails(&run(folder, &format!("{line} --db t.db")), 2, says);
    }
    answer(folder, "census wythoff --save w.db");
    assert_fails(&run(folder, "solve wythoff --db w.db --at 'a = 900; b = 1'"), 2, "does not have");

    fs::write(folder.join("words"), "cat\ncow\n").unwrap();
    answer(folder, "census trie --set file=words --save words.db");
    fs::write(folder.join("moved"), "cat\r\ncow\r\n").unwrap();
    answer(folder, "solve trie --set file=moved --db words.db");
    fs::write(folder.join("words"), "cat\ncows\n").unwrap();
    assert_fails(&run(folder, "solve trie --set file=words --db words.db"), 2, "other files");
}

#[test]
fn no_other_file_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["thesis", "notes.journal", "plan.draft"] {
        fs::write(folder.join(name), "precious").unwrap();
        assert_fails(
            &run(folder, &format!("census nim --save {}", name.split('.').next().unwrap())),
            2,
            "--force",
        );
        assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), "precious");
    }
    answer(folder, "census nim --save thesis --force");
    let saved = fs::read(folder.join("thesis")).unwrap();
    for other in ["nim --play misere", "nim --at 7", "kayles"] {
        assert_fails(&run(folder, &format!("census {other} --save thesis")), 2, "--force");
    }
    assert_fails(&run(folder, "census nim --list thesis"), 2, "database");
    assert_fails(&run(folder, "census nim --list notes.journal"), 2, "is not a list");
    assert_fails(&run(folder, "census nim --save x --list x.journal --force"), 2, "database");
    assert!(!run(folder, "census nim --save x.svg --plot x.svg").status.success());
    answer(folder, "solve nim --db x.svg");
    assert_fails(&run(folder, "census nim --save new --list ./new"), 2, "both");
    assert_fails(&run(folder, "census nim --save . --force"), 2, "not a file");
    assert_fails(&run(folder, "census nim --save no/such"), 2, "cannot write");
    assert_eq!(fs::read(folder.join("thesis")).unwrap(), saved);
    assert!(!folder.join("thesis.journal").exists());
}

#[test]
fn a_list_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let rules = r#"Game(name: "<b>", rules: Graph(start: "=1+1", edges: [("=1+1", "a,\"b")]))"#;
    fs::write(folder.path().join("g.ron"), rules).unwrap();
    answer(folder.path(), "census g.ron --list g.csv --plot g.svg");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("g.csv"), "position,result,remoteness\n'=1+1,win,1\n\"a,\"\"b\",lose,0\n");
    assert!(read("g.svg").contains("&lt;b&gt;") && !read("g.svg").contains("<b>"));
}

#[test]
fn a_run_that_is_killed_at_random_moments_ends_the_same() {
    let mut dice = fastrand::Rng::with_seed(455);
    for line in [
        FOUR,
        "census dodgem --set n=4",
        "census kalah --set pits=4",
        "census wythoff --set a=200 --set b=200",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (folder, began) = (folder.path(), Instant::now());
        let expected = answer(folder, &format!("{line} --save whole"));
        let (line, mut longest) = (format!("{line} --save killed"), began.elapsed() / 5);
        while !folder.join("killed").exists() {
            let mut child = command(folder, &line).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(longest.mul_f64(dice.f64()));
            child.kill().unwrap();
            assert!(child.wait().unwrap().code().is_none_or(|status| status == 0));
            longest += Duration::from_millis(10);
            // A power cut may also leave the journal short.
            if let Ok(file) = fs::File::options().write(true).open(folder.join("killed.journal")) {
                file.set_len(file.metadata().unwrap().len().saturating_sub(dice.u64(..40)))
                    .unwrap();
            }
        }
        let mut resumed = answer(folder, &line);
        assert_eq!(names(folder), ["killed", "whole"]);
        // Which of the longest games is shown depends on the packing that the run has learned.
        resumed["longest"] = expected["longest"].clone();
        assert_eq!(resumed, expected);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_finished_layer() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let script = format!("trap '' XFSZ; ulimit -f 1000; exec \"$0\" {FOUR} --save full");
    let mut limited = Command::new("sh");
    limited.args(["-c", &script, env!("CARGO_BIN_EXE_bouton")]).current_dir(folder);
    assert_fails(&limited.output().unwrap(), 3, "run the same command again");
    assert_eq!(names(folder), ["full.journal"]);
    let journal = fs::read(folder.join("full.journal")).unwrap();
    assert_fails(&run(folder, "census nim --save full"), 2, "is of `Connect Four");
    fs::write(
        folder.join("slip.ron"),
        r#"Game(name: "", rules: Custom(start: "n = 1", moves: [(do: "n = 1 // (n - 1)")]))"#,
    )
    .unwrap();
    assert_fails(&run(folder, "census slip.ron --save full"), 2, "zero");
    assert!(fs::read(folder.join("full.journal")).unwrap() == journal);

    // The link outlasts the run, and shows that the journal was added to and not begun again.
    fs::hard_link(folder.join("full.journal"), folder.join("link")).unwrap();
    assert_eq!(answer(folder, &format!("{FOUR} --save full --threads 1"))["draws"], 1_303_636);
    assert!(fs::read(folder.join("link")).unwrap().starts_with(&journal[..journal.len() / 3]));
    answer(folder, &format!("{FOUR} --save whole --threads 3"));
    assert!(fs::read(folder.join("full")).unwrap() == fs::read(folder.join("whole")).unwrap());
}

/// The greatest resident size that was seen while it ran, in KiB.
#[cfg(target_os = "linux")]
fn with_peak(folder: &Path, line: &str) -> (Output, u64) {
    let mut child =
        command(folder, line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let mark = status.split_whitespace().skip_while(|&it| it != "VmHWM:").nth(1);
        peak = mark.map_or(peak, |it| it.parse().unwrap());
        std::thread::sleep(Duration::from_millis(2));
    }
    (child.wait_with_output().unwrap(), peak)
}

#[cfg(target_os = "linux")]
#[test]
fn layers_that_do_not_fit_go_to_disk_or_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let limit = with_peak(folder.path(), "census hex --set cols=4 --threads 2").1 + (24 << 10);
    let line = format!("census hex --set rows=4 --set cols=4 --json --threads 2 --memory {limit}K");
    let (tight, peak) = with_peak(folder.path(), &line);
    assert!(tight.status.success() && peak <= limit, "{peak} of {limit}: {tight:?}");
    let found: Value = serde_json::from_slice(&tight.stdout).unwrap();
    assert_eq!([&found["wins"], &found["losses"], &found["remoteness"]], [5_896_679, 3_489_556, 9]);

    // Near the least that works, memory runs out at every sort of moment.
    let least = with_peak(folder.path(), "census connect-four --threads 2").1;
    for limit in (least + 4096..least + 14_000).step_by(1024) {
        let output = run(folder.path(), &format!("{FOUR} --json --threads 2 --memory {limit}K"));
        let is_right = String::from_utf8_lossy(&output.stdout)
            .contains(r#""positions":3945711,"wins":1390516"#);
        assert!(is_right || output.status.code() == Some(3), "{output:?}");
    }

    let (refused, peak) =
        with_peak(folder.path(), &format!("census dodgem --set n=5 --threads 2 --memory {limit}K"));
    assert_fails(&refused, 3, "the census needs");
    assert!(peak <= limit);
}
