//! Matches against playing them out, and plans against every defence.

use std::collections::HashMap;

use bouton::{
    Decide, Goal, Match, MatchResult, Next, Outcome, Play, Player, Round, Solver, Winner,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::{DECIDED, Table, scoring_tables, tables};
use crate::support::{assert_says, seeded};

const RESULTS: [(Outcome, i64); 3] = [(Outcome::Win, 1), (Outcome::Draw, 0), (Outcome::Lose, -1)];

fn rules(rounds: impl Strategy<Value = u64>) -> impl Strategy<Value = Match> {
    let next = select(vec![Next::Loser, Next::Winner, Next::Alternate, Next::Same]);
    (rounds, select(Player::BOTH.to_vec()), next, select(vec![Decide::Last, Decide::Most]))
        .prop_map(|(rounds, first, next, decide)| Match { rounds, first, next, decide })
}

fn schedules(games: impl Strategy<Value = Table>) -> impl Strategy<Value = Vec<(Table, Play)>> {
    vec((games, select(Play::BOTH.to_vec())), 1..5)
}

fn any_game() -> impl Strategy<Value = Table> {
    prop_oneof![
        tables(DECIDED.to_vec(), true),
        tables(DECIDED.to_vec(), false),
        tables(DECIDED[..4].to_vec(), true)
    ]
}

fn rounds(schedule: &[(Table, Play)]) -> Vec<Round> {
    schedule.iter().map(|(game, play)| Solver::new(game).round(&0).unwrap().under(*play)).collect()
}

/// First's worth, as far as the result tells it.
fn worth(result: &MatchResult) -> i64 {
    let sign = match result.winner {
        Winner::First => 1,
        Winner::Draw => 0,
        Winner::Second => -1,
    };
    assert_eq!(result.margin.map_or(sign, i64::signum), sign);
    result.margin.unwrap_or(sign)
}

fn points(rules: Match, round: u64, outcome: Outcome) -> i64 {
    let counts = rules.decide == Decide::Most || round + 1 == rules.rounds;
    RESULTS.iter().find(|it| it.0 == outcome).unwrap().1 * i64::from(counts)
}

fn next_starter(next: Next, starter: Player, winner: Option<Player>) -> Player {
    match (next, winner) {
        (Next::Loser, Some(winner)) => winner.opponent(),
        (Next::Winner, Some(winner)) => winner,
        (Next::Same, _) => starter,
        _ => starter.opponent(),
    }
}

fn winner(player: Player, outcome: Outcome) -> Option<Player> {
    (outcome != Outcome::Draw)
        .then(|| if outcome == Outcome::Win { player } else { player.opponent() })
}

/// Round, its starter, position, mover, and Left's lead in points.
type State = (u64, Player, usize, Player, i64);

/// Minimax on the whole match as one game. The value is Left's.
fn play_out(
    rules: Match,
    games: &[(Table, Play)],
    state: State,
    memo: &mut HashMap<State, i64>,
) -> i64 {
    let (round, starter, at, mover, lead) = state;
    if round == rules.rounds {
        return 0;
    }
    if let Some(&known) = memo.get(&state) {
        return known;
    }
    let (game, play) = &games[usize::try_from(round).unwrap() % games.len()];
    let sign = if mover == Player::Left { 1 } else { -1 };
    let value = if let Some(ended) = game.ended(at, mover) {
        let outcome = if game.traits.scoring { Outcome::of_margin(sign * lead) } else { ended };
        let outcome = if *play == Play::Misere { outcome.reversed() } else { outcome };
        let next = next_starter(rules.next, starter, winner(mover, outcome));
        sign * points(rules, round, outcome)
            + play_out(rules, games, (round + 1, next, 0, next, 0), memo)
    } else {
        let options = game.moves[at][mover as usize].iter();
        let states =
            options.map(|&(to, it)| (round, starter, to, it.next(mover), lead + sign * it.score));
        sign * states.map(|state| sign * play_out(rules, games, state, memo)).max().unwrap()
    };
    *memo.entry(state).or_insert(value)
}

/// What `player` gets, round by round and with no shortcut, when `allowed` limits their goals.
fn induction(
    rules: Match,
    schedule: &[Round],
    player: Player,
    allowed: impl Fn(u64, Player, Goal) -> bool,
) -> i64 {
    const ILLEGAL: i64 = i64::MIN / 2;
    let mut later = [0, 0];
    for round in (0..rules.rounds).rev() {
        later = Player::BOTH.map(|starter| {
            let powers = schedule[usize::try_from(round).unwrap() % schedule.len()].powers(starter);
            let powers = if starter == player { powers } else { powers.opponent() };
            let goals =
                Goal::all().filter(|&it| powers.can_force(it) && allowed(round, starter, it));
            let pay = |outcome| {
                let next = next_starter(rules.next, starter, winner(player, outcome));
                points(rules, round, outcome) + later[next as usize]
            };
            let worst = |goal: Goal| {
                RESULTS.iter().filter(|it| goal.allows(it.0)).map(|it| pay(it.0)).min()
            };
            goals.filter_map(worst).max().unwrap_or(ILLEGAL)
        });
    }
    later[rules.first as usize]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_match_is_worth_what_playing_it_out_gives(
        schedule in schedules(prop_oneof![tables(DECIDED.to_vec(), true), scoring_tables()]),
        rules in rules(1..12_u64),
    ) {
        let start = (0, rules.first, 0, rules.first, 0);
        let for_left = play_out(rules, &schedule, start, &mut HashMap::new());
        let expected = if rules.first == Player::Left { for_left } else { -for_left };
        prop_assert_eq!(worth(&rules.solve(&rounds(&schedule))?), expected);
    }

    #[test]
    fn skipping_rounds_changes_nothing_and_the_plan_achieves_the_worth(
        schedule in schedules(any_game()),
        rules in rules(1..300_u64),
    ) {
        let schedule = rounds(&schedule);
        let result = rules.solve(&schedule)?;
        prop_assert_eq!(worth(&result), induction(rules, &schedule, rules.first, |_, _, _| true));

        let mut steps = Vec::new();
        for stage in &result.plan.stages {
            prop_assert_eq!(stage.from, steps.len() as u64 + 1);
            steps.extend(stage.steps.iter().cycle().zip(stage.from..=stage.to).map(|it| it.0));
        }
        prop_assert_eq!(steps.len() as u64, rules.rounds);
        let planner = if result.winner == Winner::Second { rules.first.opponent() } else { rules.first };
        let planned = |round: u64, starter: Player, goal: Goal| {
            let step: &bouton::Step = steps[usize::try_from(round).unwrap()];
            goal == if starter == planner { step.starting } else { step.replying }.goal()
        };
        prop_assert!(planned(0, rules.first, result.opening));
        prop_assert_eq!(induction(rules, &schedule, planner, planned), worth(&result).abs());
    }

    /// 240 rounds are a whole number of any block here, so the worth grows evenly with them.
    #[test]
    fn the_longest_matches_go_on_as_short_ones_do(schedule in schedules(any_game()), rules in rules(480..720_u64)) {
        let schedule = rounds(&schedule);
        let solve = |more: u64| Match { rounds: rules.rounds + 240 * more, ..rules }.solve(&schedule).unwrap();
        let most = (Match::MOST_ROUNDS - rules.rounds) / 240;
        let (base, gain) = (worth(&solve(0)), worth(&solve(1)) - worth(&solve(0)));
        prop_assert_eq!(worth(&solve(most)), base + gain * most.cast_signed());
        prop_assert_eq!(solve(most).plan.stages.len(), solve(0).plan.stages.len());
    }
}

#[test]
fn the_four_cases_give_the_answers_of_codeforces_455b() {
    let judge = |text: &str| {
        let report =
            bouton::study::judge(bouton::Source::new("input", text), &bouton::Budget::default());
        report.map(|it| format!("{}: {}", it.winner, it.plan))
    };
    assert_eq!(judge("2 3 a bc").unwrap(), "First: throw rounds 1-2, win round 3");
    assert_eq!(judge("1 1001 a").unwrap(), "First: in rounds 1-1,001, by turns win and lose");
    assert_eq!(judge("1 4 a").unwrap(), "Second: in rounds 1-4, by turns lose and win");
    assert_eq!(judge("1 9 ab").unwrap(), "Second: win rounds 1-9");
    assert_eq!(judge("2 2 ab acd").unwrap(), "Second: win rounds 1-2");
    assert_eq!(judge("\r\n2,3\r\nA;\r\n\"Bc\"").unwrap(), judge("2 3 a bc").unwrap());
    assert_says(judge("3 1\na\nb"), &["input:1:1", "expected 3 words, found 2"]);
    assert_says(judge("1 1\na\nb"), &["expected 1 word, found 2"]);
    assert_says(judge("1 0 a"), &["input:1:3", "0 rounds"]);
    assert_says(judge("1 many a"), &["`many`"]);
    assert_says(judge(""), &["missing"]);
}

#[test]
fn matches_past_the_limits_are_refused() {
    let round =
        Round::new(bouton::Powers::ended(Outcome::Win), bouton::Powers::ended(Outcome::Win));
    assert_says(Match::of(Match::MOST_ROUNDS + 1).solve(&[round]), &["10^18"]);
    assert_says(Match::of(5).solve(&[]), &["repeat"]);
    assert_says(Match::of(5).solve(&[round; Match::LONGEST_SCHEDULE + 1]), &["repeat"]);
}
