//! How play ends: who wins when the player to move has no move.

/// The convention of play. It applies to the whole position, and not to each part of a compound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// The last player to move wins.
    #[default]
    Normal,
    /// The last player to move loses.
    Misere,
}

impl Convention {
    /// The value of a position with no move. Every other value is the mex of the options' values.
    #[inline(always)]
    pub fn terminal_value(self) -> u32 {
        match self {
            Self::Normal => 0,
            Self::Misere => 1,
        }
    }

    /// Whether the player to move loses at a position where best play lasts for this many moves.
    #[inline(always)]
    pub fn is_lost_at(self, remoteness: u32) -> bool {
        remoteness % 2 == self.terminal_value()
    }

    /// Only normal play has the theory of Sprague and Grundy, in which the value of a sum is the xor of its
    /// parts' values, and all that is built on it: the bounds, saturation, and the rules for compounds.
    pub fn is_normal(self) -> bool {
        self == Self::Normal
    }

    /// What stands before a game or a quantity in a title. Checkpoints hold these words, so they cannot change.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Normal => "",
            Self::Misere => "misère ",
        }
    }
}
