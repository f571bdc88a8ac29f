//! The text of `graph`: DOT, and the crib sheet.

use std::fmt::{self, Display, Formatter};

use petgraph::dot::{Config, Dot};
use petgraph::graph::EdgeReference;

use super::layout::{inert, position, wrapped};
use crate::base::{count, grouped};
use crate::game::{Outcome, Play, Scene};
use crate::study::{Arrow, Crib, GraphReport, Vertex};
use crate::theory::Control;

/// Graphviz reads no longer string.
const LONGEST_LABEL: usize = 1000;

/// The most words that a line of a crib shows.
const MOST_WORDS: usize = 60;

/// A pale colour for what the mover can force, and that in words.
pub(super) fn tint(vertex: &Vertex) -> (&'static str, &'static str) {
    match (vertex.case, vertex.normal.or(vertex.misere)) {
        _ if let Some(margin) = vertex.margins.first() => match margin {
            1.. => ("#d3e3fb", "gains from there on"),
            0 => ("#e4e4e4", "breaks even"),
            _ => ("#f8d2d2", "falls behind"),
        },
        (Some(Control::Controls), _) => ("#a6dfcb", "can force a win or a loss"),
        (Some(Control::MustWin), _) => ("#b5dcf5", "can force only a win"),
        (Some(Control::MustLose), _) => ("#f9e9a3", "can force only a loss"),
        (Some(Control::IsControlled), _) => ("#f5bfa0", "can force neither"),
        (None, Some(Outcome::Win)) => ("#d3e3fb", "wins"),
        (None, Some(Outcome::Lose)) => ("#f8d2d2", "loses"),
        (None, Some(Outcome::Draw)) => ("#e4e4e4", "draws"),
        (None, _) => ("#ffffff", "has no known result"),
    }
}

/// The mover and their results, for those who cannot tell the colours apart.
pub(super) fn caption(vertex: &Vertex) -> String {
    let results: Vec<String> = if vertex.margins.is_empty() {
        vertex.normal.iter().chain(&vertex.misere).map(Outcome::to_string).collect()
    } else {
        vertex.margins.iter().map(|it| format!("{it:+}")).collect()
    };
    let mover = vertex.mover.map(|it| format!("{it}: ")).unwrap_or_default();
    format!("{mover}{}{}", results.join(" / "), if vertex.cut { " …" } else { "" })
}

/// A move's name, with its points.
pub(super) fn label(Arrow { name, score, .. }: &Arrow) -> String {
    if *score == 0 { name.clone() } else { format!("{name} ({score:+})") }
}

impl GraphReport {
    /// What a bold arrow is.
    pub(super) fn bold(&self) -> &'static str {
        if self.is_scored() { "best move" } else { "winning move" }
    }

    fn is_scored(&self) -> bool {
        self.graph.node_weights().next().is_some_and(|it| !it.margins.is_empty())
    }

    /// What it shows, in a line.
    pub fn summary(&self) -> String {
        let [positions, moves] =
            [self.graph.node_count(), self.graph.edge_count()].map(|it| it as u64);
        let size = format!("{}, {}", count(positions, "position"), count(moves, "move"));
        let start = self.graph.node_weights().next();
        let result = start.and_then(|it| it.normal.or(it.misere));
        let Some(strategist) = self.strategist else {
            let is_both = start.is_some_and(|it| it.normal.is_some() && it.misere.is_some());
            let plays = if is_both { "normal / misère".to_owned() } else { self.play.to_string() };
            let what = if self.is_scored() { "margin from there on" } else { "result" };
            return format!("{size}, with the mover's {what} in {plays} play");
        };
        let who = match (self.subject.impartial, result) {
            (false, _) => strategist.to_string(),
            (true, Some(Outcome::Lose)) => "the second player".to_owned(),
            (true, _) => "the first player".to_owned(),
        };
        let does = match result {
            Some(Outcome::Draw) => "holds the draw",
            Some(Outcome::Unknown) => "plays best",
            _ => "wins",
        };
        format!(
            "How {who} {does}{}: {size}",
            if self.play == Play::Misere { " in misère play" } else { "" }
        )
    }
}

impl Display for GraphReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let vertex = |_, (_, vertex): (_, &Vertex)| {
            let mut lines = match &vertex.scene {
                Scene::Board { .. } => vertex.position.split('|').map(str::to_owned).collect(),
                _ => vec![vertex.position.clone()],
            };
            lines.push(caption(vertex));
            let ((colour, meaning), label) = (tint(vertex), string(&lines));
            let border = match (vertex.ended, vertex.cut) {
                (true, _) => ", peripheries = 2",
                (_, true) => r#", style = "filled,rounded,dashed""#,
                _ => "",
            };
            format!(
                r#"label = {label}, fillcolor = "{colour}", tooltip = "the mover {meaning}"{border} "#
            )
        };
        let arrow = |_, arrow: EdgeReference<'_, Arrow>| {
            let style = if arrow.weight().winning {
                r##", color = "#222222", penwidth = 2.2"##
            } else {
                ""
            };
            format!("label = {}{style} ", string(&[label(arrow.weight())]))
        };
        let title = string(&[
            self.subject.game.clone(),
            self.summary(),
            format!("A {} is bold.", self.bold()),
        ]);
        writeln!(f, "digraph {{\n    graph [ label = {title}, labelloc = t, rankdir = LR ]")?;
        writeln!(f, r#"    node [ shape = box, style = "filled,rounded", fontname = monospace ]"#)?;
        writeln!(f, r##"    edge [ color = "#999999", fontsize = 10 ]"##)?;
        let config = [Config::GraphContentOnly, Config::NodeNoLabel, Config::EdgeNoLabel];
        writeln!(f, "{:?}}}", Dot::with_attr_getters(&self.graph, &config, &arrow, &vertex))
    }
}

/// Lines as one string of DOT, in which neither an escape nor an entity means anything.
fn string(lines: &[String]) -> String {
    let escaped = |line: &String| {
        let line = super::layout::shortened(&inert(line), LONGEST_LABEL);
        line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    format!("\"{}\"", lines.iter().map(escaped).collect::<Vec<_>>().join(r"\n"))
}

impl Display for Crib {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.opening, self.lines.is_empty()) {
            (None, true) => return writeln!(f, "The game is over."),
            (Some(opening), true) => {
                return writeln!(f, "The first player wins at once with {}.", position(opening));
            }
            (Some(opening), false) => {
                write!(f, "The first player wins by opening with {}.", position(opening))?;
            }
            (None, false) => write!(f, "The second player wins.")?,
        }
        writeln!(f, " After each move of the loser, steer for these words:\n")?;
        for (letters, words) in &self.lines {
            let more = words.len().checked_sub(MOST_WORDS + 1);
            let more = more.map(|it| format!("and {} more", grouped(it as u64 + 1)));
            let mut items: Vec<String> =
                words.iter().take(MOST_WORDS).map(|it| inert(it)).chain(more).collect();
            items.iter_mut().take(1).for_each(|it| *it = format!("{}: {it}", inert(letters)));
            wrapped(f, items.iter(), ",")?;
        }
        Ok(())
    }
}
