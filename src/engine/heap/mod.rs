//! The values of one heap, in order of its size: subtraction games, octal games and Grundy's game.
//! `docs/engines.md` has the arguments.

mod finite;
mod mirror;
mod one_heap;
mod planes;
mod rare;
mod scattered;
mod splits;
mod stepper;
mod view;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub(crate) use self::finite::RepeatedWindow;
pub use self::finite::{least_cycle, prove_finite};
pub use self::one_heap::OneHeap;
use self::splits::Splits;
use super::repeats::{Cycle, first_final_cycle};
use super::tuning::heap as tuning;
use super::{Charge, Context};
use crate::error::{Caller, Error, Result};
use crate::game::rulesets::Octal;
use crate::words;

/// How far a proof is sought by default: in terms, and in terms times the square of the greatest value, which
/// the work goes with.
const DEFAULT_TERMS: u64 = 1 << 20;
const DEFAULT_WORK: f64 = 1e12;

/// How often a proof is looked for: each time that the values have grown by one part in so many. Looking often finds
/// it early, and looking seldom costs little where it would save little.
#[derive(Clone, Copy)]
enum Looks {
    /// The terms are few enough to compute anyway.
    Seldom = 1,
    Sometimes = 4,
    /// The proof is what was asked for.
    Often = 8,
}

/// The values grow by at least so many between two looks.
const TERMS_PER_LOOK: u64 = 64;

/// The first values of an octal game, and its period if they prove one.
pub struct Sequence<'a> {
    pub values: Vec<u32>,
    pub cycle: Option<Cycle>,
    _charge: Charge<'a>,
}

impl<'a> Sequence<'a> {
    /// As far as a proof, or else as the limit on the search for one.
    pub fn until_proved(context: &'a Context<'a>, octal: &Octal) -> Result<Self> {
        let mut splits = Splits::new(context, octal, format_args!("as far as a period"))?;
        let cycle = seek(context, &mut splits, u64::MAX, Looks::Often)?;
        Ok(Self::of(splits, cycle))
    }

    /// Enough for every heap below `end`.
    pub fn up_to(context: &'a Context<'a>, octal: &Octal, end: &BigUint) -> Result<Self> {
        let mut splits = Splits::new(context, octal, format_args!("below {end}"))?;
        let terms = end.to_u64().unwrap_or(u64::MAX);
        let looks = if terms <= DEFAULT_TERMS { Looks::Seldom } else { Looks::Sometimes };
        let mut cycle = seek(context, &mut splits, terms, looks)?;
        if cycle.is_none() && splits.len() < terms {
            let forecast = splits.forecast(words::approximate(end));
            context
                .admit(forecast)
                .map_err(|refusal| without_proof(refusal, octal, splits.len()))?;
        }
        while cycle.is_none() && splits.len() < terms {
            splits.extend(terms.min(2 * splits.len() + 1), terms)?;
            if splits.len() < terms {
                cycle = guy_and_smith(context, &splits)?;
            }
        }
        Ok(Self::of(splits, cycle))
    }

    fn of(splits: Splits<'a>, cycle: Option<Cycle>) -> Self {
        let (values, _charge) = splits.into_values();
        Self { values, cycle, _charge }
    }

    pub fn covers(&self, size: &BigUint) -> bool {
        self.cycle.is_some() || *size < self.values.len().into()
    }

    /// Of a heap that is covered.
    pub fn value(&self, size: &BigUint) -> u32 {
        self.values[self.place(size)]
    }

    /// The lesser part and the value of each split of `total`, as far as the lesser part `greatest`. It stops one
    /// period past the preperiod, since both parts repeat from there.
    pub fn splits(
        &self,
        total: &BigUint,
        greatest: &BigUint,
    ) -> impl Iterator<Item = (u64, u32)> + use<'_> {
        let end = self.cycle.map_or(u64::MAX, |cycle| cycle.preperiod.max(1) + cycle.period);
        let end = (greatest + 1u8).to_u64().map_or(end, |past_greatest| past_greatest.min(end));
        let total = total.clone();
        (1..end).map(move |lesser| {
            (lesser, self.values[lesser as usize] ^ self.value(&(&total - lesser)))
        })
    }

    /// The least heap that is known to have the value of this one, which must be covered.
    pub fn place(&self, size: &BigUint) -> usize {
        let place = match self.cycle {
            Some(Cycle { preperiod, period }) if *size >= preperiod.into() => {
                (size - preperiod) % period + preperiod
            }
            _ => size.clone(),
        };
        place.to_usize().expect("the heap is covered")
    }
}

