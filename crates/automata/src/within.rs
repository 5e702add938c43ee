//! The members of a set within a box: how many they are, and each in turn.
//!
//! The corners of the box are spelt with one length, and greedy words of one length have the order of their numbers. So it is enough
//! to note, for each track, whether the digits so far are still those of the least number, and of the greatest. That with the
//! automaton's state is a *node*. The nodes make a graph with a layer for each place, in which each path spells one member.

use std::sync::Arc;

use grundy_base::budget::Held;
use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use num_bigint::BigUint;

use crate::diagram::{BYTES_PER_ENTRY, Link};
use crate::{Digit, Logic, Numeration, Set, State, Track};

const MOST_TRACKS: usize = 32;

/// The tracks that keep to the least number so far, and those that keep to the greatest, as bits.
type Tight = [u32; 2];

#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    letter: [Digit; MOST_TRACKS],
}

pub struct Within {
    numeration: Numeration,
    tracks: usize,
    /// Every step lies on a path from the node 0 of the first layer to the end.
    layers: Vec<Vec<Step>>,
    /// The nodes before each layer, and after the last.
    widths: Vec<usize>,
    _held: Held,
}

impl Logic<'_> {
    /// The box has the least and the greatest number of each of the set's tracks.
    pub fn within(&self, set: &Set, corners: &[[BigUint; 2]]) -> Result<Within> {
        let words = self.numeration().words(&corners.iter().flatten().collect_vec(), 1)?;
        self.within_words(set, &words)
    }

    /// The members that have these numbers on some of the set's tracks. They must be finitely many for any such numbers.
    pub fn completions(&self, set: &Set, given: &[Option<&BigUint>]) -> Result<Within> {
        self.within_some(
            set,
            &given.iter().map(|number| number.map(|number| [number; 2])).collect_vec(),
        )
    }

    /// The same for any numbers between the corners that some of the tracks have.
    pub fn within_some(&self, set: &Set, corners: &[Option<[&BigUint; 2]>]) -> Result<Within> {
        let padding =
            1 + most_further_digits(set, &corners.iter().map(Option::is_some).collect_vec());
        let numbers = corners.iter().copied().flatten().flatten().collect_vec();
        let words = self.numeration().words(&numbers, padding)?;
        let length = words.first().map_or(padding, Vec::len);
        let mut words = words.into_iter();
        let ends = |corners: &Option<_>| {
            corners.and_then(|_| words.next_array()).unwrap_or_else(|| self.all_words(length))
        };
        self.within_words(set, &corners.iter().flat_map(ends).collect_vec())
    }

    /// The first of the shortest members, if there is any. It has a number for each of the set's tracks.
    pub fn some_member(&self, set: &Set) -> Result<Option<Vec<BigUint>>> {
        let Some(length) = least_length(set) else { return Ok(None) };
        let words = set.tracks.iter().flat_map(|_| self.all_words(length + 1)).collect_vec();
        Ok(Arc::new(self.within_words(set, &words)?).members().next())
    }

    /// The first of the members whose numbers on `tracks` have the least sum. The set may have no other track.
    pub fn least_member(&self, set: &Set, tracks: &[Track]) -> Result<Option<Vec<BigUint>>> {
        let set = self.also_on(set, tracks)?;
        let Some(member) = self.some_member(&set)? else { return Ok(None) };
        // No number of the least member is above this one's sum.
        let corners = vec![[BigUint::ZERO, member.iter().sum()]; tracks.len()];
        Ok(Some(self.within(&set, &corners)?.with_least_sum()))
    }

    /// Between these two lies every word.
    fn all_words(&self, length: usize) -> [Vec<Digit>; 2] {
        [vec![0; length], vec![self.numeration().radix() - 1; length]]
    }

    /// The least and the greatest word of each track stand one after the other. They have at least one digit.
    fn within_words(&self, set: &Set, words: &[Vec<Digit>]) -> Result<Within> {
        let tracks = set.tracks.len();
        assert_eq!(words.len(), 2 * tracks);
        if tracks > MOST_TRACKS {
            return Err(Error::too_large(format!("a box may have at most {MOST_TRACKS} sides")));
        }
        let mut held = Held::default();
        let mut nodes: Vec<(State, Tight)> = vec![(0, [u32::MAX; 2])];
        let mut layers = Vec::new();
        let mut widths = vec![1];
        let length = words.first().map_or(1, Vec::len);
        for digits in (0..length).map(|place| words.iter().map(|word| word[place]).collect_vec()) {
            let end = |track: usize, side: usize| digits[2 * track + side];
            let mut numbers = HashMap::new();
            let mut next = Vec::new();
            let mut steps = Vec::new();
            for (from, &(state, tight)) in (0..).zip(&nodes) {
                let is_tight = |track: usize, side: usize| tight[side] >> track & 1 == 1;
                let digits = |track| {
                    let least = if is_tight(track, 0) { end(track, 0) } else { 0 };
                    least..if is_tight(track, 1) {
                        end(track, 1) + 1
                    } else {
                        self.numeration().radix()
                    }
                };
                let before = steps.len();
                set.for_each_letter(state, &digits, &mut |digits, target| {
                    let still = [0, 1].map(|side| {
                        let kept = (0..tracks).filter(|&track| digits[track] == end(track, side));
                        tight[side] & kept.map(|track| 1 << track).sum::<u32>()
                    });
                    let to = *numbers.entry((target, still)).or_insert_with(|| {
                        next.push((target, still));
                        next.len() as u32 - 1
                    });
                    let mut letter = [0; MOST_TRACKS];
                    letter[..tracks].copy_from_slice(digits);
                    steps.push(Step { from, to, letter });
                });
                held.add(
                    self.budget(),
                    (steps.len() - before) * (size_of::<Step>() + BYTES_PER_ENTRY),
                )?;
            }
            layers.push(steps);
            widths.push(next.len());
            nodes = next;
        }
        let mut is_live = nodes.iter().map(|&(state, _)| set.outputs[state] > 0).collect_vec();
        for (steps, &width) in layers.iter_mut().zip(&widths).rev() {
            steps.retain(|step| is_live[step.to as usize]);
            is_live = vec![false; width];
            steps.iter().for_each(|step| is_live[step.from as usize] = true);
        }
        Ok(Within { numeration: *self.numeration(), tracks, layers, widths, _held: held })
    }
}

