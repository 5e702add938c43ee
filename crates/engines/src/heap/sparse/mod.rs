//! Octal games with few rare heaps, and Grundy's game, in memory that does not grow with the heap.
//!
//! A common value can come only from a split with a rare part, or from a move that leaves one heap. Those options are few, and
//! the least common value that none of them has is the heap's *proposal*. It is the heap's value if every rare value below it
//! has a *witness*: an option with that value. Witnesses are plentiful, so one is found among the splits with a small lesser part.
//! Both steps read only the first and the last values, the [`Window`].
//!
//! A block of heaps is proposed as if each proposal stood, and then the witnesses of the whole block are sought. Where one is
//! missing, the block is cut short. If the window has all the splits of that heap, it is a new rare one. If not, nothing is known of
//! it, so the window is widened, and what it had dropped is solved again.

mod layout;
mod mask;
mod octets;
pub mod tuning;
mod window;
mod witnesses;

use std::io;
use std::ops::Range;

use fearless_simd::{Level, Simd};
use grundy_base::budget::Budget;
use grundy_base::checkpoint::{Reader, Writer};
use grundy_base::dispatch;
use grundy_base::error::{Error, Result};
use grundy_base::vectors::vectorised;
use grundy_games::game::rulesets::Octal;
use grundy_planner::{Context, Crew};

use self::layout::Layout;
use self::mask::Mask;
use self::octets::{GROUP, Loads, Part, RANKS_PER_OCTET};
pub use self::window::SPARE;
use self::window::Window;
use self::witnesses::{Gap, Proposals};

/// This many groups stay in registers while their loads are united.
const GROUPS: usize = 8;
const BLOCK: usize = GROUPS * GROUP;

/// One octet of ranks for each heap of a block, and for those to which its last heaps pass their ranks on.
type Sets = [u8; BLOCK + GROUP];

pub struct Sparse<'a> {
    budget: &'a Budget,
    level: Level,
    window: Window<'a>,
    mask: Mask,
    layout: Layout<'a>,
    /// For each octet, the common ranks that the heaps of a block reach.
    sets: Vec<Sets>,
}

impl<'a> Sparse<'a> {
    /// Whether the first values of a game that splits have few rare heaps, and hardly any among the last of them.
    pub fn suits(octal: &Octal, values: &[u32]) -> bool {
        if octal.digits.len() > tuning::MOST_DIGITS
            || values.iter().any(|&value| value >= tuning::LEAST_LARGE_VALUE)
        {
            return false;
        }
        let mask = Mask::fitting(octal, &narrowed(values));
        let rare_heaps = (1..values.len()).filter(|&size| !mask.is_common(size, values[size]));
        are_few(&rare_heaps.collect::<Vec<_>>(), values.len(), tuning::HEAPS_PER_NEW_RARE_HEAP)
    }

    /// It goes on from these first values, which are below 2^16 and at least as many as the game has digits. Its window is at
    /// least so wide.
    pub fn new(context: &'a Context, octal: &Octal, values: &[u32], width: u64) -> Result<Self> {
        let width = (width as usize).max(values.len() + octal.digits.len());
        let window = Window::new(&context.budget, octal, &narrowed(values), width)?;
        let mask = Mask::fitting(octal, window.head());
        Self::of(&context.budget, context.level, window, mask)
    }

    /// Another that goes on from the head of this one, and so never has to widen where this one has been.
    pub fn restarted(&self) -> Result<Self> {
        let window = Window::new(self.budget, self.octal(), self.head(), self.window.width())?;
        Self::of(self.budget, self.level, window, self.mask)
    }

    fn of(budget: &'a Budget, level: Level, window: Window<'a>, mask: Mask) -> Result<Self> {
        let layout = Layout::new(budget, &window, &mask)?;
        Ok(Self { budget, level, window, mask, layout, sets: Vec::new() })
    }

    pub fn save(&self, frontier: &mut Writer) {
        self.window.save(frontier);
        self.mask.save(frontier);
    }

    pub fn load(&mut self, frontier: &mut Reader) -> io::Result<()> {
        self.window.load(frontier)?;
        self.mask.load(frontier)?;
        self.lay_out().map_err(io::Error::other)
    }

    pub fn octal(&self) -> &Octal {
        self.window.octal()
    }

    /// It is above every value so far.
    pub fn ceiling(&self) -> usize {
        self.mask.ceiling() as usize
    }

    pub fn width(&self) -> u64 {
        self.window.width() as u64
    }

    pub fn len(&self) -> u64 {
        self.window.len() as u64
    }

    /// The heaps whose values can be read: the last `width` at least, and up to [`SPARE`] more once those have been added.
    pub fn held(&self) -> Range<u64> {
        self.window.first() as u64..self.len()
    }

