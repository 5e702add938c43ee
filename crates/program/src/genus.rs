//! `grundy value --of genus`.

use std::collections::VecDeque;

use grundy_base::error::{ErrorKind, Result};
use grundy_queries::query::{Genus, Member};

use super::positions::for_each;
use super::{Program, arguments};

pub fn run(program: &Program, member: &Member, arguments: &arguments::Value) -> Result<()> {
    let mut ahead = VecDeque::<Genus>::new();
    for_each(program, member, &arguments.positions, |game, position, coming| {
        if ahead.is_empty() && coming.len() > 1 {
            ahead = match program.solver.genera(game, coming) {
                // One at a time, those before the fault get their answers.
                Err(error) if error.kind() != ErrorKind::Cancelled => VecDeque::new(),
                genera => genera?.into(),
            };
        }
        let genus = ahead.pop_front().map_or_else(|| program.solver.genus(game, position), Ok)?;
        program.print(|out| match program.shared.json {
            true => writeln!(out, "{}", genus.json()),
            false => writeln!(out, "{genus}"),
        })
    })
}
