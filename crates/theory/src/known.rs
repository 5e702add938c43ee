//! What the results say of one position of Auxiliary Nim without any computing, and the steps that show it.

use grundy_base::words::{abridged, joined};
use num_bigint::BigUint;

use super::bits::NimHeaps;
use super::values::{SATURATION, value_by_threshold};
use super::working::{Note, Step};
use super::{Bounds, Rule, Standing, Theorem};

/// The best bounds so far on one number.
#[derive(Default)]
pub struct Known {
    pub least: Bound,
    pub most: Option<Bound>,
}

#[derive(Clone, Default)]
pub struct Bound {
    pub number: BigUint,
    /// The last one gives the number.
    pub steps: Vec<Step>,
}

impl Known {
    /// Of N(a, heaps). A † result is used only if nothing else settles it.
    pub fn value(a: &BigUint, heaps: &NimHeaps, explains: bool) -> Self {
        let mut known = Self::default();
        known.apply(Standing::Proved, heaps, explains, |rule, note| match rule {
            Rule::Value(rule) => rule(a, heaps, note),
            _ => None,
        });
        let mut threshold = Self::default();
        for standing in [Standing::Proved, Standing::Recalled] {
            if known.is_exact() {
                break;
            }
            threshold.apply_to_threshold(standing, heaps, explains);
            known.apply_saturation(a, heaps, &threshold, explains);
        }
        known
    }

    fn apply_saturation(
        &mut self,
        a: &BigUint,
        heaps: &NimHeaps,
        threshold: &Self,
        explains: bool,
    ) {
        let depth = a + &heaps.sum;
        let Some(bounds) = value_by_threshold(a, &depth, &threshold.bounds()) else { return };
        let mut note = Note::new(explains);
        let premise = match &threshold.most {
            Some(most) if most.number <= *a => {
                let sum = heaps.joined(" + ");
                note.write(format_args!(
                    "{a} ≥ A({heaps}), so N({a}, {heaps}) = {a} + {sum} = {depth}"
                ));
                most
            }
            _ => {
                note.write(format_args!("{a} < A({heaps}), so N({a}, {heaps}) < {depth}"));
                &threshold.least
            }
        };
        self.tighten(bounds, || [&premise.steps[..], &[note.into_step(&SATURATION)]].concat());
    }

    pub fn bounds(&self) -> Bounds {
        Bounds {
            least: self.least.number.clone(),
            most: self.most.as_ref().map(|most| most.number.clone()),
        }
    }

    /// Of A(heaps).
    pub fn threshold(heaps: &NimHeaps, explains: bool) -> Self {
        let mut known = Self::default();
        known.apply_to_threshold(Standing::Proved, heaps, explains);
        known.apply_to_threshold(Standing::Recalled, heaps, explains);
        known
    }

    fn apply_to_threshold(&mut self, standing: Standing, heaps: &NimHeaps, explains: bool) {
        self.apply(standing, heaps, explains, |rule, note| match rule {
            Rule::Threshold(rule) => rule(heaps, note),
            _ => None,
        });
    }

    /// Tries each result of one standing until one settles the number alone.
    fn apply(
        &mut self,
        standing: Standing,
        heaps: &NimHeaps,
        explains: bool,
        conclude: impl Fn(Rule, &mut Note) -> Option<Bounds>,
    ) {
        if self.is_exact() {
            return;
        }
        let theorems = Theorem::all().iter();
        for theorem in
            theorems.filter(|theorem| theorem.standing == standing && theorem.covers(heaps))
        {
            let mut note = Note::new(explains);
            let Some(bounds) = conclude(theorem.rule, &mut note) else { continue };
            let settles = bounds.is_exact();
            self.tighten(bounds, || vec![note.into_step(theorem)]);
            if settles {
                return;
            }
        }
    }

    /// Takes whichever of the new bounds is better. Bounds that meet replace both, so that one step shows them.
    pub fn tighten(&mut self, bounds: Bounds, steps: impl FnOnce() -> Vec<Step>) {
        let raises = bounds.is_exact() || bounds.least > self.least.number;
        let lowers = |most: &BigUint| self.most.as_ref().is_none_or(|old| *most < old.number);
        let most = bounds.most.filter(|most| *most == bounds.least || lowers(most));
        if !raises && most.is_none() {
            return;
        }
        let steps = steps();
        if let Some(number) = most {
            self.most = Some(Bound { number, steps: steps.clone() });
        }
        if raises {
            self.least = Bound { number: bounds.least, steps };
        }
    }

    pub fn is_exact(&self) -> bool {
        self.most.as_ref().is_some_and(|most| most.number == self.least.number)
    }

    /// Whether the number is known to be less than 2^`bit`.
    pub fn is_below_power(&self, bit: u64) -> bool {
        self.most.as_ref().is_some_and(|most| most.number.bits() <= bit)
    }

    /// The bounds in words, each with the result that gave it.
    pub fn describe(&self) -> String {
        let bound = |relation: &str, Bound { number, steps }: &Bound| {
            let names = steps.iter().map(|step| format!("{}{}", step.name, step.mark()));
            format!("{relation} {} (by {})", abridged(number), joined(names, ", "))
        };
        let most = self.most.as_ref().map(|most| bound("at most", most));
        joined([bound("at least", &self.least)].into_iter().chain(most), " and ")
    }
}
