//! Which splits are read in which way. It is worked out from the window, now and then, and can change only the speed.

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_games::game::rulesets::Octal;
use itertools::Itertools;

use super::mask::Mask;
use super::octets::{GROUP, Loads, Octets, Part, RANKS_PER_OCTET};
use super::window::Window;
use super::witnesses::likely_witnesses;
use super::{BLOCK, tuning};

pub struct Layout<'a> {
    pub octets: Octets<'a>,
    /// Every rare part, and with the value 0 every amount that may leave one heap.
    pub all: Vec<Part>,
    /// Those of them that the octets do not serve, so that each heap looks at them itself.
    pub loose: Vec<Part>,
    /// Those within a group. Each heap passes its rank on through them as soon as it is solved.
    pub within_group: Vec<Part>,
    /// For each octet in which heaps usually find their value, the loads of the parts within a block, and of the others.
    pub within_block: Vec<Loads>,
    pub beyond_block: Vec<Loads>,
    /// For each octet of rare values, some rounds of common parts that are likely to witness them.
    pub witnesses: Vec<Vec<Loads>>,
    /// The sizes of the rare heaps, rising.
    pub rare_heaps: Vec<usize>,
    /// How many heaps had been solved when it was made.
    pub made_at: usize,
}

impl<'a> Layout<'a> {
    pub fn new(budget: &'a Budget, window: &Window, mask: &Mask) -> Result<Self> {
        let octal = window.octal();
        let heaps = window.head().iter().map(|&value| u32::from(value)).enumerate().skip(1);
        let rare_heaps = heaps.clone().filter(|&(size, value)| !mask.is_common(size, value));
        let rare_heaps = rare_heaps.collect_vec();
        let parts_of = |(size, value)| parts_of_heap(octal, mask, size, value);
        let rare_parts = rare_heaps.iter().copied().flat_map(parts_of);
        let (served, distant): (Vec<_>, Vec<_>) =
            rare_parts.partition(|part| part.distance <= tuning::FURTHEST_IN_OCTETS);
        let whole = octal.leaving(1).map(|distance| Part { distance, value: 0, rank: 0 });
        let loose = whole.chain(distant).collect_vec();

        // A witness must be the lesser part of every heap to come, and lie within the window with its greater part.
        let end = (window.len() / 2).min(window.width()).saturating_sub(octal.digits.len());
        let early = heaps.take(end.saturating_sub(1).min(tuning::HEAPS_AMONG_WITNESSES));
        let common_heaps = early.filter(|&(size, value)| mask.is_common(size, value));
        let mut by_rank = vec![Vec::new(); mask.ceiling() as usize / 2];
        for (size, value) in common_heaps {
            let parts = &mut by_rank[mask.rank(value)];
            if parts.len() < tuning::MOST_WITNESSES_OF_RANK {
                parts.extend(parts_of((size, value)));
            }
        }

        let reach = served.iter().chain(by_rank.iter().flatten()).map(|part| part.distance);
        let octets = octets_of(budget, window, mask, reach.fold(0, usize::max))?;
        let counts = counts_of_ranks(window, mask, octets.count());
        let loads_at = |is_wanted: fn(usize) -> bool| {
            let parts = served.iter().copied().filter(|part| is_wanted(part.distance));
            let parts = parts.collect_vec();
            (0..usual_octets(&counts)).map(|octet| octets.loads(octet, &parts)).collect_vec()
        };
        let rounds_of = |octet: usize| {
            let parts = likely_witnesses(octet, &by_rank, &counts);
            parts.chunks(tuning::PARTS_PER_ROUND).map(|round| octets.loads(octet, round)).collect()
        };
        Ok(Self {
            within_group: served.iter().copied().filter(|part| part.distance < GROUP).collect(),
            within_block: loads_at(|distance| distance < BLOCK),
            beyond_block: loads_at(|distance| distance >= BLOCK),
            witnesses: (0..octets.count()).map(rounds_of).collect(),
            octets,
            all: [&served[..], &loose].concat(),
            loose,
            rare_heaps: rare_heaps.into_iter().map(|(size, _)| size).collect(),
            made_at: window.len(),
        })
    }

    pub fn add_rare_heap(&mut self, octal: &Octal, mask: &Mask, size: usize, value: u32) {
        self.rare_heaps.push(size);
        self.all.extend(parts_of_heap(octal, mask, size, value));
        self.loose.extend(parts_of_heap(octal, mask, size, value));
    }

    /// Whether a new one would save more than it costs, once the first `heaps` are solved.
    pub fn is_outdated(&self, heaps: usize) -> bool {
        let rare = self.rare_heaps.len();
        let new = rare - self.rare_heaps.partition_point(|&size| size < self.made_at);
        heaps >= 2 * self.made_at || new > tuning::FEW_NEW_HEAPS + rare / tuning::SHARE_OF_NEW_HEAPS
    }

    /// About the work for one heap.
    pub fn seconds_per_heap(&self) -> f64 {
        let loads: usize = self.within_block.iter().chain(&self.beyond_block).map(Loads::len).sum();
        let singly = self.loose.len() + self.within_group.len();
        tuning::SECONDS_PER_HEAP
            + loads as f64 / GROUP as f64 * tuning::SECONDS_PER_LOAD
            + singly as f64 * tuning::SECONDS_PER_PART
            + self.within_block.len() as f64 * tuning::SECONDS_PER_OCTET
    }
}

fn parts_of_heap(
    octal: &Octal,
    mask: &Mask,
    size: usize,
    value: u32,
) -> impl Iterator<Item = Part> {
    octal.splitting().map(move |taken| Part {
        distance: size + taken,
        value,
        rank: mask.rank(value),
    })
}

/// With room for the rank of every heap that a later one can read.
fn octets_of<'a>(
    budget: &'a Budget,
    window: &Window,
    mask: &Mask,
    reach: usize,
) -> Result<Octets<'a>> {
    let latest = window.values(window.len().saturating_sub(window.width())..window.len());
    let greatest = u32::from(latest.iter().copied().fold(0, u16::max));
    let greatest_rank = (0..=greatest).map(|value| mask.rank(value)).fold(0, usize::max);
    let mut octets = Octets::new(budget, greatest_rank / RANKS_PER_OCTET + 1, reach)?;
    for distance in (1..=reach).rev() {
        // Heap 0 is no part of a split.
        let size = window.len().checked_sub(distance).filter(|&size| size > 0);
        let common = size.filter(|&size| mask.is_common(size, window.value(size)));
        octets.push(common.map(|size| mask.rank(window.value(size))));
    }
    Ok(octets)
}

/// How many of the latest heaps have each rank.
fn counts_of_ranks(window: &Window, mask: &Mask, octets: usize) -> Vec<usize> {
    let sample = (window.len() / 2).min(window.width()).min(tuning::HEAPS_IN_SAMPLE);
    let mut counts = vec![0; octets * RANKS_PER_OCTET];
    for &value in window.values(window.len() - sample..window.len()) {
        counts[mask.rank(value.into())] += 1;
    }
    counts
}

/// How many octets hold the ranks of all but a few heaps.
fn usual_octets(counts: &[usize]) -> usize {
    let few = counts.iter().sum::<usize>() / tuning::SHARE_UNUSUAL;
    let mut above = 0;
    let is_usual = |octet: &[usize]| {
        above += octet.iter().sum::<usize>();
        above > few
    };
    counts.chunks(RANKS_PER_OCTET).rposition(is_usual).map_or(1, |last| last + 1)
}
