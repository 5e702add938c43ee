//! A proved period, and what follows from it: far values, the least period, and the period of the outcomes.

use std::cell::RefCell;
use std::rc::Rc;

use grundy_base::error::Result;
use grundy_engines::heap::{RepeatedWindow, Sequence, Windowed, least_cycle, terms_for_proof};
use grundy_engines::repeats::Cycle;
use grundy_games::game::rulesets::{Octal, Subtraction};
use grundy_games::game::sizes_between;
use grundy_planner::Context;
use grundy_theory::{Operation, power};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive};

use super::all_but::RisingValues;
use super::auxiliary::AuxiliaryRows;
use super::columns::ProvedRow;
use super::evidence::{Evidence, Growth};
use super::kinds::RepeatingKind;
use super::octal_runs::Run;

/// A period that an xor has made longer is sought through at most so many terms.
const MOST_TERMS_WITH_XOR: u64 = 1 << 26;

/// g(n + period) = g(n) + saltus for every n ≥ preperiod, with the period least, and then the preperiod.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The size of the heap from which it holds.
    pub preperiod: BigUint,
    /// Its length.
    pub period: BigUint,
    /// What each period adds.
    pub saltus: BigInt,
}

impl Period {
    #[doc(hidden)]
    pub fn of(preperiod: BigUint, period: BigUint, saltus: BigInt) -> Self {
        Self { preperiod, period, saltus }
    }

    fn new(preperiod: BigUint, period: BigUint, growth: Growth) -> Self {
        Self { preperiod, saltus: growth.over(period.clone()).into(), period }
    }

    fn of_cycle(cycle: Cycle, growth: Growth) -> Self {
        Self::new(cycle.preperiod.into(), cycle.period.into(), growth)
    }

    /// For a heap that shares these sizes with so many other tokens.
    fn without(self, merged: &BigUint) -> Self {
        Self { preperiod: Operation::Excess.apply(&[self.preperiod, merged.clone()]), ..self }
    }
}

pub struct Proof<'a> {
    /// It need not be the least, until [`least`](Self::least) has made it so.
    pub period: Period,
    pub evidence: Evidence,
    /// How many sizes of the heap were looked at.
    pub searched: u64,
    terms: Terms<'a>,
}

