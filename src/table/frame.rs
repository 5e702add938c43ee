//! What a table is of.

use num_bigint::BigUint;

use crate::engine::{PerHeap, Region};
use crate::error::{Error, Result};
use crate::game::rulesets::{Graph, Shared};
use crate::game::{Axis, Extent, Game, Heap, Quantity, Setting, Shape, heap_names};
use crate::words;

#[derive(Clone, Debug)]
pub struct Frame {
    /// The game as text.
    pub title: String,
    /// The game, and the heaps at the first cell. A split heap makes them more than the axes.
    pub setting: Setting,
    pub quantity: Quantity,
    pub names: Vec<String>,
    /// The heaps that are ranges.
    pub dimensions: Vec<usize>,
    /// The length of each of those. Their product fits 63 bits.
    pub shape: Vec<u64>,
}

/// What one axis holds.
pub enum Label<'a> {
    Fixed(Heap),
    Sizes { first: &'a BigUint, length: u64 },
    Vertices(&'a Shared<Graph>),
}

impl Frame {
    pub fn new(game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Self> {
        let first = |(axis, graph): (&Axis, Option<&Graph>)| match (&axis.extent, graph) {
            (Extent::Held(heap), _) => Ok(heap.clone()),
            (Extent::Vertices, Some(graph)) => Ok(Heap::Vertex(graph.name(0).to_string())),
            (Extent::Length(_) | Extent::Open, Some(_)) => {
                Err(Error::bad_input("the axis of a graph is one vertex, or `..` for all of them"))
            }
            _ => Ok(Heap::Size(axis.first.clone())),
        };
        let heaps = axes.iter().zip(game.graphs()).map(first).collect::<Result<Vec<_>>>()?;
        let frame =
            Self::of(Setting::new(game, &heaps)?, heap_names(Some(game), axes)?, axes, quantity)?;
        Ok(Self { title: game.to_string(), ..frame })
    }

    pub fn untitled(game: Shape, axes: &[Axis], quantity: Quantity) -> Result<Self> {
        let setting = Setting::plain(game, axes.iter().map(|axis| axis.first.clone()).collect());
        Self::of(setting, heap_names(None, axes)?, axes, quantity)
    }

    fn of(setting: Setting, names: Vec<String>, axes: &[Axis], quantity: Quantity) -> Result<Self> {
        let is_range =
            |&heap: &usize| !matches!(axes[heap].extent, Extent::Fixed | Extent::Held(_));
        let dimensions: Vec<_> = (0..axes.len()).filter(is_range).collect();
        let length = |&heap: &usize| match setting.graph(heap) {
            Some(graph) => Ok(graph.vertex_count().into()),
            None => axes[heap].length(&names[heap]),
        };
        let lengths = dimensions.iter().map(length).collect::<Result<Vec<_>>>()?;
        let shape: Option<Vec<u64>> = lengths.iter().map(|length| length.try_into().ok()).collect();
        let fits = |shape: &Vec<u64>| {
            shape.iter().try_fold(2u64, |cells, &length| cells.checked_mul(length)).is_some()
        };
        let Some(shape) = shape.filter(fits) else {
            let cells = lengths.iter().map(words::approximate).product();
            return Err(Error::too_large(format!(
                "the table has {} cells, and the limit is 2^63",
                words::rough(cells)
            )));
        };
        Ok(Self { title: String::new(), setting, quantity, names, dimensions, shape })
    }

    /// One for each axis.
    pub fn labels(&self) -> Vec<Label<'_>> {
        let first = self.setting.position(&self.setting.sizes, &Vec::new());
        let label = |(heap, own): (usize, &Heap)| match (
            self.dimensions.binary_search(&heap),
            self.setting.graph(heap),
        ) {
            (Err(_), _) => Label::Fixed(own.clone()),
            (Ok(_), Some(graph)) => Label::Vertices(graph),
            (Ok(dimension), None) => {
                Label::Sizes { first: &self.setting.sizes[heap], length: self.shape[dimension] }
            }
        };
        first.heaps().iter().enumerate().map(label).collect()
    }

    /// Every index of the table.
    pub fn indices(&self) -> Region {
        Region::from_sides(&self.shape)
    }

    /// The heaps at one index.
    pub fn position(&self, index: &[u64]) -> Vec<BigUint> {
        let mut sizes = self.setting.sizes.clone();
        self.dimensions.iter().zip(index).for_each(|(&heap, &i)| sizes[heap] += i);
        sizes
    }

    /// The positions, if they are small enough for the engines.
    pub fn region(&self) -> Option<Region> {
        let mut ranges = PerHeap::new();
        for size in &self.setting.sizes {
            let size = u64::try_from(size).ok().filter(|&size| size < 1 << 62)?;
            ranges.push(size..size + 1);
        }
        self.dimensions
            .iter()
            .zip(&self.shape)
            .for_each(|(&heap, length)| ranges[heap].end += length - 1);
        Region::checked(ranges)
    }
}
