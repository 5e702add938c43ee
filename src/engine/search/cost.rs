//! What a search will cost. Where that cannot be told, the estimate is low, and the memory limit stops it.

use crate::engine::tuning::search as tuning;
use crate::engine::{Context, Cost, Region};
use crate::expression::Quantity;
use crate::game::rulesets::{Ruleset, SearchSize};
use crate::game::{Operator, Shape};

pub fn cost(context: &Context, shape: &Shape, region: &Region, quantity: &Quantity) -> Cost {
    let columns = super::columns_of(context, shape).filter(|_| *quantity == Quantity::Value);
    let SearchSize { positions, options } =
        size_of_shape(columns.as_ref().map_or(shape, |(_, rest)| rest), region);
    let threshold =
        1.0 + options.min(region.greatest_depth() as f64) / tuning::OPTIONS_PER_THRESHOLD;
    let layers = match columns {
        Some((heap, _)) => threshold.min(region.0[heap].end as f64),
        None if *quantity == Quantity::Threshold => threshold,
        None => 1.0,
    };
    let (seconds, bytes) = if context.shortcuts {
        let steps = tuning::STEPS_PER_POSITION + options * layers;
        (steps * tuning::SECONDS_PER_STEP, size_of::<u32>() as f64 * layers)
    } else {
        // Each size of the Nim heap is a position of its own, with the lower sizes among its options.
        let lookups = (1.0 + options) * layers * (1.0 + layers);
        (lookups * tuning::SECONDS_PER_LOOKUP, layers * tuning::bytes_per_hashed(region.0.len()))
    };
    let delivery = region.cells() as f64 * tuning::SECONDS_PER_RESULT;
    Cost { seconds: positions * seconds + delivery, bytes: positions * bytes }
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
