"""Games, and the questions that can be put to them."""

from __future__ import annotations

import builtins
import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, overload

from . import _arguments, _cells, _native, _remarks
from ._arguments import Axis, Heap
from ._misere import Quotient, quotient_of
from ._options import Options, PlotOptions, parted, solver
from ._results import Check, Period, PeriodVector, Plot, Position, Summary
from ._solution import Solution, solution_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PathCollection
    from matplotlib.image import AxesImage
    from numpy.typing import DTypeLike, NDArray
    from typing_extensions import Unpack

_P_POSITION = "outcome == 0"
_PlotFormat = Literal["png", "pdf", "svg", "html", "bare"]


def game(text: str, *, memory: float | str | None = None) -> Game:
    """The game that the program calls `text`, such as "aux" or "nim | sub(1,3,4)".

    Any file that it names is read now, within `memory`.
    """
    with solver({"memory": memory}) as reader:
        return Game(reader.game(text), (game, text))


def _required_parameters(function: Callable[..., object]) -> list[str]:
    kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind in kinds and each.default is each.empty]


def rule(options: Callable[..., Iterable[Any]], heaps: int | None = None, name: str | None = None) -> Game:
    """The game whose options a function gives, always the same for a position.

    The function takes each heap as an argument, and its parameters name the heaps. `heaps` is needed only
    for `*args`. An option is a tuple of heaps, or a list of such pieces if the move splits the position. In
    a game of one heap it is a number, or a list of the heaps that are left. One with a negative heap is no
    move.
    """
    try:
        names = _required_parameters(options)
    except ValueError:
        # A function that is written in C need not tell its parameters.
        names = []
    if heaps is None:
        heaps = len(names)
    if heaps < 1:
        raise ValueError("a rule takes one argument for each heap, and at least one; `heaps` says how many")
    name = name or str(getattr(options, "__name__", "rule")).replace("<lambda>", "rule")
    return Game(_native.Game.custom(name, heaps, options, names), (rule, options, heaps, name))


def _compound(left: Game, sign: str, right: Game) -> Game:
    return Game(left._native.compound(sign, right._native), (_compound, left, sign, right))


def _with_passes(game: Game) -> Game:
    return Game(game._native.with_passes(), (_with_passes, game))


