//! The game that the page is about, kept up with its files and the page's settings.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Mutex;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Arguments;
use super::turns::locked;
use crate::study::{Analyst, Question};
use crate::{Budget, Calculator, Definition, Figure, Play, Player, Result};

/// What the page asks about. Whatever it leaves out is as the command line has it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Asked {
    settings: IndexMap<String, String>,
    at: Option<String>,
    mover: Option<Player>,
    misere: bool,
    /// The mover's points so far, less the opponent's. It is text, since JavaScript's numbers are inexact.
    lead: String,
    /// Whether play has come here before.
    repeated: bool,
}

pub(super) struct Study {
    arguments: Arguments,
    open: Mutex<Option<Open>>,
    /// The definition, and the files that it last named.
    watched: Mutex<Vec<PathBuf>>,
}

struct Open {
    stamp: String,
    settings: IndexMap<String, String>,
    definition: Definition,
    analyst: Analyst,
}

impl Study {
    /// Fails if the command line or the game is at fault.
    pub(super) fn new(arguments: Arguments, budget: &Budget) -> Result<Self> {
        let watched = Mutex::new(vec![arguments.game.clone()]);
        let study = Self { arguments, open: Mutex::new(None), watched };
        let mut open = study.load(&Asked::default(), true, budget)?;
        open.analyst.view(&study.question(&Asked::default()))?;
        *locked(&study.open) = Some(open);
        Ok(study)
    }

    /// Text that changes when a file does.
    pub(super) fn stamp(&self) -> String {
        let mut hasher = DefaultHasher::new();
        for file in &*locked(&self.watched) {
            file.metadata().ok().map(|it| (it.modified().ok(), it.len())).hash(&mut hasher);
        }
        hasher.finish().to_string()
    }

    /// The game, and the position or what is wrong with it.
    pub(super) fn view(&self, asked: &Asked, budget: &Budget) -> Result<Value> {
        self.with(asked, budget, |Open { stamp, definition, analyst, .. }| {
            let params = definition.params()?;
            let settable = definition.settable()?.into_iter().filter(|it| it != "file");
            let settings: Vec<_> = settable
                .map(|it| {
                    (
                        params
                            .get(&it)
                            .map(ToString::to_string)
                            .or_else(|| self.arguments.setup.settings.given(&it)),
                        it,
                    )
                })
                .collect();
            let play = self.arguments.play.or(analyst.stored_play()).unwrap_or_default();
            let game = json!({
                "name": definition.name(), "about": definition.about(), "settings": settings,
                "misere": play == Play::Misere, "stamp": stamp,
            });
            Ok(match analyst.view(&self.question(asked)) {
                Ok(view) => json!({ "game": game, "view": view }),
                Err(error) if budget.is_interrupted() => return Err(error),
                Err(error) => json!({ "game": game, "error": error.to_string() }),
            })
        })
    }

    pub(super) fn rate(&self, asked: &Asked, budget: &Budget) -> Result<Value> {
        self.with(asked, budget, |Open { analyst, .. }| {
            if asked.repeated {
                analyst.note_repetition();
            }
            Ok(json!(
                analyst.rate(&self.question(asked))?.with_lead(asked.lead.parse().unwrap_or(0))
            ))
        })
    }

    pub(super) fn value(&self, asked: &Asked, budget: &Budget) -> Result<Value> {
        self.with(asked, budget, |Open { analyst, .. }| {
            let worth = analyst.value(&self.question(asked))?.value;
            let draw = |it: &crate::study::PartizanValue| Figure::thermograph(it.value, None, &Calculator::new(budget));
            let figure = worth.partizan().map(draw).transpose()?;
            Ok(json!({ "measures": worth.measures(), "thermograph": figure.as_ref().map(Figure::svg) }))
        })
    }

    fn question(&self, asked: &Asked) -> Question {
        let setup = &self.arguments.setup;
        // The command line's position is one of its own game, and may not be one under other settings.
        let given = || if asked.settings.is_empty() { setup.at.clone() } else { Vec::new() };
        Question {
            at: asked.at.clone().map_or_else(given, |it| vec![it]),
            first: asked.mover.unwrap_or(setup.first),
            play: Some(if asked.misere { Play::Misere } else { Play::Normal }),
            moves: false,
        }
    }

    fn with(
        &self,
        asked: &Asked,
        budget: &Budget,
        work: impl FnOnce(&mut Open) -> Result<Value>,
    ) -> Result<Value> {
        let mut open = locked(&self.open);
        open.take_if(|it| it.stamp != self.stamp() || it.settings != asked.settings);
        match &mut *open {
            Some(open) => work(open),
            none => work(none.insert(self.load(asked, false, budget)?)),
        }
    }

    /// Only at first must the database fit: it is of no use once the rules have changed.
    fn load(&self, asked: &Asked, is_first: bool, budget: &Budget) -> Result<Open> {
        let Arguments { game, setup, db, .. } = &self.arguments;
        // Taken before the files are read, so that a change meanwhile is not missed.
        let mut stamp = self.stamp();
        let mut definition = setup.settings.open_one(game.clone(), budget)?;
        asked.settings.iter().try_for_each(|(name, value)| definition.set_confined(name, value))?;
        let loaded = definition.load(budget)?;
        let files: Vec<PathBuf> =
            [game.as_path()].into_iter().chain(loaded.files()).map(Into::into).collect();
        if std::mem::replace(&mut *locked(&self.watched), files.clone()) != files {
            stamp = self.stamp();
        }
        let plain = || Analyst::new(&loaded, budget);
        let analyst = match db.as_ref().map(|it| plain().with_database(it)) {
            Some(Err(error)) if is_first => return Err(error),
            Some(Ok(analyst)) => analyst,
            _ => plain(),
        };
        Ok(Open { stamp, settings: asked.settings.clone(), definition, analyst })
    }
}
