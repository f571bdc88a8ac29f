//! The positions and moves of custom rules, as people write and see them.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;

use super::game::CustomGame;
use super::key::Key;
use crate::base::Result;
use crate::expr::{Described, Name, Value};
use crate::game::{Diagram, Held, Move, Notation, Player, Scene, Scenic};

/// The moves from the last position whose moves were named.
pub(super) type Named<K> = Mutex<Option<((K, Player), HashMap<Move<K>, Described>)>>;

impl<K: Key> CustomGame<K> {
    fn variables(&self, position: &K) -> impl Iterator<Item = (&Name, Value)> {
        self.program.start.names.iter().zip(self.layout.unpack(position.words()))
    }

    /// Lends `read` the rule and the bindings that make a move.
    fn origin<T>(
        &self,
        (from, mover): (&K, Player),
        made: &Move<K>,
        read: impl FnOnce(&Described) -> T,
    ) -> Option<T> {
        let (node, mut named) =
            ((from.clone(), mover), self.named.lock().unwrap_or_else(PoisonError::into_inner));
        named.take_if(|(earlier, _)| *earlier != node);
        let (_, origins) = named.get_or_insert_with(|| {
            let described =
                self.moves.describe(from.words(), mover == Player::Left).unwrap_or_default();
            // Backwards, so that an option is named for the first move that reaches it.
            (node, described.into_iter().rev().map(|it| (self.as_move(&it.record), it)).collect())
        });
        origins.get(made).map(read)
    }
}

impl<K: Key> Notation for CustomGame<K> {
    fn show(&self, position: &K) -> String {
        let variables = self.variables(position).map(|(name, value)| format!("{name} = {value}"));
        variables.collect::<Vec<_>>().join("; ")
    }

    fn parse(&self, text: &str) -> Result<K> {
        let values = self.program.start.typed(text)?;
        match self.normalized(&values) {
            Some(position) => Ok(position),
            None => self.pack(&self.program.start.normalized(values)?),
        }
    }

    fn name(&self, from: &K, mover: Player, made: &Move<K>) -> String {
        self.origin((from, mover), made, |it| self.program.labels[it.rule].fill(&it.bindings))
            .unwrap_or_else(|| format!("move to {}", self.show(&made.to)))
    }
}

impl<K: Key> Scenic for CustomGame<K> {
    fn scene(&self, position: &K) -> Scene {
        let held = |value| match value {
            Value::Integer(integer) => Held::Integer(integer),
            Value::Set(members) => Held::Set(members.iter().collect()),
            list => Held::List(list.integers().unwrap_or_default()),
        };
        let variables = self.variables(position).map(|(name, it)| (name.to_string(), held(it)));
        Scene::Variables { variables: variables.collect() }
    }

    fn diagram(&self, _: &[&K]) -> Option<Diagram> {
        let graph = self.program.start.scope.graph()?;
        let vertices: Vec<u8> = graph.vertices.iter().collect();
        let place = |vertex| vertices.partition_point(|&it| it < vertex);
        Some(Diagram {
            vertices: vertices.iter().map(u8::to_string).collect(),
            edges: graph.edges.iter().map(|&(from, to)| (place(from), place(to), None)).collect(),
            directed: graph.directed,
            whole: true,
            shape: graph.shape,
            numbers_edges: self.program.numbers_edges,
        })
    }

    fn bindings(&self, from: (&K, Player), made: &Move<K>) -> Vec<i64> {
        let integers =
            |it: &Described| it.bindings.iter().cloned().flat_map(Value::integer).collect();
        self.origin(from, made, integers).unwrap_or_default()
    }

    fn lesson(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.wider()?).ok()
    }
}
