//! The kind `Custom`: whole games against theory and against each other, and what is refused.

use bouton::study::{self, Question};
use bouton::{Budget, ErrorKind, Loaded, Outcome, Play, Result};
use proptest::prelude::*;
use std::fmt::Write;

use crate::support::{assert_says, bundled, define, load, on_threads, seeded, solve};

fn grundy(game: Result<Loaded>) -> u64 {
    study::value(&game.unwrap(), &study::Question::default(), &on_threads(3))
        .unwrap()
        .value
        .grundy()
        .unwrap()
}

fn custom(fields: &str) -> Result<Loaded> {
    load(&format!("Custom({fields})"))
}

/// The first position that a move of these statements leaves.
fn after(fields: &str, statements: &str) -> Result<String> {
    let game = custom(&format!(
        "{fields}, moves: [(name: \"try\", if: \"not done\", do: \"done = 1\n{statements}\")]"
    ))?;
    Ok(solve(&game, &[])?.moves.unwrap().remove(0).made.to)
}

#[test]
fn large_games_get_the_values_of_plain_tables() {
    // Large enough for threads, scans and the optimized code.
    let mut wythoff = vec![[0_u64; 151]; 121];
    for (a, b) in (0..=120).flat_map(|a| (0..=150).map(move |b| (a, b))) {
        let mut seen = [false; 500];
        let options = (0..a)
            .map(|a| (a, b))
            .chain((0..b).map(|b| (a, b)))
            .chain((1..=a.min(b)).map(|k| (a - k, b - k)));
        options.for_each(|(a, b)| seen[usize::try_from(wythoff[a][b]).unwrap()] = true);
        wythoff[a][b] = seen.iter().take_while(|&&it| it).count() as u64;
    }
    assert_eq!(grundy(bundled("wythoff", &[("a", "120"), ("b", "150")])), wythoff[120][150]);

    // Welter's function, as in On Numbers and Games, chapter 13.
    let coins = [3_u64, 14, 27, 41];
    let pairs = coins
        .iter()
        .flat_map(|a| coins.iter().filter(move |b| a < b).map(move |b| (a ^ b) ^ ((a ^ b) - 1)));
    let welter = pairs.chain(coins).fold(0, |sum, term| sum ^ term);
    assert_eq!(grundy(bundled("welter", &[("coins", "{3, 14, 27, 41}")])), welter);

    // Dawson's chess is Node Kayles on a path, here one of three words.
    assert_eq!(
        grundy(bundled("node-kayles", &[("graph", "path(150)")])),
        grundy(bundled("dawson", &[("n", "150")]))
    );
}

#[test]
fn every_packing_of_a_list_gives_one_value() {
    // Sorted lists of this size are numbered; the same board on its side is numbered differently.
    let value = grundy(bundled("chomp", &[("rows", "9"), ("cols", "8")]));
    assert_eq!(value, grundy(bundled("chomp", &[("rows", "8"), ("cols", "9")])));
    let chomp = |start: &str, tidy: &str| {
        let bite = "bar = [min(w, c) if i >= r else w for i, w in enumerate(bar)]";
        custom(&format!(
            "start: \"{start}\", moves: [(for: \"r in range(len(bar)) for c in range(bar[r]) if r + c\", do: \"{bite}; {tidy}\")]"
        ))
    };
    assert_eq!(value, grundy(chomp("bar = [8] * 9", "bar = [w for w in bar if w]")));
    assert_eq!(value, grundy(chomp("bar = [8] * 9; spare = [2 ** 62] * 5", "pass")));
    // Ascending, and then in no order after all.
    let nim = |tidy| {
        custom(&format!(
            "start: \"h = [5] * 11\", moves: [(for: \"i in range(11) for k in range(h[i])\", do: \"h[i] = k; {tidy}\")]"
        ))
    };
    assert_eq!(grundy(nim("h.sort()")), 5);
    assert_eq!(grundy(nim("h.sort(); h[0], h[1] = h[1], h[0]")), 5);
}

