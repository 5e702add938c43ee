//! [`Solver`], with every method that it has. Each sets a choice, or hands a question to the code that answers it.

use std::fmt;
use std::io::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::checkpoint::{Checkpoints, Pace};
use crate::engine::boards::{Board, BoardSearch};
use crate::engine::{Budget, Vectors, Workers};
use crate::error::{Error, Result};
use crate::expression::{Formula, Quantity};
use crate::game::{Axis, Convention, Game, Position};
use crate::output::{self, Figure, Listed, Style};
use crate::play::{Choice, Moves, Target};
use crate::query::{
    Batch, Check, Count, Frame, Gaps, Genus, Member, PeriodVector, Periodicity, Selection, Table,
    Verdict,
};
use crate::quotient::Quotient;
use crate::solve::{Answer, Configuration, Method, Session};
use crate::syntax::{game_text, read_game};
use crate::table::Summary;
use crate::theory::Theorem;
use crate::watch::Progress;
use crate::{play, query};

/// Answers questions about games, within limits on threads, memory and time.
///
/// Every answer is exact. A question that cannot be answered within the limits fails with
/// [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), at once wherever its cost can be estimated.
/// Clones share their threads.
#[derive(Clone, Default)]
pub struct Solver(Configuration);

impl Solver {
    /// A solver with every core, half of the memory that the process may use, and a day for each question.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self(Configuration {
            workers: Arc::new(Workers::new(Some(threads.get()), self.0.memory)),
            ..self.0
        })
    }

    /// Limits the memory that one question may take. Under a low limit, fewer threads are used.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        let workers = Arc::new(Workers::new(self.0.workers.wanted, Some(bytes)));
        Self(Configuration { memory: Some(bytes), workers, ..self.0 })
    }

    /// Takes on questions that are expected to run for more than a day.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self(Configuration { force, ..self.0 })
    }

    /// With `true`, the last player to move in the whole position loses, and a position with no move has
    /// value 1. The deficit and the threshold are then refused.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        Self(Configuration { convention, ..self.0 })
    }

    /// With `true`, play may go on for ever, and is then a draw. An outcome may be 2, and a value [infinite](Answer::infinite). Where a game
    /// may have cycles, nothing else is then defined.
    ///
    /// In a [`Table`] or a list of values, an infinite one is −1, less 2^k for each finite value k of an option. A formula skips it.
    #[must_use]
    pub fn draws(self, draws: bool) -> Self {
        Self(Configuration { draws, ..self.0 })
    }

    /// With [`draws`](Self::draws), follows play only as far as heaps of this size. By default that grows until all is decided, or for some seconds.
    ///
    /// A position that it leaves open is *undecided*. By itself it is [too large](crate::ErrorKind::TooLarge), in a table it has no number,
    /// and a list leaves it out.
    #[must_use]
    pub fn horizon(self, greatest_heap: u64) -> Self {
        Self(Configuration { horizon: Some(greatest_heap), ..self.0 })
    }

    /// Looks for a period among this many sizes of a heap, and no more. The default depends on the game.
    #[must_use]
    pub fn period_limit(self, terms: NonZeroU64) -> Self {
        Self(Configuration { period_limit: Some(terms), ..self.0 })
    }

    /// Computes by this method.
    #[must_use]
    pub fn method(self, method: Method) -> Self {
        Self(Configuration { method, ..self.0 })
    }

    /// Uses these vector instructions and not the best at hand. Questions fail if the processor lacks them.
    #[must_use]
    pub fn vectors(self, vectors: Vectors) -> Self {
        Self(Configuration { vectors: Some(vectors), ..self.0 })
    }

    /// With `false`, values rest on no theorem: no formula, bound, saturation, symmetry or xor.
    /// That is slower, and is how to test a theorem without assuming it.
    #[must_use]
    pub fn shortcuts(self, shortcuts: bool) -> Self {
        Self(Configuration { is_plain: !shortcuts, ..self.0 })
    }

    /// With `true`, answers and moves come with their [`Step`](crate::Step)s.
    #[must_use]
    pub fn explain(self, explains: bool) -> Self {
        Self(Configuration { explains, ..self.0 })
    }

    /// Saves sweeps, games of one heap and searches of built-in boards in this folder now and then, and carries on from what it holds.
    /// The first such job of the solver and its clones must be that of any run before. The monitor hears of
    /// other work that it [is unsaved](Progress::is_unsaved).
    #[must_use]
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Self {
        self.with_checkpoints(Checkpoints::new(folder.into(), Pace::Timed))
    }

    /// Calls `monitor` many times a second during long work, on the thread that asked the question.
    /// If it breaks, the question fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    #[must_use]
    pub fn monitor(
        self,
        monitor: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Configuration { monitor: Some(Arc::new(monitor)), ..self.0 })
    }

    /// Reads a game as [`str::parse`] does, but its files are held to this solver's memory limit, and its
    /// monitor can stop the reading.
    ///
    /// # Errors
    ///
    /// If the text is no game, or a file that it names cannot be read or is too large.
    pub fn game(&self, text: &str) -> Result<Game> {
        let budget = self.budget();
        read_game(&game_text(text, &budget)?, &budget)
    }

    /// The games that `text` stands for when each name in it goes through its range, the last name fastest. A range
    /// may use the names before it, and `{k}` stands for a digit of an octal code.
    ///
    /// ```
    /// let family = grundy::Solver::new().family("sub(2,k,k+3)", &["k=3..20"])?;
    /// assert_eq!((family.len(), family[1].game.to_string()), (18, "sub(2,4,7)".to_string()));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a range has no name or no end, if there are over a million games, and as for [`game`](Self::game).
    pub fn family(&self, text: &str, ranges: &[impl AsRef<str>]) -> Result<Vec<Member>> {
        query::family(&self.budget(), text, ranges)
    }

    /// Runs `ask` on many subjects at once, one to a core, each with a solver that has an equal share of the
    /// memory. `deliver` gets the answers on this thread and in order, each as soon as it can.
    ///
    /// ```
    /// use grundy::{Axis, Error, Game, Quantity, Solver};
    ///
    /// let games = (3..6).map(|k| Game::subtraction([2, k])).collect::<Result<Vec<_>, _>>()?;
    /// let ask = |solver: &Solver, game: &Game| solver.periods(game, &[Axis::from(0..)], Quantity::Value);
    /// let mut periods = Vec::new();
    /// Solver::new().survey(&games, ask, |_, rows| {
    ///     periods.extend(rows?.remove(0).found.map(|found| found.period));
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!(periods, [5u8, 6, 7].map(Into::into));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `deliver` fails or the monitor breaks. Either stops the questions that are under way.
    pub fn survey<S: Sync, T: Send, E: From<Error>>(
        &self,
        subjects: &[S],
        ask: impl Fn(&Self, &S) -> T + Sync,
        deliver: impl FnMut(&S, T) -> Result<(), E>,
    ) -> Result<(), E> {
        query::survey(
            &self.0,
            subjects,
            |share, subject| ask(&Self(share.clone()), subject),
            deliver,
        )
    }

    /// The Sprague-Grundy value of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, the position is too large, or its value is infinite.
    pub fn value(&self, game: &Game, position: &Position) -> Result<BigUint> {
        let answer = self.evaluate(game, position, Quantity::Value)?;
        let infinite = |_| Error::bad_input("the value is infinite; `evaluate` gives such a value");
        answer.value.try_into().map_err(infinite)
    }

    /// Any quantity of a position.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), and if a formula has a fault or asks about a negative heap.
    pub fn evaluate(&self, game: &Game, position: &Position, quantity: Quantity) -> Result<Answer> {
        self.batch(|batch| batch.evaluate(game, position, quantity))
    }

    /// Lends `work` a [`Batch`], in which many positions cost little more than a table around them would.
    ///
    /// ```
    /// use grundy::{Error, Game, Position, Quantity, Solver};
    ///
    /// let answers: Vec<_> = Solver::new().batch(|batch| {
    ///     (0..99).map(|c| batch.evaluate(&Game::aux(), &Position::from([1, 5, c]), Quantity::Value)).collect()
    /// })?;
    /// assert_eq!(answers[6].value, 11.into());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `work`.
    pub fn batch<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Batch) -> Result<T, E>,
    ) -> Result<T, E> {
        work(&mut Batch::new(&self.session()?))
    }

    /// Lends `work` a search of a game of your own, whose positions are objects. [`Board`] has an example.
    ///
    /// # Errors
    ///
    /// Those of `work`.
    pub fn on_board<B: Board, T, E: From<Error>>(
        &self,
        board: &B,
        work: impl FnOnce(&mut BoardSearch<B>) -> Result<T, E>,
    ) -> Result<T, E> {
        work(&mut BoardSearch::new(&self.session()?.context, board)?)
    }

    /// The options of a position that meet `target`.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, or the values of the options are too large to find.
    pub fn moves(&self, game: &Game, position: &Position, target: Target) -> Result<Moves> {
        play::moves(&self.session()?, game, position, target)
    }

    /// The move of a perfect player, or `None` if there is no move.
    ///
    /// # Errors
    ///
    /// As for [`moves`](Self::moves).
    pub fn best_move(&self, game: &Game, position: &Position) -> Result<Option<Choice>> {
        play::choose(&self.0, game, position)
    }

    /// Why there is no move from one position to the other, in words for a player, or `None` if there is one.
    /// It needs no values, and lists no moves where there can be very many.
    ///
    /// # Errors
    ///
    /// If the game cannot have these heaps, or if its rules fail.
    pub fn objection(&self, game: &Game, from: &Position, to: &Position) -> Result<Option<String>> {
        play::objection(&self.session()?, game, from, to)
    }

    /// The gaps of a position.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps.
    pub fn gaps(&self, game: &Game, position: &Position) -> Result<Gaps> {
        query::gaps(&self.session()?, game, position)
    }

    /// A quantity on the positions that the axes give, one for each heap.
    ///
    /// # Errors
    ///
    /// If the game takes another number of heaps, a range is empty or endless, a formula has a fault, or the
    /// table is too large.
    pub fn table(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Table> {
        query::tabulate(&self.session()?, Frame::new(game, axes, quantity)?.keeping_infinite())
    }

    /// The figures of a [`table`](Self::table), which need not be kept to get them.
    ///
    /// # Errors
    ///
    /// As for [`table`](Self::table).
    pub fn summary(&self, game: &Game, axes: &[Axis], quantity: Quantity) -> Result<Summary> {
        query::summarise(&self.session()?, Frame::new(game, axes, quantity)?)
    }

    /// Calls `visit` with each position, the last heap fastest, and with its `quantity`, if there is one. It
    /// gives the number of positions that were skipped or undecided on the way.
    ///
    /// It stops after the `first` so many. Then the first range may be open.
    ///
    /// # Errors
    ///
    /// As for [`table`](Self::table). The positions before the fault have been visited.
    pub fn list(
        &self,
        selection: &Selection,
        quantity: Option<Quantity>,
        first: Option<u64>,
        mut visit: impl FnMut(Position, Option<BigInt>),
    ) -> Result<u64> {
        self.list_columns(selection, quantity.as_slice(), first, |position, mut cells| {
            visit(position, cells.pop())
        })
    }

    /// The same, with any number of quantities for each position.
    ///
    /// # Errors
    ///
    /// As for [`list`](Self::list).
    pub fn list_columns(
        &self,
        selection: &Selection,
        columns: &[Quantity],
        first: Option<u64>,
        mut visit: impl FnMut(Position, Vec<BigInt>),
    ) -> Result<u64> {
        let render = |frame: &Frame, index: &[u64], cells: &[BigInt]| {
            (frame.position(index), cells.to_vec())
        };
        let left_out = query::list_as(&self.0, selection, columns, first, render, |batch| {
            batch.into_iter().for_each(|(position, cells)| visit(position, cells));
            Ok(())
        });
        left_out.map(|left_out| left_out.skipped + left_out.undecided)
    }

    /// Counts the positions, in all and `by` the values of a quantity. Where a formula asks only about
    /// the position itself, no table is kept.
    ///
    /// # Errors
    ///
    /// As for [`table`](Self::table).
    pub fn count(&self, selection: &Selection, by: Option<Quantity>) -> Result<Count> {
        query::count(&self.session()?, selection, by)
    }

    /// Tries a claim on every position of a selection.
    ///
    /// # Errors
    ///
    /// If there is no position to try, and as for [`table`](Self::table).
    pub fn check(&self, selection: &Selection, claim: &Formula) -> Result<Check> {
        query::check(&self.session()?, selection, claim)
    }

    /// The period along the one open axis, for each position of the other axes, the last fastest.
    ///
    /// It stops as soon as it has a proof, and looks no further than the [`period_limit`](Self::period_limit).
    ///
    /// # Errors
    ///
    /// If there is not exactly one open axis, and as for [`table`](Self::table).
    pub fn periods(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
    ) -> Result<Vec<Periodicity>> {
        query::periods(&self.session()?, game, axes, quantity)
    }

    /// The least vector along which the quantity repeats, for two open axes from 0.
    ///
    /// It stops as soon as it has a proof, and looks at no square wider than the [`period_limit`](Self::period_limit).
    ///
    /// ```
    /// use grundy::{Axis, Quantity, Solver};
    ///
    /// let axes = [Axis::from(0..), Axis::from(0..)];
    /// let found = Solver::new().period_vector(&"sub(1,2) | sub(1,3,4)".parse()?, &axes, Quantity::Value)?;
    /// assert_eq!((found.vector, found.preperiod, found.proved), (Some([3, 7]), Some(7), true));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Unless two axes are `0..` and the others fixed, and as for [`table`](Self::table).
    pub fn period_vector(
        &self,
        game: &Game,
        axes: &[Axis],
        quantity: Quantity,
    ) -> Result<PeriodVector> {
        query::period_vector(&self.session()?, game, axes, quantity)
    }

    /// The misère quotient of a game of one heap, whatever the solver's convention.
    ///
    /// It goes on until it has proved a period, or to the heap that is the [`period_limit`](Self::period_limit), by default
    /// 100,000. At another limit, or if the monitor breaks, it does not fail, but gives the quotient of the heaps so far, which
    /// says what it was [`stopped_by`](Quotient::stopped_by).
    ///
    /// # Errors
    ///
    /// If the game has several heaps, if a move leaves a heap that is no smaller, or if its rules fail.
    pub fn quotient(&self, game: &Game) -> Result<Quotient> {
        query::quotient(&self.session()?, game)
    }

    /// The genus of a position, whatever the solver's convention.
    ///
    /// ```
    /// let genus = grundy::Solver::new().genus(&"kayles".parse()?, &[5].into())?;
    /// assert_eq!(genus.to_string(), "4^146");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value).
    pub fn genus(&self, game: &Game, position: &Position) -> Result<Genus> {
        Ok(self.genera(game, std::slice::from_ref(position))?.remove(0))
    }

    /// The [`genus`](Self::genus) of each position. They share one search.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value).
    pub fn genera(&self, game: &Game, positions: &[Position]) -> Result<Vec<Genus>> {
        query::genera(&self.session()?, game, positions)
    }

    /// Tries every theorem on the cube of this side, and those on any number of heaps with three Nim heaps
    /// too, on a box of an eighth of the side or 9. No theorem goes into the values that they are held against.
    ///
    /// # Errors
    ///
    /// If the side is 0 or too large.
    pub fn verify(&self, side: u64) -> Result<Vec<Verdict>> {
        query::verify(&self.0, Theorem::all(), side)
    }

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
        output::write_list(&self.0, selection, quantity, first, &style.into(), &mut writer)
    }

    /// Streams the [`periods`](Self::periods) of each member to `writer` as CSV, or their lengths as a sequence. With
    /// two open axes, the CSV has each [`period_vector`](Self::period_vector). It counts as skipped the rows that have
    /// no period, and a sequence ends at the first of them.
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
        output::write_periods(&self.0, members, &axes, &quantity, &style.into(), &mut writer)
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
        mut writer: impl Write,
    ) -> Result<Count> {
        output::write_count(&self.session()?, selection, by, &style.into(), &mut writer)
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
        output::write(&self.session()?, table, &style.into(), &mut writer)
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
        output::write_table(&self.0, frame, &style.into(), &mut writer)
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
        output::plot(&self.session()?, selection, quantity, &figure.into(), writer)
    }

    /// Draws a dot for each position of a selection, or for the `first` so many, at these x and y. In those two formulas `/`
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
        output::plot_list(&self.session()?, selection, coordinates, first, &figure.into(), writer)
    }

    /// Whether any job of this solver or its clones has used the [`checkpoint`](Self::checkpoint) folder.
    pub fn has_used_checkpoint(&self) -> bool {
        self.0.checkpoints.as_ref().is_some_and(|checkpoints| checkpoints.is_used())
    }

    pub(crate) fn configuration(&self) -> &Configuration {
        &self.0
    }

    pub(crate) fn with_checkpoints(self, checkpoints: Checkpoints) -> Self {
        Self(Configuration { checkpoints: Some(checkpoints.into()), ..self.0 })
    }

    pub(crate) fn with_window(self, width: u64) -> Self {
        Self(Configuration { window_width: Some(width), ..self.0 })
    }

    pub(crate) fn budget(&self) -> Budget {
        self.0.budget()
    }

    pub(crate) fn session(&self) -> Result<Session<'_>> {
        self.0.session()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("method", &self.0.method)
            .field("memory", &self.0.memory)
            .finish_non_exhaustive()
    }
}
