"""Remarks on an answer, as warnings that point at the line which asked the question."""

from __future__ import annotations

import warnings

from . import _native
from ._options import Options


def pass_on(remarks: list[str]) -> None:
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)


def on_default_condition(native: _native.Solver, where: str | None, by: str | None) -> None:
    if where is None and by is not None and native.depends_on_play(by):
        warnings.warn('only the P-positions were counted; where="1" counts all positions', stacklevel=3)


def on_left_out(left_out: list[int], options: Options) -> None:
    skipped, undecided = left_out
    if skipped:
        cause = "a formula asks about a negative heap, or takes `min` or `max` of nothing"
        infinite = ", or meets an infinite value" if options.get("draws") else ""
        warnings.warn(f"skipped {skipped}, where {cause}{infinite}", stacklevel=3)
    if undecided:
        warnings.warn(f"left out {undecided}, which the horizon leaves undecided", stacklevel=3)
