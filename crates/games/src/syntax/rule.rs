//! Rules: `rule(HEAPS: MOVE; MOVE; …)`, where a move is an option and then `for` and `if` clauses.

use std::sync::Arc;

use grundy_base::error::Result;
use grundy_base::words::{KEYWORDS, counted, joined};

use super::clauses::{Loops, clauses};
use super::expression::{HEAPS, Parser, Scope};
use super::list_rule::list_rule;
use super::rulesets::MOST_HEAPS;
use super::scanner::Scanner;
use crate::expression::Expression;
use crate::game::Tree;
use crate::game::rulesets::{Move, Rule};

/// Reads from the opening parenthesis to after the closing one.
pub fn rule(scanner: &mut Scanner) -> Result<Tree> {
    if !scanner.take("(") {
        return Err(scanner.expected("`(`, as in `rule(n: n-k for k in 1..n/2)`"));
    }
    if let Some(rule) = list_rule(scanner)? {
        return Ok(Tree::Lists(rule.into()));
    }
    let place = scanner.place();
    let mut heaps = Names { all: Vec::new(), heaps: 0 };
    scanner.list(":", |scanner| heaps.name(scanner).map(|name| heaps.declare(name)))?;
    let names = heaps.all;
    let mut moves = vec![one_move(scanner, &names)?];
    while scanner.take(";") && !scanner.rest().starts_with(')') {
        moves.push(one_move(scanner, &names)?);
    }
    let text = joined(scanner.since(place).split_whitespace(), " ");
    if !scanner.take(")") {
        return Err(scanner.expected("`for`, `if`, `;` or `)`"));
    }
    Ok(Tree::Named(format!("rule({text})"), Arc::new(Rule::new(text, names, moves))))
}

/// The heaps, and the variables of the loops that have been read.
struct Names {
    all: Vec<String>,
    heaps: usize,
}

fn parser(scope: Scope, heaps: usize) -> Parser {
    Parser { list: Some((HEAPS, heaps)), ..Parser::new(scope, &[]) }
}

impl Loops for Names {
    fn expression(&mut self, scanner: &mut Scanner) -> Result<Expression> {
        parser(Scope::Names(&self.all), self.heaps).whole(scanner)
    }

    fn list(&mut self, scanner: &mut Scanner) -> Result<Option<Vec<Expression>>> {
        parser(Scope::Names(&self.all), self.heaps).fixed_list(scanner)
    }

    fn name(&self, scanner: &mut Scanner) -> Result<String> {
        let place = scanner.place();
        let name = scanner.take_name().ok_or_else(|| scanner.expected("a name, such as `n`"))?;
        if self
            .all
            .iter()
            .map(String::as_str)
            .chain(KEYWORDS)
            .any(|other| other.eq_ignore_ascii_case(name))
        {
            return Err(scanner.error(place, format!("the name `{name}` is already in use")));
        }
        if self.all.len() == MOST_HEAPS {
            return Err(
                scanner.too_large(place, format!("a rule may have at most {MOST_HEAPS} names"))
            );
        }
        Ok(name.to_string())
    }

    fn declare(&mut self, name: String) {
        self.all.push(name);
    }
}

/// The option comes before the clauses that name its variables, so it is read twice.
fn one_move(scanner: &mut Scanner, heaps: &[String]) -> Result<Move> {
    let mut start = scanner.clone();
    let mut names = Names { all: heaps.to_vec(), heaps: heaps.len() };
    option(scanner, heaps.len(), Scope::Any)?;
    let clauses = clauses(scanner, &mut names, "a move")?;
    let (option, splits) = option(&mut start, heaps.len(), Scope::Names(&names.all))?;
    Ok(Move::new(heaps.len(), option, splits, &clauses).named(names.all))
}

/// The heaps after a move, and whether they are those of pieces, end to end.
fn option(scanner: &mut Scanner, heaps: usize, scope: Scope) -> Result<(Vec<Expression>, bool)> {
    if !scanner.take("[") {
        return Ok((piece(scanner, heaps, scope)?, false));
    }
    let pieces = if scanner.take("]") {
        Vec::new()
    } else {
        scanner.list("]", |scanner| piece(scanner, heaps, scope))?
    };
    Ok((pieces.concat(), true))
}

fn piece(scanner: &mut Scanner, heaps: usize, scope: Scope) -> Result<Vec<Expression>> {
    let place = scanner.place();
    let item = |scanner: &mut Scanner| parser(scope, heaps).whole(scanner);
    let mut ahead = scanner.clone();
    let tuple = ahead.take("(").then(|| ahead.list(")", item)).transpose()?;
    let given = match tuple.filter(|tuple| tuple.len() > 1) {
        None if heaps == 1 => return Ok(vec![item(scanner)?]),
        Some(tuple) if tuple.len() == heaps => {
            *scanner = ahead;
            return Ok(tuple);
        }
        tuple => counted(tuple.map_or(1, |tuple| tuple.len() as u64), "heap"),
    };
    let hint = if heaps == 1 {
        "to leave several, write `[x, y]`"
    } else {
        "write it as `(x, y, …)`, or several pieces as `[(x, y, …), …]`"
    };
    Err(scanner.error(place, format!("this option has {given}, but the rule has {heaps}; {hint}")))
}
