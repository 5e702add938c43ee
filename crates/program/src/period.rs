//! `grundy period`.

use std::io::Write;

use grundy_base::error::Result;
use grundy_base::json::{self, Raw, RestsOn};
use grundy_base::words::{counted, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Position};
use grundy_output::Format;
use grundy_planner::Period;
use grundy_queries::query::{Member, PeriodCheck, PeriodVector, Periodicity};
use grundy_solver::Solver;
use serde::Serialize;

use super::destination::Output;
use super::family::{JsonLabel, differ_in_game, numbers_as_text};
use super::solve::CertificateFile;
use super::{Program, arguments};

/// A period or a vector, as it is printed.
#[derive(Serialize)]
struct Row {
    #[serde(skip)]
    position: Position,
    #[serde(skip)]
    is_found: bool,
    #[serde(skip)]
    sentence: String,
    #[serde(flatten)]
    numbers: Numbers,
    proved: bool,
    #[serde(flatten)]
    rests_on: RestsOn,
    reason: String,
    searched: u64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Numbers {
    Period { preperiod: Option<Raw>, period: Option<Raw>, saltus: Option<Raw> },
    Vector { vector: Option<[u64; 2]>, preperiod: Option<u64> },
}

/// A row of a survey has its position, and that of a family its label too.
#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    label: Option<JsonLabel<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Raw>,
    game: String,
    #[serde(flatten)]
    row: &'a Row,
}

/// Says whether every row has a period.
pub fn run(program: &Program, members: &[Member], arguments: &arguments::Period) -> Result<bool> {
    let quantity = program.definitions.borrow().quantity(&arguments.of)?;
    if let Some(claim) = &arguments.claim {
        return check(program, members, arguments, quantity, claim);
    }
    let format = arguments.file.format(program.shared.json)?;
    let style = arguments.file.style(format)?;
    // All the members go into one file, whatever its name.
    let mut output =
        Output::open(program, &members[0].game.clone().into(), arguments.file.output.as_deref())?;
    CertificateFile::open(program, &members[0], &arguments.certificate)?;
    let are_all_found = if [Format::Text, Format::Json].contains(&format) {
        write_rows(program, members, arguments, &quantity, format, &mut output)?
    } else {
        let listed = output.lend(|out| {
            program.solver.write_periods(members, &arguments.axes, quantity.clone(), style, out)
        })?;
        listed.remarks.iter().for_each(|remark| program.remark(remark));
        listed.skipped == 0
    };
    output.commit()?;
    for member in members.iter().filter(|_| arguments.certificate.certificate.is_some()) {
        let axes = member.axes(&arguments.axes)?;
        let text =
            program.solver.certify_periods(&member.game, &axes, member.quantity(&quantity))?;
        CertificateFile::open(program, member, &arguments.certificate)?.write(
            program,
            text.is_some(),
            text,
        )?;
    }
    Ok(are_all_found)
}

#[derive(Serialize)]
struct JsonOfCheck {
    holds: bool,
    checked: u64,
    failed: u64,
    unproved: u64,
    skipped: u64,
    counterexample: Option<Raw>,
}

/// Says whether the claim holds in every row.
fn check(
    program: &Program,
    members: &[Member],
    arguments: &arguments::Period,
    quantity: Quantity,
    claim: &str,
) -> Result<bool> {
    let claim = program.definitions.borrow().formula(claim)?;
    let check = program.solver.check_periods(members, &arguments.axes, quantity, &claim)?;
    let holds = check.holds();
    let PeriodCheck { checked, failed, unproved, skipped, counterexample, .. } = check;
    let counterexample = counterexample.map(|(member, row)| (member, Row::from(row)));
    if program.shared.json {
        let counterexample = counterexample.map(|(member, row)| Raw(as_json(&member, &row, true)));
        let json = JsonOfCheck { holds, checked, failed, unproved, skipped, counterexample };
        return program.print(|out| writeln!(out, "{}", json::text(&json))).map(|()| holds);
    }
    let rows = counted(checked, "row");
    let mut lines = vec![match counterexample {
        Some((member, row)) => {
            let axes = member.axes(&arguments.axes)?;
            let has_ranges = member.numbers.is_empty()
                || axes.iter().any(|axis| !axis.is_fixed() && !axis.is_open());
            let label =
                label(&member, differ_in_game(members), &row, if has_ranges { &axes } else { &[] });
            format!("fails on {failed} of {rows}; the first is {label}: {}", row.sentence)
        }
        None if checked == 0 => "no row could be tried".into(),
        None => format!("holds on {rows}"),
    }];
    lines.extend((unproved > 0).then(|| format!("in {unproved} of them no period is proved")));
    lines.extend((skipped > 0).then(|| {
        format!(
            "skipped {}, where no period was found or a formula asks about a negative heap",
            counted(skipped, "row")
        )
    }));
    program.print(|out| writeln!(out, "{}", lines.join("\n"))).map(|()| holds)
}

