//! All the terms that a formula may use. `docs/inside/formulas.md` lists them.
//!
//! Each has a cost, which is about its length in print. Of two formulas that fit, the cheaper is kept.

use grundy_automata::Numeration;
use grundy_base::order::Ordered;
use grundy_games::expression::DigitFunction;
use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::examples::{Examples, Point, moved};
use super::symmetry::Permutation;

/// What terms are sums of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Heap(usize),
    /// Of all the heaps.
    Greatest,
    Least,
    Quotient {
        heap: usize,
        divisor: i32,
    },
    /// How often this vector can be taken from the heaps.
    Steps([u8; 4]),
    /// Of the heaps that have a bit here.
    Xor(u8),
    Digits(DigitFunction, usize),
    /// Whether the heap and this much more are the value of a place.
    IsPlace {
        heap: usize,
        more: i32,
    },
}

/// A sum of multiples of parts.
#[derive(Clone, PartialEq)]
pub struct Term {
    pub parts: Vec<(Part, i32)>,
    /// Whether it may be compared with a number.
    pub is_compared: bool,
    /// Its remainder may be taken by these.
    pub moduli: Vec<i32>,
    /// An atom has no greater constant, since that could describe the edge of the table.
    pub reach: i32,
}

/// Which terms a guess may have.
#[derive(Clone, Copy)]
pub struct Language {
    /// That of its proof. The xor needs base 2.
    pub numeration: Numeration,
    pub has_digits: bool,
}

pub struct Vocabulary {
    pub terms: Vec<Term>,
    /// For each function of digits, its value at each size.
    of_digits: [Vec<i32>; 4],
}

const FUNCTIONS: [DigitFunction; 4] =
    [DigitFunction::Zeros, DigitFunction::Shift, DigitFunction::LeastTerm, DigitFunction::DigitSum];

/// Of any short form, and of a term that follows a period of the table.
const SMALL_MODULUS: i32 = 4;
const LARGE_MODULUS: i32 = 24;
const PAIRS_TRIED: usize = 200;
const GREATEST_REACH: usize = 64;
/// By how much a heap may miss the value of a place.
const NEAR_A_PLACE: i32 = 2;

impl Vocabulary {
    pub fn new(examples: &Examples, Language { numeration, has_digits }: Language) -> Self {
        let heaps = examples.heaps();
        let side = examples.side();
        let mut words =
            Words { terms: Vec::new(), reach: (side / 4).clamp(2, GREATEST_REACH) as i32 - 1 };
        let longest = (side as i32 / 4).clamp(2, LARGE_MODULUS);
        let small = Vec::from_iter(2..=longest.min(SMALL_MODULUS));
        let repeats = examples.repeats();
        let moduli = (0..heaps)
            .map(|heap| [small.clone(), repeats.periods(heap, longest)].concat())
            .collect_vec();

        for (heap, moduli) in moduli.iter().enumerate() {
            words.add(vec![(Part::Heap(heap), 1)], moduli);
        }
        words.add_forms(heaps, &small);
        if heaps > 2 {
            words.add_extremes(heaps);
        }
        let translations = repeats.slanting();
        let exact =
            translations.iter().find(|translation| heaps > 2 && repeats.is_exact(translation));
        match exact {
            Some(translation) => words.add_remnants(translation),
            None => {
                translations.iter().for_each(|translation| words.add_along(translation, &moduli))
            }
        }
        if numeration == Numeration::binary() {
            let sets = (0..=u8::MAX >> (8 - heaps)).filter(|set| set.count_ones() > 1);
            sets.for_each(|set| words.add(vec![(Part::Xor(set), 1)], &[]));
        }

        let mut of_digits = [const { Vec::new() }; 4];
        if has_digits {
            // A congruence or a slope has a large automaton where the places are no powers, and is seldom part of the truth.
            if numeration.base().is_none() {
                words.terms.retain(|term| {
                    term.parts.iter().all(|part| matches!(part, (Part::Heap(_), -1 | 1)))
                });
                words.terms.iter_mut().for_each(|term| term.moduli.clear());
            }
            words.add_digits(heaps, numeration);
            let sizes = 0..side as u64 + NEAR_A_PLACE as u64;
            of_digits = FUNCTIONS.map(|function| {
                let value =
                    |size| function.machine(numeration, size).expect("the sizes are small") as i32;
                sizes.clone().map(value).collect()
            });
        }
        let mut vocabulary = Self { terms: words.terms, of_digits };
        exact.into_iter().for_each(|translation| vocabulary.keep_invariant(examples, translation));
        vocabulary
    }

