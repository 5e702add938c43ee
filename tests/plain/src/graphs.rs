//! Node Kayles, Arc Kayles and Graph Nim, by the definition.

use std::collections::{BTreeSet, HashMap};

use grundy::{Board, Failure};

pub type Edges = BTreeSet<(usize, usize)>;

/// A game on a graph by its definition, with no parts and no symmetry. A position is its vertices, as bits, and its edges.
pub struct Plain {
    game: &'static str,
    is_misere: bool,
    known: HashMap<(u128, Edges), u64>,
}

impl Plain {
    pub fn new(game: &'static str, is_misere: bool) -> Self {
        Self { game, is_misere, known: HashMap::new() }
    }

    pub fn options(&self, vertices: u128, edges: &Edges) -> Vec<(u128, Edges)> {
        let without = |taken: u128| {
            (
                vertices & !taken,
                edges.iter().copied().filter(|(x, y)| (1 << x | 1 << y) & taken == 0).collect(),
            )
        };
        let at =
            |vertex: usize| edges.iter().copied().filter(move |&(x, y)| x == vertex || y == vertex);
        let present = (0..128).filter(|vertex| vertices >> vertex & 1 == 1);
        match self.game {
            "nodekayles" => present
                .map(|vertex| {
                    without(at(vertex).fold(1 << vertex, |taken, (x, y)| taken | 1 << x | 1 << y))
                })
                .collect(),
            "arckayles" => edges.iter().map(|(x, y)| without(1 << x | 1 << y)).collect(),
            _ => {
                let taking = |vertex, chosen: u32| {
                    let taken: Edges = at(vertex)
                        .enumerate()
                        .filter(|(place, _)| chosen >> place & 1 == 1)
                        .map(|(_, edge)| edge)
                        .collect();
                    (vertices, edges - &taken)
                };
                present
                    .flat_map(|vertex| {
                        (1..1 << at(vertex).count()).map(move |chosen| taking(vertex, chosen))
                    })
                    .collect()
            }
        }
    }

    pub fn value(&mut self, vertices: u128, edges: &Edges) -> u64 {
        if let Some(&value) = self.known.get(&(vertices, edges.clone())) {
            return value;
        }
        let seen: BTreeSet<_> = self
            .options(vertices, edges)
            .iter()
            .map(|(vertices, edges)| self.value(*vertices, edges))
            .collect();
        let value = if seen.is_empty() {
            self.is_misere.into()
        } else {
            (0..).find(|value| !seen.contains(value)).unwrap()
        };
        self.known.insert((vertices, edges.clone()), value);
        value
    }

    pub fn of_graph(&mut self, count: usize, edges: &Edges) -> u64 {
        self.value((0..count).map(|vertex| 1 << vertex).sum(), edges)
    }
}

/// Node Kayles as a user would bring it. A position is a set of vertices.
pub struct NodeKayles(pub Vec<u32>);

impl Board for NodeKayles {
    type Position = u32;

    fn options(&self, &set: &u32, options: &mut Vec<u32>) -> Result<(), Failure> {
        options.extend(
            (0..self.0.len())
                .filter(|vertex| set >> vertex & 1 == 1)
                .map(|vertex| set & !self.0[vertex]),
        );
        Ok(())
    }

    fn parts(&self, mut set: u32, parts: &mut Vec<u32>) -> Result<(), Failure> {
        while set != 0 {
            let wider = |part: u32, vertex: usize| {
                if part >> vertex & 1 == 1 { part | self.0[vertex] & set } else { part }
            };
            let (mut part, mut grown) = (0, 1 << set.trailing_zeros());
            while grown != part {
                part = grown;
                grown = (0..self.0.len()).fold(part, wider);
            }
            parts.push(part);
            set ^= part;
        }
        Ok(())
    }
}

pub fn mex_by_parts(board: &NodeKayles, set: u32, known: &mut HashMap<u32, u64>) -> u64 {
    let mut parts = Vec::new();
    board.parts(set, &mut parts).unwrap();
    let mut of_part = |part: u32| {
        if let Some(&value) = known.get(&part) {
            return value;
        }
        let mut options = Vec::new();
        board.options(&part, &mut options).unwrap();
        let seen: BTreeSet<_> =
            options.into_iter().map(|option| mex_by_parts(board, option, known)).collect();
        *known.entry(part).or_insert((0..).find(|value| !seen.contains(value)).unwrap())
    };
    parts.into_iter().fold(0, |xor, part| xor ^ of_part(part))
}
