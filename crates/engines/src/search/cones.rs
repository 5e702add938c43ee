//! About how long a search of a game of cones takes, going by how much of the box play can reach.
//!
//! It is too rough to refuse a job by, and serves only to choose between the search and an engine that solves the whole box.

use grundy_games::game::Cone;
use grundy_games::game::rulesets::binomial;
use grundy_planner::Task;
use itertools::Itertools;
use num_integer::Integer;

use super::tuning;

/// None if it is no game of cones.
pub fn likely_seconds(task: &Task) -> Option<f64> {
    let ends = task.region.ends();
    let cones = task.shape.cones(&ends)?;
    let fitting = |vector: &Vec<u64>| {
        let times =
            vector.iter().zip(&ends).filter_map(|(&amount, &end)| (end - 1).checked_div(amount));
        times.min().unwrap_or(0) as f64
    };
    let vectors: Vec<_> =
        cones.iter().flat_map(|cone| cone.apexes.iter().chain(&cone.generators)).unique().collect();

    // Each of these bounds the positions that one position leads to.
    let sizes_of = |heap: usize| {
        let divisor = vectors.iter().fold(0, |divisor, vector| vector[heap].gcd(&divisor));
        (ends[heap] - 1).checked_div(divisor).unwrap_or(0) as f64 + 1.0
    };
    let by_heaps: f64 = (0..ends.len()).map(sizes_of).product();
    let by_vectors: f64 = vectors.iter().map(|vector| fitting(vector) + 1.0).product();
    let lightest = vectors
        .iter()
        .map(|vector| vector.iter().map(|&amount| amount as f64).sum())
        .fold(f64::INFINITY, f64::min);
    let moves = task.region.greatest_depth() as f64 / lightest;
    let by_moves = binomial(moves as usize + vectors.len(), vectors.len());

    let whole_box: f64 = ends.iter().map(|&end| end as f64).product();
    let positions =
        whole_box.min(task.region.cells() as f64 * by_heaps.min(by_vectors).min(by_moves));
    let options_of = |cone: &Cone| {
        cone.apexes.len() as f64
            * cone
                .generators
                .iter()
                .map(|generator| 1.0 + fitting(generator) / 2.0)
                .product::<f64>()
    };
    let options: f64 = cones.iter().map(options_of).sum();
    Some(positions * (1.0 + options) * tuning::SECONDS_PER_LOOKUP)
}
