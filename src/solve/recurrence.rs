//! Periods that rest on a repeated state: a finite subtraction game, alone or beside fixed Nim heaps, and the
//! rows of Wythoff's game.
//!
//! A *column* is the values at one size of the open heap, for all sizes of the other heaps up to theirs. In
//! these games a column follows from the last few, its *window*, so a window that comes again is a proof.

use std::rc::Rc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::inquiry::{Inquiry, Leaf, Leeway, around};
use super::{Session, finite_reason};
use crate::engine::heap::{least_cycle, prove_finite};
use crate::engine::repeats::{Cycle, first_final_cycle};
use crate::engine::{Cost, Region};
use crate::error::Result;
use crate::game::rulesets::Ruleset;
use crate::game::{Quantity, Shape};
use crate::table::Source;
use crate::words::joined;

/// A shorter heap is as quick to compute through.
const FAR: u64 = 1 << 12;
/// By default a proof is sought in tables of at most this many cells and seconds.
const DEFAULT_CELLS: f64 = 7e7;
const DEFAULT_SECONDS: f64 = 10.0;

pub struct Recurrence {
    shape: Shape,
    open: usize,
    /// The first column. The open heap is 0 in it.
    column: Region,
    pub proof: Option<Proof>,
}

pub struct Proof {
    /// Of whole columns.
    pub cycle: Cycle,
    /// Whether each value rises by 1 for each token, besides repeating.
    pub rises: bool,
    pub reason: String,
    pub searched: u64,
    /// The columns, less any rise. A subtraction game alone keeps none.
    terms: Vec<i32>,
}

impl Recurrence {
    /// How many columns make a window, and whether the values rise, if this is such a game.
    fn window(leaf: &Leaf, open: usize) -> Option<(BigUint, bool)> {
        if leaf.shape.is_wythoff() {
            // By Landman's bounds, column c has its values from c − 2b to c + b, so it sees no further back.
            return Some((
                (&leaf.sizes[1 - open] + leaf.leeways[1 - open].above) * 3u8 + 1u8,
                true,
            ));
        }
        let mut played = leaf.shape.leaves().into_iter().filter(|own| own.ruleset().is_some());
        match (played.next()?, played.next()) {
            (Shape::Played(ruleset, heaps), None)
                if *heaps == [open] && leaf.shape.only_sums_and_selects() =>
            {
                let Ruleset::Subtraction(subtraction) = &**ruleset else { return None };
                Some((subtraction.greatest()?, false))
            }
            _ => None,
        }
    }

    /// The least cycle of one row: of its values, or of whether they are `losing`, if they do not rise.
    pub fn of_row(
        &self,
        session: &Session,
        proof: &Proof,
        sizes: &[BigUint],
        losing: Option<&BigUint>,
    ) -> Result<Cycle> {
        let losing = losing.map(BigUint::to_i64);
        let shown = |value: i64| losing.map_or(value, |losing| (losing == Some(value)).into());
        match self.shape.ruleset() {
            Some(Ruleset::Subtraction(_)) if losing.is_none() => Ok(proof.cycle),
            Some(Ruleset::Subtraction(subtraction)) => {
                least_cycle(&session.context, subtraction, proof.cycle, |value| shown(value.into()))
            }
            _ => {
                let term = self.row(proof, sizes);
                proof.cycle.least_of(|column| shown(term(column).into()))
            }
        }
    }

    /// For values that rise, the last size of the open heap at which a row has the value 0. Landman's bounds put
    /// it within the first window.
    pub fn last_zero(&self, proof: &Proof, sizes: &[BigUint]) -> Option<u64> {
        let term = self.row(proof, sizes);
        (0..proof.searched).rfind(|&column| i64::from(term(column)) + column as i64 == 0)
    }

