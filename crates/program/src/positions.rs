//! The commands that take a position, from their arguments or from each line of standard input.

use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::json::{self, Raw, RestsOn};
use grundy_base::value::{Value, ValueFields};
use grundy_base::words::{counted, joined, outcome_letter};
use grundy_games::expression::Quantity;
use grundy_games::game::{Game, Position};
use grundy_planner::Answer;
use grundy_queries::play::Target;
use grundy_queries::query::Member;
use grundy_theory::Step;
use serde::Serialize;

use super::{Program, arguments, standard_input, symbols};

/// A terminal shows no more moves than this unasked. A program that reads them gets them all.
const MOST_MOVES_ON_TERMINAL: usize = 1000;
/// The JSON of moves waits for the value as long as they took, and so much longer.
const SECONDS_FOR_VALUE: f64 = 1.0;

/// Calls `answer` on each position, with those that are known to come from this one on, if they are news.
pub fn for_each(
    program: &Program,
    member: &Member,
    arguments: &arguments::Positions,
    mut answer: impl FnMut(&Game, &Position, &[Position]) -> Result<()>,
) -> Result<()> {
    let game = &member.game;
    if !arguments.are_on_standard_input() {
        let position = member.position(&arguments.position)?;
        return answer(game, &position, &[]);
    }
    let budget = Budget::new(program.shared.memory);
    game.for_each_position(&mut standard_input(&budget), |position, coming| {
        answer(game, position, coming)
    })
}

#[derive(Serialize)]
struct JsonStep<'a> {
    name: &'a str,
    text: &'a str,
    recalled: bool,
}

/// The fields of an answer in JSON, with the steps before them if those were asked for.
#[derive(Serialize)]
struct Json<'a, Fields> {
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<JsonStep<'a>>>,
    #[serde(flatten)]
    fields: Fields,
    #[serde(flatten)]
    premises: RestsOn,
}

