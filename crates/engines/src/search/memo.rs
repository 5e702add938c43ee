//! What is known of each position: in an array within a box, and in a hash table outside it.

use std::hash::BuildHasher;

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_planner::{Context, PerHeap, Region};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::folds::entry;
use super::tuning;

/// A position's state: unseen, on the path of the search, or solved with an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State(pub u32);

impl State {
    /// It is 0, so that the system gives an array its memory only where it is used.
    pub const UNSEEN: Self = Self(0);
    pub const ON_PATH: Self = Self(1);
    /// What is added to an entry.
    pub const SOLVED: u32 = 2;

    #[inline(always)]
    pub fn entry(self) -> Option<u32> {
        self.0.checked_sub(Self::SOLVED)
    }
}

/// Gives each list of numbers a number of its own, its place.
pub struct Numbering<'a> {
    hasher: DefaultHashBuilder,
    /// Where each list stands in `records`: its length and a note in one word, and then the list.
    places: HashTable<usize>,
    records: Vec<u64>,
    charge: Charge<'a>,
    table_charge: Charge<'a>,
}

impl<'a> Numbering<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            hasher: DefaultHashBuilder::default(),
            places: HashTable::new(),
            records: Vec::new(),
            charge: context.budget.charge(),
            table_charge: context.budget.charge(),
        }
    }

    #[inline]
    pub fn list(&self, place: usize) -> &[u64] {
        list_at(&self.records, place)
    }

    #[inline]
    pub fn find(&self, list: &[u64]) -> Option<usize> {
        let is_same = |&place: &usize| self.list(place).iter().eq(list);
        self.places.find(self.hasher.hash_one(list), is_same).copied()
    }

    pub fn find_or_insert(&mut self, list: &[u64]) -> Result<usize> {
        if let Some(place) = self.find(list) {
            return Ok(place);
        }
        let place = self.records.len();
        self.charge.push(&mut self.records, u64::from(entry(list.len() as u64)?))?;
        self.charge.extend(&mut self.records, list)?;
        if self.places.len() == self.places.capacity() {
            // While the table doubles, the old one is there too.
            self.table_charge.set(3 * self.places.allocation_size())?;
        }
        let hash = |&place: &usize| self.hasher.hash_one(list_at(&self.records, place));
        self.places.insert_unique(self.hasher.hash_one(list), place, hash);
        self.table_charge.set(self.places.allocation_size()).map(|()| place)
    }

    /// A number that is kept with the list, at first 0.
    #[inline]
    fn note(&self, place: usize) -> u32 {
        (self.records[place] >> u32::BITS) as u32
    }

    fn set_note(&mut self, place: usize, note: u32) {
        self.records[place] = u64::from(note) << u32::BITS | u64::from(self.records[place] as u32);
    }
}

#[inline]
fn list_at(records: &[u64], place: usize) -> &[u64] {
    &records[place + 1..][..records[place] as u32 as usize]
}

pub struct Memo<'a> {
    /// Of the box, with the stride of each heap. Without an array, each side is 0.
    sides: PerHeap<(u64, u64)>,
    pub array: Vec<u32>,
    outside: Numbering<'a>,
    _charge: Charge<'a>,
}

impl<'a> Memo<'a> {
    /// The box has these sides if that is worth while for a search from `wanted`.
    pub fn new(context: &'a Context, sides: &[u64], wanted: &Region) -> Result<Self> {
        let cells: f64 = sides.iter().map(|&side| side as f64).product();
        let most = (tuning::CELLS_PER_WANTED_CELL * wanted.cells() as f64).max(tuning::SMALL_ARRAY);
        // The array must leave as much again for the stack and for the results.
        let fits = context.budget.fits(2.0 * size_of::<State>() as f64 * cells);
        let is_worth_it = context.shortcuts && cells <= most && fits;
        let sides = if is_worth_it { sides.to_vec() } else { vec![0; sides.len()] };
        let whole = Region::from_sides(&sides);
        let mut charge = context.budget.charge();
        charge.set(size_of::<State>() * whole.cells() as usize)?;
        Ok(Self {
            sides: sides.into_iter().zip(whole.strides()).collect(),
            array: vec![State::UNSEEN.0; whole.cells() as usize],
            outside: Numbering::new(context),
            _charge: charge,
        })
    }

    #[inline(always)]
    fn place(&self, position: &[u64]) -> Option<usize> {
        let add = |place, (&size, &(side, stride))| (size < side).then(|| place + size * stride);
        position.iter().zip(&self.sides).try_fold(0u64, add).map(|place| place as usize)
    }

    /// If a run lies within the array: where it starts, and its step.
    #[inline(always)]
    pub fn place_of_run(&self, first: &[u64], step: &[i64], count: u64) -> Option<(usize, isize)> {
        let mut place = 0;
        let mut distance = 0i64;
        for ((&size, &by), &(side, stride)) in first.iter().zip(step).zip(&self.sides) {
            // A run of one may have any step, and a longer one ends at a heap.
            let by = if count > 1 { by } else { 0 };
            if size.max(size.strict_add_signed(by * (count - 1) as i64)) >= side {
                return None;
            }
            place += size * stride;
            distance += by * stride as i64;
        }
        Some((place as usize, distance as isize))
    }

    #[inline(always)]
    pub fn get(&self, position: &[u64]) -> State {
        match self.place(position) {
            Some(place) => State(self.array[place]),
            None => self
                .outside
                .find(position)
                .map_or(State::UNSEEN, |place| State(self.outside.note(place))),
        }
    }

    #[inline]
    pub fn set(&mut self, position: &[u64], state: State) -> Result<()> {
        match self.place(position) {
            Some(place) => self.array[place] = state.0,
            None => {
                let place = self.outside.find_or_insert(position)?;
                self.outside.set_note(place, state.0);
            }
        }
        Ok(())
    }
}
