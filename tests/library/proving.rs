//! Claims on open axes, and certificates that have been tampered with.

use std::path::Path;

use fastrand::Rng;
use grundy::{Check, Error, ErrorKind, Quantity, Selection, Solver};
use grundy_plain::automata::read_plainly;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::solving::{FIBONACCI_NIM, MARK};
use crate::{axes, axes_of, cells, game, position, positions};

fn check(text: &str, ranges: &str, claim: &str) -> Result<Check, Error> {
    Solver::new().check(&Selection::new(&game(text), &axes(ranges)), &claim.parse()?)
}

#[test]
fn theorems_are_proved_and_their_certificates_stand() {
    let theorems = [
        ("nim", "0.. 0.. 0.. 0..", "outcome == P <=> a xor b xor c xor d == 0"),
        ("nim", "0.. 0..", "value == (a | b) - (a & b)"),
        ("aux", "0.. 0.. 0..", "value == 0 <=> a == 0 and b == c"),
        ("circular(4,2)", "0.. 0.. 0.. 0..", "outcome == P <=> a == c and b == d"),
        ("wythoff", "0.. 0..", "outcome == outcome(b, a)"),
        ("wythoff", "0.. 0..", "any(outcome(a, k) == P for k in 0..2*a)"),
        ("wythoff", "1.. a..", "outcome == P => a < b <= 2*a"),
        ("wythoff", "0..2 0..", "abs(value - b) <= 2"),
        ("sub(1..4)", "0..", "value == a % 5"),
        ("sub(1,3)", "1..:2", "outcome == N"),
        (FIBONACCI_NIM, "2.. n-1", "outcome == P <=> n in fibonacci"),
        (MARK, "0..", "value <= 2 and value != value(n - 1)"),
        ("kayles", "0.. 0..", "min(a, b) + max(a, b) == a + b"),
        ("nim", "0..10^30 0..10^30", "outcome == P <=> a == b"),
    ];
    for (text, ranges, claim) in theorems {
        let check = check(text, ranges, claim).unwrap_or_else(|error| panic!("{claim}: {error}"));
        assert!(check.proved && check.holds(), "{claim}: {check:?}");
        let ruling = Solver::new().verify_certificate(&check.certificate.unwrap()).unwrap();
        assert!(ruling.stands(), "{ruling:?}");
    }
}

#[test]
fn a_false_claim_gets_its_least_counterexample_however_large() {
    let claims = [
        ("nim", "0.. 0..", "outcome == N or a < 10^21", "10^21 10^21"),
        ("nim", "0.. 0..", "a + 2*b < 10^25 + 1", "0 5*10^24+1"),
        ("rule(n: n-k for k in 1..n/2)", "0..", "n < 10^20 or outcome == N", "2^67-1"),
        (
            "wythoff",
            "0.. 0..",
            "outcome == N or a < 10^30",
            "10^30+1 618033988749894848204586834366",
        ),
        ("aux", "0.. 0.. 0..", "value == a + (b xor c)", "1 1 1"),
        ("kayles", "5..", "value < 8", "27"),
        ("grundy", "0..", "value < 20", "541"),
    ];
    for (text, ranges, claim, least) in claims {
        let check = check(text, ranges, claim).unwrap();
        assert!(
            !check.proved && !check.holds() && check.is_least() && !check.working.is_empty(),
            "{claim}"
        );
        assert_eq!(check.counterexample, Some(position(least)), "{claim}");
    }
}

