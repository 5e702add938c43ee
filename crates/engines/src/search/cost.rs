//! What a search will cost. Where that cannot be told, the estimate is low, and the memory limit stops it.

use grundy_base::budget::Cost;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{Ruleset, SearchSize};
use grundy_games::game::{Operator, Pool, Shape};
use grundy_planner::{Context, Region};

use super::tuning;
use crate::lines;

pub fn cost(context: &Context, shape: &Shape, region: &Region, quantity: &Quantity) -> Cost {
    let columns = super::columns_of(context, shape).filter(|_| *quantity == Quantity::Value);
    cost_with(context, shape, region, quantity, columns)
}

/// Of values, with each size of a Nim heap as a position of its own.
pub fn cost_by_options(context: &Context, shape: &Shape, region: &Region) -> Cost {
    cost_with(context, shape, region, &Quantity::Value, None)
}

fn cost_with(
    context: &Context,
    shape: &Shape,
    region: &Region,
    quantity: &Quantity,
    columns: Option<(usize, Shape)>,
) -> Cost {
    let adds_up = quantity.adds_up(context.convention.is_normal());
    let by_pieces = context.shortcuts && adds_up && shape.ruleset().is_some();
    let walked = columns.as_ref().map_or(shape, |(_, rest)| rest);
    let pools = if context.shortcuts { walked.pools() } else { Vec::new() };
    let pooled = &walked.pooled(&pools);
    let SearchSize { positions, options } = size_of_shape(pooled, &poured(region, &pools));
    // A saturated value needs as many options as it is deep, and each size of the Nim heap brings those of the game again.
    let depth = positions.min(region.merged(&walked.groups()).greatest_depth() as f64);
    let threshold =
        1.0 + (options.min(depth) / tuning::OPTIONS_PER_THRESHOLD).max(depth / (2.0 + options));
    let sets = if by_pieces { 1.0 } else { sets_per_size(pooled, region, &pools) };
    let layers = match columns {
        Some((heap, _)) => threshold.min(region.0[heap].end as f64),
        None if *quantity == Quantity::Threshold => threshold,
        None => 1.0,
    };
    let sampled_options = options_of_rules(context, shape, region);
    let (seconds, bytes) = if context.shortcuts {
        let steps = tuning::STEPS_PER_POSITION + sampled_options.unwrap_or(options) * layers;
        (steps * tuning::SECONDS_PER_STEP, size_of::<u32>() as f64 * layers)
    } else {
        // Each size of the Nim heap is a position of its own, with the lower sizes among its options.
        let lookups = (1.0 + options) * layers * (1.0 + layers);
        (lookups * tuning::SECONDS_PER_LOOKUP, layers * tuning::bytes_per_hashed(region.0.len()))
    };
    // The options of a game with a pass are not read in runs either.
    let is_passing = matches!(shape, Shape::Compound(Operator::Passing, _));
    let single_options = sampled_options.or(is_passing.then_some(options));
    let seconds =
        seconds + single_options.map_or(0.0, |options| options * tuning::SECONDS_PER_SINGLE_OPTION);
    let delivery = region.cells() as f64 * tuning::SECONDS_PER_RESULT
        + seconds_of_two_moves(context, shape, region);
    if sets > 1.0 {
        let seconds = seconds + options * tuning::SECONDS_PER_SPLIT_OPTION;
        let sure_sets = (sets * tuning::SHARE_OF_SETS_REACHED).max(1.0);
        return Cost {
            seconds: positions * sets * seconds,
            bytes: positions * sure_sets * (bytes + tuning::BYTES_PER_SET_OF_PIECES),
        };
    }
    Cost { seconds: positions * seconds + delivery, bytes: positions * bytes }
}

/// How many options rules give a position, by a sample.
fn options_of_rules(context: &Context, shape: &Shape, region: &Region) -> Option<f64> {
    let is_sampled =
        shape.is_fallible() && region.is_dense() && region.cells() > tuning::CELLS_WORTH_A_SAMPLE;
    is_sampled.then(|| lines::mean_options(context, shape, region)).flatten()
}

