//! A number for each list that has been met.

use grundy_base::budget::{Budget, Held};
use grundy_base::error::Result;
use hashbrown::HashMap;

/// The last byte of a packed list is its length.
const BITS_OF_ITEMS: usize = 120;
/// Of an entry, with the room in which its table grows.
const BYTES_PER_LIST: usize = 96;

#[derive(Default)]
pub struct Memo {
    /// Most lists fit two words, and are then found with one look at the memory.
    packed: HashMap<[u64; 2], u32>,
    others: HashMap<Box<[u64]>, u32>,
    held: Held,
}

/// The items share the bits equally.
#[inline(always)]
fn packed(list: &[u64]) -> Option<[u64; 2]> {
    const WIDTHS: [u8; BITS_OF_ITEMS + 1] = {
        let mut widths = [u64::BITS as u8 - 1; BITS_OF_ITEMS + 1];
        let mut length = 2;
        while length <= BITS_OF_ITEMS {
            widths[length] = (BITS_OF_ITEMS / length) as u8;
            length += 1;
        }
        widths
    };
    let width = u32::from(*WIDTHS.get(list.len())?) % u64::BITS;
    let (bits, all) = list
        .iter()
        .fold((0, 0), |(bits, all), &item| (bits << width | u128::from(item), all | item));
    (all >> width == 0).then_some([
        bits as u64,
        (bits >> u64::BITS) as u64 | (list.len() as u64) << (BITS_OF_ITEMS - 64),
    ])
}

impl Memo {
    #[inline(always)]
    pub fn get(&self, list: &[u64]) -> Option<u32> {
        packed(list).map_or_else(|| self.others.get(list), |key| self.packed.get(&key)).copied()
    }

    pub fn set(&mut self, budget: &Budget, list: &[u64], number: u32) -> Result<()> {
        let (before, bytes) = match packed(list) {
            Some(key) => (self.packed.insert(key, number), 0),
            None => (self.others.insert(list.into(), number), size_of_val(list)),
        };
        before.map_or_else(|| self.held.add(budget, BYTES_PER_LIST + bytes), |_| Ok(()))
    }
}
