//! Answers that are written as files and pictures.

use std::io::Write;

use grundy_base::error::Result;
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::{Axis, Game};
use grundy_output::{Listed, Style};
use grundy_pictures::Figure;
use grundy_queries::query::{Count, Frame, Member, Selection, Table};
use num_bigint::BigUint;

use super::Solver;

/// # Files and pictures
impl Solver {
    /// The fewest bytes that [`write`](Self::write) can take for a table that has yet to be computed.
    ///
    /// # Errors
    ///
    /// For whatever the axes alone show that [`table`](Self::table) or `write` would refuse.
    pub fn least_file_size(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
        style: impl Into<Style>,
    ) -> Result<u64> {
        style.into().least_bytes(&self.session()?, &Frame::new(game, axes, quantity)?)
    }

    /// Streams a table to `writer`, a window at a time. It needs no buffering.
    ///
    /// # Errors
    ///
    /// If writing fails or would take too long, or if the format cannot hold the table.
    pub fn write(
        &self,
        table: &Table,
        style: impl Into<Style>,
        mut writer: impl Write,
    ) -> Result<()> {
        grundy_output::write(&self.session()?, table, &style.into(), &mut writer)
    }

    /// Does what [`table`](Self::table) and [`write`](Self::write) do, and gives the table's [remarks](Table::remarks). The
    /// values of a long range of one heap that splits are written as they are solved, and so are never all in memory.
    ///
    /// # Errors
    ///
    /// As for those two.
    pub fn write_table(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
        style: impl Into<Style>,
        mut writer: impl Write,
    ) -> Result<Vec<String>> {
        let frame = Frame::new(game, axes, quantity)?.keeping_infinite();
        grundy_output::write_table(&self.0, frame, &style.into(), &mut writer)
    }

    /// Streams what [`list`](Self::list) visits to `writer`. In a sequence, the terms are the `quantity`, or
    /// without one the sizes along the one range. The quantity may have several [columns](Quantity::columns).
    ///
    /// # Errors
    ///
    /// If writing fails, if the format is NumPy's, and as for [`list`](Self::list).
    pub fn write_list(
        &self,
        selection: &Selection,
        quantity: Option<Quantity>,
        first: Option<u64>,
        style: impl Into<Style>,
        mut writer: impl Write,
    ) -> Result<Listed> {
        grundy_output::write_list(&self.0, selection, quantity, first, &style.into(), &mut writer)
    }

    /// Writes a [`count`](Self::count), and gives it. A sequence has a term for each value from the least to the
    /// greatest.
    ///
    /// # Errors
    ///
    /// If writing fails, if the format is NumPy's, and as for [`count`](Self::count).
    pub fn write_count(
        &self,
        selection: &Selection,
        by: Option<Quantity>,
        style: impl Into<Style>,
        writer: impl Write,
    ) -> Result<Count> {
        self.write_large_count(selection, by, style, writer)?.narrowed()
    }

    /// The same for a [`count_large`](Self::count_large).
    ///
    /// # Errors
    ///
    /// As for [`write_count`](Self::write_count).
    pub fn write_large_count(
        &self,
        selection: &Selection,
        by: Option<Quantity>,
        style: impl Into<Style>,
        mut writer: impl Write,
    ) -> Result<Count<BigUint>> {
        grundy_output::write_count(&self.session()?, selection, by, &style.into(), &mut writer)
    }

    /// Streams the [`periods`](Self::periods) of each member to `writer` as CSV, or their lengths as a sequence. With
    /// two open axes, the CSV has each [`period_vector`](Self::period_vector). It counts as skipped the rows that have
    /// no period, or for a sequence no proved one. A sequence ends at the first of them.
    ///
    /// # Errors
    ///
    /// If writing fails, if the format is another, and as for [`periods`](Self::periods).
    pub fn write_periods(
        &self,
        members: &[Member],
        axes: &[impl AsRef<str>],
        quantity: Quantity,
        style: impl Into<Style>,
        mut writer: impl Write,
    ) -> Result<Listed> {
        let axes: Vec<_> = axes.iter().map(AsRef::as_ref).collect();
        grundy_output::write_periods(&self.0, members, &axes, &quantity, &style.into(), &mut writer)
    }

    /// Draws a quantity: for one range as a scatter plot, for two as a heat map whose rows are the first, and
    /// for three as a heat map for each size of the first. A position outside the selection is left blank.
    ///
    /// # Errors
    ///
    /// If there are not one to three ranges, if the [`Figure`] asks for what cannot be drawn, if writing fails,
    /// and as for [`table`](Self::table).
    pub fn plot(
        &self,
        selection: &Selection,
        quantity: Quantity,
        figure: impl Into<Figure>,
        writer: impl Write,
    ) -> Result<()> {
        grundy_pictures::plot(&self.session()?, selection, quantity, &figure.into(), writer)
    }

    /// Draws a dot for each position of a selection, or for the `first` few, at these x and y. In those two formulas `/`
    /// divides exactly, and a position is left out where that is by 0.
    ///
    /// ```
    /// use grundy::{Picture, Selection, Solver};
    ///
    /// let half = Selection::new(&"wythoff".parse()?, &[(1..=200).into(), "a..2*a".parse()?]);
    /// let lost = half.meeting("outcome == P".parse()?);
    /// let mut file = Vec::new();
    /// Solver::new().plot_list(&lost, [&"a".parse()?, &"b/a".parse()?], None, Picture::Svg, &mut file)?;
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no position is left, if the [`Figure`] asks for what cannot be drawn, if writing fails, and as for [`list`](Self::list).
    pub fn plot_list(
        &self,
        selection: &Selection,
        coordinates: [&Formula; 2],
        first: Option<u64>,
        figure: impl Into<Figure>,
        writer: impl Write,
    ) -> Result<()> {
        grundy_pictures::plot_list(
            &self.session()?,
            selection,
            coordinates,
            first,
            &figure.into(),
            writer,
        )
    }
}
