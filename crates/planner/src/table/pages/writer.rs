//! Making pages from an engine's blocks, and saving them in a checkpoint.

use std::hash::BuildHasher;
use std::io;
use std::sync::Mutex;

use fearless_simd::Level;
use grundy_base::budget::{Budget, Held};
use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::error::{Error, Result};
use grundy_base::vectors::vectorised;
use grundy_base::watch::lock;
use grundy_base::words::joined;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Baseline, Page, Pages, Pattern, SHELF, Shelves, gather};
use crate::table::Kept;
use crate::{Block, Region, Resumable, Sink};

/// What a pattern takes beside its entries: its places in the list and in the hash table, and the room in which they grow.
const BYTES_PER_PATTERN: usize = 96;

/// The sink that makes [`Pages`].
pub struct PageWriter<'a> {
    budget: &'a Budget,
    level: Level,
    region: Region,
    sides: Vec<u64>,
    baseline: Baseline,
    hasher: DefaultHashBuilder,
    written: Mutex<Written>,
}

#[derive(Default)]
struct Written {
    shelves: Shelves,
    patterns: Vec<Pattern>,
    /// Each pattern's hash and its place in `patterns`.
    places: HashTable<(u64, usize)>,
    greatest_entry: u64,
    /// The pages since the last save, from the first save or load on.
    unsaved: Option<Vec<(u64, Page)>>,
    saved_patterns: usize,
    /// The saves that have added to the output.
    batches: u64,
    held: Held,
}

impl<'a> PageWriter<'a> {
    /// What one page takes besides its pattern, with its share of a shelf's upkeep.
    pub const BYTES_PER_PAGE: usize = size_of::<Option<Page>>() + 4;

    pub fn new(
        budget: &'a Budget,
        level: Level,
        region: &Region,
        sides: Vec<u64>,
        baseline: Baseline,
    ) -> Self {
        let hasher = DefaultHashBuilder::default();
        let written = Mutex::default();
        Self { budget, level, region: region.clone(), sides, baseline, hasher, written }
    }

    pub fn finish(self) -> Kept {
        let Written { shelves, patterns, greatest_entry, held, .. } =
            std::mem::take(&mut *lock(&self.written));
        Kept::Pages(Pages {
            region: self.region,
            sides: self.sides,
            baseline: self.baseline,
            shelves,
            patterns,
            greatest_entry,
            _held: held,
        })
    }

    fn write(&self, number: u64, block: &Block, entries: &mut Vec<u32>) -> Result<()> {
        let (least, span) = vectorised(
            self.level,
            #[inline(always)]
            || gather(block, self.baseline, entries),
        );
        if least == 0 && span == 0 {
            return Ok(());
        }
        let pattern = self.pattern(entries, span)?;
        self.shelve(number, Page { least, pattern }, least + u64::from(span))
    }

    /// Its number, in the order that patterns first come. `span` is the greatest of the entries.
    fn pattern(&self, entries: &[u32], span: u32) -> Result<u32> {
        let pattern = vectorised(
            self.level,
            #[inline(always)]
            || match span {
                0..0x100 => Pattern::Narrow(narrowed(entries, |entry| entry as u8)),
                0x100..0x1_0000 => Pattern::Medium(narrowed(entries, |entry| entry as u16)),
                _ => Pattern::Wide(entries.into()),
            },
        );
        let hash = self.hasher.hash_one(&pattern);
        let Written { patterns, places, held, .. } = &mut *lock(&self.written);
        let is_same = |&(other, place): &(u64, usize)| other == hash && patterns[place] == pattern;
        let place = match places.find(hash, is_same) {
            Some(&(_, place)) => place,
            None => {
                held.add(self.budget, BYTES_PER_PATTERN + pattern.bytes())?;
                places.insert_unique(hash, (hash, patterns.len()), |&(hash, _)| hash);
                patterns.push(pattern);
                patterns.len() - 1
            }
        };
        place.try_into().map_err(|_| Error::too_large("a table has at most 2^32 distinct pages"))
    }

    fn pattern_of_depths(&self, sides: &[u64]) -> Result<u32> {
        let page = Region::from_sides(sides);
        let depth = |number| page.position_at(number).iter().sum::<u64>() as u32;
        self.pattern(
            &(0..page.cells()).map(depth).collect::<Vec<_>>(),
            page.greatest_depth() as u32,
        )
    }

