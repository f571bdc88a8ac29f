//! The graph of positions, or the part of it that the winner needs.

use indexmap::IndexMap;
use petgraph::algo::is_cyclic_directed;
use petgraph::graph::DiGraph;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::analyst::{Analyst, Node, Sitting, Spot};
use super::crib::{Crib, Thrift};
use super::{Question, Subject};
use crate::base::{Error, ErrorKind, Result, grouped};
use crate::game::{MOST_MOVES, Move, Outcome, Play, Player, Scene};
use crate::theory::Control;

/// How much of a game [`Analyst::graph`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The most moves from the start.
    pub depth: Option<usize>,
    /// Only one best move for the winner, and every move for the loser. In a draw, the first mover counts as the winner.
    pub strategy: bool,
    /// Whether positions that are the same but for a symmetry are one.
    pub symmetry: bool,
    /// The most positions, and the most moves. A larger graph is refused.
    pub most: [usize; 2],
}

impl Extent {
    /// The most that a [`Figure`](crate::Figure) can show legibly.
    pub const DRAWN: [usize; 2] = [400, 2400];
    /// The most by default.
    pub const LISTED: [usize; 2] = [100_000, 1_000_000];
}

impl Default for Extent {
    fn default() -> Self {
        Self { depth: None, strategy: false, symmetry: true, most: Self::LISTED }
    }
}

/// The answer of [`Analyst::graph`]. It displays as DOT.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GraphReport {
    /// The game and its start.
    #[serde(flatten)]
    pub subject: Subject,
    /// The convention of the strategy, and of the winning moves.
    pub play: Play,
    /// Whose strategy it is, if it is one.
    pub strategist: Option<Player>,
    /// The positions in order of their distance from the start, and the moves between them.
    #[serde(flatten, serialize_with = "as_lists")]
    pub graph: DiGraph<Vertex, Arrow>,
}

/// A position of a [`GraphReport`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Vertex {
    /// The position, as it was first reached.
    pub position: String,
    /// The same, laid open.
    #[serde(skip)]
    pub scene: Scene,
    /// Who moves, where that matters.
    pub mover: Option<Player>,
    /// The mover's result in normal play, if that was asked for.
    pub normal: Option<Outcome>,
    /// The same in misère play.
    pub misere: Option<Outcome>,
    /// In a scoring game, the margins that go with those results. They count only the points from here on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub margins: Vec<i64>,
    /// Which of the four cases holds, if both results are a win or a loss.
    pub case: Option<Control>,
    /// Whether play is over.
    pub ended: bool,
    /// Whether its moves lie beyond the depth.
    pub cut: bool,
}

/// A move of a [`GraphReport`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Arrow {
    /// What the player does.
    #[serde(rename = "move")]
    pub name: String,
    /// The points that it scores.
    pub score: i64,
    /// Whether it wins for its maker or, in a scoring game, keeps the best margin.
    pub winning: bool,
}

/// The nodes by their keys, each with its distance from the start, and the moves that are taken.
struct Skeleton {
    nodes: IndexMap<Node, (Node, usize)>,
    links: Vec<(usize, usize, Move<Spot>)>,
    /// For each node, whether play is over there.
    ended: Vec<bool>,
}

/// Who plays to a plan, under which convention, and in a word game the plan itself.
type Strategy = (Player, Play, Option<Thrift>);

impl Analyst {
    /// The positions that play reaches, with what the mover can force in each: under both conventions,
    /// unless the question names one.
    pub fn graph(&mut self, question: &Question, extent: Extent) -> Result<GraphReport> {
        let play = question.play.unwrap_or_default();
        let plays =
            if question.play.is_some() || extent.strategy { &[play][..] } else { &Play::BOTH };
        self.with(&question.at, |sitting, spot| {
            let root = (spot, question.first);
            sitting.desk.expect(plays);
            let strategy = extent.strategy.then(|| strategy(sitting, root, play)).transpose()?;
            let mut skeleton = Skeleton::new(sitting, root, strategy.as_ref(), extent)?;
            if extent.strategy && skeleton.is_cyclic() && !sitting.has_repeated {
                sitting.has_repeated = true;
                skeleton = Skeleton::new(sitting, root, strategy.as_ref(), extent)?;
            }
            let graph = skeleton.solved(sitting, plays, extent)?;
            let (subject, strategist) = (sitting.subject(spot), strategy.map(|it| it.0));
            Ok(GraphReport { subject, play, strategist, graph })
        })
    }

    /// In a word game, the fewest words with which the winner can be sure to win.
    pub fn crib(&mut self, question: &Question) -> Result<Option<Crib>> {
        self.with(&question.at, |sitting, spot| {
            let root = (spot, question.first);
            if !matches!(sitting.desk.scene(spot), Scene::Word { .. }) {
                return Ok(None);
            }
            let thrift = strategy(sitting, root, question.play.unwrap_or_default())?.2;
            thrift.map(|it| it.crib(sitting, root)).transpose()
        })
    }
}

fn strategy(sitting: &mut Sitting, root @ (spot, first): Node, play: Play) -> Result<Strategy> {
    let winner =
        if sitting.outcome(root, play)? == Outcome::Lose { first.opponent() } else { first };
    let is_word = matches!(sitting.desk.scene(spot), Scene::Word { .. });
    Ok((winner, play, is_word.then(|| Thrift::new(sitting, root, winner, play)).transpose()?))
}

