//! The games on graphs of any size. A position is a whole graph, and its vertices are numbered anew in each part, so that most parts
//! of one form become equal. That is no test of isomorphism: two that come out different are only solved twice.

use grundy_base::error::Error;
use grundy_base::order::Ordered;
use grundy_games::game::Failure;
use grundy_games::game::boards::{Network, Removal};
use itertools::Itertools;

use super::contract::Board;

/// Of one position of Graph Nim, times its edges.
const MOST_LISTED: f64 = 1e7;
const GONE: u16 = u16::MAX;

/// The number of its vertices, and then the two ends of each edge.
pub type Graph = Box<[u16]>;

pub struct Graphs(pub Removal);

pub fn graph_of(network: &Network) -> Graph {
    let all: Graph = [network.vertices.len() as u16]
        .into_iter()
        .chain(network.edges.as_flattened().iter().copied())
        .collect();
    without(&all, network.vertices.zeroes().map(|vertex| vertex as u16))
}

fn edges_of(graph: &[u16]) -> &[[u16; 2]] {
    graph[1..].as_chunks().0
}

fn without(graph: &[u16], taken: impl Iterator<Item = u16>) -> Graph {
    let mut numbers = vec![0; graph[0].into()];
    taken.for_each(|vertex| numbers[usize::from(vertex)] = GONE);
    let mut left = Vec::with_capacity(graph.len());
    left.push(0);
    for number in numbers.iter_mut().filter(|number| **number != GONE) {
        *number = left[0];
        left[0] += 1;
    }
    for edge in edges_of(graph) {
        let ends = edge.map(|end| numbers[usize::from(end)]);
        if !ends.contains(&GONE) {
            left.extend(ends);
        }
    }
    left.into()
}

/// The neighbours of each vertex, end to end.
struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<u16>,
}

