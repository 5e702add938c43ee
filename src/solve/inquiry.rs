//! Quantities of single positions of any size: theory as far as it goes, and an engine for what is left.

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::cycles::Cycles;
use super::{Method, Session};
use crate::engine::Region;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Operator, Quantity, Shape};
use crate::table::{Frame, Source};
use crate::theory::{FINITE, NimHeaps, Note, Rule, Step};
use crate::words::{approximate, joined, rough};

/// How much smaller and how much larger a heap is in the positions that may be asked about next.
/// Whatever has to be computed is computed for them too.
#[derive(Clone, Copy, Default)]
pub struct Leeway {
    pub below: u64,
    pub above: u64,
}

pub struct Inquiry<'a> {
    pub session: &'a Session<'a>,
    explains: bool,
    pub steps: Vec<Step>,
    /// The last thing other than theory that an answer needed.
    pub method: &'static str,
    /// For each heap, or empty if only one position is asked about.
    leeways: Vec<Leeway>,
    computed: Vec<Computed>,
    pub(super) cycles: Vec<Cycles>,
}

struct Computed {
    shape: Shape,
    quantity: Quantity,
    region: Region,
    source: Source,
    method: &'static str,
}

/// A game that theory cannot take apart, with its heaps numbered from 0.
pub struct Leaf {
    pub shape: Shape,
    pub sizes: Vec<BigUint>,
    pub leeways: Vec<Leeway>,
    /// For each of its heaps, the heaps of the position that it sums.
    pub groups: Vec<Vec<usize>>,
}

impl Leaf {
    pub fn nim_heaps(&self, heaps: &[usize]) -> NimHeaps {
        NimHeaps::new(heaps.iter().map(|&heap| self.sizes[heap].clone()).collect())
    }

    pub fn leeways_of(&self, heaps: impl IntoIterator<Item = usize>) -> Vec<Leeway> {
        heaps.into_iter().map(|heap| self.leeways[heap]).collect()
    }
}

impl<'a> Inquiry<'a> {
    pub fn new(session: &'a Session<'a>, explains: bool) -> Self {
        let (steps, leeways, computed, cycles) = Default::default();
        Self { session, explains, steps, method: "theory", leeways, computed, cycles }
    }

    pub fn explains(&self) -> bool {
        self.explains
    }

    pub fn step(&mut self, name: &'static str, text: impl FnOnce() -> String) {
        if self.explains {
            self.steps.push(Step::new(name, text()));
        }
    }

    pub(super) fn record(&mut self, steps: &[Step]) {
        if self.explains {
            self.steps.extend_from_slice(steps);
        }
    }

    /// Gives the heaps at one index of a table, whose other cells are to be asked about as well.
    pub fn enter(&mut self, frame: &Frame, index: &[u64]) -> Vec<BigUint> {
        self.leeways.resize(frame.origin.len(), Leeway::default());
        for ((&heap, length), &i) in frame.dimensions.iter().zip(&frame.shape).zip(index) {
            self.leeways[heap] = Leeway { below: i, above: length - 1 - i };
        }
        frame.position(index)
    }

