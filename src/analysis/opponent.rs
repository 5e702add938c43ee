//! The move that a perfect player makes.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::moves::{Target, moves};
use super::options::{Wanted, for_each_option};
use super::referee::objection;
use crate::error::{ErrorKind, Result};
use crate::game::{Game, Heap, Position, Setting};
use crate::solve::Configuration;
use crate::watch::Progress;

/// How long the search for the longest defence may take.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum Choice {
    Winning(Position),
    /// Every move loses, and this one most slowly.
    Longest(Position),
    /// Every move loses, and the position is too large to tell which does so most slowly.
    Stalling(Position),
}

/// None if there is no move.
pub fn choose(
    configuration: &Configuration,
    game: &Game,
    position: &Position,
) -> Result<Option<Choice>> {
    let Some(any) =
        moves(&configuration.session()?, game, position, Target::Any)?.next().transpose()?
    else {
        return Ok(None);
    };
    if let Some(winning) = moves(&configuration.session()?, game, position, Target::WINNING)?.next()
    {
        return winning.map(|option| Some(Choice::Winning(option)));
    }
    let deadline = Instant::now() + PATIENCE;
    match longest_defence(configuration, game, position, deadline) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {}
        Err(error) if error.kind() == ErrorKind::Cancelled && Instant::now() >= deadline => {}
        found => return Ok(found?.map(Choice::Longest)),
    }
    // One token off the largest heap that allows it.
    let mut sizes: Vec<_> = position
        .heaps()
        .iter()
        .enumerate()
        .filter_map(|(heap, given)| match given {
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
    let session = configuration.session()?;
    let small =
        options.find(|option| matches!(objection(&session, game, position, option), Ok(None)));
    Ok(Some(Choice::Stalling(small.unwrap_or(any))))
}

/// The option of greatest remoteness.
fn longest_defence(
    configuration: &Configuration,
    game: &Game,
    position: &Position,
    deadline: Instant,
) -> Result<Option<Position>> {
    let monitor = configuration.monitor.clone();
    let until_deadline = move |progress: &Progress| match &monitor {
        _ if Instant::now() >= deadline => ControlFlow::Break(()),
        Some(monitor) => monitor(progress),
        None => ControlFlow::Continue(()),
    };
    let impatient =
        Configuration { monitor: Some(Arc::new(until_deadline)), ..configuration.clone() };
    let setting = Setting::new(game, position.heaps())?;
    let mut session = impatient.session()?;
    let mut best = None;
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
