//! What the search has learnt of one position.

const WORK_BITS: u32 = 6;
const EXACT: u32 = 1 << WORK_BITS;
const VALUE_SHIFT: u32 = WORK_BITS + 1;
/// Every value is below this.
pub const VALUE_LIMIT: u32 = 1 << (u32::BITS - VALUE_SHIFT);
/// Only a value below this can be ruled out by itself.
pub const MOST_RULED_OUT: u32 = u32::BITS - VALUE_SHIFT;

/// Its value, or else some values that it does not have; and the logarithm of the work that this took. It is 0 if nothing is known.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Known(pub u32);

impl Known {
    pub const NOTHING: Self = Self(0);

    pub fn exactly(value: u32) -> Self {
        Self(value << VALUE_SHIFT | EXACT)
    }

    /// The bits of `values` are those that it does not have.
    pub fn none_of(values: u32) -> Self {
        Self(values << VALUE_SHIFT)
    }

    pub fn with_work(self, positions: u64) -> Self {
        Self(self.0 & !(EXACT - 1) | positions.max(1).ilog2())
    }

    pub fn work(self) -> u32 {
        self.0 % EXACT
    }

    #[inline(always)]
    pub fn value(self) -> Option<u32> {
        (self.0 & EXACT != 0).then_some(self.0 >> VALUE_SHIFT)
    }

    /// Of a position whose value is not known.
    pub fn ruled_out(self) -> u32 {
        self.0 >> VALUE_SHIFT
    }

    /// None if it cannot tell.
    #[inline(always)]
    pub fn has_value(self, value: u32) -> Option<bool> {
        match self.value() {
            Some(own) => Some(own == value),
            None => (value < MOST_RULED_OUT && self.ruled_out() >> value & 1 == 1).then_some(false),
        }
    }

    /// All that the two say.
    pub fn and(self, other: Self) -> Self {
        let facts = match self.value().or(other.value()) {
            Some(value) => Self::exactly(value),
            None => Self::none_of(self.ruled_out() | other.ruled_out()),
        };
        Self(facts.0 | self.work().max(other.work()))
    }
}
