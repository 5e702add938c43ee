//! The move that a perfect player makes.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::Target;
use super::options::{Wanted, for_each_option};
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Heap, Position, Setting};
use crate::solve::Solver;

/// How long the search for the longest defence may take.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Choice {
    Winning(Position),
    /// Every move loses, and this one most slowly.
    Longest(Position),
    /// Every move loses, and the position is too large to tell which does so most slowly.
    Stalling(Position),
}

impl Solver {
    /// None if there is no move.
    pub(crate) fn choose(&self, game: &Game, position: &Position) -> Result<Option<Choice>> {
        let Some(any) = self.moves(game, position, Target::Any)?.next().transpose()? else {
            return Ok(None);
        };
        if let Some(winning) = self.moves(game, position, Target::WINNING)?.next() {
            return winning.map(|own| Some(Choice::Winning(own)));
        }
        let deadline = Instant::now() + PATIENCE;
        match self.longest_defence(game, position, deadline) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {}
            Err(error) if error.kind() == ErrorKind::Cancelled && Instant::now() >= deadline => {}
            found => return Ok(found?.map(Choice::Longest)),
        }
        // One token off the largest heap that allows it.
        let mut sizes: Vec<_> = position
            .heaps()
            .iter()
            .enumerate()
            .filter_map(|(heap, own)| match own {
                Heap::Size(size) => Some((size.checked_sub(&BigUint::ONE)?, heap)),
                _ => None,
            })
            .collect();
        sizes.sort();
        let mut options = sizes.into_iter().rev().map(|(size, heap)| {
            let mut heaps = position.heaps().to_vec();
            heaps[heap] = Heap::Size(size);
            Position::from_iter(heaps)
        });
        let small =
            options.find(|option| matches!(self.objection(game, position, option), Ok(None)));
        Ok(Some(Choice::Stalling(small.unwrap_or(any))))
    }

    /// The option of greatest remoteness.
    fn longest_defence(
        &self,
        game: &Game,
        position: &Position,
        deadline: Instant,
    ) -> Result<Option<Position>> {
        let monitor = self.monitor.clone();
        let solver = self.clone().monitor(move |progress| match &monitor {
            _ if Instant::now() >= deadline => ControlFlow::Break(()),
            Some(monitor) => monitor(progress),
            None => ControlFlow::Continue(()),
        });
        let (setting, mut session, mut best) =
            (Setting::new(game, position.heaps())?, solver.session()?, None);
        session.context.time_limit = PATIENCE.as_secs_f64();
        for_each_option(
            &session,
            &setting.shape,
            &setting.sizes,
            Wanted::Remoteness,
            |option, remoteness| {
                if best.as_ref().is_none_or(|(greatest, _)| remoteness > *greatest) {
                    best = Some((remoteness, option));
                }
                Ok(())
            },
        )?;
        Ok(best.map(|(_, option)| {
            setting.position(&setting.sizes, &option.into_iter().enumerate().collect())
        }))
    }
}
