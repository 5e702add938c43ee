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
    for word in first + 1..last {
        visit(word, u64::MAX);
    }
    visit(last, tail);
}

#[inline(always)]
pub fn fill(row: &mut [u64], cells: Range<i64>) {
    for_each_word(cells, |word, mask| row[word] |= mask);
}

#[inline(always)]
pub fn count(row: &[u64], cells: Range<i64>) -> u64 {
    let mut count = 0;
    for_each_word(
        cells,
        #[inline(always)]
        |word, mask| count += u64::from((row[word] & mask).count_ones()),
    );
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
///
/// The `stale` words are taken to be 0, and it leaves none. That spares a pass to clear them.
#[inline(always)]
pub fn unite(
    row: &mut [u64],
    stale: &mut Range<usize>,
    source: &[u64],
    shift: i64,
    cells: Range<i64>,
) {
    let words = shift.div_euclid(WORD_BITS) as usize;
    let bits = shift.rem_euclid(WORD_BITS) as u32;
    let joined = |high: u64, low: u64| high << bits | low >> 1 >> (u64::BITS - 1 - bits);
    let at = |word: usize| source.get(word).copied().unwrap_or(0);
    let unite_word = |row: &mut [u64], word: usize, mask: u64| {
        let from = word.wrapping_sub(words);
        row[word] |= joined(at(from), at(from.wrapping_sub(1))) & mask;
    };
    let stale = std::mem::take(stale);
    let [first, last] = [cells.start, cells.end - 1].map(|cell| cell / WORD_BITS);
    if last - first < FEW_WORDS {
        clear(&mut row[stale]);
        return for_each_word(cells, |word, mask| unite_word(row, word, mask));
    }

    // The words in between have all their sources in the row, so their loop needs no check and runs on vectors.
    let inner = first as usize + 1..last as usize;
    let kept = if stale.is_empty() { u64::MAX } else { 0 };
    if !stale.is_empty() {
        clear(&mut row[stale.start..inner.start]);
        clear(&mut row[inner.end..stale.end]);
    }
    unite_word(row, inner.start - 1, u64::MAX << (cells.start % WORD_BITS));
    unite_word(row, inner.end, u64::MAX >> (WORD_BITS - 1 - (cells.end - 1) % WORD_BITS));
    let sources = &source[(inner.start - 1).wrapping_sub(words)..][..=inner.len()];
    let inner = row[inner].iter_mut().zip(&sources[1..]);
    if bits == 0 {
        return inner.for_each(|(word, source)| *word = *word & kept | source);
    }
    for ((word, &high), &low) in inner.zip(sources) {
        *word = *word & kept | joined(high, low);
    }
}

/// Most are of one word or none, and need no call.
#[inline(always)]
pub fn clear(words: &mut [u64]) {
    match words {
        [] => {}
        [word] => *word = 0,
        _ => words.fill(0),
    }
}

/// As for [`clear`], most need no call.
#[inline(always)]
pub fn copy(words: &mut [u64], source: &[u64]) {
    match (words, source) {
        ([word], [source]) => *word = *source,
        (words, _) => words.copy_from_slice(source),
    }
}

/// It passes over many words at once.
#[inline(always)]
fn first_other_than(usual: u64, words: &[u64]) -> Option<usize> {
    const AT_ONCE: usize = 8;
    let mut passed = 0;
    for chunk in words.as_chunks::<AT_ONCE>().0 {
        if chunk.iter().fold(0, |others, word| others | word ^ usual) != 0 {
            break;
        }
        passed += AT_ONCE;
    }
    Some(passed + words[passed..].iter().position(|&word| word != usual)?)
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
    let open = first_other_than(u64::MAX, &row[first + 1..]).map(|later| first + 1 + later);
    open.map_or(row.len() as i64 * WORD_BITS, |word| {
        word as i64 * WORD_BITS + i64::from(row[word].trailing_ones())
    })
}

/// Each cell before `end` gains the members that lie a multiple of `step` before it. `spare` is as long as the row.
#[inline(always)]
pub fn close(row: &mut [u64], spare: &mut [u64], step: i64, end: i64) {
    if step == 1 {
        if let Some(word) = first_other_than(0, row) {
            fill(row, word as i64 * WORD_BITS + i64::from(row[word].trailing_zeros())..end);
        }
        return;
    }
    let mut shift = step;
    while shift < end {
        spare.copy_from_slice(row);
        unite(row, &mut (0..0), spare, shift, shift..end);
        shift *= 2;
    }
}
