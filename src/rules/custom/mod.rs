//! The kind `Custom`: rules in a subset of Python.

mod family;
mod game;
mod graph;
pub(crate) mod graph6;
mod key;
mod label;
mod literal;
mod notation;
mod packing;
mod program;
mod sieve;
mod sieves;
mod start;

use std::sync::Arc;

use label::Label;
pub(super) use program::Program;
use start::Start;

use super::Definition;
use super::field::{Field, Given};
use super::loaded::{AnyGame, Loaded};
use super::loader::Loader;
use super::schema;
use crate::base::{Error, Result};
use crate::expr::{Block, Expr, LEFT, Name, Names, Rewrite, Rule};
use crate::game::{Player, Traits};

/// What `--set` takes besides the parameters.
pub(super) fn settable(rules: &schema::Custom, definition: &Definition) -> Result<Vec<String>> {
    let start = definition.written(&rules.start).code()?.statements(false)?;
    let variables = Names::of_block(&start).assigned.into_iter().map(String::from);
    Ok(variables.chain(rules.graph.is_some().then(|| "graph".to_owned())).collect())
}

pub(super) fn load(rules: &schema::Custom, loader: &Loader<'_>) -> Result<Loaded> {
    let written = |field: &Field| loader.definition.written(field);
    let statements = |field: Option<&Field>, may_define| {
        field.map_or(Ok(Block::new()), |field| written(field).code()?.statements(may_define))
    };
    let (define, start) =
        (statements(rules.define.as_ref(), true)?, statements(Some(&rules.start), false)?);
    let normalize = Arc::new(statements(rules.normalize.as_ref(), false)?);
    let moves: Arc<[Rule]> =
        rules.moves.iter().map(|it| rule(it, loader)).collect::<Result<_>>()?;
    let parts = rules
        .parts
        .as_ref()
        .map(|it| bare_rule([&it.clauses, &it.condition, &it.body], loader))
        .transpose()?;
    let ends: Vec<Expr> =
        rules.ends.iter().map(|it| written(&it.condition).expression()).collect::<Result<_>>()?;

    // Each piece of code, and whether it may ask who is moving.
    let mut pieces = vec![(Names::of_block(&normalize), false)];
    pieces.extend(
        moves
            .iter()
            .map(|it| (it.names(), true))
            .chain(ends.iter().map(|it| (Names::of_expr(it), true))),
    );
    pieces.extend(parts.iter().map(|it| (it.names(), false)));
    let mut used = Names::of_block(&start);
    used.read.extend(pieces.iter().flat_map(|(names, _)| names.read.clone()));

    let mut scope = loader.scope.clone();
    if let Some(given) =
        loader.settable("graph", rules.graph.as_ref()).filter(|_| rules.graph.is_some())
    {
        scope.set_graph(graph::load(given, loader.flag(rules.directed.as_ref())?, loader)?);
    }
    scope.define(&define, &used)?;
    let start =
        Start::new((written(&rules.start), start), normalize.clone(), Arc::new(scope), loader)?;
    for (names, may_ask) in &pieces {
        let outer: Vec<Name> =
            start.names.iter().cloned().chain(may_ask.then(|| LEFT.into())).collect();
        start.scope.check_names(names, &outer)?;
    }
    drop(pieces);
    let asks_who = moves.iter().any(Rule::asks_who)
        || ends.iter().any(|it| Names::of_expr(it).read.contains_key(LEFT));

    let traits = traits(rules, &moves, asks_who, loader)?;
    let label = |(number, (field, rule)): (usize, (&schema::Move, &Rule))| match &field.name {
        Some(name) => Label::parse(&written(name).string()?, &rule.bound())
            .map_err(|it| written(name).blame(it)),
        None => Ok(Label::default_for((moves.len() > 1).then_some(number + 1), &rule.bound())),
    };
    let labels = rules.moves.iter().zip(&*moves).enumerate().map(label).collect::<Result<_>>()?;
    let rewrite = |rules| Arc::new(Rewrite { rules, finally: normalize.clone() });
    let program = Program {
        moves: rewrite(moves),
        parts: parts.map(|rule| rewrite([rule].into())),
        results: rules.ends.iter().map(|end| end.result).collect(),
        stuck: rules.stuck.unwrap_or_default(),
        start,
        labels,
        ends,
        traits,
        budget: loader.budget.clone(),
        numbers_edges: numbers_edges(loader.definition)?,
    };
    program.check_types()?;
    let game = AnyGame::Custom(program.into());
    Ok(loader.finish(game, None))
}

/// A guess, which changes only how positions are first drawn.
fn numbers_edges(definition: &Definition) -> Result<bool> {
    let text = definition.rules_text()?;
    Ok(["len(edges)", "enumerate(edges)"].iter().any(|it| text.contains(it)))
}

fn rule(written: &schema::Move, loader: &Loader<'_>) -> Result<Rule> {
    let expression = |field: &Option<Field>| {
        field.as_ref().map(|it| loader.definition.written(it).expression()).transpose()
    };
    let side = written.by.only().map(|player| player == Player::Left);
    let rule = bare_rule([&written.clauses, &written.condition, &written.body], loader)?;
    Ok(Rule {
        side,
        score: expression(&written.score)?,
        again: expression(&written.again)?,
        ..rule
    })
}

/// A rule from the fields that moves and parts share: `for`, `if` and `do`.
fn bare_rule([clauses, condition, body]: [&Option<Field>; 3], loader: &Loader<'_>) -> Result<Rule> {
    let given = |field: &Option<Field>| field.as_ref().map(|it| loader.definition.written(it));
    Ok(Rule {
        clauses: given(clauses).map_or(Ok(Vec::new()), |it| it.code()?.clauses())?,
        condition: given(condition).map(Given::expression).transpose()?,
        body: given(body).map_or(Ok(Block::new()), |it| it.code()?.statements(false))?,
        ..Rule::default()
    })
}

/// What the definition's form says about the game, once its fields are found to go together.
fn traits(
    rules: &schema::Custom,
    moves: &[Rule],
    asks_who: bool,
    loader: &Loader<'_>,
) -> Result<Traits> {
    let results = || rules.ends.iter().map(|end| end.result).chain(rules.stuck);
    let score = moves.iter().find_map(|it| it.score.as_ref());
    if let Some(score) = score.filter(|_| results().next().is_some()) {
        let error = Error::input("a game with a `score` has no `ends` or `stuck`");
        return Err(score
            .blame(error.help(
                "it stops when the mover has no move; put the condition in each move's `if`",
            )));
    }
    let again = moves.iter().any(|it| it.again.is_some());
    let allowed = Traits::of_endings(results());
    let plain = allowed.plain && score.is_none() && !again;
    if let Some(parts) = rules.parts.as_ref().filter(|_| !plain) {
        let error =
            Error::input("`parts` needs a plain game, whose only result is that the mover loses")
                .help("remove `parts`");
        let first = [&parts.clauses, &parts.condition, &parts.body].into_iter().flatten().next();
        return Err(loader.definition.written(first.unwrap_or(&rules.start)).blame(error));
    }
    Ok(Traits {
        impartial: !asks_who && moves.iter().all(|it| it.side.is_none()) && allowed.impartial,
        plain,
        decisive: score.is_none() && allowed.decisive,
        complete: allowed.complete,
        scoring: score.is_some(),
        ..Traits::default()
    })
}
