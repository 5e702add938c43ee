//! Copies of lines of the table whose entries lie far apart, such as a column or a diagonal.
//!
//! To read such a line takes a page of memory for each entry. But row after row reads nearly the same stretch of it, and an entry
//! never changes once it is an option. So only the new ends are fetched.

use std::ops::Range;

use grundy_base::budget::Charge;
use grundy_base::error::Result;

use super::tuning;

/// Those that were read last come first.
#[derive(Default)]
pub struct Copies(Vec<Line>);

/// Its entry at a place has the index `first + stride * place`.
#[derive(Default)]
struct Line {
    first: usize,
    stride: usize,
    copied: Range<usize>,
    entries: Vec<u8>,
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
        let line = self.line_for(least % stride, stride, &places);
        charge.lengthen(&mut line.entries, places.end)?;
        for new in [places.start..line.copied.start, line.copied.end..places.end] {
            for place in new {
                line.entries[place] = entry_at(line.first + stride * place);
            }
        }
        line.copied = line.copied.start.min(places.start)..line.copied.end.max(places.end);
        Ok(&line.entries[places])
    }

    /// One whose copied places meet or touch these.
    fn line_for(&mut self, first: usize, stride: usize, places: &Range<usize>) -> &mut Line {
        let touches = |line: &Line| {
            (line.first, line.stride) == (first, stride)
                && line.copied.start <= places.end
                && places.start <= line.copied.end
        };
        let number = self.0.iter().position(touches).unwrap_or_else(|| {
            if self.0.len() < tuning::LINES_COPIED {
                self.0.push(Line::default());
            }
            let oldest = self.0.last_mut().expect("there is one now");
            (oldest.first, oldest.stride) = (first, stride);
            oldest.copied = places.start..places.start;
            self.0.len() - 1
        });
        self.0[..=number].rotate_right(1);
        &mut self.0[0]
    }
}
