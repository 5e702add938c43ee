//! The pruned search on one thread, after Lemoine and Viennot.
//!
//! A position has the value v just if no option has v, and for each lesser value some option has it. So one *witness*, an
//! option of value v, refutes that, and most options are never looked at. Of the parts of an option, all but the largest are solved
//! exactly, and the largest is asked only about the one value that would make the sum come out.
//!
//! All threads search the same position, and share only the table. Each puts off the options that another is busy with.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use fearless_simd::Level;
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Error;
use grundy_base::vectors::with_word_instructions;
use grundy_games::game::{Convention, Failure};

use super::buckets::Bucket;
use super::contract::Board;
use super::known::{Known, VALUE_LIMIT};
use super::table::Table;
use super::tuning;

/// Why a search has been left.
pub enum Halt {
    /// Another thread has the answer, or the table is to grow.
    Recalled,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A built-in game fails with an error of our own.
impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure.downcast().map_or_else(Error::rules, |error| *error))
    }
}

type Result<T> = std::result::Result<T, Halt>;

/// What the threads of one round have in common.
pub struct Shared<'a, B: Board, K> {
    pub board: &'a B,
    pub table: &'a Table<'a, B::Position, K>,
    pub budget: &'a Budget,
    pub convention: Convention,
    pub level: Level,
    /// Witnesses are sought for the values below this. A greater value is rare or far up, and is found by the plain mex.
    pub pruned_values: u32,
    /// The hashes of options that threads are at. They only steer the threads, so two that collide do no harm. Empty for one thread.
    pub busy: Vec<AtomicU64>,
    pub is_over: AtomicBool,
}

struct Part<P> {
    position: P,
    hash: u64,
    size: u32,
}

/// An option whose value is not known.
#[derive(Clone)]
struct Sum {
    /// The places of the parts that are unsolved, the largest last.
    parts: Range<usize>,
    /// Of the other parts' values.
    xor: u32,
    /// What was last known of its only unsolved part, if it has only one.
    known: Known,
    /// The size of its largest part, above some of that part's hash. So ties go the same way everywhere, and searches meet more often.
    rank: u64,
}

/// Where a position's options stand in the worker's lists.
struct Options {
    sums: Range<usize>,
    /// From here on, the values of those that are solved.
    first_value: usize,
    /// The same as bits, as far as they fit.
    seen: u32,
}

impl Options {
    fn has_seen(&self, value: u32) -> bool {
        self.seen >> value & 1 == 1
    }
}

pub struct Worker<'a, B: Board, K> {
    shared: &'a Shared<'a, B, K>,
    /// It is called now and then, with the number of positions since the last time.
    report: &'a mut dyn FnMut(u64) -> grundy_base::error::Result<()>,
    /// These three hold the options of every position on the path, end to end.
    parts: Vec<Part<B::Position>>,
    sums: Vec<Sum>,
    values: Vec<u32>,
    /// The places of the parts that are being searched.
    path: Vec<usize>,
    /// Those of one position, on their way there: as they are listed, then in parts, with each part's hash and where each option ends.
    options: Vec<B::Position>,
    split: Vec<B::Position>,
    hashes: Vec<u64>,
    ends: Vec<usize>,
    is_seen: Vec<bool>,
    expanded: u64,
    reported: u64,
    /// Since the last report.
    work: usize,
    recorded: usize,
    charge: Charge<'a>,
}

impl<'a, B: Board, K: Bucket<B::Position>> Worker<'a, B, K> {
    pub fn new(
        shared: &'a Shared<'a, B, K>,
        report: &'a mut dyn FnMut(u64) -> grundy_base::error::Result<()>,
    ) -> Self {
        Self {
            shared,
            report,
            parts: Vec::new(),
            sums: Vec::new(),
            values: Vec::new(),
            path: Vec::new(),
            options: Vec::new(),
            split: Vec::new(),
            hashes: Vec::new(),
            ends: Vec::new(),
            is_seen: Vec::new(),
            expanded: 0,
            reported: 0,
            work: 0,
            recorded: 0,
            charge: shared.budget.charge(),
        }
    }

