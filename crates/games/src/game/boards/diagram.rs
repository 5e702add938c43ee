//! A board as a picture or a graph.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use grundy_base::words::{excerpt, quoted_if_needed};
use itertools::Itertools;

/// Or cells.
pub const MOST_VERTICES: usize = 4096;

/// A board: a picture of free and taken cells, or an undirected graph. It prints as the picture, or in graph6.
///
/// [`Game::position`](crate::game::Game::position) reads one from text.
#[derive(Clone, Debug)]
pub struct Diagram {
    #[doc(hidden)]
    pub figure: Figure,
    /// These two play no part in its equality.
    pub(crate) last_move: Option<String>,
    /// The ends of an edge that was given twice, in words. That changes only Graph Nim, which refuses it.
    pub(crate) repeated_edge: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Picture(Picture),
    Network(Network),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub free: FixedBitSet,
    /// Whether a taken cell shows as `X`, and not as `#`.
    pub has_crosses: bool,
}

/// A graph. Its vertices keep their numbers when others are taken away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    pub vertices: FixedBitSet,
    /// In order, each with its lesser end first.
    pub edges: Vec<[u16; 2]>,
    /// None if they go by their numbers.
    pub names: Option<Arc<[String]>>,
    /// If it is part of a Petersen graph, that graph's edges. Its vertices are two rings, which can be turned and mirrored.
    pub rings: Option<Arc<[[u16; 2]]>>,
}

impl Hash for Network {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.vertices, &self.edges).hash(state);
    }
}

/// The count, if a board may have that number of vertices or cells.
pub fn admitted(count: u64) -> Result<usize> {
    let count = usize::try_from(count).ok().filter(|&count| count <= MOST_VERTICES);
    count.ok_or_else(|| {
        Error::too_large(format!("a board may have at most {MOST_VERTICES} cells or vertices"))
    })
}

fn all_below(end: usize) -> FixedBitSet {
    let mut all = FixedBitSet::with_capacity(end);
    all.insert_range(..);
    all
}

impl Picture {
    pub fn full(rows: u64, columns: u64) -> Result<Self> {
        let cells = admitted(rows.saturating_mul(columns))?;
        let [rows, columns] = if cells == 0 { [0, 0] } else { [rows as usize, columns as usize] };
        Ok(Self { rows, columns, free: all_below(cells), has_crosses: false })
    }

    /// Its row and its column.
    pub fn place_of(&self, cell: usize) -> [usize; 2] {
        [cell / self.columns, cell % self.columns]
    }

    pub fn name_of(&self, cell: usize) -> String {
        let [row, column] = self.place_of(cell);
        format!("r{}c{}", row + 1, column + 1)
    }
}

impl Network {
    /// No edge may be a loop. One that comes again counts once.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let edges = edges.into_iter().map(|[x, y]| [x.min(y) as u16, x.max(y) as u16]);
        Self {
            vertices: all_below(vertices),
            edges: edges.ordered().dedup().collect(),
            names: None,
            rings: None,
        }
    }

    pub fn name_of(&self, vertex: usize) -> String {
        self.names
            .as_ref()
            .map_or_else(|| vertex.to_string(), |names| quoted_if_needed(&names[vertex]))
    }

    /// For each number of a vertex.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.vertices.len()];
        for [x, y] in self.edges.iter().map(|edge| edge.map(usize::from)) {
            neighbours[x].push(y);
            neighbours[y].push(x);
        }
        neighbours
    }
}

impl Diagram {
    /// The graph of these vertices. An edge has the places of its two ends among them. One that is given twice counts once,
    /// but Graph Nim refuses such a board.
    ///
    /// ```
    /// use grundy::{Diagram, Heap, Solver};
    ///
    /// let path = Diagram::graph(["a", "b", "c"], [(0, 1), (1, 2)])?;
    /// let position = [Heap::Board(path)].into_iter().collect();
    /// assert_eq!(Solver::new().value(&"nodekayles".parse()?, &position)?, 2u8.into());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an edge is a loop or ends at no vertex, or if there are over 4096 vertices.
    pub fn graph(
        vertices: impl IntoIterator<Item: Into<String>>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        let names: Arc<[String]> =
            vertices.into_iter().take(MOST_VERTICES + 1).map(Into::into).collect();
        let count = admitted(names.len() as u64)?;
        let checked = |(x, y): (usize, usize)| match x.max(y) {
            end if end >= count => Err(Error::bad_input(format!(
                "an edge ends at place {end}, but there are {count} vertices"
            ))),
            _ if x == y => Err(Error::bad_input(format!(
                "a board has no loops, but `{}` has an edge to itself",
                excerpt(&names[x])
            ))),
            _ => Ok([x.min(y), x.max(y)]),
        };
        let edges: Vec<_> = edges.into_iter().map(checked).collect::<Result<_>>()?;
        let repeated_edge = edges
            .iter()
            .duplicates()
            .next()
            .map(|ends| ends.map(|end| format!("`{}`", excerpt(&names[end]))).join(" and "));
        let network = Network { names: Some(names), ..Network::new(count, edges) };
        Ok(Self { repeated_edge, ..Figure::Network(network).into() })
    }

    /// If a move has just led to it, the cells, the vertex or the edges of that move, such as `r1c2-r2c2`.
    pub fn last_move(&self) -> Option<&str> {
        self.last_move.as_deref()
    }
}

impl From<Figure> for Diagram {
    fn from(figure: Figure) -> Self {
        Self { figure, last_move: None, repeated_edge: None }
    }
}

impl PartialEq for Diagram {
    fn eq(&self, other: &Self) -> bool {
        self.figure == other.figure
    }
}

impl Eq for Diagram {}

impl Hash for Diagram {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.figure.hash(state);
    }
}

/// Checkpoints hold this text, so it cannot change.
impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let picture = match &self.figure {
            Figure::Picture(picture) => picture,
            Figure::Network(network) => return f.write_str(&network.graph6()),
        };
        let taken = if picture.has_crosses { 'X' } else { '#' };
        let mark = |cell: usize| if picture.free.contains(cell) { '.' } else { taken };
        let row = |row: usize| {
            (row * picture.columns..(row + 1) * picture.columns).map(mark).collect::<String>()
        };
        f.write_str(&(0..picture.rows).map(row).join("/"))
    }
}
