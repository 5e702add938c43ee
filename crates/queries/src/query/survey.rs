//! Families of games, and one question to each of many things, solved one to a core.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};

use grundy_base::budget::Budget;
use grundy_base::error::{Caller, Error, Result};
use grundy_base::watch::{Progress, REPORT_INTERVAL};
use grundy_base::words::joined;
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::{Axis, Extent, Game, name_by_place};
use grundy_games::syntax::{
    Scope, game_text, is_sorted_axis, read_expression, read_game, with_number, with_numbers_in_axis,
};
use grundy_planner::{Configuration, Workers};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

const MOST_MEMBERS: usize = 1_000_000;
const BYTES_PER_NUMBER: usize = 64;
/// What a member's game takes: so much, and so much more for each byte of its text.
const BYTES_PER_MEMBER: usize = 512;
const BYTES_PER_BYTE_OF_TEXT: usize = 16;

/// One game of a family.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// What each name stands for.
    pub numbers: Vec<(String, BigUint)>,
    /// The game with those numbers in it.
    pub game: Game,
}

impl Member {
    /// As [`Game::axes`], but the words may use this member's names, unless an earlier heap is called the same.
    ///
    /// # Errors
    ///
    /// If a word is no axis.
    pub fn axes(&self, words: &[impl AsRef<str>]) -> Result<Vec<Axis>> {
        let mut filled = Vec::new();
        let of_rules = self.game.names(words.len());
        let mut earlier: Vec<String> = Vec::new();
        for (heap, (word, graph)) in
            words.iter().map(AsRef::as_ref).zip(self.game.graphs()).enumerate()
        {
            let is_free = |name: &str| {
                graph.is_none() && !earlier.iter().any(|other| other.eq_ignore_ascii_case(name))
            };
            let numbers =
                self.numbers.iter().filter(|(name, _)| is_free(name)).cloned().collect_vec();
            filled.push(with_numbers_in_axis(word, &numbers)?);
            if !self.numbers.is_empty() {
                earlier.extend(('a'..='z').nth(heap).map(String::from));
                earlier.extend(
                    word.parse::<Axis>()
                        .ok()
                        .and_then(|axis| axis.name)
                        .or(of_rules[heap].map(String::from)),
                );
            }
        }
        let mut axes = self.game.axes(&filled)?;
        // Nobody counts the letters of the heaps that `sorted` gives, so those do not hide a name of the family.
        for ((heap, axis), letter) in axes
            .iter_mut()
            .enumerate()
            .zip('a'..='z')
            .filter(|_| filled.iter().any(|word| is_sorted_axis(word)))
        {
            if axis.name.is_none()
                && self
                    .numbers
                    .iter()
                    .any(|(name, _)| name.eq_ignore_ascii_case(&letter.to_string()))
            {
                axis.name = Some(name_by_place(heap));
            }
        }
        Ok(axes)
    }

    /// The formula with this member's names defined, but for any that a heap has.
    pub fn formula(&self, formula: &Formula) -> Formula {
        formula.with_numbers(&self.numbers)
    }

    #[doc(hidden)]
    pub fn quantity(&self, quantity: &Quantity) -> Quantity {
        quantity.formula().map_or_else(|| quantity.clone(), |formula| self.formula(formula).into())
    }

    #[doc(hidden)]
    pub fn position(&self, words: &[String]) -> Result<grundy_games::game::Position> {
        let numbers = if self.game.has_graph() { &[] } else { &self.numbers[..] };
        let filled = words.iter().map(|word| with_numbers_in_axis(word, numbers));
        self.game.position_of_words(&filled.collect::<Result<Vec<_>>>()?)
    }

    /// Says in an error which member it is of.
    #[doc(hidden)]
    pub fn named_in(numbers: &[(String, BigUint)], error: Error) -> Error {
        if numbers.is_empty() {
            return error;
        }
        let numbers =
            joined(numbers.iter().map(|(name, number)| format!("{name} = {number}")), ", ");
        error.reworded(|cause| format!("for {numbers}: {cause}"))
    }
}

