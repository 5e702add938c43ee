//! What a table is of: a game, a box of indices with a position at each, and what is asked there.

mod reading;

use std::ops::{Add, Range};
use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use grundy_games::expression::{Expression, Linear, OtherGame, Quantity, Question, Span};
use grundy_games::game::rulesets::{Graph, HEAP_LIMIT};
use grundy_games::game::{Axis, EncodedPosition, Heap, Position, name_by_place};
use grundy_games::syntax::spell;
use grundy_planner::tuning::passes;
use grundy_planner::{Context, Margin, Region, Session};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use crate::asked::Asked;

#[derive(Clone, Debug)]
pub struct Frame {
    /// The game as text.
    pub title: String,
    /// The game, and the heaps at the first cell, but for what they follow. A split heap makes them more than the axes.
    pub origin: EncodedPosition,
    pub quantity: Quantity,
    /// The quantity, as an expression in the heaps.
    pub formula: Expression,
    /// What a list gives with each position, after that.
    pub further_columns: Vec<Expression>,
    /// A position that does not meet it is left out.
    pub condition: Option<Expression>,
    /// Whether a column that is just the value may be infinite. Anything else skips such a position.
    pub keeps_infinite: bool,
    pub names: Vec<String>,
    /// The heaps that are ranges.
    pub dimensions: Vec<usize>,
    /// The length of each of those, which a dependent axis need not reach. Their product fits 63 bits.
    pub lengths: Vec<u64>,
    pub steps: Vec<BigUint>,
    /// For each of those, its sizes if they are listed. Its step is then 0.
    pub lists: Vec<Option<Arc<[BigUint]>>>,
    pub dependents: Vec<DependentAxis>,
    /// A box around the positions, if its heaps are small enough for the engines.
    pub hull: Option<Region>,
    /// About the most that one position takes as text.
    pub bytes_per_position: u64,
}

/// A heap whose axis uses the heaps before it.
#[derive(Clone, Debug)]
pub struct DependentAxis {
    pub heap: usize,
    pub axis: Axis,
    pub first: Option<Expression>,
    pub last: Option<Expression>,
}

