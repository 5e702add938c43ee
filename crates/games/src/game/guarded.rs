//! Moves that take the same from every position at which some linear conditions hold. Unlike a plain [`Cone`], one may also add to a heap.

use super::rulesets::Rule;
use super::{Cone, Operator, Shape};
use crate::expression::Linear;

/// It takes the apex, and any multiples of the generators. A negative entry adds to its heap.
#[derive(Clone, Debug)]
pub struct GuardedCone {
    /// None of these forms in the heaps may be negative. Among them is that the apex leaves no heap negative.
    pub guards: Vec<Linear>,
    pub apex: Vec<i64>,
    /// One that adds to a heap stands alone, and the apex then takes nothing from that heap.
    pub generators: Vec<Vec<i64>>,
}

impl GuardedCone {
    /// Of one game. An engine that takes these goes through each of them for each row.
    pub(super) const MOST: usize = 256;

    /// None unless it is as the fields say.
    pub(super) fn new(
        mut guards: Vec<Linear>,
        apex: Vec<i64>,
        generators: Vec<Vec<i64>>,
    ) -> Option<Self> {
        let heaps = apex.len();
        for heap in (0..heaps).filter(|&heap| apex[heap] > 0) {
            guards.push(Linear::unknown(heap, heaps).plus_number(-apex[heap])?);
        }
        let is_raised = |heap: &usize| generators.iter().any(|generator| generator[*heap] < 0);
        let is_plain =
            (0..heaps).filter(is_raised).all(|heap| generators.len() == 1 && apex[heap] <= 0);
        is_plain.then_some(Self { guards, apex, generators })
    }

    /// It takes a vector once, wherever it can.
    pub fn of_vector(vector: &[i64]) -> Option<Self> {
        Self::new(Vec::new(), vector.to_vec(), Vec::new())
    }

    fn each_of(cone: &Cone) -> impl Iterator<Item = Option<Self>> {
        let signed = |amounts: &Vec<u64>| {
            amounts.iter().map(|&amount| i64::try_from(amount).ok()).collect::<Option<Vec<_>>>()
        };
        cone.apexes.iter().map(move |apex| {
            Self::new(
                Vec::new(),
                signed(apex)?,
                cone.generators.iter().map(signed).collect::<Option<_>>()?,
            )
        })
    }

    /// Where its heaps stand at these places of a position.
    fn placed(&self, places: &[usize], heaps: usize) -> Self {
        let spread = |entries: &Vec<i64>| {
            let mut spread = vec![0; heaps];
            places.iter().zip(entries).for_each(|(&place, &entry)| spread[place] = entry);
            spread
        };
        let guard =
            |guard: &Linear| Linear { constant: guard.constant, slopes: spread(&guard.slopes) };
        Self {
            guards: self.guards.iter().map(guard).collect(),
            apex: spread(&self.apex),
            generators: self.generators.iter().map(spread).collect(),
        }
    }
}

impl Shape {
    /// Every move from heaps below `ends`, or from any where a move may add. The shape has no merged heaps.
    pub fn guarded_cones(&self, ends: &[u64]) -> Option<Vec<GuardedCone>> {
        let plain = self.cones(ends).filter(|_| !self.has(|ruleset| !ruleset.only_lowers()));
        let moves = match plain {
            Some(cones) => {
                cones.iter().flat_map(GuardedCone::each_of).take(GuardedCone::MOST + 1).collect()
            }
            None => self.guarded_by_parts(ends.len()),
        };
        moves.filter(|moves: &Vec<_>| moves.len() <= GuardedCone::MOST)
    }

    fn guarded_by_parts(&self, heaps: usize) -> Option<Vec<GuardedCone>> {
        let of_parts = |parts: &[Self]| -> Option<Vec<_>> {
            let endless = |part: &Self| match part.has(|ruleset| !ruleset.has_finitely_many_cones())
            {
                true => part.guarded_by_parts(heaps),
                false => part.guarded_cones(&vec![u64::MAX; heaps]),
            };
            parts.iter().map(endless).collect()
        };
        match self {
            Self::Played(ruleset, places) => {
                let moves = Rule::of_ruleset(&**ruleset)?.guarded_cones()?;
                Some(moves.iter().map(|the_move| the_move.placed(places, heaps)).collect())
            }
            Self::Compound(Operator::Disjunctive, parts) => Some(of_parts(parts)?.concat()),
            // A pass may be made wherever one of the game's moves may.
            Self::Compound(Operator::Passing, parts) => {
                let [moves, passes] = <[Vec<GuardedCone>; 2]>::try_from(of_parts(parts)?).ok()?;
                let beside = |(the_move, pass): (&GuardedCone, &GuardedCone)| GuardedCone {
                    guards: [&the_move.guards[..], &pass.guards].concat(),
                    ..pass.clone()
                };
                let passes = Vec::from_iter(itertools::iproduct!(&moves, &passes).map(beside));
                Some([moves, passes].concat())
            }
            _ => None,
        }
    }
}
