//! Retrograde analysis: outcomes spread backwards from the positions that have no move, and what they never reach is a draw.
//!
//! It is done for the game beside a Nim heap of 0, then of 1, and so on. Each of those is a *round*, and takes time in proportion to
//! the edges. A position has Smith's value m just if it is a P-position in round m.

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use grundy_planner::Context;

use crate::search::Explored;

/// For each position, those that have it as an option.
pub struct Predecessors<'a> {
    starts: Vec<usize>,
    positions: Vec<u32>,
    _charge: Charge<'a>,
}

impl<'a> Predecessors<'a> {
    pub fn of(context: &'a Context, explored: &Explored) -> Result<Self> {
        let mut charge = context.budget.charge();
        charge.set(size_of_val(&explored.starts[..]) + size_of_val(&explored.options[..]))?;
        let mut starts = vec![0; explored.starts.len()];
        explored.options.iter().for_each(|&option| starts[option as usize] += 1);
        (1..starts.len()).for_each(|number| starts[number] += starts[number - 1]);
        let mut positions = vec![0; explored.options.len()];
        for number in 0..explored.is_beyond.len() {
            context.budget.watch.poll_at(number as u64)?;
            for &option in explored.options_of(number) {
                starts[option as usize] -= 1;
                positions[starts[option as usize]] = number as u32;
            }
        }
        Ok(Self { starts, positions, _charge: charge })
    }
}

/// What is made of the positions past the horizon.
#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    /// They are neither P nor N, so whatever comes out is sure.
    Neither,
    /// They are both, so whatever does not come out is sure not to be so.
    Both,
}

/// It stands for a position that the outcome has not reached.
pub const NEVER: u32 = u32::MAX;

/// The outcomes beside one size of the Nim heap.
pub struct Round {
    beyond: Beyond,
    /// For each position, after how many moves of the game itself it is seen to be P, and to be N.
    pub lost_in: Vec<u32>,
    pub won_in: Vec<u32>,
    /// Whether it was P beside some smaller Nim heap, and whether it was N beside all.
    was_ever_lost: Vec<bool>,
    was_always_won: Vec<bool>,
}

impl Round {
    pub const BYTES_PER_POSITION: usize = 24;

    /// It has yet to be [run](Self::run).
    pub fn first(explored: &Explored, beyond: Beyond) -> Self {
        let count = explored.is_beyond.len();
        Self {
            beyond,
            lost_in: Vec::new(),
            won_in: Vec::new(),
            was_ever_lost: vec![false; count],
            was_always_won: vec![true; count],
        }
    }

    /// Goes on to a Nim heap of one more. Says whether that can make any difference; if not, no later round differs from this one.
    pub fn advance(&mut self) -> bool {
        let mut has_changed = false;
        for number in 0..self.lost_in.len() {
            let before = (self.was_ever_lost[number], self.was_always_won[number]);
            self.was_ever_lost[number] |= self.lost_in[number] != NEVER;
            self.was_always_won[number] &= self.won_in[number] != NEVER;
            has_changed |= before != (self.was_ever_lost[number], self.was_always_won[number]);
        }
        has_changed
    }

    /// In misère play a position without a move has the value 1, as if it had a move to a P-position.
    pub fn run(
        &mut self,
        context: &Context,
        explored: &Explored,
        predecessors: &Predecessors,
        nim_heap: u32,
    ) -> Result<()> {
        let count = explored.is_beyond.len();
        let has_winning_end = nim_heap < context.convention.terminal_value();
        self.lost_in = vec![NEVER; count];
        self.won_in = vec![NEVER; count];
        // The options that are not yet known to be N.
        let mut open: Vec<_> = (0..count).map(|number| explored.options_of(number).len()).collect();
        // Each is a position, and whether it is P. They come in the order of their moves.
        let mut found = Vec::new();
        for (number, &options) in open.iter().enumerate() {
            let (is_lost, is_won) = match explored.is_beyond[number] {
                true => (self.beyond == Beyond::Both, self.beyond == Beyond::Both),
                false if options == 0 && has_winning_end => (false, true),
                false => (options == 0 && self.was_always_won[number], self.was_ever_lost[number]),
            };
            if is_lost {
                self.lost_in[number] = 0;
                found.push((number as u32, true));
            }
            if is_won {
                self.won_in[number] = 0;
                found.push((number as u32, false));
            }
        }
        let mut done = 0;
        while let Some(&(option, is_lost)) = found.get(done) {
            context.budget.watch.poll_at(done as u64)?;
            done += 1;
            let option = option as usize;
            let moves = 1 + if is_lost { self.lost_in[option] } else { self.won_in[option] };
            for &earlier in &predecessors.positions
                [predecessors.starts[option]..predecessors.starts[option + 1]]
            {
                let number = earlier as usize;
                open[number] -= usize::from(!is_lost);
                if is_lost && self.won_in[number] == NEVER {
                    self.won_in[number] = moves;
                    found.push((earlier, false));
                } else if !is_lost && open[number] == 0 && self.was_always_won[number] {
                    self.lost_in[number] = moves;
                    found.push((earlier, true));
                }
            }
        }
        Ok(())
    }
}
