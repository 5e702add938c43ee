"""What the questions give."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TypeAlias

Position: TypeAlias = tuple[int | str | tuple[int, ...] | tuple[tuple[int, ...], ...], ...]
"""Each heap is a size, the name of a vertex, a board, or the pieces that it has split into.

The pieces of a rule of several heaps are tuples, and stand for all its heaps.
"""


class Diagram(str):
    """A board, as its picture or in graph6. `move` names the move that has just led to it, if one has."""

    move: str | None

    def __new__(cls, text: str, move: str | None = None) -> Diagram:
        diagram = super().__new__(cls, text)
        diagram.move = move
        return diagram


class TooLarge(Exception):
    """The question is sound, but would pass a limit.

    `seconds` and `bytes` are the estimate, or None where there is none.
    """

    def __init__(self, message: str, seconds: float | None = None, bytes: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds
        self.bytes = bytes


@dataclass(frozen=True)
class Infinite:
    """Smith's value of a position that has no finite one, with the finite values of its options."""

    options: frozenset[int]

    def __str__(self) -> str:
        return "inf{" + ",".join(map(str, sorted(self.options))) + "}"


@dataclass(frozen=True)
class Summary:
    """The figures of a table. A position is skipped where a formula asks about a negative heap."""

    cells: int
    sum: int
    min: int
    max: int
    zeros: int
    skipped: int
    undecided: int = 0
    infinite: int = 0


@dataclass(frozen=True)
class Period:
    """g(n + period) = g(n) + saltus for n ≥ preperiod, along the row that starts at `position`.

    The three numbers are None if no period was found. Unless it is `proved`, it was only observed, or it
    rests on an unproved statement that a warning names.
    """

    position: Position
    preperiod: int | None
    period: int | None
    saltus: int | None
    proved: bool
    reason: str
    searched: int


@dataclass(frozen=True)
class PeriodCheck:
    """What came of a claim about periods. It `holds` if it was tried on every row, and is true there.

    Of the rows that were `checked`, some may have a period that is `unproved`. A row is `skipped` if the
    claim needs a period and none was found. The `counterexample` has the numbers of its game, and its row.
    """

    holds: bool
    checked: int
    failed: int
    unproved: int
    skipped: int
    counterexample: tuple[dict[str, int], Period] | None

    def __bool__(self) -> bool:
        return self.holds


@dataclass(frozen=True)
class PeriodVector:
    """g(a + p, b + q) = g(a, b) for a, b ≥ preperiod, where (p, q) is the `vector`.

    Both are None if no vector was found. Unless it is `proved`, it was only observed.
    """

    vector: tuple[int, int] | None
    preperiod: int | None
    proved: bool
    reason: str
    searched: int


@dataclass(frozen=True)
class Check:
    """What came of trying a claim. `working` has the parts of the claim at the least counterexample.

    On open axes nothing is counted, and a claim that holds is `proved`, and has a `certificate`.
    """

    holds: bool
    checked: int
    failed: int
    skipped: int
    counterexample: Position | None
    working: dict[str, int]
    undecided: int = 0
    proved: bool = False
    certificate: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return self.holds


@dataclass(frozen=True)
class Theorem:
    """A known result. One that is not `proved` has only been checked."""

    name: str
    statement: str
    source: str
    proved: bool


@dataclass(frozen=True)
class Verdict:
    """How one theorem fared: how many cases met its hypothesis, and the first where it fails."""

    theorem: Theorem
    cases: int
    counterexample: Position | None


@dataclass(frozen=True)
class Plot:
    """A picture's file. It shows inline in a notebook."""

    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        ending = Path(path).suffix.lower().lstrip(".")
        if ending not in ("", self.format):
            raise ValueError(f"this plot is {self.format}; for another kind, give `plot` its format")
        Path(path).write_bytes(self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_html_(self) -> str | None:
        if self.format != "html":
            return None
        page = html.escape(self.data.decode())
        return f'<iframe srcdoc="{page}" sandbox="allow-scripts" width="100%" height="640"></iframe>'
