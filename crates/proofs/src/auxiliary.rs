//! One position of Auxiliary Nim: by the bounds of `theory`, then by smaller positions, and last by what other strategies offer.

use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::words::{abridged, joined};
use grundy_games::expression::Quantity;
use grundy_games::game::{AuxiliaryHeaps, Shape};
use grundy_planner::{Inquiry, Leaf, Margin, Means, Offer, Offers, Session, Task, solved};
use grundy_theory::{
    Bounds, Known, MISERE_AUXILIARY, NimHeaps, Note, Rule, SHARED_TOP_BIT, Step, power,
};
use num_bigint::BigUint;

use crate::closed_forms::Settled;
use crate::period::STEPS_OF_PERIOD;

/// A search for thresholds proves the period of each layer together with this many times as many above it.
const LAYERS_AHEAD: u64 = 3;

const NAME: &str = "bounds";

/// The offer is always kept, since the results choose what else to compute.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let is_wanted = task.is_position_for(Means::Theory) && context.has_theory();
    let Some(AuxiliaryHeaps { auxiliary, nim }) =
        is_wanted.then(|| task.leaf.shape.as_auxiliary()).flatten()
    else {
        return Vec::new();
    };
    let settled = |number| solved(Settled { number, steps: Vec::new() });
    let offer = match (task.quantity, auxiliary) {
        (Quantity::Threshold, None) => Offer::at_once(NAME, move |inquiry| {
            let spare = inquiry.spare.clone();
            settled(auxiliary_threshold(
                inquiry,
                &task.leaf.as_position_of(Shape::nim(0..nim.len()), &nim),
                &spare,
            )?)
        }),
        // A law gives it.
        (Quantity::Outcome, _) if context.convention.is_normal() => return Vec::new(),
        (Quantity::Value | Quantity::Outcome, Some(auxiliary)) => {
            Offer::at_once(NAME, move |inquiry| {
                let leaf = task.leaf.as_position_of(
                    Shape::auxiliary(nim.len()),
                    &[&[auxiliary], &nim[..]].concat(),
                );
                let normal = auxiliary_value(inquiry, &leaf)?;
                settled(under_convention(inquiry, &leaf, normal))
            })
        }
        _ => return Vec::new(),
    };
    vec![offer]
}

/// By a period or an engine.
fn by_others(inquiry: &mut Inquiry, leaf: &Leaf, quantity: &Quantity) -> Result<BigUint> {
    inquiry.without(NAME, |inquiry| inquiry.of_part(&leaf.shape, leaf, quantity))
}

/// N(a, heaps) for a > 0. The leaf has the auxiliary heap first.
///
/// In misère play the engines serve as they are. Of the positions with a > 0, misere-aux swaps only the one
/// without Nim tokens, and the bounds settle that.
fn auxiliary_value(inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
    let heaps = NimHeaps::new(leaf.sizes[1..].to_vec());
    let mut known = Known::value(&leaf.sizes[0], &heaps, inquiry.explains());
    let mut refusal = None;
    for bit in shared_bits(&heaps) {
        inquiry.session.context.budget.watch.poll()?;
        // A greater P leaves a remainder that is no smaller, and so would be refused too.
        if known.is_exact() || known.is_below_power(bit) && refusal.is_some() {
            break;
        }
        if known.least.number.bits() <= bit {
            refusal = strip_top_bits(inquiry, leaf, &heaps, bit, &mut known)?;
        }
    }
    let found = match refusal.filter(|_| !known.is_exact()) {
        Some(refusal) => Err(refusal),
        None => settle(inquiry, leaf, &known),
    };
    found.map_err(|error| unsettled(error, 'N', &leaf.sizes, &known))
}

/// The value that a position has under the session's convention, from its N.
fn under_convention(inquiry: &mut Inquiry, leaf: &Leaf, normal: BigUint) -> BigUint {
    let Rule::Misere(misere) = MISERE_AUXILIARY.rule else {
        unreachable!("misere-aux gives a misère value")
    };
    if inquiry.session.context.convention.is_normal() {
        return normal;
    }
    let mut note = Note::new(inquiry.explains());
    let heaps = NimHeaps::new(leaf.sizes[1..].to_vec());
    let value = misere(&leaf.sizes[0], &heaps, &normal, &mut note);
    inquiry.record(&[note.into_step(&MISERE_AUXILIARY)]);
    value
}

