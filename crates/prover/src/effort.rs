//! How far a search for a description may go.

use grundy_planner::Context;

/// The learner numbers the sizes of a heap in 32 bits.
const GREATEST_SIDE: u64 = 1 << 31;

/// Where the search stops.
#[derive(Clone, Copy)]
pub struct Effort {
    pub seconds: f64,
    /// By the planner's estimate, which unlike the clock is the same on every run.
    pub seconds_per_table: f64,
    pub cells: f64,
    /// The P-positions, or for values all positions. The learner's time goes by these.
    pub members: f64,
    pub side: u64,
    /// For the proof of an automaton that two tables have given alike.
    pub work: u64,
    /// Whether a guess is wanted that cannot be proved.
    pub observes: bool,
    /// Whether a formula is sought in the tables, beside an automaton.
    pub seeks_formula: bool,
}

impl Effort {
    /// For a search that the user has not asked for, and whose failure they wait for in vain.
    pub(crate) const UNASKED: Self = Self {
        seconds: 12.0,
        seconds_per_table: 1.0,
        cells: 1.7e7,
        members: 2.7e5,
        side: GREATEST_SIDE,
        work: u64::MAX,
        observes: false,
        seeks_formula: true,
    };
    pub const BRIEF: Self =
        Self { cells: 7e4, members: 2e4, work: 1 << 24, seeks_formula: false, ..Self::UNASKED };

    /// For `solve` and `check`.
    pub fn asked(context: &Context) -> Self {
        let usual = Self { seconds_per_table: 12.0, cells: 7e7, members: 2.2e6, ..Self::UNASKED };
        let endless = f64::INFINITY;
        context.period_limit.map_or(usual, |side| Self {
            seconds: context.time_limit,
            seconds_per_table: endless,
            cells: endless,
            members: endless,
            side: side.min(GREATEST_SIDE),
            work: u64::MAX,
            observes: false,
            seeks_formula: true,
        })
    }

    /// No table is made that is far larger than the box of `cells` which the answer is to save.
    pub fn unasked(context: &Context, cells: f64) -> Self {
        let is_forced = context.time_limit.is_infinite();
        let effort = if is_forced { Self::asked(context) } else { Self::UNASKED };
        let side = context.period_limit.map_or(effort.side, |limit| limit.min(effort.side));
        Self { cells: effort.cells.min(16.0 * cells + 1024.0), side, ..effort }
    }

    pub fn at_most(self, other: Self) -> Self {
        Self {
            cells: self.cells.min(other.cells),
            members: self.members.min(other.members),
            work: self.work.min(other.work),
            seeks_formula: self.seeks_formula && other.seeks_formula,
            ..self
        }
    }
}
