//! Hands a finished tile to a sink, in the caller's heaps, and its mirror image too.

use fearless_simd::Simd;
use smallvec::smallvec;

use super::layers::Layers;
use super::layout::load;
use super::tile::{Record, Tile};
use super::{BAND, Coverage, MAX_HEIGHT, SIDE, Sweep};
use crate::engine::{Block, Context, PerHeap, Region, Sink};
use crate::error::{Error, Result};
use crate::theory::same_length_threshold;

pub struct Outlet<'a> {
    /// It says which cells are wanted.
    pub sweep: &'a Sweep,
    pub sink: &'a dyn Sink,
}

/// A tile, or its mirror image, in the caller's heaps: its cells in every wanted layer, and the strides of a layer.
pub struct Image {
    region: Region,
    strides: PerHeap,
}

impl Image {
    fn block<'a>(&self, base: u64, offsets: &'a [u32]) -> Block<'a> {
        Block { region: self.region.clone(), strides: self.strides.clone(), base, offsets }
    }
}

/// The thresholds of a tile that has been swept, row by row.
pub fn thresholds<'a>(tile: &'a Tile, record: &'a Record) -> Result<impl Iterator<Item = u16>> {
    if record.unsaturated == MAX_HEIGHT {
        return Err(overflow());
    }
    Ok(tile.layout.by_cell(&record.cells.thresholds).map(load))
}

pub fn overflow() -> Error {
    Error::too_large(format!(
        "a threshold here is at least {MAX_HEIGHT}, which is as far as the sweep counts"
    ))
}

impl Outlet<'_> {
    /// Those of a tile's images that hold a wanted cell. They are the tile, and its mirror image if that is not swept.
    pub fn images(
        &self,
        plane: &[u64],
        [row, column]: [u64; 2],
        rows: usize,
        coverage: Coverage,
    ) -> Vec<Image> {
        let Sweep { wanted, row_heap, column_heap, plane_heaps, .. } = self.sweep;
        let image = |(row_heap, column_heap): (usize, usize)| {
            let mut region = wanted.clone();
            region.0[row_heap] = row..row + rows as u64;
            region.0[column_heap] = column..column + SIDE as u64;
            for (&heap, &size) in plane_heaps.iter().zip(plane) {
                region.0[heap] = size..size + 1;
            }
            region.intersection(wanted)?;
            let mut strides: PerHeap = smallvec![0; wanted.0.len()];
            strides[row_heap] = SIDE as u64;
            strides[column_heap] = 1;
            Some(Image { region, strides })
        };
        let has_mirror_image = coverage == Coverage::Triangle && row != column;
        let mirrored = has_mirror_image.then_some((*column_heap, *row_heap));
        [(*row_heap, *column_heap)].into_iter().chain(mirrored).filter_map(image).collect()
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
            return self.emit_thresholds(tile, record, images);
        };
        let wanted = self.sweep.wanted.0[auxiliary].clone();
        let unsaturated = u64::from(record.unsaturated);
        if unsaturated < wanted.end {
            if record.unsaturated == tile.height {
                return Err(overflow());
            }
            for image in images {
                let region = image.region.intersection(&self.sweep.wanted);
                let mut region = region.expect("an image holds a wanted cell");
                region.0[auxiliary].start = wanted.start.max(unsaturated);
                self.sink.saturated(&region);
            }
        }
        if unsaturated <= wanted.start {
            return Ok(());
        }
        let base = tile.first_band * BAND as u64;
        layers.decode(simd, tile, record, record.unsaturated.into(), &mut |finished| {
            images.iter().try_for_each(|image| {
                let mut block = image.block(base, finished.offsets);
                block.region.0[auxiliary] = finished.layers.clone();
                block.strides[auxiliary] = finished.stride as u64;
                self.send(&block)
            })
        })
    }

    fn emit_thresholds(&self, tile: &Tile, record: &Record, images: &[Image]) -> Result<()> {
        let offsets: Vec<u32> = thresholds(tile, record)?.map(u32::from).collect();
        images.iter().try_for_each(|image| self.send(&image.block(0, &offsets)))
    }

    /// The thresholds past the rows that were swept, by threshold-same-length.
    pub fn emit_same_length(&self, context: &Context) -> Result<()> {
        let Sweep { wanted, rows: top_bit, row_heap, .. } = self.sweep;
        let block = Region(smallvec![*top_bit..2 * top_bit; 2]);
        let has_more_rows = wanted.0[*row_heap].end > *top_bit;
        let Some(block) = block.intersection(wanted).filter(|_| has_more_rows) else {
            return Ok(());
        };
        let sides = self.sweep.layer_sides();
        let mut offsets = Vec::new();
        block.pages(&sides).try_for_each(|page| {
            let page = block.page(page, &sides);
            let rows = page.0[0].clone();
            let columns = page.0[1].clone();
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