/// The values of the row, as far as one period past the preperiod.
enum Terms<'a> {
    /// Nothing more follows from them: they are all the same, or the proof is of the outcomes already.
    Unneeded,
    /// They have a formula and rise, and this is the last size with the value 0.
    Rising {
        last_zero: Option<BigUint>,
    },
    Octal(Rc<Sequence<'a>>, Cycle),
    Windowed(Rc<RefCell<Windowed<'a>>>, Cycle),
    Kept(Vec<u64>, Cycle),
    AllBut(Rc<RisingValues>),
    /// There may be too many to keep, so they are stepped through again.
    Subtraction(Subtraction, Cycle),
    /// With the tokens of any other Nim heaps that have merged with the open one.
    Columns(ProvedRow, BigUint),
    /// With the number of the row among those that were swept, and the sum of its fixed heaps.
    Deficits(Rc<AuxiliaryRows>, usize, BigUint),
}

impl<'a> Proof<'a> {
    pub(super) fn of_idle_heap() -> Self {
        Self::without_values(Cycle { preperiod: 0, period: 1 }, Evidence::IdleHeap, 0)
    }

    /// The cycle is the least.
    pub fn without_values(cycle: Cycle, evidence: Evidence, searched: u64) -> Self {
        Self {
            period: Period::of_cycle(cycle, Growth::Level),
            evidence,
            searched,
            terms: Terms::Unneeded,
        }
    }

    /// An xor changes only the bits below the next power of two, which is therefore the period.
    pub(super) fn of_nim_heap(xor: &BigUint, merged: &BigUint) -> Self {
        Self {
            period: Period::new(BigUint::ZERO, power(xor.bits()), Growth::Rising),
            evidence: Evidence::NimHeap { xor: xor.clone() },
            searched: 0,
            terms: Terms::Rising { last_zero: xor.checked_sub(merged) },
        }
    }

    pub(super) fn by_saturation(from: BigUint, last_zero: Option<BigUint>) -> Self {
        Self {
            period: Period::new(from.clone(), BigUint::ONE, Growth::Rising),
            evidence: Evidence::Saturation { from },
            searched: 0,
            terms: Terms::Rising { last_zero },
        }
    }

    /// None if the run has found none.
    pub(super) fn of_octal(octal: &Octal, run: &Run<'a>) -> Option<Self> {
        Some(match run {
            Run::Kept(sequence) => {
                let cycle = sequence.cycle?;
                Self::by_guy_and_smith(sequence.clone(), cycle, terms_for_proof(octal, cycle))
            }
            Run::Windowed(windowed) => {
                let RepeatedWindow { cycle, window, searched } = windowed.borrow().repeat?;
                Self {
                    period: Period::of_cycle(cycle, Growth::Level),
                    evidence: Evidence::RepeatedWindow { window, cycle },
                    searched,
                    terms: Terms::Windowed(windowed.clone(), cycle),
                }
            }
        })
    }

    /// The test needs so many `terms`.
    pub(super) fn by_guy_and_smith(sequence: Rc<Sequence<'a>>, cycle: Cycle, terms: u64) -> Self {
        let sizes = cycle.first_repeating_piece()..terms - cycle.period;
        Self {
            period: Period::of_cycle(cycle, Growth::Level),
            evidence: Evidence::GuyAndSmith { period: cycle.period, sizes },
            searched: sequence.values.len() as u64,
            terms: Terms::Octal(sequence, cycle),
        }
    }

    pub(super) fn of_all_but(values: Rc<RisingValues>) -> Self {
        let RisingValues { cycle, saltus, barred, searched, .. } = *values;
        Self {
            period: Period { saltus: saltus.into(), ..Period::of_cycle(cycle, Growth::Level) },
            evidence: Evidence::RepeatedState {
                barred,
                from: searched - cycle.period,
                again: searched,
            },
            searched,
            terms: Terms::AllBut(values),
        }
    }

    pub(super) fn of_kinds(row: RepeatingKind) -> Result<Self> {
        let RepeatingKind { values, cycle, sizes, kinds } = row;
        let least = cycle.least_of(|size| values[size as usize])?;
        Ok(Self {
            period: Period::of_cycle(least, Growth::Level),
            evidence: Evidence::RepeatingKinds { period: cycle.period, sizes, kinds },
            searched: values.len() as u64,
            terms: Terms::Kept(values, least),
        })
    }

    pub(super) fn of_columns(row: ProvedRow, merged: &BigUint) -> Self {
        let RepeatedWindow { window, cycle, searched } = row.repeat;
        let growth = row.columns.growth;
        let (evidence, terms) = match row.columns.shape.ruleset_as::<Subtraction>() {
            Some(game) => (
                Evidence::RepeatedValues { window, cycle },
                Terms::Subtraction(game.clone(), cycle),
            ),
            None => (
                Evidence::RepeatedColumns { window, cycle, growth },
                Terms::Columns(row, merged.clone()),
            ),
        };
        Self { period: Period::of_cycle(cycle, growth).without(merged), evidence, searched, terms }
    }

    /// None if the front did not repeat.
    pub(super) fn of_auxiliary_row(
        rows: Rc<AuxiliaryRows>,
        number: usize,
        fixed_tokens: BigUint,
        merged: &BigUint,
    ) -> Option<Self> {
        let repeat = rows.repeat?;
        let row = &rows.deficits[number];
        let period = Period::new(row.preperiod.into(), row.deficits.len().into(), Growth::Rising);
        Some(Self {
            period: period.without(merged),
            evidence: Evidence::RepeatedFront(repeat),
            searched: repeat.searched,
            terms: Terms::Deficits(rows, number, fixed_tokens),
        })
    }

    /// The value at a size within the first period, without any xor. None if the proof has not kept it.
    pub fn value_at(&self, size: u64) -> Result<Option<BigUint>> {
        Ok(match &self.terms {
            Terms::Unneeded | Terms::Rising { .. } | Terms::Subtraction(..) => None,
            Terms::Octal(sequence, _) => Some(sequence.values[size as usize].into()),
            Terms::Windowed(windowed, _) => Some(windowed.borrow_mut().value(&size.into())?.into()),
            Terms::AllBut(values) => Some(values.value(size).into()),
            Terms::Kept(values, _) => Some(values[size as usize].into()),
            Terms::Columns(row, _) => Some(row.value(size).into()),
            Terms::Deficits(rows, number, fixed_tokens) => {
                Some(fixed_tokens + size - rows.deficits[*number].at(size))
            }
        })
    }

    /// The proof of the least period of the values, in a sum whose other parts have the value `xor`. None if that
    /// makes the period too long to go through.
    ///
    /// Only a proof for whole columns can have a longer one. An xor changes no period of values that stay level.
    /// Values that rise keep each period whose saltus is a multiple of the next power of two.
    pub fn least(mut self, xor: &BigUint) -> Result<Option<Self>> {
        if let Terms::AllBut(values) = &self.terms {
            return Ok(least_with_xor(values, xor)?.map(|period| Self { period, ..self }));
        }
        let Terms::Columns(row, merged) = &self.terms else { return Ok(Some(self)) };
        let growth = row.columns.growth;
        let mut cycle = row.repeat.cycle;
        let xor = growth.over(xor.clone());
        let period = power(xor.bits()).lcm(&cycle.period.into());
        if period > cycle.period.max(MOST_TERMS_WITH_XOR).into() {
            return Ok(None);
        }
        let narrowed = |number: &BigUint| number.to_u64().expect("it is within the limit");
        cycle.period = narrowed(&period);
        let xor = narrowed(&xor);
        let least =
            cycle.least_of(|size| (row.value(size) ^ xor).wrapping_sub(growth.over(size)))?;
        self.period = Period::of_cycle(least, growth).without(merged);
        Ok(Some(self))
    }

    /// The proof of the least period of the outcomes, in a sum whose other parts have the value `xor`.
    pub fn of_outcomes(self, context: &Context, xor: &BigUint) -> Result<Self> {
        let losing = xor.to_u64();
        let is_lost = |value: u64| Some(value) == losing;
        let least = match &self.terms {
            Terms::Unneeded => return Ok(self),
            Terms::Rising { last_zero } => {
                let last_zero = last_zero.clone();
                return Ok(self.without_zeros_after(last_zero));
            }
            Terms::AllBut(values) => {
                let last_zero = values.sizes_with(xor).pop_last();
                return Ok(self.without_zeros_after(last_zero));
            }
            // A value is at least its auxiliary heap, which is not empty.
            Terms::Deficits(..) => return Ok(self.without_zeros_after(None)),
            // The row has no value twice, and each lies within a window of its size.
            Terms::Columns(row, merged) if row.columns.growth == Growth::Rising => {
                let window = BigUint::from(row.repeat.window);
                let mut near = sizes_between(xor - xor.min(&window), xor + &window);
                let zero = near.find(|size| row.far_value(size) == *xor);
                let last_zero = zero.and_then(|size| size.checked_sub(merged));
                return Ok(self.without_zeros_after(last_zero));
            }
            Terms::Columns(row, _) => row.repeat.cycle.least_of(|size| is_lost(row.value(size)))?,
            Terms::Kept(values, cycle) => cycle.least_of(|size| is_lost(values[size as usize]))?,
            Terms::Octal(sequence, cycle) => {
                cycle.least_of(|size| is_lost(sequence.values[size as usize].into()))?
            }
            Terms::Windowed(windowed, cycle) => {
                windowed.borrow().cycle_of_value(*cycle, losing.unwrap_or(u64::MAX))?
            }
            Terms::Subtraction(game, cycle) => {
                least_cycle(context, game, *cycle, |value| is_lost(value.into()))?
            }
        };
        Ok(Self { period: Period::of_cycle(least, Growth::Level), ..self })
    }

    fn without_zeros_after(self, last_zero: Option<BigUint>) -> Self {
        let preperiod = last_zero.map_or(BigUint::ZERO, |size| size + 1u8);
        let period = Period::new(preperiod, BigUint::ONE, Growth::Level);
        Self { period, evidence: Evidence::LastZero(self.evidence.into()), ..self }
    }
}

fn least_with_xor(values: &RisingValues, xor: &BigUint) -> Result<Option<Period>> {
    let RisingValues { cycle, saltus, .. } = *values;
    let period = power(xor.bits()).lcm(&saltus.into()) / saltus * cycle.period;
    let period = period.to_u64().filter(|&period| period <= cycle.period.max(MOST_TERMS_WITH_XOR));
    let (Some(period), Some(xor)) = (period, xor.to_u64()) else { return Ok(None) };
    let term = |size: u64| i128::from(values.value(size) ^ xor);
    // A saltus is the same at every place exactly when the differences repeat.
    let least = Cycle { period, ..cycle }.least_of(|size| term(size + 1) - term(size))?;
    let saltus = term(least.preperiod + least.period) - term(least.preperiod);
    Ok(Some(Period { saltus: saltus.into(), ..Period::of_cycle(least, Growth::Level) }))
}
