//! How many linear rules `solve` solves, of some that are drawn at random from the kinds that papers study.

use std::collections::BTreeMap;
use std::time::Instant;

use fastrand::Rng;
use grundy::{Axis, Game, Quantity, Selection, Solved, Solver};
use itertools::Itertools;

use crate::timing::heading;

const RULES: usize = 200;
/// For one, two and three heaps, the side of the largest table that is searched.
const LIMITS: [u64; 3] = [1 << 16, 512, 64];
/// A solution that needed no table is checked to this side.
const LEAST_SIDE_CHECKED: [u64; 3] = [4096, 64, 16];

const RESULTS: [&str; 5] = ["formula", "in words", "recurrence", "automaton alone", "nothing"];

/// Each has its name, its heaps, and a way to draw the moves.
type Kind = (&'static str, &'static str, fn(&mut Rng) -> Vec<String>);

const KINDS: [Kind; 10] = [
    ("subtraction, by the heap's remainder", "n", |rng| {
        some(rng, 3, |rng| match rng.bool() {
            true => format!("n-{}", rng.u8(1..10)),
            false => format!("n-{} if n % {} == {}", rng.u8(1..10), rng.u8(2..5), rng.u8(0..2)),
        })
    }),
    ("subtract or divide", "n", |rng| {
        let mut moves = some(rng, 1, |rng| format!("n-{}", rng.u8(1..4)));
        let divisor = rng.u8(2..5);
        moves.push(format!("(n+{})/{divisor} if n > 1", rng.u8(0..divisor)));
        moves
    }),
    ("take up to a share", "n", |rng| {
        let share = rng.u8(2..8);
        let most = format!("({}*n+{})/{share}", rng.u8(1..share), rng.u8(0..share));
        vec![format!("n-k for k in {}..{most}", [1, 1, 2][rng.usize(..3)])]
    }),
    ("two or three vectors", "x,y", |rng| {
        some(rng, 2, |rng| subtracting(&vector(rng, 2, 0..=4), ""))
    }),
    ("Wythoff's game, with other lines", "x,y", |rng| {
        let mut moves = nim(2);
        moves.push(match rng.u8(..3) {
            0 => subtracting(&[rng.i8(1..4), rng.i8(1..4)], "k"),
            1 => format!("(x-k,y-k) for k in 1..{}", rng.u8(1..6)),
            _ => format!(
                "(x-k,y-k-d) for d in -{}..{} for k in 1..x if k+d > 0",
                rng.u8(0..3),
                rng.u8(0..3)
            ),
        });
        moves
    }),
    ("take from one heap, and give to the other", "x,y", |rng| {
        let given = rng.u8(1..3);
        let least = given + rng.u8(1..3);
        let most = |heap: &str, rng: &mut Rng| {
            if rng.bool() { heap.into() } else { (least + rng.u8(0..3)).to_string() }
        };
        vec![
            format!("(x-k,y+{given}) for k in {least}..{}", most("x", rng)),
            format!("(x+{given},y-k) for k in {least}..{}", most("y", rng)),
        ]
    }),
    ("a limit that the last move sets", "n,m", |rng| {
        vec![format!("(n-k, min({}*k+{}, n-k)) for k in 1..min(n,m)", rng.u8(1..4), rng.u8(0..3))]
    }),
    ("two or three vectors", "x,y,z", |rng| {
        some(rng, 2, |rng| subtracting(&vector(rng, 3, 0..=2), ""))
    }),
    ("Nim with one more move", "x,y,z", |rng| {
        let times = if rng.bool() { "k" } else { "" };
        [nim(3), vec![subtracting(&vector(rng, 3, 0..=1), times)]].concat()
    }),
    ("some heaps lowered at once", "x,y,z", |rng| {
        some(rng, 2, |rng| {
            let lowered = vector(rng, 3, 0..=1);
            let heaps = || ["x", "y", "z"].into_iter().zip(&lowered);
            let option =
                heaps().map(|(heap, &is)| if is > 0 { format!("{heap}1") } else { heap.into() });
            let loops = heaps()
                .filter(|(_, is)| **is > 0)
                .map(|(heap, _)| format!("for {heap}1 in 0..{heap}-1"));
            format!("({}) {}", { option }.join(","), { loops }.join(" "))
        })
    }),
];

/// So many moves, or one more.
fn some(rng: &mut Rng, fewest: usize, the_move: fn(&mut Rng) -> String) -> Vec<String> {
    (0..fewest + rng.usize(..2)).map(|_| the_move(rng)).unique().collect()
}

