//! The outcome of a sum and its winning moves, from a quotient that covers its heaps.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use grundy_base::words::{abridged, joined};
use grundy_games::game::rulesets::Octal;
use grundy_games::game::{Change, Listing, Shape};
use grundy_planner::tuning::passes;
use grundy_planner::{BYTES_PER_HEAP, Inquiry};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Quotient;
use crate::splits::repeated_up_to;

/// The winning moves from shorter heaps come in the order of their positions, as those of a search do.
const BITS_OF_NEAR_HEAP: u64 = 12;

/// Of a position whose heaps the quotient covers.
pub fn outcome_in(inquiry: &mut Inquiry, quotient: &Quotient, sizes: &[BigUint]) -> BigUint {
    let product = quotient.product(0, sizes);
    let is_p = quotient.is_p(product);
    inquiry.method = "quotient";
    inquiry.step("quotient", || {
            let order = quotient.order();
            match quotient.cycle() {
                Some(cycle) => format!(
                    "the misère quotient has order {order}, and the heaps' elements have period {} from {} on",
                    cycle.period, cycle.preperiod
                ),
                None => format!("the misère quotient of the heaps up to {} has order {order}", quotient.searched()),
            }
        });
    let name = |element| quotient.name(element).expect("a product is an element");
    inquiry.step("quotient", || {
        let heaps = joined(sizes.iter().map(abridged), ", ");
        let factors = sizes.iter().map(|size| name(quotient.product(0, [size])));
        let place = if is_p { "in" } else { "outside" };
        match sizes {
            [_] => {
                format!("a heap of {heaps} is {}, which is {place} the P-portion", name(product))
            }
            _ => format!(
                "the heaps {heaps} give {} = {}, which is {place} the P-portion",
                joined(factors, " · "),
                name(product)
            ),
        }
    });
    (!is_p).into()
}

pub fn winning_moves(
    inquiry: &mut Inquiry,
    quotient: &Quotient,
    shape: &Shape,
    sizes: &[BigUint],
) -> Result<Listing> {
    let heaps = shape.heaps();
    outcome_in(inquiry, quotient, &heaps.iter().map(|&heap| sizes[heap].clone()).collect_vec());
    inquiry.step("options", || "a winning move leaves a product in the P-portion".into());
    let session = inquiry.session;
    let budget = &session.context.budget;
    let mut listings = Vec::new();
    for part in shape.leaves() {
        let heap = part.heaps()[0];
        budget.watch.poll()?;
        let others = quotient
            .product(0, heaps.iter().filter(|&&other| other != heap).map(|&other| &sizes[other]));
        let wins = |pieces: &[BigUint]| quotient.is_p(quotient.product(others, pieces));
        if let Some(octal) = part.ruleset_as() {
            listings.push(moves_in_octal(quotient, octal, heap, &sizes[heap], wins));
            continue;
        }
        let every_move = Listing::every_move(budget, part, sizes)?;
        session
            .admit(Cost { seconds: every_move.count * passes::SECONDS_PER_OPTION, bytes: 0.0 })?;
        let mut winning = Vec::new();
        for change in every_move.changes() {
            let is_winning = wins(&change[0].1);
            budget.spend(if is_winning {
                BYTES_PER_HEAP as usize * change[0].1.len()
            } else {
                0
            })?;
            winning.extend(is_winning.then_some(change));
        }
        listings.push(Listing::of(winning));
    }
    let listing = Listing::either(listings);
    let is_far = |heap: &usize| sizes[*heap].bits() > BITS_OF_NEAR_HEAP;
    if heaps.iter().any(is_far)
        && shape.has(|ruleset| {
            ruleset.of_family::<Octal>().is_some_and(|octal| octal.splitting().next().is_some())
        })
    {
        return Ok(listing);
    }
    let mut changes = Vec::new();
    for change in listing.changes() {
        budget.spend(2 * BYTES_PER_HEAP as usize)?;
        changes.push(change);
    }
    changes.order_by(|x, y| order_of_options(x, y, sizes));
    Ok(Listing::of(changes))
}

/// Each move changes one heap, so the options first differ at the earlier of those two.
fn order_of_options(x: &Change, y: &Change, sizes: &[BigUint]) -> std::cmp::Ordering {
    let heap = x[0].0.min(y[0].0);
    let [of_x, of_y] = [&x[0], &y[0]]
        .map(|(changed, pieces)| if *changed == heap { &pieces[..] } else { &sizes[heap..=heap] });
    of_x.cmp(of_y)
}

fn moves_in_octal(
    quotient: &Quotient,
    octal: &Octal,
    heap: usize,
    size: &BigUint,
    wins: impl Fn(&[BigUint]) -> bool,
) -> Listing {
    let lesser_parts = |total: &BigUint| {
        let greatest = octal.greatest_lesser_of(total);
        // Past the preperiod, one period of lesser parts shows them all.
        let last = quotient
            .cycle()
            .map_or(u64::MAX, |cycle| cycle.first_repeating_piece() + cycle.period - 1);
        let last = greatest.to_u64().map_or(last, |greatest| greatest.min(last));
        let hits = (1..=last).filter(|&lesser| wins(&[lesser.into(), total - lesser]));
        repeated_up_to(hits.collect(), quotient.cycle(), greatest)
    };
    octal.chosen_moves(heap, size, |left| wins(std::slice::from_ref(left)), lesser_parts)
}
