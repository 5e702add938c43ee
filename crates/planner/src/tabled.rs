//! The solution that an engine gives: its results, as they are kept.

use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::words::{joined, quoted_if_needed};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::block::deliver_pages;
use crate::inquiry::THEORY;
use crate::table::Source;
use crate::tuning::passes;
use crate::{
    Context, Engine, Inquiry, Job, Leaf, Need, Plan, Session, Sink, Solution, Tabulation, Task,
    region_at,
};

#[derive(Clone)]
pub struct Tabled {
    task: Tabulation,
    source: Arc<Source>,
    /// None if the laws left nothing to compute.
    method: Option<&'static str>,
}

impl Tabled {
    pub fn of_job(session: &Session, job: &Job) -> Result<Self> {
        Self::of_plan(session, job.task.clone(), Source::Engine(job.clone()))
    }

    pub fn of_plan(session: &Session, task: Tabulation, plan: Plan) -> Result<Self> {
        let first_job = plan.engines().first().copied().cloned();
        let source = session.run(plan)?.into();
        Ok(Self { task, source, method: first_job.map(|job| job.method(&session.context)) })
    }
}

impl Solution for Tabled {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        let Tabulation { shape, region, quantity } = &self.task;
        let has_position = || {
            region
                .0
                .iter()
                .zip(&task.leaf.sizes)
                .all(|(range, size)| size.to_u64().is_some_and(|size| range.contains(&size)))
        };
        task.is_served_by(quantity)
            && task.leaf.shape == *shape
            && match task.need {
                Need::Position(_) => has_position(),
                Need::Box { .. } => task.leaf.region().is_ok_and(|asked| region.contains(&asked)),
                _ => false,
            }
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let position = region_at(&leaf.sizes)?;
        let mut cell = [0u64];
        self.source.read(inquiry.session.context.level, &position, &mut cell);
        let [number] = cell;
        inquiry.method = self.method.unwrap_or(inquiry.method);
        inquiry.step(self.method.unwrap_or(THEORY), || {
            let quantity = &self.task.quantity;
            if leaf.shape.has_boards() {
                return format!("the {quantity} is computed to be {number}");
            }
            let mut heaps: Vec<_> = leaf.sizes.iter().map(BigUint::to_string).collect();
            for (heap, graph) in leaf.shape.graphs() {
                heaps[heap] = quoted_if_needed(graph.name(position.0[heap].start));
            }
            format!("the {quantity} at ({}) is computed to be {number}", joined(heaps, ", "))
        });
        Ok(number.into())
    }

    fn fill(&self, context: &Context, asked: &Tabulation) -> Result<Job> {
        let task = Tabulation { quantity: self.task.quantity.clone(), ..asked.clone() };
        Ok(Job::new(context, &task, self.clone()))
    }
}

impl Engine for Tabled {
    fn name(&self, _: &Context) -> &'static str {
        self.method.unwrap_or(THEORY)
    }

    fn cost(&self, _: &Context, task: &Tabulation) -> Cost {
        Cost { seconds: task.region.cells() as f64 * passes::SECONDS_TO_SUM, bytes: 0.0 }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        deliver_pages(context, &task.region, sink, |page, results| {
            results.resize(page.cells() as usize, 0);
            self.source.read(context.level, page, results);
            Ok(())
        })
    }
}