fn vector(rng: &mut Rng, heaps: usize, entries: std::ops::RangeInclusive<i8>) -> Vec<i8> {
    let mut vectors =
        std::iter::repeat_with(|| (0..heaps).map(|_| rng.i8(entries.clone())).collect_vec());
    vectors.find(|vector| vector.iter().any(|&entry| entry > 0)).unwrap()
}

/// Once, or with a variable for `times`, any number of times.
fn subtracting(vector: &[i8], times: &str) -> String {
    let factor = if times.is_empty() { String::new() } else { format!("*{times}") };
    let heaps = || ["x", "y", "z"].into_iter().zip(vector);
    let option = heaps().map(|(heap, entry)| format!("{heap}-{entry}{factor}")).join(",");
    let lowered = heaps().find(|(_, entry)| **entry > 0).unwrap().0;
    let clause =
        if times.is_empty() { String::new() } else { format!(" for {times} in 1..{lowered}") };
    format!("({option}){clause}")
}

fn nim(heaps: usize) -> Vec<String> {
    let unit = |heap| (0..heaps).map(|other| i8::from(other == heap)).collect_vec();
    (0..heaps).map(|heap| subtracting(&unit(heap), "k")).collect()
}

pub fn shares() {
    let mut rng = Rng::with_seed(2026);
    let mut found: BTreeMap<usize, Vec<(&str, f64)>> = BTreeMap::new();
    for number in (0..KINDS.len()).cycle().take(RULES) {
        let (_, names, moves) = KINDS[number];
        let game: Game = format!("rule({names}: {})", moves(&mut rng).join("; ")).parse().unwrap();
        let heaps = names.split(',').count();
        let solver = Solver::new().period_limit(LIMITS[heaps - 1].try_into().unwrap());
        let start = Instant::now();
        let solved = solver.solve(&game, &[], Quantity::Outcome).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let result = match (solved.kind, &solved.formula) {
            _ if !solved.proved => "nothing",
            (Some("recurrence"), _) => "recurrence",
            (Some("automaton"), Some(_)) => "in words",
            (Some("automaton"), None) => "automaton alone",
            _ => "formula",
        };
        if solved.proved {
            check(&game, heaps, &solved);
        }
        eprintln!("{result:15} {seconds:6.2} s  {game}");
        found.entry(number).or_default().push((result, seconds));
    }

    heading(&[&["heaps", "kind"], &RESULTS[..]].concat());
    for (&number, results) in &found {
        let (kind, names, _) = KINDS[number];
        let counts = RESULTS.map(|result| results.iter().filter(|it| it.0 == result).count());
        println!("| {} | {kind} | {} |", names.split(',').count(), counts.iter().join(" | "));
    }
    let times = RESULTS.map(|result| {
        let of_result = found.values().flatten().filter(|it| it.0 == result);
        of_result.map(|it| it.1).sorted_by(f64::total_cmp).collect_vec()
    });
    let row = |name: &str, figure: &dyn Fn(&[f64]) -> Option<String>| {
        println!(
            "| | {name} | {} |",
            times.iter().map(|it| figure(it).unwrap_or_default()).join(" | ")
        );
    };
    row("**share**", &|times| Some(format!("**{}%**", times.len() as f64 * 100.0 / RULES as f64)));
    row("median time", &|times| Some(format!("{:.2} s", times.get(times.len() / 2)?)));
    row("longest time", &|times| Some(format!("{:.2} s", times.last()?)));
}

/// Against a table whose side is twice that of the largest one that was searched.
fn check(game: &Game, heaps: usize, solved: &Solved) {
    let side = (2 * solved.searched).max(LEAST_SIDE_CHECKED[heaps - 1]);
    let axes = vec![Axis::from(0..side); heaps];
    if let Some(formula) = &solved.formula {
        let claim = format!("outcome == P <=> {formula}").parse().unwrap();
        assert!(
            Solver::new().check(&Selection::new(game, &axes), &claim).unwrap().holds(),
            "{game}"
        );
        return;
    }
    let mut outcomes = vec![0u32; side.pow(heaps as u32) as usize];
    let table = Solver::new().table(game, &axes, Quantity::Outcome).unwrap();
    table.read(&vec![0..side; heaps], &mut outcomes).unwrap();
    let claimed: Vec<u32> = match solved.automaton() {
        Some(description) => {
            let accepted =
                description.automaton.outputs_below(&vec![side as usize; heaps]).unwrap();
            accepted.into_iter().map(|output| 1 - output).collect()
        }
        None => (0..side)
            .map(|size| solved.at(&[size].into_iter().collect()).unwrap().try_into().unwrap())
            .collect(),
    };
    assert!(claimed == outcomes, "{game}");
}
