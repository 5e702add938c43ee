//! Vector instructions, chosen at run time.

use fearless_simd::Level;

/// A set of vector instructions. Every level gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Vectors {
    /// What every processor of the architecture has: SSE2 on x86-64, NEON on 64-bit Arm.
    Portable,
    /// AVX2.
    Avx2,
    /// AVX-512, as on Intel's Ice Lake, AMD's Zen 4, and later.
    Avx512,
}

impl Vectors {
    #[doc(hidden)]
    pub const NAMED: [(&str, Self); 3] =
        [("portable", Self::Portable), ("avx2", Self::Avx2), ("avx512", Self::Avx512)];

    /// The levels that this processor has, the fastest last.
    pub fn available() -> Vec<Self> {
        Self::NAMED
            .into_iter()
            .map(|(_, vectors)| vectors)
            .filter(|vectors| vectors.level().is_some())
            .collect()
    }

    #[doc(hidden)]
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Portable => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            _ => None,
        }
    }
}

/// As the `dispatch!` of `fearless_simd`, but only for the levels of [`Vectors`]. Each further level would be one more copy of every
/// loop to compile, and one that no test runs.
#[cfg(target_arch = "x86_64")]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        if let Some(token) = level.as_avx512() {
            $crate::dispatch!(@with token, $simd => $work)
        } else if let Some(token) = level.as_avx2() {
            $crate::dispatch!(@with token, $simd => $work)
        } else {
            let token = level.as_sse2().expect("every such processor has SSE2");
            $crate::dispatch!(@with token, $simd => $work)
        }
    }};
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}

#[cfg(not(target_arch = "x86_64"))]
#[macro_export]
macro_rules! dispatch {
    ($($all:tt)*) => { fearless_simd::dispatch!($($all)*) };
}

/// Compiles the plain loops of `work` once for each level, and runs them at `level`.
/// It reaches only code that is inlined into `work`, so mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(level: Level, work: impl FnOnce() -> R) -> R {
    dispatch!(level, _ => work())
}

/// The same for work that gains only from the newer instructions on single words, such as a count of bits. AVX2 has all of those, so
/// that no copy is compiled for AVX-512.
#[inline(always)]
pub fn with_word_instructions<R>(level: Level, work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    return match level.as_avx2() {
        Some(token) => fearless_simd::Simd::vectorize(token, work),
        None => work(),
    };
    #[cfg(not(target_arch = "x86_64"))]
    vectorised(level, work)
}
