//! Expressions and sentences as a paper would set them, in LaTeX without a package.

use grundy_games::expression::{Binary, Clause, Comparison, Expression, Figures, Unary};
use grundy_games::syntax::{Scope, read_expression, spell};
use itertools::Itertools;

use crate::latex::escape;
use crate::latex_symbols::math_command;

/// How tightly a term binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Loose,
    Sum,
    Product,
    Atom,
}

pub struct Typesetter<'t> {
    /// Of the variables.
    pub names: &'t [String],
}

impl Typesetter<'_> {
    /// One of our own sentences, as a [`Wording`](grundy_queries::query::Wording) has them.
    pub fn sentence(&self, sentence: &str) -> String {
        let part = |(number, part): (usize, &str)| match number % 2 {
            0 => words_and_symbols(part),
            _ => read_expression(part, Scope::Names(self.names))
                .map_or_else(|_| verbatim(part), |expression| self.in_text(&expression)),
        };
        sentence.split('`').enumerate().map(part).collect()
    }

    /// Its connectives are words, so that lines can break there.
    pub fn in_text(&self, expression: &Expression) -> String {
        let enclosed = |part: &Expression| match part {
            Expression::Binary(Binary::And | Binary::Or, _) | Expression::Conditional(_)
                if listed(part).is_none() =>
            {
                format!("({})", self.in_text(part))
            }
            _ => self.in_text(part),
        };
        let is_a = |number: &Expression, kind: &str| {
            format!("${}$ is {kind}", self.term(number, Level::Loose))
        };
        match expression {
            _ if let Some((member, list)) = listed(expression) => {
                self.membership(member, "\\in", &list)
            }
            Expression::Unary(Unary::Not, operand) => match listed(operand) {
                Some((member, list)) => self.membership(member, "\\notin", &list),
                None => format!("not ({})", self.in_text(operand)),
            },
            Expression::Binary(operator @ (Binary::And | Binary::Or), _) => {
                let word = if *operator == Binary::And { " and " } else { " or " };
                flattened(expression, *operator).into_iter().map(enclosed).join(word)
            }
            Expression::Conditional(operands) => {
                let [yes, condition, no] = &**operands;
                format!(
                    "{} if {}, else {}",
                    enclosed(yes),
                    self.in_text(condition),
                    self.in_text(no)
                )
            }
            Expression::Chain(first, rest) => format!("${}$", self.chain(first, rest)),
            Expression::Unary(Unary::Isprime, number) => is_a(number, "prime"),
            Expression::Unary(Unary::In(figures), number) => is_a(
                number,
                match figures {
                    Figures::Squares => "a positive square",
                    Figures::Cubes => "a positive cube",
                    Figures::Fibonacci => "a positive Fibonacci number",
                    Figures::Triangular => "a positive triangular number",
                },
            ),
            Expression::Binary(Binary::InPowers, operands) => is_a(
                &operands[0],
                &format!("a power of ${}$", self.term(&operands[1], Level::Loose)),
            ),
            _ => format!("${}$", self.term(expression, Level::Loose)),
        }
    }

    /// A loop has the next of the variables from `next` on.
    pub fn clause(&self, clause: &Clause, next: &mut usize) -> String {
        let variable = Expression::Variable(*next);
        *next += usize::from(clause.is_loop());
        match clause {
            Clause::If(condition) => format!("if {}", self.in_text(condition)),
            Clause::List(items) => {
                format!("for {}", self.membership(&variable, "\\in", &items.iter().collect_vec()))
            }
            Clause::Range { first, last, step } => {
                let links = [variable, last.clone()].map(|term| (Comparison::AtMost, term));
                let steps = (step.constant() != Some(1))
                    .then(|| format!(" in steps of {}", self.in_text(step)));
                format!("for ${}${}", self.chain(first, &links), steps.unwrap_or_default())
            }
        }
    }

    /// In math mode. One term stands alone.
    pub fn tuple(&self, terms: &[Expression]) -> String {
        let listed = terms.iter().map(|term| self.term(term, Level::Loose)).join(", ");
        if terms.len() == 1 { listed } else { format!("({listed})") }
    }

    fn membership(&self, member: &Expression, sign: &str, list: &[&Expression]) -> String {
        let items = list.iter().map(|item| self.term(item, Level::Loose)).join(",\\allowbreak ");
        format!("${} {sign} \\{{{items}\\}}$", self.term(member, Level::Loose))
    }

    fn chain(&self, first: &Expression, rest: &[(Comparison, Expression)]) -> String {
        if let (Expression::Binary(Binary::Remainder, operands), [(comparison, right)]) =
            (first, rest)
            && let Some((modulus, remainder)) = operands[1].constant().zip(right.constant())
            && (0..modulus).contains(&remainder)
            && [Comparison::Equal, Comparison::Unequal].contains(comparison)
        {
            let not = if *comparison == Comparison::Unequal { "\\not" } else { "" };
            return format!(
                "{} {not}\\equiv {remainder} \\pmod{{{modulus}}}",
                self.term(&operands[0], Level::Sum)
            );
        }
        let link = |(comparison, right): &(Comparison, Expression)| {
            let sign = match comparison {
                Comparison::Equal => "=",
                Comparison::Unequal => "\\neq",
                Comparison::Less => "<",
                Comparison::AtMost => "\\leq",
                Comparison::Greater => ">",
                Comparison::AtLeast => "\\geq",
            };
            format!(" {sign} {}", self.term(right, Level::Loose))
        };
        self.term(first, Level::Loose) + &rest.iter().map(link).join("")
    }

    /// In math mode, and in parentheses unless it binds as tightly as `least`.
    fn term(&self, term: &Expression, least: Level) -> String {
        let loose = |operand| self.term(operand, Level::Loose);
        let (text, level) = match term {
            Expression::Number(number) => (number.to_string(), Level::Atom),
            Expression::Variable(variable) => (name_in_math(&self.names[*variable]), Level::Atom),
            Expression::Unary(Unary::Negate, x) => {
                (format!("-{}", self.term(x, Level::Product)), Level::Sum)
            }
            Expression::Unary(Unary::Abs, x) => {
                (format!("\\left|{}\\right|", loose(x)), Level::Atom)
            }
            Expression::Unary(Unary::Isqrt, x) => {
                (format!("\\lfloor\\sqrt{{{}}}\\rfloor", loose(x)), Level::Atom)
            }
            Expression::Binary(operator, operands)
                if let Some(set) = self.operation(term, *operator, operands) =>
            {
                set
            }
            // What has no usual notation is set as it is typed.
            _ => (format!("\\mbox{{{}}}", escape(&spell(term, self.names))), Level::Loose),
        };
        if level < least { format!("({text})") } else { text }
    }

    fn operation(
        &self,
        whole: &Expression,
        operator: Binary,
        [x, y]: &[Expression; 2],
    ) -> Option<(String, Level)> {
        let between = |left, sign: &str, right| {
            format!("{}{sign}{}", self.term(x, left), self.term(y, right))
        };
        let each = |least| {
            flattened(whole, operator).into_iter().map(move |operand| self.term(operand, least))
        };
        Some(match operator {
            Binary::Add => (between(Level::Sum, " + ", Level::Product), Level::Sum),
            Binary::Subtract => (between(Level::Sum, " - ", Level::Product), Level::Sum),
            Binary::Multiply if x == y => {
                (format!("{}^2", self.term(x, Level::Atom)), Level::Product)
            }
            Binary::Multiply => {
                let right = self.term(y, Level::Product);
                let has_long_name = self.names.iter().any(|name| name.len() > 1);
                let needs_dot = has_long_name || right.starts_with(|c: char| c.is_ascii_digit());
                (
                    between(
                        Level::Product,
                        if needs_dot { " \\cdot " } else { " " },
                        Level::Product,
                    ),
                    Level::Product,
                )
            }
            Binary::Divide => (
                format!("\\lfloor {}\\rfloor", between(Level::Product, "/", Level::Atom)),
                Level::Atom,
            ),
            Binary::Remainder => (between(Level::Atom, " \\bmod ", Level::Atom), Level::Loose),
            Binary::Power => (
                format!("{}^{{{}}}", self.term(x, Level::Atom), self.term(y, Level::Loose)),
                Level::Product,
            ),
            Binary::Xor => (each(Level::Product).join(" \\oplus "), Level::Loose),
            Binary::Min => (format!("\\min({})", each(Level::Loose).join(", ")), Level::Atom),
            Binary::Max => (format!("\\max({})", each(Level::Loose).join(", ")), Level::Atom),
            Binary::Gcd => (format!("\\gcd({})", each(Level::Loose).join(", ")), Level::Atom),
            _ => return None,
        })
    }
}

