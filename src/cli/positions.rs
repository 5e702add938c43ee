//! The commands that take a position, from their arguments or from each line of standard input.

use std::io::{self, BufRead};

use super::{Program, arguments};
use crate::error::{Error, Result};
use crate::words::{counted, joined};
use crate::{BigInt, Game, Position, Quantity, Target};

/// Calls `answer` on each position, and tells it whether there may be several.
fn for_each(
    arguments: &arguments::Positions,
    mut answer: impl FnMut(&Game, &Position, bool) -> Result<()>,
) -> Result<()> {
    let game: Game = arguments.game.parse()?;
    if arguments.position != ["-"] {
        let words = arguments
            .position
            .iter()
            .map(|word| word.parse::<Position>().map(|position| position.sizes()));
        let sizes = words.collect::<Result<Vec<_>>>()?.concat();
        return answer(&game, &sizes.into_iter().collect(), false);
    }
    for (index, line) in io::stdin().lock().split(b'\n').enumerate() {
        let line = line.map_err(|error| Error::io("read standard input", error))?;
        let mut answer_line = || {
            let text = str::from_utf8(&line).ok().filter(|text| !text.contains('\0'));
            let text = text.ok_or_else(|| Error::bad_input("this is not UTF-8 text"))?;
            let text =
                text.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().trim();
            if text.is_empty() { Ok(()) } else { answer(&game, &text.parse()?, true) }
        };
        answer_line()
            .map_err(|error| error.reworded(|message| format!("line {}: {message}", index + 1)))?;
    }
    Ok(())
}

pub fn value(program: &Program, arguments: &arguments::Value) -> Result<()> {
    for_each(&arguments.positions, |game, position, _| {
        let answer = program.solver.evaluate(game, position, arguments.of.clone())?;
        program.print(|out| match arguments.of {
            _ if program.shared.json => {
                writeln!(out, r#"{{"value":{},"method":"{}"}}"#, answer.value, answer.method)
            }
            Quantity::Outcome => {
                writeln!(out, "{}", if answer.value == BigInt::ZERO { "P" } else { "N" })
            }
            _ => writeln!(out, "{}", answer.value),
        })
    })
}

pub fn moves(program: &Program, arguments: &arguments::Moves) -> Result<()> {
    for_each(&arguments.positions, |game, position, several| {
        let json = program.shared.json;
        let mut moves = program.solver.moves(game, position, arguments.to.clone())?;
        let value = json.then(|| program.solver.value(game, position)).transpose()?;
        let (mut listed, mut complete, mut fault) = (0, true, Ok(()));
        program.print(|out| {
            if let Some(value) = value {
                write!(out, r#"{{"value":{value},"moves":["#)?;
            }
            for option in moves
                .by_ref()
                .take(arguments.first)
                .map_while(|option| option.map_err(|error| fault = Err(error)).ok())
            {
                match json {
                    true => write!(
                        out,
                        "{}[{}]",
                        if listed > 0 { "," } else { "" },
                        joined(option.heaps(), ",")
                    )?,
                    false => writeln!(out, "{option}")?,
                }
                listed += 1;
            }
            complete = fault.is_ok() && moves.next().is_none();
            match (json, several) {
                (true, _) => writeln!(out, r#"],"complete":{complete}}}"#),
                (false, true) => writeln!(out),
                (false, false) => Ok(()),
            }
        })?;
        fault?;
        match &arguments.to {
            _ if json => {}
            _ if !complete => program.remark(&format!(
                "there are more than {}; --first all lists them",
                counted(listed, "move")
            )),
            _ if listed > 0 => {}
            Target::Any => program.remark("there is no move"),
            winning if *winning == Target::WINNING => {
                program.remark("there is no winning move: this is a P-position")
            }
            Target::Value(value) => program.remark(&format!("there is no move to value {value}")),
        }
        Ok(())
    })
}
