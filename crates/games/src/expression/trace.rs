//! An expression at many positions and many turns of a loop at once.
//!
//! The positions are the *cells* of a row, each known by the size of the one heap in which they differ. A [`Form`] is a
//! number that rises by a fixed amount with each cell, and by another with each turn. Sums of forms are forms, but
//! `min(y, k)` is `k` only up to the turn at which that passes `y`.
//!
//! So a [`Trace`] works an expression out for its first cell and its first turn, and wherever that takes a decision, it
//! drops the later cells and turns for which the decision would differ. What comes out is exact on all that is left,
//! and the caller goes on from there. At worst, as for `isprime(n + k)`, a single cell and turn are left.
//!
//! Everything here gives None at a fault or a large number. The first cell must then be worked out by itself.

use std::ops::Range;

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Binary, Comparison, Expression, Unary};

/// No number in a form is as far from 0, so a sum of two cannot overflow.
const TOO_LARGE: u64 = 1 << 61;

/// `start + per_cell · cell + per_turn · turn`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub start: i64,
    pub per_cell: i64,
    pub per_turn: i64,
}

impl Form {
    pub const ONE: Self = Self::number(1);
    /// The size of the heap that the row runs along.
    pub const CELL: Self = Self { start: 0, per_cell: 1, per_turn: 0 };

    pub const fn number(start: i64) -> Self {
        Self { start, per_cell: 0, per_turn: 0 }
    }

    #[inline(always)]
    fn checked(self) -> Option<Self> {
        let Self { start, per_cell, per_turn } = self;
        let magnitudes = start.unsigned_abs() | per_cell.unsigned_abs() | per_turn.unsigned_abs();
        (magnitudes < TOO_LARGE).then_some(self)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Option<Self> {
        let sum = Self {
            start: self.start.checked_add(other.start)?,
            per_cell: self.per_cell + other.per_cell,
            per_turn: self.per_turn + other.per_turn,
        };
        sum.checked()
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.times(-1)?)
    }

    #[inline(always)]
    pub fn times(self, factor: i64) -> Option<Self> {
        let product = Self {
            start: self.start.checked_mul(factor)?,
            per_cell: self.per_cell.checked_mul(factor)?,
            per_turn: self.per_turn.checked_mul(factor)?,
        };
        product.checked()
    }

    pub fn as_number(self) -> Option<i64> {
        (self.per_cell == 0 && self.per_turn == 0).then_some(self.start)
    }

    /// At the first turn, in a cell for which it has been found to be a small number.
    #[inline(always)]
    pub fn at(self, cell: i64) -> i64 {
        self.start + self.per_cell * cell
    }

    #[inline(always)]
    fn checked_at(self, cell: i64) -> Option<i64> {
        self.per_cell.checked_mul(cell)?.checked_add(self.start)
    }

    #[inline(always)]
    pub fn first_turn(self) -> Self {
        Self { per_turn: 0, ..self }
    }

    /// At the last of these turns.
    #[inline(always)]
    pub fn last_turn(self, turns: Self) -> Option<Self> {
        self.first_turn().plus(turns.minus(Self::ONE)?.times(self.per_turn)?)
    }

    /// The form for a row of this one cell.
    pub fn fixed_at(self, cell: i64) -> Option<Self> {
        Self { start: self.checked_at(cell)?, per_cell: 0, ..self }.checked()
    }

    /// Those of the cells at whose first turn it is not negative. They lie together.
    #[inline(always)]
    pub fn natural_within(self, cells: Range<i64>) -> Range<i64> {
        let floor = |divisor: i64| Integer::div_floor(&self.start, &divisor);
        match self.per_cell {
            0 if self.start < 0 => cells.start..cells.start,
            0 => cells,
            1.. => (-floor(self.per_cell)).clamp(cells.start, cells.end)..cells.end,
            ..0 => cells.start..(floor(-self.per_cell) + 1).clamp(cells.start, cells.end),
        }
    }
}

/// The cells and turns for which all has gone the same way so far. The first cell and turn are always among them.
pub struct Trace {
    pub cells: Range<i64>,
    /// How many there are in each cell.
    pub turns: Form,
}

