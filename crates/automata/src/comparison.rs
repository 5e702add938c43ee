//! The automaton of a linear condition, c·x = b or c·x ≤ b.
//!
//! Let the recurrence have d terms. The state is the value of c·x on the digits read so far, when 0, 1, …, d − 1 zeros follow them.
//! Those d values follow the recurrence as the places do, so they give the value before any number of zeros, and the next state.
//!
//! The last m digits of a greedy word are worth less than the place U(m). So with P the sum of the positive coefficients, they
//! add at most P·U(m). Say that for m = 0, …, d − 1, the value before m zeros plus P·U(m) is below b, and not above 0. That sum follows
//! the recurrence too, so it only falls for later m, and c·x ends below b whatever comes. Such a state is *settled*, and
//! likewise above b. The states that are not are finitely many, since the places grow by a Pisot number. Were they not, the
//! limit on work would end the construction, so no result rests on that.

use grundy_base::error::{Error, Result};
use grundy_base::numeration::MOST_TERMS;
use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::automaton::Draft;
use crate::diagram::{BYTES_PER_ENTRY, Branches, Link, NO_TRACK};
use crate::{Linear, Logic, Set, Track};

/// The states grow with b. A greater one is put on a track of its own, where they grow only with its length.
const GREATEST_BOUND: i64 = 64;
const TRACK_OF_BOUND: Track = NO_TRACK - 1;
/// The states grow with the coefficients too. Within this, no value of a state that is kept comes near 2^63.
const GREATEST_COEFFICIENT: i64 = 1 << 20;
const GREATEST_VALUE: i64 = 1 << 50;

/// Something for each number of zeros that may follow, from 0 on.
type Values = [i64; MOST_TERMS];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Comparison {
    /// For each track, what a digit 1 adds: its coefficient times the lowest places.
    weights: Vec<Values>,
    bound: i64,
    is_equation: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Progress {
    Open(Values),
    Settled { holds: bool },
}

impl Logic<'_> {
    /// Where a term is 0, or at most 0.
    pub(crate) fn compare(&self, term: &Linear, is_equation: bool) -> Result<Set> {
        let is_small = |bound: &i64| bound.unsigned_abs() <= GREATEST_BOUND.unsigned_abs();
        let Some(bound) = (-&term.constant).to_i64().filter(is_small) else {
            let mut with_track = Linear { constant: BigInt::ZERO, ..term.clone() };
            with_track.coefficients.insert(TRACK_OF_BOUND, term.constant.signum());
            let number = self.only(TRACK_OF_BOUND, term.constant.magnitude())?;
            let both = self.intersection(&self.compare(&with_track, is_equation)?, &number)?;
            return self.projected(&both, &[TRACK_OF_BOUND]);
        };
        let places = self.lowest_places();
        let weights = term.coefficients.values().map(|times| {
            let times =
                times.to_i32().map(i64::from).filter(|times| times.abs() <= GREATEST_COEFFICIENT);
            let times =
                times.ok_or_else(|| Error::too_large("a coefficient may be at most 2^20"))?;
            Ok(places.map(|place| times * place))
        });
        let comparison =
            Comparison { weights: weights.collect::<Result<_>>()?, bound, is_equation };
        let known = self.comparisons.borrow().get(&comparison).cloned();
        let set = match known {
            Some(set) => set,
            None => {
                let of_words = self.of_words(&comparison)?;
                self.intersection(&of_words, &self.greedy(&of_words.tracks)?)?
            }
        };
        self.comparisons.borrow_mut().insert(comparison, set.clone());
        self.reading(&set, &term.coefficients.keys().copied().collect_vec())
    }

    /// The same outputs where the numbers are spelt in Ostrowski's manner, for a recurrence (t, 1).
    ///
    /// The places then start 1, t in place of 1, t + 1, and a word may not end in t. For Pell's they are 1, 2, 5, 12. The result is
    /// only for writing out, since no other operation reads such words.
    pub fn in_ostrowskis_places(&self, automaton: &Set) -> Result<Set> {
        let &[first, 1] = self.numeration().recurrence() else { unreachable!("it has two terms") };
        let weights = vec![self.lowest_places(), [-1, -i64::from(first), 0, 0]];
        let same = self.of_words(&Comparison { weights, bound: 0, is_equation: true })?;
        let same = self.intersection(&same, &self.greedy_words(1, |matched| matched == 0)?)?;
        let tracks = 0..automaton.tracks.len() as Track;
        let spaced =
            self.reading(automaton, &tracks.clone().map(|track| 2 * track).collect_vec())?;
        let mut whole = self.nothing()?;
        for &output in automaton.outputs().iter().filter(|&&output| output > 0).unique() {
            let mut set = self.mapped(&spaced, &|found| (found == output).into())?;
            for old in tracks.clone().map(|track| 2 * track) {
                let both = self.intersection(&set, &self.reading(&same, &[old, old + 1])?)?;
                set = self.projected(&both, &[old])?;
            }
            whole = self.product(&whole, &set, &|earlier, is_own| earlier + is_own * output)?;
        }
        Ok(whole)
    }

    fn lowest_places(&self) -> Values {
        let mut lowest = Values::default();
        let places = self.numeration().small_places().take(self.numeration().recurrence().len());
        lowest.iter_mut().zip(places).for_each(|(slot, place)| *slot = place as i64);
        lowest
    }

    /// It is right on greedy words, and says anything of the others.
    fn of_words(&self, comparison: &Comparison) -> Result<Set> {
        let recurrence = self.numeration().recurrence();
        let sum = |keep: fn(i64, i64) -> i64| -> Values {
            std::array::from_fn(|zeros| {
                comparison.weights.iter().map(|of| keep(of[zeros], 0)).sum()
            })
        };
        let mut reader = Reader {
            comparison,
            terms: recurrence.len(),
            least_rest: sum(i64::min),
            greatest_rest: sum(i64::max),
            draft: Draft::new(self),
            states: Vec::new(),
            numbers: HashMap::new(),
            links: HashMap::new(),
        };
        reader.state(Values::default())?;
        while let Some(&progress) = reader.states.get(reader.draft.roots.len()) {
            let (root, holds) = match progress {
                Progress::Settled { holds } => (Link::to_state(reader.draft.roots.len()), holds),
                Progress::Open(values) => {
                    let mut shifted = Values::default();
                    let last = recurrence.len() - 1;
                    shifted[..last].copy_from_slice(&values[1..=last]);
                    let terms = values[..=last].iter().rev().zip(recurrence);
                    shifted[last] = terms.map(|(value, &times)| value * i64::from(times)).sum();
                    let is_below = values[0] < comparison.bound && !comparison.is_equation;
                    (reader.link(0, shifted)?, is_below || values[0] == comparison.bound)
                }
            };
            reader.draft.add_state(root, holds.into())?;
        }
        self.finish(Vec::from_iter(0..comparison.weights.len() as Track), reader.draft)
    }
}

