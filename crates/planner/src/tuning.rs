//! The fitted constants: what each kind of step takes on one core, and where one way of working overtakes another.
//!
//! None of them can change a value. They choose the engine and the size of its jobs, give the estimates, and
//! so decide what is refused, and how far a period is sought by default. A time need only be right within a
//! small factor, since the engines that compete differ by far more. `cargo bench` shows the effect of a change.
//!
//! They are for release builds on the machine of `docs/performance.md`, two cores of an AMD EPYC with AVX2, and
//! for the boxes and heaps of that page. No other processor was measured.

/// Starting the threads takes longer than a job that is shorter than this.
pub const SECONDS_WORTH_THREADS: f64 = 1.5e-3;
/// Work is cut into at least this many jobs for each thread, so that the threads end at about the same time.
pub const JOBS_PER_THREAD: u64 = 4;
/// A running job is refused if its pace puts it at this many times the limit, unless it has already run for so long.
pub const MARGIN_OF_PACE: f64 = 2.0;
pub const MOST_SECONDS_LOST: f64 = 600.0;

/// The work that follows the engines. Each time is for one cell, unless its name says otherwise.
pub mod passes {
    /// To read a cell of a table and add it to a summary.
    pub const SECONDS_TO_SUM: f64 = 5e-10;
    pub const SECONDS_TO_WRITE_AS_BYTES: f64 = 1e-9;
    pub const SECONDS_TO_WRITE_AS_DIGITS: f64 = 2e-8;
    pub const SECONDS_TO_SHADE: f64 = 2e-9;
    /// To shade a cell that has a pixel to itself, and to compress that.
    pub const SECONDS_TO_ENCODE: f64 = 2e-8;
    /// One operator of a formula, on machine integers.
    pub const SECONDS_PER_OPERATOR: f64 = 3e-10;
    /// To hold a term against those before it, in the search for a period that is only observed.
    pub const SECONDS_TO_OBSERVE: f64 = 2e-8;
    /// To see whether a value is among those that are sought.
    pub const SECONDS_TO_SIFT: f64 = 1e-8;
    /// To try every theorem.
    pub const SECONDS_TO_VERIFY: f64 = 5e-7;
    /// To answer one position by theory, on integers of any size, and for each byte of those.
    pub const SECONDS_PER_POSITION: f64 = 5e-6;
    pub const SECONDS_PER_BYTE_OF_POSITION: f64 = 2e-8;
    /// To spell out one option, and to ask for its value.
    pub const SECONDS_PER_OPTION: f64 = 3e-6;
    /// To set up the table of one row, or of one set of heaps that a move may lower.
    pub const SECONDS_PER_SMALL_TABLE: f64 = 1e-5;
    /// To find a gap of one position by itself, and how much longer an option takes there than in a search.
    pub const SECONDS_PER_GAP: f64 = 5e-5;
    /// To find the next member of an automatic set, for each step of its graph.
    pub const SECONDS_PER_STEP_OF_WORD: f64 = 3e-8;
    pub const SLOWDOWN_OF_SPELT_OPTIONS: f64 = 1e3;
    /// Single positions take this long before a table around them is thought of, and a table before they are.
    pub const SECONDS_BEFORE_A_TABLE: f64 = 5e-3;
    /// This many positions are tried, to see whether theory settles those of a frame.
    pub const PROBES: u64 = 6;
}
