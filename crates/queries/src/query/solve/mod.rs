//! A game solved for every size: the simplest description of its outcomes or its values that can be proved.

mod by_automaton;
mod by_period;
mod by_theorem;
mod subject;

use std::cell::RefCell;
use std::fmt;
use std::io::Write;

use grundy_automata::Logic;
use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Game, Heap, Position};
use grundy_planner::{Configuration, Inquiry, Offer, Session, choose};
use grundy_proofs::maximum_nim;
use grundy_prover::{Effort, Wording};
use grundy_verifier::{Description, Statement};
use num_bigint::BigUint;

pub use self::by_period::formula_of_period;
pub use self::by_theorem::{is_stated_by_theorem, verify_by_theorem};
pub use self::subject::Subject;
use super::proving::session_for_proof;
use super::tables::evaluate;

const SECONDS_BESIDE_RECURRENCE: f64 = 1.0;

/// What is known of a game at every size. If it is not [`proved`](Self::proved), it may still have a guess, which is only observed.
///
/// ```
/// use grundy::{BigUint, Position, Quantity, Solver};
///
/// let solved = Solver::new().solve(&"wythoff".parse()?, &[], Quantity::Outcome)?;
/// assert_eq!((solved.proved, solved.states), (true, Some(7)));
/// assert_eq!(solved.at(&"10^100 5".parse::<Position>()?)?, BigUint::from(1u8));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Solved {
    /// Whether it holds at every size.
    pub proved: bool,
    /// `theorem`, `period`, `formula`, `recurrence` or `automaton`. None if nothing fits.
    pub kind: Option<&'static str>,
    /// An expression in the heaps: a condition that holds just at the P-positions, or the value.
    pub formula: Option<String>,
    /// The place values that an automaton reads, such as `base 2` or `Fibonacci`.
    pub numeration: Option<String>,
    /// Of an automaton, without the dead one. A formula that an automaton has proved has these two as well.
    pub states: Option<usize>,
    /// The side of the largest table that was computed.
    pub searched: u64,
    /// What has been found, as a sentence, which may have a list and notes on further lines.
    pub statement: String,
    /// The proof, or what stood in its way, as a sentence.
    pub reason: String,
    /// The JSON that `Solver::verify_certificate` takes. None without a proof, or for a game that has no text of its own.
    pub certificate: Option<String>,
    /// Whether only the size of the tables stood in the way, so that a higher limit might help.
    pub may_need_more: bool,
    #[doc(hidden)]
    pub subject: Subject,
    /// Unless nothing fits.
    #[doc(hidden)]
    pub wording: Option<Wording>,
    /// On the heaps that are ranges.
    shown: Option<Description>,
    /// On all heaps, and proved.
    whole: Option<Description>,
}

/// A file format. The formats stand in a later crate.
pub trait WritesSolved {
    fn write_solved(self, solved: &Solved, writer: &mut dyn Write) -> Result<()>;
}

/// With no axes, every heap is open.
pub fn solve(
    configuration: &Configuration,
    game: &Game,
    axes: &[Axis],
    quantity: Quantity,
) -> Result<Solved> {
    if !matches!(quantity, Quantity::Outcome | Quantity::Value) {
        return Err(Error::bad_input(format!(
            "only the outcome and the value can be solved for, and not `{quantity}`"
        )));
    }
    let axes = match axes {
        [] => vec![Axis::from(0..); game.usual_heap_count()?],
        _ if axes.iter().all(Axis::is_fixed) => {
            return Err(Error::bad_input(
                "that is one position; to solve a game, leave a heap open, as in `0..`",
            ));
        }
        _ => axes.to_vec(),
    };
    let session = &session_for_proof(configuration)?;
    let statement = Statement::new(game, &axes, &[], None)?;
    let mut subject = Subject::new(session, game, axes, quantity)?;
    // Where a recurrence is at hand, only a short search for something simpler is worth while.
    let by_recurrence = by_theorem::by_recurrence(session, &subject)?;
    if by_recurrence.is_some() {
        subject.effort =
            Effort { seconds: SECONDS_BESIDE_RECURRENCE, ..subject.effort.at_most(Effort::BRIEF) };
    }

    // Each way leaves here what it has found short of a proof.
    let unproved = RefCell::new(Solved::nothing(&subject, 0, "no way of solving suits these axes"));
    let settle = |found: Option<Solved>| {
        let found = found.filter(|found| found.formula.is_some() || by_recurrence.is_none());
        Ok(found.and_then(|found| {
            if found.proved { Some(found) } else { unproved.borrow_mut().absorb(found) }
        }))
    };
    let offers = [
        Offer::attempt(by_theorem::CLOSED_FORM, |_| by_theorem::by_closed_form(session, &subject)),
        Offer::attempt("period", |inquiry| settle(by_period::solve(inquiry, &subject)?)),
        Offer::attempt(grundy_prover::NAME, |_| {
            settle(Some(match &statement {
                Ok(statement) => by_automaton::solve(session, &subject, statement)?,
                Err(obstacle) => Solved::nothing(&subject, 0, &obstacle.0),
            }))
        }),
        Offer::attempt(maximum_nim::NAME, |_| Ok(by_recurrence.clone())),
    ];
    let task = format!("every {} of `{game}`", subject.quantity);
    let proved = choose(&mut Inquiry::new(session), &task, &mut offers.into_iter(), f64::INFINITY)?;
    Ok(proved.unwrap_or_else(|| unproved.into_inner()))
}

