//! `grundy list`.

use grundy_base::error::{Error, Result};
use grundy_base::words::counted;
use grundy_games::expression::Quantity;
use grundy_output::{Format, Listed};
use grundy_queries::query::Member;
use num_bigint::BigUint;

use super::destination::Output;
use super::family::Labelled;
use super::{Program, arguments};

/// The condition where none is given.
const P_POSITIONS: &str = "outcome == P";

pub fn run(program: &Program, member: &Member, arguments: &arguments::List) -> Result<()> {
    let arguments::List { axes, condition, of, first, by, file, .. } = arguments;
    let selection = match program.selection(member, axes, condition.as_ref())? {
        all if condition.is_none() => all.meeting(P_POSITIONS.parse()?),
        selection => selection,
    };
    let typed = [condition, of, by].map(Option::as_ref);
    let read = |typed: &Option<String>| {
        typed.as_ref().map(|typed| program.quantity(member, typed)).transpose()
    };
    let [of, by] = [read(of)?, read(by)?];
    let format = file.format(program.shared.json)?;
    let is_numbered = program.labelled.borrow().as_ref().is_some_and(Labelled::numbers_terms);
    let style = file
        .style(if is_numbered { Format::Terms } else { format })?
        .cumulative(arguments.cumulative);
    if format == Format::Npy || file.order.is_some() {
        return Err(Error::bad_input("npy and --order are for a table, not for a list"));
    }
    let solver = &program.solver;
    let mut output = Output::open(program, member, file.output.as_deref())?;
    let skipped = if arguments.count {
        let count =
            output.lend(|out| solver.write_large_count(&selection, by.clone(), style, out))?;
        program.remark_on_undecided(count.undecided);
        count.skipped
    } else {
        let listed =
            output.lend(|out| solver.write_list(&selection, of.clone(), *first, style, out))?;
        listed.remarks.iter().for_each(|remark| program.remark(remark));
        if format != Format::Json {
            remark_if_short(program, &listed, *first);
        }
        program.remark_on_undecided(listed.undecided);
        listed.skipped.into()
    };
    output.commit()?;
    if condition.is_none() && by.as_ref().is_some_and(Quantity::depends_on_play) {
        program.remark("only the P-positions were counted; `--where 1` counts all positions");
    }
    remark_on(program, &[], skipped, &typed);
    Ok(())
}

/// `typed` has the expressions that may have skipped a position.
pub fn remark_on(
    program: &Program,
    remarks: &[String],
    skipped: impl Into<BigUint>,
    typed: &[Option<&String>],
) {
    let skipped = skipped.into();
    remarks.iter().for_each(|remark| program.remark(remark));
    if skipped > BigUint::ZERO {
        let cause = program.cause_of_skips(typed);
        let noun = if skipped == BigUint::ONE { "position" } else { "positions" };
        program.remark(&format!("skipped {skipped} {noun}, where a formula {cause}"));
    }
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