/// Tightens `known` by shared-top-bit with P = 2^`bit`. Gives the refusal if the remainder is too large.
///
/// The value is that of the remainder if that is below P, and otherwise at least P. So the remainder need not
/// be settled once its bounds put it at P or above.
fn strip_top_bits(
    inquiry: &mut Inquiry,
    leaf: &Leaf,
    heaps: &NimHeaps,
    bit: u64,
    known: &mut Known,
) -> Result<Option<Error>> {
    let Rule::Remainder(remainder) = SHARED_TOP_BIT.rule else {
        unreachable!("shared-top-bit leaves a remainder")
    };
    let a = &leaf.sizes[0];
    let mut note = Note::new(inquiry.explains());
    let Some(rest) = remainder(heaps, bit, &mut note) else { return Ok(None) };
    let steps_before = inquiry.steps.len();
    inquiry.steps.push(note.into_step(&SHARED_TOP_BIT));
    let known_of_rest = Known::value(a, &rest, inquiry.explains());
    let mut of_rest = known_of_rest.bounds();
    let mut refusal = None;
    if of_rest.least.bits() > bit {
        inquiry.steps.extend(known_of_rest.least.steps);
    } else {
        let smaller = Leaf { sizes: [&leaf.sizes[..1], &rest.sizes].concat(), ..leaf.clone() };
        match settle(inquiry, &smaller, &known_of_rest) {
            Ok(value) => of_rest = Bounds::exactly(value),
            Err(error) if error.kind() == ErrorKind::TooLarge => refusal = Some(error),
            Err(error) => return Err(error),
        }
    }
    let mut steps = inquiry.steps.split_off(steps_before);
    let bounds = Bounds {
        least: of_rest.least.min(power(bit)),
        most: of_rest.most.filter(|most| most.bits() <= bit),
    };
    if inquiry.explains() && refusal.is_none() {
        let text = match &bounds.most {
            Some(value) => format!("{value} < 2^{bit}, so N({a}, {heaps}) = {value}"),
            None => format!("N({a}, {rest}) ≥ 2^{bit}, so N({a}, {heaps}) ≥ 2^{bit}"),
        };
        steps.push(Step::new(SHARED_TOP_BIT.name(), text));
    }
    known.tighten(bounds, || steps);
    Ok(refusal)
}

/// N, from what is known if that is enough, and else by computing.
fn settle(inquiry: &mut Inquiry, leaf: &Leaf, known: &Known) -> Result<BigUint> {
    if let Some(value) = conclude(inquiry, known, || format!("N({})", joined(&leaf.sizes, ", "))) {
        return Ok(value);
    }
    by_others(inquiry, leaf, &Quantity::Value)
}

/// A of a position of Nim, or any number up to `spare` if it is no greater than that.
fn auxiliary_threshold(inquiry: &mut Inquiry, nim: &Leaf, spare: &BigUint) -> Result<BigUint> {
    let heaps = NimHeaps::new(nim.sizes.clone());
    let known = Known::threshold(&heaps, inquiry.explains());
    if let Some(threshold) = conclude(inquiry, &known, || format!("A({heaps})")) {
        return Ok(threshold);
    }
    if let Some(most) = known.most.as_ref().filter(|most| most.number <= *spare) {
        inquiry.record(&most.steps);
        return Ok(most.number.clone());
    }
    let found = threshold_by_periods(inquiry, nim, &heaps).transpose();
    let found = found.unwrap_or_else(|| by_others(inquiry, nim, &Quantity::Threshold));
    found.map_err(|error| unsettled(error, 'A', &nim.sizes, &known))
}

/// The first layer in which a period gives the depth as the value. A must be known not to be 0.
fn threshold_by_periods(
    inquiry: &mut Inquiry,
    nim: &Leaf,
    heaps: &NimHeaps,
) -> Result<Option<BigUint>> {
    let steps_before = inquiry.steps.len();
    for a in 1u64.. {
        let layer = Leaf {
            shape: Shape::auxiliary(nim.sizes.len()),
            sizes: [&[a.into()], &nim.sizes[..]].concat(),
            margins: [&[Margin { below: 0, above: LAYERS_AHEAD * a }], &nim.margins[..]].concat(),
        };
        let Some(value) =
            inquiry.without(NAME, |inquiry| inquiry.by(Means::Proof, &layer, &Quantity::Value))?
        else {
            break;
        };
        if value == a + &heaps.sum {
            // Of the working, only that of this layer and of the one below is needed.
            let first_needed = inquiry.steps.len().saturating_sub(2 * STEPS_OF_PERIOD);
            inquiry.steps.drain(steps_before..first_needed.max(steps_before));
            inquiry.step("saturation", || format!("N first reaches the depth at {a} = A({heaps})"));
            return Ok(Some(a.into()));
        }
    }
    inquiry.steps.truncate(steps_before);
    Ok(None)
}

/// The number, if its bounds meet. Their steps then join the working.
fn conclude(inquiry: &mut Inquiry, known: &Known, name: impl Fn() -> String) -> Option<BigUint> {
    let least = &known.least;
    let most = known.most.as_ref().filter(|_| known.is_exact())?;
    inquiry.record(&least.steps);
    if most.steps != least.steps {
        inquiry.record(&most.steps);
        inquiry.step("bounds meet", || format!("{} = {}", name(), least.number));
    }
    Some(least.number.clone())
}

/// The exponents of the P that are worth trying with shared-top-bit, rising.
///
/// Where both heaps lack the bit P, 2P leaves the same remainder and says more. Where both have the bit P/2,
/// no value from P/2 to P is a gap, so P fails if P/2 does.
fn shared_bits(heaps: &NimHeaps) -> impl Iterator<Item = u64> {
    let first = heaps.xor.bits();
    let or = &heaps.or;
    let end = if SHARED_TOP_BIT.covers(heaps) { or.bits() } else { 0 };
    (first..end).filter(move |&bit| or.bit(bit) && (bit == first || !or.bit(bit - 1)))
}

/// Adds what is known anyway to a refusal.
fn unsettled(error: Error, letter: char, sizes: &[BigUint], known: &Known) -> Error {
    if error.kind() != ErrorKind::TooLarge {
        return error;
    }
    let sizes = joined(sizes.iter().map(abridged), ", ");
    error.reworded(|cause| {
        format!("{cause}\nNo result settles {letter}({sizes}). It is {}.", known.describe())
    })
}