#[test]
fn answers_and_best_moves_do_not_depend_on_the_threads() {
    let ring = "start: \"a = 0; b = 300\", moves: [(for: \"k in range(1, 40) if a + k <= 900\", do: \"a += k\"), \
        (if: \"b > 0\", do: \"b -= 1\"), (if: \"a == 5 and b == 0\", do: \"a = 3\")]";
    for game in [
        bundled("chomp", &[("rows", "7"), ("cols", "11")]),
        bundled("sim", &[("n", "6")]),
        bundled("kalah", &[("pits", "4"), ("seeds", "2")]),
        bundled("node-kayles", &[("graph", "grid(4, 6)")]),
        bundled("kayles", &[("n", "42")]),
        custom(ring),
    ] {
        let (game, question) = (game.unwrap(), Question { moves: true, ..Question::default() });
        let reports =
            [1, 2, 5].map(|threads| study::solve(&game, &question, &on_threads(threads)).unwrap());
        assert!(reports.iter().all(|report| *report == reports[0]), "{}", game.name());
    }
}

#[test]
fn positions_outgrow_their_start_in_every_way() {
    let grown = after(
        "start: \"done = 0; n = 0; s = set(); xs = []\"",
        "n = -9223372036854775808; s = {255}; xs = [i * i - 7 for i in range(1000)]",
    );
    let squares: Vec<i64> = (0..1000).map(|i| i * i - 7).collect();
    assert_eq!(
        grown.unwrap(),
        format!("done = 1; n = {}; s = {{255}}; xs = {squares:?}", i64::MIN)
    );
    let wide = "start: \"xs = [0] * 1000; at = 0\", moves: [(for: \"k in (1, 2) if at + k <= 1000\", do: \"at += k; xs[0] = at\")]";
    assert_eq!(grundy(custom(wide)), 1000 % 3);
    let error = after("start: \"done = 0; xs = []\"", "xs = [0] * 100_000").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
}

#[test]
fn lists_keep_pythons_meaning_however_they_are_held() {
    for (statements, expected) in [
        ("g = [[i + 1] for i in range(n)]; e = g; r = 10 * e[0][0] + e[1][0]", 12),
        (
            "g = [[[n]] * (40 - 10 * i) for i in range(n)] + [[]]; z = [7] * (200 * n); r = g[0][30][0] + z[0]",
            12,
        ),
        ("seen = set()\nfor x in (y for y in a if y not in seen):\n  seen.add(x); r += 1", 4),
        ("q = [[n]]\nfor x in q[0]:\n  r += x\n  if x: q[0].append(x - 1)", 15),
        ("b = list(range(n)); c, d = b[:2], b.pop(0); r = 10 * c[0] + c[1]", 1),
        ("a[-1] += a.pop(); r = a[-1]", 10),
        ("r = sum(line[-1] for line in [(0, 1, 2), (2, n)]) + len((1, 2) * n)", 17),
        ("left, right = a[:2], a[2:]; r = len(left)", 2),
        // These leave more garbage than the arena holds.
        ("q = [[i] for i in range(900 * n)]\nwhile q:\n  r += q[0][0]; q = q[1:]", 4500 * 4499 / 2),
        ("r = sum([len([0] * (10_000 * n)) for _ in range(200 * n)]) // 1000", 50_000),
    ] {
        let position =
            after("start: \"done = 0; r = 0; n = 5; a = [3, 1, 4, 1, 5]\"", statements).unwrap();
        assert!(
            position.starts_with(&format!("done = 1; r = {expected};")),
            "{statements}: {position}"
        );
    }
    let table = "define: \"W = [[[i * j + k for k in range(26)] for j in range(26)] for i in range(26)]\", start: \"done = 0; n = 3\"";
    assert_eq!(after(table, "n = W[n][n][n]").unwrap(), "done = 1; n = 12");
    assert_eq!(
        grundy(custom("start: \"n = 5\", moves: [(for: \"left in range(n)\", do: \"n = left\")]")),
        5
    );
}

