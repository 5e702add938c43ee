//! Periods of a *row*: the positions that differ only in the size of one heap, the *open* one.
//!
//! [`prove`] picks the argument that suits the row. It serves both `period`, and the value of a position far
//! along a row. `docs/engines.md` has the arguments.

mod all_but;
mod auxiliary;
mod columns;
mod evidence;
mod kinds;
mod observed;
mod octal_runs;
mod proof;
mod quadrant;
mod store;
mod tail;
mod window;

use std::rc::Rc;

use grundy_base::budget::Cost;
use grundy_base::error::{ErrorKind, Result};
use grundy_engines::heap::terms_for_three_heaps;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{Hexadecimal, Octal, Rule, Ruleset, Subtraction};
use grundy_games::game::{Convention, Shape};
use grundy_planner::table::Source;
use grundy_planner::{Context, Leaf, Margin, Region};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use self::all_but::RisingValues;
use self::auxiliary::expected_preperiod;
use self::columns::ProvedRow;
pub use self::evidence::Evidence;
pub use self::observed::{Translation, observed_period, observed_vectors};
pub use self::octal_runs::Run;
pub use self::proof::Period;
pub use self::proof::Proof;
pub use self::quadrant::{GREATEST_SIDE, Quadrant, VectorFinding, seek_vector};
pub use self::store::Store;
pub use self::tail::Tail;
use self::window::bounded_window;

/// A shorter heap is as quick to compute through as its period is to prove.
pub const FAR: u64 = 1 << 12;
/// A heap is far along a row of Auxiliary Nim at so many times the expected preperiod.
const FAR_IN_PREPERIODS: u64 = 4;
/// Beside a shorter heap, the period of the one row is quicker to prove than a vector.
const FAR_ACROSS: u64 = 1 << 8;
/// A search that fails should cost much less than computing through to the heap, so it goes one part in so many.
const SHARE_SOUGHT: u64 = 4;

pub struct Row<'r> {
    /// In normal form, and in normal play no sum. It need not have the open heap, if no move can change that.
    pub shape: &'r Shape,
    /// For [`Aim::Period`] the first position of the row, and otherwise the one whose value is wanted.
    pub sizes: &'r [BigUint],
    pub open: usize,
    /// The value of the parts that stand beside the shape in a sum. It is xored into every value of the row.
    pub xor: &'r BigUint,
    /// The rows that may be asked about next. One search serves them too, where it can.
    pub margins: &'r [Margin],
}

/// What a proof is wanted for, which decides how long it is worth seeking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// As far as the user's limit, or the default for the game.
    Period,
    /// No further than makes it the quicker way to this one value.
    Value,
}

pub enum Finding<'a> {
    Proof(Proof<'a>),
    /// For [`Aim::Period`]: the values of the open heap, without the xor, which prove nothing.
    Unproved(Run<'a>),
    /// For [`Aim::Value`]: that, since it was computed on the way.
    Value(u32),
    Nothing,
}

/// What a proof needs of the solver. The solver in turn uses proofs, so this trait keeps the two apart.
pub trait Solve<'a> {
    fn context(&self) -> &'a Context;

    fn store(&mut self) -> &mut Store<'a>;

    fn cost_of_values(&self, shape: &Shape, region: &Region) -> Result<Cost>;

    fn values_on(&self, shape: &Shape, region: &Region) -> Result<Source>;

    fn quantity_at(
        &mut self,
        shape: &Shape,
        sizes: &[BigUint],
        quantity: &Quantity,
    ) -> Result<BigUint>;
}

