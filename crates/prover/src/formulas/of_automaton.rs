//! A proved automaton as a formula or in words. The automaton gives the examples, and then decides whether the guess is equal to it.

use grundy_automata::{Logic, Set};
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_games::expression::Quantity;
use grundy_verifier::{Description, Form};

use super::{Examples, Guess, Language, MOST_HEAPS, candidate};

/// A small cube is tried first, and then a larger one. These are about their cells.
const CELLS: [f64; 2] = [4.1e3, 6.6e4];
const LEAST_SIDE: usize = 6;
const GREATEST_SIDE: usize = 1 << 12;
const MOST_HEAPS_IN_WORDS: usize = 3;
const MOST_CELLS: f64 = 2e6;
/// To compare a guess with the automaton.
const WORK: u64 = 1 << 27;

/// A guess that is proved to agree with the description on the domain, which reads every heap.
pub fn formula_for(
    logic: &Logic,
    description: &Description,
    domain: &Set,
    names: &[String],
) -> Result<Option<Guess>> {
    let budget = logic.budget();
    let heaps = names.len();
    // An automaton that reads the value is tried on each value in turn.
    let tracks = description.automaton.tracks().len() as f64;
    let more = if description.form == Form::Values { 16.0 } else { 1.0 };
    let side =
        |cells: f64| ((cells * more).powf(1.0 / tracks) as usize).clamp(LEAST_SIDE, GREATEST_SIDE);
    let mut sides = Vec::from(CELLS.map(side));
    sides.dedup();
    sides.retain(|&side| heaps <= MOST_HEAPS && (side as f64).powf(tracks) <= MOST_CELLS);

    let comparer = Comparer { logic, description, domain, names };
    // A set that has a formula without digits has an automaton in every base, and base 2 is tried before all else.
    let numeration = *logic.numeration();
    let plain = sides.iter().filter(|_| numeration.base().is_some()).map(|&side| (side, false));
    let in_words = sides.iter().filter(|_| heaps <= MOST_HEAPS_IN_WORDS).map(|&side| (side, true));
    let in_words = in_words.take(if numeration.base().is_some() { 1 } else { sides.len() });
    for (side, has_digits) in plain.chain(in_words) {
        let examples = Examples::of_automaton(budget, description, domain, side)?;
        let guess =
            Guess::new(&budget.watch, &examples, names, Language { numeration, has_digits })?;
        if let Some(guess) = guess
            && comparer.agrees(&guess.formula)?
            && guess.is_worded_truly(logic, &description.automaton)?
            && guess.is_worded_truly(logic, domain)?
        {
            return Ok(Some(guess));
        }
    }
    Ok(None)
}

/// A sentence that gives the P-positions as two sequences of rounded multiples, if they are proved to be that.
pub fn as_beatty_pairs(
    logic: &Logic,
    description: &Description,
    domain: &Set,
    names: &[String],
) -> Result<Option<String>> {
    Comparer { logic, description, domain, names }.as_beatty_pairs()
}

struct Comparer<'c> {
    logic: &'c Logic<'c>,
    description: &'c Description,
    domain: &'c Set,
    names: &'c [String],
}

impl Comparer<'_> {
    fn agrees(&self, formula: &str) -> Result<bool> {
        let Self { description, domain, names, .. } = self;
        let logic = Logic::new(self.logic.numeration(), self.logic.budget()).with_work(WORK);
        let quantity =
            if description.form == Form::Outcomes { Quantity::Outcome } else { Quantity::Value };
        let readable = candidate(formula, names, &quantity)
            .filter(|it| it.requirement.allows(logic.numeration()));
        let Some(candidate) = readable else { return Ok(false) };
        let on_domain = |description: &Description| {
            logic.intersection(&description.sets(&logic)?.pop().expect("there is a set"), domain)
        };
        let compare = || {
            Ok(on_domain(&candidate.description(&logic, &description.bounds)?)?
                == on_domain(description)?)
        };
        compare().or_else(
            |error: Error| {
                if error.kind() == ErrorKind::TooLarge { Ok(false) } else { Err(error) }
            },
        )
    }

    /// These are the pairs that Wythoff found for t = 1, and Fraenkel for the others.
    fn as_beatty_pairs(&self) -> Result<Option<String>> {
        let (&[t, 1], [x, y]) = (self.logic.numeration().recurrence(), self.names) else {
            return Ok(None);
        };
        let n = ["n", "k", "j"]
            .into_iter()
            .find(|n| ![x, y].iter().any(|name| name.eq_ignore_ascii_case(n)));
        let n = n.expect("there are only two heaps");
        let square = u32::from(t).pow(2) + 4;
        let with_lesser = |lesser: String| {
            format!(
                "any(abs({x} - {y}) == {t}*{n} and min({x}, {y}) == {lesser} for {n} in 0..{x} + {y})"
            )
        };
        let of_factor = |factor: String| format!("$(⌊{n}α⌋, ⌊{n}α⌋ + {t}{n})$ with $α = {factor}$");
        let (formula, pairs) = match t {
            1 => (
                format!("min({x}, {y}) == (abs({x} - {y}) + isqrt(5 * ({x} - {y})**2)) / 2"),
                format!("$(⌊{n}φ⌋, ⌊{n}φ²⌋)$ with $φ = (1 + √5)/2$"),
            ),
            2 => (with_lesser(format!("isqrt(2 * {n}**2)")), of_factor("√2".into())),
            _ => (
                with_lesser(format!("(isqrt({square} * {n}**2) - {}*{n}) / 2", t - 2)),
                of_factor(format!("(√{square} − {})/2", t - 2)),
            ),
        };
        let holds = self.description.form == Form::Outcomes && self.agrees(&formula)?;
        Ok(holds.then(|| {
            format!("These are the pairs {pairs}, for ${n} ≥ 0$ and in either order: `{formula}`.")
        }))
    }
}
