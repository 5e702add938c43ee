//! The automata of one numeration, within limits on memory and work.

use std::cell::{Cell, RefCell};

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::comparison::Comparison;
use crate::{Digit, Edge, Formula, Node, Numeration, Set, Track};

/// No operation may make 2^31 states or forks, and each of those takes over 16 bytes.
const MOST_WORK: u64 = 1 << 35;

pub struct Logic<'a> {
    numeration: Numeration,
    budget: &'a Budget,
    /// In the bytes that operations have kept while they ran. Unlike a time, it is the same on every machine.
    work_left: Cell<u64>,
    /// What [`Node::Given`] stands for.
    given: Vec<Set>,
    /// Each is on the tracks 0, 1, ….
    pub(crate) comparisons: RefCell<HashMap<Comparison, Set>>,
    greedy: RefCell<HashMap<usize, Set>>,
    /// Of the formulas that several others share. Each is kept, so that no other can get its address.
    shared: RefCell<HashMap<*const Node, (Formula, Set)>>,
}

impl<'a> Logic<'a> {
    pub fn new(numeration: &Numeration, budget: &'a Budget) -> Self {
        Self {
            numeration: *numeration,
            budget,
            work_left: MOST_WORK.into(),
            given: Vec::new(),
            comparisons: RefCell::default(),
            greedy: RefCell::default(),
            shared: RefCell::default(),
        }
    }

    pub fn with_work(self, bytes: u64) -> Self {
        Self { work_left: bytes.min(MOST_WORK).into(), ..self }
    }

    pub fn given(self, given: Vec<Set>) -> Self {
        Self { given, shared: RefCell::default(), ..self }
    }

    pub fn numeration(&self) -> &Numeration {
        &self.numeration
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub(crate) fn spend(&self, bytes: usize) -> Result<()> {
        let left = self.work_left.get().checked_sub(bytes as u64);
        self.work_left.set(left.ok_or_else(|| Error::too_large("the automata grow too large"))?);
        self.budget.watch.poll()
    }

    /// The tuples that meet a formula. It may leave out a track on which that does not depend.
    pub fn decide(&self, formula: &Formula) -> Result<Set> {
        if let Some((_, set)) = self.shared.borrow().get(&formula.address()) {
            return Ok(set.clone());
        }
        let set = match &**formula {
            Node::Zero(linear) => return self.compare(linear, true),
            Node::AtMostZero(linear) => return self.compare(linear, false),
            Node::Set(set) => return Ok(set.clone()),
            Node::Given(number, tracks) => self.reading(&self.given[*number], tracks)?,
            Node::Pattern(pattern, tracks) => self.reading(&self.of_pattern(*pattern)?, tracks)?,
            Node::Not(formula) => self.complement(&self.decide(formula)?)?,
            Node::Any(parts) => parts
                .iter()
                .try_fold(self.nothing()?, |union, part| self.union(&union, &self.decide(part)?))?,
            Node::Exists(hidden, parts) => self.eliminate(hidden, parts)?,
        };
        if formula.is_shared() {
            self.shared.borrow_mut().insert(formula.address(), (formula.clone(), set.clone()));
        }
        Ok(set)
    }

    pub fn nothing(&self) -> Result<Set> {
        self.unchecked(Vec::new(), &[0], &[])
    }

    /// Every tuple on these tracks, which rise.
    pub fn greedy(&self, tracks: &[Track]) -> Result<Set> {
        let known = self.greedy.borrow().get(&tracks.len()).cloned();
        let set = match (known, tracks.len().checked_sub(1)) {
            (Some(set), _) => set,
            (None, None) => self.unchecked(Vec::new(), &[1], &[(0, Vec::new(), 0)])?,
            (None, Some(last)) => {
                let earlier = self.greedy(&Vec::from_iter(0..last as Track))?;
                self.intersection(&earlier, &self.greedy_words(last as Track, |_| true)?)?
            }
        };
        self.greedy.borrow_mut().insert(tracks.len(), set.clone());
        self.reading(&set, tracks)
    }

    /// Those that may end where they have matched so much of the recurrence.
    pub(crate) fn greedy_words(&self, track: Track, may_end: fn(u8) -> bool) -> Result<Set> {
        let states = 0..self.numeration.recurrence().len() as u8;
        let edge = |(matched, digit): (u8, Digit)| {
            Some((matched.into(), vec![digit], self.numeration.after(matched, digit)?.into()))
        };
        let letters = states.clone().cartesian_product(0..self.numeration.radix());
        let outputs = states.map(|matched| may_end(matched).into()).collect_vec();
        self.unchecked(vec![track], &outputs, &letters.filter_map(edge).collect_vec())
    }

    /// The set of one number.
    pub fn only(&self, track: Track, number: &BigUint) -> Result<Set> {
        self.among(track, std::slice::from_ref(number))
    }

    /// The set of some numbers. Its draft is the tree of their words.
    pub fn among(&self, track: Track, numbers: &[BigUint]) -> Result<Set> {
        let mut outputs = vec![0];
        let mut targets = HashMap::<_, _>::from([((0, 0), 0)]);
        let mut charge = self.budget.charge();
        for number in numbers {
            let word = self.numeration.words(&[number], 0)?.remove(0);
            charge.add(word.len() * 2 * size_of::<Edge>())?;
            let mut state = 0;
            for digit in word {
                state = *targets.entry((state, digit)).or_insert_with(|| {
                    outputs.push(0);
                    outputs.len() - 1
                });
            }
            outputs[state] = 1;
        }
        let edges =
            targets.into_iter().ordered().map(|((from, digit), to)| (from, vec![digit], to));
        self.unchecked(vec![track], &outputs, &edges.collect_vec())
    }
}
