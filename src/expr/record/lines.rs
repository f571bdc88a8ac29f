//! Recognising rules that move along a line: from a position, by one fixed step, up to some number of times.
//!
//! The body is run on affine forms in the variables and the loop's counter. How far it may go can be any code.

use hashbrown::HashMap;

use super::{Rule, Variables};
use crate::expr::compile::Int;
use crate::expr::syntax::{Expr, ExprKind, Name, Names, Operator, Stmt, StmtKind, UnaryOp};
use crate::expr::{Formula, Scope, Slots};

pub(crate) struct Line {
    /// What one step takes from each variable.
    pub(crate) step: Vec<u64>,
    /// The most steps, from a row of the variables. There are none if that is under 1.
    pub(crate) reach: Formula,
}

/// The coefficients of the variables, of the counter, and of 1.
type Affine = Vec<i64>;

struct Algebra<'a> {
    forms: HashMap<Name, Affine>,
    scope: &'a Scope,
    /// The counter's place in a form.
    counter: usize,
}

impl Line {
    /// The lines of all the rules, if each is one. The variables must be integers.
    pub(crate) fn all(rules: &[Rule], variables: &Variables) -> Option<Vec<Self>> {
        let Variables { scope, names, .. } = variables;
        let shapes: Vec<_> =
            rules.iter().map(|rule| shape(rule, names, scope)).collect::<Option<_>>()?;
        shapes.iter().any(|it| it.1.is_some()).then_some(())?;
        let slots = Slots { stride: names.len(), names: names.iter().cloned().zip(0..).collect() };
        let line = |(rule, (step, range)): (&Rule, (_, Option<Range<'_>>))| {
            let reach = Formula::new(&rule.names(), &slots, scope, &|compiler| {
                let (low, high) = range.unzip();
                let high = high.map_or(Ok(Int::ONE), |it| compiler.integer(it))?;
                let low = low.flatten().map_or(Ok(Int::ZERO), |it| compiler.integer(it))?;
                let mut reach = compiler.sub(high, low)?;
                for condition in conditions(rule) {
                    let holds = compiler.truth(condition)?;
                    reach = compiler.select(holds, reach, Int::ZERO);
                }
                compiler.put(&[reach])
            });
            Some(Self { step, reach: reach.ok()? })
        };
        rules.iter().zip(shapes).map(line).collect()
    }
}

/// The arguments of `range`.
type Range<'a> = (Option<&'a Expr>, &'a Expr);

fn conditions(rule: &Rule) -> impl Iterator<Item = &Expr> {
    rule.clauses.iter().flat_map(|it| &it.filters).chain(&rule.condition)
}

/// A rule's step, and its range if it is a loop.
fn shape<'a>(
    rule: &'a Rule,
    names: &[Name],
    scope: &Scope,
) -> Option<(Vec<u64>, Option<Range<'a>>)> {
    let unit = |at: usize| (0..names.len() + 2).map(|it| i64::from(it == at)).collect();
    let forms = names.iter().cloned().zip((0..).map(unit)).collect();
    let mut algebra = Algebra { forms, scope, counter: names.len() };
    let (mut range, mut ends) = (None, vec![(Some(algebra.constant(0)), 0)]);
    if let [clause] = &rule.clauses[..] {
        let (ExprKind::Name(counter), ExprKind::Call(function, arguments)) =
            (&clause.target.kind, &clause.source.kind)
        else {
            return None;
        };
        let is_plain = function == "range" && !scope.has(function) && arguments.named.is_empty();
        let is_free = conditions(rule).all(|it| !Names::of_expr(it).read.contains_key(&**counter));
        let (low, high) = match &arguments.positional[..] {
            _ if !is_plain || !is_free || names.contains(counter) => return None,
            [high] => (None, high),
            [low, high] => (Some(low), high),
            _ => return None,
        };
        // The shortest move is at one end of the range, and the counter runs away from it.
        let first = low.map_or(Some(algebra.constant(0)), |it| algebra.form(it));
        let last = algebra.form(high).and_then(|it| plus(&it, -1, &algebra.constant(1)));
        (range, ends) = (Some((low, high)), vec![(first, 1), (last, -1)]);
        algebra.forms.insert(counter.clone(), unit(names.len()));
    }
    (rule.clauses.len() < 2).then_some(())?;
    rule.body.iter().try_for_each(|statement| algebra.run(statement))?;

    let step_from = |(end, way): (Option<Affine>, i64)| {
        let step = |(at, name): (usize, &Name)| {
            let (after, end) = (&algebra.forms[name], end.as_ref()?);
            let slope = after[algebra.counter];
            let shortest =
                plus(&plus(after, slope, end)?, slope.checked_neg()?, &unit(algebra.counter))?;
            let step = as_constant(&plus(&unit(at), -1, &shortest)?)?;
            u64::try_from(step).ok().filter(|_| way == 0 || slope.checked_mul(-way) == Some(step))
        };
        names.iter().enumerate().map(step).collect::<Option<Vec<u64>>>()
    };
    let step = ends.into_iter().find_map(step_from)?;
    step.iter().any(|&it| it > 0).then_some((step, range))
}

