//! What a search will cost. Where that cannot be told, the estimate is low, and the memory limit stops it.

use crate::engine::tuning::search as tuning;
use crate::engine::{Context, Cost, Region};
use crate::game::rulesets::{Family, Ruleset};
use crate::game::{Operator, Quantity, Shape};
use crate::words::approximate;

#[derive(Clone, Copy)]
struct Load {
    positions: f64,
    /// The mean for a position.
    options: f64,
}

pub fn cost(context: &Context, shape: &Shape, region: &Region, quantity: &Quantity) -> Cost {
    let columns = super::columns_of(context, shape).filter(|_| *quantity == Quantity::Value);
    let Load { positions, options } =
        load(columns.as_ref().map_or(shape, |(_, rest)| rest), region);
    // Thresholds run to about a quarter of the number of options.
    let threshold = 1.0 + options.min(region.greatest_depth() as f64) / 4.0;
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

fn load(shape: &Shape, region: &Region) -> Load {
    let (operator, parts) = match shape {
        Shape::Nim(heaps) => {
            let positions = region.0[heaps[0]].end as f64;
            return Load { positions, options: (positions - 1.0) / 2.0 };
        }
        Shape::Played(ruleset, _) => {
            return load_of_ruleset(ruleset, &region.merged(&shape.groups()));
        }
        Shape::Compound(operator, parts) => (operator, parts.iter().map(|part| load(part, region))),
    };
    let both = |x: Load, y: Load| {
        let positions = x.positions * y.positions;
        match operator {
            Operator::Disjunctive => Load { positions, options: x.options + y.options },
            Operator::Selective => {
                Load { positions, options: (x.options + 1.0) * (y.options + 1.0) - 1.0 }
            }
            Operator::Conjunctive => Load { positions, options: x.options * y.options },
            Operator::Sequential => {
                let positions = x.positions + y.positions;
                Load {
                    positions,
                    options: (x.positions * x.options + y.positions * y.options) / positions,
                }
            }
        }
    };
    parts.reduce(both).unwrap_or(Load { positions: 1.0, options: 0.0 })
}

fn load_of_ruleset(ruleset: &Ruleset, region: &Region) -> Load {
    let (asked, ends) = (region.cells() as f64, region.0.iter().map(|range| range.end as f64));
    let (below, least): (f64, _) = (ends.clone().product(), ends.clone().fold(f64::MAX, f64::min));
    let (positions, options) = match ruleset {
        Ruleset::Subtraction(subtraction) => {
            let least_amount = subtraction.least().as_ref().map_or(below, approximate);
            (below / least_amount, subtraction.count_up_to(below / 2.0))
        }
        Ruleset::Octal(octal) if ruleset.may_split() => {
            (below, octal.splitting().count() as f64 * below / 4.0)
        }
        Ruleset::Sets(sets) => {
            let size = if let Family::Every(size) = sets.family {
                size
            } else {
                sets.sets().map(|set| set.len()).min().unwrap_or(0)
            };
            let is_all_reached = sets.subsets || matches!(sets.family, Family::Every(_));
            (
                if is_all_reached { below } else { least },
                sets.count() * ((least - 1.0) / 2.0).powi(size as i32),
            )
        }
        Ruleset::Vectors(set) if set.lowers_each_alone() => {
            let repeated = set.vectors.iter().filter(|vector| vector.repeats).count() as f64;
            (below, 1.0 + repeated * least / 2.0)
        }
        _ => (asked, 1.0),
    };
    Load { positions: positions.max(asked), options }
}
