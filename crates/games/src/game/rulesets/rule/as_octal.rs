//! Reads a rule of one heap that splits as an octal game.
//!
//! A case must take a fixed amount. It is put in terms of the two pieces that it leaves, and the cases together must then
//! allow all or none of each kind of remainder: no heap, one, two equal ones, or two unequal ones.

use super::Rule;
use super::cases::{Allowance, Case, Reading};
use crate::expression::Linear;
use crate::game::rulesets::Octal;
use crate::game::rulesets::octal::{LEAVES_NONE, LEAVES_ONE, LEAVES_TWO};

const MOST_TAKEN: usize = 1 << 10;
/// Beside the bits of a digit, in which two heaps then means two unequal ones.
const LEAVES_TWINS: u8 = 8;

/// For each kind of remainder, its bit and its two pieces. Each piece is a constant, and a multiple of each of two
/// natural numbers.
const KINDS: [(u8, [[i64; 3]; 2]); 6] = [
    (LEAVES_NONE, [[0, 0, 0], [0, 0, 0]]),
    (LEAVES_ONE, [[0, 0, 0], [1, 1, 0]]),
    (LEAVES_ONE, [[1, 1, 0], [0, 0, 0]]),
    (LEAVES_TWO, [[1, 1, 0], [2, 1, 1]]),
    (LEAVES_TWO, [[2, 1, 1], [1, 1, 0]]),
    (LEAVES_TWINS, [[1, 1, 0], [1, 1, 0]]),
];

/// The kinds of remainder that a move which takes a certain amount may leave.
#[derive(Clone, Copy, Default)]
struct Kinds {
    /// Every remainder of these kinds.
    always: u8,
    /// Perhaps some.
    sometimes: u8,
}

pub fn as_octal(rule: &Rule, allowance: &mut Allowance) -> Option<Octal> {
    let mut all = Vec::<Kinds>::new();
    for the_move in rule.moves.iter() {
        for case in (Reading { the_move, heaps: 1, backwards: 0, allowance }).cases()? {
            let found =
                if case.option.is_empty() { whole_heaps(&case)? } else { vec![remainders(&case)?] };
            for (taken, more) in found {
                all.resize(all.len().max(taken + 1), Kinds::default());
                let kinds = &mut all[taken];
                kinds.always |= more.always;
                kinds.sometimes |= more.sometimes;
            }
        }
    }
    let decided = |kinds: Kinds| (kinds.sometimes & !kinds.always == 0).then_some(kinds.always);
    let mut digits: Vec<_> = all.into_iter().map(decided).collect::<Option<_>>()?;
    digits.truncate(digits.iter().rposition(|&bits| bits != 0)? + 1);
    if digits == [LEAVES_TWO] {
        return Some(Octal::grundy());
    }
    for (taken, bits) in digits.iter_mut().enumerate() {
        let splits_every_way = (*bits & LEAVES_TWO == 0) == (*bits & LEAVES_TWINS == 0);
        let may_stay = taken == 0 && *bits & (LEAVES_NONE | LEAVES_ONE) != 0;
        *bits = (splits_every_way && !may_stay).then_some(*bits & !LEAVES_TWINS)?;
    }
    Some(Octal::new(digits))
}

/// For a case that leaves nothing, each size at which it applies.
fn whole_heaps(case: &Case) -> Option<Vec<(usize, Kinds)>> {
    let is_of_heap = |form: &Linear| form.slopes[1..].iter().all(|&slope| slope == 0);
    let at = |form: &Linear, size: usize| form.constant + form.slopes[0] * size as i64;
    let has_ended = |form: &Linear| form.slopes[0] <= 0 && at(form, MOST_TAKEN) < 0;
    if !case.conditions.iter().all(is_of_heap) || !case.conditions.iter().any(has_ended) {
        return None;
    }
    let applies = |&size: &usize| case.conditions.iter().all(|form| at(form, size) >= 0);
    Some(
        (0..MOST_TAKEN)
            .filter(applies)
            .map(|size| (size, Kinds { always: LEAVES_NONE, sometimes: 0 }))
            .collect(),
    )
}

/// What a case of one or two pieces takes, and what it may leave.
fn remainders(case: &Case) -> Option<(usize, Kinds)> {
    let count = case.option[0].slopes.len();
    let taken = case
        .option
        .iter()
        .try_fold(Linear::unknown(0, count), |rest, piece| rest.plus(-1, piece))?;
    let taken = usize::try_from(taken.as_number()?).ok().filter(|&taken| taken < MOST_TAKEN)?;
    // The loop that moves tokens from one piece to the other. No other may be left.
    let first = &case.option[0];
    let moving: Vec<_> = (1..count).filter(|&unknown| first.slopes[unknown] != 0).collect();
    let is_idle = |unknown: usize| case.conditions.iter().all(|form| form.slopes[unknown] == 0);
    if !(1..count).all(|unknown| moving.contains(&unknown) || is_idle(unknown)) {
        return None;
    }
    let mut kinds = Kinds::default();
    for (bit, pieces) in KINDS {
        let [left, right] = pieces.map(|[constant, x, y]| Linear { constant, slopes: vec![x, y] });
        let size = left.plus(1, &right)?.plus_number(taken as i64)?;
        let mut unknowns = vec![Linear::number(0, 2)?; count];
        unknowns[0] = size;
        match (case.option.len(), &moving[..]) {
            (1, []) if right.as_number() == Some(0) => {}
            (1, []) => continue,
            (2, &[unknown]) if first.slopes[unknown].abs() == 1 => {
                let at_first_turn = first.substituted(&unknowns)?;
                unknowns[unknown] = left.plus(-1, &at_first_turn)?.times(first.slopes[unknown])?;
            }
            _ => return None,
        }
        let conditions = case.conditions.iter().map(|form| form.substituted(&unknowns));
        let conditions = [conditions.collect::<Option<Vec<_>>>()?, unknowns].concat();
        if conditions.iter().all(Linear::is_never_negative) {
            kinds.always |= bit;
        } else if !conditions.iter().any(Linear::is_always_negative) {
            kinds.sometimes |= bit;
        }
    }
    Some((taken, kinds))
}
