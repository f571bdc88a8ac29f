//! Random games given as tables, and slow solvers that follow the definitions.

use std::collections::HashMap;
use std::hash::Hash;

use bouton::study::SolveReport;
use bouton::{Effect, Ending, Game, Goal, Moves, Outcome, Play, Player, Result, Traits};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub(crate) const DECIDED: [Ending; 5] =
    [Ending::MoverLoses, Ending::MoverWins, Ending::LeftWins, Ending::RightWins, Ending::Draw];

#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// For each position and mover, the options.
    pub(crate) moves: Vec<[Vec<(usize, Effect)>; 2]>,
    pub(crate) ends: Vec<Option<Ending>>,
    pub(crate) stuck: Ending,
    pub(crate) traits: Traits,
}

impl Game for Table {
    type Position = usize;

    fn moves(&self, &at: &usize, mover: Player, moves: &mut Moves<usize>) -> Result<()> {
        self.moves[at][mover as usize].iter().try_for_each(|&(to, it)| moves.push_with(to, it))
    }

    fn ending(&self, &at: &usize, _: Player) -> Result<Option<Ending>> {
        Ok(self.ends[at])
    }

    fn stuck(&self, _: &usize) -> Ending {
        self.stuck
    }

    fn traits(&self) -> Traits {
        self.traits
    }

    /// Half of the positions, so that both kinds of memo are used.
    fn index(&self, &at: &usize) -> Option<u32> {
        (at % 2 == 0).then(|| u32::try_from(at).unwrap() * 300)
    }
}

/// Partizan games with extra turns, which promise all that is true of them.
pub(crate) fn tables(endings: Vec<Ending>, acyclic: bool) -> impl Strategy<Value = Table> {
    let arrow = (0..9_usize, 0..9_usize, 0..4_usize, prop::bool::weighted(0.15));
    let end = prop::option::weighted(0.25, select(endings.clone()));
    (vec(arrow, 4..24), vec(end, 9), select(endings)).prop_map(move |(arrows, mut ends, stuck)| {
        let mut moves = vec![[vec![], vec![]]; 9];
        for (from, to, not_for, again) in arrows.into_iter().filter(|it| !acyclic || it.0 != it.1) {
            let (from, to) = if acyclic { (from.min(to), from.max(to)) } else { (from, to) };
            for side in (0..2).filter(|&side| side != not_for) {
                moves[from][side].push((to, Effect { again, score: 0 }));
            }
        }
        ends[0] = None;
        let decisive = !ends
            .iter()
            .flatten()
            .chain([&stuck])
            .any(|it| matches!(it, Ending::Draw | Ending::Unknown));
        Table { moves, ends, stuck, traits: Traits { acyclic, decisive, ..Traits::default() } }
    })
}

pub(crate) fn scoring_tables() -> impl Strategy<Value = Table> {
    (tables(vec![Ending::Draw], true), vec(-2..4_i64, 48)).prop_map(|(mut table, scores)| {
        for ((_, effect), score) in table.moves.iter_mut().flatten().flatten().zip(scores) {
            effect.score = score;
        }
        table.ends.fill(None);
        table.traits = Traits { scoring: true, acyclic: true, ..Traits::default() };
        table
    })
}

impl Table {
    pub(crate) fn ended(&self, at: usize, mover: Player) -> Option<Outcome> {
        let stuck = self.moves[at][mover as usize].is_empty().then_some(self.stuck);
        self.ends[at].or(stuck).map(|ending| ending.outcome(mover))
    }

    /// Whether `player` can force `goal`. Play longer than the number of nodes is endless.
    pub(crate) fn can_force(&self, at: usize, mover: Player, player: Player, goal: Goal) -> bool {
        let mut can = vec![[goal.allows(Outcome::Draw); 2]; self.moves.len()];
        for _ in 0..=2 * self.moves.len() {
            let step = |at: usize, mover: Player| {
                let options = self.moves[at][mover as usize].iter();
                let mut options = options.map(|&(to, it)| can[to][it.next(mover) as usize]);
                match (self.ended(at, mover), mover == player) {
                    (Some(outcome), true) => goal.allows(outcome),
                    (Some(outcome), false) => goal.allows(outcome.reversed()),
                    (None, true) => options.any(|can| can),
                    (None, false) => options.all(|can| can),
                }
            };
            can = (0..can.len()).map(|at| Player::BOTH.map(|mover| step(at, mover))).collect();
        }
        can[at][mover as usize]
    }

    /// The result for `player`: the one that holds whoever wins the cut-off positions.
    pub(crate) fn outcome(&self, at: usize, mover: Player, player: Player, play: Play) -> Outcome {
        let [one, other] = [Ending::LeftWins, Ending::RightWins].map(|assumed| {
            let mut game = self.clone();
            for ending in game.ends.iter_mut().flatten().chain([&mut game.stuck]) {
                *ending = if *ending == Ending::Unknown { assumed } else { *ending };
            }
            let wins = |side| game.can_force(at, mover, side, Goal::WIN.under(play));
            match (wins(player), wins(player.opponent())) {
                (true, _) => Outcome::Win,
                (_, true) => Outcome::Lose,
                _ => Outcome::Draw,
            }
        });
        if one == other { one } else { Outcome::Unknown }
    }

