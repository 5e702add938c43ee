//! Outcomes, with a bit for each position.
//!
//! A position is won if one of its runs holds a P-position. Each line keeps the places of its first and its last
//! P-position. A run that has one of those is won, and one that lies to a side of both is not. Only a run between them
//! must be looked through, and in most games there is none, since a line has a single P-position.
//!
//! Where the P-positions are only counted, the bits are a ring that reaches as far back as the moves do.

use std::ops::Range;

use fearless_simd::Level;
use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use grundy_games::expression::Form;
use grundy_games::game::Convention;
use grundy_planner::Context;
use smallvec::SmallVec;

use super::bits::Bits;
use super::layout::Layout;
use super::segment::{Along, Present, Run, Segment, Standing};
use super::table::Stored;
use super::{Solving, Verdict, tuning};

pub struct Outcomes<'a> {
    layout: &'a Layout,
    level: Level,
    convention: Convention,
    /// How many bits the ring has, if there is one.
    ring: Option<usize>,
    /// The wanted P-positions so far, if they are counted.
    pub count: Option<u64>,
    lost: Positions,
    /// It is made when the first of those comes.
    unknown: Option<Positions>,
    /// For each strand of a segment and each of its cells, 1 if that has an option in the set at hand.
    hits: Vec<Vec<u8>>,
    charge: Charge<'a>,
}

impl<'a> Outcomes<'a> {
    pub fn new(context: &'a Context, layout: &'a Layout, ring: Option<usize>) -> Result<Self> {
        let mut charge = context.budget.charge();
        Ok(Self {
            layout,
            level: context.level,
            convention: context.convention,
            ring,
            count: None,
            lost: Positions::new(layout, ring, &mut charge)?,
            unknown: None,
            hits: Vec::new(),
            charge,
        })
    }

    pub fn into_stored(self) -> Box<dyn Stored> {
        Box::new(self.lost.bits)
    }

    pub fn bytes(layout: &Layout, ring: Option<usize>) -> f64 {
        let lines: usize = layout.directions.iter().map(|direction| direction.lines).sum();
        ring.map_or(layout.cells as f64, |bits| bits as f64) / 8.0
            + (2 * size_of::<i32>() * lines) as f64
    }
}

impl Solving for Outcomes<'_> {
    fn solve(&mut self, segment: &Segment) -> Result<Verdict> {
        let strands = segment.strands_or_whole();
        self.hits.resize_with(strands.len(), Vec::new);
        let start_with = |hits: &mut [Vec<u8>], hit: Option<Standing>| {
            for (hits, strand) in hits.iter_mut().zip(strands) {
                hits.clear();
                match hit {
                    Some(hit) => hits
                        .extend(strand.standings.iter().map(|&standing| u8::from(standing == hit))),
                    None => hits.resize(strand.standings.len(), 0),
                }
            }
        };
        if self.unknown.is_none() && strands.iter().any(|strand| strand.has_unknown) {
            self.unknown = Some(Positions::new(self.layout, self.ring, &mut self.charge)?);
        }
        let indices = segment.index(segment.cells.start)..segment.index(segment.cells.end);
        let least_kept = self.lost.bits.go_on_to(indices.clone());
        let mut least_options = strands.iter().filter_map(Segment::least_option);
        if least_kept > 0 && least_options.any(|index| index < least_kept) {
            return Ok(Verdict::TooWide);
        }
        if let Some(unknown) = &mut self.unknown {
            unknown.bits.go_on_to(indices);
            start_with(&mut self.hits, Some(Standing::Unknown));
            unknown.extend(self.layout, self.level, segment, &mut self.hits, Members::Hit);
        }
        start_with(&mut self.hits, (!self.convention.is_normal()).then_some(Standing::Ended));
        self.lost.extend(self.layout, self.level, segment, &mut self.hits, Members::Missed);
        Ok(Verdict::Solved)
    }

    fn want(&mut self, indices: Range<usize>) -> bool {
        if let Some(count) = &mut self.count {
            *count += self.lost.bits.within(indices.clone()).count() as u64;
        }
        self.unknown.as_ref().is_none_or(|unknown| unknown.bits.within(indices).next().is_none())
    }
}

