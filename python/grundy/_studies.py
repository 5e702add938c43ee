"""Questions that are about more than one game."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from . import _arguments, _native
from ._arguments import Axis
from ._games import Game, game
from ._options import Options, solver
from ._results import Period, PeriodCheck, Theorem, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack


def family(text: str, *ranges: str) -> list[tuple[dict[str, int], Game]]:
    """The games that `text` stands for when its names go through ranges such as "k=3..20", with the numbers.

    A range may use the names before it, and `{k}` stands for a digit of an octal code.
    """
    with solver({}) as native:
        members = native.family(text, list(ranges))
    return [(dict(numbers), Game(member, (game, member.text()))) for numbers, member in members]


def survey(
    games: Iterable[Game], *axes: Axis, of: str = "value", **options: Unpack[Options]
) -> list[list[Period]]:
    """The `periods` of each game. The games are solved at once, one to a core."""
    natives = [each._native for each in games]
    with solver(options) as native:
        found = native.survey(natives, _arguments.axes(None, axes), of)
    return [[Period(*row) for row in rows] for rows in found]


def check_periods(
    games: Game | Iterable[tuple[Mapping[str, int], Game]],
    *axes: Axis,
    claim: str,
    of: str = "value",
    **options: Unpack[Options],
) -> PeriodCheck:
    """Tries a claim on the period of each row, of one game or of each that `family` gives.

    It may use `period`, `preperiod`, `saltus` and `proved`, and the names of the family and of the heaps.
    """
    given: Iterable[tuple[Mapping[str, int], Game]] = [({}, games)] if isinstance(games, Game) else games
    members = [(list(numbers.items()), each._native) for numbers, each in given]
    with solver(options) as native:
        holds, counts, first = native.check_periods(members, _arguments.axes(None, axes), of, claim)
    checked, failed, unproved, skipped = counts
    counterexample = None if first is None else (dict(first[0]), Period(*first[1]))
    return PeriodCheck(holds, checked, failed, unproved, skipped, counterexample)


def theorems() -> list[Theorem]:
    """Every result that this release knows."""
    return [Theorem(*fields) for fields in _native.theorems()]


def verify(side: int = 256, **options: Unpack[Options]) -> list[Verdict]:
    """Tries each theorem on a box of this side, against values that rest on none of them."""
    with solver(options) as native:
        tried = native.verify(_arguments.count("side", side))
    return [Verdict(theorem, *fields) for theorem, fields in zip(theorems(), tried, strict=True)]
