//! Games solved for every size. Each proof is held against tables by the definition, which know nothing of automata.

use fastrand::Rng;
use grundy::{
    Axis, BigUint, ErrorKind, Method, Position, Quantity, Selection, Solved, Solver, Target,
};
use itertools::Itertools;

use crate::{axes, axes_of, cells, game, number, position, positions, watched};

pub const HALF: &str = "rule(n: n-k for k in 1..n/2)";
pub const MARK: &str = "rule(n: n-1; n/2 if n > 0)";
pub const FIBONACCI_NIM: &str = "rule(n, m: (n-k, min(2*k, n-k)) for k in 1..min(n, m))";
const WIDER_WYTHOFF: &str = "rule(x, y: (k, y) for k in 0..x-1; (x, k) for k in 0..y-1; \
    (x-k, y-k-d) for d in -1..1 for k in 1..x if k+d > 0)";

/// A game, whether it is misère, the quantity, and the numeration and the states of its automaton.
const SOLVED: [(&str, bool, Quantity, &str, usize); 20] = [
    ("nim + nim", false, Quantity::Outcome, "base 2", 1),
    ("nim + nim + nim", false, Quantity::Outcome, "base 2", 1),
    ("nim + nim + nim + nim", false, Quantity::Outcome, "base 2", 1),
    ("aux", false, Quantity::Outcome, "base 2", 1),
    ("moore(4,2)", false, Quantity::Outcome, "base 2", 1),
    ("moore(5,3)", false, Quantity::Outcome, "base 2", 1),
    ("nim + nim + nim", true, Quantity::Outcome, "base 2", 4),
    ("nim + nim", false, Quantity::Value, "base 2", 1),
    (HALF, false, Quantity::Outcome, "base 2", 2),
    (MARK, false, Quantity::Outcome, "base 2", 3),
    (MARK, false, Quantity::Value, "base 2", 5),
    ("wythoff", false, Quantity::Outcome, "Fibonacci", 7),
    ("wythoff", true, Quantity::Outcome, "Fibonacci", 13),
    (WIDER_WYTHOFF, false, Quantity::Outcome, "Pell", 9),
    (FIBONACCI_NIM, false, Quantity::Outcome, "Fibonacci", 4),
    ("slow(3,2)", false, Quantity::Outcome, "base 2", 29),
    ("block(wythoff, 1)", false, Quantity::Outcome, "Fibonacci", 73),
    ("block(wythoff, 2)", false, Quantity::Outcome, "base 2", 7),
    ("block(wythoff, 3)", false, Quantity::Outcome, "Pell", 40),
    ("block(wythoff, 7)", false, Quantity::Outcome, "base 2", 187),
];

fn heaps_of(text: &str) -> usize {
    game(text).usual_heap_count().unwrap()
}

fn at(sizes: &[u64]) -> Position {
    position(&sizes.iter().join(" "))
}

/// On a box of some hundred positions.
fn assert_agrees_with_the_definition(
    solver: &Solver,
    text: &str,
    quantity: &Quantity,
    solved: &Solved,
) {
    let heaps = heaps_of(text);
    let ranges = vec![0..[0, 300, 22, 8, 5, 4][heaps]; heaps];
    let table = solver.clone().method(Method::Definition).table(
        &game(text),
        &axes_of(&ranges),
        quantity.clone(),
    );
    for (sizes, cell) in positions(&ranges).iter().zip(cells(&table.unwrap())) {
        assert_eq!(solved.at(&at(sizes)).unwrap(), cell.into(), "{text} at {sizes:?}");
    }
    let ruling = solver.verify_certificate(solved.certificate.as_ref().unwrap()).unwrap();
    assert!(ruling.stands(), "{text}: {ruling:?}");
}

#[test]
fn the_numeration_is_found_and_the_automaton_proved() {
    for (text, is_misere, quantity, numeration, states) in SOLVED {
        let solver = Solver::new().misere(is_misere);
        let solved = solver.solve(&game(text), &[], quantity.clone()).unwrap();
        let found = (solved.proved, solved.numeration.as_deref(), solved.states);
        assert_eq!(found, (true, Some(numeration), Some(states)), "{text}: {solved:?}");
        assert_agrees_with_the_definition(&solver, text, &quantity, &solved);
    }
}