/// Which cells join a set, by whether they have an option in it.
#[derive(Clone, Copy, PartialEq)]
enum Members {
    Hit,
    Missed,
}

impl Members {
    /// The first cell from this one on that may join, or else the end.
    #[inline(always)]
    fn next_in_doubt(self, strand: &Segment, hits: &[u8], cell: i64) -> i64 {
        match self {
            Self::Hit => cell,
            Self::Missed => memchr::memchr(0, &hits[strand.offset(cell)..])
                .map_or(strand.cells.end, |distance| cell + distance as i64),
        }
    }
}

/// How far one strand has been gone through.
struct Walk<'a, I: Iterator<Item = &'a Run>> {
    strand: &'a Segment,
    hits: &'a mut [u8],
    /// Of the runs that were not tried for all cells at once.
    present: Present<'a, Run, I>,
    same_runs_until: i64,
    cell: i64,
}

/// A set of positions that grows in the order of the table.
struct Positions {
    bits: Bits,
    /// For each direction.
    ends: Vec<Ends>,
}

/// The places of the first member and of the last on each line. With none, the first is after the last.
struct Ends {
    firsts: Vec<i32>,
    lasts: Vec<i32>,
}

impl Positions {
    fn new(layout: &Layout, ring: Option<usize>, charge: &mut Charge) -> Result<Self> {
        charge.add(Outcomes::bytes(layout, ring) as usize)?;
        let ends =
            |lines: usize| Ends { firsts: vec![i32::MAX; lines], lasts: vec![i32::MIN; lines] };
        Ok(Self {
            bits: ring.map_or_else(|| Bits::new(layout.cells as usize), Bits::ring),
            ends: layout.directions.iter().map(|direction| ends(direction.lines)).collect(),
        })
    }

    /// Goes on through a segment. A cell that has a hit to start with keeps it.
    ///
    /// The runs that lie wholly before the segment are tried for all their cells at once. The others are tried a cell
    /// at a time, and only as far as the first hit. The strands take turns, so that the cells come in order.
    fn extend(
        &mut self,
        layout: &Layout,
        level: Level,
        segment: &Segment,
        hits: &mut [Vec<u8>],
        members: Members,
    ) {
        let start = segment.index(segment.cells.start);
        let mut walks: SmallVec<[_; 2]> = SmallVec::new();
        for (strand, hits) in segment.strands_or_whole().iter().zip(hits) {
            let is_open = |run: &&Run| {
                let is_before = run.greatest(|cell| run.last_index(cell)) < start;
                !(is_before && self.mark_at_once(level, strand, run, hits))
            };
            let open: SmallVec<[_; 16]> = strand.runs.iter().filter(is_open).collect();
            let present = Present::new(open.into_iter(), |run| &run.cells);
            let cell = members.next_in_doubt(strand, hits, strand.cells.start);
            walks.push(Walk { strand, hits, present, same_runs_until: cell, cell });
        }
        loop {
            let unfinished = walks.iter_mut().filter(|walk| walk.cell < walk.strand.cells.end);
            let Some(walk) = unfinished.min_by_key(|walk| walk.strand.index(walk.cell)) else {
                return;
            };
            let Walk { strand, cell, .. } = *walk;
            if cell >= walk.same_runs_until {
                walk.same_runs_until = walk.present.go_to(cell);
            }
            let is_hit = walk.hits[strand.offset(cell)] == 1
                || walk.present.items.iter().any(|run| self.is_hit(strand, run, cell, walk.hits))
                || strand.lone_options(cell).any(|index| self.bits.has(index));
            if is_hit == (members == Members::Hit) {
                self.insert(layout, segment, (strand.index(cell) - segment.row_start) as i64);
            }
            walk.cell = members.next_in_doubt(strand, walk.hits, cell + 1);
        }
    }

    fn insert(&mut self, layout: &Layout, segment: &Segment, cell: i64) {
        self.bits.insert(segment.index(cell));
        let row_heap = layout.row_heap();
        let size_of =
            |heap: usize| if heap == row_heap { cell } else { segment.origin[heap] as i64 };
        for (direction, ends) in layout.directions.iter().zip(&mut self.ends) {
            let (line, place) = direction.locate(size_of);
            ends.firsts[line as usize] = ends.firsts[line as usize].min(place as i32);
            ends.lasts[line as usize] = place as i32;
        }
    }

