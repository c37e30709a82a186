"""What a release wrote opens in every later one. Never write these files again: add new ones."""

from pathlib import Path

import pytest

import gpueq

FORMAT_1 = Path(__file__).parent / "released" / "format-1"


def test_a_pack_of_format_1_opens():
    pack = gpueq.read_pack(FORMAT_1 / "pack")
    assert pack.summary["name"].unique().to_pylist() == ["plain", "bubble"]
    assert (pack.strategy_of(1).num_rows, pack.strategy.num_rows) == (2 * 169, 8 * 169)
    plain, bubble = gpueq.audit(pack, deals=100_000).spots
    assert plain.seats[0].ev == pytest.approx(-0.045371, abs=1e-6)
    assert bubble.description == "3 players, 12/4/25 bb, big-blind ante 1, payouts 65/35"
    assert max(seat.exploitability for seat in bubble.seats) < 0.01


def test_a_bulk_table_of_format_1_opens():
    table = gpueq.read_table(FORMAT_1 / "sklansky").to_arrow()
    assert table.num_rows == 169
    assert table["hand"][14].as_py() == "KK"
