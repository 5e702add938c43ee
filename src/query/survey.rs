//! Families of games, and one question to each of many things, solved one to a core.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, mpsc};

use itertools::Itertools;
use num_bigint::BigUint;

use crate::budget::Budget;
use crate::engine::Workers;
use crate::error::{Caller, Error, Result};
use crate::game::{Axis, Extent, Game};
use crate::solve::Configuration;
use crate::syntax::{game_text, read_game, with_number};
use crate::watch::{Progress, REPORT_INTERVAL};
use crate::words::{approximate, joined};

const MOST_MEMBERS: f64 = 1e6;
/// What a member's game takes: so much, and so much more for each byte of its text.
const BYTES_PER_MEMBER: usize = 512;
const BYTES_PER_BYTE_OF_TEXT: usize = 16;

/// One game of a [family](crate::Solver::family).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// What each name stands for.
    pub numbers: Vec<(String, BigUint)>,
    /// The game with those numbers in it.
    pub game: Game,
}

impl Member {
    /// Says in an error which member it is of.
    pub(crate) fn named_in(numbers: &[(String, BigUint)], error: Error) -> Error {
        if numbers.is_empty() {
            return error;
        }
        let numbers =
            joined(numbers.iter().map(|(name, number)| format!("{name} = {number}")), ", ");
        error.reworded(|cause| format!("for {numbers}: {cause}"))
    }
}

/// The last name runs fastest.
pub fn family(budget: &Budget, text: &str, ranges: &[impl AsRef<str>]) -> Result<Vec<Member>> {
    let text = game_text(text, budget)?;
    let mut count = 1.0;
    let mut choices = Vec::new();
    for range in ranges.iter().map(AsRef::as_ref) {
        let axis: Axis = range.parse()?;
        let (Some(name), Extent::Fixed | Extent::Length(_), None) =
            (&axis.name, &axis.extent, &axis.start)
        else {
            return Err(of_ranges(format!(
                "takes a name and a range with an end, as in k=3..200, not `{range}`"
            )));
        };
        let length = approximate(&axis.length(name)?);
        count *= length;
        if count > MOST_MEMBERS {
            return Err(Error::too_large("a survey may have at most a million games"));
        }
        let numbers = (0..length as u64).map(|steps| &axis.first + &axis.step * steps);
        choices.push(numbers.map(|number| (name.clone(), number)).collect_vec());
    }
    let member = |numbers: Vec<(String, BigUint)>| {
        let mut text = text.clone();
        for (name, number) in &numbers {
            let unused = || {
                of_ranges(format!("gives `{name}` twice, or it stands for no number of the game"))
            };
            text = with_number(&text, name, number).ok_or_else(unused)?;
        }
        if count > 1.0 {
            budget.spend(BYTES_PER_MEMBER + BYTES_PER_BYTE_OF_TEXT * text.len())?;
        }
        let game = read_game(&text, budget).map_err(|error| Member::named_in(&numbers, error))?;
        Ok(Member { numbers, game })
    };
    choices.into_iter().multi_cartesian_product().map(member).collect()
}

/// A mistake in the ranges. `predicate` follows what the caller calls them.
fn of_ranges(predicate: String) -> Error {
    Error::bad_input(predicate).advised(|predicate, caller| match caller {
        Caller::Program => format!("--for {predicate}"),
        Caller::Library => format!("a family {predicate}"),
    })
}

/// Asks about the subjects on all cores, each with one thread and an equal share of the memory. Many small jobs
/// keep the cores busier so than if each were shared out. The answers are delivered in order, as they come.
pub fn survey<S: Sync, T: Send, E: From<Error>>(
    configuration: &Configuration,
    subjects: &[S],
    ask: impl Fn(&Configuration, &S) -> T + Sync,
    mut deliver: impl FnMut(&S, T) -> Result<(), E>,
) -> Result<(), E> {
    let context = configuration.session()?.context;
    // Checkpoints need the jobs in a fixed order.
    let is_shared = subjects.len() > 1 && context.checkpoints.is_none();
    let Some(pool) = is_shared.then(|| context.workers.pool()).flatten() else {
        return subjects
            .iter()
            .try_for_each(|subject| deliver(subject, ask(configuration, subject)));
    };
    let threads = subjects.len().min(pool.current_num_threads());
    let is_over = Arc::new(AtomicBool::new(false));
    let worker =
        for_one_thread(configuration, context.budget.limit() / threads as u64, is_over.clone());
    let next = AtomicUsize::new(0);
    let work = |answers: mpsc::Sender<_>| {
        while !is_over.load(Ordering::Relaxed) {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(subject) = subjects.get(number) else { break };
            answers
                .send((number, ask(&worker, subject)))
                .expect("the receiver outlives the threads");
        }
    };
    let (sender, answers) = mpsc::channel();
    let mut early: Vec<_> = subjects.iter().map(|_| None).collect();
    let mut wait_for = |number: usize| loop {
        if let Some(answer) = early[number].take() {
            return Ok(answer);
        }
        context.report("surveying", Some(number as f64 / subjects.len() as f64))?;
        match answers.recv_timeout(REPORT_INTERVAL) {
            Ok((done, answer)) => early[done] = Some(answer),
            Err(RecvTimeoutError::Timeout) => {}
            // A worker's panic is on its way.
            Err(RecvTimeoutError::Disconnected) => return Err(Error::cancelled()),
        }
    };
    pool.in_place_scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(|_| work(sender));
        }
        let delivered = subjects
            .iter()
            .enumerate()
            .try_for_each(|(number, subject)| deliver(subject, wait_for(number)?));
        is_over.store(true, Ordering::Relaxed);
        delivered
    })
}

/// The user's monitor belongs to the thread that asked, so a worker's only hears whether the survey is over.
fn for_one_thread(
    configuration: &Configuration,
    memory: u64,
    is_over: Arc<AtomicBool>,
) -> Configuration {
    let monitor = move |_: &Progress| {
        if is_over.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    Configuration {
        workers: Arc::new(Workers::new(Some(1), Some(memory))),
        memory: Some(memory),
        monitor: Some(Arc::new(monitor)),
        ..configuration.clone()
    }
}
