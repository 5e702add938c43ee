//! The closed forms of Wythoff's game, misère Nim, and Moore's and exact Nim, through the solver.

use grundy::{BigInt, ErrorKind, Position, Quantity, Solver, Target};

use crate::{game, number, position, positions, values};

fn moves(solver: &Solver, text: &str, heaps: &Position, value: u64) -> Vec<String> {
    let moves = solver.moves(&game(text), heaps, Target::Value(value.into())).unwrap();
    moves.map(|option| option.unwrap().to_string()).collect()
}

#[test]
fn the_winning_moves_of_wythoffs_game() {
    let plain = values(&Solver::new().shortcuts(false), "wythoff", "0..89 0..89");
    for at in positions(&[0..90, 0..90]) {
        let is_option = |to: &&Vec<u64>| {
            **to != at && (to[0] == at[0] || to[1] == at[1] || at[0] - to[0] == at[1] - to[1])
        };
        let below = positions(&[0..at[0] + 1, 0..at[1] + 1]);
        let lost =
            below.iter().filter(|to| plain[(90 * to[0] + to[1]) as usize] == 0).filter(is_option);
        let expected: Vec<_> = lost.map(|to| format!("{} {}", to[0], to[1])).collect();
        assert_eq!(moves(&Solver::new(), "wythoff", &[at[0], at[1]].into(), 0), expected);
    }
}

#[test]
fn at_any_size() {
    let normal = Solver::new().explain(true);
    let misere = Solver::new().explain(true).misere(true);
    // The digits of the golden ratio.
    let lost = "1618033988749894848 2618033988749894848";
    assert_eq!(
        moves(&normal, "wythoff", &position("1618033988749894848+9 2618033988749894848+9"), 0)
            .last()
            .unwrap(),
        lost
    );
    assert_eq!(moves(&misere, "nim", &position("1 1 10^18"), 0), ["1 1 1"]);
    let cases = [
        (&normal, "wythoff", lost, Quantity::Value, "0", "wythoff"),
        (&normal, "wythoff", "10^18 10^19", Quantity::Outcome, "1", "wythoff"),
        (&misere, "nim", "2^70 2^70+1 0", Quantity::Value, "1", "misere-nim"),
        (&normal, "moore(3,2)", "10^20 10^20 10^20+1", Quantity::Value, "1", "moore-value"),
        (
            &normal,
            "moore(5,2)",
            "2^70+1 2^70+2 2^70+3 3 0",
            Quantity::Outcome,
            "0",
            "moore-outcome",
        ),
        (&normal, "exact(3,2)", "10^20 10^20 10^30", Quantity::Value, "2*10^20", "exact-value"),
        (
            &normal,
            "exact(5,2)",
            "10^20 10^20 10^20 10^20 10^20",
            Quantity::Depth,
            "25*10^19",
            "exact-depth",
        ),
        (&normal, "circular(4,2)", "10^20 7 10^20 7", Quantity::Value, "0", "circular"),
    ];
    for (solver, text, heaps, quantity, value, name) in cases {
        let answer = solver.evaluate(&game(text), &position(heaps), quantity).unwrap();
        assert_eq!(
            (answer.value, answer.steps[0].name),
            (BigInt::from(number(value)), name),
            "{text}"
        );
    }
    let error = normal.value(&game("wythoff"), &position("10^18 10^19")).unwrap_err();
    assert!(
        error.kind() == ErrorKind::TooLarge && error.to_string().contains("at least 1"),
        "{error}"
    );
}
