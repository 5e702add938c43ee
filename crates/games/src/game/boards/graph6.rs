//! Writes graph6, McKay's format: the number of vertices, and then a bit for each pair of them, six bits to a character.

use super::Network;

/// What is added to six bits to make a character.
pub const GRAPH6_BASE: u8 = b'?';
pub const GRAPH6_BITS: usize = 6;
/// A greater count takes a `~` and three characters.
const MOST_IN_ONE_CHARACTER: usize = 62;

impl Network {
    pub(super) fn graph6(&self) -> String {
        let mut numbers = vec![0; self.vertices.len()];
        self.vertices.ones().enumerate().for_each(|(number, vertex)| numbers[vertex] = number);
        let count = self.vertices.count_ones(..);
        let mut sextets = match count {
            ..=MOST_IN_ONE_CHARACTER => vec![count as u8],
            _ => vec![
                b'~' - GRAPH6_BASE,
                (count >> 12) as u8,
                (count >> 6 & 63) as u8,
                (count & 63) as u8,
            ],
        };
        let start = sextets.len();
        let pairs_below = |vertex: usize| vertex * vertex.saturating_sub(1) / 2;
        sextets.resize(start + pairs_below(count).div_ceil(GRAPH6_BITS), 0);
        for [lesser, greater] in
            self.edges.iter().map(|edge| edge.map(|end| numbers[usize::from(end)]))
        {
            let bit = pairs_below(greater) + lesser;
            sextets[start + bit / GRAPH6_BITS] |= 1 << (GRAPH6_BITS - 1 - bit % GRAPH6_BITS);
        }
        sextets.into_iter().map(|sextet| char::from(GRAPH6_BASE + sextet)).collect()
    }
}
