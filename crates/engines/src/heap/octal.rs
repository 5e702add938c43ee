//! How far an octal game is solved, when a proof of its period is sought, and whether its values are all kept.

use grundy_base::checkpoint::Checkpoints;
use grundy_base::error::{Caller, Error, Result};
use grundy_base::words;
use grundy_games::game::rulesets::Octal;
use grundy_planner::Context;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::kept::Kept;
use super::sparse::tuning as sparse;
use super::{Sequence, Windowed, tuning};
use crate::repeats::{Cycle, first_final_cycle};

/// How far a proof is sought by default: in terms, and in terms times the square of the greatest value, which
/// the work goes with.
pub const DEFAULT_TERMS: u64 = 1 << 20;
const DEFAULT_WORK: f64 = 1e12;

/// How often a proof is looked for: each time that the values have grown by one part in a fixed number. Looking often finds
/// it early, and looking seldom costs little where it would save little.
#[derive(Clone, Copy)]
enum Looks {
    /// The terms are few enough to compute anyway.
    Seldom = 1,
    Sometimes = 4,
    /// The proof is what was asked for.
    Often = 8,
}

/// The values grow by at least this many between two looks.
const TERMS_PER_LOOK: u64 = 64;

pub enum OctalValues<'a> {
    Kept(Sequence),
    Windowed(Box<Windowed<'a>>),
}

impl<'a> OctalValues<'a> {
    /// As far as a proof, or else as the limit on the search for one.
    pub fn until_proved(context: &'a Context, octal: &Octal) -> Result<Self> {
        let extent = format_args!("as far as a period");
        let limit = context.period_limit.unwrap_or(DEFAULT_TERMS);
        let too_wide = limit / sparse::WIDTHS_FOR_A_PERIOD;
        let mut handover = (context.window_width < too_wide).then_some(context.window_width / 2);
        loop {
            let mut kept = Kept::new(context, octal, extent)?;
            let cycle = seek(context, &mut kept, u64::MAX, Looks::Often, handover)?;
            if cycle.is_some() || kept.len() == limit || !is_due(&kept, handover.take()) {
                return Ok(Self::Kept(Sequence::new(kept.into_values(), cycle)));
            }
            let mut windowed = handed_over(context, kept, limit)?;
            windowed.resume(extent, None)?;
            windowed.seek(limit, too_wide)?;
            // A window that has grown so wide saves little, and may miss a period that all the values would prove.
            if windowed.width() < too_wide || windowed.repeat.is_some() {
                return Ok(Self::Windowed(windowed));
            }
        }
    }

    /// For the heaps below `end`. A window has yet to be [resumed](Windowed::resume) and [admitted](Windowed::admit).
    pub fn up_to(context: &'a Context, octal: &Octal, end: &BigUint) -> Result<Self> {
        let width = context.window_width;
        // Within so short a limit, all the values prove more periods than a window does.
        let short_limit =
            context.period_limit.filter(|&limit| limit / sparse::WIDTHS_FOR_A_PERIOD <= width);
        let handover = short_limit.map_or(width / 2, |limit| limit.max(width / 2));
        Self::solved(context, octal, end, (*end > width.into()).then_some(handover))
    }

    /// A window takes over once there are `handover` values, if few of them are rare.
    fn solved(
        context: &'a Context,
        octal: &Octal,
        end: &BigUint,
        handover: Option<u64>,
    ) -> Result<Self> {
        let mut kept = Kept::new(context, octal, format_args!("below {end}"))?;
        let terms = end.to_u64().unwrap_or(u64::MAX);
        let looks = if terms <= DEFAULT_TERMS { Looks::Seldom } else { Looks::Sometimes };
        let mut cycle = seek(context, &mut kept, terms, looks, handover)?;
        // The search may have ended before the handover, and the refusal below is for values that are all kept.
        let handover = handover.map(|heaps| heaps.min(sparse::HEAPS_BEFORE_A_REFUSAL));
        if let (None, Some(heaps)) = (cycle, handover) {
            kept.extend(heaps, terms)?;
        }
        while cycle.is_none() && kept.len() < terms {
            if is_due(&kept, handover) {
                return handed_over(context, kept, terms).map(Self::Windowed);
            }
            let forecast = kept.forecast(words::approximate(end));
            context.admit(forecast).map_err(|refusal| without_proof(refusal, octal, kept.len()))?;
            kept.extend(terms.min(2 * kept.len() + 1), terms)?;
            if kept.len() < terms {
                cycle = guy_and_smith(context, &kept)?;
            }
        }
        Ok(Self::Kept(Sequence::new(kept.into_values(), cycle)))
    }
}

/// Enough values for every heap below `end`, all at hand at once.
pub fn every_value(context: &Context, octal: &Octal, end: &BigUint) -> Result<Sequence> {
    match OctalValues::solved(context, octal, end, None)? {
        OctalValues::Kept(sequence) => Ok(sequence),
        OctalValues::Windowed(_) => unreachable!("there was no handover"),
    }
}

