//! A formula for values: a list of terms, each with the pieces on which it is the value unless an earlier one is.

use grundy_base::error::Result;
use grundy_base::order::Ordered;
use itertools::Itertools;

use super::cover::{Coverer, Orbit};
use super::examples::{Point, some_of};
use super::vocabulary::Term;

const MOST_CASES: usize = 8;
const POINTS_TRIED: usize = 300;
/// Of a term that is to be a value.
const GREATEST_DIVISOR: i32 = 4;

/// `operation` of a term, plus a number.
#[derive(Clone)]
pub struct Value {
    pub term: Option<(Term, Operation)>,
    pub number: i32,
}

#[derive(Clone, Copy)]
pub enum Operation {
    /// A term, perhaps with the other sign, and an offset are divided, and rounded down.
    Quotient {
        sign: i32,
        offset: i32,
        divisor: i32,
    },
    Remainder(i32),
}

/// The last has no pieces, and holds wherever the others do not.
pub type Cases = Vec<(Value, Vec<Orbit>)>;

impl Coverer<'_> {
    pub fn cases_of_values(&self) -> Result<Option<Cases>> {
        let mut left = self.examples.points().collect_vec();
        let mut cases = Vec::new();
        while cases.len() < MOST_CASES && !left.is_empty() {
            let value =
                self.likeliest_value(&some_of(&left, POINTS_TRIED), MOST_CASES - cases.len());
            let is_right =
                |(point, label): &(Point, u32)| self.value_at(&value, point) == *label as i32;
            let (right, wrong): (Vec<_>, Vec<_>) = left.into_iter().partition(is_right);
            if wrong.is_empty() {
                cases.push((value, Vec::new()));
                return Ok(Some(cases));
            }
            let points =
                |labelled: &[(Point, u32)]| labelled.iter().map(|&(point, _)| point).collect_vec();
            let Some(pieces) = self.cover(&points(&right), points(&wrong))? else { break };
            cases.push((value, pieces));
            left = wrong;
        }
        Ok(None)
    }

    /// One that is right at all the points. Or else the least of a few values, or the term that is right most often.
    fn likeliest_value(&self, points: &[(Point, u32)], cases_left: usize) -> Value {
        let terms = self.finder.vocabulary.terms.iter().flat_map(|term| {
            let divisions = (1..=GREATEST_DIVISOR)
                .flat_map(|divisor| (0..divisor).map(move |it| (divisor, it)));
            let quotients = divisions.cartesian_product([1, -1]).filter(|_| term.is_compared);
            let quotients = quotients.map(|((divisor, offset), sign)| Operation::Quotient {
                sign,
                offset,
                divisor,
            });
            let remainders = term.moduli.iter().copied().map(Operation::Remainder);
            quotients.chain(remainders).map(|operation| Some((term.clone(), operation)))
        });
        let with_best_number = |term| {
            let value = Value { term, number: 0 };
            let missing =
                points.iter().map(|(point, label)| *label as i32 - self.value_at(&value, point));
            let commonest = missing.ordered().dedup_with_count().max_by_key(|&(count, _)| count);
            let (count, number) = commonest.expect("there is a point");
            (count, Value { number, ..value })
        };
        let ranked = [None].into_iter().chain(terms).map(with_best_number);
        let best = ranked.min_by(|x, y| y.0.cmp(&x.0).then(x.1.cost().total_cmp(&y.1.cost())));
        let (count, best) = best.expect("there is a term");

        let labels = points.iter().map(|&(_, label)| label as i32).ordered().dedup().collect_vec();
        if count < points.len() && labels.len() <= cases_left {
            return Value { term: None, number: labels[0] };
        }
        best
    }

    fn value_at(&self, value: &Value, point: &Point) -> i32 {
        let of_term = value.term.as_ref().map_or(0, |(term, operation)| {
            let number = self.finder.vocabulary.term_at(term, self.examples.heaps(), point);
            match *operation {
                Operation::Quotient { sign, offset, divisor } => {
                    (sign * number + offset).div_euclid(divisor)
                }
                Operation::Remainder(modulus) => number.rem_euclid(modulus),
            }
        });
        of_term + value.number
    }
}

impl Value {
    fn cost(&self) -> f64 {
        let of_term = self.term.as_ref().map_or(0.0, |(term, operation)| match *operation {
            Operation::Quotient { offset, divisor, .. } => {
                term.cost() + f64::from(divisor - 1 + offset)
            }
            Operation::Remainder(modulus) => term.cost() + 1.0 + f64::from(modulus) / 16.0,
        });
        of_term + f64::from(self.number.abs().min(1))
    }
}
