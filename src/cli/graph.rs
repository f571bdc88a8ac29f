//! `bouton graph`.

use std::path::PathBuf;

use serde::Serialize;

use super::game::Setup;
use super::picture::Picture;
use super::{Output, Spinner, say};
use crate::study::{Analyst, Crib, Extent, GraphReport, Question};
use crate::{Budget, Figure, Play, Result};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Dot,
    Svg,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// Solves only this convention [default: both, or normal for a strategy]
    #[arg(long, ignore_case = true)]
    play: Option<Play>,
    /// Goes no further than so many moves
    #[arg(long, value_name = "MOVES")]
    depth: Option<usize>,
    /// Keeps one best move for the winner and all the loser's; a word game gets a crib sheet too
    #[arg(long)]
    strategy: bool,
    /// Keeps mirror images apart
    #[arg(long)]
    no_symmetry: bool,
    /// Writes a .svg, .png or .dot file
    #[arg(long, value_name = "FILE", visible_alias = "plot", value_parser = Picture::or_dot)]
    out: Option<Picture>,
    /// What goes to standard output
    #[arg(long, default_value = "dot", ignore_case = true, conflicts_with_all = ["out", "json"])]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    graph: GraphReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    crib: Option<Crib>,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget, spinner: &Spinner) -> Result<Output> {
        let Self { game, setup, play, depth, strategy, no_symmetry, out, format } = self;
        let mut analyst = Analyst::new(&setup.load(game, budget)?, budget);
        out.iter().try_for_each(|it| it.spare(analyst.game()))?;
        let question = Question { at: setup.at, first: setup.first, play, moves: false };
        let is_drawn = out.as_ref().map_or(format == Format::Svg, |it| !it.is_dot());
        let most = if is_drawn { Extent::DRAWN } else { Extent::LISTED };

        let crib = if strategy { analyst.crib(&question)? } else { None };
        // The crib is worth having even if the graph is too large.
        if let Some(crib) = crib.as_ref().filter(|_| !json).map(ToString::to_string) {
            if out.is_some() {
                spinner.suspend(|| Output::text(move |out| write!(out, "{crib}")).print(budget))?;
            } else {
                spinner.suspend(|| say(&crib.trim_end()));
            }
        }
        let graph =
            analyst.graph(&question, Extent { depth, strategy, symmetry: !no_symmetry, most })?;
        match &out {
            Some(file) if is_drawn => file.write(&Figure::graph(&graph), budget)?,
            Some(file) => file.write_bytes(graph.to_string().as_bytes())?,
            None => {}
        }
        let text = move |Report { graph, crib }: &Report, to: &mut dyn std::io::Write| match out {
            Some(_) => {
                writeln!(to, "{}{}.", if crib.is_some() { "\n" } else { "" }, graph.summary())
            }
            None if is_drawn => write!(to, "{}", Figure::graph(graph).svg()),
            None => write!(to, "{graph}"),
        };
        Ok(Output::either(Report { graph, crib }, text, json))
    }
}
