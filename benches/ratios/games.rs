//! Games of many heaps, rules and graphs.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::auxiliary::{COMPARISON, compare, row};
use crate::timing::{grundy, heading, scratch, time};

const RULE: &str = "rule(a, b, c: (i, b, c) for i in 0..a-1; \
    (i, j, c) for i in 0..a for j in 0..b-1; (i, b, k) for i in 0..a for k in 0..c-1)";

pub fn many_heaps() {
    heading(&COMPARISON);
    let [forty, more] = [39, 47].map(|last| format!("0..{last} ").repeat(4) + "--summary");
    compare(&format!("moore(4,2) {forty}"), "option_scan 40 12 13 14 23 24 34", "values");
    compare(
        &format!("simplicial({{1,2}},{{2,3}},{{3,4}}) {more}"),
        "option_scan 48 12 23 34",
        "values",
    );

    let wythoff = "wythoff 0..511 0..511 --summary";
    let plain = grundy(&format!("table {wythoff} --method definition"));
    row(wythoff, "--method definition", &plain, "sum");

    std::fs::write(scratch().join("aux.rule"), RULE).unwrap();
    std::fs::write(scratch().join("aux.py"), include_str!("cached_mex.py")).unwrap();
    let python = time(Path::new("python3"), "aux.py 48");
    row("@aux.rule 0..47 0..47 0..47 --summary", "cached_mex.py 48", &python, "sum");
}

pub fn search() {
    heading(&["`grundy table … --summary`", "time", "memory"]);
    let print = |title: &str, arguments: &str| {
        let run = grundy(&format!("table {arguments} --summary"));
        println!("| {title} | {run} | {} |", run.memory());
    };
    for last in [60, 80] {
        print(&format!("`'nim \\| kayles' 1 0..{last}`"), &format!("nim|kayles 1 0..{last}"));
    }
    for last in [1023, 4095] {
        let thresholds = format!("wythoff 0..{last} 0..{last} --of threshold");
        print(&format!("`{thresholds}`"), &thresholds);
    }
    for edges in [1_000_000, 10_000_000] {
        for (name, [start, arrow, end]) in
            [("edges.csv", ["", ",", ""]), ("edges.dot", ["digraph {\n", " -> ", "}"])]
        {
            write_graph(name, edges, [start, arrow, end]).unwrap();
            print(&format!("`'graph({name})' ..`, {edges} edges"), &format!("graph({name}) .."));
            std::fs::remove_file(scratch().join(name)).unwrap();
        }
    }
}

/// Ten edges from each vertex, to any earlier ones.
fn write_graph(name: &str, edges: u64, [start, arrow, end]: [&str; 3]) -> std::io::Result<()> {
    let mut file = BufWriter::new(File::create(scratch().join(name))?);
    write!(file, "{start}")?;
    for edge in 10..edges + 10 {
        let scattered = edge.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        writeln!(file, "v{}{arrow}v{}", edge / 10, scattered % (edge / 10))?;
    }
    write!(file, "{end}")?;
    file.flush()
}
