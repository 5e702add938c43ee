"""Games of your own whose positions are any hashable objects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack

_Function = Callable[[Any], Iterable[Hashable]]


@dataclass(frozen=True)
class Board:
    """A game from `board`. Its questions take the options that those of a `Game` do."""

    options: _Function
    parts: _Function | None = None

    def value(
        self, position: Hashable, of: Literal["value", "outcome"] = "value", **options: Unpack[Options]
    ) -> int:
        """The Sprague-Grundy value, or the outcome, which is 0 for P and 1 for N and is found sooner."""
        return self.values([position], of, **options)[0]

    def values(
        self,
        positions: Iterable[Hashable],
        of: Literal["value", "outcome"] = "value",
        **options: Unpack[Options],
    ) -> list[int]:
        """The `value` of each position. They share one search."""
        if of not in ("value", "outcome"):
            raise ValueError(f"a board of your own has a value and an outcome, but no {of!r}")
        wanted = 0 if of == "outcome" else None
        with solver(options) as native:
            numbers, _ = native.on_board(self.options, self.parts, list(positions), wanted=wanted)
        return numbers if wanted is None else [1 - is_lost for is_lost in numbers]

    def moves(self, position: Hashable, to: int = 0, **options: Unpack[Options]) -> list[Any]:
        """The options of value `to`, by default the winning ones."""
        with solver(options) as native:
            return native.on_board(self.options, self.parts, [position], to=_arguments.count("to", to))[1]


def board(options: _Function, parts: _Function | None = None) -> Board:
    """The game in which `options(position)` gives the positions that a move leads to. Play must end.

    `parts(position)` gives the independent parts whose sum a position is, each in any form that has its
    value. The search looks at few of the options, and tries those first whose parts have the least `len`.
    """
    return Board(options, parts)
