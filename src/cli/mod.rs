//! The command line: arguments in, a report from the library out.

mod check;
mod game;
mod judge;
mod limits;
mod list;
mod matches;
mod new;
mod output;
mod period;
mod progress;
mod quotient;
mod solve;
mod value;

use std::process::ExitCode;

use bouton::{Budget, ErrorKind, Result};
use clap::{Parser, Subcommand};
use output::Output;
use progress::Spinner;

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
    /// The Grundy value of a position, or its misère genus
    Value(value::Arguments),
    /// The period of a game's Grundy values, proved where a theorem applies
    Period(period::Arguments),
    /// The misère quotient of a game of heaps
    Quotient(quotient::Arguments),
    /// The bundled games, with their parameters
    List,
    /// Writes a commented definition to start from
    New(new::Arguments),
    /// Loads definitions, and tests their rules and `known` facts
    Check(check::Arguments),
}

impl Command {
    fn run(self, json: bool, budget: &Budget, spinner: &Spinner) -> Result<Output> {
        match self {
            Self::Solve(arguments) => arguments.run(json, budget, spinner),
            Self::Match(arguments) => arguments.run(json, budget),
            Self::Judge => judge::run(json, budget),
            Self::Value(arguments) => arguments.run(json, budget),
            Self::Period(arguments) => arguments.run(json, budget),
            Self::Quotient(arguments) => arguments.run(json, budget),
            Self::List => list::run(json),
            Self::New(arguments) => arguments.run(json, budget),
            Self::Check(arguments) => arguments.run(json, budget),
        }
    }
}

pub(crate) fn main() -> ExitCode {
    let Arguments { command, json, limits } = Arguments::parse();
    let spinner = Spinner::default();
    let budget = limits.start(&spinner);
    let output = command.run(json, &budget, &spinner);
    spinner.clear();
    ExitCode::from(output.and_then(Output::print).unwrap_or_else(|error| fail(&error)))
}

/// Prints an error, and gives the exit status for it.
fn fail(error: &bouton::Error) -> u8 {
    use std::io::Write;
    // If standard error is closed too, the status is all that can be said.
    let _ = writeln!(std::io::stderr(), "{error}");
    match error.kind() {
        ErrorKind::Breach => EXCEPTION_FOUND,
        ErrorKind::Limit => LIMIT_REACHED,
        ErrorKind::Interrupted => INTERRUPTED,
        _ => BAD_INPUT,
    }
}
