//! A long run of an octal game that keeps only its window: far values, the proof of a period, and the checkpoint.

use std::ops::Range;
use std::{fmt, io};

use grundy_base::budget::Cost;
use grundy_base::checkpoint::{Journal, Reader, Writer};
use grundy_base::error::Result;
use grundy_base::words::approximate;
use grundy_games::game::rulesets::Octal;
use grundy_planner::{Context, Resumable};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::RepeatedWindow;
use super::fingerprints::Fingerprints;
use super::octal::{DEFAULT_TERMS, without_proof};
use super::sparse::{SPARE, Sparse};
use crate::repeats::Cycle;

/// The most heaps that are solved between two reports, and that can be read at once.
const STRETCH: u64 = SPARE as u64 / 2;
/// No run gets this far.
const ENDLESS: u64 = 1 << 62;

pub struct Windowed<'a> {
    context: &'a Context,
    sparse: Sparse<'a>,
    fingerprints: Fingerprints,
    /// With the least period and preperiod.
    pub repeat: Option<RepeatedWindow>,
    /// For each value, the heap after the last that is known to have it.
    ends_of_values: Vec<u64>,
    /// How far it is expected to go, for its progress.
    horizon: u64,
    journal: Option<Journal>,
    /// What keeps the values of a table, and the heap before which it has them all. They are saved with the window.
    sink: Option<&'a dyn Resumable>,
    pub delivered: u64,
}

impl<'a> Windowed<'a> {
    /// It goes on from the first values of a game that [suits](Sparse::suits) it, and is wide enough for those at least.
    pub fn new(context: &'a Context, octal: &Octal, values: &[u32], width: u64) -> Result<Self> {
        let mut windowed = Self {
            context,
            sparse: Sparse::new(context, octal, values, width)?,
            fingerprints: Fingerprints::new(),
            repeat: None,
            ends_of_values: Vec::new(),
            horizon: ENDLESS,
            journal: None,
            sink: None,
            delivered: 0,
        };
        windowed.note_values(0);
        Ok(windowed)
    }

    /// Takes up any checkpoint, and saves from now on. `extent` says how far it is to go, in words that no release may change.
    pub fn resume(
        &mut self,
        extent: fmt::Arguments,
        sink: Option<&'a dyn Resumable>,
    ) -> Result<()> {
        let octal = self.sparse.octal();
        let mut journal = self.context.journal(|| format!("the window of {octal} {extent}"))?;
        self.sink = sink;
        if let Some(journal) = &mut journal {
            journal.resume(|frontier, output| self.load(frontier, output))?;
        }
        self.journal = journal;
        Ok(())
    }

    fn save(&self, frontier: &mut Writer, output: &mut Writer) {
        self.sparse.save(frontier);
        self.fingerprints.save(frontier);
        let repeat = self.repeat.map_or([0; 3], |RepeatedWindow { cycle, searched, .. }| {
            [cycle.period, cycle.preperiod, searched]
        });
        frontier.numbers(repeat);
        frontier.numbers([self.delivered, self.ends_of_values.len() as u64]);
        frontier.numbers(self.ends_of_values.iter().copied());
        self.sink.iter().for_each(|sink| sink.save(frontier, output));
    }

    fn load(&mut self, frontier: &mut Reader, output: &mut Reader) -> io::Result<()> {
        self.sparse.load(frontier)?;
        self.fingerprints = Fingerprints::load(frontier)?;
        let cycle = Cycle { period: frontier.number()?, preperiod: frontier.number()? };
        let repeat = RepeatedWindow { cycle, window: self.width(), searched: frontier.number()? };
        self.repeat = (cycle.period > 0).then_some(repeat);
        self.delivered = frontier.number()?;
        self.ends_of_values =
            (0..frontier.number()?).map(|_| frontier.number()).collect::<io::Result<_>>()?;
        self.sink.map_or(Ok(()), |sink| sink.load(frontier, output))
    }

    pub fn save_if_due(&mut self) -> Result<()> {
        let bytes = self.context.budget.used();
        let Some(mut journal) = self.journal.take_if(|journal| journal.is_due(bytes)) else {
            return Ok(());
        };
        let saved = journal.save(|frontier, output| self.save(frontier, output));
        self.journal = Some(journal);
        saved
    }

    pub fn width(&self) -> u64 {
        self.sparse.width()
    }

    pub fn len(&self) -> u64 {
        self.sparse.len()
    }

    /// The heap after the last that has been seen to have this value, or else 0.
    pub fn end_of_value(&self, value: u64) -> u64 {
        self.ends_of_values.get(value as usize).copied().unwrap_or(0)
    }

    /// Refuses the heaps below `end` if they would take too long, and no period is proved within the limit on its search.
    pub fn admit(&mut self, end: &BigUint) -> Result<()> {
        let seconds = (approximate(end) - self.len() as f64) * self.sparse.seconds_per_heap();
        if let Err(refusal) = self.context.admit(Cost { seconds, bytes: 0.0 }) {
            self.seek(self.context.period_limit.unwrap_or(DEFAULT_TERMS), u64::MAX)?;
            if self.repeat.is_none() {
                return Err(without_proof(refusal, self.sparse.octal(), self.len()));
            }
        }
        self.horizon = end.to_u64().unwrap_or(ENDLESS);
        Ok(())
    }

    /// Goes on until a period is proved, or to `end`, or until the window has become `too_wide`.
    pub fn seek(&mut self, end: u64, too_wide: u64) -> Result<()> {
        self.horizon = end;
        while self.repeat.is_none() && self.len() < end && self.width() < too_wide {
            self.advance(end)?;
        }
        Ok(())
    }

