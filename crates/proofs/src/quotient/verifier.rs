//! The proof that a table is the misère quotient of some heaps. It takes only the table, its P-portion, an element for
//! each heap, and the game's moves, and it trusts none but the moves.
//!
//! The *class* of a position is the product of its heaps' elements. By induction on play, the P-portion holds just the
//! classes of the P-positions if
//!
//! 1. a position without a move is outside it;
//! 2. no move leads from inside it to inside it;
//! 3. every other position outside it has a move into it.
//!
//! The second is a matter of one heap beside each element. The third is about all of the endless positions. Say that a
//! position G is *idle* beside an element z if z times its class is outside the P-portion, and so is z times the class of
//! each of its options. The third condition is that no position with a move is idle beside the identity. A move in G + H is
//! made in one of the two, so
//!
//! > G + H is idle beside z just if G is idle beside z·class(H), and H beside z·class(G).
//!
//! So a position's class and its idle set follow from those of its heaps, and there are only finitely many such pairs. A
//! pair can be dropped if its set is empty, or lies within another of the same class, since whatever is added to both
//! keeps that so. Those that are left are the *suspects*. They are few: some hundred, for an order of some hundred.

use fixedbitset::FixedBitSet;
use grundy_base::budget::Charge;
use grundy_base::error::Result;
use itertools::Itertools;

use super::effort::Effort;
use super::monoid::{Element, IDENTITY, Monoid, set_where};
use super::moves::Moves;

/// What it holds is always proved: a heap is either accepted, or leaves no trace.
pub struct Verifier<'a> {
    monoid: Monoid,
    /// Of the heaps from 0 on.
    classes: Vec<Element>,
    /// For each element, those whose product with it is in the P-portion.
    partners: Vec<FixedBitSet>,
    suspects: Vec<Suspect>,
    /// For each class, the places of its suspects.
    places: Vec<Vec<usize>>,
    charge: Charge<'a>,
}

#[derive(Clone)]
struct Suspect {
    class: Element,
    idle: FixedBitSet,
}

/// The elements beside which the next heap has a move into the P-portion. None if it has no move.
pub struct Wins(pub Option<FixedBitSet>);

impl<'a> Verifier<'a> {
    /// None unless this is the quotient of the heaps that have these classes.
    pub fn of(
        effort: &Effort<'a>,
        moves: &Moves,
        monoid: Monoid,
        classes: &[Element],
    ) -> Result<Option<Self>> {
        let order = monoid.order();
        let charge = effort.charge(Monoid::bytes_at_order(order) + order * order / 8)?;
        if !is_generated_monoid(effort, &monoid, classes)? || monoid.is_p[usize::from(IDENTITY)] {
            return Ok(None);
        }
        let partners = effort.map(order, order, |x| {
            set_where(order, |z| monoid.is_p[usize::from(monoid.rows[x][z])])
        })?;
        // Two elements with the same partners would be alike.
        if !partners.iter().all_unique() {
            return Ok(None);
        }
        let places = vec![Vec::new(); order];
        let mut verifier =
            Self { monoid, classes: Vec::new(), partners, suspects: Vec::new(), places, charge };
        for &class in classes {
            if !verifier.accepts(effort, &verifier.wins_of_next_heap(moves), class)? {
                return Ok(None);
            }
        }
        Ok(Some(verifier))
    }

    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    pub fn classes(&self) -> &[Element] {
        &self.classes
    }

    pub fn partners(&self) -> &[FixedBitSet] {
        &self.partners
    }

    pub fn into_parts(self) -> (Monoid, Vec<Element>) {
        (self.monoid, self.classes)
    }

    pub fn wins_of_next_heap(&self, moves: &Moves) -> Wins {
        let Self { monoid, classes, .. } = self;
        let mut is_option = vec![false; monoid.order()];
        moves.for_each(
            classes.len(),
            #[inline(always)]
            |pieces| is_option[usize::from(monoid.class_of(pieces, classes))] = true,
        );
        let mut of_options =
            self.partners.iter().zip(is_option).filter(|(_, is_option)| *is_option);
        Wins(of_options.next().map(|(first, _)| {
            let mut wins = first.clone();
            of_options.for_each(|(partners, _)| wins.union_with(partners));
            wins
        }))
    }

