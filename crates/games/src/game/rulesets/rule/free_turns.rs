//! Cuts a case into cases in which no condition is about the counts of the loops alone.
//!
//! Such a condition bounds a count, as `k < 5` does, or ties two together, as `abs(i - j) < 3` does. Each step below parts
//! the natural numbers in two, and counts each part afresh from 0. So no move is gained or lost.

use super::cases::{Allowance, Case};
use crate::expression::Linear;

impl Case {
    /// None if it takes more than `most` cases. The first `heaps` unknowns are no counts.
    pub fn with_free_turns(
        self,
        heaps: usize,
        most: usize,
        allowance: &mut Allowance,
    ) -> Option<Vec<Self>> {
        let mut waiting = vec![self];
        let mut free = Vec::new();
        while let Some(mut case) = waiting.pop() {
            allowance.spend().filter(|()| free.len() < most)?;
            if case.conditions.iter().any(Linear::is_always_negative) {
                continue;
            }
            case.conditions.retain(|form| !form.is_never_negative());
            let is_of_turns = |form: &&Linear| form.slopes[..heaps].iter().all(|&slope| slope == 0);
            match case.conditions.iter().find(is_of_turns) {
                Some(form) => waiting.extend(case.parted_by(form)?),
                None => free.push(case),
            }
        }
        Some(free)
    }

    /// One step towards a form that is never negative, or always.
    fn parted_by(&self, form: &Linear) -> Option<Vec<Self>> {
        let counts = || (0..form.slopes.len()).filter(|&count| form.slopes[count] != 0);
        let slope = |count: &usize| form.slopes[*count];
        let (low, high) = counts().min_by_key(slope).zip(counts().max_by_key(slope))?;
        let unknown = |count| Linear::unknown(count, form.slopes.len());
        if slope(&low) < 0 && slope(&high) > 0 {
            // Either count is the other and some more. That takes one slope from the other, so it ends as Euclid's algorithm does.
            let both = unknown(low).plus(1, &unknown(high))?;
            return Some(vec![self.with(low, &both.plus_number(1)?)?, self.with(high, &both)?]);
        }
        if counts().count() == 1 && slope(&high) > 0 {
            let least = form.constant.div_euclid(slope(&high)).checked_neg()?;
            return Some(vec![self.with(high, &unknown(high).plus_number(least)?)?]);
        }
        // The later turns, and the first alone.
        let later = self.with(low, &unknown(low).plus_number(1)?)?;
        Some(vec![later, self.with(low, &unknown(low).times(0)?)?])
    }

    /// With this form in the place of one count.
    fn with(&self, count: usize, value: &Linear) -> Option<Self> {
        let change = value.plus(-1, &Linear::unknown(count, value.slopes.len()))?;
        let changed = |forms: &[Linear]| {
            forms.iter().map(|form| form.plus(form.slopes[count], &change)).collect::<Option<_>>()
        };
        Some(Self { option: changed(&self.option)?, conditions: changed(&self.conditions)? })
    }
}
