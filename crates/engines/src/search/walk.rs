//! The walk: depth first, on a stack of its own, so that a long play cannot overflow the thread's.

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_base::words::{cycle, joined};
use grundy_games::game::pieces::pieces_of;
use grundy_games::game::rulesets::{Visitor, one_by_one};
use grundy_games::game::{Pool, Shape};
use grundy_planner::{Context, OFFSET_LIMIT, Region};

use super::folds::{self, ByRecurrence, Fold};
use super::forecast::forecast;
use super::generator::{Generator, Splits, no_splits};
use super::memo::{Memo, State};
use super::pieces::Pieces;
use super::tuning;

/// About how many options are looked at between two reports.
const OPTIONS_PER_REPORT: usize = 1 << 16;
/// A position counts towards a report as this many options, beside those that it has.
const OPTIONS_PER_POSITION: usize = 16;

pub struct Walk<'a, F> {
    context: &'a Context,
    shape: &'a Shape,
    generator: Generator<'a>,
    pieces: Pieces<'a>,
    pools: Vec<Pool>,
    /// The wanted positions, until it has been seen that the pieces of rulesets of several heaps end. Most of those
    /// never split, and so need no such look.
    unchecked: Option<Region>,
    pub fold: F,
    gathered: Gathered<'a>,
    /// The positions that wait to be solved, end to end.
    stack: Vec<u64>,
    /// Where those stand that make the play from the first to the present one.
    path: Vec<usize>,
    position: Vec<u64>,
    /// How many positions have been solved, and how many will be.
    solved: f64,
    expected: Expected,
    since_report: usize,
    /// Only a game that nothing is known of needs a forecast.
    waiting_at_next_forecast: usize,
}

#[derive(Clone, Copy)]
enum Expected {
    AtLeast(f64),
    AtMost(f64),
    Unknown,
}

impl Expected {
    fn of(shape: &Shape, wanted: &Region, splits: Splits) -> Self {
        let counts_sets =
            !matches!(splits, Splits::PieceByPiece) && shape.has(|ruleset| ruleset.may_split());
        if !shape.has(|_| true) {
            Self::AtMost(wanted.ends().iter().map(|&side| side as f64).product())
        } else if wanted.is_dense() && !counts_sets {
            Self::AtLeast(wanted.cells() as f64)
        } else {
            Self::Unknown
        }
    }
}

/// The options of the present position.
struct Gathered<'a> {
    memo: Memo<'a>,
    heaps: usize,
    entries: Vec<u32>,
    unsolved: Vec<u64>,
    /// The first listing that makes that so long is broken off, since the rest of it may take long and be in vain.
    most_unsolved: usize,
    is_broken_off: bool,
    of_sum: Option<fn(u32, u32) -> u64>,
    /// An option that is on the path.
    again: Option<Vec<u64>>,
    lookups: u64,
    charge: Charge<'a>,
}

impl<'a, F: Fold> Walk<'a, F> {
    pub fn new(context: &'a Context, shape: &'a Shape, wanted: &Region, fold: F) -> Result<Self> {
        context.ensure_play_ends(shape)?;
        let is_whole = shape.ruleset().is_some_and(|ruleset| ruleset.heaps() == wanted.0.len());
        if context.shortcuts && fold.of_sum().is_some() && is_whole {
            return Self::unchecked(context, shape, wanted, fold, Splits::PieceByPiece);
        }
        ensure_pieces_end(context, shape, wanted, |heaps| heaps == 1)?;
        let walk = Self::unchecked(context, shape, wanted, fold, Splits::AsPositions)?;
        Ok(Self { unchecked: Some(wanted.clone()), ..walk })
    }

    fn unchecked(
        context: &'a Context,
        shape: &'a Shape,
        wanted: &Region,
        fold: F,
        splits: Splits,
    ) -> Result<Self> {
        let mut sides = wanted.ends();
        for (heap, graph) in shape.graphs() {
            sides[heap] = graph.vertex_count();
        }
        let memo = Memo::new(context, &sides, wanted)?;
        let of_sum = fold.of_sum();
        let pools = if context.shortcuts { shape.pools() } else { Vec::new() };
        Ok(Self {
            context,
            shape,
            generator: Generator::new(context, shape, sides.len(), splits, &pools),
            pools,
            pieces: Pieces::new(context),
            unchecked: None,
            fold,
            gathered: Gathered {
                memo,
                heaps: sides.len(),
                entries: Vec::new(),
                unsolved: Vec::new(),
                most_unsolved: if shape.is_fallible() {
                    tuning::WAITING_WORTH_A_BREAK * sides.len()
                } else {
                    usize::MAX
                },
                is_broken_off: false,
                of_sum,
                again: None,
                lookups: 0,
                charge: context.budget.charge(),
            },
            stack: Vec::new(),
            path: Vec::new(),
            position: Vec::new(),
            solved: 0.0,
            expected: Expected::of(shape, wanted, splits),
            since_report: 0,
            waiting_at_next_forecast: if shape.is_fallible() {
                tuning::WAITING_WORTH_A_FORECAST
            } else {
                usize::MAX
            },
        })
    }

