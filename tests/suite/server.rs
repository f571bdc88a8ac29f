//! The server of `explore`: its answers, and what it refuses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::cli::{assert_fails, command};
use crate::support::eventually;

pub(crate) struct Explorer {
    child: Child,
    pub(crate) url: String,
}

impl Explorer {
    pub(crate) fn new(folder: &Path, line: &str) -> Self {
        let mut child = command(folder, &format!("explore {line} --port 0 --json"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut first = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
        let url =
            serde_json::from_str::<Value>(&first).unwrap()["url"].as_str().unwrap().to_owned();
        Self { child, url }
    }

    fn host(&self) -> &str {
        self.url.trim_start_matches("http://").trim_end_matches('/')
    }

    /// The status and the rest of the response.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(self.host()).unwrap(), String::new());
        write!(stream, "{start} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn ask(&self, start: &str, body: &Value) -> Value {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.host());
        serde_json::from_str(
            self.send(start, &headers, &body.to_string()).1.split_once("\r\n\r\n").unwrap().1,
        )
        .unwrap()
    }
}

impl Drop for Explorer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Explorer::new(&std::env::temp_dir(), "nim");
    let own = server.host();
    assert!(own.starts_with("127.0.0.1:"));
    let status = |start: &str, headers: &[&str]| {
        server.send(start, &(headers.join("\r\n") + "\r\n"), "{}").0
    };
    let (host, json) = (&*format!("Host: {own}"), "Content-Type: application/json");
    for start in ["GET /", "GET /status", "POST /view", "POST /cancel"] {
        assert_eq!(status(start, &[host, json, &format!("Origin: http://{own}")]), 200);
        assert_eq!(status(start, &["Host: localhost:9", json]), 200);
        assert_eq!(status(start, &[json]), 403);
        for name in ["example.test", "127.0.0.1.example.test", "localhost:1@example.test"] {
            assert_eq!(status(start, &[&format!("Host: {name}"), json]), 403);
            assert_eq!(status(start, &[host, &format!("Host: {name}"), json]), 403);
        }
        for origin in [
            "null",
            "http://example.test",
            "http://127.0.0.1:1",
            &format!("http://{own}.example.test"),
        ] {
            assert_eq!(status(start, &[host, json, &format!("Origin: {origin}")]), 403);
        }
    }
    assert_eq!(status("POST /view", &[host, "Content-Type: text/plain"]), 404);
    assert!(server.send("GET /", &format!("{host}\r\n"), "").1.contains("default-src 'none'"));
    assert!(
        server.ask("POST /view", &json!({"at": 5}))["error"]
            .as_str()
            .unwrap()
            .contains("malformed")
    );
}

#[test]
fn no_request_reads_another_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("secret.txt"), "1 2\n").unwrap();
    std::fs::write(folder.path().join("secret.g6"), "A_\n").unwrap();
    let whole = folder.path().join("secret.txt").display().to_string();
    for (game, name) in [("ghost", "file"), ("maze", "file"), ("node-kayles", "graph")] {
        let server = Explorer::new(folder.path(), game);
        for file in ["secret.txt", "secret.g6", "\"secret.txt\"", &whole] {
            let answer = server.ask("POST /view", &json!({"settings": {name: file}}));
            assert!(
                answer["error"].is_string() && answer.get("game").is_none(),
                "{game}: {answer}"
            );
            assert_eq!(server.send(&format!("GET /../{file}"), "Host: localhost\r\n", "").0, 404);
        }
    }
    assert_fails(&command(folder.path(), "explore none.ron").output().unwrap(), 2, "cannot read");
}

#[test]
fn a_long_solve_shows_progress_and_is_cancelled() {
    let server = Explorer::new(&std::env::temp_dir(), "domineering --set rows=11 --set cols=11");
    std::thread::scope(|scope| {
        let asking = scope.spawn(|| server.ask("POST /rate", &json!({})));
        eventually(|| {
            server.ask("GET /status", &json!({}))["progress"]
                .as_str()
                .map(drop)
                .ok_or("no progress")
        });
        server.ask("POST /cancel", &json!({}));
        assert_eq!(asking.join().unwrap()["stopped"], true);
    });
    let rating = server.ask("POST /rate", &json!({"at": "..|.."}));
    assert_eq!((&rating["result"], &rating["remoteness"]), (&json!("win"), &json!(1)));
}

#[test]
fn a_word_list_is_read_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("words.txt");
    std::fs::write(&list, "ab\n").unwrap();
    let server = Explorer::new(folder.path(), "trie --set file=words.txt");
    let before = server.ask("GET /status", &json!({}))["stamp"].clone();
    assert_eq!(server.ask("POST /rate", &json!({}))["result"], "lose");
    std::fs::write(&list, "abc\n").unwrap();
    assert_ne!(server.ask("GET /status", &json!({}))["stamp"], before);
    assert_eq!(server.ask("POST /rate", &json!({}))["result"], "win");
}
