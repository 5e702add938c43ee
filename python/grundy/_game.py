"""What pickles call. The name of this module, and each name in it that a pickle may hold, can never change.

Version 1 holds a game's text, and so only the names of its files. Version 2 holds their graphs too. In
both, `treblecross` took a heap of .007. Version 3 is version 2 in today's language.
"""

from __future__ import annotations

from typing import Any

import cloudpickle

from . import _games, _native
from ._games import Game, rule
from ._options import solver

_Graphs = list[tuple[list[str], bytes]]


def pickled(whole: Game) -> tuple[Any, ...]:
    """The function that makes the game again, and its arguments."""
    make, *arguments = whole._recipe
    if make is rule:
        # Plain pickle cannot hold a lambda, or a function of a notebook's own.
        return _unpickled_rule, (cloudpickle.dumps(arguments[0]), *arguments[1:])
    if make is _games.game:
        # The files that the text names may change, so the pickle holds what was read from them.
        return _unpickled_game_3, (str(whole), whole._native.graphs())
    return _compound if make is _games._compound else _with_passes, tuple(arguments)


def _of_text(native: _native.Game) -> Game:
    return Game(native, (_games.game, native.text()))


def game(text: str) -> Game:
    """Version 1."""
    return _of_text(_games.game(text)._native.as_in_early_pickles())


def _unpickled_game(text: str, graphs: _Graphs) -> Game:
    """Version 2."""
    return _of_text(_unpickled_game_3(text, graphs)._native.as_in_early_pickles())


def _unpickled_game_3(text: str, graphs: _Graphs) -> Game:
    with solver({}) as reader:
        return _of_text(reader.restored_game(text, graphs))


def _unpickled_rule(function: bytes, heaps: int, name: str) -> Game:
    return rule(cloudpickle.loads(function), heaps, name)


def _compound(left: Game, sign: str, right: Game) -> Game:
    return _games._compound(left, sign, right)


def _with_passes(part: Game) -> Game:
    return part.with_passes()
