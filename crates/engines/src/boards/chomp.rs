//! Chomp. A board and its mirror image in the diagonal have one value.

use grundy_games::game::Failure;

use super::contract::Board;

/// For boards whose rows and columns are 64 at most together.
///
/// A position is the board's edge, from the lower left to the upper right, with a bit for each step: 0 to the right and 1 up. A
/// cell is a step to the right together with a later step up. To take it puts the steps up first, among those from the one to the other.
pub struct Staircases;

impl Staircases {
    /// The lengths of the rows fall, and none is 0.
    pub fn of_rows(rows: &[u16]) -> u64 {
        rows.iter().rev().zip(0..).fold(0, |edge, (&length, below)| edge | 1 << (length + below))
    }
}

impl Board for Staircases {
    type Position = u64;

    #[inline(always)]
    fn options(&self, &edge: &u64, options: &mut Vec<u64>) -> Result<(), Failure> {
        let first_of = |steps: u64| steps & steps.wrapping_neg();
        let mut rights = !edge & (u64::MAX.unbounded_shr(edge.leading_zeros()));
        let rows = edge.count_ones();
        let mut column = 0;
        while rights != 0 {
            let right = first_of(rights);
            rights ^= right;
            let mut later_ups = edge & !(right - 1);
            let mut moved_ups = 0;
            // The last cell of the first column is the corner.
            let cells = rows - (right.trailing_zeros() - column) - u32::from(column == 0);
            column += 1;
            options.extend((0..cells).map(|_| {
                later_ups &= later_ups - 1;
                moved_ups = moved_ups << 1 | right;
                edge & (right - 1) | moved_ups | later_ups
            }));
        }
        Ok(())
    }

    #[inline(always)]
    fn parts(&self, edge: u64, parts: &mut Vec<u64>) -> Result<(), Failure> {
        // The first steps up are rows that have become empty.
        let edge = edge >> edge.trailing_ones();
        parts.push(edge.min((!edge).reverse_bits().unbounded_shr(edge.leading_zeros())));
        Ok(())
    }

    #[inline(always)]
    fn size(&self, edge: &u64) -> u32 {
        edge.checked_ilog2().unwrap_or(0)
    }
}

/// For any board. A position is the lengths of its rows, which fall.
pub struct Rows;

impl Board for Rows {
    type Position = Box<[u16]>;

    fn options(&self, rows: &Box<[u16]>, options: &mut Vec<Box<[u16]>>) -> Result<(), Failure> {
        for (bitten, &length) in rows.iter().enumerate() {
            for column in u16::from(bitten == 0)..length {
                let left = rows
                    .iter()
                    .enumerate()
                    .map(|(row, &length)| if row < bitten { length } else { length.min(column) });
                options.push(left.take_while(|&length| length > 0).collect());
            }
        }
        Ok(())
    }

    fn parts(&self, rows: Box<[u16]>, parts: &mut Vec<Box<[u16]>>) -> Result<(), Failure> {
        let columns = rows.first().copied().unwrap_or(0);
        let height = |column: u16| rows.partition_point(|&length| length > column) as u16;
        let mirrored = (usize::from(columns) <= rows.len())
            .then(|| (0..columns).map(height).collect::<Box<_>>());
        parts.push(
            mirrored
                .filter(|mirrored| (mirrored.len(), mirrored) < (rows.len(), &rows))
                .unwrap_or(rows),
        );
        Ok(())
    }

    fn size(&self, rows: &Box<[u16]>) -> u32 {
        rows.iter().copied().map(u32::from).sum()
    }

    fn bytes(&self, rows: &Box<[u16]>) -> usize {
        super::BYTES_PER_ALLOCATION + size_of_val(&rows[..])
    }
}
