//! Word lists and graphs as people save them.

use std::collections::BTreeSet;

use bouton::{Budget, Definition, Loaded, Notation, Player, Result, Task, position_graph};
use proptest::prelude::*;

use crate::support::{assert_says, seeded, solve};

/// Loads `rules` from a folder that holds them and one file.
fn load_beside(rules: &str, name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded> {
    let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::default());
    let definition =
        format!("\u{feff}Game( // a comment\rname: \"Test\",\r\nrules: {rules}{name:?}))");
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("game.ron"), definition).unwrap();
    Definition::open(folder.path().join("game.ron"), &budget)?.load(&budget)
}

#[derive(Clone)]
struct Edges;

impl Task for Edges {
    type Output = String;

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<String> {
        let graph = position_graph(game, start, Player::Left, &Budget::default())?;
        let show = |node| game.show(&graph[bouton::petgraph::graph::NodeIndex::new(node)].position);
        let edges = graph.raw_edges().iter();
        let edges =
            edges.map(|it| format!("{}>{}", show(it.source().index()), show(it.target().index())));
        Ok(edges.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(","))
    }
}

fn words(bytes: impl AsRef<[u8]>) -> Result<String> {
    load_beside("Words(file: ", "list.txt", bytes)?.run(&[], Edges)
}

fn graph(name: &str, bytes: impl AsRef<[u8]>) -> Result<String> {
    load_beside("Graph(start: \"a\", file: ", name, bytes)?.run(&[], Edges)
}

#[test]
fn untidy_word_lists_give_the_clean_game() {
    let clean = words("écu\nno\nice cream\n").unwrap();
    for text in [
        "\u{feff}écu\r\nno\r\nice cream",
        "écu\rno\rice cream\r",
        "\n ÉCU\t\n\nNo\u{a0}\nno\n\u{feff}ice cream\n\n",
        "e\u{301}cu\nno\nice cream",
        "sep=,\n“écu”\n„no“\nice cream",
        "#TYPE System.String\n'écu'\n‘no’\n'ice cream'",
        "\"écu\",,\n,,\nno;\n\"ice cream\"",
    ] {
        assert_eq!(words(text).unwrap(), clean, "{text:?}");
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let units = "\u{feff}écu\r\nno\r\nice cream".encode_utf16();
        assert_eq!(words(units.flat_map(to_bytes).collect::<Vec<_>>()).unwrap(), clean);
    }
}

#[test]
fn ambiguous_word_lists_are_refused_with_their_place() {
    assert_says(words(b"ok\nna\xefve"), &["list.txt:2:3", "not UTF-8"]);
    assert_says(words(b"o\0k\0"), &["list.txt:1:2", "not UTF-8"]);
    assert_says(words("ok\nthe,120\n"), &["list.txt:2:1", "more than one word"]);
    assert_says(words("the 120\nof 90\n"), &["list.txt:1:1", "more than one word"]);
    assert_says(words("ok\nb\x1bad"), &["list.txt:2:1", "control character"]);
    assert_says(words("\n\n"), &["no words"]);
    assert_says(words("# my words\nok"), &["list.txt:1:1", "a comment"]);
    assert!(words("'n'\nok").unwrap().contains(">'n'"));
    let filtered = |text| load_beside("Words(only: \"[a-z]+\", file: ", "list.txt", text);
    assert_says(filtered("ABLE\nBAKER"), &["list.txt:1:1", "no word"]);
    assert_says(filtered("word,count\nghost,4\nhost,"), &["more than one word"]);
    assert_says(filtered("the\t120\nof\t90"), &["more than one word"]);
    assert_eq!(solve(&filtered("2,4-d\nok").unwrap(), &[]).unwrap().moves.unwrap().len(), 1);
}

