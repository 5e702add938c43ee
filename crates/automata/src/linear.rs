//! Linear terms, in the numbers on some tracks.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::Zero;

use crate::Track;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// None is 0.
    pub(crate) coefficients: BTreeMap<Track, BigInt>,
    pub(crate) constant: BigInt,
}

impl Linear {
    pub fn track(track: Track) -> Self {
        Self { coefficients: [(track, BigInt::ONE)].into(), constant: BigInt::ZERO }
    }

    pub fn number(number: impl Into<BigInt>) -> Self {
        Self { coefficients: BTreeMap::new(), constant: number.into() }
    }

    pub fn as_number(&self) -> Option<&BigInt> {
        self.coefficients.is_empty().then_some(&self.constant)
    }

    pub fn as_track(&self) -> Option<Track> {
        self.coefficients.keys().next().copied().filter(|&track| *self == Self::track(track))
    }

    /// Its greatest value, given the greatest number on each track that has one.
    pub fn greatest(&self, bound: impl Fn(Track) -> Option<BigInt>) -> Option<BigInt> {
        let rising = self.coefficients.iter().filter(|(_, times)| **times > BigInt::ZERO);
        let terms = rising.map(|(&track, times)| Some(bound(track)? * times));
        Some(terms.sum::<Option<BigInt>>()? + &self.constant)
    }

    pub(crate) fn replaced(&self, track: Track, by: &Self) -> Self {
        let mut rest = self.clone();
        match rest.coefficients.remove(&track) {
            Some(times) => &rest + &(by * &times),
            None => rest,
        }
    }
}

impl Add for &Linear {
    type Output = Linear;

    fn add(self, other: Self) -> Linear {
        let mut coefficients = self.coefficients.clone();
        for (&track, times) in &other.coefficients {
            *coefficients.entry(track).or_default() += times;
        }
        coefficients.retain(|_, times| !times.is_zero());
        Linear { coefficients, constant: &self.constant + &other.constant }
    }
}

impl Mul<&BigInt> for &Linear {
    type Output = Linear;

    fn mul(self, factor: &BigInt) -> Linear {
        let terms = self.coefficients.iter().filter(|_| !factor.is_zero());
        let coefficients = terms.map(|(&track, times)| (track, times * factor)).collect();
        Linear { coefficients, constant: &self.constant * factor }
    }
}

impl Neg for &Linear {
    type Output = Linear;

    fn neg(self) -> Linear {
        self * &BigInt::from(-1)
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: Self) -> Linear {
        self + &-other
    }
}
