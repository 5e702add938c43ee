//! Hands a finished tile to a sink, in the caller's heaps, and its mirror image too.

use fearless_simd::Simd;
use smallvec::smallvec;

use super::layers::Layers;
use super::layout::load;
use super::tile::{Record, Tile};
use super::{BAND, MAX_HEIGHT, SIDE, Sweep};
use crate::engine::{Block, Context, PerHeap, Region, Sink};
use crate::error::{Error, Result};
use crate::theory::same_length_threshold;

pub struct Outlet<'a> {
    /// It says which cells are wanted.
    pub sweep: &'a Sweep,
    pub sink: &'a dyn Sink,
}

/// A tile's cells in every wanted layer, and the strides of one of its layers.
pub struct Image {
    region: Region,
    strides: PerHeap,
}

pub fn overflow() -> Error {
    Error::too_large(format!(
        "a threshold here is at least {MAX_HEIGHT}, which is as far as the sweep counts"
    ))
}

impl Outlet<'_> {
    /// Of a tile and, with `mirrored`, its mirror image, those that hold a wanted cell.
    pub fn images(
        &self,
        plane: &[u64],
        [row, column]: [u64; 2],
        rows: usize,
        mirrored: bool,
    ) -> Vec<Image> {
        let Sweep { wanted, row_heap, column_heap, plane_heaps, .. } = self.sweep;
        let orientations = [(*row_heap, *column_heap), (*column_heap, *row_heap)];
        let image = |&(row_heap, column_heap): &(usize, usize)| {
            let mut image = Image { region: wanted.clone(), strides: smallvec![0; wanted.0.len()] };
            (image.region.0[row_heap], image.strides[row_heap]) =
                (row..row + rows as u64, SIDE as u64);
            (image.region.0[column_heap], image.strides[column_heap]) =
                (column..column + SIDE as u64, 1);
            plane_heaps
                .iter()
                .zip(plane)
                .for_each(|(&heap, &size)| image.region.0[heap] = size..size + 1);
            image.region.intersection(wanted).map(|_| image)
        };
        orientations[..1 + usize::from(mirrored)].iter().filter_map(image).collect()
    }

    #[inline(always)]
    pub fn emit<S: Simd>(
        &self,
        simd: S,
        tile: &Tile,
        record: &Record,
        images: &[Image],
        layers: &mut Layers,
    ) -> Result<()> {
        let Some(auxiliary) = self.sweep.auxiliary else {
            if record.unsaturated == MAX_HEIGHT {
                return Err(overflow());
            }
            let offsets: Vec<u32> = tile
                .layout
                .by_cell(&record.cells.thresholds)
                .map(|stored| load(stored).into())
                .collect();
            return images.iter().try_for_each(|Image { region, strides }| {
                self.send(&Block {
                    region: region.clone(),
                    strides: strides.clone(),
                    base: 0,
                    offsets: &offsets,
                })
            });
        };
        let wanted = self.sweep.wanted.0[auxiliary].clone();
        let unsaturated = u64::from(record.unsaturated);
        if unsaturated < wanted.end {
            if record.unsaturated == tile.height {
                return Err(overflow());
            }
            for mut region in
                images.iter().filter_map(|image| image.region.intersection(&self.sweep.wanted))
            {
                region.0[auxiliary].start = wanted.start.max(unsaturated);
                self.sink.saturated(&region);
            }
        }
        if unsaturated <= wanted.start {
            return Ok(());
        }
        let base = tile.first_band * BAND as u64;
        layers.decode(simd, tile, record, record.unsaturated.into(), &mut |finished| {
            images.iter().try_for_each(|Image { region, strides }| {
                let mut block = Block {
                    region: region.clone(),
                    strides: strides.clone(),
                    base,
                    offsets: finished.offsets,
                };
                (block.region.0[auxiliary], block.strides[auxiliary]) =
                    (finished.layers.clone(), finished.stride as u64);
                self.send(&block)
            })
        })
    }

    /// The thresholds past the rows that were swept, by threshold-same-length.
    pub fn emit_same_length(&self, context: &Context) -> Result<()> {
        let Sweep { wanted, rows: top_bit, row_heap, .. } = self.sweep;
        let block = Region(smallvec![*top_bit..2 * top_bit; 2]);
        let has_more_rows = wanted.0[*row_heap].end > *top_bit;
        let Some(block) = block.intersection(wanted).filter(|_| has_more_rows) else {
            return Ok(());
        };
        let (sides, mut offsets) = (self.sweep.layer_sides(), Vec::new());
        block.pages(&sides).try_for_each(|page| {
            let page = block.page(page, &sides);
            let (rows, columns) = (page.0[0].clone(), page.0[1].clone());
            let threshold =
                |b: u64, c: u64| same_length_threshold(*top_bit, b - top_bit, c - top_bit);
            let base = threshold(rows.end - 1, columns.end - 1);
            offsets.clear();
            rows.for_each(|b| {
                offsets.extend(columns.clone().map(|c| (threshold(b, c) - base) as u32))
            });
            context.report("sweeping", Some(1.0))?;
            self.sink.block(&Block {
                strides: page.strides(),
                region: page,
                base,
                offsets: &offsets,
            })
        })
    }

    fn send(&self, block: &Block) -> Result<()> {
        block.clipped(&self.sweep.wanted).map_or(Ok(()), |block| self.sink.block(&block))
    }
}