    /// Whether the value of this heap takes going back to the head.
    pub fn has_passed(&self, size: u64) -> bool {
        (self.width()..self.sparse.held().start).contains(&self.stand_in(size))
    }

    pub fn holds(&self, size: u64) -> bool {
        self.stand_in(size) < self.len() && !self.has_passed(size)
    }

    /// The first heap that has this one's value by the period and has not been passed, or else the heap itself.
    fn stand_in(&self, size: u64) -> u64 {
        match self.repeat.map(|repeat| repeat.cycle) {
            Some(Cycle { preperiod, period }) if size >= preperiod => {
                let first = preperiod.max(self.sparse.held().start);
                first + (size % period + period - first % period) % period
            }
            _ => size,
        }
    }

    pub fn value(&mut self, size: &BigUint) -> Result<u32> {
        let size = match size.to_u64().filter(|&size| size < ENDLESS) {
            Some(size) => size,
            None => {
                self.seek(ENDLESS, u64::MAX)?;
                let Cycle { preperiod, period } =
                    self.repeat.expect("only a proof ends that").cycle;
                ((size - preperiod) % period + preperiod).to_u64().expect("that has been passed")
            }
        };
        Ok(self.values(size..size + 1)?[0].into())
    }

    /// Of at most a [`STRETCH`] of heaps. It is quick if each call starts no earlier than the one before.
    pub fn values(&mut self, sizes: Range<u64>) -> Result<&[u16]> {
        loop {
            let start = self.stand_in(sizes.start);
            let end = start + (sizes.end - sizes.start);
            if end <= self.sparse.head().len() as u64 {
                return Ok(&self.sparse.head()[start as usize..end as usize]);
            }
            if start < self.sparse.held().start {
                self.sparse.rewind()?;
                self.fingerprints = Fingerprints::new();
            } else if end > self.len() {
                self.advance(end)?;
            } else {
                return Ok(self.sparse.values(start..end));
            }
        }
    }

    /// Solves a stretch of the heaps below `end`, or else widens the window.
    fn advance(&mut self, end: u64) -> Result<()> {
        self.save_if_due()?;
        let start = self.len();
        let width = self.width();
        let share = start as f64 / self.horizon as f64;
        match self.repeat {
            None => {
                self.context.report("solving heaps", (self.horizon < ENDLESS).then_some(share))?
            }
            Some(_) => self.context.budget.watch.poll()?,
        }
        self.sparse.extend(self.context, end.min(start + STRETCH))?;
        self.note_values(start.min(self.len()));
        if self.width() > width {
            self.fingerprints = Fingerprints::new();
        } else if self.repeat.is_none()
            && let Some(hint) = self.fingerprints.follow(&self.sparse, start)
        {
            self.fingerprints = Fingerprints::new();
            self.repeat = self.confirmed(hint)?;
        }
        Ok(())
    }

    fn note_values(&mut self, start: u64) {
        self.ends_of_values.resize(self.sparse.ceiling().max(self.ends_of_values.len()), 0);
        for (next, &value) in (start + 1..).zip(self.sparse.values(start..self.len())) {
            let end = &mut self.ends_of_values[usize::from(value)];
            *end = next.max(*end);
        }
    }

    /// The proof, if the window at the hint's preperiod does come again. No window came again sooner, so the period is the least.
    fn confirmed(&self, hint: Cycle) -> Result<Option<RepeatedWindow>> {
        let window = self.width();
        let last = self.last_exception(hint.period, 0..hint.preperiod + window, |value| value)?;
        let cycle = Cycle { preperiod: last.map_or(0, |last| last + 1), ..hint };
        let searched = hint.preperiod + hint.period + window;
        Ok((cycle.preperiod <= hint.preperiod).then_some(RepeatedWindow {
            cycle,
            window,
            searched,
        }))
    }

    /// The least cycle of whether a heap has this value, once a period is proved.
    pub fn cycle_of_value(&self, cycle: Cycle, value: u64) -> Result<Cycle> {
        match self.end_of_value(value) {
            end if end <= cycle.preperiod => Ok(Cycle { preperiod: end, period: 1 }),
            _ => cycle.least(|lag, sizes| {
                self.last_exception(lag, sizes, |other| u64::from(other) == value)
            }),
        }
    }

    /// The last of these heaps whose term differs from that `lag` later. Both are solved again, side by side.
    fn last_exception<T: PartialEq>(
        &self,
        lag: u64,
        sizes: Range<u64>,
        term: impl Fn(u16) -> T,
    ) -> Result<Option<u64>> {
        let mut early = self.sparse.restarted()?;
        let mut late = self.sparse.restarted()?;
        let mut last = None;
        for first in sizes.clone().step_by(STRETCH as usize) {
            let end = sizes.end.min(first + STRETCH);
            while early.len() < end || late.len() < end + lag {
                let share = (early.len() + late.len()) as f64 / (2 * sizes.end + lag) as f64;
                self.context.report("checking the period", Some(share.min(1.0)))?;
                early.extend(self.context, end.min(early.len() + STRETCH))?;
                late.extend(self.context, (end + lag).min(late.len() + STRETCH))?;
            }
            let mut pairs =
                early.values(first..end).iter().zip(late.values(first + lag..end + lag));
            let place = pairs.rposition(|(&x, &y)| term(x) != term(y));
            last = place.map(|place| first + place as u64).or(last);
        }
        Ok(last)
    }
}
