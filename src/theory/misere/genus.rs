//! A genus from those of the options.

use smallvec::SmallVec;

use crate::game::Genus;
use crate::theory::Mex;

impl Genus {
    /// The genus of the game whose options have these.
    ///
    /// ```
    /// use bouton::Genus;
    ///
    /// let zero = Genus::of_options(&[]);
    /// let star = Genus::of_options(&[&zero]);
    /// assert_eq!([zero.to_string(), star.to_string()], ["0^1,2,0", "1^0,3,1"]);
    /// assert!(star.is_tame());
    /// ```
    pub fn of_options(options: &[&Self]) -> Self {
        let settled = options.iter().map(|it| it.settles()).max().unwrap_or(0);
        let exponents = |twos| options.iter().map(move |it| it.exponent(twos));
        let mut last = if options.is_empty() { 1 } else { Mex::of(exponents(0)) };
        let mut earlier = SmallVec::<[u64; 8]>::new();
        loop {
            // A move in a *2 leaves 0 or *, and a * changes the last bit.
            let next = Mex::of(exponents(earlier.len() + 1).chain([last, last ^ 1]));
            // Once the options alternate, an exponent that recurs does so for ever.
            if earlier.len() > settled && earlier.last() == Some(&next) {
                let grundy = Mex::of(options.iter().map(|it| it.grundy()));
                return Self::new(grundy, &earlier, last, options.iter().all(|it| it.is_tame()));
            }
            earlier.push(std::mem::replace(&mut last, next));
        }
    }
}
