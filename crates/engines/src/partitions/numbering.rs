//! Numbers the sets of pieces that are within a weight, in the order of a dictionary.
//!
//! A set is written with its greatest piece first. The sets before it are those that stop early, and those that
//! agree with it up to some place and have a smaller piece there. So each piece adds a term to its number: how many
//! sets have only smaller pieces, and fit the *room* that the pieces before it have left. A move puts smaller pieces
//! in the place of one, so every option has a lower number.

use grundy_base::order::Ordered;

use super::pieces::Pieces;

pub struct Numbering {
    /// For each size, and one past the last, and for each room: the sets of smaller pieces that fit it. They wrap
    /// unless the whole count fits 32 bits.
    terms: Vec<u32>,
    /// The room for all pieces.
    room: usize,
    count: f64,
}

impl Numbering {
    pub fn new(pieces: &Pieces) -> Self {
        let room = pieces.room;
        let mut counts = vec![1u128; room + 1];
        let mut terms = Vec::new();
        for weight in pieces.weights.iter().chain([&None]) {
            terms.extend(counts.iter().map(|&count| count as u32));
            if let &Some(weight) = weight {
                (weight..=room).for_each(|room| counts[room] += counts[room - weight]);
            }
        }
        Self { terms, room, count: counts[room] as f64 }
    }

    pub fn count(&self) -> f64 {
        self.count
    }

    #[inline(always)]
    fn terms_of(&self, size: usize) -> &[u32] {
        &self.terms[size * (self.room + 1)..][..self.room + 1]
    }

    /// The number of the set of pieces that have these sizes.
    pub fn of_set(&self, pieces: &Pieces, sizes: impl Iterator<Item = usize>) -> u32 {
        let mut number = 0;
        let mut room = self.room;
        for size in sizes.ordered().rev() {
            if let Some(weight) = pieces.weights[size] {
                number += self.terms_of(size)[room];
                room -= weight;
            }
        }
        number
    }

    /// Cuts the numbers into *runs* of about this length, whose sets differ only in their small pieces. It gives the
    /// greatest size that is small, and the first number of each run, in *levels*.
    ///
    /// The level of a run is the depth of its large pieces. A move in a small piece stays within the run, and any
    /// other leads to a lower level, so the runs of one level can be solved side by side.
    pub fn runs(&self, pieces: &Pieces, length: f64) -> (usize, Vec<Vec<u32>>) {
        let mut counts = vec![1.0; self.room + 1];
        let mut small = pieces.weights.len() - 1;
        while small > 0 {
            if let Some(weight) = pieces.weights[small] {
                (weight..=self.room).for_each(|room| counts[room] += counts[room - weight]);
            }
            if counts[self.room] * length > self.count {
                break;
            }
            small -= 1;
        }
        let mut levels = vec![Vec::new(); pieces.greatest_depth() + 1];
        let mut waiting = vec![(0, 0, pieces.weights.len() - 1, self.room)];
        while let Some((number, depth, greatest, room)) = waiting.pop() {
            levels[depth].push(number);
            for size in (small + 1..=greatest).rev() {
                if let Some(left) = pieces.weights[size].and_then(|weight| room.checked_sub(weight))
                {
                    waiting.push((
                        number + self.terms_of(size)[room],
                        depth + pieces.depths[size],
                        size,
                        left,
                    ));
                }
            }
        }
        (small, levels)
    }
}

/// One piece of a set.
#[derive(Clone, Copy)]
struct Piece {
    size: usize,
    /// What the pieces before it have left.
    room: usize,
}

/// Where a new piece of some size would stand in a set.
#[derive(Clone, Copy)]
struct Slot {
    weight: usize,
    /// Where the sums of the greater pieces start.
    sums: usize,
    /// Where its own terms start, from the room that those leave.
    terms: usize,
}

/// One set of pieces, with what makes its options quick to number.
///
/// A move changes the room of the pieces after it, all by the same amount up to the place of the next new piece.
/// So the terms of the first few pieces are kept summed, for each amount by which their room can grow.
pub struct Partition<'a> {
    numbering: &'a Numbering,
    kinds: &'a Pieces,
    pieces: Vec<Piece>,
    /// What all of them have left.
    room: usize,
    /// For each count of pieces and each amount. Only differences of these are used, so they may wrap.
    sums: Vec<u32>,
    /// For each size.
    slots: Vec<Slot>,
}

