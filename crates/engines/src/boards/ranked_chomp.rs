//! Chomp, where the value of every position within a board fits in memory.
//!
//! A search needs nearly all of those anyway. A position is the lengths of its rows, and its *rank* is its place among them all in
//! lexicographic order. So the table needs no keys, and every option has a lesser rank. A rank is a sum with one term for each row.
//! To take a cell cuts its row and all below to one length, so from the bottom row upwards each option changes one term of the last.

use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;

/// Past this, the threads of a search make up for its slower table.
const MOST_POSITIONS: usize = 1 << 30;
const POSITIONS_PER_REPORT: usize = 1 << 14;

pub struct Ranks {
    board: Box<[u16]>,
    /// For a row and a length, in how many ways that row and those below can be filled so that the row is shorter than that.
    terms: Vec<Vec<usize>>,
    count: usize,
}

impl Ranks {
    /// None if the board has too many positions.
    pub fn of(board: Box<[u16]>, budget: &Budget) -> Option<Self> {
        let mut terms = vec![Vec::new(); board.len()];
        // Below the last row lies an empty one, which is filled in one way.
        let mut below = vec![0, 1];
        for (row, &longest) in board.iter().enumerate().rev() {
            let mut ways = 0;
            terms[row].push(ways);
            for length in 0..=usize::from(longest) {
                ways += below[(length + 1).min(below.len() - 1)];
                terms[row].push(Some(ways).filter(|&ways| ways <= MOST_POSITIONS)?);
            }
            below.clone_from(&terms[row]);
        }
        let count = below[below.len() - 1];
        budget.fits(budget.used() as f64 + (count * size_of::<u16>()) as f64).then_some(Self {
            board,
            terms,
            count,
        })
    }

    /// Moves on to the position of the next rank.
    fn advance(&self, lengths: &mut [u16]) {
        let can_grow = |&row: &usize| {
            lengths[row] < self.board[row] && (row == 0 || lengths[row] < lengths[row - 1])
        };
        let row = (0..lengths.len()).rfind(can_grow).expect("a later position was counted");
        lengths[row] += 1;
        lengths[row + 1..].fill(0);
    }

    /// Overwrites the first of `reached` with the values of the options, and gives those. A store whose place depends on a value
    /// would hold up the reads after it, so the values are marked only afterwards.
    #[inline(never)]
    fn values_of_options<'r>(
        &self,
        lengths: &[u16],
        values: &[u16],
        option_in_column: &mut [usize],
        reached: &'r mut [u16],
    ) -> &'r [u16] {
        let mut count = 0;
        for (row, terms) in self.terms.iter().enumerate().rev() {
            let length = usize::from(lengths[row]);
            let columns = usize::from(row == 0)..length;
            let term = terms[length];
            let cuts = option_in_column[columns.clone()].iter_mut().zip(&terms[columns.clone()]);
            for ((option, term_after_cut), value) in cuts.zip(&mut reached[count..]) {
                *option -= term - term_after_cut;
                *value = values[*option];
            }
            count += columns.len();
        }
        &reached[..count]
    }

    pub fn solve(self, budget: &Budget) -> Result<RankedValues<'_>> {
        let mut charge = budget.charge();
        let mut values: Vec<u16> = Vec::new();
        charge.add(self.count * size_of::<u16>())?;
        values.reserve_exact(self.count);
        // Rank 0 is the board without even its corner.
        values.push(0);
        let mut lengths = vec![0; self.board.len()];
        let mut option_in_column = vec![0; self.board.first().map_or(0, |&length| length.into())];
        // For each value, the last position that had an option of it. No value passes the number of cells.
        let mut seen_by = vec![0; self.board.iter().map(|&length| usize::from(length)).sum()];
        let mut reached = vec![0; seen_by.len()];
        for rank in 1..self.count {
            if rank % POSITIONS_PER_REPORT == 1 {
                budget.watch.report("solving", Some(rank as f64 / self.count as f64))?;
            }
            self.advance(&mut lengths);
            option_in_column.fill(rank);
            let options =
                self.values_of_options(&lengths, &values, &mut option_in_column, &mut reached);
            options.iter().for_each(|&value| seen_by[usize::from(value)] = rank);
            let mex = seen_by.iter().position(|&last| last != rank);
            values.push(mex.expect("there are fewer options than cells") as u16);
        }
        Ok(RankedValues { ranks: self, values, _charge: charge })
    }
}

pub struct RankedValues<'a> {
    ranks: Ranks,
    values: Vec<u16>,
    _charge: Charge<'a>,
}

impl RankedValues<'_> {
    /// Of a position within the board.
    pub fn get(&self, lengths: &[u16]) -> u32 {
        let terms = self.ranks.terms.iter().zip(lengths);
        self.values[terms.map(|(terms, &length)| terms[usize::from(length)]).sum::<usize>()].into()
    }
}
