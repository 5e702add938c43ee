//! What a name stands for in an expression: a variable, a definition, a question, a function or a quantifier.

use grundy_base::error::{Caller, Error, Result};
use grundy_base::words::{counted, is_free_name, joined};
use num_bigint::BigInt;

use super::clauses::{Loops, clauses, place_of_clauses};
use super::expression::{Parser, Scope};
use super::numeration::numeration;
use super::scanner::Scanner;
use super::{choose, nearest};
use crate::expression::{
    Binary, Clause, DigitFunction, Expression, Quantified, Quantifier, Question, Unary,
};
use crate::game::is_by_place;

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Unary(Unary),
    Binary(Binary),
    /// Of two numbers or more.
    Folded(Binary),
    /// Of a number and a numeration.
    Digits(DigitFunction),
}

pub const FUNCTIONS: [(&str, Function); 13] = [
    ("min", Function::Folded(Binary::Min)),
    ("max", Function::Folded(Binary::Max)),
    ("gcd", Function::Folded(Binary::Gcd)),
    ("abs", Function::Unary(Unary::Abs)),
    ("isqrt", Function::Unary(Unary::Isqrt)),
    ("isprime", Function::Unary(Unary::Isprime)),
    ("bitlen", Function::Unary(Unary::Bitlen)),
    ("popcount", Function::Unary(Unary::Popcount)),
    ("valuation", Function::Binary(Binary::Valuation)),
    of_digits(DigitFunction::Zeros),
    of_digits(DigitFunction::Shift),
    of_digits(DigitFunction::LeastTerm),
    of_digits(DigitFunction::DigitSum),
];

const fn of_digits(function: DigitFunction) -> (&'static str, Function) {
    (function.name(), Function::Digits(function))
}

pub const QUANTIFIERS: [(&str, Quantifier); 8] = [
    ("all", Quantifier::All),
    ("any", Quantifier::Any),
    ("sum", Quantifier::Sum),
    ("count", Quantifier::Count),
    ("min", Quantifier::Min),
    ("max", Quantifier::Max),
    ("mex", Quantifier::Mex),
    ("xor", Quantifier::Xor),
];

/// In a formula these are 0 and 1, even beside a heap p or n.
const OUTCOMES: [&str; 2] = ["P", "N"];

impl Loops for Parser<'_> {
    fn expression(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        self.whole(scanner)
    }

    fn name(&self, scanner: &mut Scanner) -> Result<String> {
        local_name(scanner)
    }

    fn list(&mut self, scanner: &mut Scanner) -> Result<Option<Vec<Expression>>> {
        self.fixed_list(scanner)
    }

    fn declare(&mut self, name: String) {
        self.locals.push((name, Expression::Variable(self.variables)));
        self.variables += 1;
    }
}

/// The name of a quantifier's variable, of a definition or of its parameter.
pub fn local_name(scanner: &mut Scanner) -> Result<String> {
    let before = scanner.clone();
    let name = scanner.take_name().filter(|name| is_free_name(name));
    let name = name.ok_or_else(|| before.expected("a name, such as `k`"))?;
    if Question::names().any(|question| question.eq_ignore_ascii_case(name)) {
        return Err(scanner.error(
            before.place(),
            format!("`{name}` is a quantity, so it cannot name anything else"),
        ));
    }
    Ok(name.to_string())
}