#[test]
fn a_fault_names_its_move_its_position_and_its_place() {
    for (statements, cause) in [
        ("n *= 2 ** 62", "overflow"),
        ("n = (-9223372036854775807 - 1) // (2 - n)", "overflow"),
        ("n //= n - 3", "division by zero"),
        ("n = xs[n]", "the index 3 is out of range"),
        ("s = {n * 100}", "a set cannot hold 300"),
        ("while n: pass", "steps"),
        ("n = sum(1 for i in range(10 ** 18))", "steps"),
        ("xs = xs * 10 ** 12", "limit of 256 MiB"),
        ("while n: xs += xs", "limit of 256 MiB"),
        ("n = min(xs[n:])", "of nothing"),
        ("n, done, k = xs", "do not unpack"),
        ("if n > 5: k = 1\nn = k", "`k` has no value yet"),
        ("n = half(n)", "`half` ends without `return`"),
    ] {
        let fields = "define: \"def half(n):\\n  if n % 2 == 0: return n // 2\", start: \"done = 0; n = 3; xs = [1, 2]; s = {0}\"";
        assert_says(
            after(fields, statements),
            &[cause, "in `try` at `done = 0; n = 3; xs = [1, 2]; s = {0}`", "test.ron:"],
        );
    }
    let late = "start: \"a = 400; b = 0\", moves: [(name: \"take {k}\", for: \"k in range(1, a + 1)\", do: \"a -= k\"), \
        (name: \"add {k}\", for: \"k in [1]\", if: \"1 // (300 - b) + 1\", do: \"b += k\")]";
    assert_says(
        study::value(&custom(late).unwrap(), &study::Question::default(), &on_threads(2)),
        &["division by zero in `add 1` at", "b = 300"],
    );
}

#[test]
fn python_outside_the_subset_is_named_with_what_to_write() {
    for (statements, says) in [
        ("n = n / 2", "write `//`"),
        ("n = 1e6", "use integers"),
        ("import math", "`import` is not part"),
        ("n = math.gcd(n, 2)", "bare names"),
        ("s = {}", "`set()`"),
        ("n = max(xs, key=abs)", "compare tuples"),
        ("xs.extend(xs)", "`xs += ys`"),
        ("xs[0:1] = []", "a slice"),
        ("del xs[0]", "`xs.pop(i)`"),
        ("n = (lambda: 1)()", "`lambda`"),
        ("if False: n = cuont", "no name `cuont`"),
        ("n = lenn(xs)", "did you mean `len`?"),
        ("n = true", "`True`"),
        ("n == 1", "not used"),
        ("xs = xs.sort()", "has no value"),
        ("if n > 9: n = [n]", "`n` is an integer in one place and a list of integers in another"),
        ("k = 1; k = {1}", "keeps one type"),
        ("n = xs + 1", "`+` does not take a list of integers and an integer"),
        ("n = xs == (1, 2)", "cannot be compared"),
        ("n = again(n)", "calls itself"),
        ("n = (n", "not Python"),
        ("k = sorted([s, s])", "no order"),
        ("for k in (x for x in xs): xs.append(k)", "while this generator runs"),
        ("break", "outside any loop"),
    ] {
        let fields = "define: \"def again(n): return again(n)\", start: \"done = 0; n = 3; xs = [1, 2]; s = {0}\"";
        assert_says(after(fields, statements), &[says, "test.ron:"]);
    }
}

#[test]
fn an_error_points_through_indentation_and_escapes() {
    let text = "Game(name: \"\", rules: Custom(start: \"count = 5\", moves: [(do: \"\n    if count:\\n        count = cuont\n\")]))";
    let error = define(text).unwrap().load(&Budget::default()).err().unwrap();
    let place = error.place().unwrap();
    assert_eq!((place.line, &place.text[place.span.clone()]), (2, "cuont"));
}

