//! `grundy play`: a game against the program, a line at a time.

use std::io::{self, BufRead, IsTerminal};

use grundy_base::budget::Budget;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::order::Ordered;
use grundy_games::game::{Game, Position};
use grundy_games::syntax::{TextReader, without_comment};
use grundy_queries::Batch;
use grundy_queries::play::{Choice, Target};
use grundy_queries::query::Member;

use super::positions::with_its_move;
use super::{Program, arguments, standard_input};

const MOST_MOVES_SHOWN: usize = 20;
/// Beside a large heap there are too many moves to look through for a name.
const MOST_MOVES_NAMED: usize = 100_000;
const HELP: &str = "Type the position after your move, or `hint`, `moves` or `quit`.";

pub fn run(program: &Program, member: &Member, arguments: &arguments::Play) -> Result<()> {
    // What has been found for one move serves the next.
    program.solver.batch(|batch| play(program, batch, member, arguments))
}

fn play(
    program: &Program,
    batch: &mut Batch,
    member: &Member,
    arguments: &arguments::Play,
) -> Result<()> {
    if program.shared.json {
        return Err(Error::bad_input("`play` has no JSON; `moves` gives the winning moves"));
    }
    let game = &member.game;
    let mut position = member.position(&arguments.position)?;
    if !member.numbers.is_empty() {
        say(program, &format!("The game is {game}."))?;
    }
    let solver = &program.solver;
    // A game that the program cannot play is refused before it starts.
    batch.moves(game, &position, Target::WINNING)?;
    say(
        program,
        &format!(
            "The last player to move {}. {HELP}",
            if program.shared.misere { "loses" } else { "wins" }
        ),
    )?;
    let first_option = solver.moves(game, &position, Target::Any)?.next().transpose()?;
    if let Some(name) = first_option.and_then(|option| option.last_move()) {
        say(program, &format!("On a board, the name of a move will do, such as `{name}`."))?;
    }
    let budget = Budget::new(program.shared.memory);
    let mut input = standard_input(&budget);
    for is_yours in [!arguments.second, arguments.second].into_iter().cycle() {
        if solver.moves(game, &position, Target::Any)?.next().is_none() {
            let stuck = if is_yours { "You have" } else { "I have" };
            let winner = if is_yours == program.shared.misere { "You win" } else { "I win" };
            return say(program, &format!("{stuck} no move at {position}. {winner}."));
        }
        let next = if is_yours {
            your_move(program, batch, game, &position, &mut input)?
        } else {
            my_move(program, batch, game, &position)?
        };
        let Some(next) = next else { break };
        position = next;
    }
    say(program, &format!("The game stops at {position}."))
}

fn say(program: &Program, line: &str) -> Result<()> {
    program.print(|out| writeln!(out, "{line}"))
}

fn described(option: &Position) -> String {
    option.last_move().map_or_else(|| option.to_string(), |name| format!("{option} (by {name})"))
}

fn my_move(
    program: &Program,
    batch: &mut Batch,
    game: &Game,
    position: &Position,
) -> Result<Option<Position>> {
    let Some(choice) = batch.best_move(game, position)? else { return Ok(None) };
    if matches!(choice, Choice::Stalling(_)) {
        program.remark("the position is too large to find the longest defence");
    }
    let option = choice.into_option();
    say(program, &format!("I move to {}.", described(&option)))?;
    Ok(Some(option))
}

/// None at `quit`, or at the end of the input.
fn your_move(
    program: &Program,
    batch: &mut Batch,
    game: &Game,
    position: &Position,
    input: &mut TextReader<impl BufRead>,
) -> Result<Option<Position>> {
    say(program, &format!("Your move from {position}."))?;
    loop {
        if io::stdin().is_terminal() {
            program.print(|out| write!(out, "> "))?;
        }
        let line = match input.next_line() {
            Ok(Some((_, line))) => line,
            Ok(None) => return Ok(None),
            Err(error) if error.kind() == ErrorKind::BadInput => {
                say(program, "Illegal move: this is not UTF-8 text.")?;
                continue;
            }
            Err(error) => return Err(error),
        };
        let reply = match without_comment(line).trim().to_lowercase().as_str() {
            "quit" | "exit" => return Ok(None),
            "help" | "?" => HELP.to_string(),
            "hint" => match batch.best_move(game, position)? {
                Some(Choice::Winning(option)) => {
                    format!("You win by moving to {}.", described(&option))
                }
                Some(Choice::Drawing(option)) => {
                    format!("You hold the draw by moving to {}.", described(&option))
                }
                Some(Choice::Longest(option)) => {
                    format!("Every move loses, and {} holds out longest.", described(&option))
                }
                _ => "Every move loses.".to_string(),
            },
            "moves" => {
                let options =
                    program.solver.moves(game, position, Target::Any)?.take(MOST_MOVES_SHOWN + 1);
                let mut options = options
                    .map(|option| Ok(with_its_move(&option?)))
                    .collect::<Result<Vec<_>>>()?;
                options.iter_mut().skip(MOST_MOVES_SHOWN).for_each(|last| *last = "…".into());
                options.join("\n")
            }
            _ => match proposal(program, game, position, line) {
                Ok(Proposal::Blank) => continue,
                Ok(Proposal::Legal(option)) => return Ok(Some(option)),
                Ok(Proposal::Illegal(objection)) => format!("Illegal move: {objection}."),
                Err(error)
                    if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) =>
                {
                    format!("Illegal move: {}", error.for_program())
                }
                Err(error) => return Err(error),
            },
        };
        say(program, &reply)?;
    }
}

/// What a line that is no command comes to.
enum Proposal {
    Blank,
    Legal(Position),
    /// With the reason.
    Illegal(String),
}

/// The two ends of an edge may be typed in either order, and so may several edges.
fn is_same_move(name: &str, typed: &str) -> bool {
    let edges = |text: &str| {
        let ends = |edge: &str| edge.split('-').map(str::to_string).ordered().collect::<Vec<_>>();
        text.split_whitespace().map(ends).ordered().collect::<Vec<_>>()
    };
    edges(name) == edges(typed)
}

fn proposal(program: &Program, game: &Game, from: &Position, line: &str) -> Result<Proposal> {
    if game.has_boards() {
        let mut named = Vec::new();
        for option in program.solver.moves(game, from, Target::Any)?.take(MOST_MOVES_NAMED) {
            named.extend(
                Some(option?).filter(|option| {
                    option.last_move().is_some_and(|name| is_same_move(&name, line))
                }),
            );
        }
        match named.len() {
            0 => {}
            1 => return Ok(Proposal::Legal(named.remove(0))),
            _ => {
                return Ok(Proposal::Illegal(
                    "several moves have that name, so type the position".into(),
                ));
            }
        }
    }
    let Some(to) = game.position_of_line(line)? else { return Ok(Proposal::Blank) };
    Ok(program.solver.objection(game, from, &to)?.map_or(Proposal::Legal(to), Proposal::Illegal))
}
