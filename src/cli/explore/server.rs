//! Requests in, the page's files and JSON out. No part of a request is ever a path on the disk.

use std::io::Read;

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use super::guard::admits;
use super::study::{Asked, Study};
use super::turns::Turns;
use crate::cli::progress::in_words;
use crate::{Error, ErrorKind, Result};

/// As large as the main thread's, on which every other command runs.
pub(super) const STACK: usize = 8 << 20;

const LARGEST_REQUEST: u64 = 4 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const FILES: [(&str, &str, &str); 8] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/page.css", "text/css", include_str!("page/page.css")),
    ("/page.js", "text/javascript", include_str!("page/page.js")),
    ("/dom.js", "text/javascript", include_str!("page/dom.js")),
    ("/panels.js", "text/javascript", include_str!("page/panels.js")),
    ("/scenes.js", "text/javascript", include_str!("page/scenes.js")),
    ("/diagram.js", "text/javascript", include_str!("page/diagram.js")),
    ("/gestures.js", "text/javascript", include_str!("page/gestures.js")),
];

pub(super) fn answer(mut request: Request, study: &Study, turns: &Turns) {
    let (status, kind, body) = route(&mut request, study, turns);
    let headers = [
        ("Content-Type", &*format!("{kind}; charset=utf-8")),
        ("Content-Security-Policy", POLICY),
        ("X-Content-Type-Options", "nosniff"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("Cache-Control", "no-store"),
    ]
    .map(|(name, value)| Header::from_bytes(name, value));
    let response = Response::from_data(body).with_status_code(status);
    // A browser that has gone needs no answer.
    let _ = request.respond(headers.into_iter().flatten().fold(response, Response::with_header));
}

fn route(request: &mut Request, study: &Study, turns: &Turns) -> (u16, &'static str, String) {
    let header = |name: &'static str| -> Vec<&str> {
        request
            .headers()
            .iter()
            .filter(|it| it.field.equiv(name))
            .map(|it| it.value.as_str())
            .collect()
    };
    if !admits(&header("Host"), &header("Origin")) {
        return (
            403,
            "text/plain",
            "Only this page may ask, at 127.0.0.1 or localhost.\n".to_owned(),
        );
    }
    // No form can send this type, and no other site's script without leave.
    let is_json = header("Content-Type").iter().any(|it| it.starts_with("application/json"));
    let path = request.url().split('?').next().unwrap_or_default().to_owned();
    let ask = |request: &mut Request, work: fn(&Study, &Asked, &crate::Budget) -> Result<Value>| {
        let asked = serde_json::from_reader(std::io::BufReader::new(
            request.as_reader().take(LARGEST_REQUEST),
        ));
        let asked =
            asked.map_err(|error| Error::input(format!("the request is malformed: {error}")))?;
        turns.take(|budget| work(study, &asked, budget))
    };
    let answer = match (request.method(), path.as_str()) {
        (Method::Get, "/status") => {
            Ok(json!({ "stamp": study.stamp(), "progress": turns.progress().map(in_words) }))
        }
        (Method::Get | Method::Head, _)
            if let Some(file) = FILES.iter().find(|it| it.0 == path) =>
        {
            return (200, file.1, file.2.to_owned());
        }
        (Method::Post, "/view") if is_json => ask(request, Study::view),
        (Method::Post, "/rate") if is_json => ask(request, Study::rate),
        (Method::Post, "/value") if is_json => ask(request, Study::value),
        (Method::Post, "/cancel") if is_json => Ok(json!({ "cancelled": turns.cancel() })),
        _ => return (404, "text/plain", "There is no such page.\n".to_owned()),
    };
    let body = answer.unwrap_or_else(|error| {
        json!({ "error": error.to_string(), "stopped": error.kind() == ErrorKind::Interrupted })
    });
    (200, "application/json", body.to_string())
}
