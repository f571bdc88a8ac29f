//! A game that is kept open from one question to the next.

mod desk;
mod horizon;
mod sitting;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use desk::Open;
pub(super) use desk::{Desk, Node, Spot};
pub use sitting::Rating;
pub(super) use sitting::Sitting;

use super::lookup;
use crate::base::{Budget, ErrorKind, Result};
use crate::game::{Play, terms};
use crate::rules::Loaded;

/// Answers question after question about one game, and keeps its memo between them.
///
/// ```
/// use bouton::study::{Analyst, Question};
/// use bouton::{Budget, Definition, Outcome, Play};
///
/// let budget = Budget::default();
/// let mut analyst = Analyst::new(&Definition::open("nim", &budget)?.load(&budget)?, &budget);
/// let question = Question { at: vec!["1 2 4".into()], ..Question::default() };
/// let (view, rating) = (analyst.view(&question)?, analyst.rate(&question)?);
/// let best = rating.best.unwrap();
/// assert_eq!(view.moves[best].made.to, "1 2 3");
/// assert_eq!((rating.moves[best].result, rating.moves[best].remoteness), (Outcome::Win, Some(7)));
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Analyst {
    game: Loaded,
    budget: Budget,
    /// The game's start, once it has been shown.
    start: Option<String>,
    /// At the start of a database, with its convention.
    stored: Option<(Sitting, Play)>,
    /// For single positions, and for sums.
    sittings: [Option<Sitting>; 2],
    patience: Duration,
    has_repeated: bool,
}

impl Analyst {
    /// One whose every question is within `budget`, which can be [renewed](Budget::renew) between them.
    pub fn new(game: &Loaded, budget: &Budget) -> Self {
        Self {
            game: game.clone(),
            budget: budget.clone(),
            start: None,
            stored: None,
            sittings: [None, None],
            patience: Duration::from_secs(1),
            has_repeated: false,
        }
    }

    /// Rates moves from a database that [`census`](super::census) has saved, wherever that has them.
    pub fn with_database(mut self, path: &Path) -> Result<Self> {
        let database = lookup::open(&self.game, path, None, &self.budget)?;
        let origin = &database.plan().origin;
        let mut sitting = self.open(&origin.at, &origin.learned)?;
        sitting.desk.adopt(&database)?;
        self.stored = Some((sitting, database.plan().play()));
        Ok(self)
    }

    /// The convention of its database, if it has one.
    pub fn stored_play(&self) -> Option<Play> {
        self.stored.as_ref().map(|it| it.1)
    }

    /// Sets how long a question may spend on remoteness, which takes a census. The default is a second.
    pub fn set_patience(&mut self, patience: Duration) {
        self.patience = patience;
    }

    /// Says that play has returned to a position. From now on, a move is best only if it nears the win.
    pub fn note_repetition(&mut self) {
        self.has_repeated = true;
    }

    /// The game.
    pub fn game(&self) -> &Loaded {
        &self.game
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Does `work` at a position. It may be begun again, if the position outgrows its packing.
    pub(super) fn with<T>(
        &mut self,
        at: &[String],
        mut work: impl FnMut(&mut Sitting, Spot) -> Result<T>,
    ) -> Result<T> {
        self.budget.check()?;
        let text = match at {
            [] => self.start()?.into(),
            [text] => Cow::from(text),
            terms => terms.join(" + ").into(),
        };
        let (mut patience, has_repeated) = (self.patience, self.has_repeated);
        let mut attempt = |sitting: &mut Sitting, spot| {
            (sitting.patience, sitting.has_repeated) = (patience, has_repeated);
            let answer = sitting.attempt(&mut |sitting| work(sitting, spot));
            patience = sitting.patience;
            answer
        };
        let slot = slot_of(&text);
        if let Some((sitting, _)) = &mut self.stored
            && slot_of(&sitting.root) == slot
            && let Ok(spot) = sitting.find(&text)
        {
            match attempt(sitting, spot) {
                Err(error) if error.kind() == ErrorKind::Outgrown => {}
                answer => return answer,
            }
        }
        let mut found = self.sittings[slot].as_mut().and_then(|it| it.find(&text).ok());
        loop {
            let (sitting, spot) = match (&mut self.sittings[slot], found.take()) {
                (Some(sitting), Some(spot)) => (sitting, spot),
                (earlier, _) => {
                    let learned = earlier.as_ref().and_then(|it| it.desk.lesson());
                    let sitting = self.open(at, &learned.unwrap_or_default())?;
                    (self.sittings[slot].insert(sitting), Spot::ROOT)
                }
            };
            match attempt(sitting, spot) {
                Err(error) if error.kind() == ErrorKind::Outgrown => {}
                answer => return answer,
            }
        }
    }

    fn start(&mut self) -> Result<String> {
        if let Some(start) = &self.start {
            return Ok(start.clone());
        }
        let sitting = self.open(&[], &[])?;
        let start = self.start.insert(sitting.root.clone()).clone();
        self.sittings[slot_of(&start)].get_or_insert(sitting);
        Ok(start)
    }

    fn open(&self, at: &[String], learned: &[u8]) -> Result<Sitting> {
        let desk = self.game.run_with(at, learned, Open(&self.budget))?;
        Ok(Sitting::new(desk, &self.game, &self.budget))
    }
}

/// Which of the sittings a position belongs to.
fn slot_of(position: &str) -> usize {
    terms(position).nth(1).is_some().into()
}
