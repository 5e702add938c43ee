//! One tile, through every band of values: its edges in, its edges and its record out.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use grundy_base::dispatch;

use super::cells::{Cells, Extremes};
use super::edge::Edge;
use super::kernel::Bench;
use super::layout::{Lanes, Layout};
use super::offer::Offer;
use super::recall::Recall;
use super::sheet::{Form, SpareSheets};
use super::tuning::SCENES_PER_SPARE_SHEET;
use super::width::{Native, Width};
use super::{BAND, SIDE};

pub struct Tile<'a> {
    pub layout: &'a Layout,
    /// The sum of the Nim heaps at the first cell.
    pub corner: u64,
    /// No cell has a value below this band.
    pub first_band: u64,
    /// Counters stop here.
    pub height: u16,
    /// Whether to pass over the bands that are not in doubt.
    pub shortcuts: bool,
    pub form: Form,
    pub wanted: Wanted,
}

/// What is to be recorded of a tile, beside its edges.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Nothing,
    Thresholds,
    Values,
}

pub struct Edges<'e, 'a> {
    pub rows: &'e mut Edge<'a>,
    pub columns: &'e mut Edge<'a>,
    pub others: Vec<&'e mut Edge<'a>>,
}

impl Edges<'_, '_> {
    /// No counter at or above this can take a value of the band. It stops looking once that includes the `least`.
    #[inline(always)]
    fn ceiling(&self, band: u64, least: u16) -> u16 {
        // The edge of the columns is the likelier to be in the cache.
        let of_columns = self.columns.greatest(band);
        if of_columns <= least {
            return of_columns;
        }
        let sides = self.rows.greatest(band).min(of_columns);
        self.others.iter().fold(sides, |ceiling, edge| ceiling.min(edge.greatest(band)))
    }
}

/// What became of a tile. It is used again for the next, to keep its buffers.
pub struct Record {
    pub cells: Cells,
    /// Every cell is saturated from this auxiliary heap on. If it is the height, nothing is known.
    pub unsaturated: u16,
    /// The bands that were swept, if values are wanted.
    pub bands: Vec<u64>,
    /// For each of those bands and each diagonal, a bit for each value that a cell took.
    pub takes: Vec<Lanes>,
    /// In a thin box, the values instead, for each layer and each diagonal.
    pub values: Vec<Lanes>,
    /// The first band in which every cell is saturated or at the height.
    pub end_band: u64,
    /// The most that two counters ever differed by, between bands.
    pub spread: u16,
    pub bench: Bench,
    pub spare: SpareSheets,
    pub recall: Recall,
}

impl Record {
    /// It recalls at most this many scenes, which must be a power of two.
    pub fn new(scenes: usize) -> Self {
        Self {
            cells: Cells::default(),
            unsaturated: 0,
            bands: Vec::new(),
            takes: Vec::new(),
            values: Vec::new(),
            end_band: 0,
            spread: 0,
            bench: Bench::default(),
            spare: SpareSheets::with_room_for(scenes / SCENES_PER_SPARE_SHEET),
            recall: Recall::new(scenes),
        }
    }

    /// What it holds beyond one tile's own buffers.
    pub fn bytes(&self) -> usize {
        self.recall.bytes() + self.spare.bytes()
    }
}

