//! The two ways in which the [kernel](super::kernel) holds claims, and how a sheet is turned into them and back.

use std::hint::black_box;

use fearless_simd::prelude::*;

use super::kernel::MANY_LANES;
use super::layout::Lanes;
use super::sheet::{CLAIM_LANES, QUARTER, WORDS_PER_LINE};
use super::width::Width;

/// Where the last quarter's byte stands in a word.
const LAST_BYTE: u32 = u32::BITS - u8::BITS;

/// How the four claims of a lane are held.
pub trait Encoding<S: Simd, W: Width<S>>: Copy {
    /// The vector whose elements are claims.
    type Claims: SimdInt<S, ByteVector = W::Raw>;
    /// The words that they fill.
    const WORDS: usize;
    const ALLOWS_OTHERS: bool;
    /// A word of claims that never win.
    const IDLE: u32;

    /// Moves each claim on to the next quarter, and gives the first quarter the claims that are `entering`.
    fn passed_on(self, held: [W::Words; 2], entering: W::Words) -> [W::Words; 2];

    /// The claims of the last quarter.
    fn leaving(self, held: [W::Words; 2]) -> W::Words;

    /// One of its words, from the two that a sheet has for a line and a value of each quarter.
    fn encoded(self, of_sheet: [W::Words; 2], word: usize) -> W::Words;

    /// The reverse, which gives one of the sheet's words. It may give 0 for a claim that has not changed.
    fn decoded(self, held: [W::Words; 2], word: usize) -> W::Halves;
}

/// A byte for each claim, counted from a floor. It needs the claims of a tile to lie close, as they nearly always do.
///
/// A line's claim that is below every cell's throughout the band blocks none, so the least byte can stand for it. One at or above the highest
/// cell's blocks all, so that can.
#[derive(Clone, Copy)]
pub struct Narrow {
    pub floor: u32,
    /// The byte of the highest cell.
    top: u8,
    /// The floor's low byte, as the last of a word and with its sign flipped. The compiler must not see that, or it cancels the shifts around it.
    floor_of_last_byte: u32,
}

impl Narrow {
    /// No byte is lower, so to take 1 from it cannot wrap.
    const LEAST: u16 = 1;
    /// x86 compares only signed bytes in one instruction, so each has its top bit flipped.
    const SIGNS: u32 = 0x8080_8080;

    /// None unless a byte can hold the highest claim, and the lowest when it has taken the whole band.
    pub fn between(lowest: u32, highest: u32) -> Option<Self> {
        let floor = lowest - super::BAND as u32 - u32::from(Self::LEAST);
        let floor_of_last_byte = black_box((floor ^ Self::SIGNS) << LAST_BYTE);
        Some(Self { floor, floor_of_last_byte, top: (highest - floor).try_into().ok()? })
    }

    /// Each word, as a byte. An idle slot gets the least.
    #[inline(always)]
    pub fn of_cells<S: Simd, W: Width<S>>(self, claims: W::Words) -> W::Words {
        claims.max(self.floor + u32::from(Self::LEAST)) - self.floor
    }

    /// Each half of a word, as a byte.
    #[inline(always)]
    fn of_lines<S: Simd, W: Width<S>>(self, claims: W::Words) -> W::Words {
        let above_floor = claims.bitcast::<W::Halves>().saturating_sub(self.floor as u16);
        above_floor.min(u16::from(self.top)).max(Self::LEAST).bitcast()
    }
}

impl<S: Simd, W: Width<S>> Encoding<S, W> for Narrow {
    type Claims = W::Bytes;
    const WORDS: usize = 1;
    const ALLOWS_OTHERS: bool = false;
    const IDLE: u32 = Self::SIGNS + u32::from_ne_bytes([Self::LEAST as u8; 4]);

    #[inline(always)]
    fn passed_on(self, [held, unused]: [W::Words; 2], entering: W::Words) -> [W::Words; 2] {
        // The next step waits for this. The widest vectors can shift a byte in from the top of another word, in one instruction.
        let entering = if W::LANES >= MANY_LANES {
            let claims = entering.max(self.floor + u32::from(Self::LEAST));
            ((claims << LAST_BYTE) - self.floor_of_last_byte) >> LAST_BYTE
        } else {
            self.of_cells::<S, W>(entering) ^ Self::SIGNS >> LAST_BYTE
        };
        [held << u8::BITS | entering, unused]
    }

    #[inline(always)]
    fn leaving(self, [held, _]: [W::Words; 2]) -> W::Words {
        let signed = held.bitcast::<W::Signed>() >> LAST_BYTE;
        signed.bitcast::<W::Words>() + (self.floor + (Self::SIGNS >> LAST_BYTE))
    }

