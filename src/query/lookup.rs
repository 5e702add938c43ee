//! The tables that a formula reads: one for each quantity, on a box around every position that it asks about.
//!
//! For `value(a + 1, b) - value` on a box, interval arithmetic gives two boxes, which are joined into one. A
//! question may stand within another, as in `value(value, b)`. So the inner tables are made first, and their
//! greatest cells bound the boxes of the outer.

use fearless_simd::Level;
use num_bigint::BigInt;

use super::asked::Asked;
use super::evaluator::{Evaluator, Lookup};
use super::frame::{Frame, region_around, spans_of};
use super::plain::prefers_cells;
use crate::engine::Region;
use crate::error::{ErrorKind, Result};
use crate::expression::{Quantity, Question, Span};
use crate::solve::Session;
use crate::table::Source;
use crate::watch::Watch;

/// Tables of quantities, each on a region.
pub struct QuantityTables {
    level: Level,
    tables: Vec<QuantityTable>,
    /// Whether they answer every question of their frame. The rest must be asked one by one.
    pub is_complete: bool,
}

struct QuantityTable {
    quantity: Quantity,
    region: Region,
    source: Source,
}

impl QuantityTables {
    /// They answer nothing.
    pub fn none(session: &Session) -> Self {
        Self { level: session.context.level, tables: Vec::new(), is_complete: false }
    }

    pub fn for_frame(session: &Session, frame: &Frame) -> Result<Self> {
        let questions = frame.questions();
        for quantity in questions.iter().filter_map(|asked| asked.question.quantity()) {
            session.ensure_defined(quantity)?;
        }
        let Some(hull) = &frame.hull else { return Ok(Self::none(session)) };
        let heaps = spans_of(hull);
        let mut tables = Self { is_complete: true, ..Self::none(session) };
        for level in questions.chunk_by(|x, y| x.nesting == y.nesting) {
            let wanted: Vec<_> =
                level.iter().filter_map(|asked| tables.box_for(asked, &heaps)).collect();
            tables.is_complete &= wanted.len() == level.len();
            for (quantity, region) in joined_where_near(wanted) {
                if tables.holding(quantity, &region).is_none() {
                    match table_on(session, frame, quantity, &region)? {
                        Some(source) => tables.tables.push(QuantityTable {
                            quantity: quantity.clone(),
                            region,
                            source,
                        }),
                        None => tables.is_complete = false,
                    }
                }
            }
        }
        Ok(tables)
    }

    pub fn evaluator<'a>(&'a self, frame: &'a Frame, watch: &'a Watch) -> Evaluator<'a> {
        Evaluator { frame, level: self.level, lookup: self, watch }
    }

    /// The box that a question can ask about, when the position's own heaps lie within these spans.
    fn box_for<'q>(&self, asked: &Asked<'q>, heaps: &[Span]) -> Option<(&'q Quantity, Region)> {
        let quantity = asked.question.quantity()?;
        let span_of_answer = |inner: &Question| {
            let tables =
                self.tables.iter().filter(|table| Some(&table.quantity) == inner.quantity());
            let greatest = tables.map(|table| table.source.bound(&table.region)).max()?;
            Some([BigInt::ZERO, greatest.into()])
        };
        let mut spans = asked.spans(heaps, &span_of_answer)?;
        spans.extend_from_slice(&heaps[spans.len()..]);
        Some((quantity, Region::checked(region_around(&spans)?.0)?))
    }

    fn holding(&self, quantity: &Quantity, region: &Region) -> Option<&QuantityTable> {
        self.tables
            .iter()
            .find(|table| table.quantity == *quantity && table.region.contains(region))
    }
}

impl Lookup for QuantityTables {
    fn has(&self, quantity: &Quantity) -> bool {
        self.tables.iter().any(|table| table.quantity == *quantity)
    }

    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool {
        self.holding(quantity, heaps)
            .map(|table| table.source.read(self.level, heaps, cells))
            .is_some()
    }
}

/// None if the positions are better asked about one by one.
fn table_on(
    session: &Session,
    frame: &Frame,
    quantity: &Quantity,
    region: &Region,
) -> Result<Option<Source>> {
    let shape = &frame.origin.shape;
    let plan = session.plan(shape, region, quantity)?;
    if prefers_cells(session, frame, &plan, region) {
        return Ok(None);
    }
    let is_all_asked = frame.is_box() && frame.hull.as_ref() == Some(region);
    match session.run(plan) {
        // A rule may fail at a position of the box that nobody asked about.
        Err(error)
            if !is_all_asked && shape.is_fallible() && error.kind() == ErrorKind::BadInput =>
        {
            Ok(None)
        }
        table => table.map(Some),
    }
}

/// Joins regions of one quantity where the box around them is at most twice as large as they are together.
fn joined_where_near(wanted: Vec<(&Quantity, Region)>) -> Vec<(&Quantity, Region)> {
    let mut joined: Vec<(&Quantity, Region)> = Vec::new();
    for (quantity, region) in wanted {
        let near =
            joined.iter_mut().filter(|(other, _)| *other == quantity).find_map(|(_, earlier)| {
                let hull = Region::checked(earlier.hull(&region).0)?;
                (hull.cells() / 2 <= earlier.cells() + region.cells()).then_some((earlier, hull))
            });
        match near {
            Some((earlier, hull)) => *earlier = hull,
            None => joined.push((quantity, region)),
        }
    }
    joined
}