    /// The entry of the position whose heaps have these pieces.
    pub fn solve_pieces(&mut self, heaps: &[Vec<u64>]) -> Result<u32> {
        if let (Generator::Whole(_), Some(of_sum)) = (&self.generator, self.fold.of_sum()) {
            return pieces_of(heaps)
                .iter()
                .try_fold(0, |sum, piece| folds::entry(of_sum(sum, self.solve(piece)?)));
        }
        let position = self.pieces.position_of(self.shape, heaps)?;
        self.solve(&position)
    }

    /// The entry of a position.
    ///
    /// The options of a position are listed at most twice. The first time puts the unsolved ones on the stack above
    /// it, and by the time that it is on top again they are all solved. Listing them again is cheaper than keeping
    /// them, since a stack of all options would be far larger than the memo. Between those two times the position
    /// is *on the path*, and to meet it then is to have gone round a cycle.
    pub fn solve(&mut self, start: &[u64]) -> Result<u32> {
        if start.is_empty() {
            return self.fold.entry(&[]);
        }
        let start = &self.pieces.pooled(&self.pools, start)?[..];
        self.stack.clear();
        self.gathered.charge.extend(&mut self.stack, start)?;
        loop {
            let top = self.stack.len() - start.len();
            self.stack[top..].clone_into(&mut self.position);
            let state = self.gathered.memo.get(&self.position);
            match state.entry() {
                Some(entry) if top == 0 => return Ok(entry),
                Some(_) => self.stack.truncate(top),
                None => self.expand(top, state)?,
            }
        }
    }

    pub fn entries_of_options(&mut self, position: &[u64]) -> Result<&[u32]> {
        self.gathered.entries.clear();
        let position = &self.pieces.pooled(&self.pools, position)?[..];
        let is_new = self.gathered.memo.get(position).entry().is_none();
        self.solve(position)?;
        // Otherwise the last listing was its own.
        if !is_new {
            self.generator.options(&mut self.pieces, position, &mut self.gathered)?;
        }
        Ok(&self.gathered.entries)
    }

    /// Refuses to go on if the options that have just been found unsolved would take too long.
    #[cold]
    fn admit_unsolved(&mut self) -> Result<()> {
        let Self { generator, pieces, gathered, position, context, .. } = self;
        self.waiting_at_next_forecast = 2 * gathered.unsolved.len() / position.len();
        let mut list = |position: &[u64], visitor: &mut dyn Visitor| {
            generator.options(pieces, position, visitor)
        };
        context.admit(forecast(&context.budget, &gathered.unsolved, position.len(), &mut list)?)
    }

    /// Solves the position at the top of the stack, or else puts its unsolved options above it.
    fn expand(&mut self, top: usize, state: State) -> Result<()> {
        let gathered = &mut self.gathered;
        if state == State::UNSEEN {
            gathered.memo.set(&self.position, State::ON_PATH)?;
            gathered.charge.push(&mut self.path, top)?;
        }
        gathered.entries.clear();
        gathered.unsolved.clear();
        let listed = self.generator.options(&mut self.pieces, &self.position, gathered);
        if let Some(again) = gathered.again.take() {
            return Err(self.cycle_through(&again));
        }
        if std::mem::take(&mut gathered.is_broken_off) {
            gathered.most_unsolved = usize::MAX;
            return self.admit_unsolved();
        }
        listed?;
        if let Some(wanted) = self.unchecked.take_if(|_| self.pieces.has_numbered) {
            ensure_pieces_end(self.context, self.shape, &wanted, |heaps| heaps > 1)?;
        }
        self.since_report +=
            OPTIONS_PER_POSITION + gathered.entries.len() + gathered.unsolved.len();
        if gathered.unsolved.is_empty() {
            let entry = self.fold.entry(&gathered.entries)?;
            gathered.memo.set(&self.position, State(entry + State::SOLVED))?;
            self.path.pop();
            self.solved += 1.0;
        } else {
            // Taking the smallest first keeps the stack short, since they are options of the others.
            let mut options = gathered.unsolved.chunks_exact(self.position.len());
            let rises = options.clone().next() < options.clone().next_back();
            gathered.charge.reserve(&mut self.stack, gathered.unsolved.len())?;
            while let Some(option) = if rises { options.next_back() } else { options.next() } {
                self.stack.extend_from_slice(option);
            }
            if gathered.unsolved.len() / self.position.len() >= self.waiting_at_next_forecast {
                self.admit_unsolved()?;
            }
        }
        if self.since_report < OPTIONS_PER_REPORT {
            return Ok(());
        }
        self.since_report = 0;
        match self.expected {
            Expected::AtLeast(count) if self.solved <= count => {
                self.context.advance("searching", self.solved / count)
            }
            Expected::AtMost(count) => self.context.report("searching", Some(self.solved / count)),
            _ => self.context.report("searching", None),
        }
    }