    /// A quantity of the part of a position that `shape` covers.
    pub fn quantity(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<BigUint> {
        if !self.session.context.shortcuts {
            let leaf = self.leaf(shape, sizes);
            return self.compute(&leaf.shape, &leaf.sizes, &leaf.leeways, quantity);
        }
        let normal = shape.normal(&|heap| sizes[heap] == BigUint::ZERO);
        for heaps in normal.groups().into_iter().filter(|heaps| heaps.len() > 1) {
            self.step("merge", || {
                let parts = joined(heaps.iter().map(|&heap| &sizes[heap]), " | ");
                format!("{parts} plays as one Nim heap of {}", total(&heaps, sizes))
            });
        }
        match quantity {
            Quantity::Value => self.value(&normal, sizes),
            Quantity::Outcome => self.outcome(&normal, sizes),
            Quantity::Depth => Ok(self.depth(&normal, sizes)),
            Quantity::Deficit => {
                let (value, depth) = (self.value(&normal, sizes)?, self.depth(&normal, sizes));
                self.step("deficit", || format!("{depth} − {value} = {}", &depth - &value));
                Ok(depth - value)
            }
            Quantity::Threshold => self.threshold(&normal, sizes, &BigUint::ZERO),
        }
    }

    /// The value of each part of a sum. A plain Nim heap needs no step.
    pub fn values(&mut self, parts: &[Shape], sizes: &[BigUint]) -> Result<Vec<BigUint>> {
        let value = |part: &Shape| match part {
            Shape::Nim(heaps) => Ok(total(heaps, sizes)),
            _ => self.quantity(part, sizes, &Quantity::Value),
        };
        parts.iter().map(value).collect()
    }

    fn depth(&mut self, shape: &Shape, sizes: &[BigUint]) -> BigUint {
        let depth = total(&shape.groups().concat(), sizes);
        self.step("depth", || format!("the longest play takes the {depth} tokens one by one"));
        depth
    }

    fn value(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        match shape {
            Shape::Nim(heaps) => {
                let size = total(heaps, sizes);
                self.step("nim", || format!("a Nim heap of {size} has value {size}"));
                Ok(size)
            }
            Shape::Compound(Operator::Disjunctive, parts) => {
                let values = self.values(parts, sizes)?;
                let xor = values.iter().fold(BigUint::ZERO, |xor, value| xor ^ value);
                self.step("sum", || match &values[..] {
                    [] => "there is no move, so the value is 0".to_string(),
                    _ => format!("the parts' values give {} = {xor}", joined(&values, " xor ")),
                });
                Ok(xor)
            }
            Shape::Compound(Operator::Selective, _) => {
                let leaf = self.leaf(shape, sizes);
                if self.session.method == Method::Automatic {
                    if let Some(heaps) = leaf.shape.as_auxiliary()
                        && let Some(a) = heaps.auxiliary
                    {
                        let leeways = leaf.leeways_of([a].into_iter().chain(heaps.nim.clone()));
                        let nim = leaf.nim_heaps(&heaps.nim);
                        return self.auxiliary_value(&leaf.sizes[a], &nim, &leeways);
                    }
                    if let Some(depth) = self.saturated(shape, sizes) {
                        return Ok(depth);
                    }
                }
                self.compute(&leaf.shape, &leaf.sizes, &leaf.leeways, &Quantity::Value)
            }
        }
    }

    /// The depth of `nim | G`, if threshold-finite shows that to be its value.
    fn saturated(&mut self, shape: &Shape, sizes: &[BigUint]) -> Option<BigUint> {
        let (beside, rest) = shape.beside_nim()?;
        let heaps = rest.groups().concat().into_iter().map(|heap| sizes[heap].clone());
        let (a, heaps) = (total(beside, sizes), NimHeaps::new(heaps.collect()));
        let mut note = Note::new(self.explains);
        let Rule::Threshold(rule) = FINITE.rule else { return None };
        rule(&heaps, &mut note)?.most.filter(|most| *most <= a)?;
        self.record(&[note.into_step(&FINITE)]);
        let depth = &a + &heaps.sum;
        self.step("saturation", || format!("{a} ≥ A({heaps}), so the value is the depth, {depth}"));
        Some(depth)
    }

    fn outcome(&mut self, shape: &Shape, sizes: &[BigUint]) -> Result<BigUint> {
        let Shape::Compound(Operator::Selective, parts) = shape else {
            return Ok(self.value(shape, sizes)?.min(BigUint::ONE));
        };
        // One part that is an N-position decides it, however large the others are.
        let mut outcome = Ok(BigUint::ZERO);
        for part in parts {
            match self.outcome(part, sizes) {
                Ok(own) if own == BigUint::ZERO => {}
                Err(error) if error.kind() == ErrorKind::TooLarge => outcome = Err(error),
                decided => {
                    self.step("selective", || "this part is an N-position, so the whole is".into());
                    return decided;
                }
            }
        }
        self.step("selective", || "every part is a P-position, so the whole is".into());
        outcome
    }

    /// The threshold, or any number up to `spare` if it is no greater than that.
    fn threshold(&mut self, shape: &Shape, sizes: &[BigUint], spare: &BigUint) -> Result<BigUint> {
        if shape.groups().len() < 2 {
            self.step("nim", || "one Nim heap has its depth as its value".into());
            return Ok(BigUint::ZERO);
        }
        if let Some((beside, rest)) = shape.beside_nim() {
            let a = total(beside, sizes);
            let left = self.threshold(&rest, sizes, &a)?.checked_sub(&a).unwrap_or_default();
            self.step("merge", || format!("the Nim heap of {a} counts towards it, leaving {left}"));
            return Ok(left);
        }
        let leaf = self.leaf(shape, sizes);
        match leaf.shape.as_auxiliary().filter(|_| self.session.method == Method::Automatic) {
            Some(heaps) => {
                let leeways = leaf.leeways_of(heaps.nim.clone());
                self.auxiliary_threshold(&leaf.nim_heaps(&heaps.nim), &leeways, spare)
            }
            None => self.compute(&leaf.shape, &leaf.sizes, &leaf.leeways, &Quantity::Threshold),
        }
    }

    pub fn leaf(&self, shape: &Shape, sizes: &[BigUint]) -> Leaf {
        let (shape, groups) = shape.standalone();
        let leeway = |heaps: &Vec<usize>| {
            let own = || heaps.iter().filter_map(|&heap| self.leeways.get(heap));
            Leeway {
                below: own().map(|leeway| leeway.below).sum(),
                above: own().map(|leeway| leeway.above).sum(),
            }
        };
        let sizes = groups.iter().map(|heaps| total(heaps, sizes)).collect();
        Leaf { shape, sizes, leeways: groups.iter().map(leeway).collect(), groups }
    }

    /// Runs an engine, unless an earlier run covered the position.
    pub(super) fn compute(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        leeways: &[Leeway],
        quantity: &Quantity,
    ) -> Result<BigUint> {
        let cell = around(sizes, &vec![Leeway::default(); sizes.len()])?;
        let covers = |earlier: &Computed| {
            earlier.quantity == *quantity
                && earlier.shape == *shape
                && earlier.region.intersection(&cell).is_some()
        };
        let place = match self.computed.iter().rposition(covers) {
            Some(place) => place,
            None => {
                let region = around(sizes, leeways)?;
                let plan = self.session.plan(shape, &region, quantity)?;
                let method = plan.engines().first().map_or("theory", |job| job.method().name());
                let source = self.session.run(plan)?;
                let (shape, quantity) = (shape.clone(), quantity.clone());
                self.computed.push(Computed { shape, quantity, region, source, method });
                self.computed.len() - 1
            }
        };
        let mut number = [0u64];
        let Computed { source, method, .. } = &self.computed[place];
        source.read(self.session.context.level, &cell, &mut number);
        self.method = method;
        self.step(self.method, || {
            format!("the {quantity} at ({}) is computed to be {}", joined(sizes, ", "), number[0])
        });
        Ok(number[0].into())
    }
}

fn total(heaps: &[usize], sizes: &[BigUint]) -> BigUint {
    heaps.iter().map(|&heap| &sizes[heap]).sum()
}

/// The positions within these leeways of `sizes`, if the engines can count that far.
pub(super) fn around(sizes: &[BigUint], leeways: &[Leeway]) -> Result<Region> {
    let range = |(size, leeway): (&BigUint, &Leeway)| {
        let size = u64::try_from(size).ok()?;
        Some(size.saturating_sub(leeway.below)..size.checked_add(leeway.above)?.checked_add(1)?)
    };
    let ranges = sizes.iter().zip(leeways).map(range).collect::<Option<_>>();
    ranges.and_then(Region::checked).ok_or_else(|| {
        Error::too_large(format!(
            "this would take computing through {} positions, and the engines stop at heaps of 2^62",
            rough(sizes.iter().map(|size| approximate(size) + 1.0).product())
        ))
    })
}
