//! The least position whose outcome a candidate gets wrong, given that it is right wherever its last heap is absent.
//!
//! That is the least that breaks one of the conditions in `verifier.rs`, whose words are used here. The verifier adds
//! heaps from the smallest up. This search starts at the last heap and adds ever smaller ones, and so only needs to know
//! beside which of *their* products a position is idle. Those soon become few.

use fixedbitset::{Block, FixedBitSet};
use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_base::order::PutInOrder;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::candidate::Candidate;
use super::effort::Effort;
use super::monoid::set_where;
use super::moves::Moves;

/// The search goes one call deeper for each heap of a position.
const MOST_HEAPS: usize = 1000;

/// Its heaps, the greatest first.
pub type Position = Vec<usize>;

pub fn least_failure(
    effort: &Effort,
    moves: &Moves,
    candidate: &Candidate,
) -> Result<Option<Position>> {
    let order = candidate.order();
    let mut partners = Partners::new(effort, candidate)?;
    let mut levels: Vec<Level> = Vec::new();
    let mut least_with_bad_move: Option<Position> = None;
    let mut is_option = FixedBitSet::with_capacity(order);
    for heap in 0..candidate.heaps() {
        effort.poll()?;
        is_option.clear();
        moves.for_each(heap, |pieces| is_option.insert(candidate.product(0, pieces)));
        if is_option.is_clear() {
            continue;
        }
        let mut wins = FixedBitSet::with_capacity(order);
        for option in is_option.ones() {
            wins.union_with(partners.of(option)?);
        }
        let class = candidate.class(heap);
        let of_heap = partners.of(class)?;
        if let Some(others) = wins.intersection(of_heap).next() {
            let mut position: Position = candidate.least.position(others).chain([heap]).collect();
            position.order_by(|x, y| y.cmp(x));
            least_with_bad_move = least_with_bad_move.into_iter().chain([position]).min();
        }
        let mut idle = &wins | of_heap;
        idle.toggle_range(..);
        // A smaller heap that could stand in for this one would give a lesser failure.
        if !levels.iter().any(|level| level.class == class && idle.is_subset(&level.idle)) {
            partners.charge.add(order / 8)?;
            levels.push(Level { heap, class, idle, order: candidate.least.orders[heap] });
        }
    }
    let mut search = Search {
        effort,
        candidate,
        levels: &levels,
        position: Vec::new(),
        bound: least_with_bad_move.as_deref(),
        idle_sets: Vec::new(),
        tried: HashMap::new(),
        charge: effort.charge(0)?,
    };
    Ok(if search.start()? { Some(search.position) } else { least_with_bad_move.clone() })
}

/// For each element that has been asked about, those whose product with it is in the P-portion.
struct Partners<'a> {
    candidate: &'a Candidate<'a>,
    sets: Vec<Option<FixedBitSet>>,
    charge: Charge<'a>,
}

impl<'a> Partners<'a> {
    fn new(effort: &Effort<'a>, candidate: &'a Candidate<'a>) -> Result<Self> {
        let order = candidate.order();
        let charge = effort.charge(order * size_of::<Option<FixedBitSet>>())?;
        let mut sets = vec![None; order];
        sets[0] = Some(set_where(order, |z| candidate.is_p[z]));
        Ok(Self { candidate, sets, charge })
    }

    fn of(&mut self, element: usize) -> Result<&FixedBitSet> {
        if self.sets[element].is_none() {
            let candidate = self.candidate;
            let step = candidate.least.steps[element];
            let row = candidate.row(step.heap);
            self.charge.add(row.len() / 8)?;
            let of_rest = self.of(step.rest)?;
            self.sets[element] = Some(set_where(row.len(), |z| of_rest.contains(row[z] as usize)));
        }
        Ok(self.sets[element].as_ref().expect("it has just been made"))
    }
}

/// A heap that a least failure may have.
struct Level {
    heap: usize,
    class: usize,
    idle: FixedBitSet,
    /// How many elements it makes with the smaller heaps.
    order: usize,
}

struct Search<'a> {
    effort: &'a Effort<'a>,
    candidate: &'a Candidate<'a>,
    levels: &'a [Level],
    position: Position,
    /// Only a position that is less than this is of use.
    bound: Option<&'a [usize]>,
    idle_sets: Vec<FixedBitSet>,
    /// For a level and a class, the idle sets of the positions to which the heaps up to that level have been added.
    tried: HashMap<(usize, usize), SmallVec<[usize; 2]>>,
    charge: Charge<'a>,
}

impl Search<'_> {
    /// Says whether it has found a position that is idle beside the identity, which it then holds.
    fn start(&mut self) -> Result<bool> {
        let Some(last) = self.levels.last().filter(|last| last.heap + 1 == self.candidate.heaps())
        else {
            return Ok(false);
        };
        let of_nothing: Vec<_> = (0..last.order as u32).collect();
        self.add(self.levels.len() - 1, last.idle.clone(), &of_nothing)
    }

    /// Adds the heap of a level, and then any no greater. `idle` is with the heap, and `products` are those of the position
    /// without it and each element.
    fn add(&mut self, level: usize, idle: FixedBitSet, products: &[u32]) -> Result<bool> {
        const BYTES_PER_TRIAL: usize = 256;
        let Level { heap, order, .. } = self.levels[level];
        self.position.push(heap);
        if self.position.len() > MOST_HEAPS {
            return Err(Error::too_large(format!(
                "a guess at the quotient fails only past {MOST_HEAPS} heaps"
            )));
        }
        let is_wanted = self.bound.is_none_or(|bound| &self.position[..] < bound);
        let Some(first_idle) = idle.minimum().filter(|_| is_wanted) else {
            self.position.pop();
            return Ok(false);
        };
        if first_idle == 0 {
            return Ok(true);
        }
        let of_heap = self.candidate.row(heap);
        let class = of_heap[products[0] as usize] as usize;
        let number = self.idle_sets.len();
        let mut lowest = level + 1;
        while lowest > 0 && first_idle < self.levels[lowest - 1].order {
            let end = self.levels[lowest - 1].order;
            let tried = self.tried.entry((lowest - 1, class)).or_default();
            if tried.iter().any(|&other| is_subset_below(end, &idle, &self.idle_sets[other])) {
                break;
            }
            tried.push(number);
            lowest -= 1;
        }
        if lowest <= level {
            self.effort.poll()?;
            self.charge.add(order / 8 + (level + 1 - lowest) * BYTES_PER_TRIAL)?;
            self.idle_sets.push(idle);
            let products: Vec<_> = products[..order].iter().map(|&x| of_heap[x as usize]).collect();
            for (next, Level { heap, idle, order, .. }) in
                (lowest..=level).zip(&self.levels[lowest..])
            {
                let of_next = self.candidate.row(*heap);
                let so_far = &self.idle_sets[number];
                let is_idle = |z: usize| {
                    so_far.contains(of_next[z] as usize) & idle.contains(products[z] as usize)
                };
                if self.add(next, set_where(*order, is_idle), &products)? {
                    return Ok(true);
                }
            }
        }
        self.position.pop();
        Ok(false)
    }
}

/// Whether the members of `part` that are less than `end` are all in `whole`.
fn is_subset_below(end: usize, part: &FixedBitSet, whole: &FixedBitSet) -> bool {
    const BITS: usize = Block::BITS as usize;
    let whole = whole.as_slice();
    for (place, block) in part.as_slice()[..end.div_ceil(BITS)].iter().enumerate() {
        let outside = block & !whole[place];
        if outside != 0 {
            return place * BITS + outside.trailing_zeros() as usize >= end;
        }
    }
    true
}
