//! An expression at some thousand places at once, an operator at a time, in machine integers. The places are the positions of a
//! window of a table, or the turns of a rule's loop.
//!
//! Each place is a *lane* with a [`Mark`]. A lane is live while that is `Number`, and keeps the first other mark
//! that it gets. At an overflow, a fault or a question that no table answers, it is left for exact work.

mod loops;
mod mark;

use std::cell::RefCell;

use fearless_simd::Level;
use grundy_base::vectors::vectorised;
use grundy_base::watch::Watch;
use num_traits::ToPrimitive;

pub use self::mark::{Mark, count_marks};
use super::{Binary, Comparison, Expression, Question, Unary};

/// What an expression's free variables and questions stand for, on each lane.
pub trait Variables {
    fn variable(&self, number: usize) -> Vec<i64>;

    fn answers(
        &self,
        _: &Lanes,
        _: &Question,
        _given: &[Expression],
        marks: &mut [Mark],
    ) -> Vec<i64> {
        leave_for_exact_work(marks)
    }
}

pub struct Lanes<'a> {
    level: Level,
    watch: &'a Watch,
    free: &'a dyn Variables,
    /// Those of the quantifiers that it is in, each with its number. A later one hides an earlier one, or a free one.
    loop_variables: RefCell<Vec<(usize, Vec<i64>)>>,
}

/// The lanes on which a condition comes out so.
#[derive(Clone, Copy, PartialEq)]
enum Where {
    True,
    False,
}

/// No sum of two numbers with `SUMMAND_BITS` bits overflows, and no product of two with `FACTOR_BITS`.
const SUMMAND_BITS: u32 = 62;
const FACTOR_BITS: u32 = 31;
/// The marks that are set together.
const MARKS_TOGETHER: usize = 64;

impl<'a> Lanes<'a> {
    pub fn new(level: Level, watch: &'a Watch, free: &'a dyn Variables) -> Self {
        Self { level, watch, free, loop_variables: RefCell::default() }
    }

    /// An expression whose variables are these, and no others.
    pub fn of_function(
        &self,
        body: &Expression,
        arguments: Vec<Vec<i64>>,
        marks: &mut [Mark],
    ) -> Vec<i64> {
        let outer = self.loop_variables.replace(arguments.into_iter().enumerate().collect());
        let numbers = self.of(body, marks);
        self.loop_variables.replace(outer);
        numbers
    }

