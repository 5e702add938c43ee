//! Games on boards, beside igsolve and a plain program for Node Kayles, and against the published figures.
//! The first is under the GPL, so it is only installed and run.

use crate::timing::{built, grundy, heading, installed, shared, time};

/// For each line of the published figures, how many of them take under a minute.
const QUICK_FIGURES: [usize; 8] = [15, 5, 0, 0, 1, 1, 33, 3];

pub fn beside_others() {
    let igsolve = installed("igsolve", "0.1.2");
    let node_kayles = built("node_kayles");
    heading(&["`grundy value …`", "time", "memory", "beside", "time", "ratio"]);
    for (question, program, job, word) in [
        ("cram 4 11", &igsolve, "--tt hash-map cram -r 4 -c 11", "position:"),
        ("cram 5 8", &igsolve, "--tt hash-map cram -r 5 -c 8", "position:"),
        ("chomp 12 12", &igsolve, "chomp -r 12 -c 12", "position:"),
        ("nodekayles(grid) 7 7", &node_kayles, "grid 7 7", "figure"),
        ("nodekayles(queens) 10 10", &node_kayles, "queens 10", "figure"),
        ("nodekayles(petersen) 22 2", &node_kayles, "petersen 22", "figure"),
    ] {
        let run = grundy(&format!("value {question}"));
        let other = time(program, job);
        assert_eq!(run.output.trim(), other.figure(word), "{question}");
        let name = program.file_name().unwrap().display();
        println!(
            "| `{question}` | {run} | {} | `{name} {job}` | {other} | {} |",
            run.memory(),
            run.beside(&other)
        );
    }
    println!();
    let Some(figures) = shared("data/boards.txt") else { return };
    let figures = std::fs::read_to_string(figures).unwrap();
    heading(&["`grundy table …`", "time", "memory"]);
    for (line, count) in figures
        .lines()
        .filter(|line| !line.starts_with('#'))
        .zip(QUICK_FIGURES)
        .filter(|(_, count)| *count > 0)
    {
        let [game, fixed, first, values] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let last = first.parse::<usize>().unwrap() + count - 1;
        confirm(
            &format!("{game} {fixed} {first}..{last}"),
            &values.split(',').take(count).collect::<Vec<_>>().join(", "),
        );
    }
    // OEIS A344227 and A316533.
    confirm("nodekayles(queens) n=1..12 n", "1, 1, 2, 1, 3, 1, 2, 3, 1, 0, 1, 0");
    confirm(
        "nodekayles(petersen) 5..26 2",
        "1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0",
    );
}

fn confirm(table: &str, terms: &str) {
    let run = grundy(&format!("table {table} --format terms"));
    assert_eq!(run.output.trim(), terms, "{table}");
    println!("| `{table}` | {run} | {} |", run.memory());
}
