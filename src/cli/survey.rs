//! `--for`: a family of games, solved one to a core.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};

use itertools::Itertools;

use super::Program;
use crate::error::{Error, Result};
use crate::game::Extent;
use crate::syntax::{game_text, read_game, with_number};
use crate::watch::REPORT_INTERVAL;
use crate::words::{approximate, joined};
use crate::{Axis, BigUint, Game, Solver};

const MOST_MEMBERS: f64 = 1e6;

pub struct Member {
    /// What each name stands for.
    pub numbers: Vec<(String, BigUint)>,
    pub game: Game,
}

impl Member {
    fn in_error(numbers: &[(String, BigUint)], error: Error) -> Error {
        let numbers =
            joined(numbers.iter().map(|(name, number)| format!("{name} = {number}")), ", ");
        if numbers.is_empty() {
            error
        } else {
            error.reworded(|cause| format!("for {numbers}: {cause}"))
        }
    }
}

/// The last name runs fastest. Without names, the game is the one member.
pub fn members(program: &Program, typed: &str, families: &[String]) -> Result<Vec<Member>> {
    if families.is_empty() {
        return Ok(vec![Member { numbers: Vec::new(), game: program.game(typed)? }]);
    }
    let budget = program.solver.budget();
    let (text, mut count, mut choices) = (game_text(typed, &budget)?, 1.0, Vec::new());
    for family in families {
        let axis: Axis = family.parse()?;
        let (Some(name), Extent::Fixed | Extent::Length(_), None) =
            (&axis.name, &axis.extent, &axis.start)
        else {
            return Err(Error::bad_input(format!(
                "--for takes a name and a range with an end, as in k=3..200, not `{family}`"
            )));
        };
        let length = approximate(&axis.length(name)?);
        count *= length;
        if count > MOST_MEMBERS {
            return Err(Error::too_large("a survey may have at most a million games"));
        }
        choices.push(
            (0..length as u64)
                .map(|number| (name.clone(), &axis.first + &axis.step * number))
                .collect_vec(),
        );
    }
    let member = |numbers: Vec<(String, BigUint)>| {
        let text = numbers.iter().try_fold(text.clone(), |text, (name, number)| {
            with_number(&text, name, number).ok_or_else(|| {
                Error::bad_input(format!(
                    "--for gives `{name}` twice, or it stands for no number of the game"
                ))
            })
        })?;
        budget.spend(512 + 16 * text.len())?;
        let game = read_game(&text, &budget).map_err(|error| Member::in_error(&numbers, error))?;
        Ok(Member { numbers, game })
    };
    let members: Vec<_> =
        choices.into_iter().multi_cartesian_product().map(member).collect::<Result<_>>()?;
    let remarks = members.iter().flat_map(|member| member.game.remarks());
    remarks.unique().for_each(|remark| program.remark(remark));
    Ok(members)
}

/// Solves the members on all cores, each with an equal share of the memory, and delivers the results in order as they come.
pub fn run<T: Send>(
    program: &Program,
    members: &[Member],
    solve: impl Fn(&Solver, &Member) -> Result<T> + Sync,
    mut deliver: impl FnMut(&Member, T) -> Result<()>,
) -> Result<()> {
    let session = program.solver.session()?;
    let mut deliver = |number: usize, result: Result<T>| {
        let member = &members[number];
        deliver(member, result.map_err(|error| Member::in_error(&member.numbers, error))?)
    };
    // Checkpoints need the jobs in a fixed order.
    let is_shared = members.len() > 1 && session.context.checkpoints.is_none();
    let Some(pool) = is_shared.then(|| session.context.workers.pool()).flatten() else {
        return (0..members.len())
            .try_for_each(|number| deliver(number, solve(&program.solver, &members[number])));
    };
    let (threads, is_over) =
        (members.len().min(pool.current_num_threads()), Arc::new(AtomicBool::new(false)));
    let share = session.context.budget.limit() / threads as u64;
    let solver = program.solver.clone().threads(NonZeroUsize::MIN).memory(share).monitor({
        let is_over = is_over.clone();
        move |_| {
            if is_over.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    });
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    let work = |sender: mpsc::Sender<_>| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for number in
            numbers.take_while(|&number| number < members.len() && !is_over.load(Ordering::Relaxed))
        {
            // The receiver lives as long as any thread.
            let _ = sender.send((number, solve(&solver, &members[number])));
        }
    };
    let mut waiting: Vec<_> = members.iter().map(|_| None).collect();
    pool.in_place_scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(|_| work(sender));
        }
        let delivered = (0..members.len()).try_for_each(|number| {
            loop {
                if let Some(result) = waiting[number].take() {
                    return deliver(number, result);
                }
                session.context.report("surveying", Some(number as f64 / members.len() as f64))?;
                match results.recv_timeout(REPORT_INTERVAL) {
                    Ok((done, result)) => waiting[done] = Some(result),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::cancelled()),
                }
            }
        });
        is_over.store(true, Ordering::Relaxed);
        delivered
    })
}
