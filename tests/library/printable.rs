//! Formulas, words, recurrences and sums. Whatever is printed is held against the definition, and must pass `check` as it stands.

use fastrand::Rng;
use grundy::{BigInt, BigUint, Method, Quantity, Selection, Solved, Solver, Target};
use itertools::{Itertools, iproduct};

use crate::solving::{FIBONACCI_NIM, HALF, MARK};
use crate::{axes, axes_of, cells, game, number, position, watched};

const THIRD: &str = "rule(n: n-k for k in 1..n/3)";

fn wider_wythoff(by: u8) -> String {
    format!(
        "rule(x, y: (k, y) for k in 0..x-1; (x, k) for k in 0..y-1; (x-k, y-k-d) for d in -{by}..{by} for k in 1..x if k+d > 0)"
    )
}

/// The formula is proved on open axes, and agrees with the definition on a box.
fn solved_by_formula(solver: &Solver, text: &str, quantity: Quantity) -> Solved {
    let game = game(text);
    let solved = solver.solve(&game, &[], quantity.clone()).unwrap();
    let formula =
        solved.formula.as_ref().filter(|_| solved.proved).unwrap_or_else(|| panic!("{solved:?}"));
    let claim = match quantity {
        Quantity::Outcome => format!("outcome == P <=> {formula}"),
        _ => format!("value == ({formula})"),
    };
    let heaps = game.usual_heap_count().unwrap();
    let check = |solver: &Solver, range: &str| {
        let selection = Selection::new(&game, &axes(&vec![range; heaps].join(" ")));
        solver.check(&selection, &claim.parse().unwrap()).unwrap()
    };
    assert!(check(solver, "0..").proved, "{text}: {claim}");
    let side = ["", "0..300", "0..40", "0..9", "0..5", "0..3", "0..2"][heaps];
    assert!(check(&solver.clone().method(Method::Definition), side).holds(), "{text}: {claim}");
    assert!(
        solver.verify_certificate(solved.certificate.as_ref().unwrap()).unwrap().stands(),
        "{text}"
    );
    solved
}

/// The comparisons in its statement, where a symmetry is left to words.
fn atoms(solved: &Solved) -> usize {
    solved
        .statement
        .split(' ')
        .filter(|word| ["==", "!=", "<", "<=", ">", ">="].contains(word))
        .count()
}

#[test]
fn published_formulas_are_found_about_as_short() {
    let published = [
        ("nim + nim + nim", false, 1),
        ("nim + nim + nim", true, 4),
        ("circular(4,2)", false, 2),
        ("circular(5,2)", false, 3),
        ("circular(5,3)", false, 3),
        ("circular(6,3)", false, 2),
        ("slow(3,2)", false, 8),
        ("rule(x,y: (x-k,y+1) for k in 2..x; (x+1,y-k) for k in 2..y)", false, 2),
    ];
    for (text, is_misere, length) in published {
        let solved = solved_by_formula(&Solver::new().misere(is_misere), text, Quantity::Outcome);
        assert!(solved.kind == Some("formula") && atoms(&solved) <= 2 * length, "{solved:?}");
    }
    let values = solved_by_formula(&Solver::new(), "nim + nim", Quantity::Value);
    assert_eq!(values.formula.unwrap(), "a xor b");
    solved_by_formula(&Solver::new(), "sub(1,2) + sub(1)", Quantity::Value);
}

#[test]
fn games_of_two_vectors_have_formulas() {
    let mut rng = Rng::with_seed(1802);
    let mut vector = || format!("({},{})", rng.u8(1..=5), rng.u8(0..=5));
    let random = Vec::from_iter((0..6).map(|_| format!("{},{}", vector(), vector())));
    for vectors in ["(2,3),(5,1)", "(1,3),(4,1)", "(0,4),(2,3)", "(0,1,2),(2,2,1)"]
        .map(String::from)
        .into_iter()
        .chain(random)
    {
        let solved =
            solved_by_formula(&Solver::new(), &format!("vectors({vectors})"), Quantity::Outcome);
        assert_eq!(solved.kind, Some("formula"), "{vectors}");
    }
}