class Game:
    """An impartial game, from `game` or `rule`, or composed with `+`, `|`, `&` and `then`.

    An axis is a number, a `range`, a list or an array of sizes, `...` for every size from 0 on, a `slice` for
    an open range that starts later, or text as the program takes it. `of`, `where`, `by` and `claim` are the
    program's expressions, `let` defines names for them, and `game={"H": …}` lets them ask for `H.value(a)`.
    Every question also takes `misere`, `draws`, `horizon`, `decided_only`, `threads`, `memory` (bytes, or
    text such as "2GB"), `force`, `method`, `limit`, `checkpoint`, and `progress`, which is True or a function
    of the stage and the share that is done.
    `offers=True` prints the ways of answering that were weighed, and a function gets each choice as text.
    """

    def __init__(self, native: _native.Game, recipe: tuple[Any, ...]) -> None:
        self._native = native
        self._recipe = recipe

    def __reduce__(self) -> tuple[Any, ...]:
        # That module makes games, and so imports this one.
        from ._game import pickled

        return pickled(self)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Game {self}>"

    def _heaps(self, position: tuple[Any, ...]) -> builtins.list[Any]:
        return _arguments.heaps(self._native, position)

    def _axes(self, axes: tuple[Axis, ...]) -> builtins.list[Any]:
        return _arguments.axes(self._native, axes)

    def _functions(self) -> builtins.list[object]:
        make, *arguments = self._recipe
        if make in (_compound, _with_passes):
            return [function for part in arguments[::2] for function in part._functions()]
        return arguments[:2] if make is rule else []

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Game)
            and str(self) == str(other)
            and self._functions() == other._functions()
            and self._native.graphs() == other._native.graphs()
        )

    def __hash__(self) -> int:
        return hash(str(self))

    def __add__(self, other: Game) -> Game:
        return _compound(self, "+", other) if isinstance(other, Game) else NotImplemented

    def __or__(self, other: Game) -> Game:
        return _compound(self, "|", other) if isinstance(other, Game) else NotImplemented

    def __and__(self, other: Game) -> Game:
        return _compound(self, "&", other) if isinstance(other, Game) else NotImplemented

    def then(self, other: Game) -> Game:
        """Play is in this game while it has a move, and then in the other."""
        if not isinstance(other, Game):
            raise TypeError(f"`then` takes a game, not {other!r}")
        return _compound(self, "then", other)

    def with_passes(self) -> Game:
        """The game with one more heap, of passes. Either player may use one, unless there is no move."""
        return _with_passes(self)

    def value(self, *position: Heap | Position, of: str = "value", **options: Unpack[Options]) -> Any:
        """The Sprague-Grundy value, or another quantity. An outcome is 0 for P and 1 for N.

        The heaps are given one by one, or all as one tuple, list or array. Several columns give a tuple,
        `of="genus"` a `Genus`, and `of="form"` the canonical form as text.
        """
        heaps = self._heaps(position)
        with solver(options) as native:
            if symbol := native.symbol(self._native, [], of):
                return _cells.symbols(native, symbol, self._native, [heaps])[0]
            return _cells.cell(
                [native.value(self._native, heaps, column, False)[0] for column in native.columns(of)]
            )

    def values(
        self, positions: Iterable[Heap | Position], of: str = "value", **options: Unpack[Options]
    ) -> builtins.list[Any]:
        """The `value` of each position. They share their work, so many cost little more than their table."""
        heaps = [self._heaps((each,)) for each in positions]
        with solver(options) as native:
            if symbol := native.symbol(self._native, [], of):
                return _cells.symbols(native, symbol, self._native, heaps)
            found = native.values(self._native, heaps, of)
        return [_cells.cell(columns) for columns in found]

    def explain(
        self, *position: Heap | Position, of: str = "value", **options: Unpack[Options]
    ) -> builtins.list[str]:
        """The steps that give `value`."""
        with solver(options) as native:
            return native.value(self._native, self._heaps(position), of, True)[1]

    def moves(
        self,
        *position: Heap | Position,
        to: int | Literal["any", "best"] = 0,
        first: int | Literal["all"] | None = None,
        **options: Unpack[Options],
    ) -> builtins.list[Position]:
        """The options of value `to`, by default the winning ones: all of them, or the `first` few.

        "best" gives the quickest wins, or else the slowest losses.
        """
        most = None if first is None or first == "all" else _arguments.count("first", first)
        with solver(options) as native:
            return native.moves(self._native, self._heaps(position), to, most)

    def best_move(self, *position: Heap | Position, **options: Unpack[Options]) -> Position | None:
        """A winning option if there is one, and else the one that holds out longest. None without a move."""
        with solver(options) as native:
            choice = native.best_move(self._native, self._heaps(position))
        if choice is None:
            return None
        option, only_stalls = choice
        if only_stalls:
            _remarks.pass_on(["the position is too large to find the longest defence"])
        return option

    def objection(
        self, before: Heap | Position, after: Heap | Position, **options: Unpack[Options]
    ) -> str | None:
        """Why there is no move from one position to the other, or None if there is one."""
        with solver(options) as native:
            return native.objection(self._native, self._heaps((before,)), self._heaps((after,)))

    def gaps(
        self, *position: Heap | Position, first: int = 10, **options: Unpack[Options]
    ) -> builtins.list[int]:
        """The first numbers that are the value of no option."""
        with solver(options) as native:
            return native.gaps(self._native, self._heaps(position), _arguments.count("first", first))

    def table(
        self, *axes: Axis, of: str = "value", dtype: DTypeLike | None = None, **options: Unpack[Options]
    ) -> NDArray[Any]:
        """An array of int64, with a dimension for each range. Several columns make a last dimension.

        `dtype` asks for another type, and it is an error if that does not hold every cell exactly.
        "narrowest" takes the narrowest signed integers that do, from 16 bits on.

        If a cell needs more than 64 bits or has no number, the cells are Python's integers, `Infinite`
        and None.
        """
        # Imported here, so that the command starts without it.
        import numpy as np

        with solver(options) as native:
            columns = native.columns(of)
        if len(columns) > 1:
            return np.stack([self.table(*axes, of=column, dtype=dtype, **options) for column in columns], -1)
        wanted = None if dtype is None or _cells.is_narrowest(dtype) else np.dtype(dtype)
        widths = _cells.widths(np.dtype(np.int64) if dtype is None else wanted)
        with solver(options) as native:
            shape, width, cells = native.table(self._native, self._axes(axes), of, *widths)
        array: NDArray[Any] = cells.view(f"<i{width}") if width else np.array(cells, dtype=object)
        return (array if wanted is None else _cells.converted(array, wanted)).reshape(shape)

    def summary(
        self, *axes: Axis, of: str = "value", where: str | None = None, **options: Unpack[Options]
    ) -> Summary:
        """The figures of a table, which is not kept, or of those of its positions that meet a condition."""
        with solver(options) as native:
            return Summary(*native.summary(self._native, self._axes(axes), of, where))

    def periods(self, *axes: Axis, of: str = "value", **options: Unpack[Options]) -> builtins.list[Period]:
        """The least period along the one open axis, for each position of the other axes."""
        with solver(options) as native:
            return [Period(*row) for row in native.periods(self._native, self._axes(axes), of)]

    def period(self, *axes: Axis, of: str = "value", **options: Unpack[Options]) -> Period:
        """The least period along the one open axis, with every other heap fixed."""
        rows = self.periods(*axes, of=of, **options)
        if len(rows) != 1:
            raise ValueError(f"these axes give {len(rows)} rows; `periods` gives the period of each")
        return rows[0]

    def period_vector(self, *axes: Axis, of: str = "value", **options: Unpack[Options]) -> PeriodVector:
        """The least vector along which two open axes repeat, with every other heap fixed."""
        with solver(options) as native:
            return PeriodVector(*native.period_vector(self._native, self._axes(axes), of))

    def quotient(self, **options: Unpack[Options]) -> Quotient:
        """The misère quotient of a game of one heap, until a period is proved or up to the heap `limit`.

        At another limit it warns, and gives the quotient of the heaps so far. Ctrl-C raises as usual, and the
        exception has that as its `quotient`.
        """
        with solver(options) as native:
            (texts, elements, products, limit), stop = native.quotient(self._native)
        found = quotient_of(texts, elements, products)
        if stop is not None:
            vars(stop)["quotient"] = found
            raise stop
        if limit is not None:
            _remarks.pass_on([f"heap {found.searched + 1} is {limit}"])
        return found

    @overload
    def list(
        self,
        *axes: Axis,
        where: str = ...,
        first: int | None = ...,
        of: None = ...,
        **options: Unpack[Options],
    ) -> builtins.list[Position]: ...

    @overload
    def list(
        self, *axes: Axis, where: str = ..., first: int | None = ..., of: str, **options: Unpack[Options]
    ) -> builtins.list[tuple[Position, Any]]: ...

    def list(
        self,
        *axes: Axis,
        where: str = _P_POSITION,
        first: int | None = None,
        of: str | None = None,
        **options: Unpack[Options],
    ) -> builtins.list[Any]:
        """The positions that meet a condition, by default the P-positions, each paired with any `of`."""
        most = None if first is None else _arguments.count("first", first)
        with solver(options) as native:
            symbol = None if of is None else native.symbol(self._native, self._axes(axes), of)
            numbers = None if symbol else of
            found, left_out = native.listed(self._native, self._axes(axes), where, numbers, most)
        _remarks.on_left_out(left_out, options)
        if symbol:
            positions = [position for position, _ in found]
            return builtins.list(zip(positions, self.values(positions, symbol, **options), strict=True))
        if of is None:
            return [position for position, _ in found]
        return [(at, _cells.cell(cells)) for at, cells in found]

    @overload
    def count(
        self, *axes: Axis, where: str | None = ..., by: None = ..., **options: Unpack[Options]
    ) -> int: ...

    @overload
    def count(
        self, *axes: Axis, where: str | None = ..., by: str, **options: Unpack[Options]
    ) -> dict[int, int]: ...

    def count(
        self, *axes: Axis, where: str | None = None, by: str | None = None, **options: Unpack[Options]
    ) -> int | dict[int, int]:
        """How many positions meet a condition, by default the P-positions: in all, or for each `by`."""
        condition = _P_POSITION if where is None else where
        with solver(options) as native:
            total, counts, left_out = native.count(self._native, self._axes(axes), condition, by)
        _remarks.on_default_condition(native, where, by)
        _remarks.on_left_out(left_out, options)
        return total if by is None else dict(counts)

    def write_table(
        self,
        file: BinaryIO,
        *axes: Axis,
        of: str = "value",
        format: str = "text",
        offset: int | None = None,
        order: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Streams a table to a binary file, in one of the program's formats."""
        with solver(options) as native:
            remarks = native.write_table((file, format, offset, order), self._native, self._axes(axes), of)
        _remarks.pass_on(remarks)

    def write_list(
        self,
        file: BinaryIO,
        *axes: Axis,
        where: str = _P_POSITION,
        first: int | None = None,
        of: str | None = None,
        format: str = "text",
        offset: int | None = None,
        **options: Unpack[Options],
    ) -> int:
        """Streams a `list` to a binary file, and gives the number of its positions."""
        most = None if first is None else _arguments.count("first", first)
        with solver(options) as native:
            count, left_out, remarks = native.write_list(
                (file, format, offset, None), self._native, self._axes(axes), where, of, most
            )
        _remarks.pass_on(remarks)
        _remarks.on_left_out(left_out, options)
        return count

    def write_count(
        self,
        file: BinaryIO,
        *axes: Axis,
        where: str | None = None,
        by: str | None = None,
        cumulative: bool = False,
        format: str = "text",
        offset: int | None = None,
        **options: Unpack[Options],
    ) -> int:
        """Writes a `count` to a binary file, and gives the number of positions in all."""
        condition = _P_POSITION if where is None else where
        with solver(options) as native:
            total, left_out = native.write_count(
                (file, format, offset, None), self._native, self._axes(axes), condition, by, cumulative
            )
        _remarks.on_default_condition(native, where, by)
        _remarks.on_left_out(left_out, options)
        return total

    def write_periods(
        self,
        file: BinaryIO,
        *axes: Axis,
        of: str = "value",
        format: str = "csv",
        offset: int | None = None,
        **options: Unpack[Options],
    ) -> int:
        """Writes the `periods` to a binary file, as csv, bfile or terms, and gives the number of rows."""
        with solver(options) as native:
            count, remarks = native.write_periods(
                (file, format, offset, None), self._native, self._axes(axes), of
            )
        _remarks.pass_on(remarks)
        return count

    def check(
        self,
        *axes: Axis,
        claim: str,
        where: str | None = None,
        prove: bool = False,
        **options: Unpack[Options],
    ) -> Check:
        """Tries a claim on every position that meets the condition.

        On open axes, or with `prove`, it proves the claim or finds its least counterexample, or else raises
        `TooLarge`.
        """
        with solver(options) as native:
            checked, failed, (skipped, undecided), least, working, proof = native.check(
                self._native, self._axes(axes), where, claim, prove
            )
        proved, certificate, is_least, has_skips = proof
        if not is_least:
            _remarks.pass_on(["there may be a lesser counterexample"])
        if proved and has_skips:
            _remarks.pass_on(["the positions where a formula asks about a negative heap were skipped"])
        return Check(
            failed == 0, checked, failed, skipped, least, dict(working), undecided, proved, certificate
        )

    def solve(self, *axes: Axis, of: str = "outcome", **options: Unpack[Options]) -> Solution:
        """A description of the outcomes or the values for every size. With no axes, every heap is open."""
        return solution_of(self, self._axes(axes), of, options)

    def certify_periods(self, *axes: Axis, of: str = "value", **options: Unpack[Options]) -> str | None:
        """A certificate of the `periods`, or of the `period_vector`. None unless all are proved."""
        with solver(options) as native:
            return native.certify_periods(self._native, self._axes(axes), of)

    def certify_quotient(self, **options: Unpack[Options]) -> str:
        """A certificate of the `quotient`."""
        with solver(options) as native:
            return native.certify_quotient(self._native)

    @overload
    def plot(
        self,
        *axes: Axis,
        of: str = ...,
        where: str | None = ...,
        format: _PlotFormat = ...,
        x: str | None = ...,
        y: str | None = ...,
        first: int | None = ...,
        ax: None = ...,
        **options: Unpack[PlotOptions],
    ) -> Plot: ...

    @overload
    def plot(
        self,
        *axes: Axis,
        of: str = ...,
        where: str | None = ...,
        x: str | None = ...,
        y: str | None = ...,
        first: int | None = ...,
        ax: Axes,
        **options: Unpack[PlotOptions],
    ) -> AxesImage | PathCollection: ...

    def plot(
        self,
        *axes: Axis,
        of: str = "value",
        where: str | None = None,
        format: _PlotFormat = "png",
        x: str | None = None,
        y: str | None = None,
        first: int | None = None,
        ax: Axes | None = None,
        **options: Unpack[PlotOptions],
    ) -> Plot | AxesImage | PathCollection:
        """A picture of one, two or three ranges, or with `x` and `y` a dot for each position.

        "bare" is a PNG with one pixel for each cell. Given `ax`, it draws there, and gives the artist.
        """
        drawn = _arguments.drawn(of, x, y, first)
        look, others = parted(options)
        question = (self._native, self._axes(axes), where, drawn)
        with solver(others) as native:
            if ax is None:
                data = native.plot(*question, look | {"format": format})
                return Plot("png" if format == "bare" else format, data)
            # matplotlib has its own fonts, as an SVG does.
            sketch = native.sketch(*question, look | {"format": "svg"})
        from ._matplotlib import draw

        return draw(ax, sketch, look)
