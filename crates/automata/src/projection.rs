//! To hide tracks: for each tuple on the others, in how many ways can numbers be put on them?
//!
//! This is the subset construction with counts. A state of the result is a *bag*: for each old state, the number of words on the
//! hidden tracks that lead to it. A number has just one word of each length, so those count numbers. Counts stop at a cap, which
//! keeps the bags finitely many. With a cap of 1 a bag is a set, and the result says whether there is any way.
//!
//! A hidden number may be longer than all the visible ones. So the first bag is the one after as many leading zeros on the visible
//! tracks as make a difference. The start leads to itself by zeros, so each further zero only adds to the bag, and that ends.

use std::hash::BuildHasher;
use std::ops::Range;

use grundy_base::error::Result;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::automaton::Draft;
use crate::diagram::{BYTES_PER_ENTRY, Branches, Link};
use crate::{Automaton, Digit, Logic, Set, Track};

/// Links that rise, each with its count. Between two letters they are all states.
type Bag = Vec<(Link, u32)>;

impl Logic<'_> {
    /// The tuples on the other tracks that some numbers on the hidden ones complete to a member.
    pub fn projected(&self, set: &Set, hidden: &[Track]) -> Result<Set> {
        let is_needless = hidden.iter().all(|track| !set.tracks.contains(track));
        if is_needless { Ok(set.clone()) } else { self.counted(set, hidden, 1) }
    }

    /// Its output is the number of ways to do that, or `cap` if there are more. Only the set's own tracks are counted.
    pub fn counted(&self, set: &Set, hidden: &[Track], cap: u32) -> Result<Set> {
        let mut projection = Projection {
            set,
            is_hidden: set.tracks.iter().map(|track| hidden.contains(track)).collect(),
            dead: set.dead.map(Link::to_state),
            cap,
            draft: Draft::new(self),
            items: Vec::new(),
            known: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            states: Vec::new(),
        };
        let start = projection.after_leading_zeros(self)?;
        projection.link(set.tracks.len(), &start)?;
        while let Some(place) = projection.states.get(projection.draft.roots.len()) {
            let states = &projection.items[place.clone()];
            let output = |&(state, count): &(Link, u32)| {
                count * set.outputs[state.state().expect("a letter has been read")]
            };
            let output = states.iter().map(output).fold(0, u32::saturating_add).min(cap);
            let root = projection.link(0, &projection.roots_of(states))?;
            projection.draft.add_state(root, output)?;
        }
        let visible = set.tracks.iter().copied().filter(|track| !hidden.contains(track));
        self.finish(visible.collect(), projection.draft)
    }
}

struct Projection<'p, 'a> {
    set: &'p Automaton,
    /// For each of its tracks. A *level* is a place in this list.
    is_hidden: Vec<bool>,
    dead: Option<Link>,
    cap: u32,
    draft: Draft<'a>,
    /// The bags that have been met, end to end.
    items: Bag,
    /// Each of those, with its level and its diagram.
    known: HashTable<(Range<usize>, usize, Link)>,
    hasher: DefaultHashBuilder,
    /// The bag of each new state.
    states: Vec<Range<usize>>,
}

impl Projection<'_, '_> {
    fn after_leading_zeros(&self, logic: &Logic) -> Result<Bag> {
        let mut bag = self.tidied(vec![(Link::to_state(0), 1)]);
        loop {
            logic.spend(size_of_val(&bag[..]))?;
            let step = |bag: Bag, level: usize| match self.is_hidden[level] {
                true => self.given(&bag, level, self.draft.builder.digits()),
                false => self.given(&bag, level, 0..1),
            };
            let next = (0..self.is_hidden.len()).fold(self.roots_of(&bag), step);
            if next == bag {
                return Ok(bag);
            }
            bag = next;
        }
    }

    fn roots_of(&self, states: &[(Link, u32)]) -> Bag {
        let root = |&(state, count): &(Link, u32)| {
            (self.set.roots[state.state().expect("a letter has been read")], count)
        };
        self.tidied(states.iter().map(root).collect())
    }

    /// Where the links lead by any of these digits on the track of a level.
    fn given(&self, bag: &[(Link, u32)], level: usize, digits: Range<Digit>) -> Bag {
        let diagrams = &self.set.diagrams;
        let track = self.set.tracks[level];
        let mut next = Vec::with_capacity(bag.len() * digits.len());
        for &(link, count) in bag {
            next.extend(digits.clone().map(|digit| (diagrams.given(link, track, digit), count)));
        }
        self.tidied(next)
    }

    fn tidied(&self, mut bag: Bag) -> Bag {
        bag.retain(|&(link, _)| Some(link) != self.dead);
        bag.sort_unstable_by_key(|&(link, _)| link);
        bag.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = earlier.1.saturating_add(later.1).min(self.cap);
            }
            is_same
        });
        bag
    }

    /// The diagram of a bag, once the tracks before a level have been read.
    fn link(&mut self, level: usize, bag: &[(Link, u32)]) -> Result<Link> {
        let digits = self.draft.builder.digits();
        let track = self.set.tracks.get(level).copied();
        if let Some(track) = track {
            if self.is_hidden[level] {
                return self.link(level + 1, &self.given(bag, level, digits));
            }
            if bag.iter().all(|&(link, _)| self.set.diagrams.track(link) != track) {
                return self.link(level + 1, bag);
            }
        }
        let hash = self.hasher.hash_one((level, bag));
        let is_same = |(place, at, _): &(Range<usize>, usize, Link)| {
            *at == level && self.items[place.clone()] == *bag
        };
        if let Some(&(_, _, link)) = self.known.find(hash, is_same) {
            return Ok(link);
        }
        let place = self.items.len()..self.items.len() + bag.len();
        self.draft.builder.spend(2 * (BYTES_PER_ENTRY + size_of_val(bag)))?;
        self.items.extend_from_slice(bag);
        let link = match track {
            None => {
                self.states.push(place.clone());
                Link::to_state(self.states.len() - 1)
            }
            Some(track) => {
                let branch =
                    |digit| self.link(level + 1, &self.given(bag, level, digit..digit + 1));
                let branches = digits.map(branch).collect::<Result<Branches>>()?;
                self.draft.builder.fork(track, &branches)?
            }
        };
        self.known.insert_unique(hash, (place, level, link), |(place, level, _)| {
            self.hasher.hash_one((*level, &self.items[place.clone()]))
        });
        Ok(link)
    }
}
