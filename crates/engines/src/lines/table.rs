//! The results of a pass, and how they are read.

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_planner::table::{Kept, PageWriter, Whole};
use grundy_planner::{Block, Context, PerHeap, Points, Region, Sink, for_each_run, page_sides};

use super::layout::Layout;
use super::tuning;

/// A result for each index of a layout.
pub trait Stored: Send + Sync {
    /// Overwrites all of `cells`.
    fn read(&self, view: &View, cells: &mut [u32]);

    fn at(&self, index: usize) -> u32;

    fn greatest_in(&self, view: &View) -> u32;

    /// No result can be greater.
    fn bound(&self) -> u64;

    fn bytes(&self) -> usize;
}

/// A box of the table, and where its cells go. Its heaps are in the table's order, so that the table is read along its rows.
pub struct View {
    first: usize,
    sides: PerHeap,
    /// In the reader's cells, and in the table.
    strides: [PerHeap; 2],
}

impl View {
    /// As [`for_each_run`], with places among the reader's cells and indices of the table.
    #[inline(always)]
    pub fn for_each_run(&self, mut visit: impl FnMut([usize; 2], usize, [usize; 2])) {
        let [of_cells, of_table] = &self.strides;
        for_each_run(&self.sides, [of_cells, of_table], |[to, from], length, steps| {
            visit([to, self.first + from], length, steps)
        });
    }
}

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

    /// For cells that have these strides.
    fn view(&self, region: &Region, strides: &[u64]) -> View {
        let Layout { order, strides: of_table, .. } = &self.layout;
        let in_order = |of_heaps: &[u64]| order.iter().map(|&heap| of_heaps[heap]).collect();
        View {
            first: self.index_of(&region.origin()),
            sides: in_order(&region.sides()),
            strides: [in_order(strides), order.iter().map(|&heap| of_table[heap] as u64).collect()],
        }
    }

    /// Each block is some pages that follow each other along the rows.
    pub fn deliver(&self, context: &Context, wanted: &Region, sink: &dyn Sink) -> Result<()> {
        let mut sides = page_sides(wanted);
        sides[self.layout.row_heap()] *= tuning::PAGES_PER_BLOCK;
        let blocks = wanted.pages(&sides);
        let deliver = |number: u64, offsets: &mut Vec<u32>| {
            let region = wanted.page(&blocks.position_at(number), &sides);
            let strides = self.layout.strides_of(&region);
            offsets.resize(region.cells() as usize, 0);
            self.stored.read(&self.view(&region, &strides), offsets);
            sink.block(&Block { region, strides, base: 0, offsets })
        };
        context.in_order("delivering", blocks.cells(), deliver, |_| Ok(()))
    }

    /// Whether a table is kept as it is. It is not if pages, which have only the wanted cells, would be far smaller.
    pub fn stays_whole(layout: &Layout, wanted: &Region) -> bool {
        layout.cells / tuning::CELLS_KEPT_PER_WANTED_CELL <= wanted.cells()
    }

    /// `charge` is for its memory.
    pub fn keep(
        self,
        context: &Context,
        wanted: &Region,
        charge: Charge,
        pages: PageWriter,
    ) -> Result<Kept> {
        if !Self::stays_whole(&self.layout, wanted) {
            self.deliver(context, wanted, &pages)?;
            return Ok(pages.finish());
        }
        let greatest = self.stored.greatest_in(&self.view(wanted, &self.layout.strides_of(wanted)));
        Ok(Kept::Whole(Box::new(KeptTable { table: self, greatest }), charge.into()))
    }
}

struct KeptTable {
    table: Table,
    greatest: u32,
}

impl Whole for KeptTable {
    fn read(&self, window: &Region, cells: &mut [u32]) {
        self.table.stored.read(&self.table.view(window, &window.strides()), cells);
    }

    fn greatest(&self) -> u64 {
        self.greatest.into()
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
        self.table.stored.bound()
    }
}
