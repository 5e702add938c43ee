//! A stable sort that is compiled only once.
//!
//! The standard one is compiled anew for each type and each closure, and some dozens of those were a tenth of the build. This one has it sort
//! the items' places, through a call. That is some times slower, so a sort that a job spends its time in should be the standard one.

use std::cmp::Ordering;
use std::vec::IntoIter;

/// The distinct ones, in rising order.
#[inline(never)]
pub fn distinct(numbers: &[u32]) -> Vec<u32> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

pub trait PutInOrder<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|x, y| key(x).cmp(&key(y)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> PutInOrder<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (place, other) in
            swaps(self.len(), &mut |x, y| compare(&self[x], &self[y])).into_iter().enumerate()
        {
            self.swap(place, other);
        }
    }
}

pub trait Ordered: Iterator + Sized {
    fn ordered_by(
        self,
        compare: impl FnMut(&Self::Item, &Self::Item) -> Ordering,
    ) -> IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.order_by(compare);
        items.into_iter()
    }

    fn ordered_by_key<K: Ord>(self, mut key: impl FnMut(&Self::Item) -> K) -> IntoIter<Self::Item> {
        self.ordered_by(|x, y| key(x).cmp(&key(y)))
    }

    /// For a key that takes long to make.
    fn ordered_by_cached_key<K: Ord>(
        self,
        mut key: impl FnMut(&Self::Item) -> K,
    ) -> impl Iterator<Item = Self::Item> {
        let keyed = self.map(move |item| (key(&item), item));
        keyed.ordered_by(|(x, _), (y, _)| x.cmp(y)).map(|(_, item)| item)
    }

    fn ordered(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }
}

impl<I: Iterator> Ordered for I {}

/// For each place in turn, the one whose item it is to be swapped with. There are none if the items are in order.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut wanted = Vec::from_iter(0..length);
    wanted.sort_by(|&x, &y| compare(x, y));

    // The items are known by their first places.
    let mut place_of = Vec::from_iter(0..length);
    let mut item_at = place_of.clone();
    for (place, wanted) in wanted.iter_mut().enumerate() {
        *wanted = place_of[*wanted];
        item_at.swap(place, *wanted);
        place_of[item_at[*wanted]] = *wanted;
    }
    wanted
}
