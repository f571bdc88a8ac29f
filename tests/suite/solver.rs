//! The engines against the definitions.

use bouton::folds::Grundy;
use bouton::petgraph::graph::DiGraph;
use bouton::{
    Budget, Ending, ErrorKind, Evaluator, Game, Goal, Moves, Outcome, Play, Player, Result, Solver,
    Sum, Traits, position_graph,
};
use proptest::prelude::*;

use crate::naive::{DECIDED, Table, scoring_tables, tables};
use crate::support::{assert_says, seeded};

fn any_table(endings: &[Ending]) -> impl Strategy<Value = Table> + use<> {
    prop_oneof![
        tables(endings.to_vec(), true),
        tables(endings.to_vec(), false),
        tables(DECIDED[..4].to_vec(), true),
    ]
}

fn nodes() -> impl Iterator<Item = (usize, Player)> {
    (0..9).flat_map(|at| Player::BOTH.map(|mover| (at, mover)))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn results_and_best_moves_are_those_of_the_definitions(
        game in any_table(&[&DECIDED[..], &[Ending::Unknown]].concat()),
        expected in prop::sample::subsequence(Play::BOTH.to_vec(), 0..=2),
    ) {
        let mut solver = Solver::new(&game).expecting(&expected);
        for ((at, mover), play) in nodes().flat_map(|node| Play::BOTH.map(|play| (node, play))) {
            let verdict = solver.solve(&at, mover, play)?;
            prop_assert_eq!(verdict.outcome, game.outcome(at, mover, mover, play));
            let moves = solver.moves(&at, mover)?;
            for made in &moves {
                let outcome = game.outcome(made.to, made.effect.next(mover), mover, play);
                prop_assert_eq!(solver.outcome_of(made, mover, play)?, outcome);
            }
            prop_assert_eq!(verdict.best.is_none(), game.ended(at, mover).is_some());
            if let Some(best) = verdict.best {
                prop_assert!(moves.contains(&best));
                prop_assert_eq!(solver.outcome_of(&best, mover, play)?, verdict.outcome);
            }
        }
    }

    #[test]
    fn powers_and_forcing_moves_are_those_of_the_definitions(game in any_table(&DECIDED)) {
        let mut solver = Solver::new(&game);
        for (at, mover) in nodes() {
            let powers = solver.powers(&at, mover)?;
            for goal in Goal::all() {
                let can = game.can_force(at, mover, mover, goal);
                prop_assert_eq!(powers.can_force(goal), can);
                let made = solver.forcing_move(&at, mover, goal)?;
                let keeps = made.map(|it| game.can_force(it.to, it.effect.next(mover), mover, goal));
                prop_assert_eq!(keeps, (can && game.ended(at, mover).is_none()).then_some(true));
            }
        }
    }

    /// Each position is solved afresh, as a user of the command line would.
    #[test]
    fn best_moves_end_a_won_game_with_cycles(game in tables(DECIDED.to_vec(), false), replies: [usize; 40]) {
        for (mut at, winner) in nodes().filter(|&(at, it)| game.can_force(at, it, it, Goal::WIN)) {
            let mut mover = winner;
            for reply in replies {
                let mut solver = Solver::new(&game);
                let moves = solver.moves(&at, mover)?;
                let Some(best) = solver.solve(&at, mover, Play::Normal)?.best else { break };
                let made = if mover == winner { &best } else { &moves[reply % moves.len()] };
                (at, mover) = (made.to, made.effect.next(mover));
            }
            let outcome = if mover == winner { Outcome::Win } else { Outcome::Lose };
            prop_assert_eq!(game.ended(at, mover), Some(outcome));
        }
    }

    #[test]
    fn margins_are_those_of_negamax(game in scoring_tables()) {
        let mut solver = Solver::new(&game);
        for (at, mover) in nodes() {
            for (play, sign) in [(Play::Normal, 1), (Play::Misere, -1)] {
                let (verdict, margin) = (solver.solve(&at, mover, play)?, game.margin(at, mover, sign));
                prop_assert_eq!((verdict.outcome, verdict.margin), (Outcome::of_margin(margin), Some(margin)));
                prop_assert_eq!(verdict.best.map_or(0, |it| game.margin_of((it.to, it.effect), mover, sign)), margin);
                prop_assert_eq!(solver.powers(&at, mover)?.outcome(play), verdict.outcome);
            }
        }
    }

    #[test]
    fn a_sum_plays_as_its_graph_of_positions(edges in prop::collection::vec((0..6_u32, 0..6_u32), 1..10)) {
        let sum = Sum::new(DiGraph::<(), ()>::from_edges(&edges))?;
        let start = vec![edges[0].0.into(), 0.into(), edges[0].1.into()].into();
        let graph = position_graph(&sum, &start, Player::Left, &Budget::default())?;
        let powers = Solver::new(&graph).powers(&0.into(), Player::Left)?;
        prop_assert_eq!(Solver::new(&sum).powers(&start, Player::Left)?, powers);
        if let Ok(grundy) = Solver::new(&graph).grundy(&0.into()) {
            prop_assert_eq!(Solver::new(&sum).grundy(&start)?, grundy);
        }
    }
}

