//! About how long a search takes, going by how much of the box play can reach.
//!
//! It is too rough to refuse a job by, and serves only to choose between the search and another offer.

use grundy_games::expression::Quantity;
use grundy_games::game::Cone;
use grundy_games::game::rulesets::{Subtraction, binomial};
use grundy_planner::{Context, Tabulation};
use itertools::Itertools;
use num_integer::Integer;

use super::cost::uncounted_sets;
use super::tuning;

/// For a search whose cost is sure within a small factor. `least` is that cost.
pub fn seconds(task: &Tabulation, least: f64) -> f64 {
    let shape = &task.shape;
    let may_be_sparse = !shape.depth_is_sum() && !shape.has(|ruleset| ruleset.fills_its_box());
    // The cost is near the truth only for Nim heaps, and for subtraction games that fill their box.
    let is_low = may_be_sparse || shape.has(|ruleset| ruleset.of_family::<Subtraction>().is_none());
    let likely =
        is_low.then(|| of_cones(task)).flatten().map_or(least, |seconds| seconds.max(least));
    match task.quantity {
        Quantity::Threshold if may_be_sparse => {
            (likely * tuning::SPARSE_LAYERS).max(least * tuning::SPARSE_HANDICAP)
        }
        // A saturated value needs as many options as it is deep, of the game or of the Nim heap.
        Quantity::Threshold => {
            let steps = positions_below(task) * task.region.greatest_depth() as f64;
            least.max(steps * tuning::SECONDS_PER_STEP) * tuning::DENSE_HANDICAP
        }
        _ => likely * uncounted_sets(shape, &task.region) * tuning::HANDICAP,
    }
}

/// For a game of which nothing is known. It says how long a proof is worth seeking instead.
pub fn guess(context: &Context, task: &Tabulation) -> f64 {
    if task.shape.has(|ruleset| ruleset.may_split()) && !context.convention.is_normal() {
        // Its positions may be as many as the partitions of the tokens. This is Hardy and Ramanujan's figure for those.
        let tokens = task.region.greatest_depth() as f64 + 1.0;
        let partitions =
            (std::f64::consts::PI * (tokens / 1.5).sqrt()).exp() / (tokens * 48f64.sqrt());
        return (partitions * tuning::SECONDS_PER_PARTITION)
            .min(tuning::LONGEST_GUESS_OF_PARTITIONS);
    }
    positions_below(task) * tuning::STEPS_PER_POSITION * tuning::SECONDS_PER_LOOKUP
}

fn positions_below(task: &Tabulation) -> f64 {
    task.region.ends().iter().map(|&end| end as f64).product()
}

/// None if it is no game of cones.
fn of_cones(task: &Tabulation) -> Option<f64> {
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
