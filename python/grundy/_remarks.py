"""Remarks on an answer, as warnings that point at the line which asked the question."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable, Mapping, Sequence

from . import _native

# A question may put another, and reaches `solver` through a context manager.
_ON_THE_WAY = ("grundy", "contextlib")


def pass_on(remarks: Iterable[str]) -> None:
    for remark in remarks:
        frame, level = inspect.currentframe(), 1
        while frame is not None and frame.f_globals.get("__name__", "").split(".")[0] in _ON_THE_WAY:
            frame, level = frame.f_back, level + 1
        warnings.warn(remark, stacklevel=level)


def on_default_condition(native: _native.Solver, where: str | None, by: str | None) -> None:
    if where is None and by is not None and native.depends_on_play(by):
        pass_on(['only the P-positions were counted; where="1" counts all positions'])


def on_left_out(left_out: Sequence[int], options: Mapping[str, object]) -> None:
    skipped, undecided = left_out
    if skipped:
        cause = "a formula asks about a negative heap, or takes `min` or `max` of nothing"
        infinite = ", or meets an infinite value" if options.get("draws") else ""
        pass_on([f"skipped {skipped}, where {cause}{infinite}"])
    if undecided:
        pass_on([f"left out {undecided}, which the horizon leaves undecided"])
