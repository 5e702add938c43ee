//! What can be asked of a position.

use std::fmt;

use super::Formula;
use crate::expression::Question;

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
    /// Any expression in the heaps and these quantities.
    Formula(Formula),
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

    /// How a formula asks for it, or the formula that it is.
    pub(crate) fn question(&self) -> Result<Question, &Formula> {
        Ok(match self {
            Self::Value => Question::Value,
            Self::Outcome => Question::Outcome,
            Self::Remoteness => Question::Remoteness,
            Self::Depth => Question::Depth,
            Self::Deficit => Question::Deficit,
            Self::Threshold => Question::Threshold,
            Self::Formula(formula) => return Err(formula),
        })
    }

    /// None for a question that takes a number too, as `gap(2)` does.
    pub(crate) fn asked(question: Question) -> Option<Self> {
        let mut quantities = Self::NAMED.into_iter().map(|(_, quantity)| quantity);
        quantities.find(|quantity| quantity.question() == Ok(question))
    }

    /// Of a question that is known to take no number.
    pub(crate) fn named_by(question: Question) -> Self {
        Self::asked(question).expect("a question that takes no number asks for a quantity")
    }
}

impl From<Formula> for Quantity {
    fn from(formula: Formula) -> Self {
        Self::Formula(formula)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.question().map_or_else(|formula| formula.0.as_str(), |own| own.name()))
    }
}
