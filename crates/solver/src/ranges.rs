//! Questions about ranges of positions, which may have no end.

use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::{Axis, Game, Position};
use grundy_planner::table::Summary;
use grundy_proofs::quotient::Quotient;
use grundy_queries::query::{
    self, Check, Count, Frame, Member, PeriodCheck, PeriodVector, Periodicity, Selection, Table,
    Verdict,
};
use grundy_theory::Theorem;
use num_bigint::{BigInt, BigUint};

use super::Solver;

/// # Ranges of positions
impl Solver {
    /// A quantity on the positions that the axes give, one for each heap.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, a range is empty or endless, a formula has a fault, or the
    /// table is too large.
    pub fn table(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Table> {
        query::tabulate(&self.session()?, Frame::new(game, axes, quantity)?.keeping_infinite())
    }

    /// The figures of a [`table`](Self::table), which need not be kept to get them.
    ///
    /// # Errors
    ///
    /// If no cell has a number, if one is [undecided](Self::horizon), and as for [`table`](Self::table).
    pub fn summary(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Summary> {
        self.summary_large(&Selection::new(game, axes), quantity)?.narrowed()
    }

    /// The same on a selection, with counts that may need over 64 bits, as those from a solved game may.
    ///
    /// ```
    /// use grundy::{Axis, Selection, Solver};
    ///
    /// let square = Selection::new(&"nim".parse()?, &["1..10^18".parse()?, Axis::from(0..5)]);
    /// let lost = square.meeting("outcome == P".parse()?);
    /// assert_eq!(Solver::new().summary_large(&lost, "a + b".parse()?)?.sum, 20.into());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`summary`](Self::summary).
    pub fn summary_large(
        &self,
        selection: &Selection,
        quantity: Quantity,
    ) -> Result<Summary<BigUint>> {
        query::summarise(&self.session()?, selection, quantity)
    }

    /// Calls `visit` with each position, the last heap fastest, and with its `quantity`, if there is one. It
    /// gives the number of positions that were left out on the way.
    ///
    /// It stops after the `first` few. Then the first range may be open.
    ///
    /// # Errors
    ///
    /// If a position is [undecided](Self::horizon) or its value infinite, and as for [`table`](Self::table). The positions before the fault have been visited.
    pub fn list(
        &self,
        selection: &Selection,
        quantity: Option<Quantity>,
        first: Option<u64>,
        mut visit: impl FnMut(Position, Option<BigInt>),
    ) -> Result<u64> {
        self.list_columns(selection, quantity.as_slice(), first, |position, mut cells| {
            visit(position, cells.pop())
        })
    }

    /// The same, with any number of quantities for each position.
    ///
    /// # Errors
    ///
    /// As for [`list`](Self::list).
    pub fn list_columns(
        &self,
        selection: &Selection,
        columns: &[Quantity],
        first: Option<u64>,
        mut visit: impl FnMut(Position, Vec<BigInt>),
    ) -> Result<u64> {
        self.visit_list(selection, columns, first, |position, cells| {
            let numbers = cells.into_iter().map(|cell| cell.into_number("list_with_draws"));
            visit(position, numbers.collect::<Result<_>>()?);
            Ok(())
        })
    }

    /// The same, but with [`draws`](Self::draws) an infinite value is given as itself.
    ///
    /// # Errors
    ///
    /// As for [`list`](Self::list), but not for an infinite value.
    pub fn list_with_draws(
        &self,
        selection: &Selection,
        columns: &[Quantity],
        first: Option<u64>,
        mut visit: impl FnMut(Position, Vec<Value>),
    ) -> Result<u64> {
        self.visit_list(selection, columns, first, |position, cells| {
            visit(position, cells);
            Ok(())
        })
    }

    fn visit_list(
        &self,
        selection: &Selection,
        columns: &[Quantity],
        first: Option<u64>,
        mut visit: impl FnMut(Position, Vec<Value>) -> Result<()>,
    ) -> Result<u64> {
        let render =
            |frame: &Frame, index: &[u64], cells: &[Value]| (frame.position(index), cells.to_vec());
        let left_out = query::list_as(&self.0, selection, columns, first, render, |batch| {
            batch.into_iter().try_for_each(|(position, cells)| visit(position, cells))
        });
        left_out.map(|left_out| left_out.skipped + left_out.undecided)
    }

    /// Counts the positions, in all and `by` the values of a quantity. Where a formula asks only about
    /// the position itself, no table is kept.
    ///
    /// # Errors
    ///
    /// If a position is [undecided](Self::horizon), and as for [`table`](Self::table).
    pub fn count(&self, selection: &Selection, by: Option<Quantity>) -> Result<Count> {
        self.count_large(selection, by)?.narrowed()
    }

    /// The same for a count that may need over 64 bits, as that from a proved automaton may.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn count_large(
        &self,
        selection: &Selection,
        by: Option<Quantity>,
    ) -> Result<Count<BigUint>> {
        query::count(&self.session()?, selection, by)
    }

    /// Tries a claim on every position of a selection. On open axes it [proves](Self::prove) the claim, or finds its least counterexample.
    ///
    /// # Errors
    ///
    /// If there is no position to try, if the answer turns on one that is [undecided](Self::horizon), and as for [`table`](Self::table).
    pub fn check(&self, selection: &Selection, claim: &Formula) -> Result<Check> {
        query::check(&self.session()?, selection, claim)
    }

    /// The period along the one open axis, for each position of the other axes, the last fastest.
    ///
    /// It stops as soon as it has a proof, and looks no further than the [`period_limit`](Self::period_limit).
    ///
    /// # Errors
    ///
    /// If there is not exactly one open axis, and as for [`table`](Self::table).
    pub fn periods(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
    ) -> Result<Vec<Periodicity>> {
        query::periods(&self.session()?, game, axes, quantity)
    }

    /// Tries a claim on the period of each row of each member. It may use `period`, `preperiod`, `saltus` and `proved`, and the names of
    /// the family and of the heaps. The axes are as for [`Member::axes`].
    ///
    /// ```
    /// use grundy::{Quantity, Solver};
    ///
    /// let solver = Solver::new();
    /// let family = solver.family("sub(1..k)", &["k=1..9"])?;
    /// assert!(solver.check_periods(&family, &["0.."], Quantity::Value, &"proved and period == k + 1".parse()?)?.holds());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the claim has a fault, and as for [`periods`](Self::periods).
    pub fn check_periods(
        &self,
        members: &[Member],
        axes: &[impl AsRef<str>],
        quantity: Quantity,
        claim: &Formula,
    ) -> Result<PeriodCheck> {
        let axes: Vec<_> = axes.iter().map(AsRef::as_ref).collect();
        query::check_periods(&self.0, members, &axes, &quantity, claim)
    }

    /// The least vector along which the quantity repeats, for two open axes from 0.
    ///
    /// It stops as soon as it has a proof, and looks at no square wider than the [`period_limit`](Self::period_limit).
    ///
    /// ```
    /// use grundy::{Axis, Quantity, Solver};
    ///
    /// let axes = [Axis::from(0..), Axis::from(0..)];
    /// let found = Solver::new().period_vector(&"sub(1,2) | sub(1,3,4)".parse()?, &axes, Quantity::Value)?;
    /// assert_eq!((found.vector, found.preperiod, found.proved), (Some([3, 7]), Some(7), true));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless two axes are `0..` and the others fixed, and as for [`table`](Self::table).
    pub fn period_vector(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
    ) -> Result<PeriodVector> {
        query::period_vector(&self.session()?, game, axes, quantity)
    }

    /// The misère quotient of a game of one heap, whatever the solver's convention.
    ///
    /// It goes on until it has proved a period, or to the heap that is the [`period_limit`](Self::period_limit), by default
    /// 100,000. At another limit, or if the monitor breaks, it does not fail, but gives the quotient of the heaps so far, which
    /// says what it was [`stopped_by`](Quotient::stopped_by).
    ///
    /// # Errors
    ///
    /// If the game has several heaps, if a move leaves a heap that is no smaller, or if its rules fail.
    pub fn quotient(&self, game: &Game) -> Result<Quotient> {
        query::quotient(&self.session()?, game)
    }

    /// Tries every theorem on the cube of this side, and those on any number of heaps with three Nim heaps
    /// too, on a box of an eighth of the side or 9. No theorem goes into the values that they are held against.
    ///
    /// # Errors
    ///
    /// If the side is 0 or too large.
    pub fn verify(&self, side: u64) -> Result<Vec<Verdict>> {
        query::verify(&self.0, Theorem::all(), side)
    }
}