#[test]
fn what_is_neither_proved_nor_refuted_says_how_far_it_holds() {
    let solver = Solver::new().period_limit(64.try_into().unwrap()).memory(20_000_000);
    for (claim, cause) in
        [("a * b * c * d * e >= 0", "`a * b` is not linear"), ("depth >= 0", "`depth` is neither")]
    {
        let open = Selection::new(&game("nim"), &axes("0.. 0.. 0.. 0.. 0.. 0.. 0.. 0.."));
        let error = solver.check(&open, &claim.parse().unwrap()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::TooLarge && error.to_string().contains(cause),
            "{error}"
        );
        assert!(error.to_string().contains("it holds on the first 8 sizes"), "{error}");
    }
    assert_eq!(check("nim", "0.. a-1", "1").unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(
        check("nim", "0.. 0..", "value(a - b - 1 - a, b) == 0").unwrap_err().kind(),
        ErrorKind::BadInput
    );
}

fn random_term(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return ["a", "b", "a", "b", "3", "-2", "outcome", "value", "(a-b)"][rng.usize(..9)].into();
    }
    let [x, y] = [(); 2].map(|()| random_term(rng, depth - 1));
    let terms = [
        format!("({x} + {y})"),
        format!("({x} - 2 * {y})"),
        format!("({x} / 3)"),
        format!("({x} / -2)"),
        format!("({x} % 3)"),
        format!("({x} % -3)"),
        format!("min({x}, {y})"),
        format!("max({x}, {y})"),
        format!("abs({x})"),
        format!("(~{x})"),
        format!("({x} xor {y})"),
        format!("({x} & {y})"),
        format!("({x} | {y})"),
        format!("({x} >> 1)"),
        format!("({x} << 1)"),
        format!("({x} and {y})"),
        format!("({x} or {y})"),
        format!("({x} => {y})"),
        format!("({x} <=> {y})"),
        format!("(0 <= {x} < {y})"),
        format!("({x} if a < b else {y})"),
        format!("({x} in powers(4))"),
        format!("value({x}, b)"),
        format!("outcome(a, {x})"),
        format!("any(k == {y} for k in {x}..a:2)"),
        format!("all(k != b for k in {{{x}, {y}}} if k > 1)"),
    ];
    terms[rng.usize(..terms.len())].clone()
}

/// The translation of each operator is held against the evaluator: the set that a condition gives must have the same members.
#[test]
fn a_formula_means_to_the_prover_what_it_means_to_a_table() {
    use grundy_prover::{Effort, logic_for};
    use grundy_verifier::Statement;

    let mut rng = Rng::with_seed(1802);
    let (solver, nim, ranges) = (Solver::new(), game("nim"), axes("0..12 0..12"));
    let session = solver.session().unwrap();
    let mut tried = 0;
    for _ in 0..300 {
        let condition = format!(
            "{} {} {}",
            random_term(&mut rng, 2),
            ["<", "==", ">="][rng.usize(..3)],
            random_term(&mut rng, 1)
        );
        let formula: grundy::Formula = condition.parse().unwrap();
        let statement =
            Statement::new(&nim, &axes("0.. 0.."), std::slice::from_ref(&formula), None)
                .unwrap()
                .unwrap();
        let (logic, _) =
            logic_for(&session, &statement, Effort::asked(&session.context)).unwrap().ok().unwrap();
        if statement.is_met(&logic, statement.doubtful()).unwrap() {
            continue;
        }
        let members = |formula| {
            let set = logic.also_on(&logic.decide(&formula).unwrap(), &[0, 1]).unwrap();
            let is_member =
                |at: &Vec<u64>| set.output_at(&[at[0].into(), at[1].into()]).unwrap() == 1;
            positions(&[0..13, 0..13])
                .into_iter()
                .filter(is_member)
                .map(|at| at.iter().join(" "))
                .collect_vec()
        };
        let mut listed = Vec::new();
        let selection = Selection::new(&nim, &ranges).meeting(formula);
        let skipped =
            solver.list(&selection, None, None, |at, _| listed.push(at.to_string())).unwrap();
        assert_eq!(members(statement.meeting()), listed, "{condition}");
        assert_eq!(members(statement.skipped()).len() as u64, skipped, "{condition}");
        tried += 1;
    }
    assert!(tried > 250, "{tried}");
}

fn certificate(text: &str, quantity: Quantity) -> Value {
    serde_json::from_str(
        &Solver::new().solve(&game(text), &[], quantity).unwrap().certificate.unwrap(),
    )
    .unwrap()
}

