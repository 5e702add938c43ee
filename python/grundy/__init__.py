"""Exact Sprague-Grundy values of impartial games.

>>> import grundy
>>> aux = grundy.nim | (grundy.nim + grundy.nim)
>>> aux.value(1, 5, 6)
11
"""

from importlib.metadata import version

from ._board import Board, board
from ._families import all_but, exact, graph, hypergraph, moore, octal, simplicial, subtraction, vectors
from ._games import Game, game, rule
from ._misere import Genus, Quotient
from ._results import (
    Check,
    Diagram,
    Infinite,
    Period,
    PeriodCheck,
    PeriodVector,
    Plot,
    Summary,
    Theorem,
    TooLarge,
    Verdict,
)
from ._solution import Ruling, Solution, verify_certificate
from ._studies import check_periods, family, survey, theorems, verify

__all__ = [
    "Board",
    "Check",
    "Diagram",
    "Game",
    "Genus",
    "Infinite",
    "Period",
    "PeriodCheck",
    "PeriodVector",
    "Plot",
    "Quotient",
    "Ruling",
    "Solution",
    "Summary",
    "Theorem",
    "TooLarge",
    "Verdict",
    "all_but",
    "aux",
    "board",
    "check_periods",
    "exact",
    "family",
    "game",
    "graph",
    "hypergraph",
    "moore",
    "nim",
    "octal",
    "rule",
    "simplicial",
    "subtraction",
    "survey",
    "theorems",
    "vectors",
    "verify",
    "verify_certificate",
]
__version__ = version("grundy")

nim = game("nim")
"""Nim: one heap inside a compound, and any number on its own."""

aux = game("aux")
"""Auxiliary Nim: three heaps inside a compound, and any number on its own."""