#[test]
fn other_numerations_and_every_compound_are_solved() {
    let games = [
        ("rule(n: n-1; n/3 if n > 0)", "base 3"),
        ("rule(n: n/10 if n > 0; n-1 if n % 10 == 3)", "base 10"),
        ("rule(n: n-k for k in 1..n if k in fibonacci and n in fibonacci)", "Fibonacci"),
        ("rule(n: n & (n-1) if n > 0; n >> 1 if n > 0)", "base 2"),
        (
            "rule(x, y: (k, y) for k in 0..x-1; (x, k) for k in 0..y-1; (x-k, y-k-d) for d in -2..2 for k in 1..x if k+d > 0)",
            "recurrence (3,1)",
        ),
        ("rule(x, y: (x-k, y+1) for k in 2..x; (x+1, y-k) for k in 2..y)", "base 2"),
        ("vectors((2,-3), (0,1))", "base 2"),
        ("octal(.123) | hypergraph({1,2},{2})", "base 2"),
        ("wythoff | nim", "Fibonacci"),
        ("sub(1,2) + sub(powers(2))", "base 2"),
        ("nim & allbut(1)", "base 2"),
        ("(nim + nim) then sub(1)", "base 2"),
        ("pass(nim + nim)", "base 2"),
        ("block(nim, 1) + nim", "base 2"),
    ];
    for (text, numeration) in games {
        let solved = Solver::new().solve(&game(text), &[], Quantity::Outcome).unwrap();
        assert_eq!(
            (solved.proved, solved.numeration.as_deref()),
            (true, Some(numeration)),
            "{text}: {solved:?}"
        );
        assert_agrees_with_the_definition(&Solver::new(), text, &Quantity::Outcome, &solved);
    }
}

/// Its moves lower the first heap, or keep that and lower the second.
fn random_rule(rng: &mut Rng) -> String {
    let is_single = rng.bool();
    let mut the_move = || {
        let (c, d) = (rng.u8(1..4), rng.u8(2..4));
        let moves = match is_single {
            true => vec![
                format!("x-{c}"),
                format!("x/{d} if x > 0"),
                format!("x-k for k in 1..min(x, {d})"),
                format!("x-k for k in 1..x/2 if k % {d} == 1"),
                format!("max(x-{c}, 0) if x % {d} != 0"),
                format!("x-k for k in {{{c}, x % {d} + 1}}"),
            ],
            false => vec![
                format!("(x-{c}, y)"),
                format!("(x, y-k) for k in {c}..y"),
                format!("(k, y) for k in 0..x-{c}"),
                format!("(x-{c}, y+1)"),
                format!("(x-k, y-k) for k in 1..{d}"),
                format!("(x-1, abs(y-{c})) if x > y"),
                format!("(x, y/{d}) if y > 0"),
            ],
        };
        moves[rng.usize(..moves.len())].clone()
    };
    format!("rule({}: {}; {})", if is_single { "x" } else { "x, y" }, the_move(), the_move())
}

#[test]
fn whatever_is_proved_of_a_random_rule_is_true() {
    let mut rng = Rng::with_seed(1802);
    let mut proved = 0;
    for _ in 0..60 {
        let text = random_rule(&mut rng);
        let quantity = if rng.u8(..3) == 0 { Quantity::Value } else { Quantity::Outcome };
        let solver = Solver::new().misere(rng.u8(..3) == 0);
        let side = if heaps_of(&text) == 1 { 4096 } else { 128 };
        let solved = solver
            .clone()
            .period_limit(side.try_into().unwrap())
            .solve(&game(&text), &[], quantity.clone())
            .unwrap();
        if solved.proved {
            assert_agrees_with_the_definition(&solver, &text, &quantity, &solved);
            proved += 1;
        }
    }
    assert!(proved >= 30, "{proved}");
}

#[test]
fn a_guess_that_fits_every_small_table_is_not_proved() {
    // It is taking up to half, but for one heap that no table reaches.
    let text = "rule(n: n-k for k in 1..n/2 if n != 10^30)";
    let solved = Solver::new()
        .period_limit(4096.try_into().unwrap())
        .solve(&game(text), &[], Quantity::Outcome)
        .unwrap();
    assert!(!solved.proved && solved.certificate.is_none() && solved.at(&position("5")).is_err());
}

