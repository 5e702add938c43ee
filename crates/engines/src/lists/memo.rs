//! A *place* for each list that has been met, which holds its entry and gives the list back.
//!
//! Lists that differ only in the low bits of their last item share a *block* of places. Their options mostly do too, so a search finds those
//! in the processor's cache. The rest of a list is its block's *stem*.

use std::hash::BuildHasher;
use std::ops::Range;

use fearless_simd::Level;
use grundy_base::budget::{Budget, Held};
use grundy_base::error::Result;
use grundy_base::vectors::vectorised;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

/// No entry is as large as these two.
pub const UNSEEN: u32 = u32::MAX;
pub const ON_PATH: u32 = UNSEEN - 1;

const BLOCK_BITS: u32 = 4;
const BLOCK: usize = 1 << BLOCK_BITS;
/// With the room in which the tables grow.
const BYTES_PER_BLOCK: usize = 256;
/// Of each word of a packed stem. The first has the length above these.
const BITS_OF_ITEMS: u32 = 56;

pub struct Memo {
    level: Level,
    pub entries: Vec<u32>,
    stems: Vec<Stem>,
    /// The first place of each block. Most stems fit two words, and are then found with one look at the memory.
    packed: HashMap<[u64; 2], usize>,
    /// The others, by their hashes.
    spelt: HashTable<(u64, usize)>,
    hasher: DefaultHashBuilder,
    bytes: Vec<u8>,
    held: Held,
}

pub enum Sought {
    At(usize),
    /// A packed stem, and a place within its block.
    Within([u64; 2], usize),
}

enum Stem {
    /// Each word has half of the items, which share its bits equally.
    Packed([u64; 2]),
    /// Among the bytes: how many of them an item takes, and then the items.
    Spelt(Range<usize>),
}

/// Of each item in a packed stem of this length. It is 0 if they are too many.
#[inline(always)]
fn width(length: usize) -> u32 {
    const WIDTHS: [u8; 64] = {
        let mut widths = [0; 64];
        let mut length = 1;
        while length < widths.len() {
            widths[length] = (BITS_OF_ITEMS as usize / length.div_ceil(2)) as u8;
            length += 1;
        }
        widths
    };
    WIDTHS.get(length).map_or(0, |&width| width.into())
}

#[inline(always)]
fn packed(list: &[u64]) -> Option<[u64; 2]> {
    let width = width(list.len());
    let (last, earlier) = list.split_last().filter(|_| width > 0)?;
    let mut all = last >> BLOCK_BITS;
    // The words take the items by turns, from the last one on.
    let mut words = [0, all];
    for &item in earlier.iter().rev() {
        words = [words[1], words[0] << width | item];
        all |= item;
    }
    (all >> width == 0).then_some([words[0] | (list.len() as u64) << BITS_OF_ITEMS, words[1]])
}

fn unpack([first, second]: [u64; 2], list: &mut Vec<u64>) {
    let length = (first >> BITS_OF_ITEMS) as usize;
    let width = width(length);
    let mut words = [first % (1 << BITS_OF_ITEMS), second];
    list.extend((0..length).map(|_| {
        let item = words[1] % (1 << width);
        words = [words[1] >> width, words[0]];
        item
    }));
}

#[inline(always)]
fn spell<const SIZE: usize>(list: &[u64], bytes: &mut Vec<u8>) {
    let low_bytes =
        |item: u64| *item.to_le_bytes().first_chunk::<SIZE>().expect("a word has as many");
    bytes.push(SIZE as u8);
    let start = bytes.len();
    bytes.resize(start + SIZE * list.len(), 0);
    let items = bytes[start..].as_chunks_mut().0;
    items.iter_mut().zip(list).for_each(|(bytes, &item)| *bytes = low_bytes(item));
    items
        .last_mut()
        .into_iter()
        .for_each(|last| *last = low_bytes(list[list.len() - 1] >> BLOCK_BITS));
}