impl<'a> Partition<'a> {
    pub fn numbered(numbering: &'a Numbering, kinds: &'a Pieces, number: u32) -> Self {
        let room = numbering.room;
        let sums = vec![0; room + 1];
        // A piece without a weight is never put in.
        let slot = |weight: &Option<usize>| Slot { weight: weight.unwrap_or(0), sums: 0, terms: 0 };
        let slots = kinds.weights.iter().map(slot).collect();
        let mut partition = Self { numbering, kinds, pieces: Vec::new(), room, sums, slots };
        while partition.number() < number {
            let rest = number - partition.number();
            let is_next = |&size: &usize| {
                partition.fits(size) && numbering.terms_of(size)[partition.room] <= rest
            };
            partition
                .push((0..kinds.weights.len()).rfind(is_next).expect("some set has the number"));
        }
        partition
    }

    #[inline(always)]
    fn sum(&self, count: usize, gain: usize) -> u32 {
        self.sums[count * (self.numbering.room + 1) + gain]
    }

    pub fn number(&self) -> u32 {
        self.sum(self.pieces.len(), 0)
    }

    fn fits(&self, size: usize) -> bool {
        let is_in_order = self.pieces.last().is_none_or(|last| size <= last.size);
        is_in_order && self.kinds.weights[size].is_some_and(|weight| weight <= self.room)
    }

    #[inline(always)]
    fn weight(&self, size: usize) -> usize {
        self.kinds.weights[size].expect("only a piece that has a move is kept")
    }

    fn push(&mut self, size: usize) {
        let stride = self.numbering.room + 1;
        let last = self.pieces.len() * stride;
        self.sums.resize(self.sums.len().max(last + 2 * stride), 0);
        let (before, after) = self.sums[last..].split_at_mut(stride);
        // Its room cannot grow past the whole.
        let terms = &self.numbering.terms_of(size)[self.room..];
        for ((after, before), term) in after.iter_mut().zip(before).zip(terms) {
            *after = before.wrapping_add(*term);
        }
        self.pieces.push(Piece { size, room: self.room });
        self.room -= self.weight(size);
    }

    /// Goes on to the next number, unless that takes a piece that is not `small`.
    pub fn advance(&mut self, small: usize) -> bool {
        let mut least = 0;
        loop {
            if let Some(size) = (least..=small).find(|&size| self.fits(size)) {
                self.push(size);
                return true;
            }
            let Some(last) = self.pieces.pop_if(|last| last.size <= small) else { return false };
            self.room = last.room;
            least = last.size + 1;
        }
    }

    /// Their numbers.
    pub fn list_options(&mut self, options: &mut Vec<u32>) {
        options.clear();
        self.find_slots();
        let stride = self.numbering.room + 1;
        let sums = &self.sums[..];
        let terms = &self.numbering.terms[..];
        let slots = &self.slots[..];
        let of_all = &sums[self.pieces.len() * stride..];
        for (moved, piece) in self.pieces.iter().enumerate() {
            // Of equal pieces, it is the last that moves.
            if self.pieces.get(moved + 1).is_some_and(|next| next.size == piece.size) {
                continue;
            }
            let weight = self.weight(piece.size);
            let start = self.sum(moved, 0).wrapping_sub(self.sum(moved + 1, weight));
            for left in &self.kinds.moves[piece.size] {
                let mut number = start;
                let mut gain = weight;
                for &size in left {
                    // The pieces before it have the room that was gained so far, and those after it have less.
                    let slot = slots[usize::from(size)];
                    let before = sums[slot.sums + gain].wrapping_add(terms[slot.terms + gain]);
                    gain -= slot.weight;
                    number = number.wrapping_add(before).wrapping_sub(sums[slot.sums + gain]);
                }
                options.push(number.wrapping_add(of_all[gain]));
            }
        }
    }

    /// For each size below the greatest piece.
    fn find_slots(&mut self) {
        let stride = self.numbering.room + 1;
        let mut end = self.pieces.first().map_or(0, |greatest| greatest.size);
        let past_last = Piece { size: 0, room: self.room };
        for (place, piece) in self.pieces.iter().chain([&past_last]).enumerate() {
            for (size, slot) in (piece.size..).zip(&mut self.slots[piece.size..end]) {
                slot.sums = place * stride;
                slot.terms = size * stride + piece.room;
            }
            end = piece.size;
        }
    }
}
