//! Misère quotients, and the searches beside them.

use crate::timing::{baseline, grundy, heading};

pub fn quotients() {
    let sweep = baseline("layer_sweep 1024 1024 1024");
    heading(&[
        "`grundy quotient …`",
        "order",
        "time",
        "memory",
        &format!("beside `layer_sweep 1024 1024 1024`, {sweep}"),
    ]);
    for (job, order) in [
        ("kayles", 40),
        ("octal(.07) --limit 33", 638),
        ("octal(.644)", 172),
        ("octal(4.7) --limit 26", 230),
    ] {
        let run = grundy(&format!("quotient {job}"));
        assert_eq!(run.figure("order"), format!("{order},"));
        println!("| `{job}` | {order} | {run} | {} | {} |", run.memory(), run.beside(&sweep));
    }
    println!();
    heading(&["`grundy … --misere`", "time", "memory"]);
    for command in [
        "value kayles 25 12 9 --of outcome",
        "moves kayles 10^40 25 12",
        "table kayles 0..999 0..999 0..99 --of outcome --summary",
        "value kayles 25 12 9",
        "value kayles 48",
        "value kayles 25 12 9 --of genus",
    ] {
        let run = grundy(&format!("{command} --misere"));
        println!("| `{command}` | {run} | {} |", run.memory());
    }
}
