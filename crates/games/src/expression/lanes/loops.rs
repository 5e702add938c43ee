//! A quantifier on all lanes at once. Each lane has a loop of its own, and they take their turns together.

use super::{Lanes, Where, leave_for_exact_work};
use crate::expression::{Binary, Clause, Comparison, Mark, Quantified, Quantifier, count_marks};

/// A lane with a longer loop, or a greater mex, is left for exact work.
const MOST_TURNS: i64 = 1 << 32;
const WORDS_OF_MEX: usize = 64;

/// The fold so far, in each lane.
struct Totals {
    numbers: Vec<i64>,
    /// For `all` and `any`, whether an item has decided it. For `min` and `max`, whether there has been one.
    is_settled: Vec<bool>,
    /// For a mex, the items.
    seen: Vec<[u64; WORDS_OF_MEX]>,
}

impl Lanes<'_> {
    pub(super) fn quantified(&self, quantified: &Quantified, marks: &mut [Mark]) -> Vec<i64> {
        let quantifier = quantified.quantifier;
        let mut totals = Totals {
            numbers: vec![(quantifier == Quantifier::All).into(); marks.len()],
            is_settled: vec![false; marks.len()],
            seen: vec![
                [0; WORDS_OF_MEX];
                if quantifier == Quantifier::Mex { marks.len() } else { 0 }
            ],
        };
        self.follow(
            quantified,
            &quantified.clauses,
            quantified.outer_variables,
            marks,
            &mut totals,
        );
        for (lane, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark == Mark::Number)
        {
            match quantifier {
                Quantifier::Min | Quantifier::Max if !totals.is_settled[lane] => {
                    *mark = Mark::Skipped
                }
                Quantifier::Mex => {
                    match totals.seen[lane].iter().zip(0..).find(|(word, _)| **word != u64::MAX) {
                        Some((word, number)) => {
                            totals.numbers[lane] =
                                (number * u64::BITS + word.trailing_ones()).into()
                        }
                        None => *mark = Mark::Large,
                    }
                }
                _ => {}
            }
        }
        totals.numbers
    }

    /// Goes through these clauses on the live lanes. `variable` is that of the next loop.
    fn follow(
        &self,
        quantified: &Quantified,
        clauses: &[Clause],
        variable: usize,
        marks: &mut [Mark],
        totals: &mut Totals,
    ) {
        let stops_early = matches!(quantified.quantifier, Quantifier::All | Quantifier::Any);
        let goes_on = |totals: &Totals| -> Vec<i64> {
            totals
                .is_settled
                .iter()
                .map(|&is_settled| (!(stops_early && is_settled)).into())
                .collect()
        };
        let turn = |values: Vec<i64>, marks: &mut [Mark], totals: &mut Totals| {
            self.loop_variables.borrow_mut().push((variable, values));
            self.follow(quantified, &clauses[1..], variable + 1, marks, totals);
            self.loop_variables.borrow_mut().pop();
        };
        match clauses.first() {
            None => totals.add(quantified.quantifier, &self.of(&quantified.item, marks), marks),
            Some(Clause::If(condition)) => {
                self.on_lanes(&self.of(condition, marks), Where::True, marks, |marks| {
                    self.follow(quantified, &clauses[1..], variable, marks, totals);
                });
            }
            Some(Clause::List(items)) => {
                for item in items {
                    self.on_lanes(&goes_on(totals), Where::True, marks, |marks| {
                        turn(self.of(item, marks), marks, totals)
                    });
                }
            }
            Some(Clause::Range { first, last, step }) => {
                let [mut values, last, step] = [first, last, step].map(|end| self.of(end, marks));
                let length = self.arithmetic(Binary::Subtract, last.clone(), &values, marks);
                self.mark(marks, &length, |length| length >= MOST_TURNS, Mark::Large);
                self.mark(marks, &step, |step| step < 1, Mark::Large);
                // The variable can then go one step past its end.
                self.arithmetic(Binary::Add, last.clone(), &step, marks);
                let mut is_within = self.compared(Comparison::AtMost, values.clone(), &last);
                loop {
                    if stops_early {
                        is_within = self.zipped(is_within, &goes_on(totals), |x, y| x & y);
                    }
                    let has_turned = self.on_lanes(&is_within, Where::True, marks, |marks| {
                        let is_any_live = count_marks(marks, Mark::Number) > 0;
                        is_any_live.then(|| turn(values.clone(), marks, totals)).is_some()
                    });
                    if !has_turned {
                        break;
                    }
                    // Exact work hears it too, and gives the error.
                    if self.watch.poll().is_err() {
                        leave_for_exact_work(marks);
                    }
                    values = self.zipped(values, &step, i64::wrapping_add);
                    let is_still_within = self.compared(Comparison::AtMost, values.clone(), &last);
                    is_within = self.zipped(is_within, &is_still_within, |x, y| x & y);
                }
            }
        }
    }
}

impl Totals {
    fn add(&mut self, quantifier: Quantifier, items: &[i64], marks: &mut [Mark]) {
        let live =
            marks.iter_mut().zip(items).enumerate().filter(|(_, (mark, _))| **mark == Mark::Number);
        for (lane, (mark, &item)) in live {
            let number = &mut self.numbers[lane];
            match quantifier {
                Quantifier::All | Quantifier::Any => {
                    self.is_settled[lane] = i64::from(item != 0) != *number;
                    *number = (item != 0).into();
                }
                Quantifier::Sum => match number.checked_add(item) {
                    Some(sum) => *number = sum,
                    None => *mark = Mark::Large,
                },
                Quantifier::Xor => *number ^= item,
                Quantifier::Count => *number += i64::from(item != 0),
                Quantifier::Min | Quantifier::Max if !self.is_settled[lane] => {
                    *number = item;
                    self.is_settled[lane] = true;
                }
                Quantifier::Min => *number = item.min(*number),
                Quantifier::Max => *number = item.max(*number),
                Quantifier::Mex => {
                    // A negative item becomes too great to matter.
                    if let Some(word) = self.seen[lane].get_mut(item as usize / u64::BITS as usize)
                    {
                        *word |= 1 << (item as u32 % u64::BITS);
                    }
                }
            }
        }
    }
}
