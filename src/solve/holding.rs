//! The tables that a formula reads: one for each quantity, on a box around every position that it asks about.

use num_bigint::BigInt;

use super::Session;
use super::plan::Plan;
use super::session::cost_by_cell;
use crate::engine::Region;
use crate::error::{ErrorKind, Result};
use crate::expression::{Expression, Question, Span};
use crate::game::Quantity;
use crate::game::rulesets::Ruleset;
use crate::table::{Frame, Held, region_around};

/// Each question with its arguments, and how deep the questions in those nest. Gives the greatest depth, plus 1.
fn questions<'e>(
    expression: &'e Expression,
    all: &mut Vec<(usize, Question, &'e [Expression])>,
) -> usize {
    let depth = expression.operands().into_iter().map(|own| questions(own, all)).max().unwrap_or(0);
    let Expression::Ask(question, given) = expression else { return depth };
    all.push((depth, *question, given));
    depth + 1
}

/// The inner before the outer.
pub fn questions_of(frame: &Frame) -> Vec<(usize, Question, &[Expression])> {
    let mut all = Vec::new();
    for expression in frame.condition.iter().chain([&frame.formula]) {
        questions(expression, &mut all);
    }
    all.sort_by_key(|own| own.0);
    all
}

impl Session<'_> {
    /// The tables, and whether they answer every question. The rest must be asked one by one.
    pub fn hold(&self, frame: &Frame) -> Result<(Held, bool)> {
        let (mut held, all) =
            (Held { level: self.context.level, tables: Vec::new() }, questions_of(frame));
        all.iter()
            .filter_map(|own| Quantity::asked(own.1))
            .try_for_each(|own| self.ensure_defined(&own))?;
        let Some(hull) = &frame.hull else { return Ok((held, false)) };
        let heaps: Vec<Span> =
            hull.0.iter().map(|own| [own.start.into(), (own.end - 1).into()]).collect();
        let mut is_complete = true;
        for level in all.chunk_by(|x, y| x.0 == y.0) {
            let bound = |question: Question| {
                let tables = held.tables.iter().filter(|own| own.0 == question);
                let greatest = tables.map(|(_, region, source)| source.bound(region)).max()?;
                Some([BigInt::ZERO, greatest.into()])
            };
            let mut wanted: Vec<(Question, Region)> = Vec::new();
            for &(_, question, given) in level {
                let region = Quantity::asked(question).and_then(|_| {
                    let spans = given.iter().map(|own| own.span(&heaps, &bound));
                    let spans = spans.chain(heaps[given.len()..].iter().cloned().map(Some));
                    Region::checked(region_around(&spans.collect::<Option<Vec<_>>>()?)?.0)
                });
                is_complete &= region.is_some();
                wanted.extend(region.map(|region| (question, region)));
            }
            for (question, region) in merged(wanted) {
                if !held.tables.iter().any(|own| own.0 == question && own.1.contains(&region)) {
                    is_complete &= self.add_table(frame, &mut held, question, region)?;
                }
            }
        }
        Ok((held, is_complete))
    }

    /// Says no if the positions are better asked about one by one.
    fn add_table(
        &self,
        frame: &Frame,
        held: &mut Held,
        question: Question,
        region: Region,
    ) -> Result<bool> {
        let shape = &frame.setting.shape;
        let plan = self.plan(shape, &region, &Quantity::named_by(question))?;
        if self.prefers_cells(frame, &plan, &region) {
            return Ok(false);
        }
        let is_exact = frame.is_box() && frame.hull.as_ref() == Some(&region);
        match self.run(plan) {
            Ok(source) => held.tables.push((question, region, source)),
            // A rule may fail at a position of the box that nobody asked about.
            Err(error)
                if !is_exact
                    && shape.has(Ruleset::is_fallible)
                    && error.kind() == ErrorKind::BadInput =>
            {
                return Ok(false);
            }
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Whether a plan takes longer than theory would for each of the frame's positions, or cannot be run at all.
    pub(super) fn prefers_cells(&self, frame: &Frame, plan: &Plan, region: &Region) -> bool {
        let (cost, by_cell) = (self.cost(plan), cost_by_cell(frame));
        let is_refused = self.admit(cost).is_err();
        // Theory settles few cells of a box that reaches back towards 0.
        let is_far = region.0.iter().any(|range| range.start > range.end - range.start);
        let is_sparse = region.cells() / 64 > frame.indices().cells();
        let is_better =
            is_far && by_cell.seconds < cost.seconds || (is_far || is_sparse) && is_refused;
        self.has_theory() && is_better && self.admit(by_cell).is_ok()
    }
}

/// Joins regions of one quantity where the box around them is not much larger.
fn merged(wanted: Vec<(Question, Region)>) -> Vec<(Question, Region)> {
    let mut all: Vec<(Question, Region)> = Vec::new();
    for (question, region) in wanted {
        let joined = all.iter_mut().filter(|own| own.0 == question).find_map(|(_, own)| {
            let hull = Region::checked(own.hull(&region).0)?;
            (hull.cells() / 2 <= own.cells() + region.cells()).then_some((own, hull))
        });
        match joined {
            Some((own, hull)) => *own = hull,
            None => all.push((question, region)),
        }
    }
    all
}
