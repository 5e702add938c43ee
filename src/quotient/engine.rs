//! The misère outcomes of a box of sums, read from a quotient that covers its heaps.

use std::sync::Arc;

use super::Quotient;
use crate::engine::tuning::quotient as tuning;
use crate::engine::{Block, Context, Cost, Engine, Region, Sink, Task, page_sides};
use crate::error::Result;

pub struct ByQuotient(pub Arc<Quotient>);

impl ByQuotient {
    /// Once the quotient is there.
    pub fn seconds_for(region: &Region) -> f64 {
        region.cells() as f64 * tuning::SECONDS_PER_CELL
    }

    /// The last heap fastest.
    fn outcomes(&self, region: &Region) -> Vec<u32> {
        let Self(quotient) = self;
        let monoid = &quotient.monoid;
        let mut products = vec![0];
        for sizes in &region.0 {
            let class =
                |size| usize::from(quotient.class(size).expect("the quotient covers the box"));
            let classes: Vec<_> = sizes.clone().map(class).collect();
            for so_far in std::mem::take(&mut products) {
                let row = monoid.row(so_far);
                products.extend(classes.iter().map(|&class| row[class]));
            }
        }
        products.into_iter().map(|product| u32::from(!monoid.is_p[usize::from(product)])).collect()
    }
}

impl Engine for ByQuotient {
    /// The planner makes this engine itself, since it keeps the quotients.
    fn for_task(_: &Context, _: &Task) -> Option<Self> {
        None
    }

    fn name(&self, _: &Context) -> &'static str {
        "quotient"
    }

    fn cost(&self, _: &Context, task: &Task) -> Cost {
        Cost { seconds: Self::seconds_for(&task.region), bytes: 0.0 }
    }

    fn run(&self, context: &Context, task: &Task, sink: &dyn Sink) -> Result<()> {
        const PAGES_PER_TURN: u64 = 64;
        let sides = page_sides(&task.region);
        let pages = task.region.pages(&sides);
        let deliver = |turn: u64, (): &mut ()| {
            (turn * PAGES_PER_TURN..pages.cells().min((turn + 1) * PAGES_PER_TURN)).try_for_each(
                |number| {
                    let region = task.region.page(&pages.position_at(number), &sides);
                    let offsets = &self.outcomes(&region);
                    sink.block(&Block { strides: region.strides(), region, base: 0, offsets })
                },
            )
        };
        context.in_order(
            "multiplying",
            pages.cells().div_ceil(PAGES_PER_TURN),
            deliver,
            |()| Ok(()),
        )
    }

    fn useful_threads(&self) -> f64 {
        f64::INFINITY
    }
}