impl Trace {
    /// Outside a loop.
    pub fn of_cells(cells: Range<i64>) -> Self {
        Self { cells, turns: Form::ONE }
    }

    /// `variables` has the form of each variable.
    pub fn value(&mut self, expression: &Expression, variables: &[Form]) -> Option<Form> {
        match expression {
            Expression::Number(number) => Form::number(number.to_i64()?).checked(),
            Expression::Variable(variable) => variables[*variable].checked(),
            Expression::Unary(operator, operand) => {
                let operand = self.value(operand, variables)?;
                self.unary(*operator, operand)
            }
            Expression::Binary(operator, operands) => {
                let left = self.value(&operands[0], variables)?;
                match operator {
                    Binary::And if !self.is_true(left)? => return Some(left),
                    Binary::Or if self.is_true(left)? => return Some(left),
                    Binary::Implies if !self.is_true(left)? => return Some(Form::ONE),
                    _ => {}
                }
                let right = self.value(&operands[1], variables)?;
                self.binary(*operator, left, right)
            }
            Expression::Chain(first, rest) => {
                let mut left = self.value(first, variables)?;
                for (comparison, right) in rest {
                    let right = self.value(right, variables)?;
                    if !self.holds(*comparison, left, right)? {
                        return Some(Form::number(0));
                    }
                    left = right;
                }
                Some(Form::ONE)
            }
            Expression::Conditional(operands) => {
                let [yes, condition, no] = &**operands;
                let condition = self.value(condition, variables)?;
                let chosen = if self.is_true(condition)? { yes } else { no };
                self.value(chosen, variables)
            }
            Expression::Item(place, count) => {
                let place = self.value(place, variables)?;
                variables[..*count].get(usize::try_from(self.pinned(place)?).ok()?)?.checked()
            }
            Expression::Ask(..) | Expression::Quantified(_) => None,
        }
    }

    fn unary(&mut self, operator: Unary, x: Form) -> Option<Form> {
        match operator {
            Unary::Negate => x.times(-1),
            Unary::Invert => Form::number(-1).minus(x),
            Unary::Not => Some(Form::number((!self.is_true(x)?).into())),
            Unary::Abs => x.times(if self.is_negative(x)? { -1 } else { 1 }),
            Unary::Isqrt => {
                let root = self.first(x)?.checked_isqrt()?;
                self.keep_between(x, root * root, (root + 1).checked_pow(2)? - 1)?;
                Some(Form::number(root))
            }
            Unary::Bitlen if self.first(x)? > 0 => {
                let top_bit = self.first(x)?.ilog2();
                self.keep_between(x, 1 << top_bit, (1i64 << top_bit).checked_mul(2)? - 1)?;
                Some(Form::number(i64::from(top_bit) + 1))
            }
            _ => Form::number(operator.machine(self.pinned(x)?)?).checked(),
        }
    }

    /// Where there is a short circuit, `x` has not taken it.
    fn binary(&mut self, operator: Binary, x: Form, y: Form) -> Option<Form> {
        match operator {
            Binary::Add => x.plus(y),
            Binary::Subtract => x.minus(y),
            Binary::And | Binary::Or => Some(y),
            Binary::Implies => Some(Form::number(self.is_true(y)?.into())),
            Binary::Equivalent => Some(Form::number((self.is_true(x)? == self.is_true(y)?).into())),
            Binary::Min => Some(if self.is_negative(y.minus(x)?)? { y } else { x }),
            Binary::Max => Some(if self.is_negative(x.minus(y)?)? { y } else { x }),
            Binary::Multiply => {
                // To give up the cells takes a trace for each of them, and so it is with the turns.
                let has_more_cells =
                    self.cells.end - self.cells.start > self.turns.checked_at(self.cells.start)?;
                let freedom = |x: Form| match has_more_cells {
                    true => (x.per_cell != 0, x.per_turn != 0),
                    false => (x.per_turn != 0, x.per_cell != 0),
                };
                let is_x_freer = freedom(x) > freedom(y);
                if is_x_freer { x.times(self.pinned(y)?) } else { y.times(self.pinned(x)?) }
            }
            Binary::Divide | Binary::Remainder if self.first(y)? > 0 => {
                let (quotient, multiple) = match y.as_number() {
                    Some(divisor) => self
                        .quotient(x, divisor)
                        .and_then(|quotient| Some((quotient, quotient.times(divisor)?)))?,
                    // The quotient stays the same for a while.
                    None => {
                        let quotient = Integer::div_floor(&self.first(x)?, &self.first(y)?);
                        let remainder = x.minus(y.times(quotient)?)?;
                        self.keep_natural(remainder)?;
                        self.keep_natural(y.minus(remainder)?.minus(Form::ONE)?)?;
                        (Form::number(quotient).checked()?, y.times(quotient)?)
                    }
                };
                if operator == Binary::Divide { Some(quotient) } else { x.minus(multiple) }
            }
            _ => Form::number(operator.machine(self.pinned(x)?, self.pinned(y)?)?).checked(),
        }
    }