impl Solved {
    /// `obstacle` is a clause.
    fn nothing(subject: &Subject, searched: u64, obstacle: &str) -> Self {
        Self {
            proved: false,
            kind: None,
            formula: None,
            numeration: None,
            states: None,
            searched,
            statement: format!(
                "No description of the {}s of {} is proved.",
                subject.quantity,
                subject.title()
            ),
            reason: format!("Why not: {obstacle}."),
            certificate: None,
            may_need_more: false,
            subject: subject.clone(),
            wording: None,
            shown: None,
            whole: None,
        }
    }

    /// Without a doubt, such as "observed in 99 terms", it is proved.
    fn found(
        subject: &Subject,
        kind: &'static str,
        wording: Wording,
        doubt: Option<String>,
        reason: String,
    ) -> Self {
        let Wording { lead, items, notes } = &wording;
        let standing = doubt.as_deref().unwrap_or("proved");
        let stop = if items.is_empty() { '.' } else { ':' };
        let first = format!("{}{lead} ({standing}){stop}", subject.opening());
        let lines = [first]
            .into_iter()
            .chain(items.iter().map(|item| format!("  {item}")))
            .chain(notes.clone());
        Self {
            proved: doubt.is_none(),
            kind: Some(kind),
            statement: format!("In {}, {}", subject.title(), joined(lines, "\n").replace('$', "")),
            wording: Some(wording),
            reason,
            ..Self::nothing(subject, 0, "")
        }
    }

    /// It keeps the first guess, and the last obstacle.
    fn absorb(&mut self, later: Self) -> Option<Self> {
        let searched = self.searched.max(later.searched);
        if self.kind.is_none() {
            *self = later;
        } else {
            (self.reason, self.may_need_more) = (later.reason, later.may_need_more);
        }
        self.searched = searched;
        None
    }

    /// The value of a position, or its outcome as 0 for P and 1 for N. It has a size for each heap, or only for each range.
    ///
    /// # Errors
    ///
    /// If nothing is proved, since a guess never gives an answer, or if the position has another number of heaps.
    pub fn at(&self, position: &Position) -> Result<BigUint> {
        if !self.proved {
            return Err(Error::unproved("a description that is only observed gives no answer"));
        }
        let Subject { configuration, game, quantity, .. } = &self.subject;
        let sizes = self.subject.sizes_at(position)?;
        let session = configuration.session()?;
        let covers = |whole: &&Description| {
            whole
                .bounds
                .iter()
                .zip(&sizes)
                .all(|(bound, size)| bound.is_none_or(|bound| *size <= bound.into()))
        };
        if let Some(whole) = self.whole.as_ref().filter(covers) {
            return whole
                .at(&Logic::new(whole.automaton.numeration(), &session.context.budget), &sizes);
        }
        let position = sizes.into_iter().map(Heap::Size).collect();
        let answer = evaluate(&mut Inquiry::new(&session), game, &position, quantity.clone())?;
        Ok(answer.value.into_number("at")?.into_parts().1)
    }

    /// Writes it in a `Notation`.
    ///
    /// # Errors
    ///
    /// If writing fails, or if the notation is for an automaton and there is none, or none in a numeration that it has.
    pub fn write(&self, notation: impl WritesSolved, mut writer: impl Write) -> Result<()> {
        notation.write_solved(self, &mut writer)
    }

    /// On the heaps that are ranges, if that is its kind.
    #[doc(hidden)]
    pub fn automaton(&self) -> Option<&Description> {
        self.shown.as_ref().filter(|_| self.kind == Some(grundy_prover::NAME))
    }

    /// The same, but a formula is turned into one.
    #[doc(hidden)]
    pub fn as_automaton(&self, session: &Session) -> Result<Option<Description>> {
        match (&self.shown, &self.formula) {
            (None, Some(formula)) => by_automaton::of_formula(session, &self.subject, formula),
            _ => Ok(self.shown.clone()),
        }
    }
}

impl fmt::Debug for Solved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solved({} {})", self.statement, self.reason)
    }
}
