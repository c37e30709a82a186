"""What a release wrote opens in every later one. Never write these files again: add new ones."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import gpueq

FORMAT_1 = Path(__file__).parent / "released" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")


def test_a_pack_of_format_1_opens():
    pack = gpueq.read_pack(FORMAT_1 / "pack")
    assert pack.summary["name"].unique().to_pylist() == ["plain", "bubble"]
    assert (pack.strategy_of(1).num_rows, pack.strategy.num_rows) == (2 * 169, 8 * 169)
    plain, bubble = gpueq.audit(pack, deals=100_000).spots
    assert plain.seats[0].ev == pytest.approx(-0.045371, abs=1e-6)
    assert bubble.description == "3 players, 12/4/25 bb, big-blind ante 1, payouts 65/35"
    assert max(seat.exploitability for seat in bubble.seats) < 0.01


def test_a_pack_of_format_1_has_no_field_bounties_or_rake():
    summary = gpueq.read_pack(FORMAT_1 / "pack").summary
    for rule in ("field", "players_left", "bounties", "rake"):
        assert summary[rule].null_count == len(summary)


def test_a_pack_of_format_1_says_what_solved_it():
    pack = gpueq.read_pack(FORMAT_1 / "pack")
    assert pack.summary["solver"].to_pylist() == ["exact"] * 2 + ["sampler"] * 3
    assert pack.strategy["off_path"].to_pylist() == [
        not r for r in pack.strategy["reach"].to_pylist()
    ]


def test_a_pack_of_format_2_opens():
    pack = gpueq.read_pack(FORMAT_2 / "pack")
    row = pack.summary.to_pylist()[0]
    assert (row["solver"], row["bounties"], row["future_hands"]) == ("model", [5, 5, 5], 1)
    assert pack.strategy.num_rows == 6 * 169
    (audit,) = gpueq.audit(pack, deals=100_000).spots
    assert max(seat.exploitability for seat in audit.seats) < 0.002 * audit.big_blind_worth


@pytest.mark.parametrize("folder", ["finished", "interrupted"])
def test_a_run_of_format_1_resumes_and_extends_without_solving_again(folder):
    """Both hold the heads-up spot, which NumPy solved. Ctrl-C stopped one before the other spot."""
    shutil.copytree(FORMAT_1 / folder, "charts")
    request = {"payouts": [65, 35], "locks": ["BB:SB=22+"], "tolerance_mbb": 200, "max_deals": 2000}
    pack = gpueq.charts("2,3", 5, output="charts", backend="numba", **request)
    assert pack.summary["backend"].to_pylist() == ["numpy"] * 2 + ["numba"] * 3
    before = pq.read_table(FORMAT_1 / "finished" / "strategy.parquet")
    assert pack.strategy_of(1).select(before.column_names).equals(before)
    assert gpueq.read_pack("charts").summary.equals(pack.summary)


def test_a_bulk_table_of_format_1_opens():
    table = gpueq.read_table(FORMAT_1 / "sklansky").to_arrow()
    assert table.num_rows == 169
    assert table["hand"][14].as_py() == "KK"
