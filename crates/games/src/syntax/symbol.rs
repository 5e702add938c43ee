//! The words that can be asked of a position and give no number, so that they are no [`Quantity`].

use crate::expression::Quantity;
use crate::game::{Axis, Game, heap_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Genus,
    /// The canonical form.
    Form,
}

const NAMED: [(&str, Symbol); 2] = [("genus", Symbol::Genus), ("form", Symbol::Form)];

impl Quantity {
    /// The one that it is the word for, unless a heap or a definition has that name. Single positions have no axes.
    #[doc(hidden)]
    pub fn symbol(&self, game: &Game, axes: &[Axis]) -> Option<Symbol> {
        let unnamed = vec![Axis::from(0); game.fixed_heap_count().unwrap_or(1)];
        let axes = if axes.is_empty() { &unnamed } else { axes };
        self.symbol_beside(&heap_names(Some(game), axes).ok()?)
    }

    #[doc(hidden)]
    pub fn symbol_beside(&self, heap_names: &[String]) -> Option<Symbol> {
        let formula = self.formula()?;
        let (_, symbol) =
            NAMED.into_iter().find(|(word, _)| formula.to_string().eq_ignore_ascii_case(word))?;
        formula.bound_to(heap_names).is_err().then_some(symbol)
    }
}
