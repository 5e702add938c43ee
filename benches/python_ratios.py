"""The package beside the program, in one run. It prints tables of `docs/performance.md`."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import grundy
import grundy.dask
import numpy as np
from distributed import Client, LocalCluster
from grundy import _native

ROOT = Path(__file__).parents[1]


def quickest(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))


def tables() -> None:
    print("| table | from Python | from Rust | ratio |\n|---|---|---|---|")
    for text, *axes in [
        ["aux", *["0..511"] * 3],
        ["aux", "1", "0..4095", "0..4095"],
        ["wythoff", *["0..2047"] * 2],
    ]:
        example = ["cargo", "run", "-q", "--release", "--example", "dense_table", "--", text, *axes]
        rust = float(subprocess.check_output(example, cwd=ROOT))
        python = quickest(lambda: grundy.game(text).table(*axes, dtype="narrowest"))  # noqa: B023
        times = f"{python * 1e3:.0f} ms | {rust * 1e3:.0f} ms | {python / rust:.2f}"
        print(f"| `{text} {' '.join(axes)}` | {times} |")


def cluster() -> None:
    program = [str(ROOT / "target/release/grundy"), "table", "nim", "0..8191", "0..8191", "--of", "threshold"]
    subprocess.run(["cargo", "build", "-q", "--release"], cwd=ROOT, check=True)
    command = [*program, "--summary", "--threads", "2"]
    print("\n| tile | two workers | the program | its share of the program's speed |\n|---|---|---|---|")
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster):
        for tile in (1024, 1376, 2048):
            total = grundy.dask.thresholds(8192, tile).sum()
            assert f"sum {total.compute()}\n" in subprocess.check_output(command, text=True)
            alone = quickest(lambda: subprocess.check_output(command))
            seconds = quickest(lambda: grundy.dask.thresholds(8192, tile).sum().compute())  # noqa: B023
            print(f"| {tile} | {seconds:.2f} s | {alone:.2f} s | {alone / seconds:.2f} |")


def edges() -> None:
    print("\n| side | tile | greatest edge | all edges | work | longest chain |\n|---|---|---|---|---|---|")
    for side in (4096, 8192, 16384):
        tile, rows = _native.patches(side, side // 64)
        no_edge = np.empty(0, np.uint8)
        tops, sizes, work = [no_edge] * 64, [], 0.0
        ends = [0.0] * 64
        for row in range(rows):
            left, end = no_edge, 0.0
            for column in range(row, 64):
                start = timeit.default_timer()
                _, left, tops[column] = _native.Solver().patch(side, tile, (row, column), left, tops[column])
                seconds = timeit.default_timer() - start
                work += seconds
                ends[column] = end = max(end, ends[column]) + seconds
                sizes += [len(left), len(tops[column])]
        megabytes = f"{max(sizes) / 1e6:.2f} MB | {sum(sizes) / 1e6:.0f} MB"
        print(f"| {side} | {tile} | {megabytes} | {work:.2f} s | {max(ends):.2f} s |")


if __name__ == "__main__":
    for section in (tables, cluster, edges):
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()