impl<'a, Fields> Json<'a, Fields> {
    fn new(program: &Program, steps: &'a [Step], fields: Fields, premises: RestsOn) -> Self {
        let step = |Step { name, text, recalled, .. }: &'a Step| JsonStep {
            name,
            text,
            recalled: *recalled,
        };
        let steps = program.shared.explain.then(|| steps.iter().map(step).collect());
        Self { steps, fields, premises }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Columns {
    One {
        #[serde(flatten)]
        value: ValueFields,
        method: &'static str,
    },
    Several {
        value: Vec<Raw>,
        method: Vec<&'static str>,
    },
}

impl Columns {
    fn of(answers: &[Answer<Value>]) -> Self {
        match answers {
            [Answer { value, method, .. }] => Self::One { value: value.json_fields(), method },
            _ => Self::Several {
                value: answers.iter().map(|answer| Raw(answer.value.json())).collect(),
                method: answers.iter().map(|answer| answer.method).collect(),
            },
        }
    }
}

#[derive(Serialize)]
struct AfterMoves {
    /// Only moves on a board have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<Option<String>>>,
    complete: bool,
}

/// There are steps only with `--explain`.
fn write_steps(out: &mut dyn Write, steps: &[Step]) -> io::Result<()> {
    steps.iter().try_for_each(|step| writeln!(out, "{step}"))?;
    if steps.iter().any(|step| step.recalled) {
        writeln!(
            out,
            "† this statement is published and has been checked, but is not proved here"
        )?;
    }
    Ok(())
}

/// Writes items until one fails: each on a line, or parted by commas. Gives how many, or the failure.
fn write_items(
    out: &mut dyn Write,
    items: impl Iterator<Item = Result<String>>,
    json: bool,
) -> io::Result<Result<u64>> {
    let mut count = 0;
    for item in items {
        match item {
            Ok(item) if json => write!(out, "{}{item}", if count > 0 { "," } else { "" })?,
            Ok(item) => writeln!(out, "{item}")?,
            Err(error) => return Ok(Err(error)),
        }
        count += 1;
    }
    Ok(Ok(count))
}

/// An option, after the cells, the vertex or the edges of its move if that was on a board.
pub fn with_its_move(option: &Position) -> String {
    option.last_move().map_or_else(|| option.to_string(), |name| format!("{name}: {option}"))
}

pub fn value(program: &Program, member: &Member, arguments: &arguments::Value) -> Result<()> {
    let solver = program.solver.clone().explain(program.shared.explain);
    let json = program.shared.json;
    let quantity = program.quantity(member, &arguments.of)?;
    if let Some(symbol) = quantity.symbol(&member.game, &[]) {
        return symbols::run(program, member, arguments, symbol);
    }
    let columns = quantity.columns();
    solver.batch(|batch| {
        for_each(program, member, &arguments.positions, |game, position, coming| {
            batch.expect(game, coming, &columns)?;
            let answers = columns
                .iter()
                .map(|quantity| batch.evaluate_with_draws(game, position, quantity.clone()));
            let answers: Vec<_> = answers.collect::<Result<_>>()?;
            let steps: Vec<_> = answers.iter().flat_map(|answer| answer.steps.clone()).collect();
            let shown = |(quantity, answer): (&Quantity, &Answer<Value>)| match &answer.value {
                Value::Finite(outcome) if *quantity == Quantity::Outcome => {
                    outcome_letter(outcome).to_string()
                }
                value => value.to_string(),
            };
            let premises = program.own_up_to_premises();
            program.print(|out| {
                if json {
                    let answer = Json::new(program, &steps, Columns::of(&answers), premises);
                    return writeln!(out, "{}", json::text(&answer));
                }
                write_steps(out, &steps)?;
                writeln!(out, "{}", joined(columns.iter().zip(&answers).map(shown), " "))
            })
        })
    })
}

pub fn moves(program: &Program, member: &Member, arguments: &arguments::Moves) -> Result<()> {
    let solver = program.solver.clone().explain(program.shared.explain);
    let json = program.shared.json;
    let several = arguments.positions.are_on_standard_input();
    let first = arguments.first.or(io::stdout().is_terminal().then_some(MOST_MOVES_ON_TERMINAL));
    solver.batch(|batch| {
        for_each(program, member, &arguments.positions, |game, position, _| {
            let start = Instant::now();
            let mut moves = batch.moves(game, position, arguments.to.clone())?;
            // Only a user who has asked for them all gets a list that may never end.
            let most = match first {
                Some(first) => first,
                None => solver.count_moves(&moves)? as usize,
            };
            // The winning moves may be known long before the value.
            let patience = if program.shared.force {
                f64::INFINITY
            } else {
                SECONDS_FOR_VALUE + start.elapsed().as_secs_f64()
            };
            let value =
                json.then(|| batch.value_within(game, position, patience)).transpose()?.flatten();
            let value = value.map(|value| value.json_fields()).unwrap_or_default();
            let premises = program.own_up_to_premises();
            let (listed, complete) = program.print(|out| {
                if json {
                    let answer = Json::new(program, moves.steps(), value, premises);
                    write!(out, "{}[", json::opening(&answer, "moves"))?;
                } else {
                    write_steps(out, moves.steps())?;
                }
                let mut names = Vec::new();
                let mut spell = |option: Position| {
                    names.extend(json.then(|| option.last_move()));
                    if json { option.json() } else { with_its_move(&option) }
                };
                let options = moves.by_ref().take(most).map(|option| option.map(&mut spell));
                let listed = write_items(out, options, json)?;
                let complete = listed.is_ok() && moves.next().is_none();
                if json {
                    let names = names.iter().any(Option::is_some).then_some(names);
                    writeln!(out, "]{}", json::closing(&AfterMoves { names, complete }))?;
                } else if several {
                    writeln!(out)?;
                }
                Ok((listed, complete))
            })?;
            let listed = listed?;
            if program.shared.draws && !json && listed > 0 && arguments.to == Target::WINNING {
                let outcome = batch.evaluate(game, position, Quantity::Outcome);
                if outcome.is_ok_and(|answer| outcome_letter(&answer.value) == "D") {
                    program.remark("there is no winning move: these hold the draw");
                }
            }
            match &arguments.to {
                _ if json => {}
                _ if !complete => program.remark(&format!(
                    "there are more than {}; --first all lists them",
                    counted(listed, "move")
                )),
                _ if listed > 0 => {}
                winning if *winning == Target::WINNING && program.shared.misere => {
                    program.remark("there is no winning move")
                }
                winning if *winning == Target::WINNING => {
                    program.remark("there is no winning move: this is a P-position")
                }
                Target::Value(value) => {
                    program.remark(&format!("there is no move to value {value}"))
                }
                _ => program.remark("there is no move"),
            }
            Ok(())
        })
    })
}

pub fn gaps(program: &Program, member: &Member, arguments: &arguments::Gaps) -> Result<()> {
    let json = program.shared.json;
    let several = arguments.positions.are_on_standard_input();
    for_each(program, member, &arguments.positions, |game, position, _| {
        let mut gaps = program.solver.gaps(game, position)?;
        // Finding the last finds them all, so a refusal comes before anything is printed.
        gaps.get(&arguments.from)?;
        gaps.get(&(&arguments.from + arguments.first.saturating_sub(1)))?;
        let listed =
            (0..arguments.first).map(|i| Ok(gaps.get(&(&arguments.from + i))?.to_string()));
        let premises = program.own_up_to_premises();
        let listed = program.print(|out| {
            write!(out, "{}", if json { r#"{"gaps":["# } else { "" })?;
            let listed = write_items(out, listed, json)?;
            if json {
                writeln!(out, "]{}", json::closing(&premises))?;
            } else if several {
                writeln!(out)?;
            }
            Ok(listed)
        })?;
        listed.map(drop)
    })
}
