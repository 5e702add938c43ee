//! `rule(…)`, and the expressions that it is made of.

use grundy::{ErrorKind, Game, Method, Quantity, Solver, Target};

use crate::{game, position, values};

/// The value of an expression at n = 7, by way of the one option of a rule.
fn evaluated(expression: &str) -> i64 {
    let rule = game(&format!("rule(n: 1000 + ({expression}))"));
    let option = Solver::new().moves(&rule, &[7].into(), Target::Any).unwrap().next();
    option.unwrap().unwrap().to_string().parse::<i64>().unwrap() - 1000
}

#[test]
fn operators_mean_and_bind_as_in_python() {
    let cases = [
        ("1 + 2 * n - 3 - 4", 8),
        ("-n / 2", -4),
        ("n // -2", -4),
        ("-n % 3", 2),
        ("n % -3", -2),
        ("-2 ** 2 + 2 ** 3 ** 2 + 2^n", 636),
        ("1 | 6 xor 3 & n << 1", 5),
        ("(n & -n) + ~n + (-n >> 1)", -11),
        ("1 < n <= 7 != 8", 1),
        ("3 > 2 > 2", 0),
        ("n & 1 == 1", 1),
        ("not n == 3", 1),
        ("0 or n and 5", 5),
        ("(0 and 1/0) + (2 or 1/0) + (0 => 1/0) + (n < 0 < 1/0)", 3),
        ("0 => 0 => 0", 1),
        ("0 => 0 <=> 0", 0),
        ("5 <=> N", 1),
        ("1 if n < 7 else 2 if n < 8 else 1/0", 2),
        ("min(n, 3, 5) + MAX(n, 9) + abs(-n) + gcd(-12, 18)", 25),
        ("isqrt(48) + isprime(n) + isprime(-n) + bitlen(-8) + popcount(n)", 14),
        ("n ** 40 * 10^30 / n ** 39 / 1e30", 7),
        ("(1 << 200) >> 197", 8),
    ];
    for (expression, value) in cases {
        assert_eq!(evaluated(expression), value, "{expression}");
    }
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("rule(n: n ^ 1)", "write `xor` or `**`"),
        ("rule(a, b: (a + b xor 1, b))", "needs parentheses"),
        ("rule(n: 1 << n - 1)", "needs parentheses"),
        ("rule(n: n-k)", "unknown name `k`; the names here are n\n  rule(n: n-k)\n            ^"),
        ("rule(n: n-k if k > 1 for k in 1..2)", "unknown name `k`"),
        ("rule(n: n-1 if n = 1)", "write `==`"),
        ("rule(n: n-1 for n in 1..2)", "already in use"),
        ("rule(n: n-k for k in n)", "expected `..`"),
        ("rule(n: (1, 2))", "write `[x, y]`"),
        ("rule(x, y: x-1)", "has 1 heap, but the rule has 2"),
        ("rule(x, y: [x, 1])", "several pieces as `[(x, y, …), …]`"),
        ("rule(n: isqr(n))", "did you mean `isqrt`?"),
        ("rule(n: min(n))", "two numbers or more"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Game>().unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(cause),
            "{error}"
        );
    }
    let long = format!("rule(n: n{})", "-1".repeat(100_000));
    assert_eq!(long.parse::<Game>().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn faults_in_play_name_their_positions() {
    use ErrorKind::{BadInput, TooLarge};
    let cases = [
        (
            "rule(n: n - 1 - 0 / (n - 2))",
            "5",
            BadInput,
            "division by zero, in the rule at position (2)",
        ),
        ("rule(n: n-1; 4 if n == 2)", "9", BadInput, "cycle 4 → 3 → 2 → 4"),
        ("rule(n: n)", "3", BadInput, "cycle 3 → 3"),
        ("rule(n: (n + 1) % 1000)", "0", BadInput, "6 → 7 → … → 997 → 998 → 999 → 0 (1000 moves)"),
        ("rule(x, y: (y, x))", "1 2", BadInput, "cycle (1, 2) → (2, 1) → (1, 2)"),
        ("rule(n: [n, 1] if n > 1)", "3", BadInput, "cycle 3 → 3"),
        ("nim | rule(n: [n, 1] if n > 1)", "1 3", BadInput, "cycle 3 → 3"),
        ("nim | rule(n: 1 - n)", "1 1", BadInput, "play can go on for ever"),
        ("rule(n: n-k for k in 1..3:n-4)", "4", BadInput, "a step must be at least 1"),
        ("rule(n: n + 1)", "0", TooLarge, "memory limit"),
        ("rule(n: 2 * n)", "1", TooLarge, "2^62"),
        ("rule(n: n-k for k in 2..isqrt(n))", "10^12", TooLarge, "memory limit"),
        ("rule(n: isqrt(n) if n > 1)", "10^30", TooLarge, "2^62"),
    ];
    for (text, heaps, kind, cause) in cases {
        for (method, quantity) in [
            (Method::Automatic, Quantity::Value),
            (Method::Definition, Quantity::Value),
            (Method::Automatic, Quantity::Outcome),
        ] {
            let solver = Solver::new().method(method).memory(20_000_000);
            let error = solver.evaluate(&game(text), &position(heaps), quantity).unwrap_err();
            assert!(error.kind() == kind && error.to_string().contains(cause), "{text}: {error}");
        }
    }
}

#[test]
fn it_visits_only_what_play_can_reach() {
    let cases = [
        ("rule(n: n / 2 if n > 0; n / 3 if n > 0)", "10^18", None),
        ("rule(n: n - 2 if 1 / (n % 2 - 1))", "1002", Some(1u8)),
        (
            "rule(n: n / 2 if n % 2 == 0 and n > 0; 3 * n + 1 if n % 2 == 1 and n > 1)",
            "27",
            Some(1),
        ),
        ("rule(n: n - 1 if isqrt(n))", "3000001", Some(1)),
        ("vectors((10^9,0), (0,10^9)*)", "5*10^9 3*10^9", Some(2)),
    ];
    for (text, heaps, expected) in cases {
        let value = Solver::new().memory(200_000_000).value(&game(text), &position(heaps)).unwrap();
        let plain = || {
            Solver::new().method(Method::Definition).value(&game(text), &position(heaps)).unwrap()
        };
        assert_eq!(value, expected.map_or_else(plain, Into::into), "{text}");
    }
}

#[test]
fn a_rule_plays_as_the_game_that_it_spells_out() {
    let cases = [
        (
            "rule(x, y: (x-k, y) for k in 1..x; (x, y-k) for k in 1..y; (x-k, y-k) for k in 1..99;)",
            "wythoff",
            "0..40 0..50",
        ),
        (
            "rule(a,b,c: (i,b,c) for i in 0..a-1; (i,j,c) for i in 0..a for j in 0..b-1; (a-i,b,c-j) for j in 1..c for i in 0..a)",
            "aux",
            "0..9 0..12 0..15",
        ),
        ("rule(n: [k, n-k] for k in 1..n-1 if 2*k < n)", "grundy", "0..300"),
        ("rule(n: [k, n-t-k] for t in {1, 2} for k in 0..n)", "kayles", "0..200"),
        ("rule(n: n-k for k in 1..n if isprime(k))", "sub(primes)", "0..300"),
        ("rule(n: n-k*k for k in 1..isqrt(n))", "sub(squares)", "0..300"),
        (
            "rule(n: 3*k - 20 for k in -9..n:2 if 3*k - 20 < n)",
            "rule(n: k for k in 1..n-1:6)",
            "30..90",
        ),
        ("rule(n: [] if n == 1; n-2)", "rule(n: 0 if n == 1; n-2)", "0..9"),
        (
            "rule(x, y: (x-2*k, y+k) for k in 1..x; (x, y-1))",
            "vectors((2,-1)*, (0,1))",
            "0..30 0..9",
        ),
    ];
    for (rule, named, ranges) in cases {
        let expected = values(&Solver::new(), named, ranges);
        // A move that is never made keeps the rule from being recognised.
        let (heaps, moves) = rule["rule(".len()..].split_once(':').unwrap();
        let disguised = format!("rule({heaps}: ({heaps}) if isqrt({}) < 0; {moves}", &heaps[..1]);
        for rule in [rule, &disguised] {
            assert!(values(&Solver::new(), rule, ranges) == expected, "{rule}");
        }
    }
}

/// Here a heap of 0 has a move, so it is not nothing.
#[test]
fn an_empty_heap_may_have_moves() {
    let rule = "rule(n: [] if n == 0; [0, 0, 0] if n == 1; [1, 0] if n == 2)";
    for method in [Method::Automatic, Method::Definition] {
        assert_eq!(values(&Solver::new().method(method), rule, "0..2"), [1, 0, 0]);
        assert_eq!(values(&Solver::new().method(method), &format!("nim + {rule}"), "0 [0,0]"), [0]);
    }
    let mut moves = Solver::new().moves(&game(rule), &position("0"), Target::Any).unwrap();
    assert_eq!(moves.next().unwrap().unwrap().to_string(), "[]");
}