struct Reader<'r, 'a> {
    comparison: &'r Comparison,
    terms: usize,
    /// Bounds on what the digits that are still to come can add.
    least_rest: Values,
    greatest_rest: Values,
    draft: Draft<'a>,
    states: Vec<Progress>,
    numbers: HashMap<Progress, Link>,
    links: HashMap<(usize, Values), Link>,
}

impl Reader<'_, '_> {
    /// The diagram that adds the digits from one track on.
    fn link(&mut self, track: usize, values: Values) -> Result<Link> {
        let Some(&weights) = self.comparison.weights.get(track) else { return self.state(values) };
        if let Some(&link) = self.links.get(&(track, values)) {
            return Ok(link);
        }
        let digits = self.draft.builder.digits().map(i64::from);
        let branch = |digit| {
            self.link(
                track + 1,
                std::array::from_fn(|zeros| values[zeros] + digit * weights[zeros]),
            )
        };
        let branches = digits.map(branch).collect::<Result<Branches>>()?;
        let link = self.draft.builder.fork(track as Track, &branches)?;
        self.draft.builder.spend(3 * BYTES_PER_ENTRY)?;
        self.links.insert((track, values), link);
        Ok(link)
    }

    fn state(&mut self, values: Values) -> Result<Link> {
        let Comparison { bound, is_equation, .. } = *self.comparison;
        let ends = |rest: Values| (0..self.terms).map(move |zeros| values[zeros] + rest[zeros]);
        let progress = if ends(self.least_rest).all(|least| least > bound && least >= 0) {
            Progress::Settled { holds: false }
        } else if ends(self.greatest_rest).all(|greatest| greatest < bound && greatest <= 0) {
            Progress::Settled { holds: !is_equation }
        } else if values.iter().all(|value| value.abs() < GREATEST_VALUE) {
            Progress::Open(values)
        } else {
            return Err(Error::too_large("the automata grow too large"));
        };
        Ok(*self.numbers.entry(progress).or_insert_with(|| {
            self.states.push(progress);
            Link::to_state(self.states.len() - 1)
        }))
    }
}