#[test]
fn automata_are_put_into_words() {
    let shifted = "with one more zero at the end";
    let cases = [
        (
            "wythoff".to_string(),
            Quantity::Outcome,
            vec![shifted, "even number of zeros", "(⌊nφ⌋, ⌊nφ²⌋)"],
        ),
        (wider_wythoff(1), Quantity::Outcome, vec![shifted, "α = √2"]),
        (wider_wythoff(3), Quantity::Outcome, vec![shifted, "1, 5, 21", "⌊nα⌋ + 4n"]),
        (
            FIBONACCI_NIM.into(),
            Quantity::Outcome,
            vec!["Zeckendorf", "the least term of n is above m"],
        ),
        (MARK.into(), Quantity::Outcome, vec!["base 2", "n ends in an odd number of zeros"]),
        (MARK.into(), Quantity::Value, vec!["the digits of n have an odd sum"]),
        (HALF.into(), Quantity::Outcome, vec!["n + 1 is a power of 2"]),
    ];
    for (text, quantity, phrases) in cases {
        let solved = solved_by_formula(&Solver::new(), &text, quantity);
        assert!(phrases.iter().all(|phrase| solved.statement.contains(phrase)), "{solved:?}");
    }
    let first_move =
        Solver::new().solve(&game(FIBONACCI_NIM), &axes("n=2.. n-1"), Quantity::Outcome);
    assert_eq!(first_move.unwrap().formula.unwrap(), "n in fibonacci");
}

#[test]
fn words_that_hold_on_every_small_table_are_not_shown() {
    let solved =
        Solver::new().solve(&game("rule(n: n-1 if n != 5001)"), &[], Quantity::Outcome).unwrap();
    assert!(solved.proved && solved.formula.as_deref() != Some("n % 2 == 0"), "{solved:?}");
    assert_eq!(solved.at(&position("5001")).unwrap(), BigUint::ZERO);
}

#[test]
fn a_term_of_digits_means_the_same_to_the_prover() {
    let terms = [
        "shift(a - 9, fibonacci)",
        "shift(a, (3,2)) - shift(a, (3,2)) / 2",
        "leastterm(a - 5, pell)",
        "leastterm(a, 10)",
        "zeros(a - 3, tribonacci) % 3",
        "zeros(a, 3) % 2",
        "digitsum(a - 7, (2,2)) % 4",
        "popcount(a - 20) % 3",
        "valuation(a + 1, 5) % 2",
        "isqrt(5*a*a)",
        "isqrt((a - 4)**2 * 2)",
        "isqrt(20*a*a)",
        "isqrt(a * 45 * a)",
        "isqrt(13*a**2)",
    ];
    for term in terms {
        let nim = game("nim");
        let table = Solver::new()
            .table(&nim, &axes("0..199"), format!("{term} + 0").parse().unwrap())
            .unwrap();
        let graph = Selection::new(&nim, &axes("0..199 0..10^30"))
            .meeting(format!("b == {term}").parse().unwrap());
        let mut listed = Vec::new();
        Solver::new()
            .list(&graph, Some("b".parse().unwrap()), None, |_, cell| listed.extend(cell))
            .unwrap();
        assert_eq!(listed, Vec::from_iter(cells(&table).into_iter().map(BigInt::from)), "{term}");
    }
    let exact = |text: &str| {
        Solver::new().evaluate(&game("nim"), &position("100"), text.parse().unwrap()).unwrap().value
    };
    // 100 = 89 + 8 + 3.
    let expected = [("zeros", 2), ("shift", 144 + 13 + 5), ("leastterm", 3), ("digitsum", 3)];
    for (function, number) in expected {
        assert_eq!(exact(&format!("{function}(a, fibonacci)")), number.into());
    }
    assert_eq!(exact("zeros(a * 10^40, 10)"), 42.into());
}

#[test]
fn a_fault_far_out_is_no_proof() {
    let all = Selection::new(&game("nim"), &axes("0.."));
    let refusal =
        Solver::new().check(&all, &"valuation(a - 10^20, 2) % 2 < 2".parse().unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("`valuation` may be asked about 0"), "{refusal}");
}

#[test]
fn a_claim_is_proved_from_a_period_or_a_theorem() {
    let check = |text: &str, ranges: &str, claim: &str| {
        Solver::new()
            .check(&Selection::new(&game(text), &axes(ranges)), &claim.parse().unwrap())
            .unwrap()
    };
    assert!(check("dawson", "52..", "value(a + 34) == value").proved);
    assert_eq!(
        check("dawson", "35..", "value(a + 34) == value").counterexample,
        Some(position("51"))
    );
    for (text, quantity) in [
        ("euclid", Quantity::Value),
        ("euclid", Quantity::Outcome),
        ("moore(3,2)", Quantity::Value),
    ] {
        assert_eq!(solved_by_formula(&Solver::new(), text, quantity).kind, Some("theorem"));
    }
}

