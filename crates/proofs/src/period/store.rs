//! What the searches for periods have found so far in one question, since one search serves many rows.

use std::rc::Rc;
use std::sync::Arc;

use grundy_base::error::Result;
use grundy_engines::heap::{Sequence, hexadecimal_values};
use grundy_engines::search;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::{Followers, Hexadecimal, Octal};
use grundy_planner::{Context, Leaf, Margin, region_at};
use num_bigint::BigUint;

use super::all_but::RisingValues;
use super::auxiliary::AuxiliaryRows;
use super::columns::{Columns, ProvedRow};
use super::kinds::{Kinds, RepeatingKind};
use super::octal_runs::OctalRuns;
use super::quadrant::{Quadrant, VectorFinding, seek_vector};
use super::window::{Window, bounded_window};
use super::{Aim, FAR, Solve, hexadecimal_terms};

/// The sweep refuses a row unless it is saturated well before this auxiliary heap, which therefore has the
/// deficits of every greater one.
const TALLEST: u32 = u32::MAX;

#[derive(Default)]
pub struct Store<'a> {
    octal_runs: Vec<OctalRuns<'a>>,
    hexadecimal: Vec<(Hexadecimal, Rc<Sequence<'a>>)>,
    /// For each `allbut`. None where no period was proved.
    rising: Vec<(Shape, Option<Rc<RisingValues>>)>,
    columns: Vec<Rc<Columns>>,
    /// None where there were too many.
    followers: Vec<(Leaf, Option<Arc<Followers>>)>,
    /// None where no vector was proved.
    quadrants: Vec<(Shape, Option<Rc<Quadrant>>)>,
    auxiliary_rows: Vec<Rc<AuxiliaryRows>>,
    kinds: Vec<Kinds>,
}

impl<'a> Store<'a> {
    /// For a question about another position, which may call for a longer search, and may be one of very many.
    pub fn forget_failures(&mut self) {
        const MOST_KEPT: usize = 256;
        self.columns.retain(|columns| columns.repeat.is_some());
        self.rising.retain(|(_, values)| values.is_some());
        self.quadrants.retain(|(_, quadrant)| quadrant.is_some());
        self.auxiliary_rows.retain(|rows| rows.repeat.is_some());
        if self.columns.len() + self.followers.len() + self.auxiliary_rows.len() > MOST_KEPT {
            *self = Self::default();
        }
    }

