//! Claims, counts and pictures.

use std::fs::File;
use std::io::BufReader;
use std::time::Instant;

use crate::timing::{Timing, baseline, grundy, heading, scratch};

pub fn claims() {
    heading(&["`grundy …`", "time", "memory", "beside `layer_sweep 256 256 256`"]);
    let cube = "aux 0..255 0..255 0..255";
    let sweep = baseline("layer_sweep 256 256 256");
    for claim in ["value >= a + (b xor c)", "value(a+1, b, c) > value"] {
        let command = format!("check {cube} --claim '{claim}'");
        let run = grundy(&command);
        println!("| `{command}` | {run} | {} | {} |", run.memory(), run.beside(&sweep));
    }
    for command in [
        "list aux 0..1023 0..1023 0..1023 --count --where 'value == a'",
        "list wythoff 0..9999 0..9999 --count --method reach",
    ] {
        let run = grundy(command);
        println!("| `{command}` | {run} | {} | |", run.memory());
    }
}

pub fn pictures() {
    heading(&[
        "`grundy plot … -o plot.png`",
        "time",
        "`--summary`",
        "encoding",
        "share of twice the summary plus the encoding",
    ]);
    for table in [
        "aux 1 0..4095 0..4095",
        "nim 0..4095 0..4095 --of threshold",
        "wythoff 0..4095 0..4095",
        "nim 0..4095 0..4095",
    ] {
        let summary = grundy(&format!("table {table} --summary"));
        for bare in ["", " --bare"] {
            let run = grundy(&format!("plot {table}{bare} -o plot.png"));
            let encoding = encoding();
            let share = run.seconds / (2.0 * summary.seconds + encoding.seconds);
            println!("| `{table}{bare}` | {run} | {summary} | {encoding} | {share:.2} |");
        }
    }
}

/// The time that the `png` crate takes to encode the pixels of `plot.png` again.
fn encoding() -> Timing {
    let file = BufReader::new(File::open(scratch().join("plot.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let encode = |_| {
        let start = Instant::now();
        let encoder = png::Encoder::with_info(std::io::sink(), reader.info().clone()).unwrap();
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        start.elapsed().as_secs_f64()
    };
    Timing { seconds: (0..3).map(encode).fold(f64::MAX, f64::min), bytes: 0, output: String::new() }
}
