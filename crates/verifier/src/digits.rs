//! Terms that are linear in one numeration only: the bit operations, the functions of digits, and some square roots.

use grundy_automata::{Digit, Formula, Linear, Node, Numeration, Pattern};
use grundy_games::expression::{Binary, DigitFunction, Expression, Unary};
use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::terms::{Case, Translated, Translator, absolute, inverted};

/// Of a count of digits. Each remainder is a case.
const GREATEST_MODULUS: usize = 64;

impl Translator {
    /// In two's complement. The digits of a negative number are those of −1 less it, each inverted.
    pub fn digitwise(
        &mut self,
        term: &Expression,
        left: &Linear,
        right: &Linear,
        operation: fn(Digit, Digit) -> Digit,
    ) -> Translated<Vec<Case>> {
        self.require(Numeration::binary(), term)?;
        let signed =
            |sign: Digit, value: &Linear| if sign == 1 { inverted(value) } else { value.clone() };
        let case = |(left_sign, right_sign): (Digit, Digit)| {
            let sign = operation(left_sign, right_sign);
            let table =
                [0, 1].map(|x| [0, 1].map(|y| operation(x ^ left_sign, y ^ right_sign) ^ sign));
            let operands = [signed(left_sign, left), signed(right_sign, right)];
            let result = self.result_of(Pattern::Digitwise(table), &operands);
            result.with([], signed(sign, &result.value))
        };
        Ok(iproduct!(0..2, 0..2).map(case).collect())
    }

    /// The case that no operand is negative, with the number that follows them in a pattern.
    fn result_of(&mut self, pattern: Pattern, operands: &[Linear]) -> Case {
        let operands = self.on_tracks(operands);
        let result = self.new_track();
        let fact = Node::Pattern(pattern, [&operands.value[..], &[result]].concat());
        operands.with([fact.into()], Linear::track(result)).hiding([result])
    }

    /// That a number is not negative, and has a pattern.
    pub fn has_pattern(&mut self, number: &Linear, pattern: Pattern) -> Formula {
        let number = self.on_tracks(std::slice::from_ref(number));
        number.holds_with(Node::Pattern(pattern, number.value.clone()).into())
    }

    /// None unless the term is one of those whose operands cannot be translated one by one.
    pub fn of_digits(
        &mut self,
        term: &Expression,
        scope: &[Linear],
    ) -> Translated<Option<Vec<Case>>> {
        let cases = match term {
            Expression::Unary(Unary::Digits(function, numeration), number) => {
                let pattern = match function {
                    DigitFunction::Shift => Pattern::Shifted,
                    DigitFunction::LeastTerm => Pattern::LeastTerm,
                    _ => return Ok(None),
                };
                self.require(*numeration, term)?;
                self.of_magnitude(number, scope, &mut |translator, number| {
                    vec![translator.result_of(pattern, std::slice::from_ref(number))]
                })?
            }
            Expression::Binary(Binary::Remainder, operands)
                if let Some(count) = DigitCount::of(&operands[0])
                    && let Some(modulus) = operands[1].constant().and_then(|it| it.to_usize())
                    && (1..=GREATEST_MODULUS).contains(&modulus) =>
            {
                self.require(count.numeration, &operands[0])?;
                self.partial_terms += usize::from(!count.is_total);
                self.of_magnitude(count.number, scope, &mut |translator, number| {
                    count.remainders(translator, number, modulus)
                })?
            }
            Expression::Unary(Unary::Isqrt, square) if let Some(root) = Root::of(square) => {
                self.require(root.numeration, term)?;
                self.of_magnitude(root.number, scope, &mut |translator, number| {
                    root.cases(translator, number)
                })?
            }
            _ => return Ok(None),
        };
        Ok(Some(cases))
    }

    /// What a function makes of a term's absolute value.
    fn of_magnitude(
        &mut self,
        term: &Expression,
        scope: &[Linear],
        function: &mut dyn FnMut(&mut Self, &Linear) -> Vec<Case>,
    ) -> Translated<Vec<Case>> {
        let mut cases = Vec::new();
        for case in self.term(term, scope)? {
            for magnitude in self.possible(absolute(&case.value))? {
                let both = case.and(&magnitude, ());
                let results = function(self, &magnitude.value);
                cases.extend(results.iter().map(|result| both.and(result, result.value.clone())));
            }
        }
        Ok(cases)
    }
}

/// A term that counts digits. An automaton can keep only its remainder.
struct DigitCount<'e> {
    function: DigitFunction,
    numeration: Numeration,
    number: &'e Expression,
    /// Whether it has a value at 0.
    is_total: bool,
}

