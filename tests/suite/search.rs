//! Pruned search against the evaluator, on games too large for its probe.

use bouton::folds::{CanForce, Grundy, Margin};
use bouton::{
    Budget, Effect, Ending, Evaluator, Game, Goal, Moves, Outcome, Play, Player, Result, Solver,
    Sum, Traits,
};
use fastrand::Rng;

use crate::support::{bundled, on_threads, solve};

/// Players take counters off a row, as dice say that they may. A position is the set that is left.
#[derive(Clone)]
struct Random {
    seed: u64,
    traits: Traits,
    endings: &'static [Ending],
}

impl Random {
    fn dice(&self, left: u32, salt: u64) -> Rng {
        Rng::with_seed(self.seed << 40 | u64::from(left) << 2 | salt)
    }
}

impl Game for Random {
    type Position = u32;

    fn moves(&self, &left: &u32, mover: Player, moves: &mut Moves<u32>) -> Result<()> {
        let mut dice = self.dice(left, if self.traits.impartial { 0 } else { mover as u64 });
        for counter in (0..32).map(|at| 1 << at).filter(|it| left & it != 0) {
            let score =
                if self.traits.scoring { dice.i64(-3..9) << (self.seed % 2 * 20) } else { 0 };
            let effect = Effect { score, again: !self.traits.plain && dice.u8(..8) == 0 };
            if dice.u8(..3) > 0 {
                moves.push_with(left ^ counter, effect)?;
            }
        }
        Ok(())
    }

    fn ending(&self, &left: &u32, _: Player) -> Result<Option<Ending>> {
        let mut dice = self.dice(left, 2);
        Ok(dice.choice(self.endings).copied().filter(|_| dice.u32(..40) > 30 + left.count_ones()))
    }

    fn traits(&self) -> Traits {
        self.traits
    }
}

#[test]
fn results_and_powers_are_the_evaluators_on_any_number_of_threads() {
    const ENDINGS: [Ending; 5] =
        [Ending::LeftWins, Ending::RightWins, Ending::MoverWins, Ending::Draw, Ending::Unknown];
    for (seed, endings) in (0..12).zip([3, 4, 5].into_iter().cycle()) {
        let traits = Traits { acyclic: seed % 2 == 0, complete: endings < 5, ..Traits::default() };
        let (game, start) = (Random { seed, traits, endings: &ENDINGS[..endings] }, (1 << 16) - 1);
        let mut all = Evaluator::new(&game, CanForce::everything(), &Budget::default());
        let powers = all.value(&start, Player::Left).unwrap();
        let verdicts = [1, 4].map(|threads| {
            let mut solver = Solver::within(&game, &on_threads(threads));
            let verdicts = Play::BOTH.map(|play| solver.solve(&start, Player::Left, play).unwrap());
            if traits.complete {
                let found = solver.powers(&start, Player::Left).unwrap();
                assert!(Goal::all().all(|goal| found.can_force(goal) == powers.can_force(goal)));
            }
            verdicts
        });
        assert_eq!(verdicts[0], verdicts[1]);
        for (play, verdict) in Play::BOTH.into_iter().zip(&verdicts[0]) {
            let best = verdict.best.as_ref().unwrap();
            let after = all.value(&best.to, best.effect.next(Player::Left)).unwrap();
            let after = if best.effect.again { after } else { after.opponent() };
            assert_eq!([verdict.outcome, after.outcome(play)], [powers.outcome(play); 2]);
        }
    }
}

#[test]
fn margins_are_the_evaluators() {
    for (seed, play) in (0..4).flat_map(|seed| Play::BOTH.map(|play| (seed, play))) {
        let traits = Traits { scoring: true, impartial: seed < 2, ..Traits::default() };
        let (game, start) = (Random { seed, traits, endings: &[] }, (1 << 15) - 1);
        let mut all = Evaluator::new(&game, Margin(play), &Budget::default());
        let margin = all.value(&start, Player::Right).unwrap();
        let mut solver = Solver::within(&game, &on_threads(3));
        let verdict = solver.solve(&start, Player::Right, play).unwrap();
        assert_eq!(verdict.margin, Some(margin));
        for made in solver.moves(&start, Player::Right).unwrap() {
            let after = all.value(&made.to, made.effect.next(Player::Right)).unwrap();
            let score = if play == Play::Normal { made.effect.score } else { -made.effect.score };
            let own = score + if made.effect.again { after } else { -after };
            assert_eq!(
                solver.outcome_of(&made, Player::Right, play).unwrap(),
                Outcome::of_margin(own)
            );
            assert!(own == margin || verdict.best != Some(made));
        }
    }
}

