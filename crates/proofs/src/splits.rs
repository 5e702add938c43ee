//! The options of a heap in octal and hexadecimal games. Under a period, a few splits stand for all the others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grundy_base::error::Result;
use grundy_engines::heap::Sequence;
use grundy_engines::repeats::Cycle;
use grundy_games::game::rulesets::{Hexadecimal, LesserParts, Octal, Remainder};
use grundy_games::game::{Listing, Shape};
use grundy_planner::Context;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A game whose heap splits by a code.
#[derive(Clone, Copy)]
pub enum Coded<'g> {
    Octal(&'g Octal),
    Hexadecimal(&'g Hexadecimal),
}

impl<'g> Coded<'g> {
    pub fn of(shape: &'g Shape) -> Option<Self> {
        shape.ruleset_as().map(Self::Octal).or_else(|| shape.ruleset_as().map(Self::Hexadecimal))
    }

    /// From a heap that the sequence covers.
    pub fn moves_to(
        self,
        context: &Context,
        sequence: &Sequence,
        size: &BigUint,
        target: &BigUint,
    ) -> Result<Listing> {
        let game = match self {
            Self::Octal(octal) => return Ok(to_fewer_than_three(sequence, octal, size, target)),
            Self::Hexadecimal(game) => game,
        };
        let mut listings = vec![to_fewer_than_three(sequence, &game.octal, size, target)];
        for total in game.totals_of_three(size) {
            listings.push(SplitsInThree::find(context, sequence, total, target)?.into_listing());
        }
        Ok(Listing::either(listings))
    }

    pub fn values_of_options(
        self,
        context: &Context,
        sequence: &Sequence,
        size: &BigUint,
    ) -> Result<BTreeSet<BigUint>> {
        match self {
            Self::Octal(octal) => Ok(reached_by_octal(sequence, octal, size)),
            Self::Hexadecimal(game) => {
                let mut values = reached_by_octal(sequence, &game.octal, size);
                values.extend(reached_in_three(context, sequence, game, size)?);
                Ok(values)
            }
        }
    }
}

fn reached_by_octal(sequence: &Sequence, octal: &Octal, size: &BigUint) -> BTreeSet<BigUint> {
    let mut values = BTreeSet::new();
    for Remainder { tokens, may_stay_whole, may_split } in octal.remainders(size) {
        if may_stay_whole {
            values.insert(sequence.value(&tokens).into());
        }
        if may_split {
            let splits = sequence.splits(&tokens, &octal.greatest_lesser_of(&tokens));
            values.extend(splits.map(|(_, value)| value.into()));
        }
    }
    values
}

/// The values of the moves that leave three heaps.
fn reached_in_three(
    context: &Context,
    sequence: &Sequence,
    game: &Hexadecimal,
    size: &BigUint,
) -> Result<Vec<BigUint>> {
    let any_bits = sequence.values.iter().fold(0, |bits, value| bits | value);
    let mut is_reached = vec![false; any_bits as usize + 1];
    for total in game.totals_of_three(size) {
        sequence.splits_in_three(context, &total, |_, values| {
            values.iter().for_each(|&value| is_reached[value as usize] = true);
            Ok(())
        })?;
    }
    Ok(is_reached.into_iter().positions(|is_reached| is_reached).map(BigUint::from).collect())
}

fn to_fewer_than_three(
    sequence: &Sequence,
    octal: &Octal,
    size: &BigUint,
    target: &BigUint,
) -> Listing {
    let is_target = |value: u32| target.to_u32() == Some(value);
    let lesser_parts = |total: &BigUint| {
        let greatest = octal.greatest_lesser_of(total);
        let splits = sequence.splits(total, &greatest).filter(|&(_, value)| is_target(value));
        repeated_up_to(splits.map(|(lesser, _)| lesser).collect(), sequence.cycle, greatest)
    };
    octal.chosen_moves(0, size, |left| is_target(sequence.value(left)), lesser_parts)
}

/// The splits of a total into three that have one value.
struct SplitsInThree {
    total: BigUint,
    cycle: Option<Cycle>,
    /// For each least part, the middle ones. They are those of [`Sequence::splits_in_three`], which stand for the rest.
    middles: BTreeMap<u64, Arc<[u64]>>,
}

impl SplitsInThree {
    fn find(
        context: &Context,
        sequence: &Sequence,
        total: BigUint,
        target: &BigUint,
    ) -> Result<Self> {
        let target = target.to_u32();
        let mut middles = BTreeMap::new();
        sequence.splits_in_three(context, &total, |least, values| {
            let hits = (least..).zip(values).filter(|&(_, &value)| Some(value) == target);
            let hits: Arc<[_]> = hits.map(|(middle, _)| middle).collect();
            context.budget.spend(size_of_val(&*hits))?;
            middles.extend((!hits.is_empty()).then_some((least, hits)));
            Ok(())
        })?;
        Ok(Self { total, cycle: sequence.cycle, middles })
    }

    fn into_listing(self) -> Listing {
        let firsts = self.middles.keys().copied().collect();
        let least_parts = repeated_up_to(firsts, self.cycle, &self.total / 3u8);
        let splits = Arc::new(self);
        Listing::new(f64::INFINITY, move || {
            let splits = splits.clone();
            let pieces = least_parts().flat_map(move |least| splits.with_least(least));
            pieces.map(move |pieces| vec![(0, pieces.into())])
        })
    }

    /// A least part that lies whole periods past one that is kept has the same middle parts, each as much further on.
    fn with_least(&self, least: BigUint) -> impl Iterator<Item = [BigUint; 3]> + use<> {
        let shift = match self.cycle.map(|cycle| (cycle.first_repeating_piece(), cycle.period)) {
            Some((start, period)) if least >= start.into() => (&least - start) / period * period,
            _ => BigUint::ZERO,
        };
        let kept = (&least - &shift).to_u64().expect("it is within a period of the preperiod");
        let rest = &self.total - &least;
        let middles = repeated_up_to(self.middles[&kept].clone(), self.cycle, &rest / 2u8 - &shift);
        middles().map(move |middle| {
            let middle = middle + &shift;
            let greatest = &rest - &middle;
            [least.clone(), middle, greatest]
        })
    }
}

/// The lesser parts in `hits`, and then again and again those that lie past the preperiod, each time one period
/// further on. Both parts of such a split repeat, so its value does.
pub fn repeated_up_to(hits: Arc<[u64]>, cycle: Option<Cycle>, greatest: BigUint) -> LesserParts {
    let (first_repeated, period) = match cycle {
        Some(cycle) => {
            (hits.partition_point(|&lesser| lesser < cycle.first_repeating_piece()), cycle.period)
        }
        None => (hits.len(), 0),
    };
    let per_period = hits.len() - first_repeated;
    let count = if per_period == 0 { hits.len() } else { usize::MAX };
    Arc::new(move || {
        let hits = hits.clone();
        let greatest = greatest.clone();
        let lesser = move |number: usize| match number.checked_sub(first_repeated) {
            None => hits[number].into(),
            Some(past) => {
                BigUint::from(past / per_period) * period + hits[first_repeated + past % per_period]
            }
        };
        Box::new((0..count).map(lesser).take_while(move |lesser| *lesser <= greatest))
    })
}
