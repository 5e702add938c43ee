//! Whether a set of vectors lets play go on for ever.
//!
//! It does, from large enough heaps, exactly when some of the vectors add up to one with no positive entry
//! (Dickson's lemma). That is a linear programme. It is solved here in integers, since libraries round.

use grundy_base::error::{Error, Result};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use super::VectorSet;

/// About a second's work, in words of the tableau rewritten.
const MOST_WORK: u64 = 20_000_000;

/// How often each vector is used in such a sum, if there is one.
pub fn combination(set: &VectorSet) -> Result<Option<Vec<BigInt>>> {
    let heaps = set.heaps;
    let count = set.vectors.len();
    let total = |entries: &[i64]| entries.iter().copied().map(i128::from).sum::<i128>();
    if set.vectors.iter().all(|vector| total(&vector.entries) > 0) {
        return Ok(None);
    }
    // Maximise the sum of the multiples, which is held to at most 1, with a slack for each row.
    let row = |number: usize| -> Vec<BigInt> {
        let entry = |column: usize| match set.vectors.get(column) {
            Some(vector) => vector.entries.get(number).copied().unwrap_or(1),
            None if column > count + heaps => (number == heaps).into(),
            None => (column - count == number).into(),
        };
        (0..count + heaps + 2).map(|column| entry(column).into()).collect()
    };
    // The last row is what the objective gains from each column.
    let mut rows: Vec<_> = (0..heaps + 2).map(row).collect();
    rows[heaps + 1][count..].fill(BigInt::ZERO);
    let bound = count + heaps + 1;
    let mut basis: Vec<_> = (count..=count + heaps).collect();
    let mut divisor = BigInt::ONE;
    let mut work = 0;

    // Bland's rule, the least index in and out, cannot go round in circles.
    while let Some(column) = rows[heaps + 1][..bound].iter().position(BigInt::is_positive) {
        let limiting = (0..=heaps).filter(|&row| rows[row][column].is_positive());
        let Some(leaving) = limiting.min_by(|&x, &y| {
            let cross = |x: usize, y: usize| (&rows[x][bound] * &rows[y][column], basis[x]);
            cross(x, y).cmp(&cross(y, x))
        }) else {
            break;
        };
        work += (rows.len() * bound) as u64 * (1 + divisor.bits() / 64).pow(2);
        if work > MOST_WORK {
            return Err(Error::too_large("there are too many vectors to tell whether play ends"));
        }
        let pivot = rows[leaving].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(number, _)| *number != leaving) {
            let factor = row[column].clone();
            for (entry, above) in row.iter_mut().zip(&pivot) {
                *entry = (&*entry * &pivot[column] - &factor * above) / &divisor;
            }
        }
        divisor = pivot[column].clone();
        basis[leaving] = column;
    }
    let mut times = vec![BigInt::ZERO; count];
    for (row, &column) in rows.iter().zip(&basis).filter(|(_, column)| **column < count) {
        times[column] = row[bound].clone();
    }
    let common = times.iter().fold(BigInt::ZERO, |common, times| common.gcd(times));
    Ok(common.is_positive().then(|| times.iter().map(|times| times / &common).collect()))
}
