//! A game on a directed graph. Its one heap is the number of a vertex, in the order that they first appear.

use std::fmt;
use std::hash::BuildHasher;

use grundy_base::budget::{Budget, Charge};
use grundy_base::error::{Error, Result};
use grundy_base::words::{cycle, excerpt, quoted_if_needed};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Player, Ruleset, compare_by_address};

/// A short name itself and its length, which spares two reads from far apart in memory. Of a long one, its hash.
type Key = [u8; 12];

/// This covers the table of names as it grows, the vertex's start and its place on a path.
const BYTES_PER_VERTEX: usize = 88;

#[derive(Default)]
pub struct Graph {
    /// Every name, end to end.
    names: String,
    name_ends: Vec<usize>,
    longest_name: usize,
    hasher: DefaultHashBuilder,
    vertices: HashTable<(Key, u32)>,
    /// Where each vertex's successors start, and where the last one's end.
    starts: Vec<usize>,
    successors: Vec<u32>,
    /// A sentence that names a cycle, if it has one.
    pub endless_play: Option<String>,
}

impl Graph {
    pub fn vertex_count(&self) -> u64 {
        self.name_ends.len() as u64
    }

    pub fn name(&self, vertex: u64) -> &str {
        let start = vertex.checked_sub(1).map_or(0, |before| self.name_ends[before as usize]);
        &self.names[start..self.name_ends[vertex as usize]]
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.vertex_count()).map(|vertex| self.name(vertex))
    }

    /// In bytes.
    pub fn longest_name(&self) -> usize {
        self.longest_name
    }

    fn key(&self, name: &str) -> Key {
        let mut key = Key::default();
        let last = size_of::<Key>() - 1;
        if name.len() <= last {
            key[..name.len()].copy_from_slice(name.as_bytes())
        } else {
            key[..8].copy_from_slice(&self.hasher.hash_one(name).to_le_bytes())
        }
        key[last] = name.len().min(last + 1) as u8;
        key
    }

    pub fn vertex(&self, name: &str) -> Option<u32> {
        let key = self.key(name);
        let is_short = name.len() < size_of::<Key>();
        let is_named = |&(found, vertex): &(Key, u32)| {
            found == key && (is_short || self.name(vertex.into()) == name)
        };
        self.vertices.find(self.hasher.hash_one(key), is_named).map(|&(_, vertex)| vertex)
    }

    pub fn successors(&self, vertex: u64) -> &[u32] {
        &self.successors[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// The vertices of a cycle, with the first again at the end.
    fn cycle(&self) -> Option<Vec<u32>> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            OnPath,
            Done,
        }
        let mut states = vec![State::New; self.name_ends.len()];
        let mut path: Vec<(u32, std::slice::Iter<u32>)> = Vec::new();
        let mut roots = 0..self.name_ends.len() as u32;
        loop {
            let next = match path.last_mut() {
                Some((_, successors)) => successors.next().copied(),
                None => Some(roots.next()?),
            };
            match next.map(|vertex| (vertex, states[vertex as usize])) {
                None => states[path.pop()?.0 as usize] = State::Done,
                Some((vertex, State::New)) => {
                    states[vertex as usize] = State::OnPath;
                    path.push((vertex, self.successors(vertex.into()).iter()));
                }
                Some((vertex, State::OnPath)) => {
                    let around =
                        path.iter().map(|&(stop, _)| stop).skip_while(|&stop| stop != vertex);
                    return Some(around.chain([vertex]).collect());
                }
                Some((_, State::Done)) => {}
            }
        }
    }
}

impl Ruleset for Graph {
    fn graph(&self) -> Option<&Graph> {
        Some(self)
    }

    fn heaps(&self) -> usize {
        1
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|position, visitor| {
            self.successors(position[0]).iter().try_for_each(|&to| visitor.option(&[to.into()]))
        })
    }

    fn is_fallible(&self) -> bool {
        self.endless_play.is_some()
    }

    fn endless_play(&self) -> Option<&str> {
        self.endless_play.as_deref()
    }

    /// The vertex with the number 0 is one like any other.
    fn zero_is_dead_within(&self, _: &Budget) -> bool {
        false
    }
}

compare_by_address!(Graph);

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("vertices", &self.vertex_count()).finish_non_exhaustive()
    }
}

pub struct GraphBuilder<'a> {
    pub graph: Graph,
    edges: Vec<[u32; 2]>,
    pub charge: Charge<'a>,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(charge: Charge<'a>) -> Self {
        Self { graph: Graph::default(), edges: Vec::new(), charge }
    }

    /// Refuses `count` vertices at once, if they cannot fit.
    pub fn admit_vertices(&self, count: u64) -> Result<()> {
        let count = i32::try_from(count).map_err(|_| too_many_vertices())?;
        self.charge.budget().charge().add((count as usize).saturating_mul(BYTES_PER_VERTEX))
    }

    /// Adds the vertices whose names are the `count` numbers from `first` on.
    pub fn numbered_vertices(&mut self, first: u64, count: u64) -> Result<()> {
        self.admit_vertices(count)?;
        let mut digits = itoa::Buffer::new();
        (first..first + count).try_for_each(|number| self.vertex(digits.format(number)).map(drop))
    }

    pub fn vertex(&mut self, name: &str) -> Result<u32> {
        let graph = &mut self.graph;
        if let Some(vertex) = graph.vertex(name) {
            return Ok(vertex);
        }
        let vertex = i32::try_from(graph.name_ends.len()).map_err(|_| too_many_vertices())?;
        self.charge.add(2 * name.len() + BYTES_PER_VERTEX)?;
        graph.names.push_str(name);
        graph.longest_name = graph.longest_name.max(name.len());
        self.charge.push(&mut graph.name_ends, graph.names.len())?;
        let key = graph.key(name);
        let hash = |key: &Key| graph.hasher.hash_one(key);
        graph.vertices.insert_unique(hash(&key), (key, vertex as u32), |(key, _)| hash(key));
        Ok(vertex as u32)
    }

    pub fn edge(&mut self, from: u32, to: u32) -> Result<()> {
        self.charge.budget().watch.poll_at(self.edges.len() as u64)?;
        self.charge.push(&mut self.edges, [from, to])
    }

    pub fn edges(&self) -> &[[u32; 2]] {
        &self.edges
    }

    pub fn finish(self) -> Result<Graph> {
        let Self { mut graph, edges, mut charge } = self;
        if graph.name_ends.is_empty() {
            return Err(Error::bad_input("the graph has no vertices"));
        }
        graph.starts = vec![0; graph.name_ends.len() + 1];
        edges.iter().for_each(|&[from, _]| graph.starts[from as usize] += 1);
        (1..graph.starts.len()).for_each(|vertex| graph.starts[vertex] += graph.starts[vertex - 1]);
        charge.lengthen(&mut graph.successors, edges.len())?;
        for [from, to] in edges.into_iter().rev() {
            graph.starts[from as usize] -= 1;
            graph.successors[graph.starts[from as usize]] = to;
        }
        let name = |&vertex: &u32| excerpt(&quoted_if_needed(graph.name(vertex.into())));
        graph.endless_play = graph
            .cycle()
            .map(|vertices| format!("the graph has a cycle: {}", cycle(&vertices, name)));
        Ok(graph)
    }
}

fn too_many_vertices() -> Error {
    Error::too_large("a graph has at most 2^31 vertices")
}
