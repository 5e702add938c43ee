//! What can be asked of a position.

use std::fmt;

/// A number that belongs to a position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The Sprague-Grundy value: the mex of the options' values.
    #[default]
    Value,
    /// 0 for a P-position, where the player to move loses, and 1 for an N-position.
    Outcome,
    /// How long play lasts when the winner hurries and the loser stalls: 0 with no move, else 1 more than
    /// the least even remoteness of an option, else 1 more than the greatest. In misère play, read odd for even.
    Remoteness,
    /// The length of the longest play.
    Depth,
    /// The depth less the value.
    Deficit,
    /// The least `a` at which `nim | G`, with a Nim heap of `a`, has value `a` + depth.
    Threshold,
}

impl Quantity {
    pub(crate) const NAMED: [(&str, Self); 6] = [
        ("value", Self::Value),
        ("outcome", Self::Outcome),
        ("remoteness", Self::Remoteness),
        ("depth", Self::Depth),
        ("deficit", Self::Deficit),
        ("threshold", Self::Threshold),
    ];
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Self::NAMED.into_iter().find(|(_, quantity)| quantity == self);
        f.write_str(named.ok_or(fmt::Error)?.0)
    }
}
