//! A row of cells, as bits in words.

use std::ops::Range;

pub const WORD_BITS: i64 = u64::BITS as i64;
/// So few do not fill the vectors.
const FEW_WORDS: i64 = 6;

/// Visits each word that has some of these cells, with those as a mask.
#[inline(always)]
fn for_each_word(cells: Range<i64>, mut visit: impl FnMut(usize, u64)) {
    if cells.is_empty() {
        return;
    }
    let [first, last] = [cells.start, cells.end - 1].map(|cell| cell as usize / WORD_BITS as usize);
    let head = u64::MAX << (cells.start % WORD_BITS);
    let tail = u64::MAX >> (WORD_BITS - 1 - (cells.end - 1) % WORD_BITS);
    if first == last {
        return visit(first, head & tail);
    }
    visit(first, head);
    (first + 1..last).for_each(|word| visit(word, u64::MAX));
    visit(last, tail);
}

#[inline(always)]
pub fn fill(row: &mut [u64], cells: Range<i64>) {
    for_each_word(cells, |word, mask| row[word] |= mask);
}

#[inline(always)]
pub fn count(row: &[u64], cells: Range<i64>) -> u64 {
    let mut count = 0;
    for_each_word(cells, |word, mask| count += u64::from((row[word] & mask).count_ones()));
    count
}

#[inline(always)]
pub fn for_each_member(row: &[u64], cells: Range<i64>, mut visit: impl FnMut(i64)) {
    for_each_word(cells, |word, mask| {
        let mut members = row[word] & mask;
        while members != 0 {
            visit(word as i64 * WORD_BITS + i64::from(members.trailing_zeros()));
            members &= members - 1;
        }
    });
}

/// Those of the cells that are not in `others`.
#[inline(always)]
pub fn set_missing(row: &mut [u64], others: &[u64], cells: Range<i64>) {
    for_each_word(cells, |word, mask| row[word] = !others[word] & mask);
}

/// Each of these cells gains the bit that `source` has so many cells before it, which must lie in the row.
#[inline(always)]
pub fn unite(row: &mut [u64], source: &[u64], shift: i64, cells: Range<i64>) {
    if shift == 0 {
        return for_each_word(cells, |word, mask| row[word] |= source[word] & mask);
    }
    let words = shift.div_euclid(WORD_BITS) as usize;
    let bits = shift.rem_euclid(WORD_BITS) as u32;
    let joined = |high: u64, low: u64| high << bits | low >> 1 >> (u64::BITS - 1 - bits);
    let at = |word: usize| source.get(word).copied().unwrap_or(0);
    let mut unite_word = |word: usize, mask: u64| {
        let from = word.wrapping_sub(words);
        row[word] |= joined(at(from), at(from.wrapping_sub(1))) & mask;
    };
    let [first, last] = [cells.start, cells.end - 1].map(|cell| cell / WORD_BITS);
    if last - first < FEW_WORDS {
        return for_each_word(cells, unite_word);
    }
    // The words in between have all their sources in the row, so their loop needs no check and runs on vectors.
    for_each_word(cells.start..(first + 1) * WORD_BITS, &mut unite_word);
    for_each_word(last * WORD_BITS..cells.end, unite_word);
    let inner = &mut row[first as usize + 1..last as usize];
    let sources = &source[(first as usize).wrapping_sub(words)..][..=inner.len()];
    for ((word, &low), &high) in inner.iter_mut().zip(sources).zip(&sources[1..]) {
        *word |= joined(high, low);
    }
}

/// The first cell from this one on that is no member. It may be past the row's end.
#[inline(always)]
pub fn next_missing(row: &[u64], cell: i64) -> i64 {
    let first = (cell / WORD_BITS) as usize;
    let Some(word) = row.get(first) else { return cell };
    let missing = !word >> (cell % WORD_BITS);
    if missing != 0 {
        return cell + i64::from(missing.trailing_zeros());
    }
    let open =
        row[first + 1..].iter().position(|&word| word != u64::MAX).map(|later| first + 1 + later);
    open.map_or(row.len() as i64 * WORD_BITS, |word| {
        word as i64 * WORD_BITS + i64::from(row[word].trailing_ones())
    })
}

/// Each cell before `end` gains the members that lie a multiple of `step` before it. `spare` is as long as the row.
#[inline(always)]
pub fn close(row: &mut [u64], spare: &mut [u64], step: i64, end: i64) {
    if step == 1 {
        let first = row.iter().position(|&word| word != 0);
        return first.into_iter().for_each(|word| {
            fill(row, word as i64 * WORD_BITS + i64::from(row[word].trailing_zeros())..end)
        });
    }
    let mut shift = step;
    while shift < end {
        spare.copy_from_slice(row);
        unite(row, spare, shift, shift..end);
        shift *= 2;
    }
}
