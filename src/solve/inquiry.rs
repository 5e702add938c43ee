//! One line of questions about single positions: its working, and what it has computed and proved so far.

use std::rc::Rc;

use num_bigint::BigUint;

use super::Session;
use super::cycles::Cycles;
use super::recurrence::Recurrence;
use crate::engine::Region;
use crate::engine::heap::Sequence;
use crate::error::{Error, Result};
use crate::game::rulesets::{Octal, Ruleset};
use crate::game::{Quantity, Shape};
use crate::table::{Frame, Source};
use crate::theory::{NimHeaps, Step};
use crate::words::{approximate, joined, quoted_if_needed, rough};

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
    pub leeways: Vec<Leeway>,
    computed: Vec<Computed>,
    pub(super) cycles: Vec<Cycles>,
    pub(super) sequences: Vec<(Octal, Rc<Sequence<'a>>)>,
    pub(super) recurrences: Vec<Rc<Recurrence>>,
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
        let (steps, leeways, computed, cycles, sequences, recurrences) = Default::default();
        Self {
            session,
            explains,
            steps,
            method: "theory",
            leeways,
            computed,
            cycles,
            sequences,
            recurrences,
        }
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

    /// Notes that the next position lies at this index of a table, whose other cells are to be asked about too.
    pub fn enter(&mut self, frame: &Frame, index: &[u64]) {
        self.leeways.resize(frame.setting.sizes.len(), Leeway::default());
        for (dimension, (&heap, &place)) in frame.dimensions.iter().zip(index).enumerate() {
            if frame.steps[dimension] == BigUint::ONE {
                let last = frame.shape[dimension] - 1;
                self.leeways[heap] = Leeway { below: place, above: last - place };
            }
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
                let method = plan
                    .engines()
                    .first()
                    .map_or("theory", |job| job.method(&self.session.context));
                let source = self.session.run(plan)?;
                let (shape, quantity) = (shape.clone(), quantity.clone());
                self.computed.push(Computed { shape, quantity, region, source, method });
                self.computed.len() - 1
            }
        };
        let mut number = [0u64];
        let Computed { source, method, .. } = &self.computed[place];
        source.read(self.session.context.level, &cell, &mut number);
        let method = *method;
        if method != "theory" {
            self.method = method;
        }
        self.step(method, || {
            let mut heaps: Vec<_> = sizes.iter().map(BigUint::to_string).collect();
            for leaf in shape.leaves() {
                if let (Some(Ruleset::Graph(graph)), Shape::Played(_, own)) = (leaf.ruleset(), leaf)
                {
                    heaps[own[0]] = quoted_if_needed(graph.name(cell.0[own[0]].start));
                }
            }
            format!("the {quantity} at ({}) is computed to be {}", joined(heaps, ", "), number[0])
        });
        Ok(number[0].into())
    }
}

pub(super) fn total(heaps: &[usize], sizes: &[BigUint]) -> BigUint {
    heaps.iter().map(|&heap| &sizes[heap]).sum()
}

/// The positions within these leeways of `sizes`, if the engines can count that far.
pub fn around(sizes: &[BigUint], leeways: &[Leeway]) -> Result<Region> {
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