    /// A number for each lane, which means something only if the lane is still live.
    pub fn of(&self, expression: &Expression, marks: &mut [Mark]) -> Vec<i64> {
        match expression {
            Expression::Number(number) => match number.to_i64() {
                Some(small) => vec![small; marks.len()],
                None => leave_for_exact_work(marks),
            },
            _ if count_marks(marks, Mark::Number) == 0 => vec![0; marks.len()],
            Expression::Variable(variable) => {
                let of_loops = self.loop_variables.borrow();
                let of_loop = of_loops.iter().rfind(|(number, _)| number == variable);
                of_loop.map_or_else(|| self.free.variable(*variable), |(_, values)| values.clone())
            }
            Expression::Item(place, count) => {
                let places = self.of(place, marks);
                self.mark(
                    marks,
                    &places,
                    |place| !(0..*count as i64).contains(&place),
                    Mark::Skipped,
                );
                let heaps: Vec<_> = (0..*count).map(|heap| self.free.variable(heap)).collect();
                one_by_one(places, marks, |place, lane| Some(heaps[place as usize][lane]))
            }
            Expression::Quantified(quantified) => self.quantified(quantified, marks),
            Expression::Ask(question, heaps) => self.free.answers(self, question, heaps, marks),
            Expression::Unary(Unary::Not, operand) => {
                self.zipped(self.of(operand, marks), &vec![0; marks.len()], |x, _| (x == 0).into())
            }
            Expression::Unary(operator, operand) => {
                let numbers = self.of(operand, marks);
                one_by_one(numbers, marks, |x, _| operator.machine(x))
            }
            Expression::Binary(
                operator @ (Binary::And | Binary::Or | Binary::Implies),
                operands,
            ) => {
                let left = self.of(&operands[0], marks);
                let side = if *operator == Binary::Or { Where::False } else { Where::True };
                let right = self.only_where(&left, side, marks, &operands[1]);
                match operator {
                    Binary::And => self.zipped(left, &right, |x, y| if x == 0 { x } else { y }),
                    Binary::Or => self.zipped(left, &right, |x, y| if x == 0 { y } else { x }),
                    _ => self.zipped(left, &right, |x, y| ((x == 0) | (y != 0)).into()),
                }
            }
            Expression::Binary(operator, operands) => {
                let left = self.of(&operands[0], marks);
                self.arithmetic(*operator, left, &self.of(&operands[1], marks), marks)
            }
            Expression::Chain(first, rest) => {
                let first = self.of(first, marks);
                let mut left = self.of(&rest[0].1, marks);
                let mut holds = self.compared(rest[0].0, first, &left);
                for (comparison, operand) in &rest[1..] {
                    let right = self.only_where(&holds, Where::True, marks, operand);
                    holds =
                        self.zipped(holds, &self.compared(*comparison, left, &right), |x, y| x & y);
                    left = right;
                }
                holds
            }
            Expression::Conditional(operands) => {
                let condition = self.of(&operands[1], marks);
                if self.all(&condition, |holds| holds != 0) {
                    return self.of(&operands[0], marks);
                }
                let yes = self.only_where(&condition, Where::True, marks, &operands[0]);
                let no = self.only_where(&condition, Where::False, marks, &operands[2]);
                let yes =
                    self.zipped(yes, &condition, |yes, holds| if holds == 0 { 0 } else { yes });
                let no = self.zipped(no, &condition, |no, holds| if holds == 0 { no } else { 0 });
                self.zipped(yes, &no, |x, y| x | y)
            }
        }
    }

    /// An operand past a short circuit, on the lanes that get there. A fault on another lane is none, so those keep
    /// their marks, and get any numbers.
    fn only_where(
        &self,
        condition: &[i64],
        side: Where,
        marks: &mut [Mark],
        operand: &Expression,
    ) -> Vec<i64> {
        self.on_lanes(condition, side, marks, |marks| self.of(operand, marks))
    }

    /// The same for any work.
    fn on_lanes<T>(
        &self,
        condition: &[i64],
        side: Where,
        marks: &mut [Mark],
        work: impl FnOnce(&mut [Mark]) -> T,
    ) -> T {
        let mut inner = marks.to_vec();
        self.mark(
            &mut inner,
            condition,
            |holds| (holds != 0) != (side == Where::True),
            Mark::Absent,
        );
        let result = work(&mut inner);
        for (mark, inner) in marks.iter_mut().zip(inner) {
            *mark = if inner == Mark::Absent { *mark } else { inner };
        }
        result
    }

    pub fn arithmetic(
        &self,
        operator: Binary,
        x: Vec<i64>,
        y: &[i64],
        marks: &mut [Mark],
    ) -> Vec<i64> {
        let are_below = |bits: u32| self.magnitudes(&x) | self.magnitudes(y) < 1 << bits;
        let are_powers = || self.all(y, |y| (y > 0) & (y & y.wrapping_sub(1) == 0));
        match operator {
            Binary::BitOr => self.zipped(x, y, |x, y| x | y),
            Binary::Xor => self.zipped(x, y, |x, y| x ^ y),
            Binary::BitAnd => self.zipped(x, y, |x, y| x & y),
            Binary::Min => self.zipped(x, y, i64::min),
            Binary::Max => self.zipped(x, y, i64::max),
            Binary::Add if are_below(SUMMAND_BITS) => self.zipped(x, y, i64::wrapping_add),
            Binary::Subtract if are_below(SUMMAND_BITS) => self.zipped(x, y, i64::wrapping_sub),
            Binary::Multiply if are_below(FACTOR_BITS) => self.zipped(x, y, i64::wrapping_mul),
            Binary::Remainder if are_powers() => self.zipped(x, y, |x, y| x & y.wrapping_sub(1)),
            // With a loop of its own, the operator is not looked at in each lane.
            Binary::Remainder => {
                one_by_one(x, marks, |x, lane| Binary::Remainder.machine(x, y[lane]))
            }
            _ => one_by_one(x, marks, |x, lane| operator.machine(x, y[lane])),
        }
    }

