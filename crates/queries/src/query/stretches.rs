//! A selection whole, or if only its first few positions are wanted, in ever longer stretches of its first range.

use grundy_base::error::{Error, Result};
use grundy_games::game::Extent;
use num_bigint::BigUint;

use super::Selection;

/// Each stretch is as long as all those before it together, and this many sizes more.
const FIRST_STRETCH: u8 = 16;

pub struct Stretches<'s> {
    selection: &'s Selection,
    /// The heap whose range is cut.
    cut: Option<usize>,
    /// The sizes so far. None after the last.
    done: Option<BigUint>,
    /// Whether their number is squared and not doubled, which suits an automaton.
    pub leaps: bool,
}

impl<'s> Stretches<'s> {
    pub fn new(selection: &'s Selection, first: Option<u64>) -> Result<Self> {
        let may_stop = first.is_some();
        let axes = &selection.axes;
        let leading = axes.iter().position(|axis| !axis.is_fixed());
        if let Some(open) = axes.iter().rposition(|axis| axis.extent == Extent::Open) {
            if !may_stop {
                let endless = Error::bad_input("a list along an open range has no end");
                return Err(endless.advised(|cause, caller| {
                    format!("{cause}; give {}, or close the range", caller.option("first"))
                }));
            }
            if Some(open) != leading {
                return Err(Error::bad_input(
                    "only the first range of a list can be open, since the last heap runs fastest",
                ));
            }
        }
        let is_cut = |&heap: &usize| {
            may_stop && matches!(axes[heap].extent, Extent::Open | Extent::Length(_))
        };
        Ok(Self { selection, cut: leading.filter(is_cut), done: Some(BigUint::ZERO), leaps: false })
    }
}

impl Iterator for Stretches<'_> {
    type Item = Selection;

    fn next(&mut self) -> Option<Selection> {
        let before = self.done.take()?;
        let mut part = self.selection.clone();
        let Some(axis) = self.cut.map(|heap| &mut part.axes[heap]) else { return Some(part) };
        let mut end = if self.leaps { &before * &before } else { &before * 2u8 } + FIRST_STRETCH;
        match axis.length("").ok() {
            Some(total) if total <= end => end = total,
            None if axis.extent != Extent::Open => return Some(part),
            _ => self.done = Some(end.clone()),
        }
        axis.first += &before * &axis.step;
        axis.extent = Extent::Length(end - before);
        Some(part)
    }
}