/// The operands of an operator that stands several times in a row.
fn flattened(expression: &Expression, operator: Binary) -> Vec<&Expression> {
    let mut operands = Vec::new();
    let mut rest = expression;
    while let Expression::Binary(own, pair) = rest
        && *own == operator
    {
        operands.push(&pair[1]);
        rest = &pair[0];
    }
    operands.push(rest);
    operands.reverse();
    operands
}

/// `x in {…}` is read as some equations with one left side.
fn listed(expression: &Expression) -> Option<(&Expression, Vec<&Expression>)> {
    let sides = flattened(expression, Binary::Or).into_iter().map(|equation| match equation {
        Expression::Chain(left, links) if let [(Comparison::Equal, right)] = &links[..] => {
            Some((&**left, right))
        }
        _ => None,
    });
    let (lefts, rights): (Vec<_>, Vec<_>) = sides.collect::<Option<_>>()?;
    (lefts.len() > 1 && lefts.iter().all_equal()).then(|| (lefts[0], rights))
}

fn name_in_math(name: &str) -> String {
    match name {
        "min" => "\\min".into(),
        // A number may stand before a letter, as its factor.
        _ if name.len() == 1 || name.starts_with(|c: char| c.is_ascii_digit()) => name.into(),
        _ => format!("\\mathit{{{}}}", name.replace('_', "\\_")),
    }
}

