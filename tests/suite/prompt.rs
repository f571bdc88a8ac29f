//! `play`, from a pipe and at a terminal.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::cli::{assert_fails, command};
use crate::support::eventually;

fn piped(folder: &Path, line: &str, input: &[u8]) -> std::process::Output {
    let mut child = command(folder, line);
    let mut child =
        child.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

fn transcript(line: &str, input: &[u8]) -> String {
    let output = piped(&std::env::temp_dir(), line, input);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn moves_are_read_however_they_were_saved() {
    let line = "play nim --at '1 2'";
    let clean = transcript(line, b"take 1 from 2\n1\n");
    assert!(clean.ends_with("You win the game.\n"), "{clean}");
    let utf16: Vec<u8> =
        "\u{feff}take 1 from 2\r\n1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [&b"\xef\xbb\xbftake 1 from 2\r\n\r\n1"[..], b"take 1 from 2\r1\r", &utf16] {
        assert_eq!(transcript(line, input), clean);
    }
}

#[test]
fn a_slip_is_told_and_an_unfinished_game_has_no_winner() {
    let told = transcript("play nim", b"99\nundo\nhint\n2\nUNDO\n");
    for words in [
        "no move 99",
        "no move to take back",
        "win in 11 moves",
        "Taken back: take 2 from 3",
        "left unfinished",
    ] {
        assert!(told.contains(words), "{told}");
    }
    let record: Value = serde_json::from_str(&transcript("play nim --json", b"2\n")).unwrap();
    assert_eq!((&record["winner"], &record["played"][0]["result"]), (&Value::Null, &Value::Null));
    assert_eq!(
        record["played"][0]["moves"][0],
        json!({"by": "left", "move": "take 2 from 3", "to": "1 4 5"})
    );
}

#[test]
fn the_computer_throws_rounds_to_take_the_match() {
    let record: Value =
        serde_json::from_str(&transcript("play trie --rounds 3 --computer both --json", b""))
            .unwrap();
    assert_eq!(record["winner"], "first");
    assert_eq!(
        record["played"].as_array().unwrap().iter().map(|it| &it["result"]).collect::<Vec<_>>(),
        ["lose", "lose", "win"]
    );
    assert!(transcript("play maze --computer both", b"").contains("drawn"));
}

#[test]
fn a_database_gives_the_convention_and_the_same_play() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| piped(folder.path(), line, b"hint\ngo\nhint\n");
    assert!(run("census connect-four --play misere --save c.db").status.success());
    assert_eq!(run("play connect-four --db c.db"), run("play connect-four --play misere"));
    assert_fails(&run("play nim --db c.db"), 2, "is of `Connect Four");
}

#[test]
fn a_drawing_never_replaces_the_graph_that_it_is_of() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.dot"), "digraph { gate -> truce }").unwrap();
    let output = piped(folder.path(), "graph maze --set file=g.dot --out ./g.dot", b"");
    assert_fails(&output, 2, "the game is read from");
}

/// A tmux server of the test's own.
struct Terminal(tempfile::TempDir);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.0.path().join("socket"))
            .args(arguments);
        String::from_utf8(tmux.env("HOME", self.0.path()).output().unwrap().stdout).unwrap()
    }

    fn running(line: &str) -> Self {
        let terminal = Self(tempfile::tempdir().unwrap());
        let line =
            format!("trap : INT; '{}' {line}; echo status $?; cat", env!("CARGO_BIN_EXE_bouton"));
        terminal.tmux(&["new-session", "-d", "-x", "100", "-y", "300", "sh", "-c", &line]);
        terminal
    }

    #[track_caller]
    fn answers(&self, keys: &[&str], words: &str, last_line: &str) {
        self.tmux(&[&["send-keys"], keys].concat());
        eventually(|| {
            let screen = self.tmux(&["capture-pane", "-p"]);
            let is_there = screen.contains(words)
                && screen.trim_end().lines().last().is_some_and(|it| it.contains(last_line));
            if is_there { Ok(()) } else { Err(screen) }
        });
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_game_is_played_at_a_terminal() {
    let terminal = Terminal::running("play nim --at '1 2'");
    terminal.answers(&[], "● ●", "You>");
    terminal.answers(&["hint", "Enter"], "win in 3 moves", "You>");
    terminal.answers(&["2 from 2", "Enter"], "The computer wins the game.", ">");
    terminal.answers(&["undo", "Enter"], "Taken back", "You>");
    terminal.answers(&["Up", "Up", "Up"], "", "You> hint");
    terminal.answers(&["C-u", "1 from 2", "Enter"], "Computer: take 1 from 1", "You>");
    terminal.answers(&["1", "Enter"], "You win the game.", ">");
    terminal.answers(&["Enter"], "", "status 0");
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_ends_a_long_thought_and_not_the_game() {
    let terminal =
        Terminal::running("play domineering --set rows=11 --set cols=11 --computer first");
    terminal.answers(&[], "", "positions");
    terminal.answers(&["C-c"], "interrupted", "Computer>");
    terminal.answers(&["1", "Enter"], "Computer: fill", "You>");
    terminal.answers(&["C-d"], "left unfinished", "status 0");
}
