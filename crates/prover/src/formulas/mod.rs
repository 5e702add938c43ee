//! Guesses a formula that a paper could print, from a table or from an automaton.
//!
//! A formula is a few *pieces*. Each is some equations, inequalities and congruences in the terms of a [`Vocabulary`], and stands
//! with its images by the game's symmetries. `docs/inside/formulas.md` has the method. Nothing here proves anything: a guess is only its
//! text, which is read and decided like any claim of a user's.

mod atoms;
mod cover;
mod examples;
mod of_automaton;
mod pieces;
mod symmetry;
mod values;
mod vocabulary;
mod wording;

use grundy_automata::{Logic, Set};
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::expression::{Compiled, Quantity};
use grundy_games::syntax::{Scope, read_expression};
use grundy_verifier::Candidate;

use self::cover::{Coverer, Orbit};
use self::examples::some_of;
pub use self::examples::{Examples, MOST_HEAPS};
pub use self::of_automaton::{as_beatty_pairs, formula_for};
use self::pieces::PieceFinder;
use self::symmetry::{Symmetry, orbits_of};
pub use self::vocabulary::Language;
use self::vocabulary::{Term, Vocabulary};
use self::wording::Speller;
pub use self::wording::Wording;

/// Of the P-positions of a table, and of its others.
const POINTS_TRIED: usize = 1 << 15;

#[derive(Clone)]
pub struct Guess {
    /// A condition that is to hold just at the P-positions, or the value.
    pub formula: String,
    pub wording: Wording,
    /// Whether it speaks of digits, and so is an automaton in words.
    pub is_of_digits: bool,
    /// The wording says the same as the formula only if the P-positions have this.
    symmetry: Symmetry,
}

impl Guess {
    pub fn new(
        watch: &Watch,
        examples: &Examples,
        names: &[String],
        language: Language,
    ) -> Result<Option<Self>> {
        watch.report_in_detail("guessing", || format!("a formula, side {}", examples.side()))?;
        let heaps = examples.heaps();
        let vocabulary = &Vocabulary::new(examples, language);
        let speller = |terms: &mut dyn Iterator<Item = &Term>| {
            let is_of_digits =
                terms.flat_map(|term| &term.parts).any(|(part, _)| part.is_of_digits());
            Speller { names, numeration: is_of_digits.then_some(language.numeration) }
        };

        if examples.has_values {
            let finder = &PieceFinder { vocabulary, examples, orbits: None, watch };
            let permutations = &Symmetry::NONE.permutations(heaps);
            let cases = Coverer { finder, examples, permutations }.cases_of_values()?;
            return Ok(cases.map(|cases| {
                let speller = speller(&mut cases.iter().flat_map(|(value, orbits)| {
                    terms_of(orbits).chain(value.term.as_ref().map(|(term, _)| term))
                }));
                Self {
                    formula: speller.formula_of_values(&cases),
                    wording: speller.values_in_words(&cases),
                    is_of_digits: speller.numeration.is_some(),
                    symmetry: Symmetry::NONE,
                }
            }));
        }

        let with_label = |wanted| examples.points().filter(move |&(_, label)| label == wanted);
        let [lost, won] =
            [0, 1].map(|label| Vec::from_iter(with_label(label).map(|(point, _)| point)));
        let symmetry = Symmetry::of(examples, &lost);
        let permutations = &symmetry.permutations(heaps);
        let orbits = (permutations.len() > 1)
            .then(|| orbits_of(watch, examples, &lost, permutations))
            .transpose()?;
        let finder = &PieceFinder { vocabulary, examples, orbits, watch };
        Ok(Coverer { finder, examples, permutations }.cover(&lost, won)?.map(|orbits| {
            let speller = speller(&mut terms_of(&orbits));
            Self {
                formula: speller.condition(&orbits),
                wording: speller.outcomes_in_words(&orbits, &symmetry),
                is_of_digits: speller.numeration.is_some(),
                symmetry,
            }
        }))
    }

    /// Whether it is right on many of the examples.
    pub fn fits(&self, watch: &Watch, examples: &Examples, names: &[String]) -> Result<bool> {
        let formula = Compiled::new(read_expression(&self.formula, Scope::Names(names))?);
        let (lost, others): (Vec<_>, Vec<_>) =
            examples.points().partition(|&(_, label)| label == 0);
        for (turn, (point, label)) in
            (0..).zip([lost, others].iter().flat_map(|it| some_of(it, POINTS_TRIED)))
        {
            watch.poll_at(turn)?;
            let number = formula.clamped(&point.map(i64::from), watch)?;
            if i64::from(label) != if examples.has_values { number } else { (number == 0).into() } {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Once the formula is proved to give this set, whether its wording is true too.
    pub fn is_worded_truly(&self, logic: &Logic, set: &Set) -> Result<bool> {
        self.symmetry.is_of(logic, set)
    }
}

fn terms_of(orbits: &[Orbit]) -> impl Iterator<Item = &Term> {
    orbits.iter().flat_map(|orbit| &orbit.atoms).map(|atom| &atom.term)
}

/// None if the text is too long for an expression, or has too many cases.
pub fn candidate(formula: &str, names: &[String], quantity: &Quantity) -> Option<Candidate> {
    Candidate::new(names, &read_expression(formula, Scope::Names(names)).ok()?, quantity).ok()
}
