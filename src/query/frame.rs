//! What a table is of: a game, a box of indices with a position at each, and what is asked there.

use std::ops::Add;
use std::sync::Arc;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::asked::Asked;
use crate::budget::Cost;
use crate::engine::tuning::passes;
use crate::engine::{Margin, Region};
use crate::error::{Error, Result};
use crate::expression::{Binary, Expression, Formula, Quantity, Question, Span};
use crate::game::rulesets::{Graph, HEAP_LIMIT};
use crate::game::{Axis, EncodedPosition, Extent, Game, Heap, Position, Shape, heap_names};
use crate::solve::Session;
use crate::syntax::{Scope, read_expression};
use crate::words::{self, digits_of, joined};

/// As text, a heap has a separator and a first digit beside what its bits account for.
const BYTES_BESIDE_HEAP: u64 = 2;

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
    pub names: Vec<String>,
    /// The heaps that are ranges.
    pub dimensions: Vec<usize>,
    /// The length of each of those, which a follower need not reach. Their product fits 63 bits.
    pub lengths: Vec<u64>,
    pub steps: Vec<BigUint>,
    /// For each of those, its sizes if they are listed. Its step is then 0.
    pub lists: Vec<Option<Arc<[BigUint]>>>,
    pub followers: Vec<Follower>,
    /// A box around the positions, if its heaps are small enough for the engines.
    pub hull: Option<Region>,
    /// About the most that one position takes as text.
    pub bytes_per_position: u64,
}

/// A heap whose axis uses the heaps before it.
#[derive(Clone, Debug)]
pub struct Follower {
    pub heap: usize,
    pub axis: Axis,
    pub first: Option<Expression>,
    pub last: Option<Expression>,
}