#[test]
fn huge_code_is_refused_without_exhausting_the_stack() {
    let fields = "start: \"done = 0; n = 3\"";
    assert_says(after(fields, &format!("n = n{}", " + 1".repeat(100_000))), &["nests deeper"]);
    assert_says(
        after(fields, &format!("n = {}n{}", "(-".repeat(50_000), ")".repeat(50_000))),
        &["nests deeper"],
    );
    assert!(after(fields, &format!("n = n{}", " + 1".repeat(400))).is_ok());
    let mut doubling = String::from("def f0(n): return n % 7");
    (1..40)
        .for_each(|it| write!(doubling, "\ndef f{it}(n): return f{0}(f{0}(n))", it - 1).unwrap());
    assert_says(after(&format!("define: \"{doubling}\", {fields}"), "n = f39(n)"), &["too large"]);
    let nested = format!(
        "t = n{}",
        "\nt0 = (n, n)".to_owned()
            + &(1..60)
                .map(|it| format!("\nt{it} = (t{0}, t{0})", it - 1))
                .collect::<Vec<_>>()
                .concat()
    );
    assert_says(after(fields, &nested), &["too large"]);
}

#[test]
fn fields_that_do_not_go_together_are_refused() {
    for (fields, says) in [
        ("start: \"n = 1\", moves: [(score: 1)], stuck: Draw", "no `ends` or `stuck`"),
        ("start: \"n = 1\", moves: [(again: true)], parts: (do: \"n = 1\")", "plain"),
        ("define: \"n = 1\", start: \"n = 1\", moves: []", "hides"),
        ("start: \"n = [[1]]\", moves: []", "cannot be part of a position"),
        ("start: \"n = 1\\nif n: n = 2\", moves: []", "assignments"),
        ("start: \"n = 1\", moves: [(name: \"{k}\")]", "`k`"),
        ("start: \"n = 1\", moves: [], normalize: \"n = left\"", "`moves` and `ends` only"),
        ("define: \"def f(h): h[0] = 1\", start: \"n = 1\", moves: []", "returns nothing"),
        ("start: \"n = vertices\", moves: []", "needs the field `graph`"),
        ("graph: \"gird(2, 2)\", start: \"n = 1\", moves: []", "did you mean `grid`?"),
        ("graph: \"grid(99, 99)\", start: \"n = 1\", moves: []", "256"),
    ] {
        assert_says(custom(fields), &[says, "test.ron:1:"]);
    }
}

#[test]
fn settings_and_typed_positions_reach_later_assignments() {
    let game = bundled("fibonacci-nim", &[("n", "2 ** 4")]).unwrap();
    assert_eq!(solve(&game, &[]).unwrap().subject.position, "n = 16; limit = 15");
    assert_eq!(solve(&game, &["limit = 99"]).unwrap().subject.position, "n = 16; limit = 16");
    assert_eq!(
        solve(&game, &["n = 300", "n = 3"]).unwrap().subject.position,
        "n = 300; limit = 299 + n = 3; limit = 2"
    );
    assert_says(solve(&game, &["limt = 1"]), &["did you mean `limit`?"]);
    assert_says(solve(&game, &["n = [1]"]), &["expected an integer"]);
    assert_says(solve(&game, &["3 4"]), &["`n = 16; limit = 15`"]);
    let primes = bundled("subtraction", &[("subtract_if", "is_prime(k)")]).unwrap();
    assert_eq!(solve(&primes, &["34"]).unwrap().normal.unwrap().result, Outcome::Lose);
}

#[test]
fn check_shows_the_smallest_false_normalize_or_parts() {
    let breach = |field: &str| {
        let rules = "start: \"h = [9, 9]\", moves: [(for: \"i in range(len(h)) for k in (1, 3, 4) if k <= h[i]\", do: \"h[i] -= k\")]";
        let definition =
            define(&format!("Game(name: \"\", rules: Custom({rules}, {field}))")).unwrap();
        study::check(&definition, &Budget::default()).unwrap().breach
    };
    assert_eq!(
        breach(
            "normalize: \"h = sorted(n % 7 for n in h)\", parts: (for: \"n in h\", do: \"h = [n]\")"
        ),
        None
    );
    let modulo = breach("normalize: \"h = [n % 5 for n in h]\"").unwrap();
    assert!(
        modulo.starts_with("at `h = [5, 0]`, `normalize` gives `h = [0, 0]`")
            || modulo.starts_with("at `h = [0, 5]`"),
        "{modulo}"
    );
    let halves = breach("parts: (for: \"n in h if n != 3\", do: \"h = [n]\")").unwrap();
    assert!(halves.contains("`parts` gives") && halves.contains('3'), "{halves}");
}

