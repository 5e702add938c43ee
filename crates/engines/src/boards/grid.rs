//! Sets of cells in a grid, where the neighbours of a whole set are four shifts of it.

use super::subsets::Word;
use super::tuning;

/// Its cells are numbered row by row.
pub struct Grid<W> {
    columns: usize,
    first_row: W,
    without_first_column: W,
    without_last_column: W,
}

impl<W: Word> Grid<W> {
    pub fn new(rows: usize, columns: usize) -> Self {
        let first_column = (0..rows).fold(W::zero(), |column, row| column | W::bit(row * columns));
        Self {
            columns,
            first_row: W::below(columns),
            without_first_column: !first_column,
            without_last_column: !(first_column << (columns - 1)),
        }
    }

    /// The cells whose neighbour to the left is in the set, and the same to the right, above and below.
    #[inline(always)]
    fn beside(&self, set: W) -> [W; 4] {
        [
            (set << 1) & self.without_first_column,
            (set >> 1) & self.without_last_column,
            set << self.columns,
            set >> self.columns,
        ]
    }

    #[inline(always)]
    fn around(&self, set: W) -> W {
        let [left, right, above, below] = self.beside(set);
        left | right | above | below
    }

    /// All of the set that is joined to these cells of it.
    #[inline(always)]
    pub fn component(&self, set: W, mut cells: W) -> W {
        loop {
            let wider = cells | self.around(cells) & set;
            let wider = wider | self.around(wider) & set;
            if wider == cells || wider == set {
                return wider;
            }
            cells = wider;
        }
    }

    /// The cells that have just one neighbour.
    #[inline(always)]
    fn dead_ends(&self, set: W) -> W {
        let [left, right, above, below] = self.beside(set);
        set & (left ^ right ^ above ^ below) & !(left & right | above & below)
    }

    /// A set that has the same value in Cram. A lone cell can never be taken. Of the dead ends at one cell only one can, and it
    /// makes no difference which.
    #[inline(always)]
    pub fn without_spare_cells(&self, set: W) -> W {
        let dead_ends = self.dead_ends(set);
        // The cells of the set that have a dead end on each side.
        let [left, right, above, below] = self.beside(dead_ends);
        let spare_right = (set & right & left) << 1;
        let spare_above = (set & above & (left | right)) >> self.columns;
        let spare_below = (set & below & (left | right | above)) << self.columns;
        (set ^ spare_right ^ spare_above ^ spare_below) & self.around(set)
    }

    /// How hard a part of Cram is to solve. It is joined, and meets the first row.
    ///
    /// A *neck* is a place between two rows where few cells are joined. The fewer, and the nearer to the middle, the sooner the part will fall in two.
    #[inline(always)]
    pub fn hardness(&self, set: W) -> u32 {
        let [left, _, above, _] = self.beside(set);
        let across = set & left;
        let down = set & above;
        let cells = set.count_ones();
        let squares = (across & across >> self.columns).count_ones();
        // By Euler's formula.
        let holes = (across.count_ones() + down.count_ones() + 1).saturating_sub(cells + squares);
        let beside_dead_ends = (self.around(self.dead_ends(set)) & set).count_ones();
        let rows = (W::BITS as u32 - set.leading_zeros()).div_ceil(self.columns as u32);
        let mut neck = 0;
        for row in 1..rows {
            let shift = row as usize * self.columns;
            let joined = (down >> shift & self.first_row).count_ones() as usize;
            let below = (set >> shift).count_ones();
            neck = neck.max(
                tuning::CRAM_NECKS[joined.min(tuning::CRAM_NECKS.len() - 1)]
                    * below.min(cells - below),
            );
        }
        let features = [cells, squares, holes, beside_dead_ends, rows];
        features
            .iter()
            .zip(tuning::CRAM_WEIGHTS)
            .map(|(count, weight)| count * weight)
            .sum::<u32>()
            .saturating_sub(neck / tuning::CRAM_NECKS[1])
    }
}