/// Of the shortest word that is accepted.
fn least_length(set: &Set) -> Option<usize> {
    let mut seen: HashSet<_> = HashSet::from([Link::to_state(0)]);
    let mut states = vec![0];
    for length in 0..set.roots.len() {
        if states.iter().any(|&state| set.outputs[state] > 0) {
            return Some(length);
        }
        let mut waiting = states.drain(..).map(|state| set.roots[state]).collect_vec();
        while let Some(link) = waiting.pop() {
            match link.state() {
                _ if !seen.insert(link) => {}
                Some(state) => states.push(state),
                None => waiting.extend(set.diagrams.branches(link)),
            }
        }
    }
    None
}

/// By how many digits the other numbers of a member can be longer than the given ones.
///
/// That is the longest walk from the start with zeros on their tracks. It has no cycle but the start's own loop, since to go round
/// one would give the same numbers endless completions.
fn most_further_digits(set: &Set, is_given: &[bool]) -> usize {
    let digits = |track: usize| if is_given[track] { 0..1 } else { 0..set.numeration.radix() };
    let mut states: HashSet<_> = HashSet::from([0]);
    let is_over = |_: &usize| {
        for state in std::mem::take(&mut states) {
            set.for_each_letter(state, &digits, &mut |_, target| {
                states.extend((target > 0).then_some(target))
            });
        }
        states.is_empty()
    };
    (0..=set.roots.len()).find(is_over).expect("the completions are finitely many")
}

impl Within {
    pub fn is_empty(&self) -> bool {
        self.layers[0].is_empty()
    }

    pub fn count(&self) -> BigUint {
        let mut paths = vec![BigUint::ONE];
        for (steps, &width) in self.layers.iter().zip(&self.widths[1..]) {
            let mut next = vec![BigUint::ZERO; width];
            steps.iter().for_each(|step| next[step.to as usize] += &paths[step.from as usize]);
            paths = next;
        }
        paths.into_iter().sum()
    }

    /// Of the numbers that the members have on the last track. None if there is no member.
    ///
    /// From the last place up, each node learns those of its ways to the end.
    pub fn totals(&self) -> Option<Totals> {
        let at_end = Totals { count: BigUint::ONE, ..Totals::default() };
        let mut later = vec![Some(at_end); self.widths[self.layers.len()]];
        for ((steps, &width), place) in
            self.layers.iter().zip(&self.widths).rev().zip(self.numeration.places())
        {
            let mut earlier: Vec<Option<Totals>> = vec![None; width];
            for Step { from, to, letter } in steps {
                let rest = later[*to as usize].as_ref().expect("each step leads to the end");
                let term = &place * letter[self.tracks - 1];
                let least = &rest.least + &term;
                let totals = earlier[*from as usize]
                    .get_or_insert_with(|| Totals { least: least.clone(), ..Totals::default() });
                totals.count += &rest.count;
                totals.sum += &rest.sum + &rest.count * &term;
                totals.least = least.min(std::mem::take(&mut totals.least));
                totals.greatest = (term + &rest.greatest).max(std::mem::take(&mut totals.greatest));
            }
            later = earlier;
        }
        later.swap_remove(0)
    }

    /// About what it takes to find the next member, in steps.
    pub fn size(&self) -> usize {
        self.layers.iter().map(Vec::len).sum::<usize>() * self.tracks
    }

