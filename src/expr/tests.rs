//! The compiler against Python's recorded answers; see `tests/data/record.py`.
//!
//! Each program is compiled with its variables as constants, in the tightest packing, and in the
//! loosest, so that folding, unrolled lists and lists in memory are all tested.

use std::sync::Arc;

use serde::Deserialize;

use super::record::Sink;
use super::{
    Block, Bounds, Code, Fault, Layout, Machine, Name, Names, Rewrite, Rule, Scope, Value,
    Variables,
};
use crate::base::{Budget, Source};

#[derive(Deserialize)]
struct Header {
    define: String,
}

#[derive(Debug, Deserialize)]
struct Case {
    before: String,
    program: String,
    after: Option<String>,
}

fn parse(text: &str) -> Block {
    let source = Arc::new(Source::new("test", text));
    Code::new(&source, text.char_indices(), text.len()).statements(true).unwrap()
}

fn variables(assignments: &str) -> (Arc<[Name]>, Vec<Value>) {
    let values = Scope::default().execute(&parse(assignments), |_| true).unwrap();
    (values.keys().cloned().collect(), values.into_values().collect())
}

fn with_constants(scope: &Scope, case: &Case) -> Option<Vec<Value>> {
    let ((names, values), mut scope) = (variables(&case.before), scope.clone());
    names.iter().zip(&values).for_each(|(name, value)| scope.insert(name, value));
    let changed =
        scope.execute(&parse(&case.program), |name| names.iter().any(|it| it == name)).ok()?;
    Some(
        names
            .iter()
            .zip(values)
            .map(|(name, old)| changed.get(name).cloned().unwrap_or(old))
            .collect(),
    )
}

fn with_record(
    scope: &Arc<Scope>,
    case: &Case,
    sink: Sink,
    loosen: fn(Bounds) -> Bounds,
) -> Option<Vec<Value>> {
    let (names, values) = variables(&case.before);
    let rules = [Rule { body: parse(&case.program), ..Rule::default() }].into();
    let rewrite = Arc::new(Rewrite { rules, finally: Arc::default() });
    let mut bounds: Vec<Bounds> =
        values.iter().map(|it| loosen(Bounds::of(it, 0).unwrap())).collect();
    loop {
        let layout = Arc::new(Layout::new(bounds).unwrap());
        let variables = Variables {
            scope: scope.clone(),
            names: names.clone(),
            layout: layout.clone(),
            budget: Budget::default(),
        };
        Machine::check(&variables, &rewrite).unwrap_or_else(|error| panic!("{case:?}\n{error}"));
        let record = layout.pack(&values).unwrap();
        assert_eq!(layout.unpack(&record), values);
        match Machine::new(variables, rewrite.clone())
            .apply_as(sink, &record, true, |it| layout.unpack(it))
        {
            Ok(values) => return Some(values),
            Err(Fault::Failed { .. }) => return None,
            Err(Fault::Outgrown(wider)) => {
                bounds = wider.iter().zip(&values).map(|(it, value)| it.including(value)).collect();
            }
            Err(Fault::Uncompiled(error)) => panic!("{case:?}\n{error}"),
        }
    }
}

/// Half of the cases, so that two tests share the work.
fn agree_with_cpython(half: usize) {
    let data =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cpython.jsonl"))
            .unwrap();
    let (header, cases) = data.split_once('\n').unwrap();
    let mut scope = Scope::default();
    scope
        .define(&parse(&serde_json::from_str::<Header>(header).unwrap().define), &Names::default())
        .unwrap();
    let scope = Arc::new(scope);
    let roomy = |bounds: Bounds| match bounds.loosest() {
        Bounds::List { items, order, tally, .. } => {
            Bounds::List { shortest: 0, longest: 300, items, order, tally }
        }
        loosest => loosest,
    };
    for line in cases.lines().skip(half).step_by(2) {
        let case: Case = serde_json::from_str(line).unwrap();
        let expected = case.after.as_deref().map(|after| variables(after).1);
        assert_eq!(with_constants(&scope, &case), expected, "as constants: {case:?}");
        assert_eq!(with_record(&scope, &case, Sink::Plain, |it| it), expected, "tightly: {case:?}");
        assert_eq!(
            with_record(&scope, &case, Sink::Described, roomy),
            expected,
            "loosely: {case:?}"
        );
    }
}

#[test]
fn even_cases_agree_with_cpython() {
    agree_with_cpython(0);
}

#[test]
fn odd_cases_agree_with_cpython() {
    agree_with_cpython(1);
}
