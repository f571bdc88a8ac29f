//! The command line: arguments in, a report from the library out.

mod calc;
mod census;
mod check;
mod completions;
mod explore;
mod game;
mod graph;
mod judge;
mod launcher;
mod limits;
mod list;
mod logbook;
mod matches;
mod new;
mod output;
mod period;
mod picture;
mod play;
mod progress;
mod prompt;
mod quotient;
mod showing;
mod solve;
mod table;
mod value;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;

use clap::{Parser, Subcommand};
use launcher::together;
pub use limits::bytes;
use output::Output;
use progress::Spinner;

use crate::{Budget, ErrorKind, Result};

const EXCEPTION_FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;
const LIMIT_REACHED: u8 = 3;
const INTERRUPTED: u8 = 130;

/// Exact answers for two-player combinatorial games
#[derive(Parser)]
#[command(
    version,
    after_help = "Try `bouton list`, `bouton solve nim` or `bouton match trie --rounds 3`."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of the report
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(flatten)]
    limits: limits::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Who wins, in normal and misère play
    Solve(solve::Arguments),
    /// Who takes a match of many rounds, and how
    Match(matches::Arguments),
    /// Codeforces 455B: reads `n k` and n words from standard input, prints First or Second
    Judge,
    /// Every position that play can reach: results, remoteness, and a database of them
    Census(census::Arguments),
    /// The value of a position: a nimber and genus, or a canonical form and thermograph
    Value(value::Arguments),
    /// Calculates with the values of games, in the notation of CGSuite
    Calc(calc::Arguments),
    /// The period of a game's Grundy values, proved where a theorem applies
    Period(period::Arguments),
    /// The misère quotient of a game of heaps
    Quotient(quotient::Arguments),
    /// Solves a game over ranges of its settings: tables, conjectures and plots
    Table(table::Arguments),
    /// Plays a game or a match against perfect play, with hints and undo
    Play(play::Arguments),
    /// Draws the graph of positions, or the winner's strategy, as DOT or SVG
    Graph(graph::Arguments),
    /// Serves a page on which to play a game and see every result
    Explore(explore::Arguments),
    /// The bundled games, with their parameters
    List,
    /// Writes a commented definition to start from
    New(new::Arguments),
    /// Loads definitions, and tests their rules and `known` facts
    Check(check::Arguments),
    /// Writes a script that completes the commands and options in a shell
    Completions(completions::Arguments),
}

impl Arguments {
    /// Gives the exit status.
    fn run(self) -> Result<u8> {
        let Self { command, json, limits } = self;
        match command {
            Command::Solve(it) => once(limits, |budget, spinner| it.run(json, budget, spinner)),
            Command::Match(it) => once(limits, |budget, _| it.run(json, budget)),
            Command::Judge => once(limits, |budget, _| judge::run(json, budget)),
            Command::Census(it) => {
                together(limits, |cluster, budget, _| it.run(json, cluster, budget))
            }
            Command::Value(it) => once(limits, |budget, _| it.run(json, budget)),
            Command::Calc(it) if it.is_interactive() => it.converse(json, limits),
            Command::Calc(it) => once(limits, |budget, spinner| it.run(json, budget, spinner)),
            Command::Period(it) => once(limits, |budget, _| it.run(json, budget)),
            Command::Quotient(it) => once(limits, |budget, _| it.run(json, budget)),
            Command::Table(it) => {
                together(limits, |cluster, budget, spinner| it.run(json, cluster, budget, spinner))
            }
            Command::Play(it) => it.run(json, limits),
            Command::Graph(it) => once(limits, |budget, spinner| it.run(json, budget, spinner)),
            Command::Explore(it) => it.run(json, limits),
            Command::Completions(it) => once(limits, |_, _| Ok(it.run())),
            Command::List => once(limits, |_, _| list::run(json)),
            Command::New(it) => once(limits, |budget, _| it.run(json, budget)),
            Command::Check(it) => once(limits, |budget, _| it.run(json, budget)),
        }
    }
}

/// Runs the `bouton` command, whose name is the first argument, and gives its exit status.
///
/// It takes over Ctrl-C and standard output, and may end the process.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let status = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.run(),
        Err(slip) if slip.use_stderr() => {
            let _ = slip.print();
            Ok(BAD_INPUT)
        }
        Err(help) => Output::text(move |_| help.print()).print(&Budget::default()),
    };
    status.unwrap_or_else(|error| fail(&error))
}

/// Runs a command that has one answer, and prints that.
fn once(
    limits: limits::Arguments,
    run: impl FnOnce(&Budget, &Spinner) -> Result<Output>,
) -> Result<u8> {
    let spinner = Spinner::default();
    let budget = limits.start(&spinner);
    let output = run(&budget, &spinner);
    spinner.clear();
    output?.print_last(&budget)
}

/// Prints words that are no answer. If standard error is closed, the status is all that can be said.
fn say(words: &impl Display) {
    let _ = writeln!(std::io::stderr(), "{words}");
}

/// Prints an error, and gives the exit status for it.
fn fail(error: &crate::Error) -> u8 {
    say(error);
    match error.kind() {
        ErrorKind::Breach => EXCEPTION_FOUND,
        ErrorKind::Limit => LIMIT_REACHED,
        ErrorKind::Interrupted => INTERRUPTED,
        _ => BAD_INPUT,
    }
}