    fn holds(&mut self, comparison: Comparison, x: Form, y: Form) -> Option<bool> {
        Some(match comparison {
            Comparison::Less => self.is_negative(x.minus(y)?)?,
            Comparison::Greater => self.is_negative(y.minus(x)?)?,
            Comparison::AtLeast => !self.is_negative(x.minus(y)?)?,
            Comparison::AtMost => !self.is_negative(y.minus(x)?)?,
            Comparison::Unequal => self.is_true(x.minus(y)?)?,
            Comparison::Equal => !self.is_true(x.minus(y)?)?,
        })
    }

    pub fn is_true(&mut self, x: Form) -> Option<bool> {
        Some(self.is_negative(x)? || self.is_negative(x.times(-1)?)?)
    }

    #[inline]
    pub fn is_negative(&mut self, x: Form) -> Option<bool> {
        let is_negative = self.first(x)? < 0;
        if x.as_number().is_none() {
            self.keep_natural(if is_negative { Form::number(-1).minus(x)? } else { x })?;
        }
        Some(is_negative)
    }

    /// Rounded down, for a positive divisor. That is nearly always 1, and a call would then cost far more than its work.
    #[inline(always)]
    pub fn quotient(&mut self, x: Form, divisor: i64) -> Option<Form> {
        if divisor == 1 { Some(x) } else { self.divided(x, divisor) }
    }

    /// Each slope that the divisor divides is kept, and the rest must stay between two of its multiples.
    fn divided(&mut self, x: Form, divisor: i64) -> Option<Form> {
        let divided = |slope: i64| if slope % divisor == 0 { slope / divisor } else { 0 };
        let slopes =
            Form { start: 0, per_cell: divided(x.per_cell), per_turn: divided(x.per_turn) };
        let rest = x.minus(slopes.times(divisor)?)?;
        let start = Integer::div_floor(&self.first(rest)?, &divisor);
        let multiple = start.checked_mul(divisor)?;
        self.keep_between(rest, multiple, multiple.checked_add(divisor - 1)?)?;
        Form { start, ..slopes }.checked()
    }

    /// Its value, which is then the only one that it has.
    pub fn pinned(&mut self, x: Form) -> Option<i64> {
        if x.per_cell != 0 {
            self.cells.end = self.cells.start + 1;
        }
        if x.per_turn != 0 {
            self.turns = Form::ONE;
        }
        self.first(x)
    }

    #[inline(always)]
    fn first(&self, x: Form) -> Option<i64> {
        x.checked_at(self.cells.start)
    }

    fn keep_between(&mut self, x: Form, least: i64, greatest: i64) -> Option<()> {
        self.keep_natural(x.minus(Form::number(least))?)?;
        self.keep_natural(Form::number(greatest).minus(x)?)
    }

    /// Drops the cells and turns at which `x` is negative. The first is none of those.
    fn keep_natural(&mut self, x: Form) -> Option<()> {
        if x.per_cell < 0 {
            self.cells = x.natural_within(self.cells.clone());
        }
        if x.per_turn < 0 && self.is_negative(x.last_turn(self.turns)?)? {
            self.turns = self.quotient(x.first_turn(), -x.per_turn)?.plus(Form::ONE)?;
        }
        Some(())
    }
}
