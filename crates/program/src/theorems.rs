//! `grundy theorems`.

use grundy_base::error::Result;
use grundy_base::json::{self, Raw};
use grundy_base::words::counted;
use grundy_games::game::Position;
use grundy_queries::query::Verdict;
use grundy_theory::Theorem;
use serde::Serialize;

use super::{Program, arguments, write_list_as_json};

/// Says whether every theorem that was tried holds.
pub fn run(program: &Program, arguments: &arguments::Theorems) -> Result<bool> {
    let verdicts = arguments.verify.then(|| program.solver.verify(arguments.side)).transpose()?;
    let verdict = |number: usize| verdicts.as_ref().map(|verdicts| &verdicts[number]);
    let theorems = Theorem::all().iter().enumerate();
    program.print(|out| {
        if program.shared.json {
            let items = theorems.map(|(number, theorem)| as_json(theorem, verdict(number)));
            return write_list_as_json(out, "theorems", items);
        }
        for (number, theorem) in theorems {
            let name = format!("{}{}", theorem.name(), if theorem.is_proved() { "" } else { " †" });
            match verdict(number) {
                None => writeln!(out, "{name}: {} [{}]", theorem.statement(), theorem.source())?,
                Some(verdict) => writeln!(out, "{name}: {}", sentence(verdict))?,
            }
        }
        Ok(())
    })?;
    if !program.shared.json && !arguments.verify {
        program.remark(
            "† it is not proved here. P is a power of two, and ~b = 2^bitlen(b) − 1 − b. \
            Numbered lemmas and theorems are those of Beideman, Bowen and Müyesser, arXiv:1802.08700.",
        );
    }
    Ok(verdicts.iter().flatten().all(|verdict| verdict.counterexample.is_none()))
}

fn sentence(verdict: &Verdict) -> String {
    let cases = counted(verdict.cases, "case");
    match &verdict.counterexample {
        Some(position) => format!("FAILS at {position}, of {cases}"),
        None if verdict.cases == 0 => "not tried: no case meets its hypothesis".to_string(),
        None => format!("holds in {cases}"),
    }
}

#[derive(Serialize)]
struct Json<'a> {
    name: &'a str,
    statement: &'a str,
    source: &'a str,
    proved: bool,
    #[serde(flatten)]
    tried: Option<Tried>,
}

#[derive(Serialize)]
struct Tried {
    cases: u64,
    holds: Option<bool>,
    counterexample: Option<Raw>,
}

fn as_json(theorem: &Theorem, verdict: Option<&Verdict>) -> String {
    let tried = verdict.map(|Verdict { cases, counterexample, .. }| Tried {
        cases: *cases,
        holds: (*cases > 0).then_some(counterexample.is_none()),
        counterexample: counterexample.as_ref().map(Position::json).map(Raw),
    });
    json::text(&Json {
        name: theorem.name(),
        statement: theorem.statement(),
        source: theorem.source(),
        proved: theorem.is_proved(),
        tried,
    })
}
