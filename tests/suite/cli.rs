//! The command: its JSON, its exit statuses, and how it stops.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

pub(crate) fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bouton"));
    command.args(shlex::split(line).unwrap()).current_dir(folder);
    command
}

/// Runs away from the checkout, as an installed program does.
fn run(line: &str) -> Output {
    command(&std::env::temp_dir(), line).output().unwrap()
}

fn answer(line: &str) -> Value {
    serde_json::from_slice(&run(&format!("{line} --json")).stdout).unwrap()
}

#[track_caller]
pub(crate) fn assert_fails(output: &Output, status: i32, says: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), &b""[..]), "{stderr}");
    assert!(stderr.contains(says), "{stderr}");
}

#[test]
fn json_has_the_documented_keys() {
    let best = json!({"result": "win", "best": {"move": "take 2 from 3", "to": "1 4 5"}});
    let expected = json!({
        "game": "Nim", "position": "3 4 5", "impartial": true, "first": "left",
        "can_win": true, "can_lose": true, "case": "controls", "normal": best, "misere": best,
    });
    assert_eq!(answer("solve nim"), expected);
    let misere = answer("solve nim --at 1 --play misere --moves");
    assert_eq!(misere["moves"], json!([{"move": "take 1 from 1", "to": "0", "misere": "lose"}]));
    assert_eq!((misere.get("can_win"), misere.get("normal")), (None, None));
    assert_eq!(answer("solve nim --at 0")["normal"], json!({"result": "lose", "best": null}));
    assert_eq!(answer("value nim --at 1 --at 2")["value"], "*3");
    assert_eq!(answer("solve ghost")["words"], json!({"read": 9, "kept": 8}));
    assert_eq!(answer("check nim")["ok"], true);
    assert_eq!(
        answer("list")["games"].as_array().unwrap().len(),
        bouton::Definition::bundled().count()
    );
}

#[test]
fn matches_take_every_option() {
    let most = answer("match nim --at 1 --rounds 1e18 --next winner --decide most");
    assert_eq!((&most["winner"], &most["margin"]), (&json!("first"), &json!(10_u64.pow(18))));
    let mixed = answer("match trie kayles maze --set n=4 --rounds 10^2 --play normal,misere");
    assert_eq!(mixed["schedule"].as_array().unwrap().len(), 6);
    assert_eq!(mixed["schedule"][1]["position"], "4");
    let lost = answer("match nim --at '2 2' --rounds 1");
    assert_eq!((&lost["first_move"]["to"], &lost["reply"]["to"]), (&json!("1 2"), &json!("1 1")));
}

#[test]
fn judge_prints_one_word() {
    let mut judge = assert_cmd::Command::from_std(command(Path::new("."), "judge"));
    judge.write_stdin("2 3\r\na\r\nB\r\n").assert().success().stdout("First\n");
}

#[test]
fn value_and_calc_have_the_same_keys() {
    let (value, calc) = (answer("value domineering --at '..|..'"), answer("calc -1+1+-1"));
    for (key, expected) in
        [("value", "{1|-1}"), ("class", "N"), ("temperature", "1"), ("mean", "0")]
    {
        assert_eq!([&value[key], &calc[key]], [expected; 2]);
    }
    assert_eq!(
        (calc.get("atomic_weight"), &answer("calc vv*")["atomic_weight"]),
        (None, &json!("-2"))
    );
    assert_eq!(answer("calc '^ <> *'"), json!({"holds": true}));
}

#[test]
fn calc_answers_each_line_of_its_input_up_to_an_error() {
    let mut calc = assert_cmd::Command::from_std(command(Path::new("."), "calc"));
    let run = calc.write_stdin("\u{feff}g = {2|1}\r\n\r\nit + g\r\ng +\r\ng").assert();
    let stderr = run.code(2).stdout("{2|1}\n3\n").get_output().stderr.clone();
    assert!(String::from_utf8(stderr).unwrap().contains("standard input:4:4"));
}

#[test]
fn plots_are_written_in_the_format_that_their_names_say() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| command(folder.path(), line).output().unwrap();
    for (line, file, start) in
        [("value amazons", "a.svg", &b"<svg"[..]), ("calc +-1", "b.PNG", b"\x89PNG")]
    {
        assert!(run(&format!("{line} --plot {file}")).status.success());
        assert!(std::fs::read(folder.path().join(file)).unwrap().starts_with(start));
    }
    assert_fails(&run("value amazons --plot amazons.ron"), 2, ".svg or .png");
    assert_fails(&run("value amazons --plot nowhere/a.svg"), 2, "folder");
    std::fs::create_dir(folder.path().join("folder.svg")).unwrap();
    let blocked = run("calc '*' --plot folder.svg");
    assert!(blocked.status.code() == Some(3) && blocked.stdout.starts_with(b"*\n"));
}

#[test]
fn bad_input_has_status_2() {
    assert_fails(&run("solve nimm"), 2, "did you mean `nim`?");
    assert_fails(&run("solve missing.ron"), 2, "cannot read `missing.ron`");
    assert_fails(&run("solve maze --at attic"), 2, "no vertex `attic`");
    assert_fails(&run("match nim --rounds 0"), 2, "0 rounds");
    assert_fails(&run("match nim --rounds 1e30"), 2, "10^18");
    assert_fails(&run("match nim trie --rounds 2 --set size=1"), 2, "no setting `size`");
    assert_fails(&run("value maze"), 2, "plain");
}

