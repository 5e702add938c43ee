//! The strategy of [columns](super::columns). Those need a game that only lowers its heaps, so that all that play can reach lies in
//! a box. Each part that does more is *unfolded*: it gives way to the list of its followers, and a number in that list.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use grundy_base::error::Result;
use grundy_engines::heap::RepeatedWindow;
use grundy_engines::repeats::Cycle;
use grundy_engines::search;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Subtraction;
use grundy_games::game::{Shape, sizes_between};
use grundy_planner::{
    Context, Inquiry, Leaf, Margin, Need, Offers, Period, Repetition, Row, Session, Solution, Task,
    Visit, region_at,
};
use grundy_theory::power;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::columns::{Columns, ProvedRow};
use super::window::{Growth, bounded_window};
use super::{MOST_TERMS_WITH_XOR, Sought, auxiliary, go_along, is_along, of_level, of_rising};

/// The rows of a game whose unfolded parts stand at these sizes.
struct Unfolded {
    shape: Shape,
    open: usize,
    /// Each heap of an unfolded part, with its size.
    fixed: Vec<(usize, BigUint)>,
    /// For each heap of the columns, the heap of the game that it is, or else its number among the followers.
    sources: Vec<Source>,
    columns: Rc<Columns>,
}

enum Source {
    Heap(usize),
    Follower(usize),
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let shape = &task.leaf.shape;
    let only_lowers = !shape.has(|ruleset| !ruleset.only_lowers());
    // A search cannot start from a far heap, but it can whole periods earlier.
    let for_options = || {
        Sought::far(context, task).filter(|_| matches!(task.need, Need::Options(_)) && !only_lowers)
    };
    let Some(sought) = Sought::of(context, task).or_else(for_options) else { return Vec::new() };
    let has_own_argument =
        shape.ruleset_as::<Subtraction>().is_some() || auxiliary::row_of(context, task).is_some();
    let is_proved = || {
        session
            .earlier(|earlier: &Unfolded| {
                earlier.open == sought.open && earlier.row(task.leaf).is_some()
            })
            .is_some()
    };
    if has_own_argument
        || !only_lowers && bounded_window(shape, sought.open).is_none()
        || is_proved()
    {
        return Vec::new();
    }
    sought.offer("repeated-columns", session, task.leaf, move || {
        Unfolded::search(session, task.leaf, sought)
    })
}

impl Unfolded {
    fn search(
        session: &Session,
        leaf: &Leaf,
        Sought { open, most }: Sought,
    ) -> Result<Option<Self>> {
        let mut unfolded = leaf.clone();
        let mut fixed = Vec::new();
        let mut numbers = Vec::new();
        for part in
            leaf.shape.leaves().into_iter().filter(|part| part.has(|game| !game.only_lowers()))
        {
            let alone = Leaf::new(part, &leaf.sizes, &[]);
            let Ok(position) = region_at(&alone.sizes) else { return Ok(None) };
            let Some(followers) =
                search::followers(&session.context, &alone.shape, &position.origin())?
            else {
                return Ok(None);
            };
            let heap = part.heaps()[0];
            fixed.extend(part.heaps().into_iter().zip(alone.sizes));
            numbers.push((heap, followers.options.len() - 1));
            unfolded.sizes[heap] = (followers.options.len() - 1).into();
            unfolded.margins[heap] = Margin::default();
            let stand_in = Shape::Played(Arc::new(followers), vec![heap]);
            unfolded.shape = unfolded
                .shape
                .with_leaves(&mut |other| if other == part { &stand_in } else { other }.clone());
        }
        let heaps = unfolded.shape.heaps();
        let source = |&heap: &usize| match numbers.iter().find(|(first, _)| *first == heap) {
            Some(&(_, number)) => Source::Follower(number),
            None => Source::Heap(heap),
        };
        let sources = heaps.iter().map(source).collect();
        let unfolded = Leaf::new(&unfolded.shape, &unfolded.sizes, &unfolded.margins);
        let row = Columns::proved_row(
            session,
            &unfolded,
            heaps.partition_point(|&heap| heap < open),
            most,
        )?;
        Ok(row.map(|row| Self {
            shape: leaf.shape.clone(),
            open,
            fixed,
            sources,
            columns: row.columns,
        }))
    }

