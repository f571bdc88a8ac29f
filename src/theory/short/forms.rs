//! The stems that have been made so far, each held once.

use std::sync::atomic::AtomicU32;
use std::sync::{Mutex, OnceLock, PoisonError};

use hashbrown::HashTable;

use super::profile::Profile;
use super::{Options, Short, UpStar};
use crate::base::{Again, Budget, Error, ErrorKind, Result, grouped, hash, memoized};
use crate::game::Player::{self, Left, Right};
use crate::theory::Dyadic;

/// The index is locked in this many pieces, so that threads seldom wait.
const SHARDS: usize = 16;

/// The largest nimber whose options are listed.
const LARGEST_LISTED: u64 = 1 << 20;

/// A stem's number leaves a bit of its word free.
const MOST_STEMS: u32 = 1 << 31;

#[repr(C)]
pub(super) struct Form {
    pub(super) profile: Option<Profile>,
    /// How many of the options are Left's.
    lefts: u32,
    /// The stem of the negative, or 0 until that is known.
    pub(super) negative: AtomicU32,
    /// Left's and then Right's, each sorted. Those of an atom are made when they are first needed.
    options: OnceLock<Box<[Short]>>,
    pub(super) right_stop: Dyadic,
    pub(super) atom: Option<Box<UpStar>>,
}

/// Stems, each with the half of its hash that finds it.
#[derive(Default)]
#[repr(align(128))]
struct Shard(Mutex<HashTable<(u32, u32)>>);

pub(crate) struct Forms {
    forms: boxcar::Vec<Form>,
    index: [Shard; SHARDS],
}

impl Forms {
    pub(crate) fn new() -> Self {
        let zero = Form::atom(UpStar::default(), Some(Profile::zero()));
        Self { forms: boxcar::vec![zero], index: Default::default() }
    }

    /// The options of `player` in the canonical form.
    #[inline]
    pub(crate) fn options(
        &self,
        game: Short,
        player: Player,
    ) -> Result<impl Iterator<Item = Short>> {
        let of_number = match player {
            _ if !game.is_number() => None,
            Left => game.number.left_option(),
            Right => (-game.number).left_option().map(|option| -option),
        };
        Ok(self.stem_options(game, player)?.chain(of_number.map(Short::of)))
    }

    /// The options, but none for a number. By the number avoidance theorem those never matter
    /// beside a game that is no number.
    #[inline]
    pub(super) fn stem_options(
        &self,
        game: Short,
        player: Player,
    ) -> Result<impl Iterator<Item = Short>> {
        let form = self.form(game);
        let all = form.options.get().map_or_else(|| self.list(form), |all| Ok(&**all))?;
        let (lefts, rights) = all.split_at(form.lefts as usize);
        Ok(if player == Left { lefts } else { rights }.iter().map(move |&it| it + game.number))
    }

    /// The left and right stops.
    #[inline]
    pub(crate) fn stops(&self, game: Short) -> [Dyadic; 2] {
        [game.number, game.number + self.form(game).right_stop]
    }

    /// What the game has besides its number, if that is only ups and a star.
    #[inline]
    pub(crate) fn atom(&self, game: Short) -> Option<UpStar> {
        self.form(game).atom.as_deref().copied()
    }

    #[inline]
    pub(super) fn form(&self, game: Short) -> &Form {
        &self.forms[game.stem as usize]
    }

    pub(crate) fn of_atom(&self, atom: UpStar) -> Result<Short> {
        if atom == UpStar::default() {
            return Ok(Short::ZERO);
        }
        let is_it = |form: &Form| form.atom.as_deref() == Some(&atom);
        if let Some(stem) = self.find(hash(&atom), is_it) {
            return Ok(Short::of_stem(stem));
        }
        let [lefts, rights] = Player::BOTH.map(|it| self.of_atoms(atom.likeness().options(it)));
        let form = Form::atom(atom, self.profile([&lefts?, &rights?]));
        self.insert(hash(&atom), form).map(Short::of_stem)
    }

    /// The game with these sorted options, if it has been made and is no atom. Its left stop is 0.
    #[inline]
    fn existing(&self, options: [&[Short]; 2]) -> Option<Short> {
        self.find(hash(&options), |form| form.has(options)).map(Short::of_stem)
    }

    /// The game whose canonical options these are, in any order. It is no number.
    pub(super) fn of_options(
        &self,
        mut options: [&mut [Short]; 2],
        [left_stop, right_stop]: [Dyadic; 2],
    ) -> Result<Short> {
        for options in &mut options {
            options.iter_mut().for_each(|option| *option = *option - left_stop);
            options.sort_unstable();
        }
        let options = options.map(|it| &*it);
        if let Some(game) = self.existing(options) {
            return Ok(game + left_stop);
        }
        if let Some(atom) = self.as_atom(options) {
            return Ok(self.of_atom(atom)? + left_stop);
        }
        let form = Form {
            profile: self.profile(options),
            lefts: options[0].len().try_into().map_err(|_| Error::out_of_memory())?,
            negative: 0.into(),
            options: options.concat().into_boxed_slice().into(),
            right_stop: right_stop - left_stop,
            atom: None,
        };
        Ok(Short { stem: self.insert(hash(&options), form)?, number: left_stop })
    }

