//! Axes: `7`, `0..255`, `0..=255`, `0..`, each with an optional name, as in `n=0..100`.

use std::str::FromStr;

use super::number::natural;
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::game::{Axis, Extent};

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let mut ahead = scanner.clone();
        let name = ahead.take_name().filter(|_| ahead.take("=")).map(str::to_string);
        if name.is_some() {
            scanner = ahead;
        }
        let first = natural(&mut scanner)?;
        let axis = if !scanner.take("..") {
            Axis::from(first)
        } else if scanner.rest().is_empty() {
            Axis { extent: Extent::Open, ..first.into() }
        } else {
            scanner.take("=");
            let place = scanner.place();
            let last = natural(&mut scanner)?;
            if last < first {
                return Err(scanner.error(place, "the range is empty: it ends before it starts"));
            }
            Axis::inclusive(first, last)
        };
        if scanner.rest().starts_with(',') {
            let message = "an axis has no commas; part axes by spaces, and write a thousand as `1000` or `1_000`";
            return Err(scanner.error(scanner.place(), message));
        }
        scanner.finish("the end of the axis")?;
        Ok(Self { name, ..axis })
    }
}
