//! Each quick way to work an expression out, or to bound it, against its exact value.

use grundy::Vectors;
use grundy_base::numeration::Numeration;
use grundy_base::watch::UNWATCHED;
use grundy_games::expression::{
    Binary, Comparison, Compiled, DigitFunction, Expression, Figures, Form, Lanes, Mark, Sifter,
    Trace, Unary, Variables, is_prime,
};
use grundy_games::syntax::{Scope, read_expression};
use itertools::iproduct;
use num_bigint::BigInt;

/// Each operator, on the first variable and on `second`.
fn every_operator(second: Expression) -> Vec<Expression> {
    use Binary::*;
    use Unary::*;
    let unary = [Negate, Invert, Not, Abs, Isqrt, Isprime, Bitlen, Popcount];
    let logic = [Equivalent, Implies, Or, And, BitOr, Xor, BitAnd, ShiftLeft, ShiftRight];
    let arithmetic =
        [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd, Valuation, InPowers];
    let figures = [Figures::Squares, Figures::Cubes, Figures::Fibonacci, Figures::Triangular];
    let binary = |operator| Expression::binary(operator, Expression::Variable(0), second.clone());
    let functions = [
        DigitFunction::Zeros,
        DigitFunction::Shift,
        DigitFunction::LeastTerm,
        DigitFunction::DigitSum,
    ];
    let numerations =
        [&[2][..], &[10], &[1, 1], &[3, 2, 1]].map(|terms| Numeration::new(terms).unwrap());
    let unary = unary
        .into_iter()
        .chain(figures.map(In))
        .chain(
            iproduct!(functions, numerations)
                .map(|(function, numeration)| Digits(function, numeration)),
        )
        .map(|operator| Expression::Unary(operator, Expression::Variable(0).into()));
    use Comparison::*;
    let compared = [Equal, Unequal, Less, AtMost, Greater, AtLeast].map(|comparison| {
        Expression::Chain(Expression::Variable(0).into(), vec![(comparison, second.clone())])
    });
    logic.into_iter().chain(arithmetic).map(binary).chain(unary).chain(compared).collect()
}

#[test]
fn every_change_lies_within_its_bounds() {
    let names = ["x", "y"].map(String::from);
    let operands = ["x", "3", "-2", "x - y", "x / 2 + y", "9 - x", "x * y"];
    let forms = [
        "A + B",
        "A - B",
        "A * B",
        "A / B",
        "A % B",
        "A >> B",
        "A ** B",
        "min(A, B)",
        "max(A, B)",
        "isqrt(A) - B",
        "bitlen(A)",
        "-A",
    ];
    let mut bounded = 0;
    for (form, left, right) in iproduct!(forms, operands, operands) {
        let text = form.replace('A', &format!("({left})")).replace('B', &format!("({right})"));
        let expression = read_expression(&text, Scope::Names(&names)).unwrap();
        let Some(growth) = expression.growth(2) else { continue };
        bounded += 1;
        let at = |x: usize, y: usize| expression.evaluate(&[x.into(), y.into()]).expect(&text);
        for (x, y, variable) in iproduct!(0..12, 0..12, 0..2) {
            let change = at(x + 1 - variable, y + variable) - at(x, y);
            let growth = &growth[variable];
            assert!(growth.least.as_ref().is_none_or(|least| *least <= change), "{text}");
            assert!(growth.most.as_ref().is_none_or(|most| change <= *most), "{text}");
        }
    }
    assert!(bounded > 300, "{bounded}");
}

struct Pair(i64, std::ops::Range<i64>);

impl Variables for Pair {
    fn variable(&self, number: usize) -> Vec<i64> {
        self.1.clone().map(|value| [self.0, value][number]).collect()
    }
}

#[test]
fn every_operator_is_exact_on_each_lane_that_stays_live() {
    let mut live = 0;
    for (outer, expression) in iproduct!(-3..9, every_operator(Expression::Variable(1))) {
        let pair = Pair(outer, -4..20);
        let mut marks = [Mark::Number; 24];
        let numbers =
            Lanes::new(Vectors::available().pop().unwrap().level().unwrap(), &UNWATCHED, &pair)
                .of(&expression, &mut marks);
        for ((value, number), _) in
            pair.1.clone().zip(numbers).zip(marks).filter(|(_, mark)| *mark == Mark::Number)
        {
            let exact = expression.evaluate(&[outer.into(), value.into()]).unwrap();
            assert_eq!(exact, number.into(), "{expression:?} at {outer} and {value}");
            live += 1;
        }
    }
    assert!(live > 7000, "{live}");
}