#[test]
fn what_stands_in_the_way_is_named() {
    let solver = Solver::new().period_limit(256.try_into().unwrap());
    let cases = [
        ("rule(n: n-k for k in 1..n if n % k == 0)", "`n % k` is not linear"),
        ("rule(x, y: (x-k*y, y) if y > 0 for k in 1..x)", "`k * y` is not linear"),
        ("sub(squares)", "`k in squares` is not linear"),
        ("grundy", "a move may split"),
        ("sub(fibonacci)", "no automaton in Fibonacci"),
        ("rule(n: n-k for k in 2..n/3)", "no automaton in any of"),
    ];
    for (text, cause) in cases {
        let solved = solver.solve(&game(text), &[], Quantity::Outcome).unwrap();
        assert!(
            !solved.proved && solved.reason.contains(cause) && solved.searched == 256,
            "{solved:?}"
        );
    }
    let observed = solver.solve(&game(cases[0].0), &[], Quantity::Outcome).unwrap();
    assert_eq!((observed.formula.as_deref(), observed.states), (Some("n == 0"), Some(1)));
    let cycle =
        solver.solve(&game("rule(n: n-1; 4 if n == 2)"), &[], Quantity::Outcome).unwrap_err();
    assert!(cycle.to_string().contains("for ever"), "{cycle}");
}

#[test]
fn axes_fix_and_tie_heaps() {
    let solver = Solver::new();
    let first_move =
        solver.solve(&game(FIBONACCI_NIM), &axes("n=2.. n-1"), Quantity::Outcome).unwrap();
    let lost = (2..100).filter(|&size| first_move.at(&at(&[size])).unwrap() == BigUint::ZERO);
    assert_eq!(lost.collect_vec(), [2, 3, 5, 8, 13, 21, 34, 55, 89]);
    // The values of Wythoff's game show no automaton, but those of its first rows have one.
    let rows = solver.solve(&game("wythoff"), &axes("0..2 0.."), Quantity::Value).unwrap();
    assert!(
        rows.proved
            && solver.verify_certificate(rows.certificate.as_ref().unwrap()).unwrap().stands()
    );
    for heaps in ["2 10^30", "1 10^30+1", "7 9"] {
        assert_eq!(
            rows.at(&position(heaps)).unwrap(),
            solver.value(&game("wythoff"), &position(heaps)).unwrap()
        );
    }
}

#[test]
fn a_period_gives_a_formula_that_is_true() {
    let rows = [
        ("sub(1,3,4)", "0.."),
        ("sub(2,4,7)", "3.."),
        ("dawson", "0.."),
        ("wythoff", "3 0.."),
        ("nim", "0.."),
        ("aux", "1 6 0.."),
    ];
    for ((text, row), quantity) in
        rows.into_iter().cartesian_product([Quantity::Outcome, Quantity::Value])
    {
        let solver = Solver::new();
        let solved = solver.solve(&game(text), &axes(row), quantity.clone()).unwrap();
        assert_eq!((solved.proved, solved.kind), (true, Some("period")), "{text}");
        let formula = solved.formula.unwrap();
        let claim = if quantity == Quantity::Value {
            format!("value == ({formula})")
        } else {
            format!("outcome == P <=> {formula}")
        };
        let start = Selection::new(&game(text), &axes(&format!("{row}999")));
        assert!(solver.check(&start, &claim.parse().unwrap()).unwrap().holds(), "{text}: {claim}");
        assert!(
            solver.verify_certificate(&solved.certificate.unwrap()).unwrap().stands(),
            "{text}"
        );
    }
}

#[test]
fn nobody_has_to_ask() {
    for (text, is_misere, quantity, ..) in
        SOLVED.into_iter().filter(|game| game.2 == Quantity::Outcome)
    {
        let (solver, game, heaps) = (Solver::new().misere(is_misere), game(text), heaps_of(text));
        let solved = solver.solve(&game, &[], quantity.clone()).unwrap();
        let is_lost = |position: &Position| solved.at(position).unwrap() == BigUint::ZERO;
        let far = position(
            &["10^100+7", "2*10^100+3", "10^100+91", "10^99", "10^100"][..heaps].join(" "),
        );
        let outcome = solver.evaluate(&game, &far, quantity).expect(text).value;
        assert_eq!(outcome == 0.into(), is_lost(&far), "{text}");
        let winning = solver
            .moves(&game, &far, Target::WINNING)
            .unwrap()
            .take(9)
            .map(Result::unwrap)
            .collect_vec();
        assert_eq!(winning.is_empty(), is_lost(&far), "{text}");
        for option in winning {
            assert!(
                is_lost(&option) && solver.objection(&game, &far, &option).unwrap().is_none(),
                "{text}"
            );
        }
        let side = vec![Axis::inclusive(BigUint::ZERO, number("10^30")); heaps];
        let lost = Selection::new(&game, &side).meeting("outcome == P".parse().unwrap());
        assert!(solver.count_large(&lost, None).unwrap().count > 90u8.into(), "{text}");
    }
}

