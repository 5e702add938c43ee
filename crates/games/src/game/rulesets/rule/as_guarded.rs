//! Reads a rule as [guarded cones](GuardedCone), and tells whether it treats all its heaps alike.

use grundy_base::order::Ordered;

use super::cases::{Allowance, Case, Reading};
use super::{MOST_HEAPS_READ, Move, READING_STEPS, Rule};
use crate::expression::Linear;
use crate::game::GuardedCone;

/// Each way to count a move's loops is tried.
const MOST_LOOPS: usize = 4;

impl Rule {
    pub(crate) fn guarded_cones(&self) -> Option<Vec<GuardedCone>> {
        let heaps = Some(self.names.len()).filter(|&heaps| heaps <= MOST_HEAPS_READ)?;
        let allowance = &mut Allowance(READING_STEPS);
        let mut of_move = |the_move: &Move| {
            let ways = if the_move.loops <= MOST_LOOPS && !the_move.splits {
                1 << the_move.loops
            } else {
                0
            };
            (0..ways).find_map(|backwards| {
                let cases = Reading { the_move, heaps, backwards, allowance }.cases()?;
                let mut moves = Vec::new();
                for case in cases {
                    for case in case.with_free_turns(heaps, GuardedCone::MOST, allowance)? {
                        moves.push(guarded(case, heaps)?);
                    }
                }
                Some(moves)
            })
        };
        Some(self.moves.iter().map(&mut of_move).collect::<Option<Vec<_>>>()?.concat())
    }

    /// Whether its text shows that no move raises a heap, and that any order of the heaps has the same moves.
    pub fn is_symmetric_and_lowering(&self) -> bool {
        let heaps = self.names.len();
        let allowance = &mut Allowance(READING_STEPS);
        let cases = self.moves.iter().map(|the_move| {
            let is_readable = !the_move.splits && heaps <= MOST_HEAPS_READ;
            is_readable.then(|| Reading { the_move, heaps, backwards: 0, allowance }.cases())?
        });
        let Some(cases) = cases.collect::<Option<Vec<_>>>() else { return false };
        let cases = Vec::from_iter(cases.into_iter().flatten());

        let never_rises = |case: &Case, heap: usize| {
            let left = &case.option[heap];
            Linear::unknown(heap, left.slopes.len())
                .plus(-1, left)
                .is_some_and(|taken| follows(&taken, &case.conditions))
        };
        // Swaps of neighbouring heaps make every order.
        let swapped = |first: usize, second: usize| {
            let of_form = |form: &Linear| {
                let mut slopes = form.slopes.clone();
                slopes.swap(first, second);
                (form.constant, slopes)
            };
            let of_case = |case: &Case| {
                let mut option = Vec::from_iter(case.option.iter().map(of_form));
                option.swap(first, second);
                (option, Vec::from_iter(case.conditions.iter().map(of_form).ordered()))
            };
            Vec::from_iter(cases.iter().map(of_case).ordered())
        };
        cases.iter().all(|case| (0..heaps).all(|heap| never_rises(case, heap)))
            && (1..heaps).all(|heap| swapped(heap - 1, heap) == swapped(0, 0))
    }
}

/// Whether a form is plainly not negative where none of the others is.
fn follows(form: &Linear, others: &[Linear]) -> bool {
    let is_implied = |other| form.plus(-1, other).is_some_and(|rest| rest.is_never_negative());
    form.is_never_negative() || others.iter().any(is_implied)
}

/// The unknowns of a case are the heaps, and then the counts of its loops.
fn guarded(Case { option, mut conditions }: Case, heaps: usize) -> Option<GuardedCone> {
    let unknowns = option[0].slopes.len();

    // A loop must run for as long as it leaves no heap negative.
    conditions.retain(|condition| !follows(condition, &option));
    let of_heaps = |form: &Linear| {
        let is_free = form.slopes[heaps..].iter().all(|&slope| slope == 0);
        is_free.then(|| Linear { constant: form.constant, slopes: form.slopes[..heaps].to_vec() })
    };
    let guards: Vec<Linear> = conditions.iter().map(of_heaps).collect::<Option<_>>()?;

    let taken = |(heap, left): (usize, &Linear)| {
        let size = Linear::unknown(heap, heaps);
        if left.slopes[..heaps] == size.slopes {
            return Some(-left.constant);
        }
        // The guards may fix the heap, as in `(x, 0) if p == 1`.
        let fixed = -guards.iter().find(|guard| guard.slopes == size.slopes)?.constant;
        let is_fixed = guards.contains(&size.times(-1)?.plus_number(fixed)?);
        (is_fixed && left.slopes[..heaps].iter().all(|&slope| slope == 0))
            .then_some(fixed - left.constant)
    };
    let apex = option.iter().enumerate().map(taken).collect::<Option<_>>()?;
    let generators = (heaps..unknowns)
        .map(|count| Vec::from_iter(option.iter().map(|left| -left.slopes[count])));
    GuardedCone::new(
        guards,
        apex,
        generators.filter(|generator| generator.iter().any(|&entry| entry != 0)).collect(),
    )
}
