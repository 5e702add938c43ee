//! Why a period holds for ever.

use std::fmt;
use std::ops::Range;

use grundy_base::words::counted;
use grundy_engines::repeats::Cycle;
use grundy_engines::sweep::Repeat;
use num_bigint::BigUint;
use num_traits::Zero;

/// It prints as a clause that can follow "since".
#[derive(Clone, Debug)]
pub enum Evidence {
    /// No move changes the open heap.
    IdleHeap,
    /// The open heap is a Nim heap, in a sum whose other parts have this value.
    NimHeap { xor: BigUint },
    /// The open heap is a Nim heap beside a game, and has reached its threshold at this size.
    Saturation { from: BigUint },
    /// The values of an octal game have this period at each of these sizes.
    GuyAndSmith { period: u64, sizes: Range<u64> },
    /// The same for each of so many kinds of piece of a rule.
    RepeatingKinds { period: u64, sizes: Range<u64>, kinds: usize },
    /// As many values as the greatest amount of a subtraction game have come again.
    RepeatedValues { window: u64, cycle: Cycle },
    /// The window of an octal game with few rare heaps has come again.
    RepeatedWindow { window: u64, cycle: Cycle },
    /// The state of an `allbut` has come again.
    RepeatedState { barred: u64, from: u64, again: u64 },
    /// As many columns as the next one depends on have come again.
    RepeatedColumns { window: u64, cycle: Cycle, growth: Growth },
    /// The whole state of the sweep has come again.
    RepeatedFront(Repeat),
    /// For misère outcomes: the heaps' elements have this cycle, in a quotient that was verified up to the last heap.
    Quotient { order: usize, cycle: Cycle, last_heap: u64 },
    /// For outcomes, from the evidence that the values rise for ever.
    LastZero(Box<Evidence>),
}

/// What the values of a row do besides repeating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Nothing: the saltus is 0.
    Level,
    /// They rise by 1 for each token: the saltus is the period.
    Rising,
}

impl Growth {
    /// What so many tokens add.
    pub fn over<T: Zero>(self, tokens: T) -> T {
        match self {
            Self::Level => T::zero(),
            Self::Rising => tokens,
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdleHeap => f.write_str("no move changes this heap"),
            Self::NimHeap { xor } => write!(f, "the value is that of the heap xor {xor}"),
            Self::Saturation { from } => {
                write!(f, "by saturation, the value is the depth from {from} on")
            }
            Self::GuyAndSmith { period, sizes: Range { start, end } } => {
                write!(
                    f,
                    "g(n + {period}) = g(n) for {start} ≤ n < {end}, which is the test of Guy and Smith"
                )
            }
            Self::RepeatingKinds { period, sizes: Range { start, end }, kinds } => {
                let kinds = counted(*kinds as u64, "kind");
                write!(
                    f,
                    "g(n + {period}) = g(n) for {start} ≤ n < {end} in the {kinds} of piece that play can reach, which is the test of Guy and Smith"
                )
            }
            Self::RepeatedValues { window, cycle: Cycle { preperiod, period } } => {
                let again = preperiod + period;
                write!(
                    f,
                    "a move takes at most {window}, and that many values from {preperiod} on come again from {again} on"
                )
            }
            Self::RepeatedWindow { window, cycle: Cycle { preperiod, period } } => {
                let again = preperiod + period;
                write!(
                    f,
                    "each value follows from the first {window} and the {window} before it, and that many from {preperiod} on come again from {again} on"
                )
            }
            Self::RepeatedState { barred, from, again } => write!(
                f,
                "a value follows from the last {barred} and from those that older heaps lack, and these come again, shifted, from {from} to {again}"
            ),
            Self::RepeatedColumns { window, cycle: Cycle { preperiod, period }, growth } => {
                let again = preperiod + period;
                let shifted = if *growth == Growth::Rising { ", shifted," } else { "" };
                write!(
                    f,
                    "each column follows from the {window} before it, and those from {preperiod} on come again{shifted} from {again} on"
                )
            }
            Self::RepeatedFront(Repeat { from, period, .. }) => {
                write!(f, "the sweep's state at {from} comes again, shifted, at {}", from + period)
            }
            Self::Quotient { order, cycle: Cycle { preperiod, period }, last_heap } => write!(
                f,
                "in the misère quotient, of order {order}, the heaps from {preperiod} to {last_heap} have period {period}, and so all later ones do"
            ),
            Self::LastZero(of_values) => {
                write!(f, "{of_values}, and the values rise, so the P-positions end")
            }
        }
    }
}
