//! Whether one job gives all that a frame asks, so that a scan can read its results as they come.

use fearless_simd::Level;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_planner::table::{Part, Source};
use grundy_planner::{Job, Plan, Region, Session};
use grundy_theory::Operation;
use itertools::Itertools;

use crate::frame::Frame;
use crate::reading::plan_for;

/// The one job that gives all that a frame asks on a region, and how each quantity follows from its results.
pub struct OneJob {
    pub job: Job,
    /// For each heap of the job, the heaps of the frame that it stands for. In `nim | nim | kayles` the job's first
    /// heap stands for both Nim heaps. At most one heap of a group is a range, so each cell of the job is one of
    /// the frame.
    pub groups: Vec<Vec<usize>>,
    plans: Vec<(Quantity, Plan)>,
}

impl OneJob {
    /// None if it takes several.
    pub fn plan(session: &Session, frame: &Frame, region: &Region) -> Result<Option<Self>> {
        if session.context.may_draw(&frame.origin.shape) {
            return Ok(None);
        }
        let questions = frame.questions();
        let quantities =
            questions.iter().filter_map(|asked| asked.question.quantity()).unique().collect_vec();
        let has_values = quantities
            .iter()
            .any(|quantity| matches!(quantity, Quantity::Value | Quantity::Deficit));
        let each_heap = (0..region.0.len()).map(|heap| vec![heap]).collect_vec();
        let mut plans = Vec::new();
        for quantity in quantities {
            // Planned alone, the outcome might get a second job.
            let is_by_values = *quantity == Quantity::Outcome && has_values;
            let planned = if is_by_values { &Quantity::Value } else { quantity };
            let Some(mut plan) = plan_for(session, frame, planned, region)? else {
                return Ok(None);
            };
            if is_by_values {
                plan = Source::Combined(
                    Operation::Any,
                    vec![Part { groups: each_heap.clone(), source: plan }],
                );
            }
            plans.push((quantity.clone(), plan));
        }

        let jobs = plans.iter().flat_map(|(_, plan)| plan.engines_with(&each_heap)).collect_vec();
        let Some((job, groups)) = jobs.first() else { return Ok(None) };
        let is_one_job =
            jobs.iter().all(|(other, other_groups)| other_groups == groups && job.is_like(other));
        let suits = is_one_job && region.merged(groups).cells() == region.cells();
        Ok(suits.then(|| ((*job).clone(), groups.clone())).map(|(job, groups)| Self {
            job,
            groups,
            plans,
        }))
    }

    /// Reads a quantity on a window, where `read_job` stands for the job. Says whether the quantity is one of those planned.
    pub fn read(
        &self,
        level: Level,
        quantity: &Quantity,
        (heaps, cells): (&Region, &mut [u64]),
        read_job: &dyn Fn(&Region, &mut [u64]),
    ) -> bool {
        let plan = self.plans.iter().find(|(planned, _)| planned == quantity);
        plan.map(|(_, plan)| plan.read_with(level, heaps, cells, read_job)).is_some()
    }
}
