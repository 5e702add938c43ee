//! Tries each theorem on every position of a box.
//!
//! The values come from reach sets with every shortcut off, which is the mex of the options and no more.
//! Even the plain sweep would not do, since it assumes that N rises with a.

use grundy_base::budget::Cost;
use grundy_base::error::{Error, Result};
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Convention, Game, Position};
use grundy_planner::tuning::passes;
use grundy_planner::{Configuration, Method, Period, Region, Session};
use grundy_theory::{Bounds, ClosedForm, MisereRule, NimHeaps, Note, Rule, Theorem};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::periods::periods;
use super::tables::tabulate;
use grundy_frames::frame::Frame;
use grundy_frames::table::Table;

/// A box with three Nim heaps has a side this many times shorter than the cube with two.
const SHRINK_FOR_THREE: u64 = 8;
/// That lets three Nim heaps have four bits.
const LEAST_SIDE_OF_THREE: u64 = 9;
/// A closed form is tried on at least this many sizes of each heap.
const LEAST_SIDE: u64 = 4;
/// A box for the search has as many cells as the side to this power.
const DIMENSIONS_BY_SEARCH: f64 = 1.6;
/// Periods are tried on every subtraction set with no greater amount.
const GREATEST_AMOUNT: u64 = 6;
/// A period must hold for this many times as far as its proof looked.
const OVERRUN: u64 = 4;
/// The gaps are tried for this many values past the depth, where every number is one.
const GAPS_PAST_DEPTH: usize = 8;
/// A value of a sample, with its share of the table that it is read from.
const BYTES_PER_CELL: f64 = 2.5;

/// How one theorem fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The theorem.
    pub theorem: &'static Theorem,
    /// How many cases met its hypothesis.
    pub cases: u64,
    /// The first case where its conclusion fails: (a, b, c, …) for a result on values, and (b, c, …) for
    /// one on thresholds or gaps. For another game it is that game's position.
    pub counterexample: Option<Position>,
}

impl Verdict {
    fn untried(theorem: &'static Theorem) -> Self {
        Self { theorem, cases: 0, counterexample: None }
    }

    fn record(&mut self, position: impl IntoIterator<Item = u64>, holds: bool) {
        self.cases += 1;
        if !holds && self.counterexample.is_none() {
            self.counterexample = Some(position.into_iter().collect());
        }
    }

    /// Takes in the verdict on some later cases.
    fn extend(&mut self, later: &Self) {
        self.cases += later.cases;
        if self.counterexample.is_none() {
            self.counterexample.clone_from(&later.counterexample);
        }
    }
}

