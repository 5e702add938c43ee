//! `gap` and `reaches` on many positions of one game, from one search that they all share.

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::counted;
use grundy_engines::search;
use grundy_games::expression::{Quantity, Question};
use grundy_planner::tuning::passes;
use grundy_planner::{Offer, Region, Session, choose_among, region_at};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::evaluator::Unanswered;
use crate::frame::Frame;
use crate::sifting::can_sift_options;

pub struct OptionValues<'a> {
    values: search::Values<'a>,
    /// Only the positions below these are sure to be within the estimate.
    below: Region,
    is_reached: Vec<bool>,
}

impl<'a> OptionValues<'a> {
    /// None if the frame does not ask for those, or if each position is quicker by itself.
    pub fn for_frame(session: &'a Session, frame: &'a Frame) -> Result<Option<Self>> {
        let context = &session.context;
        let shape = &frame.origin.shape;
        let is_asked = frame.questions().iter().any(|asked| asked.question.takes_number());
        let has_closed_form = context.has_normal_theory() && shape.as_nim().is_some();
        let Some(region) = frame.region().filter(|_| is_asked && !has_closed_form) else {
            return Ok(None);
        };
        let Some(below) = Region::checked(Region::from_sides(&region.ends()).0) else {
            return Ok(None);
        };
        let cost = search::cost_by_options(context, shape, &region);
        // By itself, a position has its options spelt out, unless they can be read from small tables.
        let mut alone = passes::SECONDS_PER_GAP;
        if !can_sift_options(session, shape, &frame.origin.sizes) {
            alone += cost.seconds / below.cells() as f64 * passes::SLOWDOWN_OF_SPELT_OPTIONS;
        }
        let mut by_search = Offer::sure("search", cost, |_| {
            let values = search::Values::below(context, shape, &region, &Quantity::Value)?;
            Ok(Some(Some(Self { values, below: below.clone(), is_reached: Vec::new() })))
        });
        // It lists the options twice: for the values, and for the questions.
        by_search.likely_seconds *= 2.0;
        let cells = frame.indices().cells();
        // Each position is held against the limits when its turn comes.
        let mut one_by_one = Offer::sure("one-by-one", Cost::default(), |_| Ok(Some(None)));
        one_by_one.likely_seconds = alone * cells as f64;
        let subject = format!("the values of the options of {}", counted(cells, "position"));
        choose_among(session, &subject, [by_search, one_by_one])
    }

    /// None if it is left to the solver.
    pub fn answer(&mut self, asked: &Unanswered) -> Result<Option<BigInt>> {
        let position = region_at(asked.sizes).ok().filter(|position| self.below.contains(position));
        let number = asked
            .number
            .as_ref()
            .and_then(BigInt::to_u32)
            .filter(|&number| number > 0 || *asked.question == Question::Reaches);
        let Some((position, number)) = position.zip(number) else { return Ok(None) };
        let values = self.values.of_options(&position.origin())?;
        if *asked.question == Question::Reaches {
            return Ok(Some(values.contains(&number).into()));
        }
        self.is_reached.clear();
        self.is_reached
            .resize(values.iter().max().map_or(0, |&greatest| greatest as usize + 1), false);
        values.iter().for_each(|&value| self.is_reached[value as usize] = true);
        let gaps_within = (0..self.is_reached.len()).filter(|&value| !self.is_reached[value]);
        Ok(gaps_within.chain(self.is_reached.len()..).nth(number as usize - 1).map(BigInt::from))
    }
}