impl Skeleton {
    fn new(
        sitting: &mut Sitting,
        root: Node,
        strategy: Option<&Strategy>,
        extent: Extent,
    ) -> Result<Self> {
        let has_sides = !sitting.desk.traits().impartial || extent.strategy;
        let key = |sitting: &mut Sitting, (spot, mover): Node| {
            let spot = if extent.symmetry { sitting.desk.canonical(spot) } else { spot };
            (spot, if has_sides { mover } else { Player::Left })
        };
        let nodes = IndexMap::from([(key(sitting, root), (root, 0))]);
        let mut skeleton = Self { nodes, links: Vec::new(), ended: Vec::new() };
        while let Some((_, &(node, depth))) = skeleton.nodes.get_index(skeleton.ended.len()) {
            sitting.budget.check()?;
            let (from, (ended, mut options)) =
                (skeleton.ended.len(), sitting.desk.options(node, MOST_MOVES)?);
            skeleton.ended.push(ended.is_some());
            if extent.depth == Some(depth) {
                continue;
            }
            if let Some((_, play, thrift)) = strategy.filter(|it| it.0 == node.1) {
                let best = match thrift {
                    Some(thrift) => options
                        .iter()
                        .position(|it| thrift.choice(node).is_some_and(|to| to.0 == it.to)),
                    None => sitting.best(node, &options, *play)?,
                };
                options = best.map(|it| options.swap_remove(it)).into_iter().collect();
            }
            let mut reached = hashbrown::HashSet::new();
            for made in options {
                let option = (made.to, made.effect.next(node.1));
                let entry = skeleton.nodes.entry(key(sitting, option));
                let to = entry.index();
                entry.or_insert((option, depth + 1));
                if reached.insert((to, made.effect)) {
                    skeleton.links.push((from, to, made));
                }
                if skeleton.nodes.len() > extent.most[0] || skeleton.links.len() > extent.most[1] {
                    return Err(too_large(extent, skeleton.nodes.len() > extent.most[0], depth));
                }
            }
        }
        Ok(skeleton)
    }

    fn is_cyclic(&self) -> bool {
        let edges = self.links.iter().map(|&(from, to, _)| (from, to));
        is_cyclic_directed(&DiGraph::<(), (), usize>::from_edges(edges))
    }

    fn solved(
        self,
        sitting: &mut Sitting,
        plays: &[Play],
        extent: Extent,
    ) -> Result<DiGraph<Vertex, Arrow>> {
        let (mut graph, mut places, mut standings) = (DiGraph::new(), Vec::new(), Vec::new());
        let has_sides = !sitting.desk.traits().impartial;
        for (&(node, depth), ended) in self.nodes.values().zip(self.ended) {
            let own = plays
                .iter()
                .map(|&play| sitting.standing(node, play))
                .collect::<Result<Vec<_>>>()?;
            let [normal, misere] = Play::BOTH
                .map(|play| plays.iter().position(|&it| it == play).map(|at| own[at].result));
            let position = sitting.desk.show(node.0);
            standings.push(own[0]);
            sitting.budget.claim(size_of::<Vertex>() + 6 * position.len())?;
            places.push(graph.add_node(Vertex {
                position,
                scene: sitting.desk.scene(node.0),
                mover: has_sides.then_some(node.1),
                normal,
                misere,
                margins: own.iter().filter_map(|it| it.margin).collect(),
                case: normal.zip(misere).and_then(|(normal, misere)| Control::of(normal, misere)),
                ended,
                cut: !ended && extent.depth == Some(depth),
            }));
        }
        for (from, to, made) in self.links {
            let own = standings[to].before(made.effect, plays[0])?;
            let winning = own
                .margin
                .map_or(own.result == Outcome::Win, |_| own.margin == standings[from].margin);
            let name = sitting.desk.named(self.nodes[from].0, &made).name;
            sitting.budget.claim(2 * size_of::<Arrow>() + name.len())?;
            graph.add_edge(
                places[from],
                places[to],
                Arrow { name, score: made.effect.score, winning },
            );
        }
        Ok(graph)
    }
}

/// The error for a graph that outgrew its limit among the moves at this depth.
fn too_large(extent: Extent, in_positions: bool, depth: usize) -> Error {
    let (most, what) =
        if in_positions { (extent.most[0], "positions") } else { (extent.most[1], "moves") };
    let message =
        format!("the graph is too large to draw: it has over {} {what}", grouped(most as u64));
    let ways = [
        (depth > 0).then(|| format!("`--depth {depth}` fits")),
        (!extent.strategy).then(|| "`--strategy` keeps only what the winner needs".to_owned()),
        (extent.most < Extent::LISTED).then(|| "DOT takes larger graphs".to_owned()),
        Some("`--at` starts from a smaller position".to_owned()),
    ];
    Error::new(ErrorKind::Limit, message)
        .help(ways.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

/// `nodes`, and `edges` whose ends are places among those.
fn as_lists<S: Serializer>(
    graph: &DiGraph<Vertex, Arrow>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Edge<'a> {
        from: usize,
        to: usize,
        #[serde(flatten)]
        arrow: &'a Arrow,
    }
    let edges = graph.raw_edges().iter();
    let edges = edges.map(|it| Edge {
        from: it.source().index(),
        to: it.target().index(),
        arrow: &it.weight,
    });
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("nodes", &graph.node_weights().collect::<Vec<_>>())?;
    map.serialize_entry("edges", &edges.collect::<Vec<_>>())?;
    map.end()
}
