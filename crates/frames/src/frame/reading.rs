//! Makes a frame from a game, its axes and the formulas that are asked, and checks them against each other.

use grundy_base::error::{Error, Result};
use grundy_base::words::{self, digits_of};
use grundy_games::expression::{Binary, Expression, Formula, Quantity, Question, Span};
use grundy_games::game::rulesets::{Graph, HEAP_LIMIT};
use grundy_games::game::{Axis, EncodedPosition, Extent, Game, Heap, Shape, heap_names};
use grundy_games::syntax::{Scope, read_expression};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::{DependentAxis, Frame, region_around};

/// As text, a heap has a separator and a first digit beside what its bits account for.
const BYTES_BESIDE_HEAP: u64 = 2;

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
        if let Some(axis) = axes.iter().find(|axis| matches!(axis.extent, Extent::Partitions(_))) {
            axis.length("")?;
        }
        let heaps = axes.iter().zip(game.graphs()).map(first).collect::<Result<Vec<_>>>()?;
        if let Some(sizes) = game.sizes_in_lone_list(&heaps) {
            let axes: Vec<_> = sizes.iter().cloned().map(Axis::from).collect();
            return Self::new(game, &axes, quantity);
        }
        if game.summands(&heaps).is_some() {
            return Err(Error::bad_input(
                "an expression or a table needs a number for each heap, and no sum of positions",
            ));
        }
        if game.spread(&heaps) != heaps {
            return Err(Error::bad_input(if game.has_boards() {
                "an expression or a table needs the numbers of a board that has two, and not its picture or graph"
            } else {
                "an expression or a table needs a number for each heap of a rule, and not its pieces"
            }));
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
            Some(formula) if quantity.symbol_beside(&self.names).is_some() => {
                Err(Error::bad_input(format!(
                    "the {formula} is no number; it is given for single positions, and in a list or a table as text, csv, json or latex"
                )))
            }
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
            let kind = match self.origin.graph(heap) {
                Some(_) => "a vertex",
                None if self.origin.is_drawn(heap) => "a board",
                None => "split",
            };
            Err(Error::bad_input(format!(
                "`{name}` is {kind}, so an expression can neither count nor change it"
            )))
        };
        let (numbers, heaps) = match expression {
            Expression::Variable(heap) if *heap < in_scope && !self.origin.is_number(*heap) => {
                return refuse(*heap);
            }
            Expression::Item(_, count)
                if let Some(heap) = (0..*count).find(|&heap| !self.origin.is_number(heap)) =>
            {
                return refuse(heap);
            }
            Expression::Ask(Question::Of(..), given) => (&given[..], &[][..]),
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
            keeps_infinite: false,
            names,
            dimensions: Vec::new(),
            lengths: Vec::new(),
            steps: Vec::new(),
            lists: Vec::new(),
            dependents: Vec::new(),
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
            self.dependents.push(DependentAxis { heap, axis: axis.clone(), first, last });
        }
        let least = least.max(BigInt::ZERO);
        Ok(([least.clone(), greatest.max(least)], length))
    }
}
