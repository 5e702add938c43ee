//! Questions about every size, and certificates of the answers.

use std::path::Path;

use grundy_base::error::Result;
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::{Axis, Game};
use grundy_games::syntax::read_file;
use grundy_proofs::quotient::Quotient;
use grundy_queries::query::{self, Check, Selection, Solved};
use grundy_verifier::Ruling;

use super::Solver;

/// # Proofs and certificates
impl Solver {
    /// Looks for a finite description of the outcomes or the values, and proves it. With no axes, every heap is open.
    ///
    /// Without a proof it does not fail, but says what it has tried. The [`period_limit`](Self::period_limit) is the side of the
    /// largest table, and lifts the limit of some seconds.
    ///
    /// # Errors
    ///
    /// If the quantity is another, if no axis is a range, or if the game's rules fail.
    pub fn solve(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Solved> {
        query::solve(&self.0, game, axes, quantity)
    }

    /// What [`check`](Self::check) does on open axes, for any axes. So a claim that holds has a certificate.
    ///
    /// # Errors
    ///
    /// As too large, if the claim can be neither proved nor refuted.
    pub fn prove(&self, selection: &Selection, claim: &Formula) -> Result<Check> {
        query::prove(&self.0, selection, claim)
    }

    /// A certificate of the [`periods`](Self::periods), or for two open axes of the vector. None unless all are proved.
    ///
    /// # Errors
    ///
    /// If the game needs a file or is written in Rust, and as for [`periods`](Self::periods).
    pub fn certify_periods(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
    ) -> Result<Option<String>> {
        query::certify_periods(&self.session()?, game, axes, &quantity)
    }

    /// A certificate of a game's [`quotient`](Self::quotient).
    ///
    /// # Errors
    ///
    /// If the game is written in Rust, or the quotient is another's.
    pub fn certify_quotient(&self, game: &Game, quotient: &Quotient) -> Result<String> {
        query::certify_quotient(game, quotient)
    }

    /// Checks a certificate, and trusts nothing in it.
    ///
    /// ```
    /// use grundy::{Quantity, Solver};
    ///
    /// let solver = Solver::new();
    /// let solved = solver.solve(&"wythoff".parse()?, &[], Quantity::Outcome)?;
    /// assert!(solver.verify_certificate(&solved.certificate.unwrap())?.stands());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As bad input, if the text is no certificate, or cannot be checked within the memory limit.
    pub fn verify_certificate(&self, text: &str) -> Result<Ruling> {
        query::verify_certificate(&self.0, text)
    }

    /// The same for a file, which is held to the memory limit as it is read.
    ///
    /// # Errors
    ///
    /// If it cannot be read, and as for [`verify_certificate`](Self::verify_certificate).
    pub fn verify_file(&self, path: impl AsRef<Path>) -> Result<Ruling> {
        let budget = self.budget();
        let (text, _) = read_file(path.as_ref(), &budget).map_err(query::as_refusal)?;
        self.verify_certificate(&text)
    }
}
