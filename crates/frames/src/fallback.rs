//! A formula's questions that no table answers, put to the planner one at a time.

use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_games::expression::Question;
use grundy_planner::{Inquiry, Margin};
use num_bigint::BigInt;
use num_traits::Signed;

use crate::evaluator::Unanswered;
use crate::frame::Frame;
use crate::gaps::Gaps;

/// What is computed for one position serves its neighbours up to this far.
const NEIGHBOURHOOD: u64 = 64;

pub fn inquire(inquiry: &mut Inquiry, frame: &Frame, asked: Unanswered) -> Result<Value> {
    let Unanswered { index, question, number, sizes } = asked;
    let shape = &frame.origin.shape;
    let session = inquiry.session;
    session.context.report("solving", None)?;
    let gaps = || Gaps::new(session, shape, sizes);
    Ok(Value::Finite(match (question, number) {
        (Question::Of(other, quantity), _) => {
            inquiry.margins.clear();
            let shape = &other.origin().shape;
            if session.context.may_draw(shape) {
                return Ok(inquiry.with_draws(shape, sizes, quantity)?.cast());
            }
            inquiry.quantity(shape, sizes, quantity)?.into()
        }
        // One analysis serves all the positions of a box. Between those of any other frame, a rule might fail.
        (Question::Quantity(quantity), _) if session.context.may_draw(shape) => {
            let is_own = frame.is_box() && frame.sizes_at(index) == sizes;
            inquiry.margins = if is_own { frame.margins_at(index) } else { Vec::new() };
            return Ok(inquiry.with_draws(shape, sizes, quantity)?.cast());
        }
        (Question::Quantity(quantity), _) => {
            // A rule might fail at a neighbour.
            let most = if shape.is_fallible() { 0 } else { NEIGHBOURHOOD };
            let near = |margin: Margin| Margin {
                below: margin.below.min(most),
                above: margin.above.min(most),
            };
            inquiry.margins = frame.margins_at(index).into_iter().map(near).collect();
            inquiry.quantity(shape, sizes, quantity)?.into()
        }
        _ if inquiry.is_dry_run() => return Err(inquiry.pass_over(0.0)),
        (Question::Reaches, Some(value)) => {
            (!value.is_negative() && !gaps().contains(value.magnitude())?).into()
        }
        // A negative number is refused as 0 is.
        (Question::Gap, Some(j)) => gaps().get(j.max(BigInt::ZERO).magnitude())?.into(),
        (_, None) => unreachable!("the parser requires the number"),
    }))
}
