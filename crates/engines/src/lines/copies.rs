//! Copies of lines of the table whose entries lie far apart, such as a column or a diagonal.
//!
//! To read such a line takes a page of memory for each entry. But row after row reads nearly the same stretch of it, and an entry
//! never changes once it is an option. So only the new entries are fetched.

use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::Result;
use memchr::{memchr, memrchr};

use super::tuning;

/// Those that were read last come first.
#[derive(Default)]
pub struct Copies(Vec<Line>);

/// It is also the entry of an unknown position, which would only be fetched again.
const NOT_COPIED: u8 = 0;

/// Its entry at a place has the index `first + stride * place`.
#[derive(Default)]
struct Line {
    first: usize,
    stride: usize,
    entries: Vec<u8>,
    /// No other place has been copied. They may be few beside the length of the line.
    copied: Vec<Range<usize>>,
}

impl Copies {
    /// What `entry_at` gives for `count` indices that rise from `least` by `stride`.
    #[inline(always)]
    pub fn read(
        &mut self,
        [least, stride, count]: [usize; 3],
        entry_at: impl Fn(usize) -> u8,
        charge: &mut Charge,
    ) -> Result<&[u8]> {
        let places = least / stride..least / stride + count;
        let line = self.line_for(least % stride, stride);
        charge.lengthen(&mut line.entries, places.end)?;
        let entries = &mut line.entries[places.clone()];
        if let Some(start) = memchr(NOT_COPIED, entries) {
            let end = 1 + memrchr(NOT_COPIED, entries).expect("there is one");
            for (entry, number) in entries[start..end].iter_mut().zip(start..) {
                *entry = entry_at(least + stride * number);
            }
            charge.push(&mut line.copied, places.start + start..places.start + end)?;
        }
        Ok(entries)
    }

    fn line_for(&mut self, first: usize, stride: usize) -> &mut Line {
        let is_wanted = |line: &Line| (line.first, line.stride) == (first, stride);
        let number = self.0.iter().position(is_wanted).unwrap_or_else(|| {
            if self.0.len() < tuning::LINES_COPIED {
                self.0.push(Line::default());
            }
            let oldest = self.0.last_mut().expect("there is one now");
            (oldest.first, oldest.stride) = (first, stride);
            oldest.copied.drain(..).for_each(|places| oldest.entries[places].fill(NOT_COPIED));
            self.0.len() - 1
        });
        self.0[..=number].rotate_right(1);
        &mut self.0[0]
    }
}