/// What one axis holds.
pub enum Label<'a> {
    Fixed(Heap),
    /// Of a follower with a first size of its own, these are the distances from that.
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
    pub fn new(game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Self> {
        let first = |(axis, graph): (&Axis, Option<&Graph>)| match (&axis.extent, graph) {
            (Extent::FixedAt(heap), _) => Ok(heap.clone()),
            (Extent::Vertices, Some(graph)) => Ok(Heap::Vertex(graph.name(0).to_string())),
            (extent, Some(_)) if *extent != Extent::Fixed || axis.start.is_some() => {
                Err(Error::bad_input("the axis of a graph is one vertex, or `..` for all of them"))
            }
            _ => Ok(Heap::Size(axis.first.clone())),
        };
        let heaps = axes.iter().zip(game.graphs()).map(first).collect::<Result<Vec<_>>>()?;
        if let Some(sizes) = game.sizes_in_lone_list(&heaps) {
            let axes: Vec<_> = sizes.iter().cloned().map(Axis::from).collect();
            return Self::new(game, &axes, quantity);
        }
        if game.spread(&heaps) != heaps {
            return Err(Error::bad_input(
                "an expression or a table needs a number for each heap of a rule, and not its pieces",
            ));
        }
        let frame =
            Self::of(EncodedPosition::new(game, &heaps)?, heap_names(Some(game), axes)?, axes)?;
        Self { title: game.to_string(), ..frame }.asking(quantity)
    }

    pub fn untitled(game: Shape, axes: &[Axis], quantity: Quantity) -> Result<Self> {
        let origin =
            EncodedPosition::plain(game, axes.iter().map(|axis| axis.first.clone()).collect());
        Self::of(origin, heap_names(None, axes)?, axes)?.asking(quantity)
    }

    pub fn asking(self, quantity: Quantity) -> Result<Self> {
        let formula = self.expression_of(&quantity)?;
        Ok(Self { quantity, formula, ..self })
    }

    /// With a column of a list for each of these, after that of its quantity.
    pub fn also_asking(self, quantities: &[Quantity]) -> Result<Self> {
        let columns = quantities.iter().map(|quantity| self.expression_of(quantity));
        Ok(Self { further_columns: columns.collect::<Result<_>>()?, ..self })
    }

    fn expression_of(&self, quantity: &Quantity) -> Result<Expression> {
        match quantity.formula() {
            Some(formula) => self.bind(formula),
            None => Ok(Expression::Ask(Question::Quantity(quantity.clone()), Vec::new())),
        }
    }

    pub fn meeting(self, conditions: &[Formula]) -> Result<Self> {
        let each: Vec<_> =
            conditions.iter().map(|condition| self.bind(condition)).collect::<Result<_>>()?;
        Ok(Self {
            condition: each.into_iter().reduce(|x, y| Expression::binary(Binary::And, x, y)),
            ..self
        })
    }

    fn bind(&self, formula: &Formula) -> Result<Expression> {
        let expression = formula.bound_to(&self.names)?;
        self.ensure_numbers(&expression, self.names.len()).map(|()| expression)
    }

    /// A vertex or a split heap can only be passed on as it is. The variables from `in_scope` on are those of loops.
    fn ensure_numbers(&self, expression: &Expression, in_scope: usize) -> Result<()> {
        let refuse = |heap: usize| {
            let name = &self.names[heap];
            let kind = if self.origin.graph(heap).is_some() { "a vertex" } else { "split" };
            Err(Error::bad_input(format!(
                "`{name}` is {kind}, so an expression can neither count nor change it"
            )))
        };
        let (numbers, heaps) = match expression {
            Expression::Variable(heap) if *heap < in_scope && !self.origin.is_number(*heap) => {
                return refuse(*heap);
            }
            Expression::Ask(question, given) => given.split_at(question.takes_number().into()),
            _ => {
                return expression
                    .operands()
                    .into_iter()
                    .try_for_each(|operand| self.ensure_numbers(operand, in_scope));
            }
        };
        numbers.iter().try_for_each(|argument| self.ensure_numbers(argument, in_scope))?;
        heaps.iter().enumerate().try_for_each(|(heap, argument)| {
            match self.origin.is_number(heap) {
                true => self.ensure_numbers(argument, in_scope),
                false if *argument == Expression::Variable(heap) => Ok(()),
                false => refuse(heap),
            }
        })
    }

    fn of(origin: EncodedPosition, names: Vec<String>, axes: &[Axis]) -> Result<Self> {
        let mut frame = Self {
            title: String::new(),
            origin,
            quantity: Quantity::Value,
            formula: Expression::Ask(Question::Quantity(Quantity::Value), Vec::new()),
            further_columns: Vec::new(),
            condition: None,
            names,
            dimensions: Vec::new(),
            lengths: Vec::new(),
            steps: Vec::new(),
            lists: Vec::new(),
            followers: Vec::new(),
            hull: None,
            bytes_per_position: 0,
        };
        let mut spans = Vec::new();
        let mut lengths = Vec::new();
        for (heap, axis) in axes.iter().enumerate() {
            let (span, length) = frame.enter(heap, axis, &spans)?;
            spans.push(span);
            if !axis.is_fixed() {
                frame.dimensions.push(heap);
                frame.steps.push(if axis.list().is_some() {
                    BigUint::ZERO
                } else {
                    axis.step.clone()
                });
                frame.lists.push(axis.list().cloned());
                lengths.push(length);
            }
        }
        let narrowed: Option<Vec<u64>> =
            lengths.iter().map(|length| length.try_into().ok()).collect();
        let fits_63_bits = |lengths: &Vec<u64>| {
            lengths.iter().try_fold(2u64, |cells, &length| cells.checked_mul(length)).is_some()
        };
        frame.lengths = narrowed.filter(fits_63_bits).ok_or_else(|| {
            let cells = words::rough(lengths.iter().map(words::approximate).product());
            Error::too_large(format!("the table has {cells} cells, and the limit is 2^63"))
        })?;
        let pieces = frame.origin.sizes[axes.len()..].iter();
        spans.extend(pieces.map(|size| [size.clone().into(), size.clone().into()]));
        let reach = |(step, length): (&BigUint, &u64)| step * length;
        let is_small = frame
            .steps
            .iter()
            .zip(&frame.lengths)
            .map(reach)
            .all(|reach| reach < HEAP_LIMIT.into());
        let bytes_of = |(heap, [_, greatest]): (usize, &Span)| match frame.origin.graph(heap) {
            Some(graph) => BYTES_BESIDE_HEAP + graph.longest_name() as u64,
            None => BYTES_BESIDE_HEAP + digits_of(greatest.bits()),
        };
        frame.bytes_per_position = spans.iter().enumerate().map(bytes_of).sum::<u64>().max(1);
        frame.hull = region_around(&spans).filter(|_| is_small);
        Ok(frame)
    }

    /// Gives bounds on the heap, and the most sizes that it takes in a row.
    fn enter(&mut self, heap: usize, axis: &Axis, spans: &[Span]) -> Result<(Span, BigUint)> {
        let name = &self.names[heap];
        if let Some((least, greatest)) =
            axis.list().and_then(|sizes| sizes.iter().minmax().into_option())
        {
            return Ok(([least, greatest].map(|size| size.clone().into()), axis.length(name)?));
        }
        let bind = |text: &String| {
            let expression = read_expression(text, Scope::Earlier(&self.names[..heap]))?;
            self.ensure_numbers(&expression, heap).map(|()| expression)
        };
        let span = |expression: &Expression| {
            let unbounded =
                || Error::too_large(format!("no bound can be put on the axis of heap {name}"));
            expression.tight_span(spans).ok_or_else(unbounded)
        };
        let first = axis.start.as_ref().map(bind).transpose()?;
        let offset = Expression::Number(self.origin.sizes[heap].clone().into());
        let start =
            first.iter().cloned().fold(offset, |x, y| Expression::binary(Binary::Add, x, y));
        let last = if let Extent::Until(text) = &axis.extent { Some(bind(text)?) } else { None };
        let [least, greatest] = span(&start)?;
        let length = match (&last, self.origin.graph(heap)) {
            (Some(last), _) => {
                let [_, widest] = span(&Expression::binary(Binary::Subtract, last.clone(), start))?;
                widest.max(BigInt::ZERO).magnitude() / &axis.step + 1u8
            }
            (_, Some(graph)) if axis.extent == Extent::Vertices => graph.vertex_count().into(),
            _ => axis.length(name)?,
        };
        let mut greatest = greatest + BigInt::from((&length - 1u8) * &axis.step);
        if let Some(last) = &last {
            greatest = greatest.min(span(last)?[1].clone());
        }
        if first.is_some() || last.is_some() {
            self.followers.push(Follower { heap, axis: axis.clone(), first, last });
        }
        let least = least.max(BigInt::ZERO);
        Ok(([least.clone(), greatest.max(least)], length))
    }

    /// Whether the positions fill their box.
    pub fn is_box(&self) -> bool {
        self.followers.is_empty() && self.steps.iter().all(|step| *step == BigUint::ONE)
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

    /// It completes "a formula …".
    pub fn cause_of_skips(&self) -> &'static str {
        words::cause_of_skips(self.expressions().any(Expression::may_be_empty))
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
    pub fn ensure_some(&self, cells: u64, skipped: u64) -> Result<()> {
        if cells > 0 {
            return Ok(());
        }
        Err(Error::bad_input(match (skipped, &self.condition) {
            (1.., _) => format!(
                "no position is left: {skipped} skipped, where a formula {}",
                self.cause_of_skips()
            ),
            (0, Some(_)) => "no position meets the condition".to_string(),
            (0, None) => "the axes give no position".to_string(),
        }))
    }

    /// Whether some rows may be shorter than others.
    pub fn is_ragged(&self) -> bool {
        self.followers.iter().any(|follower| follower.last.is_some())
    }

    pub fn follower(&self, heap: usize) -> Option<&Follower> {
        self.followers.iter().find(|follower| follower.heap == heap)
    }

    /// One for each axis.
    pub fn labels(&self) -> Vec<Label<'_>> {
        let first = self.origin.position();
        let label = |(heap, first): (usize, &Heap)| {
            let Ok(dimension) = self.dimensions.binary_search(&heap) else {
                return if self.follower(heap).is_some() {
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
        match self.follower(heap).and_then(|follower| follower.axis.start.as_ref()) {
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
        for Follower { heap, first, last, .. } in &self.followers {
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
