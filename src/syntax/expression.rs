//! Expressions. Operators bind as in Python, with `xor` for its `^`, and `=>` and `<=>` looser than all.

use num_bigint::BigInt;

use super::number::literal;
use super::scanner::Scanner;
use super::{choose, nearest};
use crate::error::{Caller, Error, Result};
use crate::expression::{Binary, Comparison, Expression, Question, Unary};
use crate::words::{counted, is_free_name, joined};

/// It bounds the depth of the tree, which evaluation recurses over.
const MOST_OPERANDS: usize = 1000;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Equivalence,
    Implication,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
}

/// An operator that stands between its operands.
pub(super) struct Infix {
    pub sign: &'static str,
    pub operator: Binary,
    pub level: Level,
    /// The loosest level of its right operand. One that is tighter than its own makes it group to the left.
    pub right: Level,
}

const fn infix(sign: &'static str, operator: Binary, level: Level, right: Level) -> Infix {
    Infix { sign, operator, level, right }
}

/// A sign comes before any that it starts with.
pub(super) const INFIX: [Infix; 15] = [
    infix("<=>", Binary::Equivalent, Level::Equivalence, Level::Implication),
    infix("=>", Binary::Implies, Level::Implication, Level::Implication),
    infix("or", Binary::Or, Level::Or, Level::And),
    infix("and", Binary::And, Level::And, Level::Not),
    infix("|", Binary::BitOr, Level::BitOr, Level::Xor),
    infix("xor", Binary::Xor, Level::Xor, Level::BitAnd),
    infix("&", Binary::BitAnd, Level::BitAnd, Level::Shift),
    infix("<<", Binary::ShiftLeft, Level::Shift, Level::Sum),
    infix(">>", Binary::ShiftRight, Level::Shift, Level::Sum),
    infix("+", Binary::Add, Level::Sum, Level::Product),
    infix("-", Binary::Subtract, Level::Sum, Level::Product),
    infix("*", Binary::Multiply, Level::Product, Level::Sign),
    infix("//", Binary::Divide, Level::Product, Level::Sign),
    infix("/", Binary::Divide, Level::Product, Level::Sign),
    infix("%", Binary::Remainder, Level::Product, Level::Sign),
];

pub(super) const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    OfOne(Unary),
    OfSeveral(Binary),
}

pub(super) const FUNCTIONS: [(&str, Function); 8] = [
    ("min", Function::OfSeveral(Binary::Min)),
    ("max", Function::OfSeveral(Binary::Max)),
    ("gcd", Function::OfSeveral(Binary::Gcd)),
    ("abs", Function::OfOne(Unary::Abs)),
    ("isqrt", Function::OfOne(Unary::Isqrt)),
    ("isprime", Function::OfOne(Unary::Isprime)),
    ("bitlen", Function::OfOne(Unary::Bitlen)),
    ("popcount", Function::OfOne(Unary::Popcount)),
];