    /// The value of a position. With `wanted`, that or else None.
    pub fn solve(&mut self, position: &B::Position, wanted: Option<u32>) -> Result<Option<u32>> {
        self.options.push(position.clone());
        let options = self.look_up_options(None)?;
        let found = match wanted {
            _ if options.sums.is_empty() => Ok(Some(self.values[options.first_value])),
            Some(value) => {
                self.has_value(options.sums.start, value).map(|has| has.then_some(value))
            }
            None => self.value_of(options.sums.start).map(Some),
        };
        self.shared.table.recorded.fetch_add(self.recorded, Ordering::Relaxed);
        Ok(found?.filter(|&value| wanted.is_none_or(|wanted| wanted == value)))
    }

    fn has_value(&mut self, sum: usize, value: u32) -> Result<bool> {
        let largest = self.solve_lesser_parts(sum)?;
        let wanted = value ^ self.sums[sum].xor;
        let known = self.search(largest, Some(wanted))?;
        self.sums[sum].known = known;
        Ok(known.has_value(wanted).expect("a search settles what it was asked"))
    }

    fn value_of(&mut self, sum: usize) -> Result<u32> {
        let largest = self.solve_lesser_parts(sum)?;
        Ok(self.sums[sum].xor ^ self.value_of_part(largest)?)
    }

    fn value_of_part(&mut self, part: usize) -> Result<u32> {
        Ok(self.search(part, None)?.value().expect("a search settles what it was asked"))
    }

    /// Gives the place of the one that is left.
    fn solve_lesser_parts(&mut self, sum: usize) -> Result<usize> {
        let Range { start, end } = self.sums[sum].parts;
        for part in start..end - 1 {
            self.sums[sum].xor ^= self.value_of_part(part)?;
        }
        self.sums[sum].parts.start = end - 1;
        Ok(end - 1)
    }

    /// Enough to tell whether a part has the `wanted` value, or without one, its value.
    fn search(&mut self, part: usize, wanted: Option<u32>) -> Result<Known> {
        const SPARE_STACK: usize = 1 << 17;
        const MORE_STACK: usize = 1 << 22;
        let Part { position, hash, .. } = &self.parts[part];
        let table = self.shared.table;
        let known = table.find(*hash, position);
        if known.value().is_some() || wanted.is_some_and(|value| known.has_value(value).is_some()) {
            return Ok(known);
        }
        let lengths = (self.parts.len(), self.sums.len(), self.values.len());
        let expanded = self.expanded;
        self.enter(part)?;
        let wanted = wanted.filter(|&value| value < self.shared.pruned_values);
        let options = self.look_up_options(wanted)?;
        let learnt =
            stacker::maybe_grow(SPARE_STACK, MORE_STACK, || self.decide(&options, known, wanted))?;
        let learnt = learnt.with_work(self.expanded - expanded);
        self.path.pop();
        self.parts.truncate(lengths.0);
        self.sums.truncate(lengths.1);
        self.values.truncate(lengths.2);
        let Part { position, hash, .. } = &self.parts[part];
        self.recorded += usize::from(table.record(*hash, position, learnt));
        Ok(learnt)
    }

    /// Puts a part on the path, and lists its options.
    fn enter(&mut self, part: usize) -> Result<()> {
        const DEPTH_WORTH_A_LOOK: usize = 64;
        if self.work + self.recorded * tuning::WORK_PER_ENTRY > tuning::WORK_PER_REPORT
            || self.expanded < tuning::EARLY_REPORTS
        {
            self.keep_in_touch(part)?;
        }
        let position = &self.parts[part].position;
        // Play that goes round a cycle soon gets deep, and is then at a position that it has been at.
        let is_deep = self.path.len() >= DEPTH_WORTH_A_LOOK && self.path.len().is_power_of_two();
        if is_deep && self.path.iter().any(|&earlier| self.parts[earlier].position == *position) {
            return Err(Error::bad_input(
                "play on a board must end, but a position can come again",
            )
            .into());
        }
        self.path.push(part);
        self.expanded += 1;
        Ok(self.shared.board.options(position, &mut self.options)?)
    }

    #[cold]
    fn keep_in_touch(&mut self, part: usize) -> Result<()> {
        const STACK_PER_POSITION: usize = 1024;
        let Shared { board, table, is_over, .. } = self.shared;
        table.recorded.fetch_add(std::mem::take(&mut self.recorded), Ordering::Relaxed);
        self.work = 0;
        let per_option = size_of::<Part<B::Position>>()
            + size_of::<Sum>()
            + board.bytes(&self.parts[part].position);
        self.charge
            .set(self.parts.capacity() * per_option + self.path.len() * STACK_PER_POSITION)?;
        (self.report)(self.expanded - std::mem::replace(&mut self.reported, self.expanded))?;
        if is_over.load(Ordering::Relaxed) || table.should_grow() {
            Err(Halt::Recalled)
        } else {
            Ok(())
        }
    }

