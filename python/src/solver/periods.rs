//! Periods, of one game or of a family.

use grundy::{BigInt, BigUint, Periodicity};
use pyo3::prelude::*;

use super::{Numbers, Solver};
use crate::convert::{GivenAxis, Heaps};
use crate::file::GivenFile;
use crate::game::Game;

type Period = (Heaps, Option<BigUint>, Option<BigUint>, Option<BigInt>, bool, String, u64);
type PeriodVector = (Option<(u64, u64)>, Option<u64>, bool, String, u64);
type CheckedPeriods = (bool, [u64; 4], Option<(Numbers, Period)>);

fn period(row: Periodicity) -> Period {
    let (preperiod, period, saltus) = match row.found {
        Some(found) => (Some(found.preperiod), Some(found.period), Some(found.saltus)),
        None => (None, None, None),
    };
    (Heaps(row.position), preperiod, period, saltus, row.proved, row.reason, row.searched)
}

#[pymethods]
impl Solver {
    fn periods(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Vec<Period>> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        let rows = self.ask(py, |solver| solver.periods(&game.0, &axes, quantity))?;
        Ok(rows.into_iter().map(period).collect())
    }

    fn period_vector(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<PeriodVector> {
        let axes = game.axes(&axes)?;
        let quantity = self.quantity(of)?;
        let found = self.ask(py, |solver| solver.period_vector(&game.0, &axes, quantity))?;
        let vector = found.vector.map(|[p, q]| (p, q));
        Ok((vector, found.preperiod, found.proved, found.reason, found.searched))
    }

    fn survey(
        &self,
        py: Python,
        games: Vec<PyRef<Game>>,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<Vec<Vec<Period>>> {
        let quantity = self.quantity(of)?;
        let subjects = games.iter().map(|game| Ok((game.0.clone(), game.axes(&axes)?)));
        let subjects: Vec<_> = subjects.collect::<PyResult<_>>()?;
        let mut all = Vec::new();
        self.ask(py, |solver| {
            solver.survey(
                &subjects,
                |solver, (game, axes)| solver.periods(game, axes, quantity.clone()),
                |_, rows| rows.map(|rows| all.push(rows.into_iter().map(period).collect())),
            )
        })?;
        Ok(all)
    }

    fn check_periods(
        &self,
        py: Python,
        members: Vec<(Numbers, PyRef<Game>)>,
        axes: Vec<GivenAxis>,
        of: &str,
        claim: &str,
    ) -> PyResult<CheckedPeriods> {
        let member = |(numbers, game): (Numbers, PyRef<Game>)| {
            let mut member = grundy::Member::from(game.0.clone());
            member.numbers = numbers;
            member
        };
        let members = Vec::from_iter(members.into_iter().map(member));
        let axes = axes.iter().map(GivenAxis::word).collect::<PyResult<Vec<_>>>()?;
        let quantity = self.quantity(of)?;
        let claim = self.formula(claim)?;
        let check =
            self.ask(py, |solver| solver.check_periods(&members, &axes, quantity, &claim))?;
        let counts = [check.checked, check.failed, check.unproved, check.skipped];
        Ok((
            check.holds(),
            counts,
            check.counterexample.map(|(member, row)| (member.numbers, period(row))),
        ))
    }

    /// Gives how many rows were written, and the remarks.
    fn write_periods(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        of: &str,
    ) -> PyResult<(u64, Vec<String>)> {
        let members = [game.0.clone().into()];
        let axes = axes.iter().map(GivenAxis::word).collect::<PyResult<Vec<_>>>()?;
        let quantity = self.quantity(of)?;
        let style = file.style()?;
        let listed =
            self.ask(py, |solver| solver.write_periods(&members, &axes, quantity, style, file))?;
        Ok((listed.count, listed.remarks))
    }
}
