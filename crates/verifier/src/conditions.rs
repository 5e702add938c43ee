//! A condition as formulas, and the clauses of a loop.

use grundy_automata::{Formula, Linear, Numeration, Pattern};
use grundy_games::expression::{
    Binary, Clause, Comparison, Expression, Figures, Quantified, Quantifier, Quantity, Question,
    Unary,
};
use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::terms::{Case, Translated, Translator};

/// Where a condition is true, and where it is false. Where it asks about a negative heap, it is neither.
#[derive(Clone)]
pub struct Truth {
    pub yes: Formula,
    pub no: Formula,
    /// Whether it is known to be one of the two everywhere. The second then needs no automaton of its own.
    is_total: bool,
}

/// The turns of some loops, each with what the variables then stand for, and where a clause has no value.
pub struct Turns {
    pub cases: Vec<Case<Vec<Linear>>>,
    undefined: Vec<Formula>,
}

impl Truth {
    pub fn constant(is_true: bool) -> Self {
        Self::total(Formula::constant(is_true))
    }

    fn total(yes: Formula) -> Self {
        Self { no: !yes.clone(), yes, is_total: true }
    }

    /// By what `test` says in each case.
    pub fn of_cases<T>(cases: &[Case<T>], test: impl Fn(&T) -> Formula) -> Self {
        let tests: Vec<_> = cases.iter().map(|case| (case, test(&case.value))).collect();
        Self {
            yes: Formula::any(tests.iter().map(|(case, fact)| case.holds_with(fact.clone()))),
            no: Formula::any(tests.iter().map(|(case, fact)| case.holds_with(!fact.clone()))),
            is_total: false,
        }
    }

    fn negated(self) -> Self {
        Self { yes: self.no, no: self.yes, ..self }
    }

    /// The first where this is true, and the second where it is false.
    fn choosing(&self, if_so: Self, if_not: Self) -> Self {
        let either = |first, second| {
            Formula::any([
                Formula::all([self.yes.clone(), first]),
                Formula::all([self.no.clone(), second]),
            ])
        };
        if !(self.is_total && if_so.is_total && if_not.is_total) {
            let yes = either(if_so.yes, if_not.yes);
            return Self { yes, no: either(if_so.no, if_not.no), is_total: false };
        }
        Self::total(match if_so.yes.as_constant() {
            Some(true) => Formula::any([self.yes.clone(), if_not.yes]),
            _ => either(if_so.yes, if_not.yes),
        })
    }

    pub fn and(&self, other: Self) -> Self {
        self.choosing(other, Self::constant(false))
    }

    pub fn is_undefined(&self) -> Formula {
        !Formula::any([Formula::constant(self.is_total), self.yes.clone(), self.no.clone()])
    }
}

impl Translator {
    /// Whether its value is always 0 or 1.
    pub fn is_condition(term: &Expression) -> bool {
        matches!(
            term,
            Expression::Chain(..)
                | Expression::Quantified(_)
                | Expression::Unary(Unary::Not | Unary::In(_), _)
                | Expression::Binary(Binary::Equivalent | Binary::Implies | Binary::InPowers, _)
        )
    }

    pub fn truth(&mut self, condition: &Expression, scope: &[Linear]) -> Translated<Truth> {
        let before = self.partial_terms;
        let truth = self.both_ways(condition, scope)?;
        let is_total = self.partial_terms == before && !condition.has_question();
        Ok(if is_total && !truth.is_total { Truth::total(truth.yes) } else { truth })
    }

