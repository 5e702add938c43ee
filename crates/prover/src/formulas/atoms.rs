//! The least statements of a formula, and the one of each term that best tells wanted positions from the others.

use itertools::Itertools;

use super::vocabulary::Term;

pub const LEAST_LISTED: i32 = -64;

/// What is said of a term.
#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    AtMost(i32),
    AtLeast(i32),
    Equal(i32),
    Unequal(i32),
    /// It has a bit in the set, whose first is for [`LEAST_LISTED`].
    Among(u128),
    /// Its remainder has a bit in the set.
    Remainders {
        modulus: i32,
        set: u32,
    },
}

#[derive(Clone, PartialEq)]
pub struct Atom {
    pub term: Term,
    pub test: Test,
}

/// Of wanted positions, and of the others.
pub type Counts = [u32; 2];

impl Test {
    #[inline(always)]
    pub fn passes(self, number: i32) -> bool {
        match self {
            Self::AtMost(bound) => number <= bound,
            Self::AtLeast(bound) => number >= bound,
            Self::Equal(other) => number == other,
            Self::Unequal(other) => number != other,
            Self::Among(set) => set.unbounded_shr((number - LEAST_LISTED) as u32) & 1 == 1,
            Self::Remainders { modulus, set } => set >> number.rem_euclid(modulus) & 1 == 1,
        }
    }

    pub fn cost(self) -> f64 {
        let of_number =
            |number: i32| if number == 0 { 0.0 } else { 1.0 + f64::from(number.abs()) / 32.0 };
        match self {
            // These may be written with `<` and `>`.
            Self::AtMost(bound) => 1.1 + of_number(bound).min(0.1 + of_number(bound + 1)),
            Self::AtLeast(bound) => 1.1 + of_number(bound).min(0.1 + of_number(bound - 1)),
            Self::Equal(other) => 1.0 + of_number(other),
            Self::Unequal(other) => 1.5 + of_number(other),
            Self::Among(set) => 2.5 + f64::from(set.count_ones()) / 2.0,
            Self::Remainders { modulus, set } => {
                let stretches = (set & !(set << 1)).count_ones();
                let listed = set.count_ones().min(modulus as u32 - set.count_ones());
                let members = if stretches == 1 { listed.min(2) } else { listed };
                2.0 + f64::from(modulus) / 6.0 + f64::from(members) / 2.0
            }
        }
    }
}

/// How many wanted positions and others have each value of a term.
pub struct Histogram<'h> {
    pub least: i32,
    pub counts: &'h [Counts],
}

impl Histogram<'_> {
    /// Visits the tests that are worth trying, each with the positions that pass it.
    pub fn for_each_test(&self, term: &Term, visit: &mut dyn FnMut(Test, Counts)) {
        if term.is_compared {
            self.for_each_comparison(term.reach, visit);
        }
        if term.is_across() {
            let reach = term.reach.min(-LEAST_LISTED - 1);
            let listed = (self.least..)
                .zip(self.counts.iter().copied())
                .filter(|(number, _)| number.abs() <= reach);
            let listed = listed.map(|(number, counts)| (number - LEAST_LISTED, counts));
            by_purity(listed, &mut |set, passing| visit(Test::Among(set), passing));
        }
        for &modulus in &term.moduli {
            self.for_each_congruence(modulus, visit);
        }
    }

    fn for_each_comparison(&self, reach: i32, visit: &mut dyn FnMut(Test, Counts)) {
        let all = total(self.counts);
        let first = -reach - 1;
        let mut at_most =
            total(&self.counts[..((first - self.least).max(0) as usize).min(self.counts.len())]);
        for number in first..=reach {
            let place = usize::try_from(number - self.least).ok();
            let equal = place.and_then(|place| self.counts.get(place)).copied().unwrap_or_default();
            at_most = sum(at_most, equal);
            visit(Test::AtMost(number), at_most);
            visit(Test::AtLeast(number + 1), less(all, at_most));
            if number > first && equal != [0, 0] {
                visit(Test::Equal(number), equal);
                visit(Test::Unequal(number), less(all, equal));
            }
        }
    }

    fn for_each_congruence(&self, modulus: i32, visit: &mut dyn FnMut(Test, Counts)) {
        let mut classes = vec![Counts::default(); modulus as usize];
        for stretch in self.counts.chunks(classes.len()) {
            classes
                .iter_mut()
                .zip(stretch)
                .for_each(|(class, &counts)| *class = sum(*class, counts));
        }
        classes.rotate_right(self.least.rem_euclid(modulus) as usize);
        by_purity((0..).zip(classes), &mut |set, passing| {
            visit(Test::Remainders { modulus, set: set as u32 }, passing)
        });
    }
}

/// Visits ever larger sets of some classes, as bits. The purest join first.
fn by_purity(classes: impl Iterator<Item = (i32, Counts)>, visit: &mut dyn FnMut(u128, Counts)) {
    let impurity = |[wanted, others]: Counts| (u64::from(others) << 32) / u64::from(wanted);
    let mut set = 0;
    let mut passing = Counts::default();
    for (class, counts) in
        classes.filter(|(_, counts)| counts[0] > 0).sorted_by_key(|&(_, counts)| impurity(counts))
    {
        set |= 1 << class;
        passing = sum(passing, counts);
        visit(set, passing);
    }
}

fn sum(x: Counts, y: Counts) -> Counts {
    [x[0] + y[0], x[1] + y[1]]
}

fn less(x: Counts, y: Counts) -> Counts {
    [x[0] - y[0], x[1] - y[1]]
}

fn total(counts: &[Counts]) -> Counts {
    counts.iter().copied().fold(Counts::default(), sum)
}
