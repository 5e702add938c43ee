//! Formulas: reading one once the names of the heaps are known, and writing a part of one out again.

use std::str::FromStr;

use super::expression::{COMPARISONS, FUNCTIONS, Function, INFIX, Scope, expression};
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::expression::{Binary, Expression, Formula, Quantity, Unary};
use crate::words::joined;

pub fn read(text: &str, scope: Scope) -> Result<Expression> {
    let mut scanner = Scanner::new(text);
    let read = expression(&mut scanner, scope)?;
    scanner.finish("an operator or the end of the expression")?;
    Ok(read)
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text, Scope::Any).map(|_| Self(joined(text.split_whitespace(), " ")))
    }
}

/// The name of a quantity, or any [`Formula`].
impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named =
            Self::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        named.map_or_else(|| text.parse().map(Self::Formula), |(_, quantity)| Ok(quantity))
    }
}

impl Quantity {
    /// Whether it is more than arithmetic on the heaps.
    pub fn depends_on_play(&self) -> bool {
        let Self::Formula(formula) = self else { return true };
        read(&formula.0, Scope::Any).expect("a formula has been read before").has_question()
    }
}

fn name_in<T: PartialEq>(names: &[(&'static str, T)], sought: T) -> Option<&'static str> {
    names.iter().find(|(_, named)| *named == sought).map(|&(name, _)| name)
}

/// As text that reads back as the same expression.
pub fn spell(expression: &Expression, names: &[String]) -> String {
    let whole = |operand: &Expression| spell(operand, names);
    let part = |operand: &Expression| match operand {
        Expression::Binary(Binary::Min | Binary::Max | Binary::Gcd, _) => whole(operand),
        Expression::Unary(Unary::Not | Unary::Negate | Unary::Invert, _)
        | Expression::Binary(..)
        | Expression::Chain(..)
        | Expression::Conditional(_) => format!("({})", whole(operand)),
        _ => whole(operand),
    };
    let arguments = || joined(expression.operands().into_iter().map(whole), ", ");
    match expression {
        Expression::Number(number) => number.to_string(),
        Expression::Variable(variable) => names[*variable].clone(),
        Expression::Ask(question, given) if given.is_empty() => question.name().to_string(),
        Expression::Ask(question, _) => format!("{}({})", question.name(), arguments()),
        Expression::Unary(Unary::Negate, operand) => format!("-{}", part(operand)),
        Expression::Unary(Unary::Invert, operand) => format!("~{}", part(operand)),
        Expression::Unary(operator, operand) => {
            match name_in(&FUNCTIONS, Function::OfOne(*operator)) {
                Some(name) => format!("{name}({})", arguments()),
                None => format!("not {}", part(operand)),
            }
        }
        Expression::Binary(operator, operands) => {
            if let Some(name) = name_in(&FUNCTIONS, Function::OfSeveral(*operator)) {
                return format!("{name}({})", arguments());
            }
            let infix = |operator: &Binary| INFIX.iter().rfind(|infix| infix.operator == *operator);
            // Within one level of arithmetic, operators group to the left.
            let left = match (&operands[0], infix(operator)) {
                (Expression::Binary(inner, _), Some(outer))
                    if outer.level != outer.right
                        && infix(inner).is_some_and(|inner| inner.level == outer.level) =>
                {
                    whole(&operands[0])
                }
                _ => part(&operands[0]),
            };
            let sign = match operator {
                Binary::Power => "**",
                _ => infix(operator).expect("an operator is a function or has a sign").sign,
            };
            format!("{left} {sign} {}", part(&operands[1]))
        }
        Expression::Chain(first, rest) => {
            let link = |(comparison, operand): &(_, Expression)| {
                let sign = name_in(&COMPARISONS, *comparison).expect("every comparison has a sign");
                format!(" {sign} {}", part(operand))
            };
            part(first) + &rest.iter().map(link).collect::<String>()
        }
        Expression::Conditional(operands) => {
            let [yes, condition, no] = operands.each_ref().map(part);
            format!("{yes} if {condition} else {no}")
        }
    }
}