pub fn verify(
    configuration: &Configuration,
    theorems: &[&'static Theorem],
    side: u64,
) -> Result<Vec<Verdict>> {
    if side == 0 {
        return Err(Error::bad_input("the side must be at least 1"));
    }
    let normal = &Configuration { convention: Convention::Normal, ..configuration.clone() };
    let session = normal.session()?;
    let method = if session.context.method == Method::Definition {
        session.context.method
    } else {
        Method::Reach
    };
    let plain = Configuration { method, is_plain: true, ..normal.clone() };
    let mut verdicts: Vec<_> = theorems.iter().copied().map(Verdict::untried).collect();
    let side_of_three = side.min((side / SHRINK_FOR_THREE).max(LEAST_SIDE_OF_THREE));
    for (nim_heaps, side) in [(2, side), (3, side_of_three)] {
        Sample::new(&plain, &session, nim_heaps, side)?.try_everywhere(&session, &mut verdicts)?;
    }
    for verdict in &mut verdicts {
        match verdict.theorem.rule {
            Rule::ClosedForm(form) => try_closed_form(&plain, form, side, verdict)?,
            Rule::Misere(rule) => try_misere(&plain, rule, side, verdict)?,
            Rule::Periodic => try_selective_period(normal, &plain, side, verdict)?,
            _ => {}
        }
    }
    Ok(verdicts)
}

fn table_of(
    configuration: &Configuration,
    game: &Game,
    axes: &[Axis],
    quantity: Quantity,
) -> Result<Table> {
    tabulate(&configuration.session()?, Frame::new(game, axes, quantity)?)
}

/// On boxes of about as many cells as a square of this side.
fn try_closed_form(
    plain: &Configuration,
    form: &ClosedForm,
    side: u64,
    verdict: &mut Verdict,
) -> Result<()> {
    let watch = &plain.budget().watch;
    for &(text, heaps) in form.samples {
        let game: Game = text.parse()?;
        // Reach sets give only values, and only of a game of cones. A search needs smaller boxes.
        let has_cones = !game.shape(heaps)?.has(|ruleset| !ruleset.has_finitely_many_cones());
        let (method, dimensions) = match form.quantity {
            Quantity::Value if has_cones => (plain.method, 2.0),
            _ => (Method::Definition, DIMENSIONS_BY_SEARCH),
        };
        let plain = &Configuration { method, convention: form.convention, ..plain.clone() };
        let root = (side as f64).powf(dimensions / heaps as f64) as u64;
        let side = side.min(root.max(LEAST_SIDE));
        let table =
            table_of(plain, &game, &vec![Axis::from(0..side); heaps], form.quantity.clone())?;
        let shape = game.shape(heaps)?.normal(&|_| false);
        let positions = table.frame.indices();
        for (number, value) in (0..).zip(table.cells(watch, &positions)?) {
            watch.poll_at(number)?;
            let position = positions.position_at(number);
            let sizes: Vec<_> = position.iter().map(|&size| size.into()).collect();
            if let Some(bounds) = (form.conclude)(&shape, &sizes, &mut Note::unwanted()) {
                verdict.record(position, bounds.contains(&value));
            }
        }
    }
    Ok(())
}

/// With two Nim heaps and with three, on boxes of about as many cells as a square of this side.
fn try_misere(
    plain: &Configuration,
    rule: MisereRule,
    side: u64,
    verdict: &mut Verdict,
) -> Result<()> {
    let watch = &plain.budget().watch;
    for nim_heaps in [2, 3] {
        let root = (side as f64).powf(2.0 / (nim_heaps + 1) as f64) as u64;
        let sides = vec![side.min(root.max(LEAST_SIDE)); nim_heaps + 1];
        let positions = Region::from_sides(&sides);
        let axes: Vec<_> = sides.iter().map(|&side| Axis::from(0..side)).collect();
        let values = |convention| {
            let configuration = &Configuration { convention, ..plain.clone() };
            table_of(configuration, &auxiliary_nim(nim_heaps), &axes, Quantity::Value)?
                .cells(watch, &positions)
        };
        let pairs = values(Convention::Normal)?.into_iter().zip(values(Convention::Misere)?);
        for (number, (normal, misere)) in (0..).zip(pairs) {
            watch.poll_at(number)?;
            let position = positions.position_at(number);
            let (&a, sizes) = position.split_last().expect("there is an auxiliary heap");
            let heaps = NimHeaps::new(sizes.iter().map(|&size| size.into()).collect());
            let holds = rule(&a.into(), &heaps, &normal, &mut Note::unwanted()) == misere;
            verdict.record([&[a], sizes].concat(), holds);
        }
    }
    Ok(())
}

/// With the auxiliary heap last.
fn auxiliary_nim(nim_heaps: usize) -> Game {
    (1..nim_heaps).fold(Game::nim(), |sum, _| sum + Game::nim()) | Game::nim()
}

/// For each small set of amounts and each small Nim heap, that a period is proved and that the plain values
/// keep it far past where the proof looked. A case is the Nim heap and then the amounts.
fn try_selective_period(
    configuration: &Configuration,
    plain: &Configuration,
    side: u64,
    verdict: &mut Verdict,
) -> Result<()> {
    let nim_heaps = Axis::from(0..side.isqrt());
    let prover =
        Configuration { method: Method::Automatic, is_plain: false, ..configuration.clone() };
    for amounts in (1..=GREATEST_AMOUNT).powerset().skip(1) {
        let game: Game = format!("nim | sub({})", joined(&amounts, ",")).parse()?;
        let rows = periods(
            &prover.session()?,
            &game,
            &[nim_heaps.clone(), Axis::from(0..)],
            Quantity::Value,
        )?;
        let length = OVERRUN * rows.iter().map(|row| row.searched).fold(1, u64::max);
        let table =
            table_of(plain, &game, &[nim_heaps.clone(), Axis::from(0..length)], Quantity::Value)?;
        let cells = table.cells(&plain.budget().watch, &table.frame.indices())?;
        for ((a, row), values) in (0..).zip(rows).zip(cells.chunks(length as usize)) {
            let holds = |found: Period| {
                let values = values.get(found.preperiod.to_usize()?..)?;
                let period = found.period.to_usize()?;
                Some(values.iter().zip(values.get(period..)?).all(|(early, late)| early == late))
            };
            verdict.record(
                [&[a], &amounts[..]].concat(),
                row.proved && row.found.and_then(holds) == Some(true),
            );
        }
    }
    Ok(())
}

/// Auxiliary Nim on a cube.
struct Sample {
    /// Of the Nim heaps.
    positions: Region,
    side: usize,
    /// With the auxiliary heap fastest.
    values: Vec<u16>,
    /// Every heap and every value, made once.
    naturals: Vec<BigUint>,
}

impl Sample {
    fn new(plain: &Configuration, session: &Session, nim_heaps: usize, side: u64) -> Result<Self> {
        let cells = (side as f64).powi(nim_heaps as i32 + 1);
        session.admit(Cost {
            seconds: cells * passes::SECONDS_TO_VERIFY,
            bytes: cells * BYTES_PER_CELL,
        })?;
        let game = auxiliary_nim(nim_heaps);
        let table =
            table_of(plain, &game, &vec![Axis::from(0..side); nim_heaps + 1], Quantity::Value)?;
        let mut values = vec![0; table.frame.indices().cells() as usize];
        // A slice at a time, so that the monitor is heard.
        let mut slice = table.frame.indices();
        for (size, cells) in (0..).zip(values.chunks_mut(side.pow(nim_heaps as u32) as usize)) {
            session.context.report("verifying", None)?;
            slice.0[0] = size..size + 1;
            table.read(&slice.0, cells)?;
        }
        Ok(Self {
            positions: Region::from_sides(&vec![side; nim_heaps]),
            side: side as usize,
            values,
            naturals: (0..side * (nim_heaps as u64 + 1)).map(BigUint::from).collect(),
        })
    }

    /// N at these Nim heaps, for each auxiliary heap.
    fn column(&self, sizes: &[u64]) -> &[u16] {
        let number = sizes.iter().fold(0, |number, &size| number * self.side + size as usize);
        &self.values[number * self.side..][..self.side]
    }

    /// None if the cube does not reach it.
    fn threshold(&self, sizes: &[u64]) -> Option<BigUint> {
        let depths = sizes.iter().sum::<u64>()..;
        let mut column = self.column(sizes).iter().zip(depths);
        column.position(|(&value, depth)| u64::from(value) == depth).map(BigUint::from)
    }

    /// The gaps of the Nim position, to a little past its depth.
    fn gaps(&self, sizes: &[u64]) -> impl Iterator<Item = usize> {
        let mut reached = vec![false; sizes.iter().sum::<u64>() as usize + GAPS_PAST_DEPTH];
        for heap in 0..sizes.len() {
            (0..sizes[heap]).for_each(|size| {
                reached[usize::from(self.column(&with(sizes, heap, size))[0])] = true
            });
        }
        (0..reached.len()).filter(move |&value| !reached[value])
    }

    /// Tries each theorem on every position, a row of them to a thread.
    fn try_everywhere(&self, session: &Session, verdicts: &mut [Verdict]) -> Result<()> {
        let side = self.side as u64;
        let untried: Vec<_> =
            verdicts.iter().map(|verdict| Verdict::untried(verdict.theorem)).collect();
        let try_row = |row: u64, of_row: &mut Vec<Verdict>| {
            of_row.clone_from(&untried);
            for number in row * side..(row + 1) * side {
                self.try_all(&self.positions.position_at(number), of_row);
            }
            Ok(())
        };
        session.context.in_order("verifying", self.positions.cells() / side, try_row, |of_row| {
            verdicts.iter_mut().zip(of_row).for_each(|(verdict, later)| verdict.extend(later));
            Ok(())
        })
    }

    fn try_all(&self, sizes: &[u64], verdicts: &mut [Verdict]) {
        let heaps = NimHeaps::new(sizes.iter().map(|&size| size.into()).collect());
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.theorem.covers(&heaps)) {
            self.try_rule(verdict.theorem.rule, sizes, &heaps, |a, holds| {
                // This is for each cell, so the position is put together only where it is needed.
                match holds {
                    true => verdict.cases += 1,
                    false => verdict.record(a.into_iter().chain(sizes.iter().copied()), false),
                }
            });
        }
    }

    /// Calls `case` for each case that meets the hypothesis, with its auxiliary heap and whether it holds.
    fn try_rule(
        &self,
        rule: Rule,
        sizes: &[u64],
        heaps: &NimHeaps,
        mut case: impl FnMut(Option<u64>, bool),
    ) {
        let column = self.column(sizes);
        let note = &mut Note::unwanted();
        let naturals = &self.naturals[..];
        let value_at = |a: usize| &naturals[usize::from(column[a])];
        let threshold_within = |bounds: Option<Bounds>| match (bounds?, self.threshold(sizes)) {
            (bounds, Some(threshold)) => Some(bounds.contains(&threshold)),
            // A threshold beyond the cube can refute a bound, but not confirm one.
            (bounds, None) => (bounds.most? < self.side.into()).then_some(false),
        };
        match rule {
            Rule::Value(rule) => {
                for (a, size) in naturals[..column.len()].iter().enumerate() {
                    if let Some(bounds) = &rule(size, heaps, note) {
                        case(Some(a as u64), bounds.contains(value_at(a)));
                    }
                }
            }
            Rule::NextValue(rule) => {
                for (a, size) in naturals[..column.len()].iter().enumerate().skip(1) {
                    if let Some(bounds) = &rule(size, heaps, value_at(a - 1)) {
                        case(Some(a as u64), bounds.contains(value_at(a)));
                    }
                }
            }
            Rule::Threshold(rule) => {
                threshold_within(rule(heaps, note)).into_iter().for_each(|holds| case(None, holds));
            }
            Rule::NextThreshold(rule) => {
                let lowered = (0..sizes.len()).filter(|&heap| sizes[heap] > 0);
                let before =
                    lowered.map(|heap| self.threshold(&with(sizes, heap, sizes[heap] - 1)));
                let bounds =
                    before.collect::<Option<Vec<_>>>().and_then(|before| rule(heaps, &before));
                threshold_within(bounds).into_iter().for_each(|holds| case(None, holds));
            }
            Rule::Remainder(rule) => {
                for bit in 0..heaps.or.bits() {
                    let Some(rest) = rule(heaps, bit, note) else { continue };
                    let rest: Vec<_> = rest.sizes.iter().filter_map(BigUint::to_u64).collect();
                    for (a, (value, rest)) in (0..).zip(column.iter().zip(self.column(&rest))) {
                        case(Some(a), value.min(&(1 << bit)) == rest.min(&(1 << bit)));
                    }
                }
            }
            Rule::Gap(rule) => self.gaps(sizes).enumerate().for_each(|(earlier, gap)| {
                case(None, rule(heaps, &earlier.into()) == gap.into());
            }),
            Rule::Misere(_) | Rule::Periodic | Rule::ClosedForm(_) => {}
        }
    }
}

fn with(sizes: &[u64], heap: usize, size: u64) -> Vec<u64> {
    [&sizes[..heap], &[size], &sizes[heap + 1..]].concat()
}