    /// In the order of a dictionary, with the last track fastest.
    pub fn members(self: Arc<Self>) -> Members {
        Members { words: (!self.is_empty()).then(Vec::new), within: self }
    }

    /// The first of the members that have the least sum. There must be one.
    ///
    /// From the last place up, each node learns its best way to the end. A way is judged by its sum and then by its numbers, and to add
    /// the same higher digits to two ways keeps their order.
    fn with_least_sum(&self) -> Vec<BigUint> {
        let width = self.widths[self.layers.len()];
        let mut best = vec![Some(vec![BigUint::ZERO; 1 + self.tracks]); width];
        let layers = self.layers.iter().zip(&self.widths).rev();
        for ((steps, &width), place) in layers.zip(self.numeration.places()) {
            let mut earlier: Vec<Option<Vec<BigUint>>> = vec![None; width];
            for Step { from, to, letter } in steps {
                let digits = letter[..self.tracks].iter().map(|&digit| u32::from(digit));
                let later = best[*to as usize].as_ref().expect("each step leads to the end");
                let sum_and_digits = [digits.clone().sum()].into_iter().chain(digits);
                let way =
                    sum_and_digits.zip(later).map(|(times, rest)| &place * times + rest).collect();
                let so_far = &mut earlier[*from as usize];
                *so_far = so_far.take().into_iter().chain([way]).min();
            }
            best = earlier;
        }
        best.swap_remove(0).expect("there is a member").split_off(1)
    }

    /// The least word on the next track that goes with `earlier` on those before it, and that is above `floor`, if one is given.
    fn next_word(&self, earlier: &[Vec<Digit>], floor: Option<&[Digit]>) -> Option<Vec<Digit>> {
        let track = earlier.len();
        let mut usable: Vec<Vec<&Step>> = Vec::new();
        let mut is_live = vec![true; self.widths[self.layers.len()]];
        for (place, steps) in self.layers.iter().enumerate().rev() {
            let fits = |step: &&Step| {
                is_live[step.to as usize]
                    && earlier.iter().zip(step.letter).all(|(word, digit)| word[place] == digit)
            };
            let fitting = steps.iter().filter(fits).collect_vec();
            is_live = vec![false; self.widths[place]];
            fitting.iter().for_each(|step| is_live[step.from as usize] = true);
            usable.push(fitting);
        }
        usable.reverse();
        // Nodes are kept in rising order.
        let steps_from = |place: usize, nodes: &[u32]| {
            let steps = usable[place].iter().filter(|step| nodes.binary_search(&step.from).is_ok());
            steps.map(|step| (step.letter[track], step.to)).ordered().dedup().collect_vec()
        };
        let after = |steps: &[(Digit, u32)], digit: Digit| {
            steps.iter().filter(|step| step.0 == digit).map(|step| step.1).collect_vec()
        };

        // It keeps to the floor for as long as it can, and then takes the least greater digit.
        let mut word = Vec::new();
        let mut nodes = vec![0];
        if let Some(floor) = floor {
            let mut last_turn = None;
            for (place, &digit) in floor.iter().enumerate() {
                let steps = steps_from(place, &nodes);
                if let Some(&(greater, _)) = steps.iter().find(|step| step.0 > digit) {
                    last_turn = Some((place, greater, after(&steps, greater)));
                }
                nodes = after(&steps, digit);
            }
            let (place, greater, reached) = last_turn?;
            (word, nodes) = ([&floor[..place], &[greater]].concat(), reached);
        }
        for place in word.len()..self.layers.len() {
            let steps = steps_from(place, &nodes);
            word.push(steps.first()?.0);
            nodes = after(&steps, word[place]);
        }
        Some(word)
    }
}

#[derive(Clone, Default)]
pub struct Totals {
    pub count: BigUint,
    pub sum: BigUint,
    pub least: BigUint,
    pub greatest: BigUint,
}

pub struct Members {
    within: Arc<Within>,
    /// Those of the last member. It is empty before the first, and None after the last.
    words: Option<Vec<Vec<Digit>>>,
}

impl Iterator for Members {
    type Item = Vec<BigUint>;

    fn next(&mut self) -> Option<Vec<BigUint>> {
        let mut words = self.words.take()?;
        if !words.is_empty() {
            // The last track that can rise does.
            let risen = std::iter::from_fn(|| {
                let last = words.pop()?;
                Some(self.within.next_word(&words, Some(&last)))
            });
            let risen = risen.flatten().next()?;
            words.push(risen);
        }
        while words.len() < self.within.tracks {
            words.push(
                self.within.next_word(&words, None).expect("the earlier words are a member's"),
            );
        }
        let member = words.iter().map(|word| self.within.numeration.number(word)).collect();
        self.words = Some(words).filter(|words| !words.is_empty());
        Some(member)
    }
}
