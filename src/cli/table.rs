//! `grundy table`.

use std::fmt::Display;
use std::io::{self, Write};

use super::destination::Output;
use super::{Program, arguments};
use crate::error::{Error, Result};
use crate::words::joined;
use crate::{Format, Summary};

pub fn run(program: &Program, arguments: &arguments::Table) -> Result<()> {
    let game = program.game(&arguments.axes.game)?;
    let axes = game.axes(&arguments.axes.axes)?;
    let format = arguments.file.format(program.shared.json)?;
    let style = arguments.file.style(format)?;
    let solver = &program.solver;
    let open = || Output::open(program, arguments.file.output.as_deref());
    if arguments.summary {
        if ![Format::Text, Format::Csv, Format::Json].contains(&format) {
            return Err(Error::bad_input(format!(
                "a summary is written as text, csv or json, not as {format}"
            )));
        }
        let mut output = open()?;
        let summary = solver.summary(&game, &axes, arguments.of.clone())?;
        output.print(|out| write_summary(&summary, format, out))?;
        return output.commit();
    }
    // Whatever can be refused is refused before the table is computed.
    let least_bytes = solver.least_file_size(&game, &axes, arguments.of.clone(), style.clone())?;
    let mut output = open()?;
    if output.is_terminal() && format == Format::Npy {
        return Err(Error::bad_input(
            "npy is not for a terminal; give a file with -o, or redirect the output",
        ));
    }
    output.ensure_room(least_bytes as f64)?;
    let table = solver.table(&game, &axes, arguments.of.clone())?;
    if output.is_terminal() {
        program.bar.disable();
    }
    output.lend(|out| solver.write(&table, style, out))?;
    table.remarks(format).iter().for_each(|remark| program.remark(remark));
    output.commit()
}

fn write_summary(summary: &Summary, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let Summary { cells, sum, min, max, zeros, skipped } = summary;
    let mut figures: Vec<(&str, &dyn Display)> =
        vec![("cells", cells), ("sum", sum), ("min", min), ("max", max), ("zeros", zeros)];
    if *skipped > 0 {
        figures.push(("skipped", skipped));
    }
    match format {
        Format::Json => {
            let fields = figures.iter().map(|(name, figure)| format!(r#""{name}":{figure}"#));
            writeln!(out, "{{{}}}", joined(fields, ","))
        }
        Format::Csv => {
            let (names, figures): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
            writeln!(out, "{}\n{}", names.join(","), joined(figures, ","))
        }
        _ => figures.iter().try_for_each(|(name, figure)| writeln!(out, "{name} {figure}")),
    }
}
