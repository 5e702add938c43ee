//! Statements about the natural numbers on some tracks.

use std::ops::{Deref, Not};
use std::rc::Rc;

use num_traits::{Signed, Zero};

use crate::{Linear, Pattern, Set, Track};

/// Its constructors settle what needs no automaton, such as 0 ≤ x.
#[derive(Clone)]
pub struct Formula(Rc<Node>);

pub enum Node {
    Zero(Linear),
    AtMostZero(Linear),
    Set(Set),
    /// The numbers on these tracks make a member of one of the sets that the logic has been [`given`](crate::Logic::given).
    Given(usize, Vec<Track>),
    /// The digits of the numbers on these tracks have this pattern.
    Pattern(Pattern, Vec<Track>),
    Not(Formula),
    Any(Vec<Formula>),
    /// Some numbers on the hidden tracks meet all the parts.
    Exists(Vec<Track>, Vec<Formula>),
}

impl Formula {
    pub fn constant(is_true: bool) -> Self {
        if is_true { Node::Exists(Vec::new(), Vec::new()) } else { Node::Any(Vec::new()) }.into()
    }

    pub fn as_constant(&self) -> Option<bool> {
        match &**self {
            Node::Exists(_, parts) if parts.is_empty() => Some(true),
            Node::Any(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    pub fn equal(left: &Linear, right: &Linear) -> Self {
        let difference = left - right;
        match difference.as_number() {
            Some(number) => Self::constant(number.is_zero()),
            None if is_positive(&difference) || is_positive(&-&difference) => Self::constant(false),
            None => Node::Zero(difference).into(),
        }
    }

    pub fn at_most(left: &Linear, right: &Linear) -> Self {
        let difference = left - right;
        if is_positive(&difference) {
            Self::constant(false)
        } else if is_positive(&(&Linear::number(1) - &difference)) {
            Self::constant(true)
        } else {
            Node::AtMostZero(difference).into()
        }
    }

    pub fn less(left: &Linear, right: &Linear) -> Self {
        Self::at_most(&(left + &Linear::number(1)), right)
    }

    pub fn of(set: &Set) -> Self {
        Node::Set(set.clone()).into()
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::exists(Vec::new(), parts)
    }

    pub fn exists(hidden: Vec<Track>, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match &*part {
                _ if part.as_constant() == Some(false) => return part,
                Node::Exists(own, inner) if own.is_empty() || inner.is_empty() => {
                    kept.extend(inner.iter().cloned());
                }
                _ => kept.push(part),
            }
        }
        match kept.len() {
            1 if hidden.is_empty() => kept.remove(0),
            _ => Node::Exists(hidden, kept).into(),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match (&*part, part.as_constant()) {
                (_, Some(true)) => return part,
                (Node::Any(inner), _) => kept.extend(inner.iter().cloned()),
                _ => kept.push(part),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { Node::Any(kept).into() }
    }

    pub(crate) fn address(&self) -> *const Node {
        Rc::as_ptr(&self.0)
    }

    pub(crate) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

/// Whether it is so for all natural numbers.
fn is_positive(linear: &Linear) -> bool {
    linear.constant.is_positive() && linear.coefficients.values().all(Signed::is_positive)
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match (&*self, self.as_constant()) {
            (_, Some(is_true)) => Self::constant(!is_true),
            (Node::Not(formula), _) => formula.clone(),
            (Node::AtMostZero(linear), _) => Self::less(&Linear::default(), linear),
            _ => Node::Not(self).into(),
        }
    }
}

impl From<Node> for Formula {
    fn from(node: Node) -> Self {
        Self(node.into())
    }
}

impl Deref for Formula {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}