    pub fn compared(&self, comparison: Comparison, x: Vec<i64>, y: &[i64]) -> Vec<i64> {
        match comparison {
            Comparison::Equal => self.zipped(x, y, |x, y| (x == y).into()),
            Comparison::Unequal => self.zipped(x, y, |x, y| (x != y).into()),
            Comparison::Less => self.zipped(x, y, |x, y| (x < y).into()),
            Comparison::AtMost => self.zipped(x, y, |x, y| (x <= y).into()),
            Comparison::Greater => self.zipped(x, y, |x, y| (x > y).into()),
            Comparison::AtLeast => self.zipped(x, y, |x, y| (x >= y).into()),
        }
    }

    /// Below 2^k if every number is from −2^k to below 2^k.
    fn magnitudes(&self, numbers: &[i64]) -> i64 {
        vectorised(
            self.level,
            #[inline(always)]
            || numbers.iter().fold(0, |all, &number| all | number ^ (number >> (i64::BITS - 1))),
        )
    }

    fn all(&self, numbers: &[i64], test: impl Fn(i64) -> bool) -> bool {
        vectorised(
            self.level,
            #[inline(always)]
            || numbers.iter().fold(0, |fails, &number| fails | i64::from(!test(number))) == 0,
        )
    }

    pub fn zipped(
        &self,
        mut x: Vec<i64>,
        y: &[i64],
        operate: impl Fn(i64, i64) -> i64,
    ) -> Vec<i64> {
        vectorised(
            self.level,
            #[inline(always)]
            || x.iter_mut().zip(y).for_each(|(x, &y)| *x = operate(*x, y)),
        );
        x
    }

    /// Gives `mark` to each live lane whose number passes `test`.
    pub fn mark(
        &self,
        marks: &mut [Mark],
        numbers: &[i64],
        test: impl Fn(i64) -> bool,
        mark: Mark,
    ) {
        if self.all(numbers, |number| !test(number)) {
            return;
        }
        vectorised(
            self.level,
            #[inline(always)]
            || {
                // The tests go into bytes first, or the choice would be a branch.
                let together = marks.chunks_mut(MARKS_TOGETHER).zip(numbers.chunks(MARKS_TOGETHER));
                for (marks, numbers) in together {
                    let mut passed = [0u8; MARKS_TOGETHER];
                    for (passed, &number) in passed.iter_mut().zip(numbers) {
                        *passed = test(number).into();
                    }
                    for (old, passed) in marks.iter_mut().zip(passed) {
                        // The mark of a live lane is 0.
                        let is_live_and_passed = *old as u8 | passed ^ 1 == 0;
                        *old = std::hint::select_unpredictable(is_live_and_passed, mark, *old);
                    }
                }
            },
        );
    }
}

/// Gives up on every live lane. The numbers of such lanes are never read.
pub fn leave_for_exact_work(marks: &mut [Mark]) -> Vec<i64> {
    marks.iter_mut().filter(|mark| **mark == Mark::Number).for_each(|mark| *mark = Mark::Large);
    vec![0; marks.len()]
}

pub fn one_by_one(
    mut numbers: Vec<i64>,
    marks: &mut [Mark],
    mut operate: impl FnMut(i64, usize) -> Option<i64>,
) -> Vec<i64> {
    for (lane, (number, mark)) in numbers.iter_mut().zip(marks).enumerate() {
        match (*mark == Mark::Number).then(|| operate(*number, lane)) {
            Some(Some(result)) => *number = result,
            Some(None) => *mark = Mark::Large,
            None => {}
        }
    }
    numbers
}
