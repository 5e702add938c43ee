//! The values of one heap, in order of its size: subtraction games, octal games and Grundy's game.
//! `docs/engines.md` has the arguments.

mod finite;
mod mirror;
mod planes;
mod rare;
mod scattered;
mod splits;
mod stepper;
mod view;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use self::finite::{least_cycle, prove_finite};
use self::splits::Splits;
use self::stepper::Stepper;
use super::repeats::{Cycle, first_final_cycle};
use super::{Block, Charge, Context, Cost, Region, Sink, page_sides};
use crate::error::{Error, Result};
use crate::game::Convention;
use crate::game::rulesets::{Octal, Ruleset};
use crate::words;

/// How far a proof is sought by default: in terms, and in terms times the square of the greatest value, which
/// the work goes with.
const DEFAULT_TERMS: u64 = 1 << 20;
const DEFAULT_WORK: f64 = 1e12;

/// Whether the engine can do this game.
pub fn suits(ruleset: &Ruleset, convention: Convention) -> bool {
    match ruleset {
        Ruleset::Subtraction(_) => true,
        Ruleset::Octal(_) => convention.is_normal(),
        _ => false,
    }
}

pub fn cost(ruleset: &Ruleset, wanted: &Region) -> Cost {
    match ruleset {
        Ruleset::Subtraction(subtraction) => stepper::cost(subtraction, wanted.0[0].end),
        // A period may end the work early, so the rest is judged on the way.
        _ => {
            let terms = wanted.0[0].end.min(DEFAULT_TERMS) as f64;
            Cost { seconds: terms * 1e-7 + wanted.cells() as f64 * 1e-9, bytes: terms * 8.0 }
        }
    }
}