#[test]
fn a_run_that_is_cut_short_prints_no_result() {
    assert_fails(&run("solve dawson --set n=500 --timeout 0.1 --json"), 3, "time limit");
    assert_fails(&run("solve dodgem --set n=7 --memory 60M"), 3, "memory limit");
    assert_fails(&run("value lasker --set n=1000000000 --memory 100M"), 3, "memory limit");
    assert_fails(&run("value wythoff --set a=30000000 --memory 64M"), 3, "memory");
    assert_fails(
        &run("value domineering --set rows=7 --set cols=7 --timeout 0.3"),
        3,
        "time limit",
    );
    assert_fails(&run("calc '^[100000000]' --memory 60M"), 3, "memory limit");
    let switches: Vec<String> = (1..30).map(|it| format!("+-1/{}", 1_u64 << it)).collect();
    assert_fails(&run(&format!("calc {} --memory 60M", switches.concat())), 3, "memory limit");
    assert_fails(&run("value lasker --set n=1000000001"), 3, "past the limit");
}

#[test]
fn a_quotient_that_ends_at_a_limit_is_printed_with_status_3() {
    let output = run("quotient grundy --json");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["complete"]), (Some(3), &false.into()));
    assert!(report["limit"].is_string());
    assert_fails(&run("period cram --vary cols=5..1"), 2, "NAME=A..B");
}

#[test]
fn the_normal_result_is_shown_though_misere_play_is_cut_short() {
    let output = run("solve dawson --set n=500 --timeout 1");
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(printed.contains("normal play   lose") && !printed.contains("misère"), "{printed}");
}

#[test]
fn a_search_goes_on_when_its_memory_is_full() {
    // It visits 2.7 million positions, of 16 bytes each with their results.
    let output = run("solve connect-four --set rows=5 --set cols=6 --play normal --memory 40M");
    assert!(String::from_utf8(output.stdout).unwrap().contains("normal play   draw"));
}

#[test]
fn a_search_of_sums_goes_on_when_its_memory_is_full() {
    let output = run("solve clobber --set rows=1 --set cols=56 --play normal --memory 48M");
    assert!(String::from_utf8(output.stdout).unwrap().contains("normal play   win"));
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    let mut judge = command(Path::new("."), "judge --timeout 0.05");
    let mut judge =
        judge.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open = judge.stdin.take();
    assert_fails(&judge.wait_with_output().unwrap(), 3, "time limit");
}

#[cfg(unix)]
#[test]
fn ctrl_c_has_status_130() {
    let mut judge = command(Path::new("."), "judge");
    let mut judge =
        judge.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the write returns only once the program is under way.
    let mut stdin = judge.stdin.take().unwrap();
    std::io::Write::write_all(&mut stdin, &vec![b'\n'; 4 << 20]).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", judge.id())]).status().unwrap();
    assert_fails(&judge.wait_with_output().unwrap(), 130, "interrupted");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_long_answer() {
    let switches: Vec<String> = (0..27).map(|it| format!("+-{}", 1 << it)).collect();
    let mut calc = command(Path::new("."), &format!("calc {} --json", switches.concat()));
    let mut calc = calc.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(calc.stdout.as_mut().unwrap(), &mut [0; 100]).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", calc.id())]).status().unwrap();
    assert_eq!(calc.wait_with_output().unwrap().status.code(), Some(130));
}

#[test]
fn new_writes_a_working_copy_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| command(folder.path(), line).output().unwrap();
    for name in bouton::Definition::bundled() {
        assert!(run(&format!("new {name} --from {name}")).status.success());
        assert_eq!(run(&format!("solve {name}.ron")).stdout, run(&format!("solve {name}")).stdout);
    }
    assert_fails(&run("new nim.ron --from trie"), 2, "already exists");

    std::fs::create_dir(folder.path().join("lists")).unwrap();
    std::fs::write(folder.path().join("lists/words.txt"), "ab").unwrap();
    let false_claim =
        "Game(name: \"\\u{1b}[2J\", rules: Words(file: \"words.txt\"), known: [(normal: Win)])";
    std::fs::write(folder.path().join("lists/game.ron"), false_claim).unwrap();
    assert!(run("new copy.ron --from lists/game.ron").status.success());
    let check = run("check copy.ron");
    assert_eq!(check.status.code(), Some(1));
    assert!(!check.stdout.contains(&0x1b), "a name must not steer the terminal");
}

#[test]
fn completions_name_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = String::from_utf8(run(&format!("completions {shell}")).stdout).unwrap();
        assert!(script.contains("quotient") && script.contains("no-symmetry"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_does_not_make_a_conjecture_true() {
    for (check, status) in [("grundy == 1", 1), ("grundy <= 8", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let line = format!("table kayles --vary n=1..3000 --check '{check}'");
        assert_eq!(
            command(&std::env::temp_dir(), &line).stdout(writer).status().unwrap().code(),
            Some(status)
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_written_is_told() {
    let full = std::fs::File::create("/dev/full").unwrap();
    assert_fails(
        &command(&std::env::temp_dir(), "--help").stdout(full).output().unwrap(),
        3,
        "cannot write",
    );
}
