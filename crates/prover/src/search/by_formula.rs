//! The part of a search that has a formula as its guess. The formula's own automaton goes to the verifier, so no table need show that.

use std::ops::RangeInclusive;

use grundy_automata::Logic;
use grundy_base::error::{ErrorKind, Result};
use grundy_verifier::{Candidate, Proof, Requirement};

use super::{Prover, Question, Search, with_bounded_values};
use crate::formulas::{Examples, Guess, Language, MOST_HEAPS, candidate};

/// A formula that only repeats a table has a huge automaton. So a new one gets little work, and more once a larger table agrees.
const WORK_OF_FORMULA: u64 = 1 << 24;
pub const WORK_OF_LIKELY_FORMULA: u64 = 1 << 32;

/// A formula is sought in the corner of a table that has about so many cells. It has the least side however many they are, up to the last.
const CELLS: RangeInclusive<f64> = 4e3..=4e5;
const SIDES: RangeInclusive<u64> = 8..=512;
const GREATEST_THIN_SIDE: usize = 64;
const MOST_CELLS: f64 = 2.2e6;

/// The sides of that corner. A row that has a formula has a period, and an automaton that is soon found.
pub fn corner_for_formula(ends: &[u64]) -> Option<Vec<usize>> {
    let side =
        (CELLS.end().powf(1.0 / ends.len() as f64) as u64).clamp(*SIDES.start(), *SIDES.end());
    let corner = Vec::from_iter(ends.iter().map(|&end| end.min(side) as usize));
    let cells: f64 = corner.iter().map(|&side| side as f64).product();
    ((2..=MOST_HEAPS).contains(&ends.len()) && (*CELLS.start()..=MOST_CELLS).contains(&cells))
        .then_some(corner)
}

/// What a formula is to be proved with.
pub struct Terms<'t> {
    pub(super) prover: Option<&'t Prover>,
    pub requirement: &'t Requirement,
    pub bounds: &'t [Option<u64>],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Proved,
    Refuted,
    Open,
}

impl Search<'_> {
    pub fn try_formula(
        &mut self,
        examples: &Examples,
        pending: &mut Option<Guess>,
        terms: &Terms,
    ) -> Result<()> {
        let watch = &self.session.context.budget.watch;
        let names = self.question.names;
        if let Some(observed) = self.finding.formula.take()
            && observed.fits(watch, examples, names)?
        {
            self.finding.formula = Some(observed);
            return Ok(());
        }
        if let Some(guess) = pending.take()
            && guess.fits(watch, examples, names)?
        {
            // It stays as observed if the time runs out.
            self.finding.formula = Some(guess.clone());
            if terms.prover.is_some() {
                self.finding.obstacle = "the automata of its proof grow large".into();
            }
            match self.settle(guess, terms, WORK_OF_LIKELY_FORMULA)? {
                Verdict::Refuted => self.finding.formula = None,
                _ => return Ok(()),
            }
        }
        let suggested =
            examples.numeration_of_first_pair().filter(|_| terms.requirement.0.is_none());
        let in_words = suggested.map(|numeration| Language { numeration, has_digits: true });
        // A thin set is left to the learner of automata, which sees much further.
        let plain = Language { numeration: terms.requirement.numeration(), has_digits: false };
        let is_hopeful = !examples.is_thin() || examples.side() <= GREATEST_THIN_SIDE;
        for language in in_words.into_iter().chain(is_hopeful.then_some(plain)) {
            let Some(guess) = Guess::new(watch, examples, names, language)? else { continue };
            match self.settle(guess.clone(), terms, WORK_OF_FORMULA)? {
                Verdict::Proved => break,
                Verdict::Open if pending.is_none() => *pending = Some(guess),
                _ => {}
            }
        }
        Ok(())
    }

    /// If it is proved, the finding has it.
    pub fn settle(&mut self, guess: Guess, terms: &Terms, work: u64) -> Result<Verdict> {
        let Question { names, quantity, .. } = self.question;
        let Some(candidate) = candidate(&guess.formula, names, quantity) else {
            return Ok(Verdict::Open);
        };
        let verdict = self.try_candidate(&candidate, terms, work)?;
        if let Some(Proof { description, .. }) = &self.finding.proof {
            let logic =
                Logic::new(description.automaton.numeration(), &self.session.context.budget);
            let is_true = guess.is_worded_truly(&logic, &description.automaton)?;
            self.finding.formula = is_true.then_some(guess);
        }
        Ok(verdict)
    }

    pub fn try_candidate(
        &mut self,
        candidate: &Candidate,
        terms: &Terms,
        work: u64,
    ) -> Result<Verdict> {
        let context = &self.session.context;
        let (Some(Prover { game, ranking }), Ok(requirement)) =
            (terms.prover, terms.requirement.and(&candidate.requirement))
        else {
            return Ok(Verdict::Open);
        };
        let logic = Logic::new(&requirement.numeration(), &context.budget).with_work(work);
        context.budget.watch.report_in_detail("proving", || "a formula".into())?;
        let prove = || -> Result<Option<Proof>> {
            let description =
                with_bounded_values(&logic, candidate.description(&logic, terms.bounds)?)?;
            let proof = Proof { description, ranking: ranking.clone() };
            Ok(proof.flaw(&logic, game, context.convention)?.is_none().then_some(proof))
        };
        match prove() {
            Ok(None) => Ok(Verdict::Refuted),
            Ok(proof) => {
                self.finding.proof = proof;
                Ok(Verdict::Proved)
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(Verdict::Open),
            Err(error) => Err(error),
        }
    }
}
