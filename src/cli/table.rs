//! `grundy table`.

use std::io::{self, Write};

use super::destination::Output;
use super::{Program, arguments};
use crate::analysis::{summarise, tabulate};
use crate::error::{Error, Result};
use crate::{Format, Summary};

pub fn run(program: &Program, arguments: &arguments::Table) -> Result<()> {
    let frame = program.selection(&arguments.axes, None)?.frame(Some(&arguments.of))?;
    let (style, session) = (arguments.file.style(program.shared.json)?, program.solver.session()?);
    match arguments.summary {
        false => style.admit(&session, &frame)?,
        true if [Format::Text, Format::Csv, Format::Json].contains(&style.format) => {}
        true => {
            return Err(Error::bad_input(format!(
                "a summary is written as text, csv or json, not as {}",
                style.format
            )));
        }
    }
    let mut output = Output::open(program, arguments.file.output.as_deref())?;
    if output.is_terminal() && style.format == Format::Npy {
        return Err(Error::bad_input(
            "npy is not for a terminal; give a file with -o, or redirect the output",
        ));
    }
    if arguments.summary {
        let summary = summarise(&session, frame)?;
        output.write(|out| write_summary(&summary, style.format, out))?;
    } else {
        // Every format takes two bytes a cell or more, but some leave cells out.
        let is_whole = !frame.is_ragged() && !style.format.is_sequence();
        output.ensure_room(if is_whole { 2.0 * frame.indices().cells() as f64 } else { 0.0 })?;
        let table = tabulate(&session, frame)?;
        if output.is_terminal() {
            program.bar.disable();
        }
        let remarks = table.remarks(style.format);
        output.lend(|out| program.solver.write(&table, style, out))?;
        remarks.iter().for_each(|remark| program.remark(remark));
    }
    output.commit()
}

fn write_summary(summary: &Summary, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let Summary { cells, sum, min, max, zeros, skipped } = summary;
    let figures: [&dyn ToString; 6] = [cells, sum, min, max, zeros, skipped];
    let count = if *skipped > 0 { 6 } else { 5 };
    let (names, figures) = (
        &["cells", "sum", "min", "max", "zeros", "skipped"][..count],
        figures.map(ToString::to_string),
    );
    let paired = |spell: fn((&&str, &String)) -> String| {
        names.iter().zip(&figures).map(spell).collect::<Vec<_>>()
    };
    match format {
        Format::Json => writeln!(
            out,
            "{{{}}}",
            paired(|(name, figure)| format!(r#""{name}":{figure}"#)).join(",")
        ),
        Format::Csv => writeln!(out, "{}\n{}", names.join(","), figures[..count].join(",")),
        _ => writeln!(out, "{}", paired(|(name, figure)| format!("{name} {figure}")).join("\n")),
    }
}
