//! `grundy value --of genus` and `--of form`.

use std::collections::VecDeque;

use grundy_base::error::{ErrorKind, Result};
use grundy_games::game::Position;
use grundy_games::syntax::Symbol;
use grundy_queries::query::{Member, Spelt, symbols};

use super::positions::for_each;
use super::{Program, arguments};

pub fn run(
    program: &Program,
    member: &Member,
    arguments: &arguments::Value,
    symbol: Symbol,
) -> Result<()> {
    let mut ahead = VecDeque::<Spelt>::new();
    for_each(program, member, &arguments.positions, |game, position, coming| {
        let ask =
            |positions: &[Position]| symbols(&program.solver.session()?, symbol, game, positions);
        if ahead.is_empty() && coming.len() > 1 {
            ahead = match ask(coming) {
                // One at a time, those before the fault get their answers.
                Err(error) if error.kind() != ErrorKind::Cancelled => VecDeque::new(),
                answers => answers?.into(),
            };
        }
        let answer = ahead.pop_front().map_or_else(
            || ask(std::slice::from_ref(position)).map(|mut answers| answers.remove(0)),
            Ok,
        )?;
        program.print(|out| match program.shared.json {
            true => writeln!(out, "{}", answer.json()),
            false => writeln!(out, "{answer}"),
        })
    })
}
