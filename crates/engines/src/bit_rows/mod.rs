//! Outcomes, 64 cells of a row at a time, where each move takes the same from every position that meets some linear conditions.
//!
//! [`Frame`] puts the positions in order, and [a pass](pass) solves them. It keeps only the rows that a later one can reach, so a count needs no table.

mod bits;
mod cut;
mod frame;
mod pass;
mod rows;
mod store;
mod strips;

use std::ops::Range;
use std::sync::Mutex;

use grundy_base::budget::{Charge, Cost};
use grundy_base::error::{Error, Result};
use grundy_base::vectors::with_word_instructions;
use grundy_base::watch::lock;
use grundy_games::expression::{Linear, Quantity};
use grundy_games::game::GuardedCone;
use grundy_planner::table::{Kept, PageWriter};
use grundy_planner::{
    Context, Engine, Method, Offers, Region, Session, Sink, Tabulation, Task, offers_of,
};
use itertools::Itertools;

use self::cut::Cut;
use self::frame::{Frame, dot};
use self::pass::Visitor;
use self::rows::Rows;
use self::store::Store;
use self::strips::Strip;
use crate::lines::{Bits, Layout, Table};
use crate::wavefront::Sharing;

/// For each time that a row is gone through, and for each of its words then.
const SECONDS_PER_TERM: f64 = 6e-9;
const SECONDS_PER_WORD: f64 = 3e-10;
/// For each cell and each short move within the row.
const SECONDS_PER_MARK: f64 = 1e-9;

/// The work of a shorter row is mostly that of starting it.
const FEWEST_WORDS_OF_STRIP: i64 = 32;

/// Those of two threads share no cache line.
#[derive(Clone)]
#[repr(align(128))]
struct Count(u64);

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    offers_of(session, task, |context, Tabulation { shape, region, quantity }| {
        let ends = region.ends();
        let is_possible = *quantity == Quantity::Outcome
            && ends.len() > 1
            && context.shortcuts
            && context.allows(Method::Reach);
        let cones = is_possible.then(|| shape.guarded_cones(&ends))??;
        let frame = Frame::new(&cones, &ends)?;
        Some(BitRows { whole: Rows::new(&frame, &cones, Strip::whole(&frame))?, frame, cones })
    })
}

struct BitRows {
    frame: Frame,
    cones: Vec<GuardedCone>,
    whole: Rows,
}

impl BitRows {
    /// With one strip, where one thread is as quick or has alone the memory.
    fn cut(&self, context: &Context, task: &Tabulation) -> Cut {
        let Sharing { threads, cuts_small } =
            Sharing::of(context, self.cost(context, task).seconds);
        let fewest_words = if cuts_small { 1 } else { FEWEST_WORDS_OF_STRIP };
        let vectors = self.cones.iter().flat_map(|cone| cone.generators.iter().chain([&cone.apex]));
        let mut vectors = vectors.map(|vector| self.frame.vector(vector)).collect_vec();
        vectors.retain(|vector| self.frame.has_room_for(vector));
        let rows =
            |strip| Rows::new(&self.frame, &self.cones, strip).expect("the whole has its rows");
        let fits = |cut: &Cut| context.budget.fits(context.budget.used() as f64 + cut.bytes());
        Strip::cut(&self.frame, &vectors, threads, fewest_words)
            .map(|strips| Cut::new(strips.into_iter().map(rows).collect(), threads as u64))
            .filter(fits)
            .unwrap_or_else(|| Cut::new(vec![rows(Strip::whole(&self.frame))], 1))
    }

    /// Of the wanted positions, with the charge for its memory.
    fn table<'a>(&self, context: &'a Context, task: &Tabulation) -> Result<(Table, Charge<'a>)> {
        let layout = Layout::new(&self.frame.heaps, &task.region.sides(), &[]);
        let layout = layout.ok_or_else(|| Error::too_large("the table has over 2^46 cells"))?;
        let index = self.frame.form(&index_in(&task.region, &layout));
        let mut charge = context.budget.charge();
        charge.add(layout.cells as usize / 8)?;
        let lost = Mutex::new(Bits::new(layout.cells as usize));
        let cut = self.cut(context, task);
        let visit = |row: &[i64], bits: &[u64], cells: Range<i64>, first_cell: i64| {
            let per_cell = index.slopes[row.len()];
            let at_start = index.constant + dot(row, &index.slopes) + per_cell * first_cell;
            let mut held = None;
            bits::for_each_member(bits, cells, |cell| {
                held.get_or_insert_with(|| lock(&lost))
                    .insert((at_start + per_cell * cell) as usize)
            });
        };
        cut.solve(
            context,
            &self.frame.within(&task.region),
            cut.strips.iter().map(|_| Box::new(visit) as _).collect(),
        )?;
        let lost = lost.into_inner().expect("a panic has ended the job");
        Ok((Table { layout, corner: task.region.origin(), stored: Box::new(lost) }, charge))
    }
}

impl Engine for BitRows {
    fn name(&self, _: &Context) -> &'static str {
        "bit-rows"
    }

    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        let rows = &self.whole;
        let of_terms =
            rows.terms() as f64 * (SECONDS_PER_TERM + rows.words() as f64 * SECONDS_PER_WORD);
        let of_marks =
            rows.short_moves() as f64 * self.frame.row_length() as f64 * SECONDS_PER_MARK;
        Cost { seconds: rows.count() * (of_terms + of_marks), bytes: Store::bytes(rows) }
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        if let Some(tally) = sink.as_tally() {
            let cut = self.cut(context, task);
            let level = context.level;
            let mut counts = vec![Count(0); cut.strips.len()];
            let visitors = counts.iter_mut().map(|Count(count)| -> Box<Visitor> {
                Box::new(move |_, bits, cells, _| {
                    *count += with_word_instructions(
                        level,
                        #[inline(always)]
                        || bits::count(bits, cells),
                    )
                })
            });
            cut.solve(context, &self.frame.within(&task.region), visitors.collect())?;
            tally.add_outcomes(task.region.cells(), counts.iter().map(|count| count.0).sum());
            return Ok(());
        }

        let (table, _charge) = self.table(context, task)?;
        table.deliver(context, &task.region, sink)
    }

    fn keep(&self, context: &Context, task: &Tabulation, pages: PageWriter) -> Result<Kept> {
        let (table, charge) = self.table(context, task)?;
        table.keep(context, &task.region, charge, pages)
    }

    fn bytes_per_kept_cell(&self, _: &Tabulation) -> f64 {
        1.0 / 8.0
    }
}

/// Of a position, in a table of the region.
fn index_in(region: &Region, layout: &Layout) -> Linear {
    let corner = region.0.iter().map(|range| range.start as i64).collect_vec();
    Linear { constant: -dot(&corner, &layout.strides), slopes: layout.strides.clone() }
}