#[test]
fn every_operator_agrees_with_its_exact_meaning_or_gives_up() {
    let edges = [i64::MIN, -(1 << 32), -7, -2, -1, 0, 1, 2, 3, 7, 62, 63, 64, 1 << 32, i64::MAX];
    let mut answered = 0;
    for (x, y) in iproduct!(edges, edges) {
        let seconds = [Expression::Variable(1), Expression::Number(y.into())];
        for expression in seconds.into_iter().flat_map(every_operator) {
            if let Some(quick) = Compiled::new(expression.clone()).quickly(&[x, y]) {
                let exact = expression.evaluate(&[x.into(), y.into()]).unwrap();
                assert_eq!(exact, quick.into(), "{expression:?} at {x}, {y}");
                answered += 1;
            }
        }
    }
    assert!(answered > 8000, "{answered}");
}

#[test]
fn each_bit_is_the_condition_at_its_turn() {
    let names = ["x", "y", "k"].map(String::from);
    let numbers = [i64::MIN, -70, -1, 0, 1, 5, 63, 64, 65, 130, i64::MAX];
    for text in [
        "k in {x, y}",
        "k not in {y, 5} and x <= k",
        "(k < x) != (k == y) or not k >= 7",
        "(k > x) < (y >= k)",
        "(k != x) xor (y > k)",
    ] {
        let condition = read_expression(text, Scope::Names(&names)).unwrap();
        let sifter = Sifter::new(&condition).unwrap();
        for (x, y, first) in iproduct!(numbers, numbers, [-64, 0, 1, 66]) {
            let holds = |turn: &i64| {
                condition.evaluate(&[x.into(), y.into(), (first + turn).into()]).unwrap()
                    != 0.into()
            };
            let expected = (0..64).filter(holds).map(|turn| 1 << turn).sum();
            assert_eq!(
                sifter.passing(&[x, y], first),
                Some(expected),
                "{text} at {x}, {y}, {first}"
            );
        }
        assert_eq!(sifter.passing(&[0, 0, 0], 0), None);
    }
}

#[test]
fn every_value_lies_in_its_span() {
    let spans = [[-9, -2], [-4, 3], [-1, 0], [0, 0], [0, 5], [1, 1], [2, 8]];
    for (expression, x, y) in iproduct!(every_operator(Expression::Variable(1)), spans, spans) {
        let [least, greatest] =
            expression.tight_span(&[x, y].map(|ends| ends.map(BigInt::from))).unwrap();
        for (x, y) in iproduct!(x[0]..=x[1], y[0]..=y[1]) {
            if let Ok(value) = expression.evaluate(&[x.into(), y.into()]) {
                assert!(least <= value && value <= greatest, "{expression:?} at {x}, {y}");
            }
        }
    }
}

#[test]
fn every_operator_is_exact_on_all_that_is_left() {
    let forms = iproduct!([-7, 0, 3, 12], [-2, 0, 1], [-1, 0, 2])
        .map(|(start, per_cell, per_turn)| Form { start, per_cell, per_turn });
    let mut checked = 0;
    for (x, y) in iproduct!(forms.clone(), forms) {
        for expression in every_operator(Expression::Variable(1)) {
            let mut trace = Trace { cells: 1..6, turns: Form { start: 2, ..Form::CELL } };
            let Some(value) = trace.value(&expression, &[x, y]) else { continue };
            assert!(trace.cells.contains(&1));
            for cell in trace.cells {
                assert!((1..=2 + cell).contains(&trace.turns.at(cell)));
                for turn in 0..trace.turns.at(cell) {
                    let at = |form: Form| (form.at(cell) + form.per_turn * turn).into();
                    let exact = expression.evaluate(&[at(x), at(y)]).unwrap();
                    assert_eq!(exact, at(value), "{expression:?} of {x:?}, {y:?}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 200_000, "{checked}");
}

#[test]
fn primes_are_those_without_a_divisor_on_both_sides_of_the_sieves_end() {
    let end = 1u64 << 20;
    for number in (0..5000).chain(end - 10_000..end + 5000) {
        let has_divisor = (2..=number.isqrt()).any(|divisor| number % divisor == 0);
        assert_eq!(is_prime(number), number > 1 && !has_divisor, "{number}");
    }
}
