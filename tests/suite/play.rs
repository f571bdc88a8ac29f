//! Games in play: the opponent against random moves, and ratings against slow solvers.

use std::time::Duration;

use bouton::study::{self, Analyst, Bout, Question};
use bouton::{
    Budget, Decide, Definition, Effect, Ending, ErrorKind, Loaded, Match, Next, Outcome, Play,
    Player, Traits, Winner,
};
use fastrand::Rng;

use crate::naive::Table;
use crate::support::{assert_says, bundled, load};

/// With no time for a census, and with all that it needs.
const PATIENCES: [Duration; 2] = [Duration::ZERO, Duration::from_mins(1)];

pub(crate) fn analyst(game: &Loaded, patience: Duration) -> Analyst {
    let mut analyst = Analyst::new(game, &Budget::default());
    analyst.set_patience(patience);
    analyst
}

fn asking(at: &str, first: Player, play: Play) -> Question {
    Question { at: vec![at.to_owned()], first, play: Some(play), moves: false }
}

/// Plays to the end, at random for those who are not `perfect`.
fn finish(bout: &mut Bout, perfect: &[Player], dice: &mut Rng) {
    while bout.record().winner.is_none() {
        if bout.round().result.is_some() {
            bout.next_round().unwrap();
        } else if perfect.contains(&bout.view().mover) {
            let best = bout.best().unwrap().unwrap();
            bout.make(best).unwrap();
        } else {
            bout.make(dice.usize(..bout.view().moves.len())).unwrap();
        }
    }
}

/// The positions of a random game, each with its mover.
fn walk(analyst: &mut Analyst, at: &[&str], dice: &mut Rng) -> Vec<(String, Player)> {
    let mut question =
        Question { at: at.iter().map(ToString::to_string).collect(), ..Question::default() };
    let mut line = Vec::new();
    for _ in 0..40 {
        let view = analyst.view(&question).unwrap();
        line.push((view.subject.position, view.mover));
        let Some(choice) = dice.choice(&view.moves) else { break };
        question = asking(&choice.made.to, choice.next(view.mover), Play::Normal);
    }
    line
}

#[test]
fn every_bundled_game_is_won_from_a_won_position() {
    let mut dice = Rng::with_seed(455);
    for name in Definition::bundled() {
        let (game, mut wins) = (bundled(name, &[]).unwrap(), 0);
        let mut scout = analyst(&game, Duration::ZERO);
        for (play, patience) in
            Play::BOTH.into_iter().flat_map(|play| PATIENCES.map(|it| (play, it)))
        {
            let line: Vec<_> = (0..8).flat_map(|_| walk(&mut scout, &[], &mut dice)).collect();
            let won = line.into_iter().find_map(|(at, first)| {
                let report = scout.solve(&asking(&at, first, play)).unwrap();
                let answer = report.normal.or(report.misere).filter(|it| it.best.is_some())?;
                let winner = [(Outcome::Win, first), (Outcome::Lose, first.opponent())];
                Some((at, first, winner.into_iter().find(|it| it.0 == answer.result)?.1))
            });
            let Some((at, first, winner)) = won else { continue };
            let rules = Match { first, ..Match::of(1) };
            let mut bout =
                Bout::new(vec![analyst(&game, patience)], &[at], &[play], rules).unwrap();
            for _ in 0..3 {
                finish(&mut bout, &[winner], &mut dice);
                assert_eq!(bout.round().winner(), Some(winner), "{name}: {:?}", bout.record());
                while bout.undo(&Player::BOTH).unwrap().is_some() {}
                wins += 1;
            }
        }
        assert!(wins > 0, "{name} has no won position");
    }
}

