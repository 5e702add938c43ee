//! Lists, counts and claims.

use grundy::{BigInt, BigUint, binding};
use pyo3::prelude::*;

use super::Solver;
use crate::convert::{Cell, GivenAxis, Heaps, cells};
use crate::file::GivenFile;
use crate::game::Game;

type Listed = (Vec<(Heaps, Vec<Cell>)>, LeftOut);
type Counted = (BigUint, Vec<(BigInt, u64)>, (BigUint, u64));
/// How many positions were skipped, and how many are undecided.
type LeftOut = [u64; 2];
type Checked = (u64, u64, LeftOut, Option<Heaps>, Vec<(String, BigInt)>, Proof);
/// Whether a claim is proved, its certificate, whether its counterexample is the least, and whether it skips uncounted positions.
type Proof = (bool, Option<String>, bool, bool);

#[pymethods]
impl Solver {
    /// Gives how many positions were written and how many left out, and the remarks.
    #[allow(clippy::too_many_arguments)]
    fn write_list(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        of: Option<&str>,
        first: Option<u64>,
    ) -> PyResult<(u64, LeftOut, Vec<String>)> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let quantity = of.map(|of| self.quantity(of)).transpose()?;
        let style = file.style()?;
        let listed =
            self.ask(py, |solver| solver.write_list(&selection, quantity, first, style, file))?;
        Ok((listed.count, [listed.skipped, listed.undecided], listed.remarks))
    }

    /// Gives how many positions were counted and how many left out.
    #[allow(clippy::too_many_arguments)]
    fn write_count(
        &self,
        py: Python,
        file: GivenFile,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        by: Option<&str>,
        cumulative: bool,
    ) -> PyResult<(BigUint, (BigUint, u64))> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let by = by.map(|by| self.quantity(by)).transpose()?;
        let style = file.style()?.cumulative(cumulative);
        let counted =
            self.ask(py, |solver| solver.write_large_count(&selection, by, style, file))?;
        Ok((counted.count, (counted.skipped, counted.undecided)))
    }

    fn listed(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        of: Option<&str>,
        first: Option<u64>,
    ) -> PyResult<Listed> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let columns =
            of.map(|of| self.quantity(of)).transpose()?.map_or(Vec::new(), |of| of.columns());
        let (listed, left_out) =
            self.ask(py, |solver| binding::list(solver, &selection, &columns, first))?;
        Ok((
            listed.into_iter().map(|(position, row)| (Heaps(position), cells(row))).collect(),
            left_out,
        ))
    }

    fn count(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: &str,
        by: Option<&str>,
    ) -> PyResult<Counted> {
        let selection = self.selection(game, &axes, Some(condition))?;
        let by = by.map(|by| self.quantity(by)).transpose()?;
        let counted = self.ask(py, |solver| solver.count_large(&selection, by))?;
        Ok((counted.count, counted.by.into_iter().collect(), (counted.skipped, counted.undecided)))
    }

    fn check(
        &self,
        py: Python,
        game: &Game,
        axes: Vec<GivenAxis>,
        condition: Option<&str>,
        claim: &str,
        by_proof: bool,
    ) -> PyResult<Checked> {
        let selection = self.selection(game, &axes, condition)?;
        let claim = self.formula(claim)?;
        let ask = if by_proof { grundy::Solver::prove } else { grundy::Solver::check };
        let check = self.ask(py, |solver| ask(solver, &selection, &claim))?;
        let has_skips = check.unbounded.as_ref().is_some_and(|unbounded| unbounded.has_skips);
        let proof = (check.proved, check.certificate.clone(), check.is_least(), has_skips);
        Ok((
            check.checked,
            check.failed,
            [check.skipped, check.undecided],
            check.counterexample.map(Heaps),
            check.working,
            proof,
        ))
    }
}
