//! Finds a quotient heap by heap. Most heaps take an element that is there already.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use grundy_base::error::{ErrorKind, Result};
use grundy_base::order::Ordered;
use grundy_engines::repeats::Cycle;
use grundy_games::game::rulesets::Ruleset;
use grundy_planner::Context;
use hashbrown::HashMap;
use itertools::Itertools;

use super::effort::Effort;
use super::enlarge::enlarged;
use super::monoid::{Element, IDENTITY, Monoid};
use super::moves::Moves;
use super::periodicity::PeriodTest;
use super::solution::{Ending, Quotient};
use super::verifier::{Verifier, Wins};

/// A period is sought whenever the heaps have become more by one part in this many.
const GROWTH_BETWEEN_TESTS: usize = 64;

/// How far to go, unless a period is proved before.
#[derive(Clone, Copy)]
pub struct Extent {
    pub last_heap: u64,
    /// Past this heap, it stops rather than let the quotient grow.
    pub last_growth: u64,
    pub seconds: f64,
}

struct Builder<'a> {
    effort: Effort<'a>,
    moves: Moves<'a>,
    verifier: Verifier<'a>,
    growth: Vec<(u64, usize, usize)>,
    /// The class that each hash of a heap's wins has had, since the last growth. It is tried first.
    precedents: HashMap<u64, Element>,
}

/// For a ruleset of one heap. At a limit, or if the monitor breaks, it gives the quotient of the heaps so far.
pub fn build(context: &Context, ruleset: &dyn Ruleset, extent: Extent) -> Result<Quotient> {
    let effort = Effort::new(context, extent.seconds);
    let moves = Moves::of(ruleset, &context.budget);
    let verifier = Verifier::of(&effort, &moves, Monoid::trivial(), &[])?;
    let verifier = verifier.expect("no heaps have the trivial quotient");
    let mut builder =
        Builder { effort, moves, verifier, growth: Vec::new(), precedents: HashMap::new() };
    let ending = match builder.run(ruleset, extent) {
        Err(error)
            if [ErrorKind::TooLarge, ErrorKind::Cancelled].contains(&error.kind())
                && !builder.verifier.classes().is_empty() =>
        {
            Ending::Stopped(error)
        }
        ending => ending?,
    };
    let (monoid, classes) = builder.verifier.into_parts();
    Ok(Quotient::new(monoid, classes, builder.growth, ending))
}

/// Whether a table is the quotient of the heaps that have these classes, and with a preperiod and a period, of all heaps.
pub fn is_proved(
    context: &Context,
    ruleset: &dyn Ruleset,
    monoid: Monoid,
    classes: &[Element],
    cycle: Option<[u64; 2]>,
) -> Result<bool> {
    if let Some([preperiod, period]) = cycle {
        let Some(test) = PeriodTest::of(&context.budget, ruleset)? else { return Ok(false) };
        let heaps = classes.len() as u64;
        let is_shown = preperiod < heaps
            && (1..heaps).contains(&period)
            && test.heaps_needed(Cycle { preperiod, period }) <= heaps
            && classes[preperiod as usize..]
                .windows(period as usize + 1)
                .all(|run| run.first() == run.last());
        if !is_shown {
            return Ok(false);
        }
    }
    let mut moves = Moves::of(ruleset, &context.budget);
    classes.iter().try_for_each(|_| moves.add_heap().and_then(|()| moves.keep_all()))?;
    Ok(Verifier::of(&Effort::new(context, context.time_limit), &moves, monoid, classes)?.is_some())
}

impl Builder<'_> {
    fn run(&mut self, ruleset: &dyn Ruleset, extent: Extent) -> Result<Ending> {
        let budget = &self.effort.context.budget;
        let test = PeriodTest::of(budget, ruleset)?;
        let mut next_test = 0;
        for heap in 0..=extent.last_heap {
            if !self.add_heap(heap <= extent.last_growth)? {
                break;
            }
            let classes = self.verifier.classes();
            if let Some(test) = &test
                && (classes.len() >= next_test || heap == extent.last_heap)
            {
                next_test = classes.len() + classes.len() / GROWTH_BETWEEN_TESTS;
                if let Some(cycle) = test.cycle_of(budget, classes)? {
                    return Ok(Ending::Proved { cycle, heaps_needed: test.heaps_needed(cycle) });
                }
            }
        }
        Ok(Ending::LastHeap)
    }

    /// Says whether it has.
    fn add_heap(&mut self, may_grow: bool) -> Result<bool> {
        let Self { effort, moves, verifier, growth, precedents } = self;
        let heap = verifier.classes().len();
        effort.place.set((heap, verifier.monoid().order()));
        effort.poll()?;
        moves.add_heap()?;
        let wins = verifier.wins_of_next_heap(moves);
        let hash = precedents.hasher().hash_one(&wins.0);
        if let Some(&class) = precedents.get(&hash)
            && verifier.accepts(effort, &wins, class)?
        {
            return Ok(true);
        }
        for class in likely_classes(verifier, &wins) {
            if verifier.accepts(effort, &wins, class)? {
                precedents.insert(hash, class);
                return Ok(true);
            }
        }
        if may_grow {
            precedents.clear();
            moves.keep_all()?;
            let (monoid, classes) = enlarged(effort, moves, verifier.monoid(), verifier.classes())?;
            let verified = Verifier::of(effort, moves, monoid, &classes)?;
            *verifier = verified.expect("a candidate that has no failure is the quotient");
            let is_p = &verifier.monoid().is_p;
            growth.push((heap as u64, is_p.len(), is_p.iter().filter(|&&is_p| is_p).count()));
        }
        Ok(may_grow)
    }
}

/// The old elements that would give the heap no move from P to P. The one with the most partners is most often right.
fn likely_classes(verifier: &Verifier, Wins(wins): &Wins) -> Vec<Element> {
    let Some(wins) = wins else { return vec![IDENTITY] };
    let partners = verifier.partners();
    let possible = partners.iter().positions(|partners| partners.is_disjoint(wins));
    let likely = possible.ordered_by_cached_key(|&class| Reverse(partners[class].count_ones(..)));
    likely.map(|class| class as Element).collect()
}
