//! A deterministic automaton with a number at each state, and its least form.

use std::sync::Arc;

use grundy_base::budget::Held;
use grundy_base::error::Result;
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::diagram::{BYTES_PER_ENTRY, Branches, Builder, Diagrams, Link};
use crate::{Digit, Logic, Numeration};

/// The name of one of the numbers that an automaton reads.
pub type Track = u32;
pub type State = usize;

/// An automaton whose outputs are 0 and 1 is the set of the tuples that get a 1.
pub type Set = Arc<Automaton>;

/// It gives each tuple of numbers the output of the state at which its digits end. It starts at the state 0.
///
/// Every one that a [`Logic`] gives has the least number of states. It gives the output 0 to a word that is not greedy on one of its
/// tracks, and leading zeros change nothing.
pub struct Automaton {
    pub(crate) numeration: Numeration,
    /// They rise.
    pub(crate) tracks: Vec<Track>,
    pub(crate) diagrams: Diagrams,
    /// The diagram of each state.
    pub(crate) roots: Vec<Link>,
    pub(crate) outputs: Vec<u32>,
    /// The state from which every word has the output 0, if there is one.
    pub(crate) dead: Option<State>,
    _held: Held,
}

/// From a state, by a digit on each track, to a state.
pub type Edge = (State, Vec<Digit>, State);

impl Automaton {
    pub fn numeration(&self) -> &Numeration {
        &self.numeration
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Those of the states but the dead one, which is the last.
    pub fn outputs(&self) -> &[u32] {
        &self.outputs[..self.states()]
    }

    /// Without the dead one.
    pub fn states(&self) -> usize {
        self.roots.len() - usize::from(self.dead.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.states() == 0
    }

    /// The output for these numbers, one for each track.
    pub fn output_at(&self, numbers: &[BigUint]) -> Result<u32> {
        assert_eq!(numbers.len(), self.tracks.len());
        let words = self.numeration.words(&numbers.iter().collect_vec(), 0)?;
        let step = |state: State, place: usize| {
            let digit_of =
                |track| words[self.tracks.partition_point(|&other| other < track)][place];
            self.diagrams.follow(self.roots[state], digit_of)
        };
        Ok(self.outputs[(0..words.first().map_or(0, Vec::len)).fold(0, step)])
    }

    /// The output for each tuple whose numbers are below these sides, with the last track fastest.
    pub fn outputs_below(&self, sides: &[usize]) -> Result<Vec<u32>> {
        assert_eq!(sides.len(), self.tracks.len());
        let numbers =
            (0..sides.iter().copied().fold(1, usize::max)).map(BigUint::from).collect_vec();
        let words = self.numeration.words(&numbers.iter().collect_vec(), 0)?;
        let mut of_tracks =
            vec![&words[0][..]; self.tracks.last().map_or(0, |&last| last as usize + 1)];
        let output = |mut cell: usize| {
            for (&track, side) in self.tracks.iter().zip(sides).rev() {
                of_tracks[track as usize] = &words[cell % side];
                cell /= side;
            }
            let step = |state: State, place: usize| {
                self.diagrams.follow(self.roots[state], |track| of_tracks[track as usize][place])
            };
            self.outputs[(0..words[0].len()).fold(0, step)]
        };
        Ok((0..sides.iter().product()).map(output).collect())
    }

    /// All that do not lead to the dead state, in order.
    pub fn edges(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for state in 0..self.states() {
            self.for_each_letter(state, &|_| 0..self.numeration.radix(), &mut |letter, target| {
                edges.push((state, letter.to_vec(), target));
            });
        }
        edges
    }

    /// Visits the edges from a state that do not lead to the dead one, and have on the i-th track one of `digits(i)`.
    pub(crate) fn for_each_letter(
        &self,
        state: State,
        digits: &dyn Fn(usize) -> std::ops::Range<Digit>,
        visit: &mut dyn FnMut(&[Digit], State),
    ) {
        self.complete_letter(self.roots[state], &mut Vec::new(), digits, visit);
    }

    fn complete_letter(
        &self,
        link: Link,
        letter: &mut Vec<Digit>,
        digits: &dyn Fn(usize) -> std::ops::Range<Digit>,
        visit: &mut dyn FnMut(&[Digit], State),
    ) {
        if link.state().is_some_and(|state| Some(state) == self.dead) {
            return;
        }
        let Some(&track) = self.tracks.get(letter.len()) else {
            return visit(letter, link.state().expect("every track has been asked for"));
        };
        for digit in digits(letter.len()) {
            letter.push(digit);
            self.complete_letter(self.diagrams.given(link, track, digit), letter, digits, visit);
            letter.pop();
        }
    }
}

/// Two automata in their least form are equal just if they give the same outputs.
impl PartialEq for Automaton {
    fn eq(&self, other: &Self) -> bool {
        (&self.numeration, &self.tracks, &self.roots, &self.outputs, &self.diagrams)
            == (&other.numeration, &other.tracks, &other.roots, &other.outputs, &other.diagrams)
    }
}

/// An automaton as an operation leaves it. Some of its states may be alike, or out of reach.
pub(crate) struct Draft<'a> {
    pub builder: Builder<'a>,
    pub roots: Vec<Link>,
    pub outputs: Vec<u32>,
}

impl<'a> Draft<'a> {
    pub fn new(logic: &'a Logic<'a>) -> Self {
        Self { builder: Builder::new(logic), roots: Vec::new(), outputs: Vec::new() }
    }

