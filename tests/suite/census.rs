//! The census against the definitions.

use std::collections::HashMap;

use bouton::study::{self, CensusReport, Files, Question};
use bouton::{
    Budget, Census, Definition, Ending, ErrorKind, Game, Loaded, Moves, Outcome, Packing, Play,
    Player, Result, Traits,
};
use fastrand::Rng;
use proptest::prelude::*;

use crate::naive::{Code, DECIDED, Table, scoring_tables, tables};
use crate::pictures::{Rules, grid, show};
use crate::plain_census::{self, Plainly, assert_counts, solved};
use crate::support::{assert_says, bundled, load, on_threads, seeded};

/// Writes a number in the first and the last bits of a key, and measures it by tables.
#[derive(Clone, Debug)]
struct Scattered(usize, Vec<Vec<i64>>);

impl Packing for Scattered {
    type Position = usize;

    fn bits(&self) -> usize {
        self.0
    }

    fn pack(&self, &at: &usize, key: &mut [u64]) {
        key[0] = at as u64 / 2;
        key[(self.0 - 1) / 64] |= (at as u64 % 2) << ((self.0 - 1) % 64);
    }

    fn unpack(&self, key: &[u64]) -> usize {
        usize::try_from(key[0] % 8 * 2 + (key[(self.0 - 1) / 64] >> ((self.0 - 1) % 64))).unwrap()
    }

    fn measures(&self) -> usize {
        self.1.len()
    }

    fn measure(&self, which: usize, positions: &[usize], measured: &mut Vec<i64>) {
        measured.extend(positions.iter().map(|&at| self.1[which][at]));
    }
}

fn packings() -> impl Strategy<Value = Scattered> {
    let measure = (
        prop::collection::vec(0..6_i64, 9),
        any::<bool>(),
        prop::sample::select(vec![1, -1, 1 << 60]),
    );
    let measure = measure.prop_map(|(mut values, is_sorted, scale)| {
        is_sorted.then(|| values.sort_unstable());
        values.into_iter().map(|it| it * scale).collect()
    });
    let bits = prop::sample::select(vec![4, 63, 64, 65, 128, 200]);
    (bits, prop::collection::vec(measure, 0..3))
        .prop_map(|(bits, measures)| Scattered(bits, measures))
}

