//! A game of boards as a game of heaps, so that it can be played by the definition, and in any compound.
//!
//! It has the game's own heaps, and one more that users never see. While that is 0, the board is the one that the others stand for.
//! Any other board gets a number as it turns up, which stands in that last heap, with 0 in the others.

use std::fmt;
use std::sync::{Arc, Mutex};

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::watch::lock;
use hashbrown::HashMap;
use num_bigint::BigUint;

use super::diagram::{Diagram, Figure};
use super::{BoardGame, numbers_of};
use crate::game::rulesets::{Player, Ruleset, compare_by_address};
use crate::game::{Change, Listing};

/// What a board takes in the two lists, with the room in which they grow, and what a move takes in a listing.
const BYTES_PER_BOARD: usize = size_of::<Diagram>() + 80;
const BYTES_PER_MOVE: usize = 400;

/// It serves one question, and its boards go with it.
pub struct NumberedBoards {
    pub game: BoardGame,
    boards: Mutex<Boards>,
}

#[derive(Default)]
struct Boards {
    /// From the number 1 on.
    all: Vec<Arc<Diagram>>,
    /// Of those that no move names.
    numbers: HashMap<Arc<Diagram>, u64>,
}

impl NumberedBoards {
    pub fn new(game: BoardGame) -> Self {
        Self { game, boards: Mutex::default() }
    }

    /// Its number, and the bytes that it has added.
    pub fn number_of(&self, figure: Figure) -> (u64, usize) {
        let mut boards = lock(&self.boards);
        let diagram = Diagram::from(figure);
        if let Some(&number) = boards.numbers.get(&diagram) {
            return (number, 0);
        }
        let bytes = BYTES_PER_BOARD + diagram.figure.bytes();
        let diagram = Arc::new(diagram);
        boards.all.push(diagram.clone());
        let number = boards.all.len() as u64;
        boards.numbers.insert(diagram, number);
        (number, bytes)
    }

    pub fn board_numbered(&self, number: u64) -> Arc<Diagram> {
        lock(&self.boards).all[number as usize - 1].clone()
    }

    /// The game's own numbers, unless the board has one of its own.
    pub fn family_numbers(position: &[u64]) -> Option<&[u64]> {
        position.split_last().filter(|(number, _)| **number == 0).map(|(_, numbers)| numbers)
    }

    pub fn board_at(&self, position: &[u64]) -> Result<Arc<Diagram>> {
        match Self::family_numbers(position) {
            Some(numbers) => self.game.board_of(numbers).map(Arc::new),
            None => Ok(self.board_numbered(position[position.len() - 1])),
        }
    }

    /// The moves that leave a board which is `wanted`, when the game is played on these heaps.
    pub fn chosen_moves(
        &self,
        budget: &Budget,
        heaps: &[usize],
        from: &Diagram,
        mut is_wanted: impl FnMut(&Diagram) -> Result<bool>,
    ) -> Result<Listing> {
        let mut changes: Vec<Change> = Vec::new();
        self.game.for_each_move(from, &mut |name, left| {
            let left = Diagram::from(left);
            if !is_wanted(&left)? {
                return budget.watch.poll();
            }
            budget.spend(BYTES_PER_BOARD + BYTES_PER_MOVE + left.figure.bytes())?;
            let mut boards = lock(&self.boards);
            boards.all.push(Diagram { last_move: Some(name()), ..left }.into());
            let sizes =
                self.position_of(boards.all.len() as u64).into_iter().map(|size| vec![size.into()]);
            changes.push(heaps.iter().copied().zip(sizes).collect());
            Ok(())
        })?;
        Ok(Listing::of(changes))
    }

    fn position_of(&self, number: u64) -> Vec<u64> {
        std::iter::repeat_n(0, self.game.heaps()).chain([number]).collect()
    }
}

impl Ruleset for NumberedBoards {
    fn is_of_boards(&self) -> bool {
        true
    }

    fn may_cycle(&self) -> bool {
        false
    }

    fn heaps(&self) -> usize {
        self.game.heaps() + 1
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        Box::new(move |position, visitor| {
            self.game.for_each_move(&*self.board_at(position)?, &mut |_, left| {
                let (number, bytes) = self.number_of(left);
                budget.spend(bytes)?;
                visitor.option(&self.position_of(number))
            })
        })
    }

    fn every_move(&self, budget: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        self.chosen_moves(budget, heaps, &*self.board_at(&numbers_of(sizes))?, |_| Ok(true))
    }
}

compare_by_address!(NumberedBoards);

impl fmt::Debug for NumberedBoards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NumberedBoards").field(&self.game).finish()
    }
}
