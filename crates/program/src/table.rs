//! `grundy table`.

use std::fmt::Display;
use std::io::{self, Write};

use grundy_base::error::{Error, Result};
use grundy_base::json::{self, Named, RestsOn};
use grundy_base::words::joined;
use grundy_output::Format;
use grundy_planner::table::Summary;
use grundy_queries::query::{Member, Selection};
use num_bigint::BigUint;
use serde::Serialize;

use super::destination::Output;
use super::{Program, arguments, list};

pub fn run(program: &Program, member: &Member, arguments: &arguments::Table) -> Result<()> {
    let game = &member.game;
    let quantity = program.quantity(member, &arguments.of)?;
    let axes = member.axes(&arguments.axes.axes)?;
    let format = arguments.file.format(program.shared.json)?;
    let style = arguments.file.style(format)?;
    let solver = &program.solver;
    let open = || Output::open(program, member, arguments.file.output.as_deref());
    if arguments.summary {
        if ![Format::Text, Format::Csv, Format::Json].contains(&format) {
            return Err(Error::bad_input(format!(
                "a summary is written as text, csv or json, not as {format}"
            )));
        }
        let mut output = open()?;
        let selection = program.selection(member, &arguments.axes, arguments.condition.as_ref())?;
        let summary = solver.summary_large(&selection, quantity)?;
        let premises = program.own_up_to_premises();
        output.print(|out| write_summary(&summary, &premises, format, out))?;
        return output.commit();
    }
    if arguments.condition.is_some() {
        return Err(Error::bad_input(
            "a table takes --where only with --summary; `list` gives the positions that meet a condition",
        ));
    }
    // With several columns, with no numbers or with no fixed number of heaps, a table is the list of all its positions.
    let selection = Selection::new(game, &axes);
    if (quantity.columns().len() > 1
        || quantity.symbol(game, &axes).is_some()
        || selection.partitions().is_some())
        && format != Format::Npy
    {
        let mut output = open()?;
        let listed =
            output.lend(|out| solver.write_list(&selection, Some(quantity), None, style, out))?;
        program.remark_on_undecided(listed.undecided);
        list::remark_on(program, &listed.remarks, listed.skipped, &[Some(&arguments.of)]);
        return output.commit();
    }
    // Whatever can be refused is refused before the table is computed.
    let least_bytes = solver.least_file_size(game, &axes, quantity.clone(), style.clone())?;
    let mut output = open()?;
    if output.is_terminal() && format == Format::Npy {
        return Err(Error::bad_input(
            "npy is not for a terminal; give a file with -o, or redirect the output",
        ));
    }
    output.ensure_room(least_bytes as f64)?;
    let remarks =
        output.lend(|out| solver.write_table(game, &axes, quantity.clone(), style, out))?;
    remarks.iter().for_each(|remark| program.remark(remark));
    output.commit()
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    figures: Named<'a, &'a str, &'a dyn Display>,
    #[serde(flatten)]
    premises: &'a RestsOn,
}

fn write_summary(
    summary: &Summary<BigUint>,
    premises: &RestsOn,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Summary { cells, sum, min, max, zeros, skipped, infinite, undecided, .. } = summary;
    let mut figures: Vec<(&str, &dyn Display)> =
        vec![("cells", cells), ("sum", sum), ("min", min), ("max", max), ("zeros", zeros)];
    let [infinite, undecided] = [*infinite, *undecided].map(BigUint::from);
    for (name, count) in [("skipped", skipped), ("infinite", &infinite), ("undecided", &undecided)]
    {
        if *count > BigUint::ZERO {
            figures.push((name, count));
        }
    }
    match format {
        Format::Json => {
            writeln!(out, "{}", json::text(&Json { figures: Named(&figures), premises }))
        }
        Format::Csv => {
            let (names, figures): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
            writeln!(out, "{}\n{}", names.join(","), joined(figures, ","))
        }
        _ => figures.iter().try_for_each(|(name, figure)| writeln!(out, "{name} {figure}")),
    }
}
