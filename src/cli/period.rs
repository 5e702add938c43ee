//! `grundy period`.

use serde_json::Value;

use super::survey::{self, Member};
use super::{Program, arguments, json_position};
use crate::error::Result;
use crate::game::Extent;
use crate::words::joined;
use crate::{Period, Periodicity, Solver};

/// Says whether every row has a period.
pub fn run(program: &Program, arguments: &arguments::Period) -> Result<bool> {
    let members = survey::members(program, &arguments.game, &arguments.families)?;
    let axes = members[0].game.axes(&arguments.axes)?;
    let has_ranges = axes
        .iter()
        .any(|axis| matches!(axis.extent, Extent::Length(_) | Extent::Until(_) | Extent::Vertices));
    let is_survey = has_ranges || !arguments.families.is_empty();
    let periods = |solver: &Solver, member: &Member| {
        solver.periods(&member.game, &axes, arguments.of.clone())
    };
    let (mut are_found, mut before) = (true, r#"{"rows":["#);
    survey::run(program, &members, periods, |member, rows| {
        are_found &= rows.iter().all(|row| row.found.is_some());
        let title = Value::from(member.game.to_string());
        program.print(|out| {
            rows.iter().try_for_each(|row| match (program.shared.json, is_survey) {
                (true, false) => writeln!(out, "{{{}}}", fields(&title, row)),
                (true, true) => {
                    let numbers =
                        member.numbers.iter().map(|(name, number)| format!(r#""{name}":{number}"#));
                    let numbers = (!member.numbers.is_empty())
                        .then(|| format!(r#""for":{{{}}},"#, joined(numbers, ",")));
                    let (start, position) =
                        (std::mem::replace(&mut before, ",\n"), json_position(&row.position));
                    write!(
                        out,
                        r#"{start}{{{}"position":{position},{}}}"#,
                        numbers.unwrap_or_default(),
                        fields(&title, row)
                    )
                }
                (false, _) => {
                    let heaps = row.position.heaps().iter().zip(&axes).filter(|_| has_ranges).map(
                        |(heap, axis)| {
                            format!("{heap}{}", if axis.extent == Extent::Open { ".." } else { "" })
                        },
                    );
                    let game = (!member.numbers.is_empty()).then(|| member.game.to_string());
                    if is_survey {
                        write!(out, "{}: ", joined(game.into_iter().chain(heaps), " "))?;
                    }
                    let reason = arguments.explain.then(|| format!(": {}", row.reason));
                    writeln!(out, "{}{}", sentence(row), reason.unwrap_or_default())
                }
            })
        })
    })?;
    if program.shared.json && is_survey {
        program.print(|out| writeln!(out, "]}}"))?;
    }
    Ok(are_found)
}

fn sentence(row: &Periodicity) -> String {
    let Some(Period { preperiod, period, saltus }) = &row.found else {
        return format!("no period found in {} terms", row.searched);
    };
    let standing = match row.proved {
        true => "proved".to_string(),
        false => format!("observed in {} terms", row.searched),
    };
    format!("period {period}, saltus {saltus}, from {preperiod} on ({standing})")
}

fn fields(title: &Value, row: &Periodicity) -> String {
    let numbers = match &row.found {
        Some(Period { preperiod, period, saltus }) => {
            format!(r#""preperiod":{preperiod},"period":{period},"saltus":{saltus}"#)
        }
        None => r#""preperiod":null,"period":null,"saltus":null"#.to_string(),
    };
    let (proved, reason, searched) = (row.proved, Value::from(row.reason.as_str()), row.searched);
    format!(r#""game":{title},{numbers},"proved":{proved},"reason":{reason},"searched":{searched}"#)
}
