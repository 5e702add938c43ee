//! `grundy table`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::destination::Destination;
use super::{Program, arguments};
use crate::error::{Error, Result};
use crate::table::Frame;
use crate::{Format, Summary, words};

pub fn run(program: &Program, arguments: &arguments::Table) -> Result<()> {
    let game = program.game(&arguments.game)?;
    let axes = game.axes(&arguments.axes)?;
    let frame = Frame::new(&game, &axes, arguments.of.clone())?;
    let path = arguments.output.as_deref().filter(|path| *path != Path::new("-"));
    let format = format(arguments, program.shared.json, path)?;
    let to_terminal = path.is_none() && io::stdout().is_terminal();
    if to_terminal && format == Format::Npy {
        return Err(Error::bad_input(
            "npy is not for a terminal; give a file with -o, or redirect the output",
        ));
    }
    let session = program.solver.session()?;
    if !arguments.summary {
        format.admit(&session, &frame)?;
    }

    let failed = |error| match path {
        Some(path) => Error::io(format!("write `{}`", path.display()), error),
        None => Error::io("write to standard output", error),
    };
    let mut destination = Destination::open(path, &program.interrupt).map_err(failed)?;
    if arguments.summary {
        let summary = session.summary(frame)?;
        program.bar.clear();
        write_summary(&summary, format, destination.writer()).map_err(failed)?;
    } else {
        // Every format takes two bytes a cell or more.
        let least = 2.0 * frame.indices().cells() as f64;
        if let Some(free) =
            destination.free_space().map(|free| free as f64).filter(|&free| free < least)
        {
            let reason = format!(
                "no space left: it needs at least {}, and {} are free",
                words::bytes(least),
                words::bytes(free)
            );
            return Err(failed(io::Error::new(io::ErrorKind::StorageFull, reason)));
        }
        let table = session.table(frame)?;
        if to_terminal {
            program.bar.disable();
        }
        program
            .solver
            .write(&table, format, destination.writer())
            .map_err(|error| error.into_io().map_or_else(|other| other, failed))?;
    }
    destination.commit(&program.interrupt).map_err(failed)
}

fn format(arguments: &arguments::Table, json: bool, path: Option<&Path>) -> Result<Format> {
    let ending =
        path.and_then(Path::extension).map(|ending| ending.to_string_lossy().to_lowercase());
    let format = match (arguments.format, ending.as_deref()) {
        (Some(format), _) if json && format != Format::Json => {
            return Err(Error::bad_input("--json and --format ask for different formats"));
        }
        (Some(format), _) => format,
        (None, _) if json => Format::Json,
        (None, None | Some("txt")) => Format::Text,
        (None, Some(ending)) => ending.parse().map_err(|error: Error| {
            error.reworded(|cause| {
                format!("the file's ending gives no format, so add --format: {cause}")
            })
        })?,
    };
    if arguments.summary && format == Format::Npy {
        return Err(Error::bad_input("a summary is written as text, csv or json, not as npy"));
    }
    Ok(format)
}

fn write_summary(summary: &Summary, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let Summary { cells, sum, min, max, zeros } = summary;
    let text = match format {
        Format::Json => {
            format!(r#"{{"cells":{cells},"sum":{sum},"min":{min},"max":{max},"zeros":{zeros}}}"#)
        }
        Format::Csv => format!("cells,sum,min,max,zeros\n{cells},{sum},{min},{max},{zeros}"),
        _ => format!("cells {cells}\nsum {sum}\nmin {min}\nmax {max}\nzeros {zeros}"),
    };
    writeln!(out, "{text}")
}