/// It is set as it is, a word at a time so that lines can break.
pub fn verbatim(text: &str) -> String {
    text.split(' ').map(escape).join(" ")
}

/// A sentence that has no expression, in which whatever stands between backticks is set as it is.
pub fn prose(sentence: &str) -> String {
    let part =
        |(number, part): (usize, &str)| if number % 2 == 0 { words(part) } else { verbatim(part) };
    sentence.split('`').enumerate().map(part).collect()
}

/// A word with a sign that LaTeX would act on is set as it is.
fn words(text: &str) -> String {
    let word = |word: &str| match word {
        "…" => "\\dots".to_string(),
        "misère" => "mis\\`ere".to_string(),
        _ if word.contains(|c: char| !c.is_ascii_alphanumeric() && !".,:;()+=-'".contains(c)) => {
            escape(word)
        }
        _ => word.to_string(),
    };
    text.split(' ').map(word).join(" ")
}

fn words_and_symbols(text: &str) -> String {
    let part = |(number, part): (usize, &str)| {
        if number % 2 == 0 { words(part) } else { format!("${}$", symbols(part)) }
    };
    text.split('$').enumerate().map(part).collect()
}

/// Mathematics in Unicode, in math mode. A root is of the number that follows it.
fn symbols(text: &str) -> String {
    let mut set = String::new();
    let mut is_under_root = false;
    for (is_name, characters) in &text.chars().chunk_by(|&c| c.is_ascii_alphanumeric() || c == '_')
    {
        if is_name {
            let name = name_in_math(&characters.collect::<String>());
            set += &if std::mem::take(&mut is_under_root) { format!("{{{name}}}") } else { name };
            continue;
        }
        for character in characters {
            is_under_root = character == '√';
            match character {
                '√' => set += "\\sqrt",
                '⌊' => set += "\\lfloor ",
                '⌋' => set += "\\rfloor ",
                '²' => set += "^2",
                '…' => set += "\\dots ",
                _ if let Some(command) = math_command(character) => set += &format!("{command} "),
                _ => set.push(character),
            }
        }
    }
    set
}
