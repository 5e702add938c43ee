import subprocess
import sys
from pathlib import Path

import grundy
import numpy as np
import pytest
from grundy import aux, nim
from matplotlib.figure import Figure

COMMAND = Path(sys.executable).with_name("grundy")
wythoff = grundy.game("wythoff")


def test_plots_show_inline_and_save(tmp_path):
    plot = aux.plot(1, range(32), range(32))
    assert plot._repr_png_().startswith(b"\x89PNG") and plot._repr_html_() is None
    assert nim.plot(range(9), format="svg")._repr_svg_().startswith("<svg")
    assert "<iframe" in nim.plot(range(9), format="html")._repr_html_()
    plot.save(tmp_path / "own.png")
    subprocess.run([COMMAND, "plot", "aux", "1", "0..31", "0..31", "-o", tmp_path / "other.png"], check=True)
    assert (tmp_path / "own.png").read_bytes() == (tmp_path / "other.png").read_bytes()
    with pytest.raises(ValueError, match="is png"):
        plot.save(tmp_path / "own.svg")


def test_every_keyword_is_the_programs_option(tmp_path):
    def same(plot, words):
        subprocess.run([COMMAND, "plot", *words.split(), "-o", tmp_path / "plot.pdf"], check=True)
        return plot.data == (tmp_path / "plot.pdf").read_bytes()

    look = dict(
        title="T", x_label="X", y_label="Y", bar_label="B", origin="lower", palette="grey", ticks="decimal"
    )
    words = " ".join(f"--{keyword.replace('_', '-')} {choice}" for keyword, choice in look.items())
    assert same(
        nim.plot(range(40), range(40), format="pdf", log=True, numbers=True, **look),
        f"nim 0..39 0..39 --log --numbers {words}",
    )
    dots = wythoff.plot(
        slice(1, None), "a..2*a", where="value==0", x="a", y="b/a", first=9, log_x=True, format="pdf"
    )
    assert same(dots, "wythoff 1.. a..2*a --where value==0 --x a --y b/a --first 9 --log-x")
    with pytest.raises(TypeError, match="did you mean `x_label`"):
        nim.plot(range(3), xlabel="heap")
    with pytest.raises(ValueError, match="both `x` and `y`"):
        nim.plot(range(3), y="a")


def drawn(game, *axes, **keywords):
    ax = Figure().subplots()
    artist = game.plot(*axes, ax=ax, **keywords)
    ax.figure.draw_without_rendering()
    return ax, artist


def test_a_map_in_matplotlib_has_the_tables_numbers():
    ax, image = drawn(wythoff, range(2, 7), range(10, 18), where="b - a != 9", title="$G$")
    table = np.ma.masked_where(
        np.arange(10, 18) - np.arange(2, 7)[:, None] == 9, wythoff.table(range(2, 7), range(10, 18))
    )
    assert image.get_array().tolist() == table.tolist()
    assert (ax.get_xlim(), ax.get_ylim()) == ((9.5, 17.5), (6.5, 1.5))
    assert (ax.get_title(), ax.get_xlabel(), image.colorbar.ax.get_ylabel()) == ("$G$", "b", "value")
    texts = {text.get_position(): text.get_text() for text in ax.texts}
    assert texts[17, 6] == str(wythoff.value(6, 17)) and texts[11, 2] == ""


def test_a_large_map_is_reduced_before_matplotlib_gets_it():
    ax, image = drawn(wythoff, range(2000), range(2000), of="outcome", origin="lower")
    won = wythoff.table(range(2000), range(2000), of="outcome").reshape(1000, 2, 1000, 2).mean((1, 3))
    # Each pixel has the colour that the bar gives to its share.
    assert np.abs(image.get_array() - image.cmap(image.norm(100 * (1 - won)))[..., :3] * 255).max() < 2
    assert image.get_array()[0, 9].tolist() == [243, 230, 196] and image.get_array()[0, 0, 0] < 150
    assert ax.get_ylim() == (-0.5, 1999.5) and "2 × 2 cells" in ax.texts[0].get_text()
    assert image.colorbar.ax.get_ylabel() == "share of P-positions, %"
    _, image = drawn(wythoff, range(9), range(9), of="outcome")
    labels = [label.get_text() for label in image.colorbar.ax.get_yticklabels()]
    assert [label for label in labels if label] == ["P", "N"]
    assert image.to_rgba(np.array([0, 1]), bytes=True)[:, :3].tolist() == [[27, 42, 107], [243, 230, 196]]


def test_dots_and_scales_in_matplotlib():
    ax, dots = drawn(wythoff, range(1, 7), "a..2*a", where="value == 0", x="a", y="b/a", log_x=True)
    assert (
        np.allclose(dots.get_offsets(), [[1, 2], [3, 5 / 3], [4, 7 / 4], [6, 10 / 6]])
        and ax.get_xscale() == "log"
    )
    _, dots = drawn(grundy.game("kayles"), range(3, 99, 5), log=True)
    assert dots.get_offsets()[:, 1].tolist() == grundy.game("kayles").table(range(3, 99, 5)).tolist()
    _, image = drawn(nim, range(64), range(64), log=True)
    assert image.norm(7) == pytest.approx(0.5)
    with pytest.raises(ValueError, match="one range or two"):
        drawn(aux, range(2), range(2), range(2))


def test_names_stay_text_in_matplotlib():
    ax, _ = drawn(grundy.graph({r"$\nosuch$": ["end"]}), "..")
    assert r"\$\nosuch\$" in [label.get_text() for label in ax.get_xticklabels()]
