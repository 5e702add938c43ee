//! Reads a rule as a game of cones, if its moves take the same from every position.
//!
//! Say that a case takes amounts that depend only on the turns of its loops. Each heap is then what is left of it plus
//! what is taken, so the conditions can be put in terms of the heaps that are left and the turns, which may be any
//! natural numbers. A condition that holds for all of those is no more than "there are enough tokens". One that is
//! about the turns alone only moves or cuts the cone. Any other makes the rule a different kind of game.

use std::sync::Arc;

use grundy_base::budget::Budget;
use itertools::Itertools;
use num_bigint::BigUint;

use super::as_series::series_of;
use super::cases::{Allowance, Case, Reading};
use super::{Move, Rule};
use crate::expression::Linear;
use crate::game::rulesets::{
    Lowering, Player, Ruleset, Sets, Subtraction, Takes, Vector, VectorSet, WrittenMoves,
    compare_by_address,
};
use crate::game::{Cone, cones};

/// Each way to count a move's loops is tried.
const MOST_LOOPS: usize = 6;

/// The simplest ruleset that has the same moves.
pub fn as_cones(rule: &Rule, allowance: &mut Allowance) -> Option<Arc<dyn Ruleset>> {
    let heaps = rule.names.len();
    let mut all = Vec::new();
    let mut series = Vec::new();
    for the_move in rule.moves.iter() {
        match cones_of_move(the_move, heaps, allowance) {
            Some(cones) => all.extend(cones),
            None if heaps == 1 => series.push(series_of(the_move, allowance)?),
            None => return None,
        }
    }
    let cones = cones::gathered(all, &vec![u64::MAX; heaps])?;
    if !series.is_empty() {
        let amounts = cones
            .iter()
            .flat_map(|cone| &cone.apexes)
            .map(|apex| apex[0].into()..(apex[0] + 1).into());
        let subtraction = Subtraction::new(amounts.collect(), series, Takes::Members);
        return cones
            .iter()
            .all(|cone| cone.generators.is_empty())
            .then(|| Arc::new(subtraction) as _);
    }
    if cones.is_empty() {
        return None;
    }
    Some(if let Some(subtraction) = as_subtraction(&cones, heaps) {
        Arc::new(subtraction)
    } else if let Some(vectors) = as_vectors(&cones, heaps) {
        Arc::new(vectors)
    } else if let Some(sets) = as_sets(&cones, heaps) {
        Arc::new(sets)
    } else {
        Arc::new(RuleOfCones { rule: rule.unread(), cones })
    })
}

pub fn cones_of_move(
    the_move: &Move,
    heaps: usize,
    allowance: &mut Allowance,
) -> Option<Vec<Cone>> {
    let ways = if the_move.loops <= MOST_LOOPS { 1 << the_move.loops } else { 0 };
    (0..ways).find_map(|backwards| {
        let cases = Reading { the_move, heaps, backwards, allowance }.cases()?;
        let mut cones = Vec::new();
        for case in cases {
            let in_heaps_left = in_heaps_left(case)?;
            for case in in_heaps_left.with_free_turns(heaps, cones::MOST_APEXES, allowance)? {
                cones.push(cone_of(&case)?);
            }
        }
        Some(cones)
    })
}

/// The first unknowns become the heaps that are left, and the option what is taken. None unless that goes by the turns alone.
fn in_heaps_left(case: Case) -> Option<Case> {
    let heaps = case.option.len();
    let is_of_turns = |form: &Linear| form.slopes[..heaps].iter().all(|&slope| slope == 0);
    let count = case.option[0].slopes.len();
    let mut unknowns: Vec<_> = (0..count).map(|unknown| Linear::unknown(unknown, count)).collect();
    let mut taken = Vec::new();
    for (heap, left) in case.option.iter().enumerate() {
        let amount = unknowns[heap].plus(-1, left).filter(is_of_turns)?;
        unknowns[heap] = unknowns[heap].plus(1, &amount)?;
        taken.push(amount);
    }
    let conditions = case.conditions.iter().map(|form| form.substituted(&unknowns));
    Some(Case { option: taken, conditions: conditions.collect::<Option<_>>()? })
}

/// None if a condition is left, if it could raise a heap or leave the position as it is, or if two loops take from one heap.
fn cone_of(Case { option: taken, conditions }: &Case) -> Option<Cone> {
    let natural = |amount: i64| u64::try_from(amount).ok();
    let apex: Vec<_> = taken.iter().map(|form| natural(form.constant)).collect::<Option<_>>()?;
    let along = |unknown: usize| taken.iter().map(|form| natural(form.slopes[unknown])).collect();
    let generators: Vec<Vec<_>> = (0..taken[0].slopes.len()).map(along).collect::<Option<_>>()?;
    let takes = |vector: &Vec<u64>| vector.iter().any(|&amount| amount > 0);
    let is_shared = |form: &Linear| form.slopes.iter().filter(|&&slope| slope != 0).count() > 1;
    let generators = generators.into_iter().filter(takes).collect();
    (conditions.is_empty() && takes(&apex) && !taken.iter().any(is_shared))
        .then(|| Cone { generators, apexes: [apex].into() })
}

