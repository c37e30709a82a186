"""Small packs that the tests of `show` and `export` share."""

import csv
import shutil
import warnings

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import gpueq
from tests.report.packs import NAMES


@pytest.fixture(scope="session")
def heads_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("heads_up")
    gpueq.charts(2, "1:20", output=folder)
    return folder


@pytest.fixture(scope="session")
def sampled(tmp_path_factory):
    """Two and four players, with and without a big-blind ante, on few deals."""
    folder = tmp_path_factory.mktemp("sampled")
    gpueq.charts([2, 4], [5, 10], bb_ante=[0, 1], tolerance_mbb=100, output=folder)
    return folder


@pytest.fixture(scope="session")
def named(tmp_path_factory):
    """Unequal stacks, every rule, awkward names, and a lock."""
    folder = tmp_path_factory.mktemp("named")
    spots = [
        ("stacks", "ante", "bb_ante", "small_blind", "ante_first", "payouts", "max_all_ins"),
        ("10.333333333333334 20", 0.125, 1, 0.4, "true", "", ""),
        ("8 30", "", "", "", "", "", ""),
        ("5 12 7", "", "", "", "", "650 350", 2),
        ("100 100", "", "", "", "", "", ""),
    ]
    with (folder / "spots.csv").open("w", newline="", encoding="utf-8") as file:
        rows = zip(("name", *NAMES), spots, strict=True)
        csv.writer(file).writerows((name, *spot) for name, spot in rows)
    locks = ["BB:SB=22:0.25"]
    gpueq.charts(spots=folder / "spots.csv", locks=locks, tolerance_mbb=100, output=folder / "pack")
    return folder / "pack"


@pytest.fixture(scope="session")
def starved(tmp_path_factory):
    """A spot that did not converge, with no EV for 72o."""
    solved, folder = tmp_path_factory.mktemp("solved"), tmp_path_factory.mktemp("starved")
    with warnings.catch_warnings(action="ignore", category=gpueq.GpueqWarning):
        gpueq.charts(5, 10, max_deals=1000, output=solved)
    shutil.copy(solved / "summary.parquet", folder)
    rows = pq.read_table(solved / "strategy.parquet")
    for name in ("ev_all_in", "margin"):
        column = pc.if_else(pc.equal(rows["hand"], "72o"), pa.scalar(None, "double"), rows[name])
        rows = rows.set_column(rows.column_names.index(name), name, column)
    pq.write_table(rows, folder / "strategy.parquet")
    return folder