fn write_rows(
    program: &Program,
    members: &[Member],
    arguments: &arguments::Period,
    quantity: &Quantity,
    format: Format,
    output: &mut Output,
) -> Result<bool> {
    let axes = members[0].axes(&arguments.axes)?;
    let has_ranges = axes.iter().any(|axis| !axis.is_fixed() && !axis.is_open());
    let is_survey = has_ranges || !members[0].numbers.is_empty();
    let are_named_by_game = differ_in_game(members);

    let mut are_all_found = true;
    let mut before_row = r#"{"rows":["#;
    let mut write_row = |out: &mut dyn Write, member: &Member, row: &Row| {
        are_all_found &= row.is_found;
        match (format == Format::Json, is_survey) {
            (true, false) => writeln!(out, "{}", as_json(member, row, false)),
            (true, true) => {
                let before = std::mem::replace(&mut before_row, ",\n");
                write!(out, "{before}{}", as_json(member, row, true))
            }
            (false, _) => {
                if is_survey {
                    write!(
                        out,
                        "{}: ",
                        label(member, are_named_by_game, row, if has_ranges { &axes } else { &[] })
                    )?;
                }
                write!(out, "{}", row.sentence)?;
                if program.shared.explain {
                    writeln!(out, ": {}", row.reason)
                } else {
                    writeln!(out)
                }
            }
        }
    };
    let ask = |solver: &Solver, member: &Member| {
        let quantity = member.quantity(quantity);
        let axes = member.axes(&arguments.axes)?;
        if axes.iter().filter(|axis| axis.is_open()).count() == 2 {
            return Ok(vec![solver.period_vector(&member.game, &axes, quantity)?.into()]);
        }
        Ok(solver.periods(&member.game, &axes, quantity)?.into_iter().map(Row::from).collect())
    };
    program.solver.survey(members, ask, |member, rows| {
        let rows = rows.map_err(|error| Member::named_in(&member.numbers, error))?;
        output.print(|out| rows.iter().try_for_each(|row| write_row(out, member, row)))
    })?;
    if format == Format::Json && is_survey {
        output.print(|out| writeln!(out, "]}}"))?;
    }
    Ok(are_all_found)
}

/// What tells a row from the others: its game or its numbers if it is of a family, and its heap on each of these axes.
fn label(member: &Member, is_named_by_game: bool, row: &Row, axes: &[Axis]) -> String {
    let name = || if is_named_by_game { member.game.to_string() } else { numbers_as_text(member) };
    let game = (!member.numbers.is_empty()).then(name);
    let heaps = row.position.heaps().iter().zip(axes);
    let heaps = heaps
        .map(|(heap, axis)| if axis.is_open() { format!("{heap}..") } else { heap.to_string() });
    joined(game.into_iter().chain(heaps), " ")
}

fn as_json(member: &Member, row: &Row, is_of_survey: bool) -> String {
    json::text(&Json {
        label: (!member.numbers.is_empty()).then(|| JsonLabel::without_game(member)),
        position: is_of_survey.then(|| Raw(row.position.json())),
        game: member.game.to_string(),
        row,
    })
}

impl From<Periodicity> for Row {
    fn from(row: Periodicity) -> Self {
        let Periodicity { position, found, proved, rests_on, reason, searched, .. } = row;
        let standing = match &rests_on[..] {
            _ if proved => "proved".into(),
            [_, ..] if searched == 0 => format!("if {} holds", joined(&rests_on, " and ")),
            _ => format!("observed in {searched} terms"),
        };
        let sentence = match &found {
            Some(Period { preperiod, period, saltus, .. }) => {
                format!("period {period}, saltus {saltus}, from {preperiod} on ({standing})")
            }
            None => format!("no period found in {searched} terms"),
        };
        let number = |of: fn(&Period) -> String| found.as_ref().map(of).map(Raw);
        let numbers = Numbers::Period {
            preperiod: number(|found| found.preperiod.to_string()),
            period: number(|found| found.period.to_string()),
            saltus: number(|found| found.saltus.to_string()),
        };
        Self {
            position,
            is_found: found.is_some(),
            sentence,
            numbers,
            proved,
            rests_on: RestsOn { rests_on },
            reason,
            searched,
        }
    }
}

impl From<PeriodVector> for Row {
    fn from(found: PeriodVector) -> Self {
        let PeriodVector { position, vector, preperiod, proved, reason, searched, .. } = found;
        let square = format!("a square of side {searched}");
        let standing = if proved { "proved".into() } else { format!("observed in {square}") };
        let sentence = match vector.zip(preperiod) {
            Some(([p, q], preperiod)) => {
                format!("vector ({p}, {q}), from {preperiod} on ({standing})")
            }
            None => format!("no vector found in {square}"),
        };
        let numbers = Numbers::Vector { vector, preperiod };
        Self {
            position,
            is_found: vector.is_some(),
            sentence,
            numbers,
            proved,
            rests_on: RestsOn::default(),
            reason,
            searched,
        }
    }
}
