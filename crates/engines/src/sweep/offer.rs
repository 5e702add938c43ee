//! One band of one tile: it is recalled, or else given to the quickest kernel that will do.

use fearless_simd::prelude::*;

use super::cells::Extremes;
use super::encoding::{Narrow, Wide, decode, encode};
use super::kernel::{Band, DELAY};
use super::layout::{Lanes, Layout, claim_of};
use super::sheet::{CLAIM_LANES, Form, QUARTER, Sheet};
use super::tile::{Edges, Record, Tile, Wanted};
use super::width::Width;
use super::{BAND, SIDE, one_take, thin, tuning};

/// For every step of a band. To copy these is quicker than to write them one by one.
static NO_TAKES: [Lanes; 2 * SIDE] = [Lanes::ZERO; _];

/// A band that the edges alone do not settle.
pub struct Offer {
    pub band: u64,
    /// No counter at or above this can take a value.
    pub ceiling: u16,
    pub counters: Extremes,
    /// Whether some cell can have its last miss in it, or has had that.
    pub may_saturate: bool,
}

#[derive(Clone, Copy)]
enum Kernel {
    Thin,
    OneTake,
    Narrow(Narrow),
    Wide,
}

impl Tile<'_> {
    /// Takes one band out of the edges, sweeps it, and puts it back. It gives the counters then.
    #[inline(always)]
    pub fn sweep_band<S: Simd, W: Width<S>>(
        &self,
        simd: S,
        offer: &Offer,
        edges: &mut Edges,
        record: &mut Record,
    ) -> Extremes {
        let Layout { of_rows, of_columns, of_planes, .. } = self.layout;
        let mut rows = edges.rows.take(offer.band, of_rows, &mut record.spare);
        let mut columns = edges.columns.take(offer.band, of_columns, &mut record.spare);
        let mut others = Vec::new();
        for edge in &mut edges.others {
            others.push(edge.take(offer.band, of_planes, &mut record.spare));
        }
        let counters =
            self.offer_values::<S, W>(simd, offer, [&mut rows, &mut columns], &mut others, record);
        let Record { bands, takes, spare, .. } = record;
        if self.form == Form::Claims && self.wanted == Wanted::Values {
            bands.push(offer.band);
        }
        takes.truncate(bands.len() * self.layout.diagonals());
        edges.rows.put::<S, W>(simd, offer.band, rows, of_rows, spare);
        edges.columns.put::<S, W>(simd, offer.band, columns, of_columns, spare);
        for (edge, sheet) in edges.others.iter_mut().zip(others) {
            edge.put::<S, W>(simd, offer.band, sheet, of_planes, spare);
        }
        counters
    }

    #[inline(always)]
    fn kernel(&self, offer: &Offer, others: &[Sheet]) -> Kernel {
        match self.form {
            Form::Sets(_) => Kernel::Thin,
            Form::Claims if !others.is_empty() => Kernel::Wide,
            Form::Claims if offer.ceiling == offer.counters.least + 1 => Kernel::OneTake,
            Form::Claims => offer.counters.narrow().map_or(Kernel::Wide, Kernel::Narrow),
        }
    }

    /// It notes the misses of cells that may be saturated, and adds the band's takes to the record if values are wanted.
    #[inline(always)]
    fn offer_values<S: Simd, W: Width<S>>(
        &self,
        simd: S,
        offer: &Offer,
        [rows, columns]: [&mut [Lanes]; 2],
        others: &mut [Sheet],
        record: &mut Record,
    ) -> Extremes {
        let Record { cells, takes, values, bench, recall, .. } = record;
        let least = offer.counters.least;
        let kernel = self.kernel(offer, others);
        let is_recorded = match kernel {
            Kernel::Thin => false,
            Kernel::Wide => true,
            _ => offer.may_saturate || self.wanted == Wanted::Values,
        };
        let recorded = if is_recorded { self.layout.diagonals() + DELAY } else { 0 };
        if let Kernel::Narrow(narrow) = kernel {
            encode::<S, W, _>(simd, narrow, [rows, columns], &mut bench.lines);
            let may_recur = least >= tuning::LEAST_COUNTER_OF_SCENE
                || offer.may_saturate
                || offer.ceiling - least >= tuning::LEAST_ROOM_OF_SCENE;
            if self.shortcuts && may_recur {
                let packed = cells.packed::<S, W>(simd, narrow);
                if let Some(swept) =
                    recall.find::<S, W>(simd, bench.narrow_lines(), packed, recorded)
                {
                    decode::<S, W, _>(simd, narrow, swept.lines_after(), [rows, columns]);
                    let counters = swept.replay(cells, offer.counters);
                    if offer.may_saturate {
                        cells.unpack::<S, W>(simd);
                        cells.note_misses::<S, W>(simd, &swept.takes);
                    }
                    if self.wanted == Wanted::Values {
                        takes.extend_from_slice(&swept.takes);
                    }
                    return counters;
                }
            }
        }

        let first = takes.len();
        takes.extend_from_slice(&NO_TAKES[..recorded]);
        let takes = &mut takes[first..];
        cells.unpack::<S, W>(simd);
        let diagonals = cells.diagonals_below::<S, W>(simd, offer.ceiling);
        let mut band = Band { diagonals, claims: cells.claims_mut(), rows, columns, others, bench };
        match kernel {
            Kernel::Thin => {
                let first_value = ((offer.band - self.first_band) * BAND as u64) as u32;
                thin::sweep_band::<S, W>(simd, band, least, first_value, values);
            }
            Kernel::OneTake => one_take::sweep_band::<S, W>(simd, band, claim_of(least), takes),
            Kernel::Narrow(narrow) => {
                band.bench.pad_rows(QUARTER);
                match is_recorded {
                    true => band.sweep::<S, W, _, true>(simd, narrow, takes),
                    false => band.sweep::<S, W, _, false>(simd, narrow, takes),
                }
                bench.fold_rows::<S, W, Narrow>(simd);
                decode::<S, W, _>(simd, narrow, &bench.lines, [rows, columns]);
            }
            Kernel::Wide => {
                encode::<S, W, _>(simd, Wide, [band.rows, band.columns], &mut band.bench.lines);
                band.bench.pad_rows(CLAIM_LANES);
                band.sweep::<S, W, _, true>(simd, Wide, takes);
                bench.fold_rows::<S, W, Wide>(simd);
                decode::<S, W, _>(simd, Wide, &bench.lines, [rows, columns]);
            }
        }
        if offer.may_saturate {
            cells.note_misses::<S, W>(simd, takes);
        }
        let counters = cells.counters::<S, W>(simd);
        recall.finish::<S, W>(simd, bench.narrow_lines(), cells, [offer.counters, counters], takes);
        counters
    }
}
