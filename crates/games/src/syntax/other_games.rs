//! Further games in a formula: how they get a name, and `H.value(a)`.

use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::{Caller, Error, Result};
use grundy_base::words::is_free_name;

use super::expression::{Parser, Scope};
use super::scanner::Scanner;
use super::{choose, game_text, read_game, with_number};
use crate::expression::{
    Definitions, Expression, NamedGame, OtherGame, Quantity, Question, Sealed,
};
use crate::game::Game;

impl Definitions {
    /// With a name for another game, so that `H.value(a)` is a quantity of that. Without heaps, it is asked about the position's own.
    ///
    /// ```
    /// use grundy::{Axis, Definitions, Selection, Solver};
    ///
    /// let claim = Definitions::default().with_game("H", "sub(1,2)".parse()?)?.formula("value == H.value")?;
    /// let heaps = Selection::new(&"sub(1,2,4)".parse()?, &[Axis::from(0..)]);
    /// assert!(Solver::new().check(&heaps, &claim)?.proved);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name is none, or a game has it already.
    pub fn with_game(self, name: &str, game: Game) -> Result<Self> {
        self.naming(name, NamedGame::Given(Sealed::new(game)))
    }

    /// From `NAME = GAME`. That may use the names of a family, and so is read when a formula asks about it.
    #[doc(hidden)]
    pub fn with_written_game(self, text: &str, budget: &Budget) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let name = scanner.take_name().filter(|_| scanner.take("="));
        let name = name.ok_or_else(|| scanner.expected("a name and `=`, as in `H = sub(1,2)`"))?;
        self.naming(name, NamedGame::Written(game_text(scanner.rest(), budget)?))
    }

    fn naming(mut self, name: &str, game: NamedGame) -> Result<Self> {
        if !is_free_name(name) {
            return Err(Error::bad_input(format!(
                "`{name}` cannot name a game; take one such as `H`"
            )));
        }
        if self.games.iter().any(|(other, _)| other == name) {
            return Err(Error::bad_input(format!("two games are called `{name}`")));
        }
        Arc::make_mut(&mut self.games).push((name.into(), game));
        Ok(self)
    }
}

impl Parser<'_> {
    /// Reads from after the dot.
    pub fn of_other_game(
        &mut self,
        scanner: &mut Scanner,
        place: usize,
        name: &str,
    ) -> Result<Expression> {
        let Some((_, named)) = self.games.iter().find(|(known, _)| known == name) else {
            let unknown = Error::bad_input(format!("no game is called `{name}`"));
            let advised = unknown.advised(|cause, caller| match caller {
                Caller::Program => format!("{cause}; --game names one"),
                Caller::Library => format!("{cause}; `with_game` names one, or in Python `game`"),
            });
            return Err(if self.may_ask() {
                scanner.at(place, advised)
            } else {
                scanner.error(place, "a range has two dots")
            });
        };
        let at_quantity = scanner.place();
        let quantity = choose("quantity", scanner.take_name().unwrap_or_default(), Quantity::NAMED);
        let quantity = quantity.map_err(|message| scanner.error(at_quantity, message))?;
        let (mut heaps, _) = self.arguments(scanner)?;
        let Scope::Position(own) = self.scope else {
            return Ok(Expression::Ask(Question::Quantity(quantity), heaps));
        };
        if heaps.is_empty() {
            heaps.extend((0..own.len()).map(Expression::Variable));
        }
        let game = match named {
            NamedGame::Given(game) => game.opened::<Game>().clone(),
            NamedGame::Written(text) => {
                let mut text = text.clone();
                for defined in self.definitions.iter().filter(|defined| defined.is_of_family) {
                    let Ok(number) = defined.body.parse() else { continue };
                    text = with_number(&text, &defined.name, &number)?.unwrap_or(text);
                }
                read_game(&text, &Budget::new(None))?
            }
        };
        let other =
            OtherGame::new(name, game, heaps.len()).map_err(|error| scanner.at(place, error))?;
        Ok(Expression::Ask(Question::Of(other.into(), quantity), heaps))
    }
}
