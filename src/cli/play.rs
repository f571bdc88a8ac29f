//! `bouton play`.

use std::io::{self, ErrorKind::BrokenPipe, Write};
use std::path::PathBuf;

use super::game::Setup;
use super::matches::{Terms, rounds};
use super::prompt::Prompt;
use super::{Output, fail, limits};
use crate::study::{Analyst, Bout};
use crate::{Budget, Commentary, Error, ErrorKind, Match, Play, Player, Result};

const COMMANDS: &str = "\
A move is its number, its name, or enough words of that to tell it from the others.
  hint    the result of every move, and how soon it comes
  moves   all the moves
  go      lets the computer make this move
  undo    takes back your last move
  quit    leaves
";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Computer {
    First,
    Second,
    Both,
    /// Two people play
    None,
}

#[derive(clap::Args)]
#[command(after_help = COMMANDS)]
pub(super) struct Arguments {
    /// .ron files or names of bundled games, which repeat round by round
    #[arg(required = true, value_name = "GAME")]
    games: Vec<PathBuf>,
    /// The side that the computer takes
    #[arg(long, default_value = "second", ignore_case = true)]
    computer: Computer,
    /// Gives the result of every move at each turn
    #[arg(long)]
    hints: bool,
    /// The number of rounds
    #[arg(long, value_name = "K", default_value = "1", value_parser = rounds, allow_negative_numbers = true)]
    rounds: u64,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    setup: Setup,
    /// Plays the first game from a file that `census --save` has written
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

struct Table {
    bout: Bout,
    commentary: Commentary,
    prompt: Prompt,
    hints: bool,
    /// With JSON on standard output, the talk goes to standard error.
    json: bool,
    has_left: bool,
}

impl Arguments {
    pub(super) fn run(self, json: bool, limits: limits::Arguments) -> Result<u8> {
        let prompt = Prompt::new(limits, "play")?;
        let first = self.setup.first;
        let computer = match self.computer {
            Computer::First => vec![first],
            Computer::Second => vec![first.opponent()],
            Computer::Both => Player::BOTH.to_vec(),
            Computer::None => Vec::new(),
        };
        let bout = prompt.within_limits(|budget, _| self.bout(budget))?;
        let commentary = Commentary { computer };
        let mut table =
            Table { bout, commentary, prompt, hints: self.hints, json, has_left: false };
        table.play()?;
        let record = table.bout.record().clone();
        table
            .prompt
            .within_limits(|budget, _| Output::either(record, |_, _| Ok(()), json).print(budget))
    }

    fn bout(&self, budget: &Budget) -> Result<Bout> {
        let games = self.setup.load_all(&self.games, budget)?;
        let mut games: Vec<Analyst> = games.iter().map(|it| Analyst::new(it, budget)).collect();
        if let Some(database) = &self.db {
            let first = games.remove(0).with_database(database)?;
            games.insert(0, first);
        }
        let plays = self.terms.plays(games[0].stored_play().unwrap_or(Play::Normal));
        let rules: Match = self.terms.rules(self.rounds, self.setup.first);
        Bout::new(games, &self.setup.at, &plays, rules)
    }
}

impl Table {
    fn play(&mut self) -> Result<()> {
        self.tell(&self.commentary.opening(&self.bout))?;
        if self.prompt.is_interactive() && !self.people().is_empty() {
            self.tell("Type a move's number or name, or `hint`, `undo`, `help` or `quit`.\n")?;
        }
        while !self.has_left {
            self.tell(&self.commentary.position(&self.bout))?;
            if self.bout.round().result.is_some() {
                self.tell(&self.commentary.ending(&self.bout))?;
                if self.bout.record().winner.is_none() {
                    self.work(Bout::next_round)?;
                    self.tell(&self.commentary.opening(&self.bout))?;
                } else if self.prompt.is_interactive() && !self.people().is_empty() {
                    self.tell("`undo` takes a move back, and Enter leaves.\n")?;
                    self.linger()?;
                } else {
                    break;
                }
            } else if self.people().contains(&self.bout.view().mover) {
                let listed = if self.hints { self.hint() } else { self.list(false) };
                self.bear(listed)?;
                self.converse()?;
            } else if let moved @ Err(_) = self.go() {
                self.bear(moved)?;
                self.tell("Move for the computer, or type `go` to let it try again.\n")?;
                self.converse()?;
            }
        }
        Ok(())
    }