/// `one + times × other`
fn plus(one: &[i64], times: i64, other: &[i64]) -> Option<Affine> {
    one.iter().zip(other).map(|(one, other)| one.checked_add(other.checked_mul(times)?)).collect()
}

fn as_constant(form: &[i64]) -> Option<i64> {
    form.split_last().filter(|it| it.1.iter().all(|&it| it == 0)).map(|it| *it.0)
}

impl Algebra<'_> {
    fn constant(&self, value: i64) -> Affine {
        (0..=self.counter).map(|_| 0).chain([value]).collect()
    }

    fn form(&self, expr: &Expr) -> Option<Affine> {
        if Names::of_expr(expr).read.keys().all(|&name| !self.forms.contains_key(name)) {
            return Some(self.constant(self.scope.evaluate(expr).ok()?.integer().ok()?));
        }
        match &expr.kind {
            ExprKind::Name(name) => self.forms.get(name).cloned(),
            ExprKind::Unary(UnaryOp::USub, operand) => {
                plus(&self.constant(0), -1, &self.form(operand)?)
            }
            ExprKind::Binary(operator, pair) => self.combine(&pair[0], *operator, &pair[1]),
            _ => None,
        }
    }

    fn combine(&self, one: &Expr, operator: Operator, other: &Expr) -> Option<Affine> {
        let (one, other, zero) = (self.form(one)?, self.form(other)?, self.constant(0));
        match (operator, as_constant(&one)) {
            (Operator::Add, _) => plus(&one, 1, &other),
            (Operator::Sub, _) => plus(&one, -1, &other),
            (Operator::Mult, Some(times)) => plus(&zero, times, &other),
            (Operator::Mult, None) => plus(&zero, as_constant(&other)?, &one),
            _ => None,
        }
    }

    fn run(&mut self, Stmt(statement): &Stmt) -> Option<()> {
        let assigned: Vec<(&Expr, Option<Affine>)> = match statement {
            StmtKind::Augment(target, operator, value) => {
                vec![(target, self.combine(target, *operator, value))]
            }
            StmtKind::Assign(targets, value) => match (&targets[..], &value.kind) {
                ([Expr { kind: ExprKind::Tuple(targets), .. }], ExprKind::Tuple(values))
                    if targets.len() == values.len() =>
                {
                    targets.iter().zip(values.iter().map(|it| self.form(it))).collect()
                }
                _ => targets.iter().map(|target| (target, self.form(value))).collect(),
            },
            _ => return None,
        };
        assigned.into_iter().try_for_each(|(target, form)| {
            let ExprKind::Name(name) = &target.kind else { return None };
            self.forms.insert(name.clone(), form?);
            Some(())
        })
    }
}
