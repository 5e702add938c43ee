//! `grundy play`: a game against the program, a line at a time.

use std::io::{self, BufRead, IsTerminal};

use super::{Program, arguments};
use crate::analysis::Choice;
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::without_comment;
use crate::{Game, Position, Target};

const HELP: &str = "Type the position after your move, or `hint`, `moves` or `quit`.";

pub fn run(program: &Program, arguments: &arguments::Play) -> Result<()> {
    if program.shared.json {
        return Err(Error::bad_input("`play` has no JSON; `moves` gives the winning moves"));
    }
    let game = program.game(&arguments.game)?;
    let (mut position, solver) = (game.position_of_words(&arguments.position)?, &program.solver);
    // A game that the program cannot play is refused before it starts.
    solver.moves(&game, &position, Target::WINNING)?;
    say(
        program,
        &format!(
            "The last player to move {}. {HELP}",
            if program.shared.misere { "loses" } else { "wins" }
        ),
    )?;
    for is_yours in [!arguments.second, arguments.second].into_iter().cycle() {
        if solver.moves(&game, &position, Target::Any)?.next().is_none() {
            let stuck = if is_yours { "You have" } else { "I have" };
            let winner = if is_yours == program.shared.misere { "You win" } else { "I win" };
            return say(program, &format!("{stuck} no move at {position}. {winner}."));
        }
        let next = if is_yours {
            your_move(program, &game, &position)?
        } else {
            my_move(program, &game, &position)?
        };
        let Some(next) = next else { break };
        position = next;
    }
    say(program, &format!("The game stops at {position}."))
}

fn say(program: &Program, line: &str) -> Result<()> {
    program.print(|out| writeln!(out, "{line}"))
}

fn my_move(program: &Program, game: &Game, position: &Position) -> Result<Option<Position>> {
    let Some(choice) = program.solver.choose(game, position)? else { return Ok(None) };
    if matches!(choice, Choice::Stalling(_)) {
        program.remark("the position is too large to find the longest defence");
    }
    let (Choice::Winning(option) | Choice::Longest(option) | Choice::Stalling(option)) = choice;
    say(program, &format!("I move to {option}."))?;
    Ok(Some(option))
}

/// None at `quit`, or at the end of the input.
fn your_move(program: &Program, game: &Game, position: &Position) -> Result<Option<Position>> {
    say(program, &format!("Your move from {position}."))?;
    loop {
        if io::stdin().is_terminal() {
            program.print(|out| write!(out, "> "))?;
        }
        let mut line = Vec::new();
        if io::stdin()
            .lock()
            .read_until(b'\n', &mut line)
            .map_err(|error| Error::io("read standard input", error))?
            == 0
        {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        let typed = without_comment(line.trim_start_matches('\u{feff}')).trim();
        let reply = match typed.to_lowercase().as_str() {
            "" => continue,
            "quit" | "exit" => return Ok(None),
            "help" | "?" => HELP.to_string(),
            "hint" => match program.solver.choose(game, position)? {
                Some(Choice::Winning(option)) => format!("You win by moving to {option}."),
                Some(Choice::Longest(option)) => {
                    format!("Every move loses, and {option} holds out longest.")
                }
                _ => "Every move loses.".to_string(),
            },
            "moves" => {
                let options = program.solver.moves(game, position, Target::Any)?.take(21);
                let mut options = options
                    .map(|own| own.map(|own| own.to_string()))
                    .collect::<Result<Vec<_>>>()?;
                options.iter_mut().skip(20).for_each(|last| *last = "…".into());
                options.join("\n")
            }
            _ => match game
                .position(typed)
                .and_then(|to| Ok((program.solver.objection(game, position, &to)?, to)))
            {
                Ok((None, option)) => return Ok(Some(option)),
                Ok((Some(objection), _)) => format!("Illegal move: {objection}."),
                Err(error)
                    if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) =>
                {
                    format!("Illegal move: {error}")
                }
                Err(error) => return Err(error),
            },
        };
        say(program, &reply)?;
    }
}
