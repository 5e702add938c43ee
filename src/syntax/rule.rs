//! Rules: `rule(HEAPS: MOVE; MOVE; …)`, where a move is an option and then `for` and `if` clauses.

use std::sync::Arc;

use super::expression::{Scope, expression};
use super::rulesets::{MOST_HEAPS, Parsed};
use super::scanner::Scanner;
use crate::error::Result;
use crate::expression::{Compiled, Expression};
use crate::game::MAX_NESTING;
use crate::game::rulesets::{Clause, Move, Rule};
use crate::words::{KEYWORDS, counted, joined};

/// Reads from after the opening parenthesis to after the closing one.
pub fn rule(scanner: &mut Scanner) -> Result<Parsed> {
    let place = scanner.place();
    let mut names = Vec::new();
    scanner.list(":", |scanner| declare(scanner, &mut names))?;
    let mut moves = vec![one_move(scanner, &names)?];
    while scanner.take(";") && !scanner.rest().starts_with(')') {
        moves.push(one_move(scanner, &names)?);
    }
    let text = joined(scanner.since(place).split_whitespace(), " ");
    if !scanner.take(")") {
        return Err(scanner.expected("`for`, `if`, `;` or `)`"));
    }
    Ok((text.clone(), Arc::new(Rule::new(text, names, moves))))
}

fn declare(scanner: &mut Scanner, names: &mut Vec<String>) -> Result<()> {
    let place = scanner.place();
    let name = scanner.take_name().ok_or_else(|| scanner.expected("a name, such as `n`"))?;
    if names
        .iter()
        .map(String::as_str)
        .chain(KEYWORDS)
        .any(|other| other.eq_ignore_ascii_case(name))
    {
        return Err(scanner.error(place, format!("the name `{name}` is already in use")));
    }
    if names.len() == MOST_HEAPS {
        return Err(scanner.too_large(place, format!("a rule may have at most {MOST_HEAPS} names")));
    }
    names.push(name.to_string());
    Ok(())
}

/// The option comes before the clauses that name its variables, so it is read twice.
fn one_move(scanner: &mut Scanner, heaps: &[String]) -> Result<Move> {
    let mut start = scanner.clone();
    let mut names = heaps.to_vec();
    option(scanner, heaps.len(), Scope::Any)?;
    let mut clauses = Vec::new();
    while let Some(clause) = clause(scanner, &mut names)? {
        if clauses.len() == MAX_NESTING {
            let message = format!("a move may have at most {MAX_NESTING} clauses");
            return Err(scanner.too_large(scanner.place(), message));
        }
        clauses.push(clause);
    }
    let (option, splits) = option(&mut start, heaps.len(), Scope::Names(&names))?;
    Ok(Move::new(heaps.len(), option, splits, clauses))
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
    let item = |scanner: &mut Scanner| expression(scanner, scope);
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

fn clause(scanner: &mut Scanner, names: &mut Vec<String>) -> Result<Option<Clause>> {
    let before = names.clone();
    let item =
        |scanner: &mut Scanner| expression(scanner, Scope::Names(&before)).map(Compiled::new);
    if scanner.take_word("if") {
        return Ok(Some(Clause::If(item(scanner)?)));
    }
    if !scanner.take_word("for") {
        return Ok(None);
    }
    declare(scanner, names)?;
    scanner.expect("in")?;
    if scanner.take("{") {
        return Ok(Some(Clause::List(scanner.list("}", item)?)));
    }
    let first = item(scanner)?;
    if !scanner.take("..") {
        return Err(scanner.expected("`..`, as in `1..n`"));
    }
    scanner.take("=");
    let last = item(scanner)?;
    let step = if scanner.take(":") {
        item(scanner)?
    } else {
        Compiled::new(Expression::Number(1.into()))
    };
    Ok(Some(Clause::Range { first, last, step }))
}
