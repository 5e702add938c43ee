//! Computes a table into memory, as NumPy's format has it, and prints the seconds that the quickest of five runs took.
//!
//! `cargo run --release --example dense_table -- aux 1 0..4095 0..4095`

use std::time::Instant;

use grundy::{Error, Format, Game, Quantity, Solver};

fn main() -> Result<(), Error> {
    let mut words = std::env::args().skip(1);
    let game: Game = words.next().unwrap_or_default().parse()?;
    let axes = game.axes(&words.collect::<Vec<_>>())?;
    let mut quickest = f64::MAX;
    for _ in 0..5 {
        let start = Instant::now();
        let solver = Solver::new();
        let table = solver.table(&game, &axes, Quantity::Value)?;
        let mut bytes =
            Vec::with_capacity(128 + 2 * table.shape().iter().product::<u64>() as usize);
        solver.write(&table, Format::Npy, &mut bytes)?;
        quickest = quickest.min(start.elapsed().as_secs_f64());
    }
    println!("{quickest}");
    Ok(())
}
