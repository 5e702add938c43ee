//! What is known of each position, for all threads. It grows while the memory allows, and then forgets what was cheapest to find.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;
use hashbrown::DefaultHashBuilder;

use super::buckets::Bucket;
use super::known::Known;
use super::tuning;

/// A position is in the bucket of its hash, or in one of the next few if that is full.
const PROBES: usize = 4;
/// 2^64 over the golden ratio, whose multiples lie evenly.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

pub struct Table<'a, P, K> {
    buckets: Vec<K>,
    hasher: DefaultHashBuilder,
    /// Threads add to it now and then.
    pub recorded: AtomicUsize,
    /// What a position owns at most.
    bytes_per_key: usize,
    /// It is as large as it can be.
    is_final: bool,
    charge: Charge<'a>,
    position: PhantomData<P>,
}

impl<'a, P: Hash, K: Bucket<P>> Table<'a, P, K> {
    pub fn new(budget: &'a Budget, bytes_per_key: usize) -> Result<Self> {
        let mut table = Self {
            buckets: Vec::new(),
            hasher: DefaultHashBuilder::default(),
            recorded: AtomicUsize::new(0),
            bytes_per_key,
            is_final: false,
            charge: budget.charge(),
            position: PhantomData,
        };
        table.resize(PROBES).map(|()| table)
    }

    #[inline(always)]
    pub fn hash(&self, position: &P) -> u64 {
        // With some of its random seeds the hasher crowds small positions into few buckets, where they would evict each other.
        let hash = self.hasher.hash_one(position);
        (hash ^ hash >> 32).wrapping_mul(SCATTER)
    }

    #[inline(always)]
    fn probes(&self, hash: u64) -> &[K] {
        let starts = self.buckets.len() - PROBES + 1;
        let first = ((u128::from(hash) * starts as u128) >> u64::BITS) as usize;
        &self.buckets[first..first + PROBES]
    }

    /// Brings some buckets from memory together, which takes little longer than one does.
    #[inline(always)]
    pub fn fetch(&self, hashes: &[u64]) {
        let mut read = 0;
        for &hash in hashes {
            read ^= self.probes(hash)[0].any_word();
        }
        std::hint::black_box(read);
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, position: &P) -> Known {
        for bucket in self.probes(hash) {
            if let Some(known) = bucket.find(position) {
                return known;
            }
        }
        Known::NOTHING
    }

    /// Says whether the position is new to it.
    pub fn record(&self, hash: u64, position: &P, known: Known) -> bool {
        let probes = self.probes(hash);
        let is_new = probes.iter().find_map(|bucket| bucket.record(position, known, false));
        is_new.or_else(|| probes[hash as usize % PROBES].record(position, known, true))
            == Some(true)
    }

    pub fn entries(&self) -> impl Iterator<Item = (P, Known)> {
        self.buckets.iter().flat_map(Bucket::entries)
    }

    pub fn slots(&self) -> usize {
        self.buckets.len() * K::SLOTS
    }

    pub fn bytes(&self) -> usize {
        self.buckets.len() * self.bytes_per_bucket()
    }

    fn bytes_per_bucket(&self) -> usize {
        size_of::<K>() + K::SLOTS * self.bytes_per_key
    }

    pub fn should_grow(&self) -> bool {
        !self.is_final
            && self.recorded.load(Ordering::Relaxed) as f64 > tuning::LOAD * self.slots() as f64
    }

    /// The old table is there while the new one is filled. So the last step is taken early, while the old one is still small.
    pub fn grow(&mut self) -> Result<()> {
        let room = self.charge.budget().room() as f64;
        let share = (room * tuning::SHARE_OF_MEMORY - tuning::BYTES_FOR_LISTS)
            .max(room * tuning::LEAST_SHARE_OF_MEMORY);
        let buckets = share as usize / self.bytes_per_bucket();
        let wanted = (tuning::GROWTH * self.buckets.len()).max(tuning::FIRST_BUCKETS);
        if wanted * tuning::GROWTH <= buckets {
            return self.resize(wanted);
        }
        self.is_final = true;
        if buckets > self.buckets.len() { self.resize(buckets) } else { Ok(()) }
    }

    /// Makes room for positions that own so much. If they are far larger than before, it starts anew.
    pub fn admit_keys_of(&mut self, bytes: usize) -> Result<()> {
        if bytes <= self.bytes_per_key {
            return Ok(());
        }
        self.bytes_per_key = bytes;
        let budget = self.charge.budget();
        if budget.fits(budget.used() as f64 + self.bytes() as f64) {
            return self.charge.set(self.bytes());
        }
        self.buckets.clear();
        self.is_final = false;
        self.charge.set(0)?;
        self.resize(PROBES)
    }

    fn resize(&mut self, count: usize) -> Result<()> {
        let watch = &self.charge.budget().watch;
        self.charge.add(count * self.bytes_per_bucket())?;
        let mut buckets = Vec::with_capacity(count);
        for number in 0..count {
            watch.poll_at(number as u64)?;
            buckets.push(K::default());
        }
        let mut recorded = 0;
        for (number, bucket) in
            std::mem::replace(&mut self.buckets, buckets).into_iter().enumerate()
        {
            watch.poll_at(number as u64)?;
            for (position, known) in bucket.entries() {
                recorded += usize::from(self.record(self.hash(&position), &position, known));
            }
        }
        self.recorded = recorded.into();
        self.charge.set(self.bytes())
    }
}
