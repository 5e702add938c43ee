//! What can be asked of a position.

use std::fmt;
use std::sync::Arc;

use super::recurrence::{DEPTH, REMOTENESS, Recurrence};
use super::{Formula, OtherGame};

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
    /// One that no law or engine but the search knows of. It has its name from its line in `NAMED`.
    #[doc(hidden)]
    Other(&'static Recurrence),
}

impl Quantity {
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("value", Self::Value),
        ("outcome", Self::Outcome),
        ("remoteness", Self::Remoteness),
        ("depth", Self::Depth),
        ("deficit", Self::Deficit),
        ("threshold", Self::Threshold),
    ];

    /// None for those that go by the value.
    #[doc(hidden)]
    pub fn recurrence(&self) -> Option<&'static Recurrence> {
        match self {
            Self::Depth => Some(&DEPTH),
            Self::Remoteness => Some(&REMOTENESS),
            Self::Other(recurrence) => Some(recurrence),
            _ => None,
        }
    }

    /// Whether that of a game which splits follows from those of the single pieces.
    #[doc(hidden)]
    pub fn adds_up(&self, is_normal_play: bool) -> bool {
        self.recurrence().map_or(is_normal_play && *self != Self::Threshold, |recurrence| {
            recurrence.of_sum.is_some()
        })
    }

    /// The formula, unless it is one of the named quantities.
    #[doc(hidden)]
    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }
}

impl From<Formula> for Quantity {
    fn from(formula: Formula) -> Self {
        Self::Formula(formula)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED.iter().find(|(_, quantity)| quantity == self) {
            Some((name, _)) => f.write_str(name),
            None if let Self::Other(recurrence) = self => f.write_str(recurrence.name),
            None => self.formula().expect("a quantity has a name or a formula").fmt(f),
        }
    }
}

/// What a formula can ask of a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// One of those that have a name.
    Quantity(Quantity),
    /// `gap(j)`: the j-th number that is the value of no option.
    Gap,
    /// `reaches(v)`: whether an option has the value v.
    Reaches,
    /// `H.value(a)`: a quantity of another game. Its heaps are always given.
    Of(Arc<OtherGame>, Quantity),
}

impl Question {
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        let quantities = Quantity::NAMED
            .iter()
            .map(|(name, quantity)| (*name, Self::Quantity(quantity.clone())));
        quantities.chain([("gap", Self::Gap), ("reaches", Self::Reaches)])
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::named().map(|(name, _)| name)
    }

    pub fn name(&self) -> &'static str {
        if let Self::Of(_, quantity) = self {
            return Self::Quantity(quantity.clone()).name();
        }
        let named = Self::named().find(|(_, question)| question == self);
        named.expect("a formula asks only for what has a name").0
    }

    /// None unless it is for a quantity of the game itself.
    pub fn quantity(&self) -> Option<&Quantity> {
        if let Self::Quantity(quantity) = self { Some(quantity) } else { None }
    }

    pub fn other_game(&self) -> Option<&OtherGame> {
        if let Self::Of(other, _) = self { Some(other) } else { None }
    }

    pub fn takes_number(&self) -> bool {
        matches!(self, Self::Gap | Self::Reaches)
    }
}