    /// Reads lines until one changes the position or ends the talk.
    fn converse(&mut self) -> Result<()> {
        while !self.has_left {
            let line = self.read(&self.commentary.prompt(&self.bout))?;
            let line = line.as_deref().unwrap_or("quit").trim();
            let is_a_move = self.bout.view().moves.iter().any(|it| it.made.name == line);
            let has_changed = match if is_a_move { "move" } else { line }.to_lowercase().as_str() {
                "" => Ok(false),
                "quit" | "exit" => {
                    self.tell(&self.commentary.ending(&self.bout))?;
                    self.has_left = true;
                    Ok(true)
                }
                "help" | "?" => self.tell(COMMANDS).map(|()| false),
                "hint" | "hints" => self.hint().map(|()| false),
                "moves" => self.list(true).map(|()| false),
                "go" => self.go().map(|()| true),
                "undo" => self.undo(),
                _ => match self.bout.view().find(line) {
                    Ok(place) => self.make(place).map(|()| true),
                    Err(slip) => self.tell(&format!("{slip}\n")).map(|()| false),
                },
            };
            if self.bear(has_changed)? == Some(true) {
                break;
            }
        }
        Ok(())
    }

    /// After the end, only `undo` goes on.
    fn linger(&mut self) -> Result<()> {
        let is_undo = self.read("> ")?.is_some_and(|it| it.trim().eq_ignore_ascii_case("undo"));
        self.has_left |= !(is_undo && self.undo()?);
        Ok(())
    }

    fn people(&self) -> Vec<Player> {
        Player::BOTH.into_iter().filter(|it| !self.commentary.computer.contains(it)).collect()
    }

    fn list(&mut self, all: bool) -> Result<()> {
        self.tell(&self.commentary.moves(&self.bout, all))
    }

    fn hint(&mut self) -> Result<()> {
        let hints = self.work(Bout::hints)?;
        self.tell(&self.commentary.hints(&self.bout, &hints))
    }

    fn go(&mut self) -> Result<()> {
        let best = self.work(Bout::best)?;
        self.make(best.ok_or_else(|| Error::new(ErrorKind::Breach, "no move keeps the result"))?)
    }

    fn make(&mut self, place: usize) -> Result<()> {
        self.work(|bout| bout.make(place))?;
        self.tell(&self.commentary.turn(&self.bout))
    }

    fn undo(&mut self) -> Result<bool> {
        let people = self.people();
        let undone = self.work(|bout| bout.undo(&people))?;
        let told = undone.as_ref().map(|it| self.commentary.undone(&self.bout, it));
        self.tell(told.as_deref().unwrap_or("There is no move to take back.\n"))?;
        Ok(undone.is_some())
    }

    fn work<T>(&mut self, work: impl FnOnce(&mut Bout) -> Result<T>) -> Result<T> {
        self.prompt.within_limits(|_, _| work(&mut self.bout))
    }

    /// At a terminal, play goes on after an error.
    fn bear<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.prompt.is_interactive() && !self.people().is_empty() => {
                fail(&error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// A line that comes from a pipe is repeated, so that the output reads as the talk would.
    fn read(&mut self, prompt: &str) -> Result<Option<String>> {
        if self.prompt.is_interactive() {
            return self.prompt.read(prompt);
        }
        self.tell(prompt)?;
        let line = self.prompt.read(prompt)?;
        let shown = line.as_deref().unwrap_or_default().replace(char::is_control, " ");
        self.tell(&format!("{shown}\n")).map(|()| line)
    }

    fn tell(&mut self, text: &str) -> Result<()> {
        let out: &mut dyn Write = if self.json { &mut io::stderr() } else { &mut io::stdout() };
        match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() != BrokenPipe => {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("cannot write the game: {error}"),
                ));
            }
            written => self.has_left |= written.is_err(),
        }
        Ok(())
    }
}
