//! The least automaton that a table suggests.
//!
//! A *prefix* is the first digits of a tuple, and all its completions by m more digits are a box of the table. Two prefixes lead to one
//! state if their boxes are equal for every m. The table can show that only for small m, and the guess is that this is enough. So the
//! prefixes are taken breadth first, and each joins the first state whose boxes equal its own as far as they can be seen, or else
//! becomes a new state.
//!
//! Boxes are compared by hashes. That of a box is made from those of the boxes of one digit less that it consists of, so all of them
//! together take little more time than one look at each member.

use std::hash::BuildHasher;

use grundy_automata::{Digit, Edge, Logic, Numeration, Set, State};
use grundy_base::budget::Charge;
use grundy_base::error::Result;
use hashbrown::{DefaultHashBuilder, HashMap};
use itertools::Itertools;

use crate::sample::{Packed, Sample};

/// Past these, a guess only repeats the table.
const MOST_STATES: usize = 1 << 12;
const MOST_EDGES: usize = 1 << 22;
/// An entry of a hash table, with the room in which that grows.
const BYTES_PER_BOX: usize = 80;

/// How many digits the table has in full.
pub fn digits_within(numeration: &Numeration, side: u64) -> usize {
    numeration.small_places().take_while(|&place| place <= side).count() - 1
}

/// None if the table shows no automaton, or if the one that its corner shows does not fit the rest.
pub fn guess(logic: &Logic, sample: &Sample) -> Result<Option<Set>> {
    let numeration = logic.numeration();
    let digits = digits_within(numeration, sample.side);
    let letters = usize::from(numeration.radix()).checked_pow(sample.tracks as u32);
    let Some(letters) = letters.filter(|&letters| letters <= MOST_EDGES) else { return Ok(None) };
    let mut charge = logic.budget().charge();
    let spelling = Spelling::new(numeration, sample.side as usize, &mut charge)?;
    let mut learner = Learner {
        sample,
        numeration,
        spelling,
        digits,
        letters,
        hasher: DefaultHashBuilder::default(),
        boxes: Vec::new(),
        prefixes: Vec::new(),
        by_boxes: HashMap::new(),
        targets: Vec::new(),
        charge,
    };
    learner.hash_boxes()?;
    if !learner.find_states()? || !learner.fits_table()? {
        return Ok(None);
    }
    let outputs =
        (0..learner.prefixes.len()).map(|state| learner.accepts(state).into()).collect_vec();
    logic.from_edges(sample.tracks, &outputs, &learner.edges())
}

/// The words of the numbers below some end, as a tree.
struct Spelling {
    /// For each number: the number that its word spells without its last digit, that digit, and the numeration's state after it.
    numbers: Vec<(u32, Digit, u8)>,
    /// For each number, the one whose word has one more 0, where that is below the end.
    shifted: Vec<u32>,
}

impl Spelling {
    fn new(numeration: &Numeration, end: usize, charge: &mut Charge) -> Result<Self> {
        let mut spelling = Self { numbers: Vec::new(), shifted: Vec::new() };
        charge.reserve(&mut spelling.numbers, end + usize::from(numeration.radix()))?;
        while spelling.numbers.len() < end {
            let shorter = spelling.shifted.len();
            charge.push(&mut spelling.shifted, spelling.numbers.len() as u32)?;
            let matched = spelling.numbers.get(shorter).map_or(0, |number| number.2);
            let longer = |digit| Some((shorter as u32, digit, numeration.after(matched, digit)?));
            spelling.numbers.extend((0..numeration.radix()).filter_map(longer));
        }
        Ok(spelling)
    }
}

struct Learner<'a> {
    sample: &'a Sample<'a>,
    numeration: &'a Numeration,
    spelling: Spelling,
    digits: usize,
    letters: usize,
    hasher: DefaultHashBuilder,
    /// For each m, the hash of each prefix's completions by m digits, unless no member is among them.
    boxes: Vec<HashMap<Packed, u64>>,
    /// The first prefix of each state, and by how many digits the table completes it.
    prefixes: Vec<(Packed, usize)>,
    /// The first state whose boxes, up to some m, have this hash.
    by_boxes: HashMap<u64, State>,
    /// For each state and letter. None is the dead state.
    targets: Vec<Option<u32>>,
    charge: Charge<'a>,
}

