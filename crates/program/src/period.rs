//! `grundy period`.

use std::io::Write;

use grundy_base::error::Result;
use grundy_base::words::{field_of_premises, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Position};
use grundy_output::Format;
use grundy_planner::Period;
use grundy_queries::query::{Member, PeriodVector, Periodicity};
use grundy_solver::Solver;
use serde_json::Value;

use super::destination::Output;
use super::family::{differ_in_game, numbers_as_json, numbers_as_text};
use super::{Program, arguments};

/// A period or a vector, as it is printed.
struct Row {
    position: Position,
    is_found: bool,
    sentence: String,
    /// The JSON fields that are particular to it.
    numbers: String,
    proved: bool,
    rests_on: Vec<&'static str>,
    reason: String,
    searched: u64,
}

/// Says whether every row has a period.
pub fn run(program: &Program, members: &[Member], arguments: &arguments::Period) -> Result<bool> {
    let quantity = program.definitions.borrow().quantity(&arguments.of)?;
    let format = arguments.file.format(program.shared.json)?;
    let style = arguments.file.style(format)?;
    // All the members go into one file, whatever its name.
    let mut output =
        Output::open(program, &members[0].game.clone().into(), arguments.file.output.as_deref())?;
    let are_all_found = if [Format::Text, Format::Json].contains(&format) {
        write_rows(program, members, arguments, &quantity, format, &mut output)?
    } else {
        let listed = output.lend(|out| {
            program.solver.write_periods(members, &arguments.axes, quantity, style, out)
        })?;
        listed.remarks.iter().for_each(|remark| program.remark(remark));
        listed.skipped == 0
    };
    output.commit().map(|()| are_all_found)
}

fn write_rows(
    program: &Program,
    members: &[Member],
    arguments: &arguments::Period,
    quantity: &Quantity,
    format: Format,
    output: &mut Output,
) -> Result<bool> {
    let axes = members[0].axes(&arguments.axes)?;
    let has_ranges = axes.iter().any(|axis| !axis.is_fixed() && !axis.is_open());
    let is_survey = has_ranges || !members[0].numbers.is_empty();
    let are_named_by_game = differ_in_game(members);

    let mut are_all_found = true;
    let mut before_row = r#"{"rows":["#;
    let mut write_row = |out: &mut dyn Write, member: &Member, row: &Row| {
        are_all_found &= row.is_found;
        match (format == Format::Json, is_survey) {
            (true, false) => writeln!(out, "{{{}}}", fields(member, row)),
            (true, true) => {
                let before = std::mem::replace(&mut before_row, ",\n");
                write!(out, "{before}{{{}{}}}", fields_of_survey(member, row), fields(member, row))
            }
            (false, _) => {
                if is_survey {
                    write!(
                        out,
                        "{}: ",
                        label(member, are_named_by_game, row, if has_ranges { &axes } else { &[] })
                    )?;
                }
                write!(out, "{}", row.sentence)?;
                if program.shared.explain {
                    writeln!(out, ": {}", row.reason)
                } else {
                    writeln!(out)
                }
            }
        }
    };
    let ask = |solver: &Solver, member: &Member| {
        let quantity = member.quantity(quantity);
        let axes = member.axes(&arguments.axes)?;
        if axes.iter().filter(|axis| axis.is_open()).count() == 2 {
            return Ok(vec![solver.period_vector(&member.game, &axes, quantity)?.into()]);
        }
        Ok(solver.periods(&member.game, &axes, quantity)?.into_iter().map(Row::from).collect())
    };
    program.solver.survey(members, ask, |member, rows| {
        let rows = rows.map_err(|error| Member::named_in(&member.numbers, error))?;
        output.print(|out| rows.iter().try_for_each(|row| write_row(out, member, row)))
    })?;
    if format == Format::Json && is_survey {
        output.print(|out| writeln!(out, "]}}"))?;
    }
    Ok(are_all_found)
}

/// What tells a row from the others: its game or its numbers if it is of a family, and its heap on each of these axes.
fn label(member: &Member, is_named_by_game: bool, row: &Row, axes: &[Axis]) -> String {
    let name = || if is_named_by_game { member.game.to_string() } else { numbers_as_text(member) };
    let game = (!member.numbers.is_empty()).then(name);
    let heaps = row.position.heaps().iter().zip(axes);
    let heaps = heaps
        .map(|(heap, axis)| if axis.is_open() { format!("{heap}..") } else { heap.to_string() });
    joined(game.into_iter().chain(heaps), " ")
}

/// The same in JSON, with a comma after it.
fn fields_of_survey(member: &Member, row: &Row) -> String {
    let position = format!(r#""position":{},"#, row.position.json());
    if member.numbers.is_empty() {
        return position;
    }
    format!("{},{position}", numbers_as_json(member))
}

fn fields(member: &Member, row: &Row) -> String {
    let title = Value::from(member.game.to_string());
    let Row { numbers, proved, searched, .. } = row;
    let reason = Value::from(row.reason.as_str());
    let rests_on = field_of_premises(&row.rests_on);
    format!(
        r#""game":{title},{numbers},"proved":{proved}{rests_on},"reason":{reason},"searched":{searched}"#
    )
}

impl From<Periodicity> for Row {
    fn from(row: Periodicity) -> Self {
        let Periodicity { position, found, proved, rests_on, reason, searched, .. } = row;
        let standing = match &rests_on[..] {
            _ if proved => "proved".into(),
            [_, ..] if searched == 0 => format!("if {} holds", joined(&rests_on, " and ")),
            _ => format!("observed in {searched} terms"),
        };
        let (sentence, numbers) = match &found {
            Some(Period { preperiod, period, saltus, .. }) => (
                format!("period {period}, saltus {saltus}, from {preperiod} on ({standing})"),
                format!(r#""preperiod":{preperiod},"period":{period},"saltus":{saltus}"#),
            ),
            None => (
                format!("no period found in {searched} terms"),
                r#""preperiod":null,"period":null,"saltus":null"#.into(),
            ),
        };
        Self {
            position,
            is_found: found.is_some(),
            sentence,
            numbers,
            proved,
            rests_on,
            reason,
            searched,
        }
    }
}

impl From<PeriodVector> for Row {
    fn from(found: PeriodVector) -> Self {
        let PeriodVector { position, vector, preperiod, proved, reason, searched, .. } = found;
        let square = format!("a square of side {searched}");
        let standing = if proved { "proved".into() } else { format!("observed in {square}") };
        let (sentence, numbers) = match vector.zip(preperiod) {
            Some(([p, q], preperiod)) => (
                format!("vector ({p}, {q}), from {preperiod} on ({standing})"),
                format!(r#""vector":[{p},{q}],"preperiod":{preperiod}"#),
            ),
            None => {
                (format!("no vector found in {square}"), r#""vector":null,"preperiod":null"#.into())
            }
        };
        Self {
            position,
            is_found: vector.is_some(),
            sentence,
            numbers,
            proved,
            rests_on: Vec::new(),
            reason,
            searched,
        }
    }
}
