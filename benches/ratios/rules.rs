//! Rules, beside programs that were written for each game.

use std::path::Path;

use itertools::Itertools;

use crate::timing::{baseline, grundy, heading, scratch, time};

const PASS: &str = "rule(x,y,z,p: (k,y,z,p) for k in 0..x-1; (x,k,z,p) for k in 0..y-1; \
    (x,y,k,p) for k in 0..z-1; (x,y,z,0) if p==1 and x+y+z>0)";
pub const WIDER_WYTHOFF: &str = "rule(x,y: (k,y) for k in 0..x-1; (x,k) for k in 0..y-1; \
    (x-k,y-k-d) for d in -1..1 for k in 1..x if k+d>0)";
pub const FIBONACCI: &str = "rule(n,m: (n-k, min(2*k, n-k)) for k in 1..min(n,m))";
const CHOMP: &str = "rule(x,y,z: (k,min(y,k),min(z,k)) for k in 1..x-1; \
    (x,k,min(z,k)) for k in 0..y-1; (x,y,k) for k in 0..z-1)";
const STAR_KAYLES: &str = "rule(j,l: (r,l) for r in 0..j-1; [(r,0),(0,l-1)] for r in 0..j; \
    [(j,i),(0,l-t-i)] for t in 1..2 for i in 0..l-t)";

const YAMA: &str = "rule(x,y: (x-k,y+1) for k in 2..x; (x+1,y-k) for k in 2..y)";
const MAHARAJA: &str = "rule(x,y: (x-k,y) for k in 1..x; (x,y-k) for k in 1..y; \
    (x-k,y-k) for k in 1..x; (x-1,y-2); (x-2,y-1))";
const TRIPLE: &str = "rule(n,m: (n-k, min(3*k, n-k)) for k in 1..min(n,m))";
const HALF: &str = "rule(n: n-k for k in 1..n/2)";
const COPRIME: &str = "rule(n: n-k for k in 1..n if gcd(n,k) == 1)";
const DIVISORS: &str = "rule(n: n-k for k in 1..n-1 if n%k == 0)";
const EUCLID: &str =
    "rule(x,y: (x-k*y,y) if y>0 for k in 1..(x-1)/y; (x,y-k*x) if x>0 for k in 1..(y-1)/x)";

/// Heaps that rise, a heap that is divided, loops that outlast their moves, and two loops that a condition ties.
const OF_VALUES: [&str; 4] = [
    YAMA,
    "rule(x,y: (x-1,y); (x,y-1); (x/2,y/2) if x+y)",
    "rule(x,y: (x-k*k,y) for k in 1..x; (x,y-k*k) for k in 1..y; (x-1,y-1))",
    "rule(x,y: (x-i,y-j) for i in 0..x for j in 0..y if i+j > 0 and (min(i,j) == 0 or abs(i-j) < 2))",
];

const WITH_PASS: &str = "list GAME 0..N 0..N 0..N 1 --count";
const SQUARE: &str = "list GAME 0..N 0..N --count";
const FIRST_MOVE: &str = "table GAME 0..N n --summary";

/// The name, the game, the command, the baseline, and the greatest N. A ratio that falls as N grows would show a cliff.
#[rustfmt::skip]
const JOBS: [(&str, &str, &str, &str, u64); 13] = [
    ("Nim with a pass, as a rule", PASS, WITH_PASS, "by_hand pass", 600),
    ("`pass(nim+nim+nim)`", "pass(nim+nim+nim)", WITH_PASS, "by_hand pass", 600),
    ("Wythoff's game with a wider diagonal", WIDER_WYTHOFF, SQUARE, "by_hand wythoff2", 50_000),
    ("Fibonacci Nim", FIBONACCI, FIRST_MOVE, "by_hand fibonacci", 10_000),
    ("Chomp on three rows", CHOMP, "list GAME 1..N 0..x 0..y --count", "by_hand chomp", 300),
    ("taking up to half", HALF, "table GAME 0..N --summary", "by_hand half", 10_000_000),
    ("taking a number prime to the heap", COPRIME, "table GAME 0..N --summary", "plain_rules coprime", 10_000),
    ("taking a proper divisor", DIVISORS, "table GAME 1..N --summary", "plain_rules divisors", 1_000_000),
    ("Euclid's game, as a rule", EUCLID, "table GAME 1..N 1..N --summary", "plain_rules euclid", 6000),
    ("`block(wythoff, 4)`", "block(wythoff,4)", SQUARE, "plain_rules blocking", 20_000),
    ("Yama Nim", YAMA, SQUARE, "from_papers yama", 50_000),
    ("Maharaja Nim", MAHARAJA, SQUARE, "from_papers maharaja", 50_000),
    ("taking up to three times the last move", TRIPLE, FIRST_MOVE, "from_papers triple", 10_000),
];

