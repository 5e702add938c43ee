//! Decision diagrams, which hold the edges of an automaton.
//!
//! A letter has a digit for each track, so there are exponentially many. As in MONA, they are never listed. A state has a diagram,
//! which asks for one track's digit at a time, in the order of the tracks, and ends at the next state. A question that makes no
//! difference is left out, and equal parts are shared.

use std::hash::BuildHasher;

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use hashbrown::{DefaultHashBuilder, HashTable};
use smallvec::SmallVec;

use crate::{Digit, Logic, State, Track};

/// A fork of a diagram, or at its end a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(u32);

/// One for each digit.
pub type Branches = SmallVec<[Link; 10]>;

/// What a state asks for, so that it comes after every fork.
pub const NO_TRACK: Track = Track::MAX;

impl Link {
    const IS_STATE: u32 = 1 << 31;

    pub fn to_state(state: usize) -> Self {
        assert!(state < Self::IS_STATE as usize, "the limit on work keeps the states fewer");
        Self(state as u32 | Self::IS_STATE)
    }

    pub fn to_fork(number: usize) -> Self {
        assert!(number < Self::IS_STATE as usize, "the limit on work keeps the forks fewer");
        Self(number as u32)
    }

    pub fn state(self) -> Option<State> {
        (self.0 & Self::IS_STATE != 0).then_some((self.0 & !Self::IS_STATE) as State)
    }

    /// Of a link to a fork.
    pub fn number(self) -> usize {
        self.0 as usize
    }
}

/// Each fork comes after those that its branches lead to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagrams {
    radix: usize,
    tracks: Vec<Track>,
    branches: Vec<Link>,
}

impl Diagrams {
    pub fn forks(&self) -> impl Iterator<Item = (Track, &[Link])> {
        self.tracks.iter().copied().zip(self.branches.chunks_exact(self.radix))
    }

    pub fn count(&self) -> usize {
        self.tracks.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tracks[..]) + size_of_val(&self.branches[..])
    }

    pub fn radix(&self) -> Digit {
        self.radix as Digit
    }

    pub fn track(&self, link: Link) -> Track {
        if link.state().is_some() { NO_TRACK } else { self.tracks[link.number()] }
    }

    pub fn branches(&self, fork: Link) -> &[Link] {
        &self.branches[fork.number() * self.radix..][..self.radix]
    }

    /// Where a link leads once a track has this digit. Every earlier track must have been asked for.
    pub fn given(&self, link: Link, track: Track, digit: Digit) -> Link {
        if self.track(link) == track { self.branches(link)[usize::from(digit)] } else { link }
    }

    pub fn follow(&self, mut link: Link, digit_of: impl Fn(Track) -> Digit) -> State {
        loop {
            if let Some(state) = link.state() {
                return state;
            }
            link = self.branches(link)[usize::from(digit_of(self.track(link)))];
        }
    }

    /// The new names must keep the order of the tracks.
    pub fn rename(&mut self, new_name: impl Fn(Track) -> Track) {
        self.tracks.iter_mut().for_each(|track| *track = new_name(*track));
    }
}

/// Diagrams as they are made. It never makes a fork twice, so equal links mean equal diagrams.
pub struct Builder<'a> {
    pub diagrams: Diagrams,
    known: HashTable<Link>,
    hasher: DefaultHashBuilder,
    logic: &'a Logic<'a>,
    charge: Charge<'a>,
    unpaid_bytes: usize,
}

/// Memory is charged, and the monitor heard, once this much is owed.
const BYTES_PER_PAYMENT: usize = 1 << 16;
/// An entry of a hash table of small items, with the room in which the table grows.
pub const BYTES_PER_ENTRY: usize = 48;

impl<'a> Builder<'a> {
    pub fn new(logic: &'a Logic<'a>) -> Self {
        let radix = logic.numeration().radix().into();
        Self {
            diagrams: Diagrams { radix, tracks: Vec::new(), branches: Vec::new() },
            known: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            logic,
            charge: logic.budget().charge(),
            unpaid_bytes: 0,
        }
    }

    pub fn digits(&self) -> std::ops::Range<Digit> {
        0..self.diagrams.radix()
    }

    /// Counts what the operation keeps, which is the measure of its work too.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.unpaid_bytes += bytes;
        if self.unpaid_bytes < BYTES_PER_PAYMENT {
            return Ok(());
        }
        let bytes = std::mem::take(&mut self.unpaid_bytes);
        self.logic.spend(bytes)?;
        self.charge.add(bytes)
    }

    /// The branches may ask only for later tracks.
    pub fn fork(&mut self, track: Track, branches: &[Link]) -> Result<Link> {
        if branches.iter().all(|&branch| branch == branches[0]) {
            return Ok(branches[0]);
        }
        let Self { diagrams, known, hasher, .. } = self;
        let hash = hasher.hash_one((track, branches));
        let is_same =
            |&fork: &Link| diagrams.track(fork) == track && diagrams.branches(fork) == branches;
        if let Some(&fork) = known.find(hash, is_same) {
            return Ok(fork);
        }
        let fork = Link::to_fork(diagrams.count());
        diagrams.tracks.push(track);
        diagrams.branches.extend_from_slice(branches);
        known.insert_unique(hash, fork, |&fork| {
            hasher.hash_one((diagrams.track(fork), diagrams.branches(fork)))
        });
        self.spend(BYTES_PER_ENTRY / 2 + 2 * size_of_val(branches)).map(|()| fork)
    }
}
