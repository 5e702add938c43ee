//! Levine's recurrence for the game in which a move takes up to f(n), where f never falls.
//!
//! Let r(0) = 0 and r(n) = min(f(n), r(n − 1) + 1). Then the heaps from n − r(n) to n have the values 0 to r(n), in some order. Call those
//! the *window* of n. So g(n) = r(n) if r has just risen, and otherwise g(n) = g(n − r(n) − 1), the value that has just left the window.
//! `docs/proofs.md` has the induction.
//!
//! While r stays the same, so does the step. A *run* of such steps is jumped by a search for its end.

use std::cell::RefCell;

use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::expression::Compiled;
use grundy_games::game::rulesets::{Limit, MaximumNim};
use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_traits::Signed;

/// An integer, exact or of the machine's. The second serves for heaps below 2^[`MACHINE_BITS`].
pub trait Size: Integer + Roots + Signed + Clone + From<u8> + Into<BigInt> {
    /// Of an expression in the heap and the amount. A machine integer comes as near as it can.
    fn of(expression: &Compiled, variables: &[Self], watch: &Watch) -> Result<Self>;
}

pub const MACHINE_BITS: u64 = 60;

impl Size for i64 {
    fn of(expression: &Compiled, variables: &[Self], watch: &Watch) -> Result<Self> {
        expression.clamped(variables, watch)
    }
}

impl Size for BigInt {
    fn of(expression: &Compiled, variables: &[Self], watch: &Watch) -> Result<Self> {
        expression.expression.watched(variables, watch)
    }
}

/// `count` heaps from `first` up, which are `width` + 1 apart. At each of them r is `width`.
pub struct Run<N> {
    pub first: N,
    pub width: N,
    pub count: N,
}

pub struct Recurrence<'r, N> {
    game: &'r MaximumNim,
    watch: &'r Watch,
    /// For each move, the last amount that its conditions were found to allow. The next is likely to be near.
    amounts: RefCell<Vec<N>>,
}

impl<'r, N: Size> Recurrence<'r, N> {
    pub fn new(game: &'r MaximumNim, watch: &'r Watch) -> Self {
        Self { game, watch, amounts: vec![N::zero(); game.limits.len()].into() }
    }

    /// f(n).
    pub fn most_taken(&self, size: &N) -> Result<N> {
        let mut best = N::zero();
        for (Limit { most, margins }, last) in
            self.game.limits.iter().zip(&mut *self.amounts.borrow_mut())
        {
            let mut most = N::of(most, std::slice::from_ref(size), self.watch)?.min(size.clone());
            if most > best && !margins.is_empty() {
                most = greatest(last.clone(), most, &|amount| {
                    let variables = [size.clone(), amount.clone()];
                    let is_met =
                        |margin| N::of(margin, &variables, self.watch).map(|it| !it.is_negative());
                    margins.iter().try_fold(true, |so_far, margin| Ok(so_far && is_met(margin)?))
                })?;
                last.clone_from(&most);
            }
            best = best.max(most);
        }
        Ok(best)
    }

    /// r(n), which is the least f(n − d) + d. On a stretch of distances that is no less than f at the far end plus the near distance,
    /// so most stretches are passed over whole.
    pub fn width(&self, size: &N) -> Result<N> {
        let mut least = self.most_taken(size)?;
        if self.game.is_regular {
            return Ok(least);
        }
        let mut waiting = vec![[N::one(), least.clone()]];
        for turn in 1.. {
            self.watch.poll_at(turn)?;
            let Some([near, far]) = waiting.pop() else { break };
            if near > far {
                continue;
            }
            let at_far = self.most_taken(&(size.clone() - far.clone()))?;
            least = least.min(at_far.clone() + far.clone());
            if at_far + near.clone() < least {
                let far = far - N::one();
                let middle = match far.clone() / 4.into() > near {
                    true => (near.sqrt() * far.sqrt()).max(near.clone()),
                    false => (near.clone() + far.clone()) / 2.into(),
                };
                waiting.extend([[middle.clone() + N::one(), far], [near, middle]]);
            }
        }
        Ok(least)
    }

    /// The steps down from a heap, as far as its width goes.
    pub fn run_down(&self, size: &N) -> Result<Run<N>> {
        let width = self.width(size)?;
        let step = width.clone() + N::one();
        let after = |steps: &N| size.clone() - steps.clone() * step.clone();
        let steps = greatest(N::zero(), size.clone() / step.clone(), &|steps| {
            Ok(self.width(&after(steps))? == width)
        })?;
        Ok(Run { first: after(&steps), count: steps + N::one(), width })
    }

    /// Whether r has just risen at the first heap of a run, which then has its width as its value.
    pub fn has_risen(&self, run: &Run<N>) -> Result<bool> {
        Ok(run.first.is_zero() || self.width(&(run.first.clone() - N::one()))? < run.width)
    }

    /// Visits the heaps up to `last` that have a value, in order. The first is where r comes to the value, and each other is the first
    /// whose window has lost the one before.
    pub fn for_each_with_value(
        &self,
        value: &N,
        last: &N,
        visit: &mut dyn FnMut(Run<N>) -> Result<()>,
    ) -> Result<()> {
        let mut first = N::zero();
        if value.is_positive() {
            first = greatest(N::zero(), last.clone(), &|size| Ok(self.width(size)? < *value))?
                + N::one();
        }
        let mut distance = N::zero();
        while first <= *last {
            let width = self.width(&first)?;
            let step = width.clone() + N::one();
            let after = |steps: &N| first.clone() + steps.clone() * step.clone();
            let most = (last.clone() - first.clone()) / step.clone();
            let steps =
                greatest(N::zero(), most, &|steps| Ok(self.width(&after(steps))? == width))?;
            let latest = after(&steps);
            visit(Run { first, width, count: steps + N::one() })?;

            let is_in_window =
                |distance: &N| Ok(*distance <= self.width(&(latest.clone() + distance.clone()))?);
            distance = greatest(distance, last.clone() - latest.clone(), &is_in_window)?;
            first = latest + distance.clone() + N::one();
        }
        Ok(())
    }
}

/// The greatest number up to `most` that passes a test, which holds up to some number and never after. 0 passes untried.
///
/// The search goes from the guess in ever longer strides, and then halves the last of them.
fn greatest<N: Size>(guess: N, most: N, passes: &dyn Fn(&N) -> Result<bool>) -> Result<N> {
    let mut passing = N::zero();
    let mut failing = most.clone() + N::one();
    let mut next = guess.max(N::one()).min(most);
    let mut stride = N::one();
    while passing.clone() + N::one() < failing {
        if next <= passing || next >= failing {
            next = (passing.clone() + failing.clone()) / 2.into();
        }
        if passes(&next)? {
            passing = next.clone();
            next = next + stride.clone();
        } else {
            failing = next.clone();
            next = next - stride.clone();
        }
        stride = (stride * 2.into()).min(failing.clone() - passing.clone());
    }
    Ok(passing)
}
