//! Periods against sequences that are worked out well past their proofs.

use bouton::study::{self, PeriodReport, Question, Vary};
use bouton::{Budget, Definition, Mex, Outcome, Play, Result, Theorem};
use fastrand::Rng;

use crate::naive::Code;
use crate::support::{assert_says, bundled, define, value};

fn period(
    name: &str,
    set: &[(&str, &str)],
    vary: Option<(&str, i64, i64)>,
    up_to: Option<u64>,
) -> Result<PeriodReport> {
    let mut game = Definition::open(name, &Budget::default())?;
    set.iter().try_for_each(|(name, value)| game.set(name, value))?;
    let vary = vary.map(|(name, from, to)| Vary { name: name.to_owned(), range: from..=to });
    study::period(&game, vary.as_ref(), up_to, &Budget::default())
}

fn summary(report: Result<PeriodReport>) -> (Option<(u64, i64, i64)>, Option<Theorem>) {
    let PeriodReport { period, preperiod, saltus, proved, theorem, .. } = report.unwrap();
    assert_eq!(proved, theorem.is_some());
    (period.map(|it| (it, preperiod.unwrap(), saltus.unwrap())), theorem)
}

#[test]
fn a_proved_period_is_the_least_and_gives_winning_moves_in_the_largest_heaps() {
    let mut theorems = Vec::new();
    for seed in 0..400 {
        let dice = &mut Rng::with_seed(seed);
        let (code, mut values) = (Code::random(dice), Vec::new());
        let text = code.to_string();
        let report = period("octal", &[("code", &text)], None, Some(60)).unwrap();
        let Some(theorem) = report.theorem else { continue };
        theorems.push(theorem);
        for heap in 0..130 {
            values.push(Mex::of(
                code.leftovers(heap)
                    .iter()
                    .map(|left| left.iter().fold(0, |sum, &it| sum ^ values[it])),
            ));
        }
        let holds = |&(by, from): &(usize, usize)| values[from..].starts_with(&values[from + by..]);
        let (by, from) =
            (1..60).flat_map(|by| (0..60).map(move |from| (by, from))).find(holds).unwrap();
        assert_eq!(
            (report.period, report.preperiod),
            (by.try_into().ok(), from.try_into().ok()),
            "{text}"
        );
        assert_eq!(report.values, values[from..from + by]);

        let game = bundled("octal", &[("code", &text)]).unwrap();
        let at = [(); 3].map(|()| dice.usize(1..=10_usize.pow(18)));
        let grundy = |heaps: &[usize]| {
            heaps
                .iter()
                .fold(0, |sum, &it| sum ^ values[it.min(from + it.saturating_sub(from) % by)])
        };
        let question = Question {
            at: at.map(|it| it.to_string()).into(),
            play: Some(Play::Normal),
            ..Question::default()
        };
        let answer = study::solve(&game, &question, &Budget::default()).unwrap().normal.unwrap();
        assert_eq!(answer.result == Outcome::Win, grundy(&at) != 0, "{text}");
        if let Some(best) = answer.best.filter(|_| answer.result == Outcome::Win) {
            let heaps: Vec<usize> =
                best.to.split(' ').flat_map(str::parse).filter(|&it| it > 0).collect();
            let (bits, _) = code.0[at.iter().sum::<usize>() - heaps.iter().sum::<usize>()];
            assert!(grundy(&heaps) == 0 && bits >> (heaps.len() - 2) & 1 == 1, "{text}");
        }
    }
    for theorem in [Theorem::Window, Theorem::GuySmith, Theorem::GuySmithExtended] {
        assert!(theorems.iter().filter(|&&it| it == theorem).count() >= 5);
    }
}

#[test]
fn a_period_is_proved_only_once_its_theorem_applies() {
    // Guy and Smith (1956).
    let kayles = |up_to| period("kayles", &[], None, up_to);
    assert_eq!(summary(kayles(Some(167))), (Some((12, 71, 0)), Some(Theorem::GuySmith)));
    assert_eq!(summary(kayles(Some(166))), (Some((12, 71, 0)), None));
    assert_eq!(summary(kayles(Some(130))), (None, None));
    assert!(kayles(Some(10_u64.pow(18))).unwrap().up_to < 200);

    assert_eq!(summary(period("nim", &[], None, None)), (Some((1, 0, 1)), Some(Theorem::Bouton)));
    assert_eq!(summary(period("lasker", &[], None, Some(99))), (Some((4, 1, 4)), None));
    // The amount of 900 might have been one of many more.
    let rule = [("subtract_if", "k in (1, 900)")];
    assert_eq!(summary(period("subtraction", &rule, None, Some(800))), (Some((2, 0, 0)), None));
    let rule = [("subtract", "[1, 900]")];
    assert_eq!(summary(period("subtraction", &rule, None, Some(800))), (Some((2, 0, 0)), None));
    assert_eq!(
        summary(period("subtraction", &rule, None, None)),
        (Some((901, 0, 0)), Some(Theorem::Window))
    );
}

#[test]
fn any_setting_can_vary() {
    assert_eq!(
        summary(period("cram", &[("rows", "2")], Some(("cols", 3, 12)), None)),
        (Some((2, 3, 0)), None)
    );
    assert_eq!(
        summary(period("kayles", &[], Some(("n", 80, 150)), None)),
        (Some((12, 80, 0)), None)
    );
    assert_eq!(
        summary(period("kayles", &[], Some(("n", 1, 1 << 40)), None)).1,
        Some(Theorem::GuySmith)
    );
    // The rule changes with the heap, so no one nim-sequence gives these values.
    let game = define(
        r#"Game(name: "T", params: {"n": 1, "k": "n"}, rules: Heaps(subtract: "[k]", start: ["n"]))"#,
    );
    let vary = Vary { name: "n".to_owned(), range: 1..=9 };
    assert_eq!(
        study::period(&game.unwrap(), Some(&vary), None, &Budget::default()).unwrap().values,
        [1]
    );
}

#[test]
fn what_has_no_sequence_is_refused() {
    assert_says(period("cram", &[], None, None), &["--vary"]);
    assert_says(period("domineering", &[], Some(("cols", 1, 4)), None), &["impartial"]);
    assert_says(period("kayles", &[], Some(("m", 1, 4)), None), &["`m`"]);
    assert_says(period("kayles", &[], Some(("n", 5, 9)), Some(4)), &["no values"]);
    assert_says(period("octal", &[("code", "2.3")], None, None), &["pass"]);
    let lasker = bundled("lasker", &[]).unwrap();
    assert_says(value(&lasker, &["1000000000001"], Play::Normal), &["no proved period"]);
}
