//! Every value of an octal game so far, by the method that suits it for now, and their checkpoint.

use std::fmt;

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::{Error, Result};
use grundy_games::game::rulesets::{Octal, Ruleset};
use grundy_planner::Context;

use super::saved_values::SavedValues;
use super::sparse::{Sparse, tuning as sparse};
use super::splits::Splits;
use super::tuning;

/// The heaps that are solved between two reports, where few are rare.
const SPARSE_BATCH: u64 = 2048;
/// No more heaps are kept, so a window of this width never drops one.
const MOST_HEAPS: u64 = u32::MAX as u64;

pub struct Kept<'a> {
    context: &'a Context,
    /// It holds the values, and solves the heaps unless `sparse` does.
    splits: Splits<'a>,
    sparse: Option<Sparse<'a>>,
    /// The heap at which it is next seen whether few are rare.
    next_look: u64,
    saved: SavedValues,
}

impl<'a> Kept<'a> {
    /// `extent` says how far it is to go, in words for a checkpoint.
    pub fn new(context: &'a Context, octal: &Octal, extent: fmt::Arguments) -> Result<Self> {
        let saved = SavedValues::open(context, || Self::job(octal, extent))?;
        Ok(Self { saved, ..Self::unsaved(context, octal) })
    }

    /// No release may change these words.
    pub fn job(octal: &Octal, extent: fmt::Arguments) -> String {
        format!("the values of {octal} {extent}")
    }

    /// It neither reads a checkpoint nor writes one.
    pub fn unsaved(context: &'a Context, octal: &Octal) -> Self {
        Self {
            context,
            splits: Splits::new(context, octal),
            sparse: None,
            next_look: sparse::FIRST_LOOK,
            saved: SavedValues::default(),
        }
    }

    pub fn octal(&self) -> &Octal {
        &self.splits.octal
    }

    pub fn len(&self) -> u64 {
        self.values().len() as u64
    }

    pub fn values(&self) -> &[u32] {
        self.splits.values()
    }

    pub fn into_values(self) -> (Vec<u32>, Charge<'a>) {
        self.splits.into_values()
    }

    /// How many values the checkpoint had.
    pub fn resumed_at(&self) -> u64 {
        self.saved.replayed.len() as u64
    }

    pub fn has_few_rare_heaps(&self) -> bool {
        self.octal().may_split() && Sparse::suits(self.octal(), self.values())
    }

    /// The work for each of the latest heaps, on one core, as estimated from what was done.
    pub fn seconds_per_heap(&self) -> f64 {
        self.sparse.as_ref().map_or(self.splits.seconds_per_heap(), Sparse::seconds_per_heap)
    }

    /// What it would take to reach this many heaps, if none took longer than the latest.
    pub fn forecast(&self, heaps: f64) -> Cost {
        let bytes_per_heap = match self.sparse {
            Some(_) => sparse::BYTES_PER_KEPT_HEAP,
            None => tuning::BYTES_PER_OCTAL_HEAP + self.splits.bytes_of_planes_per_heap(),
        };
        Cost { seconds: heaps * self.seconds_per_heap(), bytes: heaps * bytes_per_heap }
    }

    /// Solves the heaps below `end`. No later call will go past `horizon`.
    pub fn extend(&mut self, end: u64, horizon: u64) -> Result<()> {
        let replayed = self.values().len()..self.saved.replayed.len().min(end as usize);
        if let Some(known) = self.saved.replayed.get(replayed) {
            self.splits.append(known)?;
        }
        while self.len() < end {
            self.saved.save_if_due(self.splits.values())?;
            if self.len() >= MOST_HEAPS - SPARSE_BATCH {
                return Err(Error::too_large("heaps that are all kept are counted to 2^32"));
            }
            self.context.report("solving heaps", Some(self.len() as f64 / horizon as f64))?;
            self.choose_method()?;
            let start = self.len();
            match &mut self.sparse {
                Some(sparse) => {
                    sparse.extend(self.context, end.min(start + SPARSE_BATCH))?;
                    self.splits.append(sparse.values(start..sparse.len()))?;
                }
                None => self.splits.advance(end as usize, horizon as usize)?,
            }
        }
        Ok(())
    }

    fn choose_method(&mut self) -> Result<()> {
        self.sparse.take_if(|sparse| !sparse.is_quick());
        if self.sparse.is_none() && self.len() >= self.next_look {
            self.next_look = self.len() + self.len() / sparse::SHARE_BETWEEN_LOOKS;
            if self.has_few_rare_heaps() {
                self.splits.release_planes();
                self.sparse =
                    Some(Sparse::new(self.context, self.octal(), self.values(), MOST_HEAPS)?);
            }
        }
        Ok(())
    }
}
