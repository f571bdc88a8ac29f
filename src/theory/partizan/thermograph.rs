//! Thermographs.

use serde::Serialize;

use super::calculator::of_options;
use super::{Calculator, ShortGame};
use crate::base::{Again, Result};
use crate::theory::Dyadic;

/// The stops of a game as it is cooled, from the temperature −1 up to where they meet in the mast.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Thermograph {
    /// Where the mast begins. For a number it is minus one over the denominator.
    pub temperature: Dyadic,
    /// The value of the mast.
    pub mean: Dyadic,
    /// The ends and corners of the left wall, from the bottom.
    pub left_wall: Vec<Corner>,
    /// Those of the right wall.
    pub right_wall: Vec<Corner>,
}

/// A point of a thermograph's wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Corner {
    /// Its height.
    pub temperature: Dyadic,
    /// The stop there.
    pub value: Dyadic,
}

/// A function of the temperature that is level or has the slope −1. Its values are in one player's
/// favour, so that both players' are alike.
#[derive(Clone)]
struct Trajectory {
    corners: Vec<Corner>,
    /// Whether it falls after the last.
    falls: bool,
}

/// Left's and Right's, each up to the foot of the mast.
#[derive(Clone)]
pub(super) struct Walls([Trajectory; 2]);

impl Calculator {
    /// The thermograph, with the temperature and the mean.
    pub fn thermograph(&self, game: ShortGame) -> Result<Thermograph> {
        let walls = self.recurse_modulo_integers(game, Walls::translated, Walls::of)?;
        let (Walls([left, right]), foot) = (&walls, walls.foot());
        Ok(Thermograph {
            temperature: foot.temperature,
            mean: foot.value,
            left_wall: left.corners.clone(),
            right_wall: right.corners.iter().map(|&it| Corner { value: -it.value, ..it }).collect(),
        })
    }
}

impl Walls {
    pub(super) fn of(game: ShortGame, walls: Again<'_, ShortGame, Self>) -> Result<Self> {
        if let Some(integer) = game.integer() {
            let mast = |value| vec![Corner { temperature: -Dyadic::ONE, value }];
            let walls =
                [integer, -integer].map(|it| Trajectory { corners: mast(it), falls: false });
            return Ok(Self(walls));
        }
        if let Some(atom) = game.atom().filter(|&atom| atom != atom.likeness()) {
            return walls(ShortGame::of_atom(atom.likeness())?.translated(game.stops()[0]));
        }
        let options = of_options(game, walls)?;
        let scaffolds = [0, 1].map(|side| {
            let taxed = options[side].iter().map(|option| option.0[1 - side].taxed());
            taxed.reduce(|best, next| best.max(&next)).expect("only an integer lacks an option")
        });
        let meeting = meeting(&scaffolds);
        Ok(Self(scaffolds.map(|scaffold| scaffold.up_to(meeting))))
    }

    pub(super) fn translated(mut self, by: Dyadic) -> Self {
        for (wall, by) in self.0.iter_mut().zip([by, -by]) {
            wall.corners.iter_mut().for_each(|corner| corner.value = corner.value + by);
        }
        self
    }

    /// Where the mast begins.
    pub(super) fn foot(&self) -> Corner {
        *self.0[0].corners.last().expect("a wall has an end")
    }
}

/// The least temperature at which neither player gains by moving first.
fn meeting([left, right]: &[Trajectory; 2]) -> Dyadic {
    let gap = |temperature| left.at(temperature) + right.at(temperature);
    let apart = left.temperatures_with(right).into_iter().take_while(|&it| gap(it) > Dyadic::ZERO);
    let last = apart.last().expect("only an integer is frozen at -1");
    let is_twice_as_fast = left.leg(last).1 && right.leg(last).1;
    last + if is_twice_as_fast { gap(last).half() } else { gap(last) }
}

impl Trajectory {
    /// Keeps only the ends, and the points at which the slope changes.
    fn through(temperatures: Vec<Dyadic>, value: impl Fn(Dyadic) -> Dyadic, falls: bool) -> Self {
        let mut corners: Vec<Corner> = Vec::with_capacity(temperatures.len());
        for temperature in temperatures {
            let next = Corner { temperature, value: value(temperature) };
            if let [.., before, last] = corners[..]
                && (before.value == last.value) == (last.value == next.value)
            {
                corners.pop();
            }
            corners.push(next);
        }
        Self { corners, falls }
    }

    /// The corner at or below `temperature`, and whether it falls from there.
    fn leg(&self, temperature: Dyadic) -> (Corner, bool) {
        let next = self.corners.partition_point(|it| it.temperature <= temperature);
        let corner = self.corners[next - 1];
        (corner, self.corners.get(next).map_or(self.falls, |next| next.value < corner.value))
    }

    fn at(&self, temperature: Dyadic) -> Dyadic {
        match self.leg(temperature) {
            (corner, true) => corner.value - (temperature - corner.temperature),
            (corner, false) => corner.value,
        }
    }

    fn temperatures_with(&self, other: &Self) -> Vec<Dyadic> {
        let corners = self.corners.iter().chain(&other.corners);
        let mut temperatures: Vec<_> = corners.map(|it| it.temperature).collect();
        temperatures.sort_unstable();
        temperatures.dedup();
        temperatures
    }

    /// The opponent's wall, as it is worth to a player who pays the temperature to move there.
    fn taxed(&self) -> Self {
        let taxed = |&it: &Corner| Corner { value: -it.value - it.temperature, ..it };
        Self { corners: self.corners.iter().map(taxed).collect(), falls: true }
    }

    /// The greater of two that both end by falling.
    fn max(&self, other: &Self) -> Self {
        let lead = |temperature| self.at(temperature) - other.at(temperature);
        let mut temperatures = self.temperatures_with(other);
        for at in 1..temperatures.len() {
            let [from, to] = [temperatures[at - 1], temperatures[at]];
            if lead(from).min(lead(to)) < Dyadic::ZERO && lead(from).max(lead(to)) > Dyadic::ZERO {
                temperatures.push(from + lead(from).abs());
            }
        }
        temperatures.sort_unstable();
        Self::through(temperatures, |it| self.at(it).max(other.at(it)), true)
    }

    /// The same up to `top`, and level from there.
    fn up_to(&self, top: Dyadic) -> Self {
        let below = self.corners.iter().map(|it| it.temperature).filter(|&it| it < top);
        Self::through(below.chain([top]).collect(), |it| self.at(it), false)
    }
}