pub fn by_hand() {
    heading(&[
        "game",
        "`grundy …`",
        "N",
        "time",
        "memory",
        "baseline",
        "time",
        "ratio",
        "at 0.7 N",
        "at 0.4 N",
        "two threads to one",
    ]);
    for (name, game, command, job, greatest) in JOBS {
        let ours = |size: u64, threads: u32| {
            let command = command.replace("GAME", "'?'").replace('N', &size.to_string());
            grundy(&format!("{} --method reach --threads {threads}", command.replace('?', game)))
        };
        let [(run, theirs), middle, least] = [10, 7, 4].map(|tenths| {
            let size = greatest * tenths / 10;
            let (run, theirs) = (ours(size, 2), baseline(&format!("{job} {size}")));
            let figure =
                if command.ends_with("--count") { run.output.trim() } else { run.figure("sum") };
            assert_eq!(figure, theirs.figure("figure"), "{job} {size}");
            (run, theirs)
        });
        let [middle, least] = [middle, least].map(|(run, theirs)| run.beside(&theirs));
        println!(
            "| {name} | `{command}` | {greatest} | {run} | {} | `{job}` | {theirs} | {} | {middle} | {least} | {:.2} |",
            run.memory(),
            run.beside(&theirs),
            run.seconds / ours(greatest, 1).seconds
        );
    }

    println!();
    heading(&["`grundy …`", "time", "memory"]);
    let run = grundy(&format!("period '{STAR_KAYLES}' 0..64 0.."));
    assert_eq!(run.output.matches("(proved)").count(), 65);
    println!("| `period STAR_KAYLES 0..64 0..` | {run} | {} |", run.memory());
    let sorted: String = ('a'..='i').map(|before| format!(" {before}..10")).collect();
    let run =
        grundy(&format!("list slow(10,9) 0..10{sorted} --count --where 'remoteness % 2 == 0'"));
    assert_eq!(run.output.trim(), "89433");
    println!(
        "| `list 'slow(10,9)' 0..10 a..10 … i..10 --count --where 'remoteness % 2 == 0'` | {run} | {} |",
        run.memory()
    );
    for rule in OF_VALUES {
        let command = format!("table '{rule}' 0..1999 0..1999 --summary --method reach");
        let run = grundy(&command);
        println!("| `{command}` | {run} | {} |", run.memory());
    }
}

pub fn on_lists() {
    let parabola = (1..=400).rev().map(|row| 1 + row * row / 300).join(" ");
    let games = [
        (
            "welter",
            "rule(h...: sorted(h[:i] + [k] + h[i+1:]) for i in 0..len(h)-1 for k in 0..h[i]-1 if k not in h)",
            "3 9 14 20 24 28",
        ),
        (
            "dollar",
            "rule(h...: h[:i] + [k] + h[i+1:] for i in 0..len(h)-1 for k in (h[i-1]+1 if i else 0)..h[i]-1)",
            "5 11 17 23 28 33",
        ),
        (
            "turtles",
            "rule(h...: [x for x in 1..max(y for y in h) if (x in h) != (x in {t, k})] for t in h for k in 0..t-1)",
            "2 5 7 8 10 13 17",
        ),
        ("lctr", "rule(h...: h[1:] if len(h); [x-1 for x in h if x > 1] if len(h))", &parabola),
    ];
    std::fs::write(scratch().join("lists.py"), include_str!("cached_lists.py")).unwrap();
    heading(&["game", "heaps", "time", "memory", "`cached_lists.py`", "ratio"]);
    for (name, rule, heaps) in games {
        let run = grundy(&format!("value '{rule}' {heaps}"));
        let python = time(Path::new("python3"), &format!("lists.py {name} {heaps}"));
        assert_eq!(run.output, python.output, "{name}");
        let heaps = if heaps == parabola { "1 + i²/300, for i from 400 to 1" } else { heaps };
        println!(
            "| {name} | {heaps} | {run} | {} | {python} | {} |",
            run.memory(),
            run.beside(&python)
        );
    }
}
