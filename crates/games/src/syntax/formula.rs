//! Formulas: reading one once the names of the heaps are known, and writing a part of one out again.

use std::str::FromStr;
use std::sync::Arc;

use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use itertools::Itertools;
use num_bigint::BigUint;

use super::clauses::outermost_parts;
use super::expression::{COMPARISONS, HEAPS, INFIX, Parser, SERIES, Scope};
use super::numeration::spell_numeration;
use super::operand::{FUNCTIONS, Function, QUANTIFIERS, local_name};
use super::scanner::Scanner;
use crate::expression::{
    Binary, Clause, Definition, Definitions, Expression, Formula, Quantified, Quantity, Question,
    Unary,
};

const END: &str = "an operator or the end of the expression";

pub fn read(text: &str, scope: Scope) -> Result<Expression> {
    read_with(text, scope, &Definitions::default())
}

fn read_with(text: &str, scope: Scope, definitions: &Definitions) -> Result<Expression> {
    let mut scanner = Scanner::new(text);
    let read = Parser::with(scope, definitions).whole(&mut scanner)?;
    scanner.finish(END).map(|()| read)
}

impl Definitions {
    /// Each is `NAME = EXPRESSION` or `NAME(PARAMETER, …) = EXPRESSION`, and may use those before it. A name keeps
    /// its letter case.
    ///
    /// # Errors
    ///
    /// If one is malformed, or gives a name a second time.
    pub fn new(texts: &[impl AsRef<str>]) -> Result<Self> {
        Self::default().and(texts)
    }

    /// With further ones, as for [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// As there.
    pub fn and(mut self, texts: &[impl AsRef<str>]) -> Result<Self> {
        for text in texts {
            let defined = definition(text.as_ref(), &self)?;
            Arc::make_mut(&mut self.numbers).push(defined);
        }
        Ok(self)
    }

    /// Reads a formula that may use them.
    ///
    /// # Errors
    ///
    /// If the text is no expression.
    pub fn formula(&self, text: &str) -> Result<Formula> {
        read_with(text, Scope::Any, self).map(|_| self.unread(text))
    }

    /// Reads the name of a quantity, a formula, or several of those as [columns](Quantity::columns).
    ///
    /// # Errors
    ///
    /// If the text is none of these.
    pub fn quantity(&self, text: &str) -> Result<Quantity> {
        let mut scanner = Scanner::new(text);
        loop {
            Parser::with(Scope::Any, self).whole(&mut scanner)?;
            if !scanner.take(",") {
                return scanner.finish(END).map(|()| self.unread_quantity(text));
            }
        }
    }

    fn unread(&self, text: &str) -> Formula {
        Formula { text: joined(text.split_whitespace(), " "), definitions: self.clone() }
    }

    fn unread_quantity(&self, text: &str) -> Quantity {
        let named = Quantity::NAMED
            .iter()
            .find(|&(name, _)| name.eq_ignore_ascii_case(text.trim()))
            .cloned();
        named.map_or_else(|| self.unread(text).into(), |(_, quantity)| quantity)
    }
}

fn definition(text: &str, earlier: &Definitions) -> Result<Definition> {
    let mut scanner = Scanner::new(text);
    let place = scanner.place();
    let name = local_name(&mut scanner)?;
    if earlier.numbers.iter().any(|other| other.name == name) {
        return Err(scanner.error(place, format!("`{name}` is defined twice")));
    }
    let parameters = if scanner.take("(") { scanner.list(")", local_name)? } else { Vec::new() };
    if let Some(twice) = parameters.iter().duplicates().next() {
        return Err(scanner.error(place, format!("`{name}` has two parameters called `{twice}`")));
    }
    if !scanner.take("=") {
        return Err(scanner.expected("`=`, as in `d = b - a` or `A(n) = n*n`"));
    }
    let body = scanner.rest().to_string();
    Parser::with(Scope::Any, earlier).whole(&mut scanner)?;
    scanner.finish(END).map(|()| Definition { name, parameters, body, is_of_family: false })
}

impl Formula {
    /// With these names of a family defined, but for any that a heap has.
    #[doc(hidden)]
    pub fn with_numbers(&self, numbers: &[(String, BigUint)]) -> Self {
        self.with_meanings(numbers.iter().map(|(name, number)| (&name[..], number.to_string())))
    }

    /// The same for names that stand for any expressions.
    #[doc(hidden)]
    pub fn with_meanings<'n>(&self, meanings: impl Iterator<Item = (&'n str, String)>) -> Self {
        let define = |(name, body): (&str, _)| Definition {
            name: name.into(),
            parameters: Vec::new(),
            body,
            is_of_family: true,
        };
        let numbers = Arc::new(
            meanings.map(define).chain(self.definitions.numbers.iter().cloned()).collect(),
        );
        Self { definitions: Definitions { numbers, ..self.definitions.clone() }, ..self.clone() }
    }

    /// For heaps that have these names.
    #[doc(hidden)]
    pub fn bound_to(&self, heaps: &[String]) -> Result<Expression> {
        match outermost_parts(&self.text).len() {
            1 => read_with(&self.text, Scope::Position(heaps), &self.definitions),
            columns => Err(Error::bad_input(format!(
                "`{self}` has {columns} columns, but only one can stand here"
            ))),
        }
    }

    /// With `/` as an exact division, it is the first of these over the second, if there is one.
    #[doc(hidden)]
    pub fn as_fraction(&self, heaps: &[String]) -> Result<Vec<Self>> {
        self.bound_to(heaps)?;
        let mut parser = Parser::with(Scope::Position(heaps), &self.definitions);
        parser.has_ratios = true;
        let fraction = parser.whole(&mut Scanner::new(&self.text))?.as_fraction()?;
        // A list gives a bare `value` even where it is infinite, but skips the position for any arithmetic on it.
        let numerator =
            Expression::binary(Binary::Add, fraction.numerator, Expression::Number(0.into()));
        let parts = [numerator].into_iter().chain(fraction.denominator);
        // The names of a family may yet stand in the text of a game.
        let numbers =
            self.definitions.numbers.iter().filter(|defined| defined.is_of_family).cloned();
        let definitions =
            Definitions { numbers: Arc::new(numbers.collect()), ..self.definitions.clone() };
        parts.map(|part| definitions.formula(&spell(&part, heaps))).collect()
    }

    /// Its columns, without the meaning of any name.
    #[doc(hidden)]
    pub fn outlines(&self) -> Vec<Expression> {
        let read = |column| {
            read_with(column, Scope::Any, &self.definitions)
                .expect("a formula has been read before")
        };
        outermost_parts(&self.text).into_iter().map(read).collect()
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Definitions::default().formula(text)
    }
}

