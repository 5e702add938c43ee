//! Games written in Rust.

use std::fmt;

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::words::{counted, is_free_name, joined};

use super::{HEAP_LIMIT, Player, Ruleset, Visitor, compare_by_address, heap_too_large};

/// Any error of a game's own.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The moves of a game written in Rust. [`Game::custom`](crate::game::Game::custom) makes a game of them.
///
/// ```
/// use grundy::{Failure, Game, Options, Position, Rules, Solver};
///
/// struct UpToHalf;
///
/// impl Rules for UpToHalf {
///     fn options(&self, position: &[u64], options: &mut Options) -> Result<(), Failure> {
///         for taken in 1..=position[0] / 2 {
///             options.push(&[position[0] - taken])?;
///         }
///         Ok(())
///     }
/// }
///
/// let half = Game::custom("half", 1, UpToHalf);
/// assert_eq!(Solver::new().value(&half, &Position::from([8]))?, 4u8.into());
/// assert_eq!(Solver::new().value(&(Game::nim() | half), &Position::from([1, 2]))?, 2u8.into());
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Rules: Send + Sync + 'static {
    /// Pushes each option of `position`. It must give the same ones whenever it is asked.
    ///
    /// # Errors
    ///
    /// An error ends the question, which fails with it as its source. Pass on those of [`Options::push`].
    fn options(&self, position: &[u64], options: &mut Options) -> std::result::Result<(), Failure>;

    /// What formulas and files call the heaps. They keep their letters unless each gets a name that a formula can use.
    fn heap_names(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Where [`Rules`] put the options of a position.
pub struct Options<'a> {
    heaps: usize,
    visitor: &'a mut dyn Visitor,
    /// Kept here too, since the answer would be wrong if the rules dropped it.
    failure: Option<Error>,
}

impl Options<'_> {
    /// Adds the position after one move. In a game of one heap, it may be any number of heaps.
    ///
    /// # Errors
    ///
    /// If it has a wrong number of heaps or one of 2^62 or more, if play has come round in a cycle, or if
    /// the memory limit is reached.
    pub fn push(&mut self, option: &[u64]) -> Result<()> {
        self.unless_failed(|options| options.visit(option))
    }

    /// Adds a move that leaves the disjunctive sum of these positions, which may be none.
    ///
    /// # Errors
    ///
    /// As for [`push`](Self::push).
    pub fn push_split(&mut self, pieces: &[&[u64]]) -> Result<()> {
        self.unless_failed(|options| {
            match pieces.iter().find(|piece| piece.len() != options.heaps) {
                Some(piece) => Err(options.misfit("a piece", piece)),
                None if pieces.concat().iter().any(|&size| size >= HEAP_LIMIT) => {
                    Err(heap_too_large())
                }
                None => options.visitor.split(&pieces.concat()),
            }
        })
    }

    fn unless_failed(&mut self, visit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.failure.is_none() {
            self.failure = visit(self).err();
        }
        self.failure.as_ref().map_or(Ok(()), |failure| Err(failure.echo()))
    }

    fn misfit(&self, subject: &str, position: &[u64]) -> Error {
        let heaps = counted(position.len() as u64, "heap");
        Error::bad_input(format!("{subject} has {heaps}, but the game has {}", self.heaps))
    }

    fn visit(&mut self, option: &[u64]) -> Result<()> {
        match option.len() {
            _ if option.iter().any(|&size| size >= HEAP_LIMIT) => Err(heap_too_large()),
            heaps if heaps == self.heaps => self.visitor.option(option),
            _ if self.heaps == 1 => self.visitor.split(option),
            _ => Err(self.misfit("an option", option)),
        }
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("heaps", &self.heaps).finish_non_exhaustive()
    }
}

pub struct Custom {
    pub heaps: usize,
    pub names: Option<Vec<String>>,
    pub rules: Box<dyn Rules>,
}

impl Custom {
    pub fn new(heaps: usize, rules: impl Rules) -> Self {
        // In a formula, `P` and `N` are outcomes.
        let is_usable = |name: &String| is_free_name(name) && !["P", "N"].contains(&name.as_str());
        let names = Some(rules.heap_names())
            .filter(|names| names.len() == heaps && names.iter().all(is_usable));
        Self { heaps, names, rules: Box::new(rules) }
    }

    fn options(&self, position: &[u64], visitor: &mut dyn Visitor) -> Result<()> {
        let mut options = Options { heaps: self.heaps, visitor, failure: None };
        let listed = self.rules.options(position, &mut options).map_err(|failure| {
            let place = joined(position, ", ");
            Error::rules(failure).reworded(|cause| format!("the rules fail at ({place}): {cause}"))
        });
        options.failure.map_or(listed, Err)
    }
}

impl Ruleset for Custom {
    fn is_opaque(&self) -> bool {
        true
    }

    fn heaps(&self) -> usize {
        self.heaps
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|position, visitor| self.options(position, visitor))
    }

    fn may_split(&self) -> bool {
        true
    }

    fn heap_names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }
}

compare_by_address!(Custom);

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Custom").field("heaps", &self.heaps).finish_non_exhaustive()
    }
}
