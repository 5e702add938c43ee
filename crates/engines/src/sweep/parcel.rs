//! How a sheet travels from [patch](super::patch) to patch. No release need read what another wrote.
//!
//! The minima stay in the order of the sheet, since to sort them takes a third as long as the sweep. Each is given as its distance below
//! the greatest, in a byte if all of them fit.

use std::io;

use grundy_base::checkpoint::{Reader, Writer, malformed};

use super::SIDE;
use super::edge::SheetFormat;
use super::layout::{Lanes, claim_of};
use super::sheet::{CLAIM_LANES, Sheet, Side, SpareSheets};

/// The claims of a sheet.
const HALVES: usize = 2 * SIDE * CLAIM_LANES;

pub struct Parcel<'a> {
    pub side: &'a Side,
    /// That of the machine that wrote it, if its vectors are of another width.
    pub foreign: Option<Side>,
}

impl SheetFormat for Parcel<'_> {
    fn write(&self, writer: &mut Writer, sheet: &[Lanes], greatest: u16) {
        let lowest = claim_of(greatest) * 0x1_0001;
        let mut distances = [[0; SIDE]; CLAIM_LANES];
        for (distances, claims) in distances.iter_mut().zip(sheet) {
            *distances = claims.0.map(|pair| pair - lowest);
        }
        let pairs = distances.as_flattened();
        let is_narrow = pairs.iter().fold(0, |all, pair| all | pair) & 0xff00_ff00 == 0;
        let [low, high] = greatest.to_le_bytes();
        writer.bytes(&[low, high, is_narrow.into()]);
        if is_narrow {
            let (first, second) = pairs.split_at(pairs.len() / 2);
            let words: [_; HALVES / 4] = std::array::from_fn(|place| {
                (first[place] | second[place] << u8::BITS).to_le_bytes()
            });
            writer.bytes(words.as_flattened());
        } else {
            let words: [_; HALVES / 2] = std::array::from_fn(|place| pairs[place].to_le_bytes());
            writer.bytes(words.as_flattened());
        }
    }

    fn read(&self, reader: &mut Reader) -> io::Result<(Sheet, u16)> {
        let mut head = [0; 3];
        reader.0.read_exact(&mut head)?;
        let greatest = u16::from_le_bytes([head[0], head[1]]);
        let is_narrow = bool::try_from(head[2]).map_err(|_| malformed())?;
        let mut words = [[[0; size_of::<u32>()]; SIDE]; CLAIM_LANES];
        let count = if is_narrow { CLAIM_LANES / 2 } else { CLAIM_LANES };
        reader.0.read_exact(words[..count].as_flattened_mut().as_flattened_mut())?;
        let lowest = claim_of(greatest) * 0x1_0001;
        let mask = if is_narrow { 0x00ff_00ff } else { u32::MAX };
        let claims = |place: usize| {
            let shift = (place / count) as u32 * u8::BITS;
            let pair = |word| (u32::from_le_bytes(word) >> shift & mask).wrapping_add(lowest);
            Lanes(words[place % count].map(pair))
        };
        let sheet: Sheet = (0..CLAIM_LANES).map(claims).collect();
        let own = self
            .foreign
            .as_ref()
            .map(|foreign| self.side.mirror_of(foreign, &sheet, &mut SpareSheets::default()));
        Ok((own.unwrap_or(sheet), greatest))
    }
}
