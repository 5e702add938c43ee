"""The keywords that every question takes, and the solver that they set up."""

from __future__ import annotations

import contextlib
import difflib
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypedDict, cast

from . import _native, _remarks

if TYPE_CHECKING:
    from ._games import Game


class Options(TypedDict, total=False):
    """What every question takes, by keyword. They mean what the program's options do."""

    misere: bool
    draws: bool
    horizon: float | None
    decided_only: bool
    force: bool
    method: str
    threads: int | None
    memory: float | str | None
    limit: float | None
    checkpoint: str | PathLike[str] | None
    let: str | Iterable[str] | Mapping[str, object] | None
    game: Mapping[str, Game | str] | None
    progress: bool | Callable[[str, float | None], object]
    offers: bool | Callable[[str], object]


class Look(TypedDict, total=False):
    """How a plot looks. These mean what the program's options do."""

    title: str | None
    x_label: str | None
    y_label: str | None
    bar_label: str | None
    origin: Literal["upper", "lower"]
    palette: Literal["viridis", "cividis", "magma", "grey", "gray"]
    ticks: Literal["binary", "decimal"] | None
    log: bool
    log_x: bool
    numbers: bool | None


class PlotOptions(Options, Look):
    """What `plot` takes, by keyword."""


class _ProgressLine:
    """One line on standard error, once work has run for a moment."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 0.5
        self._width = 0

    def __call__(self, stage: str, fraction: float | None) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + 0.2
            self._show(stage if fraction is None else f"{stage} {fraction:.0%}")

    def _show(self, text: str) -> None:
        print(f"\r{text:{self._width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self._width = len(text)

    def clear(self) -> None:
        if self._width:
            self._show("")


def _refuse_unknown_keywords(options: Options, known: list[str]) -> None:
    for keyword in options:
        if keyword not in known:
            near = difflib.get_close_matches(keyword, known, n=1)
            advice = f"did you mean `{near[0]}`?" if near else f"the options are {', '.join(known)}"
            raise TypeError(f"unknown keyword `{keyword}`; {advice}")


def _amount(keyword: str, given: object) -> int | None:
    """A number such as 4e9 will do. Beyond what a machine integer holds, a limit is as good as none."""
    if given is None:
        return None
    if keyword == "memory" and isinstance(given, str):
        try:
            given = _native.memory_size(given)
        except ValueError as error:
            raise ValueError(f"memory={given!r}: {error}") from None
    if isinstance(given, SupportsIndex):
        number: float = given.__index__()
    elif isinstance(given, Real):
        number = float(given)
    else:
        raise TypeError(f"{keyword} must be a number, not {given!r}")
    if not number >= 1:
        raise ValueError(f"{keyword} must be at least 1")
    return int(min(number, sys.maxsize))


def _definitions(given: str | Iterable[str] | Mapping[str, object] | None) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{name} = {meaning}" for name, meaning in given.items()]
    return [given] if isinstance(given, str) else list(given or ())


def _games(given: Mapping[str, Game | str] | None) -> list[tuple[str, _native.Game]]:
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f'game must be a dictionary, such as {{"H": "sub(1,2)"}}, not {given!r}')
    return [
        (name, _native.Solver().game(game) if isinstance(game, str) else game._native)
        for name, game in (given or {}).items()
    ]


def parted(options: PlotOptions) -> tuple[dict[str, Any], Options]:
    """Every keyword of the look, with None where it is not given, and the other options."""
    _refuse_unknown_keywords(options, list(PlotOptions.__annotations__))
    others = dict(options)
    look = {keyword: others.pop(keyword, None) for keyword in Look.__annotations__}
    return look, cast(Options, others)


@contextlib.contextmanager
def solver(options: Options) -> Iterator[_native.Solver]:
    _refuse_unknown_keywords(options, list(Options.__annotations__))
    settings: dict[str, Any] = dict(options)
    for keyword in ("threads", "memory", "limit", "horizon"):
        settings[keyword] = _amount(keyword, settings.get(keyword))
    settings["definitions"] = _definitions(settings.pop("let", None))
    settings["games"] = _games(settings.pop("game", None))
    line = _ProgressLine()
    progress = options.get("progress")
    settings["progress"] = line if progress is True else progress or None
    offers = options.get("offers")
    settings["offers"] = print if offers is True else offers or None
    native = _native.Solver(**settings)
    try:
        yield native
        if remark := native.remark_on_premises():
            _remarks.pass_on([remark])
    finally:
        native.close()
        line.clear()