impl<'e> DigitCount<'e> {
    fn of(term: &'e Expression) -> Option<Self> {
        let count =
            |function, numeration, number| Self { function, numeration, number, is_total: true };
        Some(match term {
            Expression::Unary(
                Unary::Digits(
                    function @ (DigitFunction::Zeros | DigitFunction::DigitSum),
                    numeration,
                ),
                number,
            ) => count(*function, *numeration, number),
            Expression::Unary(Unary::Popcount, number) => {
                count(DigitFunction::DigitSum, Numeration::binary(), number)
            }
            Expression::Binary(Binary::Valuation, operands) => {
                let base = Numeration::new(&[operands[1].constant()?.to_u8()?])?;
                Self { is_total: false, ..count(DigitFunction::Zeros, base, &operands[0]) }
            }
            _ => return None,
        })
    }

    fn remainders(
        &self,
        translator: &mut Translator,
        number: &Linear,
        modulus: usize,
    ) -> Vec<Case> {
        let has_value = Formula::at_most(&Linear::number(u8::from(!self.is_total)), number);
        let case = |remainder| {
            let pattern = match self.function {
                DigitFunction::Zeros => Pattern::Zeros { modulus, remainder },
                _ => Pattern::DigitSum { modulus, remainder },
            };
            let facts = [has_value.clone(), translator.has_pattern(number, pattern)];
            Case::always(()).with(facts, Linear::number(remainder))
        };
        (0..modulus).map(case).collect()
    }
}

/// `isqrt(c * x * x)`, where 4c is j²(t² + 4). So √c is j/2 times √(t² + 4), which the numeration (t, 1) can multiply by.
///
/// With γ = (2 − t + √(t² + 4))/2, a number y is ⌊nγ⌋ just if its word ends in an even number of zeros, and its shift is y + t·n.
/// `docs/inside/formulas.md` proves that. For n = 2jx, this y less (2 − t)jx is ⌊jx√(t² + 4)⌋, which is ⌊2x√c⌋.
struct Root<'e> {
    numeration: Numeration,
    j: i64,
    number: &'e Expression,
}

impl<'e> Root<'e> {
    fn of(square: &'e Expression) -> Option<Self> {
        let mut factors = Vec::new();
        collect_factors(square, &mut factors);
        let mut constants = factors.iter().filter_map(|factor| factor.constant());
        let quadruple = constants.try_fold(4, i64::checked_mul)?;
        factors.retain(|factor| factor.constant().is_none());
        let [number, same] = factors[..] else { return None };

        let with_first_term = |t: Digit| {
            let discriminant = i64::from(t).pow(2) + 4;
            let j = (quadruple / discriminant).checked_isqrt().filter(|&j| j > 0)?;
            let numeration = Numeration::new(&[t, 1])?;
            (j * j * discriminant == quadruple).then_some(Self { numeration, j, number })
        };
        // √20 suits both t = 1 and t = 4, and is taken for the one that it is the very root of.
        (1..=9)
            .filter_map(with_first_term)
            .min_by_key(|root| root.j != 2)
            .filter(|_| number == same)
    }

    fn cases(&self, translator: &mut Translator, number: &Linear) -> Vec<Case> {
        let t = BigInt::from(self.numeration.recurrence()[0]);
        // With an even j, the halving can be done first.
        let (j, divisor) = if self.j % 2 == 0 { (self.j / 2, 1) } else { (self.j, 2) };
        let scaled = number * &j.into();

        let track = translator.new_track();
        let floor = Linear::track(track);
        let shift = translator.result_of(Pattern::Shifted, std::slice::from_ref(&floor));
        let facts = [
            Formula::equal(&shift.value, &(&floor + &(&scaled * &(&t * 2)))),
            translator.has_pattern(&floor, Pattern::Zeros { modulus: 2, remainder: 0 }),
        ];
        let root = shift.with(facts, &floor + &(&scaled * &(t - 2))).hiding([track]);
        if divisor == 1 {
            return vec![root];
        }
        let halves = translator.quotient(&root.value, &divisor.into());
        halves.iter().map(|half| root.and(half, half.value.clone())).collect()
    }
}

fn collect_factors<'e>(product: &'e Expression, factors: &mut Vec<&'e Expression>) {
    match product {
        Expression::Binary(Binary::Multiply, operands) => {
            operands.iter().for_each(|operand| collect_factors(operand, factors));
        }
        Expression::Binary(Binary::Power, operands) if operands[1].constant() == Some(2) => {
            factors.extend([&operands[0]; 2]);
        }
        _ => factors.push(product),
    }
}
