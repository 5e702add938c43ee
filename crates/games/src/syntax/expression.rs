//! Expressions. Operators bind as in Python, with `xor` for its `^`, and `=>` and `<=>` looser than all.

use grundy_base::error::Result;
use num_bigint::BigInt;

use super::choose;
use super::number::literal;
use super::scanner::Scanner;
use crate::expression::{
    Binary, Comparison, Definition, Definitions, Expression, Figures, NamedGame, Quantity,
    Question, Unary,
};

/// With the definitions put in. It stops those that double each other.
const MOST_OPERANDS: usize = 1_000_000;
/// Of the tree, which evaluation recurses over.
const MOST_DEPTH: usize = 1500;
/// What an expression calls all the heaps.
pub(super) const HEAPS: &str = "heaps";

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

/// What may follow `in`. The one without a test takes a base.
pub(super) const SERIES: [(&str, Option<Unary>); 6] = [
    ("squares", Some(Unary::In(Figures::Squares))),
    ("cubes", Some(Unary::In(Figures::Cubes))),
    ("primes", Some(Unary::Isprime)),
    ("fibonacci", Some(Unary::In(Figures::Fibonacci))),
    ("triangular", Some(Unary::In(Figures::Triangular))),
    ("powers", None),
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

impl<'n> Scope<'n> {
    pub(super) fn names(self) -> &'n [String] {
        match self {
            Self::Names(names) | Self::Earlier(names) | Self::Position(names) => names,
            Self::Any => &[],
        }
    }
}

pub fn expression(scanner: &mut Scanner, scope: Scope) -> Result<Expression> {
    Parser::new(scope, &[]).whole(scanner)
}

/// The value of an expression that has no variable.
pub fn constant(scanner: &mut Scanner) -> Result<BigInt> {
    let place = scanner.place();
    expression(scanner, Scope::Names(&[]))?.evaluate(&[]).map_err(|error| scanner.at(place, error))
}

pub(super) struct Parser<'n> {
    pub scope: Scope<'n>,
    pub definitions: &'n [Definition],
    /// The variables of the quantifiers that it is in, and the parameters of a definition, each with its meaning.
    pub locals: Vec<(String, Expression)>,
    /// How many have a number so far: the scope's, and those of the quantifiers.
    pub variables: usize,
    pub operands: usize,
    /// Of the deepest of the operands that it has read for the present operator.
    pub depth: usize,
    /// The name of the list of the heaps, which are the first variables, and its length.
    pub list: Option<(&'n str, usize)>,
    pub games: &'n [(String, NamedGame)],
    /// Whether `/` is exact, and not another way to write `//`.
    pub has_ratios: bool,
}

impl<'n> Parser<'n> {
    pub fn new(scope: Scope<'n>, definitions: &'n [Definition]) -> Self {
        let variables = scope.names().len();
        let list = (!matches!(scope, Scope::Names(_))).then_some((HEAPS, variables));
        Self {
            scope,
            definitions,
            locals: Vec::new(),
            variables,
            operands: 0,
            depth: 0,
            list,
            games: &[],
            has_ratios: false,
        }
    }

    pub fn with(scope: Scope<'n>, definitions: &'n Definitions) -> Self {
        Self { games: &definitions.games, ..Self::new(scope, &definitions.numbers) }
    }

    /// For an operator over operands that are so deep, and those that it has read.
    pub fn deepen(&mut self, scanner: &Scanner, depth: usize) -> Result<()> {
        self.depth = self.depth.max(depth) + 1;
        if self.depth > MOST_DEPTH {
            let message = format!(
                "an expression may have at most {MOST_DEPTH} operators in a row; group them in parentheses"
            );
            return Err(scanner.too_large(scanner.place(), message));
        }
        Ok(())
    }

    pub fn count_operands(&mut self, scanner: &Scanner, place: usize, more: usize) -> Result<()> {
        self.operands += more;
        if self.operands > MOST_OPERANDS {
            let message =
                "with its definitions put in, an expression may have at most a million operands";
            return Err(scanner.too_large(place, message));
        }
        Ok(())
    }

    pub fn whole(&mut self, scanner: &mut Scanner) -> Result<Expression> {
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
        let beside = std::mem::take(&mut self.depth);
        let read = self.climb(scanner, least)?;
        self.depth = self.depth.max(beside);
        Ok(read)
    }