    pub fn octal_runs(&mut self, octal: &Octal) -> &mut OctalRuns<'a> {
        match self.octal_runs.iter().position(|runs| runs.octal == *octal) {
            Some(place) => &mut self.octal_runs[place],
            None => self.octal_runs.push_mut(OctalRuns::new(octal.clone())),
        }
    }

    pub fn expect_nothing(&mut self) {
        self.octal_runs.iter_mut().for_each(OctalRuns::expect_nothing);
    }

    /// The values of every heap up to `size`: by a period, if that is soon proved, and else one by one.
    pub fn hexadecimal_up_to(
        &mut self,
        context: &'a Context,
        game: &Hexadecimal,
        size: &BigUint,
    ) -> Result<Rc<Sequence<'a>>> {
        if *size > FAR.into() {
            let end = hexadecimal_terms(context, size, Aim::Value);
            let sought = self.hexadecimal(context, game, end)?;
            if sought.covers(size) {
                return Ok(sought);
            }
        }
        self.hexadecimal(context, game, region_at(std::slice::from_ref(size))?.0[0].end)
    }

    /// As far as a proof, or else at least those below `end`.
    pub(super) fn hexadecimal(
        &mut self,
        context: &'a Context,
        game: &Hexadecimal,
        end: u64,
    ) -> Result<Rc<Sequence<'a>>> {
        self.hexadecimal.retain(|(other, known)| other != game || known.covers(&(end - 1).into()));
        if let Some((_, known)) = self.hexadecimal.iter().find(|(other, _)| other == game) {
            return Ok(known.clone());
        }
        let sequence = Rc::new(hexadecimal_values(context, game, end)?);
        self.hexadecimal.push((game.clone(), sequence.clone()));
        Ok(sequence)
    }

    /// For a game that bars no amount above `barred`, if a search through at most `most` heaps proves its period.
    pub(super) fn rising_values(
        solver: &mut impl Solve<'a>,
        shape: &Shape,
        barred: &BigUint,
        most: u64,
    ) -> Result<Option<Rc<RisingValues>>> {
        if let Some((_, values)) = solver.store().rising.iter().find(|(game, _)| game == shape) {
            return Ok(values.clone());
        }
        let values = RisingValues::seek(solver, shape, barred, most)?.map(Rc::new);
        solver.store().rising.push((shape.clone(), values.clone()));
        Ok(values)
    }

    /// The leaf's row, if a search through at most `most` columns proves its period.
    pub(super) fn proved_row(
        solver: &mut impl Solve<'a>,
        leaf: &Leaf,
        open: usize,
        most: u64,
    ) -> Result<Option<ProvedRow>> {
        let context = solver.context();
        let Some((leaf, open)) = solver.store().only_lowering(context, leaf, open)? else {
            return Ok(None);
        };
        let Some(first) = Columns::first(&leaf, open) else { return Ok(None) };
        let serves = |columns: &&Rc<Columns>| {
            columns.shape == leaf.shape && columns.open == open && columns.first.contains(&first)
        };
        if let Some(earlier) = solver.store().columns.iter().find(serves) {
            return Ok(earlier.clone().row(&leaf.sizes));
        }
        let Some(window) = Window::of(&leaf.shape, &first, open, context.convention) else {
            return Ok(None);
        };
        let columns = Rc::new(Columns::search(solver, &leaf.shape, first, open, &window, most)?);
        solver.store().columns.push(columns.clone());
        Ok(columns.row(&leaf.sizes))
    }

    /// The same for a rule, by the test of Guy and Smith.
    pub(super) fn repeating_kind(
        solver: &mut impl Solve<'a>,
        leaf: &Leaf,
        open: usize,
        most: u64,
    ) -> Result<Option<RepeatingKind>> {
        let known = &mut solver.store().kinds;
        let mut kinds =
            match known.iter().position(|kinds| kinds.shape == leaf.shape && kinds.open == open) {
                Some(place) => known.swap_remove(place),
                None => Kinds::new(leaf.shape.clone(), open),
            };
        let proved = kinds.prove(solver, leaf, most);
        solver.store().kinds.push(kinds);
        proved
    }

    /// The same position in a game that only lowers its heaps, so that all its followers lie in a box. Each part
    /// that does more gives way to its [`Followers`]. It also gives the new number of the open heap.
    fn only_lowering(
        &mut self,
        context: &Context,
        leaf: &Leaf,
        open: usize,
    ) -> Result<Option<(Leaf, usize)>> {
        let mut unfolded = leaf.clone();
        for part in
            leaf.shape.leaves().into_iter().filter(|part| part.has(|game| !game.only_lowers()))
        {
            if bounded_window(&leaf.shape, open).is_none() {
                return Ok(None);
            }
            let Some(followers) = self.followers(context, Leaf::new(part, &leaf.sizes, &[]))?
            else {
                return Ok(None);
            };
            let heap = part.heaps()[0];
            unfolded.sizes[heap] = (followers.options.len() - 1).into();
            unfolded.margins[heap] = Margin::default();
            let stand_in = Shape::Played(followers, vec![heap]);
            let replace =
                &mut |other: &Shape| if other == part { &stand_in } else { other }.clone();
            unfolded.shape = unfolded.shape.with_leaves(replace);
        }
        let Leaf { shape, sizes, margins } = unfolded;
        let open = shape.heaps().partition_point(|&heap| heap < open);
        Ok(Some((Leaf::new(&shape, &sizes, &margins), open)))
    }

    fn followers(&mut self, context: &Context, part: Leaf) -> Result<Option<Arc<Followers>>> {
        let is_same =
            |(known, _): &&(Leaf, _)| known.shape == part.shape && known.sizes == part.sizes;
        if let Some((_, followers)) = self.followers.iter().find(is_same) {
            return Ok(followers.clone());
        }
        let Ok(position) = region_at(&part.sizes) else { return Ok(None) };
        let followers = search::followers(context, &part.shape, &position.origin())?.map(Arc::new);
        self.followers.push((part, followers.clone()));
        Ok(followers)
    }

    /// What a search for a vector finds in squares up to this side.
    pub(super) fn quadrant(
        solver: &mut impl Solve<'a>,
        shape: &Shape,
        side: u64,
    ) -> Result<Option<Rc<Quadrant>>> {
        let mut known = solver.store().quadrants.iter();
        if let Some((_, quadrant)) = known.find(|(game, _)| game == shape) {
            return Ok(quadrant.clone());
        }
        let quadrant = match seek_vector(solver, shape, &Quantity::Value, side)? {
            VectorFinding::Proof(quadrant) => Some(Rc::new(*quadrant)),
            _ => None,
        };
        solver.store().quadrants.push((shape.clone(), quadrant.clone()));
        Ok(quadrant)
    }

    /// A sweep that holds the row with these `fixed` heaps, and the number of the row in it.
    pub(super) fn auxiliary_rows(
        &mut self,
        context: &Context,
        fixed: &Leaf,
        limit: Option<u64>,
    ) -> Result<(Rc<AuxiliaryRows>, usize)> {
        let mut fixed = fixed.clone();
        fixed.sizes[0] = (&fixed.sizes[0]).min(&TALLEST.into()).clone();
        let row = region_at(&fixed.sizes)?;
        let serves = |swept: &&Rc<AuxiliaryRows>| {
            swept.rows.0.len() == row.0.len() && swept.rows.contains(&row)
        };
        let swept = match self.auxiliary_rows.iter().rfind(serves) {
            Some(earlier) => earlier.clone(),
            None => {
                let swept = Rc::new(AuxiliaryRows::search(context, fixed.region()?, limit)?);
                self.auxiliary_rows.push(swept.clone());
                swept
            }
        };
        let number = swept.rows.offset_of(&row, &swept.rows.strides());
        Ok((swept, number as usize))
    }
}
