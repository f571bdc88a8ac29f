//! Looking up single positions in solved layers.

use hashbrown::HashMap;

use super::Works;
use super::layer::{Layer, Omitted, among};
use super::scout::Scout;
use super::worth::{self, WIN_IN_ONE, Worth};
use crate::base::Result;
use crate::game::Effect;
use crate::store::count_below;

/// The most words of blocks that are kept unpacked.
const CACHED: usize = 1 << 18;

pub(super) struct Atlas {
    pub(super) layers: Vec<Layer>,
    /// The keys and worths of blocks, by their layers and numbers.
    cache: HashMap<(u32, usize), [Vec<u64>; 2]>,
    cached: usize,
}

impl Atlas {
    pub(super) fn new(layers: Vec<Layer>) -> Self {
        Self { layers, cache: HashMap::new(), cached: 0 }
    }

    /// The worth of a key. One that play does not reach has none, unless its options give it.
    pub(super) fn worth(&mut self, works: &Works<'_>, mut key: Vec<u64>) -> Result<Option<Worth>> {
        works.crew.budget.check()?;
        let cluster = &works.crew.cluster;
        cluster.least(works.with_scout(|scout| {
            scout.reduce(&mut key);
            if works.holder(&key) == cluster.own() {
                self.find(works, scout, &key, true)
            } else {
                Ok(None)
            }
        })?)
    }

    fn find(
        &mut self,
        works: &Works<'_>,
        scout: &mut Scout<'_>,
        key: &[u64],
        may_descend: bool,
    ) -> Result<Option<Worth>> {
        let mut ranks = Vec::new();
        scout.ranks_of(key, &works.ranking, &mut ranks);
        let [layer] = among(&self.layers, &(ranks[0]..=ranks[0])) else { return Ok(None) };
        let omits = layer.omits;
        if let Some(number) = layer.blocks.partition_point(|it| *it.first <= *key).checked_sub(1) {
            let place = (layer.rank, number);
            if !self.cache.contains_key(&place) {
                let block = &layer.blocks[number];
                let unpacked = [block.keys(&works.shelf)?, block.worths(&works.shelf)?];
                self.cached += block.count * (key.len() + 1);
                if self.cached > CACHED {
                    (self.cache, self.cached) = (HashMap::new(), 0);
                }
                self.cache.insert(place, unpacked);
            }
            let [keys, worths] = &self.cache[&place];
            let at = count_below(keys, key);
            if keys[at * key.len()..].starts_with(key) {
                return Ok(Some(worths[at]));
            }
        }
        match omits {
            Omitted::Nothing => Ok(None),
            _ => self.derive(works, scout, key, may_descend && omits == Omitted::Everything),
        }
    }

    /// The worth of a position that is over or won in one move, or else from its options if it `descends`.
    fn derive(
        &mut self,
        works: &Works<'_>,
        scout: &mut Scout<'_>,
        key: &[u64],
        descends: bool,
    ) -> Result<Option<Worth>> {
        let judge = works.judge;
        scout.expand(&mut &*key, false)?;
        if let Some(outcome) = scout.options.positions[0].1 {
            return Ok(Some(judge.ended(outcome)));
        }
        let keys = scout.options.keys.clone();
        let effects: Vec<Effect> =
            (0..keys.len() / key.len()).map(|at| scout.options.effect(at)).collect();
        let mut worths = Vec::new();
        for (option, effect) in keys.chunks_exact(key.len()).zip(&effects) {
            scout.expand(&mut &*option, false)?;
            let ended = scout.options.positions[0].1.map(|it| judge.ended(it));
            if !judge.scoring
                && ended.is_some_and(|it| worth::before(it, effect.again) == WIN_IN_ONE)
            {
                return Ok(Some(WIN_IN_ONE));
            }
            worths.push(ended);
        }
        if !descends {
            return Ok(None);
        }
        for (option, worth) in
            keys.chunks_exact(key.len()).zip(&mut worths).filter(|it| it.1.is_none())
        {
            *worth = self.find(works, scout, option, false)?;
        }
        let Some(mut worths) = worths.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        judge.merits(&effects, &mut worths)?;
        Ok(Some(judge.best(&worths)))
    }
}
