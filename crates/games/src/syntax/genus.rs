//! The word `genus`, which is no number, and so no [`Quantity`].

use crate::expression::Quantity;
use crate::game::{Axis, Game, heap_names};

impl Quantity {
    /// Whether it is the word `genus`, and no heap or definition has that name. Single positions have no axes.
    #[doc(hidden)]
    pub fn means_genus(&self, game: &Game, axes: &[Axis]) -> bool {
        let unnamed = vec![Axis::from(0); game.fixed_heap_count().unwrap_or(1)];
        let axes = if axes.is_empty() { &unnamed } else { axes };
        heap_names(Some(game), axes).is_ok_and(|names| self.is_genus_beside(&names))
    }

    #[doc(hidden)]
    pub fn is_genus_beside(&self, heap_names: &[String]) -> bool {
        self.formula().is_some_and(|formula| {
            formula.to_string().eq_ignore_ascii_case("genus")
                && formula.bound_to(heap_names).is_err()
        })
    }
}