#[test]
fn the_recurrence_agrees_with_the_definition_wherever_it_is_used() {
    let moves = [
        "n-k for k in 1..n/3",
        "n-k for k in 1..isqrt(n)",
        "n-k for k in 1..(2*n+9)/3",
        "n-k for k in 1..2*(n/5)",
        "n-k for k in 1..n*n/200 - 3",
        "n-k for k in 1..n - n % 7",
        "n-k for k in 1..3*bitlen(n)",
        "n-k for k in 1..n if k*k*k < 9*n and n > 4",
        "k for k in 2*n/3..n-1",
        "k for k in 0..n-1 if 4*k >= 3*n",
        "n-1; n-k for k in 1..min(n/9, 17)",
    ];
    let plain = Solver::new().method(Method::Definition);
    for moves in moves {
        let game = game(&format!("rule(n: {moves})"));
        let values = cells(&plain.table(&game, &axes("0..399"), Quantity::Value).unwrap());
        let solver = Solver::new();
        for (size, &value) in values.iter().enumerate() {
            let answer =
                solver.evaluate(&game, &position(&size.to_string()), Quantity::Value).unwrap();
            assert_eq!(answer.value, value.into(), "{moves} at {size}");
            assert!(size < 9 || answer.method == "recurrence", "{moves}: {}", answer.method);
        }
        for (size, target) in iproduct!([0, 77, 398], [0u8, 1, 5]) {
            let options = |solver: &Solver| {
                let moves =
                    solver.moves(&game, &position(&size.to_string()), Target::Value(target.into()));
                moves.unwrap().map(|option| option.unwrap().to_string()).sorted().collect_vec()
            };
            assert_eq!(options(&solver), options(&plain), "{moves} from {size} to {target}");
        }
        for (range, quantity) in
            iproduct!([0..400, 1..399, 100..333, 390..394], [Quantity::Value, Quantity::Outcome])
        {
            let summary = |solver: &Solver| {
                solver
                    .summary(&game, &axes_of(std::slice::from_ref(&range)), quantity.clone())
                    .unwrap()
            };
            assert_eq!(summary(&solver), summary(&plain), "{moves} on {range:?}");
        }
    }
}

#[test]
fn a_limit_that_may_fall_gets_no_recurrence() {
    let moves = [
        "n-k for k in 1..n % 9",
        "n-k for k in 1..10^30 - n",
        "n-k for k in 2..n/3",
        "n-k for k in 1..n/3:2",
        "n-k for k in 1..n/3 if n < 10^30",
        "n-k for k in 1..n/3 if k > 1",
        "n-k for k in 1..n/3; n-2",
        "n-k for k in 1..n/2 - n/3",
    ];
    let limited = Solver::new().period_limit(64.try_into().unwrap());
    for (moves, solver) in moves
        .into_iter()
        .map(|it| (it, limited.clone()))
        .chain([("n-k for k in 1..n/3", limited.clone().misere(true))])
    {
        let solved =
            solver.solve(&game(&format!("rule(n: {moves})")), &[], Quantity::Value).unwrap();
        assert_ne!(solved.kind, Some("recurrence"), "{moves}");
    }
}

#[test]
fn far_values_are_the_published_ones() {
    let solver = Solver::new();
    let value = |text: &str, heaps: &str| solver.value(&game(text), &position(heaps)).unwrap();
    assert_eq!(value(THIRD, "10^9"), number("222222222"));
    assert_eq!(value(THIRD, "10^100"), number(&"2".repeat(100)));
    assert_eq!(value("rule(n: n-k for k in 1..isqrt(n))", "10^12+12345"), number("124228"));
    assert_eq!(value("euclid", "7 10^8"), number("14285714"));

    let solved = solver.solve(&game(THIRD), &[], Quantity::Value).unwrap();
    assert_eq!((solved.proved, solved.kind), (true, Some("recurrence")));
    assert!(solver.verify_certificate(&solved.certificate.unwrap()).unwrap().stands());
    let best = solver.best_move(&game(THIRD), &position("10^100")).unwrap().unwrap().into_option();
    assert_eq!(solver.value(&game(THIRD), &best).unwrap(), BigUint::ZERO);
}