impl Memo {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            entries: Vec::new(),
            stems: Vec::new(),
            packed: HashMap::new(),
            spelt: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            bytes: Vec::new(),
            held: Held::default(),
        }
    }

    /// It makes one if there is none.
    pub fn place(&mut self, budget: &Budget, list: &[u64]) -> Result<usize> {
        let sought = self.seek(budget, list)?;
        self.find(budget, sought)
    }

    /// The first half of [`place`](Self::place).
    #[inline(always)]
    pub fn seek(&mut self, budget: &Budget, list: &[u64]) -> Result<Sought> {
        let within = list.last().map_or(0, |&last| last as usize % BLOCK);
        Ok(match packed(list) {
            Some(stem) => Sought::Within(stem, within),
            None => Sought::At(self.spelt_block(budget, list)? + within),
        })
    }

    /// The second half. It often misses the cache, and many calls in a row can wait for memory at once.
    #[inline(always)]
    pub fn find(&mut self, budget: &Budget, sought: Sought) -> Result<usize> {
        Ok(match sought {
            Sought::At(place) => place,
            Sought::Within(stem, within) if let Some(block) = self.packed.get(&stem) => {
                block + within
            }
            Sought::Within(stem, within) => self.add_block(budget, Stem::Packed(stem))? + within,
        })
    }

    pub fn read(&self, place: usize, list: &mut Vec<u64>) {
        list.clear();
        match &self.stems[place / BLOCK] {
            Stem::Packed(words) => unpack(*words, list),
            Stem::Spelt(bytes) => match &self.bytes[bytes.clone()] {
                [2, items @ ..] => list.extend(
                    items.as_chunks().0.iter().map(|&item| u64::from(u16::from_le_bytes(item))),
                ),
                bytes => {
                    list.extend(bytes[1..].as_chunks().0.iter().copied().map(u64::from_le_bytes))
                }
            },
        }
        list.last_mut()
            .into_iter()
            .for_each(|last| *last = *last << BLOCK_BITS | (place % BLOCK) as u64);
    }

    #[cold]
    fn add_block(&mut self, budget: &Budget, stem: Stem) -> Result<usize> {
        let block = self.entries.len();
        let mut bytes = BYTES_PER_BLOCK;
        match &stem {
            Stem::Packed(words) => self.packed.extend([(*words, block)]),
            Stem::Spelt(spelling) => bytes += 2 * spelling.len(),
        }
        self.entries.resize(block + BLOCK, UNSEEN);
        self.stems.push(stem);
        self.held.add(budget, bytes).map(|()| block)
    }

    fn spelt_block(&mut self, budget: &Budget, list: &[u64]) -> Result<usize> {
        let start = self.bytes.len();
        // The low bits of the last item cannot change this choice.
        vectorised(
            self.level,
            #[inline(always)]
            || match list.iter().fold(0, |bits, item| bits | item) <= u16::MAX.into() {
                true => spell::<2>(list, &mut self.bytes),
                false => spell::<8>(list, &mut self.bytes),
            },
        );
        let stem = &self.bytes[start..];
        let hash = self.hasher.hash_one(stem);
        let is_it = |&(_, block): &(u64, usize)| matches!(&self.stems[block / BLOCK], Stem::Spelt(bytes) if self.bytes[bytes.clone()] == *stem);
        if let Some(&(_, block)) = self.spelt.find(hash, is_it) {
            self.bytes.truncate(start);
            return Ok(block);
        }
        self.spelt.insert_unique(hash, (hash, self.entries.len()), |&(hash, _)| hash);
        self.add_block(budget, Stem::Spelt(start..self.bytes.len()))
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn each_place_gives_its_list_back() {
        let budget = Budget::new(None);
        let mut memo = Memo::new(Level::new());
        let mut read = Vec::new();
        for (length, bits, lowered) in iproduct!(0..70, 0..62, [0, 1, 17]) {
            let list = Vec::from_iter(
                (0..length).map(|place| (1u64 << bits).saturating_sub(lowered * (place % 3))),
            );
            let place = memo.place(&budget, &list).unwrap();
            memo.read(place, &mut read);
            assert_eq!((&read, memo.place(&budget, &list).unwrap()), (&list, place));
        }
    }
}
