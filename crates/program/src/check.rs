//! `grundy check`.

use grundy_base::error::Result;
use grundy_base::words::{counted, joined, outcome_letter};
use grundy_games::game::Position;
use grundy_queries::query::{Check, Member};
use num_bigint::BigInt;
use serde_json::Value;

use super::{Program, arguments};

/// Says whether the claim holds.
pub fn run(program: &Program, member: &Member, arguments: &arguments::Check) -> Result<bool> {
    let selection = program.selection(member, &arguments.axes, arguments.condition.as_ref())?;
    let check = program.solver.check(&selection, &program.formula(member, &arguments.claim)?)?;
    let Check { checked, failed, skipped, undecided, counterexample, working, .. } = &check;
    let premises = program.own_up_to_premises();
    program.print(|out| {
        if program.shared.json {
            let holds = check.holds();
            let undecided = if program.shared.draws { format!(r#""undecided":{undecided},"#) } else { String::new() };
            let position = counterexample.as_ref().map_or("null".into(), Position::json);
            let part = |(text, value): &(String, BigInt)| format!(r#"{{"text":{},"value":{value}}}"#, Value::from(text.as_str()));
            return writeln!(
                out,
                r#"{{"holds":{holds},"checked":{checked},"failed":{failed},"skipped":{skipped},{undecided}"counterexample":{position},"working":[{}]{premises}}}"#,
                joined(working.iter().map(part), ",")
            );
        }
        let positions = counted(*checked, "position");
        match counterexample {
            None => writeln!(out, "holds on {positions}")?,
            Some(position) => writeln!(out, "fails on {failed} of {positions}; the least is {position}")?,
        }
        for (text, value) in working {
            if text == "outcome" { writeln!(out, "  {text} = {}", outcome_letter(value))? } else { writeln!(out, "  {text} = {value}")? }
        }
        if *skipped > 0 {
            let cause = program.cause_of_skips(&[Some(&arguments.claim), arguments.condition.as_ref()]);
            writeln!(out, "skipped {skipped} more, where a formula {cause}")?;
        }
        if *undecided > 0 {
            writeln!(out, "left out {undecided} more, which the horizon leaves undecided")?;
        }
        Ok(())
    })?;
    Ok(check.holds())
}
