//! The turns of the board and renamings of the pieces that map the rules to themselves.

use hashbrown::HashMap;

use super::ruleset::Ruleset;
use super::stencil::{Cell, Class, Code, Stencil};
use super::turn::Turn;
use crate::base::list;

/// Trying more renamings, or comparing a position with more images, would cost more than it saves.
const MOST_RENAMINGS: usize = 720;
const MOST_SYMMETRIES: usize = 48;

#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    pub(super) turn: Turn,
    /// The new code for each old one, unless all stay.
    pub(super) renaming: Option<Vec<Code>>,
    /// Whether it exchanges Left and Right.
    pub(super) negates: bool,
    /// Whether it holds only within the largest square that the board contains.
    pub(super) needs_square: bool,
}

impl Ruleset {
    /// The group of symmetries, but for its identity. It exchanges the players only if `may_negate`.
    pub(super) fn symmetries(&self, may_negate: bool) -> Vec<Symmetry> {
        let side = self.size[0].min(self.size[1]);
        // Reversing a single row or column changes nothing.
        let idle = [Turn::ROWS, Turn::COLUMNS].into_iter().zip(self.size).filter(|it| it.1 < 2);
        let idle = idle.fold(0, |idle, (bit, _)| idle | bit | Turn::TRANSPOSE);
        let mut found = Vec::new();
        for renaming in self.renamings() {
            let Some(classes) = self.renamed_classes(&renaming) else { continue };
            for turn in Turn::all().filter(|turn| !turn.has(idle)) {
                for negates in [false, true].into_iter().filter(|&it| may_negate || !it) {
                    let holds = |size| {
                        let (codes, verdicts) = (&renaming[..], HashMap::new());
                        Trial { rules: self, turn, codes, classes: &classes, size, verdicts }
                            .holds(negates)
                    };
                    let anywhere = !turn.has(Turn::TRANSPOSE) && holds(self.size);
                    if anywhere || side > 1 && holds([side; 2]) {
                        let renaming = (!renaming.is_sorted()).then(|| renaming.clone());
                        found.push(Symmetry { turn, renaming, negates, needs_square: !anywhere });
                    }
                }
            }
        }
        let too_many = found.len() > MOST_SYMMETRIES;
        found.retain(|it| match it.renaming {
            Some(_) => !too_many,
            None => it.turn != Turn::NONE || it.negates,
        });
        found
    }

    /// "half turn with X→O and O→X".
    pub(super) fn describe(&self, symmetry: &Symmetry) -> String {
        let Some(renaming) = &symmetry.renaming else { return symmetry.turn.to_string() };
        let symbols = &self.alphabet.symbols;
        let pairs =
            symbols.iter().zip(renaming).map(|(&old, &new)| (old, symbols[usize::from(new)]));
        let renamed = pairs.clone().filter(|(old, new)| old != new).filter_map(|(old, new)| {
            let is_swap = pairs.clone().any(|pair| pair == (new, old));
            (!is_swap || old > new)
                .then(|| format!("{old}{}{new}", if is_swap { '↔' } else { '→' }))
        });
        match symmetry.turn {
            Turn::NONE => list(renamed),
            turn => format!("{turn} with {}", list(renamed)),
        }
    }

    /// Every permutation of the pieces that are read and written equally often, or just the identity
    /// if there are too many.
    fn renamings(&self) -> Vec<Vec<Code>> {
        let alphabet = &self.alphabet;
        let mut uses = vec![[0_usize; 2]; alphabet.symbols.len()];
        for cell in self.stencils().flat_map(Stencil::cells) {
            alphabet.codes(alphabet.class(cell)).for_each(|it| uses[usize::from(it)][0] += 1);
            cell.writes.iter().for_each(|&it| uses[usize::from(it)][1] += 1);
        }
        let identity: Vec<Code> = alphabet.codes(Class::MAX).collect();
        let pieces = || (0..uses.len()).filter(|&it| alphabet.symbols[it].is_alphanumeric());
        let mut renamings = vec![identity.clone()];
        for piece in pieces() {
            let earlier = renamings.len();
            for other in pieces().filter(|&it| it < piece && uses[it] == uses[piece]) {
                renamings.extend_from_within(..earlier);
                renamings.iter_mut().rev().take(earlier).for_each(|it| it.swap(piece, other));
            }
            if renamings.len() > MOST_RENAMINGS {
                return vec![identity];
            }
        }
        renamings
    }

    /// The number of each class once it is renamed, if all the results are classes.
    fn renamed_classes(&self, renaming: &[Code]) -> Option<Vec<u16>> {
        let alphabet = &self.alphabet;
        let renamed = alphabet.classes.iter().map(|&class| {
            let codes = alphabet.codes(class).map(|it| 1 << renaming[usize::from(it)]);
            let image: Class = codes.sum::<Class>() | class & !alphabet.everything();
            alphabet.classes.get_index_of(&image)?.try_into().ok()
        });
        renamed.collect()
    }
}

/// The test of one candidate, on boards up to a size.
struct Trial<'a> {
    rules: &'a Ruleset,
    turn: Turn,
    codes: &'a [Code],
    classes: &'a [u16],
    size: [usize; 2],
    verdicts: HashMap<[usize; 2], bool>,
}

impl Trial<'_> {
    /// A map of finite order that takes the rules into themselves takes them onto themselves.
    fn holds(&mut self, negates: bool) -> bool {
        let ends_stay = self.rules.ends.iter().all(|end| {
            end.stencils.iter().filter_map(|it| self.image(it)).all(|it| end.stencils.contains(&it))
        });
        ends_stay && [0, 1].into_iter().all(|it| self.maps(it, it ^ usize::from(negates)))
    }

    /// Whether the image of each way to make one step is a way to make another.
    fn maps(&mut self, from: usize, onto: usize) -> bool {
        if let Some(&verdict) = self.verdicts.get(&[from, onto]) {
            return verdict;
        }
        let steps = &self.rules.steps;
        let verdict = steps[from].iter().all(|(stencil, next)| {
            let Some(image) = self.image(stencil) else { return true };
            let mut wanted = (image, None);
            let Some(next) = *next else { return steps[onto].contains(&wanted) };
            (2..steps.len()).any(|other| {
                wanted.1 = Some(other);
                steps[onto].contains(&wanted) && self.maps(next, other)
            })
        });
        self.verdicts.insert([from, onto], verdict);
        verdict
    }

    /// The image of a stencil, unless it is too large to matter.
    fn image(&self, stencil: &Stencil) -> Option<Stencil> {
        let cells = stencil.cells().iter().map(|cell| Cell {
            at: self.turn.of(cell.at),
            reads: self.classes[usize::from(cell.reads)],
            writes: cell.writes.map(|code| self.codes[usize::from(code)]),
        });
        stencil.fits(self.size, &self.rules.alphabet).then(|| Stencil::new(cells.collect()))
    }
}
