//! Any bytes as a graph's file. Nothing may panic, and a graph that is read must have a cycle or a value at every vertex.
#![no_main]

use grundy::{Axis, ErrorKind, Quantity, Solver};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let solver = Solver::new().memory(200_000_000);
    for layout in ["", ", edges", ", adjacency", ", counted", ", dimacs"] {
        let text = format!("graph('{}'{layout})", file.path().display());
        let Ok(game) = solver.game(&text) else { continue };
        match solver.summary(&game, &[Axis::vertices()], Quantity::Value) {
            Ok(summary) => assert!(summary.zeros > 0),
            Err(error) => {
                assert!(error.kind() == ErrorKind::TooLarge || error.to_string().contains("cycle"))
            }
        }
    }
});