fn stands(certificate: &Value) -> bool {
    match Solver::new().verify_certificate(&certificate.to_string()) {
        Ok(ruling) => ruling.stands(),
        Err(error) if error.kind() == ErrorKind::BadInput => false,
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn a_changed_automaton_stands_only_if_it_says_the_same() {
    let mut rng = Rng::with_seed(1802);
    let games = [
        ("wythoff", Quantity::Outcome, 150),
        (MARK, Quantity::Value, 1024),
        (FIBONACCI_NIM, Quantity::Outcome, 90),
        ("slow(3,2)", Quantity::Outcome, 32),
        ("block(wythoff, 2)", Quantity::Outcome, 128),
    ];
    let [mut rejected, mut accepted] = [0, 0];
    for (text, quantity, side) in games {
        let true_one = certificate(text, quantity);
        let truth = read_plainly(&true_one["automaton"], side, 0);
        for _ in 0..60 {
            let mut changed = true_one.clone();
            let automaton = &mut changed["automaton"];
            let state = json!(rng.u64(..automaton["states"].as_u64().unwrap()));
            let [edge, accepting] = ["edges", "accepting"]
                .map(|key| rng.usize(..automaton[key].as_array().unwrap().len()));
            match rng.u8(..7) {
                0 => automaton["edges"][edge][2] = state,
                1 => automaton["edges"][edge][0] = state,
                2 => automaton["edges"][edge][1][0] = json!(rng.u8(..2)),
                3 => drop(automaton["edges"].as_array_mut().unwrap().remove(edge)),
                4 => automaton["accepting"][accepting] = state,
                5 => automaton["accepting"].as_array_mut().unwrap().push(state),
                _ => {
                    let letter = automaton["edges"][edge][1].clone();
                    automaton["edges"].as_array_mut().unwrap().push(json!([state, letter, 0]));
                }
            }
            if stands(&changed) {
                assert!(
                    [0, 2]
                        .iter()
                        .all(|&zeros| read_plainly(&changed["automaton"], side, zeros) == truth),
                    "{changed}"
                );
                accepted += 1;
            } else {
                assert_ne!(changed, true_one);
                rejected += 1;
            }
        }
    }
    assert!(rejected > 200 && accepted > 10, "{rejected} {accepted}");
}

#[test]
fn a_changed_move_stands_only_if_the_p_positions_stay() {
    let rule =
        "rule(x, y: (x-k, y) for k in 1..x; (x, y-k) for k in 1..y; (x-k, y-1*k) for k in 1..x)";
    let true_one = certificate(rule, Quantity::Outcome);
    let outcomes = |text: &str| {
        Solver::new()
            .table(&game(text), &axes_of(&[0..60, 0..60]), Quantity::Outcome)
            .map(|table| cells(&table))
    };
    let true_outcomes = outcomes(rule).ok();
    let changes = [
        ("1", "2"),
        ("1", "0"),
        ("..x", "..x-1"),
        ("..x", "..y"),
        ("..y", "..y+1"),
        ("..y", "..y:2"),
        ("-k", "+k"),
        ("..x", "..10^6"),
        ("1*k) for k in 1..x", "1*k) for k in 1..10^20"),
    ];
    let mut verdicts = Vec::new();
    for (old, new) in changes {
        for (place, _) in rule.match_indices(old) {
            let text = format!("{}{new}{}", &rule[..place], &rule[place + old.len()..]);
            let mut changed = true_one.clone();
            changed["game"] = json!(text);
            // A loop that stops far out leaves every table as it is, but not the game.
            let is_same =
                new != "+k" && !new.contains("10^") && outcomes(&text).ok() == true_outcomes;
            assert_eq!(stands(&changed), is_same, "{text}");
            verdicts.push(is_same);
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn play_must_be_shown_to_end() {
    // Here the even heaps have no move to each other, and the odd ones have one to them. But every position is a draw.
    let mut endless = certificate("sub(1) + sub(1)", Quantity::Outcome);
    endless["game"] = json!("rule(x, y: (x-1, y); (x+1, y); (x, y-1))");
    for ranking in [json!([[1, 1]]), json!([[0, 1]]), json!([[0, 1], [1, 0]]), json!([])] {
        endless["ranking"] = ranking;
        let flaw = Solver::new().verify_certificate(&endless.to_string()).unwrap().flaw.unwrap();
        assert!(flaw.contains("does not lower the ranking"), "{flaw}");
    }
}

fn fixture(name: &str) -> Value {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/certificates/1/{name}.json"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn the_certificates_of_version_1_stand_and_no_false_variant_does() {
    let changes = [
        ("outcomes", "/misere", json!(true)),
        ("outcomes", "/claim", json!("value")),
        ("outcomes", "/automaton/recurrence", json!([2])),
        ("outcomes", "/automaton/bounds", json!([null, 50])),
        ("bounded-values", "/automaton/values/0", json!(1)),
        ("values", "/game", json!("nim | nim")),
        ("rows", "/automaton/bounds", json!([3, null])),
        ("rows", "/axes/0", json!("0..3")),
        ("rows", "/claim", json!("abs(value(a + 1, b) - b) <= 9")),
        ("check", "/claim", json!("outcome == P <=> n in fibonacci and n < 10^40")),
        ("check", "/axes/1", json!("n")),
        ("check", "/where/0", json!("n < 0")),
        ("check", "/claim", json!("value < 10")),
        ("two-games", "/others/0/game", json!("sub(1,3)")),
        ("two-games", "/others/0/name", json!("G")),
        ("two-games", "/others/0/automaton/values/1", json!(2)),
        ("two-games", "/others/0/automaton/bounds", json!([50])),
        ("two-games", "/others/0/automaton/recurrence", json!([3])),
        ("two-games", "/others/0/ranking", json!([[0]])),
        ("two-games", "/others", json!([])),
        ("two-games", "/claim", json!("value == H.value(a + 1)")),
        ("recurrence", "/game", json!("rule(n: n-k for k in 1..n % 9)")),
        ("recurrence", "/misere", json!(true)),
        ("theorem", "/game", json!("wythoff")),
        ("theorem", "/claim", json!("depth")),
        ("period", "/periods/0/period/0", json!("24")),
        ("period", "/periods/0/preperiod", json!("70")),
        ("period", "/game", json!("officers")),
        ("vector", "/periods/0/period/1", json!("14")),
        ("quotient", "/quotient/heaps/5", json!(0)),
        ("quotient", "/quotient/products/2/3", json!(1)),
        ("quotient", "/quotient/p_portion/0", json!(0)),
        ("quotient", "/quotient/cycle", json!([0, 1])),
        ("quotient", "/game", json!("kayles")),
    ];
    for (name, place, value) in changes {
        let mut certificate = fixture(name);
        assert!(stands(&certificate), "{name}");
        *certificate.pointer_mut(place).unwrap() = value;
        assert!(!stands(&certificate), "{name}: {place}");
    }
}

/// Each number and each list is replaced by some that do not belong there.
#[test]
fn no_damage_causes_a_panic() {
    fn places(value: &Value, path: String) -> Vec<String> {
        let inner: Vec<_> = match value {
            Value::Object(fields) => {
                fields.iter().map(|(key, inner)| (key.clone(), inner)).collect()
            }
            Value::Array(items) => items
                .iter()
                .take(2)
                .enumerate()
                .map(|(place, inner)| (place.to_string(), inner))
                .collect(),
            _ => Vec::new(),
        };
        inner
            .into_iter()
            .flat_map(|(key, inner)| places(inner, format!("{path}/{key}")))
            .chain([path.clone()])
            .collect()
    }
    let solver = Solver::new().memory(100_000_000);
    let mut refused = 0;
    for name in
        ["outcomes", "bounded-values", "values", "rows", "check", "period", "vector", "quotient"]
    {
        let whole = fixture(name);
        let strange = [
            json!(0),
            json!(200),
            json!(u32::MAX),
            json!(u64::MAX),
            json!([]),
            json!(null),
            json!(""),
            json!("graph(x)"),
        ];
        for (place, value) in places(&whole, String::new()).into_iter().cartesian_product(strange) {
            let mut damaged = whole.clone();
            *damaged.pointer_mut(&place).unwrap() = value;
            if let Err(error) = solver.verify_certificate(&damaged.to_string()) {
                assert_eq!(error.kind(), ErrorKind::BadInput, "{name}{place}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}