    fn shelve(&self, number: u64, page: Page, greatest: u64) -> Result<()> {
        let Written { shelves, greatest_entry, unsaved, held, .. } = &mut *lock(&self.written);
        let mut is_new = false;
        let shelf = shelves.entry(number / SHELF).or_insert_with(|| {
            is_new = true;
            Box::default()
        });
        shelf[(number % SHELF) as usize] = Some(page);
        *greatest_entry = greatest.max(*greatest_entry);
        if let Some(unsaved) = unsaved {
            unsaved.push((number, page));
        }
        if is_new { held.add(self.budget, SHELF as usize * Self::BYTES_PER_PAGE) } else { Ok(()) }
    }
}

impl Resumable for PageWriter<'_> {
    fn kind(&self) -> String {
        format!("pages of the {}, of sides {}", self.baseline, joined(&self.sides, " "))
    }

    fn save(&self, frontier: &mut Writer, output: &mut Writer) {
        let Written { shelves, patterns, greatest_entry, unsaved, saved_patterns, batches, .. } =
            &mut *lock(&self.written);
        let pages = unsaved.replace(Vec::new()).unwrap_or_else(|| {
            let numbered =
                shelves.iter().flat_map(|(shelf, pages)| (shelf * SHELF..).zip(pages.iter()));
            numbered.filter_map(|(number, page)| Some((number, (*page)?))).collect()
        });
        if !pages.is_empty() {
            output.number((patterns.len() - *saved_patterns) as u64);
            for pattern in &patterns[std::mem::replace(saved_patterns, patterns.len())..] {
                match pattern {
                    Pattern::Narrow(entries) => output.list(entries),
                    Pattern::Medium(entries) => output.list(entries),
                    Pattern::Wide(entries) => output.list(entries),
                }
            }
            output.number(pages.len() as u64);
            for (number, Page { least, pattern }) in pages {
                output.number(number);
                output.number(least);
                output.number(pattern.into());
            }
            *batches += 1;
        }
        frontier.number(*batches);
        frontier.number(*greatest_entry);
    }

    fn load(&self, frontier: &mut Reader, output: &mut Reader) -> io::Result<()> {
        let batches = frontier.number()?;
        let greatest = frontier.number()?;
        let mut count = 0;
        for _ in 0..batches {
            for _ in 0..output.number()? {
                let entries = output.list()?;
                let span = entries.iter().copied().fold(0, u32::max);
                count = 1 + self.pattern(&entries, span).map_err(io::Error::other)?;
            }
            for _ in 0..output.number()? {
                let number = output.number()?;
                let least = output.number()?;
                let pattern = u32::try_from(output.number()?)
                    .ok()
                    .filter(|&pattern| pattern < count)
                    .ok_or_else(malformed)?;
                self.shelve(number, Page { least, pattern }, greatest).map_err(io::Error::other)?;
            }
        }
        let mut written = lock(&self.written);
        written.unsaved = Some(Vec::new());
        written.saved_patterns = count as usize;
        written.batches = batches;
        Ok(())
    }
}

#[inline(always)]
fn narrowed<P: Copy + Default>(entries: &[u32], narrow: impl Fn(u32) -> P) -> Box<[P]> {
    let mut pattern = vec![P::default(); entries.len()];
    pattern.iter_mut().zip(entries).for_each(|(narrowed, &entry)| *narrowed = narrow(entry));
    pattern.into()
}

impl Sink for PageWriter<'_> {
    fn block(&self, block: &Block) -> Result<()> {
        let all = self.region.pages(&self.sides);
        let numbering = all.strides();
        let mut entries = Vec::new();
        block.region.pages(&self.sides).try_for_each(|index| {
            let page = block.clipped(&self.region.page(index, &self.sides));
            page.map_or(Ok(()), |page| {
                self.write(all.number_of(index, &numbering), &page, &mut entries)
            })
        })
    }

    /// Such a page has deficits of 0, and is not kept. As results, all pages with the same sides have one pattern.
    fn saturated(&self, region: &Region) -> Result<()> {
        if self.baseline == Baseline::Depth {
            return Ok(());
        }
        let all = self.region.pages(&self.sides);
        let numbering = all.strides();
        let mut last = None;
        region.pages(&self.sides).try_for_each(|index| {
            let page = self.region.page(index, &self.sides);
            let sides = page.sides();
            let pattern = match last.take().filter(|(last_sides, _)| *last_sides == sides) {
                Some((_, pattern)) => pattern,
                None => self.pattern_of_depths(&sides)?,
            };
            last = Some((sides, pattern));
            let kept = Page { least: page.least_depth(), pattern };
            self.shelve(all.number_of(index, &numbering), kept, page.greatest_depth())
        })
    }

    fn resumable(&self) -> Option<&dyn Resumable> {
        Some(self)
    }
}
