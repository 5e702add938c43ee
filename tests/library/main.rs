//! Tests of the library, through its public interface.

mod automata;
mod blocking;
mod boards;
mod canonical_forms;
mod checkpoints;
mod cone_sweep;
mod constructors;
mod custom;
mod draws;
mod engines;
mod expressions;
mod far_rows;
mod figures;
mod formats;
mod forms;
mod formulas;
mod games;
mod gaps;
mod genus;
mod graphs;
mod heaps;
mod hexadecimal;
mod layers;
mod limits;
mod lines;
mod lists;
mod long_ranges;
mod moves;
mod neighbours;
mod offers;
mod order;
mod partitions;
mod periods;
mod pictures;
mod plots;
mod printable;
mod proving;
mod published;
mod quantifiers;
mod quick_rules;
mod quotients;
mod recognition;
mod rules;
#[path = "../common/shared.rs"]
mod shared;
mod solving;
mod splitting;
mod sums_of_positions;
mod syntax;
mod theory;
mod toys;
mod windows;

use std::sync::{Arc, Mutex};

use grundy::{Axis, BigUint, Decision, Fate, Game, Position, Quantity, Solver};
use grundy_plain::tables::{axes_of, cells, positions};
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1802), failure_persistence: None, ..Config::default() }
}

/// A solver, and the names of the offers that it has taken.
fn watched() -> (Solver, Arc<Mutex<Vec<&'static str>>>) {
    let taken = Arc::new(Mutex::new(Vec::new()));
    let list = taken.clone();
    let note = move |decision: &Decision| {
        let bids = decision.offers.iter().filter(|bid| bid.fate == Fate::Taken);
        list.lock().unwrap().extend(bids.map(|bid| bid.name));
    };
    (Solver::new().on_decision(note), taken)
}

/// Axes as they are typed, parted by spaces.
fn axes(text: &str) -> Vec<Axis> {
    text.split_whitespace().map(|axis| axis.parse().unwrap()).collect()
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

/// A number as it is typed.
fn number(text: &str) -> BigUint {
    position(text).to_string().parse().unwrap()
}

fn game(text: &str) -> Game {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The values of a game on axes, both as they are typed.
fn values(solver: &Solver, text: &str, ranges: &str) -> Vec<u64> {
    cells(&solver.table(&game(text), &axes(ranges), Quantity::Value).unwrap())
}