    fn both_ways(&mut self, condition: &Expression, scope: &[Linear]) -> Translated<Truth> {
        Ok(match condition {
            Expression::Unary(Unary::Not, operand) => self.truth(operand, scope)?.negated(),
            Expression::Binary(
                operator @ (Binary::And | Binary::Or | Binary::Implies | Binary::Equivalent),
                operands,
            ) => {
                let left = self.truth(&operands[0], scope)?;
                let reached = match operator {
                    Binary::Or => left.no.clone(),
                    Binary::Equivalent => Formula::constant(true),
                    _ => left.yes.clone(),
                };
                let right = self.truth_if(&reached, &operands[1], scope)?;
                match operator {
                    Binary::And => left.and(right),
                    Binary::Or => left.choosing(Truth::constant(true), right),
                    Binary::Implies => left.choosing(right, Truth::constant(true)),
                    _ => left.choosing(right.clone(), right.negated()),
                }
            }
            Expression::Conditional(operands) => {
                let test = self.truth(&operands[1], scope)?;
                let if_so = self.truth_if(&test.yes, &operands[0], scope)?;
                test.choosing(if_so, self.truth_if(&test.no, &operands[2], scope)?)
            }
            Expression::Chain(first, rest) => self.chain(first, rest, scope)?,
            Expression::Quantified(quantified) if quantified.unrolled().is_none() => self
                .without_faults(|translator| translator.quantified(condition, quantified, scope))?,
            Expression::Unary(Unary::In(_), _) | Expression::Binary(Binary::InPowers, _) => {
                self.membership(condition, scope)?
            }
            _ => {
                let cases = self.term(condition, scope)?;
                Truth::of_cases(&cases, |value| !Formula::equal(value, &Linear::default()))
            }
        })
    }

    fn truth_if(
        &mut self,
        reached: &Formula,
        condition: &Expression,
        scope: &[Linear],
    ) -> Translated<Truth> {
        match reached.as_constant() {
            Some(false) => Ok(Truth::constant(false)),
            _ => self.truth(condition, scope),
        }
    }

    fn chain(
        &mut self,
        first: &Expression,
        rest: &[(Comparison, Expression)],
        scope: &[Linear],
    ) -> Translated<Truth> {
        // A value compares with 0 as the outcome does, which may have an automaton where the values have none.
        let mut left = match (first, rest) {
            (Expression::Ask(Question::Quantity(Quantity::Value), given), [(_, other)])
                if *other == Expression::Number(BigInt::ZERO) =>
            {
                self.term(
                    &Expression::Ask(Question::Quantity(Quantity::Outcome), given.clone()),
                    scope,
                )?
            }
            _ => self.term(first, scope)?,
        };
        let mut truth = Truth::constant(true);
        for (comparison, right) in rest {
            let right = self.term(right, scope)?;
            let pairs = iproduct!(&left, &right).map(|(x, y)| x.and(y, (&x.value, &y.value)));
            let test = |&(x, y): &(&Linear, &Linear)| match comparison {
                Comparison::Equal => Formula::equal(x, y),
                Comparison::Unequal => !Formula::equal(x, y),
                Comparison::Less => Formula::less(x, y),
                Comparison::AtMost => Formula::at_most(x, y),
                Comparison::Greater => Formula::less(y, x),
                Comparison::AtLeast => Formula::at_most(y, x),
            };
            truth = truth.and(Truth::of_cases(&self.possible(pairs)?, test));
            left = right;
        }
        Ok(truth)
    }

    /// The Fibonacci numbers and the powers of a base are the place values of a numeration.
    fn membership(&mut self, condition: &Expression, scope: &[Linear]) -> Translated<Truth> {
        let mut cases = Vec::new();
        for operands in self.terms(condition.operands(), scope)? {
            if let Some(number) = self.worked_out(condition, &operands.value)? {
                cases.push(operands.with([], Formula::constant(number.is_positive())));
                continue;
            }
            let places = match (condition, &operands.value[..]) {
                (Expression::Unary(Unary::In(Figures::Fibonacci), _), _) => {
                    Some((Numeration::fibonacci(), 1))
                }
                (_, [_, base]) => {
                    base.as_number().and_then(BigInt::to_u32).and_then(as_power_of_base)
                }
                _ => None,
            };
            let (numeration, spacing) = places.ok_or_else(|| self.not_linear(condition))?;
            self.require(numeration, condition)?;
            cases.push(
                operands.with([], self.has_pattern(&operands.value[0], Pattern::Place(spacing))),
            );
        }
        Ok(Truth::of_cases(&cases, Formula::clone))
    }

