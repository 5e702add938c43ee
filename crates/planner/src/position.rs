//! One position of a game that no law takes apart, and the *dry runs* that look ahead to many such positions.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Instant;

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use num_bigint::BigUint;

use crate::effort::Effort;
use crate::tabled::Tabled;
use crate::tuning::passes;
use crate::{Inquiry, Job, Leaf, Means, Need, Region, Session, Solution, Task};

/// What becomes of a position that needs an engine. In a dry run it is refused.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Solving,
    /// A dry run that adds up the engines' seconds.
    Timing(f64),
    /// A dry run that notes it as one that is to come. No proof is sought either.
    Expecting,
}

impl Inquiry<'_> {
    /// None unless an offer within these means settles it.
    pub fn by(
        &mut self,
        means: Means,
        leaf: &Leaf,
        quantity: &Quantity,
    ) -> Result<Option<BigUint>> {
        match self.seek(&Task { leaf, quantity, need: Need::Position(means) }) {
            Ok(Some(solution)) => self.read(&*solution, leaf, quantity).map(Some),
            Err(error) if error.kind() != ErrorKind::TooLarge => Err(error),
            _ => Ok(None),
        }
    }

    pub(crate) fn of_leaf(&mut self, leaf: &Leaf, quantity: &Quantity) -> Result<BigUint> {
        if self.mode == Mode::Expecting {
            return self.by(Means::Theory, leaf, quantity)?.ok_or_else(|| {
                self.efforts.of(&leaf.shape, quantity).expect(leaf);
                self.pass_over(0.0)
            });
        }
        self.with_hints(|inquiry| {
            let start = Instant::now();
            let task = Task { leaf, quantity, need: Need::Position(Means::Engine) };
            let mut solution = inquiry.solve(&task)?;
            if let Some(job) = solution.as_job() {
                solution = Rc::new(inquiry.compute(&task, job, start)?);
                inquiry.session.keep(solution.clone());
            }
            inquiry.read(&*solution, leaf, quantity)
        })
    }

    fn read(
        &mut self,
        solution: &dyn Solution,
        leaf: &Leaf,
        quantity: &Quantity,
    ) -> Result<BigUint> {
        let number = solution.at(self, leaf)?;
        Ok(if *quantity == Quantity::Outcome { number.min(BigUint::ONE) } else { number })
    }

    /// Runs the job, or else that of a table around many positions. The planning began at `start`.
    fn compute(&mut self, task: &Task, job: &Job, start: Instant) -> Result<Tabled> {
        let session = self.session;
        let seconds_alone = job.wall_seconds(&session.context);
        if self.is_dry_run() {
            return Err(self.pass_over(seconds_alone));
        }
        let effort = self.efforts.of(&task.leaf.shape, task.quantity);
        if let Some(table) = table_around(session, effort, &job.task.region, seconds_alone)? {
            return Ok(table);
        }
        let table = Tabled::of_job(session, job)?;
        effort.note_position(start.elapsed().as_secs_f64());
        Ok(table)
    }

    /// The refusal by which a dry run passes over work that would take so long.
    pub fn pass_over(&mut self, seconds: f64) -> Error {
        if let Mode::Timing(total) = &mut self.mode {
            *total += seconds + passes::SECONDS_PER_SMALL_TABLE;
        }
        Error::too_large("an engine would be needed")
    }

    pub fn is_dry_run(&self) -> bool {
        self.mode != Mode::Solving
    }

    /// About how long the engines would take for a position, beside theory and proofs. None of them is run.
    pub fn foresee(&mut self, shape: &Shape, sizes: &[BigUint], quantity: &Quantity) -> f64 {
        self.mode = Mode::Timing(0.0);
        let is_answered = self.quantity(shape, sizes, quantity).is_ok();
        match std::mem::replace(&mut self.mode, Mode::Solving) {
            Mode::Timing(seconds) if is_answered || seconds > 0.0 => seconds,
            _ => f64::INFINITY,
        }
    }

    /// A dry run of `ask`, in which each position that needs an engine is noted as one that is to come, and refused.
    pub fn expecting<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.mode = Mode::Expecting;
        let outcome = ask(self);
        self.mode = Mode::Solving;
        outcome
    }

    pub fn expect_nothing(&mut self) {
        self.efforts.expect_nothing();
    }

    /// For a game of one heap, the sizes that are to come.
    pub fn expected_sizes(&mut self, task: &Task) -> &mut BTreeSet<BigUint> {
        &mut self.efforts.of(&task.leaf.shape, task.quantity).coming_sizes
    }
}

/// None unless one is now worth its time.
fn table_around(
    session: &Session,
    effort: &mut Effort,
    next: &Region,
    seconds_alone: f64,
) -> Result<Option<Tabled>> {
    let context = &session.context;
    // A checkpoint needs the same jobs on every run.
    if context.checkpoints.is_some() {
        return Ok(None);
    }
    for (task, worth) in effort.tables(next, seconds_alone) {
        let by_plan = || {
            let plan = session.plan_beside(worth, &task.shape, &task.region, &task.quantity)?;
            let cost = session.cost(&plan);
            let is_sure = plan.engines().iter().all(|job| job.has_sure_cost());
            let fits = context.budget.fits(2.0 * cost.bytes + context.budget.used() as f64);
            (is_sure && fits && cost.seconds <= worth)
                .then(|| Tabled::of_plan(session, task, plan))
                .transpose()
        };
        match by_plan() {
            Ok(None) => {}
            // A rule may fail at a position that nobody has asked about.
            Err(error) if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) => {
                effort.give_up_tables();
                return Ok(None);
            }
            table => {
                effort.note_table();
                return table;
            }
        }
    }
    Ok(None)
}
