//! `grundy period`.

use serde_json::Value;

use super::{Program, arguments, json_position};
use crate::error::Result;
use crate::game::Extent;
use crate::words::joined;
use crate::{Axis, Game, Period, Periodicity};

/// Says whether every row has a period.
pub fn run(program: &Program, arguments: &arguments::Period) -> Result<bool> {
    let game: Game = arguments.game.parse()?;
    let axes = arguments.axes.iter().map(|axis| axis.parse()).collect::<Result<Vec<Axis>>>()?;
    let rows = program.solver.periods(&game, &axes, arguments.of.clone(), arguments.limit)?;
    let is_survey = axes.iter().any(|axis| matches!(axis.extent, Extent::Length(_)));
    let title = Value::from(game.to_string());
    program.print(|out| match (program.shared.json, is_survey) {
        (true, false) => writeln!(out, "{{{}}}", fields(&title, &rows[0])),
        (true, true) => {
            let object = |row: &Periodicity| {
                format!(
                    r#"{{"position":{},{}}}"#,
                    json_position(&row.position),
                    fields(&title, row)
                )
            };
            writeln!(out, r#"{{"rows":[{}]}}"#, joined(rows.iter().map(object), ",\n"))
        }
        (false, _) => rows.iter().try_for_each(|row| {
            if is_survey {
                let heaps = row.position.heaps().iter().zip(&axes).map(|(heap, axis)| {
                    format!("{heap}{}", if axis.extent == Extent::Open { ".." } else { "" })
                });
                write!(out, "{}: ", joined(heaps, " "))?;
            }
            let reason = arguments.explain.then(|| format!(": {}", row.reason));
            writeln!(out, "{}{}", sentence(row), reason.unwrap_or_default())
        }),
    })?;
    Ok(rows.iter().all(|row| row.found.is_some()))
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