/// Seeks a proof that the values of a row are periodic.
pub fn prove<'a>(solver: &mut impl Solve<'a>, row: &Row, aim: Aim) -> Result<Finding<'a>> {
    let Some(open) = row.shape.groups().iter().position(|heaps| heaps.contains(&row.open)) else {
        return Ok(Finding::Proof(Proof::of_idle_heap()));
    };
    let leaf = Leaf::new(row.shape, row.sizes, row.margins);
    let size = &leaf.sizes[open];
    // The tokens of any other Nim heaps that have merged with the open one.
    let merged = size - &row.sizes[row.open];

    let context = solver.context();
    let is_normal = context.convention.is_normal();
    let beside_nim = leaf.shape.beside_nim().is_some_and(|(heaps, _)| heaps.contains(&open));
    let auxiliary = leaf.shape.as_auxiliary().filter(|heaps| heaps.auxiliary.is_some());

    let proof = match &leaf.shape {
        shape if is_normal && let Some(octal) = shape.ruleset_as() => {
            return of_octal(solver, octal, &leaf, aim);
        }
        shape if is_normal && let Some(game) = shape.ruleset_as() => {
            return of_hexadecimal(solver, game, size, aim);
        }
        shape if let Some(barred) = shape.ruleset_as().and_then(Subtraction::greatest_barred) => {
            let values = match aim {
                Aim::Period => Store::rising_values(solver, shape, &barred, u64::MAX)?,
                Aim::Value => far_all_but(solver, &leaf)?,
            };
            values.map(Proof::of_all_but)
        }
        Shape::Nim(_) if is_normal => Some(Proof::of_nim_heap(row.xor, &merged)),
        _ if is_normal && beside_nim && row.xor.is_zero() => Some(by_saturation(solver, row)?),
        // The auxiliary heap and a Nim heap have tokens, so misère play has the same values.
        _ if let Some(heaps) = auxiliary.filter(|_| !beside_nim && row.xor.is_zero()) => {
            let limit = if aim == Aim::Value { size.to_u64() } else { context.period_limit };
            let fixed: Vec<_> =
                heaps.auxiliary.into_iter().chain(heaps.nim).filter(|&heap| heap != open).collect();
            let fixed = leaf.as_position_of(Shape::auxiliary(fixed.len() - 1), &fixed);
            let (rows, number) = solver.store().auxiliary_rows(context, &fixed, limit)?;
            Proof::of_auxiliary_row(rows, number, fixed.sizes.iter().sum(), &merged)
        }
        shape if shape.ruleset_as::<Rule>().is_some_and(|rule| is_normal || !rule.may_split()) => {
            let most = if aim == Aim::Value { columns_worth_seeking(size) } else { u64::MAX };
            Store::repeating_kind(solver, &leaf, open, most)?.map(Proof::of_kinds).transpose()?
        }
        _ => {
            let row = match aim {
                Aim::Period => Store::proved_row(solver, &leaf, open, u64::MAX)?,
                Aim::Value => row_worth_proving(solver, &leaf, open)?,
            };
            row.map(|row| Proof::of_columns(row, &merged))
        }
    };
    Ok(proof.map_or(Finding::Nothing, Finding::Proof))
}

fn row_worth_proving<'a>(
    solver: &mut impl Solve<'a>,
    leaf: &Leaf,
    open: usize,
) -> Result<Option<ProvedRow>> {
    unless_too_large(Store::proved_row(
        solver,
        leaf,
        open,
        columns_worth_seeking(&leaf.sizes[open]),
    ))
}

/// An engine may still reach a position whose period is past the limits.
fn unless_too_large<T>(found: Result<Option<T>>) -> Result<Option<T>> {
    match found {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        found => found,
    }
}

fn columns_worth_seeking(size: &BigUint) -> u64 {
    size.to_u64().map_or(u64::MAX, |size| size / SHARE_SOUGHT)
}

fn of_octal<'a>(
    solver: &mut impl Solve<'a>,
    octal: &Octal,
    leaf: &Leaf,
    aim: Aim,
) -> Result<Finding<'a>> {
    let context = solver.context();
    let size = &leaf.sizes[0];
    let runs = solver.store().octal_runs(octal);
    if aim == Aim::Period {
        let run = runs.until_proved(context)?;
        return Ok(Proof::of_octal(octal, &run).map_or(Finding::Unproved(run), Finding::Proof));
    }
    let (value, run) = runs.value(context, size, &(size + leaf.margins[0].above))?;
    let proof = Proof::of_octal(octal, &run).filter(|proof| *size >= proof.searched.into());
    Ok(proof.map_or(Finding::Value(value), Finding::Proof))
}

/// Among how many heaps the period of a hexadecimal game is sought.
fn hexadecimal_terms(context: &Context, size: &BigUint, aim: Aim) -> u64 {
    let limit = context.period_limit.unwrap_or(grundy_engines::heap::HEXADECIMAL_TERMS);
    if aim == Aim::Value { limit.min(columns_worth_seeking(size)) } else { limit }
}

fn of_hexadecimal<'a>(
    solver: &mut impl Solve<'a>,
    game: &Hexadecimal,
    size: &BigUint,
    aim: Aim,
) -> Result<Finding<'a>> {
    let context = solver.context();
    let end = hexadecimal_terms(context, size, aim);
    let sequence = solver.store().hexadecimal(context, game, end)?;
    Ok(match (sequence.cycle, aim) {
        (Some(cycle), _) => {
            let terms = terms_for_three_heaps(game, cycle);
            Finding::Proof(Proof::by_guy_and_smith(sequence, cycle, terms))
        }
        (None, Aim::Period) => Finding::Unproved(Run::Kept(sequence)),
        (None, Aim::Value) => Finding::Nothing,
    })
}