    pub(crate) fn margin(&self, at: usize, mover: Player, sign: i64) -> i64 {
        let options = self.moves[at][mover as usize].iter();
        options.map(|&option| self.margin_of(option, mover, sign)).max().unwrap_or(0)
    }

    pub(crate) fn margin_of(&self, (to, it): (usize, Effect), mover: Player, sign: i64) -> i64 {
        sign * it.score + if it.again { 1 } else { -1 } * self.margin(to, it.next(mover), sign)
    }
}

/// An impartial game without cycles, by recursion.
pub(crate) struct Recursion<'a, P> {
    pub(crate) options: &'a dyn Fn(&P) -> Vec<P>,
    /// Whether the mover wins normal play at a position without options.
    pub(crate) stuck_wins: &'a dyn Fn(&P) -> bool,
    pub(crate) memo: HashMap<P, ([bool; 2], u64)>,
}

impl<P: Clone + Eq + Hash> Recursion<'_, P> {
    /// Can-win and can-lose, and the Grundy value.
    pub(crate) fn solve(&mut self, at: &P) -> ([bool; 2], u64) {
        if let Some(&known) = self.memo.get(at) {
            return known;
        }
        let options: Vec<_> = (self.options)(at).iter().map(|option| self.solve(option)).collect();
        let mut wins = [0, 1].map(|play| options.iter().any(|it| !it.0[play]));
        if options.is_empty() {
            wins = [(self.stuck_wins)(at), !(self.stuck_wins)(at)];
        }
        let mex = (0..=options.len() as u64).find(|&n| options.iter().all(|it| it.1 != n)).unwrap();
        *self.memo.entry(at.clone()).or_insert((wins, mex))
    }

    /// Asserts that `report` has the right results, moves and best moves.
    pub(crate) fn confirm(&mut self, at: &P, report: &SolveReport, show: impl Fn(&P) -> String) {
        let wins = self.solve(at).0;
        assert_eq!([report.can_win, report.can_lose], wins.map(|it| Some(Some(it))));
        let options = (self.options)(at).into_iter();
        let expected: HashMap<_, _> =
            options.map(|it| (show(&it), self.solve(&it).0.map(|w| !w))).collect();
        let moves = report.moves.as_ref().unwrap();
        let results = |it: &bouton::study::MoveReport| {
            [it.normal, it.misere].map(|r| r == Some(Outcome::Win))
        };
        assert_eq!(
            moves.iter().map(|it| (it.made.to.clone(), results(it))).collect::<HashMap<_, _>>(),
            expected
        );
        assert_eq!(moves.len(), expected.len());
        for (play, answer) in [&report.normal, &report.misere].into_iter().flatten().enumerate() {
            let keeps = answer.best.as_ref().map(|best| expected[&best.to][play] == wins[play]);
            assert_eq!(keeps, (!moves.is_empty()).then_some(true));
        }
    }
}

/// A finite take-and-break code: for each amount, the digit and whether its heaps must differ.
pub(crate) struct Code(pub(crate) Vec<(u32, bool)>);

impl Code {
    /// Three in four are octal.
    pub(crate) fn random(dice: &mut fastrand::Rng) -> Self {
        let (base, whole) =
            (if dice.u8(..4) == 0 { 16 } else { 8 }, 4 * u32::from(dice.u8(..5) == 0));
        let digits: Vec<u32> = (0..dice.usize(1..5)).map(|_| dice.u32(..base)).collect();
        Self([whole].into_iter().chain(digits).map(|it| (it, dice.u8(..8) == 0)).collect())
    }

    /// What each move leaves of a heap.
    pub(crate) fn leftovers(&self, heap: usize) -> Vec<Vec<usize>> {
        let mut all = Vec::new();
        for (rest, &(bits, unequal)) in (0..=heap).rev().zip(&self.0) {
            for a in 0..=if bits >= 8 { rest / 3 } else { 0 } {
                for b in a..=(rest - a) / 2 {
                    let left: Vec<usize> =
                        [a, b, rest - a - b].into_iter().filter(|&it| it > 0).collect();
                    if bits >> left.len() & 1 == 1
                        && !(unequal && left.windows(2).any(|it| it[0] == it[1]))
                    {
                        all.push(left);
                    }
                }
            }
        }
        all
    }

    pub(crate) fn options(&self, heaps: &[usize]) -> Vec<Vec<usize>> {
        let replace = |at: usize, left: Vec<usize>| {
            let mut option = [&heaps[..at], &heaps[at + 1..], &left].concat();
            option.sort_unstable();
            option
        };
        (0..heaps.len())
            .flat_map(|at| self.leftovers(heaps[at]).into_iter().map(move |it| replace(at, it)))
            .collect()
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (at, &(bits, unequal)) in self.0.iter().enumerate() {
            write!(
                f,
                "{bits:x}{}{}",
                if unequal { "!" } else { "" },
                if at == 0 { "." } else { "" }
            )?;
        }
        Ok(())
    }
}
