//! Games in which a move subtracts a vector, as Wythoff's does.

use std::fmt;

use smallvec::SmallVec;

use super::{HEAP_LIMIT, Visitor, endless, heap_too_large};
use crate::error::{Error, Result};
use crate::words::joined;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Vector {
    /// Each is less than 2^62 from 0.
    pub entries: Vec<i64>,
    /// Whether any positive multiple may be subtracted.
    pub repeats: bool,
}

/// Play ends from every position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorSet {
    pub heaps: usize,
    /// Sorted, and none twice.
    pub vectors: Vec<Vector>,
}

impl VectorSet {
    pub fn new(heaps: usize, mut vectors: Vec<Vector>) -> Self {
        vectors.sort_by(|x, y| (&x.entries, !x.repeats).cmp(&(&y.entries, !y.repeats)));
        vectors.dedup_by(|later, earlier| later.entries == earlier.entries);
        Self { heaps, vectors }
    }

    pub fn wythoff() -> Self {
        let repeated = |entries: [i64; 2]| Vector { entries: entries.into(), repeats: true };
        Self::new(2, [[1, 0], [0, 1], [1, 1]].map(repeated).into())
    }

    /// Refuses a set with which play can go on for ever, and names the moves that do it.
    pub fn checked(self) -> Result<Self> {
        let Some(times) = endless::combination(&self)? else { return Ok(self) };
        let used = self.vectors.iter().zip(times).filter(|(_, times)| times.bits() > 0);
        let moves =
            used.map(|(vector, times)| format!("{times} × ({})", joined(&vector.entries, ",")));
        Err(Error::bad_input(format!(
            "play can go on for ever: the cycle of moves {} lowers no heap",
            joined(moves, " + ")
        )))
    }

    pub fn only_lowers(&self) -> bool {
        self.vectors.iter().flat_map(|vector| &vector.entries).all(|&entry| entry >= 0)
    }

    pub fn lowers_each_alone(&self) -> bool {
        let is_unit =
            |vector: &&Vector| vector.entries.iter().filter(|&&entry| entry != 0).eq([&1]);
        self.vectors.iter().filter(is_unit).count() == self.heaps
    }

    pub(super) fn options(&self, position: &[u64], visitor: &mut dyn Visitor) -> Result<()> {
        for Vector { entries, repeats } in &self.vectors {
            let lowered = position.iter().zip(entries).filter(|(_, entry)| **entry > 0);
            let most = lowered
                .map(|(size, &entry)| size / entry as u64)
                .min()
                .expect("play ends, so each vector lowers a heap");
            let count = if *repeats { most } else { most.min(1) };
            if count > 0 {
                let farthest = |(&size, &entry): (&u64, &i64)| {
                    let size = i128::from(size) - i128::from(entry) * i128::from(count);
                    (size < HEAP_LIMIT.into()).then_some(size as u64).ok_or_else(heap_too_large)
                };
                let mut first: SmallVec<[u64; 8]> =
                    position.iter().zip(entries).map(farthest).collect::<Result<_>>()?;
                visitor.run(&mut first, entries, count)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}){}", joined(&self.entries, ","), if self.repeats { "*" } else { "" })
    }
}