    fn climb(&mut self, scanner: &mut Scanner, least: Level) -> Result<(Expression, Level)> {
        let (mut left, mut left_level) = if least <= Level::Not && scanner.take_word("not") {
            (Expression::Unary(Unary::Not, self.inner(scanner, Level::Not)?.into()), Level::Not)
        } else {
            (self.signed(scanner)?, Level::Sign)
        };
        loop {
            self.deepen(scanner, 0)?;
            let place = scanner.place();
            let mut ahead = scanner.clone();
            if let Some(&Infix { sign, operator, level, right: next }) =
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
                let operator =
                    if sign == "/" && self.has_ratios { Binary::Ratio } else { operator };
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
        let mut ahead = scanner.clone();
        let is_negated = ahead.take_word("not");
        if ahead.take_word("in") {
            *scanner = ahead;
            let membership = self.membership(scanner, first.clone())?;
            return Ok(Some(if is_negated {
                Expression::Unary(Unary::Not, membership.into())
            } else {
                membership
            }));
        }
        let is_outcome = matches!(first, Expression::Ask(Question::Quantity(Quantity::Outcome), _));
        let mut rest = Vec::new();
        while !scanner.rest().starts_with("<=>")
            && let Some((_, comparison)) = COMPARISONS.iter().find(|(sign, _)| scanner.take(sign))
        {
            if is_outcome && self.hides_outcome(scanner) {
                let message =
                    "this name has been defined, and so is no outcome; write 0 for P, and 1 for N";
                return Err(scanner.error(scanner.place(), message));
            }
            rest.push((*comparison, self.inner(scanner, Level::BitOr)?));
        }
        Ok((!rest.is_empty()).then(|| Expression::Chain(first.clone().into(), rest)))
    }

    /// Reads what follows `in`: a series, a list in braces or a range.
    fn membership(&mut self, scanner: &mut Scanner, member: Expression) -> Result<Expression> {
        let place = scanner.place();
        let is_equal =
            |other| Expression::Chain(member.clone().into(), vec![(Comparison::Equal, other)]);
        let others = match scanner.take("{") {
            true => Some(scanner.list("}", |scanner| self.whole(scanner))?),
            false => self.fixed_list(scanner)?,
        };
        if let Some(others) = others {
            self.count_operands(scanner, place, others.len() * member.size())?;
            let tests = others.into_iter().map(is_equal).collect();
            return Ok(self
                .joined(scanner, Binary::Or, tests)?
                .unwrap_or(Expression::Number(BigInt::ZERO)));
        }
        let mut ahead = scanner.clone();
        let series = ahead.take_name().map(|name| choose("series", name, &SERIES));
        if let Some(Ok(test)) = series.as_ref().filter(|_| !ahead.rest().starts_with("..")) {
            *scanner = ahead;
            let Some(test) = *test else {
                scanner.expect("(")?;
                let base = self.whole(scanner)?;
                return scanner
                    .expect(")")
                    .map(|()| Expression::binary(Binary::InPowers, member, base));
            };
            return Ok(Expression::Unary(test, member.into()));
        }
        let first = self.inner(scanner, Level::BitOr);
        if first.is_err() || !scanner.take("..") {
            return Err(match series {
                Some(Err(message)) if !ahead.rest().starts_with("..") => {
                    scanner.error(place, message)
                }
                _ => first.err().unwrap_or_else(|| scanner.expected("`..`, as in `1..n`")),
            });
        }
        let last = self.inner(scanner, Level::BitOr)?;
        Ok(Expression::Chain(
            first?.into(),
            vec![(Comparison::AtMost, member), (Comparison::AtMost, last)],
        ))
    }

    pub fn joined(
        &mut self,
        scanner: &Scanner,
        operator: Binary,
        operands: Vec<Expression>,
    ) -> Result<Option<Expression>> {
        let joined = Expression::joined(operator, operands);
        self.deepen(scanner, joined.as_ref().map_or(0, Expression::depth)).map(|()| joined)
    }

    /// Takes `if CONDITION else`. Without the `else`, the `if` is a clause, and is left.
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
            let mut lenient =
                Parser { scope: Scope::Any, locals: self.locals.clone(), operands, ..*self };
            lenient.inner(&mut again, Level::Or)?;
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
        self.count_operands(scanner, scanner.place(), 1)?;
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
        self.named(scanner)
    }
}