/// The names that an expression may use.
#[derive(Clone, Copy)]
pub enum Scope<'n> {
    /// Those of a rule, or for a number in a game, none.
    Names(&'n [String]),
    /// For an axis, the heaps before its own.
    Earlier(&'n [String]),
    /// The heaps of a position, and its quantities.
    Position(&'n [String]),
    /// Any at all, for a first pass that only finds where an expression ends.
    Any,
}

pub fn expression(scanner: &mut Scanner, scope: Scope) -> Result<Expression> {
    Parser { scope, operands: 0 }.whole(scanner)
}

/// The value of an expression that has no variable.
pub fn constant(scanner: &mut Scanner) -> Result<BigInt> {
    let place = scanner.place();
    expression(scanner, Scope::Names(&[]))?.evaluate(&[]).map_err(|error| scanner.at(place, error))
}

struct Parser<'n> {
    scope: Scope<'n>,
    operands: usize,
}

impl Parser<'_> {
    fn whole(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        self.inner(scanner, Level::Equivalence)
    }

    fn inner(&mut self, scanner: &mut Scanner, least: Level) -> Result<Expression> {
        Ok(scanner.nested(|scanner| self.from(scanner, least))?.0)
    }

    /// An expression whose operators bind at least as tightly as `least`, and the level of its outermost.
    ///
    /// This is precedence climbing: it reads one operand, and then takes each following operator that is tight enough,
    /// with all that binds more tightly than that as its right operand.
    fn from(&mut self, scanner: &mut Scanner, least: Level) -> Result<(Expression, Level)> {
        let (mut left, mut left_level) = if least <= Level::Not && scanner.take_word("not") {
            (Expression::Unary(Unary::Not, self.inner(scanner, Level::Not)?.into()), Level::Not)
        } else {
            (self.signed(scanner)?, Level::Sign)
        };
        loop {
            let place = scanner.place();
            let mut ahead = scanner.clone();
            if let Some(&Infix { operator, level, right: next, .. }) =
                INFIX.iter().find(|infix| ahead.take_token(infix.sign))
            {
                if level < least {
                    return Ok((left, left_level));
                }
                *scanner = ahead;
                let (right, right_level) = scanner.nested(|scanner| self.from(scanner, next))?;
                let is_arithmetic = |level| (Level::Sum..=Level::Product).contains(&level);
                if (Level::BitOr..=Level::Shift).contains(&level)
                    && (is_arithmetic(left_level) || is_arithmetic(right_level))
                {
                    let message = "arithmetic beside a bit operator needs parentheses, as in `a + (b xor c)` or `(a + b) xor c`";
                    return Err(scanner.error(place, message));
                }
                left = Expression::binary(operator, left, right);
                left_level = level;
            } else if least <= Level::Comparison
                && left_level > Level::Comparison
                && let Some(comparison) = self.comparison(scanner, &left)?
            {
                left = comparison;
                left_level = Level::Comparison;
            } else if least <= Level::Conditional
                && let Some(condition) = self.condition(scanner)?
            {
                let operands = [left, condition, self.inner(scanner, Level::Conditional)?];
                left = Expression::Conditional(operands.into());
                left_level = Level::Conditional;
            } else if scanner.rest().starts_with('=') && !scanner.rest().starts_with("==") {
                return Err(scanner.error(place, "to compare two numbers, write `==`"));
            } else {
                return Ok((left, left_level));
            }
        }
    }

    fn comparison(
        &mut self,
        scanner: &mut Scanner,
        first: &Expression,
    ) -> Result<Option<Expression>> {
        let mut rest = Vec::new();
        while !scanner.rest().starts_with("<=>")
            && let Some((_, comparison)) = COMPARISONS.iter().find(|(sign, _)| scanner.take(sign))
        {
            rest.push((*comparison, self.inner(scanner, Level::BitOr)?));
        }
        Ok((!rest.is_empty()).then(|| Expression::Chain(first.clone().into(), rest)))
    }

    /// Takes `if CONDITION else`. Without the `else`, the `if` is a clause of a rule and is left.
    fn condition(&mut self, scanner: &mut Scanner) -> Result<Option<Expression>> {
        let mut ahead = scanner.clone();
        let operands = self.operands;
        if !ahead.take_word("if") {
            return Ok(None);
        }
        let mut again = ahead.clone();
        let condition = self.inner(&mut ahead, Level::Or);
        // A clause may use a name that is not yet in scope.
        if condition.is_err() && !matches!(self.scope, Scope::Any) {
            Parser { scope: Scope::Any, operands }.inner(&mut again, Level::Or)?;
            ahead = again;
        } else if let Err(error) = condition {
            return Err(error);
        }
        if !ahead.take_word("else") {
            self.operands = operands;
            return Ok(None);
        }
        *scanner = ahead;
        condition.map(Some)
    }

    fn signed(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        let place = scanner.place();
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            let message = format!("an expression may have at most {MOST_OPERANDS} operands");
            return Err(scanner.too_large(place, message));
        }
        for (sign, operator) in
            [("-", Some(Unary::Negate)), ("~", Some(Unary::Invert)), ("+", None)]
        {
            if scanner.take(sign) {
                let operand = self.inner(scanner, Level::Sign)?;
                return Ok(operator
                    .into_iter()
                    .fold(operand, |x, sign| Expression::Unary(sign, x.into())));
            }
        }
        let is_literal = scanner.rest().starts_with(|c: char| c.is_ascii_digit());
        let base =
            if is_literal { Expression::Number(literal(scanner)?) } else { self.atom(scanner)? };
        if !is_literal && scanner.rest().starts_with('^') {
            let message = "`^` is a power only after a literal number; write `xor` or `**`";
            return Err(scanner.error(scanner.place(), message));
        }
        if scanner.take("**") || scanner.take("^") {
            return Ok(Expression::binary(Binary::Power, base, self.inner(scanner, Level::Sign)?));
        }
        Ok(base)
    }

    fn atom(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        if scanner.take("(") {
            let inner = self.whole(scanner)?;
            scanner.expect(")")?;
            return Ok(inner);
        }
        let place = scanner.place();
        let before = scanner.clone();
        let name = scanner.take_name().filter(|name| is_free_name(name));
        let name = name.ok_or_else(|| before.expected("a number, a name or `(`"))?;
        if let Some((_, question)) =
            Question::named().find(|(known, _)| known.eq_ignore_ascii_case(name))
            && let Some(asked) = self.question(scanner, place, question)?
        {
            return Ok(asked);
        }
        if !scanner.take("(") {
            return self.variable(name).map_err(|error| scanner.at(place, error));
        }
        let function = choose("function", name, &FUNCTIONS).map_err(|message| {
            let quantity = nearest(name, Question::names()).filter(|_| self.may_ask());
            scanner.error(
                place,
                quantity.map_or(message, |near| {
                    format!("unknown quantity `{name}`; did you mean `{near}`?")
                }),
            )
        })?;
        let mut arguments = scanner.list(")", |scanner| self.whole(scanner))?;
        let count = arguments.len();
        let first = arguments.remove(0);
        let wanted = match function {
            Function::OfOne(operator) if count == 1 => {
                return Ok(Expression::Unary(operator, first.into()));
            }
            Function::OfSeveral(operator) if count > 1 => {
                return Ok(arguments
                    .into_iter()
                    .fold(first, |x, y| Expression::binary(operator, x, y)));
            }
            Function::OfOne(_) => "one number",
            Function::OfSeveral(_) => "two numbers or more",
        };
        let given = counted(count as u64, "number");
        Err(scanner.error(place, format!("`{name}` takes {wanted}, but has {given}")))
    }

    fn may_ask(&self) -> bool {
        matches!(self.scope, Scope::Position(_) | Scope::Any)
    }

    /// Reads the arguments that follow the name of a question, if it can be one here.
    fn question(
        &mut self,
        scanner: &mut Scanner,
        place: usize,
        question: Question,
    ) -> Result<Option<Expression>> {
        let name = question.name();
        let numbers = usize::from(question.takes_number());
        if !self.may_ask() || numbers > 0 && !scanner.rest().starts_with('(') {
            return Ok(None);
        }
        let given = if scanner.take("(") {
            scanner.list(")", |scanner| self.whole(scanner))?
        } else {
            Vec::new()
        };
        match self.scope {
            Scope::Position(heaps) if ![numbers, numbers + heaps.len()].contains(&given.len()) => {
                let first = if numbers > 0 { "a number and then " } else { "" };
                let heaps = counted(heaps.len() as u64, "heap");
                let given = counted(given.len() as u64, "argument");
                Err(scanner.error(
                    place,
                    format!("`{name}` takes {first}{heaps} or none, but has {given}"),
                ))
            }
            _ => Ok(Some(Expression::Ask(question, given))),
        }
    }

    fn variable(&self, name: &str) -> Result<Expression> {
        let (Scope::Names(names) | Scope::Earlier(names) | Scope::Position(names)) = self.scope
        else {
            return Ok(Expression::Number(BigInt::ZERO));
        };
        // Beside a heap n, a capital N is still the outcome.
        if let Some(outcome) =
            ["P", "N"].iter().position(|letter| self.may_ask() && *letter == name)
        {
            return if names.iter().any(|heap| heap == name) {
                Err(Error::bad_input(format!(
                    "`{name}` is an outcome; for the heap, write `{}`",
                    name.to_lowercase()
                )))
            } else {
                Ok(Expression::Number(outcome.into()))
            };
        }
        // A heap that has a name of its own still answers to its letter, unless another heap is called that.
        let mut letters =
            ('a'..='z').take(names.len()).filter(|_| !matches!(self.scope, Scope::Names(_)));
        let by_letter = letters.position(|letter| name.eq_ignore_ascii_case(&letter.to_string()));
        let quantity = nearest(name, Question::names()).filter(|_| self.may_ask());
        let hint = match (
            names.iter().position(|known| known.eq_ignore_ascii_case(name)).or(by_letter),
            self.scope,
        ) {
            (Some(variable), _) => return Ok(Expression::Variable(variable)),
            (None, Scope::Names([])) => {
                let unknown = Error::bad_input(format!("unknown name `{name}`"));
                return Err(unknown.advised(|cause, caller| match caller {
                    Caller::Program => {
                        format!("{cause}; `period` gives it values with --for {name}=1..9")
                    }
                    Caller::Library => format!("{cause}; only a number can stand here"),
                }));
            }
            (None, Scope::Earlier([])) => {
                "an axis may use only the heaps before its own".to_string()
            }
            (None, Scope::Earlier(_)) => {
                format!("the heaps before this axis are {}", joined(names, ", "))
            }
            _ if let Some(question @ ("gap" | "reaches")) = quantity => {
                format!("did you mean `{question}(1)`?")
            }
            _ if let Some(quantity) = quantity => format!("did you mean `{quantity}`?"),
            _ => format!("the names here are {}", joined(names, ", ")),
        };
        Err(Error::bad_input(format!("unknown name `{name}`; {hint}")))
    }
}
