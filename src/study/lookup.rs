//! Who wins a position, read from a saved census.

use std::path::Path;

use super::{Answer, MoveReport, NamedMove, Question, SolveReport, Subject};
use crate::base::{Budget, Error, ErrorKind, Result, quoted};
use crate::game::{Moves, Notation, Packable, Play, Player};
use crate::rules::{Loaded, Task};
use crate::solve::census::{Census, Database, Origin};
use crate::solve::distinct_moves;

/// Does what [`solve`](super::solve) does from a database that [`census`](super::census) has saved, for the
/// convention of that. The best move also keeps the remoteness.
pub fn look_up(
    game: &Loaded,
    question: &Question,
    database: &Path,
    budget: &Budget,
) -> Result<SolveReport> {
    let database = &open(game, database, question.play, budget)?;
    let plan = database.plan();
    // Read as any position is, so that a slip gets the usual message.
    let shown =
        (question.at != plan.origin.at).then(|| game.run(&question.at, Show)).transpose()?;
    let task = LookUp { loaded: game, question, shown: shown.as_deref(), database, budget };
    game.run_with(&plan.origin.at, &plan.origin.learned, task)
}

/// Opens a database of this game, and of this convention if one is given.
pub(super) fn open(
    game: &Loaded,
    path: &Path,
    play: Option<Play>,
    budget: &Budget,
) -> Result<Database> {
    let database = Database::open(path, false, budget)?;
    let (plan, (title, digest)) = (database.plan(), game.identity()?);
    let wanted = Origin { title, digest, ..Origin::default() };
    plan.check_rules(database.name(), &wanted, play.unwrap_or(plan.play())).map_err(|it| {
        it.help("give the game and the options that made it, and a position with --at")
    })?;
    Ok(database)
}

#[derive(Clone)]
struct Show;

impl Task for Show {
    type Output = String;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<String> {
        Ok(game.show(position))
    }
}

#[derive(Clone)]
struct LookUp<'a> {
    loaded: &'a Loaded,
    question: &'a Question,
    /// The position, unless it is the start of the census.
    shown: Option<&'a str>,
    database: &'a Database,
    budget: &'a Budget,
}

impl Task for LookUp<'_> {
    type Output = SolveReport;

    fn run<G: Notation + Packable>(self, game: &G, start: &G::Position) -> Result<SolveReport> {
        let (first, play, packing) =
            (self.question.first, self.database.plan().play(), game.packing(start)?);
        let mut census = Census::open((game, &packing), start, self.database, self.budget)?;
        let missing = || self.missing(None);
        // What the packing of the census does not hold, the census has not reached.
        let within =
            |error: Error| if error.kind() == ErrorKind::Outgrown { missing() } else { error };
        let position =
            &self.shown.map_or(Ok(start.clone()), |it| game.parse(it)).map_err(|_| missing())?;
        let Some(standing) = census.standing(position, first).map_err(within)? else {
            let other = census.standing(position, first.opponent()).map_err(within)?;
            return Err(self.missing(other.map(|_| first.opponent())));
        };

        let mut report = SolveReport::new(Subject::new(self.loaded, game, position), first);
        let named = |made: &_| NamedMove::new(game, (position, first), made);
        let best = census.best(position, first).map_err(within)?;
        let options =
            distinct_moves(game, (position, first), Moves::new(self.budget)).map_err(within)?.1;
        if best.is_none() && !options.is_empty() {
            return Err(missing());
        }
        let (result, remoteness, margin) = (standing.result, standing.remoteness, standing.margin);
        report.add(play, Answer { result, margin, remoteness, best: best.as_ref().map(named) });
        if self.question.moves {
            let row = |made| {
                let result =
                    census.standing_of(made, first).map_err(within)?.ok_or_else(missing)?.result;
                let [normal, misere] = Play::BOTH.map(|it| (it == play).then_some(result));
                Ok(MoveReport { made: named(made), normal, misere })
            };
            report.moves = Some(options.iter().map(row).collect::<Result<_>>()?);
        }
        Ok(report)
    }
}

impl LookUp<'_> {
    /// The error for a position that the database lacks, or has only with another mover.
    fn missing(&self, other: Option<Player>) -> Error {
        let (name, start) = (self.database.name(), &self.database.plan().origin.position);
        let position = quoted(self.shown.unwrap_or(start));
        match other {
            Some(other) => {
                Error::input(format!("`{name}` has {position} only with {other} to move"))
                    .help(format!("give `--first {}`", other.to_string().to_lowercase()))
            }
            None => Error::input(format!("`{name}` does not have {position}")).help(format!(
                "play does not reach it from {}; solve it without --db",
                quoted(start)
            )),
        }
    }
}
