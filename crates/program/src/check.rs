//! `grundy check`.

use grundy_base::error::Result;
use grundy_base::json::{self, Raw, RestsOn};
use grundy_base::words::{counted, is_free_name, outcome_letter};
use grundy_games::game::Position;
use grundy_queries::query::{Check, Member};
use grundy_solver::Solver;
use num_bigint::BigInt;
use serde::Serialize;

use super::solve::CertificateFile;
use super::{Program, arguments};

#[derive(Serialize)]
struct Json<'a> {
    holds: bool,
    /// Only where the positions have no end. The counts are then null, unless they are 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    proved: Option<bool>,
    checked: Option<u64>,
    failed: Option<u64>,
    skipped: Option<u64>,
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
    let certificate = CertificateFile::open(program, member, &arguments.certificate)?;
    let ask = if certificate.is_wanted() { Solver::prove } else { Solver::check };
    let check = ask(&program.solver, &selection, &program.formula(member, &arguments.claim)?)?;
    let is_counted = check.unbounded.is_none();
    let has_uncounted_skips = check.unbounded.as_ref().is_some_and(|unbounded| unbounded.has_skips);
    let Check { checked, failed, skipped, undecided, counterexample, working, .. } = &check;
    let premises = program.own_up_to_premises();
    program.print(|out| {
        if program.shared.json {
            let json = Json {
                holds: check.holds(),
                proved: (!is_counted).then_some(check.proved),
                checked: is_counted.then_some(*checked),
                failed: (is_counted || check.holds()).then_some(*failed),
                skipped: (!has_uncounted_skips).then_some(*skipped),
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
            None if check.proved => writeln!(out, "holds for every position (proved)")?,
            Some(position) if !check.is_least() => {
                writeln!(out, "fails at {position}, and perhaps at a lesser position")?
            }
            Some(position) if !is_counted => {
                writeln!(out, "fails on some positions; the least is {position}")?
            }
            None => writeln!(out, "holds on {positions}")?,
            Some(position) => {
                writeln!(out, "fails on {failed} of {positions}; the least is {position}")?
            }
        }
        for (text, value) in working {
            if is_outcome(text) {
                writeln!(out, "  {text} = {}", outcome_letter(value))?
            } else {
                writeln!(out, "  {text} = {value}")?
            }
        }
        if *skipped > 0 || has_uncounted_skips {
            let cause =
                program.cause_of_skips(&[Some(&arguments.claim), arguments.condition.as_ref()]);
            let count = if is_counted { format!("{skipped} more") } else { "those".into() };
            writeln!(out, "skipped {count}, where a formula {cause}")?;
        }
        if *undecided > 0 {
            writeln!(out, "left out {undecided} more, which the horizon leaves undecided")?;
        }
        Ok(())
    })?;
    certificate.write(program, check.proved, check.certificate.clone())?;
    Ok(check.holds())
}

/// Whether a part of a claim is one outcome, as `outcome` and `H.outcome(a - 1)` are.
fn is_outcome(part: &str) -> bool {
    let (question, heaps) = part.split_once('(').unwrap_or((part, ")"));
    let quantity = question.split_once('.').filter(|(game, _)| is_free_name(game));
    quantity.map_or(question, |(_, quantity)| quantity) == "outcome"
        && heaps.find(')') == Some(heaps.len() - 1)
}
