//! What the pruned search needs to know of a game.

use std::hash::Hash;

use grundy_games::game::Failure;

/// A game whose positions are objects of any kind, which may fall into independent parts. Play must end.
///
/// `Solver::on_board` solves one, by a search that looks at few of the options. `examples/clobber.rs`
/// has a whole game.
///
/// ```
/// use grundy::{Board, Failure, Solver};
///
/// /// Rows of pins, as bits. A move knocks down one pin, or two neighbours.
/// struct Kayles;
///
/// impl Board for Kayles {
///     type Position = u64;
///
///     fn options(&self, &pins: &u64, options: &mut Vec<u64>) -> Result<(), Failure> {
///         let hits = (0..63).flat_map(|place| [1 << place, 3 << place]);
///         options.extend(hits.filter(|hit| pins & hit == *hit).map(|hit| pins ^ hit));
///         Ok(())
///     }
///
///     fn parts(&self, mut pins: u64, parts: &mut Vec<u64>) -> Result<(), Failure> {
///         while pins != 0 {
///             pins >>= pins.trailing_zeros();
///             parts.push((1 << pins.trailing_ones()) - 1);
///             pins >>= pins.trailing_ones();
///         }
///         Ok(())
///     }
/// }
///
/// assert_eq!(Solver::new().on_board(&Kayles, |search| search.value(&((1 << 27) - 1)))?, 8);
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Board: Sync {
    /// Positions that are equal are solved once.
    type Position: Clone + Eq + Hash + Send + Sync;

    /// Adds each position that a move leads to.
    ///
    /// # Errors
    ///
    /// Any, which ends the question.
    fn options(
        &self,
        position: &Self::Position,
        options: &mut Vec<Self::Position>,
    ) -> Result<(), Failure>;

    /// Adds the independent parts of a position, whose sum it is. Each may be given in any form that has its value, so this
    /// is the place to use symmetry, and to leave out what has no move. It is not called in misère play.
    ///
    /// # Errors
    ///
    /// Any, which ends the question.
    fn parts(
        &self,
        position: Self::Position,
        parts: &mut Vec<Self::Position>,
    ) -> Result<(), Failure> {
        parts.push(position);
        Ok(())
    }

    /// A guess at how hard a position is, such as its number of cells. Smaller options are tried first.
    fn size(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// What a position owns beside itself, for the memory limit. By default that is 64 if it owns anything.
    fn bytes(&self, _position: &Self::Position) -> usize {
        if std::mem::needs_drop::<Self::Position>() { 64 } else { 0 }
    }
}
