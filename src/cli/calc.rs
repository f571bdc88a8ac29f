//! `bouton calc`.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use super::prompt::Prompt;
use super::showing::Showing;
use super::{Output, Spinner, fail, limits, say};
use crate::study::{CalcReport, Session};
use crate::{Budget, Result, ShortGame, Source, Term};

const NOTATION: &str = "\
Notation:
  3/4  *2  ^  vv*  ^3*2  {2|1}  {3||2|1}  +-1  ^[2]  ^<2>  Tiny(1)
  G + H  G - H  3 * G    == != < <= > >=, and <> for confused with
  g = {2|1}; g + g       a variable; `it` is the last result
  nim(\"1 2\")  domineering(rows=2, cols=5)  game(\"my.ron\", \"POSITION\")";

const WORDS: &str =
    "`help` lists the notation, `whole` writes out a long result, and `quit` leaves.";

#[derive(clap::Args)]
#[command(after_help = help())]
pub(super) struct Arguments {
    /// Such as '{2|1} + ^*'. Without one there is a prompt, or each line of standard input is read
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: Option<String>,
    /// Lets expressions call the game in NAME.ron as NAME("POSITION"); repeatable
    #[arg(long, value_name = "FILE")]
    load: Vec<PathBuf>,
    #[command(flatten)]
    showing: Showing,
}

impl Arguments {
    pub(super) fn is_interactive(&self) -> bool {
        self.expression.is_none() && stdin().is_terminal()
    }

    pub(super) fn run(self, json: bool, budget: &Budget, spinner: &Spinner) -> Result<Output> {
        let mut session = self.session(budget)?;
        if let Some(expression) = &self.expression {
            let term = session.evaluate(&Source::new("EXPR", expression), budget)?;
            let drawn = self.showing.plot(game(&term), None, budget);
            return Ok(self.showing.output(CalcReport::new(term, budget)?, json).along_with(drawn));
        }
        let (script, mut last) = (Source::read("standard input", stdin().lock(), budget)?, None);
        for term in session.lines(&script, budget) {
            let term = term?;
            last = game(&term).or(last);
            let output = brief(term, &self.showing, json, budget)?;
            spinner.suspend(|| output.print(budget))?;
        }
        Ok(Output::text(|_| Ok(())).along_with(self.showing.plot(last, None, budget)))
    }

    /// Answers line after line at a prompt.
    pub(super) fn converse(self, json: bool, limits: limits::Arguments) -> Result<u8> {
        let mut prompt = Prompt::new(limits, "calc")?;
        let mut session = prompt.within_limits(|budget, _| self.session(budget))?;
        say(&format!("Type an expression such as {{2|1}} + ^*.\n{WORDS}"));
        while let Some(mut line) = prompt.read("> ")? {
            let mut showing = self.showing.clone();
            match line.trim().to_lowercase().as_str() {
                "quit" | "exit" => break,
                "help" | "?" => {
                    say(&format!("{}\n\n{WORDS}", help()));
                    continue;
                }
                "whole" => (line, showing.whole) = ("it".to_owned(), true),
                _ => {}
            }
            let source = Source::new("EXPR", line);
            let answered = prompt.within_limits(|budget, spinner| {
                session.lines(&source, budget).try_for_each(|term| {
                    let term = term?;
                    let drawn =
                        game(&term).map_or(Ok(()), |it| showing.plot(Some(it), None, budget));
                    let output = brief(term, &showing, json, budget)?.along_with(drawn);
                    spinner.suspend(|| output.print(budget).map(drop))
                })
            });
            answered.unwrap_or_else(|error| _ = fail(&error));
        }
        Ok(0)
    }

    fn session(&self, budget: &Budget) -> Result<Session> {
        let mut session = Session::default();
        self.load.iter().try_for_each(|file| session.load(file, budget))?;
        Ok(session)
    }
}

/// One answer among many. A game's measures are given only in JSON, or with its thermograph.
fn brief(term: Term, showing: &Showing, json: bool, budget: &Budget) -> Result<Output> {
    match term {
        Term::Game(_) if !json => {
            let is_whole = showing.whole;
            Ok(Output::text(move |out| {
                if is_whole { writeln!(out, "{term:#}") } else { writeln!(out, "{term}") }
            }))
        }
        _ => Ok(showing.output(CalcReport::new(term, budget)?, json)),
    }
}

fn game(term: &Term) -> Option<ShortGame> {
    if let Term::Game(game) | Term::Thermograph(game) = *term { Some(game) } else { None }
}

fn help() -> String {
    let functions: Vec<&str> = Session::functions().collect();
    let lines: Vec<String> = functions.chunks(5).map(|line| line.join("  ")).collect();
    format!(
        "{NOTATION}\n\nFunctions, of games and of numbers (in lower case):\n  {}",
        lines.join("\n  ")
    )
}
