"""A plot in a matplotlib `Axes`. Only `Game.plot` imports this, and only when it is given one."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colors, ticker

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.collections import PathCollection
    from matplotlib.image import AxesImage

    from ._native import _Sketch, _SketchAxis

_LOG_OF_ONE_MORE = (np.log1p, np.expm1)
_MOST_TICKS = 8
# A longer map has cells that are not square.
_MOST_ASPECT = 4
_MOST_UNSHRUNK = 100
_NOTE_WIDTH = 70


def draw(ax: Axes, sketch: _Sketch, given: dict[str, Any]) -> AxesImage | PathCollection:
    """Only the words that the user has `given` may have mathematics between dollar signs."""
    across, upright, *bar = sketch["axes"]
    artist = _draw_map(ax, sketch, given) if bar else _draw_dots(ax, sketch)
    ax.set_title(sketch["title"], parse_math=given["title"] is not None, wrap=True)
    ax.set_xlabel(across["caption"], parse_math=given["x_label"] is not None)
    ax.set_ylabel(upright["caption"], parse_math=given["y_label"] is not None)
    for axis, scale in [(ax.xaxis, across), (ax.yaxis, upright)]:
        _set_ticks(axis, scale)
    if sketch["notes"]:
        note = textwrap.fill(" ".join(sketch["notes"]), _NOTE_WIDTH)
        place: dict[str, Any] = {"xycoords": ax.xaxis.label, "xytext": (0, -4), "textcoords": "offset points"}
        ax.annotate(note, (0.5, 0), ha="center", va="top", fontsize="small", **place)
    return artist


def _set_ticks(axis: Axis, scale: _SketchAxis) -> None:
    names = [name.replace("$", r"\$") for name in scale["names"]]
    if scale["logarithm_of"] == 1:
        axis.set_major_locator(ticker.SymmetricalLogLocator(linthresh=1, base=10))
    elif scale["logarithm_of"] == 0 or not scale["length"]:
        return
    elif scale["is_binary"] and scale["step"] == 1:
        axis.set_major_locator(
            ticker.MultipleLocator(2 ** ((scale["length"] - 1) // _MOST_TICKS).bit_length())
        )
    else:
        axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5], min_n_ticks=1))
    if names:
        axis.set_major_formatter(lambda place, _: names[round(place)] if 0 <= place < len(names) else "")


def _draw_dots(ax: Axes, sketch: _Sketch) -> PathCollection:
    x, y = sketch["numbers"].reshape(-1, 2).T
    for set_scale, scale in zip([ax.set_xscale, ax.set_yscale], sketch["axes"], strict=True):
        if scale["logarithm_of"] == 0:
            set_scale("log")
        elif scale["logarithm_of"] == 1:
            set_scale("function", functions=_LOG_OF_ONE_MORE)
    area = np.clip(3000 / len(x), 1, 20)
    return ax.scatter(x, y, s=area, color=np.array(sketch["colours"]) / 255, linewidths=0)


def _edges(scale: _SketchAxis, places: int) -> tuple[float, float]:
    return scale["first"] - scale["step"] / 2, scale["first"] + scale["step"] * (places - 0.5)


def _norm(bar: _SketchAxis) -> colors.Normalize:
    least = bar["first"]
    greatest = least + max(bar["length"] - 1, 1)
    if bar["names"]:
        return colors.Normalize(*_edges(bar, bar["length"]))
    if bar["logarithm_of"] == 1:
        return colors.FuncNorm(_LOG_OF_ONE_MORE, least, greatest)
    return (colors.Normalize if bar["logarithm_of"] is None else colors.LogNorm)(least, greatest)


def _draw_map(ax: Axes, sketch: _Sketch, given: dict[str, Any]) -> AxesImage:
    columns, rows, bar = sketch["axes"]
    tall, wide = sketch["patch"]
    shape = (-(-rows["length"] // tall), -(-columns["length"] // wide))
    patches = sketch["mixed"].reshape(*shape, 3) if sketch["mixed"].size else sketch["numbers"].reshape(shape)
    palette = np.array(sketch["colours"]) / 255
    if bar["names"]:
        palette = palette[np.linspace(0, len(palette) - 1, bar["length"]).astype(int)]
    lengths = sorted([columns["length"], rows["length"]])
    # matplotlib smooths a map both ways if it shrinks it either way, which would blur a thin one.
    longest = max(shape)
    repeats = [longest // side if longest > _MOST_UNSHRUNK else 1 for side in shape]
    image = ax.imshow(
        patches.repeat(repeats[0], axis=0).repeat(repeats[1], axis=1),
        cmap=colors.ListedColormap(palette),
        norm=_norm(bar),
        origin="lower",
        # The last patch each way may reach past the table, and is cut off below.
        extent=(*_edges(columns, shape[1] * wide), *_edges(rows, shape[0] * tall)),
        aspect=columns["step"] / rows["step"] if lengths[1] <= _MOST_ASPECT * lengths[0] else "auto",
    )
    ax.set_xlim(_edges(columns, columns["length"]))
    ax.set_ylim(*sorted(_edges(rows, rows["length"]), reverse=not sketch["rises"]))
    if sketch["texts"]:
        _write_numbers(image, sketch)
    colour_bar = ax.figure.colorbar(image, ax=ax)
    colour_bar.set_label(bar["caption"], parse_math=given["bar_label"] is not None)
    _set_ticks(colour_bar.ax.yaxis, bar)
    return image


def _write_numbers(image: AxesImage, sketch: _Sketch) -> None:
    columns, rows, _ = sketch["axes"]
    box = image.axes.get_window_extent()
    points = 72 / image.figure.dpi * min(box.width / columns["length"], box.height / rows["length"])
    size = min(points / 2, 1.2 * points / max(map(len, sketch["texts"])), 10)
    lumas = image.to_rgba(sketch["numbers"])[:, :3] @ [0.299, 0.587, 0.114]
    for cell, (text, luma) in enumerate(zip(sketch["texts"], lumas, strict=True)):
        row, column = divmod(cell, columns["length"])
        x = columns["first"] + columns["step"] * column
        y = rows["first"] + rows["step"] * row
        image.axes.text(x, y, text, ha="center", va="center", fontsize=size, color="w" if luma < 0.5 else "k")
