//! The values of octal games that one question has needed so far.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use grundy_base::error::Result;
use grundy_base::words::approximate;
use grundy_engines::heap::sparse::tuning as sparse;
use grundy_engines::heap::{OctalValues, Sequence, Windowed, every_value};
use grundy_games::game::rulesets::Octal;
use grundy_planner::Context;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The values of a heap are computed on to one that is expected, if that is at most so many times as large.
const MOST_AHEAD: u32 = 8;
/// After a window has had to go back so often, every value is kept if the memory allows.
const MOST_REWINDS: u32 = 4;

#[derive(Clone)]
pub enum Run<'a> {
    Kept(Rc<Sequence<'a>>),
    Windowed(Rc<RefCell<Windowed<'a>>>),
}

impl<'a> From<OctalValues<'a>> for Run<'a> {
    fn from(values: OctalValues<'a>) -> Self {
        match values {
            OctalValues::Kept(sequence) => Self::Kept(Rc::new(sequence)),
            OctalValues::Windowed(windowed) => Self::Windowed(Rc::new(RefCell::new(*windowed))),
        }
    }
}

/// The runs of one game.
pub struct OctalRuns<'a> {
    pub octal: Octal,
    /// The longest so far.
    for_values: Option<Run<'a>>,
    /// It has gone as far as the limit on the search for a period.
    for_period: Option<Run<'a>>,
    /// The heaps that are to be asked about.
    expected: BTreeSet<BigUint>,
    /// The values of those that a window has passed.
    noted: BTreeMap<BigUint, u32>,
    rewinds: u32,
}

impl<'a> OctalRuns<'a> {
    pub fn new(octal: Octal) -> Self {
        Self {
            octal,
            for_values: None,
            for_period: None,
            expected: BTreeSet::new(),
            noted: BTreeMap::new(),
            rewinds: 0,
        }
    }

    /// Notes that a heap is to be asked about, and says whether its value is there already.
    pub fn expect(&mut self, size: &BigUint) -> bool {
        self.expected.insert(size.clone());
        self.sequence_with(size).is_some()
    }

    pub fn expect_nothing(&mut self) {
        self.expected.clear();
        self.noted.clear();
    }

    pub fn until_proved(&mut self, context: &'a Context) -> Result<Run<'a>> {
        let run = match self.for_period.take() {
            Some(run) => run,
            None => OctalValues::until_proved(context, &self.octal)?.into(),
        };
        Ok(self.for_period.insert(run).clone())
    }

    fn sequence_with(&self, size: &BigUint) -> Option<Rc<Sequence<'a>>> {
        match &self.for_values {
            Some(Run::Kept(sequence)) if sequence.covers(size) => Some(sequence.clone()),
            _ => None,
        }
    }

    /// The values of every heap up to `size`.
    pub fn sequence(&mut self, context: &'a Context, size: &BigUint) -> Result<Rc<Sequence<'a>>> {
        if let Some(sequence) = self.sequence_with(size) {
            return Ok(sequence);
        }
        let end = self.start_anew(context, size);
        let sequence = Rc::new(every_value(context, &self.octal, &end)?);
        self.for_values = Some(Run::Kept(sequence.clone()));
        Ok(sequence)
    }

    /// The value of a heap, and the run that gave it. The heaps up to `last` may be asked about next.
    pub fn value(
        &mut self,
        context: &'a Context,
        size: &BigUint,
        last: &BigUint,
    ) -> Result<(u32, Run<'a>)> {
        let run = self.run_for(context, size, last)?;
        let value = match &run {
            Run::Kept(sequence) => sequence.value(size),
            Run::Windowed(windowed) => self.value_in_window(&mut windowed.borrow_mut(), size)?,
        };
        Ok((value, run))
    }

    fn run_for(&mut self, context: &'a Context, size: &BigUint, last: &BigUint) -> Result<Run<'a>> {
        if let Some(sequence) = self.sequence_with(last) {
            return Ok(Run::Kept(sequence));
        }
        if let Some(run @ Run::Windowed(windowed)) = &self.for_values {
            let is_at = |test: fn(&Windowed<'a>, u64) -> bool| {
                size.to_u64().is_some_and(|size| test(&windowed.borrow(), size))
            };
            let must_rewind = !self.noted.contains_key(size) && is_at(Windowed::has_passed);
            let bytes = approximate(last) * sparse::BYTES_PER_KEPT_HEAP;
            if must_rewind && self.rewinds >= MOST_REWINDS && context.budget.fits(2.0 * bytes) {
                return self.sequence(context, last).map(Run::Kept);
            }
            self.rewinds += u32::from(must_rewind);
            // A checkpoint is of the way to one heap.
            if context.checkpoints.is_none() || is_at(Windowed::holds) {
                return Ok(run.clone());
            }
        }
        let end = self.start_anew(context, last);
        let mut values = OctalValues::up_to(context, &self.octal, &end)?;
        if let OctalValues::Windowed(windowed) = &mut values {
            windowed.resume(format_args!("below {end}"), None)?;
        }
        Ok(self.for_values.insert(values.into()).clone())
    }

    /// Gives back the memory of the run so far, and says where the next should end.
    fn start_anew(&mut self, context: &Context, size: &BigUint) -> BigUint {
        // Sizes that rise one by one would otherwise have it computed again for each.
        let known = match self.for_values.take() {
            Some(Run::Kept(sequence)) if context.checkpoints.is_none() => sequence.values.len(),
            _ => 0,
        };
        let expected = self.expected.range(..=size * MOST_AHEAD).next_back();
        (expected.map_or(size, |expected| expected.max(size)) + 1u8).max((known + known / 2).into())
    }

    fn value_in_window(&mut self, windowed: &mut Windowed, size: &BigUint) -> Result<u32> {
        if let Some(&value) = self.noted.get(size) {
            return Ok(value);
        }
        windowed.admit(&(size + 1u8))?;
        let later = self.expected.split_off(size);
        for on_the_way in std::mem::replace(&mut self.expected, later) {
            let value = windowed.value(&on_the_way)?;
            self.noted.insert(on_the_way, value);
        }
        let value = windowed.value(size)?;
        if self.expected.remove(size) {
            self.noted.insert(size.clone(), value);
        }
        Ok(value)
    }
}