    fn row<'p>(&self, proof: &'p Proof, sizes: &[BigUint]) -> impl Fn(u64) -> i32 + 'p {
        let strides = self.column.strides();
        let place = |heap: usize| {
            sizes[heap].to_u64().expect("the row lies within the column") * strides[heap]
        };
        let (row, cells): (u64, _) = (
            (0..sizes.len()).filter(|&heap| heap != self.open).map(place).sum(),
            self.column.cells(),
        );
        move |column| proof.terms[(column * cells + row) as usize]
    }

    fn prove(
        &self,
        session: &Session,
        window: &BigUint,
        rises: bool,
        most: u64,
    ) -> Result<Option<Proof>> {
        let context = &session.context;
        if let Some(Ruleset::Subtraction(subtraction)) = self.shape.ruleset() {
            return Ok(prove_finite(context, subtraction, most)?.map(|proof| Proof {
                reason: finite_reason(proof.window, proof.cycle),
                cycle: proof.cycle,
                rises,
                searched: proof.searched,
                terms: Vec::new(),
            }));
        }
        let (limit, cells) =
            (context.period_limit.unwrap_or(u64::MAX).min(most), self.column.cells() as usize);
        let Some(window) = window.to_u64().filter(|&window| window < limit.min(1 << 40)) else {
            return Ok(None);
        };
        let mut length = limit.min(2 * window + 64);
        loop {
            let mut region = self.column.clone();
            region.0[self.open] = 0..length;
            let total = length as f64 * cells as f64;
            let Some(region) = Region::checked(region.0)
                .filter(|_| context.period_limit.is_some() || total <= DEFAULT_CELLS)
            else {
                return Ok(None);
            };
            let plan = session.plan(&self.shape, &region, &Quantity::Value)?;
            let cost = session.cost(&plan);
            if context.period_limit.is_none() && cost.seconds > DEFAULT_SECONDS {
                return Ok(None);
            }
            session
                .admit(Cost { bytes: cost.bytes + 4.0 * total + 16.0 * length as f64, ..cost })?;
            let terms = self.columns(session, session.run(plan)?, length, rises)?;
            let column = |number: usize| &terms[number * cells..][..cells];
            let repeats = |cycle: Cycle| cycle.preperiod + cycle.period + window <= length;
            let are_equal = |x, y| column(x) == column(y);
            let count = length as usize;
            let cycle = first_final_cycle(&context.budget.watch, count, count, are_equal, repeats)?;
            if let Some(cycle) = cycle {
                let (from, to, shifted) = (
                    cycle.preperiod,
                    cycle.preperiod + cycle.period,
                    if rises { ", shifted," } else { "" },
                );
                let reason = format!(
                    "each column follows from the {window} before it, and those from {from} on come again{shifted} from {to} on"
                );
                return Ok(Some(Proof { cycle, rises, reason, searched: length, terms }));
            }
            if length == limit {
                return Ok(None);
            }
            length = limit.min(2 * length);
        }
    }

    fn columns(
        &self,
        session: &Session,
        source: Source,
        length: u64,
        rises: bool,
    ) -> Result<Vec<i32>> {
        let cells = self.column.cells();
        let (mut terms, mut values) = (vec![0; (length * cells) as usize], Vec::<u64>::new());
        let (batch, inner) = ((1 << 16) / cells + 1, self.column.strides()[self.open]);
        for first in (0..length).step_by(batch as usize) {
            session.context.report("seeking a period", None)?;
            let (mut window, count) = (self.column.clone(), batch.min(length - first));
            window.0[self.open] = first..first + count;
            values.resize(window.cells() as usize, 0);
            source.read(session.context.level, &window, &mut values);
            for (number, values) in (0..).zip(values.chunks(inner as usize)) {
                let column = first + number % count;
                let own = &mut terms[(column * cells + number / count * inner) as usize..];
                // Less its rise, a value is at most a few times the cells of a column, which fit in memory.
                let term = |value: u64| value.wrapping_sub(if rises { column } else { 0 }) as i32;
                own.iter_mut().zip(values).for_each(|(own, &value)| *own = term(value));
            }
        }
        Ok(terms)
    }
}

impl Inquiry<'_> {
    /// None if the game is of no such kind. It looks at no more than `most` columns.
    pub fn recurrence(
        &mut self,
        leaf: &Leaf,
        open: usize,
        most: u64,
    ) -> Result<Option<Rc<Recurrence>>> {
        let Some((window, rises)) = Recurrence::window(leaf, open) else { return Ok(None) };
        let mut sizes = leaf.sizes.clone();
        let mut leeways: Vec<_> =
            leaf.leeways.iter().map(|own| Leeway { below: u64::MAX, ..*own }).collect();
        (sizes[open], leeways[open]) = Default::default();
        let Some(column) = around(&sizes, &leeways).ok().filter(|column| column.cells() < 1 << 28)
        else {
            return Ok(None);
        };
        let covers = |own: &&Rc<Recurrence>| {
            own.shape == leaf.shape && own.open == open && own.column.contains(&column)
        };
        if let Some(earlier) = self.recurrences.iter().find(covers) {
            return Ok(Some(earlier.clone()));
        }
        let mut recurrence = Recurrence { shape: leaf.shape.clone(), open, column, proof: None };
        recurrence.proof = recurrence.prove(self.session, &window, rises, most)?;
        self.recurrences.push(recurrence.into());
        Ok(self.recurrences.last().cloned())
    }

    /// The value, if one heap is so long that a period is the quicker way and one is proved.
    pub(super) fn by_recurrence(&mut self, leaf: &Leaf) -> Result<Option<BigUint>> {
        let is_played = |heap: &usize| {
            leaf.shape
                .leaves()
                .iter()
                .any(|own| matches!(own, Shape::Played(_, heaps) if heaps.contains(heap)))
        };
        let open = (0..leaf.sizes.len()).filter(is_played).max_by_key(|&heap| &leaf.sizes[heap]);
        let Some(open) = open.filter(|&open| leaf.sizes[open] > FAR.into()) else {
            return Ok(None);
        };
        let size = &leaf.sizes[open];
        // A search that fails should not cost more than computing through to the heap.
        let recurrence =
            self.recurrence(leaf, open, size.to_u64().map_or(u64::MAX, |size| size / 4))?;
        let Some((recurrence, proof)) =
            recurrence.as_deref().and_then(|own| Some((own, own.proof.as_ref()?)))
        else {
            return Ok(None);
        };
        let Cycle { preperiod, period } = proof.cycle;
        if *size < preperiod.into() {
            return Ok(None);
        }
        let (mut early, mut leeways) = (leaf.sizes.clone(), leaf.leeways.clone());
        early[open] = (size - preperiod) % period + preperiod;
        let shift = size - &early[open];
        let column = early[open].to_u64().expect("it lies within the first period");
        self.step("period", || {
            format!("the period is {period} from {preperiod} on, since {}", proof.reason)
        });
        let first = match proof.terms.is_empty() {
            true => {
                leeways[open] =
                    Leeway { below: leeways[open].below, above: leeways[open].above.min(period) };
                self.compute(&leaf.shape, &early, &leeways, &Quantity::Value)?
            }
            false => {
                let rise = if proof.rises { column } else { 0 };
                rise.strict_add_signed(recurrence.row(proof, &early)(column).into()).into()
            }
        };
        let value = if proof.rises { &first + &shift } else { first.clone() };
        self.method = "period";
        self.step("period", || {
            let (times, own, early) = (&shift / period, joined(&leaf.sizes, ", "), joined(&early, ", "));
            format!("{size} = {column} + {period}·{times} and ({early}) has value {first}, so ({own}) has value {value}")
        });
        Ok(Some(value))
    }
}