/// From a few positions of a rule, play may reach little of the box. But it does reach the options of their options.
fn seconds_of_two_moves(context: &Context, shape: &Shape, region: &Region) -> f64 {
    let is_large = region.ends().iter().map(|&end| end as f64).product::<f64>()
        > tuning::CELLS_WORTH_A_SAMPLE as f64;
    let is_sampled = context.has_theory() && shape.is_fallible() && !region.is_dense() && is_large;
    let Some(options) = is_sampled.then(|| lines::mean_options(context, shape, region)).flatten()
    else {
        return 0.0;
    };
    let seconds = options * options.max(region.cells() as f64) * tuning::SECONDS_PER_SINGLE_OPTION;
    seconds.min(tuning::MOST_SECONDS_OF_SAMPLE)
}

/// How many times as many positions the sets of pieces may make, in the compounds for which the cost leaves them out.
pub fn uncounted_sets(shape: &Shape, region: &Region) -> f64 {
    match shape {
        Shape::Compound(Operator::Conjunctive | Operator::Sequential, parts) => {
            parts.iter().map(|part| sets_per_size(part, region, &[])).product()
        }
        _ => 1.0,
    }
}

/// With the tokens of each pool in its first heap.
fn poured(region: &Region, pools: &[Pool]) -> Region {
    let mut poured = region.clone();
    for Pool { heaps, .. } in pools {
        poured.0[heaps[0]].end = 1 + heaps.iter().map(|&heap| region.0[heap].end - 1).sum::<u64>();
    }
    poured
}

/// Where each set of pieces is a position, about how many times as many positions that makes.
fn sets_per_size(shape: &Shape, region: &Region, pools: &[Pool]) -> f64 {
    match shape {
        Shape::Played(ruleset, heaps) => {
            let pool = pools.iter().find(|pool| pool.heaps[0] == heaps[0]);
            let heaps = pool.map_or(heaps, |pool| &pool.heaps);
            let sizes: Vec<_> = heaps.iter().map(|&heap| region.0[heap].end - 1).collect();
            let end = 1 + sizes.iter().sum::<u64>();
            ruleset.sets_of_pieces(&sizes).map_or(1.0, |sets| (sets / end as f64).max(1.0))
        }
        // In the first, play may end long before a heap has made many pieces. In the second, the parts do not multiply.
        Shape::Compound(Operator::Conjunctive | Operator::Sequential, _) | Shape::Nim(_) => 1.0,
        Shape::Compound(_, parts) => {
            parts.iter().map(|part| sets_per_size(part, region, pools)).product()
        }
    }
}

fn size_of_shape(shape: &Shape, region: &Region) -> SearchSize {
    let (operator, parts) = match shape {
        Shape::Nim(heaps) => {
            let positions = region.0[heaps[0]].end as f64;
            return SearchSize { positions, options: (positions - 1.0) / 2.0 };
        }
        Shape::Played(ruleset, _) => {
            return size_of_ruleset(&**ruleset, &region.merged(&shape.groups()));
        }
        Shape::Compound(operator, parts) => {
            (operator, parts.iter().map(|part| size_of_shape(part, region)))
        }
    };
    let both = |x: SearchSize, y: SearchSize| {
        let positions = x.positions * y.positions;
        match operator {
            Operator::Disjunctive | Operator::Passing => {
                SearchSize { positions, options: x.options + y.options }
            }
            Operator::Selective => {
                SearchSize { positions, options: (x.options + 1.0) * (y.options + 1.0) - 1.0 }
            }
            Operator::Conjunctive => SearchSize { positions, options: x.options * y.options },
            Operator::Sequential => {
                let positions = x.positions + y.positions;
                SearchSize {
                    positions,
                    options: (x.positions * x.options + y.positions * y.options) / positions,
                }
            }
        }
    };
    parts.reduce(both).unwrap_or(SearchSize { positions: 1.0, options: 0.0 })
}

/// A ruleset that cannot tell is taken to reach only the positions that are asked for, each with one option.
fn size_of_ruleset(ruleset: &dyn Ruleset, region: &Region) -> SearchSize {
    let asked = region.cells() as f64;
    match ruleset.search_size(&region.ends()) {
        Some(size) => SearchSize { positions: size.positions.max(asked), ..size },
        None => SearchSize { positions: asked, options: 1.0 },
    }
}
