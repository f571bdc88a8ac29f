//! `near`, `reach` and `components`, compiled for the one graph of the rules.

use std::collections::BTreeMap;

use super::memory::pooled;
use super::{Compiler, Flow, Int, Set, Val, Word, sets};
use crate::expr::syntax::Operator;
use crate::expr::{Graph, Members};

/// A grid's edges span only a few distances between numbers. Up to so many, the neighbours of a
/// whole set are found by one shift for each.
const MOST_SHIFTS: usize = 10;

fn constant(members: Members) -> Set {
    members.0.map(Word::known)
}

impl Compiler<'_> {
    pub(super) fn graph_function(&mut self, name: &str, arguments: &[Val]) -> Flow<Val> {
        let Some(graph) = self.globals.graph() else { return Err(self.misused(name)) };
        let (forwards, both_ways) =
            (Val::Int(Int::known((!graph.directed).into())), Val::Int(Int::ONE));
        let set = |this: &Self, value: &Val| this.as_set(value).map(Val::from);
        match (name, arguments) {
            ("near", [seeds]) => self.neighbours(graph, seeds, !graph.directed),
            ("_near", [seeds, both_ways]) => {
                self.neighbours(graph, seeds, *both_ways == Int::ONE.into())
            }
            ("near", [seeds, using]) => {
                let seeds = if let Val::Int(vertex) = seeds {
                    self.singleton_or_empty(*vertex).into()
                } else {
                    set(self, seeds)?
                };
                self.prelude(
                    "_near_by",
                    vec![seeds, set(self, using)?, self.globals.edges(), forwards],
                )
            }
            ("reach", [seeds, within]) => {
                self.prelude("_reach", vec![set(self, seeds)?, set(self, within)?, forwards])
            }
            ("reach", [seeds, within, using]) => {
                let sets = [seeds, within, using].into_iter().map(|it| set(self, it));
                let arguments =
                    sets.chain([Ok(self.globals.edges()), Ok(forwards)]).collect::<Flow<_>>()?;
                self.prelude("_reach_by", arguments)
            }
            ("components", [within]) => {
                self.prelude("_components", vec![set(self, within)?, both_ways])
            }
            _ => Err(self.misused(name)),
        }
    }

    fn neighbours(&mut self, graph: &Graph, seeds: &Val, both_ways: bool) -> Flow<Val> {
        if let Val::Int(vertex) = *seeds {
            // An integer that is no vertex takes the last row, which is empty.
            let rows = graph.vertices.iter().next_back().map_or(0, |last| usize::from(last) + 1);
            let mut table = vec![Vec::new(); rows + 1];
            graph.arcs(both_ways).for_each(|(from, to)| table[usize::from(from)].push(to));
            let table: Vec<Val> =
                table.into_iter().map(|row| constant(row.into_iter().collect()).into()).collect();
            let is_vertex = self.is_index(vertex, Int::of(rows));
            let row = self.select(is_vertex, vertex, Int::of(rows));
            if let Some(row) = row.constant().and_then(|it| table.get(usize::try_from(it).ok()?)) {
                return Ok(row.clone());
            }
            let table = pooled(&table, &mut self.pool).expect("the rows are constant sets");
            return self.item(&table, row);
        }
        let seeds = self.as_set(seeds)?;
        let mut tails: BTreeMap<i64, Vec<u8>> = BTreeMap::new();
        for (from, to) in graph.arcs(both_ways) {
            tails.entry(i64::from(to) - i64::from(from)).or_default().push(from);
        }
        if tails.len() > MOST_SHIFTS {
            return self
                .prelude("_near_each", vec![seeds.into(), Int::known(both_ways.into()).into()]);
        }
        let mut found = sets::empty();
        for (distance, tails) in tails {
            let moving =
                self.combine(Operator::BitAnd, &seeds, &constant(tails.into_iter().collect()));
            let heads = self.shifted(&moving, distance);
            found = self.combine(Operator::BitOr, &found, &heads);
        }
        Ok(found.into())
    }
}