    fn quantified(
        &mut self,
        whole: &Expression,
        quantified: &Quantified,
        scope: &[Linear],
    ) -> Translated<Truth> {
        let Quantified { quantifier, item, clauses, outer_variables, names } = quantified;
        if ![Quantifier::All, Quantifier::Any].contains(quantifier) {
            return Err(self.not_linear(whole));
        }
        let inner_names = [&self.names[..*outer_variables], names].concat();
        let outer_names = std::mem::replace(&mut self.names, inner_names);
        let mut translate = || {
            let Turns { cases, mut undefined } = self.turns(clauses, &scope[..*outer_variables])?;
            let mut deciding = Vec::new();
            for turn in cases {
                let truth = self.truth(item, &turn.value)?;
                undefined
                    .extend(item.has_question().then(|| turn.holds_with(truth.is_undefined())));
                deciding.push(turn.holds_with(if *quantifier == Quantifier::Any {
                    truth.yes
                } else {
                    truth.no
                }));
            }
            Ok((Formula::any(deciding), Formula::any(undefined)))
        };
        let translated = translate();
        self.names = outer_names;
        let (is_decided, is_undefined) = translated?;
        self.doubts.push(Formula::all([is_undefined.clone(), is_decided.clone()]));
        let any = Truth {
            no: Formula::all([!is_decided.clone(), !is_undefined]),
            yes: is_decided,
            is_total: false,
        };
        Ok(if *quantifier == Quantifier::Any { any } else { any.negated() })
    }

    /// The variable of a range is its first number and some steps, whose number is on a hidden track.
    pub fn turns(&mut self, clauses: &[Clause], scope: &[Linear]) -> Translated<Turns> {
        let mut turns = Turns { cases: vec![Case::always(scope.to_vec())], undefined: Vec::new() };
        for clause in clauses {
            let mut next = Vec::new();
            for turn in &turns.cases {
                let (cases, is_undefined) = self.clause(clause, &turn.value)?;
                if clause.expressions().into_iter().any(Expression::has_question) {
                    turns.undefined.push(turn.holds_with(is_undefined));
                }
                let scope = |case: &Case<Option<Linear>>| {
                    turn.value.iter().chain(&case.value).cloned().collect()
                };
                next.extend(self.possible(cases.iter().map(|case| turn.and(case, scope(case))))?);
            }
            turns.cases = self.possible(next)?;
        }
        Ok(turns)
    }

    /// Its turns, each with the variable if it is a loop, and where it has no value.
    fn clause(
        &mut self,
        clause: &Clause,
        scope: &[Linear],
    ) -> Translated<(Vec<Case<Option<Linear>>>, Formula)> {
        let mut turns = Vec::new();
        let mut undefined = Vec::new();
        match clause {
            Clause::If(condition) => {
                let truth = self.truth(condition, scope)?;
                undefined.push(truth.is_undefined());
                turns.push(Case::always(()).with([truth.yes], None));
            }
            Clause::List(items) => {
                for item in items {
                    let cases = self.term(item, scope)?;
                    undefined.push(!Truth::of_cases(&cases, |_| Formula::constant(true)).yes);
                    turns.extend(cases.iter().map(|case| case.with([], Some(case.value.clone()))));
                }
            }
            Clause::Range { first, last, step } => {
                let cases = self.terms([first, last, step], scope)?;
                undefined.push(!Truth::of_cases(&cases, |_| Formula::constant(true)).yes);
                for case in cases {
                    let length = case.value[2].as_number().filter(|step| step.is_positive());
                    let length = length.ok_or_else(|| self.obstacle(step, "is no fixed step"))?;
                    let range = self.range(&case.value[0], &case.value[1], length);
                    turns.extend(range.iter().map(|turn| case.and(turn, Some(turn.value.clone()))));
                }
            }
        }
        Ok((turns, Formula::any(undefined)))
    }

    fn range(&mut self, first: &Linear, last: &Linear, step: &BigInt) -> Vec<Case> {
        let turn = |steps: Linear| {
            let variable = first + &(&steps * step);
            Case::always(()).with([Formula::at_most(&variable, last)], variable)
        };
        if (last - first).as_number().is_some_and(|width| *width < step * self.most_unrolled) {
            return (0..self.most_unrolled).map(|steps| turn(Linear::number(steps))).collect();
        }
        let steps = self.new_track();
        vec![turn(Linear::track(steps)).hiding([steps])]
    }
}

/// The least base that has this number as a power, and the exponent.
fn as_power_of_base(number: u32) -> Option<(Numeration, usize)> {
    let exponent = |base: u8| number.checked_ilog(base.into()).filter(|&times| times > 0);
    let in_base = |base: u8| {
        let times = exponent(base).filter(|&times| u32::from(base).pow(times) == number)?;
        Some((Numeration::new(&[base])?, times as usize))
    };
    (2..=10).find_map(in_base)
}
