//! Text whose repeated pieces are held once. A canonical form may be exponentially longer written out.

use crate::base::hash;

/// Text up to this length is copied, so that it is written in one piece.
const LONGEST_LEAF: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rope {
    /// In bytes. It stops at the greatest integer.
    pub(super) length: u64,
    /// It orders ropes in the same way on every run.
    digest: u64,
    place: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Rope(Rope),
}

#[derive(Clone, Debug)]
enum Strand {
    Leaf(Box<str>),
    Join(Box<[usize]>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ropes(Vec<Strand>);

impl Ropes {
    pub(super) fn leaf(&mut self, text: String) -> Rope {
        let rope = Rope { length: text.len() as u64, digest: hash(&text), place: self.0.len() };
        self.0.push(Strand::Leaf(text.into()));
        rope
    }

    pub(super) fn join(&mut self, pieces: &[Piece<'_>]) -> Rope {
        let length = pieces.iter().fold(0_u64, |sum, piece| match piece {
            Piece::Text(text) => sum.saturating_add(text.len() as u64),
            Piece::Rope(rope) => sum.saturating_add(rope.length),
        });
        if length <= LONGEST_LEAF {
            let texts = pieces.iter().filter_map(|&piece| match piece {
                Piece::Text(text) => Some(text),
                Piece::Rope(rope) => self.leaves(rope).next(),
            });
            return self.leaf(texts.collect());
        }
        let ropes = pieces.iter().map(|&piece| match piece {
            Piece::Text(text) => self.leaf(text.to_owned()),
            Piece::Rope(rope) => rope,
        });
        let (digests, places): (Vec<u64>, Vec<usize>) =
            ropes.map(|it| (it.digest, it.place)).unzip();
        self.0.push(Strand::Join(places.into()));
        Rope { length, digest: hash(&digests), place: self.0.len() - 1 }
    }

    /// The text, piece by piece.
    pub(super) fn leaves(&self, rope: Rope) -> impl Iterator<Item = &str> {
        let (mut first, mut waiting) = (Some(rope.place), Vec::new());
        std::iter::from_fn(move || {
            loop {
                match &self.0[first.take().or_else(|| waiting.pop())?] {
                    Strand::Leaf(text) => return Some(&**text),
                    Strand::Join(places) => waiting.extend(places.iter().rev()),
                }
            }
        })
    }
}
