//! Shorthand for the tests.

use bouton::study::{self, Question, SolveReport, ValueReport};
use bouton::{Budget, Definition, Limits, Loaded, Play, Result, ShortGame, Source};
use proptest::test_runner::{Config, RngSeed};

/// The same random cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(455), failure_persistence: None, ..Config::default() }
}

pub(crate) fn define(text: &str) -> Result<Definition> {
    Definition::parse(Source::new("test.ron", text), "")
}

/// The game with these rules.
pub(crate) fn load(rules: &str) -> Result<Loaded> {
    define(&format!("Game(name: \"Test\", rules: {rules})"))?.load(&Budget::default())
}

/// A bundled game with settings.
pub(crate) fn bundled(name: &str, settings: &[(&str, &str)]) -> Result<Loaded> {
    let mut definition = Definition::open(name, &Budget::default())?;
    settings.iter().try_for_each(|(name, value)| definition.set(name, value))?;
    definition.load(&Budget::default())
}

/// Both results and every move.
pub(crate) fn solve(game: &Loaded, at: &[&str]) -> Result<SolveReport> {
    let at = at.iter().map(ToString::to_string).collect();
    study::solve(game, &Question { at, moves: true, ..Question::default() }, &Budget::default())
}

pub(crate) fn value(game: &Loaded, at: &[&str], play: Play) -> Result<ValueReport> {
    let at = at.iter().map(ToString::to_string).collect();
    study::value(
        game,
        &Question { at, play: Some(play), ..Question::default() },
        &Budget::default(),
    )
}

#[track_caller]
pub(crate) fn game(text: &str) -> ShortGame {
    text.parse().unwrap()
}

pub(crate) fn on_threads(threads: usize) -> Budget {
    Budget::new(Limits { threads: threads.try_into().ok(), ..Limits::default() })
}

#[track_caller]
pub(crate) fn assert_says<T>(result: Result<T>, phrases: &[&str]) {
    let Err(error) = result else { panic!("no error, where one was to say {phrases:?}") };
    let text = error.to_string();
    assert!(phrases.iter().all(|it| text.contains(it)), "{text}\ndoes not say all of {phrases:?}");
}

/// Waits for another process. The deadline is only so that a failure ends.
#[cfg(feature = "cli")]
#[track_caller]
pub(crate) fn eventually<E: std::fmt::Debug>(mut test: impl FnMut() -> Result<(), E>) {
    let began = std::time::Instant::now();
    while let Err(seen) = test() {
        assert!(began.elapsed().as_secs() < 60, "it never came; the last seen was {seen:?}");
        std::thread::sleep(std::time::Duration::from_millis(25));
    }
}
