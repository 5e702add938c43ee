//! Long runs of games of one heap, by the definition.

use std::collections::BTreeSet;

/// The values of one heap's options so far.
struct Options<'a> {
    values: &'a [u64],
    seen: &'a mut [bool],
}

impl Options<'_> {
    /// A move leaves these heaps.
    fn leave<const HEAPS: usize>(&mut self, heaps: [usize; HEAPS]) {
        self.seen[heaps.iter().fold(0, |xor, &heap| xor ^ self.values[heap]) as usize] = true;
    }
}

/// By the definition, with the xor for a split.
fn plain(count: usize, moves: impl Fn(usize, &mut Options)) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    // It is a power of two above all values, and so above their xors.
    let mut bound = 1;
    for size in 0..count {
        let mut seen = vec![false; bound + 1];
        moves(size, &mut Options { values: &values, seen: &mut seen });
        let mex = seen.iter().position(|seen| !seen).unwrap();
        bound = bound.max((mex + 1).next_power_of_two());
        values.push(mex as u64);
    }
    values
}

/// For an octal or a hexadecimal code. The bit `i` of a digit allows a move that leaves `i` heaps.
pub fn plain_code(digits: &[u64], count: usize) -> Vec<u64> {
    plain(count, |size, options| {
        for (left, digit) in (0..=size).rev().zip(digits) {
            let may_leave = |heaps: u32| digit >> heaps & 1 == 1;
            if may_leave(0) && left == 0 {
                options.leave([]);
            }
            if may_leave(1) && left > 0 {
                options.leave([left]);
            }
            if may_leave(2) {
                (1..left / 2 + 1).for_each(|x| options.leave([x, left - x]));
            }
            if may_leave(3) {
                for x in 1..=left / 3 {
                    (x..(left - x) / 2 + 1).for_each(|y| options.leave([x, y, left - x - y]));
                }
            }
        }
    })
}

pub fn plain_subtraction(count: usize, is_amount: &dyn Fn(usize) -> bool) -> Vec<u64> {
    let amounts: Vec<_> = (1..count).filter(|&amount| is_amount(amount)).collect();
    plain(count, |size, options| {
        amounts
            .iter()
            .take_while(|&&amount| amount <= size)
            .for_each(|amount| options.leave([size - amount]))
    })
}

pub fn plain_grundy(count: usize) -> Vec<u64> {
    plain(count, |size, options| (1..size.div_ceil(2)).for_each(|x| options.leave([x, size - x])))
}

/// The misère values where any amount outside the set may be taken.
pub fn misere_all_but(set: &BTreeSet<u64>, count: usize) -> Vec<usize> {
    let is_amount: Vec<_> = (0..count as u64).map(|amount| !set.contains(&amount)).collect();
    let mut values = Vec::new();
    for size in 0..count {
        let mut seen = vec![false; size + 2];
        (0..size).filter(|left| is_amount[size - left]).for_each(|left| seen[values[left]] = true);
        let mex = seen.iter().position(|seen| !seen).unwrap();
        values.push(if seen.contains(&true) { mex } else { 1 });
    }
    values
}

/// How many P-positions there are up to this heap.
pub fn lost_in_subtract_a_square(last: usize) -> u64 {
    let mut is_won = vec![false; last + 1];
    for size in 0..=last {
        if !is_won[size] {
            let larger = (1..).map(|root| size + root * root);
            larger.take_while(|&larger| larger <= last).for_each(|larger| is_won[larger] = true);
        }
    }
    is_won.iter().filter(|&&is_won| !is_won).count() as u64
}

/// By trying each period in turn on the last half of the terms.
pub fn least_period(terms: &[u64]) -> Option<(usize, usize, i64)> {
    let rise = |n: usize, period: usize| terms[n + period] as i64 - terms[n] as i64;
    (1..terms.len() / 4).find_map(|period| {
        let saltus = rise(terms.len() - 1 - period, period);
        let exception = (0..terms.len() - period).rfind(|&n| rise(n, period) != saltus);
        let preperiod = exception.map_or(0, |n| n + 1);
        (preperiod <= terms.len() / 2).then_some((preperiod, period, saltus))
    })
}