impl Tile<'_> {
    /// [`sweep`](Self::sweep) at one level of vectors. Its callers share this one copy of the kernels.
    #[inline(never)]
    pub fn sweep_at(&self, level: Level, edges: &mut Edges, record: &mut Record) {
        dispatch!(level, simd => self.sweep::<_, Native>(simd, edges, record));
    }

    /// Takes the tile through the bands, from its first until every cell is saturated or at the height.
    ///
    /// Most bands need no kernel. If the least counter has reached the [ceiling](Edges::ceiling), every cell misses
    /// every value, and neither a counter nor an edge changes.
    ///
    /// A cell is saturated once the value on offer has reached the depth of its next position. Each miss brings that
    /// 1 nearer, and a take does not, so the misses need no noting until some cell is within a band of it. Once
    /// every cell is saturated, each takes all further values. The edges then follow a formula, and the loop ends.
    #[inline(always)]
    fn sweep<S: Simd, W: Width<S>>(&self, simd: S, edges: &mut Edges, record: &mut Record) {
        self.start(record);
        let mut counters = Extremes { least: 0, greatest: 0 };
        let mut depths = None;
        let mut has_unnoted_miss = true;
        let mut band = self.first_band;
        while counters.least < self.height {
            let first_value = band * BAND as u64;
            let is_within = |end: u64, depth: u16| self.corner + u64::from(depth) <= end;
            let mut may_saturate = is_within(first_value + BAND as u64, counters.least);
            if may_saturate {
                record.cells.unpack::<S, W>(simd);
                let Extremes { least, greatest } = match depths {
                    Some(depths) => depths,
                    None => *depths.insert(record.cells.depths::<S, W>(simd, self.layout)),
                };
                if self.shortcuts && is_within(first_value, greatest) {
                    break;
                }
                may_saturate = is_within(first_value + BAND as u64, least);
            }
            let ceiling =
                if self.shortcuts { edges.ceiling(band, counters.least) } else { u16::MAX };
            if ceiling <= counters.least {
                has_unnoted_miss = true;
            } else {
                let notes_misses = self.form == Form::Claims && self.wanted != Wanted::Nothing;
                let offer =
                    Offer { band, ceiling, counters, may_saturate: may_saturate && notes_misses };
                if has_unnoted_miss && offer.may_saturate {
                    record.cells.note_missed_band();
                }
                counters = self.sweep_band::<S, W>(simd, &offer, edges, record);
                // To take a band for missed only overstates the thresholds.
                has_unnoted_miss = !offer.may_saturate;
                depths = None;
                record.spread = record.spread.max(counters.greatest - counters.least);
            }
            band += 1;
        }
        record.cells.unpack::<S, W>(simd);
        record.end_band = band;
        record.unsaturated = self.height;
        if counters.least < self.height {
            if has_unnoted_miss {
                record.cells.note_missed_band();
            }
            record.unsaturated = record.cells.greatest_threshold::<S, W>(simd);
            edges.rows.saturate(band, self.corner + SIDE as u64 - 1, &mut record.spare);
            edges.columns.saturate(
                band,
                self.corner + self.layout.rows as u64 - 1,
                &mut record.spare,
            );
            edges
                .others
                .iter_mut()
                .for_each(|edge| edge.saturate(band, self.corner, &mut record.spare));
        }
    }

    /// Empties the record, and sets every counter to 0.
    #[inline(always)]
    fn start(&self, record: &mut Record) {
        record.cells.start(self.layout);
        record.bands.clear();
        record.takes.clear();
        record.spread = 0;
        if let Form::Sets(layers) = self.form {
            record.values.resize(self.layout.diagonals() * usize::from(layers), Lanes::ZERO);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::*;
    use itertools::iproduct;

    use super::super::layers::Layers;
    use super::*;
    use grundy_base::budget::Budget;

    macro_rules! width {
        ($name:ident: $raw:ident, $bytes:ident, $halves:ident, $words:ident, $signed:ident, $floats:ident) => {
            struct $name;

            impl<S: Simd> Width<S> for $name {
                type Raw = $raw<S>;
                type Bytes = $bytes<S>;
                type Halves = $halves<S>;
                type Words = $words<S>;
                type Signed = $signed<S>;
                type Floats = $floats<S>;
            }
        };
    }
    width!(Bits128: u8x16, i8x16, u16x8, u32x4, i32x4, f32x4);
    width!(Bits256: u8x32, i8x32, u16x16, u32x8, i32x8, f32x8);
    width!(Bits512: u8x64, i8x64, u16x32, u32x16, i32x16, f32x16);

    const HEIGHT: u16 = 5;
    const ROWS: usize = SIDE + 7;

    /// Sweeps the tiles (0, 0), (0, 1) and, by symmetry, (1, 1) of one or two planes with vectors of width `W`,
    /// and gives each cell's heaps and value.
    fn sweep_corner<S: Simd, W: Width<S>>(
        simd: S,
        form: Form,
        planes: usize,
    ) -> Vec<([u64; 4], u64)> {
        let budget = Budget::new(None);
        let open = || Edge::open(&budget, HEIGHT, 0);
        let mut rows = [open(), open()];
        let mut columns = [[open(), open()], [open(), open()]];
        let mut cells = Vec::new();
        for (row, column) in [(0, 0), (0, 1), (1, 1)] {
            let layout = Layout::new(SIDE.min(ROWS - row * SIDE), W::LANES, form);
            let mut across = open();
            for plane in 0..planes {
                let rows = &mut rows[plane];
                let columns = &mut columns[column][plane];
                if row == 1 {
                    rows.mirror(columns, &layout, &mut SpareSheets::default());
                }
                let corner = ((row + column) * SIDE + plane) as u64;
                let first_band = (row ^ column) as u64;
                let tile = Tile {
                    layout: &layout,
                    corner,
                    first_band,
                    height: HEIGHT,
                    shortcuts: true,
                    form,
                    wanted: Wanted::Values,
                };
                let mut record = Record::new(1);
                let others = if planes > 1 { vec![&mut across] } else { Vec::new() };
                tile.sweep::<S, W>(simd, &mut Edges { rows, columns, others }, &mut record);
                let decoded = Layers::default().decode::<S, W>(
                    simd,
                    &tile,
                    &mut record,
                    HEIGHT.into(),
                    &mut |finished| {
                        for (a, layer) in
                            finished.layers.zip(finished.offsets.chunks(finished.stride))
                        {
                            for (cell, &offset) in layer[..layout.rows * SIDE].iter().enumerate() {
                                let [b, c] =
                                    [row * SIDE + cell / SIDE, column * SIDE + cell % SIDE]
                                        .map(|size| size as u64);
                                cells.push((
                                    [a, plane as u64, b, c],
                                    first_band * BAND as u64 + u64::from(offset),
                                ));
                            }
                        }
                        Ok(())
                    },
                );
                decoded.unwrap();
            }
        }
        cells
    }

    fn with_every_lane_count<S: Simd>(simd: S, form: Form, planes: usize) -> Vec<([u64; 4], u64)> {
        let runs = [
            sweep_corner::<S, Bits128>(simd, form, planes),
            sweep_corner::<S, Bits256>(simd, form, planes),
            sweep_corner::<S, Bits512>(simd, form, planes),
        ];
        runs.concat()
    }

    const SIDES: [usize; 4] = [HEIGHT as usize, 2, ROWS, 2 * SIDE];

    fn number_of(position: [usize; 4]) -> usize {
        position.iter().zip(SIDES).fold(0, |number, (size, side)| number * side + size)
    }

    /// The mex of the options, which lower the first heap, one of the others, or both.
    fn by_definition() -> Vec<u64> {
        let mut values: Vec<u64> = Vec::new();
        for (a, plane, b, c) in iproduct!(0..SIDES[0], 0..SIDES[1], 0..SIDES[2], 0..SIDES[3]) {
            let position = [a, plane, b, c];
            let mut is_reached = vec![false; a + plane + b + c + 1];
            for (lower_a, heap) in iproduct!(0..=a, 1..4) {
                for size in 0..=position[heap] {
                    let mut option = [lower_a, plane, b, c];
                    option[heap] = size;
                    if option != position {
                        is_reached[values[number_of(option)] as usize] = true;
                    }
                }
            }
            values.push(is_reached.iter().position(|is_reached| !is_reached).unwrap() as u64);
        }
        values
    }

    /// A processor without AVX-512 still runs its kernels here, on several narrower vectors.
    #[test]
    fn every_lane_count_agrees_with_the_definition() {
        let values = by_definition();
        // These take the thin kernel, the narrow one and the wide one.
        for (form, planes) in [(Form::Sets(HEIGHT), 1), (Form::Claims, 1), (Form::Claims, 2)] {
            // A dispatch would compile all three for every level, and run one.
            #[cfg(target_arch = "x86_64")]
            let runs = with_every_lane_count(Level::baseline().as_sse2().unwrap(), form, planes);
            #[cfg(not(target_arch = "x86_64"))]
            let runs = fearless_simd::dispatch!(Level::baseline(), simd => with_every_lane_count(simd, form, planes));
            assert_eq!(runs.len(), 3 * usize::from(HEIGHT) * planes * (ROWS + SIDE) * SIDE);
            for (position, value) in runs {
                assert_eq!(
                    values[number_of(position.map(|size| size as usize))],
                    value,
                    "at {position:?}"
                );
            }
        }
    }
}