#[test]
fn untidy_edge_lists_give_the_clean_game() {
    for text in [
        "a b\nb c\n",
        "\u{feff}# arrows\r\n\r\na\tb\r\n  b   c # last\r\n",
        "Source,Target\na, b\n,\n\"b\",\"c\",\n",
        "from;to;\ra;b;\rb c;;",
        "a -> b\nb | c",
        "a->b\nb->c",
        "a b {}\nb c {}",
        "Column1,Column2\na,b\nb,c",
        "a b\nb c\t# last, step",
        ",from,to,note\n0,a,b,\n1,b,c,x\n",
        "id,Target,Source\n1,b,a\n2,c,b",
    ] {
        assert_eq!(graph("edges.csv", text).unwrap(), "a>b,b>c", "{text:?}");
    }
    assert_eq!(
        graph("edges.txt", "a,far end\n\"far end\",\"x, \"\"y\"\"\"").unwrap(),
        "a>far end,far end>x, \"y\""
    );
    assert_says(graph("edges.txt", "a b\nb c 0.5"), &["edges.txt:2:1", "found 3"]);
    assert_says(graph("edges.txt", "a b\nc"), &["edges.txt:2:1", "found 1"]);
    assert_says(graph("edges.txt", "a hall\nHall b"), &["edges.txt:2:1", "only in capitals"]);
    for text in [
        "a,“b”\nb,c",
        "a,b c\nb\u{a0}c,d",
        "a,b’s\nb's,c",
        "a --> b\nb --> c",
        "a: b\nb: c",
        "a,\u{a0}\"b\"\nb,c",
    ] {
        assert_says(graph("edges.txt", text), &["edges.txt:", "only in marks or spaces"]);
    }
    assert_eq!(graph("edges.txt", "a a'\na' -1\n-1 1").unwrap(), "-1>1,a'>-1,a>a'");
    for row in ["b c\t5", "b -> c, d", "b ->"] {
        assert_says(graph("edges.txt", format!("a -> b\n{row}")), &["edges.txt:2:1", "two ends"]);
    }
    assert_says(graph("edges.txt", "a \"b"), &["not closed"]);
    assert_says(graph("edges.txt", "x y"), &["game.ron:3:", "no vertex `a`"]);
}

#[test]
fn dot_is_read_as_graphviz_reads_it() {
    for (text, edges) in [
        ("digraph { a -> b -> c }", "a>b,b>c"),
        ("STRICT Graph g { a -- b }", "a>b,b>a"),
        (
            "digraph \"x\" {\r\n# line\r\nrankdir=LR; node [shape=box]\r\n/* a -> z */ a:n -> b:p:s [label=\"]\", x=<<b>]</b>>] // a -> y\r\n}",
            "a>b",
        ),
        ("digraph { a -> {b c} -> subgraph s { d } }", "a>b,a>c,b>d,c>d"),
        ("digraph { a->-1.5; a -> é, \"q\\\"\" + \"r\" }", "a>-1.5,a>q\"r,a>é"),
    ] {
        assert_eq!(graph("g.DOT", text).unwrap(), edges, "{text}");
    }
    assert_says(graph("g.gv", "digraph {\n a -- b }"), &["g.gv:2:4", "wrong kind"]);
    assert_says(graph("g.gv", "digraph { a -> }"), &["g.gv:1:16", "expected a name"]);
    for text in ["digraph { a → b }", "digraph { a -> “b” }", "digraph { a -> b\u{200b} }"] {
        assert_says(graph("g.gv", text), &["g.gv:1:", "expected"]);
    }
    assert_says(graph("g.gv", "digraph { a -> b"), &["ends too soon"]);
    assert_says(graph("g.gv", format!("digraph {}", "{".repeat(100_000))), &["nest deeper"]);
}

#[test]
fn a_custom_game_reads_its_graph_from_any_kind_of_file() {
    let ends = |name: &str, text: &str| {
        let rules =
            "Custom(start: \"ends = [v for edge in edges for v in edge]\", moves: [], graph: ";
        Ok(solve(&load_beside(rules, name, text)?, &[])?.subject.position)
    };
    let paw = "ends = [0, 1, 0, 2, 1, 2, 2, 3]";
    assert_eq!(ends("paw.g6", ">>graph6<<Cx\r\n").unwrap(), paw);
    assert_eq!(ends("paw.dot", "graph { a -- {b c}; b -- c -- d }").unwrap(), paw);
    assert_eq!(ends("paw.txt", "7,1\n1,200").unwrap(), "ends = [7, 1, 1, 200]");
    assert_eq!(ends("paw.txt", "7,1\n1,300").unwrap(), "ends = [0, 1, 1, 2]");
    for heading in ["u,v", "My graph,", "node1,node2"] {
        assert_eq!(
            ends("paw.txt", &format!("{heading}\n7,1\n1,2")).unwrap(),
            "ends = [7, 1, 1, 2]"
        );
    }
    for text in ["(7, 1)\n(1, 2)", "7.0,1.0\n1.0,2.0", "'7','1'", "7,1.0\n1,2"] {
        assert_says(ends("paw.txt", text), &["paw.txt:"]);
    }
    assert_says(ends("paw.g6", "C"), &["paw.g6:1:1", "4 vertices"]);
    assert_says(ends("paw.g6", "Cx\nCx"), &["paw.g6:2:1", "more than one"]);
    assert_says(ends("paw.g6", "0 1"), &["not graph6"]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_graph_file_panics(text in "(a|é|->|--|[{}\\[\\]<>\"\\\\:;,=+#/* \r\n\t.-]){0,20}") {
        for (name, text) in [("g.dot", format!("digraph {{ a {text} }}")), ("g.txt", format!("a b\n{text}"))] {
            if let Err(error) = graph(name, text) {
                prop_assert!(error.to_string().contains(" --> "), "{}", error);
            }
        }
    }
}