/// What one axis holds.
pub enum Label<'a> {
    Fixed(Heap),
    /// Of a dependent axis with a first size of its own, these are the distances from that.
    Sizes {
        first: &'a BigUint,
        step: &'a BigUint,
        length: u64,
    },
    Listed(&'a [BigUint]),
    Vertices(&'a Graph),
    /// One size, which follows from the heaps before.
    Following,
}

impl Frame {
    pub fn keeping_infinite(self) -> Self {
        Self { keeps_infinite: true, ..self }
    }

    /// Only these places of a frame that is one range.
    pub fn part(&self, places: Range<u64>) -> Self {
        let heap = self.dimensions[0];
        let step = &self.steps[0];
        let mut part = Self { lengths: vec![places.end - places.start], ..self.clone() };
        let size_at = |place: u64| &self.origin.sizes[heap] + step * place;
        part.origin.sizes[heap] = size_at(places.start);
        if let Some(hull) = &mut part.hull {
            let small = |place| size_at(place).to_u64().expect("it lies within the hull");
            hull.0[heap] = small(places.start)..small(places.end - 1) + 1;
        }
        part
    }

    /// Whether the positions fill their box.
    pub fn is_box(&self) -> bool {
        self.dependents.is_empty() && self.steps.iter().all(|step| *step == BigUint::ONE)
    }

    /// Whether it asks for one named quantity on a box, so that no formula need be worked out.
    pub fn is_plain(&self) -> bool {
        let is_named = matches!(&self.formula, Expression::Ask(_, given) if given.is_empty());
        self.is_box() && self.condition.is_none() && is_named && self.quantity.formula().is_none()
    }

    /// The inner before the outer.
    pub fn questions(&self) -> Vec<Asked<'_>> {
        Asked::all_in(self.expressions())
    }

    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.condition.iter().chain([&self.formula]).chain(&self.further_columns)
    }

    /// The first column, any further ones and the condition, with definitions written out. Checkpoints hold this text, so it
    /// cannot change.
    pub fn asked_in_words(&self, first_column: &Expression) -> String {
        let spelt = |expression| spell(expression, &self.names);
        let columns = [first_column].into_iter().chain(&self.further_columns).map(spelt);
        let condition =
            self.condition.iter().map(|condition| format!(" where {}", spelt(condition)));
        let others = self
            .other_games()
            .into_iter()
            .map(|other| format!(" with {} = {}", other.name, other.game()));
        joined(columns, ", ") + &joined(condition.chain(others), "")
    }

    fn other_games(&self) -> Vec<&OtherGame> {
        let questions = self.questions().into_iter().map(|asked| asked.question);
        questions.filter_map(Question::other_game).unique().collect()
    }

    /// It completes "a formula …".
    pub fn cause_of_skips(&self, context: &Context) -> String {
        Expression::cause_of_skips(
            &self.expressions().collect_vec(),
            context.may_draw(&self.origin.shape),
        )
    }

    /// How far the other cells lie from the one at this index, along each range that has no step.
    pub fn margins_at(&self, index: &[u64]) -> Vec<Margin> {
        let mut margins = vec![Margin::default(); self.origin.sizes.len()];
        for (dimension, (&heap, &place)) in self.dimensions.iter().zip(index).enumerate() {
            if self.steps[dimension] == BigUint::ONE {
                margins[heap] = Margin { below: place, above: self.lengths[dimension] - 1 - place };
            }
        }
        margins
    }

    /// To work out its condition and its formula.
    pub fn seconds_per_cell(&self) -> f64 {
        let heaps = self.hull.as_ref().map(spans_of);
        let steps = |expression: &Expression| {
            heaps.as_ref().map_or(expression.size() as f64, |heaps| expression.steps(heaps))
        };
        passes::SECONDS_PER_OPERATOR * (2.0 + self.expressions().map(steps).sum::<f64>())
    }

    /// Refuses a pass over every cell, at `seconds_per_cell`, that would take too long.
    pub fn admit_pass(&self, session: &Session, seconds_per_cell: f64) -> Result<()> {
        let seconds = self.indices().cells() as f64 * seconds_per_cell;
        session.admit(Cost {
            seconds: seconds / session.context.threads_for(seconds) as f64,
            bytes: 0.0,
        })
    }

    /// Refuses a pass that has found no number, and says why.
    pub fn ensure_some(&self, context: &Context, cells: u64, skipped: u64) -> Result<()> {
        if cells > 0 {
            return Ok(());
        }
        Err(Error::bad_input(match (skipped, &self.condition) {
            (1.., _) => format!(
                "no position is left: {skipped} skipped, where a formula {}",
                self.cause_of_skips(context)
            ),
            (0, Some(_)) => "no position meets the condition".to_string(),
            (0, None) => "the axes give no position".to_string(),
        }))
    }

    /// Whether some rows may be shorter than others.
    pub fn is_ragged(&self) -> bool {
        self.dependents.iter().any(|dependent| dependent.last.is_some())
    }

    /// Forms in the heaps that are negative at no position that is asked about.
    pub fn bounds_of_questions(&self) -> Vec<Linear> {
        if self.questions().iter().any(|asked| !asked.arguments.is_empty()) {
            return Vec::new();
        }
        let count = self.origin.sizes.len();
        let heaps: Vec<_> = (0..count).map(|heap| Linear::unknown(heap, count)).collect();
        let of_axis = |DependentAxis { heap, first, last, axis }: &DependentAxis| {
            let above =
                |end: &Option<Expression>| heaps[*heap].plus(-1, &end.as_ref()?.linear(&heaps)?);
            let above_first = || above(first)?.plus_number(-self.origin.sizes[*heap].to_i64()?);
            let above_last = if axis.is_fixed() { above_first() } else { above(last) };
            [above_first(), above_last.and_then(|form| form.times(-1))]
        };
        self.dependents.iter().flat_map(of_axis).flatten().collect()
    }

    pub fn dependent(&self, heap: usize) -> Option<&DependentAxis> {
        self.dependents.iter().find(|dependent| dependent.heap == heap)
    }

    /// One for each axis.
    pub fn labels(&self) -> Vec<Label<'_>> {
        let first = self.origin.position();
        let label = |(heap, first): (usize, &Heap)| {
            let Ok(dimension) = self.dimensions.binary_search(&heap) else {
                return if self.dependent(heap).is_some() {
                    Label::Following
                } else {
                    Label::Fixed(first.clone())
                };
            };
            match self.origin.graph(heap) {
                Some(graph) => Label::Vertices(graph),
                None if let Some(sizes) = &self.lists[dimension] => Label::Listed(sizes),
                None => Label::Sizes {
                    first: &self.origin.sizes[heap],
                    step: &self.steps[dimension],
                    length: self.lengths[dimension],
                },
            }
        };
        first.heaps().iter().enumerate().map(label).collect()
    }

    /// What the labels of a dimension count.
    pub fn caption(&self, dimension: usize) -> String {
        let heap = self.dimensions[dimension];
        let name = &self.names[self.dimensions[dimension]];
        let start = self.dependent(heap).and_then(|dependent| dependent.axis.start.as_ref());
        // A sorted heap starts at the one before it, whatever that is called.
        let before = heap.checked_sub(1).filter(|&before| start == Some(&name_by_place(before)));
        match before.map(|before| &self.names[before]).or(start) {
            Some(start) if start.chars().all(char::is_alphanumeric) => format!("{name}-{start}"),
            Some(start) => format!("{name}-({start})"),
            None => name.clone(),
        }
    }

    /// Every index of the table.
    pub fn indices(&self) -> Region {
        Region::from_sides(&self.lengths)
    }

    /// The heaps at one index, or None if that is past the end of its row.
    pub fn locate(&self, index: &[u64]) -> Result<Option<Vec<BigUint>>> {
        let mut sizes = self.origin.sizes.clone();
        for (dimension, (&heap, &place)) in self.dimensions.iter().zip(index).enumerate() {
            match &self.lists[dimension] {
                Some(list) => sizes[heap].clone_from(&list[place as usize]),
                None => sizes[heap] += &self.steps[dimension] * place,
            }
        }
        for DependentAxis { heap, first, last, .. } in &self.dependents {
            let earlier: Vec<_> = sizes[..*heap].iter().cloned().map(BigInt::from).collect();
            let in_axis = |error: Error| {
                let heaps = self
                    .names
                    .iter()
                    .zip(&earlier)
                    .map(|(name, size)| format!(", {name} = {size}"));
                let heaps = joined(heaps, "");
                error.reworded(|cause| {
                    format!("{cause}, in the axis of heap {}{heaps}", self.names[*heap])
                })
            };
            let value = |end: &Option<Expression>| {
                end.as_ref().map(|end| end.evaluate(&earlier)).transpose().map_err(in_axis)
            };
            let size = value(first)?.into_iter().fold(BigInt::from(sizes[*heap].clone()), Add::add);
            if value(last)?.is_some_and(|last| size > last) {
                return Ok(None);
            }
            if size.is_negative() {
                return Err(in_axis(Error::bad_input(format!("a heap cannot be {size}"))));
            }
            sizes[*heap] = size.into_parts().1;
        }
        Ok(Some(sizes))
    }

    /// The heaps at an index that is known to have a position.
    pub fn sizes_at(&self, index: &[u64]) -> Vec<BigUint> {
        self.locate(index).ok().flatten().expect("the index has been found to have a position")
    }

    pub fn position(&self, index: &[u64]) -> Position {
        self.origin.with_sizes(&self.sizes_at(index))
    }

    /// The positions of a plain frame, if they are small and few enough for the engines.
    pub fn region(&self) -> Option<Region> {
        Region::checked(self.hull.clone()?.0)
    }

    /// The positions at these indices of a box that has a hull.
    pub fn heaps_in(&self, indices: &Region) -> Region {
        let mut heaps = self.hull.clone().expect("the frame has a hull");
        for (&heap, range) in self.dimensions.iter().zip(&indices.0) {
            let first = heaps.0[heap].start;
            heaps.0[heap] = first + range.start..first + range.end;
        }
        heaps
    }
}

pub fn spans_of(region: &Region) -> Vec<Span> {
    region.0.iter().map(|range| [range.start.into(), (range.end - 1).into()]).collect()
}

/// The heaps within these spans, if each is below 2^62. There may be too many cells to count.
pub fn region_around(spans: &[Span]) -> Option<Region> {
    let range = |span: &Span| {
        let [least, greatest] =
            span.clone().map(|end| end.max(BigInt::ZERO).to_u64().filter(|&end| end < HEAP_LIMIT));
        Some(least?..greatest? + 1)
    };
    spans.iter().map(range).collect::<Option<_>>().map(Region)
}
