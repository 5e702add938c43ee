//! Tries each theorem on every position of a box.
//!
//! The values come from reach sets with every shortcut off, which is the mex of the options and no more.
//! Even the plain sweep would not do, since it assumes that N rises with a.

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::frame::Frame;
use super::periods::periods;
use super::table::Table;
use super::tables::tabulate;
use crate::engine::tuning::passes;
use crate::engine::{Cost, Region};
use crate::error::{Error, Result};
use crate::expression::Quantity;
use crate::game::{Axis, Convention, Game, Position};
use crate::period::Period;
use crate::solve::{Configuration, Method, Session};
use crate::theory::{Bounds, ClosedForm, NimHeaps, Note, Rule, Theorem};
use crate::words::joined;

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
    let method = if session.method == Method::Definition { session.method } else { Method::Reach };
    let plain = Configuration { method, is_plain: true, ..normal.clone() };
    let untried =
        || theorems.iter().map(|theorem| Verdict { theorem, cases: 0, counterexample: None });
    let mut verdicts: Vec<_> = untried().collect();
    for (nim_heaps, side) in [(2, side), (3, side.min((side / 8).max(9)))] {
        let sample = Sample::new(&plain, &session, nim_heaps, side)?;
        let try_position = |number, own: &mut Vec<Verdict>| {
            *own = untried().collect();
            for number in number * side..(number + 1) * side {
                sample.try_all(&sample.positions.position_at(number), own);
            }
            Ok(())
        };
        session.context.in_order(
            "verifying",
            sample.positions.cells() / side,
            try_position,
            |own| {
                for (verdict, own) in verdicts.iter_mut().zip(own) {
                    verdict.cases += own.cases;
                    verdict.counterexample =
                        verdict.counterexample.take().or(own.counterexample.clone());
                }
                Ok(())
            },
        )?;
    }
    for verdict in &mut verdicts {
        let case = &mut |position: &[u64], holds: bool| {
            verdict.cases += 1;
            if !holds && verdict.counterexample.is_none() {
                verdict.counterexample = Some(position.iter().copied().collect());
            }
        };
        match verdict.theorem.rule {
            Rule::ClosedForm(form) => try_closed_form(&plain, form, side, case)?,
            Rule::Periodic => try_selective_period(normal, &plain, side, case)?,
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

/// On boxes of about as many cells as a square of this side, with at least 4 sizes of each heap.
fn try_closed_form(
    plain: &Configuration,
    form: &ClosedForm,
    side: u64,
    case: &mut dyn FnMut(&[u64], bool),
) -> Result<()> {
    // The depth is had only by search, so its boxes are smaller.
    let (method, dimensions) = match form.quantity {
        Quantity::Depth => (Method::Definition, 1.6),
        _ => (plain.method, 2.0),
    };
    let plain = &Configuration { method, convention: form.convention, ..plain.clone() };
    let watch = &plain.budget().watch;
    for &(text, heaps) in form.samples {
        let (game, side): (Game, _) = (
            text.parse()?,
            side.min(((side as f64).powf(dimensions / heaps as f64) as u64).max(4)),
        );
        let table =
            table_of(plain, &game, &vec![Axis::from(0..side); heaps], form.quantity.clone())?;
        let (shape, positions) = (game.shape(heaps)?.normal(&|_| false), table.frame.indices());
        for (number, value) in (0..).zip(table.cells(watch, &positions)?) {
            watch.pulse_at(number)?;
            let position = positions.position_at(number);
            let sizes: Vec<_> = position.iter().map(|&size| size.into()).collect();
            if let Some(bounds) = (form.conclude)(&shape, &sizes, &mut Note::new(false)) {
                case(&position, bounds.contains(&value));
            }
        }
    }
    Ok(())
}

/// For each set of amounts up to 6 and each small Nim heap, that a period is proved and that the plain values
/// keep it for four times as far as the proof looked. A case is the Nim heap and then the amounts.
fn try_selective_period(
    configuration: &Configuration,
    plain: &Configuration,
    side: u64,
    case: &mut dyn FnMut(&[u64], bool),
) -> Result<()> {
    let nim_heaps = Axis::from(0..side.isqrt());
    let prover =
        Configuration { method: Method::Automatic, is_plain: false, ..configuration.clone() };
    for amounts in (1..=6).powerset().skip(1) {
        let game: Game = format!("nim | sub({})", joined(&amounts, ",")).parse()?;
        let rows = periods(
            &prover.session()?,
            &game,
            &[nim_heaps.clone(), Axis::from(0..)],
            Quantity::Value,
        )?;
        let length = 4 * rows.iter().map(|row| row.searched).max().unwrap_or(0).max(1);
        let table =
            table_of(plain, &game, &[nim_heaps.clone(), Axis::from(0..length)], Quantity::Value)?;
        let cells = table.cells(&plain.budget().watch, &table.frame.indices())?;
        for ((a, row), values) in (0..).zip(rows).zip(cells.chunks(length as usize)) {
            let holds = |found: Period| {
                let (values, period) =
                    (values.get(found.preperiod.to_usize()?..)?, found.period.to_usize()?);
                Some(values.iter().zip(values.get(period..)?).all(|(early, late)| early == late))
            };
            case(
                &[&[a], &amounts[..]].concat(),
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
}

impl Sample {
    fn new(plain: &Configuration, session: &Session, nim_heaps: usize, side: u64) -> Result<Self> {
        let cells = (side as f64).powi(nim_heaps as i32 + 1);
        session.admit(Cost { seconds: cells * passes::SECONDS_TO_VERIFY, bytes: cells * 2.5 })?;
        let game = (1..nim_heaps).fold(Game::nim(), |sum, _| sum + Game::nim()) | Game::nim();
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
        let mut reached = vec![false; sizes.iter().sum::<u64>() as usize + 8];
        for heap in 0..sizes.len() {
            (0..sizes[heap]).for_each(|size| {
                reached[usize::from(self.column(&with(sizes, heap, size))[0])] = true
            });
        }
        (0..reached.len()).filter(move |&value| !reached[value])
    }

    fn try_all(&self, sizes: &[u64], verdicts: &mut [Verdict]) {
        let heaps = NimHeaps::new(sizes.iter().map(|&size| size.into()).collect());
        for verdict in verdicts.iter_mut().filter(|verdict| verdict.theorem.covers(&heaps)) {
            self.try_rule(verdict.theorem.rule, sizes, &heaps, |a, holds| {
                verdict.cases += 1;
                if !holds && verdict.counterexample.is_none() {
                    verdict.counterexample =
                        Some(a.into_iter().chain(sizes.iter().copied()).collect());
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
        let (column, note) = (self.column(sizes), &mut Note::new(false));
        let values = || (0u64..).zip(column.iter().map(|&value| BigUint::from(value)));
        let threshold_within = |bounds: Option<Bounds>| match (bounds?, self.threshold(sizes)) {
            (bounds, Some(threshold)) => Some(bounds.contains(&threshold)),
            // A threshold beyond the cube can refute a bound, but not confirm one.
            (bounds, None) => (bounds.most? < self.side.into()).then_some(false),
        };
        match rule {
            Rule::Value(rule) => values().for_each(|(a, value)| {
                if let Some(bounds) = rule(&a.into(), heaps, note) {
                    case(Some(a), bounds.contains(&value));
                }
            }),
            Rule::NextValue(rule) => {
                values().skip(1).zip(column).for_each(|((a, value), &before)| {
                    if let Some(bounds) = rule(&a.into(), heaps, &before.into()) {
                        case(Some(a), bounds.contains(&value));
                    }
                })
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
                    for (a, (own, rest)) in (0..).zip(column.iter().zip(self.column(&rest))) {
                        case(Some(a), own.min(&(1 << bit)) == rest.min(&(1 << bit)));
                    }
                }
            }
            Rule::Gap(rule) => self.gaps(sizes).enumerate().for_each(|(earlier, gap)| {
                case(None, rule(heaps, &earlier.into()) == gap.into());
            }),
            Rule::Periodic | Rule::ClosedForm(_) => {}
        }
    }
}

fn with(sizes: &[u64], heap: usize, size: u64) -> Vec<u64> {
    [&sizes[..heap], &[size], &sizes[heap + 1..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::falsehoods::FALSEHOODS;

    #[test]
    fn a_wrong_statement_of_each_kind_is_caught() {
        let theorems: Vec<_> = FALSEHOODS.iter().collect();
        let verdicts = verify(&Configuration::default(), &theorems, 16).unwrap();
        let found: Vec<_> = verdicts
            .iter()
            .map(|verdict| verdict.counterexample.as_ref().unwrap().to_string())
            .collect();
        assert_eq!(found, ["0 3 3", "1 1 1", "5 6", "1 2", "0 0 1", "1 1", "0 0"]);
    }
}
