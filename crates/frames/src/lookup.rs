//! The tables that a formula reads: one for each quantity, on a box around every position that it asks about.
//!
//! For `value(a + 1, b) - value` on a box, interval arithmetic gives two boxes, which are joined into one. A
//! question may stand within another, as in `value(value, b)`. So the inner tables are made first, and their
//! greatest cells bound the boxes of the outer.

use std::sync::Arc;

use fearless_simd::Level;
use grundy_base::error::{ErrorKind, Result};
use grundy_base::watch::Watch;
use grundy_games::expression::{Expression, OtherGame, Quantity, Question, Span};
use grundy_games::game::Axis;
use grundy_planner::table::Source;
use grundy_planner::{Points, Region, Session};
use itertools::Itertools;
use num_bigint::BigInt;

use crate::asked::Asked;
use crate::evaluator::{Evaluator, Lookup};
use crate::frame::{Frame, region_around, spans_of};
use crate::reading::{SPARSE, Way, plan_for, way_for};

/// A table of so few cells is made, however few of them are asked about.
const SMALL_TABLE: u64 = 1 << 16;

/// Tables of quantities, each on a region.
pub struct QuantityTables {
    level: Level,
    tables: Vec<QuantityTable>,
    points: Vec<(Quantity, Arc<dyn Points>)>,
    arithmetic: Vec<(Quantity, Expression)>,
    of_games: Vec<(Arc<OtherGame>, Self)>,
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
        Self {
            level: session.context.level,
            tables: Vec::new(),
            points: Vec::new(),
            arithmetic: Vec::new(),
            of_games: Vec::new(),
            is_complete: false,
        }
    }

    pub fn for_frame(session: &Session, frame: &Frame) -> Result<Self> {
        if session.context.may_draw(&frame.origin.shape) {
            return Ok(Self::none(session));
        }
        let questions = frame.questions();
        for quantity in questions.iter().filter_map(|asked| asked.question.quantity()) {
            session.ensure_defined(quantity)?;
        }
        let mut tables = Self {
            is_complete: true,
            arithmetic: arithmetic_of(session, frame, &questions),
            ..Self::none(session)
        };
        for level in questions.chunk_by(|x, y| x.nesting == y.nesting) {
            let is_arithmetic = |asked: &&Asked| {
                asked
                    .question
                    .quantity()
                    .is_some_and(|quantity| tables.arithmetic(quantity).is_some())
            };
            let (of_games, level): (Vec<_>, Vec<_>) = level
                .iter()
                .filter(|asked| !is_arithmetic(asked))
                .partition(|asked| asked.question.other_game().is_some());
            let heaps = frame.hull.as_ref().map(spans_of);
            for asked in of_games {
                tables.is_complete &= tables.add_of_game(session, frame, asked)?;
            }
            let wanted: Vec<_> =
                level.iter().filter_map(|asked| tables.box_for(asked, heaps.as_ref()?)).collect();
            tables.is_complete &= wanted.len() == level.len();
            for (quantity, region) in joined_where_near(wanted) {
                tables.add(session, frame, quantity, region)?;
            }
        }
        Ok(tables)
    }

    fn add(
        &mut self,
        session: &Session,
        frame: &Frame,
        quantity: &Quantity,
        region: Region,
    ) -> Result<()> {
        if self.holding(quantity, &region).is_some()
            || self.points(quantity).is_some_and(|table| table.holds(&region))
        {
            return Ok(());
        }
        let shape = &frame.origin.shape;
        // One board more than is asked about may take longer than all the others.
        let has_spare_cells = || {
            let picks_heaps = |condition: &Expression| {
                (0..frame.names.len()).any(|heap| condition.mentions(heap))
            };
            !frame.is_box()
                || frame.hull.as_ref() != Some(&region)
                || frame.condition.as_ref().is_some_and(picks_heaps)
        };
        if shape.has_boards() && has_spare_cells() {
            self.is_complete = false;
            return Ok(());
        }
        let way = match self.has(quantity) {
            true => plan_for(session, frame, quantity, &region)?.map_or(Way::OneByOne, Way::Table),
            false => way_for(session, frame, quantity, &region)?,
        };
        let plan = match way {
            Way::Table(plan) => plan,
            Way::Points(points) => {
                self.points.push((quantity.clone(), points));
                return Ok(());
            }
            Way::OneByOne => {
                self.is_complete = false;
                return Ok(());
            }
        };
        let is_all_asked = frame.is_box() && frame.hull.as_ref() == Some(&region);
        match session.run(plan) {
            // A rule may fail at a position of the box that nobody asked about.
            Err(error)
                if !is_all_asked && shape.is_fallible() && error.kind() == ErrorKind::BadInput =>
            {
                self.is_complete = false
            }
            source => self.tables.push(QuantityTable {
                quantity: quantity.clone(),
                region,
                source: source?,
            }),
        }
        Ok(())
    }

    /// Says whether a table has all that a question about another game can ask.
    fn add_of_game(&mut self, session: &Session, frame: &Frame, asked: &Asked) -> Result<bool> {
        let Question::Of(other, quantity) = asked.question else {
            unreachable!("it is about another game")
        };
        let region = frame.hull.as_ref().and_then(|hull| {
            let mut spans = asked.spans(&spans_of(hull), &|inner| self.span_of(inner))?;
            spans.resize(other.origin().sizes.len(), Span::default());
            Region::checked(region_around(&spans)?.0)
        });
        let is_worth_it = |region: &Region| {
            region.cells() / SPARSE <= frame.indices().cells() || region.cells() <= SMALL_TABLE
        };
        let shape = &other.origin().shape;
        let Some(region) = region
            .filter(is_worth_it)
            .filter(|_| !session.context.may_draw(shape) && !shape.has_boards())
        else {
            return Ok(false);
        };
        let place =
            self.of_games.iter().position(|(known, _)| known == other).unwrap_or_else(|| {
                self.of_games
                    .push((other.clone(), Self { is_complete: true, ..Self::none(session) }));
                self.of_games.len() - 1
            });
        let tables = &mut self.of_games[place].1;
        let axes = region.0.iter().cloned().map(Axis::from).collect_vec();
        match tables.add(
            session,
            &Frame::untitled(shape.clone(), &axes, quantity.clone())?,
            quantity,
            region,
        ) {
            // A rule may fail at a position of the box that nobody asked about.
            Err(error) if error.kind() == ErrorKind::BadInput => Ok(false),
            added => added.map(|()| tables.is_complete),
        }
    }

    /// Bounds on the answers to a question, from the tables so far.
    fn span_of(&self, question: &Question) -> Option<Span> {
        if let Question::Of(other, quantity) = question {
            let (_, tables) = self.of_games.iter().find(|(known, _)| known == other)?;
            return tables.span_of(&Question::Quantity(quantity.clone()));
        }
        let tables =
            self.tables.iter().filter(|table| Some(&table.quantity) == question.quantity());
        let of_points = self.points(question.quantity()?).map(|table| table.greatest());
        let greatest =
            tables.map(|table| table.source.bound(&table.region)).chain(of_points).max()?;
        Some([BigInt::ZERO, greatest.into()])
    }

    pub fn evaluator<'a>(&'a self, frame: &'a Frame, watch: &'a Watch) -> Evaluator<'a> {
        Evaluator { frame, level: self.level, lookup: self, watch }
    }

    /// The box that a question can ask about, when the position's own heaps lie within these spans.
    fn box_for<'q>(&self, asked: &Asked<'q>, heaps: &[Span]) -> Option<(&'q Quantity, Region)> {
        let quantity = asked.question.quantity()?;
        let mut spans = asked.spans(heaps, &|inner| self.span_of(inner))?;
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
            || self.points(quantity).is_some()
            || self.arithmetic(quantity).is_some()
    }

    fn arithmetic(&self, quantity: &Quantity) -> Option<&Expression> {
        self.arithmetic.iter().find(|(of, _)| of == quantity).map(|(_, expression)| expression)
    }

    fn points(&self, quantity: &Quantity) -> Option<&dyn Points> {
        self.points.iter().find(|(of, _)| of == quantity).map(|(_, table)| &**table)
    }

    fn of_game(&self, game: &OtherGame) -> Option<&dyn Lookup> {
        Some(&self.of_games.iter().find(|(known, _)| **known == *game)?.1)
    }

    fn read(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u64]) -> bool {
        if let Some(table) = self.points(quantity).filter(|table| table.holds(heaps)) {
            let at = |number| table.get(&heaps.position_at(number)).expect("the table holds them");
            cells.iter_mut().zip(0..).for_each(|(cell, number)| *cell = at(number));
            return true;
        }
        self.holding(quantity, heaps)
            .map(|table| table.source.read(self.level, heaps, cells))
            .is_some()
    }

    fn read_narrow(&self, quantity: &Quantity, heaps: &Region, cells: &mut [u16]) -> bool {
        let table = self
            .holding(quantity, heaps)
            .filter(|table| table.source.bound(heaps) <= u16::MAX.into());
        table.map(|table| table.source.read(self.level, heaps, cells)).is_some()
    }
}

/// The quantities that need no table. A box is read quicker than it is worked out, unless it is too large for one.
fn arithmetic_of(
    session: &Session,
    frame: &Frame,
    questions: &[Asked],
) -> Vec<(Quantity, Expression)> {
    /// An expression in more would be too deep.
    const MOST_HEAPS: usize = 64;
    let is_nested = questions.iter().any(|asked| asked.nesting > 0);
    if frame.is_box() && frame.region().is_some()
        || is_nested
        || frame.origin.sizes.len() > MOST_HEAPS
        || !session.context.has_theory()
    {
        return Vec::new();
    }
    let asks_elsewhere =
        questions.iter().any(|asked| asked.arguments.len() > asked.question.takes_number().into());
    let is_empty = |heap: usize| {
        !asks_elsewhere && frame.hull.as_ref().is_some_and(|hull| hull.0[heap].end == 1)
    };
    let shape = frame.origin.shape.normal(&is_empty);
    let quantities = questions.iter().filter_map(|asked| asked.question.quantity()).unique();
    quantities
        .filter_map(|quantity| Some((quantity.clone(), session.arithmetic(&shape, quantity)?)))
        .collect()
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
