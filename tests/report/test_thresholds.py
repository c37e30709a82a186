import pytest

import gpueq
from gpueq.cards.combos import CLASS_NAMES
from gpueq.pushfold.game.spot import DEEP_STACK_NOTE
from gpueq.report.terminal.show import show
from gpueq.report.thresholds import threshold
from tests.report.packs import edge, strategy


def labels(text):
    rows = str(text).splitlines()[3:29:2]
    cells = [row.ljust(78)[at : at + 6].strip() for row in rows for at in range(0, 78, 6)]
    return dict(zip(CLASS_NAMES, cells, strict=True))


# P is played, x is a fold that loses by more than its margin, and ? is one that does not.
@pytest.mark.parametrize(
    ("depths", "deepest", "gaps"),
    [
        ("PPPxx", 2, []),
        ("x?x", None, []),
        ("PxxPx", 3, [(1, 2)]),
        ("P??P?", 3, []),
        ("P?x?x?P", 6, [(2, 4)]),
        ("xxPxP", 4, [(0, 1), (3, 3)]),
        ("?PP", 2, []),
    ],
)
def test_only_clear_losses_make_a_gap(depths, deepest, gaps):
    assert threshold([d == "P" for d in depths], [d == "x" for d in depths]) == (deepest, gaps)


def test_heads_up_thresholds_and_the_gap_of_63s(heads_up):
    text = show(heads_up, seat="SB", thresholds=True)
    cells = labels(text)
    assert (cells["AA"], cells["63s"], cells["32o"]) == ("20+", "7*", "1")
    assert "* 63s folds at 3-6 bb" in text
    assert DEEP_STACK_NOTE in text
    deepest = {
        row["hand"]: row["stack_bb"]
        for row in strategy(heads_up, seat="SB")
        if row["frequency"] >= 0.5
    }
    assert {hand: float(cell.rstrip("+*")) for hand, cell in cells.items()} == deepest


def test_sampling_noise_makes_no_gap(tmp_path):
    gpueq.charts(3, "9:10:0.2", tolerance_mbb=100, output=tmp_path)
    cells = labels(show(tmp_path, seat="BTN", thresholds=True))
    rows, bridged = strategy(tmp_path, seat="BTN"), 0
    for hand, cell in cells.items():
        deepest = float(cell.rstrip("+*") or 0)
        folds = [
            row
            for row in rows
            if row["hand"] == hand and row["stack_bb"] < deepest and row["frequency"] < 0.5
        ]
        assert cell.endswith("*") == any(edge(row) < -row["margin"] for row in folds)
        bridged += bool(folds) and not cell.endswith("*")
    assert bridged


def test_one_depth_stands_for_its_table_and_several_narrow_it(heads_up, sampled):
    whole = show(heads_up, seat="BB", thresholds=True)
    assert "BB v SB, 2 players, 2 to 20 bb" in whole  # At 1 bb it is all in from posting.
    assert show(heads_up, spot=10, seat="BB", thresholds=True) == whole
    assert labels(show(heads_up, stack="1:5", seat="SB", thresholds=True))["63s"] == "2"
    assert "--players 4 --bb-ante 1." in show(sampled, thresholds=True)


def test_min_edge_moves_the_thresholds(heads_up):
    cells = labels(show(heads_up, seat="SB", thresholds=True, min_edge=0.05))
    assert cells["63s"] == "2"


def test_a_narrow_cell_keeps_the_mark_of_a_gap():
    pack = gpueq.charts(2, [2, 3, 10.25])
    assert labels(show(pack, seat="SB", thresholds=True))["53s"] == "10.2*"
