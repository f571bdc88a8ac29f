//! The contracts that can be tested one position at a time.

use hashbrown::{HashMap, HashSet};

use super::{Inspection, Sample};
use crate::base::Result;
use crate::game::{Effect, Game, Moves, Outcome};

impl<G: Game> Inspection<'_, G> {
    pub(super) fn promises(&self, sample: &Sample<G::Position>) -> Result<()> {
        let (game, traits) = (self.game, self.game.traits());
        if let Some(position) = &sample.repeated {
            self.require(
                !traits.acyclic,
                position,
                "play can repeat, though the game is `acyclic`",
            )?;
            self.require(
                !traits.scoring,
                position,
                "play can repeat, though the game is `scoring`",
            )?;
        }
        let (mut moves, mut other) = (Moves::new(self.budget), Moves::new(self.budget));
        let mut indexed = HashMap::new();
        for (position, mover) in sample.nodes() {
            self.budget.check()?;
            let require = |holds, breach| self.require(holds, position, breach);
            let ended = moves.fill(game, position, mover)?;
            let moves: Vec<_> = moves.drain().collect();
            let same =
                other.fill(game, position, mover)? == ended && other.drain().eq(moves.clone());
            require(same, "`moves` does not list the same twice")?;

            if traits.impartial {
                let same = other.fill(game, position, mover.opponent())? == ended
                    && other.drain().collect::<HashSet<_>>() == moves.iter().cloned().collect();
                require(same, "Left and Right differ, though the game is `impartial`")?;
            }
            let plain = ended.is_none_or(|outcome| outcome == Outcome::Lose)
                && moves.iter().all(|made| made.effect == Effect::default());
            require(plain || !traits.plain, "a result or move is not `plain`, as the game is")?;
            let undecided = matches!(ended, Some(Outcome::Draw | Outcome::Unknown));
            require(!(undecided && traits.decisive), "no one wins, though the game is `decisive`")?;
            let is_cut_off = ended == Some(Outcome::Unknown);
            require(
                !(is_cut_off && traits.complete),
                "play is cut off, though the game is `complete`",
            )?;
            if traits.scoring {
                require(
                    game.ending(position, mover)?.is_none(),
                    "a `scoring` game has an `ending`",
                )?;
            } else {
                let scores = moves.iter().any(|made| made.effect.score != 0);
                require(!scores, "a move scores, though the game is not `scoring`")?;
            }

            let owner = game.index(position).map(|index| *indexed.entry(index).or_insert(position));
            require(
                owner.is_none_or(|it| it == position),
                "`index` gives another position's number",
            )?;
            let bounded =
                game.index(position).zip(game.index_count()).is_none_or(|(at, count)| at < count);
            require(bounded, "`index` is not below `index_count`")?;
            let mut once = position.clone();
            game.canonicalize(&mut once);
            let mut twice = once.clone();
            game.canonicalize(&mut twice);
            require(once == twice, "a second `canonicalize` changes the position again")?;
        }
        Ok(())
    }
}