/// About how long the heaps below `end` take, going by the first few. Past the default limit a period may yet end the work,
/// so the rest is judged on the way.
fn expected_seconds(context: &Context, octal: &Octal, end: u64) -> Result<f64> {
    let heaps = end.min(DEFAULT_TERMS) as f64;
    let length = (end / tuning::SHARE_OF_PILOT).min(tuning::LONGEST_PILOT);
    if length < tuning::SHORTEST_PILOT {
        return Ok(heaps * tuning::SECONDS_PER_OCTAL_HEAP);
    }
    let mut pilot = Splits::unsaved(context, octal);
    pilot.extend(length, length)?;
    if guy_and_smith(context, &pilot)?.is_some() {
        return Ok(length as f64 * tuning::SECONDS_PER_OCTAL_HEAP);
    }
    let greatest_below =
        |end: u64| f64::from(pilot.values()[..end as usize].iter().copied().fold(1, u32::max));
    // Each doubling of the heaps is taken to raise the greatest value as the last did, and half of them are past the middle.
    let growth = greatest_below(length) / greatest_below(length / 2);
    let greatest = greatest_below(length) * growth.powf((heaps / 2.0 / length as f64).log2());
    Ok(heaps
        * (tuning::SECONDS_PER_OCTAL_HEAP + greatest.powi(2) * tuning::SECONDS_PER_SQUARED_VALUE))
}

/// Adds to a refusal that a proof would have answered, unless the game is Grundy's, for which no test is known.
fn without_proof(refusal: Error, octal: &Octal, searched: u64) -> Error {
    if octal.unequal {
        return refusal;
    }
    refusal.advised(|cause, caller| {
        let remedy = match caller {
            Caller::Program => "--limit",
            Caller::Library => "a higher limit on the terms",
        };
        format!("{cause}\nNo period is proved within {searched} heaps ({remedy} seeks further).")
    })
}

/// Extends the values until they prove a period, or reach `terms` or the limit.
fn seek(context: &Context, splits: &mut Splits, terms: u64, looks: Looks) -> Result<Option<Cycle>> {
    let end = terms.min(context.period_limit.unwrap_or(DEFAULT_TERMS));
    loop {
        let next = end.min(splits.len() + splits.len() / looks as u64 + TERMS_PER_LOOK);
        splits.extend(next, end)?;
        if splits.len() == terms {
            return Ok(None);
        }
        let cycle = guy_and_smith(context, splits)?;
        let greatest = f64::from(splits.values().iter().copied().fold(0, u32::max));
        let is_dear =
            context.period_limit.is_none() && next as f64 * greatest.powi(2) > DEFAULT_WORK;
        // A proof needs the greatest value in the first half. Where it is a value that is wanted, few go on long without that.
        let first_half = &splits.values()[..splits.values().len() / 2];
        let is_hopeless = context.period_limit.is_none()
            && !matches!(looks, Looks::Often)
            && splits.forecast(next as f64).seconds > tuning::SECONDS_AMONG_RISING_VALUES
            && first_half.iter().all(|&value| f64::from(value) < greatest);
        if cycle.is_some() || is_dear || is_hopeless || next == end {
            return Ok(cycle);
        }
    }
}

/// The least period that the values prove. Every period is a multiple of the least and has its preperiod,
/// so the first to pass the test is the least.
fn guy_and_smith(context: &Context, splits: &Splits) -> Result<Option<Cycle>> {
    let values = splits.values();
    let octal = &splits.octal;
    if octal.unequal {
        return Ok(None);
    }
    let mut charge = context.budget.charge();
    charge.set(size_of::<usize>() * values.len())?;
    let are_equal = |x: usize, y: usize| values[x] == values[y];
    let is_proved = |cycle| terms_for_proof(octal, cycle) <= values.len() as u64;
    first_final_cycle(&context.budget.watch, values.len(), values.len() / 2, are_equal, is_proved)
}

/// How many values the test of Guy and Smith needs.
pub fn terms_for_proof(octal: &Octal, Cycle { preperiod, period }: Cycle) -> u64 {
    2 * preperiod.max(1) + 2 * period + octal.digits.len() as u64 - 1
}
