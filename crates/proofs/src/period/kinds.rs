//! The test of Guy and Smith for a rule, on all the [kinds](Kind) of piece that play can reach, together.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::counted;
use grundy_engines::repeats::{Cycle, first_final_cycle};
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::{Rule, Ruleset};
use grundy_planner::table::Source;
use grundy_planner::{
    Context, Inquiry, Leaf, Margin, Offers, Region, Repetition, Row, Session, Solution, Task,
};
use num_bigint::BigUint;
use num_integer::Integer;

use super::tail::{Kind, Tail};
use super::{Sought, go_along, is_along, level, of_level};

const MOST_KINDS: usize = 1 << 12;
/// The search starts with this many sizes of the heap, and doubles them.
const FEWEST_TERMS: u64 = 256;
/// Without a limit it stops at `MOST_TERMS`, or before a table that would take so long for each kind, or so long in all.
const MOST_TERMS: u64 = 1 << 22;
const SECONDS_PER_KIND: f64 = 0.5;
const MOST_SECONDS: f64 = 30.0;

/// A row whose period is proved.
struct RepeatingKind {
    shape: Shape,
    open: usize,
    kind: Kind,
    /// At least as far as one period past the preperiod.
    values: Vec<u64>,
    /// It holds for every kind, and the test has seen that at these sizes.
    cycle: Cycle,
    sizes: Range<u64>,
    kinds: usize,
}

/// What has been found of one rule along one heap. It serves all its rows.
struct Kinds {
    shape: Shape,
    open: usize,
    tails: HashMap<Kind, Option<Tail>>,
    table: Option<(Region, Source)>,
    /// The cycle that each row of that table ends in.
    cycles: HashMap<Kind, Option<Cycle>>,
}

/// It is kept for the strategy to go on from.
impl Solution for Kinds {}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let shape = &task.leaf.shape;
    let is_suited = |rule: &Rule| context.convention.is_normal() || !rule.may_split();
    let sought = shape.ruleset_as().is_some_and(is_suited).then(|| Sought::of(context, task));
    let Some(sought @ Sought { open, most }) = sought.flatten() else { return Vec::new() };
    // That one row has no period says nothing of its neighbours.
    let alone = Leaf::new(shape, &task.leaf.sizes, &[]);
    sought.offer("repeating-kinds", session, &alone, move || {
        let earlier =
            session.take_earlier(|kinds: &Kinds| kinds.shape == *shape && kinds.open == open);
        let mut kinds =
            earlier.and_then(Rc::into_inner).unwrap_or_else(|| Kinds::new(shape.clone(), open));
        let proved = kinds.prove(session, task.leaf, most)?;
        session.keep(Rc::new(kinds));
        Ok(proved)
    })
}

impl RepeatingKind {
    fn reason(&self) -> String {
        let Range { start, end } = self.sizes;
        format!(
            "g(n + {}) = g(n) for {start} ≤ n < {end} in the {} of piece that play can reach, which is the test of Guy and Smith",
            self.cycle.period,
            counted(self.kinds as u64, "kind")
        )
    }
}

impl Solution for RepeatingKind {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        let is_of_kind =
            |(heap, size): (usize, &BigUint)| heap == self.open || *size == self.kind[heap].into();
        is_along(task, &self.shape, self.open) && task.leaf.sizes.iter().enumerate().all(is_of_kind)
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        go_along(inquiry, (leaf, self.open), (level(self.cycle), || self.reason()), |_, size| {
            Ok(self.values[size as usize].into())
        })
    }

    fn period(&self, _: &Context, task: &Task, row: &Row) -> Result<Option<Repetition>> {
        let period = of_level(task, row, self.cycle, |size| self.values[size as usize])?;
        Ok(Some(Repetition::proved(period, self.reason(), self.values.len() as u64)))
    }
}

impl Kinds {
    fn new(shape: Shape, open: usize) -> Self {
        Self { shape, open, tails: HashMap::new(), table: None, cycles: HashMap::new() }
    }

    /// For the leaf's row, from at most `most` sizes of the heap.
    fn prove(
        &mut self,
        session: &Session,
        leaf: &Leaf,
        most: u64,
    ) -> Result<Option<RepeatingKind>> {
        let context = &session.context;
        let mut rows = leaf.clone();
        rows.sizes[self.open] = 0u8.into();
        rows.margins[self.open] = Margin::default();
        let Ok(mut wanted) = rows.region() else { return Ok(None) };
        let kind: Kind =
            rows.sizes.iter().map(|size| size.try_into().expect("it lies in a region")).collect();
        let Some(reached) = self.reached_from(context, &kind)? else { return Ok(None) };
        wanted = reached.kinds.iter().fold(wanted, |hull, kind| hull.hull(&Region::at(kind)));

        let limit = most.min(context.period_limit.unwrap_or(u64::MAX));
        let mut terms = FEWEST_TERMS.min(limit);
        loop {
            let has_kinds = |(region, _): &&(Region, _)| {
                reached.kinds.iter().all(|kind| region.contains(&Region::at(kind)))
            };
            if let Some((region, _)) = self.table.as_ref().filter(has_kinds) {
                let computed = region.0[self.open].end;
                if let Some(proved) = self.test(context, &kind, &reached)? {
                    return Ok(Some(proved));
                }
                if computed >= limit {
                    return Ok(None);
                }
                terms = computed.saturating_mul(2).min(limit);
            }
            wanted.0[self.open] = 0..terms;
            if terms == 0 || !self.tabulate(session, &wanted)? {
                return Ok(None);
            }
        }
    }

