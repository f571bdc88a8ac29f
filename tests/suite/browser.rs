//! The page of `explore`, in headless Chromium.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use bouton::Definition;
use serde_json::{Value, json};

use crate::server::Explorer;
use crate::support::eventually;

/// A session of `chromedriver`.
struct Browser {
    driver: Child,
    session: String,
    agent: ureq::Agent,
}

impl Browser {
    fn new() -> Self {
        let mut driver =
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|it| Some(it.split_once("successfully on port ")?.1.replace('.', "")))
            .unwrap();
        let agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut browser =
            Self { driver, session: format!("http://127.0.0.1:{port}/session"), agent };
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--window-size=1200,900",
        ];
        // Chromium has no sandbox for root.
        flags.extend(
            (Command::new("id").arg("-u").output().unwrap().stdout == b"0\n")
                .then_some("--no-sandbox"),
        );
        let wanted = json!({"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = browser.call("", &json!({"capabilities": {"alwaysMatch": wanted}})).unwrap();
        browser.session = format!("{}/{}", browser.session, session["sessionId"].as_str().unwrap());
        browser
    }

    fn call(&self, path: &str, body: &Value) -> Result<Value, Value> {
        let request =
            self.agent.post(format!("{}{path}", self.session)).content_type("application/json");
        let text = request.send(body.to_string()).unwrap().body_mut().read_to_string().unwrap();
        let value = serde_json::from_str::<Value>(&text).unwrap()["value"].take();
        if value.get("error").is_some() { Err(value) } else { Ok(value) }
    }

    fn open(&self, url: &str) {
        self.call("/url", &json!({"url": url})).unwrap();
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.call("/execute/sync", &json!({"script": format!("return {expression}"), "args": []}))
            .unwrap()
    }

    fn text(&self, selector: &str) -> String {
        let text = self.evaluate(&format!(
            "[...document.querySelectorAll({selector:?})].map(it => it.textContent).join('|')"
        ));
        text.as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn shows(&self, selector: &str, words: &str) {
        eventually(|| {
            Some(self.text(selector)).filter(|it| !it.contains(words)).map_or(Ok(()), Err)
        });
    }

    /// The page may replace the element meanwhile, so it is tried until it works.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: &Value) {
        eventually(|| {
            let found =
                self.call("/element", &json!({"using": "css selector", "value": selector}))?;
            let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
            self.call(&format!("/element/{element}/{action}"), body).map(drop)
        });
    }

    #[track_caller]
    fn click(&self, selector: &str) {
        self.act(selector, "click", &json!({}));
    }

    #[track_caller]
    fn press(&self, selector: &str, keys: &str) {
        self.act(selector, "value", &json!({"text": keys}));
    }

    #[track_caller]
    fn assert_no_errors(&self) {
        assert_eq!(self.call("/se/log", &json!({"type": "browser"})), Ok(json!([])));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}

const ENTER: &str = "\u{e007}";

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_played_to_its_end_by_mouse_and_keyboard() {
    let (browser, server) = (
        Browser::new(),
        Explorer::new(&std::env::temp_dir(), "domineering --set rows=2 --set cols=3"),
    );
    browser.open(&server.url);
    browser.shows("#verdict", "Left to move wins in 1 move");
    browser.shows("#measures", "2|-1/2");
    eventually(|| {
        (browser.evaluate("document.getElementById('thermograph').naturalWidth") != 0)
            .then_some(())
            .ok_or("no thermograph")
    });
    browser.click("#computer [value=second]");
    browser.click(".target.lose");
    browser.shows("#history", "2. fill");
    browser.click("#undo");
    browser.shows("#history [aria-current]", "start");
    browser.click(".target.win");
    browser.shows("#verdict", "Left has won");

    let link = browser.evaluate("document.getElementById('link').href");
    browser.press("body", "u");
    browser.shows("#verdict", "Left to move wins");
    browser.press("body", "m");
    browser.shows("#moves .lose", "b1");
    browser.press("#fields [name=cols]", &format!("\u{e003}2{ENTER}"));
    browser.shows("#count", "2");
    browser.press("#moves button", &format!("\u{e015}{ENTER}"));
    browser.shows("#history", "1. fill b1 and b2");

    browser.open(link.as_str().unwrap());
    browser.shows("#verdict", "Left has won");
    assert_eq!(browser.evaluate("document.getElementById('position').value"), ".#.|.#.");
    browser.assert_no_errors();
}

#[test]
#[ignore = "needs Chromium"]
fn every_bundled_game_is_shown_and_played_on_a_narrow_screen() {
    let browser = Browser::new();
    let metrics = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    browser
        .call(
            "/goog/cdp/execute",
            &json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics}),
        )
        .unwrap();
    for name in Definition::bundled() {
        let server = Explorer::new(&std::env::temp_dir(), name);
        browser.open(&server.url);
        browser.shows("#moves", "★");
        assert_eq!(
            browser.evaluate("document.querySelectorAll('#scene svg').length > 0"),
            true,
            "{name}"
        );
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth <= innerWidth"),
            true,
            "{name}"
        );
        browser.click("#best");
        browser.shows("#history", "1. ");
        browser.open("about:blank");
    }
    browser.assert_no_errors();
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_follows_its_file_and_keeps_names_as_text() {
    let (browser, folder) = (Browser::new(), tempfile::tempdir().unwrap());
    let name = "<img src=x id=planted>";
    let write = |edges: &str| {
        let text = format!(
            r#"Game(name: "{name}", about: "{name}", rules: Graph(start: "a", edges: [{edges}]))"#
        );
        std::fs::write(folder.path().join("g.ron"), text).unwrap();
    };
    write(&format!(r#"("a", "{name}")"#));
    let server = Explorer::new(folder.path(), "g.ron");
    browser.open(&server.url);
    browser.shows("#moves .win", name);
    browser.shows("h1", name);
    write("oops");
    browser.shows("#error", "g.ron:1");
    write(&format!(r#"("a", "b"), ("b", "{name}")"#));
    browser.shows("#verdict", "loses in 2 moves");
    assert_eq!(
        browser.evaluate(
            "[document.getElementById('planted'), document.getElementById('error').hidden]"
        ),
        json!([null, true])
    );
    browser.assert_no_errors();
}

#[test]
#[ignore = "needs Chromium"]
fn a_link_keeps_the_points_and_the_fields_show_the_settings() {
    let (browser, folder) = (Browser::new(), std::env::temp_dir());
    let [coins, nim] = ["coins-in-a-row --set coins=[5,1]", "nim --set subtract=[1,2]"]
        .map(|it| Explorer::new(&folder, it));
    browser.open(&coins.url);
    browser.click("#moves .win");
    browser.shows("#verdict", "Second to move loses by 4");
    browser.call("/refresh", &json!({})).unwrap();
    browser.shows("#verdict", "Second to move loses by 4");

    browser.open(&nim.url);
    browser.shows("#measures", "*3");
    assert_eq!(browser.evaluate("document.querySelector('[name=subtract]').value"), "[1,2]");
    browser.press("[name=code]", &format!("0.77x{ENTER}"));
    browser.shows("#error", "error");
    browser.press("[name=code]", &format!("\u{e003}{ENTER}"));
    browser.shows("#measures", "*6");
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_solve_is_cancelled_from_the_page() {
    let (browser, server) = (
        Browser::new(),
        Explorer::new(&std::env::temp_dir(), "domineering --set rows=11 --set cols=11"),
    );
    browser.open(&server.url);
    browser.shows("#working:not([hidden])", "positions");
    browser.click("#cancel");
    browser.shows("#stopped:not([hidden])", "stopped");
    assert_eq!(browser.text("#verdict"), "Left to move");
}
