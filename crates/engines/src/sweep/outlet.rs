//! Hands a finished tile to a sink, in the caller's heaps, and its mirror image too.

use fearless_simd::Simd;
use grundy_base::error::{Error, Result};
use grundy_planner::{Block, Context, PerHeap, Region, Sink};
use grundy_theory::{END_OF_SWAPS, is_swapped_in_misere, same_length_threshold};
use smallvec::{SmallVec, smallvec};

use super::layers::Layers;
use super::layout::{counter_of, unskew};
use super::tile::{Record, Tile};
use super::width::{Native, lanes};
use super::{BAND, Coverage, MAX_HEIGHT, SIDE, Sweep};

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

/// Fills `cells` with the thresholds of a tile that has been swept, row by row.
#[inline(always)]
pub fn read_thresholds<S: Simd>(
    simd: S,
    record: &Record,
    cells: &mut [u32; SIDE * SIDE],
) -> Result<()> {
    if record.unsaturated == MAX_HEIGHT {
        return Err(overflow());
    }
    unskew(&record.cells.thresholds, lanes(simd), cells);
    cells.iter_mut().for_each(|cell| *cell = counter_of(*cell).into());
    Ok(())
}

/// Whether a region has a position that may be swapped.
fn meets_swaps(region: &Region) -> bool {
    region.0.iter().all(|range| range.start < END_OF_SWAPS)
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
        record: &mut Record,
        images: &[Image],
        layers: &mut Layers,
    ) -> Result<()> {
        let Some(auxiliary) = self.sweep.auxiliary else {
            let mut thresholds = [0; SIDE * SIDE];
            read_thresholds(simd, record, &mut thresholds)?;
            return self.send(images.iter().map(|image| image.block(0, &thresholds)));
        };
        let wanted = self.sweep.wanted.0[auxiliary].clone();
        if record.unsaturated == tile.height && u64::from(tile.height) < wanted.end {
            return Err(overflow());
        }
        // A swapped value is not the depth, so its layer is spelt out even if that is saturated.
        let has_swaps = !self.sweep.convention.is_normal() && meets_swaps(&images[0].region);
        let swapped_layers = if has_swaps { END_OF_SWAPS.min(wanted.end) } else { 0 };
        let end = u64::from(record.unsaturated).max(swapped_layers);
        if end < wanted.end {
            for image in images {
                let region = image.region.intersection(&self.sweep.wanted);
                let mut region = region.expect("an image holds a wanted cell");
                region.0[auxiliary].start = wanted.start.max(end);
                self.sink.saturated(&region)?;
            }
        }
        if end <= wanted.start {
            return Ok(());
        }
        let base = tile.first_band * BAND as u64;
        layers.decode::<S, Native>(simd, tile, record, end as u32, &mut |finished| {
            let mut blocks = images.iter().map(|image| {
                let mut block = image.block(base, finished.offsets);
                block.region.0[auxiliary] = finished.layers.clone();
                block.strides[auxiliary] = finished.stride as u64;
                block
            });
            if has_swaps {
                return blocks.try_for_each(|block| self.send_swapped(block, auxiliary));
            }
            self.send(blocks)
        })
    }

    /// The thresholds past the rows that were swept, by threshold-same-length.
    pub fn emit_same_length(&self, context: &Context) -> Result<()> {
        let Sweep { wanted, rows: top_bit, row_heap, column_heap, .. } = self.sweep;
        if wanted.0[*row_heap].end <= *top_bit {
            return Ok(());
        }
        let starts = |heap: usize| (*top_bit..wanted.0[heap].end).step_by(SIDE);
        // It goes by the greater heap alone, so it is the lesser of those of (b, b) and (c, c).
        let of_twins = |size: u64| same_length_threshold(*top_bit, size - top_bit, size - top_bit);
        let send_row = |number: u64, _: &mut ()| {
            let row = top_bit + number * SIDE as u64;
            for column in starts(*column_heap).skip(number as usize) {
                let images = self.images(&[], [row, column], SIDE, Coverage::Triangle);
                let base = of_twins(column + SIDE as u64 - 1);
                let offset = |size: u64| (of_twins(size) - base) as i32;
                let of_columns: [_; SIDE] = std::array::from_fn(|x| offset(column + x as u64));
                let offsets: [_; SIDE] = std::array::from_fn(|y| {
                    let of_row = offset(row + y as u64);
                    of_columns.map(|of_column| of_row.min(of_column) as u32)
                });
                self.send(images.iter().map(|image| image.block(base, offsets.as_flattened())))?;
            }
            Ok(())
        };
        context.in_order("delivering", starts(*row_heap).count() as u64, send_row, |_| Ok(()))
    }

    /// Sends the wanted parts of a tile's images.
    fn send<'b>(&self, images: impl Iterator<Item = Block<'b>>) -> Result<()> {
        let is_whole = |block: &Block| self.sweep.wanted.contains(&block.region);
        let images: SmallVec<[_; 2]> = images.collect();
        if let [block, mirror_image] = &images[..]
            && images.iter().all(is_whole)
        {
            return self.sink.mirrored(block, mirror_image);
        }
        let mut wanted = images.iter().filter_map(|block| block.clipped(&self.sweep.wanted));
        wanted.try_for_each(|block| self.sink.block(&block))
    }

    /// Sends a block of the first tile of a plane, whose base is 0, with the values that it has in misère play.
    fn send_swapped(&self, block: Block, auxiliary: usize) -> Result<()> {
        let mut offsets = block.offsets.to_vec();
        let corner = Region::from_sides(&vec![END_OF_SWAPS; block.region.0.len()]);
        if let Some(corner) = corner.intersection(&block.region) {
            corner.try_for_each(|position| {
                if is_swapped_in_misere(position, auxiliary) {
                    offsets[block.region.number_of(position, &block.strides) as usize] ^= 1;
                }
                Ok::<_, Error>(())
            })?;
        }
        self.send([Block { offsets: &offsets, ..block }].into_iter())
    }
}