    pub fn values(&self, sizes: Range<u64>) -> &[u16] {
        self.window.values(sizes.start as usize..sizes.end as usize)
    }

    /// The values of the first heaps, as many as the width.
    pub fn head(&self) -> &[u16] {
        self.window.head()
    }

    pub fn seconds_per_heap(&self) -> f64 {
        self.layout.seconds_per_heap()
    }

    /// It gives the right values in any case, but slowly once rare heaps keep coming.
    pub fn is_quick(&self) -> bool {
        let heaps_per_new = tuning::HEAPS_PER_NEW_RARE_HEAP / tuning::PATIENCE;
        self.mask.ceiling() <= tuning::LEAST_LARGE_VALUE
            && are_few(&self.layout.rare_heaps, self.window.len(), heaps_per_new)
    }

    /// Forgets all but the head, unless every value is still held.
    pub fn rewind(&mut self) -> Result<()> {
        self.window.rewind(self.window.width());
        self.lay_out()
    }

    /// Solves the heaps below `end`, which should be few, since the monitor hears nothing meanwhile. It stops early if it has to
    /// widen the window, and may then have gone back.
    pub fn extend(&mut self, context: &Context, end: u64) -> Result<()> {
        let end = end as usize;
        let width = self.window.width();
        let is_worth_sharing = self.seconds_per_heap() > tuning::SECONDS_WORTH_SHARING;
        context.sharing(is_worth_sharing && self.window.len() + BLOCK <= end, |crew| {
            while self.window.len() < end && self.window.width() == width {
                if self.layout.is_outdated(self.window.len()) {
                    self.lay_out()?;
                }
                self.block(BLOCK.min(end - self.window.len()), crew)?;
            }
            Ok(())
        })
    }

    /// Another mask has other rare heaps, so it can be chosen only while any heap may be one.
    fn lay_out(&mut self) -> Result<()> {
        if self.window.may_be_rare(self.window.len()) {
            self.mask = Mask::fitting(self.octal(), self.window.head());
        }
        self.layout = Layout::new(self.budget, &self.window, &self.mask)?;
        Ok(())
    }

    /// Solves at most `count` heaps.
    fn block(&mut self, count: usize, crew: Crew) -> Result<()> {
        let start = self.window.len();
        self.window.make_room(BLOCK)?;
        self.layout.octets.make_room(BLOCK);
        self.sets.resize(self.ceiling().div_ceil(RANKS_PER_OCTET), [0; _]);
        self.reach_beyond_block(crew);
        let unusual = dispatch!(self.level, simd => self.propose(simd, count));
        match (self.first_gap(start, crew), unusual) {
            (Some(gap), _) => self.settle(gap),
            (None, Some(proposal)) => self.solve_unusual(proposal),
            (None, None) => Ok(()),
        }
    }

    /// Starts the sets with the splits whose greater part lies before the block, whichever of its heaps is split.
    fn reach_beyond_block(&mut self, crew: Crew) {
        let level = self.level;
        let octets = &self.layout.octets;
        let unite = |(sets, loads): (&mut Sets, &Loads)| {
            sets.fill(0);
            dispatch!(level, simd => octets.unite::<_, GROUPS>(simd, loads, 0, sets));
        };
        crew.for_each(self.sets.iter_mut().zip(&self.layout.beyond_block), unite);
    }

    /// Enters the proposals of the next heaps as their values. It stops at one that the octets have no room for, and gives that.
    #[inline(always)]
    fn propose<S: Simd>(&mut self, simd: S, count: usize) -> Option<u32> {
        for first in (0..count).step_by(GROUP) {
            // To start each heap past the octets that it has filled saves it a branch that cannot be foreseen.
            let mut are_full = [1u8; GROUP];
            let mut full_octets = [0u8; GROUP];
            for (sets, loads) in self.sets.iter_mut().zip(&self.layout.within_block) {
                let sets = &mut sets[first..][..GROUP];
                self.layout.octets.unite::<S, 1>(simd, loads, 0, sets);
                for lane in 0..GROUP {
                    are_full[lane] &= u8::from(sets[lane] == u8::MAX);
                    full_octets[lane] = full_octets[lane].saturating_add(are_full[lane]);
                }
            }
            for (place, full) in (first..count).zip(full_octets) {
                let proposal = self.proposal(place, full.into());
                let rank = self.mask.rank(proposal);
                if proposal == self.mask.ceiling()
                    || rank / RANKS_PER_OCTET >= self.layout.octets.count()
                {
                    return Some(proposal);
                }
                self.window.push(proposal as u16);
                self.layout.octets.push(Some(rank));
                for part in &self.layout.within_group {
                    let reached = rank ^ part.rank;
                    self.sets[reached / RANKS_PER_OCTET][place + part.distance] |=
                        1 << (reached % RANKS_PER_OCTET);
                }
            }
        }
        None
    }