    /// The tail of all the kinds that a row's long pieces can come to. None if one of them has no tail, or if they are too many.
    fn reached_from(&mut self, context: &Context, first: &Kind) -> Result<Option<Tail>> {
        let rule: &Rule = self.shape.ruleset_as().expect("only a rule has kinds");
        let mut reached = Tail { kinds: [first.clone()].into(), from: 0, taken: 0 };
        let mut waiting = vec![first.clone()];
        while let Some(kind) = waiting.pop() {
            if !self.tails.contains_key(&kind) {
                let tail = Tail::of(&context.budget, rule, &kind, self.open)?;
                let kinds = tail.as_ref().map_or(0, |tail| tail.kinds.len());
                context
                    .budget
                    .spend(2 * (1 + kinds) * (size_of::<Kind>() + size_of_val(&kind[..])))?;
                self.tails.insert(kind.clone(), tail);
            }
            let Some(tail) =
                self.tails[&kind].as_ref().filter(|_| reached.kinds.len() <= MOST_KINDS)
            else {
                return Ok(None);
            };
            reached.from = reached.from.max(tail.from);
            reached.taken = reached.taken.max(tail.taken);
            for kind in &tail.kinds {
                if !reached.kinds.contains(kind) {
                    reached.kinds.insert(kind.clone());
                    waiting.push(kind.clone());
                }
            }
        }
        Ok(Some(reached))
    }

    /// Says whether it was within the limits, and had no fault. One may lie where play never comes.
    fn tabulate(&mut self, session: &Session, region: &Region) -> Result<bool> {
        let Some(region) = Region::checked(region.0.clone()) else { return Ok(false) };
        let terms = region.0[self.open].end;
        let seconds = (SECONDS_PER_KIND * (region.cells() / terms) as f64).min(MOST_SECONDS);
        let plan = session.plan(&self.shape, &region, &Quantity::Value)?;
        if session.context.period_limit.is_none()
            && (terms > MOST_TERMS || session.cost(&plan).seconds > seconds)
        {
            return Ok(false);
        }
        match session.run(plan) {
            Err(error) if [ErrorKind::BadInput, ErrorKind::TooLarge].contains(&error.kind()) => {
                Ok(false)
            }
            source => {
                self.table = Some((region, source?));
                self.cycles.clear();
                Ok(true)
            }
        }
    }

    fn row(&self, context: &Context, kind: &Kind) -> Vec<u64> {
        let (region, source) = self.table.as_ref().expect("the table has been made");
        let mut row = Region::at(kind);
        row.0[self.open] = region.0[self.open].clone();
        let mut values = vec![0; row.cells() as usize];
        source.read(context.level, &row, &mut values);
        values
    }

    fn test(
        &mut self,
        context: &Context,
        kind: &Kind,
        reached: &Tail,
    ) -> Result<Option<RepeatingKind>> {
        let values = self.row(context, kind);
        let terms = values.len() as u64;
        let mut common = Cycle { preperiod: 0, period: 1 };
        for kind in &reached.kinds {
            if !self.cycles.contains_key(kind) {
                let row = self.row(context, kind);
                let may_pass = |cycle: Cycle| 2 * (cycle.preperiod + cycle.period) <= terms;
                let cycle = first_final_cycle(
                    &context.budget.watch,
                    row.len(),
                    row.len() / 2,
                    |x, y| row[x] == row[y],
                    may_pass,
                )?;
                self.cycles.insert(kind.clone(), cycle);
            }
            let Some(cycle) = self.cycles[kind].filter(|_| common.period <= terms) else {
                return Ok(None);
            };
            common = Cycle {
                preperiod: common.preperiod.max(cycle.preperiod),
                period: common.period.lcm(&cycle.period),
            };
        }
        let sizes = common.preperiod..reached.end_of_test(common);
        Ok((sizes.end + common.period <= terms).then(|| RepeatingKind {
            shape: self.shape.clone(),
            open: self.open,
            kind: kind.clone(),
            values,
            cycle: common,
            sizes,
            kinds: reached.kinds.len(),
        }))
    }
}
