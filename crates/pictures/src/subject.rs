//! A table that is to be drawn, and the heights of its cells.

use grundy_base::error::{Error, Result};
use grundy_base::watch::Watch;
use grundy_base::words::{OUTCOMES, joined};
use grundy_games::expression::{Mark, Quantity};
use grundy_planner::table::Summary;
use grundy_planner::{Region, Session};
use grundy_queries::query::{Selection, Table, ensure_number};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Figure;
use super::interval::Interval;
use super::patches::Patch;
use super::title::Title;

/// The cells of a picture lie less than this apart.
pub const SPREAD_LIMIT: u64 = 1 << 62;
/// The height of a cell that has no number.
pub const BLANK: u64 = 0;
/// The cells that are read at a time.
pub const WINDOW_CELLS: u64 = 1 << 16;

pub struct Subject<'a> {
    pub table: Table,
    pub selection: &'a Selection,
    pub figure: &'a Figure,
    pub least: BigInt,
    /// The greatest cell less the least.
    pub spread: u64,
    /// From the least cell to the greatest, if the scale is logarithmic.
    pub logarithmic: Option<Interval>,
    pub title: Title,
    /// What a blank cell means, if there is one.
    pub key: Option<String>,
}

impl<'a> Subject<'a> {
    pub fn new(
        session: &Session,
        table: Table,
        selection: &'a Selection,
        figure: &'a Figure,
    ) -> Result<Self> {
        let summary = table.summarise(&session.context)?;
        ensure_number(session, &table.frame, &summary)?;
        let key = key_to_blanks(session, &table, selection, &summary);
        let frame = &table.frame;
        let is_outcome = frame.quantity == Quantity::Outcome;
        let (least, greatest) = match is_outcome {
            true => (BigInt::ZERO, summary.max.max(BigInt::ONE)),
            false => (summary.min, summary.max),
        };
        let spread = (greatest - &least).to_u64().filter(|&spread| spread < SPREAD_LIMIT);
        let spread = spread.ok_or_else(|| {
            Error::too_large(
                "the cells of a picture must lie within 2^62 of each other; try `bitlen(…)`",
            )
        })?;
        let name = frame.quantity.to_string();
        let logarithmic = match figure.is_logarithmic && !is_outcome {
            true => Interval::of_integers(&least, spread as f64).logarithmic(&name)?,
            false => None,
        };
        let title = Title::new(format!("{name} of"), table.convention, frame, selection, figure);
        Ok(Self { table, selection, figure, least, spread, logarithmic, title, key })
    }

    pub fn is_map(&self) -> bool {
        self.table.shape().len() > 1
    }

    pub fn is_outcome(&self) -> bool {
        matches!(self.table.frame.quantity, Quantity::Outcome)
    }

    /// Whether its colour bar is of the share of P-positions, when it is drawn in these patches.
    pub fn shows_shares(&self, patch: Patch) -> bool {
        self.is_outcome() && self.spread == 1 && patch != Patch::ONE_CELL
    }

    /// The cell that lies so far above the least.
    pub fn spell(&self, above: u64) -> String {
        match self.is_outcome() {
            true => OUTCOMES[above as usize].into(),
            false => (&self.least + above).to_string().replace('-', "−"),
        }
    }

    /// Whether [`narrow_heights`](Self::narrow_heights) will do. No cell is then blank.
    pub fn is_narrow(&self) -> bool {
        self.table.bound().is_some_and(|bound| bound < u16::MAX.into())
    }

    pub fn narrow_heights(&self, watch: &Watch, window: &Region) -> Result<Vec<u16>> {
        watch.poll()?;
        let least = self.least.to_u16().expect("the cells of a narrow table fit 16 bits");
        let mut cells = Vec::<u16>::new();
        self.table.read_machine(window, &mut cells);
        cells.iter_mut().for_each(|cell| *cell = *cell + 1 - least);
        Ok(cells)
    }

    /// Each cell's *height*: 1 for the least, and so on upwards, or [`BLANK`].
    pub fn heights(&self, watch: &Watch, window: &Region) -> Result<Vec<u64>> {
        let entries = self.table.entries(watch, window)?;
        let least = self.least.to_i64();
        let height = |cell: usize| match (entries.marks[cell], least) {
            (Mark::Number, Some(least)) => entries.numbers[cell].abs_diff(least) + 1,
            (Mark::Number | Mark::Large, _) => {
                let above = (entries.number(cell) - &self.least).to_u64();
                above.expect("every cell lies within the spread") + 1
            }
            (Mark::Infinite | Mark::Skipped | Mark::Undecided | Mark::Absent, _) => BLANK,
        };
        Ok((0..entries.len()).map(height).collect())
    }

    /// The indices of one slice of three ranges, or else all.
    pub fn indices(&self, slice: Option<u64>) -> Region {
        let mut indices = self.table.frame.indices();
        if let Some(slice) = slice {
            indices.0[0] = slice..slice + 1;
        }
        indices
    }
}

fn key_to_blanks(
    session: &Session,
    table: &Table,
    selection: &Selection,
    summary: &Summary,
) -> Option<String> {
    let frame = &table.frame;
    let present = summary.cells + summary.skipped + summary.infinite + summary.undecided;
    let absent = frame.indices().cells() - present;
    let condition = selection.conditions_in_words().filter(|_| absent > 0);
    let causes = [
        (absent > 0 && frame.is_ragged()).then(|| "the axes give no position".into()),
        condition.map(|condition| format!("{condition} is false")),
        (summary.skipped > 0)
            .then(|| format!("a formula {}", frame.cause_of_skips(&session.context))),
        (summary.infinite > 0).then(|| "the value is infinite".into()),
        (summary.undecided > 0).then(|| "the horizon leaves it open".into()),
    ];
    let causes = joined(causes.into_iter().flatten(), ", or ");
    (!causes.is_empty()).then(|| format!("blank where {causes}"))
}