pub fn run(context: &Context, ruleset: &Ruleset, wanted: &Region, sink: &dyn Sink) -> Result<()> {
    let (end, sides) = (wanted.0[0].end, page_sides(wanted));
    let for_each_page = |emit: &mut dyn FnMut(Region) -> Result<()>| {
        wanted.pages(&sides).try_for_each(|page| emit(wanted.page(page, &sides)))
    };
    let emit = |region: Region, offsets: &[u32]| {
        sink.block(&Block { strides: region.strides(), region, base: 0, offsets })
    };
    match ruleset {
        Ruleset::Subtraction(subtraction) => {
            let (mut stepper, mut next) = (Stepper::new(context, subtraction, end)?, 0);
            let play = context.convention.prefix();
            let mut journal = None;
            if let Some(kept) = sink.resumable() {
                let describe = || {
                    format!(
                        "the {play}values of {subtraction} on {wanted}, keeping {}",
                        kept.kind()
                    )
                };
                journal = context.journal(describe)?.map(|journal| (journal, kept));
            }
            if let Some((journal, kept)) = &mut journal {
                journal.resume(|frontier, output| {
                    next = stepper.load(frontier)?;
                    kept.load(frontier, output)
                })?;
            }
            while next < end {
                if let Some((journal, kept)) =
                    journal.as_mut().filter(|own| own.0.is_due(context.budget.used()))
                {
                    journal.save(|frontier, output| {
                        stepper.save(frontier);
                        kept.save(frontier, output);
                    })?;
                }
                let (first, start) = (next, wanted.0[0].start);
                if first < start {
                    next = start.min(first + stepper::BATCH);
                    stepper.values(next..next)?;
                } else {
                    next = end.min((first / sides[0] + 1) * sides[0]);
                    emit(
                        Region(std::iter::once(first..next).collect()),
                        stepper.values(first..next)?,
                    )?;
                }
            }
            Ok(())
        }
        Ruleset::Octal(octal) => {
            let (sequence, mut values) =
                (Sequence::up_to(context, octal, &end.into())?, Vec::new());
            for_each_page(&mut |page| {
                let sizes = page.0[0].clone();
                let done = (sizes.start - wanted.0[0].start) as f64 / wanted.cells() as f64;
                context.report("repeating the period", Some(done))?;
                values.clear();
                while values.len() < page.cells() as usize {
                    let known = &sequence.values
                        [sequence.place(&(sizes.start + values.len() as u64).into())..];
                    values.extend(&known[..known.len().min(page.cells() as usize - values.len())]);
                }
                emit(page, &values)
            })
        }
        _ => Err(Error::bad_input("this is no game of one heap")),
    }
}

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
        let cycle = seek(context, &mut splits, u64::MAX, 8)?;
        Ok(Self::of(splits, cycle))
    }

    /// Enough for every heap below `end`.
    pub fn up_to(context: &'a Context<'a>, octal: &Octal, end: &BigUint) -> Result<Self> {
        let (mut splits, terms) = (
            Splits::new(context, octal, format_args!("below {end}"))?,
            end.to_u64().unwrap_or(u64::MAX),
        );
        // Where the terms are few enough to compute anyway, the search for a proof should cost little.
        let mut cycle =
            seek(context, &mut splits, terms, if terms <= DEFAULT_TERMS { 1 } else { 4 })?;
        if cycle.is_none() && splits.len() < terms {
            context.admit(splits.forecast(words::approximate(end))).map_err(|error| match octal.unequal {
                true => error,
                false => error.reworded(|cause| {
                    let searched = splits.len();
                    format!("{cause}\nNo period is proved within {searched} heaps (--limit seeks further).")
                }),
            })?;
        }
        while cycle.is_none() && splits.len() < terms {
            splits.extend(terms.min(2 * splits.len() + 1), terms)?;
            cycle = (splits.len() < terms)
                .then(|| guy_and_smith(context, &splits))
                .transpose()?
                .flatten();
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

    /// The least heap that is known to have the value of this one, which must be covered.
    pub fn place(&self, size: &BigUint) -> usize {
        let place = match self.cycle {
            Some(Cycle { preperiod, period }) if *size >= preperiod.into() => {
                (size - preperiod) % period + preperiod
            }
            _ => size.clone(),
        };
        place.to_usize().unwrap_or(usize::MAX)
    }
}

/// Extends the values until they prove a period, or reach `terms` or the limit. It looks for the proof each
/// time that they have grown by one part in `parts`.
fn seek(context: &Context, splits: &mut Splits, terms: u64, parts: u64) -> Result<Option<Cycle>> {
    let end = terms.min(context.period_limit.unwrap_or(DEFAULT_TERMS));
    loop {
        let next = end.min(splits.len() + splits.len() / parts + 64);
        splits.extend(next, end)?;
        if splits.len() == terms {
            return Ok(None);
        }
        let cycle = guy_and_smith(context, splits)?;
        let greatest = f64::from(splits.values().iter().copied().max().unwrap_or(0));
        let is_dear =
            context.period_limit.is_none() && next as f64 * greatest.powi(2) > DEFAULT_WORK;
        if cycle.is_some() || is_dear || next == end {
            return Ok(cycle);
        }
    }
}

/// The least period that the values prove. Every period is a multiple of the least and has its preperiod,
/// so the first to pass the test is the least.
fn guy_and_smith(context: &Context, splits: &Splits) -> Result<Option<Cycle>> {
    let (values, octal) = (splits.values(), &splits.octal);
    if octal.unequal {
        return Ok(None);
    }
    let mut charge = context.budget.charge();
    charge.set(8 * values.len())?;
    let are_equal = |x: usize, y: usize| values[x] == values[y];
    let is_proved = |cycle| terms_for_proof(octal, cycle) <= values.len() as u64;
    first_final_cycle(&context.budget.watch, values.len(), values.len() / 2, are_equal, is_proved)
}

/// How many values the test of Guy and Smith needs.
pub fn terms_for_proof(octal: &Octal, Cycle { preperiod, period }: Cycle) -> u64 {
    2 * preperiod.max(1) + 2 * period + octal.digits.len() as u64 - 1
}
