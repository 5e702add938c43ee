//! `grundy period`.

use std::io::Write;

use itertools::Itertools;
use serde_json::Value;

use super::{Program, arguments};
use crate::error::Result;
use crate::words::joined;
use crate::{Axis, Member, Period, Periodicity, Solver};

/// Says whether every row has a period.
pub fn run(program: &Program, arguments: &arguments::Period) -> Result<bool> {
    let members = program.solver.family(&arguments.game, &arguments.families)?;
    let remarks = members.iter().flat_map(|member| member.game.remarks());
    remarks.unique().for_each(|remark| program.remark(remark));
    let axes = members[0].game.axes(&arguments.axes)?;
    let has_ranges = axes.iter().any(|axis| !axis.is_fixed() && !axis.is_open());
    let is_survey = has_ranges || !arguments.families.is_empty();

    let mut are_all_found = true;
    let mut before_row = r#"{"rows":["#;
    let mut write_row = |out: &mut dyn Write, member: &Member, row: &Periodicity| {
        are_all_found &= row.found.is_some();
        match (program.shared.json, is_survey) {
            (true, false) => writeln!(out, "{{{}}}", fields(member, row)),
            (true, true) => {
                let before = std::mem::replace(&mut before_row, ",\n");
                write!(out, "{before}{{{}{}}}", fields_of_survey(member, row), fields(member, row))
            }
            (false, _) => {
                if is_survey {
                    write!(out, "{}: ", label(member, row, if has_ranges { &axes } else { &[] }))?;
                }
                write!(out, "{}", sentence(row))?;
                if arguments.explain { writeln!(out, ": {}", row.reason) } else { writeln!(out) }
            }
        }
    };
    let ask = |solver: &Solver, member: &Member| {
        solver.periods(&member.game, &axes, arguments.of.clone())
    };
    program.solver.survey(&members, ask, |member, rows| {
        let rows = rows.map_err(|error| Member::named_in(&member.numbers, error))?;
        program.print(|out| rows.iter().try_for_each(|row| write_row(out, member, row)))
    })?;
    if program.shared.json && is_survey {
        program.print(|out| writeln!(out, "]}}"))?;
    }
    Ok(are_all_found)
}

/// What tells a row from the others: its game if that is one of a family, and its heap on each of these axes.
fn label(member: &Member, row: &Periodicity, axes: &[Axis]) -> String {
    let game = (!member.numbers.is_empty()).then(|| member.game.to_string());
    let heaps = row.position.heaps().iter().zip(axes);
    let heaps = heaps
        .map(|(heap, axis)| if axis.is_open() { format!("{heap}..") } else { heap.to_string() });
    joined(game.into_iter().chain(heaps), " ")
}

/// The same in JSON, with a comma after it.
fn fields_of_survey(member: &Member, row: &Periodicity) -> String {
    let position = format!(r#""position":{},"#, row.position.json());
    if member.numbers.is_empty() {
        return position;
    }
    let numbers = member.numbers.iter().map(|(name, number)| format!(r#""{name}":{number}"#));
    format!(r#""for":{{{}}},{position}"#, joined(numbers, ","))
}

fn sentence(row: &Periodicity) -> String {
    let Some(Period { preperiod, period, saltus }) = &row.found else {
        return format!("no period found in {} terms", row.searched);
    };
    let standing = if row.proved {
        "proved".to_string()
    } else {
        format!("observed in {} terms", row.searched)
    };
    format!("period {period}, saltus {saltus}, from {preperiod} on ({standing})")
}

fn fields(member: &Member, row: &Periodicity) -> String {
    let title = Value::from(member.game.to_string());
    let numbers = match &row.found {
        Some(Period { preperiod, period, saltus }) => {
            format!(r#""preperiod":{preperiod},"period":{period},"saltus":{saltus}"#)
        }
        None => r#""preperiod":null,"period":null,"saltus":null"#.to_string(),
    };
    let Periodicity { proved, searched, .. } = row;
    let reason = Value::from(row.reason.as_str());
    format!(r#""game":{title},{numbers},"proved":{proved},"reason":{reason},"searched":{searched}"#)
}