impl Parser<'_> {
    /// Reads a name, and any arguments that follow it.
    pub fn named(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        let place = scanner.place();
        let before = scanner.clone();
        let name = scanner.take_name().filter(|name| {
            is_free_name(name)
                || name.eq_ignore_ascii_case("xor") && scanner.rest().starts_with('(')
        });
        let name = name.ok_or_else(|| before.expected("a number, a name or `(`"))?;
        let is_called = scanner.rest().starts_with('(');
        if let Some(operand) = self.of_list(scanner, place, name)? {
            return Ok(operand);
        }
        if !scanner.rest().starts_with("..") && scanner.take(".") {
            return self.of_other_game(scanner, place, name);
        }
        if let Some(local) = self.local(name).filter(|_| !is_called) {
            let local = local.clone();
            self.deepen(scanner, local.depth() - 1)?;
            return self.count_operands(scanner, place, local.size() - 1).map(|()| local);
        }
        if let Some(number) = self.definition(name, is_called) {
            return self.expand(scanner, place, number);
        }
        if let Some((_, question)) =
            Question::named().find(|(known, _)| known.eq_ignore_ascii_case(name))
            && let Some(asked) = self.question(scanner, place, question)?
        {
            return Ok(asked);
        }
        if !scanner.take("(") {
            return self.variable(name).map_err(|error| scanner.at(place, error));
        }
        let quantifier = QUANTIFIERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        match (quantifier, place_of_clauses(scanner.rest())) {
            (Some(&(_, quantifier)), Some(length)) => self.quantified(scanner, quantifier, length),
            (Some((name, quantifier)), None)
                if ![Quantifier::Min, Quantifier::Max].contains(quantifier) =>
            {
                Err(scanner.error(
                    place,
                    format!("`{name}` takes a loop, as in `{name}(… for k in 0..9)`"),
                ))
            }
            _ => self.function(scanner, place, name),
        }
    }

    pub fn local(&self, name: &str) -> Option<&Expression> {
        let is_outcome = self.may_ask() && OUTCOMES.contains(&name);
        let is_it =
            |local: &str| if is_outcome { local == name } else { local.eq_ignore_ascii_case(name) };
        let exact = self.locals.iter().rfind(|(local, _)| local == name);
        let is_defined = self.definition(name, false).is_some();
        exact
            .or_else(|| self.locals.iter().rfind(|(local, _)| is_it(local) && !is_defined))
            .map(|(_, meaning)| meaning)
    }

    /// A definition keeps its letter case, so that `B` can stand beside the heap b.
    pub fn definition(&self, name: &str, is_called: bool) -> Option<usize> {
        self.definitions.iter().rposition(|defined| match defined.is_of_family {
            true => {
                defined.name.eq_ignore_ascii_case(name) && !is_called && !self.is_built_in(name)
            }
            false => defined.name == name && (is_called || defined.parameters.is_empty()),
        })
    }

    /// Whether it is a heap, an outcome or a quantity.
    fn is_built_in(&self, name: &str) -> bool {
        let is_quantity = Question::names().any(|question| question.eq_ignore_ascii_case(name));
        is_quantity || self.variable(name).is_ok()
    }

    /// Whether the next name looks like an outcome, but has been given another meaning.
    pub fn hides_outcome(&self, scanner: &Scanner) -> bool {
        let name = scanner.clone().take_name().filter(|name| OUTCOMES.contains(name));
        name.is_some_and(|name| {
            self.local(name).is_some() || self.definition(name, false).is_some()
        })
    }

    fn expand(&mut self, scanner: &mut Scanner, place: usize, number: usize) -> Result<Expression> {
        let definition = &self.definitions[number];
        let name = &definition.name;
        let (mut arguments, has_list) = self.arguments(scanner)?;
        if has_list && matches!(self.scope, Scope::Any) {
            arguments.resize(definition.parameters.len(), Expression::Number(BigInt::ZERO));
        }
        if arguments.len() != definition.parameters.len() {
            let wanted = counted(definition.parameters.len() as u64, "number");
            return Err(scanner
                .error(place, format!("`{name}` takes {wanted}, but has {}", arguments.len())));
        }
        if arguments.is_empty()
            && self.scope.names().contains(name)
            && !OUTCOMES.contains(&name.as_str())
        {
            return Err(
                scanner.error(place, format!("`{name}` is a heap, so it cannot be defined too"))
            );
        }
        let locals = definition.parameters.iter().cloned().zip(arguments).collect();
        // A definition means the same wherever it is used.
        let mut within =
            Parser { definitions: &self.definitions[..number], locals, has_ratios: false, ..*self };
        let expanded = within.whole(&mut scanner.turned_to(&definition.body));
        self.depth = within.depth;
        // The definition is innocent of being used too often.
        self.operands = within.operands;
        self.count_operands(scanner, place, 0).and(expanded)
    }

    /// The item has this length. It is read after the clauses, since those name its variables. It gives their names too.
    pub fn item_and_clauses(
        &mut self,
        scanner: &mut Scanner,
        length: usize,
        close: &str,
    ) -> Result<(Expression, Vec<Clause>, Vec<String>)> {
        let mut at_item = scanner.clone();
        scanner.take(&scanner.rest()[..length]);
        let first_clause = scanner.place();
        let outer_variables = self.variables;
        let outer_locals = self.locals.len();
        let mut read = || {
            let clauses = clauses(scanner, self, "a quantifier")?;
            if !scanner.take(close) {
                return Err(scanner.expected(format!("`for`, `if` or `{close}`")));
            }
            let item = self.whole(&mut at_item)?;
            if at_item.place() != first_clause {
                return Err(at_item.expected("`for`"));
            }
            Ok((clauses, item))
        };
        let read = read();
        self.variables = outer_variables;
        let names = self.locals.drain(outer_locals..).map(|(name, _)| name).collect();
        read.map(|(clauses, item)| (item, clauses, names))
    }

    fn quantified(
        &mut self,
        scanner: &mut Scanner,
        quantifier: Quantifier,
        length: usize,
    ) -> Result<Expression> {
        let outer_variables = self.variables;
        let (mut item, clauses, names) = self.item_and_clauses(scanner, length, ")")?;
        // `count(k for k in 0..9 if …)` counts the values of k, and 0 is one of them.
        if quantifier == Quantifier::Count
            && matches!(item, Expression::Variable(variable) if variable >= outer_variables)
        {
            item = Expression::Number(BigInt::ONE);
        }
        Ok(Expression::Quantified(
            Quantified { quantifier, item, clauses, outer_variables, names }.into(),
        ))
    }

    /// Reads from after the opening parenthesis.
    fn function(&mut self, scanner: &mut Scanner, place: usize, name: &str) -> Result<Expression> {
        let function = choose("function", name, &FUNCTIONS).map_err(|message| {
            let defined =
                self.definitions.iter().find(|defined| defined.name.eq_ignore_ascii_case(name));
            let message = match nearest(name, Question::names()).filter(|_| self.may_ask()) {
                _ if let Some(defined) = defined => {
                    format!("unknown function `{name}`; did you mean `{}`?", defined.name)
                }
                Some(near) => format!("unknown quantity `{name}`; did you mean `{near}`?"),
                None => message,
            };
            scanner.error(place, message)
        })?;
        if let Function::Digits(function) = function {
            let number = self.whole(scanner)?;
            if !scanner.take(",") {
                return Err(scanner.expected(format!(
                    "a numeration too, as in `{name}(n, 2)` or `{name}(n, fibonacci)`"
                )));
            }
            let operator = Unary::Digits(function, numeration(scanner)?);
            return scanner.expect(")").map(|()| Expression::Unary(operator, number.into()));
        }
        let mut arguments = scanner.list(")", |scanner| self.whole(scanner))?;
        let count = arguments.len();
        let first = arguments.remove(0);
        let wanted = match (function, count) {
            (Function::Unary(operator), 1) => return Ok(Expression::Unary(operator, first.into())),
            (Function::Binary(operator), 2) | (Function::Folded(operator), 2..) => {
                arguments.insert(0, first);
                return Ok(self.joined(scanner, operator, arguments)?.expect("there are operands"));
            }
            (Function::Unary(_), _) => "one number",
            (Function::Binary(_) | Function::Digits(_), _) => "two numbers",
            (Function::Folded(_), _) => "two numbers or more",
        };
        let given = counted(count as u64, "number");
        Err(scanner.error(place, format!("`{name}` takes {wanted}, but has {given}")))
    }

    pub fn may_ask(&self) -> bool {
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
        let (given, _) = self.arguments(scanner)?;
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
        if let Some(outcome) = OUTCOMES.iter().position(|letter| self.may_ask() && *letter == name)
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
        let by_letter = by_letter.filter(|&heap| !is_by_place(&names[heap]));
        let quantity = nearest(name, Question::names()).filter(|_| self.may_ask());
        let hint = match (
            names.iter().position(|known| known.eq_ignore_ascii_case(name)).or(by_letter),
            self.scope,
        ) {
            (Some(variable), _) => return Ok(Expression::Variable(variable)),
            // Unlike P and N, a draw gives way to a heap d.
            _ if name == "D" && self.may_ask() => return Ok(Expression::Number(2.into())),
            _ if let Some(defined) =
                self.definitions.iter().find(|defined| defined.name.eq_ignore_ascii_case(name)) =>
            {
                let parameters = if defined.parameters.is_empty() { "" } else { "(…)" };
                format!("did you mean `{}{parameters}`?", defined.name)
            }
            (None, Scope::Names([])) => {
                let unknown = Error::bad_input(format!("unknown name `{name}`"));
                return Err(unknown.advised(|cause, caller| match caller {
                    Caller::Program => {
                        format!("{cause}; --for {name}=1..9 gives it values")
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