    /// Where the whole table repeats, an atom that does not could be right only by chance.
    fn keep_invariant(&mut self, examples: &Examples, translation: &[i32]) {
        let pairs = examples.points().step_by(examples.cells() / PAIRS_TRIED + 1).filter_map(
            |(point, _)| {
                let moved = moved(&point, translation);
                examples.label(&moved).map(|_| [point, moved])
            },
        );
        let pairs = pairs.collect_vec();
        let mut terms = std::mem::take(&mut self.terms);
        terms.retain_mut(|term| {
            let at = |point| self.term_at(term, examples.heaps(), point);
            let change = pairs
                .iter()
                .fold(0, |divisor, [point, moved]| (at(moved) - at(point)).gcd(&divisor));
            term.is_compared &= change == 0;
            term.moduli.retain(|modulus| change % modulus == 0);
            term.is_compared || !term.moduli.is_empty()
        });
        self.terms = terms;
    }

    #[inline(always)]
    pub fn part_at(&self, part: Part, heaps: usize, point: &Point) -> i32 {
        let size = |heap: usize| i32::from(point[heap]);
        let of_digits = |function, size: i32| self.of_digits[function as usize][size as usize];
        match part {
            Part::Heap(heap) => size(heap),
            Part::Greatest => (0..heaps).map(size).fold(0, i32::max),
            Part::Least => (0..heaps).map(size).fold(i32::MAX, i32::min),
            Part::Quotient { heap, divisor } => size(heap) / divisor,
            Part::Steps(vector) => {
                let lowered = vector.into_iter().enumerate().filter(|&(_, entry)| entry > 0);
                lowered.map(|(heap, entry)| size(heap) / i32::from(entry)).fold(i32::MAX, i32::min)
            }
            Part::Xor(set) => members(set).fold(0, |xor, heap| xor ^ size(heap)),
            Part::Digits(function, heap) => of_digits(function, size(heap)),
            Part::IsPlace { heap, more } => {
                let number = size(heap) + more;
                (number > 0 && of_digits(DigitFunction::LeastTerm, number) == number).into()
            }
        }
    }

    #[inline(always)]
    pub fn term_at(&self, term: &Term, heaps: usize, point: &Point) -> i32 {
        term.parts.iter().map(|&(part, times)| times * self.part_at(part, heaps, point)).sum()
    }
}

pub fn members(set: u8) -> impl Iterator<Item = usize> {
    (0..8).filter(move |heap| set >> heap & 1 == 1)
}

/// The terms as they are gathered.
struct Words {
    terms: Vec<Term>,
    reach: i32,
}

impl Words {
    fn add(&mut self, parts: Vec<(Part, i32)>, moduli: &[i32]) {
        let steepest = parts.iter().map(|(_, times)| times.abs()).fold(1, i32::max);
        let reach = self.reach * (steepest / 2).max(1);
        let place = self.terms.iter().position(|term| term.parts == parts).unwrap_or_else(|| {
            self.terms.push(Term { parts, is_compared: true, moduli: Vec::new(), reach });
            self.terms.len() - 1
        });
        let known = &mut self.terms[place].moduli;
        *known =
            known.iter().chain(moduli).copied().filter(|&modulus| modulus > 1).unique().collect();
    }

    /// Linear forms with small coefficients. With few heaps those may be 2, or even 3.
    fn add_forms(&mut self, heaps: usize, moduli: &[i32]) {
        let steepest: i32 = match heaps {
            ..=2 => 3,
            3..=4 => 2,
            _ => 1,
        };
        for form in (0..heaps).map(|_| -steepest..=steepest).multi_cartesian_product() {
            let parts = (0..heaps).map(Part::Heap).zip(form.iter().copied());
            let parts = parts.filter(|&(_, times)| times != 0).collect_vec();
            let is_primitive = form.iter().fold(0, |divisor, times| times.gcd(&divisor)) == 1;
            if is_primitive && parts[0].1 > 0 {
                let is_sum = parts.iter().all(|&(_, times)| times == 1);
                let is_short = heaps <= 4 && parts.iter().all(|(_, times)| times.abs() < steepest);
                self.add(parts, if is_sum || is_short { moduli } else { &[] });
            }
        }
    }

    fn add_extremes(&mut self, heaps: usize) {
        for extreme in [Part::Greatest, Part::Least] {
            self.add(vec![(extreme, 1)], &[2]);
            (0..heaps).for_each(|heap| self.add(vec![(Part::Heap(heap), 1), (extreme, -1)], &[]));
        }
        self.add(vec![(Part::Greatest, 1), (Part::Least, -1)], &[2]);
    }

