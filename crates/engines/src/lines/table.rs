//! The results of a pass, and how they are read.

use grundy_base::error::Result;
use grundy_planner::{Block, Context, PerHeap, Points, Region, Sink, for_each_run, page_sides};

use super::layout::Layout;
use super::{Stored, tuning};

/// The results on a box. Those of the wanted positions are known, and so are those of all that they lead to.
pub struct Table {
    pub layout: Layout,
    /// The position at the index 0.
    pub corner: PerHeap,
    pub stored: Box<dyn Stored>,
}

impl Table {
    fn index_of(&self, position: &[u64]) -> usize {
        let terms = position.iter().zip(&self.corner).zip(&self.layout.strides);
        terms.map(|((size, least), &stride)| (size - least) as usize * stride as usize).sum()
    }

    pub fn get(&self, position: &[u64]) -> u32 {
        self.stored.at(self.index_of(position))
    }

    /// Each block is some pages that follow each other along the rows.
    pub fn deliver(&self, context: &Context, wanted: &Region, sink: &dyn Sink) -> Result<()> {
        let Self { layout, stored, .. } = self;
        let mut sides = page_sides(wanted);
        sides[layout.row_heap()] *= tuning::PAGES_PER_BLOCK;
        let blocks = wanted.pages(&sides);
        let in_order = |of_heaps: &[u64]| -> Vec<_> {
            layout.order.iter().map(|&heap| of_heaps[heap]).collect()
        };
        let table_strides =
            in_order(&layout.strides.iter().map(|&stride| stride as u64).collect::<Vec<_>>());
        let deliver = |number: u64, offsets: &mut Vec<u32>| {
            let region = wanted.page(&blocks.position_at(number), &sides);
            let strides = layout.strides_of(&region);
            let first = self.index_of(&region.origin());
            offsets.resize(region.cells() as usize, 0);
            let both_strides = [&in_order(&strides)[..], &table_strides];
            for_each_run(
                &in_order(&region.sides()),
                both_strides,
                |[to, from], length, [_, step]| {
                    let cells =
                        offsets[to..][..length].chunks_mut(if step == 1 { length } else { 1 });
                    cells.enumerate().for_each(|(number, cells)| {
                        stored.read(first + from + number * step, cells)
                    });
                },
            );
            sink.block(&Block { region, strides, base: 0, offsets })
        };
        context.in_order("delivering", blocks.cells(), deliver, |_| Ok(()))
    }
}

/// A table whose wanted positions are read one at a time.
pub struct Wanted {
    pub table: Table,
    pub region: Region,
}

impl Points for Wanted {
    fn holds(&self, region: &Region) -> bool {
        self.table.layout.bounds.is_empty() && self.region.contains(region)
    }

    fn get(&self, position: &[u64]) -> Option<u64> {
        let Table { layout, corner, stored } = &self.table;
        let mut index = 0;
        for (heap, range) in self.region.0.iter().enumerate() {
            let size = Some(position[heap]).filter(|size| range.contains(size))?;
            index += (size - corner[heap]) as usize * layout.strides[heap] as usize;
        }
        let is_solved = !layout
            .bounds
            .iter()
            .any(|bound| bound.is_negative_at(position.iter().map(|&size| size as i64)));
        is_solved.then(|| stored.at(index).into())
    }

    fn greatest(&self) -> u64 {
        self.table.stored.greatest()
    }
}
