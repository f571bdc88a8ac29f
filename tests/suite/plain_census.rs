//! A census by the definitions: every position in a hash map, and sweeps until nothing changes.

use std::collections::{BTreeMap, HashMap};

use bouton::{
    Budget, Counts, Effect, Game, Moves, Notation, Outcome, Play, Player, Result, Standing, Task,
};
use indexmap::IndexSet;

/// A result, with its remoteness or margin.
pub(crate) type Solved = (Outcome, Option<i64>);

pub(crate) fn solved(standing: Standing) -> Solved {
    (standing.result, standing.remoteness.map(u64::cast_signed).or(standing.margin))
}

struct Node {
    ended: Option<Outcome>,
    options: Vec<(usize, Effect)>,
}

/// Every position and mover that play reaches, unless there are over `most`.
pub(crate) fn census<G: Game>(
    game: &G,
    (start, first): (&G::Position, Player),
    play: Play,
    most: usize,
) -> Option<HashMap<(G::Position, Player), Solved>> {
    let side = |mover| if game.traits().impartial { Player::Left } else { mover };
    let mut found = IndexSet::from([(start.clone(), side(first))]);
    let (mut nodes, mut moves) = (Vec::new(), Moves::new(&Budget::default()));
    while let Some((position, mover)) = found.get_index(nodes.len()).cloned() {
        let ended = moves.fill(game, &position, mover).ok()?;
        let ended = ended.map(|it| if play == Play::Misere { it.reversed() } else { it });
        let options = moves
            .drain()
            .map(|it| (found.insert_full((it.to, side(it.effect.next(mover)))).0, it.effect));
        nodes.push(Node { ended, options: options.collect() });
        (found.len() <= most).then_some(())?;
    }
    let results = if game.traits().scoring { margins(&nodes, play) } else { results(&nodes) };
    Some(found.into_iter().zip(results).collect())
}

/// The moves in which the mover, and the opponent, can force a result that is `wanted`.
fn forcing(nodes: &[Node], wanted: &[Outcome]) -> Vec<[Option<i64>; 2]> {
    let mut forced = vec![[None; 2]; nodes.len()];
    loop {
        let step = |node: &Node| {
            let after = |side: usize| {
                let forced = &forced;
                node.options.iter().map(move |&(to, it)| {
                    forced[to][side ^ usize::from(!it.again)].map(|moves: i64| moves + 1)
                })
            };
            match node.ended {
                Some(it) => [it, it.reversed()].map(|it| wanted.contains(&it).then_some(0)),
                None => {
                    [after(0).flatten().min(), after(1).try_fold(0, |most, it| Some(it?.max(most)))]
                }
            }
        };
        let next: Vec<_> = nodes.iter().map(step).collect();
        if next == forced {
            return forced;
        }
        forced = next;
    }
}

fn results(nodes: &[Node]) -> Vec<Solved> {
    let (wins, hopes) =
        (forcing(nodes, &[Outcome::Win]), forcing(nodes, &[Outcome::Win, Outcome::Unknown]));
    let result = |(wins, hopes): ([Option<i64>; 2], [Option<i64>; 2])| match (wins, hopes) {
        ([moves @ Some(_), _], _) => (Outcome::Win, moves),
        ([_, moves @ Some(_)], _) => (Outcome::Lose, moves),
        (_, [None, None]) => (Outcome::Draw, None),
        _ => (Outcome::Unknown, None),
    };
    wins.into_iter().zip(hopes).map(result).collect()
}

fn margins(nodes: &[Node], play: Play) -> Vec<Solved> {
    let (mut margins, sign) = (vec![0; nodes.len()], if play == Play::Misere { -1 } else { 1 });
    loop {
        let through = |&(to, it): &(usize, Effect)| {
            sign * it.score + if it.again { margins[to] } else { -margins[to] }
        };
        let next: Vec<i64> =
            nodes.iter().map(|it| it.options.iter().map(through).max().unwrap_or(0)).collect();
        if next == margins {
            return margins.into_iter().map(|it| (Outcome::of_margin(it), Some(it))).collect();
        }
        margins = next;
    }
}

/// The census of a loaded game, by the positions as they are shown.
#[derive(Clone, Copy)]
pub(crate) struct Plainly(pub(crate) Player, pub(crate) Play);

impl Task for Plainly {
    type Output = Option<Vec<(String, Player, Solved)>>;

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<Self::Output> {
        const MOST: usize = 6000;
        // A run that outgrows its packing must say so, and is then run again.
        let (mut found, mut at) = (IndexSet::from([(position.clone(), self.0)]), 0);
        let mut moves = Moves::new(&Budget::default());
        while let Some((position, mover)) = found.get_index(at).cloned().filter(|_| at < 2 * MOST) {
            moves.fill(game, &position, mover)?;
            found.extend(moves.drain().map(|it| (it.to, it.effect.next(mover))));
            at += 1;
        }
        let Some(all) = census(game, (position, self.0), self.1, MOST) else { return Ok(None) };
        let mut all: Vec<_> =
            all.into_iter().map(|((at, mover), it)| (game.show(&at), mover, it)).collect();
        all.sort_by_key(|it| (it.0.clone(), it.1 as usize));
        Ok(Some(all))
    }
}

#[track_caller]
pub(crate) fn assert_counts(counts: &Counts, all: &[Solved], about: &str) {
    let count = |result| all.iter().filter(|it| it.0 == result).count() as u64;
    assert_eq!(
        (counts.positions, [counts.wins, counts.losses, counts.draws, counts.unknown]),
        (
            all.len() as u64,
            [Outcome::Win, Outcome::Lose, Outcome::Draw, Outcome::Unknown].map(count)
        ),
        "{about}"
    );
    let mut bars = BTreeMap::<i64, [u64; 3]>::new();
    for (result, at) in all.iter().filter_map(|&(result, at)| Some((result, at?))) {
        bars.entry(at).or_default()[result as usize] += 1;
    }
    let histogram = counts.histogram.iter().map(|it| (it.from, [it.wins, it.losses, it.draws]));
    assert_eq!(histogram.collect::<BTreeMap<_, _>>(), bars, "{about}");
}
