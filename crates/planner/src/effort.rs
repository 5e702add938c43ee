//! When to compute a table around many single positions, instead of each by itself.
//!
//! If the coming positions are known, the table is made as soon as it promises to be quicker than they are. If not, each is computed
//! by itself until they have taken a good part of what a table around them all would, and then that is made. The whole then takes at
//! most a few times as long as the better of the two ways.

use std::collections::BTreeSet;
use std::ops::Range;

use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use num_bigint::BigUint;

use crate::tuning::passes;
use crate::{Leaf, PerHeap, Region, Tabulation};

/// Where nothing is foreseen, a table is not thought of for fewer positions, and reaches past them by one part in this many.
const FEWEST_POSITIONS: f64 = 4.0;
const SHARE_BEYOND: u64 = 8;
/// It is then made when it takes this many times as long as the positions so far. Once there are a few, there tend to be many.
const EAGERNESS: f64 = 3.0;
/// To plan takes time too, so a table is next thought of when the positions have taken this many times as long.
const GROWTH_BETWEEN_LOOKS: f64 = 1.125;

/// Some positions of one game.
#[derive(Clone, Default)]
struct Positions {
    hull: Option<Region>,
    count: f64,
    /// The cells of the box below each, summed. An engine's time mostly goes with those.
    volume: f64,
}

impl Positions {
    fn add(&mut self, region: &Region) {
        self.hull =
            Some(self.hull.as_ref().map_or_else(|| region.clone(), |hull| hull.hull(region)));
        self.count += 1.0;
        self.volume += volume_below(region);
    }
}

fn volume_below(region: &Region) -> f64 {
    region.0.iter().map(|range| range.end as f64).product()
}

/// Only those of this many games are kept, the latest last.
const MOST_KEPT: usize = 64;

#[derive(Default)]
pub struct Efforts(Vec<Effort>);

impl Efforts {
    pub fn of(&mut self, shape: &Shape, quantity: &Quantity) -> &mut Effort {
        let place = self
            .0
            .iter()
            .rposition(|effort| effort.quantity == *quantity && effort.shape == *shape);
        if let Some(place) = place {
            return &mut self.0[place];
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
        self.0.push_mut(Effort {
            shape: shape.clone(),
            quantity: quantity.clone(),
            past: Positions::default(),
            coming: Positions::default(),
            coming_sizes: BTreeSet::new(),
            seconds: 0.0,
            seconds_at_next_look: 0.0,
        })
    }

    pub fn expect_nothing(&mut self) {
        self.0.iter_mut().for_each(Effort::expect_nothing);
    }
}

/// What has gone into single positions of one quantity of one game, and what is still to come.
pub struct Effort {
    shape: Shape,
    quantity: Quantity,
    past: Positions,
    coming: Positions,
    /// Only for a game of one heap.
    pub coming_sizes: BTreeSet<BigUint>,
    /// Since the last table.
    seconds: f64,
    seconds_at_next_look: f64,
}

impl Effort {
    pub fn expect(&mut self, leaf: &Leaf) {
        if let Ok(region) = leaf.region() {
            self.coming.add(&region);
        }
        if let [size] = &leaf.sizes[..] {
            self.coming_sizes.insert(size.clone());
        }
    }

    fn expect_nothing(&mut self) {
        self.coming = Positions::default();
        self.coming_sizes.clear();
    }

    /// The tables to think of, the best first, when these positions are next and would take so long alone. Each comes with
    /// the most seconds that it is worth.
    pub fn tables(&mut self, region: &Region, seconds_alone: f64) -> Vec<(Tabulation, f64)> {
        self.past.add(region);
        self.coming.count -= 1.0;
        self.coming.volume -= volume_below(region);
        let seconds = self.seconds + seconds_alone;
        // The first positions may be small ones, whose time is all overhead, or large ones. The lesser forecast allows for both.
        let times_as_much = (self.coming.count / self.past.count)
            .min(self.coming.volume / self.past.volume)
            .max(0.0);
        let seconds_to_come = seconds_alone + seconds * times_as_much;
        if seconds < self.seconds_at_next_look
            || seconds.max(seconds_to_come) < passes::SECONDS_BEFORE_A_TABLE
        {
            return Vec::new();
        }
        self.seconds_at_next_look = seconds * GROWTH_BETWEEN_LOOKS;
        let foreseen = self.coming.hull.as_ref().filter(|_| self.coming.count > 0.0);
        let foreseen = foreseen.and_then(|hull| self.table(hull.hull(region).0, seconds_to_come));
        let so_far = self.past.hull.as_ref().filter(|_| self.past.count >= FEWEST_POSITIONS);
        let guessed = so_far.and_then(|hull| self.table(widened(hull), EAGERNESS * seconds));
        foreseen.into_iter().chain(guessed).collect()
    }

    fn table(&self, mut ranges: PerHeap<Range<u64>>, seconds: f64) -> Option<(Tabulation, f64)> {
        for (heap, graph) in self.shape.graphs() {
            ranges[heap] = 0..graph.vertex_count();
        }
        let region = Region::checked(ranges)?;
        Some((
            Tabulation { shape: self.shape.clone(), region, quantity: self.quantity.clone() },
            seconds,
        ))
    }

    pub fn note_position(&mut self, seconds: f64) {
        self.seconds += seconds;
    }

    pub fn note_table(&mut self) {
        self.seconds = 0.0;
        self.seconds_at_next_look = 0.0;
        self.expect_nothing();
    }

    pub fn give_up_tables(&mut self) {
        self.seconds_at_next_look = f64::INFINITY;
    }
}

fn widened(region: &Region) -> PerHeap<Range<u64>> {
    let beyond = |range: &Range<u64>| {
        let more = (range.end - range.start) / SHARE_BEYOND;
        range.start.saturating_sub(more)..range.end + more
    };
    region.0.iter().map(beyond).collect()
}