impl Adjacency {
    fn of(graph: &[u16]) -> Self {
        let mut starts = vec![0; usize::from(graph[0]) + 1];
        graph[1..].iter().for_each(|&end| starts[usize::from(end)] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut neighbours = vec![0; graph.len() - 1];
        for &[x, y] in edges_of(graph).iter().rev() {
            for (from, to) in [(usize::from(x), y), (usize::from(y), x)] {
                starts[from] -= 1;
                neighbours[starts[from] as usize] = to;
            }
        }
        Self { starts, neighbours }
    }

    fn at(&self, vertex: u16) -> &[u16] {
        let vertex = usize::from(vertex);
        &self.neighbours[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    fn vertices(&self) -> std::ops::Range<u16> {
        0..(self.starts.len() - 1) as u16
    }

    /// For each vertex, the first of its *twins*: those that have the same neighbours but for each other. Any two twins can change places.
    fn first_twins(&self) -> Vec<u16> {
        let mut firsts = self.vertices().collect_vec();
        for is_own_neighbour in [false, true] {
            let neighbours = |vertex: u16| {
                self.at(vertex)
                    .iter()
                    .copied()
                    .chain(is_own_neighbour.then_some(vertex))
                    .sorted_unstable()
                    .collect_vec()
            };
            let mut known = hashbrown::HashMap::new();
            for vertex in self.vertices() {
                let first = &mut firsts[usize::from(vertex)];
                *first = (*first).min(*known.entry(neighbours(vertex)).or_insert(vertex));
            }
        }
        firsts
    }

    /// A number for each vertex that does not depend on the numbering: its degree, above a hash of what lies within a few steps.
    fn colours(&self) -> Vec<u64> {
        const ROUNDS: usize = 2;
        const HASH_BITS: u32 = 48;
        let degree = |vertex: u16| (self.at(vertex).len() as u64) << HASH_BITS;
        let mixed = |colour: u64| {
            (colour ^ colour >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
        };
        let mut colours = self.vertices().map(degree).collect_vec();
        for _ in 0..ROUNDS {
            let around = |vertex: u16| {
                self.at(vertex)
                    .iter()
                    .fold(0u64, |sum, &other| sum.wrapping_add(mixed(colours[usize::from(other)])))
            };
            colours = self
                .vertices()
                .map(|vertex| degree(vertex) | mixed(around(vertex)) >> (u64::BITS - HASH_BITS))
                .collect();
        }
        colours
    }
}

/// Whether at least half of the vertices have an earlier twin.
pub fn has_many_twins(graph: &[u16]) -> bool {
    2 * Adjacency::of(graph).first_twins().into_iter().unique().count() <= graph[0].into()
}

impl Graphs {
    /// Of twins at the far ends of its edges, only how many it takes makes a difference.
    fn take_edges_at(
        vertex: u16,
        graph: &[u16],
        far_ends: &[Vec<u16>],
        options: &mut Vec<Graph>,
    ) -> Result<(), Failure> {
        let count: f64 = far_ends.iter().map(|twins| twins.len() as f64 + 1.0).product();
        if (options.len() as f64 + count) * edges_of(graph).len() as f64 > MOST_LISTED {
            return Err(
                Error::too_large("a position of this graph has too many moves to list").into()
            );
        }
        for counts in far_ends.iter().map(|twins| 0..=twins.len()).multi_cartesian_product().skip(1)
        {
            let taken = far_ends
                .iter()
                .zip(counts)
                .flat_map(|(twins, count)| &twins[..count])
                .collect_vec();
            let is_taken = |&[x, y]: &[u16; 2]| {
                x == vertex && taken.contains(&&y) || y == vertex && taken.contains(&&x)
            };
            let left = edges_of(graph).iter().filter(|edge| !is_taken(edge)).flatten().copied();
            options.push([graph[0]].into_iter().chain(left).collect());
        }
        Ok(())
    }
}

impl Board for Graphs {
    type Position = Graph;

    fn options(&self, graph: &Graph, options: &mut Vec<Graph>) -> Result<(), Failure> {
        let adjacency = Adjacency::of(graph);
        let firsts = adjacency.first_twins();
        let first_of = |vertex: &u16| firsts[usize::from(*vertex)];
        for vertex in adjacency.vertices().filter(|vertex| first_of(vertex) == *vertex) {
            let neighbours = adjacency.at(vertex).iter().copied();
            match self.0 {
                Removal::Neighbourhood => options.push(without(graph, neighbours.chain([vertex]))),
                Removal::Ends => {
                    let others =
                        neighbours.filter(|other| first_of(other) >= vertex).unique_by(first_of);
                    options.extend(others.map(|other| without(graph, [vertex, other].into_iter())));
                }
                Removal::Edges => {
                    let sorted = neighbours.ordered_by_key(first_of).collect_vec();
                    let far_ends = sorted
                        .chunk_by(|x, y| first_of(x) == first_of(y))
                        .map(<[_]>::to_vec)
                        .collect_vec();
                    Self::take_edges_at(vertex, graph, &far_ends, options)?;
                }
            }
        }
        Ok(())
    }

    /// Each is numbered in the order of a search by breadth, which starts at its least colour and takes neighbours by their colours.
    fn parts(&self, graph: Graph, parts: &mut Vec<Graph>) -> Result<(), Failure> {
        let adjacency = Adjacency::of(&graph);
        let colours = adjacency.colours();
        let colour = |vertex: &u16| colours[usize::from(*vertex)];
        let mut numbers = vec![GONE; colours.len()];
        let mut order = Vec::with_capacity(colours.len());
        let mut later = Vec::new();
        let mut unreached = adjacency
            .vertices()
            .filter(|&vertex| self.0 == Removal::Neighbourhood || !adjacency.at(vertex).is_empty())
            .collect_vec();
        while let Some(&start) = unreached.iter().min_by_key(|vertex| colour(vertex)) {
            let mut part = vec![0];
            order.clear();
            order.push(start);
            numbers[usize::from(start)] = 0;
            let mut done = 0;
            while let Some(&vertex) = order.get(done) {
                let first_new = order.len();
                order.extend(
                    adjacency
                        .at(vertex)
                        .iter()
                        .filter(|&&other| numbers[usize::from(other)] == GONE),
                );
                order[first_new..].sort_by_key(colour);
                (first_new..order.len())
                    .for_each(|number| numbers[usize::from(order[number])] = number as u16);
                later.clear();
                later.extend(
                    adjacency
                        .at(vertex)
                        .iter()
                        .map(|&other| numbers[usize::from(other)])
                        .filter(|&other| usize::from(other) > done),
                );
                later.sort_unstable();
                later.iter().for_each(|&other| part.extend([done as u16, other]));
                done += 1;
            }
            part[0] = order.len() as u16;
            parts.push(part.into());
            unreached.retain(|&vertex| numbers[usize::from(vertex)] == GONE);
        }
        Ok(())
    }

    fn size(&self, graph: &Graph) -> u32 {
        if self.0 == Removal::Edges { edges_of(graph).len() as u32 } else { graph[0].into() }
    }

    fn bytes(&self, graph: &Graph) -> usize {
        super::BYTES_PER_ALLOCATION + size_of_val(&graph[..])
    }
}
