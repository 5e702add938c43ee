//! The library against published numbers.

use grundy::{Quantity, Solver, Target};

use crate::periods::numbers;
use crate::shared::lines;
use crate::{axes, game, position, values};

fn terms(list: &str) -> Vec<u64> {
    list.split(',').map(|term| term.trim().parse().unwrap()).collect()
}

fn assert_starts(sequence: &str, found: impl IntoIterator<Item = u64>) {
    let Some(lines) = lines(&format!("oeis/{sequence}.txt")) else { return };
    let expected = terms(&lines[0]);
    assert_eq!(found.into_iter().take(expected.len()).collect::<Vec<_>>(), expected, "{sequence}");
}

#[test]
fn rows_in_the_oeis() {
    let rows = [
        ("A002186", "kayles", "0..200"),
        ("A002187", "dawson", "0..200"),
        ("A002188", "grundy", "0..200"),
        ("A014586", "sub(squares)", "0..200"),
        ("A014589", "sub(primes)", "0..200"),
        ("A046695", "officers", "0..200"),
        ("A071430", "octal(.16)", "1..200"),
        ("A071434", "octal(.1377)", "1..200"),
        ("A071435", "octal(.177)", "1..200"),
        ("A071436", "octal(.56)", "1..200"),
        ("A071452", "octal(.11377)", "1..200"),
        ("A004482", "wythoff", "1 0..200"),
        ("A004483", "wythoff", "2 0..200"),
        ("A004484", "wythoff", "3 0..200"),
        ("A004486", "wythoff", "5 0..200"),
        ("A004487", "wythoff", "6 0..200"),
    ];
    for (sequence, text, ranges) in rows {
        assert_starts(sequence, values(&Solver::new(), text, ranges));
    }
}

#[test]
fn squares_in_the_oeis() {
    let squares = [
        ("A003987", "nim"),
        ("A004481", "wythoff"),
        ("A307296", "vectors((1,0)*, (0,1)*, (1,1)*, (3,2)*)"),
        ("A307298", "vectors((1,0)*, (0,1)*, (1,1)*, (1,2)*, (2,3)*)"),
        ("A307300", "vectors((1,0)*, (0,1)*, (2,2)*)"),
        ("A307302", "vectors((1,0)*, (0,1)*, (3,3)*)"),
    ];
    for (sequence, text) in squares {
        let square = &values(&Solver::new(), text, "0..19 0..19");
        assert_starts(
            sequence,
            (0..20).flat_map(|sum| (0..=sum).map(move |y| square[20 * (sum - y) + y])),
        );
    }
}

#[test]
fn losing_positions_in_the_oeis() {
    let zeros = |text, ranges| {
        (0..)
            .zip(values(&Solver::new(), text, ranges))
            .filter(|&(_, value)| value == 0)
            .map(|(size, _)| size)
    };
    assert_starts("A030193", zeros("sub(squares)", "0..999"));
    assert_starts(
        "A000201",
        zeros("wythoff", "0..199 0..199")
            .filter(|cell| cell / 200 < cell % 200)
            .map(|cell| cell / 200),
    );
}

#[test]
fn misere_values() {
    for line in lines("heap_misere.txt").unwrap_or_default() {
        let (text, list) = line.split_once(' ').unwrap();
        assert_eq!(values(&Solver::new().misere(true), text, "0..20"), terms(list), "{text}");
    }
}

/// The longer ones are in the benchmark.
#[test]
fn the_sums_of_octal_games() {
    for line in lines("octal_sums.txt").unwrap_or_default() {
        let (code, figures) = line.split_once(' ').unwrap();
        let figures: Vec<u64> = figures.split(' ').map(|figure| figure.parse().unwrap()).collect();
        if let [power @ ..=20, cells, sum, max, zeros] = figures[..] {
            let solver = grundy::probes::with_window(Solver::new(), 1 << 17);
            let game = game(&format!("octal({code})"));
            let found =
                solver.summary(&game, &axes(&format!("1..2^{power}")), Quantity::Value).unwrap();
            assert_eq!(
                (found.cells, found.sum, found.max, found.zeros),
                (cells, sum.into(), max.into(), zeros)
            );
        }
    }
}

/// The two longest are in the benchmark.
#[test]
fn the_periods_of_octal_games() {
    for line in lines("octal_periods.txt").unwrap_or_default() {
        let [code, preperiod, period] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if !["0.376", "0.354"].contains(&code) {
            let row = Solver::new()
                .periods(&game(&format!("octal({code})")), &axes("0.."), Quantity::Value)
                .unwrap()
                .remove(0);
            assert_eq!(
                (numbers(&row), row.proved),
                (Some((preperiod.parse().unwrap(), period.parse().unwrap(), 0)), true),
                "{code}"
            );
        }
    }
}

#[test]
fn questions_that_people_bring() {
    let solver = Solver::new();
    assert_eq!(
        values(&solver, "rule(n: n-k for k in 1..n/2)", "1..9"),
        [0, 1, 0, 2, 1, 3, 0, 4, 2]
    );
    let splitting = values(&solver, "rule(n: [n-2*k, n-k] for k in 1..n/2)", "0..54");
    assert_eq!((&splitting[14..22], splitting[54]), (&[1, 2, 2, 1, 4, 4, 1, 4][..], 7));
    for (set, period) in [("1,2", 3), ("1,3", 2), ("1,2,5", 3), ("1,3,4", 7), ("2,5,7", 22)] {
        let row = solver
            .periods(&game(&format!("sub({set})")), &axes("0.."), Quantity::Value)
            .unwrap()
            .remove(0);
        assert_eq!((numbers(&row).unwrap().1, row.proved), (period, true));
    }
    let [first, second] = ["octal(.161)", "octal(.36)"].map(|text| values(&solver, text, "0..600"));
    assert_eq!(first.iter().zip(second).position(|(x, y)| *x != y), Some(519));
    assert_eq!(
        solver.moves(&game("grundy"), &position("92679"), Target::Any).unwrap().count(),
        46_339
    );
}
