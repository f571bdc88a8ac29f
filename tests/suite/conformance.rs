//! Every bundled game conforms, and each kind of breach is caught.

use bouton::{
    Budget, Definition, Effect, Ending, ErrorKind, Game, Moves, Notation, Outcome, Play, Player,
    Result, Traits, Verdict, conformance, study,
};

#[test]
fn every_bundled_game_passes_check() {
    for name in Definition::bundled() {
        let budget = Budget::default();
        let report = study::check(&Definition::open(name, &budget).unwrap(), &budget).unwrap();
        assert!(report.ok && !report.claims.is_empty(), "{report}");
    }
}

#[test]
fn every_file_in_games_is_bundled() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games")).unwrap();
    let mut names: Vec<_> =
        files.map(|it| it.unwrap().path().file_stem().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(names, Definition::bundled().collect::<Vec<_>>());
}

/// Take one counter or two, with one named flaw.
struct Flawed(&'static str);

impl Game for Flawed {
    type Position = u32;

    fn moves(&self, &heap: &u32, mover: Player, moves: &mut Moves<u32>) -> Result<()> {
        moves.extend(heap.saturating_sub(2)..heap)?;
        match (self.0, heap, mover) {
            ("`impartial`", 5, Player::Left) => moves.push(0),
            ("`acyclic`", 5, _) => moves.push(6),
            ("`plain`", 5, _) => moves.push_with(0, Effect { again: true, score: 0 }),
            _ => Ok(()),
        }
    }

    fn stuck(&self, _: &u32) -> Ending {
        if self.0 == "`decisive`" { Ending::Draw } else { Ending::MoverLoses }
    }

    fn traits(&self) -> Traits {
        Traits { plain: self.0 != "`decisive`", ..Traits::NIM_LIKE }
    }

    fn canonicalize(&self, heap: &mut u32) {
        *heap %= if self.0 == "`canonicalize`" { 4 } else { u32::MAX };
    }

    fn parts(&self, &heap: &u32, parts: &mut Vec<u32>) -> Result<()> {
        parts.extend([heap / 2, heap - heap / 2].into_iter().filter(|_| self.0 == "`parts`"));
        Ok(())
    }

    fn join(&self, one: &u32, other: &u32) -> Option<u32> {
        (self.0 == "`join`").then_some(one + other)
    }

    fn index(&self, heap: &u32) -> Option<u32> {
        (self.0 == "`index`").then_some(heap % 8)
    }

    fn grundy(&self, heap: &u32, _: &Budget) -> Result<Option<u64>> {
        Ok((self.0 == "`grundy`").then_some(u64::from(heap % 4)))
    }

    fn shortcut(&self, _: &u32, _: Player, _: Play, _: &Budget) -> Result<Option<Verdict<u32>>> {
        Ok((self.0 == "`shortcut`").then_some(Verdict {
            outcome: Outcome::Win,
            margin: None,
            best: None,
        }))
    }
}

impl Notation for Flawed {
    fn show(&self, heap: &u32) -> String {
        (if self.0 == "`parse`" { heap / 2 } else { *heap }).to_string()
    }

    fn parse(&self, text: &str) -> Result<u32> {
        Ok(text.parse().unwrap())
    }
}

#[test]
fn each_flaw_is_named() {
    let check = |flaw| conformance::check_with_notation(&Flawed(flaw), &12, &Budget::default());
    assert!(check("").unwrap().complete);
    for flaw in "`impartial` `acyclic` `plain` `decisive` `canonicalize` `parts` `join` `index` `grundy` `shortcut` `parse`".split(' ') {
        let error = check(flaw).unwrap_err();
        assert!(error.kind() == ErrorKind::Breach && error.message().contains(flaw), "{flaw}: {error}");
    }
}

#[test]
fn a_breach_is_shown_on_the_smallest_position() {
    let error = conformance::check(&Flawed("`grundy`"), &12, &Budget::default()).unwrap_err();
    assert!(error.message().starts_with("at `3`"), "{error}");
}

#[test]
fn a_huge_game_is_sampled() {
    let coverage = conformance::check(&Flawed(""), &4_000_000_000, &Budget::default()).unwrap();
    assert!(!coverage.complete && coverage.positions > 1000);
}