/// Take from 1 to `most` counters. The smallest take is listed first, which goes deepest.
struct Take {
    most: u32,
    traits: Traits,
}

impl Game for Take {
    type Position = u32;

    fn moves(&self, &heap: &u32, _: Player, moves: &mut Moves<u32>) -> Result<()> {
        moves.extend((heap.saturating_sub(self.most)..heap).rev())
    }

    fn traits(&self) -> Traits {
        self.traits
    }
}

#[test]
fn depth_is_no_limit() {
    let chain = Take { most: 1, traits: Traits::default() };
    let powers = Solver::new(&chain).powers(&1_000_001, Player::Left).unwrap();
    assert!(powers.can_win() && !powers.can_lose());
}

#[test]
fn frames_that_forget_their_options_still_get_their_values() {
    for acyclic in [true, false] {
        for (most, heap) in [(3, 400_003), (700, 2_000), (u32::MAX, 1_500)] {
            let game = Take { most, traits: Traits { acyclic, ..Traits::NIM_LIKE } };
            let expected = u64::from(heap) % (u64::from(most) + 1);
            assert_eq!(Solver::new(&game).grundy(&heap).unwrap(), expected);
        }
    }
}

#[test]
fn an_evaluator_is_still_right_after_a_cycle() {
    let graph = DiGraph::<(), ()>::from_edges([(0, 1), (1, 0), (0, 2), (2, 3)]);
    let mut evaluator = Evaluator::new(&graph, Grundy, &Budget::default());
    assert_eq!(evaluator.value(&0.into(), Player::Left).unwrap_err().kind(), ErrorKind::Cycle);
    assert_eq!(evaluator.value(&2.into(), Player::Left).unwrap(), 1);
}

#[test]
fn questions_that_do_not_apply_are_refused() {
    let scored = bouton::Effect { score: i64::MAX, again: true };
    let mut game = Table {
        moves: vec![[vec![(1, scored)], vec![]], [vec![(2, scored)], vec![]], [vec![], vec![]]],
        ends: vec![None; 3],
        stuck: Ending::Unknown,
        traits: Traits::default(),
    };
    assert_says(Solver::new(&game).solve(&0, Player::Left, Play::Normal), &["`scoring`"]);
    assert_says(Solver::new(&game).round(&2), &["`Unknown`"]);
    assert_says(Solver::new(&game).grundy(&2), &["plain"]);
    assert_says(Sum::new(&game), &["plain"]);
    game.traits.scoring = true;
    assert_says(Solver::new(&game).solve(&0, Player::Left, Play::Normal), &["overflows"]);
}
