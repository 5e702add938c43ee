//! Where a table's cells come from: an engine's results, a formula, or other tables combined.

use fearless_simd::Level;
use grundy_base::vectors::vectorised;
use grundy_theory::Operation;

use super::cell::Cell;
use super::kept::Kept;
use super::pages::Baseline;
use super::spread::{Spread, apply_to_first};
use crate::{Plan, Region};

/// `E` stands for an engine's results: first a job to be run, and then what is kept of them.
#[derive(Clone)]
pub enum Source<E = Kept> {
    /// The sum of the heaps.
    Depth,
    Engine(E),
    /// Folds the parts from the left. With none, every cell is 0.
    Combined(Operation, Vec<Part<E>>),
}

#[derive(Clone)]
pub struct Part<E = Kept> {
    /// For each heap of the part, the heaps of the whole that it is the sum of.
    pub groups: Vec<Vec<usize>>,
    pub source: Source<E>,
}

impl<E> Source<E> {
    pub fn try_map<F, X>(self, map: &mut impl FnMut(E) -> Result<F, X>) -> Result<Source<F>, X> {
        Ok(match self {
            Self::Depth => Source::Depth,
            Self::Engine(engine) => Source::Engine(map(engine)?),
            Self::Combined(operation, parts) => {
                let part = |part: Part<E>| {
                    Ok(Part { groups: part.groups, source: part.source.try_map(map)? })
                };
                Source::Combined(operation, parts.into_iter().map(part).collect::<Result<_, X>>()?)
            }
        })
    }

    pub fn engines(&self) -> Vec<&E> {
        match self {
            Self::Depth => Vec::new(),
            Self::Engine(engine) => vec![engine],
            Self::Combined(_, parts) => {
                parts.iter().flat_map(|part| part.source.engines()).collect()
            }
        }
    }

    /// Each engine, with the heaps of the whole that each of its heaps is the sum of. `groups` says the same of this source.
    pub fn engines_with(&self, groups: &[Vec<usize>]) -> Vec<(&E, Vec<Vec<usize>>)> {
        let Self::Combined(_, parts) = self else {
            return self.engines().into_iter().map(|engine| (engine, groups.to_vec())).collect();
        };
        let within =
            |heaps: &Vec<usize>| heaps.iter().flat_map(|&heap| groups[heap].clone()).collect();
        let engines = parts.iter().map(|part| {
            part.source.engines_with(&part.groups.iter().map(within).collect::<Vec<_>>())
        });
        engines.flatten().collect()
    }
}

impl Source {
    /// No cell of `region` is greater, nor is any number met on the way to one.
    pub fn bound(&self, region: &Region) -> u64 {
        match self {
            Self::Engine(Kept::Whole(table, _)) => table.greatest(),
            Self::Engine(Kept::Pages(pages)) if pages.baseline == Baseline::Zero => {
                pages.greatest_entry
            }
            Self::Depth | Self::Engine(_) => region.greatest_depth(),
            Self::Combined(operation, parts) => {
                let bounds =
                    parts.iter().map(|part| part.source.bound(&region.merged(&part.groups)));
                // An xor is at most the sum.
                match operation {
                    Operation::Xor | Operation::Sum => bounds.sum(),
                    _ => bounds.fold(0, u64::max),
                }
            }
        }
    }

    /// Overwrites `cells` with `window`, last heap fastest.
    pub fn read<T: Cell>(&self, level: Level, window: &Region, cells: &mut [T]) {
        T::read(self, level, window, cells);
    }

    pub(super) fn read_kept<T: Cell>(&self, level: Level, window: &Region, cells: &mut [T]) {
        self.read_by(level, window, cells, &|kept, window, cells| match kept {
            Kept::Pages(pages) => {
                match pages.baseline {
                    Baseline::Zero => cells.fill(T::default()),
                    Baseline::Depth => fill_with_depths(level, window, cells),
                }
                vectorised(
                    level,
                    #[inline(always)]
                    || pages.apply(window, cells),
                );
            }
            Kept::Whole(table, _) => {
                let mut results = vec![0; cells.len()];
                table.read(window, &mut results);
                T::fill_from(cells, &results);
            }
        });
    }
}

impl Plan {
    /// As [`Source::read`], before the jobs have run. `read_job` gives a window of the results of any of them.
    pub fn read_with(
        &self,
        level: Level,
        window: &Region,
        cells: &mut [u64],
        read_job: &dyn Fn(&Region, &mut [u64]),
    ) {
        self.read_by(level, window, cells, &|_, window, cells| read_job(window, cells));
    }
}

/// Overwrites cells with a window of an engine's results.
type Reader<'r, E, T> = &'r dyn Fn(&E, &Region, &mut [T]);

impl<E> Source<E> {
    fn read_by<T: Cell>(
        &self,
        level: Level,
        window: &Region,
        cells: &mut [T],
        reader: Reader<E, T>,
    ) {
        match self {
            Self::Depth => fill_with_depths(level, window, cells),
            Self::Engine(engine) => reader(engine, window, cells),
            Self::Combined(_, parts) if parts.is_empty() => cells.fill(T::default()),
            Self::Combined(operation, parts) => {
                for (number, part) in parts.iter().enumerate() {
                    let part_window = window.merged(&part.groups);
                    let spread = Spread::new(window, &part.groups, &part_window);
                    if number == 0 && spread.is_one_to_one() {
                        part.source.read_by(level, &part_window, cells, reader);
                        apply_to_first(*operation, cells);
                        continue;
                    }
                    let mut of_part = vec![T::default(); part_window.cells() as usize];
                    part.source.read_by(level, &part_window, &mut of_part, reader);
                    if number == 0 {
                        spread.copy(level, cells, &of_part);
                        apply_to_first(*operation, cells);
                    } else {
                        spread.combine(level, *operation, cells, &of_part);
                    }
                }
            }
        }
    }
}

/// This many cells stay in the first-level cache while they are copied.
const CACHED_CELLS: usize = 2048;

/// Works outwards from the last heap: each further size of a heap repeats the cells so far, one higher.
fn fill_with_depths<T: Cell>(level: Level, window: &Region, cells: &mut [T]) {
    cells[0] = T::narrow(window.least_depth());
    vectorised(
        level,
        #[inline(always)]
        || {
            let mut filled = 1;
            for side in window.sides().into_iter().rev() {
                let mut sizes = 1;
                while sizes < side as usize {
                    // Doubling keeps the runs long.
                    let repeated =
                        (CACHED_CELLS / filled).clamp(1, sizes).min(side as usize - sizes);
                    let (done, rest) = cells.split_at_mut(sizes * filled);
                    let higher = T::narrow(sizes as u64);
                    rest[..repeated * filled]
                        .iter_mut()
                        .zip(&*done)
                        .for_each(|(cell, &lower)| *cell = lower + higher);
                    sizes += repeated;
                }
                filled *= sizes;
            }
        },
    );
}
