"""A game solved for every size, and the check of a certificate."""

from __future__ import annotations

import json
import operator
import os
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from . import _native
from ._options import Options, solver

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._games import Game

# They change what is found. The others may be functions, which a pickle could not hold.
_KEPT_OPTIONS = ("misere", "limit", "force")


@dataclass(frozen=True)
class Solution:
    """What is known of a game at every size. Unless it is `proved`, it is at most a guess that was observed.

    Call it with the heaps to get their value, or their outcome as 0 for P and 1 for N. `kind` is "theorem",
    "period", "formula", "recurrence" or "automaton", or None if nothing fits. `certificate` is the text that
    `verify_certificate` takes. It prints as the program shows it.
    """

    game: Game
    of: str
    proved: bool
    kind: str | None
    formula: str | None
    numeration: str | None
    states: int | None
    searched: int
    statement: str = field(repr=False)
    reason: str = field(repr=False)
    certificate: str | None = field(repr=False)
    _axes: tuple[Any, ...] = field(repr=False)
    _options: Options = field(repr=False, compare=False)

    @cached_property
    def _native(self) -> _native.Solved:
        """A pickle holds the question, which is put again when it is first needed."""
        with solver(self._options) as native:
            return native.solve(self.game._native, self._axes, self.of)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __call__(self, *heaps: SupportsIndex | tuple[SupportsIndex, ...]) -> int:
        sizes = [size for heap in heaps for size in (heap if isinstance(heap, tuple) else [heap])]
        return self._native.at([operator.index(size) for size in sizes])

    def __str__(self) -> str:
        return self.text().rstrip()

    def text(self, format: Literal["text", "json", "latex", "dot", "walnut"] = "text") -> str:
        """The solution in one of the program's formats."""
        return self._native.written(format)


def solution_of(game: Game, axes: list[Any], of: str, options: Options) -> Solution:
    with solver(options) as native:
        solved = native.solve(game._native, axes, of)
    found = json.loads(solved.written("json"))
    found["game"] = game
    public = {each.name: found[each.name] for each in fields(Solution) if each.name in found}
    kept: Any = {name: value for name, value in options.items() if name in _KEPT_OPTIONS}
    solution = Solution(**public, certificate=solved.certificate(), _axes=tuple(axes), _options=kept)
    vars(solution)["_native"] = solved
    return solution


@dataclass(frozen=True)
class Ruling:
    """What a certificate claims, and any flaw in its evidence. It is true if the claim `stands`."""

    stands: bool
    statement: str
    flaw: str | None

    def __bool__(self) -> bool:
        return self.stands


def verify_certificate(certificate: str | os.PathLike[str], **options: Unpack[Options]) -> Ruling:
    """Checks a certificate, given as its text or as a `Path`. What is no certificate is a `ValueError`."""
    with solver(options) as native:
        if isinstance(certificate, os.PathLike):
            statement, flaw = native.verify_file(certificate)
        else:
            statement, flaw = native.verify_certificate(certificate)
    return Ruling(flaw is None, statement, flaw)
