//! Rules on a list: `rule(h...: MOVE; …)`, where a move is a list and then `for` and `if` clauses.
//!
//! The text is read anew for each length of the list, whose items are then variables like any others.

use std::ops::Range;

use grundy_base::error::Result;
use grundy_base::words::joined;

use super::clauses::{clauses, place_of_clauses};
use super::expression::{Parser, Scope};
use super::operand::local_name;
use super::scanner::Scanner;
use crate::expression::{Clause, Compiled, Expression};
use crate::game::rulesets::{ListMove, ListRule, Part, Term};

/// Mistakes are sought at this length.
const TRIED_LENGTH: usize = 1;

/// Reads from after the opening parenthesis to after the closing one. None, and nothing is taken, unless it is such a rule.
pub fn list_rule(scanner: &mut Scanner) -> Result<Option<ListRule>> {
    let mut ahead = scanner.clone();
    if ahead.take_name().is_none() || !ahead.take("...") && !ahead.take("…") {
        return Ok(None);
    }
    let place = scanner.place();
    moves(scanner, TRIED_LENGTH)?;
    let text = joined(scanner.since(place).split_whitespace(), " ");
    if !scanner.take(")") {
        return Err(scanner.expected("`+`, `for`, `if`, `;` or `)`"));
    }
    Ok(Some(ListRule::new(text, |text, length| moves(&mut Scanner::new(text), length))))
}

fn moves(scanner: &mut Scanner, length: usize) -> Result<Vec<ListMove>> {
    let name = local_name(scanner)?;
    if !scanner.take("...") {
        scanner.expect("…")?;
    }
    scanner.expect(":")?;
    let parser = |scope| Parser {
        list: Some((&name, length)),
        variables: length,
        ..Parser::new(scope, &[])
    };
    let mut moves = Vec::new();
    loop {
        // The option comes before the clauses that name its variables, so it is read twice.
        let mut start = scanner.clone();
        option(&mut parser(Scope::Any), scanner)?;
        let mut parser = parser(Scope::Names(&[]));
        let clauses = compiled(&clauses(scanner, &mut parser, "a move")?);
        moves.push(ListMove { option: option(&mut parser, &mut start)?, clauses });
        if !scanner.take(";") || scanner.rest().is_empty() || scanner.rest().starts_with(')') {
            return Ok(moves);
        }
    }
}

fn compiled(clauses: &[Clause]) -> Vec<Clause<Term>> {
    clauses.iter().map(|clause| clause.map(Term::new)).collect()
}

fn option(parser: &mut Parser, scanner: &mut Scanner) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    loop {
        if parser.take_list_name(scanner) {
            parts.push(Part::Slice(parser.slice(scanner)?.map(Compiled::new)));
        } else if scanner.take_word("sorted") {
            parts.push(Part::Sorted(enclosed(parser, scanner)?));
        } else if scanner.take_word("reversed") {
            parts.push(Part::Reversed(enclosed(parser, scanner)?));
        } else if !scanner.take("[") {
            let name = parser.list.map_or("", |(name, _)| name);
            return Err(scanner
                .expected(format!("a list, such as `{name}[1:]` or `[x-1 for x in {name}]`")));
        } else if let Some(length) = place_of_clauses(scanner.rest()) {
            parts.push(built(parser, scanner, length)?);
        } else if !scanner.take("]") {
            parts.extend(
                scanner
                    .list("]", |scanner| Ok(Part::Item(Compiled::new(parser.whole(scanner)?))))?,
            );
        }
        if !scanner.take("+") {
            return Ok(parts);
        }
    }
}

fn enclosed(parser: &mut Parser, scanner: &mut Scanner) -> Result<Vec<Part>> {
    scanner.expect("(")?;
    let parts = scanner.nested(|scanner| option(parser, scanner))?;
    scanner.expect(")").map(|()| parts)
}

/// `ITEM for …]`, whose item has this length.
fn built(parser: &mut Parser, scanner: &mut Scanner, length: usize) -> Result<Part> {
    let (item, clauses, _) = parser.item_and_clauses(scanner, length, "]")?;
    let item = Compiled::new(item);
    let (values, condition) = match &clauses[..] {
        [Clause::List(values)] => (&values[..], None),
        [Clause::List(values), Clause::If(condition)] => (&values[..], Some(condition)),
        _ => (&[][..], None),
    };
    Ok(match neighbours(values) {
        Some(heaps) => {
            Part::EachHeap { item, heaps, condition: condition.cloned().map(Compiled::new) }
        }
        None => Part::Loop(item, compiled(&clauses)),
    })
}

/// If these are variables that follow each other.
fn neighbours(values: &[Expression]) -> Option<Range<usize>> {
    let &Expression::Variable(first) = values.first()? else { return None };
    let variables = first..first + values.len();
    values.iter().cloned().eq(variables.clone().map(Expression::Variable)).then_some(variables)
}
