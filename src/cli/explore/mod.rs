//! `bouton explore`: a page on loopback, and the answers that it asks for.

mod guard;
mod server;
mod study;
mod turns;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tiny_http::Server;

use super::game::Setup;
use super::{INTERRUPTED, Output, limits};
use study::Study;
use turns::Turns;

use crate::{Error, Play, Result};

const USUAL_PORT: u16 = 4550;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, which is read again whenever it changes, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// The convention at first [default: that of the database, or normal]
    #[arg(long, ignore_case = true)]
    play: Option<Play>,
    /// Answers from a file that `census --save` has written, wherever that has the position
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: 4550, or any that is free]
    #[arg(long)]
    port: Option<u16>,
}

impl Arguments {
    pub(super) fn run(self, json: bool, limits: limits::Arguments) -> Result<u8> {
        let _ = ctrlc::set_handler(|| std::process::exit(INTERRUPTED.into()));
        let (turns, port) = (Turns::new(limits), self.port);
        let study = turns.take(|budget| Study::new(self, budget))?;
        let listen = |port| Server::http((Ipv4Addr::LOCALHOST, port));
        let server = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen);
        let server = server.map_err(|error| {
            Error::input(format!("cannot listen on port {}: {error}", port.unwrap_or(0)))
                .help("give another --port, or leave it out")
        })?;
        let url = format!("http://{}/", server.server_addr());
        let text = format!("Open {url} in a browser. Ctrl-C stops the server.");
        let output =
            Output::either(json!({ "url": url }), move |_, out| writeln!(out, "{text}"), json);
        turns.take(|budget| output.print(budget))?;

        let shared = Arc::new((study, turns));
        for request in server.incoming_requests() {
            let shared = shared.clone();
            // If there is no thread to be had, the request is dropped, and that answers it with an error.
            let _ = std::thread::Builder::new()
                .stack_size(server::STACK)
                .spawn(move || server::answer(request, &shared.0, &shared.1));
        }
        Ok(0)
    }
}