#[test]
fn sums_are_the_evaluators_with_and_without_a_promise_of_no_cycles() {
    for seed in 0..40 {
        let traits = Traits {
            plain: true,
            impartial: seed % 4 == 0,
            acyclic: seed % 5 > 0,
            ..Traits::default()
        };
        let sum = Sum::new(Random { seed, traits, endings: &[] }).unwrap();
        let terms = if traits.acyclic {
            vec![0x7F, 0x780, 0x7000]
        } else {
            vec![0xFF, 0xF00, 0x7000, 0x3_0000]
        };
        let (start, budget) = (terms.into(), on_threads(3));
        let mut all = Evaluator::new(&sum, CanForce::everything(), &budget);
        let mut solver = Solver::within(&sum, &budget);
        for (mover, play) in
            Player::BOTH.into_iter().flat_map(|it| Play::BOTH.map(|play| (it, play)))
        {
            assert_eq!(
                solver.solve(&start, mover, play).unwrap().outcome,
                all.value(&start, mover).unwrap().outcome(play)
            );
            for made in solver.moves(&start, mover).unwrap() {
                let expected =
                    all.value(&made.to, mover.opponent()).unwrap().outcome(play).reversed();
                assert_eq!(solver.outcome_of(&made, mover, play).unwrap(), expected, "seed {seed}");
            }
        }
    }
}

/// A Nim heap, or if negative a token that swings for ever and claims to be large.
struct Swing;

impl Game for Swing {
    type Position = i32;

    const MAY_SCORE: bool = false;

    fn moves(&self, &at: &i32, _: Player, moves: &mut Moves<i32>) -> Result<()> {
        if at < 0 { moves.push(at ^ 1) } else { moves.extend(0..at) }
    }

    fn traits(&self) -> Traits {
        Traits { acyclic: false, ..Traits::NIM_LIKE }
    }

    fn size(&self, &at: &i32) -> Option<u32> {
        Some(at.try_into().unwrap_or(1000))
    }
}

#[test]
fn a_cycle_beyond_the_probe_is_still_a_draw() {
    for terms in [vec![700, -1], vec![-1, 700], vec![-1, 700, -1]] {
        let verdict =
            Solver::new(&Sum::new(Swing).unwrap()).solve(&terms.into(), Player::Left, Play::Normal);
        assert_eq!(verdict.unwrap().outcome, Outcome::Draw);
    }
}

/// The results of a position's moves by the evaluator.
#[derive(Clone)]
struct Unpruned;

impl bouton::Task for Unpruned {
    type Output = Vec<[Option<Outcome>; 2]>;

    fn run<G: bouton::Notation>(self, game: &G, start: &G::Position) -> Result<Self::Output> {
        let mut all = Evaluator::new(game, CanForce::everything(), &Budget::default());
        if game.traits().impartial {
            let grundy =
                Evaluator::new(game, Grundy, &Budget::default()).value(start, Player::Left)?;
            assert_eq!(grundy != 0, all.value(start, Player::Left)?.can_win());
        }
        let moves = Solver::new(game).moves(start, Player::Left)?.into_iter();
        let powers = moves.map(|made| all.value(&made.to, Player::Right).unwrap().opponent());
        Ok(powers.map(|it| Play::BOTH.map(|play| Some(it.outcome(play)))).collect())
    }
}

#[test]
fn boards_that_split_are_the_evaluators() {
    for (name, at) in [
        ("domineering", &["(.{5}|){4}#...#"][..]),
        ("domineering", &["....|.#..|....", "...|...|...", ".|.|."]),
        ("clobber", &["XOXO|OXOX|XOXO|.XO."]),
        ("clobber", &["XOXOOXOXOXXO", "OXOXOXX"]),
        ("amazons", &["X...|.#..|...O", "X.O"]),
        ("cram", &["(.{6}|){4}"]),
        ("obstruction", &["(.{6}|){5}"]),
        ("elephants-and-rhinos", &["(E..E.R..R){3}"]),
        ("toppling-dominoes", &["LRRGLLRLRLG.RRLGL", "LLRRLRG"]),
        ("fission", &[".......|.X.X.X.|.......|.X.X.X.|......."]),
    ] {
        let game = bundled(name, &[]).unwrap();
        let moves = solve(&game, at).unwrap().moves.unwrap();
        let expected = game.run(&at.iter().map(ToString::to_string).collect::<Vec<_>>(), Unpruned);
        assert_eq!(
            moves.iter().map(|it| [it.normal, it.misere]).collect::<Vec<_>>(),
            expected.unwrap(),
            "{name}"
        );
    }
}
