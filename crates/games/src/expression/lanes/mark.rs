//! What a cell or a lane holds.

/// This many marks can be counted in a byte.
const STRETCH: usize = 128;

/// Whether a cell has a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Mark {
    Number,
    /// It does not fit a machine integer. While a formula is being worked out: only exact work can tell.
    Large,
    /// It is a position's own value, and that is infinite.
    Infinite,
    /// A formula has no number here, as where it asks about a negative heap or computes with an infinite value.
    Skipped,
    /// A formula asks about a position that the horizon leaves open.
    Undecided,
    /// There is no such position, or it does not meet the condition.
    Absent,
}

#[inline(always)]
pub fn count_marks(marks: &[Mark], mark: Mark) -> u64 {
    // Counting in bytes fills the vectors.
    let within = |marks: &[Mark]| {
        marks.iter().fold(0u8, |count, &other| count.wrapping_add((other == mark).into()))
    };
    marks.chunks(STRETCH).map(|marks| u64::from(within(marks))).sum()
}
