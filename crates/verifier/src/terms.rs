//! An expression as linear terms. `min(x, y)` is x in the case x ≤ y, and y in the case y < x.

use std::fmt;
use std::sync::Arc;

use grundy_automata::{Formula, Linear, Node, Numeration, Track};
use grundy_base::words::excerpt;
use grundy_games::expression::{Binary, Expression, OtherGame, Quantity, Question, Unary};
use grundy_games::syntax::spell;
use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

/// These keep a translation to a fraction of a second.
const MOST_CASES: usize = 1024;
const MOST_STEPS: usize = 1 << 17;
/// A longer shift gives a coefficient that no automaton could have.
const LONGEST_SHIFT: u8 = 64;

/// Why no automaton can be used, as a clause.
#[derive(Clone, Debug)]
pub struct Obstacle(pub String);

pub type Translated<T> = Result<T, Obstacle>;

impl Obstacle {
    pub(crate) fn of_fault() -> Self {
        Self("`valuation` may be asked about 0, where it has no value; `zeros` has one".into())
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The one numeration in which some term can be read, and that term.
#[derive(Clone, Default)]
pub struct Requirement(pub Option<(Numeration, String)>);

impl Requirement {
    pub fn and(&self, other: &Self) -> Translated<Self> {
        match (&self.0, &other.0) {
            (Some((own, term)), Some((wanted, other_term))) if own != wanted => Err(Obstacle(
                format!("`{term}` needs the numeration {own}, but `{other_term}` needs {wanted}"),
            )),
            (own, others) => Ok(Self(own.clone().or(others.clone()))),
        }
    }

    /// The one that is required, or else the simplest.
    pub fn numeration(&self) -> Numeration {
        self.0.as_ref().map_or_else(Numeration::binary, |(required, _)| *required)
    }

    pub fn allows(&self, numeration: &Numeration) -> bool {
        self.0.as_ref().is_none_or(|(required, _)| required == numeration)
    }
}

/// What holds where some numbers on the `hidden` tracks meet the facts.
///
/// The cases of a term exclude each other, and its hidden numbers follow from the others. Where no case holds, the term has no value.
#[derive(Clone, Default)]
pub struct Case<T = Linear> {
    pub facts: Vec<Formula>,
    pub hidden: Vec<Track>,
    pub value: T,
}

impl<T> Case<T> {
    pub fn always(value: T) -> Self {
        Self { facts: Vec::new(), hidden: Vec::new(), value }
    }

    pub fn with<U>(&self, facts: impl IntoIterator<Item = Formula>, value: U) -> Case<U> {
        let facts = self.facts.iter().cloned().chain(facts).collect();
        Case { facts, hidden: self.hidden.clone(), value }
    }

    pub fn and<U, V>(&self, other: &Case<U>, value: V) -> Case<V> {
        let mut both = self.with(other.facts.iter().cloned(), value);
        both.hidden.extend(&other.hidden);
        both
    }

    pub fn hiding(mut self, tracks: impl IntoIterator<Item = Track>) -> Self {
        self.hidden.extend(tracks);
        self
    }

    /// That it holds, and this too.
    pub fn holds_with(&self, fact: Formula) -> Formula {
        Formula::exists(self.hidden.clone(), self.facts.iter().cloned().chain([fact]))
    }
}

/// The sets that a formula may ask about, by their places among those that its logic is given. Each further game has two more.
pub const P_POSITIONS: usize = 0;
pub const POSITIONS_WITH_VALUES: usize = 1;
pub const SETS_PER_GAME: usize = 2;

/// What has been asked about one game.
#[derive(Default)]
pub struct Asked {
    /// None for the game itself.
    pub other: Option<Arc<OtherGame>>,
    /// The heaps of each position, and whether any was asked for its value.
    pub positions: Vec<Vec<Linear>>,
    pub is_for_value: bool,
}

pub struct Translator {
    /// Of the variables in scope.
    pub names: Vec<String>,
    heaps: usize,
    next_track: Track,
    steps: usize,
    /// A loop of at most this many fixed turns is taken turn by turn.
    pub most_unrolled: usize,
    pub requirement: Requirement,
    /// The game itself comes first.
    pub asked: Vec<Asked>,
    /// How many terms have been met that are a fault at some number, as `valuation` is at 0. No case holds there.
    pub partial_terms: usize,
    /// Where a quantifier both meets a turn that has no value, and one that decides it. The order of the turns then matters.
    pub doubts: Vec<Formula>,
}

impl Translator {
    pub fn new(heaps: usize, first_free_track: Track) -> Self {
        Self {
            names: Vec::new(),
            heaps,
            next_track: first_free_track,
            steps: 0,
            most_unrolled: 4,
            requirement: Requirement::default(),
            asked: vec![Asked::default()],
            partial_terms: 0,
            doubts: Vec::new(),
        }
    }

    /// A term such as x/k is linear only in each turn of its loop, so where one stands in the way, longer loops are unrolled.
    pub fn patiently<T>(
        &mut self,
        translate: impl Fn(&mut Self) -> Translated<T>,
    ) -> Translated<T> {
        translate(self).or_else(|obstacle| {
            let usual = std::mem::replace(&mut self.most_unrolled, MOST_CASES / 4);
            let second = translate(self).map_err(|_| obstacle);
            self.most_unrolled = usual;
            second
        })
    }

    pub fn new_track(&mut self) -> Track {
        self.next_track += 1;
        self.next_track - 1
    }

    pub fn obstacle(&self, term: &Expression, predicate: &str) -> Obstacle {
        Obstacle(format!("`{}` {predicate}", excerpt(&spell(term, &self.names))))
    }

    pub fn not_linear(&self, term: &Expression) -> Obstacle {
        self.obstacle(term, "is not linear")
    }

    pub fn require(&mut self, numeration: Numeration, term: &Expression) -> Translated<()> {
        let term = excerpt(&spell(term, &self.names));
        self.requirement = self.requirement.and(&Requirement(Some((numeration, term))))?;
        Ok(())
    }

    /// Without those that plainly never hold.
    pub fn possible<T>(
        &mut self,
        cases: impl IntoIterator<Item = Case<T>>,
    ) -> Translated<Vec<Case<T>>> {
        let mut kept = Vec::new();
        for case in cases {
            self.steps += 1;
            if case.facts.iter().all(|fact| fact.as_constant() != Some(false)) {
                kept.push(case);
            }
            if kept.len() > MOST_CASES || self.steps > MOST_STEPS {
                return Err(Obstacle("there are too many cases to tell apart".into()));
            }
        }
        Ok(kept)
    }

    /// What `translate` gives, where a fault could not be told from a turn or a move that is not there.
    pub fn without_faults<T>(
        &mut self,
        translate: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<T> {
        let before = self.partial_terms;
        let translated = translate(self)?;
        if self.partial_terms > before { Err(Obstacle::of_fault()) } else { Ok(translated) }
    }

    /// The cases of several terms together.
    pub fn terms<'e>(
        &mut self,
        terms: impl IntoIterator<Item = &'e Expression>,
        scope: &[Linear],
    ) -> Translated<Vec<Case<Vec<Linear>>>> {
        let mut cases = vec![Case::always(Vec::new())];
        for term in terms {
            let of_term = self.term(term, scope)?;
            let longer = iproduct!(&cases, &of_term).map(|(earlier, last)| {
                earlier.and(last, earlier.value.iter().chain([&last.value]).cloned().collect())
            });
            cases = self.possible(longer)?;
        }
        Ok(cases)
    }

    /// `scope` has what each variable stands for.
    pub fn term(&mut self, term: &Expression, scope: &[Linear]) -> Translated<Vec<Case>> {
        let number = |number: u8| Linear::number(number);
        let when = |fact: Formula, value| Case::always(()).with([fact], value);
        let cases = match term {
            Expression::Number(number) => vec![Case::always(Linear::number(number.clone()))],
            Expression::Variable(variable) => vec![Case::always(scope[*variable].clone())],
            Expression::Item(place, count) => {
                let at = |case: &Case| {
                    Some(case.with(
                        [],
                        scope[..*count].get(case.value.as_number()?.to_usize()?)?.clone(),
                    ))
                };
                let cases = self.term(place, scope)?.iter().map(at).collect::<Option<_>>();
                cases.ok_or_else(|| self.obstacle(term, "is no fixed heap"))?
            }
            Expression::Quantified(quantified) if let Some(unrolled) = quantified.unrolled() => {
                self.term(&unrolled, scope)?
            }
            Expression::Ask(question, given) => self.question(term, question, given, scope)?,
            Expression::Conditional(operands) => {
                let truth = self.truth(&operands[1], scope)?;
                let mut cases = self.term_if(truth.yes, &operands[0], scope)?;
                cases.extend(self.term_if(truth.no, &operands[2], scope)?);
                cases
            }
            Expression::Binary(Binary::And, operands) => {
                let truth = self.truth(&operands[0], scope)?;
                let mut cases = self.term_if(truth.yes, &operands[1], scope)?;
                cases.push(when(truth.no, number(0)));
                cases
            }
            Expression::Binary(Binary::Or, operands) => {
                let left = self.term(&operands[0], scope)?;
                let is_zero = |case: &Case| Formula::equal(&case.value, &number(0));
                let no = Formula::any(left.iter().map(|case| case.holds_with(is_zero(case))));
                let mut cases = self.term_if(no, &operands[1], scope)?;
                cases.extend(
                    left.iter().map(|case| case.with([!is_zero(case)], case.value.clone())),
                );
                cases
            }
            _ if Self::is_condition(term) => {
                let truth = self.truth(term, scope)?;
                vec![when(truth.yes, number(1)), when(truth.no, number(0))]
            }
            _ if let Some(cases) = self.of_digits(term, scope)? => cases,
            _ => {
                let mut cases = Vec::new();
                for operands in self.terms(term.operands(), scope)? {
                    let results = self.operation(term, &operands.value)?;
                    cases.extend(
                        results.iter().map(|result| operands.and(result, result.value.clone())),
                    );
                }
                cases
            }
        };
        self.possible(cases)
    }

    /// What is never reached may be anything, as `n / k` may where k is 0.
    fn term_if(
        &mut self,
        fact: Formula,
        term: &Expression,
        scope: &[Linear],
    ) -> Translated<Vec<Case>> {
        if fact.as_constant() == Some(false) {
            return Ok(Vec::new());
        }
        let cases = self.term(term, scope)?;
        Ok(cases.iter().map(|case| case.with([fact.clone()], case.value.clone())).collect())
    }

    /// The value of an operator whose operands are all numbers. None if one is not.
    pub fn worked_out(&self, term: &Expression, operands: &[Linear]) -> Translated<Option<BigInt>> {
        let numbers = operands.iter().map(|operand| operand.as_number().cloned());
        let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let [first, second] = [0, 1].map(Expression::Variable);
        let operation = match term {
            Expression::Unary(operator, _) => Expression::Unary(*operator, first.into()),
            Expression::Binary(operator, _) => Expression::binary(*operator, first, second),
            _ => return Err(self.not_linear(term)),
        };
        operation.evaluate(&numbers).map(Some).map_err(|_| self.obstacle(term, "may have no value"))
    }

    fn operation(&mut self, term: &Expression, operands: &[Linear]) -> Translated<Vec<Case>> {
        if let Some(number) = self.worked_out(term, operands)? {
            return Ok(vec![Case::always(Linear::number(number))]);
        }
        let just = |value| vec![Case::always(value)];
        let (operator, x, y) = match (term, operands) {
            (Expression::Unary(Unary::Negate, _), [x]) => return Ok(just(-x)),
            (Expression::Unary(Unary::Invert, _), [x]) => return Ok(just(inverted(x))),
            (Expression::Unary(Unary::Abs, _), [x]) => return Ok(absolute(x)),
            (Expression::Binary(operator, _), [x, y]) => (*operator, x, y),
            _ => return Err(self.not_linear(term)),
        };
        let shift = y.as_number().and_then(BigInt::to_u8).filter(|&bits| bits <= LONGEST_SHIFT);
        Ok(match (operator, x.as_number(), y.as_number(), shift.map(|bits| BigInt::ONE << bits)) {
            (Binary::Add, ..) => just(x + y),
            (Binary::Subtract, ..) => just(x - y),
            (Binary::Multiply, Some(factor), ..) => just(y * factor),
            (Binary::Multiply, _, Some(factor), _) => just(x * factor),
            (Binary::ShiftLeft, .., Some(factor)) => just(x * &factor),
            (Binary::ShiftRight, .., Some(divisor)) => self.quotient(x, &divisor),
            (Binary::Divide, _, Some(divisor), _) if !divisor.is_zero() => {
                self.quotient(x, divisor)
            }
            (Binary::Remainder, _, Some(divisor), _) if !divisor.is_zero() => {
                let quotients = self.quotient(x, divisor);
                quotients.iter().map(|case| case.with([], x - &(&case.value * divisor))).collect()
            }
            (Binary::Min, ..) => either(Formula::at_most(x, y), x, y),
            (Binary::Max, ..) => either(Formula::at_most(x, y), y, x),
            (Binary::BitAnd, ..) => self.digitwise(term, x, y, |x, y| x & y)?,
            (Binary::BitOr, ..) => self.digitwise(term, x, y, |x, y| x | y)?,
            (Binary::Xor, ..) => self.digitwise(term, x, y, |x, y| x ^ y)?,
            _ => return Err(self.not_linear(term)),
        })
    }

    /// Rounded down. A track holds no negative number, so a negative quotient is held as −1 less it.
    pub fn quotient(&mut self, dividend: &Linear, divisor: &BigInt) -> Vec<Case> {
        let dividend = dividend * &divisor.signum();
        let divisor = divisor.abs();
        let track = self.new_track();
        let case = |quotient: Linear| {
            let remainder = &dividend - &(&quotient * &divisor);
            let facts = [
                is_natural(&remainder),
                Formula::less(&remainder, &Linear::number(divisor.clone())),
            ];
            Case::always(()).with(facts, quotient).hiding([track])
        };
        vec![case(Linear::track(track)), case(inverted(&Linear::track(track)))]
    }

    /// The case that none of these is negative, with a track that holds each.
    pub fn on_tracks(&mut self, values: &[Linear]) -> Case<Vec<Track>> {
        let mut case = Case::always(Vec::new());
        for value in values {
            let track = value.as_track().unwrap_or_else(|| {
                let track = self.new_track();
                case.facts.push(Formula::equal(&Linear::track(track), value));
                case.hidden.push(track);
                track
            });
            case.value.push(track);
        }
        case
    }

    fn question(
        &mut self,
        term: &Expression,
        question: &Question,
        given: &[Expression],
        scope: &[Linear],
    ) -> Translated<Vec<Case>> {
        let (other, quantity) = match question {
            Question::Of(other, quantity) => (Some(other), Some(quantity)),
            _ => (None, question.quantity()),
        };
        let Some(quantity @ (Quantity::Outcome | Quantity::Value)) = quantity else {
            return Err(self.obstacle(term, "is neither an outcome nor a value"));
        };
        let game =
            self.asked.iter().position(|asked| asked.other.as_ref() == other).unwrap_or_else(
                || {
                    self.asked.push(Asked { other: other.cloned(), ..Asked::default() });
                    self.asked.len() - 1
                },
            );
        let first_set = SETS_PER_GAME * game;
        let positions = match given {
            [] => vec![Case::always(scope[..self.heaps].to_vec())],
            _ => self.terms(given, scope)?,
        };
        let mut cases = Vec::new();
        for position in positions {
            let tracks = self.on_tracks(&position.value);
            let position_on_tracks = position.and(&tracks, ());
            self.asked[game].positions.push(position.value);
            if *quantity == Quantity::Outcome {
                let is_lost = Formula::from(Node::Given(first_set + P_POSITIONS, tracks.value));
                cases.push(position_on_tracks.with([is_lost.clone()], Linear::number(0)));
                cases.push(position_on_tracks.with([!is_lost], Linear::number(1)));
            } else {
                self.asked[game].is_for_value = true;
                let value = self.new_track();
                let fact = Node::Given(
                    first_set + POSITIONS_WITH_VALUES,
                    [tracks.value, vec![value]].concat(),
                );
                cases.push(
                    position_on_tracks.with([fact.into()], Linear::track(value)).hiding([value]),
                );
            }
        }
        Ok(cases)
    }
}

pub fn is_natural(value: &Linear) -> Formula {
    Formula::at_most(&Linear::default(), value)
}

pub fn inverted(value: &Linear) -> Linear {
    &Linear::number(-1) - value
}

pub fn absolute(value: &Linear) -> Vec<Case> {
    either(is_natural(value), value, &-value)
}

fn either(fact: Formula, if_so: &Linear, if_not: &Linear) -> Vec<Case> {
    let cases = [(fact.clone(), if_so), (!fact, if_not)];
    Vec::from(cases.map(|(fact, value)| Case::always(()).with([fact], value.clone())))
}