    #[inline(always)]
    fn encoded(self, [even, odd]: [W::Words; 2], _: usize) -> W::Words {
        (self.of_lines::<S, W>(even) | self.of_lines::<S, W>(odd) << u8::BITS) ^ Self::SIGNS
    }

    #[inline(always)]
    fn decoded(self, [held, _]: [W::Words; 2], word: usize) -> W::Halves {
        let pairs = (held ^ Self::SIGNS).bitcast::<W::Halves>();
        let bytes = if word == 0 { pairs & u16::from(u8::MAX) } else { pairs >> u8::BITS };
        bytes
            .simd_eq(Self::LEAST)
            .select(W::Halves::splat(held.token(), 0), bytes + self.floor as u16)
    }
}

/// Half a word for each claim, as a sheet has them.
#[derive(Clone, Copy)]
pub struct Wide;

impl<S: Simd, W: Width<S>> Encoding<S, W> for Wide {
    type Claims = W::Halves;
    const WORDS: usize = WORDS_PER_LINE;
    const ALLOWS_OTHERS: bool = true;
    const IDLE: u32 = 0;

    #[inline(always)]
    fn passed_on(self, [even, odd]: [W::Words; 2], entering: W::Words) -> [W::Words; 2] {
        [odd << u16::BITS | entering, even]
    }

    #[inline(always)]
    fn leaving(self, [_, odd]: [W::Words; 2]) -> W::Words {
        odd >> u16::BITS
    }

    #[inline(always)]
    fn encoded(self, of_sheet: [W::Words; 2], word: usize) -> W::Words {
        of_sheet[word]
    }

    #[inline(always)]
    fn decoded(self, held: [W::Words; 2], word: usize) -> W::Halves {
        held[word].bitcast()
    }
}

/// From the sheets of the rows and of the columns. `lines` gets a pair for each value of a quarter and each word of the encoding.
#[inline(always)]
pub fn encode<S: Simd, W: Width<S>, E: Encoding<S, W>>(
    simd: S,
    encoding: E,
    sheets: [&[Lanes]; 2],
    lines: &mut [[Lanes; 2]],
) {
    let [rows, columns] = sheets;
    let rows = rows[..CLAIM_LANES].as_chunks::<WORDS_PER_LINE>().0;
    let columns = columns[..CLAIM_LANES].as_chunks::<WORDS_PER_LINE>().0;
    for (place, lines) in lines[..QUARTER * E::WORDS].iter_mut().enumerate() {
        let value = place / E::WORDS;
        let word = place % E::WORDS;
        for (lines, pair) in lines.iter_mut().zip([&rows[value], &columns[value]]) {
            for vector in 0..W::COLUMNS {
                lines.write(vector, encoding.encoded(read_pair(simd, pair, vector), word));
            }
        }
    }
}

/// The reverse. It raises the claims of the sheets to those of the lines.
#[inline(always)]
pub fn decode<S: Simd, W: Width<S>, E: Encoding<S, W>>(
    simd: S,
    encoding: E,
    lines: &[[Lanes; 2]],
    sheets: [&mut [Lanes]; 2],
) {
    for (side, sheet) in sheets.into_iter().enumerate() {
        let pairs = sheet[..CLAIM_LANES].as_chunks_mut::<WORDS_PER_LINE>().0;
        for (pair, lines) in
            pairs.iter_mut().zip(lines[..QUARTER * E::WORDS].chunks_exact(E::WORDS))
        {
            for vector in 0..W::COLUMNS {
                let held = [
                    lines[0][side].read(simd, vector),
                    lines[E::WORDS - 1][side].read(simd, vector),
                ];
                for (word, claims) in pair.iter_mut().enumerate() {
                    raise::<S, W>(claims, vector, encoding.decoded(held, word));
                }
            }
        }
    }
}

#[inline(always)]
fn read_pair<S: Simd, V: SimdBase<S, Element = u32>>(
    simd: S,
    [even, odd]: &[Lanes; WORDS_PER_LINE],
    vector: usize,
) -> [V; WORDS_PER_LINE] {
    [even.read(simd, vector), odd.read(simd, vector)]
}

#[inline(always)]
fn raise<S: Simd, W: Width<S>>(claims: &mut Lanes, vector: usize, to: W::Halves) {
    let before = claims.read::<S, W::Words>(to.token(), vector).bitcast::<W::Halves>();
    claims.write(vector, before.max(to).bitcast::<W::Words>());
}
