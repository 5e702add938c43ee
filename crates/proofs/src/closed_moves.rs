//! The moves that a known result gives at any size: in Wythoff's game, Euclid's, Moore's Nim, and misère Nim.

use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{Euclid, Family, Lowering, Sets};
use grundy_games::game::{Convention, Listing};
use grundy_planner::{Inquiry, Leaf, Need, Offer, Offers, Session, Solution, Task, solved};
use grundy_theory::{
    EUCLID, MISERE_NIM, NimHeaps, Step, WYTHOFF, euclid, misere_nim, wythoff_options,
};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;

use super::moore;

const NAME: &str = "closed-form";

/// The moves to the one value that was asked for, with the result that explains them.
struct Listed {
    moves: Listing,
    /// The quantity of the position whose working comes first.
    shown: Quantity,
    step: Step,
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Leaf { shape, sizes, .. } = task.leaf;
    let Need::Options(Some(target)) = task.need else { return Vec::new() };
    let offer = match (context.convention, shape.ruleset_as()) {
        _ if !context.shortcuts => return Vec::new(),
        (Convention::Misere, _) if shape.as_nim().is_some() => {
            Offer::at_once(NAME, move |_| solved(in_misere_nim(sizes, target)))
        }
        (Convention::Normal, _)
            if shape.ruleset_as::<Euclid>().is_some() && context.has_theory() =>
        {
            Offer::at_once(NAME, move |_| solved(in_euclid(sizes, target)))
        }
        (Convention::Normal, _) if target.is_zero() && shape.is_wythoff() => {
            Offer::at_once(NAME, move |_| solved(in_wythoff(&context.budget.watch, sizes)?))
        }
        (
            Convention::Normal,
            Some(&Sets { family: Family::Every(most), lowering: Lowering::AnySubset, .. }),
        ) if target.is_zero() && context.has_theory() => {
            Offer::at_once(NAME, move |_| in_moore(most, sizes).map_or(Ok(None), solved))
        }
        _ => return Vec::new(),
    };
    vec![offer]
}

impl Solution for Listed {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn moves_to(&self, inquiry: &mut Inquiry, task: &Task, _: &BigUint) -> Result<Listing> {
        inquiry.of_part(&task.leaf.shape, task.leaf, &self.shown)?;
        inquiry.record(std::slice::from_ref(&self.step));
        Ok(self.moves.clone())
    }
}

fn in_wythoff(watch: &Watch, sizes: &[BigUint]) -> Result<Listed> {
    let options = wythoff_options(watch, &sizes[0], &sizes[1])?;
    let text = format!(
        "its row, column and diagonal have one P-position each, and it can move to {}",
        options.len()
    );
    let change = |option: [BigUint; 2]| (0..).zip(option.map(|size| vec![size])).collect();
    Ok(Listed {
        moves: Listing::of(options.into_iter().map(change)),
        shown: Quantity::Outcome,
        step: Step::new(WYTHOFF.name(), text),
    })
}

/// An option that holds the lesser heap q times, for q ≥ 1, has the value q − 1 or q. So only three options can have a given value.
fn in_euclid(sizes: &[BigUint], target: &BigUint) -> Listed {
    let [greater, lesser] = Euclid::greater_and_lesser(sizes);
    let step = &sizes[lesser];
    let quotients =
        [BigUint::ZERO, target.clone(), target + 1u8].into_iter().filter(|_| !step.is_zero());
    let lefts = quotients.map(|quotient| quotient * step + &sizes[greater] % step).dedup();
    let is_wanted =
        |left: &BigUint| !left.is_zero() && *left < sizes[greater] && euclid(left, step) == *target;
    Listed {
        moves: Listing::of(lefts.filter(is_wanted).map(|left| vec![(greater, vec![left])])),
        shown: Quantity::Value,
        step: Step::new(
            EUCLID.name(),
            format!(
                "an option of value {target} holds the lesser heap 0, {target} or {} times",
                target + 1u8
            ),
        ),
    }
}

/// Where a move lowers no more than `most` heaps. None if there are too many sets of them.
fn in_moore(most: usize, sizes: &[BigUint]) -> Option<Listed> {
    let moves = moore::winning_moves(&Vec::from_iter(0..sizes.len()), most, sizes)?;
    let text = format!("a winning move leaves each bit in a multiple of {} heaps", most + 1);
    Some(Listed { moves, shown: Quantity::Outcome, step: Step::new("options", text) })
}

fn in_misere_nim(sizes: &[BigUint], target: &BigUint) -> Listed {
    let all = NimHeaps::new(sizes.to_vec());
    let large = sizes.iter().filter(|size| size.bits() > 1).count();
    let mut changes = Vec::new();
    for (heap, size) in sizes.iter().enumerate() {
        let others = &all.xor ^ size;
        let has_other_large = large > usize::from(size.bits() > 1);
        let even = (&others ^ target) >> 1u8 << 1u8;
        for left in [even.clone(), even + 1u8] {
            if left < *size
                && misere_nim(&(&others ^ &left), has_other_large || left.bits() > 1) == *target
            {
                changes.push(vec![(heap, vec![left])]);
            }
        }
    }
    let text = format!(
        "a move must leave an xor of {target}, or else of {} if no heap then exceeds 1",
        target ^ BigUint::ONE
    );
    Listed {
        moves: Listing::of(changes),
        shown: Quantity::Value,
        step: Step::new(MISERE_NIM.name(), text),
    }
}
