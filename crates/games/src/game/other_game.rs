//! What is sealed in a formula that asks about another game.

use grundy_base::error::{Error, Result};
use num_bigint::BigUint;

use super::{EncodedPosition, Game, Heap};
use crate::expression::{OtherGame, Sealed};

#[derive(Debug)]
struct Played {
    game: Game,
    origin: EncodedPosition,
}

impl PartialEq for Played {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game
    }
}

impl OtherGame {
    pub fn new(name: &str, game: Game, heaps: usize) -> Result<Self> {
        if game.has_graph() {
            return Err(Error::bad_input(format!(
                "the heaps of `{name}` must be numbers, and no vertices"
            )));
        }
        let origin = EncodedPosition::new(&game, &vec![Heap::Size(BigUint::ZERO); heaps])?;
        Ok(Self { name: name.into(), heaps, played: Sealed::new(Played { game, origin }) })
    }

    pub fn game(&self) -> &Game {
        &self.played.opened::<Played>().game
    }

    /// The position in which each heap is 0.
    pub fn origin(&self) -> &EncodedPosition {
        &self.played.opened::<Played>().origin
    }
}