/// The proved values of an `allbut` of a finite set, for a heap so long that they are the quicker way.
pub fn far_all_but<'a>(
    solver: &mut impl Solve<'a>,
    leaf: &Leaf,
) -> Result<Option<Rc<RisingValues>>> {
    let barred = leaf.shape.ruleset_as().and_then(Subtraction::greatest_barred);
    let Some(barred) = barred.filter(|_| leaf.sizes[0] > FAR.into()) else { return Ok(None) };
    let most = columns_worth_seeking(&leaf.sizes[0]);
    unless_too_large(Store::rising_values(solver, &leaf.shape, &barred, most))
}

/// For a Nim heap beside any game. Its values rise strictly, so only the first of the row can be 0.
fn by_saturation<'a>(solver: &mut impl Solve<'a>, row: &Row) -> Result<Proof<'a>> {
    let first = &row.sizes[row.open];
    let threshold = solver.quantity_at(row.shape, row.sizes, &Quantity::Threshold)?;
    let is_lost = solver.quantity_at(row.shape, row.sizes, &Quantity::Outcome)?.is_zero();
    Ok(Proof::by_saturation(first + threshold, is_lost.then(|| first.clone())))
}

/// The heap of a position that is so long that a period may be the quicker way to its value.
pub fn far_heap(leaf: &Leaf, convention: Convention) -> Option<usize> {
    if convention.is_normal() && leaf.shape.ruleset_as::<Octal>().is_some() {
        // Its values are computed in order anyway, and a proof can only end that early.
        return Some(0);
    }
    let longest = |heaps: &[usize]| heaps.iter().copied().max_by_key(|&heap| &leaf.sizes[heap]);
    if let Some(heaps) = leaf.shape.as_auxiliary() {
        let open = longest(&heaps.nim)?;
        let others = heaps.nim.iter().filter(|&&heap| heap != open);
        let next_longest = others.map(|&heap| &leaf.sizes[heap]).max()?.to_u32()?;
        let expected = expected_preperiod(&Region::at(&[1, next_longest.into()]));
        return (leaf.sizes[open] > (FAR_IN_PREPERIODS * expected).into()).then_some(open);
    }
    // In normal play, a Nim heap beside a game is left to saturation.
    let beside = leaf.shape.beside_nim().filter(|_| convention.is_normal());
    let heaps = beside.map_or_else(|| leaf.shape.heaps(), |(_, rest)| rest.heaps());
    longest(&heaps).filter(|&open| leaf.sizes[open] > FAR.into())
}

/// A far heap from which a move takes only so much, and how many tokens it can do without. The position without
/// those has the same moves, and they lead to the same values.
pub fn spare_tokens<'a>(
    solver: &mut impl Solve<'a>,
    leaf: &Leaf,
) -> Result<Option<(usize, BigUint)>> {
    let open = far_heap(leaf, solver.context().convention);
    let Some(open) = open.filter(|&open| bounded_window(&leaf.shape, open).is_some()) else {
        return Ok(None);
    };
    let size = &leaf.sizes[open];
    Ok(row_worth_proving(solver, leaf, open)?.map(|row| {
        (open, size - row.size_from(row.repeat.cycle.preperiod + row.repeat.window, size))
    }))
}

/// Whether a position has two heaps, both so long that a vector may be the quicker way to its value.
pub fn is_far_across(leaf: &Leaf) -> bool {
    matches!(&leaf.sizes[..], [a, b] if *a.min(b) > FAR_ACROSS.into() && *a.max(b) > FAR.into())
}

/// A proved vector, for a position that [is far across](is_far_across).
pub fn far_quadrant<'a>(solver: &mut impl Solve<'a>, leaf: &Leaf) -> Result<Option<Rc<Quadrant>>> {
    if !is_far_across(leaf) {
        return Ok(None);
    }
    let side = columns_worth_seeking(&(&leaf.sizes[0] * &leaf.sizes[1]).sqrt());
    let limit = solver.context().period_limit.unwrap_or(GREATEST_SIDE);
    unless_too_large(Store::quadrant(solver, &leaf.shape, side.min(limit)))
}
