//! Grundy values by pruned search, against the evaluator.

use bouton::folds::Grundy;
use bouton::study::{self, Question};
use bouton::{
    Budget, Evaluator, Game, Mex, Moves, Notation, Outcome, Play, Player, Result, Solver, Task,
    Traits,
};
use fastrand::Rng;

use crate::support::{bundled, load, on_threads, value};

/// A game's moves and parts, with no symmetry and no theory.
struct Unaided<'a, G>(&'a G);

impl<G: Game> Game for Unaided<'_, G> {
    type Position = G::Position;

    fn moves(
        &self,
        from: &G::Position,
        mover: Player,
        moves: &mut Moves<G::Position>,
    ) -> Result<()> {
        self.0.moves(from, mover, moves)
    }

    fn traits(&self) -> Traits {
        self.0.traits()
    }

    fn parts(&self, position: &G::Position, parts: &mut Vec<G::Position>) -> Result<()> {
        self.0.parts(position, parts)
    }
}

/// Compares the values of the start and its options, on so many threads.
#[derive(Clone)]
struct Compare(usize);

impl Task for Compare {
    type Output = ();

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<()> {
        let mut plain = Evaluator::new(Unaided(game), Grundy, &Budget::default());
        let mut solver = Solver::within(game, &on_threads(self.0));
        let (expected, verdict) =
            (plain.value(start, Player::Left)?, solver.solve(start, Player::Left, Play::Normal)?);
        assert_eq!(verdict.outcome == Outcome::Win, expected != 0, "{}", game.show(start));
        assert!(expected == 0 || plain.value(&verdict.best.unwrap().to, Player::Left)? == 0);
        assert_eq!(solver.grundy(start)?, expected, "{}", game.show(start));
        for made in solver.moves(start, Player::Left)? {
            assert_eq!(
                solver.grundy(&made.to)?,
                plain.value(&made.to, Player::Left)?,
                "{}",
                game.show(&made.to)
            );
        }
        Ok(())
    }
}

#[test]
fn tiles_on_boards_with_and_without_a_centre() {
    let shapes =
        [("..", [4, 6]), ("...", [5, 7]), ("..|.?", [5, 5]), (".?.", [3, 9]), ("..|..", [6, 9])];
    for (seed, (from, [rows, cols])) in (0..15).zip(shapes.into_iter().cycle()) {
        let dice = &mut Rng::with_seed(seed);
        let mut cells = vec!["."; rows * cols];
        let hole = dice.usize(..rows * cols);
        cells[hole] = "#";
        cells[if seed % 3 == 0 { dice.usize(..rows * cols) } else { rows * cols - 1 - hole }] = "#";
        let start = cells.chunks(cols).map(<[&str]>::concat).collect::<Vec<_>>().join("|");
        let to = from.replace('.', "#");
        let rules = format!(
            "Board(start: {start:?}, moves: [(from: {from:?}, to: {to:?}, along: [Orthogonal])])"
        );
        load(&rules).unwrap().run(&[], Compare(1 + rows % 2 * 2)).unwrap();
    }
}

#[test]
fn node_kayles_on_random_graphs() {
    for (seed, threads) in (0..6).zip([1, 3].into_iter().cycle()) {
        let dice = &mut Rng::with_seed(seed);
        let edges = (1..40)
            .flat_map(|to: usize| [(); 2].map(|()| (dice.usize(to.saturating_sub(7)..to), to)));
        let graph = format!("{:?}", edges.collect::<Vec<_>>());
        bundled("node-kayles", &[("graph", &graph)]).unwrap().run(&[], Compare(threads)).unwrap();
    }
}

#[test]
fn large_values_go_back_to_the_evaluator() {
    // Welter (1954): four coins are worth the nim-sum of (a ^ b) - 1 over two mated pairs.
    let mated = |a: u64, b: u64| (a ^ b) - 1;
    let welter = bundled("welter", &[("coins", "{3, 11, 22, 40}")]).unwrap();
    assert_eq!(
        value(&welter, &[], Play::Normal).unwrap().value.grundy().unwrap(),
        mated(3, 11) ^ mated(22, 40)
    );
}

#[test]
fn a_board_with_a_centre_is_won_by_pairing() {
    let cram = bundled("cram", &[("rows", "12"), ("cols", "13")]).unwrap();
    let question = Question { play: Some(Play::Normal), ..Question::default() };
    let answer = study::solve(&cram, &question, &Budget::default()).unwrap().normal.unwrap();
    assert_eq!(answer.best.unwrap().name, "fill g6 and g7");
}

#[test]
fn the_value_is_the_mex_of_those_listed_with_it() {
    let question = Question { moves: true, play: Some(Play::Misere), ..Question::default() };
    let report =
        study::value(&bundled("cram", &[]).unwrap(), &question, &Budget::default()).unwrap();
    let options = report.moves.unwrap();
    assert_eq!(options.len(), 17);
    assert_eq!(
        Mex::of(options.iter().map(|it| it.value.grundy().unwrap())),
        report.value.grundy().unwrap()
    );
    assert_eq!(
        Some(Mex::of(options.iter().filter_map(|it| it.value.impartial().unwrap().misere_grundy))),
        report.value.impartial().unwrap().misere_grundy
    );
}
