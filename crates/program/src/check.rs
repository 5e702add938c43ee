//! `grundy check`.

use grundy_base::error::Result;
use grundy_base::json::{self, Raw, RestsOn};
use grundy_base::words::{counted, outcome_letter};
use grundy_games::game::Position;
use grundy_queries::query::{Check, Member};
use num_bigint::BigInt;
use serde::Serialize;

use super::{Program, arguments};

#[derive(Serialize)]
struct Json<'a> {
    holds: bool,
    checked: u64,
    failed: u64,
    skipped: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    undecided: Option<u64>,
    counterexample: Option<Raw>,
    working: Vec<Part<'a>>,
    #[serde(flatten)]
    premises: RestsOn,
}

#[derive(Serialize)]
struct Part<'a> {
    text: &'a str,
    value: Raw<&'a BigInt>,
}

/// Says whether the claim holds.
pub fn run(program: &Program, member: &Member, arguments: &arguments::Check) -> Result<bool> {
    let selection = program.selection(member, &arguments.axes, arguments.condition.as_ref())?;
    let check = program.solver.check(&selection, &program.formula(member, &arguments.claim)?)?;
    let Check { checked, failed, skipped, undecided, counterexample, working, .. } = &check;
    let premises = program.own_up_to_premises();
    program.print(|out| {
        if program.shared.json {
            let json = Json {
                holds: check.holds(),
                checked: *checked,
                failed: *failed,
                skipped: *skipped,
                undecided: program.shared.draws.then_some(*undecided),
                counterexample: counterexample.as_ref().map(Position::json).map(Raw),
                working: working
                    .iter()
                    .map(|(text, value)| Part { text, value: Raw(value) })
                    .collect(),
                premises,
            };
            return writeln!(out, "{}", json::text(&json));
        }
        let positions = counted(*checked, "position");
        match counterexample {
            None => writeln!(out, "holds on {positions}")?,
            Some(position) => {
                writeln!(out, "fails on {failed} of {positions}; the least is {position}")?
            }
        }
        for (text, value) in working {
            if text == "outcome" {
                writeln!(out, "  {text} = {}", outcome_letter(value))?
            } else {
                writeln!(out, "  {text} = {value}")?
            }
        }
        if *skipped > 0 {
            let cause =
                program.cause_of_skips(&[Some(&arguments.claim), arguments.condition.as_ref()]);
            writeln!(out, "skipped {skipped} more, where a formula {cause}")?;
        }
        if *undecided > 0 {
            writeln!(out, "left out {undecided} more, which the horizon leaves undecided")?;
        }
        Ok(())
    })?;
    Ok(check.holds())
}