    /// Splits the options that have just been listed, and takes from the table what it knows of their parts. It stops
    /// early if that shows one to have the `wanted` value.
    fn look_up_options(&mut self, wanted: Option<u32>) -> Result<Options> {
        let mut options =
            Options { sums: self.sums.len()..0, first_value: self.values.len(), seen: 0 };
        let batch = if wanted.is_some() { tuning::OPTIONS_BEFORE_A_WITNESS } else { usize::MAX };
        self.work += 1 + self.options.len();
        with_word_instructions(
            self.shared.level,
            #[inline(always)]
            || {
                while !self.options.is_empty()
                    && !wanted.is_some_and(|value| options.has_seen(value))
                {
                    self.split_options(batch)?;
                    options.seen |= self.look_up_parts();
                }
                self.options.clear();
                options.sums.end = self.sums.len();
                if !wanted.is_some_and(|value| options.has_seen(value)) {
                    self.weigh(options.sums.clone());
                }
                Ok(options)
            },
        )
    }

    /// `count` of the last.
    #[inline(always)]
    fn split_options(&mut self, count: usize) -> Result<()> {
        let Shared { board, table, convention, .. } = self.shared;
        self.ends.clear();
        for option in self.options.drain(self.options.len().saturating_sub(count)..) {
            if convention.is_normal() {
                board.parts(option, &mut self.split)?
            } else {
                self.split.push(option)
            }
            self.ends.push(self.split.len());
        }
        self.hashes.clear();
        self.hashes.extend(self.split.iter().map(|part| table.hash(part)));
        table.fetch(&self.hashes);
        Ok(())
    }

    /// Gives the values of the options that prove to be solved, as bits.
    #[inline(always)]
    fn look_up_parts(&mut self) -> u32 {
        let table = self.shared.table;
        let mut seen = 0;
        let mut end = 0;
        let mut split = self.split.drain(..);
        for &next_end in &self.ends {
            // Most options have one part, which is solved.
            if next_end == end + 1
                && let Some(value) = table.find(self.hashes[end], &split.as_slice()[0]).value()
            {
                split.next();
                end = next_end;
                self.values.push(value);
                seen |= 1u32.unbounded_shl(value);
                continue;
            }
            let first = self.parts.len();
            let mut xor = 0;
            let mut of_only_part = Known::NOTHING;
            for &hash in &self.hashes[std::mem::replace(&mut end, next_end)..next_end] {
                let position = split.next().expect("each hash is of a part");
                let known = table.find(hash, &position);
                if let Some(value) = known.value() {
                    xor ^= value;
                    continue;
                }
                let earlier = &self.parts[first..];
                of_only_part = if earlier.is_empty() { known } else { Known::NOTHING };
                // Two equal parts cancel, whatever their value.
                match earlier.iter().position(|part| part.hash == hash && part.position == position)
                {
                    Some(twin) => drop(self.parts.swap_remove(first + twin)),
                    None => self.parts.push(Part { position, hash, size: 0 }),
                }
            }
            if self.parts.len() == first {
                self.values.push(xor);
                seen |= 1u32.unbounded_shl(xor);
            } else {
                self.sums.push(Sum {
                    parts: first..self.parts.len(),
                    xor,
                    known: of_only_part,
                    rank: 0,
                });
            }
        }
        seen
    }

    /// Puts the largest part of each option last, and the options in the order of those.
    #[inline(always)]
    fn weigh(&mut self, sums: Range<usize>) {
        const LEAST_VALUES: u32 = 0b1111;
        const TIE_BITS: u32 = 24;
        for sum in &mut self.sums[sums.clone()] {
            let parts = &mut self.parts[sum.parts.clone()];
            let mut largest = 0;
            for place in 0..parts.len() {
                parts[place].size = self.shared.board.size(&parts[place].position);
                largest = if parts[place].size > parts[largest].size { place } else { largest };
            }
            let ruled_out = (sum.known.ruled_out() & LEAST_VALUES).count_ones();
            let size =
                u64::from(parts[largest].size) * (tuning::PARTS_OF_SIZE - u64::from(ruled_out));
            sum.rank = size << TIE_BITS | parts[largest].hash >> (u64::BITS - TIE_BITS);
            parts.swap(largest, parts.len() - 1);
        }
        self.sums[sums].sort_unstable_by_key(|sum| sum.rank);
    }

