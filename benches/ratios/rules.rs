//! Rules, beside programs that were written for each game.

use crate::timing::{baseline, grundy, heading};

const PASS: &str = "rule(x,y,z,p: (k,y,z,p) for k in 0..x-1; (x,k,z,p) for k in 0..y-1; \
    (x,y,k,p) for k in 0..z-1; (x,y,z,0) if p==1 and x+y+z>0)";
pub const WIDER_WYTHOFF: &str = "rule(x,y: (k,y) for k in 0..x-1; (x,k) for k in 0..y-1; \
    (x-k,y-k-d) for d in -1..1 for k in 1..x if k+d>0)";
pub const FIBONACCI: &str = "rule(n,m: (n-k, min(2*k, n-k)) for k in 1..min(n,m))";
const CHOMP: &str = "rule(x,y,z: (k,min(y,k),min(z,k)) for k in 1..x-1; \
    (x,k,min(z,k)) for k in 0..y-1; (x,y,k) for k in 0..z-1)";
const STAR_KAYLES: &str = "rule(j,l: (r,l) for r in 0..j-1; [(r,0),(0,l-1)] for r in 0..j; \
    [(j,i),(0,l-t-i)] for t in 1..2 for i in 0..l-t)";

pub fn by_hand() {
    heading(&["game", "`grundy …`", "time", "memory", "`by_hand`", "time", "ratio"]);
    for (name, game, command, job) in [
        (
            "Nim with a pass, as a rule",
            PASS,
            "list GAME 0..600 0..600 0..600 1 --count",
            "pass 600",
        ),
        (
            "`pass(nim+nim+nim)`",
            "pass(nim+nim+nim)",
            "list GAME 0..600 0..600 0..600 1 --count",
            "pass 600",
        ),
        (
            "Wythoff's game with a wider diagonal",
            WIDER_WYTHOFF,
            "list GAME 0..20000 0..20000 --count --method reach",
            "wythoff2 20000",
        ),
        ("Fibonacci Nim", FIBONACCI, "table GAME 0..10000 n --summary", "fibonacci 10000"),
        ("Chomp on three rows", CHOMP, "list GAME 1..300 0..x 0..y --count", "chomp 300"),
        (
            "taking up to half",
            "rule(n: n-k for k in 1..n/2)",
            "table GAME 0..10^7 --summary --method reach",
            "half 10000000",
        ),
    ] {
        let run = grundy(&command.replace("GAME", &format!("'{game}'")));
        let by_hand = baseline(&format!("by_hand {job}"));
        let figure =
            if command.ends_with("--count") { run.output.trim() } else { run.figure("sum") };
        assert_eq!(figure, by_hand.figure("figure"), "{job}");
        println!(
            "| {name} | `{command}` | {run} | {} | `{job}` | {by_hand} | {} |",
            run.memory(),
            run.beside(&by_hand)
        );
    }
    let run = grundy(&format!("period '{STAR_KAYLES}' 0..64 0.."));
    assert_eq!(run.output.matches("(proved)").count(), 65);
    println!("| Star-Kayles | `period GAME 0..64 0..` | {run} | {} | | | |", run.memory());
}
