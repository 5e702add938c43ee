//! `grundy list`.

use super::destination::Output;
use super::{Program, arguments};
use crate::error::{Error, Result};
use crate::words::counted;
use crate::{Format, Listed, Quantity};

/// The condition where none is given.
const P_POSITIONS: &str = "outcome == P";

pub fn run(program: &Program, arguments: &arguments::List) -> Result<()> {
    let arguments::List { axes, condition, of, first, by, file, .. } = arguments;
    let selection = program
        .selection(axes, Some(&condition.clone().map_or_else(|| P_POSITIONS.parse(), Ok)?))?;
    let format = file.format(program.shared.json)?;
    let style = file.style(format)?.cumulative(arguments.cumulative);
    if format == Format::Npy || file.order.is_some() {
        return Err(Error::bad_input("npy and --order are for a table, not for a list"));
    }
    let solver = &program.solver;
    let mut output = Output::open(program, file.output.as_deref())?;
    let skipped = if arguments.count {
        output.lend(|out| solver.write_count(&selection, by.clone(), style, out))?.skipped
    } else {
        let listed =
            output.lend(|out| solver.write_list(&selection, of.clone(), *first, style, out))?;
        listed.remarks.iter().for_each(|remark| program.remark(remark));
        if format != Format::Json {
            remark_if_short(program, &listed, *first);
        }
        listed.skipped
    };
    output.commit()?;
    if condition.is_none() && by.as_ref().is_some_and(Quantity::depends_on_play) {
        program.remark("only the P-positions were counted; `--where 1` counts all positions");
    }
    if skipped > 0 {
        program.remark(&format!(
            "skipped {}, where a formula asks about a negative heap",
            counted(skipped, "position")
        ));
    }
    Ok(())
}

fn remark_if_short(program: &Program, listed: &Listed, first: Option<u64>) {
    match (listed.count, first) {
        (_, Some(0)) => {}
        (0, _) => program.remark("no position meets the condition"),
        (count, Some(first)) if count < first => {
            program.remark(&format!("the ranges end after {}", counted(count, "position")))
        }
        _ => {}
    }
}