    /// Whether the run holds a member at this cell. It marks the later cells that are sure to reach the same one.
    #[inline(always)]
    fn is_hit(&self, segment: &Segment, run: &Run, cell: i64, hits: &mut [u8]) -> bool {
        let look_through = || run.indices(cell).rev().any(|index| self.bits.has(index));
        let Some(Along { direction, line, place }) = run.along else { return look_through() };
        let ends = &self.ends[direction];
        let first = i64::from(ends.firsts[line.at(cell) as usize]);
        let last = i64::from(ends.lasts[line.at(cell) as usize]);
        let places = place.at(cell)..place.at(cell) + run.count.at(cell);
        let Some(member) = [last, first].into_iter().find(|member| places.contains(member)) else {
            return first < places.start && places.end <= last && look_through();
        };
        if line.per_cell == 0 {
            let room_below =
                Form { start: member - place.start, per_cell: -place.per_cell, per_turn: 0 };
            let room_above = Form {
                start: place.start + run.count.start - 1 - member,
                per_cell: place.per_cell + run.count.per_cell,
                per_turn: 0,
            };
            let cells = room_above.natural_within(room_below.natural_within(cell..run.cells.end));
            hits[segment.offset(cells.start)..segment.offset(cells.end)].fill(1);
        }
        true
    }

    /// For a run that lies before the segment. It marks the cells at which that holds a member, where that is quick. Says whether it has found them all.
    fn mark_at_once(&self, level: Level, segment: &Segment, run: &Run, hits: &mut [u8]) -> bool {
        let first_cell = run.cells.start;
        let hits = &mut hits[segment.offset(first_cell)..segment.offset(run.cells.end)];
        if hits.len() < tuning::CELLS_WORTH_VECTORS {
            return false;
        }
        let Some(along) = run.along else {
            let stride = run.index.per_cell;
            let is_shift = (stride == 1 || stride == segment.stride)
                && run.count.as_number().is_some_and(|count| count < tuning::LONG_RUN);
            let stride = stride as usize;
            for first in run.indices(first_cell).take_while(|_| is_shift) {
                let members = self.bits.within(first..first + (hits.len() - 1) * stride + 1);
                let distances = members.map(|index| index - first);
                match stride {
                    1 => distances.for_each(|distance| hits[distance] = 1),
                    _ => distances.for_each(|distance| {
                        hits[distance / stride] |= u8::from(distance % stride == 0)
                    }),
                }
            }
            return is_shift;
        };
        let Ends { firsts, lasts } = &self.ends[along.direction];
        let line = along.line.at(first_cell) as usize;
        vectorised(
            level,
            #[inline(always)]
            || match along.line.per_cell {
                0 => mark_by_ends(
                    run,
                    along,
                    hits,
                    (0..).map(|_: usize| (firsts[line], lasts[line])),
                ),
                1 => {
                    let ends = firsts[line..].iter().copied().zip(lasts[line..].iter().copied());
                    mark_by_ends(run, along, hits, ends)
                }
                by => {
                    let line_of =
                        |cell: usize| line.wrapping_add_signed(cell as isize * by as isize);
                    let lines = (0..hits.len()).map(line_of);
                    mark_by_ends(run, along, hits, lines.map(|line| (firsts[line], lasts[line])))
                }
            },
        )
    }
}

/// `ends` has those of each cell's line. Says whether no run lay between them.
#[inline(always)]
fn mark_by_ends(
    run: &Run,
    along: Along,
    hits: &mut [u8],
    ends: impl Iterator<Item = (i32, i32)>,
) -> bool {
    let mut low = along.place.at(run.cells.start) as i32;
    let mut count = run.count.at(run.cells.start) as i32;
    let mut is_any_between = false;
    for (hit, (first, last)) in hits.iter_mut().zip(ends) {
        let end = low.wrapping_add(count);
        *hit |= u8::from((low <= first) & (first < end) | (low <= last) & (last < end));
        is_any_between |= (first < low) & (end <= last);
        low = low.wrapping_add(along.place.per_cell as i32);
        count = count.wrapping_add(run.count.per_cell as i32);
    }
    !is_any_between
}