    fn decide(&mut self, options: &Options, known: Known, wanted: Option<u32>) -> Result<Known> {
        if wanted.is_some_and(|value| options.has_seen(value)) {
            return Ok(Known::none_of(known.ruled_out() | options.seen));
        }
        let count = options.sums.len() + self.values.len() - options.first_value;
        if count == 0 {
            return Ok(Known::exactly(self.shared.convention.terminal_value()));
        }
        // No value is greater than the number of options.
        let mut ruled_out = known.ruled_out()
            | options.seen
            | u32::MAX.unbounded_shl(count.saturating_add(1).try_into().unwrap_or(u32::MAX));
        let is_out = |ruled_out: u32, value: u32| ruled_out >> value & 1 == 1;
        if options.sums.is_empty() {
            return self.mex(options);
        }
        if wanted.is_some_and(|value| is_out(ruled_out, value)) {
            return Ok(Known::none_of(ruled_out));
        }
        if let Some(value) = wanted
            && self.has_witness(options, value)?
        {
            return Ok(Known::none_of(ruled_out | 1 << value));
        }
        // A value that is ruled out before the first that has no witness is less than the true one, and so has a witness.
        for value in 0..self.shared.pruned_values {
            if !is_out(ruled_out, value)
                && (wanted == Some(value) || !self.has_witness(options, value)?)
            {
                return Ok(Known::exactly(value));
            }
            ruled_out |= 1 << value;
        }
        self.in_shared_order(options.sums.clone(), u32::MAX, |worker, sum| {
            let value = worker.value_of(sum)?;
            worker.values.push(value);
            Ok(false)
        })?;
        self.mex(options)
    }

    /// Once every option is solved.
    fn mex(&mut self, options: &Options) -> Result<Known> {
        let values = &self.values[options.first_value..];
        let is_seen = &mut self.is_seen;
        is_seen.clear();
        is_seen.resize(values.len() + 2, false);
        values.iter().for_each(|&value| is_seen[(value as usize).min(values.len() + 1)] = true);
        let mex = is_seen.iter().take_while(|&&is_seen| is_seen).count();
        let mex = u32::try_from(mex).ok().filter(|&mex| mex < VALUE_LIMIT);
        Ok(Known::exactly(
            mex.ok_or_else(|| Error::too_large("the values of a board stop at 2^25"))?,
        ))
    }

    /// Whether an unsolved option has this value.
    fn has_witness(&mut self, options: &Options, value: u32) -> Result<bool> {
        let verdict = |sum: &Sum| sum.known.has_value(value ^ sum.xor);
        if self.sums[options.sums.clone()].iter().any(|sum| verdict(sum) == Some(true)) {
            return Ok(true);
        }
        self.in_shared_order(options.sums.clone(), value, |worker, sum| {
            verdict(&worker.sums[sum]).map_or_else(|| worker.has_value(sum, value), Ok)
        })
    }

    /// Whether `visit` says yes to any of these options. Those that another thread is asking about this value come last, but for the first.
    #[inline(always)]
    fn in_shared_order(
        &mut self,
        sums: Range<usize>,
        value: u32,
        visit: impl Fn(&mut Self, usize) -> Result<bool>,
    ) -> Result<bool> {
        let busy = &self.shared.busy;
        let is_shared = !busy.is_empty() && self.path.len() <= tuning::SHARED_DEPTH;
        let mut put_off = Vec::new();
        for sum in sums.clone() {
            let mark = self.parts[self.sums[sum].parts.end - 1].hash ^ u64::from(value);
            let slot = is_shared.then(|| &busy[mark as usize % tuning::BUSY_SLOTS]);
            if slot.is_some_and(|slot| slot.load(Ordering::Relaxed) == mark)
                && (sum > sums.start || value == u32::MAX)
            {
                put_off.push(sum);
                continue;
            }
            slot.inspect(|slot| slot.store(mark, Ordering::Relaxed));
            let is_found = visit(self, sum)?;
            slot.inspect(|slot| slot.store(0, Ordering::Relaxed));
            if is_found {
                return Ok(true);
            }
        }
        for sum in put_off {
            if visit(self, sum)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
