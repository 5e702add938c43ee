//! A wavefront: several threads solve one table, each a little behind the one before.
//!
//! A *slab* is all the positions with one size of the slowest heap, or of the slowest few, and an *offset* is a place within a slab. The threads take the slabs in
//! turn. So of the slabs before a thread's own, only the nearest few can be unfinished. As the options of a segment are listed, each *chunk*
//! of its cells notes its *need*: an offset beyond all its options in those slabs. The chunk waits until they are solved that far.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;

use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_games::expression::Form;
use grundy_games::game::rulesets::Fan;

use super::layout::Layout;
use super::segment::Segment;
use super::tuning;

pub struct Front {
    /// The heaps that a slab fixes, each with what a token adds to its number.
    leading: Vec<(usize, i64)>,
    pub slab_cells: u64,
    chunk_bits: u32,
    /// For each thread, an index before which it has solved all its positions.
    passed: Vec<Mark>,
    is_over: AtomicBool,
}

/// It has a cache line to itself, and so has the line that a processor fetches with that.
#[repr(align(128))]
struct Mark(AtomicU64);

impl Mark {
    /// It gives the index that has been reached by then.
    #[inline(always)]
    fn wait(&self, wanted: u64, poll: impl Fn() -> Result<()>) -> Result<u64> {
        let mut spins = 0..tuning::SPINS_BEFORE_YIELD;
        let mut first_yield = None;
        loop {
            let passed = self.0.load(Ordering::Acquire);
            if passed >= wanted {
                return Ok(passed);
            }
            if spins.next().is_some() {
                std::hint::spin_loop();
                continue;
            }
            poll()?;
            if first_yield.get_or_insert_with(Instant::now).elapsed() < tuning::WAIT_BEFORE_NAP {
                std::thread::yield_now();
            } else {
                std::thread::sleep(tuning::NAP);
            }
        }
    }
}

impl Front {
    /// None if the box has too few slabs of at least so many positions.
    pub fn new(layout: &Layout, threads: usize, fewest_cells: u64) -> Option<Self> {
        let (_, slower) = layout.order.split_last()?;
        let has_enough = |&heap: &usize| {
            layout.cells / layout.strides[heap] as u64 >= tuning::SLABS_PER_THREAD * threads as u64
        };
        let leading = &slower[..=slower.iter().position(has_enough)?];
        let stride = layout.strides[*leading.last()?];
        let slab_cells = stride as u64;
        let chunk = (slab_cells / tuning::CHUNKS_PER_SLAB).clamp(2, tuning::LONGEST_CHUNK);
        (threads > 1 && slab_cells >= fewest_cells).then(|| Self {
            leading: leading.iter().map(|&heap| (heap, layout.strides[heap] / stride)).collect(),
            slab_cells,
            chunk_bits: chunk.ilog2(),
            passed: (0..threads as u64).map(|slab| Mark((slab * slab_cells).into())).collect(),
            is_over: false.into(),
        })
    }

    fn slab_of(&self, segment: &Segment) -> u64 {
        self.leading.iter().map(|&(heap, stride)| segment.origin[heap] * stride as u64).sum()
    }

    pub fn threads(&self) -> u64 {
        self.passed.len() as u64
    }

    /// Where a cell's chunk stands among those of the segment.
    #[inline(always)]
    pub fn chunk_of(&self, segment: &Segment, cell: i64) -> usize {
        segment.offset(cell) >> self.chunk_bits_of(segment)
    }

    /// A chunk of a strand has fewer cells, so that it spans no more of the row.
    #[inline(always)]
    fn chunk_bits_of(&self, segment: &Segment) -> u32 {
        self.chunk_bits.saturating_sub(segment.stride.ilog2())
    }

    #[inline(always)]
    pub fn cells_of(&self, segment: &Segment, chunk: usize) -> Range<i64> {
        let bits = self.chunk_bits_of(segment);
        let start = segment.cells.start + ((chunk as i64) << bits);
        start..segment.cells.end.min(start + (1 << bits))
    }

