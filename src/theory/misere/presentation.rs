//! A quotient written out: generators, relations, and a word for each element.

use super::monoid::Element;
use super::quotient::Partial;

/// Letters by number, in ascending order.
type Word = Vec<usize>;

pub(crate) struct Presentation {
    /// The first heap of each generator.
    pub(crate) generators: Vec<usize>,
    /// Each element's least word: the shortest, and then the first in the alphabet.
    words: Vec<Option<Word>>,
    /// Rules that rewrite every other word to one of those.
    relations: Vec<(Word, Element)>,
}

impl Presentation {
    /// Its generators are the heaps that are not products of smaller ones.
    pub(crate) fn of(partial: &Partial) -> Self {
        let mut presentation = Self::generated(partial, Vec::new());
        for (heap, &element) in partial.elements.iter().enumerate() {
            if presentation.words[element].is_none() {
                presentation.generators.push(heap);
                presentation = Self::generated(partial, presentation.generators);
            }
        }
        presentation
    }

    fn generated(Partial { monoid, elements }: &Partial, generators: Vec<usize>) -> Self {
        let times = |element, letter: usize| monoid.product(element, elements[generators[letter]]);
        let (mut words, mut relations) = (vec![None; monoid.order()], Vec::new());
        words[0] = Some(Word::new());
        let (mut queue, mut next) = (vec![(Word::new(), 0)], 0);
        while let Some((stem, element)) = queue.get(next).cloned() {
            next += 1;
            for letter in stem.last().copied().unwrap_or(0)..generators.len() {
                let (word, product) = ([&stem[..], &[letter]].concat(), times(element, letter));
                let is_least_without = |at: usize| {
                    let part = [&word[..at], &word[at + 1..]].concat();
                    words[part.iter().fold(0, |element, &it| times(element, it))].as_ref()
                        == Some(&part)
                };
                if words[product].is_none() {
                    words[product] = Some(word.clone());
                    queue.push((word, product));
                } else if (0..stem.len()).all(is_least_without) {
                    relations.push((word, product));
                }
            }
        }
        // Each generator's relations come before the next is named.
        relations.sort_by(|a: &(Word, _), b| a.0.iter().rev().cmp(b.0.iter().rev()));
        Self { generators, words, relations }
    }

    /// The least word of an element, such as `ab^2`.
    pub(crate) fn word(&self, element: Element) -> String {
        spell(self.words[element].as_deref().unwrap_or_default())
    }

    /// Every element, in the order of the words.
    pub(crate) fn elements(&self) -> Vec<Element> {
        let mut elements: Vec<Element> = (0..self.words.len()).collect();
        elements.sort_by_key(|&it| self.words[it].as_ref().map(|word| (word.len(), word)));
        elements
    }

    pub(crate) fn relations(&self) -> impl Iterator<Item = [String; 2]> {
        self.relations.iter().map(|(word, element)| [spell(word), self.word(*element)])
    }
}

fn spell(word: &[usize]) -> String {
    let power = |run: &[usize]| {
        let letter = ('a'..='z').chain('A'..='Z').nth(run[0]);
        let letter = letter.map_or_else(|| format!("[{}]", run[0] + 1), String::from);
        if run.len() == 1 { letter } else { format!("{letter}^{}", run.len()) }
    };
    if word.is_empty() { "1".to_owned() } else { word.chunk_by(|a, b| a == b).map(power).collect() }
}