fn any_table() -> impl Strategy<Value = Table> {
    let all = [&DECIDED[..], &[Ending::Unknown]].concat();
    prop_oneof![
        tables(all.clone(), true),
        tables(all, false),
        tables(DECIDED.to_vec(), false),
        scoring_tables()
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_position_has_the_result_of_the_definitions(
        game in any_table(),
        packing in packings(),
        first in prop::sample::select(Player::BOTH.to_vec()),
        play in prop::sample::select(Play::BOTH.to_vec()),
    ) {
        let expected = plain_census::census(&game, (&0, first), play, 18).unwrap();
        let mut census = Census::take(&game, &packing, (&0, first), play, &Budget::default())?;
        let mut listed = HashMap::new();
        census.for_each(|&at, mover, it| {
            assert!(listed.insert((at, mover), solved(it)).is_none());
            Ok(())
        })?;
        prop_assert_eq!(&listed, &expected);
        assert_counts(&census.counts(), &listed.into_values().collect::<Vec<_>>(), "");
        for (at, mover) in (0..9).flat_map(|at| Player::BOTH.map(|mover| (at, mover))) {
            let standing = census.standing(&at, mover)?;
            prop_assert_eq!(standing.map(solved), expected.get(&(at, mover)).copied());
            let has_moves = standing.is_some() && game.ended(at, mover).is_none();
            prop_assert_eq!(census.best(&at, mover)?.is_some(), has_moves);
        }
    }
}

/// Compares the counts, the list and the database of a game, unless it is too large.
#[track_caller]
fn compare(game: &Loaded, question: &Question, about: &str) -> Option<CensusReport> {
    let (budget, folder) = (Budget::default(), tempfile::tempdir().unwrap());
    let expected = game.run(&question.at, Plainly(question.first, question.play?)).ok()??;
    let [save, list] = ["db", "csv"].map(|name| folder.path().join(name));
    let files = Files { save: Some(save.clone()), list: Some(list.clone()), force: false };
    let report = study::census(game, question, &files, &budget).unwrap();
    assert_counts(&report.counts, &expected.iter().map(|it| it.2).collect::<Vec<_>>(), about);

    let row = |(position, mover, (result, number)): &(String, Player, plain_census::Solved)| {
        let mover = (!report.subject.impartial).then(|| mover.to_string().to_lowercase());
        let number = number.map(|it| it.to_string()).unwrap_or_default();
        [position.clone()].into_iter().chain(mover).chain([result.to_string(), number]).collect()
    };
    let mut reader = csv::Reader::from_path(list).unwrap();
    let mut listed: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
    listed.sort();
    assert_eq!(listed, expected.iter().map(row).collect::<Vec<Vec<String>>>(), "{about}");

    let longest =
        expected.iter().filter_map(|it| it.2.1).max().filter(|_| report.start.margin.is_none());
    let played = report.longest.as_ref().filter(|it| it.standing.margin.is_none());
    assert_eq!(played.map(|it| i64::try_from(it.moves.len()).unwrap()), longest, "{about}");

    for (position, first, solved) in expected.iter().step_by(expected.len() / 4 + 1) {
        let question =
            Question { at: vec![position.clone()], first: *first, play: None, moves: true };
        let found = study::look_up(game, &question, &save, &budget)
            .unwrap_or_else(|it| panic!("{it}\n{about}"));
        let answer = found.normal.or(found.misere).unwrap();
        let number = answer.remoteness.map(u64::cast_signed).or(answer.margin);
        assert_eq!((answer.result, number), *solved, "{position} of {about}");
    }
    let files = Files { save: Some(save), ..Files::default() };
    assert_eq!(study::census(game, question, &files, &budget).unwrap(), report, "{about}");
    Some(report)
}

fn question(seed: u64, at: Vec<String>) -> Question {
    let [first, play] = [seed % 2, seed / 2 % 2].map(|it| usize::from(it == 1));
    Question { at, first: Player::BOTH[first], play: Some(Play::BOTH[play]), moves: false }
}

#[test]
fn the_bundled_games_have_the_census_of_the_definitions() {
    let compared = (0..).zip(Definition::bundled()).filter_map(|(seed, name)| {
        compare(&bundled(name, &[]).unwrap(), &question(seed, Vec::new()), name)
    });
    assert!(compared.count() > 35);
    for (name, at) in
        [("kayles", ["4", "2 3"]), ("wythoff", ["a = 2; b = 3"; 2]), ("trie", [""; 2])]
    {
        let game = bundled(name, &[]).unwrap();
        assert!(
            compare(&game, &question(0, at.map(String::from).into()), name).is_some(),
            "{name}"
        );
    }
}

#[test]
fn random_boards_are_counted_as_if_they_had_no_symmetry() {
    let compared = (0..600).filter_map(|seed| {
        let dice = &mut Rng::with_seed(seed);
        let (rules, symbols) =
            (Rules::random(dice), [".", ".", "X", "...#", "..XO"][dice.usize(..5)]);
        let sizes = [[3, 3], [1, 7], [2, 4], [3, 2], [2, 2]];
        let boards = (0..=usize::from(seed % 5 == 0)).map(|_| {
            let size = sizes[dice.usize(..5)];
            grid(dice, size, symbols)
        });
        let boards: Vec<_> = boards.collect();
        let text = rules.text(&boards[0], "XO");
        compare(&load(&text).unwrap(), &question(seed, boards.iter().map(show).collect()), &text)
    });
    assert!(compared.filter(|it| it.counts.positions > 10).count() > 60);
}

#[test]
fn wide_boards_and_random_heaps_keep_their_positions_apart() {
    for side in [6, 8, 9, 13] {
        let rules = format!(
            r###"Board(start: "X .{{{0}}} X (| .{{{side}}}){{{0}}} | X .{{{0}}} X", moves: [
                (from: "X.{{{1}}}", to: "#{{{1}}}O", along: [Diagonal]), (from: "O.", to: "##", along: [Orthogonal])])"###,
            side - 2,
            side / 2 - 1
        );
        assert!(compare(&load(&rules).unwrap(), &question(side, Vec::new()), &rules).is_some());
    }
    let compared = (0..60).filter_map(|seed| {
        let dice = &mut Rng::with_seed(seed);
        let (code, heaps) = (Code::random(dice), [dice.u8(..14), dice.u8(..7)]);
        let rules = format!("Heaps(code: \"{code}\", start: {heaps:?})");
        compare(&load(&rules).ok()?, &question(seed, Vec::new()), &rules)
    });
    assert!(compared.count() > 40);
    let wide = load(
        "Heaps(subtract: [300000000000000000], start: [1000000000000000000, 700000000000000001, 5])",
    );
    assert!(compare(&wide.unwrap(), &question(0, Vec::new()), "wide heaps").is_some());
}

