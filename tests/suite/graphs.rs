//! Graphs of positions, strategies and crib sheets.

use std::collections::BTreeSet;
use std::time::Duration;

use bouton::petgraph::algo::is_cyclic_directed;
use bouton::study::{self, Extent, Files, GraphReport, Question};
use bouton::{Budget, Definition, Figure, Loaded, Outcome, Play, Player};
use fastrand::Rng;

use crate::play::{analyst, random_graph};
use crate::support::{assert_says, bundled, define, load};

fn graph(game: &Loaded, play: Option<Play>, extent: Extent) -> bouton::Result<GraphReport> {
    analyst(game, Duration::ZERO).graph(&Question { play, ..Question::default() }, extent)
}

#[test]
fn a_whole_graph_has_the_positions_of_the_census() {
    for name in ["nim", "tic-tac-toe", "maze", "ghost", "kalah", "toads-and-frogs", "mu-torere"] {
        let game = bundled(name, &[]).unwrap();
        let whole =
            graph(&game, None, Extent { symmetry: false, ..Extent::default() }).unwrap().graph;
        let counts =
            study::census(&game, &Question::default(), &Files::default(), &Budget::default())
                .unwrap()
                .counts;
        let wins = whole.node_weights().filter(|it| it.normal == Some(Outcome::Win)).count();
        assert_eq!(
            [whole.node_count() as u64, wins as u64],
            [counts.positions, counts.wins],
            "{name}"
        );
        for node in whole.node_indices().filter(|&it| !whole[it].ended) {
            let is_scored = !whole[node].margins.is_empty();
            assert_eq!(
                whole.edges(node).any(|it| it.weight().winning),
                is_scored || whole[node].normal == Some(Outcome::Win)
            );
        }
    }
    assert_eq!(
        graph(&bundled("tic-tac-toe", &[]).unwrap(), None, Extent::default())
            .unwrap()
            .graph
            .node_count(),
        765
    );
}

#[test]
fn a_strategy_answers_every_move_and_ends() {
    let mut dice = Rng::with_seed(4);
    for case in 0..200 {
        let ((table, game), play) = (random_graph(&mut dice), Play::BOTH[case % 2]);
        let GraphReport { graph, strategist, .. } =
            graph(&game, Some(play), Extent { strategy: true, ..Extent::default() }).unwrap();
        let strategist = strategist.unwrap();
        let result = table.outcome(0, Player::Left, strategist, play);
        assert!(result == Outcome::Draw || result == Outcome::Win && !is_cyclic_directed(&graph));
        for node in graph.node_indices() {
            let (at, Some(mover)) = (graph[node].position[1..].parse().unwrap(), graph[node].mover)
            else {
                continue;
            };
            let kept = table.outcome(at, mover, strategist, play);
            assert!(kept == result || kept == Outcome::Win);
            let options: BTreeSet<usize> =
                table.moves[at][mover as usize].iter().map(|it| it.0).collect();
            let wanted = if graph[node].ended {
                0
            } else if mover == strategist {
                1
            } else {
                options.len()
            };
            assert_eq!(graph.edges(node).count(), wanted);
        }
    }
}

/// The fewest endings that the winner must know, or none if the prefix is not won for them.
fn fewest(words: &[String], prefix: &str, is_winners_turn: bool) -> Option<usize> {
    let longer =
        words.iter().filter(|it| it.starts_with(prefix)).filter_map(|it| it.get(..=prefix.len()));
    let options: Vec<_> = longer
        .collect::<BTreeSet<_>>()
        .iter()
        .map(|it| fewest(words, it, !is_winners_turn))
        .collect();
    if is_winners_turn {
        options.into_iter().flatten().min()
    } else {
        Some(options.into_iter().sum::<Option<usize>>()?.max(1))
    }
}

#[test]
fn a_crib_has_the_fewest_words_that_win() {
    let mut dice = Rng::with_seed(5);
    for _ in 0..100 {
        let words: Vec<String> = (0..25)
            .map(|_| (0..dice.usize(3..7)).map(|_| dice.char('a'..='c')).collect())
            .collect();
        let game = load(&format!("Words(words: {words:?})")).unwrap();
        let crib = analyst(&game, Duration::ZERO).crib(&Question::default()).unwrap().unwrap();
        let known: Vec<String> = crib.lines.iter().flat_map(|it| it.1.clone()).collect();
        assert_eq!(Some(known.len()), fewest(&words, "", crib.opening.is_some()));
        assert!(
            known
                .iter()
                .all(|it| words.contains(it) && (it.len() % 2 == 1) == crib.opening.is_some())
        );
        let drawn =
            graph(&game, None, Extent { strategy: true, ..Extent::default() }).unwrap().graph;
        assert_eq!(
            drawn.node_weights().filter(|it| it.ended && known.contains(&it.position)).count(),
            known.len()
        );
    }
}

#[test]
fn a_graph_that_is_too_large_names_a_depth_that_fits() {
    let (game, extent) =
        (bundled("tic-tac-toe", &[]).unwrap(), Extent { most: Extent::DRAWN, ..Extent::default() });
    assert_says(
        graph(&game, None, extent),
        &["too large to draw", "400 positions", "`--depth 5` fits"],
    );
    let cut = graph(&game, None, Extent { depth: Some(5), ..extent }).unwrap();
    assert!(cut.graph.node_weights().any(|it| it.cut));
}

#[test]
fn every_bundled_game_is_drawn() {
    for name in Definition::bundled() {
        let report = graph(
            &bundled(name, &[]).unwrap(),
            None,
            Extent { depth: Some(2), ..Extent::default() },
        )
        .unwrap();
        let figure = Figure::graph(&report);
        assert!(!figure.svg().contains("NaN"), "{name}");
        assert_eq!(
            figure.svg().matches("</path>").count(),
            report.graph.edge_count() + 2,
            "{name}"
        );
    }
}

#[test]
fn names_stay_text_in_dot_and_svg() {
    let name = r#"<script>&lt;\"];x[\\N\u{1b}"#;
    let text =
        format!(r#"Game(name: "{name}", rules: Graph(start: "a", edges: [("a", "{name}")]))"#);
    let report =
        graph(&define(&text).unwrap().load(&Budget::default()).unwrap(), None, Extent::default())
            .unwrap();
    let (dot, figure) = (report.to_string(), Figure::graph(&report));
    assert_eq!(dot.matches(r#"<script>&amp;lt;\"];x[\\N\\u{1b}"#).count(), 3, "{dot}");
    assert!(figure.svg().contains("&lt;script&gt;&amp;lt;") && !figure.svg().contains(['\u{1b}']));
    assert!(!figure.svg().contains("<script"));
}

#[test]
fn a_scoring_game_is_drawn_with_its_points() {
    let game = bundled("coins-in-a-row", &[("coins", "[10, 1]")]).unwrap();
    let dot =
        graph(&game, None, Extent { strategy: true, ..Extent::default() }).unwrap().to_string();
    assert!(
        ["+9", "first coin (+10)", "A best move is bold"].iter().all(|it| dot.contains(it))
            && !dot.contains("draw"),
        "{dot}"
    );
}
