//! What the searches for periods have found so far in one question, since one search serves many rows.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use num_bigint::BigUint;

use super::Solve;
use super::auxiliary::AuxiliaryRows;
use super::columns::{Columns, ProvedRow};
use super::kinds::{Kinds, RepeatingKind};
use super::quadrant::{Quadrant, VectorFinding, seek_vector};
use super::window::{Window, bounded_window};
use crate::engine::heap::Sequence;
use crate::engine::{Context, Leaf, Margin, region_at, search};
use crate::error::Result;
use crate::expression::Quantity;
use crate::game::Shape;
use crate::game::rulesets::{Followers, Octal};

/// The sweep refuses a row unless it is saturated well before this auxiliary heap, which therefore has the
/// deficits of every greater one.
const TALLEST: u32 = u32::MAX;
/// The values of a heap are computed on to one that is expected, if that is at most so many times as large.
const MOST_AHEAD: u32 = 8;

#[derive(Default)]
pub struct Store<'a> {
    /// For each game, the longest so far.
    sequences: Vec<(Octal, Rc<Sequence<'a>>)>,
    /// Those that were computed for the sake of a period, and so as far as the limit on that.
    sought_sequences: Vec<(Octal, Rc<Sequence<'a>>)>,
    /// The heaps of octal games that are to be asked about.
    expected: Vec<(Octal, BTreeSet<BigUint>)>,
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
        self.quadrants.retain(|(_, quadrant)| quadrant.is_some());
        self.auxiliary_rows.retain(|rows| rows.repeat.is_some());
        if self.columns.len() + self.followers.len() + self.auxiliary_rows.len() > MOST_KEPT {
            *self = Self::default();
        }
    }

    /// Notes that a heap is to be asked about, and says whether its value is there already.
    pub fn expect(&mut self, octal: &Octal, size: &BigUint) -> bool {
        match self.expected.iter_mut().find(|(game, _)| game == octal) {
            Some((_, sizes)) => drop(sizes.insert(size.clone())),
            None => self.expected.push((octal.clone(), [size.clone()].into())),
        }
        self.sequences.iter().any(|(game, sequence)| game == octal && sequence.covers(size))
    }

    pub fn expect_nothing(&mut self) {
        self.expected.clear();
    }

    /// The values of every heap up to `size`.
    pub fn sequence(
        &mut self,
        context: &'a Context<'a>,
        octal: &Octal,
        size: &BigUint,
    ) -> Result<Rc<Sequence<'a>>> {
        // Sizes that rise one by one would otherwise have it computed again for each.
        let known = self.sequences.iter().find(|(game, _)| game == octal);
        let known = known
            .filter(|_| context.checkpoints.is_none())
            .map_or(0, |(_, sequence)| sequence.values.len());
        let expected = self.expected.iter().find(|(game, _)| game == octal);
        let expected =
            expected.and_then(|(_, sizes)| sizes.range(..=size * MOST_AHEAD).next_back());
        let end = (expected.map_or(size, |expected| expected.max(size)) + 1u8)
            .max((known + known / 2).into());
        // A shorter one gives its memory back first.
        self.sequences.retain(|(game, sequence)| game != octal || sequence.covers(size));
        sequence_of(&mut self.sequences, octal, || Sequence::up_to(context, octal, &end))
    }

    pub(super) fn sequence_until_proved(
        &mut self,
        context: &'a Context<'a>,
        octal: &Octal,
    ) -> Result<Rc<Sequence<'a>>> {
        sequence_of(&mut self.sought_sequences, octal, || Sequence::until_proved(context, octal))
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

fn sequence_of<'a>(
    known: &mut Vec<(Octal, Rc<Sequence<'a>>)>,
    octal: &Octal,
    compute: impl FnOnce() -> Result<Sequence<'a>>,
) -> Result<Rc<Sequence<'a>>> {
    if let Some((_, sequence)) = known.iter().find(|(game, _)| game == octal) {
        return Ok(sequence.clone());
    }
    let sequence = Rc::new(compute()?);
    known.push((octal.clone(), sequence.clone()));
    Ok(sequence)
}