#[test]
fn euclids_game_has_the_moves_of_its_rule() {
    let rule = game(
        "rule(a, b: (a-k*b, b) if b > 0 for k in 1..(a-1)/b; (a, b-k*a) if a > 0 for k in 1..(b-1)/a)",
    );
    for (solver, [a, b], target) in iproduct!(
        [Solver::new(), Solver::new().misere(true)],
        iproduct!(0..14, [0, 1, 3, 5, 40]).map(<[u8; 2]>::from),
        0..4u8
    ) {
        let at = position(&format!("{a} {b}"));
        let answers = |game| {
            let moves = solver.moves(&game, &at, Target::Value(target.into())).unwrap();
            let is_move = solver
                .objection(&game, &at, &position(&format!("{target} {b}")))
                .unwrap()
                .is_none();
            (solver.value(&game, &at).unwrap(), moves.map(Result::unwrap).collect_vec(), is_move)
        };
        assert_eq!(answers(game("euclid")), answers(rule.clone()), "{at} to {target}");
    }
}

#[test]
fn sums_from_a_solution_are_those_of_a_scan() {
    // No table can have the last range, of which only 0 meets the condition.
    let cases = [
        ("wythoff | nim", "0..300 0..400", "outcome == P", "a + 2*b"),
        ("wythoff | nim", "n=3..200:2 n/2..n", "1", "n - 2*b if outcome == P else -1"),
        ("nim + nim + nim", "n=1..999 3*n", "n % 3 > 0", "value - n"),
        ("nim + nim + nim", "0..60 0..a", "b > 0", "(outcome(a-3, b, c) == P) * (b - 70) / 2"),
    ];
    for (text, ranges, condition, term) in cases {
        let (solver, taken) = watched();
        let summary = |solver: &Solver, last: &str| {
            let all = Selection::new(&game(text), &axes(&format!("{ranges} {last}")));
            let selection = all.meeting(format!("c == 0 and {condition}").parse().unwrap());
            solver.summary_large(&selection, term.parse().unwrap()).unwrap()
        };
        assert_eq!(
            summary(&solver, "0..10^20"),
            summary(&Solver::new().method(Method::Reach), "0"),
            "{term}"
        );
        assert!(taken.lock().unwrap().contains(&"automaton"));
    }
}

#[test]
fn far_sums_are_those_that_the_pattern_gives() {
    let sum_of_lost = |text: &str, ranges: &str| {
        let lost =
            Selection::new(&game(text), &axes(ranges)).meeting("outcome == P".parse().unwrap());
        let summary = Solver::new().summary_large(&lost, "n".parse().unwrap()).unwrap();
        assert_eq!(Solver::new().count_large(&lost, None).unwrap().count, summary.cells);
        (summary.cells, summary.sum.into_parts().1)
    };
    // These are the numbers with no two neighbouring bits, which Fibonacci's numbers count.
    assert_eq!(sum_of_lost("nim", "n=1..2^60 2*n 3*n").0, number("4052739537881"));

    // Each P-position is the least whose window has lost the one before.
    let lost = std::iter::successors(Some(0u64), |lost| Some(lost + lost / 2 + 1));
    let lost = lost.take_while(|&size| size <= 10u64.pow(18)).collect_vec();
    assert_eq!(
        sum_of_lost(THIRD, "0..10^18"),
        (lost.len().into(), lost.iter().sum::<u64>().into())
    );
    let mut listed = Vec::new();
    let all = Selection::new(&game(THIRD), &axes("0..")).meeting("outcome == P".parse().unwrap());
    Solver::new()
        .list(&all, Some("n".parse().unwrap()), Some(99), |_, size| listed.extend(size))
        .unwrap();
    assert_eq!(listed, Vec::from_iter(lost[..99].iter().map(|&size| BigInt::from(size))));

    // Dawson's game is lost at 0, 14 and 34, and at the remainders 4, 8, 20, 24 and 28.
    let rounds = number("10^16");
    let sum = (&rounds * (&rounds - 1u8) / 2u8) * 34u8 * 5u8 + &rounds * 84u8 + 48u8;
    assert_eq!(sum_of_lost("dawson", "n=0..34*10^16-1"), (rounds * 5u8 + 3u8, sum));
}