    fn row(&self, leaf: &Leaf) -> Option<ProvedRow> {
        if leaf.shape != self.shape
            || self.fixed.iter().any(|(heap, size)| leaf.sizes[*heap] != *size)
        {
            return None;
        }
        let size = |source: &Source| match *source {
            Source::Heap(heap) => leaf.sizes[heap].clone(),
            Source::Follower(number) => number.into(),
        };
        self.columns.clone().row(&self.sources.iter().map(size).collect::<Vec<_>>())
    }

    /// How many tokens the open heap can do without. The position without those has the same moves, to the same values.
    fn spare_tokens(&self, leaf: &Leaf) -> Option<BigUint> {
        let RepeatedWindow { cycle, window, .. } = self.columns.repeat;
        let size = &leaf.sizes[self.open];
        Some(size - self.row(leaf)?.size_from(cycle.preperiod + window, size))
    }

    fn with_growth(&self, Cycle { preperiod, period }: Cycle) -> Period {
        Period::of(preperiod, period, self.columns.growth.over(period))
    }

    fn reason(&self) -> String {
        let RepeatedWindow { window, cycle: Cycle { preperiod, period }, .. } = self.columns.repeat;
        let shifted = if self.columns.growth == Growth::Rising { ", shifted," } else { "" };
        format!(
            "each column follows from the {window} before it, and those from {preperiod} on come again{shifted} from {} on",
            preperiod + period
        )
    }
}

impl Solution for Unfolded {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        match task.need {
            Need::Options(_) if !self.fixed.is_empty() && task.is_served_by(&Quantity::Value) => {
                self.spare_tokens(task.leaf).is_some_and(|tokens| !tokens.is_zero())
            }
            _ => is_along(task, &self.shape, self.open) && self.row(task.leaf).is_some(),
        }
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let row = self.row(leaf).expect("it covers the position");
        let period = self.with_growth(row.repeat.cycle);
        go_along(inquiry, (leaf, self.open), (period, || self.reason()), |_, size| {
            Ok(row.value(size).into())
        })
    }

    /// The proof is of whole columns, so one row may have a shorter period.
    fn period(&self, _: &Context, task: &Task, asked: &Row) -> Result<Option<Repetition>> {
        let row = self.row(task.leaf).expect("it covers the row");
        let RepeatedWindow { cycle, window, searched } = row.repeat;
        let proved = |period| Repetition::proved(period, self.reason(), searched);
        if self.columns.growth == Growth::Level {
            return Ok(Some(proved(of_level(task, asked, cycle, |size| row.value(size))?)));
        }
        let xor = &asked.xor;
        if *task.quantity == Quantity::Outcome {
            // The row has no value twice, and each lies within a window of its size.
            let window = BigUint::from(window);
            let last_zero = || {
                sizes_between(xor - xor.min(&window), xor + &window)
                    .find(|size| row.far_value(size) == *xor)
            };
            return Ok(Some(of_rising(task, proved(self.with_growth(cycle)), last_zero)));
        }
        // Values that rise keep each period whose saltus is a multiple of the next power of two.
        let period = power(xor.bits()).lcm(&cycle.period.into()).to_u64();
        let period = period.filter(|&period| period <= cycle.period.max(MOST_TERMS_WITH_XOR));
        let Some((period, xor)) = period.zip(xor.to_u64()) else { return Ok(None) };
        let least = Cycle { period, ..cycle }
            .least_of(|size| (row.value(size) ^ xor).wrapping_sub(size))?;
        Ok(Some(proved(self.with_growth(least))))
    }

    fn options(
        &self,
        session: &Session,
        task: &Task,
        within: Option<&RangeInclusive<BigUint>>,
        visit: &mut Visit,
    ) -> Result<()> {
        let tokens = self.spare_tokens(task.leaf).expect("it covers the position");
        let mut early = task.leaf.clone();
        early.sizes[self.open] -= &tokens;
        let task = Task { leaf: &early, ..*task };
        Inquiry::new(session).solve(&task)?.options(
            session,
            &task,
            within,
            &mut |mut option, value| {
                option[self.open][0] += &tokens;
                visit(option, value)
            },
        )
    }
}
