//! Loops: the clauses of a rule's move, and the quantifiers that fold an expression over such clauses.

use std::ops::{BitXor, ControlFlow};

use grundy_base::error::Error;
use grundy_base::words::counted;
use hashbrown::HashSet;
use num_bigint::BigInt;
use num_traits::{CheckedAdd, CheckedDiv, CheckedSub, One, ToPrimitive, Zero};

use super::{Binary, Comparison, Expression};

/// A loop of more turns would take over a day.
pub const MOST_TURNS: u64 = 1 << 44;
/// A mex keeps the numbers that lie beyond its first gap.
const MOST_KEPT: usize = 1 << 20;

/// A range and a list each bring the next variable into scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause<E = Expression> {
    If(E),
    Range { first: E, last: E, step: E },
    List(Vec<E>),
}

impl<E> Clause<E> {
    pub fn is_loop(&self) -> bool {
        !matches!(self, Self::If(_))
    }

    pub fn expressions(&self) -> Vec<&E> {
        match self {
            Self::If(condition) => vec![condition],
            Self::Range { first, last, step } => vec![first, last, step],
            Self::List(items) => items.iter().collect(),
        }
    }

    pub fn map<F>(&self, change: impl Fn(&E) -> F) -> Clause<F> {
        match self {
            Self::If(condition) => Clause::If(change(condition)),
            Self::Range { first, last, step } => {
                Clause::Range { first: change(first), last: change(last), step: change(step) }
            }
            Self::List(items) => Clause::List(items.iter().map(change).collect()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    All,
    Any,
    Sum,
    /// Of the items that are true.
    Count,
    Min,
    Max,
    Mex,
    Xor,
}

/// Such as `sum(k * k for k in 1..n)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantified<E = Expression> {
    pub quantifier: Quantifier,
    pub item: E,
    pub clauses: Vec<Clause<E>>,
    /// How many variables it sees from outside. Its own follow those, and hide any others.
    pub outer_variables: usize,
    /// Of its own.
    pub names: Vec<String>,
}

/// What can stop the working out of an expression.
pub trait Stop: From<Error> {
    /// At a `min` or `max` of nothing.
    fn empty() -> Self;

    /// At a place that a list of so many heaps does not have.
    fn no_item(_place: &BigInt, _count: usize) -> Self {
        Self::empty()
    }
}

impl Stop for Error {
    fn empty() -> Self {
        Self::bad_input("`min` or `max` of nothing has no value")
    }

    fn no_item(place: &BigInt, count: usize) -> Self {
        Self::bad_input(format!(
            "a list of {} has no place {place}; they count from 0",
            counted(count as u64, "heap")
        ))
    }
}

/// An integer, exact or of the machine's.
pub trait Number:
    Clone
    + Ord
    + Zero
    + One
    + CheckedAdd
    + CheckedSub
    + CheckedDiv
    + ToPrimitive
    + BitXor<Output = Self>
{
}

impl<
    N: Clone
        + Ord
        + Zero
        + One
        + CheckedAdd
        + CheckedSub
        + CheckedDiv
        + ToPrimitive
        + BitXor<Output = N>,
> Number for N
{
}

/// Works an expression out, given the variables.
type Evaluate<'a, E, N, S> = dyn FnMut(&E, &[N]) -> Result<N, S> + 'a;

impl<E> Quantified<E> {
    /// No loop may have more than `most_turns`.
    pub fn fold<N: Number, S: Stop>(
        &self,
        variables: &[N],
        most_turns: u64,
        value: &mut Evaluate<E, N, S>,
    ) -> Result<N, S> {
        let result = match self.quantifier {
            Quantifier::All => Some(N::one()),
            Quantifier::Min | Quantifier::Max => None,
            _ => Some(N::zero()),
        };
        let variables = variables[..self.outer_variables].to_vec();
        let mut folding = Folding {
            quantified: self,
            variables,
            most_turns,
            result,
            beyond_gap: HashSet::new(),
            value,
        };
        // To stop early is no failure.
        let _ = folding.follow(&self.clauses)?;
        folding.result.ok_or_else(S::empty)
    }
}

impl Quantified {
    /// The same with its one loop written out, if that goes through a list and gives a number.
    pub fn unrolled(&self) -> Option<Expression> {
        let [Clause::List(values)] = &self.clauses[..] else { return None };
        let is_true = |item| {
            Expression::Chain(
                Box::new(item),
                vec![(Comparison::Unequal, Expression::Number(BigInt::ZERO))],
            )
        };
        let (operator, item) = match self.quantifier {
            Quantifier::Sum => (Binary::Add, self.item.clone()),
            Quantifier::Count => (Binary::Add, is_true(self.item.clone())),
            Quantifier::Xor => (Binary::Xor, self.item.clone()),
            Quantifier::Min => (Binary::Min, self.item.clone()),
            Quantifier::Max => (Binary::Max, self.item.clone()),
            _ => return None,
        };
        let is_plain = |part: &Expression| {
            !matches!(part, Expression::Quantified(_) | Expression::Ask(..) | Expression::Item(..))
        };
        let are_total = values
            .iter()
            .all(|value| matches!(value, Expression::Variable(_) | Expression::Number(_)));
        let items = values
            .iter()
            .map(|value| item.replaced(&Expression::Variable(self.outer_variables), value));
        Expression::joined(operator, items.collect())
            .filter(|_| are_total && item.all_parts_are(&is_plain))
    }
}

struct Folding<'a, 'v, E, N, S> {
    quantified: &'a Quantified<E>,
    variables: Vec<N>,
    most_turns: u64,
    /// So far.
    result: Option<N>,
    beyond_gap: HashSet<u64>,
    value: &'a mut Evaluate<'v, E, N, S>,
}

/// Only a machine integer has one, and its caller then goes on exactly.
fn overflow() -> Error {
    Error::too_large("a number is too large for the machine")
}

impl<E, N: Number, S: Stop> Folding<'_, '_, E, N, S> {
    fn of(&mut self, expression: &E) -> Result<N, S> {
        (self.value)(expression, &self.variables)
    }

    fn turn(&mut self, variable: N, later: &[Clause<E>]) -> Result<ControlFlow<()>, S> {
        self.variables.push(variable);
        let flow = self.follow(later);
        self.variables.pop();
        flow
    }

    fn follow(&mut self, clauses: &[Clause<E>]) -> Result<ControlFlow<()>, S> {
        match clauses {
            [] => return self.add_item(),
            [Clause::If(condition), ..] if self.of(condition)?.is_zero() => {}
            [Clause::If(_), later @ ..] => return self.follow(later),
            [Clause::List(items), later @ ..] => {
                for item in items {
                    let variable = self.of(item)?;
                    if self.turn(variable, later)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
            [Clause::Range { first, last, step }, later @ ..] => {
                let mut variable = self.of(first)?;
                let last = self.of(last)?;
                let step = self.of(step)?;
                self.admit(&variable, &last, &step)?;
                while variable <= last {
                    if self.turn(variable.clone(), later)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                    variable = variable.checked_add(&step).ok_or_else(overflow)?;
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn admit(&self, first: &N, last: &N, step: &N) -> Result<(), Error> {
        if *step <= N::zero() {
            return Err(Error::bad_input("a step must be at least 1"));
        }
        let steps = last
            .checked_sub(first)
            .and_then(|length| length.checked_div(step))
            .ok_or_else(overflow)?;
        if last >= first && steps.to_u64().is_none_or(|steps| steps >= self.most_turns) {
            return Err(Error::too_large("a loop may have at most 2^44 turns"));
        }
        Ok(())
    }

    fn add_item(&mut self) -> Result<ControlFlow<()>, S> {
        let Quantified { quantifier, item, .. } = self.quantified;
        let item = self.of(item)?;
        let Some(result) = &mut self.result else {
            self.result = Some(item);
            return Ok(ControlFlow::Continue(()));
        };
        let plus = |x: &N, y: &N| x.checked_add(y).ok_or_else(overflow);
        match quantifier {
            Quantifier::All | Quantifier::Any if item.is_zero() != result.is_zero() => {
                *result = if item.is_zero() { N::zero() } else { N::one() };
                return Ok(ControlFlow::Break(()));
            }
            Quantifier::Sum => *result = plus(result, &item)?,
            Quantifier::Xor => *result = result.clone() ^ item,
            Quantifier::Count if !item.is_zero() => *result = plus(result, &N::one())?,
            Quantifier::Min if item < *result => *result = item,
            Quantifier::Max if item > *result => *result = item,
            Quantifier::Mex if item >= *result => {
                if self.beyond_gap.len() == MOST_KEPT {
                    return Err(Error::too_large(
                        "a `mex` keeps at most 2^20 numbers beyond its first gap",
                    )
                    .into());
                }
                // No loop has the turns to bring its gap as far as a larger number.
                self.beyond_gap.extend(item.to_u64());
                while result.to_u64().is_some_and(|gap| self.beyond_gap.remove(&gap)) {
                    *result = plus(result, &N::one())?;
                }
            }
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }
}