    /// Adds the next heap with this class, if the table is then still the quotient.
    pub fn accepts(&mut self, effort: &Effort, Wins(wins): &Wins, class: Element) -> Result<bool> {
        let partners = &self.partners[usize::from(class)];
        let is_right = match wins {
            None => class == IDENTITY,
            Some(wins) if !wins.is_disjoint(partners) => false,
            Some(wins) => {
                let mut idle = wins | partners;
                idle.toggle_range(..);
                let before = self.suspects.len();
                let is_cleared = self.clears_sums_with(effort, &Suspect { class, idle });
                if !matches!(is_cleared, Ok(true)) {
                    self.forget_suspects_from(before);
                }
                is_cleared?
            }
        };
        if is_right {
            self.charge.push(&mut self.classes, class)?;
        }
        Ok(is_right)
    }

    /// Adds the heap to every suspect, those that this makes too. Says whether none is idle beside the identity.
    fn clears_sums_with(&mut self, effort: &Effort, heap: &Suspect) -> Result<bool> {
        const SUMS_AT_ONCE: usize = 256;
        if self.is_covered(heap) {
            return Ok(true);
        }
        let mut sums = vec![heap.clone()];
        let mut done = 0;
        loop {
            for sum in sums {
                if sum.idle.contains(IDENTITY.into()) {
                    return Ok(false);
                }
                if !self.is_covered(&sum) {
                    self.charge.add(self.bytes_per_suspect())?;
                    self.places[usize::from(sum.class)].push(self.suspects.len());
                    self.suspects.push(sum);
                }
            }
            let waiting = &self.suspects[done..];
            if waiting.is_empty() {
                return Ok(true);
            }
            let monoid = &self.monoid;
            let sum = |place: usize| waiting[place].plus(monoid, heap);
            sums = effort.map(waiting.len().min(SUMS_AT_ONCE), monoid.order(), sum)?;
            done += sums.len();
        }
    }

    fn is_covered(&self, Suspect { class, idle }: &Suspect) -> bool {
        let mut rivals = self.places[usize::from(*class)].iter();
        idle.is_clear() || rivals.any(|&place| idle.is_subset(&self.suspects[place].idle))
    }

    fn forget_suspects_from(&mut self, first: usize) {
        self.charge.give_back((self.suspects.len() - first) * self.bytes_per_suspect());
        for suspect in self.suspects.drain(first..) {
            self.places[usize::from(suspect.class)].pop();
        }
    }

    fn bytes_per_suspect(&self) -> usize {
        3 * size_of::<Suspect>() + self.monoid.order() / 8
    }
}

impl Suspect {
    fn plus(&self, monoid: &Monoid, other: &Self) -> Self {
        let with_self = monoid.row(self.class);
        let with_other = monoid.row(other.class);
        let is_idle = |z: usize| {
            self.idle.contains(with_other[z].into()) & other.idle.contains(with_self[z].into())
        };
        Self {
            class: monoid.times(self.class, other.class),
            idle: set_where(monoid.order(), is_idle),
        }
    }
}

/// Whether the table is a commutative monoid, and each of its elements a product of these classes.
///
/// By Light's test, it is associative if (x·g)·y = x·(g·y) for each generator g. The elements that pass are closed
/// under products, and so are those that commute with all.
fn is_generated_monoid(effort: &Effort, monoid: &Monoid, classes: &[Element]) -> Result<bool> {
    let order = monoid.order();
    let mut is_reached = vec![false; order];
    is_reached[usize::from(IDENTITY)] = true;
    let mut reached = vec![IDENTITY];
    let mut generators = vec![IDENTITY];
    for &class in classes {
        if is_reached[usize::from(class)] {
            continue;
        }
        generators.push(class);
        let mut done = 0;
        while let Some(&x) = reached.get(done) {
            let product = monoid.times(x, class);
            if !std::mem::replace(&mut is_reached[usize::from(product)], true) {
                reached.push(product);
            }
            done += 1;
        }
    }
    let obeys_laws = |x: usize| {
        let of_x = &monoid.rows[x];
        let obeys_with = |&generator: &Element| {
            let product = of_x[usize::from(generator)];
            let pairs = monoid.row(product).iter().zip(monoid.row(generator));
            product == monoid.row(generator)[x]
                && pairs.fold(0, |faults, (left, &gy)| faults | left ^ of_x[usize::from(gy)]) == 0
        };
        usize::from(of_x[usize::from(IDENTITY)]) == x && generators.iter().all(obeys_with)
    };
    Ok(reached.len() == order
        && !effort.map(order, order * generators.len(), obeys_laws)?.contains(&false))
}