#[test]
fn far_counts_and_lists_are_those_that_theory_gives() {
    let solver = Solver::new();
    let lost = |text, ranges| {
        Selection::new(&game(text), &axes(ranges)).meeting("outcome == P".parse().unwrap())
    };
    let count = |text, ranges| solver.count_large(&lost(text, ranges), None).unwrap().count;
    assert_eq!(count("nim", "0..2^100-1 0..2^100-1 0..2^100-1"), number("2^200"));
    assert_eq!(count("nim", "5..10^30:3 0..a"), (number("10^30") - 5u8) / 3u8 + 1u8);
    // The pairs whose greater heap is at most n are ⌊(n + 1)/φ²⌋, beside (0, 0).
    let pairs = (number("3*(10^30+1) - 1") - (number("10^30+1").pow(2) * 5u8).sqrt()) / 2u8;
    assert_eq!(count("wythoff", "0..10^30 0..10^30"), pairs * 2u8 + 1u8);
    let refusal = solver.count(&lost("nim", "0..10^30 0..10^30"), None).unwrap_err();
    assert!(refusal.kind() == ErrorKind::TooLarge && refusal.to_string().contains("count_large"));

    let mut listed = Vec::new();
    solver.list(&lost(HALF, "1.."), None, Some(200), |position, _| listed.push(position)).unwrap();
    assert_eq!(listed, (1..=200).map(|bits| position(&format!("2^{bits}-1"))).collect_vec());
}

#[test]
fn an_automaton_counts_and_lists_what_a_scan_does() {
    let selections = [
        ("0..500 0..500", "c == 0 and outcome == P"),
        ("7..999:3 a..2*a:2", "c == 0 and outcome == P and b % 5 != 1"),
        ("n=0..599 n/2..n", "c == 0 and outcome(n-4, b, c) == P"),
    ];
    for (ranges, condition) in selections {
        // No table can have the wider third range, though it adds no position that meets the condition.
        let (solver, taken) = watched();
        let [by_automaton, by_scan] = ["0..10^20", "0"].map(|third| {
            Selection::new(&game("wythoff | nim"), &axes(&format!("{ranges} {third}")))
                .meeting(condition.parse().unwrap())
        });
        let plain = Solver::new().method(Method::Reach);
        assert_eq!(
            solver.count(&by_automaton, None).unwrap(),
            plain.count(&by_scan, None).unwrap(),
            "{ranges}"
        );
        assert!(taken.lock().unwrap().contains(&"automaton"));
        if !condition.contains("n-4") {
            let list = |solver: &Solver, selection| {
                let mut listed = Vec::new();
                solver
                    .list(selection, Some("b - a".parse().unwrap()), Some(50), |at, cell| {
                        listed.push((at, cell))
                    })
                    .unwrap();
                listed
            };
            assert_eq!(list(&solver, &by_automaton), list(&plain, &by_scan), "{ranges}");
        }
    }
}

#[test]
fn far_values_gaps_and_play_come_from_the_automaton() {
    let (solver, mark, far) = (Solver::new(), game(MARK), position("10^100"));
    let answer = solver.evaluate(&mark, &far, Quantity::Value).unwrap();
    assert_eq!(answer.method, "automaton");
    let reached =
        ["10^100-1", "5*10^99"].map(|option| solver.value(&mark, &position(option)).unwrap());
    let gaps = solver.gaps(&mark, &far).unwrap().take(3).map(Result::unwrap).collect_vec();
    assert_eq!(
        gaps,
        (0u8..).map(BigUint::from).filter(|gap| !reached.contains(gap)).take(3).collect_vec()
    );
    assert_eq!(answer.value, gaps[0].clone().into());
    let best = solver.best_move(&game(HALF), &far).unwrap().unwrap().into_option();
    assert_eq!(best, position("2^332-1"));
    assert!(solver.objection(&game(HALF), &far, &position("10^99")).unwrap().is_some());
}
