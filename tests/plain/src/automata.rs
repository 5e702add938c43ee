//! The automaton of a certificate, read one word at a time.

use itertools::Itertools;
use serde_json::Value;

use crate::tables::positions;

/// What the automaton of a certificate says of each position of a box, read with none of the library's code.
pub fn read_plainly(automaton: &Value, side: u64, leading_zeros: usize) -> Vec<Option<u64>> {
    let numbers = |key: &str| {
        automaton[key]
            .as_array()
            .map_or(Vec::new(), |list| list.iter().map(|n| n.as_u64().unwrap()).collect())
    };
    let is_fibonacci = numbers("recurrence") == [1, 1];
    let places = std::iter::successors(Some((1, 2)), |&(x, y)| {
        Some((y, if is_fibonacci { x + y } else { 2 * y }))
    });
    let places =
        places.map(|(place, _)| place).take_while(|&place: &u64| place < side).collect_vec();
    let edge = |edge: &Value| {
        let letter =
            edge[1].as_array().unwrap().iter().map(|digit| digit.as_u64().unwrap()).collect_vec();
        ((edge[0].as_u64().unwrap(), letter), edge[2].as_u64().unwrap())
    };
    let edges: std::collections::HashMap<_, _> =
        automaton["edges"].as_array().unwrap().iter().map(edge).collect();
    let (accepting, values) = (numbers("accepting"), numbers("values"));
    let said = |mut at: Vec<u64>| {
        let mut state = 0;
        for place in vec![side; leading_zeros].iter().chain(places.iter().rev()) {
            state = *edges.get(&(state, at.iter().map(|size| size / place).collect()))?;
            at.iter_mut().for_each(|size| *size %= place);
        }
        accepting
            .iter()
            .position(|&other| other == state)
            .map(|place| values.get(place).copied().unwrap_or(0))
    };
    positions(&vec![0..side; automaton["bounds"].as_array().unwrap().len()])
        .into_iter()
        .map(said)
        .collect()
}