#[test]
fn scores_and_extra_turns_are_played_out() {
    let report = study::solve(
        &bundled("coins-in-a-row", &[("coins", "[1, 9, 2]")]).unwrap(),
        &Question { play: Some(Play::Normal), ..Question::default() },
        &Budget::default(),
    );
    assert_eq!(report.unwrap().normal.unwrap().margin, Some(-6));
    let box_of_one =
        solve(&bundled("dots-and-boxes", &[("rows", "1"), ("cols", "1")]).unwrap(), &[]).unwrap();
    assert_eq!(
        [box_of_one.normal, box_of_one.misere].map(|it| it.unwrap().margin),
        [Some(-1), Some(1)]
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Few distances between ends make shifts, and many a table.
    #[test]
    fn graph_functions_match_their_definitions(
        edges in prop_oneof![
            prop::collection::vec((0..200_u32, prop::sample::select(vec![1, 50])).prop_map(|(a, step)| (a, a + step)), 1..150),
            prop::collection::vec((0..20_u32, 0..20_u32), 1..25),
        ],
        directed: bool,
        seed in 1..9_u32,
    ) {
        let define = "
def next_to(seeds, using, both):
    return {v for e in using for u, v in [edges[e], edges[e][::-1]][:1 + both] if u in seeds}
def closure(seeds, within, using, both):
    found = seeds & within
    for _ in range(256):
        found |= next_to(found, using, both) & within
    return found";
        let fields = format!("graph: {edges:?}, directed: {directed}, define: \"{define}\", start: \"done = 0; wrong = []; k = {seed}\"");
        let test = format!("
both, every = {}, set(range(len(edges)))
some, seeds, within = {{e for e in every if (e + k) % 3}}, {{v for v in vertices if v % 9 == k}}, {{v for v in vertices if (v + k) % 7}}
parts = components(within)
same = [
    near(seeds) == next_to(seeds, every, both), near(seeds, some) == next_to(seeds, some, both),
    all(near(v) == next_to({{v}}, every, both) for v in range(k, 256)), not near(-k) | near(999 * k),
    reach(seeds, within) == closure(seeds, within, every, both),
    reach(seeds, within, some) == closure(seeds, within, some, both),
    all(part == closure({{min(part)}}, within, every, 1) for part in parts), sum(len(part) for part in parts) == len(within),
]
wrong = [i for i, it in enumerate(same) if not it]", u8::from(!directed));
        prop_assert_eq!(after(&fields, &test)?, format!("done = 1; wrong = []; k = {seed}"));
    }
}

#[test]
fn named_graphs_have_their_edges_in_order() {
    let edges = |graph: &str| {
        let start = "ends = [v for edge in edges for v in edge]; n = len(vertices)";
        solve(&custom(&format!("graph: \"{graph}\", start: \"{start}\", moves: []")).unwrap(), &[])
            .unwrap()
            .subject
            .position
    };
    assert_eq!(edges("cycle(3)"), "ends = [0, 1, 0, 2, 1, 2]; n = 3");
    assert_eq!(edges("path(1)"), "ends = []; n = 1");
    assert_eq!(edges("bipartite(1, 2)"), "ends = [0, 1, 0, 2]; n = 3");
    assert_eq!(edges("hexgrid(2, 2)"), "ends = [0, 1, 0, 2, 1, 2, 1, 3, 2, 3]; n = 4");
    assert_eq!(edges("petersen(2, 1)"), "ends = [0, 1, 0, 2, 1, 3, 2, 3]; n = 4");
}