    /// The terms that a translation keeps. To move a position back along it until the heap x is below p is to take x / p steps. That
    /// leaves x % p, and y − q·(x / p) of another heap. So where the table repeats, it is a function of those.
    fn add_along(&mut self, translation: &[i32], moduli: &[Vec<i32>]) {
        for (x, y) in iproduct!(0..translation.len(), 0..translation.len()) {
            let [p, q] = [translation[x], translation[y]];
            if x == y || p == 0 || q == 0 {
                continue;
            }
            let steps = |heap, divisor| Part::Quotient { heap, divisor };
            let common = p.gcd(&q);
            let across = [(Part::Heap(x), q / common), (Part::Heap(y), -p / common)];
            let across =
                if x < y { across } else { [1, 0].map(|part| (across[part].0, -across[part].1)) };
            self.add(vec![(Part::Heap(x), 1)], &[p]);
            self.add(across.into(), if p == common { &moduli[y] } else { &[] });
            if p > 1 {
                self.add(vec![(Part::Heap(y), 1), (steps(x, p), -q)], &moduli[y]);
            }
            if x < y && p > 1 && q > 1 {
                self.add(vec![(steps(x, p), 1), (steps(y, q), -1)], &[2]);
            }
        }
    }

    /// Each linear form, of the position that has been moved back along a translation as far as it can be.
    fn add_remnants(&mut self, translation: &[i32]) {
        let mut vector = [0; 4];
        vector.iter_mut().zip(translation).for_each(|(entry, &gain)| *entry = gain as u8);
        for term in self.terms.clone() {
            let gain = |&(part, times): &(Part, i32)| {
                if let Part::Heap(heap) = part { Some(times * translation[heap]) } else { None }
            };
            if let Some(gain) =
                term.parts.iter().map(gain).sum::<Option<i32>>().filter(|&gain| gain != 0)
            {
                self.add([term.parts, vec![(Part::Steps(vector), -gain)]].concat(), &term.moduli);
            }
        }
    }

    fn add_digits(&mut self, heaps: usize, numeration: Numeration) {
        let has_named_places = numeration.base().is_some() || numeration == Numeration::fibonacci();
        for heap in 0..heaps {
            let of = |function| Part::Digits(function, heap);
            for count in [of(DigitFunction::Zeros), of(DigitFunction::DigitSum)] {
                let parts = vec![(count, 1)];
                self.terms.push(Term { parts, is_compared: false, moduli: vec![2, 3], reach: 0 });
            }
            for more in (-NEAR_A_PLACE..=NEAR_A_PLACE).filter(|_| has_named_places) {
                let parts = vec![(Part::IsPlace { heap, more }, 1)];
                self.terms.push(Term { parts, is_compared: true, moduli: Vec::new(), reach: 0 });
            }
            for other in (0..heaps).filter(|&other| other != heap).map(Part::Heap) {
                self.add(vec![(of(DigitFunction::LeastTerm), 1), (other, -1)], &[]);
                // In a base, a shift is a product.
                if numeration.base().is_none() {
                    self.add(vec![(other, 1), (of(DigitFunction::Shift), -1)], &[]);
                }
            }
        }
    }
}

impl Part {
    pub fn is_of_digits(self) -> bool {
        matches!(self, Self::Digits(..) | Self::IsPlace { .. })
    }

    fn cost(self) -> f64 {
        match self {
            Self::Heap(_) => 1.0,
            Self::Greatest | Self::Least => 2.0,
            Self::Quotient { .. } => 2.5,
            Self::Steps(_) => 4.0,
            Self::Xor(set) => 0.5 + f64::from(set.count_ones()),
            Self::Digits(..) => 4.0,
            Self::IsPlace { more, .. } => 3.0 + f64::from(more.abs().min(1)),
        }
    }

    fn permuted(self, to: &Permutation) -> Self {
        match self {
            Self::Heap(heap) => Self::Heap(to[heap]),
            Self::Greatest | Self::Least => self,
            Self::Quotient { heap, divisor } => Self::Quotient { heap: to[heap], divisor },
            Self::Steps(vector) => {
                let mut image = vector;
                to.iter().zip(vector).for_each(|(&heap, entry)| image[heap] = entry);
                Self::Steps(image)
            }
            Self::Xor(set) => Self::Xor(members(set).map(|heap| 1 << to[heap]).sum()),
            Self::Digits(function, heap) => Self::Digits(function, to[heap]),
            Self::IsPlace { heap, more } => Self::IsPlace { heap: to[heap], more },
        }
    }
}

impl Term {
    pub fn of_heap(heap: usize) -> Self {
        Self { parts: vec![(Part::Heap(heap), 1)], is_compared: true, moduli: Vec::new(), reach: 0 }
    }

    pub fn cost(&self) -> f64 {
        self.parts
            .iter()
            .map(|(part, times)| part.cost() + f64::from(times.abs()).log2().min(1.5))
            .sum()
    }

    /// Whether it numbers the lines along a translation, of which a piece may have any few.
    pub fn is_across(&self) -> bool {
        matches!(self.parts[..], [(Part::Heap(_), _), (Part::Quotient { .. } | Part::Steps(_), _)])
    }

    pub fn permuted(&self, permutation: &Permutation) -> Self {
        let parts = self.parts.iter().map(|&(part, times)| (part.permuted(permutation), times));
        Self { parts: parts.ordered().collect(), ..self.clone() }
    }
}