    /// A game that was made among other forms.
    pub(crate) fn copy(&self, other: &Self, game: Short, budget: &Budget) -> Result<Short> {
        let copy = memoized(game.stem, budget, |stem, copy: Again<'_, u32, Short>| {
            let game = Short::of_stem(stem);
            if let Some(atom) = other.atom(game) {
                return self.of_atom(atom);
            }
            let mut options = Options::default();
            for player in Player::BOTH {
                for option in other.stem_options(game, player)? {
                    options.push(player, copy(option.stem)? + option.number);
                }
            }
            self.of_options(options.sides(), other.stops(game))
        });
        Ok(copy? + game.number)
    }

    fn as_atom(&self, options: [&[Short]; 2]) -> Option<UpStar> {
        let atom = |&option: &Short| self.atom(option).filter(|_| option.number == Dyadic::ZERO);
        let atoms = |options: &[Short]| options.iter().map(atom).collect::<Option<Vec<_>>>();
        UpStar::with_options([&atoms(options[0])?, &atoms(options[1])?])
    }

    fn of_atoms(&self, atoms: impl Iterator<Item = UpStar>) -> Result<Vec<Short>> {
        atoms.map(|atom| self.of_atom(atom)).collect()
    }

    #[cold]
    fn list<'a>(&self, form: &'a Form) -> Result<&'a [Short]> {
        let atom = **form.atom.as_ref().expect("any other form has its options");
        if atom.counts()[0] > LARGEST_LISTED {
            let most = grouped(LARGEST_LISTED);
            let message = format!("`{atom}` has more options than the limit of {most}");
            return Err(Error::new(ErrorKind::Limit, message)
                .help("so large a nimber can be added only to numbers, ups and stars"));
        }
        let options = self.of_atoms(atom.options(Left).chain(atom.options(Right)))?;
        Ok(form.options.get_or_init(|| options.into()))
    }

    fn profile(&self, options: [&[Short]; 2]) -> Option<Profile> {
        Profile::of(
            options.map(|side| side.iter().map(|&it| (self.form(it).profile.as_ref(), it.number))),
        )
    }

    #[inline]
    fn shard(&self, hash: u64) -> (std::sync::MutexGuard<'_, HashTable<(u32, u32)>>, u32) {
        let Shard(shard) = &self.index[usize::from(hash.to_le_bytes()[0]) % SHARDS];
        (shard.lock().unwrap_or_else(PoisonError::into_inner), (hash >> 32) as u32)
    }

    #[inline]
    fn find(&self, hash: u64, is_it: impl Fn(&Form) -> bool) -> Option<u32> {
        let (shard, half) = self.shard(hash);
        let found =
            shard.find(spread(half), |it| it.1 == half && is_it(&self.forms[it.0 as usize]));
        found.map(|it| it.0)
    }

    /// The form's stem. Another thread may have made it meanwhile.
    fn insert(&self, hash: u64, form: Form) -> Result<u32> {
        let (mut shard, half) = self.shard(hash);
        let is_it = |it: &(u32, u32)| it.1 == half && self.forms[it.0 as usize] == form;
        if let Some(&(stem, _)) = shard.find(spread(half), is_it) {
            return Ok(stem);
        }
        let stem = u32::try_from(self.forms.push(form)).ok().filter(|&stem| stem < MOST_STEMS);
        let stem = stem.ok_or_else(Error::out_of_memory)?;
        shard.insert_unique(spread(half), (stem, half), |it| spread(it.1));
        Ok(stem)
    }
}

/// A table reads both ends of a hash.
#[inline]
fn spread(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

impl Form {
    fn atom(atom: UpStar, profile: Option<Profile>) -> Self {
        Self {
            profile,
            lefts: atom.counts()[0].try_into().unwrap_or(u32::MAX),
            negative: 0.into(),
            options: OnceLock::new(),
            right_stop: Dyadic::ZERO,
            atom: Some(atom.into()),
        }
    }

    #[inline]
    fn has(&self, options: [&[Short]; 2]) -> bool {
        let split = self.options.get().and_then(|all| all.split_at_checked(self.lefts as usize));
        split == Some(options.into())
    }
}

impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        self.atom == other.atom
            && (self.atom.is_some() || self.lefts == other.lefts && self.options == other.options)
    }
}