/// Counts up to 30,000, but for one move back that no short game meets.
struct Stairs(Option<(u64, u64)>);

impl Game for Stairs {
    type Position = u64;

    fn moves(&self, &at: &u64, _: Player, moves: &mut Moves<u64>) -> Result<()> {
        moves.extend((at < 30_000).then_some(at + 1))?;
        moves.extend(self.0.filter(|back| back.0 == at).map(|back| back.1))
    }

    fn traits(&self) -> Traits {
        Traits { acyclic: false, ..Traits::NIM_LIKE }
    }
}

/// With so many bits, and perhaps with a false symmetry.
struct Height(usize, bool);

impl Packing for Height {
    type Position = u64;

    fn bits(&self) -> usize {
        self.0
    }

    fn pack(&self, &at: &u64, key: &mut [u64]) {
        key[0] = at;
    }

    fn unpack(&self, key: &[u64]) -> u64 {
        key[0]
    }

    fn measures(&self) -> usize {
        1
    }

    fn measure(&self, _: usize, positions: &[u64], measured: &mut Vec<i64>) {
        measured.extend(positions.iter().map(|it| it.cast_signed()));
    }

    fn symmetries(&self) -> usize {
        self.1.into()
    }

    fn reflect(&self, _: usize, positions: &mut [u64]) {
        positions.iter_mut().for_each(|it| *it ^= 1);
    }
}

#[test]
fn long_play_and_a_rank_that_fails_late_are_survived() {
    let take = |game, packing| {
        Census::take(game, packing, (&0, Player::Left), Play::Normal, &on_threads(2))
    };
    let mut straight = take(&Stairs(None), &Height(15, false)).unwrap();
    assert_eq!(
        straight.standing(&0, Player::Left).unwrap().map(solved),
        Some((Outcome::Lose, Some(30_000)))
    );
    let bars = straight.counts().histogram;
    assert_eq!((bars.len(), bars[1].from, bars[1].to, bars[1].wins), (3751, 8, 15, 4));

    // Whoever would lose at 20,000 goes round for ever instead.
    for game in [&Stairs(Some((20_000, 5))), &Stairs(Some((20_000, 20_000)))] {
        let counts = take(game, &Height(15, false)).unwrap().counts();
        assert_eq!((counts.positions, counts.draws), (30_001, 20_001));
    }
    assert_says(take(&Stairs(None), &Height(14, false)), &["`bits` must be enough"]);
    assert_says(take(&Stairs(None), &Height(15, true)), &["changes the start"]);
}

#[test]
fn a_scoring_game_with_a_cycle_is_refused() {
    let game =
        load(r#"Custom(start: "n = 0", moves: [(do: "n = (n + 1) % 5", score: "1")])"#).unwrap();
    let error = study::census(&game, &Question::default(), &Files::default(), &Budget::default());
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Cycle);
}

/// The counts are those of independent solvers.
#[test]
fn larger_games_do_not_depend_on_the_threads() {
    let games = [
        ("connect-four", &[("cols", "5")][..]),
        ("dodgem", &[("n", "4")]),
        ("kalah", &[("seeds", "4")]),
    ];
    let [four, dodgem, _] = games.map(|(name, settings)| {
        let (game, question) = (
            bundled(name, settings).unwrap(),
            Question { play: Some(Play::Normal), ..Question::default() },
        );
        let [one, five] = [1, 5]
            .map(|it| study::census(&game, &question, &Files::default(), &on_threads(it)).unwrap());
        assert_eq!((&one.counts, one.start), (&five.counts, five.start));
        let answer = study::solve(&game, &question, &Budget::default()).unwrap().normal.unwrap();
        assert_eq!((one.start.result, one.start.margin), (answer.result, answer.margin));
        one.counts
    });
    assert_eq!([four.wins, four.losses, four.draws], [1_390_516, 1_251_559, 1_303_636]);
    assert_eq!([dodgem.wins, dodgem.losses, dodgem.draws], [210_883, 149_130, 35_281]);
}