impl Learner<'_> {
    /// Without its last letter, and the number of that letter.
    fn shortened(&self, tuple: Packed) -> (Packed, usize) {
        let numbers = self.sample.numbers(tuple).map(|number| self.spelling.numbers[number]);
        let radix = usize::from(self.numeration.radix());
        let letter =
            numbers.clone().fold(0, |letter, number| letter * radix + usize::from(number.1));
        (self.sample.pack(numbers.map(|number| number.0 as usize)), letter)
    }

    fn hash_boxes(&mut self) -> Result<()> {
        let sample = self.sample;
        let end = self.numeration.small_places().nth(self.digits).expect("it is within the side");
        let is_inside =
            |member: &&Packed| sample.numbers(**member).all(|number| (number as u64) < end);
        self.charge.add(sample.members.iter().filter(is_inside).count() * BYTES_PER_BOX)?;
        self.boxes
            .push(sample.members.iter().filter(is_inside).map(|&member| (member, 1)).collect());
        for digits in 0..self.digits {
            let mut larger = HashMap::<Packed, u64>::new();
            for (number, (&prefix, hash)) in (0..).zip(&self.boxes[digits]) {
                self.charge.budget().watch.poll_at(number)?;
                let (shorter, letter) = self.shortened(prefix);
                let sum = larger.entry(shorter).or_default();
                *sum = sum.wrapping_add(self.hasher.hash_one((self.hasher.hash_one(hash), letter)));
            }
            self.charge.add(larger.len() * BYTES_PER_BOX)?;
            self.boxes.push(larger);
        }
        Ok(())
    }

    /// For each m up to `depth`, a hash of the prefix's boxes up to m, and of which words may follow it.
    fn hashes(&self, prefix: Packed, depth: usize) -> impl Iterator<Item = u64> {
        let matched = self
            .sample
            .pack(self.sample.numbers(prefix).map(|number| self.spelling.numbers[number].2.into()));
        self.boxes[..=depth].iter().scan(self.hasher.hash_one(matched), move |hash, boxes| {
            *hash = self.hasher.hash_one((*hash, boxes.get(&prefix)));
            Some(*hash)
        })
    }

    fn state_of(&mut self, prefix: Packed, depth: usize) -> Option<State> {
        if prefix != 0 && self.boxes[..=depth].iter().all(|boxes| !boxes.contains_key(&prefix)) {
            return None;
        }
        let hashes = self.hashes(prefix, depth).collect_vec();
        Some(self.by_boxes.get(&hashes[depth]).copied().unwrap_or_else(|| {
            for hash in hashes {
                self.by_boxes.entry(hash).or_insert(self.prefixes.len());
            }
            self.prefixes.push((prefix, depth));
            self.prefixes.len() - 1
        }))
    }

    /// Says no if the states do not come to an end within the table.
    fn find_states(&mut self) -> Result<bool> {
        self.state_of(0, self.digits);
        while let Some(&(prefix, depth)) = self.prefixes.get(self.targets.len() / self.letters) {
            let is_too_deep = self.prefixes.last().is_some_and(|&(_, depth)| depth == 0);
            if is_too_deep || self.prefixes.len() > MOST_STATES.min(MOST_EDGES / self.letters) {
                return Ok(false);
            }
            self.charge.add(2 * self.letters * size_of::<Option<u32>>() + depth * BYTES_PER_BOX)?;
            for letter in 0..self.letters {
                let longer = self.sample.numbers(prefix).zip(self.digits_of(letter)).map(
                    |(number, digit)| {
                        self.numeration.after(self.spelling.numbers[number].2, digit)?;
                        Some(self.spelling.shifted[number] as usize + usize::from(digit))
                    },
                );
                let longer = longer
                    .collect::<Option<Vec<_>>>()
                    .map(|numbers| self.sample.pack(numbers.into_iter()));
                let target = longer.and_then(|longer| self.state_of(longer, depth - 1));
                self.targets.push(target.map(|state| state as u32));
            }
        }
        Ok(true)
    }

    fn digits_of(&self, letter: usize) -> impl Iterator<Item = Digit> + use<> {
        let radix = usize::from(self.numeration.radix());
        (0..self.sample.tracks as u32)
            .rev()
            .map(move |track| (letter / radix.pow(track) % radix) as Digit)
    }

    fn accepts(&self, state: State) -> bool {
        self.boxes[0].contains_key(&self.prefixes[state].0)
    }

    fn state_after(&self, tuple: Packed) -> Option<State> {
        if tuple == 0 {
            return Some(0);
        }
        let (shorter, letter) = self.shortened(tuple);
        self.targets[self.state_after(shorter)? * self.letters + letter].map(|state| state as State)
    }

    /// Whether it accepts as many tuples of the full digits as the table has, and every member.
    fn fits_table(&self) -> Result<bool> {
        let mut words = vec![0u64; self.prefixes.len()];
        words[0] = 1;
        for _ in 0..self.digits {
            let mut longer = vec![0u64; words.len()];
            for (targets, count) in self.targets.chunks(self.letters).zip(words) {
                for &target in targets.iter().flatten() {
                    longer[target as usize] = longer[target as usize].saturating_add(count);
                }
            }
            words = longer;
        }
        let accepted =
            (0..words.len()).filter(|&state| self.accepts(state)).map(|state| words[state]);
        if accepted.fold(0, u64::saturating_add) != self.boxes[0].len() as u64 {
            return Ok(false);
        }
        for (number, &member) in (0..).zip(self.sample.members.iter().rev()) {
            self.charge.budget().watch.poll_at(number)?;
            if !self.state_after(member).is_some_and(|state| self.accepts(state)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn edges(&self) -> Vec<Edge> {
        let edge = |(place, target): (usize, &Option<u32>)| {
            Some((
                place / self.letters,
                self.digits_of(place % self.letters).collect(),
                (*target)? as State,
            ))
        };
        self.targets.iter().enumerate().filter_map(edge).collect()
    }
}
