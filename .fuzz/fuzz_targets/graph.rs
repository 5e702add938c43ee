//! Any bytes as a graph's file. Nothing may panic, and a graph that is read must have a value at every vertex.
#![no_main]

use grundy::{Axis, Game, Quantity, Solver};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(game) = format!("graph('{}')", file.path().display()).parse::<Game>() {
        assert!(
            Solver::new().summary(&game, &[Axis::vertices()], Quantity::Value).unwrap().zeros > 0
        );
    }
});