    /// Raises the needs of a segment for a fan of one piece, whose options have this index, and lie in the box before their cells.
    pub fn note(&self, segment: &mut Segment, fan: &Fan, index: Form) {
        let own = self.slab_of(segment) as i64;
        let others = self.threads() as i64 - 1;
        let add =
            |sum: Form, &(heap, stride): &(usize, i64)| sum.plus(fan.heaps[heap].times(stride)?);
        let Some(slab) = self.leading.iter().try_fold(Form::default(), add) else {
            return segment.needs.fill(self.slab_cells);
        };
        // The turn that counts most: the one in the nearest slab, or else the one at the greatest offset.
        let is_last = if slab.per_turn == 0 { index.per_turn > 0 } else { slab.per_turn > 0 };
        let at_ends = |form: Form, cells: &Range<i64>| {
            let turn = |cell| if is_last { fan.turns.at(cell) - 1 } else { 0 };
            [cells.start, cells.end - 1].map(|cell| form.at(cell) + form.per_turn * turn(cell))
        };
        let [first, last] = at_ends(slab, &fan.cells);
        if first.max(last) < own - others || slab.per_turn == 0 && first.min(last) == own {
            return;
        }
        // Each turn from there leads to an earlier slab, so only that many more can matter.
        let slab_cells = i128::from(self.slab_cells);
        let per_turn = i128::from(index.per_turn) - i128::from(slab.per_turn) * slab_cells;
        let drift = (-per_turn * i128::from(slab.per_turn.signum())).max(0) * i128::from(others);
        for chunk in
            self.chunk_of(segment, fan.cells.start)..=self.chunk_of(segment, fan.cells.end - 1)
        {
            let cells = self.cells_of(segment, chunk);
            let cells = cells.start.max(fan.cells.start)..cells.end.min(fan.cells.end);
            let indices = at_ends(index, &cells);
            let slabs = at_ends(slab, &cells);
            let offset =
                |end: usize| i128::from(indices[end]) - i128::from(slabs[end]) * slab_cells;
            let need = (offset(0).max(offset(1)) + drift + 1).min(slab_cells) as u64;
            segment.needs[chunk] = segment.needs[chunk].max(need);
        }
    }

    /// The thread of this slab has solved all its positions before the index.
    #[inline(always)]
    pub fn pass(&self, slab: u64, index: u64) {
        self.passed[(slab % self.threads()) as usize].0.store(index, Ordering::Release);
    }

    /// Says that a segment is solved before this chunk, and waits until the chunk can be.
    ///
    /// `seen` has each thread's mark as the caller last read it. To read one again takes it from that thread's cache, and slows both.
    pub fn wait(
        &self,
        watch: &Watch,
        segment: &Segment,
        chunk: usize,
        seen: &mut [u64],
    ) -> Result<()> {
        let own = self.slab_of(segment);
        self.pass(own, segment.index(self.cells_of(segment, chunk).start) as u64);
        for slab in (own + 1).saturating_sub(self.threads())..own {
            // With no need at all, this still waits for the end of that thread's slab before.
            let wanted = slab * self.slab_cells + segment.needs[chunk];
            let thread = (slab % self.threads()) as usize;
            if seen[thread] < wanted {
                seen[thread] = self.passed[thread].wait(wanted, || self.ensure_going(watch))?;
            }
        }
        Ok(())
    }

    /// The calling thread stays to the end, since only it can hear that the job should stop.
    pub fn wait_for_all(&self, watch: &Watch, cells: u64) -> Result<()> {
        self.passed
            .iter()
            .try_for_each(|mark| mark.wait(cells, || self.ensure_going(watch)).map(drop))
    }

    /// The others would wait for ever for a thread that has died.
    pub fn stopping_at_a_panic(&self, work: impl FnOnce()) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
            self.stop();
            resume_unwind(panic);
        }
    }

    pub fn stop(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    pub fn ensure_going(&self, watch: &Watch) -> Result<()> {
        if self.is_over.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { watch.poll() }
    }
}
