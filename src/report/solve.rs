//! The text of `solve`.

use std::fmt::{self, Display, Formatter};

use super::layout::{case, heading, inert, table, verb};
use crate::base::list;
use crate::game::{Outcome, Play};
use crate::study::{Answer, MoveReport, SolveReport};

impl SolveReport {
    /// The beginning of the report's text: the position and the answers. As a report
    /// [gains answers](crate::study::solve_in_stages), this only grows at its end.
    pub fn opening(&self) -> String {
        let whose = if self.subject.impartial {
            "the player to move".to_owned()
        } else {
            format!("{}, to move", self.first)
        };
        let rows: Vec<String> = self.answers().iter().map(answer_row).collect();
        format!("{}\n\nFor {whose}:\n\n{}", heading(&self.subject), rows.concat())
    }

    /// The rest of the text, after the [`opening`](Self::opening).
    pub fn closing(&self) -> impl Display {
        fmt::from_fn(|f| self.close(f))
    }

    fn answers(&self) -> Vec<(Play, &Answer)> {
        let answers = Play::BOTH.into_iter().zip([&self.normal, &self.misere]);
        answers.filter_map(|(play, answer)| Some((play, answer.as_ref()?))).collect()
    }

    fn close(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let answers = self.answers();
        let mover = if self.subject.impartial {
            "The player to move".to_owned()
        } else {
            self.first.to_string()
        };
        let summary = match (self.case, &answers[..]) {
            (Some(control), _) => case(control),
            (None, [(_, one), (_, other)]) if one.result == other.result => {
                format!("{} in normal and in misère play", verb(one.result))
            }
            _ => list(
                answers
                    .iter()
                    .map(|(play, answer)| format!("{} in {play} play", verb(answer.result))),
            ),
        };
        writeln!(f, "\n{mover} {summary}.")?;

        if let Some(moves) = self.moves.as_ref().filter(|moves| !moves.is_empty()) {
            let plays = answers.iter().map(|(play, _)| play.to_string());
            let header = ["move".to_owned(), "to".to_owned()].into_iter().chain(plays).collect();
            writeln!(f, "\nEvery move, with its result for the player who makes it:\n")?;
            table(f, [header].into_iter().chain(moves.iter().map(move_row)))?;
        }
        Ok(())
    }
}

impl Display for SolveReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.opening(), self.closing())
    }
}

fn answer_row(&(play, answer): &(Play, &Answer)) -> String {
    let margin = answer.margin.filter(|&margin| margin != 0);
    let by = margin.map_or(String::new(), |margin| format!(" by {}", margin.unsigned_abs()));
    let by =
        answer.remoteness.filter(|&moves| moves > 0).map_or(by, |moves| format!(" in {moves}"));
    let how = match &answer.best {
        None => "the game is over".to_owned(),
        Some(_) if answer.result == Outcome::Lose && by.is_empty() => {
            "whatever the move".to_owned()
        }
        Some(best) => best.to_string(),
    };
    format!("  {play} play   {:4}   {how}\n", format!("{}{by}", answer.result))
}

fn move_row(report: &MoveReport) -> Vec<String> {
    let results = [report.normal, report.misere].into_iter().flatten().map(|it| it.to_string());
    [inert(&report.made.name), inert(&report.made.to)].into_iter().chain(results).collect()
}