    pub fn add_state(&mut self, root: Link, output: u32) -> Result<()> {
        self.roots.push(root);
        self.outputs.push(output);
        self.builder.spend(BYTES_PER_ENTRY)
    }
}

impl Logic<'_> {
    /// The least automaton that gives the same outputs.
    pub(crate) fn finish(&self, tracks: Vec<Track>, draft: Draft) -> Result<Set> {
        let classes = self.classes_of(&draft)?;
        let is_dead = |state: State| {
            let is_alike = |next: State| classes[next] == classes[state];
            draft.outputs[state] == 0 && all_targets(&draft, draft.roots[state], &is_alike)
        };
        let mut copier = Copier {
            draft: &draft,
            classes: &classes,
            dead_class: (0..classes.len()).find(|&state| is_dead(state)).map(|dead| classes[dead]),
            meets_dead: false,
            order: Vec::new(),
            numbers: vec![None; classes.len()],
        };
        copier.number_states();
        let (diagrams, roots) = copier.copy(self)?;
        let outputs = copier.order.iter().map(|&state| draft.outputs[state]).collect();
        let dead = copier.meets_dead.then(|| roots.len() - 1);
        self.keep(tracks, diagrams, roots, outputs, dead)
    }

    pub(crate) fn keep(
        &self,
        tracks: Vec<Track>,
        diagrams: Diagrams,
        roots: Vec<Link>,
        outputs: Vec<u32>,
        dead: Option<State>,
    ) -> Result<Set> {
        let mut held = Held::default();
        held.add(self.budget(), 2 * (diagrams.bytes() + 2 * size_of_val(&roots[..])))?;
        let numeration = *self.numeration();
        Ok(Automaton { numeration, tracks, diagrams, roots, outputs, dead, _held: held }.into())
    }

    /// Moore's method: states start in classes by their outputs, and a class is split while two of its states lead to
    /// different classes by some letter. That is when their diagrams differ, once each state is replaced by its class.
    fn classes_of(&self, draft: &Draft) -> Result<Vec<usize>> {
        let (mut classes, mut count) = numbered(draft.outputs.iter());
        let mut copies: Vec<Link> = Vec::new();
        loop {
            let mut builder = Builder::new(self);
            copies.clear();
            let copy_of = |copies: &[Link], link: Link| match link.state() {
                Some(state) => Link::to_state(classes[state]),
                None => copies[link.number()],
            };
            for (track, branches) in draft.builder.diagrams.forks() {
                let branches: Branches = branches.iter().map(|&to| copy_of(&copies, to)).collect();
                copies.push(builder.fork(track, &branches)?);
            }
            self.spend(size_of_val(&copies[..]))?;
            let roots = draft.roots.iter().map(|&root| copy_of(&copies, root));
            let (finer, finer_count) = numbered(classes.iter().zip(roots));
            if finer_count == count {
                return Ok(classes);
            }
            (classes, count) = (finer, finer_count);
        }
    }

    /// The automaton on the tracks 0, 1, …, with these outputs. A letter that has no edge leads to a dead state.
    ///
    /// The edges must be sorted, with no letter twice from one state. What they say of words that are not greedy is ignored. It
    /// is None if a leading zero changes an output, since the automaton then describes no set of numbers.
    pub fn from_edges(
        &self,
        tracks: usize,
        outputs: &[u32],
        edges: &[Edge],
    ) -> Result<Option<Set>> {
        let tracks = Vec::from_iter(0..tracks as Track);
        let greedy = self.greedy(&tracks)?;
        let automaton = self.within_set(&self.unchecked(tracks, outputs, edges)?, &greedy)?;
        Ok((automaton.diagrams.follow(automaton.roots[0], |_| 0) == 0).then_some(automaton))
    }

