//! The table of values. It has an *entry* for each position: 0 if that is unknown, and else 1 more than its value.
//!
//! Threads share it. Only one writes an entry, and [the front](super::front) orders that before any read by another.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicUsize};

use super::table::{Stored, View};

pub const UNKNOWN: usize = 0;

pub trait Entry:
    Copy + Default + Ord + From<u8> + Into<u32> + TryFrom<usize> + Send + Sync + 'static
{
    type Shared: From<Self> + Send + Sync;

    fn get(shared: &Self::Shared) -> Self;
    fn set(self, shared: &Self::Shared);
    fn of(shared: Self::Shared) -> Self;
}

macro_rules! entry {
    ($plain:ty, $shared:ty) => {
        impl Entry for $plain {
            type Shared = $shared;

            #[inline(always)]
            fn get(shared: &$shared) -> Self {
                shared.load(Relaxed)
            }

            #[inline(always)]
            fn set(self, shared: &$shared) {
                shared.store(self, Relaxed);
            }

            #[inline(always)]
            fn of(shared: $shared) -> Self {
                shared.into_inner()
            }
        }
    };
}

entry!(u8, AtomicU8);
entry!(u16, AtomicU16);
entry!(u32, AtomicU32);

pub struct Entries<T: Entry> {
    pub table: Vec<T::Shared>,
    /// A thread sets these two before it lets any other read the entry that gave cause.
    pub has_unknown: AtomicBool,
    pub greatest: AtomicUsize,
}

impl<T: Entry> Entries<T> {
    /// The conversions here compile to nothing, so no page of memory is touched before its turn.
    pub fn new(cells: usize) -> Self {
        let table = vec![T::default(); cells].into_iter().map(T::Shared::from).collect();
        Self { table, has_unknown: false.into(), greatest: 0.into() }
    }

    pub fn into_stored(self) -> Box<dyn Stored> {
        Box::new(self.table.into_iter().map(T::of).collect::<Vec<_>>())
    }
}

impl<T: Entry> Stored for Vec<T> {
    fn read(&self, view: &View, cells: &mut [u32]) {
        view.for_each_run(|[to, from], length, steps| match steps {
            [1, 1] => {
                let pairs = cells[to..][..length].iter_mut().zip(&self[from..]);
                pairs.for_each(|(cell, &entry)| *cell = entry.into().wrapping_sub(1))
            }
            [spacing, step] => (0..length)
                .for_each(|number| cells[to + number * spacing] = self.at(from + number * step)),
        });
    }

    fn at(&self, index: usize) -> u32 {
        self[index].into().wrapping_sub(1)
    }

    fn greatest_in(&self, view: &View) -> u32 {
        let mut greatest = T::default();
        view.for_each_run(|[_, from], length, [_, step]| {
            greatest = match step {
                1 => self[from..][..length].iter().copied().fold(greatest, T::max),
                _ => (0..length).map(|number| self[from + number * step]).fold(greatest, T::max),
            }
        });
        greatest.into() - 1
    }

    fn bound(&self) -> u64 {
        (1 << (8 * size_of::<T>())) - 1
    }

    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}
