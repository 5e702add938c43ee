//! One quantity of one position.

use num_bigint::BigUint;

use super::Session;
use crate::engine::Region;
use crate::error::{Error, Result};
use crate::game::{Quantity, Shape};

impl Session<'_> {
    pub fn point(
        &self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<(BigUint, &'static str)> {
        let range = |size| {
            u64::try_from(size).ok().filter(|&size| size < 1 << 40).map(|size| size..size + 1)
        };
        let region = Region(
            sizes
                .iter()
                .map(range)
                .collect::<Option<_>>()
                .ok_or_else(|| Error::too_large("heaps"))?,
        );
        let plan = self.plan(shape, &region, quantity)?;
        let method = plan.engines().first().map_or("theory", |job| job.method().name());
        let mut cell = [0u64];
        self.run(plan)?.read(self.context.level, &region, &mut cell);
        Ok((cell[0].into(), method))
    }
}