/// Whether a run [up to](OctalValues::up_to) this end can start in the folder.
pub fn may_be_saved(checkpoints: &Checkpoints, octal: &Octal, end: u64) -> bool {
    checkpoints.may_hold(&Kept::job(octal, format_args!("below {end}")))
}

fn is_due(kept: &Kept, handover: Option<u64>) -> bool {
    handover.is_some_and(|heaps| kept.len() >= heaps) && kept.has_few_rare_heaps()
}

/// A checkpoint may have values from far past the handover, and none of them is lost.
fn handed_over<'a>(
    context: &'a Context,
    mut kept: Kept<'a>,
    end: u64,
) -> Result<Box<Windowed<'a>>> {
    kept.extend(kept.resumed_at().min(end), end)?;
    Windowed::new(context, kept.octal(), kept.values(), context.window_width).map(Box::new)
}

/// Whether a period is proved so early that the values are next to no work.
pub fn repeats_soon(context: &Context, octal: &Octal) -> Result<bool> {
    let mut pilot = Kept::unsaved(context, octal);
    pilot.extend(tuning::LONGEST_PILOT, tuning::LONGEST_PILOT)?;
    Ok(guy_and_smith(context, &pilot)?.is_some())
}

/// About how long the heaps below `end` take, going by the first few. Past the default limit a period may yet end the work,
/// so the rest is judged on the way.
pub fn expected_seconds(context: &Context, octal: &Octal, end: u64) -> Result<f64> {
    let heaps = end.min(DEFAULT_TERMS) as f64;
    let length = (end / tuning::SHARE_OF_PILOT).min(tuning::LONGEST_PILOT);
    if length < tuning::SHORTEST_PILOT {
        return Ok(heaps * tuning::SECONDS_PER_OCTAL_HEAP);
    }
    let mut pilot = Kept::unsaved(context, octal);
    pilot.extend(length, length)?;
    if guy_and_smith(context, &pilot)?.is_some() {
        return Ok(length as f64 * tuning::SECONDS_PER_OCTAL_HEAP);
    }
    let greatest_below =
        |end: u64| f64::from(pilot.values()[..end as usize].iter().copied().fold(1, u32::max));
    // Each doubling of the heaps is taken to raise the greatest value as the last did, and half of them are past the middle.
    let growth = greatest_below(length) / greatest_below(length / 2);
    let greatest = greatest_below(length) * growth.powf((heaps / 2.0 / length as f64).log2());
    // No heap takes longer than a look at each of its splits, of which the mean heap has a quarter as many as there are heaps.
    let plainly = octal.splitting().count() as f64 * heaps / 4.0 * tuning::SECONDS_PER_SPLIT;
    let per_heap = plainly.min(greatest.powi(2) * tuning::SECONDS_PER_SQUARED_VALUE);
    Ok(heaps * (tuning::SECONDS_PER_OCTAL_HEAP + per_heap))
}

/// Adds to a refusal that a proof would have answered, unless the game is Grundy's, for which no test is known.
pub fn without_proof(refusal: Error, octal: &Octal, searched: u64) -> Error {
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

/// Extends the values until they prove a period, or reach `terms` or the limit, or a window is to take over.
fn seek(
    context: &Context,
    kept: &mut Kept,
    terms: u64,
    looks: Looks,
    handover: Option<u64>,
) -> Result<Option<Cycle>> {
    let end = terms.min(context.period_limit.unwrap_or(DEFAULT_TERMS));
    loop {
        let next = end.min(kept.len() + kept.len() / looks as u64 + TERMS_PER_LOOK);
        kept.extend(next, end)?;
        if kept.len() == terms {
            return Ok(None);
        }
        let cycle = guy_and_smith(context, kept)?;
        let greatest = f64::from(kept.values().iter().copied().fold(0, u32::max));
        let is_dear =
            context.period_limit.is_none() && next as f64 * greatest.powi(2) > DEFAULT_WORK;
        // A proof needs the greatest value in the first half. Where it is a value that is wanted, few go on long without that.
        let first_half = &kept.values()[..kept.values().len() / 2];
        let is_hopeless = context.period_limit.is_none()
            && !matches!(looks, Looks::Often)
            && kept.forecast(next as f64).seconds > tuning::SECONDS_AMONG_RISING_VALUES
            && first_half.iter().all(|&value| f64::from(value) < greatest);
        if cycle.is_some() || is_dear || is_hopeless || next == end || is_due(kept, handover) {
            return Ok(cycle);
        }
    }
}

/// The least period that the values prove. Every period is a multiple of the least and has its preperiod,
/// so the first to pass the test is the least.
fn guy_and_smith(context: &Context, kept: &Kept) -> Result<Option<Cycle>> {
    let values = kept.values();
    let octal = kept.octal();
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
pub fn terms_for_proof(octal: &Octal, cycle: Cycle) -> u64 {
    2 * cycle.first_repeating_piece() + 2 * cycle.period + octal.digits.len() as u64 - 1
}
