//! Folds the cells of a compound's part into those of the whole.

use fearless_simd::Level;
use grundy_base::vectors::vectorised;
use grundy_theory::Operation;

use super::cell::Cell;
use crate::{PerHeap, Region, for_each_run};

/// How the cells of a part, read once on its own heaps, lie over a window of the whole.
///
/// A heap that is not in the part has the stride 0, and heaps that are merged into one of the part's share its stride.
pub struct Spread {
    sides: PerHeap,
    strides: PerHeap,
    part_strides: PerHeap,
}

impl Spread {
    pub fn new(window: &Region, groups: &[Vec<usize>], part_window: &Region) -> Self {
        let mut part_strides = PerHeap::from_elem(0, window.0.len());
        for (heaps, stride) in groups.iter().zip(part_window.strides()) {
            heaps.iter().for_each(|&heap| part_strides[heap] = stride);
        }
        Self { sides: window.sides(), strides: window.strides(), part_strides }
    }

    pub fn is_one_to_one(&self) -> bool {
        (0..self.sides.len())
            .all(|heap| self.sides[heap] == 1 || self.part_strides[heap] == self.strides[heap])
    }

    #[inline(never)]
    pub fn copy<T: Cell>(&self, level: Level, cells: &mut [T], of_part: &[T]) {
        self.fold(level, cells, of_part, |_, new| new);
    }

    /// Takes a further operand into `cells`. Only the operation of a sum of games has loops of its own for each stride, since those
    /// are long to compile. For the others each run of the part is spread first.
    #[inline(never)]
    pub fn combine<T: Cell>(
        &self,
        level: Level,
        operation: Operation,
        cells: &mut [T],
        of_part: &[T],
    ) {
        if operation == Operation::Xor {
            return self.fold(level, cells, of_part, |x, y| x ^ y);
        }
        let mut spread = Vec::new();
        let strides = [&self.strides[..], &self.part_strides];
        for_each_run(&self.sides, strides, |[to, from], length, [_, step]| {
            let run = &of_part[from..];
            spread.clear();
            match step {
                0 => spread.resize(length, run[0]),
                1 => {}
                _ => spread.extend(run.iter().step_by(step).take(length)),
            }
            apply(
                level,
                operation,
                &mut cells[to..][..length],
                if step == 1 { run } else { &spread },
            );
        });
    }

    fn fold<T: Cell>(
        &self,
        level: Level,
        cells: &mut [T],
        of_part: &[T],
        fold: impl Fn(T, T) -> T,
    ) {
        let fold = |cell: &mut T, new: T| *cell = fold(*cell, new);
        vectorised(
            level,
            #[inline(always)]
            || {
                for_each_run(
                    &self.sides,
                    [&self.strides, &self.part_strides],
                    #[inline(always)]
                    |[to, from], length, [_, step]| {
                        let cells = cells[to..][..length].iter_mut();
                        let run = &of_part[from..];
                        match step {
                            0 => cells.for_each(|cell| fold(cell, run[0])),
                            1 => cells.zip(run).for_each(|(cell, &new)| fold(cell, new)),
                            _ => cells.enumerate().for_each(|(i, cell)| fold(cell, run[i * step])),
                        }
                    },
                );
            },
        );
    }
}

/// What an operation other than xor does with a further operand.
#[inline(never)]
fn apply<T: Cell>(level: Level, operation: Operation, cells: &mut [T], operands: &[T]) {
    let zero = T::default();
    let one = T::narrow(1);
    let pairs = cells.iter_mut().zip(operands);
    vectorised(
        level,
        #[inline(always)]
        || match operation {
            Operation::Sum => pairs.for_each(|(x, &y)| *x = *x + y),
            Operation::Least => pairs.for_each(|(x, &y)| *x = y.min(*x)),
            Operation::Any => pairs.for_each(|(x, &y)| *x = one.min(y).max(*x)),
            Operation::Excess => pairs.for_each(|(x, &y)| *x = y.max(*x) - y),
            Operation::Skipping => pairs.for_each(|(x, &y)| {
                *x = if *x == zero { y } else { *x - if *x <= y { one } else { zero } }
            }),
            Operation::Xor | Operation::Odd | Operation::Quotient(_) => {}
        },
    );
}

/// What an operation does to its first operand.
#[inline(never)]
pub fn apply_to_first<T: Cell>(operation: Operation, cells: &mut [T]) {
    let cells = cells.iter_mut();
    match operation {
        Operation::Any => cells.for_each(|cell| *cell = T::narrow(1).min(*cell)),
        Operation::Odd => cells.for_each(|cell| *cell = T::narrow((*cell).into() % 2)),
        Operation::Quotient(divisor) => {
            cells.for_each(|cell| *cell = T::narrow((*cell).into() / divisor))
        }
        _ => {}
    }
}