/// The name of a quantity, any [`Formula`], or several of those parted by commas.
impl FromStr for Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Definitions::default().quantity(text)
    }
}

impl Quantity {
    /// Whether it is more than arithmetic on the heaps.
    pub fn depends_on_play(&self) -> bool {
        self.formula().is_none_or(|formula| formula.outlines().iter().any(Expression::has_question))
    }

    /// Each of the quantities that commas part in it, as in `a, b, value`. Only a list can have several.
    pub fn columns(&self) -> Vec<Self> {
        let Some(Formula { text, definitions }) = self.formula() else { return vec![self.clone()] };
        match &outermost_parts(text)[..] {
            [_] => vec![self.clone()],
            columns => columns.iter().map(|column| definitions.unread_quantity(column)).collect(),
        }
    }
}

fn name_in<T: PartialEq>(names: &[(&'static str, T)], sought: T) -> Option<&'static str> {
    names.iter().find(|(_, named)| *named == sought).map(|&(name, _)| name)
}

/// As text that reads back as the same expression.
pub fn spell(expression: &Expression, names: &[String]) -> String {
    let whole = |operand: &Expression| spell(operand, names);
    let part = |operand: &Expression| match operand {
        Expression::Binary(Binary::Min | Binary::Max | Binary::Gcd | Binary::Valuation, _) => {
            whole(operand)
        }
        Expression::Unary(Unary::Not | Unary::Negate | Unary::Invert | Unary::In(_), _)
        | Expression::Binary(..)
        | Expression::Chain(..)
        | Expression::Conditional(_) => format!("({})", whole(operand)),
        _ => whole(operand),
    };
    let arguments = || joined(expression.operands().into_iter().map(whole), ", ");
    match expression {
        Expression::Number(number) => number.to_string(),
        Expression::Variable(variable) => names[*variable].clone(),
        Expression::Item(place, _) => format!("{HEAPS}[{}]", whole(place)),
        Expression::Ask(Question::Of(other, quantity), _) => {
            format!("{}.{quantity}({})", other.name, arguments())
        }
        Expression::Ask(question, given) if given.is_empty() => question.name().to_string(),
        Expression::Ask(question, _) => format!("{}({})", question.name(), arguments()),
        Expression::Quantified(quantified) => spell_quantified(quantified, names),
        Expression::Unary(test @ Unary::In(_), operand) => {
            format!(
                "{} in {}",
                part(operand),
                name_in(&SERIES, Some(*test)).expect("every series has a name")
            )
        }
        Expression::Binary(Binary::InPowers, operands) => {
            format!("{} in powers({})", part(&operands[0]), whole(&operands[1]))
        }
        Expression::Unary(Unary::Digits(function, numeration), operand) => {
            format!("{}({}, {})", function.name(), whole(operand), spell_numeration(*numeration))
        }
        Expression::Unary(Unary::Negate, operand) => format!("-{}", part(operand)),
        Expression::Unary(Unary::Invert, operand) => format!("~{}", part(operand)),
        Expression::Unary(operator, operand) => {
            match name_in(&FUNCTIONS, Function::Unary(*operator)) {
                Some(name) => format!("{name}({})", arguments()),
                None => format!("not {}", part(operand)),
            }
        }
        Expression::Binary(operator, operands) => {
            let function = name_in(&FUNCTIONS, Function::Folded(*operator));
            if let Some(name) = function.or(name_in(&FUNCTIONS, Function::Binary(*operator))) {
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

fn spell_quantified(quantified: &Quantified, outer_names: &[String]) -> String {
    let Quantified { quantifier, item, clauses, outer_variables, names } = quantified;
    let all_names = [&outer_names[..*outer_variables], names].concat();
    let spelt = |part: &Expression| match part {
        Expression::Conditional(_) => format!("({})", spell(part, &all_names)),
        _ => spell(part, &all_names),
    };
    let mut names = names.iter();
    let mut next_name = || names.next().expect("each loop has a name");
    let clause = |clause: &Clause| match clause {
        Clause::If(condition) => format!("if {}", spelt(condition)),
        Clause::List(items) => {
            format!("for {} in {{{}}}", next_name(), joined(items.iter().map(spelt), ", "))
        }
        Clause::Range { first, last, step } => {
            let step = if step.constant() == Some(1) {
                String::new()
            } else {
                format!(":{}", spelt(step))
            };
            format!("for {} in {}..{}{step}", next_name(), spelt(first), spelt(last))
        }
    };
    let name = name_in(&QUANTIFIERS, *quantifier).expect("every quantifier has a name");
    format!("{name}({} {})", spelt(item), joined(clauses.iter().map(clause), " "))
}
