//! The step of [`kernel`](super::kernel) for vectors as wide as a tile.
//!
//! A diagonal is then a single chain of counters, which alone would leave the processor waiting. So several
//! diagonals go together, each one value behind the last, and the minima pass from one to the next in
//! registers, those of the rows rotated by a lane.

use fearless_simd::prelude::*;

use super::SIDE;
use super::kernel::{Cells, HALF_BAND, Minima};
use super::layout::{IDLE, Lanes, Stored, store};

/// The diagonals that are in flight at once. The schedule of `offer!` below is written out for this number.
const TOGETHER: usize = 4;

/// As [`kernel::sweep_band`](super::kernel::sweep_band).
///
/// At step s, diagonal i of a group is offered the value s − i. It needs the minima that diagonal i − 1 left for
/// that value, one step earlier, so the diagonals go from last to first within a step, and each reads `passed`
/// before its predecessor overwrites it. Only the first diagonal loads minima, and only the last stores them.
///
/// The rows are stored as the last diagonal had them, rotated. `rotated` says by how much, so the next group
/// turns them on from there, and they are turned back once at the end.
#[inline(always)]
pub fn sweep_band<S: Simd, V, const RECORD: bool, const OTHERS: bool>(
    simd: S,
    cells: &mut Cells,
    minima: Minima,
    ceiling: Stored,
    takes: &mut [[Lanes; 2]],
) where
    V: SimdInt<S, Element = Stored>,
{
    let read = |lanes: &Lanes| V::from_slice(simd, &lanes.0[..V::LEN]);
    let write = |lanes: &mut Lanes, vector: V| vector.store_slice(&mut lanes.0[..V::LEN]);
    let zero = V::splat(simd, 0);
    let one = V::splat(simd, 1);
    let by_one = rotation::<S, V>(simd, 1);
    let mut rotated = 0;

    let groups = cells.counters.chunks_mut(TOGETHER).zip(cells.thresholds.chunks_mut(TOGETHER));
    for (first, (counters, thresholds)) in (0..).step_by(TOGETHER).zip(groups) {
        let mut counter = [V::splat(simd, store(IDLE)); TOGETHER];
        let mut threshold = [zero; TOGETHER];
        let mut least = V::splat(simd, ceiling);
        for i in 0..TOGETHER {
            if let (Some(counters), Some(thresholds)) = (counters.get(i), thresholds.get(i)) {
                counter[i] = read(counters);
                threshold[i] = read(thresholds);
                least = least.min(counter[i]);
            }
        }
        if least.simd_eq(ceiling).all_true() {
            thresholds.copy_from_slice(counters);
            continue;
        }
        let to_first = rotation::<S, V>(simd, first + 1 - rotated);
        rotated = first + TOGETHER;
        for half in 0..2 {
            let mut taken = [zero; TOGETHER];
            let mut passed = [(zero, zero); TOGETHER];
            let mut bit = [one; TOGETHER];
            // A macro, so that `i` is a constant and every vector stays in a register.
            macro_rules! offer {
                ($step:expr; $($i:literal)+) => {$({
                    let i: usize = $i;
                    let value: usize = half * HALF_BAND + $step - $i;
                    let (row, above) = match i.checked_sub(1) {
                        None => (read(&minima.rows[value]).swizzle_dyn(to_first), read(&minima.columns[value])),
                        Some(before) => (passed[before].0.swizzle_dyn(by_one), passed[before].1),
                    };
                    let current = counter[i];
                    let mut blocked_from = row.min(above);
                    let others = if OTHERS && i < counters.len() { &mut *minima.others } else { &mut [] };
                    for sheets in &*others {
                        blocked_from = blocked_from.min(read(&sheets[first + i][value]));
                    }
                    let takes = current.simd_lt(blocked_from);
                    passed[i] = (takes.select(current, row), takes.select(current, above));
                    threshold[i] = takes.select(threshold[i], current);
                    // One more if it takes the value. This form does not wait for the compare.
                    counter[i] = current.saturating_add(one).min(current.max(blocked_from));
                    taken[i] = takes.select(taken[i] | bit[i], taken[i]);
                    bit[i] += bit[i];
                    for sheets in others {
                        let other = &mut sheets[first + i][value];
                        write(other, takes.select(current, read(other)));
                    }
                    if i == TOGETHER - 1 {
                        write(&mut minima.rows[value], passed[i].0);
                        write(&mut minima.columns[value], passed[i].1);
                    }
                })+};
            }
            offer!(0; 0);
            offer!(1; 1 0);
            offer!(2; 2 1 0);
            for step in TOGETHER - 1..HALF_BAND {
                offer!(step; 3 2 1 0);
            }
            offer!(HALF_BAND; 3 2 1);
            offer!(HALF_BAND + 1; 3 2);
            offer!(HALF_BAND + 2; 3);
            for i in (0..TOGETHER).filter(|&i| RECORD && i < counters.len()) {
                write(&mut takes[first + i][half], taken[i]);
            }
        }
        for i in 0..TOGETHER {
            if let (Some(counters), Some(thresholds)) = (counters.get_mut(i), thresholds.get_mut(i))
            {
                write(counters, counter[i]);
                write(thresholds, threshold[i]);
            }
        }
    }
    let back = rotation::<S, V>(simd, SIDE - rotated % SIDE);
    for rows in minima.rows {
        write(rows, read(rows).swizzle_dyn(back));
    }
}

/// The bytes to pick so that each lane moves `lanes` places up, and around.
#[inline(always)]
fn rotation<S: Simd, V: SimdInt<S>>(simd: S, lanes: usize) -> V::Bytes {
    const BYTES: usize = size_of::<Lanes>();
    const TWICE_AROUND: [u8; 2 * BYTES] = {
        let mut places = [0; 2 * BYTES];
        let mut place = 0;
        while place < 2 * BYTES {
            places[place] = (place % BYTES) as u8;
            place += 1;
        }
        places
    };
    let first = BYTES - lanes % SIDE * size_of::<Stored>();
    V::Bytes::from_slice(simd, &TWICE_AROUND[first..][..V::Bytes::LEN])
}
