//! The views of one machine vector that the kernels need.

use fearless_simd::prelude::*;

/// The most columns that a lane owns, with 128-bit vectors.
pub const MOST_COLUMNS: usize = 8;

/// Vectors of one size. The program uses [`Native`], and the tests try every size on whatever processor they have.
pub trait Width<S: Simd> {
    type Raw: SimdBase<S, Element = u8, ByteVector = Self::Raw>;
    type Bytes: SimdInt<S, Element = i8, ByteVector = Self::Raw>;
    type Halves: SimdInt<S, Element = u16, ByteVector = Self::Raw>;
    type Words: SimdInt<S, Element = u32, ByteVector = Self::Raw>;
    type Signed: SimdInt<S, Element = i32, ByteVector = Self::Raw>;
    type Floats: SimdFloat<S, ByteVector = Self::Raw> + SimdCvtFloat<Self::Signed>;

    const LANES: usize = Self::Words::LEN;
    /// Those that each lane owns.
    const COLUMNS: usize = super::SIDE / Self::LANES;

    /// The place of each lane's one bit, counted from `first`. A float shows it as its exponent.
    #[inline(always)]
    fn place_of_bit(bit: Self::Words, first: u32) -> Self::Words {
        const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
        const EXPONENT_BIAS: u32 = f32::MAX_EXP as u32 - 1;
        let float: Self::Floats = bit.bitcast::<Self::Signed>().to_float();
        // The top bit is converted as a negative number, so the sign is shifted out first.
        let exponent = float.bitcast::<Self::Words>() << 1 >> (MANTISSA_BITS + 1);
        exponent + first.wrapping_sub(EXPONENT_BIAS)
    }

    /// The place of each lane's highest bit. No lane may be 0.
    #[inline(always)]
    fn place_of_top_bit(bits: Self::Words) -> Self::Words {
        // Without the bit below the highest, a number cannot be rounded up to the next power of two.
        let place = Self::place_of_bit(bits & !(bits >> 1), 0);
        let has_sign = bits.bitcast::<Self::Signed>().simd_lt(0);
        let last = Self::Signed::splat(bits.token(), u32::BITS as i32 - 1);
        has_sign.select(last, place.bitcast()).bitcast()
    }
}

/// The vectors that the processor has.
pub struct Native;

impl<S: Simd> Width<S> for Native {
    type Raw = S::u8s;
    type Bytes = S::i8s;
    type Halves = S::u16s;
    type Words = S::u32s;
    type Signed = S::i32s;
    type Floats = S::f32s;
}

/// How many lanes one of the processor's vectors has.
pub fn lanes<S: Simd>(_: S) -> usize {
    <Native as Width<S>>::LANES
}