    pub(crate) fn unchecked(
        &self,
        tracks: Vec<Track>,
        outputs: &[u32],
        edges: &[Edge],
    ) -> Result<Set> {
        let mut draft = Draft::new(self);
        let dead = Link::to_state(outputs.len());
        let mut later = edges;
        for (state, &output) in outputs.iter().enumerate() {
            let leaving = later.split_off(..later.partition_point(|edge| edge.0 == state));
            let root =
                diagram_of(&mut draft.builder, &tracks, leaving.expect("it is in range"), dead)?;
            draft.add_state(root, output)?;
        }
        draft.add_state(dead, 0)?;
        self.finish(tracks, draft)
    }
}

/// Of edges from one state that agree but for their last digits, which are those on `tracks`.
fn diagram_of(builder: &mut Builder, tracks: &[Track], edges: &[Edge], dead: Link) -> Result<Link> {
    let Some((_, letter, target)) = edges.first() else { return Ok(dead) };
    let Some((&track, later)) = tracks.split_first() else { return Ok(Link::to_state(*target)) };
    let place = letter.len() - tracks.len();
    let mut branches: Branches = builder.digits().map(|_| dead).collect();
    for alike in edges.chunk_by(|x, y| x.1[place] == y.1[place]) {
        branches[usize::from(alike[0].1[place])] = diagram_of(builder, later, alike, dead)?;
    }
    builder.fork(track, &branches)
}

/// A number for each item, the same for equal ones, and how many numbers that takes.
fn numbered<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::new();
    let number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    (items.map(number).collect(), numbers.len())
}

fn all_targets(draft: &Draft, root: Link, test: &dyn Fn(State) -> bool) -> bool {
    let mut seen = hashbrown::HashSet::new();
    let mut waiting: Branches = [root].into_iter().collect();
    while let Some(link) = waiting.pop() {
        match link.state() {
            Some(state) if !test(state) => return false,
            None if seen.insert(link) => {
                waiting.extend_from_slice(draft.builder.diagrams.branches(link))
            }
            _ => {}
        }
    }
    true
}

/// Makes one state of each class that can be reached. They are numbered breadth first, by the order of the letters, with the dead
/// one last. So the result does not depend on the draft.
struct Copier<'c, 'a> {
    draft: &'c Draft<'a>,
    classes: &'c [usize],
    dead_class: Option<usize>,
    meets_dead: bool,
    /// For each new state, one of the draft's.
    order: Vec<State>,
    /// For each class, its new state.
    numbers: Vec<Option<State>>,
}

impl Copier<'_, '_> {
    fn number_states(&mut self) {
        let diagrams = &self.draft.builder.diagrams;
        let mut is_seen = vec![false; diagrams.count()];
        let mut dead = None;
        let mut waiting = vec![Link::to_state(0)];
        for done in 0.. {
            while let Some(link) = waiting.pop() {
                match link.state() {
                    Some(state) if Some(self.classes[state]) == self.dead_class => {
                        dead = Some(state)
                    }
                    Some(state) => self.number(state),
                    None if std::mem::replace(&mut is_seen[link.number()], true) => {}
                    None => waiting.extend(diagrams.branches(link).iter().rev()),
                }
            }
            let Some(&state) = self.order.get(done) else { break };
            waiting.push(self.draft.roots[state]);
        }
        self.meets_dead = dead.is_some();
        dead.into_iter().for_each(|dead| self.number(dead));
    }

    fn number(&mut self, state: State) {
        self.numbers[self.classes[state]].get_or_insert_with(|| {
            self.order.push(state);
            self.order.len() - 1
        });
    }

    fn copy(&self, logic: &Logic) -> Result<(Diagrams, Vec<Link>)> {
        let mut builder = Builder::new(logic);
        let mut copies = vec![None; self.draft.builder.diagrams.count()];
        let root =
            |&state: &State| self.copy_of(self.draft.roots[state], &mut builder, &mut copies);
        let roots = self.order.iter().map(root).collect::<Result<_>>()?;
        Ok((builder.diagrams, roots))
    }

    fn copy_of(
        &self,
        link: Link,
        builder: &mut Builder,
        copies: &mut [Option<Link>],
    ) -> Result<Link> {
        if let Some(state) = link.state() {
            return Ok(Link::to_state(self.numbers[self.classes[state]].expect("it was reached")));
        }
        if let Some(copy) = copies[link.number()] {
            return Ok(copy);
        }
        let diagrams = &self.draft.builder.diagrams;
        let branches = diagrams.branches(link).iter().map(|&to| self.copy_of(to, builder, copies));
        let branches = branches.collect::<Result<Branches>>()?;
        Ok(*copies[link.number()].insert(builder.fork(diagrams.track(link), &branches)?))
    }
}