    /// For the next heap, which has this place in its block, and reaches every rank in the octets before this one. No option has
    /// the ceiling, so that is the proposal if it comes first.
    #[inline(always)]
    fn proposal(&mut self, place: usize, mut octet: usize) -> u32 {
        let size = self.window.len();
        while octet < self.layout.beyond_block.len() {
            let set = &mut self.sets[octet][place];
            if *set == u8::MAX {
                octet += 1;
                continue;
            }
            let rank = octet * RANKS_PER_OCTET + set.trailing_ones() as usize;
            // This sets the first zero.
            *set |= *set + 1;
            let value = self.mask.common_value(size, rank);
            if !self.reached_through(&self.layout.loose, size).any(|reached| reached == value) {
                return value.min(self.mask.ceiling());
            }
        }
        self.proposal_from(octet * RANKS_PER_OCTET)
    }

    /// The same from this rank on, without the octets.
    #[cold]
    fn proposal_from(&self, first_rank: usize) -> u32 {
        let size = self.window.len();
        let ceiling = self.mask.ceiling();
        let mut is_reached = vec![false; ceiling as usize];
        self.reached_through(&self.layout.all, size)
            .for_each(|value| is_reached[value as usize] = true);
        let values = (first_rank..).map(|rank| self.mask.common_value(size, rank));
        let mut below_ceiling = values.take_while(|&value| value < ceiling);
        below_ceiling.find(|&value| !is_reached[value as usize]).unwrap_or(ceiling)
    }

    /// The values of a heap's options with these parts. Two equal rare parts are no option in Grundy's game, but their value
    /// is rare, and only common ones are asked for.
    #[inline(always)]
    fn reached_through(&self, parts: &[Part], size: usize) -> impl Iterator<Item = u32> {
        let fitting = parts.iter().filter(move |part| part.distance < size);
        fitting.map(move |part| self.window.value(size - part.distance) ^ part.value)
    }

    /// Seeks the witnesses of the heaps from `start` on.
    fn first_gap(&self, start: usize, crew: Crew) -> Option<Gap> {
        let level = self.level;
        let proposals = vectorised(
            level,
            #[inline(always)]
            || Proposals::new(&self.window, &self.mask, &self.layout, start),
        );
        let gap_in =
            |octet: usize| dispatch!(level, simd => proposals.first_gap_in(simd, octet as u16));
        crew.map(proposals.octets().into(), gap_in).into_iter().flatten().min()
    }

    /// Solves the next heap, whose proposal needs more octets.
    fn solve_unusual(&mut self, proposal: u32) -> Result<()> {
        let size = self.window.len();
        let mut rare = (0..proposal).filter(|&value| !self.mask.is_common(size, value));
        if let Some(value) = rare.find(|&value| !self.window.has_option(size, value)) {
            return self.settle(Gap { size, value });
        }
        let too_large = |_| Error::too_large("the values in a window are counted to 2^16");
        self.window.push(proposal.try_into().map_err(too_large)?);
        if proposal == self.mask.ceiling() {
            self.mask.raise_ceiling(size);
        }
        self.lay_out()
    }

    /// Takes back the proposals from the gap's heap on, and then gives that heap its value or widens the window.
    fn settle(&mut self, Gap { size, value }: Gap) -> Result<()> {
        self.layout.octets.pop(self.window.len() - size);
        self.window.truncate(size);
        if self.window.may_be_rare(size) {
            self.window.push(value as u16);
            self.layout.octets.push(None);
            self.layout.add_rare_heap(self.window.octal(), &self.mask, size, value);
            return Ok(());
        }
        // The witness may lie just beyond the window, or the heap may be rare, and then the window must hold all of it.
        let whole = size + size / tuning::SHARE_OF_HEADROOM + self.octal().digits.len();
        self.window.rewind(whole.min(tuning::WIDENING * self.window.width()));
        self.lay_out()
    }
}

/// Whether the rare heaps below `end` are not too many, and at most one in `heaps_per_new` of the last heaps.
fn are_few(rare_heaps: &[usize], end: usize, heaps_per_new: usize) -> bool {
    let last = end / tuning::SHARE_OF_LAST_HEAPS;
    let new = rare_heaps.len() - rare_heaps.partition_point(|&size| size < end - last);
    rare_heaps.len() <= tuning::MOST_RARE_HEAPS && new * heaps_per_new <= last
}

fn narrowed(values: &[u32]) -> Vec<u16> {
    values.iter().map(|&value| value.try_into().expect("the values are small")).collect()
}
