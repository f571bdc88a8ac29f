//! What a position is worth to its mover, as one small number.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::game::{Effect, Outcome, Play};
use crate::solve::attractor::Exits;
use crate::solve::folds::{Margin, margin_through};

/// In a scoring game, the margin in zigzag: 0, -1, 1, -2, ….
///
/// In any other, a loss in r moves is 4 + 2r and a win 5 + 2r. Below 4, bit 0 is set if the mover can force
/// a win or a cut-off, and bit 1 if the opponent can. So 0 is a draw, and the rest are unknown.
pub(super) type Worth = u64;

/// What a move is worth to its maker, written so that the greater is the better.
///
/// Results that are undecided have no such order. They lie at [`MIDDLE`], with bit 0 set if the move may win,
/// and bit 1 if it is sure not to lose. A win has both of those bits, and a loss neither.
pub(super) type Merit = u64;

const MIDDLE: Merit = 1 << 63;
const DECIDED: Worth = 4;
pub(super) const WIN_IN_ONE: Worth = DECIDED + 3;

/// A position's result for its mover, under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The result.
    pub result: Outcome,
    /// For a win or a loss without scores, the moves to the end if the winner hurries and the loser stalls.
    pub remoteness: Option<u64>,
    /// In a scoring game, the mover's points from here on minus the opponent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i64>,
}

impl Standing {
    /// That of a move to its maker, if this is that of its option.
    pub(crate) fn before(self, effect: Effect, play: Play) -> Result<Self> {
        let margin = self.margin.map(|it| margin_through(Margin(play).signed(effect)?, it));
        let (margin, result) =
            (margin.transpose()?, if effect.again { self.result } else { self.result.reversed() });
        let result = margin.map_or(result, Outcome::of_margin);
        Ok(Self { result, remoteness: self.remoteness.map(|it| it + 1), margin })
    }
}

/// How worths are reckoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Judge {
    pub(super) misere: bool,
    pub(super) scoring: bool,
}

/// The worth of a move to its maker in a game without scores, given that of its option.
#[inline(always)]
pub(super) fn before(option: Worth, again: bool) -> Worth {
    let undecided = if again { option } else { option >> 1 | option << 1 & 2 };
    if option >= DECIDED { (option + 2) ^ Worth::from(!again) } else { undecided }
}

#[inline(always)]
fn merit(worth: Worth) -> Merit {
    let decided = if worth & 1 == 1 { !(worth << 2) } else { worth << 2 };
    if worth >= DECIDED { decided } else { MIDDLE | worth ^ 2 }
}

/// Gives the least merit to the moves that lead to one layer.
pub(super) fn ignore(merits: &mut [Merit], ranks: &[u32], rank: u32) {
    merits.iter_mut().zip(ranks).for_each(|(it, &to)| *it = if to == rank { 0 } else { *it });
}

pub(super) fn decided(wins: bool, moves: u64) -> Worth {
    DECIDED + 2 * moves + Worth::from(wins)
}

/// The exits of a node whose best way out has this worth, when the goal is a win.
pub(super) fn exits_to_win(worth: Worth) -> Exits {
    [1, 0].map(|wins| worth.checked_sub(DECIDED).filter(|it| it & 1 == wins).map(|it| it / 2))
}

/// The same when the goal is a win or a cut-off, however late.
pub(super) fn exits_to_hope(worth: Worth) -> Exits {
    let hopes = if worth >= DECIDED { 2 - (worth & 1) } else { worth };
    [1, 2].map(|bit| (hopes & bit != 0).then_some(0))
}

pub(super) fn is_unknown(worth: Worth) -> bool {
    (1..DECIDED).contains(&worth)
}

fn of_margin(margin: i64) -> Worth {
    (margin << 1 ^ margin >> 63).cast_unsigned()
}

fn margin(worth: Worth) -> i64 {
    (worth >> 1).cast_signed() ^ -(worth & 1).cast_signed()
}

impl Judge {
    pub(super) fn play(self) -> Play {
        if self.misere { Play::Misere } else { Play::Normal }
    }

    /// The worth where play is over, given the mover's result in normal play.
    #[inline]
    pub(super) fn ended(self, outcome: Outcome) -> Worth {
        match outcome {
            _ if self.scoring => 0,
            Outcome::Win | Outcome::Lose => decided((outcome == Outcome::Win) != self.misere, 0),
            Outcome::Draw => 0,
            Outcome::Unknown => 3,
        }
    }

    /// The worth of a move to its maker.
    #[inline]
    pub(super) fn through(self, effect: Effect, option: Worth) -> Result<Worth> {
        if !self.scoring {
            return Ok(before(option, effect.again));
        }
        margin_through(Margin(self.play()).signed(effect)?, margin(option)).map(of_margin)
    }

    /// Turns the worths of options into the merits of the moves to them. With no effects, all are ordinary.
    pub(super) fn merits(self, effects: &[Effect], worths: &mut [Worth]) -> Result<()> {
        if self.scoring {
            let effects = effects.iter().copied().chain(std::iter::repeat(Effect::default()));
            for (worth, effect) in worths.iter_mut().zip(effects) {
                *worth = margin(self.through(effect, *worth)?).cast_unsigned() ^ MIDDLE;
            }
        } else if effects.is_empty() {
            dispatch!(Level::new(), _simd => for worth in worths {
                *worth = merit(before(*worth, false));
            });
        } else {
            worths
                .iter_mut()
                .zip(effects)
                .for_each(|(it, effect)| *it = merit(before(*it, effect.again)));
        }
        Ok(())
    }

    /// The worth of the best of some moves. With none, it is the worst.
    #[inline]
    pub(super) fn best(self, merits: &[Merit]) -> Worth {
        let (best, any) = merits.iter().fold((0, 0), |(best, any), &it| (it.max(best), any | it));
        if self.scoring {
            return of_margin((best ^ MIDDLE).cast_signed());
        }
        let decided = select_unpredictable(best < MIDDLE, best, !best) >> 2;
        select_unpredictable(best >> 2 == MIDDLE >> 2, any & 3 ^ 2, decided.max(DECIDED))
    }

    /// The worth of a choice between moves of these two worths.
    pub(super) fn better(self, one: Worth, other: Worth) -> Worth {
        if self.scoring {
            return of_margin(margin(one).max(margin(other)));
        }
        self.best(&[merit(one), merit(other)])
    }

    pub(super) fn standing(self, worth: Worth) -> Standing {
        let (result, remoteness, margin) = match worth {
            _ if self.scoring => (Outcome::of_margin(margin(worth)), None, Some(margin(worth))),
            0 => (Outcome::Draw, None, None),
            1..DECIDED => (Outcome::Unknown, None, None),
            _ => {
                let result = if worth & 1 == 1 { Outcome::Win } else { Outcome::Lose };
                (result, Some((worth - DECIDED) / 2), None)
            }
        };
        Standing { result, remoteness, margin }
    }
}