impl From<Game> for Member {
    fn from(game: Game) -> Self {
        Self { numbers: Vec::new(), game }
    }
}

/// The last name runs fastest.
pub fn family(budget: &Budget, text: &str, ranges: &[impl AsRef<str>]) -> Result<Vec<Member>> {
    let text = game_text(text, budget)?;
    let mut choices = vec![Vec::new()];
    for range in ranges {
        let mut longer = Vec::new();
        for earlier in choices {
            let (name, numbers) =
                numbers_of(range.as_ref(), &earlier, MOST_MEMBERS - longer.len())?;
            budget.spend(numbers.len() * BYTES_PER_NUMBER * (1 + earlier.len()))?;
            longer.extend(
                numbers
                    .into_iter()
                    .map(|number| [&earlier[..], &[(name.clone(), number)]].concat()),
            );
        }
        choices = longer;
    }
    if choices.is_empty() {
        return Err(of_ranges("has a range that is empty".into()));
    }
    let count = choices.len();
    // A game that no name changes is read once, with any files that it has.
    let mut unchanged = None;
    let member = |numbers: Vec<(String, BigUint)>| {
        let mut read = || {
            let mut filled = text.clone();
            for (name, number) in &numbers {
                filled = with_number(&filled, name, number)?.unwrap_or(filled);
            }
            if count > 1 {
                budget.spend(BYTES_PER_MEMBER + BYTES_PER_BYTE_OF_TEXT * filled.len())?;
            }
            match &unchanged {
                _ if filled != text => read_game(&filled, budget),
                Some(game) => Ok(Game::clone(game)),
                None => Ok(unchanged.insert(read_game(&text, budget)?).clone()),
            }
        };
        let game = read().map_err(|error| Member::named_in(&numbers, error))?;
        Ok(Member { numbers, game })
    };
    choices.into_iter().map(member).collect()
}

/// The name of a range, and at most `most` numbers that it takes after these. There may be none.
fn numbers_of(
    range: &str,
    earlier: &[(String, BigUint)],
    most: usize,
) -> Result<(String, Vec<BigUint>)> {
    let malformed = || {
        of_ranges(format!("takes a name and a range with an end, as in k=3..200, not `{range}`"))
    };
    let typed: Axis = range.parse()?;
    let name = typed.name.clone().ok_or_else(malformed)?;
    if earlier.iter().any(|(other, _)| other.eq_ignore_ascii_case(&name)) {
        return Err(of_ranges(format!("gives `{name}` twice")));
    }
    let names = earlier.iter().map(|(name, _)| name.clone()).collect_vec();
    let numbers = earlier.iter().map(|(_, number)| BigInt::from(number.clone())).collect_vec();
    let value = |end: &String| {
        let value =
            read_expression(end, Scope::Names(&names)).and_then(|end| end.evaluate(&numbers));
        value.map_err(|error| Member::named_in(earlier, error))
    };
    let first = typed.start.as_ref().map_or(Ok(typed.first.clone().into()), value)?;
    let step = BigInt::from(typed.step.clone());
    let length = match &typed.extent {
        Extent::Listed(listed) if listed.len() <= most => return Ok((name, listed.to_vec())),
        Extent::Fixed | Extent::Length(_) | Extent::Listed(_) => typed.length(&name)?.into(),
        Extent::Until(last) => (value(last)? - &first + &step).max(BigInt::ZERO) / &step,
        _ => return Err(malformed()),
    };
    let length = usize::try_from(length).ok().filter(|&length| length <= most);
    let length =
        length.ok_or_else(|| Error::too_large("a survey may have at most a million games"))?;
    let numbers = (0..length)
        .map(|steps| BigUint::try_from(&first + &step * steps))
        .collect::<Result<_, _>>();
    Ok((name.clone(), numbers.map_err(|_| of_ranges(format!("gives `{name}` a negative number")))?))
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
