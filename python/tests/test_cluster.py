import os
import signal

import grundy
import grundy.dask
import numpy as np
import pytest
import zarr
from distributed import Client, LocalCluster, wait


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


def expected(n):
    return grundy.nim.table(range(n), range(n), of="threshold")


def test_the_cells_are_int64_unless_less_is_asked_for():
    for given, dtype in [({}, np.int64), ({"dtype": "narrowest"}, np.int16)]:
        array = grundy.dask.thresholds(99, **given)
        assert array.dtype == array.compute(scheduler="synchronous").dtype == dtype


@pytest.mark.parametrize(
    ("n", "tile"), [(1, 1), (33, 32), (64, 500), (129, 32), (300, 70), (512, 96), (777, 128)]
)
def test_any_tiling_gives_the_table(n, tile):
    assert np.array_equal(grundy.dask.thresholds(n, tile).compute(scheduler="synchronous"), expected(n))


def test_a_cluster_stores_it_and_no_task_holds_the_whole(client, tmp_path):
    array = grundy.dask.thresholds(1024, tile=256)
    assert array.chunksize == (256, 256) and array.sum().compute() == 57852950
    array.to_zarr(str(tmp_path / "thresholds.zarr"))
    assert np.array_equal(zarr.open(str(tmp_path / "thresholds.zarr"))[:], expected(1024))


def test_a_worker_is_killed_on_the_way(client):
    array = grundy.dask.thresholds(2048, tile=128)
    started = array[:256].persist()
    wait(started)
    holdings = client.has_what()
    victim = max(holdings, key=lambda worker: len(holdings[worker]))
    process = client.run(os.getpid)[victim]
    whole = client.compute(array)
    os.kill(process, signal.SIGKILL)
    assert np.array_equal(whole.result(), expected(2048))
    assert np.array_equal(started.compute(), expected(2048)[:256])
    client.wait_for_workers(2)
    assert process not in client.run(os.getpid).values()


def test_a_survey_is_a_map_over_games(client):
    games = [grundy.game(f"octal({code})") for code in (".77", ".137", ".6")] + [
        grundy.rule(lambda n: [n - 1])
    ]
    rows = client.gather(client.map(lambda game: game.period(..., limit=2000, threads=1), games))
    assert [(row.period, row.proved) for row in rows] == [(12, True), (34, True), (None, False), (2, False)]


def test_a_square_may_pass_what_a_counter_holds():
    array = grundy.dask.thresholds(70_000, tile=1000)
    corner = [range(65_536, 65_540)] * 2
    assert (
        array.chunksize == (1024, 1024) and array[65_536, 65_536].compute(scheduler="synchronous") == 65_536
    )
    found = array[65_536:65_540, 65_536:65_540].compute(scheduler="synchronous")
    assert np.array_equal(found, grundy.nim.table(*corner, of="threshold"))
