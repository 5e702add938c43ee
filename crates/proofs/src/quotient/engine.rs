//! The misère outcomes of a box of sums, read from a quotient that covers its heaps.

use std::ops::Range;
use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_planner::{Block, Context, Engine, Region, Sink, Tabulation, page_sides};
use itertools::Itertools;

use super::monoid::{Element, IDENTITY};
use super::{Quotient, tuning};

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
        let classes = |sizes: &Range<u64>| -> Vec<_> {
            sizes
                .clone()
                .map(|size| quotient.class(size).expect("the quotient covers the box"))
                .collect()
        };
        let (last, earlier) = region.0.split_last().expect("a sum has a heap");
        let mut products = vec![IDENTITY];
        for sizes in earlier {
            let pairs = products.into_iter().cartesian_product(classes(sizes));
            products = pairs.map(|(product, class)| monoid.times(product, class)).collect();
        }
        let of_last = classes(last);
        let mut outcomes = Vec::with_capacity(region.cells() as usize);
        for row in products.into_iter().map(|product| monoid.row(product)) {
            let outcome =
                |&class: &Element| u32::from(!monoid.is_p[usize::from(row[usize::from(class)])]);
            outcomes.extend(of_last.iter().map(outcome));
        }
        outcomes
    }
}

impl Engine for ByQuotient {
    fn name(&self, _: &Context) -> &'static str {
        "quotient"
    }

    fn cost(&self, _: &Context, task: &Tabulation) -> Cost {
        Cost { seconds: Self::seconds_for(&task.region), bytes: 0.0 }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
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
