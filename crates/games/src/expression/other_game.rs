//! The game that `H.value` asks about. Games are made of expressions, so an expression can only carry one, and cannot look into it.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NamedGame {
    Given(Sealed),
    /// It may use the names of a family.
    Written(String),
}

/// A named game, on some number of heaps.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct OtherGame {
    pub name: String,
    pub heaps: usize,
    pub(crate) played: Sealed,
}

#[derive(Clone, Debug)]
pub struct Sealed(Arc<dyn Content>);

pub(crate) trait Content: Any + Debug + Send + Sync {
    fn is(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Send + Sync + PartialEq> Content for T {
    fn is(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Sealed {
    pub(crate) fn new(content: impl Content) -> Self {
        Self(Arc::new(content))
    }

    pub(crate) fn opened<T: Content>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("it is opened as what it was sealed")
    }
}

impl PartialEq for Sealed {
    fn eq(&self, other: &Self) -> bool {
        (*self.0).is(&*other.0)
    }
}

impl Eq for Sealed {}

/// The name beside it is enough of a hash.
impl Hash for Sealed {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