/// One heap whose amounts are a finite set, or all but one.
fn as_subtraction(cones: &[Cone], heaps: usize) -> Option<Subtraction> {
    let (finite, endless): (Vec<_>, Vec<_>) =
        cones.iter().partition(|cone| cone.generators.is_empty());
    if heaps > 1 || endless.iter().any(|cone| !cone.generators.contains(&vec![1])) {
        return None;
    }
    let amounts = |cones: &[&Cone]| {
        cones.iter().flat_map(|cone| &cone.apexes).map(|apex| apex[0]).collect_vec()
    };
    let range = |start: u64, end: u64| BigUint::from(start)..end.into();
    let Some(every_from) = amounts(&endless).into_iter().min() else {
        let members = amounts(&finite).into_iter().map(|amount| range(amount, amount + 1));
        return Some(Subtraction::new(members.collect(), Vec::new(), Takes::Members));
    };
    let below = amounts(&finite).into_iter().filter(|&amount| amount < every_from);
    let gaps = [0].into_iter().chain(below).chain([every_from]).tuple_windows();
    let excluded = gaps.map(|(amount, next)| range(amount + 1, next));
    Some(Subtraction::new(excluded.collect(), Vec::new(), Takes::AllButMembers))
}

/// Single vectors, and all multiples of some.
fn as_vectors(cones: &[Cone], heaps: usize) -> Option<VectorSet> {
    let mut vectors = Vec::new();
    for cone in cones {
        let repeats = !cone.generators.is_empty();
        if repeats && !(cone.is_closed() && cone.generators.len() == 1) {
            return None;
        }
        let entries = |apex: &Vec<u64>| apex.iter().map(|&amount| amount as i64).collect();
        vectors.extend(cone.apexes.iter().map(|apex| Vector { entries: entries(apex), repeats }));
    }
    Some(VectorSet::new(heaps, vectors))
}

/// Cones that lower some heaps by any amounts, and may lower a few more.
fn as_sets(cones: &[Cone], heaps: usize) -> Option<Sets> {
    let support =
        |vector: &Vec<u64>| -> Vec<_> { vector.iter().positions(|&amount| amount > 0).collect() };
    let mut sets = Vec::new();
    for cone in cones {
        let may_lower = cone.generators.iter().flat_map(support).collect_vec();
        if cone.generators != cones::units(heaps, &may_lower) {
            return None;
        }
        for apex in &cone.apexes {
            let lowered = may_lower.iter().copied().filter(|&heap| apex[heap] > 0).collect_vec();
            if *apex != cones::ones(heaps, &lowered) {
                return None;
            }
            let with_lowered = |more: Vec<usize>| more.into_iter().chain(lowered.clone()).collect();
            let others = may_lower.iter().copied().filter(|&heap| apex[heap] == 0);
            sets.extend(others.powerset().map(with_lowered));
        }
    }
    Some(Sets::listed(heaps, sets, Lowering::EveryHeap))
}

/// A rule whose cones make no simpler ruleset.
#[derive(Debug)]
struct RuleOfCones {
    rule: Rule,
    cones: Vec<Cone>,
}

compare_by_address!(RuleOfCones);

impl Ruleset for RuleOfCones {
    fn heaps(&self) -> usize {
        self.rule.heaps()
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        self.rule.player(budget)
    }

    fn written_moves(&self) -> WrittenMoves {
        self.rule.written_moves()
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        true
    }

    fn depth_is_sum(&self) -> bool {
        let takes_one = |heap| {
            self.cones.iter().any(|cone| cone.apexes.contains(&cones::ones(self.heaps(), &[heap])))
        };
        (0..self.heaps()).all(takes_one)
    }

    fn cones(&self, ends: &[u64]) -> Option<Vec<Cone>> {
        cones::gathered(self.cones.iter().cloned(), ends)
    }

    fn has_finitely_many_cones(&self) -> bool {
        true
    }

    fn window(&self, heap: usize) -> Option<BigUint> {
        let mut generators = self.cones.iter().flat_map(|cone| &cone.generators);
        let apexes = self.cones.iter().flat_map(|cone| &cone.apexes);
        let most = apexes.map(|apex| apex[heap]).fold(1, u64::max);
        generators.all(|generator| generator[heap] == 0).then(|| most.into())
    }
}