    fn cycle_through(&self, again: &[u64]) -> Error {
        let path = self.path.iter().map(|&place| &self.stack[place..][..again.len()]);
        let stops: Vec<_> = path.skip_while(|stop| *stop != again).chain([again]).collect();
        let heap = |heap: &u64| match &self.pieces.on(&[0], &[*heap])[..] {
            [size] => size.to_string(),
            pieces => format!("[{}]", joined(pieces, ",")),
        };
        let played = self.shape.heaps();
        let spell = |position: &&[u64]| match played[..] {
            [only] => heap(&position[only]),
            _ => {
                format!("({})", joined(played.iter().map(|&number| heap(&position[number])), ", "))
            }
        };
        Error::endless(format!("play can go on for ever, round the cycle {}", cycle(&stops, spell)))
    }
}

/// A piece that can come back beside others makes ever new positions, and so no cycle among them.
/// A walk over single pieces finds it. `is_chosen` gets the number of a ruleset's heaps.
fn ensure_pieces_end(
    context: &Context,
    shape: &Shape,
    wanted: &Region,
    is_chosen: fn(usize) -> bool,
) -> Result<()> {
    for leaf in shape.leaves().into_iter().filter(|leaf| {
        leaf.has(|ruleset| {
            ruleset.is_fallible() && ruleset.may_split() && is_chosen(ruleset.heaps())
        })
    }) {
        let (alone, groups) = leaf.standalone();
        let sizes = wanted.merged(&groups);
        let mut walk =
            Walk::unchecked(context, &alone, &sizes, ByRecurrence::ENDING, Splits::PieceByPiece)?;
        sizes.try_for_each(|size| walk.solve(size).map(drop))?;
    }
    Ok(())
}

impl Gathered<'_> {
    /// None if the position is unsolved, which is noted.
    #[inline(always)]
    fn entry_of(&mut self, position: &[u64]) -> Result<Option<u32>> {
        // One position can have billions of options.
        self.lookups += 1;
        self.charge.budget().watch.poll_at(self.lookups)?;
        match self.memo.get(position) {
            State::UNSEEN if self.unsolved.len() >= self.most_unsolved => {
                self.is_broken_off = true;
                Err(Error::too_large("the listing was broken off"))
            }
            State::UNSEEN => self.charge.extend(&mut self.unsolved, position).map(|()| None),
            State::ON_PATH => {
                self.again = Some(position.to_vec());
                Err(Error::bad_input("play has come round in a cycle"))
            }
            state => Ok(state.entry()),
        }
    }
}

impl Visitor for Gathered<'_> {
    fn option(&mut self, position: &[u64]) -> Result<()> {
        self.entry_of(position)?.map_or(Ok(()), |entry| self.charge.push(&mut self.entries, entry))
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        let Some(of_sum) = self.of_sum else { return no_splits() };
        let mut sum = 0;
        for piece in pieces.chunks_exact(self.heaps) {
            // An unsolved piece has been noted, and then no entry of this listing is used.
            if let Some(entry) = self.entry_of(piece)? {
                sum = folds::entry(of_sum(sum, entry))?;
            }
        }
        self.charge.push(&mut self.entries, sum)
    }

    /// A run that lies in the array is copied with no look at each state. Whether one was unsolved shows afterwards,
    /// and then the run is taken again, one by one.
    fn run(&mut self, first: &mut [u64], step: &[i64], count: u64) -> Result<()> {
        self.charge.reserve(&mut self.entries, count as usize)?;
        if let Some((place, distance)) = self.memo.place_of_run(first, step, count) {
            let before = self.entries.len();
            let array = &self.memo.array[..];
            let mut all = 0;
            // An unsolved state wraps round to a number with its top bit set.
            let mut entry = |state: &u32| {
                let entry = state.wrapping_sub(State::SOLVED);
                all |= entry;
                entry
            };
            let stride = distance.unsigned_abs();
            let span = distance.unsigned_abs() * (count as usize - 1);
            let states = &array[if distance < 0 { place - span } else { place }..][..=span];
            match stride {
                0 | 1 => self.entries.extend(states.iter().map(&mut entry)),
                _ => self.entries.extend((0..count as usize).map(|i| entry(&states[i * stride]))),
            }
            if u64::from(all) < OFFSET_LIMIT {
                return Ok(());
            }
            self.entries.truncate(before);
        }
        one_by_one(self, first, step, count)
    }
}
