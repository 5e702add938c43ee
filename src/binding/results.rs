//! Results that Python gets as one list. They count towards the memory limit, and gathering them can be stopped.

use grundy_base::error::Result;
use grundy_queries::query::{Frame, list_as};
use num_bigint::BigUint;

use crate::{Heap, Position, Quantity, Selection, Solver, Value};

/// The least that a number or a tuple takes: once in Rust, and then once more as an object of Python's.
const BYTES_PER_OBJECT: usize = 96;

/// An item of such a list.
pub trait Collected {
    /// About how much memory it takes on its way.
    fn bytes(&self) -> usize;
}

impl Collected for BigUint {
    fn bytes(&self) -> usize {
        // It is held once here, and once by Python.
        BYTES_PER_OBJECT + 2 * self.bits() as usize / u8::BITS as usize
    }
}

impl Collected for Value {
    fn bytes(&self) -> usize {
        self.integers().iter().map(|integer| integer.magnitude().bytes()).sum()
    }
}

impl Collected for Option<Value> {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.as_ref().map_or(0, Value::bytes)
    }
}

impl Collected for Vec<Value> {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.iter().map(Value::bytes).sum::<usize>()
    }
}

impl Collected for Position {
    fn bytes(&self) -> usize {
        let bytes_of = |heap: &Heap| match heap {
            Heap::Size(size) => size.bytes(),
            Heap::Split(pieces) => {
                BYTES_PER_OBJECT + pieces.iter().map(BigUint::bytes).sum::<usize>()
            }
            Heap::Pieces(pieces) => {
                (1 + pieces.len()) * BYTES_PER_OBJECT
                    + pieces.iter().flatten().map(BigUint::bytes).sum::<usize>()
            }
            Heap::Board(diagram) => {
                2 * BYTES_PER_OBJECT + diagram.figure.bytes() + diagram.to_string().len()
            }
            vertex => BYTES_PER_OBJECT + 2 * vertex.to_string().len(),
        };
        BYTES_PER_OBJECT + self.heaps().iter().map(bytes_of).sum::<usize>()
    }
}

/// Every item of an iterator that may go on for very long.
pub fn collect<T: Collected>(
    solver: &Solver,
    items: impl Iterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    let budget = solver.budget();
    items.map(|item| item.and_then(|item| budget.spend(item.bytes()).map(|()| item))).collect()
}

/// A position, with the quantities that were asked for.
type Listed = (Position, Vec<Value>);

/// What [`Solver::list_with_draws`] visits, and the number of positions that it skips.
pub fn list(
    solver: &Solver,
    selection: &Selection,
    columns: &[Quantity],
    first: Option<u64>,
) -> Result<(Vec<Listed>, [u64; 2])> {
    let budget = solver.budget();
    let mut all = Vec::new();
    let render =
        |frame: &Frame, index: &[u64], cells: &[Value]| (frame.position(index), cells.to_vec());
    let keep = |batch: Vec<Listed>| {
        budget
            .spend(batch.iter().map(|(position, cells)| position.bytes() + cells.bytes()).sum())?;
        all.extend(batch);
        Ok(())
    };
    let left_out = list_as(solver.configuration(), selection, columns, first, render, keep)?;
    Ok((all, [left_out.skipped, left_out.undecided]))
}