/// A token on a random graph, with cycles and draws, as a table and as a loaded game.
pub(crate) fn random_graph(dice: &mut Rng) -> (Table, Loaded) {
    const SIZE: usize = 8;
    let (mut moves, mut lists) = (vec![[vec![], vec![]]; SIZE], [vec![], vec![], vec![]]);
    let is_acyclic = dice.u8(..3) == 0;
    for arrow in 0..dice.usize(SIZE..22) {
        // Every vertex is named, and reached from an earlier one.
        let to = if arrow < SIZE - 1 { arrow + 1 } else { dice.usize(1..SIZE) };
        let from = dice.usize(..if is_acyclic || arrow < SIZE - 1 { to } else { SIZE });
        let owner = dice.usize(..8).min(2);
        (0..2)
            .filter(|&side| side == owner || owner == 2)
            .for_each(|side| moves[from][side].push((to, Effect::default())));
        lists[owner].push(format!(r#"("v{from}", "v{to}")"#));
    }
    let (mut ends, drawn) = (vec![None; SIZE], dice.usize(1..SIZE));
    ends[drawn] = Some([Ending::Draw, Ending::Draw, Ending::MoverWins][dice.usize(..3)]);
    let [left, right, edges] = lists.map(|it| it.join(", "));
    let rules = format!(
        r#"Graph(start: "v0", edges: [{edges}], left: [{left}], right: [{right}], ends: {{"v{drawn}": {:?}}})"#,
        ends[drawn].unwrap()
    );
    (
        Table { moves, ends, stuck: Ending::MoverLoses, traits: Traits::default() },
        load(&rules).unwrap(),
    )
}

fn wins_within(
    table: &Table,
    (at, mover): (usize, Player),
    (winner, play): (Player, Play),
    moves: u64,
) -> bool {
    let mut options = table.moves[at][mover as usize].iter();
    let wins = |it: &(usize, Effect)| {
        wins_within(table, (it.0, mover.opponent()), (winner, play), moves - 1)
    };
    match table.ended(at, mover).map(|it| it.under(play)) {
        Some(result) => result == if mover == winner { Outcome::Win } else { Outcome::Lose },
        None if moves == 0 => false,
        None if mover == winner => options.any(wins),
        None => options.all(wins),
    }
}

#[test]
fn the_winner_hurries_and_the_loser_stalls() {
    let mut dice = Rng::with_seed(1);
    for case in 0..300 {
        let ((table, game), play) = (random_graph(&mut dice), Play::BOTH[case % 2]);
        let patience = PATIENCES[case / 2 % 2];
        let (at, first) = (dice.usize(..3), Player::BOTH[dice.usize(..2)]);
        let rating =
            analyst(&game, patience).rate(&asking(&format!("v{at}"), first, play)).unwrap();
        let result = table.outcome(at, first, first, play);
        assert_eq!(rating.standing.result, result);

        let rules = Match { first, ..Match::of(1) };
        let mut bout =
            Bout::new(vec![analyst(&game, patience)], &[format!("v{at}")], &[play], rules).unwrap();
        for (choice, standing) in bout.view().moves.iter().zip(&rating.moves) {
            let to = choice.made.to[1..].parse().unwrap();
            assert_eq!(standing.result, table.outcome(to, first.opponent(), first, play));
        }
        finish(&mut bout, &Player::BOTH, &mut dice);
        assert_eq!(bout.round().result, Some(result));
        if let Some(winner) = bout.round().winner() {
            let remoteness =
                (0..20).find(|&it| wins_within(&table, (at, first), (winner, play), it));
            assert_eq!(remoteness, Some(bout.round().moves.len() as u64), "{table:?}");
            assert!(rating.standing.remoteness == remoteness || patience.is_zero());
        }
    }
}

#[test]
fn the_opponent_gets_all_that_a_match_is_worth() {
    let mut dice = Rng::with_seed(2);
    for case in 0..400 {
        let mut game = || match dice.u8(..4) {
            0 => {
                let coins: Vec<i8> = (0..dice.usize(2..6)).map(|_| dice.i8(-1..3)).collect();
                bundled("coins-in-a-row", &[("coins", &format!("{coins:?}"))]).unwrap()
            }
            _ => random_graph(&mut dice).1,
        };
        let games: Vec<Loaded> = (0..=case % 2).map(|_| game()).collect();
        let plays: Vec<Play> = (0..dice.usize(1..3)).map(|_| Play::BOTH[dice.usize(..2)]).collect();
        let rules = Match {
            rounds: dice.u64(2..6),
            first: Player::BOTH[dice.usize(..2)],
            next: [Next::Loser, Next::Winner, Next::Alternate, Next::Same][dice.usize(..4)],
            decide: [Decide::Last, Decide::Most][dice.usize(..2)],
        };
        let sign = |winner| {
            [Winner::Second, Winner::Draw, Winner::First]
                .iter()
                .take_while(|&&it| it != winner)
                .map(|_| 1)
                .sum::<i64>()
                - 1
        };
        let solved = study::play_match(&games, &[], &plays, rules, &Budget::default()).unwrap();
        let worth = solved.margin.unwrap_or(sign(solved.winner));

        let [first, second] = [rules.first, rules.first.opponent()];
        for perfect in [&[first, second][..], &[first], &[second]] {
            let analysts = games.iter().map(|it| analyst(it, PATIENCES[case / 2 % 2])).collect();
            let mut bout = Bout::new(analysts, &[], &plays, rules).unwrap();
            finish(&mut bout, perfect, &mut dice);
            let record = bout.record();
            let got = solved
                .margin
                .map_or(sign(record.winner.unwrap()), |_| record.wins(first) - record.wins(second));
            assert!(got >= worth || !perfect.contains(&first), "{record:?}");
            assert!(got <= worth || !perfect.contains(&second), "{record:?}");
        }
    }
}

#[test]
fn an_analyst_answers_as_a_fresh_solver_does() {
    let mut dice = Rng::with_seed(3);
    let sums: [(&str, &[&str]); 5] = [
        ("trie", &["", "t"]),
        ("nim", &["0", "2 3"]),
        ("domineering", &["..|..", "...|..#"]),
        ("wythoff", &["a = 2; b = 3", "a = 9; b = 1"]),
        ("subtract-a-square", &["40", "3"]),
    ];
    for (name, at) in Definition::bundled().map(|it| (it, &[][..])).chain(sums) {
        let game = bundled(name, &[]).unwrap();
        let mut line = walk(&mut analyst(&game, Duration::ZERO), at, &mut dice);
        line.extend(walk(&mut analyst(&game, Duration::ZERO), &[], &mut dice));
        dice.shuffle(&mut line);
        let mut kept = analyst(&game, PATIENCES[1]);
        for (at, first) in line.into_iter().take(5) {
            let play = Play::BOTH[dice.usize(..2)];
            let question = Question { moves: true, ..asking(&at, first, play) };
            let fresh = study::solve(&game, &question, &Budget::default()).unwrap();
            let (again, rating) = (kept.solve(&question).unwrap(), kept.rate(&question).unwrap());
            assert_eq!(
                (&again.subject, again.can_win, &again.moves),
                (&fresh.subject, fresh.can_win, &fresh.moves)
            );
            let results =
                fresh.moves.unwrap().into_iter().map(|it| it.normal.or(it.misere).unwrap());
            assert!(results.eq(rating.moves.iter().map(|it| it.result)), "{name} at {at}");
        }
    }
}

#[test]
fn an_analyst_that_was_stopped_goes_on_correctly() {
    let games: [(&str, &[(&str, &str)]); 10] = [
        ("domineering", &[("rows", "5"), ("cols", "5")]),
        ("chomp", &[("rows", "7"), ("cols", "9")]),
        ("cram", &[("rows", "4"), ("cols", "5")]),
        ("dots-and-boxes", &[("cols", "3")]),
        ("dodgem", &[]),
        ("euclid", &[("a", "3001"), ("b", "700")]),
        ("wythoff", &[("a", "200"), ("b", "300")]),
        ("grundy", &[("n", "40")]),
        ("subtract-a-square", &[("n", "20000")]),
        ("snort", &[("n", "12")]),
    ];
    let question = Question { moves: true, ..Question::default() };
    let ask = |it: &mut Analyst| {
        let value = match it.short_game(&[]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            value => value.ok(),
        };
        Ok((value, it.solve(&question)?.moves))
    };
    for (name, settings) in games {
        let fresh = ask(&mut analyst(&bundled(name, settings).unwrap(), Duration::ZERO)).unwrap();
        let (budget, mut definition) =
            (Budget::default(), Definition::open(name, &Budget::default()).unwrap());
        settings.iter().for_each(|(name, value)| definition.set(name, value).unwrap());
        let mut kept = Analyst::new(&definition.load(&budget).unwrap(), &budget);
        for step in 0..40 {
            budget.renew_for(Duration::from_micros(100 + 15 * step * step));
            assert!(
                ask(&mut kept)
                    .map_or_else(|it| it.kind() == ErrorKind::Interrupted, |it| it == fresh),
                "{name}"
            );
        }
        budget.renew();
        assert_eq!(ask(&mut kept).unwrap(), fresh, "{name}");
    }
}

#[test]
fn undo_restores_points_and_crosses_rounds() {
    let game = bundled("coins-in-a-row", &[("coins", "[1, 5, 2]")]).unwrap();
    let mut bout =
        Bout::new(vec![analyst(&game, Duration::ZERO)], &[], &[Play::Normal], Match::of(2))
            .unwrap();
    assert_eq!(bout.undo(&Player::BOTH).unwrap(), None);
    (0..2).for_each(|_| bout.make(0).unwrap());
    let (view, record) = (bout.view().clone(), bout.record().clone());
    assert_eq!(
        (bout.round().points, bout.hints().unwrap().winning.standing.margin),
        ([1, 5], Some(-2))
    );
    bout.make(0).unwrap();
    assert_eq!(bout.round().winner(), Some(Player::Right));
    assert_says(bout.make(0), &["no such move"]);
    bout.next_round().unwrap();
    assert_eq!(bout.undo(&[Player::Left]).unwrap().unwrap().by, Player::Left);
    assert_eq!((bout.view(), bout.record()), (&view, &record));
}

#[test]
fn a_move_is_found_by_enough_of_its_name() {
    let found = |name: &str, text: &str| {
        let view = analyst(&bundled(name, &[]).unwrap(), Duration::ZERO)
            .view(&Question::default())
            .unwrap();
        view.find(text).map(|it| view.moves[it].made.name.clone())
    };
    for text in ["2", " TAKE 2  from 3", "2 3", "2,3", "1 4 5"] {
        assert_eq!(found("nim", text).unwrap(), "take 2 from 3");
    }
    assert_eq!(found("domineering", "B2-b1").unwrap(), "fill b1 and b2");
    assert_eq!(found("ghost", "G").unwrap(), "add g");
    assert_eq!(found("put-or-take", "-1").unwrap(), "move with sign = -1");
    assert_says(found("nim", "take 2"), &["fits 3 moves", "2 (take 2 from 3)"]);
    let small = analyst(&bundled("nim", &[("heaps", "[1, 2, 3]")]).unwrap(), Duration::ZERO)
        .view(&Question::default());
    assert_says(small.unwrap().find("2 3"), &["take 1 from 1", "take 2 from 3"]);
    assert_says(found("nim", "13"), &["no move 13", "1 to 12"]);
    assert_says(found("nim", "?!"), &["not one of the moves"]);
}

#[test]
fn too_many_moves_are_refused() {
    let view = analyst(&bundled("nim", &[("heaps", "[10 ** 15]")]).unwrap(), Duration::ZERO)
        .view(&Question::default());
    assert_says(view, &["more moves than the limit of 100,000"]);
}

#[test]
fn a_match_that_might_be_cut_off_is_refused_at_once() {
    let game = load(r#"Graph(start: "a", edges: [("a", "b"), ("a", "c")], ends: {"c": Unknown})"#)
        .unwrap();
    let bout = |rounds| {
        Bout::new(vec![analyst(&game, Duration::ZERO)], &[], &[Play::Normal], Match::of(rounds))
    };
    assert!(bout(1).is_ok());
    assert_says(bout(2), &["cannot be a round"]);
}

#[test]
fn a_position_reads_the_same_by_the_quick_way_and_by_the_general_one() {
    let mut dice = Rng::with_seed(7);
    for name in Definition::bundled() {
        let ending = match Definition::open(name, &Budget::default()).unwrap().kind() {
            bouton::Kind::Board => "|",
            bouton::Kind::Custom => ";",
            _ => continue,
        };
        let mut kept = analyst(&bundled(name, &[]).unwrap(), Duration::ZERO);
        for (at, first) in walk(&mut kept, &[], &mut dice) {
            let mut view = |at: &str| kept.view(&asking(at, first, Play::Normal)).unwrap();
            let quick = view(&at);
            assert_eq!((&quick.subject.position, &quick), (&at, &view(&format!("{at}{ending}"))));
        }
    }
    let mut moore = analyst(&bundled("moore-nim", &[]).unwrap(), Duration::ZERO);
    for _ in 0..30 {
        let at = format!(
            "heaps = {:?}",
            (0..dice.usize(1..5)).map(|_| dice.u8(..4)).collect::<Vec<_>>()
        );
        let question = asking(&at, Player::Left, Play::Normal);
        assert_eq!(
            moore.view(&question).unwrap(),
            analyst(moore.game(), Duration::ZERO).view(&question).unwrap()
        );
    }
}
